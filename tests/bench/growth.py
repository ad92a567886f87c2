"""Runs every analysis on a recording repeated to 10 and to 100 million events, to show what grows faster than those."""

import json
import math
import re
import shutil
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import measuring
import repeat_trace
from bench_traces import SOURCE_ROOT, Shelf, unpack
from simulate_program import simulate_program

SIZES = (10_000_000, 100_000_000)
IMPORT = "events --count --set=sync=off"

Repeater = Callable[[Path, int], int]  # into a folder, to at least so many events; returns how many there are


class Subject(NamedTuple):
    prepare: Callable[[Path], Repeater]  # given a folder for its seed
    commands: tuple[str, ...]  # each finds in the cache what those before it have left


class Growth(NamedTuple):
    subject: str
    command: str
    n_events: list[int]  # both have an element a size
    costs: list[measuring.Cost]


def repeat_seeds(seeds: list[Path], n_each: int, vary: repeat_trace.Variation | None, out: Path, n_events: int) -> int:
    n_copies = math.ceil(n_events / n_each)
    repeat_trace.repeat_together({seed: out / seed.name for seed in seeds}, n_copies, vary)
    return n_copies * n_each


def recorded(name: str, *members: str, vary: repeat_trace.Variation | None = None) -> Callable[[Path], Repeater]:
    def prepare(folder: Path) -> Repeater:
        archive = SOURCE_ROOT / ("data/samples" if name == "tour" else "tests/data") / f"{name}.tar.zst"
        seeds = {folder / member.replace("/", "-"): f"{name}/{member}" for member in members}
        for seed in seeds:
            seed.mkdir()
        n_each = sum(unpack(archive, member, seed) for seed, member in seeds.items())
        return partial(repeat_seeds, list(seeds), n_each, vary)

    return prepare


def renumber_hypercalls(body: bytearray, copy: int) -> bytes:
    """The upper half of their count lies just before the guest's vm_uid."""
    varied = bytes(body)
    for uid in (1001, 2002):
        varied = varied.replace(struct.pack("<HQ", 0, uid), struct.pack("<HQ", copy, uid))
    return varied


def renumber_packets(body: bytearray, copy: int) -> bytes:
    """TCP's two numbers follow the addresses, the protocol's tag and the ports. Their upper halves are replaced."""
    half = struct.pack(">H", copy)
    pattern = rb"(?s)(\n\0..\n\0..\x01.{4})..(..).."
    return re.sub(pattern, lambda match: match[1] + half + match[2] + half, body)


def renumber_requests(body: bytearray, copy: int) -> bytes:
    return re.sub(rb"[0-9a-f]{8}(?=[0-9a-f]{24}\0)", b"%08x" % copy, body) if b"POST /order" in body else bytes(body)


def prepare_jvm(corpus: Path, folder: Path) -> Repeater:
    """The digits of a copy's number go before the seconds of each line."""
    archive, member = corpus / "recorded/jvm.tar.zst", "jvm/gc-default.log"
    subprocess.run(["tar", "-I", "zstd --long=27", "-xf", archive, "-C", folder, member], check=True)
    seed = (folder / member).read_bytes()
    template, n_each = re.subn(rb"(?m)^\[(\d\.\d+s\])", rb"[@\1", seed)

    def repeat(out: Path, n_events: int) -> int:
        n_copies = math.ceil(n_events / n_each)
        with (out / "gc.log").open("wb") as file:
            for copy in range(1, n_copies + 1):
                file.write(template.replace(b"[@", b"[%d" % copy))
        return n_copies * n_each

    return repeat


def tables(*questions: str) -> tuple[str, ...]:
    return tuple(f"table {question}" for question in questions)


def list_subjects(shelf: Shelf) -> dict[str, Subject]:
    def prepare_seed(_: Path) -> Repeater:
        seed = shelf.get(shelf.seed_name)
        return partial(repeat_seeds, [seed.path], seed.n_events, None)

    ust = "ust/uid/0/64-bit"
    stores = [f"store{number}/{part}" for number in (1, 2, 3) for part in ("kernel", ust)]
    latencies = ("syscalls", "sched-latency", "irqs", "softirqs", "timer-latency", "irq-handlers", "futex-waits")
    subjects = {
        shelf.seed_name: Subject(
            prepare_seed,
            tables("threads", *(f"{name}-stats" for name in latencies), "lock-contention", "waits")
            + (tables("page-allocations") if shelf.corpus is not None else ())
            + tables("critical-path-summary --set=thread=rcu_preempt"),
        ),
        "disk-io": Subject(
            recorded("disk-io", "disk-io/kernel"),
            tables("threads", "disks", "files", "file-sessions-stats", "file-usage", "page-fault-rates", "sleeps-stats")
            + tables("syscall-ngrams", "what-if --set=cores=1"),
        ),
        "rt-periodic": Subject(
            recorded("rt-periodic", "rt-periodic/kernel"),
            tables("threads", "periodic-tasks", "jobs-summary --set=thread=fast:0 --set=deadline=3ms"),
        ),
        "cpufreq": Subject(
            recorded("cpufreq", "cpufreq/kernel"),
            (*tables("threads", "cpu-frequency", "cycles", "idle-states", "ramp-up-stats"), "render cpu-frequency"),
        ),
        "virtual-machines": Subject(
            recorded("virtual-machines", "host/kernel", "vm1/kernel", "vm2/kernel", vary=renumber_hypercalls),
            tables("clock-sync", "threads", "virtual-cpus", "vm-exits", "vm-preemption", "fused", "containers")
            + tables("guest-processes", "guest-path-summary --set=process=0x7ad2000")
            + ("render fused", "render control-flow"),
        ),
        "storage-cluster": Subject(
            recorded("storage-cluster", *stores, vary=renumber_packets),
            tables("clock-sync", "threads", "network", "disks", "storage-nodes"),
        ),
        "mpi-imbalance": Subject(
            recorded("mpi-imbalance", "mpi-imbalance/kernel", f"mpi-imbalance/{ust}"),
            (*tables("threads", "mpi-imbalance", "begin-end-stats"), "render mpi-imbalance"),
        ),
        "tour": Subject(
            recorded("tour", "tour/kernel", f"tour/{ust}"), tables("threads", "functions", "flame-graph", "findings")
        ),
        "spans": Subject(
            recorded("spans", "front/kernel", f"front/{ust}", vary=renumber_requests), tables("threads", "requests")
        ),
        "program": Subject(
            lambda folder: partial(repeat_seeds, [folder], simulate_program(folder), None),
            (*tables("heap-leaks", "call-sites", "sampled-functions", "counters"), "render zephyr-threads"),
        ),
    }
    if shelf.corpus is not None:
        subjects["jvm"] = Subject(partial(prepare_jvm, shelf.corpus), tables("jvm-pauses", "jvm-utilization"))
    return subjects


def measure_size(weft: Path, commands: tuple[str, ...], trace: Path, n_events: int) -> list[measuring.Cost]:
    costs = []
    for command in commands:
        ending = {"table": ["--limit=10"], "render": ["-o", str(trace.with_suffix(".png"))]}.get(command.split()[0], [])
        costs.append(measuring.measure_cost([str(weft), *command.split(), *ending, str(trace)]))
    if int(costs[0].output) != n_events:
        sys.exit(f"{trace} has {n_events} events, but Weft finds {costs[0].output}")
    return costs


def measure(weft: Path, name: str, subject: Subject, scratch: Path) -> Iterator[Growth]:
    """Only one long trace is on the disk at a time, and none afterwards."""
    seed, trace = scratch / "seed", scratch / name
    seed.mkdir()
    repeat = subject.prepare(seed)
    commands = (IMPORT, *subject.commands)
    counts, costs = [], []
    for size in SIZES:
        trace.mkdir()
        counts.append(repeat(trace, size))
        measuring.run([str(weft), "cache", "clear"])
        costs.append(measure_size(weft, commands, trace, counts[-1]))
        shutil.rmtree(trace)
    shutil.rmtree(seed)
    measuring.run([str(weft), "cache", "clear"])
    for command, *own in zip(commands, *costs):
        yield Growth(name, command, counts, own)


def list_unmeasured(weft: Path, subjects: dict[str, Subject]) -> list[str]:
    """The analyses that no command runs, such as one that was added since."""
    outputs = json.loads(measuring.run([str(weft), "list", "--sample", "--format=json"]).output)
    asked = {tuple(command.split()[:2]) for subject in subjects.values() for command in subject.commands}
    verbs = {"table": "table", "view": "render"}
    measured = {output["analysis"] for output in outputs if (verbs[output["kind"]], output["name"]) in asked}
    measured.add("clock-sync")  # whose table needs no analysis with one host
    return sorted({output["analysis"] for output in outputs if output["analysis"]} - measured)
