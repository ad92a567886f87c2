#include "cluster-records.h"

#include <glib/gi18n.h>

const char *const weft_latency_parts[WEFT_N_PARTS] = {"network", "queue", "disk", "replicas", "other"};

static const WeftState doings[WEFT_N_DOINGS] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [WEFT_DOING_QUEUED] = {"queued", N_("Queued"), WEFT_LOOK_WAITING},
    [WEFT_DOING_WORK] = {"working", N_("Working"), WEFT_LOOK_USER},
    [WEFT_DOING_COMMIT] = {"committing", N_("Committing"), WEFT_LOOK_KERNEL},
    [WEFT_DOING_WAIT] = {"replicas", N_("Waiting for replicas"), WEFT_LOOK_SOFTIRQ},
    [WEFT_DOING_REQUEST] = {"request", N_("Request"), WEFT_LOOK_HOLDER},
    [WEFT_DOING_IN_VAIN] = {"failed", N_("Failed"), WEFT_LOOK_UNINTERRUPTIBLE},
};

static const WeftState healths[WEFT_N_NODE_STATES] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [WEFT_NODE_IS_UP] = {"ok", N_("Up"), WEFT_LOOK_SLEEPING},
    [WEFT_NODE_HAS_NO_DATA] = {"no-data", N_("No data"), WEFT_LOOK_UNKNOWN},
    [WEFT_NODE_IS_SILENT] = {"silent", N_("Silent"), WEFT_LOOK_PREEMPTED},
    [WEFT_NODE_HAS_FAILED] = {"failed", N_("Failed"), WEFT_LOOK_UNINTERRUPTIBLE},
};

const WeftAttributeType weft_cluster_types[WEFT_N_CLUSTER_TYPES] = {
    {WEFT_VALUE_STATE, WEFT_SUMMARY_HOLDER, doings, WEFT_N_DOINGS},
    {WEFT_VALUE_STATE, WEFT_SUMMARY_STATES, healths, WEFT_N_NODE_STATES},
};

/* Only times of one clock are subtracted where there is a choice, so an error of synchronization costs nothing. */
WeftRange
weft_visit_get_range(const WeftVisit *self)
{
    if (self->sent_ns == WEFT_NO_MOMENT)
        return self->stay;

    gint64 end_ns = self->answered_ns != WEFT_NO_MOMENT
                        ? self->answered_ns
                        : MAX(self->stay.end_ns, self->sent_ns + weft_range_length(self->stay));

    return (WeftRange){self->sent_ns, MAX(end_ns, self->sent_ns)};
}

void
weft_visit_split(const WeftVisit *self, gint64 parts_ns[WEFT_N_PARTS])
{
    gint64 left_ns = weft_range_length(weft_visit_get_range(self));

    if ((self->flags & WEFT_VISIT_IS_SEEN) == 0 || self->sent_ns == WEFT_NO_MOMENT)
        parts_ns[WEFT_PART_NETWORK] = 0;
    else if ((self->flags & (WEFT_VISIT_HAS_REPLIED | WEFT_VISIT_HAS_FAILED)) == WEFT_VISIT_HAS_REPLIED)
        parts_ns[WEFT_PART_NETWORK] = left_ns - weft_range_length(self->stay);
    else
        parts_ns[WEFT_PART_NETWORK] = self->stay.start_ns - self->sent_ns;
    parts_ns[WEFT_PART_QUEUE] = self->dequeued_ns - self->stay.start_ns;
    parts_ns[WEFT_PART_DISK] = weft_range_length(self->commit);
    parts_ns[WEFT_PART_REPLICAS] = weft_range_length(self->wait);
    for (WeftLatencyPart part = 0; part < WEFT_PART_OTHER; part++) {
        parts_ns[part] = CLAMP(parts_ns[part], 0, left_ns);
        left_ns -= parts_ns[part];
    }
    parts_ns[WEFT_PART_OTHER] = left_ns;
}

const char *
weft_visit_get_outcome(const WeftVisit *self)
{
    return weft_visit_is_answered(self) ? "done" : (self->flags & WEFT_VISIT_HAS_FAILED) != 0 ? "failed" : "unanswered";
}
