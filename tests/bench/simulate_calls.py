"""Writes the user-space and kernel traces of a made-up server that was built with -finstrument-functions.

Each thread has a CPU to itself, and serves requests that are random walks of one call graph. Some functions make a
system call, and some of those block.
"""

import random
import struct
from collections.abc import Iterator
from pathlib import Path

import simulate_trace as kernel
from lttng_layout import StreamFile
from simulate_trace import START_NS, Packer

N_THREADS = 4
N_LAYERS = 24
FUNCTIONS_PER_LAYER = 100
N_REQUESTS = 400
MAX_CALLS_PER_REQUEST = 1000
FIRST_ADDRESS = 0x400000

ENTRY, EXIT, SYSTEM_CALL = range(3)
EVENTS = {
    ENTRY: ("lttng_ust_cyg_profile:func_entry", "u64 addr; u64 call_site;"),
    EXIT: ("lttng_ust_cyg_profile:func_exit", "u64 addr; u64 call_site;"),
}
METADATA = (
    kernel.METADATA.replace('domain = "kernel"', 'domain = "ust"')
    .replace("lttng-modules", "lttng-ust")
    .replace("    event.header", "    event.context := struct { s32 vpid; s32 vtid; text procname[17]; };\n    event.header")
)
CONTEXT = struct.Struct("<ii17s")
FIELDS = struct.Struct("<QQ")

Step = tuple[int, bytes]


def walk(dice: random.Random, layer: int, number: int, budget: list[int]) -> Iterator[Step]:
    """A function's callees are the same few of the next layer, each time."""
    fields = FIELDS.pack(FIRST_ADDRESS + (layer * FUNCTIONS_PER_LAYER + number) * 64, 0)
    budget[0] -= 1
    yield ENTRY, fields
    if dice.random() < 0.02:
        yield SYSTEM_CALL, b""
    for _ in range(dice.choice((0, 0, 1, 1, 2, 4)) if layer > 2 else 3):
        if budget[0] > 0 and layer + 1 < N_LAYERS:
            callee = (number * 7 + dice.choice((0, 0, 0, 1, 1, 2)) * 31) % FUNCTIONS_PER_LAYER
            yield from walk(dice, layer + 1, callee, budget)
    yield EXIT, fields


class Server:
    """One thread."""

    def __init__(self, cpu: int, user_stream: StreamFile, kernel_stream: StreamFile) -> None:
        self.user, self.kernel = Packer(cpu, user_stream), Packer(cpu, kernel_stream)
        self._cpu = cpu
        self._tid = kernel.FIRST_TID + cpu
        self._name = b"server-%d" % cpu
        self._dice = random.Random(cpu)
        self._now_ns = START_NS

    def _tell_kernel(self, event: int, fields: bytes, after_ns: int) -> None:
        self.kernel.add(event, fields, self._now_ns, self._now_ns + after_ns)
        self._now_ns += after_ns

    def _switch(self, is_in: bool) -> None:
        idle, own = (b"swapper/%d" % self._cpu, 0, kernel.PRIORITY), (self._name, self._tid, kernel.PRIORITY)
        fields = (*idle, 0, *own) if is_in else (*own, kernel.SLEEPING, *idle)
        self._tell_kernel(kernel.SWITCH, kernel.SWITCH_FIELDS.pack(*fields), 900)

    def _call_system(self) -> None:
        self._tell_kernel(kernel.OPEN_ENTRY, b"\x9c\xff\xff\xff/srv/object\0" + bytes(4), 300)
        if self._dice.random() < 0.2:
            self._switch(is_in=False)
            waking = kernel.WAKING_FIELDS.pack(self._name, self._tid, kernel.PRIORITY, self._cpu)
            self._tell_kernel(kernel.WAKING, waking, 1 + self._dice.getrandbits(17))
            self._switch(is_in=True)
        self._tell_kernel(kernel.OPEN_EXIT, b"\x03" + bytes(7), 2000)

    def serve(self, requests: list[list[Step]], n_calls: int) -> None:
        context = CONTEXT.pack(kernel.FIRST_TID, self._tid, self._name)
        self._switch(is_in=True)
        self._call_system()
        while self.user.n_events < 2 * n_calls:
            for event, fields in self._dice.choice(requests):
                if event == SYSTEM_CALL:
                    self._call_system()
                    continue
                previous_ns = self._now_ns
                self._now_ns += 100 + self._dice.getrandbits(9)
                self.user.add(event, context + fields, previous_ns, self._now_ns)
        self._switch(is_in=False)
        self.user.flush(self._now_ns)
        self.kernel.flush(self._now_ns)


def simulate_calls(n_calls: int, folder: Path) -> int:
    """Returns the number of events."""
    dice = random.Random(0)
    requests = [list(walk(dice, 0, 0, [MAX_CALLS_PER_REQUEST])) for _ in range(N_REQUESTS)]
    n_events = 0
    for cpu in range(N_THREADS):
        with StreamFile(folder / f"ust/channel0_{cpu}") as user, StreamFile(folder / f"kernel/channel0_{cpu}") as other:
            server = Server(cpu, user, other)
            server.serve(requests, n_calls // N_THREADS)
            n_events += server.user.n_events + server.kernel.n_events
    (folder / "ust/metadata").write_text(METADATA + kernel.describe_events(EVENTS))
    (folder / "kernel/metadata").write_text(kernel.METADATA + kernel.describe_events(kernel.EVENTS))
    return n_events
