"""Times commands and the machine's own limits."""

import math
import os
import platform
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BUFFER_SIZE = 1 << 20


class Outcome(NamedTuple):
    seconds: float
    output: str


class Cost(NamedTuple):
    """Of a command and its children together."""

    cpu_s: float
    peak_bytes: int  # of anonymous memory, looked at every 2 ms at first, and in the end ten times a second
    output: str


def run(command: list[str]) -> Outcome:
    """Output goes to a file, so that no reader competes for the cores."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, check=False)
        seconds = time.perf_counter() - start
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{process.stderr}")
        output.seek(0)
        return Outcome(seconds, output.read())


def time_within(command: list[str], limit_s: float) -> float | None:
    """None if it fails; infinite if it takes longer than @limit_s."""
    start = time.perf_counter()
    try:
        status = subprocess.run(command, capture_output=True, timeout=limit_s, check=False).returncode
    except subprocess.TimeoutExpired:
        return math.inf
    return time.perf_counter() - start if status == 0 else None


def read_files(paths: list[Path]) -> None:
    """This also brings them into the page cache."""
    buffer = bytearray(BUFFER_SIZE)
    for path in paths:
        with path.open("rb", buffering=0) as file:
            while file.readinto(buffer):
                pass


def time_copy(sources: list[Path], target: Path, size: int) -> float:
    """How long it takes only to read @sources and to write @size bytes."""
    buffer = os.urandom(BUFFER_SIZE)
    start = time.perf_counter()
    read_files(sources)
    with target.open("wb", buffering=0) as file:
        for _ in range(0, size, BUFFER_SIZE):
            file.write(buffer)
    seconds = time.perf_counter() - start
    target.unlink()
    return seconds


def sum_anonymous_memory(pid: int) -> int:
    try:
        sizes = re.findall(r"RssAnon:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return sum(int(size) << 10 for size in sizes) + sum(sum_anonymous_memory(int(child)) for child in children.split())


def measure_cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure_cost(command: list[str]) -> Cost:
    if not Path("/proc/thread-self/children").exists():
        sys.exit("measuring memory needs a kernel with CONFIG_PROC_CHILDREN")
    peak, before_s, start = 0, measure_cpu_of_children(), time.perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        with subprocess.Popen(command, stdout=output, stderr=errors) as process:
            while process.poll() is None:
                peak = max(peak, sum_anonymous_memory(process.pid))
                time.sleep(min(max((time.perf_counter() - start) / 200, 0.002), 0.1))
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
        return Cost(measure_cpu_of_children() - before_s, peak, output.read())


def measure_anonymous_memory(command: list[str]) -> int:
    return measure_cost(command).peak_bytes


def describe_machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / (1 << 30)
    peer = run(["babeltrace2", "--version"]).output.split()[1]
    return f"{len(os.sched_getaffinity(0))} cores of {models[0]}, {memory:.0f} GiB, babeltrace2 {peer}"
