#!/usr/bin/env bash
# Tests `weft record` on a kernel that may be traced: that of an emulated guest. It is not part of CI.
#
#   RIG=IMAGE tests/record-in-guest.sh RECORDER BUILD OUT [OPTION...]
#
# RECORDER is the folder of the program that boots the guest, RIG that of its image, and BUILD an optimized build of
# Weft. OUT gets the traces; if it has them already, they are only judged again. Options go to the recorder, as
# `-e PARTS=signals`, `-e TRACERS=lttng` or `-e ONLY='^power'`.
set -euo pipefail

here=$(dirname "$(readlink -f "$0")")
recorder=$1 build=$(readlink -f "$2") out=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export WEFT_CACHE_DIR=$work/cache LC_ALL=C.UTF-8

if [[ ! -e $out/truth.txt ]]; then
    cp -r "$recorder" "$work/recorder"
    chmod -R u+w "$work/recorder"
    cp "$here/data/stories/weft-record.sh" "$work/recorder/stories/"
    mkdir -p "$work"/recorder/weft/{lib,build/{ui,meson-info,xml-analyses}}
    strip -o "$work/recorder/weft/build/weft" "$build/weft"
    strip -o "$work/recorder/weft/build/ui/weft-import" "$build/ui/weft-import"
    cp "$here"/../xml-analyses/*.xml "$work/recorder/weft/build/xml-analyses/"
    ldd "$build/weft" "$build/ui/weft-import" | awk '$2 == "=>" { print $3 }' | sort -u |
        xargs cp -t "$work/recorder/weft/lib"
    (cd "$work/recorder/weft" && apt-get download -qq sudo)
    "$work/recorder/record" "${@:4}" weft-record "$out"
fi
cd "$out"

n_checks=0 n_failed=0

# expect NAME WHAT ACTUAL PATTERN
expect() {
    ((n_checks += 1))
    [[ $3 =~ ^($4)$ ]] && return
    ((n_failed += 1))
    printf 'FAILED %s: %s is "%s", not "%s"\n' "$@"
}

# ran NAME STATUS MESSAGES: false if that part of the story was left out.
ran() {
    [[ -e $1.status ]] || return 1
    expect "$1" status "$(<"$1.status")" "$2"
    expect "$1" "what is left" "$(<"$1.left")" ''
    expect "$1" "what it said" "$(grep '^weft: ' "$1.err")" "$3"
}

count() { "$build/weft" events "$1" --count --filter "$2" 2>/dev/null || :; }
rows() { "$build/weft" table "$2" "$1" --format csv "${@:3}" 2>/dev/null | tail -n +2 | wc -l || :; }
n_seeks='2[01][0-9]{3}' # 20,000 of the ticker's, and those with which LTTng's library reads its binaries
some='[1-9][0-9]*'
fine='weft: recorded [^:]*: weft [^:]*'

# has NAME TABLE...
has() {
    local table
    for table in "${@:2}"; do expect "$1" "the number of rows of $table" "$(rows "$1" "$table")" "$some"; done
}

for tracer in lttng trace-cmd; do
    t=system-$tracer && ran $t 0 "$fine" && has $t threads syscalls waits lock-contention sched-latency
    t=scheduling-$tracer && ran $t 0 "$fine" && has $t threads sched-latency irqs softirqs &&
        expect $t "the number of system calls" "$(count $t 'name == "sys*"')" 0
    t=real-time-$tracer && ran $t 0 "$fine" && has $t periodic-tasks timer-latency sleeps &&
        expect $t "the number of sleeps" "$(rows $t sleeps --filter 'name == cyclictest && requested <= 2ms')" 50
    t=io-$tracer && ran $t 0 "$fine" && has $t files file-sessions disks &&
        expect $t "the number of 64 KiB requests" "$(count $t 'name == block_rq_issue && bytes == 65536')" 20
    t=memory-$tracer && ran $t 0 "$fine" && has $t page-faults page-allocations
    t=network-$tracer && ran $t 0 "$fine" && has $t network
    t=power-$tracer && ran $t 0 "$fine" && has $t cpu-frequency cycles idle-states &&
        expect $t "the number of changes" "$(count $t 'name == "*cpu_frequency" && cpu_id == 0 && state == 2000000')" 1
    t=containers-$tracer && ran $t 0 "$fine" && has $t containers
    t=virtual-machines-$tracer && ran $t 0 "$fine" && has $t virtual-cpus vm-exits guest-processes
    t=typed-$tracer && ran $t 0 '.*' && has $t threads
    t=sudo-$tracer && ran $t 0 "$fine" && expect $t "the user" "$(cat $t.out $t.foreign)" alice && has $t threads

    t=failed-$tracer && ran $t 0 ".*$fine" && expect $t "the number of events" "$(count $t 'name == "sys*"')" 100
    t=range-$tracer && ran $t 0 ".*$fine" && expect $t "the number of ticks" "$(count $t '!(fd in 0..999) && fd present')" 47 &&
        expect $t "the number of others" "$(count $t 'offset in (0..9, 20..31, 64..94)')" 0
    t=thread-$tracer && ran $t 0 ".*$fine" && expect $t "the number of calls" "$(count $t 'name == "*_lseek" && (ret == -9 || fd > 999)')" 200 &&
        expect $t "the number of others" "$(count $t 'cpu == 0 && name != "*statedump*" && name != "task_*"')" 0
    t=lacking-$tracer && ran $t 0 ".*$fine" && expect $t "the number of switches" "$(count $t 'name == sched_switch')" \
        "$(count $t 'prev_comm == ticker')"
    t=lossy-$tracer && ran $t 0 ".*events were lost.*$fine" && {
        lost=$(grep -o '[0-9,]* events were lost' $t.err | tr -dc 0-9)
        expect $t "the sum of lost and recorded calls" $((lost + $(count $t 'name == "*_lseek"'))) "$n_seeks"
    }
    for signal in INT TERM HUP KILL; do
        t=$signal-$tracer && ran $t 0 '.*' && has $t threads
    done
done
ran calls 0 "$fine" && has calls functions flame-graph
ran heap 0 "$fine" && has heap heap-leaks
ran tracepoints 0 "$fine" && has tracepoints call-sites &&
    expect tracepoints "the number of ticks" "$(count tracepoints 'name == count:tick')" 100
ran no-daemon 1 '.*session daemon.*Trying trace-cmd.*may not use /sys/kernel/tracing.*' || :
ran no-group 1 '.*only for root and the group.*' || :
ran no-modules 1 '.*kernel modules are not loaded.*' || :
ran fallback 0 ".*kernel modules are not loaded.*Trying trace-cmd.*$fine" && has fallback threads functions &&
    expect fallback "what is said of its clocks" "$("$build/weft" info fallback 2>&1 >/dev/null)" ''
ran group 0 "$fine" && expect group "the user" "$(<group.out)" alice

echo "$n_failed of $n_checks checks failed"
((n_failed == 0 && n_checks > 0))
