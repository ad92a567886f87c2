"""Times the real window by what appears on a virtual screen, so that start-up and presenting are included."""

import mmap
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bench_traces import SOURCE_ROOT

WIDTH, HEIGHT = 1920, 1080
LINE_SIZE = 4 * WIDTH
LINE_STEP = 4  # looking at every line would take the cores from Weft
POLL_S = 0.005
PATIENCE_S = 30
SETTLED_S = 1

# The legends' swatches cross fewer of the lines that are looked at.
MIN_TIMELINE_LINES = 12


class Sight(NamedTuple):
    seconds: float
    n_lines: int  # that have a running state's colour in them


def read_state_colours() -> list[bytes]:
    """Those of user space and of system calls, in either theme, as pixels."""
    colours = re.findall(r"\[WEFT_LOOK_(?:USER|KERNEL)\] = 0x(\w{6})", (SOURCE_ROOT / "views/palette.c").read_text())
    return [int(colour, 16).to_bytes(3, sys.byteorder) for colour in colours]


class Screen:
    def __init__(self, pixels: mmap.mmap, environment: dict[str, str]) -> None:
        self._pixels = pixels
        self._environment = environment
        self._colours = re.compile(b"|".join(map(re.escape, read_state_colours())))

    def _read_lines(self) -> list[bytes]:
        starts = range(len(self._pixels) - HEIGHT * LINE_SIZE, len(self._pixels), LINE_STEP * LINE_SIZE)
        return [self._pixels[start : start + LINE_SIZE] for start in starts]

    def _watch(self, command: list[str], until_settled: bool) -> list[Sight]:
        """Each change from the first timeline on."""
        sights: list[Sight] = []
        lines = self._read_lines()
        coloured = [False] * len(lines)
        start = time.perf_counter()
        with subprocess.Popen(command, env=self._environment, stderr=subprocess.DEVNULL) as window:
            while window.poll() is None and (seconds := time.perf_counter() - start) < PATIENCE_S:
                old_lines, lines = lines, self._read_lines()
                for number, line in enumerate(lines):
                    if line != old_lines[number]:
                        coloured[number] = self._colours.search(line) is not None
                if lines != old_lines and sum(coloured) >= MIN_TIMELINE_LINES:
                    sights.append(Sight(seconds, sum(coloured)))
                if sights and (not until_settled or seconds > sights[-1].seconds + SETTLED_S):
                    break
                time.sleep(POLL_S)
            window.terminate()
        if not sights:
            sys.exit(f"{' '.join(command)} showed no timeline")
        while any(map(self._colours.search, self._read_lines())):
            time.sleep(POLL_S)
        return sights

    def time_first_timeline(self, command: list[str]) -> float:
        return self._watch(command, until_settled=False)[0].seconds

    def time_full_timeline(self, command: list[str]) -> float:
        """Until every row that will ever show states does. Scroll bars may go on fading after that."""
        sights = self._watch(command, until_settled=True)
        return next(sight.seconds for sight in sights if sight.n_lines >= sights[-1].n_lines)


@contextmanager
def open_screen(folder: Path) -> Iterator[Screen]:
    """The window is kept from the desktop's bus, settings and list of recent traces."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    command += ["-fbdir", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout is not None
            environment = os.environ | {
                "DISPLAY": f":{int(server.stdout.readline())}",
                "GDK_BACKEND": "x11",
                "GSK_RENDERER": "cairo",
                "DBUS_SESSION_BUS_ADDRESS": "disabled:",
                "GSETTINGS_BACKEND": "memory",
                "GTK_A11Y": "none",
                **{f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "DATA", "STATE")},
            }
            with (folder / "Xvfb_screen0").open("rb") as file:
                yield Screen(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ), environment)
        finally:
            server.terminate()
