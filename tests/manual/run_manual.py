#!/usr/bin/env python3
"""Runs the commands of README.md and docs/*.md on the samples that samples.ini gives each page.

In an `sh` block, each command of weft, parallel or sqlite3 must succeed, and a listing must have rows. In a `console`
block, each command after a dollar must print what follows it.
"""

import argparse
import configparser
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
sys.path.append(str(HERE.parent / "bench"))

from slice_files import encode

HAS_ITS_OWN_TEST = ("xml-tutorial",)
LISTINGS = ("bookmarks", "compare", "events", "sql", "states", "table")
DOES_NOT_HOLD = 3


class Command(NamedTuple):
    line: int
    text: str
    expected: str | None


def find_blocks(page: str, kind: str) -> Iterator[tuple[int, str]]:
    for match in re.finditer(r"^```(\w*)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        if match[1] == kind:
            yield page.count("\n", 0, match.start(2)) + 1, match[2]


def is_whole(command: str) -> bool:
    try:
        shlex.split(command, comments=True)
    except ValueError:
        return False
    return not command.endswith("|")


def split_block(number: int, block: str, is_console: bool) -> Iterator[Command]:
    lines = block.splitlines()
    at = 0
    while at < len(lines):
        first, text, output = at, lines[at].removeprefix("$ "), ""
        while (at := at + 1) < len(lines) and not is_whole(text):
            text += "\n" + lines[at]
        while is_console and at < len(lines) and not lines[at].startswith("$ "):
            output += lines[at] + "\n"
            at += 1
        if re.match(r"(weft|parallel|sqlite3) +[^ #]", text):
            yield Command(number + first, text, output if is_console else None)


def list_commands(page: str) -> list[Command]:
    blocks = [(*block, kind == "console") for kind in ("sh", "console") for block in find_blocks(page, kind)]
    return sorted(command for block in blocks for command in split_block(*block))


def make_harmless(text: str, subcommands: list[str]) -> str | None:
    """Nothing is recorded, no window opens, and no other machine is asked. None if that leaves nothing to run."""
    if re.search(r"net[46]?://", text):
        return None
    if text.startswith("parallel") and re.search(r'--ssh|--slf|-S(?! "\$MACHINES")', text):
        raise ValueError(f'only -S "$MACHINES" can be tested: {text}')
    if text.startswith("weft") and text.split()[1] not in subcommands:
        text = text.replace("weft", "weft list", 1)
    return re.sub(r"\bweft +record\b", "weft record --dry-run", text).replace("TRACE...", "TRACE")


def make_perfetto() -> bytes:
    """The thread 1234 runs twice, and sets a counter each time."""
    events = []
    for start_ns in (1_000_000, 3_000_000):
        arrival = encode((1, b"swapper/0"), (2, 0), (3, 120), (4, 0), (5, b"app"), (6, 1234), (7, 120))
        departure = encode((1, b"app"), (2, 1234), (3, 120), (4, 1), (5, b"swapper/0"), (6, 0), (7, 120))
        events += [
            encode((1, start_ns - 100), (2, 0), (20, encode((1, b"app"), (2, 1234), (3, 120), (5, 0)))),
            encode((1, start_ns), (2, 0), (4, arrival)),
            encode((1, start_ns + 100), (2, 1234), (3, encode((2, b"C|1234|mem.rss|%d\n" % start_ns)))),
            encode((1, start_ns + 500_000), (2, 1234), (4, departure)),
        ]
    return encode((1, encode((1, encode((1, 0), *((2, event) for event in events))))))


def find_sample(value: str, unpacked: Path) -> Path:
    if value.startswith("/"):
        return ROOT / value[1:]
    name = value.split("/")[0]
    if not (unpacked / name).exists():
        archive = ROOT / ("data/samples" if name == "tour" else "tests/data") / f"{name}.tar.zst"
        subprocess.run(["tar", "-I", "zstd --long=27", "-xf", archive, "-C", unpacked], check=True)
    return unpacked / value


def stage(path: Path, samples: configparser.ConfigParser, scratch: Path) -> Path:
    folder = Path(shutil.copytree(HERE / "files", scratch / "pages" / path.name))
    (folder / "trace.pftrace").write_bytes(make_perfetto())
    for name, value in samples[path.stem if path.stem in samples else "DEFAULT"].items():
        (folder / name).parent.mkdir(exist_ok=True)
        if value.startswith("xml "):
            (folder / name).write_text(list(find_blocks(path.read_text(), "xml"))[int(value[4:]) - 1][1])
        else:
            (folder / name).symlink_to(find_sample(value, scratch))
    return folder


def judge(command: Command, outcome: subprocess.CompletedProcess[str]) -> str | None:
    words = command.text.split()
    if command.expected is not None:
        return None if outcome.stdout == command.expected else f"prints:\n{outcome.stdout}"
    if outcome.returncode != 0 and (words[1], outcome.returncode) != ("assert", DOES_NOT_HOLD):
        return f"ends with {outcome.returncode}:\n{outcome.stderr}"
    is_listing = words[1] in LISTINGS and not {"-o", "--count", "|", ">"} & set(words)
    return "has no rows" if is_listing and len(outcome.stdout.splitlines()) < 2 else None


def follow(path: Path, folder: Path, subcommands: list[str]) -> list[str]:
    """Returns a line for each command that ran, which is empty if it did well."""
    has_own_cache = "weft cache clear" in path.read_text()
    environment = os.environ | {"WEFT_CACHE_DIR": str((folder if has_own_cache else folder.parent) / "cache")}
    verdicts = []
    for command in list_commands(path.read_text()):
        if (text := make_harmless(command.text, subcommands)) is None:
            continue
        outcome = subprocess.run(
            ["bash", "-o", "pipefail", "-c", text],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if command.expected is None else subprocess.STDOUT,
            text=True,
            check=False,
        )
        fault = judge(command, outcome)
        verdicts.append(f"{path.relative_to(ROOT)}:{command.line}: {command.text}\n  {fault}\n" if fault else "")
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weft", type=Path)
    parser.add_argument("pages", nargs="*", type=Path, help="by default all")
    options = parser.parse_args()
    pages = [path.resolve() for path in options.pages] or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    samples = configparser.ConfigParser()
    samples.optionxform = str  # type: ignore[assignment]
    samples.read(HERE / "samples.ini")

    with tempfile.TemporaryDirectory(prefix="weft-manual-") as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        # The other tests look for leaks, which would double the time of these short runs.
        os.environ |= {
            "PATH": f"{options.weft.resolve().parent}:{os.environ['PATH']}",
            "ASAN_OPTIONS": "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=1:handle_sigill=1",
            "HOME": scratch,
            "LC_ALL": "C.UTF-8",
            "TZ": "UTC",
            "MACHINES": ":",
        }
        usage = subprocess.run(["weft", "--help"], stdout=subprocess.PIPE, text=True, check=True).stdout
        subcommands = [*re.findall(r"^  weft ([a-z]+)", usage, re.MULTILINE), "--help", "--version", "help"]
        work = [
            pool.submit(follow, path, stage(path, samples, Path(scratch)), subcommands)
            for path in pages
            if path.stem not in HAS_ITS_OWN_TEST
        ]
        verdicts = [verdict for page in work for verdict in page.result()]
    print(f"{''.join(verdicts)}{verdicts.count('')} of {len(verdicts)} commands work")
    sys.exit(any(verdicts) or not verdicts)


if __name__ == "__main__":
    main()
