#!/usr/bin/env bash
# follow-tutorial.sh WEFT TUTORIAL.md
# Does what the tutorial says: saves each xml block that begins with <!-- NAME.xml -->, runs each console block's
# commands, and expects the output that it shows.
set -euo pipefail

PATH=$(dirname "$(realpath "$1")"):$PATH
tutorial=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export WEFT_CACHE_DIR=$scratch/cache XDG_DATA_HOME=$scratch/.local/share HOME=$scratch

awk '/^```/ { kind = substr($0, 4); file = ""; next }
     kind == "xml" && /^<!-- [a-z-]+\.xml -->$/ { file = $2 }
     file != "" { print >file }
     kind == "console" { print >"expected" }' "$tutorial"

grep '^\$ ' expected >commands
while IFS= read -r line; do
    echo "$line"
    bash -c "${line#\$ }" </dev/null 2>&1 || echo "(failed)"
done <commands >actual
diff -u expected actual
