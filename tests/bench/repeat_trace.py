"""Makes large inputs from a recorded LTTng trace, keeping its metadata and the layout of every event."""

import re
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lttng_layout import EXTENDED_HEADER, EXTENDED_ID, PACKET_MAGIC, PACKET_START, WRAP_NS, Packet, StreamFile

Variation = Callable[[bytearray, int], bytes]  # of a packet's events for the copy with that number, in as many bytes


class Recorded(NamedTuple):
    packet: Packet
    body: bytearray
    full_times: list[tuple[int, int, int]]  # the offset, id and time of each extended header


def find_full_times(packet: Packet, body: bytearray) -> list[tuple[int, int, int]]:
    """Nothing else reads as the extended id, a small id and a time within the packet, so nothing is decoded."""
    found = []
    for match in re.finditer(rb"(?=\xff\xff..\0\0.{8})", body, re.DOTALL):
        _, event_id, time_ns = EXTENDED_HEADER.unpack_from(body, match.start())
        if packet.begin_ns <= time_ns <= packet.end_ns:
            found.append((match.start(), event_id, time_ns))
    return found


def read_stream(path: Path) -> list[Recorded]:
    data = path.read_bytes()
    packets = []
    offset = 0
    while offset < len(data):
        packet = Packet(*PACKET_START.unpack_from(data, offset))
        if packet.magic != PACKET_MAGIC:
            raise ValueError(f"{path}: no LTTng packet at byte {offset}")
        body = bytearray(data[offset + PACKET_START.size : offset + packet.content_bits // 8])
        packets.append(Recorded(packet, body, find_full_times(packet, body)))
        offset += packet.packet_bits // 8
    return packets


def read_streams(seed: Path) -> dict[str, list[Recorded]]:
    if b"event.header := struct event_header_compact" in (seed / "metadata").read_bytes():
        raise ValueError(f"{seed}: traces with LTTng's compact event headers cannot be repeated")
    return {path.name: read_stream(path) for path in sorted(seed.glob("channel*"))}


def measure_length(streams: dict[str, list[Recorded]]) -> int:
    begin_ns = min(packets[0].packet.begin_ns for packets in streams.values())
    return max(packets[-1].packet.end_ns for packets in streams.values()) - begin_ns


def write_copies(path: Path, packets: list[Recorded], shifts_ns: range, vary: Variation | None) -> None:
    with StreamFile(path) as stream:
        for copy, shift_ns in enumerate(shifts_ns):
            for packet, body, full_times in packets:
                for offset, event_id, time_ns in full_times:
                    EXTENDED_HEADER.pack_into(body, offset, EXTENDED_ID, event_id, time_ns + shift_ns)
                shifted = packet._replace(begin_ns=packet.begin_ns + shift_ns, end_ns=packet.end_ns + shift_ns)
                stream.write(shifted, body if vary is None else vary(body, copy))


def repeat_together(folders: dict[Path, Path], n_copies: int, vary: Variation | None = None) -> None:
    """Plays each seed again and again into its folder, all in step. Copies lie a whole number of wraps apart, so short
    timestamps stay as they are."""
    seeds = {seed: read_streams(seed) for seed in folders}
    period_ns = (max(map(measure_length, seeds.values())) // WRAP_NS + 1) * WRAP_NS

    for seed, streams in seeds.items():
        for name, packets in streams.items():
            write_copies(folders[seed] / name, packets, range(0, n_copies * period_ns, period_ns), vary)
        shutil.copyfile(seed / "metadata", folders[seed] / "metadata")


def repeat(seed: Path, folder: Path, n_copies: int) -> None:
    repeat_together({seed: folder}, n_copies)


def multiply(seed: Path, folder: Path, n_hosts: int) -> None:
    """Copies @seed as if that many hosts had recorded the same, each with its own trace UUID and boot id."""
    files = {path.relative_to(seed): path.read_bytes() for path in seed.rglob("*") if path.is_file()}
    uuids = [uuid.UUID(text.decode()) for text in re.findall(rb'uuid = "([-0-9a-f]{36})"', files[Path("metadata")])]

    for host in range(n_hosts):
        for name, data in files.items():
            for old in uuids:
                new = uuid.uuid5(old, str(host))
                data = data.replace(old.bytes, new.bytes).replace(str(old).encode(), str(new).encode())
            path = folder / f"host-{host:04}" / "kernel" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
