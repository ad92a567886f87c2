#include "releases.h"

#include "latency/latency.h"
#include "segments.h"
#include "time-search.h"

#define MAX_STATES_BACK 16

typedef struct {
    gint64 handled_ns;
    gint64 due_ns;
} Expiry;

struct WeftReleases {
    const WeftKernelResults *kernel;
    GHashTable *expiries; /* from tid to an array of Expiry, in order */
};

static void
add_slice(WeftReleases *self, const WeftSegments *segments, const WeftSegmentSlice *slice, GHashTable *wanted)
{
    WeftSegmentField tids = weft_segment_slice_get_field(slice, weft_segments_find_field(segments, "tid"));
    WeftSegmentField delays = weft_segment_slice_get_field(slice, weft_segments_find_field(segments, "handler_ns"));

    for (guint i = 0; i < slice->n_rows; i++) {
        WeftDatum tid = weft_segment_field_get(&tids, i), delay = weft_segment_field_get(&delays, i);

        if (tid.kind == WEFT_DATUM_NULL ||
            (wanted != NULL && !g_hash_table_contains(wanted, GINT_TO_POINTER(tid.integer))))
            continue;

        gint64 due_ns = weft_column_get_signed(&slice->starts, i);
        Expiry expiry = {due_ns + (delay.kind != WEFT_DATUM_NULL ? delay.integer : 0), due_ns};
        GArray *own = g_hash_table_lookup(self->expiries, GINT_TO_POINTER(tid.integer));

        if (own == NULL)
            g_hash_table_insert(self->expiries, GINT_TO_POINTER(tid.integer),
                                own = g_array_new(FALSE, FALSE, sizeof(Expiry)));
        g_array_append_val(own, expiry);
    }
}

WeftReleases *
weft_releases_new_for_tids(const WeftExperiment *experiment, const WeftKernelResults *kernel, GHashTable *tids)
{
    const WeftResults *timers = weft_experiment_get_results(experiment, &weft_timer_latency_analysis, kernel->host);
    const WeftSegments *segments = timers != NULL ? weft_results_get_segments(timers) : NULL;
    WeftReleases *self = g_new(WeftReleases, 1);

    *self = (WeftReleases){kernel, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    for (guint i = 0; segments != NULL && i < weft_segments_get_n_slices(segments); i++)
        add_slice(self, segments, weft_segments_get_slice(segments, i), tids);
    return self;
}

WeftReleases *
weft_releases_new(const WeftExperiment *experiment, const WeftKernelResults *kernel)
{
    return weft_releases_new_for_tids(experiment, kernel, NULL);
}

void
weft_releases_free(WeftReleases *self)
{
    g_hash_table_unref(self->expiries);
    g_free(self);
}

static guint
count_before(const GArray *expiries, gint64 time_ns)
{
    return expiries != NULL ? (guint)weft_times_count_before(&g_array_index(expiries, Expiry, 0).handled_ns,
                                                             expiries->len, sizeof(Expiry), time_ns)
                            : 0;
}

static const GArray *
get_expiries(const WeftReleases *self, WeftThreadNumber thread)
{
    return g_hash_table_lookup(self->expiries, GINT_TO_POINTER(self->kernel->threads[thread].tid));
}

/* Where timers were not recorded, a wake-up by no thread is the nearest thing to one. */
static gboolean
is_of_timer(const WeftKernelResults *kernel, const WeftLink *wake)
{
    guint cause = wake->cause & ~(guint)WEFT_CAUSE_IS_UNCERTAIN;

    return cause == WEFT_CAUSE_TIMER || (!kernel->report->has_timers && cause != WEFT_CAUSE_THREAD &&
                                         cause != WEFT_CAUSE_NETWORK && cause != WEFT_CAUSE_DISK);
}

/* Where wake-ups were not recorded, a wait lasts until the thread runs again. */
static gboolean
find_wait_end(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range, WeftRelease *release)
{
    WeftAttribute states = kernel->threads[thread].folder + WEFT_THREAD_STATE;
    WeftInterval state;

    *release = (WeftRelease){range.end_ns};
    for (guint i = 0; i < MAX_STATES_BACK && release->time_ns > range.start_ns &&
                      weft_history_get_at(kernel->history, states, release->time_ns - 1, &state);
         i++) {
        if ((WEFT_STATES_BLOCKED >> weft_state_of(state.value) & 1) != 0)
            return i > 0;
        release->time_ns = state.range.start_ns;
    }
    return FALSE;
}

gboolean
weft_releases_find(const WeftReleases *self, WeftThreadNumber thread, WeftRange range, WeftRelease *release)
{
    const GArray *expiries = get_expiries(self, thread);
    guint end = count_before(expiries, range.end_ns);
    const Expiry *expiry = end > 0 ? &g_array_index(expiries, Expiry, end - 1) : NULL;
    const WeftLink *wake =
        weft_links_find_last(self->kernel->links, (WeftLinkQuery){WEFT_LINK_TO, thread, WEFT_LINK_WAKE_UP}, range);
    gboolean is_by_timer = wake != NULL && is_of_timer(self->kernel, wake);

    if (expiry != NULL && expiry->handled_ns >= range.start_ns &&
        (wake == NULL || is_by_timer || wake->time_ns <= expiry->handled_ns))
        *release = (WeftRelease){expiry->due_ns, TRUE};
    else if (wake != NULL)
        *release = (WeftRelease){wake->time_ns, is_by_timer};
    else
        return !self->kernel->report->has_wake_ups && find_wait_end(self->kernel, thread, range, release);
    return TRUE;
}

gboolean
weft_releases_find_expiry(const WeftReleases *self, WeftThreadNumber thread, WeftRange range, gint64 *time_ns)
{
    const GArray *expiries = get_expiries(self, thread);
    guint first = count_before(expiries, range.start_ns);

    if (expiries == NULL || first == expiries->len)
        return FALSE;
    *time_ns = g_array_index(expiries, Expiry, first).handled_ns;
    return *time_ns < range.end_ns;
}
