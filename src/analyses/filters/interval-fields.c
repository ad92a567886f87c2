#include "interval-fields.h"

const WeftFilterField weft_interval_fields[WEFT_N_INTERVAL_FIELDS] = {
    [WEFT_INTERVAL_START] = {"start_ns", WEFT_FILTER_TIME},
    [WEFT_INTERVAL_END] = {"end_ns", WEFT_FILTER_TIME},
    [WEFT_INTERVAL_DURATION] = {"duration_ns", WEFT_FILTER_SIGNED, .is_duration = TRUE},
    [WEFT_INTERVAL_ROW] = {"row", WEFT_FILTER_TEXT},
    [WEFT_INTERVAL_STATE] = {"state", WEFT_FILTER_TEXT},
    [WEFT_INTERVAL_NAME] = {"name", WEFT_FILTER_TEXT},
    [WEFT_INTERVAL_TID] = {"tid", WEFT_FILTER_SIGNED},
    [WEFT_INTERVAL_PID] = {"pid", WEFT_FILTER_SIGNED},
    [WEFT_INTERVAL_COMM] = {"comm", WEFT_FILTER_TEXT},
    [WEFT_INTERVAL_CONTAINER] = {WEFT_CONTAINER_KEY, WEFT_FILTER_TEXT, .is_unsearched = TRUE},
    [WEFT_INTERVAL_VTID] = {"vtid", WEFT_FILTER_SIGNED, .is_unsearched = TRUE},
    [WEFT_INTERVAL_VPID] = {"vpid", WEFT_FILTER_SIGNED, .is_unsearched = TRUE},
    [WEFT_INTERVAL_PID_NS] = {"pid_ns", WEFT_FILTER_SIGNED, .is_unsearched = TRUE},
    [WEFT_INTERVAL_CPU] = {"cpu", WEFT_FILTER_SIGNED},
    [WEFT_INTERVAL_SYSCALL] = {"syscall", WEFT_FILTER_TEXT},
    [WEFT_INTERVAL_IRQ] = {"irq", WEFT_FILTER_SIGNED},
    [WEFT_INTERVAL_SOFTIRQ] = {"softirq", WEFT_FILTER_SIGNED},
    [WEFT_INTERVAL_MACHINE] = {"machine", WEFT_FILTER_TEXT},
    [WEFT_INTERVAL_VM] = {"vm", WEFT_FILTER_TEXT},
    [WEFT_INTERVAL_VCPU] = {"vcpu", WEFT_FILTER_TEXT},
};

static gboolean
takes(const WeftIntervalValues *self, WeftIntervalField field)
{
    return (self->wanted >> field & 1) != 0 && self->count < WEFT_MAX_INTERVAL_VALUES;
}

void
weft_interval_values_add_number(WeftIntervalValues *self, WeftIntervalField field, gint64 number)
{
    if (takes(self, field) && (number != WEFT_UNKNOWN_ID || field <= WEFT_INTERVAL_DURATION))
        self->items[self->count++] =
            (WeftFilterValue){weft_interval_fields[field].name, weft_interval_fields[field].kind, .integer = number};
}

/* A machine without a name is still one to pick. */
void
weft_interval_values_add_text(WeftIntervalValues *self, WeftIntervalField field, const char *text)
{
    if (takes(self, field) && (*text != '\0' || field == WEFT_INTERVAL_MACHINE))
        self->items[self->count++] =
            (WeftFilterValue){weft_interval_fields[field].name, WEFT_FILTER_TEXT, .text = text};
}

void
weft_interval_values_add_thread(WeftIntervalValues *self, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                const char *comm)
{
    const WeftContainers *containers = &kernel->containers;
    WeftMemberRecord member = weft_containers_get_member(containers, thread);

    weft_interval_values_add_number(self, WEFT_INTERVAL_TID, kernel->threads[thread].tid);
    weft_interval_values_add_number(self, WEFT_INTERVAL_PID, kernel->threads[thread].pid);
    weft_interval_values_add_text(self, WEFT_INTERVAL_COMM, comm);
    if (member.container == WEFT_NO_CONTAINER)
        return;
    weft_interval_values_add_text(self, WEFT_INTERVAL_CONTAINER,
                                  weft_containers_get_name(containers, member.container));
    weft_interval_values_add_number(self, WEFT_INTERVAL_VTID, member.vtid);
    weft_interval_values_add_number(self, WEFT_INTERVAL_VPID, member.vpid);
    if (containers->records[member.container].inode != 0)
        weft_interval_values_add_number(self, WEFT_INTERVAL_PID_NS, containers->records[member.container].inode);
}
