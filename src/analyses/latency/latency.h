/* latency.h: the kernel's latencies as segments. Each output is the model of a family; see segment-outputs.h. */
#pragma once

#include "output.h"

extern const WeftAnalysis weft_syscall_analysis;
extern const WeftAnalysis weft_sched_latency_analysis;
extern const WeftAnalysis weft_irq_analysis;
extern const WeftAnalysis weft_softirq_analysis;
extern const WeftAnalysis weft_timer_latency_analysis;
extern const WeftAnalysis weft_sleep_analysis;

extern const WeftOutput weft_syscalls_output;
extern const WeftOutput weft_sched_latency_output;
extern const WeftOutput weft_irqs_output;
extern const WeftOutput weft_softirqs_output;
extern const WeftOutput weft_timer_latency_output;
extern const WeftOutput weft_sleeps_output;
