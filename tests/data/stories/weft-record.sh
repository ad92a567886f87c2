# shellcheck shell=bash
# `weft record` against a real kernel, with both tracers. tests/record-in-guest.sh runs it and judges what it leaves.
# record: -c 2 -m 2048 -p max,la57=off,xsave=off -i 0,sleep=off -t 3000
: "${PARTS:=trouble profiles users filters losses signals}" "${TRACERS:=lttng trace-cmd}"
cp -n /recorder/weft/lib/* /usr/lib/x86_64-linux-gnu/
cp -r /recorder/weft/build /tmp/build
PATH=/tmp/build:$PATH
useradd --create-home --uid 1000 alice
chmod 1777 "$OUT"
: >"$TRUTH"
chmod 666 "$TRUTH"
cp "$TRUTH" /export/

# leftovers: the sessions, instances and tracers that are still there.
leftovers() {
    lttng --no-sessiond list 2>/dev/null | grep -o 'weft-[0-9a-f-]* \[' || :
    ls /sys/kernel/tracing/instances
    pgrep -r D,R,S -x trace-cmd || :
}

# try NAME COMMAND...: keeps what it printed, its status and what it left behind.
try() {
    local name=$1 status=0
    shift
    [[ $name =~ ${ONLY:-.} ]] || return 0
    echo "== $name"
    "$@" >"$OUT/$name.out" 2>"$OUT/$name.err" || status=$?
    echo "$status" >"$OUT/$name.status"
    leftovers >"$OUT/$name.left"
    cp -r "$OUT/$name"* /export/ # so that a run can be judged while it lasts
}

# take NAME ARGUMENT...: one recording, into a folder of that name.
take() { try "$1" "${as[@]}" weft record -o "$OUT/$1" "${@:2}"; }
as=()
as_alice=(setpriv --reuid 1000 --regid 1000 --init-groups env HOME=/home/alice)

stop_daemon() {
    local pid
    pid=$(cat /run/lttng/lttng-sessiond.pid)
    kill "$pid"
    while [ -e /run/lttng/lttng-sessiond.pid ]; do sleep 0.1; done
}

trouble() {
    local as=("${as_alice[@]}") extra=(/lib/modules/*/extra)
    take no-daemon -- true
    as=()
    mount -t tmpfs none "${extra[0]}"
    take no-modules --tracer lttng -- true
    take fallback --profile scheduling,calls -- render /tmp/image
    umount "${extra[0]}"
    stop_daemon
}

profiles() {
    modprobe -a toy_cpufreq cpufreq_userspace kvm_amd
    local policy=/sys/devices/system/cpu/cpufreq/policy0 tracer
    echo userspace >$policy/scaling_governor
    scratch_fs
    for tracer in $TRACERS; do
        local with=(--tracer "$tracer" --buffer 4MiB --profile)
        take "system-$tracer" "${with[@]}" system -- ticker system 2 20 10 1
        take "scheduling-$tracer" "${with[@]}" scheduling --duration 200ms -- pulse 1 100000 1 4
        take "real-time-$tracer" "${with[@]}" real-time -- cyclictest -q -p 80 -i 2000 -l 50 --default-system
        take "io-$tracer" "${with[@]}" io -- dd if=/dev/zero of=/scratch/file bs=64k count=20 oflag=direct
        take "memory-$tracer" "${with[@]}" memory -- dd if=/dev/zero of=/dev/null bs=4M count=1
        take "network-$tracer" "${with[@]}" network -- sh -c \
            'busybox nc -l -p 7000 >/dev/null </dev/null & sleep 0.1; echo hello | busybox nc 127.0.0.1 7000; wait'
        take "power-$tracer" "${with[@]}" power -- sh -c \
            "for khz in 800000 2000000 1400000; do echo \$khz >$policy/scaling_setspeed; sleep 0.05; done"
        take "containers-$tracer" "${with[@]}" containers -- python3 -Sc \
            'import ctypes, os; ctypes.CDLL(None).syscall(56, 0x20000011, 0, 0, 0, 0) and os.wait()'
        take "virtual-machines-$tracer" "${with[@]}" virtual-machines -- \
            qemu-system-x86_64 -name vm,debug-threads=on -accel kvm -m 32 -nodefaults -display none \
            -boot reboot-timeout=0 -no-reboot
        weft record --dry-run -o "$OUT/typed-$tracer" "${with[@]}" scheduling -- pulse 1 20 1 4 >/tmp/typed
        try "typed-$tracer" sh -e /tmp/typed
    done
    take calls --profile calls -- render /tmp/image
    take heap --profile heap -- ls /
    take tracepoints --profile tracepoints -- ticker own 2 50 10 1
}

users() {
    local tracer as
    dpkg-deb --fsys-tarfile /recorder/weft/sudo_*.deb | tar -x --keep-directory-symlink -C /
    echo 'alice ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/alice
    for tracer in $TRACERS; do
        try "sudo-$tracer" "${as_alice[@]}" sudo /tmp/build/weft record -o "$OUT/sudo-$tracer" --tracer "$tracer" --buffer 1MiB -- id -un
        find "$OUT/sudo-$tracer" ! -user alice >"$OUT/sudo-$tracer.foreign"
    done
    as=("${as_alice[@]}")
    take no-group -- true
    usermod -aG tracing alice
    take group --buffer 1MiB -- id -un
}

filters() {
    local tracer
    for tracer in $TRACERS; do
        local with=(--tracer "$tracer" --buffer 1MiB --filter)
        take "failed-$tracer" "${with[@]}" 'name == syscall_exit_lseek && ret < 0 && comm == "tick*"' -- ticker f 2 50 10 1
        take "range-$tracer" "${with[@]}" \
            'name == syscall_entry_lseek && comm == ticker && (offset in 10..19 || offset > 94 || offset & 32)' -- ticker f 2 50 10 1
        take "thread-$tracer" "${with[@]}" 'comm == ticker && !(cpu == 0)' -- taskset -c 1 ticker f 2 50 10 1
        take "lacking-$tracer" "${with[@]}" 'name == "sched_*" && prev_comm == ticker' -- ticker f 2 50 10 1
    done
}

# At real-time priority on the only CPU that may empty the buffers, a burst must lose events.
losses() {
    local tracer pid
    for pid in $(pgrep lttng-consumerd); do taskset -a -p -c 1 "$pid" >/dev/null; done
    for tracer in $TRACERS; do
        local as=(taskset -c 1)
        take "lossy-$tracer" --tracer "$tracer" --buffer 32KiB \
            --filter 'name in (syscall_entry_lseek, syscall_exit_lseek) && comm == ticker' -- \
            chrt -f 10 ticker lossy 2 5000 0 50
    done
}

interrupt() {
    rm -f /tmp/begun
    weft record --tracer "$1" --buffer 1MiB --profile scheduling -o "$OUT/$2-$1" -- sh -c ': >/tmp/begun; exec sleep 600' &
    until [ -e /tmp/begun ]; do sleep 0.05; done
    kill -s "$2" $!
    wait $! || while pgrep -r D,R,S -f 'trap clean' >/dev/null; do sleep 0.2; done
    ! pgrep -r D,R,S -fx 'sleep 600'
}

signals() {
    local tracer signal
    set -m
    for tracer in $TRACERS; do
        for signal in INT TERM HUP KILL; do try "$signal-$tracer" interrupt "$tracer" $signal; done
    done
}

groupadd -f tracing
for part in $PARTS; do
    [ "$part" = trouble ] || [ -e /run/lttng/lttng-sessiond.pid ] || lttng-sessiond --daemonize
    "$part"
done
