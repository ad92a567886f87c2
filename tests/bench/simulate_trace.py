#!/usr/bin/env python3
"""Writes the kernel trace of a made-up machine, for shapes that no recording has.

Each CPU has its own threads. In a turn a thread is woken, runs, opens some files and sleeps; the first turn of all
but the CPU's first thread follows a fork. Prints the number of events.
"""

import argparse
import random
import struct
from pathlib import Path
from typing import NamedTuple

from lttng_layout import PACKET_MAGIC, PACKET_START, WRAP_NS, Packet, StreamFile

PAGE_SIZE = 4096
PACKET_SIZE = 1 << 18
START_NS = 1_000_000_000
FIRST_TID = 1000
THREADS_PER_PROCESS = 8
PRIORITY = 20
SLEEPING = 1

SWITCH, WAKING, FORK, OPEN_ENTRY, OPEN_EXIT = range(5)
EVENTS = {
    SWITCH: (
        "sched_switch",
        "text prev_comm[16]; s32 prev_tid; s32 prev_prio; s64 prev_state; text next_comm[16]; s32 next_tid; "
        "s32 next_prio;",
    ),
    WAKING: ("sched_waking", "text comm[16]; s32 tid; s32 prio; s32 target_cpu;"),
    FORK: (
        "sched_process_fork",
        "text parent_comm[16]; s32 parent_tid; s32 parent_pid; text child_comm[16]; s32 child_tid; s32 child_pid;",
    ),
    OPEN_ENTRY: ("syscall_entry_openat", "s32 dfd; string filename; s32 flags;"),
    OPEN_EXIT: ("syscall_exit_openat", "s64 ret;"),
}
HEADER = struct.Struct("<HI")
SWITCH_FIELDS = struct.Struct("<16siiq16sii")
WAKING_FIELDS = struct.Struct("<16siii")
FORK_FIELDS = struct.Struct("<16sii16sii")

METADATA = """/* CTF 1.8 */
typealias integer { size = 8; align = 8; } := u8;
typealias integer { size = 16; align = 8; } := u16;
typealias integer { size = 32; align = 8; } := u32;
typealias integer { size = 64; align = 8; } := u64;
typealias integer { size = 32; align = 8; signed = true; } := s32;
typealias integer { size = 64; align = 8; signed = true; } := s64;
typealias integer { size = 8; align = 8; encoding = UTF8; } := text;
trace {
    major = 1; minor = 8; byte_order = le;
    packet.header := struct { u32 magic; u8 uuid[16]; u32 stream_id; u64 stream_instance_id; };
};
env {
    hostname = "simulated"; domain = "kernel"; sysname = "Linux"; kernel_release = "6.1.0";
    tracer_name = "lttng-modules"; tracer_major = 2; tracer_minor = 13; tracer_patchlevel = 0;
};
clock { name = "monotonic"; freq = 1000000000; offset = 1700000000000000000; };
typealias integer { size = 32; align = 8; map = clock.monotonic.value; } := time32;
typealias integer { size = 64; align = 8; map = clock.monotonic.value; } := time64;
stream {
    id = 0;
    event.header := struct { u16 id; time32 timestamp; };
    packet.context := struct {
        time64 timestamp_begin; time64 timestamp_end; u64 content_size; u64 packet_size; u64 packet_seq_num;
        u64 events_discarded; u32 cpu_id;
    };
};
"""


class Machine(NamedTuple):
    n_cpus: int
    n_threads: int
    n_turns: int
    opens_per_turn: int
    n_file_names: int


class Thread(NamedTuple):
    name: bytes
    tid: int
    pid: int


class Packer:
    """Puts one CPU's events into packets."""

    def __init__(self, cpu: int, stream: StreamFile) -> None:
        self.n_events = 0
        self._cpu = cpu
        self._stream = stream
        self._begin_ns = START_NS
        self._body = bytearray()

    def add(self, event: int, fields: bytes, previous_ns: int, time_ns: int) -> None:
        if len(self._body) + len(fields) + HEADER.size + PACKET_START.size > PACKET_SIZE:
            self.flush(previous_ns)
        self._body += HEADER.pack(event, time_ns % WRAP_NS) + fields
        self.n_events += 1

    def flush(self, now_ns: int) -> None:
        size = PACKET_START.size + len(self._body)
        padded = -(-size // PAGE_SIZE) * PAGE_SIZE
        cpu = self._cpu
        self._stream.write(
            Packet(PACKET_MAGIC, bytes(16), 0, cpu, self._begin_ns, now_ns, size * 8, padded * 8, 0, 0, cpu), self._body
        )
        self._body = bytearray()
        self._begin_ns = now_ns


def describe_events(events: dict[int, tuple[str, str]]) -> str:
    return "".join(
        f'event {{ name = "{name}"; id = {event}; stream_id = 0; fields := struct {{ {fields} }}; }};\n'
        for event, (name, fields) in events.items()
    )


class Cpu:
    def __init__(self, number: int, machine: Machine, stream: StreamFile) -> None:
        self.packer = Packer(number, stream)
        self._number = number
        self._machine = machine
        self._random = random.Random(number).getrandbits
        self._idle = self._current = Thread(b"swapper/%d" % number, 0, 0)
        self._now_ns = START_NS
        self._next_name = number

    def _emit(self, event: int, fields: bytes) -> None:
        previous_ns = self._now_ns
        self._now_ns += 200 + self._random(12)
        self.packer.add(event, fields, previous_ns, self._now_ns)

    def _switch_to(self, thread: Thread) -> None:
        old = self._current
        state = 0 if old is self._idle else SLEEPING
        self._emit(SWITCH, SWITCH_FIELDS.pack(old.name, old.tid, PRIORITY, state, thread.name, thread.tid, PRIORITY))
        self._current = thread

    def _open_file(self) -> None:
        name = b"/srv/objects/%08x\0" % (self._next_name % self._machine.n_file_names)
        self._next_name += self._machine.n_cpus
        self._emit(OPEN_ENTRY, b"\x9c\xff\xff\xff" + name + bytes(4))
        self._emit(OPEN_EXIT, b"\x03" + bytes(7))

    def _fork(self, child: Thread, founder: Thread) -> None:
        """Processes are the founder's children, so that the tree is wide and not deep."""
        if child.tid == child.pid:
            self._wake_and_run(founder)
        self._emit(FORK, FORK_FIELDS.pack(*self._current, *child))

    def _wake_and_run(self, thread: Thread) -> None:
        self._emit(WAKING, WAKING_FIELDS.pack(thread.name, thread.tid, PRIORITY, self._number))
        self._switch_to(thread)

    def run(self, threads: list[Thread], n_turns: int) -> None:
        for turn in range(n_turns):
            thread = threads[turn % len(threads)]
            if 0 < turn < len(threads):
                self._fork(thread, threads[0])
            self._wake_and_run(thread)
            for _ in range(self._machine.opens_per_turn):
                self._open_file()
            if (turn + 1) % len(threads) == 0:
                self._switch_to(self._idle)
                self._now_ns += self._random(17)
        self.packer.flush(self._now_ns)


def simulate(machine: Machine, folder: Path) -> int:
    """Returns the number of events."""
    n_events = 0
    per_cpu = machine.n_threads // machine.n_cpus
    for number in range(machine.n_cpus):
        first = FIRST_TID + number * per_cpu
        threads = [
            Thread(b"worker-%d" % (first + i), first + i, first + i - i % THREADS_PER_PROCESS) for i in range(per_cpu)
        ]
        with StreamFile(folder / f"channel0_{number}") as stream:
            cpu = Cpu(number, machine, stream)
            cpu.run(threads, machine.n_turns // machine.n_cpus)
            n_events += cpu.packer.n_events
    (folder / "metadata").write_text(METADATA + describe_events(EVENTS))
    return n_events


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cpus", type=int, default=4)
    parser.add_argument("--threads", type=int, default=64)
    parser.add_argument("--turns", type=int, default=100_000)
    options = parser.parse_args()
    print(simulate(Machine(options.cpus, options.threads, options.turns, 4, 1000), options.folder))


if __name__ == "__main__":
    main()
