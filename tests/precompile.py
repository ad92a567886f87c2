"""precompile.py COMPILER ARGUMENT...: runs the compiler with GLib's or GTK's headers precompiled.

Meson's own c_pch would make them again for each of 200 targets, and give them to files that never asked for them.
Here a file gets only a header that it includes anyway, so a missing #include is still an error. That header comes
first, though, so it is left to tidy.py to find one of Weft's that uses a library without including it.

This starts once for every file, so it imports only what is built into the interpreter.
"""

import fcntl
import os
import sys
import zlib

# Each includes those before it.
LIBRARIES = ("", "<glib.h>", "<gio/gio.h>", "<gtk/gtk.h>", "<adwaita.h>")
STORE = "precompiled"

# A precompiled header serves only the files that agree with it in these.
SHAPING_FLAGS = ("-O", "-g", "-f", "-m", "-std", "-pthread", "-D")


def read_includes(path: str) -> list[str]:
    """Those that no condition or macro of the file can affect."""
    includes = []
    with open(path, "rb") as file:
        for line in file:
            if line.startswith(b"#include "):
                includes.append(line.split()[1].decode())
            elif line.startswith((b"#if", b"#define", b"typedef", b"static", b"{")):
                break
    return includes


def find_reach(include: str, folders: list[str], known: dict[str, int]) -> int:
    """The index of the last of LIBRARIES that an #include brings in. @known remembers it for each path."""
    if include.startswith("<"):
        return LIBRARIES.index(include) if include in LIBRARIES else 0
    for folder in folders:
        path = os.path.join(folder, include[1:-1])
        if path not in known and os.access(path, os.R_OK):
            known[path] = 0
            nearby = [os.path.dirname(path), *folders]
            known[path] = max((find_reach(inner, nearby, known) for inner in read_includes(path)), default=0)
        if path in known:
            return known[path]
    return 0


def precompile(library: str, command: list[str]) -> str:
    """Returns the header to include. Macros that hold strings are Weft's own, and mean nothing to a library."""
    compiler = command[:next(i for i, word in enumerate(command) if word.startswith("-"))]
    flags = [word for word in command if word.startswith(SHAPING_FLAGS) and '"' not in word]
    header = f"{STORE}/{zlib.crc32(repr([library, *flags]).encode()):08x}.h"

    os.makedirs(STORE, exist_ok=True)
    with open(header, "a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if not os.path.exists(f"{header}.gch"):
            print(f"#include {library}", file=file, flush=True)
            folders = [word for word in command if word.startswith("-isystem")]
            os.spawnvp(os.P_WAIT, compiler[0], [*compiler, *flags, *folders, header, "-o", f"{header}.gch"])
    return header


def main() -> None:
    command = sys.argv[1:]
    if "-MD" in command and command[-2] == "-c":
        folders = [word[2:] for word in command if word.startswith("-I")]
        if library := LIBRARIES[find_reach(f'"{command[-1]}"', ["", *folders], {})]:
            command += ["-include", precompile(library, command)]
    os.execvp(command[0], command)


if __name__ == "__main__":
    main()
