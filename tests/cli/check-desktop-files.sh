#!/usr/bin/env bash
# check-desktop-files.sh DATADIR
# Has each installed file that is for the desktop read by the tool that owns its format.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

desktop-file-validate "$1/applications/org.weft.Weft.desktop"
appstreamcli validate --no-net "$1/metainfo/org.weft.Weft.metainfo.xml" >"$scratch/log" || {
    cat "$scratch/log" >&2
    exit 1
}
test -s "$1/icons/hicolor/scalable/apps/org.weft.Weft.svg"

cp -r "$1/mime" "$scratch"
XDG_DATA_HOME=$scratch update-mime-database "$scratch/mime"
type=$(sed -n 's/^[0-9]*:\(.*\):\*\.weft$/\1/p' "$scratch/mime/globs2")
grep -q "^MimeType=${type:?};" "$1/applications/org.weft.Weft.desktop"
