#!/bin/sh
# Stands in for lttng, trace-cmd and pkexec, by the name that it is run under, and traces nothing.
#
# Beside its own folder it keeps `calls`, a line for each, and `sessions`, a file for each that is open. The trace that
# it "records" is a copy of `canned`. A call that fits the pattern $MOCK_FAILS says $MOCK_SAYS and fails.
top=${0%/*/*}
name=${0##*/}
only_mocks=$PATH
PATH=/usr/bin:/bin
printf '%s %s\n' "$name" "$*" | head -n 1 >>"$top/calls"

# shellcheck disable=SC2254
case "$name $*" in
${MOCK_FAILS:-none})
    echo "$MOCK_SAYS" >&2
    exit 1
    ;;
"pkexec "*)
    PATH=$only_mocks exec "$@"
    ;;
"lttng create "* | "lttng -n create "*)
    [ "$1" = create ] || shift
    echo "${3#--output=}" >"$top/sessions/$2"
    ;;
"lttng start "*)
    cp -r "$top/canned/." "$(cat "$top/sessions/$2")"
    ;;
"lttng destroy "*)
    rm "$top/sessions/$2"
    ;;
"trace-cmd record "*)
    instance=$top/sessions/instance-$3
    : >"$instance"
    cp -r "$top/canned/." "${10%/*}"
    shift $(($# - 3))
    "$@"
    rm "$instance"
    ;;
esac
