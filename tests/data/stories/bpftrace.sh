# shellcheck shell=bash
# bpftrace's output in each of its forms, while `dd` makes five writes of 100 bytes.
# Debian's bpftrace is unpacked into the recorder's folder bt, with the libraries that the guest lacks in bt/lib.
export LD_LIBRARY_PATH=/recorder/bt/lib
workload='/bin/dd if=/dev/zero of=/dev/null bs=100 count=5 status=none'

/recorder/bt/bpftrace -f json -c "$workload" -e '
BEGIN { printf("Tracing writes... Hit Ctrl-C to end.\n"); time("%H:%M:%S\n"); }
tracepoint:syscalls:sys_enter_write /pid == cpid/ {
    printf("nsecs=%llu probe=%s tid=%d comm=%s count=%d\n", nsecs, probe, tid, comm, args->count);
    @sizes = hist(args->count);
    @calls[comm] = count();
}' >"$OUT/pairs.json"

for format in json text; do
    /recorder/bt/bpftrace -f "$format" -c "$workload" -e '
BEGIN { printf("%-18s %-16s %-7s %s\n", "TIME(ns)", "COMM", "PID", "BYTES"); }
tracepoint:syscalls:sys_enter_write /pid == cpid/ { printf("%-18llu %-16s %-7d %d\n", nsecs, comm, pid, args->count); }
' >"$OUT/columns.$format"
done

/recorder/bt/bpftrace -f json -c "$workload" -e '
tracepoint:syscalls:sys_enter_write /pid == cpid/ { print((nsecs, comm, tid, args->count)); }' >"$OUT/tuples.json"
truth "in each file, dd writes 100 bytes 5 times"
