#include "event-counts.h"

#include <glib/gi18n.h>

enum {
    COLUMN_NAME,
    COLUMN_COUNT,
};

static const WeftTableColumn columns[] = {
    [COLUMN_NAME] = {"name", N_("Event"), WEFT_COLUMN_TEXT},
    [COLUMN_COUNT] = {"count", N_("Count"), WEFT_COLUMN_COUNT},
};

/* @totals has an element for each of @names. */
static void
count_trace(const WeftTrace *trace, WeftRange range, WeftStringPool *names, GArray *totals)
{
    WeftRange own = weft_store_get_range(trace->store);
    guint n_classes = weft_store_get_n_classes(trace->store);
    g_autofree guint64 *counts = g_new0(guint64, n_classes);

    range = weft_range_intersect(range, (WeftRange){own.start_ns + trace->shift_ns, own.end_ns + trace->shift_ns});
    if (weft_range_is_empty(range))
        return;
    weft_store_count_classes(trace->store,
                             (WeftRange){range.start_ns - trace->shift_ns, range.end_ns - trace->shift_ns}, counts);
    for (guint i = 0; i < n_classes; i++) {
        const char *name = weft_store_get_class(trace->store, i)->name;
        guint32 id = weft_string_pool_add(names, name, strlen(name));

        g_array_set_size(totals, weft_string_pool_get_count(names));
        g_array_index(totals, guint64, id) += counts[i];
    }
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftStringPool) names = weft_string_pool_new();
    g_autoptr(GArray) totals = g_array_new(FALSE, TRUE, sizeof(guint64));

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++)
        count_trace(weft_experiment_get_trace(experiment, i), range, names, totals);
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

const WeftOutput weft_event_counts_output = {
    .id = "event-counts",
    .title = N_("Event Counts"),
    .description = N_("How many events have each name"),
    .kind = WEFT_OUTPUT_TABLE,
    .build_table = build_table,
};
