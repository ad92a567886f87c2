/* power-analysis.h: what the CPUs' frequencies and idle states make of the kernel analysis's times. */
#pragma once

#include "kernel/kernel-results.h"
#include "output.h"

/* Its segments are the ramp-ups, and its one record is the model. */
extern const WeftAnalysis weft_power_analysis;

/* At a frequency f, a CPU draws (f / top) to the power of @exponent of its full power. */
typedef struct {
    gint64 top_khz;
    double exponent;
} WeftPowerModel;

/* FALSE for a host with no frequencies, and until its kernel analysis has finished. */
gboolean weft_power_find_model(const WeftExperiment *experiment, guint host, WeftPowerModel *model);

/* A time in which one of a CPU's power attributes held one number. */
typedef struct {
    WeftRange range;
    gint64 number; /* or WEFT_POWER_UNSET */
} WeftPowerSpell;

#define WEFT_POWER_UNSET (-1)

/* The spell that covers @time_ns, which also outside the attribute's extent is never empty. */
WeftPowerSpell weft_power_get_spell(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, WeftPowerKind kind,
                                    gint64 time_ns);

/* The highest frequency that @cpu had, or 0. */
gint64 weft_power_find_top_khz(const WeftKernelResults *kernel, const WeftCpuRecord *cpu);

/* From the start of @range, for as long as @thread stays on one CPU and that at one frequency. */
WeftPowerSpell weft_power_get_thread_spell(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range);

gboolean weft_power_has_frequencies(const WeftKernelResults *kernel);
gboolean weft_power_has_idle_events(const WeftStore *store);

extern const WeftOutput weft_cpu_frequency_output;
extern const WeftOutput weft_cycles_output;
extern const WeftOutput weft_idle_states_output;
extern const WeftOutput weft_ramp_up_output; /* what its segments' outputs are modelled on */
