#include "path-disks.h"

#include "disks/disk-results.h"
#include "segment-tables.h"
#include "segments/segment-outputs.h"
#include "units.h"

#include <glib/gi18n.h>

typedef struct {
    WeftDiskResults results;
    WeftDiskRequest request;
} Awaited;

/* A step may be only part of its wait. */
static gboolean
find_awaited(const WeftPathStep *step, const WeftPathInquiry *inquiry, Awaited *awaited)
{
    const WeftKernelResults *kernel =
        step->state == WEFT_PATH_DISK
            ? weft_kernel_results_find_thread(weft_path_walk_get_hosts(inquiry->walk), step->thread)
            : NULL;

    if (kernel == NULL)
        return FALSE;

    const WeftThreadRecord *thread = &kernel->threads[weft_thread_id_get_number(step->thread)];
    WeftInterval wait;

    awaited->results = weft_disk_results_of(inquiry->experiment, kernel->host);
    return weft_history_get_at(kernel->history, thread->folder + WEFT_THREAD_STATE, step->range.end_ns - 1, &wait) &&
           weft_disk_results_find_awaited(&awaited->results, thread->tid, wait.range, &awaited->request);
}

void
weft_path_step_tell_of_disk(const WeftPathStep *self, const WeftPathInquiry *inquiry, GString *text)
{
    Awaited awaited;

    if (!find_awaited(self, inquiry, &awaited))
        return;

    g_autoptr(GArray) ahead = weft_disk_results_dup_ahead(&awaited.results, &awaited.request);
    g_autofree char *request = weft_disk_request_describe(&awaited.request);
    g_autofree char *owners = weft_disk_requests_describe_owners(ahead);
    g_autofree char *duration = weft_format_duration(weft_range_length(self->range));

    g_string_append_printf(g_string_append_c(text, ' '), _("Its longest wait, %s, was for the request “%s”."), duration,
                           request);
    if (ahead->len > 0)
        g_string_append_printf(
            g_string_append_c(text, ' '),
            ngettext("%u request was ahead of that: %s.", "%u requests were ahead of that: %s.", ahead->len),
            ahead->len, owners);
}

void
weft_path_step_add_disk_facts(const WeftPathStep *self, const WeftPathInquiry *inquiry, GArray *facts)
{
    Awaited awaited;

    if (!find_awaited(self, inquiry, &awaited))
        return;

    g_autoptr(GArray) ahead = weft_disk_results_dup_ahead(&awaited.results, &awaited.request);

    weft_facts_add(facts, (WeftFact){_("Request"), weft_disk_request_describe(&awaited.request)});
    if (ahead->len > 0)
        weft_facts_add(facts, (WeftFact){_("Ahead of it"), weft_disk_requests_describe_owners(ahead)});
}

static void
pick_ahead(const WeftSegmentSet *set, const Awaited *awaited, guint64 *picked)
{
    g_autoptr(GArray) ahead = weft_disk_results_dup_ahead(&awaited->results, &awaited->request);
    const WeftSegmentPart *part = (const WeftSegmentPart *)set->parts->data;

    while (part->segments != awaited->results.segments)
        part++;
    for (guint i = 0; i < ahead->len; i++) {
        guint64 row = part->first_row + g_array_index(ahead, WeftDiskRequest, i).row;

        picked[row / 64] |= G_GUINT64_CONSTANT(1) << row % 64;
    }
}

WeftTable *
weft_path_build_ahead(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn host = {"host", N_("Host"), WEFT_COLUMN_TEXT};
    g_autoptr(WeftPathInquiry) inquiry = weft_path_inquiry_new(output, experiment, range);
    g_autoptr(WeftSegmentSet) all =
        weft_output_dup_segments(&(WeftOutput){.analyses = WEFT_ANALYSES(&weft_disk_analysis)}, experiment);
    guint64 *picked = g_new0(guint64, all->n_rows / 64 + 1);
    Awaited awaited;

    for (WeftPathStep step; weft_path_inquiry_next(inquiry, &step);) {
        if (find_awaited(&step, inquiry, &awaited))
            pick_ahead(all, &awaited, picked);
    }

    g_autoptr(WeftSegmentSet) ahead = weft_segment_set_pick(all, picked);

    return weft_segment_set_list(ahead, (WeftRange){G_MININT64, G_MAXINT64}, host);
}

gboolean
weft_path_can_name_requests(const WeftStore *store)
{
    return weft_disk_analysis.rate(&weft_disk_analysis, store) > 0;
}
