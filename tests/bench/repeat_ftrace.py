"""Makes a long ftrace recording by laying a short one end to end, as a trace.dat or as text."""

import re
import struct
from pathlib import Path

PAGE_SIZE = 4096
SECOND_NS = 1_000_000_000
PERIOD_S = 1  # the seed is shorter
STAMP = re.compile(rb" (\d+)(\.\d{6}: )")


def repeat_dat(seed: Path, out: Path, n_copies: int) -> None:
    """@seed is of version 6, little-endian, with one instance. Only a page's first word is an absolute time."""
    data = seed.read_bytes()
    (n_cpus,) = struct.unpack_from("<I", data, data.index(b"options  \0") - 4)
    table = data.index(b"flyrecord\0") + len(b"flyrecord\0")
    streams = [struct.unpack_from("<QQ", data, table + 16 * cpu) for cpu in range(n_cpus)]
    header = bytearray(data[: streams[0][0]])
    for cpu, (offset, size) in enumerate(streams):
        start = len(header) + (offset - len(header)) * n_copies
        struct.pack_into("<QQ", header, table + 16 * cpu, start, size * n_copies)
    with out.open("wb") as file:
        file.write(header)
        for offset, size in streams:
            pages = bytearray(data[offset : offset + size])
            for _ in range(n_copies):
                file.write(pages)
                for page in range(0, size, PAGE_SIZE):
                    (time_ns,) = struct.unpack_from("<Q", pages, page)
                    struct.pack_into("<Q", pages, page, time_ns + PERIOD_S * SECOND_NS)


def repeat_text(seed: Path, out: Path, n_copies: int) -> None:
    lines = [line for line in seed.read_bytes().splitlines(keepends=True) if not line.startswith(b"#")]
    seconds = sorted({int(match[1]) for match in STAMP.finditer(b"".join(lines))})
    template = b"".join(STAMP.sub(rb" @\1@\2", line, count=1) for line in lines)
    with out.open("wb") as file:
        for copy in range(n_copies):
            text = template
            for second in seconds:
                text = text.replace(b"@%d@" % second, b"%d" % (second + copy * PERIOD_S))
            file.write(text)
