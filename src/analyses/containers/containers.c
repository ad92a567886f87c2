#include "containers.h"

#include "kernel/kernel-analysis.h"

#define INWARDS " → "

WeftContainers
weft_containers_of(const WeftResults *results)
{
    WeftContainers self = {.history = weft_results_get_history(results), .strings = weft_results_get_strings(results)};
    gsize size = 0;

    self.records = (const WeftContainerRecord *)weft_results_get_records(results, WEFT_RECORDS_CONTAINERS, &size);
    self.end = (WeftContainerNumber)(size / sizeof *self.records);
    self.members = (const WeftMemberRecord *)weft_results_get_records(results, WEFT_RECORDS_MEMBERS, &size);
    self.end_member = (WeftThreadNumber)(size / sizeof *self.members);
    self.threads = (const WeftThreadRecord *)weft_results_get_records(results, WEFT_RECORDS_THREADS, &size);
    return self;
}

WeftContainers
weft_containers_find(const WeftExperiment *experiment, guint host)
{
    const WeftResults *results = weft_experiment_get_results(experiment, &weft_kernel_analysis, host);

    return results != NULL ? weft_containers_of(results) : (WeftContainers){0};
}

WeftThreadNumber
weft_containers_find_thread(const WeftContainers *self, guint32 inode, gint32 vtid, gint64 time_ns)
{
    WeftThreadNumber found = WEFT_NOBODY;

    for (WeftThreadNumber thread = 1; thread < self->end_member && vtid > 0; thread++) {
        const WeftMemberRecord *member = &self->members[thread];

        if (member->vtid != vtid || (inode != 0 && self->records[member->container].inode != inode))
            continue;

        WeftRange life = weft_history_get_extent(self->history, self->threads[thread].folder + WEFT_THREAD_STATE);

        if (time_ns >= life.end_ns || (time_ns < life.start_ns && self->threads[thread].is_born_in_trace))
            continue;
        if (found != WEFT_NOBODY)
            return WEFT_NOBODY;
        found = thread;
    }
    return found;
}

char *
weft_containers_describe_ids(const WeftContainers *self, WeftThreadNumber thread, gint32 tid)
{
    gint32 vtid = weft_containers_get_member(self, thread).vtid;

    return vtid != WEFT_UNKNOWN_ID ? g_strdup_printf("%d" INWARDS "%d", tid, vtid) : g_strdup_printf("%d", tid);
}

char *
weft_note_dup_host_id(const char *note)
{
    gsize length = strspn(note, "0123456789");

    return length > 0 && g_str_has_prefix(note + length, INWARDS) ? g_strndup(note, length) : g_strdup(note);
}
