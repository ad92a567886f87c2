# shellcheck shell=bash
# One workload, to be recorded with -c 2 and with -c 4. Seed 1 is for working on the model, and seed 2 for scoring it.
# record: -i 1,sleep=off
warm studio
for seed in 1 2; do
    session "seed-$seed"
    kernel_events "lttng_statedump_process_state,$EV_SCHED,$EV_IRQ,$EV_TIMER"
    syscalls futex,read,write,clock_nanosleep,wait4,clone,clone3,execve
    start
    studio "$seed"
    finish
done
