"""Runs Weft beside `babeltrace2 -o dummy`, and prints the tables of docs/performance.md."""

import argparse
import ctypes.util
import functools
import json
import math
import os
import random
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import growth
import measuring
import simulate_logs
import slice_files
from bench_traces import SOURCE_ROOT, Shelf, Trace

Row = tuple[str, str, str, str]  # measure, Weft, beside it, target

IMPORT = ("events", "--count")
ANALYSE = ("table", "threads", "--format=csv")
SHAPES = ("256-cpus", "100k-threads", "10m-strings", "many-threads", "250-traces")
FILTERS = {  # by the keys of filters.c: title, target
    "1": ("`ret > 100`", "500 M"),
    "text": ('`prev_comm matches "^kworker"`', "100 M"),
    "word": ("the lone word `kworker`", "100 M"),
    "tid": ("`tid == 42`, from the scheduler", "500 M"),
    "comm": ("`comm == kworker*`, from the scheduler", "100 M"),
    **{str(count): (f"any of {count} predicates", "") for count in (2, 5, 10, 20)},
}
CALL_QUESTIONS = {  # by the keys of calls.c: title, target
    "top_down": ("the flame graph of all", "1 s"),
    "bottom_up": ("the same bottom-up, by thread and on CPU", "1 s"),
    "tenth": ("the flame graph of a tenth of the time", "1 s"),
    "longest": ("from a frame to its longest call", "1 s"),
    "functions": ("the table `functions`", "1 s"),
    "histogram": ("the histogram of the most called function", "1 s"),
}
SQL_QUESTIONS = {  # a plus before a column keeps its constraint from the table; @ marks where
    "1 ms of events": "SELECT count(*) FROM events WHERE @time_ns BETWEEN instant('+1s') AND instant('+1.001s')",
    "the events of one name": "SELECT count(*) FROM events WHERE @name = 'sched_process_fork'",
    "one attribute's states": "SELECT count(*) FROM states WHERE @path = 'cpus/0/thread'",
    "every state at one instant": "SELECT count(*) FROM states WHERE @start_ns <= instant('+1s') "
    "AND @end_ns > instant('+1s')",
}
SQL_BESIDE_DATABASE = {
    "a sum of a field by another": "SELECT next_comm, sum(prev_prio) FROM sched_switch GROUP BY 1",
    "all events by CPU": "SELECT cpu, count(*) FROM events GROUP BY 1",
}
MIB = 1 << 20
SECOND_NS = 1_000_000_000
PEER = ("babeltrace2", "-o", "dummy")
PEER_PATIENCE_S = 30
FILE_TABLES = {
    **dict.fromkeys(("files", "file-usage", "page-fault-rates"), ("disks-10m", "disks-40m")),
    "page-allocations": ("pages-1m", "pages-4m"),
    **dict.fromkeys(("syscall-ngrams", "what-if-windows"), ("disks-10m", "disks-40m")),
}
LATENCY_PEERS = {
    "syscalls-stats": "lttng-syscallstats",
    "sched-latency-stats": "lttng-schedstats",
    "irqs-stats": "lttng-irqstats",
}


def describe_time(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def describe_rate(seconds: float, trace: Trace) -> str:
    return f"{describe_time(seconds)}, {seconds * 1e9 / trace.n_events:.0f} ns an event"


def describe_growth(measured: growth.Growth) -> Row:
    small, large = measured.costs
    ratio = large.cpu_s / small.cpu_s * 10 * measured.n_events[0] / measured.n_events[1]
    command = "import" if measured.command == growth.IMPORT else f"`{' '.join(measured.command.split()[:2])}`"
    own = f"{describe_time(small.cpu_s)} → {describe_time(large.cpu_s)}: **{ratio:.1f}×**"
    memory = f"{small.peak_bytes / MIB:.0f} → {large.peak_bytes / MIB:.0f} MiB"
    return f"`{measured.subject}`, {command}", own, memory, "10×"


class Bench:
    def __init__(self, build: Path, folder: Path, shelf: Shelf, n_runs: int) -> None:
        self._build = build
        self._folder = folder
        self._shelf = shelf
        self._n_runs = n_runs
        self._scratch = folder / f"scratch-{os.getpid()}"
        self._cache = self._scratch / "cache"
        self._cached: Trace | None = None  # the only one that the cache may hold
        self._cache.mkdir(parents=True)
        os.environ["WEFT_CACHE_DIR"] = str(self._cache)

    def close(self) -> None:
        shutil.rmtree(self._scratch)

    def _get(self, size: str) -> Trace:
        return self._shelf.get(self._shelf.seed_name + size)

    def _weft(self, trace: Trace, *arguments: str) -> list[str]:
        return [str(self._build / "weft"), *arguments, str(trace.path)]

    def _empty_cache(self, trace: Trace) -> None:
        measuring.run([str(self._build / "weft"), "cache", "clear"])
        measuring.read_files(trace.list_files())
        self._cached = trace

    def _fill_cache(self, trace: Trace) -> None:
        if trace != self._cached:
            self._empty_cache(trace)
        measuring.run(self._weft(trace, *ANALYSE))

    def _measure_cache(self, trace: Trace) -> int:
        self._fill_cache(trace)
        return sum(path.stat().st_size for path in self._cache.iterdir())

    def _best(self, measure: Callable[[], float]) -> float:
        return min(measure() for _ in range(self._n_runs))

    @functools.cache
    def _time_cold(self, trace: Trace, arguments: tuple[str, ...]) -> float:
        def measure() -> float:
            self._empty_cache(trace)
            return measuring.run(self._weft(trace, *arguments)).seconds

        seconds = self._best(measure)
        n_events = int(measuring.run(self._weft(trace, *IMPORT, *(a for a in arguments if "--set" in a))).output)
        if n_events != trace.n_events:
            sys.exit(f"{trace.path} has {trace.n_events} events, but Weft finds {n_events}")
        return seconds

    @functools.cache
    def _time_peer(self, trace: Trace) -> float:
        measuring.read_files(trace.list_files())
        return self._best(lambda: measuring.run([*PEER, str(trace.path)]).seconds)

    def _compare(self, title: str, trace: Trace, arguments: tuple[str, ...], target: str) -> Row:
        own, peer = self._time_cold(trace, arguments), self._time_peer(trace)
        beside = f"babeltrace2 {describe_time(peer)}: **{peer / own:.1f}×**"
        return f"{title}, `{trace.name}`", describe_rate(own, trace), beside, target

    def small(self) -> Iterator[Row]:
        yield self._compare("Import", self._get(""), IMPORT, "10×")
        yield self._compare("Import and kernel analysis", self._get(""), ANALYSE, "6×")

    def importing(self) -> Iterator[Row]:
        yield self._compare("Import", self._get("-100m"), IMPORT, "15×")

    def analysis(self) -> Iterator[Row]:
        yield self._compare("Import and kernel analysis", self._get("-100m"), ANALYSE, "10×")

    def limit(self) -> Iterator[Row]:
        trace = self._get("-100m")
        size = self._measure_cache(trace)
        seconds = self._best(lambda: measuring.time_copy(trace.list_files(), self._scratch / "copy", size))
        beside = f"reading and writing alone, on one core: {describe_rate(seconds, trace)}"
        yield "The limit", describe_rate(self._time_cold(trace, ANALYSE), trace), beside, ""

    def scaling(self) -> Iterator[Row]:
        small, large = self._get("-10m"), self._get("-100m")
        ratio = self._time_cold(large, ANALYSE) / self._time_cold(small, ANALYSE)
        growth = ratio * 10 * small.n_events / large.n_events
        beside = f"`{small.name}` {describe_rate(self._time_cold(small, ANALYSE), small)}"
        yield "10× the events", f"**{growth:.1f}×** the time", beside, "at most 11×"

    def growth(self) -> Iterator[Row]:
        weft, subjects = self._build / "weft", growth.list_subjects(self._shelf)
        self._cached = None
        for name in growth.list_unmeasured(weft, subjects):
            yield f"The analysis `{name}`", "not measured: growth.py has no command for it", "", ""
        for name, subject in subjects.items():
            yield from map(describe_growth, growth.measure(weft, name, subject, self._scratch))

    def _ask(self, program: str, trace: Trace, *options: str) -> dict[str, float]:
        """Runs one of the benchmarks that are written in C."""
        outcome = measuring.run([str(self._build / "tests/bench" / program), *options, str(trace.path)])
        figures: dict[str, float] = json.loads(outcome.output)
        return figures

    def first_timeline(self) -> Iterator[Row]:
        for trace in (self._get(""), self._get("-100m")):
            runs = []
            for _ in range(self._n_runs):
                self._empty_cache(trace)
                runs.append(self._ask("opening", trace))
            first, whole, stall = (
                describe_time(min(run[key] for run in runs) / 1000) for key in ("first_ms", "whole_ms", "stall_ms")
            )
            beside = f"whole after {whole}; the longest stall {stall}"
            yield f"First timeline on screen, `{trace.name}`", f"**{first}**", beside, "1 s"

    def second_open(self) -> Iterator[Row]:
        trace = self._get("-100m")
        self._fill_cache(trace)
        seconds = self._best(lambda: self._ask("opening", trace)["whole_ms"] / 1000)
        table = self._best(lambda: measuring.run(self._weft(trace, *ANALYSE)).seconds)
        beside = f"`weft table threads` {describe_time(table)}"
        yield "Second open, to a full timeline on screen", f"**{describe_time(seconds)}**", beside, "0.5 s"

    def frames(self) -> Iterator[Row]:
        for trace in (self._get("-100m"), self._get("")):
            self._fill_cache(trace)
            figures = self._ask("frames", trace)
            own = f"median **{figures['median_ms']:.1f} ms**, worst **{figures['worst_ms']:.1f} ms**"
            beside = f"CPU time of {figures['frames']:.0f} frames, after a first of {figures['first_ms']:.0f} ms"
            yield f"A 1920×1080 frame, `{trace.name}`", own, beside, "8 ms, 33 ms"

    def dimming(self) -> Iterator[Row]:
        long = self._get("-100m")
        for trace, text in ((long, "dur > 5us"), (long, "comm == bash && dur > 1ms"), (self._get(""), "dur > 5us")):
            self._fill_cache(trace)
            command = ["env", f"WEFT_BENCH_FILTER={text}", str(self._build / "tests/bench/frames"), str(trace.path)]
            figures = json.loads(measuring.run(command).output)
            own = f"**{describe_time(figures['sifting_ms'] / 1000)}** of CPU time, shared among the cores"
            beside = f"a frame then: median {figures['median_ms']:.1f} ms, worst {figures['worst_ms']:.1f} ms"
            yield f"`{text}` in all timelines, `{trace.name}`", own, beside, ""

    def xml(self) -> Iterator[Row]:
        trace = self._get("")
        figures = self._ask("xml-speed", trace)
        own, by_hand = figures["xml_ns"], figures["c_ns"]
        rate = f"{own:.0f} ns an event: **{1000 / own:.1f} million a second**"
        beside = f"the same in C {by_hand:.0f} ns: **{own / by_hand:.1f}×** the time"
        yield f"An XML state provider, `{trace.name}`", rate, beside, "10 million, at most 3×"
        many, few = figures["pattern_10000_ns"], figures["pattern_10_ns"]
        beside = f"with 10 alive {few:.0f} ns: **{many / few:.1f}×** the time"
        yield "An XML pattern with 10,000 scenarios alive", f"{many:.0f} ns an event", beside, "a scan is 1,000×"

    def segments(self) -> Iterator[Row]:
        figures: dict[str, float] = json.loads(measuring.run([str(self._build / "tests/bench/segments")]).output)
        peer = figures.pop("qsort")
        for job, seconds in figures.items():
            beside = f"`qsort` of the durations {describe_time(peer)}: **{peer / seconds:.1f}×**"
            yield f"Ten million segments, {job}", f"**{describe_time(seconds)}**", beside, "1 s"

    def calls(self) -> Iterator[Row]:
        trace = self._shelf.get("10m-calls")
        runs = []
        for _ in range(self._n_runs):
            self._empty_cache(trace)
            runs.append(self._ask("calls", trace))
        best = {key: min(run[key] for run in runs) for key in runs[0]}
        beside = f"{best['calls']:,.0f} calls; the import before it {describe_time(best['import'])}"
        yield "Call stacks and the kernel analysis, `10m-calls`", f"**{describe_time(best['analysis'])}**", beside, "2 s"
        for key, (title, target) in CALL_QUESTIONS.items():
            beside = f"{best['paths']:,.0f} call paths" if key == "top_down" else ""
            yield f"Ten million calls, {title}", f"**{describe_time(best[key])}**", beside, target
        own = f"worst **{best['paint'] * 1000:.1f} ms**"
        yield "A 1920×1080 frame of that flame graph", own, "", "16 ms"
        figures = self._ask("frames", trace, "--view", "call-stack")
        own = f"median **{figures['median_ms']:.1f} ms**, worst **{figures['worst_ms']:.1f} ms**"
        beside = f"CPU time of {figures['frames']:.0f} frames, after a first of {figures['first_ms']:.0f} ms"
        yield "A 1920×1080 frame of `call-stack`, `10m-calls`", own, beside, "16 ms"

    def any_range(self) -> Iterator[Row]:
        trace = self._get("-100m")
        self._fill_cache(trace)
        info = json.loads(measuring.run(self._weft(trace, "info", "--format=json")).output)[0]
        dice = random.Random(0)
        times = []
        for _ in range(20):
            start, end = sorted(dice.randrange(info["start_ns"], info["end_ns"]) for _ in range(2))
            command = self._weft(trace, *ANALYSE, f"--from={start}", f"--to={end}")
            times.append(self._best(lambda: measuring.run(command).seconds))
        yield "`threads` for a range, start-up included", f"**{describe_time(max(times))}**, worst of 20", "", "100 ms"

    def critical_path(self) -> Iterator[Row]:
        trace = self._get("-100m")
        self._fill_cache(trace)
        info = json.loads(measuring.run(self._weft(trace, "info", "--format=json")).output)[0]
        dice = random.Random(0)
        worst = (0.0, 0.0, 0)
        for _ in range(10):
            start = dice.randrange(info["start_ns"], info["end_ns"] - SECOND_NS)
            second = (f"--from={start}", f"--to={start + SECOND_NS}")
            listing = self._weft(trace, "table", "threads", "--sort=switches:desc", "--format=json", *second)
            tid = json.loads(measuring.run(listing).output)[0]["tid"]
            command = self._weft(trace, "table", "critical-path", f"--set=tid={tid}", "--format=csv", *second)
            n_steps = measuring.run(command).output.count("\n") - 1
            own = self._best(lambda: measuring.run(command).seconds)
            worst = max(worst, (own, self._best(lambda: measuring.run(listing).seconds), n_steps))
        yield (
            "`critical-path` for one second, start-up included",
            f"**{describe_time(worst[0])}**, worst of 10, with {worst[2]:,} steps",
            f"`threads` for that second, {describe_time(worst[1])}",
            "100 ms",
        )

    def compare(self) -> Iterator[Row]:
        trace = self._get("-100m")
        self._fill_cache(trace)
        for table in ("threads", "syscalls-stats"):
            command = self._weft(trace, "compare", table, "--format=csv", "--before=..")
            alone = self._weft(trace, "table", table, "--format=csv")
            measuring.run(alone)
            own, peer = (self._best(lambda: measuring.run(each).seconds) for each in (command, alone))
            yield (
                f"`compare {table}`, a trace with itself",
                f"**{describe_time(own)}**",
                f"`table {table}` {describe_time(peer)}: **{own / peer:.1f}×** the time",
                "2×",
            )

    def latency(self) -> Iterator[Row]:
        if "16-cores-rt" not in self._shelf.list_names():
            yield "Latencies beside lttng-analyses", "skipped: needs `WEFT_TEST_CORPUS`", "", ""
            return
        trace = self._shelf.get("16-cores-rt")
        for table, peer in LATENCY_PEERS.items():
            own = self._time_cold(trace, ("table", table))
            beside = f"`{peer}` is not installed"
            if shutil.which(peer):
                seconds = measuring.run([peer, "--no-progress", str(trace.path)]).seconds
                beside = f"`{peer}` {describe_time(seconds)}, one run: **{seconds / own:.0f}×**"
            yield f"`{table}` from cold, `{trace.name}`", describe_time(own), beside, "30×"

    def _compare_answers(self, own: list[str], other: list[str], other_name: str) -> tuple[str, str]:
        """The other is the slower by far, and gets one run."""
        peer = measuring.run(other)
        if measuring.run(own).output.split() != peer.output.replace('"', "").split():
            sys.exit(f"{own} and {other} disagree")
        seconds = self._best(lambda: measuring.run(own).seconds)
        return describe_time(seconds), f"{other_name} {describe_time(peer.seconds)}: **{peer.seconds / seconds:.1f}×**"

    def sql(self) -> Iterator[Row]:
        trace = self._get("-100m")
        self._fill_cache(trace)
        for title, query in SQL_QUESTIONS.items():
            own, plain = (self._weft(trace, "sql", query.replace("@", sign), "--format=csv") for sign in ("", "+"))
            yield f"SQL, {title}, start-up included", *self._compare_answers(own, plain, "not pushed down"), ""
        trace, database = self._get(""), self._scratch / "events.db"
        self._fill_cache(trace)
        measuring.run(self._weft(trace, "export", "--force", "-o", str(database)))
        for title, query in SQL_BESIDE_DATABASE.items():
            own, peer = self._weft(trace, "sql", query, "--format=csv"), ["sqlite3", "-csv", "-header", str(database)]
            yield f"SQL, {title}, `{trace.name}`", *self._compare_answers(own, [*peer, query], "sqlite3 on an export"), ""

    def cluster(self) -> Iterator[Row]:
        trace = self._shelf.get("10m-steps")
        table = self._weft(trace, "table", "storage-nodes", "--format=json")
        self._empty_cache(trace)
        slow = [node["node"] for node in json.loads(measuring.run(table).output) if node["status"] != "ok"]
        if slow != ["node4"]:
            sys.exit(f"node4 of {trace.path} is slow, but Weft names {slow}")
        own, peer = self._best(lambda: measuring.run(table).seconds), self._time_peer(trace)
        beside = f"babeltrace2 {describe_time(peer)}: **{peer / own:.1f}×**"
        yield f"`storage-nodes`, `{trace.name}`", describe_rate(own, trace), beside, "10 M events/s"

    def jobs(self) -> Iterator[Row]:
        trace = self._shelf.get("1m-jobs")
        model = ("--set=thread=fast:0", "--set=deadline=3ms")
        self._empty_cache(trace)
        cold = measuring.run(self._weft(trace, "table", "jobs-summary", "--format=json", *model))
        task = json.loads(cold.output)[0]
        again = self._best(lambda: measuring.run(self._weft(trace, "table", "jobs", "--filter=missed", *model)).seconds)
        beside = f"from cold {describe_time(cold.seconds)}; babeltrace2 {describe_time(self._time_peer(trace))}"
        yield f"The {task['missed']:,} misses among {task['jobs']:,} jobs, with causes", describe_time(again), beside, ""

    def requests(self) -> Iterator[Row]:
        trace = self._shelf.get("1m-spans")
        table = ("table", "requests", "--sort=duration_ns:desc", "--limit=10")
        own = self._time_cold(trace, table)
        again = self._best(lambda: measuring.run(self._weft(trace, *table)).seconds)
        parse = [sys.executable, "-c", "import json, sys\nfor line in open(sys.argv[1]): json.loads(line)"]
        peer = self._best(lambda: measuring.run([*parse, str(trace.list_files()[0])]).seconds)
        beside = f"only parsing it with Python's `json`, {describe_time(peer)}: **{peer / own:.1f}×**"
        yield "`requests` from a million spans of OTLP", f"{describe_time(own)}; again {describe_time(again)}", beside, ""

    def disks(self) -> Iterator[Row]:
        for name in ("disks-10m", "disks-40m"):
            trace = self._shelf.get(name)
            command = self._weft(trace, "table", "disks")
            self._empty_cache(trace)
            self._fill_cache(trace)
            seconds = measuring.run(command).seconds
            self._empty_cache(trace)
            self._fill_cache(trace)
            peak = measuring.measure_anonymous_memory(command)
            beside = f"{peak / MIB:.0f} MiB; from cold {describe_time(self._time_cold(trace, ('table', 'disks')))}"
            yield f"`disks` after the kernel analysis, `{name}`", describe_rate(seconds, trace), beside, "100 ns"

    def _time_after_kernel(self, trace: Trace, table: str) -> float:
        self._empty_cache(trace)
        self._fill_cache(trace)
        return measuring.run(self._weft(trace, "table", table)).seconds

    def _measure_after_kernel(self, trace: Trace, table: str) -> float:
        self._empty_cache(trace)
        self._fill_cache(trace)
        return measuring.measure_anonymous_memory(self._weft(trace, "table", table)) / MIB

    def findings(self) -> Iterator[Row]:
        for name in ("busy", "busy-100m", "100k-threads", "256-cpus"):
            trace = self._shelf.get(name)
            seconds = self._best(functools.partial(self._time_after_kernel, trace, "findings"))
            importing = self._time_cold(trace, IMPORT)
            beside = f"the import {describe_time(importing)}: **{seconds / importing:.2f}×**"
            yield f"`findings` after the kernel analysis, `{name}`", describe_rate(seconds, trace), beside, "1× at most"

    def files(self) -> Iterator[Row]:
        for table, names in FILE_TABLES.items():
            small, large = map(self._shelf.get, names)
            seconds = self._best(functools.partial(self._time_after_kernel, large, table))
            peaks = [self._measure_after_kernel(trace, table) for trace in (small, large)]
            own = f"**{large.n_events / seconds / 1e6:.0f} M** events a second, in {peaks[1]:.0f} MiB"
            beside = f"a quarter of the trace {peaks[0]:.0f} MiB; from cold {describe_time(self._time_cold(large, ('table', table)))}"
            yield f"`{table}`, `{large.name}`", own, beside, "10 M"

    def filters(self) -> Iterator[Row]:
        trace = self._get("-100m")
        self._fill_cache(trace)
        rates = self._ask("filters", trace)
        for key, (title, target) in FILTERS.items():
            one = rates[f"{key}_one"]
            own = f"**{rates[f'{key}_all']:,.0f} M** events a second; {one:,.0f} M on one core"
            plain = rates.get(f"{key}_plain")
            beside = "" if plain is None else f"event by event, on one core, {plain:.1f} M: **{one / plain:.0f}×**"
            yield f"Filter, {title}", own, beside, target

    def _load_in_kernelshark(self, trace: Trace) -> float:
        script = SOURCE_ROOT / "tests/bench/kernelshark.py"
        n_events, seconds = measuring.run([sys.executable, str(script), str(trace.path / "trace.dat")]).output.split()
        if int(n_events) != trace.n_events:
            sys.exit(f"{trace.path} has {trace.n_events} events, but KernelShark finds {n_events}")
        return float(seconds)

    def trace_dat(self) -> Iterator[Row]:
        for trace in (self._shelf.get("trace-dat"), self._shelf.get("trace-dat-zstd")):
            own = self._time_cold(trace, IMPORT)
            report = ["sh", "-c", 'trace-cmd report "$0" >/dev/null', str(trace.path / "trace.dat")]
            peers = {"`trace-cmd report`": self._best(lambda: measuring.run(report).seconds)}
            if ctypes.util.find_library("kshark") is not None:
                peers["KernelShark's library"] = self._best(lambda: self._load_in_kernelshark(trace))
            beside = "; ".join(f"{name} {describe_time(peer)}: **{peer / own:.1f}×**" for name, peer in peers.items())
            yield f"Import, `{trace.name}`", describe_rate(own, trace), beside, "5×; 2×"

    def text(self, name: str) -> Iterator[Row]:
        trace = self._shelf.get(name)
        seconds = self._time_cold(trace, IMPORT)
        own = f"{describe_rate(seconds, trace)}: **{trace.measure_size() / seconds / 1e6:.0f} MB/s**"
        yield f"Import, `{trace.name}`", own, "", "150 MB/s"

    def logs(self) -> Iterator[Row]:
        peers = {
            "jsonl": ["jq", "empty"],
            "csv": ["sqlite3", ":memory:", "-cmd", ".import --csv {} log", "select 1"],
            "text": ["grep", "-cP", simulate_logs.PATTERN],
        }
        for form, peer in peers.items():
            trace = self._shelf.get(f"log-{form}")
            path, size = trace.path / "log", trace.measure_size()
            settings = [f"--set=pattern={simulate_logs.PATTERN}"] if form == "text" else []
            own = self._time_cold(trace._replace(path=path), (*IMPORT, *settings))
            command = [word.format(path) for word in peer] if form == "csv" else [*peer, str(path)]
            other = measuring.run(command).seconds if shutil.which(peer[0]) else None
            beside = "" if other is None else f"`{peer[0]}` {describe_time(other)}, one run: **{other / own:.1f}×**"
            figures = f"**{size / own / 1e6:.0f} MB/s**, {describe_rate(own, trace)}"
            yield f"Import, `{trace.name}`", figures, beside, "150 MB/s"

    def _prepare_file(self, path: Path, *arguments: str) -> list[str]:
        self._empty_cache(Trace(path.name, path, 0))
        measuring.read_files([path])
        return [str(self._build / "weft"), *arguments, str(path)]

    def slices(self) -> Iterator[Row]:
        for kind, target in (("json", "150 MB/s"), ("folded", "150 MB/s"), ("pftrace", "")):
            path = slice_files.get_file(self._folder, kind, 200)
            own = self._best(lambda: measuring.run(self._prepare_file(path, *IMPORT)).seconds)
            whole = self._best(lambda: measuring.run(self._prepare_file(path, "table", "flame-graph")).seconds)
            beside = f"with its flame graph {describe_time(whole)}"
            if kind == "json":
                head = "import json, sys; json.loads(open(sys.argv[1]).read()[:-2] + ']}')"
                peer = measuring.run([sys.executable, "-c", head, str(path)]).seconds
                beside += f"; Python's `json` {describe_time(peer)}, one run: **{peer / own:.1f}×**"
            figures = f"**{path.stat().st_size / own / 1e6:.0f} MB/s**, {describe_time(own)}"
            yield f"Import, `{path.name}`", figures, beside, target

    def large_json(self) -> Iterator[Row]:
        for title, arguments in (("Import", IMPORT), ("Import and call stacks", ("table", "functions"))):
            large, small = (
                measuring.measure_anonymous_memory(self._prepare_file(path, *arguments)) / MIB
                for path in (slice_files.get_file(self._folder, "json", size) for size in (2000, 200))
            )
            beside = f"200 MB take {small:.0f} MiB: **{large / small:.1f}×**"
            yield f"{title}, 2 GB of Chrome's JSON", f"**{large:.0f} MiB**", beside, "1×"

    def memory(self) -> Iterator[Row]:
        trace = self._get("-100m")
        self._empty_cache(trace)
        peak = measuring.measure_anonymous_memory(self._weft(trace, *ANALYSE))
        yield "Peak anonymous memory, child included", f"**{peak / MIB:.0f} MiB**", "", "400 MiB"

    def unmatched(self) -> Iterator[Row]:
        for count in (2_500_000, 10_000_000):
            trace = Trace("unmatched", self._scratch / "unmatched", count)
            measuring.run([str(self._build / "tests/bench/unmatched"), str(trace.path), str(count)])
            command = self._weft(trace, "table", "clock-sync", "--format=json")
            self._empty_cache(trace)
            peak = measuring.measure_anonymous_memory(command)
            self._empty_cache(trace)
            outcome = measuring.run(command)
            clock = json.loads(outcome.output)[1]
            if abs(clock["offset_ns"] + SECOND_NS) > clock["accuracy_ns"] or clock["unmatched"] != count // 2:
                sys.exit(f"the clocks of {trace.path} came out wrong: {clock}")
            self._empty_cache(trace)
            plain = measuring.measure_anonymous_memory(self._weft(trace, *IMPORT, "--set=sync=off"))
            shutil.rmtree(trace.path)
            yield (
                f"`clock-sync` amid {count:,} unmatched packets, peak anonymous memory",
                f"**{peak / MIB:.0f} MiB**, in {describe_time(outcome.seconds)}",
                f"only importing them, {plain / MIB:.0f} MiB",
                "flat",
            )

    def live(self) -> Iterator[Row]:
        analysis = Path(__file__).parent.parent / "data/live-count.xml"
        figures = json.loads(measuring.run([str(self._build / "tests/bench/live"), str(analysis)]).output)
        for key, when in ("first_us", "at first"), ("later_us", f"after {figures['events']:,} events"):
            delays = sorted(delay / 1e6 for delay in figures[key])
            own = f"median **{describe_time(delays[len(delays) // 2])}**, worst {describe_time(delays[-1])}"
            yield f"From a live event to its XML view, {when}", own, "LTTng's live timer 50 ms", "1 s"

    def cache(self) -> Iterator[Row]:
        trace = self._get("-100m")
        size, whole = self._measure_cache(trace), trace.measure_size()
        own = f"{size / MIB:,.0f} MiB, {size / trace.n_events:.1f} bytes an event"
        beside = f"the trace {whole / MIB:,.0f} MiB: **{size / whole:.2f}×**"
        yield "Cache, events and kernel states", own, beside, "1×"

    def shapes(self, name: str) -> Iterator[Row]:
        """These have no ratio to meet, so the peer gets one run, and is not waited for long."""
        if name not in self._shelf.list_names():
            yield f"`{name}`", "skipped: needs WEFT_TEST_CORPUS", "", ""
            return
        trace = self._shelf.get(name)
        own = self._time_cold(trace, ANALYSE)
        self._empty_cache(trace)
        peak = measuring.measure_anonymous_memory(self._weft(trace, *ANALYSE))
        again = self._best(lambda: measuring.run(self._weft(trace, *ANALYSE)).seconds)
        peer = measuring.time_within([*PEER, str(trace.path)], PEER_PATIENCE_S)
        if peer is None:
            beside = "babeltrace2 fails"
        elif math.isinf(peer):
            beside = f"babeltrace2 over {PEER_PATIENCE_S} s: **over {int(PEER_PATIENCE_S / own)}×**"
        else:
            beside = f"babeltrace2 {describe_time(peer)}, one run: **{peer / own:.1f}×**"
        figures = f"{describe_rate(own, trace)}, {peak / MIB:.0f} MiB; again {describe_time(again)}"
        yield f"Import and kernel analysis, `{name}`", figures, beside, ""


def list_rows() -> dict[str, Callable[[Bench], Iterator[Row]]]:
    rows: dict[str, Callable[[Bench], Iterator[Row]]] = {
        "small": Bench.small,
        "import": Bench.importing,
        "analysis": Bench.analysis,
        "limit": Bench.limit,
        "scaling": Bench.scaling,
        "growth": Bench.growth,
        "first-timeline": Bench.first_timeline,
        "second-open": Bench.second_open,
        "range": Bench.any_range,
        "critical-path": Bench.critical_path,
        "compare": Bench.compare,
        "latency": Bench.latency,
        "jobs": Bench.jobs,
        "cluster": Bench.cluster,
        "disks": Bench.disks,
        "files": Bench.files,
        "findings": Bench.findings,
        "requests": Bench.requests,
        "filters": Bench.filters,
        "sql": Bench.sql,
        "logs": Bench.logs,
        "memory": Bench.memory,
        "unmatched": Bench.unmatched,
        "live": Bench.live,
        "cache": Bench.cache,
        "frames": Bench.frames,
        "dimming": Bench.dimming,
        "xml": Bench.xml,
        "segments": Bench.segments,
        "calls": Bench.calls,
        "slices": Bench.slices,
        "large-json": Bench.large_json,
        "trace-dat": Bench.trace_dat,
        **{name: functools.partial(Bench.text, name=name) for name in ("ftrace-text", "perf-samples", "perf-sched")},
    }
    return rows | {name: functools.partial(Bench.shapes, name=name) for name in SHAPES}


def main() -> None:
    rows = list_rows()
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"only these: {', '.join(rows)}")
    parser.add_argument("--build", type=Path, required=True, help="the build folder to measure")
    parser.add_argument("--runs", type=int, default=3, help="how many runs to take the best of (default: 3)")
    parser.add_argument(
        "--traces",
        type=Path,
        default=os.environ.get("WEFT_BENCH_DIR", SOURCE_ROOT / "build-bench-traces"),
        help="where generated traces are kept (default: $WEFT_BENCH_DIR, else build-bench-traces)",
    )
    options = parser.parse_args()
    for name in set(options.rows) - set(rows):
        parser.error(f"there is no row {name}; choose from: {', '.join(rows)}")

    corpus = os.environ.get("WEFT_TEST_CORPUS")
    bench = Bench(options.build, options.traces, Shelf(options.traces, Path(corpus) if corpus else None), options.runs)
    try:
        print(f"{measuring.describe_machine()}; best of {options.runs}.\n")
        print("| Measure | Weft | Beside it | Target |\n| --- | --- | --- | --- |", flush=True)
        for name in options.rows or rows:
            for row in rows[name](bench):
                print(f"| {' | '.join(row)} |", flush=True)
    finally:
        bench.close()


if __name__ == "__main__":
    main()
