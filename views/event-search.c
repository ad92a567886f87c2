#include "event-search.h"

#include "event-list.h"

static gboolean
is_named(const WeftStore *store, const WeftGroup *group, const char *name)
{
    return g_str_equal(weft_store_get_class(store, group->class_index)->name, name);
}

/* The first from @first on, or the number of events. */
static guint
search_chunk(const WeftStore *store, const WeftChunk *chunk, const char *name, guint first)
{
    g_autofree gboolean *matches = g_new(gboolean, chunk->n_groups);
    gboolean has_match = FALSE;

    for (guint i = 0; i < chunk->n_groups; i++)
        has_match |= matches[i] = is_named(store, &chunk->group_list[i], name);
    while (has_match && first < chunk->n_events && !matches[weft_column_get(&chunk->groups, first)])
        first++;
    return has_match ? first : chunk->n_events;
}

/* The time of the first in @range, or its end. */
static gint64
search_trace(const WeftTrace *trace, const char *name, WeftRange range)
{
    guint64 end = weft_trace_count_before(trace, range.end_ns);

    for (guint64 at = weft_trace_count_before(trace, range.start_ns); at < end;) {
        const WeftChunk *chunk = weft_store_get_chunk(trace->store, weft_store_find_chunk(trace->store, at));
        guint found = search_chunk(trace->store, chunk, name, (guint)(at - chunk->first_event));

        at = chunk->first_event + found;
        if (found < chunk->n_events && at < end)
            return weft_store_get_time(trace->store, at) + trace->shift_ns;
    }
    return range.end_ns;
}

gboolean
weft_find_event_named(const WeftExperiment *experiment, const char *name, WeftRange range, guint64 *row)
{
    gint64 time_ns = range.end_ns;

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++)
        time_ns = search_trace(weft_experiment_get_trace(experiment, i), name, (WeftRange){range.start_ns, time_ns});
    if (time_ns == range.end_ns)
        return FALSE;
    *row = weft_event_list_count_before(experiment, time_ns);

    g_autoptr(WeftEventList) list = weft_event_list_new(experiment, *row);

    for (WeftListedEvent listed; weft_event_list_next(list, &listed) && !g_str_equal(listed.event.class->name, name);)
        (*row)++;
    return TRUE;
}
