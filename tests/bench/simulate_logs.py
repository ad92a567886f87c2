"""Writes the same made-up events as each kind of log."""

import random
from pathlib import Path

N_EVENTS = 1_500_000
PATTERN = (
    r"^(?<time>\S+) \[(?<tid>\d+)\] (?<name>\w+) fd=(?<fd>\d+) size=(?<size>\d+) path=(?<path>\S+) took (?<ns>\d+) ns"
)
FORMS = {
    "jsonl": '{{"timestamp":{0},"event":"{2}","tid":{3},"fd":{4},"size":{5},"path":"{6}","latency_ns":{7}}}\n',
    "csv": "{0},{2},{3},{4},{5},{6},{7}\n",
    "text": "{1} [{3}] {2} fd={4} size={5} path={6} took {7} ns\n",
}


def simulate_log(form: str, folder: Path) -> int:
    """Each event is up to a millisecond out of order, as when a tracer drains a buffer for each CPU."""
    dice = random.Random(0)
    names = ["read", "write", "openat", "close", "fsync", "mmap"]
    paths = [f"/var/lib/service/shard-{number % 16}/segment-{number:04}.db" for number in range(1000)]
    with (folder / "log").open("w") as file:
        if form == "csv":
            file.write("timestamp,event,tid,fd,size,path,latency_ns\n")
        for index in range(N_EVENTS):
            bits = dice.getrandbits(64)
            seconds, fraction = divmod(index * 20_000 + bits % 1_000_000, 1_000_000_000)
            file.write(
                FORMS[form].format(
                    (1_700_000_040 + seconds) * 1_000_000_000 + fraction,
                    f"2023-11-14T22:14:{seconds:02}.{fraction:09}Z",
                    names[bits % len(names)],
                    4000 + (bits >> 20 & 63),
                    bits >> 26 & 31,
                    bits >> 31 & 65535,
                    paths[(bits >> 40) % len(paths)],
                    bits >> 47,
                )
            )
    return N_EVENTS
