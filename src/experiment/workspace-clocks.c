#include "workspace-clocks.h"

WeftSyncChoice
weft_workspace_get_sync(const WeftWorkspace *self)
{
    const WeftNode *clocks = weft_node_get(self->root, "clocks");
    const char *reference = weft_node_get_text(clocks, "reference", NULL);
    const char *guests = weft_node_get_text(clocks, "guests", NULL);

    if (reference == NULL && weft_node_get(clocks, "synchronized") == NULL)
        return (WeftSyncChoice){WEFT_SYNC_AUTO, NULL, guests};
    return (WeftSyncChoice){weft_node_get_flag(clocks, "synchronized", TRUE) ? WEFT_SYNC_ON : WEFT_SYNC_OFF, reference,
                            guests};
}

void
weft_workspace_set_sync(WeftWorkspace *self, WeftSyncChoice choice)
{
    WeftNode *clocks = weft_node_ensure(self->root, "clocks", WEFT_JSON_OBJECT);

    if (choice.mode != WEFT_SYNC_AUTO)
        weft_node_set_flag(clocks, "synchronized", choice.mode != WEFT_SYNC_OFF);
    if (choice.reference != NULL)
        weft_node_set_text(clocks, "reference", choice.reference);
    if (choice.guests != NULL)
        weft_node_set_text(clocks, "guests", choice.guests);
}

/* The one that has @id; or with NULL, the only one that has traces in @range. */
static const WeftHost *
find_owner(const WeftExperiment *experiment, const char *id, WeftRange range)
{
    const WeftHost *owner = NULL;

    range.end_ns = MAX(range.end_ns, range.start_ns + 1);
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        const WeftHost *host = weft_experiment_get_host(experiment, trace->host);

        if (id != NULL ? !g_str_equal(host->id, id) : !weft_range_overlaps(range, weft_trace_get_range(trace)))
            continue;
        if (owner != NULL && owner != host)
            return NULL;
        owner = host;
    }
    return owner;
}

/* The time that @clock takes to @time_ns. */
static gint64
undo(const WeftClockMap *clock, gint64 time_ns)
{
    __int128 one = (__int128)1 << WEFT_DRIFT_BITS, rate = one + clock->drift;
    __int128 scaled = (__int128)weft_time_clamp((__int128)time_ns - clock->offset_ns - clock->origin_ns) * one;

    return weft_time_clamp(clock->origin_ns + (scaled + (scaled < 0 ? -rate : rate) / 2) / rate);
}

static void
follow_clock(WeftNode *node, const char *host_id, const WeftExperiment *before, const WeftExperiment *after)
{
    WeftRange range = weft_node_get_range(node);
    const WeftHost *old = node != NULL ? find_owner(before, host_id, range) : NULL;
    guint host;

    if (old == NULL || !weft_experiment_find_host(after, old->id, &host))
        return;

    const WeftClockMap *clock = &weft_experiment_get_host(after, host)->clock;

    if (memcmp(clock, &old->clock, sizeof *clock) != 0)
        weft_node_set_range(node, (WeftRange){weft_clock_map_apply(clock, undo(&old->clock, range.start_ns)),
                                              weft_clock_map_apply(clock, undo(&old->clock, range.end_ns))});
}

void
weft_workspace_follow_clocks(WeftWorkspace *self, const WeftExperiment *before, const WeftExperiment *after)
{
    const WeftNode *bookmarks = weft_workspace_get_bookmarks(self), *place = weft_node_get(self->root, "place");
    const char *host_id = weft_node_get_text(weft_node_get(place, "row"), "host",
                                             weft_node_get_text(weft_node_get(place, "thread"), "host", NULL));

    for (guint i = 0; i < weft_node_count(bookmarks); i++)
        follow_clock(weft_node_at(bookmarks, i), NULL, before, after);
    follow_clock(weft_node_get(place, "visible"), host_id, before, after);
    follow_clock(weft_node_get(place, "selection"), host_id, before, after);
    weft_workspace_sort_bookmarks(self);
}
