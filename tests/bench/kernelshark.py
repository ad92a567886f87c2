"""Loads a trace.dat with KernelShark's library, as its window does, and prints the events and the seconds."""

import ctypes
import os
import sys
import time

LIBRARY = "libkshark.so.2"


def main() -> None:
    library = ctypes.CDLL(LIBRARY)
    library.kshark_load_all_entries.restype = ctypes.c_ssize_t
    context, entries = ctypes.c_void_p(), ctypes.c_void_p()
    start = time.perf_counter()
    if not library.kshark_instance(ctypes.byref(context)) or library.kshark_open(context, os.fsencode(sys.argv[1])) < 0:
        sys.exit(f"{LIBRARY} cannot open {sys.argv[1]}")
    n_events = library.kshark_load_all_entries(context, ctypes.byref(entries))
    print(n_events, time.perf_counter() - start)


if __name__ == "__main__":
    main()
