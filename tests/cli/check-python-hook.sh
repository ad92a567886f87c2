#!/usr/bin/env bash
# check-python-hook.sh HOOK-FOLDER events|build
# "events" runs the hook with tracepoints that print. "build" has it compile the real ones, and does not load them.
set -euo pipefail

hook=$1/weft_profile.py
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$1 XDG_CACHE_HOME=$scratch/cache

if [[ $2 == build ]]; then
    cc -E -include lttng/tracepoint.h - </dev/null >/dev/null || exit 77
    library=$(python3 -c 'import weft_profile; print(weft_profile._find_library())')
    [[ $library == "$scratch"/cache/* && $(nm -D "$library" | grep -c ' T weft_python_\(call\|return\)$') == 2 ]]
    exit
fi

# expect STATUS PATTERN ARGUMENT...
expect() {
    local status=0 output
    output=$(python3 "${@:3}" 2>&1) || status=$?
    # shellcheck disable=SC2053
    if [[ $status != "$1" || $output != $2 ]]; then
        echo "python3 ${*:3} ended with $status and printed: $output" >&2
        exit 1
    fi
}

cc -shared -fPIC -x c - -o printing.so <<'EOF'
#include <stdio.h>
void weft_python_call(const char *name, const char *file, int line) { dprintf(1, "%s:%d{", name, line); }
void weft_python_return(void) { dprintf(1, "}"); }
EOF
cat >script.py <<'EOF'
import sys
def twice():
    yield 1
def fail():
    raise SystemExit(int(sys.argv[1]))
if __name__ == "__main__":
    list(twice())
    fail()
EOF
cat >part.py <<'EOF'
import weft_profile
def größe(): pass
größe()
with weft_profile.recording():
    größe()
größe()
EOF
cat >threads.py <<'EOF'
import threading
def work(): pass
threading.Timer(0, work).start()
EOF

CC=false expect 1 '*liblttng-ust-dev*' "$hook" script.py 0

export WEFT_TRACEPOINTS=printing.so
expect 3 '<module>:1{twice:2{}twice:2{}fail:4{}}' "$hook" script.py 3
expect 0 '*<module>:1{twice:2{}twice:2{}fail:4{}}*' "$hook" -m script 0
expect 0 'größe:2{}' part.py
expect 0 '*work:2{*' "$hook" threads.py
expect 2 '*absent.py: no such file' "$hook" absent.py
