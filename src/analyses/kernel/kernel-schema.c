#include "kernel-schema.h"

#include "kernel-results.h"

#include <glib/gi18n.h>

#define UNCERTAIN_STATES                                                                                               \
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},                                                                  \
    [WEFT_STATE_UNKNOWN] = {"unknown", N_("Unknown"), WEFT_LOOK_UNKNOWN},                                              \
    [WEFT_STATE_LOST] = {"lost", N_("Events lost"), WEFT_LOOK_UNKNOWN}

#define ON_CPU_STATES                                                                                                  \
    [WEFT_STATE_USER] = {"user", N_("User space"), WEFT_LOOK_USER},                                                    \
    [WEFT_STATE_SYSCALL] = {"syscall", N_("System call"), WEFT_LOOK_KERNEL},                                           \
    [WEFT_STATE_KERNEL] = {"kernel", N_("Kernel thread"), WEFT_LOOK_KERNEL},                                           \
    [WEFT_STATE_RUNNING] = {"running", N_("Running"), WEFT_LOOK_RUNNING},                                              \
    [WEFT_STATE_IRQ] = {"irq", N_("IRQ"), WEFT_LOOK_IRQ},                                                              \
    [WEFT_STATE_SOFTIRQ] = {"softirq", N_("Softirq"), WEFT_LOOK_SOFTIRQ}

static const WeftState thread_states[WEFT_N_THREAD_STATES] = {
    UNCERTAIN_STATES,
    ON_CPU_STATES,
    [WEFT_THREAD_PREEMPTED] = {"preempted", N_("Preempted"), WEFT_LOOK_PREEMPTED},
    [WEFT_THREAD_WAITING] = {"waiting", N_("Waiting for a CPU"), WEFT_LOOK_WAITING},
    [WEFT_THREAD_BLOCKED] = {"blocked", N_("Blocked"), WEFT_LOOK_SLEEPING},
    [WEFT_THREAD_UNINTERRUPTIBLE] = {"uninterruptible", N_("Uninterruptible"), WEFT_LOOK_UNINTERRUPTIBLE},
    [WEFT_THREAD_IDLE] = {"idle", N_("Idle worker"), WEFT_LOOK_SLEEPING},
    [WEFT_THREAD_STOPPED] = {"stopped", N_("Stopped"), WEFT_LOOK_SLEEPING},
};

static const WeftState cpu_states[WEFT_N_CPU_STATES] = {
    UNCERTAIN_STATES,
    ON_CPU_STATES,
    [WEFT_CPU_IDLE] = {"idle", N_("Idle"), WEFT_LOOK_SLEEPING},
    [WEFT_CPU_GUEST] = {"guest", N_("Guest"), WEFT_LOOK_GUEST},
};

static const WeftState occupant_states[WEFT_N_OCCUPANT_STATES] = {
    UNCERTAIN_STATES,
    [WEFT_OCCUPANT_IDLE] = {"idle", N_("Idle"), WEFT_LOOK_SLEEPING},
    [WEFT_OCCUPANT_THREAD] = {"thread", N_("Thread"), WEFT_LOOK_HOLDER},
};

static const WeftState irq_lane_states[] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [WEFT_LANE_ACTIVE] = {"running", N_("IRQ"), WEFT_LOOK_IRQ},
};

static const WeftState softirq_lane_states[] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [WEFT_LANE_ACTIVE] = {"running", N_("Softirq"), WEFT_LOOK_SOFTIRQ},
    [WEFT_LANE_RAISED] = {"raised", N_("Softirq raised"), WEFT_LOOK_WAITING},
};

static void
append_name(guint64 value, const WeftResults *results, GString *out)
{
    g_string_append(out, weft_strings_get(weft_results_get_strings(results), weft_detail_of(value)));
}

static void
append_thread_detail(guint64 value, const WeftResults *results, GString *out)
{
    if (weft_state_of(value) == WEFT_STATE_LOST) {
        value = weft_detail_of(value);
        g_string_append(out, thread_states[weft_state_of(value)].id);
        if (weft_detail_of(value) != 0)
            g_string_append_c(out, ':');
    }
    append_name(value, results, out);
}

static void
append_occupant(guint64 value, const WeftResults *results, GString *out)
{
    WeftKernelResults kernel = weft_kernel_results_of(results);

    g_string_append(out, weft_history_get_name(kernel.history, kernel.threads[weft_detail_of(value)].folder));
}

#define STATES(summary, states, append_detail)                                                                         \
    {                                                                                                                  \
        WEFT_VALUE_STATE, summary, states, G_N_ELEMENTS(states), append_detail                                         \
    }

const WeftAttributeType weft_kernel_types[] = {
    [WEFT_TYPE_THREAD_STATE] = STATES(WEFT_SUMMARY_STATES, thread_states, append_thread_detail),
    [WEFT_TYPE_CPU_STATE] = STATES(WEFT_SUMMARY_STATES, cpu_states, append_name),
    [WEFT_TYPE_OCCUPANT] = STATES(WEFT_SUMMARY_HOLDER, occupant_states, append_occupant),
    [WEFT_TYPE_IRQ_LANE] = STATES(WEFT_SUMMARY_STATES, irq_lane_states, append_name),
    [WEFT_TYPE_SOFTIRQ_LANE] = STATES(WEFT_SUMMARY_STATES, softirq_lane_states, append_name),
    [WEFT_TYPE_INTEGER] = {WEFT_VALUE_INTEGER},
    [WEFT_TYPE_STRING] = {WEFT_VALUE_STRING},
};

const WeftSchema weft_kernel_schema = {weft_kernel_types, G_N_ELEMENTS(weft_kernel_types)};
