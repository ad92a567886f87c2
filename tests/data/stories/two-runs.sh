# shellcheck shell=bash
# One program run twice: `cold` from a disk that takes 5 ms a request at 1.4 GHz, then `warm` from the page cache at 2.6 GHz.
# It needs indexer.c, built with -O0 -g -finstrument-functions, as /recorder/indexer.
# record: -c 2 -i 0,sleep=off
modprobe null_blk gb=1 memory_backed=1 irqmode=2 completion_nsec=5000000
modprobe -a toy_cpufreq cpufreq_userspace
echo userspace | tee /sys/devices/system/cpu/cpufreq/policy*/scaling_governor >/dev/null
mkdir "$OUT/bin"
cp /recorder/indexer "$OUT/bin/"
mke2fs -q -t ext4 -b 4096 -E nodiscard /dev/nullb0 16M
mount -o noatime /dev/nullb0 /scratch
cd /scratch || exit
for i in {0..59}; do head -c 16384 /dev/urandom >"$i"; done
sync
echo 1 >/proc/sys/vm/drop_caches
warm "$OUT/bin/indexer" tee
cat /usr/lib/*/liblttng-ust*.so.1 >/dev/null

for run in cold:1400000 warm:2600000; do
	session "${run%:*}"
	kernel_events "$EV_BASE,$EV_BLOCK,power_cpu_frequency"
	syscalls open,openat,read,write,close,fsync,futex,wait4
	UST_SUBBUFS=2 user_events 'lttng_ust_cyg_profile:*,lttng_ust_statedump:*' ip
	LD_PRELOAD=liblttng-ust-cyg-profile.so.1 /bin/true
	start
	echo "${run#*:}" | tee /sys/devices/system/cpu/cpufreq/policy*/scaling_setspeed >/dev/null
	truth "frequency name=${run%:*} khz=${run#*:}"
	LD_PRELOAD=liblttng-ust-cyg-profile.so.1 "$OUT/bin/indexer" "${run%:*}"
	finish
done
