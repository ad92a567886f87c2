"""The traces that the benchmarks read. Each is made on first use, and kept."""

import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import repeat_ftrace
import repeat_trace
from simulate_calls import simulate_calls
from simulate_cluster import simulate_cluster
from simulate_logs import FORMS, simulate_log
from simulate_spans import simulate_spans
from simulate_trace import Machine, simulate

SOURCE_ROOT = Path(__file__).resolve().parents[2]


class Trace(NamedTuple):
    name: str
    path: Path
    n_events: int  # known without Weft

    def list_files(self) -> list[Path]:
        return [path for path in [self.path, *self.path.rglob("*")] if path.is_file()]

    def measure_size(self) -> int:
        return sum(path.stat().st_size for path in self.list_files())


def unpack(archive: Path, member: str, folder: Path) -> int:
    """Returns the number of events that babeltrace2 finds."""
    depth = len(Path(member).parts)
    subprocess.run(
        ["tar", "-I", "zstd --long=27", "-xf", archive, "-C", folder, f"--strip-components={depth}", member], check=True
    )
    counts = subprocess.check_output(["babeltrace2", folder, "-c", "sink.utils.counter", "-p", "step=+0"], text=True)
    return int(re.findall(r"(\d+) Event message", counts)[-1])


def repeat_ftrace_run(name: str, repeat: Callable[[Path, Path, int], None], out: Path) -> int:
    n_copies = 200
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-xf", SOURCE_ROOT / "tests/data/ftrace-run.tar.zst", "-C", folder], check=True)
        seeds = Path(folder) / "ftrace-run"
        repeat(seeds / name, out / name, n_copies)
        return n_copies * sum(not line.startswith("#") for line in (seeds / "tracefs.txt").read_text().splitlines())


def repeat_perf_run(has_samples: bool, out: Path) -> int:
    """Without its samples it has only scheduler events, which take longer for their size."""
    n_copies = 300 if has_samples else 1500
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-xf", SOURCE_ROOT / "tests/data/perf-run.tar.zst", "-C", folder], check=True)
        seed = Path(folder) / "perf-run/perf/script.txt"
        lines = [line for line in seed.read_bytes().splitlines(keepends=True) if has_samples or b" sched:" in line]
        seed.write_bytes(b"".join(lines))
        repeat_ftrace.repeat_text(seed, out / "script.txt", n_copies)
        return n_copies * sum(repeat_ftrace.STAMP.search(line) is not None for line in lines)


def simulate_pages(n_events: int, out: Path) -> int:
    """ftrace's text: 50 processes take turns, and each turn allocates 66 pages and frees 33."""
    with (out / "trace.txt").open("w") as file:
        file.write("# tracer: nop\n")
        for index in range(n_events):
            turn, step = divmod(index, 100)
            pid, next_pid = 100 + turn % 50, 100 + (turn + 1) % 50
            if step == 99:
                event = (
                    f"sched_switch: prev_comm=p prev_pid={pid} prev_prio=120 prev_state=R ==> "
                    f"next_comm=p next_pid={next_pid} next_prio=120"
                )
            else:
                event = f"mm_page_{'free' if step % 3 == 2 else 'alloc'}: page={index + 1:016x} pfn=0x{index:x} order=0"
            file.write(f" p-{pid} [000] .... {1 + index / 1e6:.6f}: {event}\n")
    return n_events


class Shelf:
    def __init__(self, folder: Path, corpus: Path | None) -> None:
        self._folder = folder
        self.corpus = corpus
        self.seed_name = "busy" if corpus is not None else "tour"
        self._makers: dict[str, Callable[[Path], int]] = {
            "tour": partial(unpack, SOURCE_ROOT / "data/samples/tour.tar.zst", "tour/tour/kernel"),
            f"{self.seed_name}-10m": lambda out: self._repeat(10_000_000, out),
            f"{self.seed_name}-100m": lambda out: self._repeat(100_000_000, out),
            "256-cpus": lambda out: simulate(Machine(256, 4096, 1_000_000, 4, 1000), out),
            "100k-threads": lambda out: simulate(Machine(4, 100_000, 1_000_000, 4, 1000), out),
            "10m-strings": lambda out: simulate(Machine(4, 64, 200_000, 50, 10_000_000), out),
            "10m-calls": partial(simulate_calls, 10_000_000),
            **{f"log-{form}": partial(simulate_log, form) for form in FORMS},
            "rt-periodic": partial(unpack, SOURCE_ROOT / "tests/data/rt-periodic.tar.zst", "rt-periodic/rt-periodic/kernel"),
            "disk-io": partial(unpack, SOURCE_ROOT / "tests/data/disk-io.tar.zst", "disk-io/disk-io/kernel"),
            "disks-10m": partial(self._repeat_named, "disk-io", 500),
            "disks-40m": partial(self._repeat_named, "disk-io", 2000),
            "1m-jobs": partial(self._repeat_named, "rt-periodic", 2500),
            "1m-spans": partial(simulate_spans, 1_000_000),
            "10m-steps": partial(simulate_cluster, 480_000),
            "pages-1m": partial(simulate_pages, 1_000_000),
            "pages-4m": partial(simulate_pages, 4_000_000),
            "250-traces": self._multiply,
            "trace-dat": partial(repeat_ftrace_run, "trace.dat", repeat_ftrace.repeat_dat),
            "trace-dat-zstd": self._compress_dat,
            "ftrace-text": partial(repeat_ftrace_run, "tracefs.txt", repeat_ftrace.repeat_text),
            "perf-samples": partial(repeat_perf_run, True),
            "perf-sched": partial(repeat_perf_run, False),
        }
        if corpus is not None:
            self._makers["busy"] = partial(unpack, corpus / "recorded/busy.tar.zst", "busy/busy/kernel")
            self._makers["16-cores-rt"] = partial(unpack, corpus / "public/ctf.tar.zst", "ctf/lttng-ref/16-cores-rt")
            self._makers["many-threads"] = partial(
                unpack, corpus / "public/ctf.tar.zst", "ctf/tracecompass/many-threads"
            )

    def list_names(self) -> list[str]:
        return list(self._makers)

    def get(self, name: str) -> Trace:
        path = self._folder / name
        count_file = self._folder / f"{name}.count"
        if not count_file.exists() or not path.exists():
            print(f"Making {path}", file=sys.stderr)
            count_file.unlink(missing_ok=True)
            shutil.rmtree(path, ignore_errors=True)
            path.mkdir(parents=True)
            count_file.write_text(f"{self._makers[name](path)}\n")
            os.sync()  # or the kernel would write it out during a measurement
        return Trace(name, path, int(count_file.read_text()))

    def _repeat(self, n_events: int, out: Path) -> int:
        seed = self.get(self.seed_name)
        n_copies = math.ceil(n_events / seed.n_events)
        repeat_trace.repeat(seed.path, out, n_copies)
        return n_copies * seed.n_events

    def _repeat_named(self, name: str, n_copies: int, out: Path) -> int:
        seed = self.get(name)
        repeat_trace.repeat(seed.path, out, n_copies)
        return n_copies * seed.n_events

    def _compress_dat(self, out: Path) -> int:
        plain = self.get("trace-dat")
        files = ["-i", str(plain.path / "trace.dat"), "-o", str(out / "trace.dat")]
        command = ["trace-cmd", "convert", *files, "--file-version", "7", "--compression", "zstd"]
        subprocess.run(command, capture_output=True, check=True)
        return plain.n_events

    def _multiply(self, out: Path) -> int:
        seed = self.get("tour")
        repeat_trace.multiply(seed.path, out, 250)
        return 250 * seed.n_events
