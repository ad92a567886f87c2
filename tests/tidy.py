"""Runs clang-tidy on C files, several to a translation unit.

Most of a file's cost is in the GLib and GTK headers that it includes, and a batch pays that once. A file that draws
a complaint is checked again alone, and only that counts, so the company it keeps cannot fail it.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

CONFIG = Path(__file__).resolve().parents[1] / ".clang-tidy"
MAX_BATCH_FILES = 12

# By default the analyzer tries 225,000 steps in each function that has a loop, which takes seconds.
ANALYZER_FLAGS = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=20000")

# What a file may define for itself alone, as .clang-format lays it out.
OWN_NAME = re.compile(
    r"""^(?: \#define\ (\w+)
           | (\w+)\([^)]*\)?,?$                                 # a function
           | (?:WEFT_TEST|G_DEFINE_\w+)\((\w+)
           | (?:static|typedef)\ [^=(\n]*?(\w+)(?:\[.*\])?(?:\ =|;)
           | (?:struct|union|enum)\ (\w+)\ \{
           | \}\ (\w+)                                          # the end of a typedef
           | \ {4}([A-Z][A-Z0-9_]+)(?:,|\ =|$)                  # in an enumeration
         )""",
    re.MULTILINE | re.VERBOSE,
)
MEMBER_NAME = re.compile(r"(?:\.|->)(\w+)")
ERROR_PLACE = re.compile(r"^(.+):\d+:\d+: error: ", re.MULTILINE)

Flags = tuple[str, ...]


@dataclass
class Batch:
    flags: Flags | None  # None for a file that this build leaves out
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    renamed: dict[Path, set[str]] = field(default_factory=dict)


def read_flags(build: Path) -> dict[Path, Flags]:
    """Only those that decide what the source means, so that a folder's test programs all have the same."""
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        kept = (word for word in words if word.startswith(("-I", "-isystem", "-D", "-std=")) and word[-2:] != ".p")
        flags[(build / entry["file"]).resolve()] = tuple(kept)
    return flags


def make_batches(files: list[Path], flags: dict[Path, Flags]) -> list[Batch]:
    """Files go together if they have the same flags and no name in common.

    Many have a main() or the same signal handlers. A macro can rename those, unless it would also hit a member.
    """
    texts = {file: file.read_text() for file in files}
    members = {name for text in texts.values() for name in MEMBER_NAME.findall(text)}
    batches: list[Batch] = []
    for file, text in texts.items():
        own_flags = flags.get(file)
        names = {"".join(groups) for groups in OWN_NAME.findall(text)}
        renamed = {name for name in names if name == "main" or (name.startswith("on_") and name not in members)}
        names = {name for name in names - renamed if not name.startswith(("G_DEFINE_", "WEFT_TEST"))}
        alike = (each for each in batches if own_flags and each.flags == own_flags)
        batch = next((each for each in alike if len(each.files) < MAX_BATCH_FILES and not names & each.names), None)
        if batch is None:
            batches.append(batch := Batch(own_flags))
        batch.files.append(file)
        batch.names |= names
        batch.renamed[file] = renamed
    return sorted(batches, key=lambda batch: -sum(file.stat().st_size for file in batch.files))


def check_file(file: Path, flags: Flags | None, build: Path) -> str:
    """Returns the complaints. Without flags, clang-tidy borrows those of a neighbour."""
    command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", *(f"--extra-arg={flag}" for flag in ANALYZER_FLAGS)]
    command += [str(file), "-p", "."] if flags is None else [str(file), "--", *flags]
    process = subprocess.run(command, cwd=build, capture_output=True, text=True, check=False)
    return "" if process.returncode == 0 else process.stdout or f"{file}: {process.stderr}"


def check_together(batch: Batch, build: Path) -> str:
    # The analyzer looks into included sources only if the main file has this in its name.
    with tempfile.NamedTemporaryFile("w", prefix="UnifiedSource", suffix=".c") as unit:
        for number, file in enumerate(batch.files):
            unit.writelines(f"#define {name} {name}_{number}\n" for name in batch.renamed[file])
            unit.write(f'#include "{file}" /* NOLINT(bugprone-suspicious-include) */\n')
            unit.writelines(f"#undef {name}\n" for name in batch.renamed[file])
        unit.flush()
        return check_file(Path(unit.name), batch.flags, build)


def check_batch(batch: Batch, build: Path) -> str:
    suspects = batch.files
    if len(batch.files) > 1:
        joint = check_together(batch, build)
        if not joint:
            return ""
        places = {Path(place) for place in ERROR_PLACE.findall(joint)}
        if "[clang-diagnostic-error]" in joint:
            print(f"note: a batch does not compile, so its files go alone: {joint.splitlines()[0]}", file=sys.stderr)
        elif places and places <= set(batch.files):
            suspects = sorted(places)
    return "".join(check_file(file, batch.flags, build) for file in suspects)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()

    batches = make_batches([file.resolve() for file in options.files], read_flags(options.build))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        complaints = "".join(pool.map(lambda batch: check_batch(batch, options.build), batches))
    print(f"{complaints}clang-tidy: {len(options.files)} files in {len(batches)} batches")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
