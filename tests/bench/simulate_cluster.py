"""Writes the user-space traces of a made-up object store that keeps three copies. Every event is a step of a request."""

import heapq
import random
import struct
from contextlib import ExitStack
from pathlib import Path

import simulate_trace as kernel
from lttng_layout import StreamFile
from simulate_trace import START_NS, Packer

N_NODES = 6
N_COPIES = 3
SLOW_NODE = 4
PERIOD_NS = 50_000

NAMES = "client_sent client_done received dequeued replica_sent commit_started committed acked replied".split()
SENT, DONE, RECEIVED, DEQUEUED, FORWARDED, COMMITTING, COMMITTED, ACKED, REPLIED = range(len(NAMES))
EVENTS = {number: (f"store:{name}", "s32 request_id; s32 peer; string op;") for number, name in enumerate(NAMES)}
FIELDS = struct.Struct("<ii4s")

Step = tuple[int, int, int, int, int]  # the time, node, event, request and peer


def store(dice: random.Random, request: int, node: int, time_ns: int) -> list[Step]:
    """From the request's arrival to its commit, which is the last step."""
    dequeued_ns = time_ns + 1 + dice.getrandbits(14)
    committed_ns = dequeued_ns + 1000 + (20_000 + dice.getrandbits(15)) * (8 if node == SLOW_NODE else 1)
    times = {RECEIVED: time_ns, DEQUEUED: dequeued_ns, COMMITTING: dequeued_ns + 1000, COMMITTED: committed_ns}
    return [(time, node, event, request, 0) for event, time in times.items()]


def put(dice: random.Random, request: int, time_ns: int) -> list[Step]:
    primary, *replicas = dice.sample(range(N_NODES), N_COPIES)
    steps = store(dice, request, primary, time_ns + 20_000)
    forwarded_ns = steps[1][0] + 100
    for node in replicas:
        steps += store(dice, request, node, forwarded_ns + 20_000)
        replied_ns = steps[-1][0] + 100
        steps += [
            (forwarded_ns, primary, FORWARDED, request, node),
            (replied_ns, node, REPLIED, request, primary),
            (replied_ns + 20_000, primary, ACKED, request, node),
        ]
    replied_ns = max(steps)[0] + 100
    return [
        *steps,
        (replied_ns, primary, REPLIED, request, 0),
        (time_ns, 0, SENT, request, primary),
        (replied_ns + 20_000, 0, DONE, request, primary),
    ]


def simulate_cluster(n_requests: int, folder: Path) -> int:
    """Returns the number of events."""
    dice = random.Random(0)
    due: list[Step] = []
    with ExitStack() as files:
        streams = [files.enter_context(StreamFile(folder / f"node{node}/channel0_0")) for node in range(N_NODES)]
        packers = [Packer(0, stream) for stream in streams]
        last_ns = [START_NS] * N_NODES
        for request in range(n_requests + 1):
            now_ns = START_NS + request * PERIOD_NS
            while due and (due[0][0] < now_ns or request == n_requests):
                time_ns, node, event, number, peer = heapq.heappop(due)
                packers[node].add(event, FIELDS.pack(number, peer, b"put"), last_ns[node], time_ns)
                last_ns[node] = time_ns
            for step in put(dice, request, now_ns):
                heapq.heappush(due, step)
        for packer, time_ns in zip(packers, last_ns):
            packer.flush(time_ns)
    metadata = kernel.METADATA.replace('domain = "kernel"', 'domain = "ust"').replace("lttng-modules", "lttng-ust")
    for node in range(N_NODES):
        text = metadata.replace("simulated", f"node{node}") + kernel.describe_events(EVENTS)
        (folder / f"node{node}/metadata").write_text(text)
    return sum(packer.n_events for packer in packers)
