"""Writes a short user-space trace with what no recording has: allocations, samples, counters and Zephyr's threads."""

import random
import struct
from collections.abc import Iterator
from pathlib import Path

import simulate_calls
import simulate_trace as kernel
from lttng_layout import StreamFile
from simulate_trace import START_NS, Packer

N_TURNS = 10_000
N_THREADS = 8
N_BLOCKS = 1000

MALLOC, FREE, SAMPLE, COUNTER, SWITCH_IN, SWITCH_OUT = range(6)
EVENTS = {
    MALLOC: ("lttng_ust_libc:malloc", "u64 size; u64 ptr;"),
    FREE: ("lttng_ust_libc:free", "u64 ptr;"),
    SAMPLE: ("sample", "string call_chain;"),
    COUNTER: ("counter:value", "string name; u32 value;"),
    SWITCH_IN: ("thread_switched_in", "u32 thread_id; string name;"),
    SWITCH_OUT: ("thread_switched_out", "u32 thread_id; string name;"),
}
CONTEXT = struct.Struct("<iiQ")


def take_turn(dice: random.Random, turn: int) -> Iterator[tuple[int, bytes]]:
    """Each block is freed some turns later, and a thread's first is kept."""
    thread = struct.pack("<I", turn % N_THREADS) + b"t%d\0" % (turn % N_THREADS)
    yield SWITCH_IN, thread
    if turn % N_BLOCKS >= N_THREADS:
        yield FREE, struct.pack("<Q", 0x10000 + 0x1000 * (turn % N_BLOCKS))
    yield MALLOC, struct.pack("<QQ", 1 + dice.getrandbits(12), 0x10000 + 0x1000 * (turn % N_BLOCKS))
    yield SAMPLE, b";".join(b"f%d" % dice.getrandbits(2) for _ in range(4)) + b"\0"
    yield COUNTER, b"depth\0" + struct.pack("<I", dice.getrandbits(10))
    yield SWITCH_OUT, thread


def simulate_program(folder: Path) -> int:
    """Returns the number of events."""
    dice = random.Random(0)
    now_ns = START_NS
    with StreamFile(folder / "channel0_0") as stream:
        packer = Packer(0, stream)
        for turn in range(N_TURNS):
            for event, fields in take_turn(dice, turn):
                context = CONTEXT.pack(100, 100 + turn % N_THREADS, 0x400000 + 16 * dice.getrandbits(8))
                packer.add(event, context + fields, now_ns, now_ns + 10_000)
                now_ns += 10_000
        packer.flush(now_ns)
    metadata = simulate_calls.METADATA.replace("text procname[17];", "u64 ip;")
    events = kernel.describe_events(EVENTS).replace("fields := struct { string call_chain", "context := struct { string call_chain")
    (folder / "metadata").write_text(metadata + events)
    return packer.n_events
