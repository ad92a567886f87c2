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
from dataclasses import dataclass
from pathlib import Path

from precompile import find_reach

ROOT = Path(__file__).resolve().parents[1]
CONFIG = ROOT / ".clang-tidy"
MAX_BATCH_FILES = 32

# By default the analyzer tries 225,000 steps in each function that has a loop, which takes seconds.
ANALYZER_FLAGS = ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=12000")

# The analyzer chases pointers, which is quicker in huge pages.
ALLOCATOR = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=67108864"}

# What a file may define for itself alone, as .clang-format lays it out.
OWN_NAME = re.compile(
    r"""^(?: (\w+)\([^)]*\)?,?$                                 # a function
           | (?:WEFT_TEST|G_DEFINE_\w+)\((\w+)
           | (?:static|typedef)\ [^=(\n]*?(\w+)(?:\[.*\])?(?:\ =|;)
           | (?:struct|union|enum)\ (\w+)\ \{
           | \}\ (\w+)                                          # the end of a typedef
           | \ {4}([A-Z][A-Z0-9_]+)(?:,|\ =|$)                  # in an enumeration
         )""",
    re.MULTILINE | re.VERBOSE,
)
OWN_MACRO = re.compile(r"^#define (\w+)", re.MULTILINE)
MACRO = re.compile(r"^#define (?:.*\\\n)*.*", re.MULTILINE)
STATIC_NAME = re.compile(r"^static [^=(;]*?(\w+)(?:\(|\[| =|;)", re.MULTILINE)
ENTRY_POINTS = {"main", "LLVMFuzzerTestOneInput", "LLVMFuzzerInitialize"}
INCLUDE = re.compile(r"^#include (\S+)", re.MULTILINE)
MEMBER_NAME = re.compile(r"(?:\.|->)(\w+)")
ERROR_PLACE = re.compile(r"^(.+):\d+:\d+: error: ", re.MULTILINE)

Flags = tuple[str, ...]


@dataclass
class Source:
    path: Path
    flags: Flags | None  # None for a file that this build leaves out
    includes: list[str]
    macros: set[str]
    renamed: set[str]  # its own functions and variables
    names: set[str]  # what else it defines, which no other file of its batch may


Batch = list[Source]


def read_flags(build: Path) -> dict[Path, Flags]:
    """Only those that decide what the source means."""
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        kept = (word for word in words if word.startswith(("-I", "-isystem", "-D", "-std=")) and word[-2:] != ".p")
        flags[(build / entry["file"]).resolve()] = tuple(kept)
    return flags


def find_macro_members() -> set[str]:
    macros = (macro for header in ROOT.glob("src/**/*.h") for macro in MACRO.findall(header.read_text()))
    return {name for macro in macros for name in MEMBER_NAME.findall(macro)}


def read_source(path: Path, flags: Flags | None, macro_members: set[str]) -> Source:
    """A macro can rename a function or a variable, unless it would also hit a member or miss a pasted name."""
    text = path.read_text()
    names = {"".join(groups) for groups in OWN_NAME.findall(text)}
    names = {name for name in names if not name.startswith(("G_DEFINE_", "WEFT_TEST"))}
    renamed = (set(STATIC_NAME.findall(text)) | ENTRY_POINTS) & names
    renamed = {name for name in renamed if not name.startswith("weft_")} - set(MEMBER_NAME.findall(text)) - macro_members
    headers = INCLUDE.findall(re.split(r"^#(?:if|define)", text, maxsplit=1, flags=re.MULTILINE)[0])
    includes = [f'"{own}"' if (own := path.parent / header[1:-1]).exists() else header for header in headers]
    return Source(path, flags, includes, set(OWN_MACRO.findall(text)), renamed, names - renamed)


def get_family(source: Source) -> tuple[str, ...]:
    """GTK's headers are kept from the files that need none, and each folder of tests has helpers of the same names."""
    parts = source.path.relative_to(ROOT).parts
    return parts[:2] if parts[0] == "tests" or parts[:2] == ("ui", "window") else ()


def make_batches(sources: list[Source]) -> list[Batch]:
    batches: list[Batch] = []
    for source in sources:
        for batch in batches if source.flags else ():
            if (batch[0].flags and len(batch) < MAX_BATCH_FILES and get_family(batch[0]) == get_family(source)
                    and not any(source.names & other.names for other in batch)):
                batch.append(source)
                break
        else:
            batches.append([source])
    return sorted(batches, key=lambda batch: -sum(source.path.stat().st_size for source in batch))


def check_file(file: Path, flags: Flags | None, build: Path) -> str:
    """Returns the complaints. Without flags, clang-tidy borrows those of a neighbour."""
    command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", *(f"--extra-arg={flag}" for flag in ANALYZER_FLAGS)]
    command += [str(file), "-p", "."] if flags is None else [str(file), "--", *flags]
    environment = os.environ | ALLOCATOR
    process = subprocess.run(command, cwd=build, env=environment, capture_output=True, text=True, check=False)
    return "" if process.returncode == 0 else process.stdout or f"{file}: {process.stderr}"


def check_together(batch: Batch, build: Path) -> str:
    # The analyzer looks into included sources only if the main file has this in its name.
    with tempfile.NamedTemporaryFile("w", prefix="UnifiedSource", suffix=".c") as unit:
        # Every header comes before any renaming, and before the libraries that it does not include itself: in the
        # build, a precompiled one would hide that it needs them.
        flags = tuple(dict.fromkeys(flag for source in batch for flag in source.flags or ()))
        folders = [str(build / flag[2:]) for flag in flags if flag.startswith("-I")]
        known: dict[str, int] = {}
        includes = sorted(dict.fromkeys(line for source in batch for line in source.includes),
                          key=lambda include: (include.startswith("<"), find_reach(include, folders, known)))
        unit.writelines(f"#include {line} /* NOLINT */\n" for line in includes)
        for number, source in enumerate(batch):
            unit.writelines(f"#define {name} {name}_{number}\n" for name in source.renamed)
            unit.write(f'#include "{source.path}" /* NOLINT(bugprone-suspicious-include) */\n')
            unit.writelines(f"#undef {name}\n" for name in source.renamed | source.macros)
        unit.flush()
        return check_file(Path(unit.name), flags, build)


def check_batch(batch: Batch, build: Path) -> str:
    if len(batch) == 1:
        return check_file(batch[0].path, batch[0].flags, build)
    joint = check_together(batch, build)
    if not joint:
        return ""
    places = {Path(place) for place in ERROR_PLACE.findall(joint)}
    suspects = [source for source in batch if source.path in places]
    if "[clang-diagnostic-error]" not in joint and len(suspects) == len(places) > 0:
        return "".join(check_batch([source], build) for source in suspects)

    # A unit that does not compile is not analyzed.
    print(f"note: a batch is split: {joint.splitlines()[0]}", file=sys.stderr)
    half = len(batch) // 2
    return check_batch(batch[:half], build) + check_batch(batch[half:], build)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()

    flags = read_flags(options.build)
    members = find_macro_members()
    batches = make_batches([read_source(file.resolve(), flags.get(file.resolve()), members) for file in options.files])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        complaints = "".join(pool.map(lambda batch: check_batch(batch, options.build), batches))
    print(f"{complaints}clang-tidy: {len(options.files)} files in {len(batches)} batches")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
