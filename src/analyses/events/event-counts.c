#include "event-counts.h"

#include "event-list.h"

#include <glib/gi18n.h>

enum {
    COLUMN_NAME,
    COLUMN_COUNT,
};

static const WeftTableColumn columns[] = {
    [COLUMN_NAME] = {"name", N_("Event"), WEFT_COLUMN_TEXT},
    [COLUMN_COUNT] = {"count", N_("Count"), WEFT_COLUMN_COUNT},
};

/* @range is on the experiment's clock. */
static void
count_subset(const WeftEventSubset *subset, guint index, WeftRange range, guint64 *counts)
{
    const WeftTrace *trace = weft_experiment_get_trace(weft_event_subset_get_experiment(subset), index);
    guint64 end = weft_trace_count_before(trace, range.end_ns);
    const WeftChunk *chunk = NULL;

    for (guint64 event = weft_trace_count_before(trace, range.start_ns);
         weft_event_subset_skip(subset, index, &event) && event < end; event++) {
        if (chunk == NULL || event >= chunk->first_event + chunk->n_events)
            chunk = weft_store_get_chunk(trace->store, weft_store_find_chunk(trace->store, event));
        counts[chunk->group_list[weft_column_get(&chunk->groups, event - chunk->first_event)].class_index]++;
    }
}

static void
count_all(const WeftTrace *trace, WeftRange range, guint64 *counts)
{
    WeftRange own = weft_store_get_range(trace->store);

    range = weft_range_intersect(range, weft_range_shift(own, trace->shift_ns));
    if (!weft_range_is_empty(range))
        weft_store_count_classes(trace->store, weft_range_shift(range, -trace->shift_ns), counts);
}

/* @totals has an element for each of @names. */
static void
count_trace(WeftEventRows rows, guint index, WeftRange range, WeftStringPool *names, GArray *totals)
{
    const WeftTrace *trace = weft_experiment_get_trace(rows.experiment, index);
    guint n_classes = weft_store_get_n_classes(trace->store);
    g_autofree guint64 *counts = g_new0(guint64, n_classes);

    if (rows.subset != NULL)
        count_subset(rows.subset, index, range, counts);
    else
        count_all(trace, range, counts);
    for (guint i = 0; i < n_classes; i++) {
        const char *name = weft_store_get_class(trace->store, i)->name;
        guint32 id = weft_string_pool_add(names, name, strlen(name));

        g_array_set_size(totals, weft_string_pool_get_count(names));
        g_array_index(totals, guint64, id) += counts[i];
    }
}

static WeftTable *
tabulate(WeftEventRows rows, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftStringPool) names = weft_string_pool_new();
    g_autoptr(GArray) totals = g_array_new(FALSE, TRUE, sizeof(guint64));

    for (guint i = 0; i < weft_experiment_get_n_traces(rows.experiment); i++)
        count_trace(rows, i, range, names, totals);
    for (guint id = 0; id < totals->len; id++) {
        gint64 count = (gint64)g_array_index(totals, guint64, id);
        WeftTableCell cells[] = {weft_table_text(weft_string_pool_get(names, id)), weft_table_integer(count)};

        if (count == 0)
            continue;
        weft_table_append(table, cells);
        weft_table_set_lead(table, (WeftLead){WEFT_LEAD_EVENTS});
    }
    weft_table_sort(table, COLUMN_NAME, FALSE);
    weft_table_sort(table, COLUMN_COUNT, TRUE);
    return table;
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return tabulate((WeftEventRows){experiment}, range);
}

WeftTable *
weft_event_subset_count_names(const WeftEventSubset *subset, WeftRange range)
{
    return tabulate((WeftEventRows){weft_event_subset_get_experiment(subset), subset}, range);
}

const WeftOutput weft_event_counts_output = {
    .id = "event-counts",
    .title = N_("Event Counts"),
    .description = N_("How many events have each name"),
    .kind = WEFT_OUTPUT_TABLE,
    .build_table = build_table,
};
