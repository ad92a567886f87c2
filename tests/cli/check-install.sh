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
weft=$(find "$scratch/tree" -type f -name weft)

[[ $("$weft" events --count --sample) == 48625 ]] || fail "does not count the sample's events"
[[ $("$weft" info --sample) == *"$scratch/tree"* ]] || fail "does not use its own sample"
[[ $("$weft" states cpu-frequency --sample --at +1s) == *CPUs/0* ]] || fail "does not find its XML analyses"
[[ $(find "$scratch/tree" -path '*/weft/python/*' | wc -l) == 3 ]] || fail "lacks the Python hook"
[[ $(ldd "$weft") != *libgtk* ]] || fail "loads GTK for the command line"

# With a display that is not there, only the window's own program can be the one that complains.
complaint=$(GDK_BACKEND=wayland WAYLAND_DISPLAY="$scratch/none" "$weft" 2>&1 || true)
if [[ $2 == with-window ]]; then
    [[ $complaint == *weft-window* ]] || fail "does not start the window: $complaint"
else
    [[ $complaint == *"built without the window"* ]] || fail "does not say that it has no window: $complaint"
fi
