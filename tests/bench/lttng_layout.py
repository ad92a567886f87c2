"""The bytes of an LTTng kernel trace's packets and index files, on a little-endian 64-bit machine."""

import struct
from pathlib import Path
from types import TracebackType
from typing import NamedTuple

PACKET_START = struct.Struct("<I16sIQQQQQQQI")
PACKET_MAGIC = 0xC1FC1FC1
INDEX_ENTRY = struct.Struct(">9Q")
INDEX_START = struct.pack(">4I", 0xC1F1DCC1, 1, 1, INDEX_ENTRY.size)

# An event header holds the low 32 bits of the time, unless its id is this one: then the real id and all 64 follow.
EXTENDED_ID = 0xFFFF
EXTENDED_HEADER = struct.Struct("<HIQ")
WRAP_NS = 1 << 32


class Packet(NamedTuple):
    """A packet's header and context."""

    magic: int
    uuid: bytes
    stream_id: int
    instance: int
    begin_ns: int
    end_ns: int
    content_bits: int
    packet_bits: int
    sequence: int
    discarded: int
    cpu: int


class StreamFile:
    """Writes a stream and its index, numbering the packets."""

    def __init__(self, path: Path) -> None:
        (path.parent / "index").mkdir(parents=True, exist_ok=True)
        self._path = path
        self._file = path.open("wb")
        self._entries: list[bytes] = []

    def __enter__(self) -> "StreamFile":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._file.close()
        (self._path.parent / "index" / f"{self._path.name}.idx").write_bytes(INDEX_START + b"".join(self._entries))

    def write(self, packet: Packet, body: bytes | bytearray) -> None:
        packet = packet._replace(sequence=len(self._entries))
        self._entries.append(
            INDEX_ENTRY.pack(
                self._file.tell(),
                packet.packet_bits,
                packet.content_bits,
                packet.begin_ns,
                packet.end_ns,
                packet.discarded,
                packet.stream_id,
                packet.instance,
                packet.sequence,
            )
        )
        self._file.write(PACKET_START.pack(*packet))
        self._file.write(body.ljust(packet.packet_bits // 8 - PACKET_START.size, b"\0"))
