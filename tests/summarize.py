"""Prints what was skipped and what failed in a run of `./dev test`, and the totals.

Meson counts a program as one test, and cannot see the cases that cmocka skips inside it.
"""

import argparse
import json
import re
import sys
from collections import defaultdict
from pathlib import Path

CASE = re.compile(r"^\[ *(OK|FAILED|SKIPPED) *\] (\w+)$", re.MULTILINE)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="Meson's testlog.json")
    parser.add_argument("--passed", nargs="*", default=[], help="other checks that passed")
    parser.add_argument("--failed", nargs="*", default=[], help="other checks that failed")
    options = parser.parse_args()

    names: defaultdict[str, set[str]] = defaultdict(set, OK=set(options.passed), FAILED=set(options.failed))
    for line in options.log.read_text().splitlines() if options.log.exists() else []:
        program = json.loads(line)
        cases = CASE.findall(program.get("stdout", "") + "\n" + program.get("stderr", ""))
        for outcome, case in cases:
            names[outcome].add(f"{program['name']}: {case}")

        # A program may crash, time out or leak with no case having failed.
        outcome = {"OK": "OK", "SKIP": "SKIPPED"}.get(program["result"], "FAILED")
        if not cases or (outcome == "FAILED" and all(seen != "FAILED" for seen, _ in cases)):
            names[outcome].add(program["name"])

    for outcome in ("SKIPPED", "FAILED"):
        for name in sorted(names[outcome]):
            print(f"{outcome.lower()}: {name}")
    print(f"{len(names['OK'])} passed, {len(names['FAILED'])} failed, {len(names['SKIPPED'])} skipped")
    return 1 if names["FAILED"] else 0


if __name__ == "__main__":
    sys.exit(main())
