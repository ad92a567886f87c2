#!/usr/bin/env bash
# check-install.sh BUILD-FOLDER with-window|without-window
# Installs somewhere other than the prefix, as if the tree had been moved, and uses the result.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export WEFT_CACHE_DIR=$scratch/cache

fail() {
    echo "the installed Weft $*" >&2
    exit 1
}

meson install -C "$1" --no-rebuild --quiet --destdir "$scratch/tree"
weft=$(find "$scratch/tree" -type f -path '*/bin/weft')
share=$(dirname "$weft")/../share

[[ $("$weft" events --count --sample) == 48625 ]] || fail "does not count the sample's events"
[[ $("$weft" info --sample) == *"$scratch/tree"* ]] || fail "does not use its own sample"
[[ $("$weft" states cpu-frequency --sample --at +1s) == *CPUs/0* ]] || fail "does not find its XML analyses"
[[ $(find "$scratch/tree" -path '*/weft/python/*' | wc -l) == 3 ]] || fail "lacks the Python hook"
[[ $(ldd "$weft") != *libgtk* ]] || fail "loads GTK for the command line"

[[ -z $(groff -man -Tutf8 -ww -z "$share/man/man1/weft.1" 2>&1) ]] || fail "has a man page that roff complains of"
grep -q 'weft table NAME' "$share/man/man1/weft.1" || fail "has no commands in its man page"

# offers LINE: what bash makes of the last word, which it has split at = as it does when one types.
offers() {
    PATH=$(dirname "$weft"):$PATH bash -c '. /usr/share/bash-completion/bash_completion; . "$0"
        COMP_LINE=$1 COMP_POINT=${#1}; read -ra COMP_WORDS <<<"${1//=/ = }"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _weft 2>/dev/null; echo "${COMPREPLY[*]}"' "$share/bash-completion/completions/weft" "$1"
}

[[ $2 != with-window ]] || while IFS='>' read -r line expected; do
    [[ $(offers "$line") == "$expected" ]] || fail "completes $line as: $(offers "$line")"
done <<EOF
weft bookm>bookmarks
weft table --limit 3 futex-waits-s>futex-waits-stats
weft render resources,control-f>resources,control-flow
weft states --xml $PWD/tests/data/live-count.xml sai>said
weft render --format=s>svg
weft events --format j>json
weft events --cou>--count
weft states ker>kernel
weft cache c>clear
weft table threads --set prev->prev-state=
weft info $scratch/tr>$scratch/tree
EOF

# With a display that is not there, only the window's own program can be the one that complains.
complaint=$(GDK_BACKEND=wayland WAYLAND_DISPLAY="$scratch/none" "$weft" 2>&1 || true)
if [[ $2 == with-window ]]; then
    "$(dirname "$0")/check-desktop-files.sh" "$share" || fail "has faulty files for the desktop"
    [[ $complaint == *weft-window* ]] || fail "does not start the window: $complaint"
else
    [[ $complaint == *"built without the window"* ]] || fail "does not say that it has no window: $complaint"
fi
