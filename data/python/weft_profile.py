#!/usr/bin/env python3
"""Records every call of a Python function in LTTng, as the events python:call and python:return.

    python3 weft_profile.py SCRIPT [ARGUMENT...]
    python3 weft_profile.py -m MODULE [ARGUMENT...]

Or record one part of a program, with the threads that it starts:

    with weft_profile.recording():
        ...

The tracepoints are in weft-tracepoints.c, beside this file. It is compiled at first use, unless
WEFT_TRACEPOINTS names a library that was built from it.
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import runpy
import shlex
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from types import FrameType, ModuleType
from typing import Callable

Hook = Callable[[FrameType, str, object], None]

_FOLDER = Path(__file__).resolve().parent
_SOURCES = [_FOLDER / "weft-tracepoints.c", _FOLDER / "weft-tracepoints.h"]


class TracepointError(Exception):
    """The tracepoints could not be built or loaded."""


def _compile(library: Path) -> None:
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=library.parent) as folder:
        draft = Path(folder, library.name)
        command = shlex.split(os.environ.get("CC", "cc"))
        command += ["-O2", "-shared", "-fPIC", f"-I{_FOLDER}", str(_SOURCES[0]), "-o", str(draft)]
        subprocess.run([*command, "-llttng-ust", "-ldl"], check=True)
        draft.replace(library)


def _find_library() -> Path:
    given = os.environ.get("WEFT_TRACEPOINTS")
    if given:
        return Path(given).resolve()

    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "weft-profile")
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in _SOURCES)).hexdigest()[:16]
    library = cache / f"{os.uname().machine}-{digest}" / "libweft-tracepoints.so"
    if not library.exists():
        _compile(library)
    return library


def _make_hook() -> Hook:
    try:
        # Not CDLL, which would offer the interpreter lock to other threads at every event.
        library = ctypes.PyDLL(str(_find_library()))
        emit_call, emit_return = library.weft_python_call, library.weft_python_return
    except (OSError, AttributeError, subprocess.CalledProcessError) as error:
        raise TracepointError(
            f"cannot load the tracepoints: {error}\n"
            "They need a C compiler and LTTng-UST's headers (liblttng-ust-dev), or WEFT_TRACEPOINTS."
        ) from error
    emit_call.restype = emit_return.restype = None

    # Returns are passed over with their calls, or they would end the wrong frames.
    hidden_files = {recording.__code__.co_filename, runpy.run_module.__code__.co_filename}

    def hook(frame: FrameType, event: str, _argument: object) -> None:
        code = frame.f_code
        if event == "call":
            if code.co_filename not in hidden_files:
                name: str = getattr(code, "co_qualname", code.co_name)
                file = code.co_filename.encode("utf-8", "backslashreplace")
                emit_call(name.encode("utf-8", "backslashreplace"), file, code.co_firstlineno)
        elif event == "return" and code.co_filename not in hidden_files:
            emit_return()

    return hook


class _Recording:
    def __init__(self, hook: Hook) -> None:
        self._hook = hook

    def __enter__(self) -> None:
        threading.setprofile(self._hook)
        sys.setprofile(self._hook)

    def __exit__(self, *_exception: object) -> None:
        sys.setprofile(None)
        threading.setprofile(None)


def recording() -> _Recording:
    """For a `with` block: records this thread in it, and to their ends the threads that are started in it."""
    return _Recording(_make_hook())


def _run_script(path: str, block: _Recording) -> None:
    """Unlike runpy, this calls no Python code of its own while recording, and leaves __main__ to later threads."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = os.path.abspath(path)
    code = compile(Path(path).read_bytes(), module.__file__, "exec", dont_inherit=True)
    with block:
        exec(code, vars(module))


def main(arguments: list[str]) -> int:
    is_module = arguments[:1] == ["-m"]
    sys.argv = arguments[1:] if is_module else arguments
    if not sys.argv or sys.argv[0].startswith("-"):
        wants_help = sys.argv[:1] in (["-h"], ["--help"])
        print(__doc__, file=sys.stdout if wants_help else sys.stderr)
        return 0 if wants_help else 2
    if not is_module and not os.path.isfile(sys.argv[0]):
        print(f"weft_profile: {sys.argv[0]}: no such file", file=sys.stderr)
        return 2
    try:
        block = recording()
    except TracepointError as error:
        print(f"weft_profile: {error}", file=sys.stderr)
        return 1

    sys.path[0] = os.getcwd() if is_module else os.path.dirname(os.path.realpath(sys.argv[0]))
    if is_module:
        with block:
            runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        _run_script(sys.argv[0], block)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
