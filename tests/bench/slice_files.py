"""Makes large Chrome, Perfetto and folded files, by repeating a block of simulated calls at later and later times."""

import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

N_THREADS = 8
CALLS_PER_THREAD = 1000


class Call(NamedTuple):
    start_ns: int
    duration_ns: int
    stack: tuple[str, ...]


def simulate(tid: int) -> list[Call]:
    """Less than a second of calls, in the order of their ends, as tracers write them."""
    dice = random.Random(tid)
    calls: list[Call] = []

    def call(start_ns: int, callers: tuple[str, ...]) -> int:
        stack = (*callers, f"Module{dice.randrange(6)}::Step{len(callers)}_{dice.randrange(5)}")
        now_ns = start_ns + dice.randrange(1000, 90_000)
        for _ in range(dice.randrange(3) if len(stack) < 8 else 0):
            now_ns = call(now_ns, stack) + dice.randrange(1000, 50_000)
        calls.append(Call(start_ns, now_ns - start_ns, stack))
        return now_ns

    now_ns = 0
    while len(calls) < CALLS_PER_THREAD:
        now_ns = call(now_ns + 100_000, ())
    return calls


def make_json() -> Iterator[bytes]:
    """Entries as Chrome writes them, a thread after another and so out of order."""
    lines = []
    for tid in range(1, N_THREADS + 1):
        for number, call in enumerate(simulate(tid)):
            args = {"src_file": f"../../base/task/file_{number % 40}.cc", "src_line": number} if number % 3 == 0 else {}
            entry = {"args": args, "cat": "toplevel", "dur": call.duration_ns / 1000, "name": call.stack[-1], "ph": "X"}
            text = json.dumps(entry | {"pid": 1, "tdur": call.duration_ns // 1100, "tid": tid}, separators=(",", ":"))
            lines.append(f'{text[:-1]},"ts":@{call.start_ns / 1000:010.3f},"tts":@{number:06}}},\n')
    block = "".join(lines).encode()
    yield b'{"traceEvents":[\n'
    for second in range(1000, 1 << 30):
        yield block.replace(b"@", str(second).encode())


def make_folded() -> Iterator[bytes]:
    calls = [call for tid in range(N_THREADS) for call in simulate(tid)]
    block = "".join(f"{';'.join(call.stack)} {call.duration_ns}\n" for call in calls).encode()
    while True:
        yield block


def encode_varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + encode_varint(value >> 7)


def encode(*fields: tuple[int, int | bytes]) -> bytes:
    return b"".join(
        encode_varint(number << 3) + encode_varint(value)
        if isinstance(value, int)
        else encode_varint(number << 3 | 2) + encode_varint(len(value)) + value
        for number, value in fields
    )


def make_perfetto() -> Iterator[bytes]:
    """As the SDK writes track events: names are interned, and each time counts from the one before."""
    block = b""
    for tid in range(1, N_THREADS + 1):
        calls = simulate(tid)
        names = {name: number for number, name in enumerate(sorted({call.stack[-1] for call in calls}), 1)}
        interned = encode(*((2, encode((1, number), (2, name.encode()))) for name, number in names.items()))
        snapshot = encode((1, encode((1, 6), (2, 1))), (1, encode((1, 64), (2, 1), (3, 1))))
        defaults = encode((58, 64), (11, encode((11, tid))))
        yield encode((1, encode((10, tid), (13, 1), (6, snapshot), (59, defaults), (12, interned))))
        yield encode((1, encode((10, tid), (60, encode((1, tid), (4, encode((1, 1), (2, tid))))))))
        edges = [(call.start_ns, len(call.stack), encode((9, 1), (10, names[call.stack[-1]]))) for call in calls]
        edges += [(call.start_ns + call.duration_ns, -len(call.stack), encode((9, 2))) for call in calls]
        last_ns = 0
        for time_ns, _, event in sorted(edges):
            block += encode((1, encode((8, time_ns - last_ns), (13, 2), (11, event), (3, 1000), (10, tid))))
            last_ns = time_ns
    while True:
        yield block


MAKERS: dict[str, Callable[[], Iterator[bytes]]] = {"json": make_json, "folded": make_folded, "pftrace": make_perfetto}


def get_file(folder: Path, kind: str, megabytes: int) -> Path:
    path = folder / f"slices-{megabytes}mb.{kind}"
    if not path.exists():
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            for block in MAKERS[kind]():
                file.write(block)
                if file.tell() >= megabytes * 1_000_000:
                    break
        partial.rename(path)
    return path
