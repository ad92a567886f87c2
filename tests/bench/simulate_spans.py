"""Writes the spans of a simulated shop as OTLP JSON Lines, in batches as a collector does."""

import json
import random
from pathlib import Path

FILE_NAME = "spans.jsonl"
PARENTS = (None, 0, 0, 2, 3, 3, 3, 0)
NAMES = ("POST /order", "validate", "POST", "POST /reserve", "look-up", "update-stock", "append-journal", "render")
REQUESTS_A_BATCH = 64


def make_attributes(values: dict[str, str]) -> list[object]:
    return [{"key": key, "value": {"stringValue": value}} for key, value in values.items()]


def make_request(dice: random.Random, start_ns: int) -> list[object]:
    trace_id = f"{dice.getrandbits(128):032x}"
    ids = [f"{dice.getrandbits(64):016x}" for _ in NAMES]
    ranges = [(start_ns, start_ns + int(dice.lognormvariate(17, 1)) + 1000)]
    for parent in PARENTS[1:]:
        first, last = sorted(dice.randint(*ranges[parent or 0]) for _ in range(2))
        ranges.append((first, last))
    return [
        {
            "traceId": trace_id,
            "spanId": ids[i],
            "parentSpanId": "" if parent is None else ids[parent],
            "name": NAMES[i],
            "kind": 1,
            "startTimeUnixNano": str(ranges[i][0]),
            "endTimeUnixNano": str(ranges[i][1]),
            "attributes": make_attributes({"http.route": "/order", "user.id": str(dice.randrange(10_000))}),
        }
        for i, parent in enumerate(PARENTS)
    ]


def simulate_spans(n_spans: int, folder: Path) -> int:
    """Returns the number of events, which is two a span."""
    dice = random.Random(0)
    n_batches = n_spans // (len(NAMES) * REQUESTS_A_BATCH) + 1
    resource = {"attributes": make_attributes({"service.name": "shop", "host.name": "front"})}
    with (folder / FILE_NAME).open("w") as out:
        for batch in range(n_batches):
            numbers = range(batch * REQUESTS_A_BATCH, (batch + 1) * REQUESTS_A_BATCH)
            spans = [span for i in numbers for span in make_request(dice, 1_800_000_000 * 10**9 + i * 10**6)]
            print(json.dumps({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]}), file=out)
    return 2 * n_batches * REQUESTS_A_BATCH * len(NAMES)
