# shellcheck shell=bash disable=SC2016
# A short disk-io, seen by ftrace and perf together, with the paths of files from a probe.
# record: -c 2 -i 0
T=/sys/kernel/tracing
export SEQ_COUNT=8 RAND_WRITES=15 RAND_READS=20 MEDIUM_WRITES=5 LARGE_WRITES=4 MAJOR_PAGES=20 MINOR_PAGES=100
mkdir "$OUT"/{ftrace,perf}
scratch_fs 128M
warm diskwork perf trace-cmd
exec 9>/scratch/early.log
sync

# counters LABEL: the kernel's own totals for the scratch disk.
counters() {
	local s
	read -ra s </sys/block/vdb/stat
	truth "diskstats when=$1 reads=${s[0]} read_sectors=${s[2]} writes=${s[4]}" \
		"write_sectors=${s[6]} flushes=${s[15]}"
}

echo 'p:probe/vfs_getname do_filp_open pathname=+0(+0($arg2)):string' >>$T/kprobe_events
events=(sched:sched_{switch,waking,wakeup_new,process_{fork,exec,exit}} irq:irq_handler_{entry,exit}
	block:block_{rq_{insert,issue,complete},bio_{queue,backmerge},getrq} probe:vfs_getname)
calls=(syscalls:sys_{enter,exit}_{openat,close,dup2,read,write,pread64,pwrite64,fsync,getrusage})

mkfifo /tmp/control /tmp/ack
exec 7<>/tmp/control 8<>/tmp/ack
perf record -q -a -k mono -m 2048 -D -1 --control=fd:7,8 -o "$OUT/perf/perf.data" --no-buildid \
	-e '{page-faults,major-faults,minor-faults}' -c 1 -d "${events[@]/#/--event=}" \
	-e raw_syscalls:sys_enter --exclude-perf -e raw_syscalls:sys_exit --exclude-perf 9>&- &
perf=$!
tell_perf() { echo "$1" >&7; read -r <&8; }
tell_perf ping
# shellcheck disable=SC2046
trace-cmd start -C mono -b 8192 $(printf -- '-e %s ' "${events[@]}" "${calls[@]}" exceptions \
	kmem:mm_page_{alloc,free})
echo 0 >$T/tracing_on
echo >$T/trace

truth "disk name=vdb dev=$(</sys/block/vdb/dev)"
echo 1 >$T/tracing_on
tell_perf enable
counters before
diskwork
counters after
tell_perf disable
echo 0 >$T/tracing_on
tell_perf stop
wait $perf

cd "$OUT/ftrace" || exit
cat $T/trace >tracefs.txt
trace-cmd extract -o /tmp/trace.dat
trace-cmd convert --file-version 6 --compression none -i /tmp/trace.dat -o trace.dat
cd "$OUT/perf" || exit
perf script --ns --header -F +pid,+addr >script.txt
