#include "guest-schema.h"

#include <glib/gi18n.h>

static const WeftState states[WEFT_N_GUEST_STATES] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [WEFT_GUEST_UNKNOWN] = {"unknown", N_("Unknown"), WEFT_LOOK_UNKNOWN},
    [WEFT_GUEST_RUNNING] = {"running", N_("Running"), WEFT_LOOK_USER},
    [WEFT_GUEST_MIXED] = {"mixed", N_("Running, after a switch"), WEFT_LOOK_RUNNING},
    [WEFT_GUEST_HYPERVISOR] = {"hypervisor", N_("Hypervisor"), WEFT_LOOK_KERNEL},
    [WEFT_GUEST_PREEMPTED] = {"preempted", N_("Preempted"), WEFT_LOOK_PREEMPTED},
    [WEFT_GUEST_WAITING] = {"waiting", N_("Waiting for a CPU"), WEFT_LOOK_WAITING},
    [WEFT_GUEST_BLOCKED] = {"blocked", N_("Blocked"), WEFT_LOOK_UNINTERRUPTIBLE},
    [WEFT_GUEST_DISPLACED] = {"displaced", N_("Displaced in the guest"), WEFT_LOOK_PREEMPTED},
    [WEFT_GUEST_TASK] = {"task", N_("Another task"), WEFT_LOOK_SLEEPING},
    [WEFT_GUEST_NESTED] = {"nested", N_("Nested guest"), WEFT_LOOK_GUEST, WEFT_GUEST_PATTERN_NESTED},
    [WEFT_GUEST_TIMER] = {"timer", N_("Timer"), WEFT_LOOK_SLEEPING},
    [WEFT_GUEST_DISK] = {"disk", N_("Disk"), WEFT_LOOK_UNINTERRUPTIBLE},
    [WEFT_GUEST_NETWORK] = {"network", N_("Network"), WEFT_LOOK_UNINTERRUPTIBLE},
    [WEFT_GUEST_DEVICE] = {"device", N_("Device"), WEFT_LOOK_UNINTERRUPTIBLE},
};

static void
append_vector(guint64 value, G_GNUC_UNUSED const WeftResults *results, GString *out)
{
    guint vector = weft_guest_value_unpack(value).vector;

    if (vector != 0)
        g_string_append_printf(out, "%u", vector);
}

const WeftAttributeType weft_guest_types[] = {
    [WEFT_GUEST_TYPE_STATE] = {WEFT_VALUE_STATE, WEFT_SUMMARY_STATES, states, WEFT_N_GUEST_STATES, append_vector},
    [WEFT_GUEST_TYPE_HOLDER] = {WEFT_VALUE_INTEGER, WEFT_SUMMARY_NONE},
};

const WeftSchema weft_guest_schema = {weft_guest_types, G_N_ELEMENTS(weft_guest_types)};
