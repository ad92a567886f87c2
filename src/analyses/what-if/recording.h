/* recording.h: the machine that a workload ran on, and how it fared there. */
#pragma once

#include "outcome.h"
#include "power/power-analysis.h"
#include "workload.h"

/* Where neither the trace nor the user tells. */
#define WEFT_ASSUMED_KHZ 1e6

typedef struct {
    WeftOutcome *outcome; /* its cores are the CPUs in order, each at its mean frequency */
    WeftCore mean;        /* over the time that the workload ran */
    gboolean is_frequency_assumed;
    double interrupt_share; /* of its time on CPUs */
    WeftPowerModel power;
} WeftRecording;

/* Also fills in the work of @workload. @given (of WeftCore) is what the user says of the first CPUs; its frequencies
 * only count where the trace has none. */
WeftRecording weft_recording_measure(const WeftExperiment *experiment, const WeftKernelResults *kernel,
                                     const GArray *given, WeftWorkload *workload, WeftRange range,
                                     GCancellable *cancellable);

/* Of a core at @khz, as a share of full power. */
double weft_recording_get_power(const WeftRecording *self, double khz);
