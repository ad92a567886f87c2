# shellcheck shell=bash
# One session for each ailment that the other recordings lack, and two of programs that only look ill.
# The workload is ailments.py.
# record: -c 2 -i 0,sleep=off
warm python3 sleep dd gzip
ailments.py warm

tell() {
	session "$1"
	kernel_events "$EV_SCHED,$EV_IRQ,$EV_TIMER${3:+,$3}"
	syscalls "$2,wait4,clock_nanosleep,pselect6"
	start
	ailments.py "$1"
	finish
}

tell polling recvfrom
tell chatty sendto,recvfrom "$EV_NET"
tell storm ioctl
tell nap getppid
tell healthy poll,write

session idle
kernel_events "$EV_SCHED,$EV_IRQ,$EV_TIMER"
syscalls
ailments.py daemon &
sleep 1
start
sleep 2
finish
kill $!
