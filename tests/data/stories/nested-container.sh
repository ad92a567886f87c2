# shellcheck shell=bash disable=SC1091,SC2016
# A container in a VM (vm2) in a VM (vm1), all three kernels traced, with a hog on each of the outer two.
# record: -n host -p max,la57=off,xsave=off -m 2560 -i 1,sleep=off -t 2400
: "${PLAN:=EBD}" "${PHASE_MS:=400}" "${LEAD_MS:=3000}"
. /run/stories/vm/host.sh

# vm1 starts vm2 with the host's own function, and passes commands on to it.
in_vm1() { tell vm1 "$*"; hear vm1; }
in_vm2() { in_vm1 "echo '$*' >/tmp/vm2.in; read -r status </tmp/vm2.out; [ \$status = 0 ]"; }
mark() { echo "$* at $(cut -d' ' -f1 /proc/uptime)" >/dev/console; }

taskset -pc 0 $$ >/dev/null
modprobe -a kvm_amd lttng-tracer
for ko in svm_virq lttng-probe-kvm-x86 vm_addons; do insmod /opt/bin/$ko.ko; done
lttng-sessiond --daemonize --kmod-probes=sched,irq,timer,block,statedump,x86-irq-vectors,kvm,kvm-x86
guest_files
cp /opt/bin/svm_virq.ko "$SHARE"/bin/
cp /tmp/initrd "$SHARE"/
{
	declare -f launch
	echo "export PLAN=$PLAN PHASE_MS=$PHASE_MS"
} >>"$SHARE"/cast.sh
sync
launch vm1 "$VM1_UID" 1 -m 1024
hear vm1
mark vm1 is up
in_vm1 guest_setup vm1 "$VM1_UID" "$VM1_STEP" "$VM1_PPM" yes
in_vm1 'insmod /run/bin/svm_virq.ko; cp /export/initrd /tmp/; SHARE=/export; declare -A qemu_pid to_vm from_vm;' \
	'launch vm2 2002 1; read -r <&${from_vm[vm2]}'
mark vm2 is up
in_vm2 guest_setup vm2 "$VM2_UID" "$VM2_STEP" "$VM2_PPM"
mark vm2 is set up
warm vm-actor taskset ln

vcpus=()
place vm1 0 1
session host
kernel_events "$EV_STATEDUMP,$EV_SCHED,$EV_KVM,vmsync_*_host" 1M 64
in_vm2 guest_start
in_vm1 guest_start ",kvm_x86_entry,kvm_x86_exit,kvm_x86_hypercall,vmsync_*_host"
start
mark tracing

# Each machine begins when its own counter has gone as far.
in_vm1 'mount -t debugfs none /sys/kernel/debug; cat /sys/kernel/debug/kvm/*-*/vcpu0/tsc-offset >/export/offset'
start_tsc=$(vm-actor tsc "$LEAD_MS")
tsc1=$((start_tsc + $(tsc_offset vm1 0)))
tsc2=$((tsc1 + $(<"$SHARE"/offset)))
inner="export START_TSC=$tsc2; act ledger 0 ledger $PLAN; WRAP=\"unshare --pid --fork\" act boxed-job 0 hog $PLAN; curtain"
tell vm1 "echo '$inner' >/tmp/vm2.in; export START_TSC=$tsc1; act vm1-hog 0 hog D; curtain;" \
	'read -r status </tmp/vm2.out; [ $status = 0 ]'
START_TSC=$start_tsc cast_host "${vcpus[@]}"
curtain
hear vm1
finish
mark traced

in_vm1 guest_finish
in_vm2 guest_finish
for vm in vm1 vm2; do
	cat "$SHARE/out.$vm/truth.txt" >>"$TRUTH"
	mv "$SHARE/out.$vm/$vm" "$OUT/"
done
