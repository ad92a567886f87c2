#!/usr/bin/python3 -S
"""The workloads of ailments.sh. Each appends what it measured of itself to $TRUTH."""

import ctypes
import os
import select
import socket
import struct
import sys
import time

PERF_EVENT_OPEN = 298
TRIPS = 500


def truth(**facts: int) -> None:
    with open(os.environ["TRUTH"], "a") as file:
        print(sys.argv[1], *(f"{key}={value}" for key, value in {"pid": os.getpid(), **facts}.items()), file=file)


def work(seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def polling() -> None:
    ours, _theirs = socket.socketpair()
    ours.setblocking(False)
    start, calls = time.monotonic_ns(), 0
    while time.monotonic_ns() < start + 60_000_000:
        try:
            ours.recv(1)
        except BlockingIOError:
            calls += 1
            work(20e-6)
    truth(calls=calls, ns=time.monotonic_ns() - start)


def chatty() -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    server = os.fork()
    if server == 0:
        os.sched_setaffinity(0, {1})
        peer = listener.accept()[0]
        while peer.recv(1):
            peer.send(b"a")
        os._exit(0)
    os.sched_setaffinity(0, {0})
    with socket.socket() as client:
        client.connect(listener.getsockname())
        start = time.monotonic_ns()
        for _ in range(TRIPS):
            client.send(b"q")
            client.recv(1)
        truth(server=server, trips=TRIPS, ns=time.monotonic_ns() - start)
    os.wait()


def storm() -> None:
    """A sampling clock with a period of 25 µs makes the timer interrupt that frequent."""
    attributes = struct.pack("IIQQ", 1, 128, 0, 25_000).ljust(128, b"\0")
    os.sched_setaffinity(0, {1})
    clock = ctypes.CDLL(None).syscall(PERF_EVENT_OPEN, attributes, 0, -1, -1, 0)
    work(0.1)
    os.close(clock)
    truth(cpu=1, rate=40_000, ns=100_000_000)


def nap() -> None:
    work(0.05)
    select.select([], [], [], 0.4)
    work(0.05)
    truth(ns=400_000_000)


def healthy() -> None:
    """It looks for input between pieces of work, writes without ever blocking, and keeps a pace."""
    poller, sink = select.poll(), os.open("/dev/null", os.O_WRONLY)
    for _ in range(100):
        work(0.0005)
        poller.poll(0)
    for _ in range(1000):
        work(30e-6)
        os.write(sink, b"x")
    for _ in range(30):
        work(0.001)
        time.sleep(0.02)
    truth()


def daemon() -> None:
    while True:
        select.select([], [], [], 0.05)


if sys.argv[1] != "warm":
    globals()[sys.argv[1]]()
