#include "naming.h"
#include "site-analysis.h"
#include "site-results.h"
#include "site-tally.h"

#include <glib/gi18n.h>

#define COUNT_COLUMN 2

static const WeftTableColumn columns[] = {
    {"function", N_("Emitted In"), WEFT_COLUMN_TEXT},
    {"event", N_("Event"), WEFT_COLUMN_TEXT},
    [COUNT_COLUMN] = {"count", N_("Count"), WEFT_COLUMN_COUNT},
    {"pid", N_("PID"), WEFT_COLUMN_ID},
    WEFT_SITE_COLUMNS,
};

static void
count_chunk(WeftSiteTally *tally, const WeftSiteResults *part, const WeftTrace *trace, const WeftChunk *chunk,
            WeftRange range)
{
    g_autofree WeftSiteEvent *events = weft_site_events_new(trace->store, chunk);

    for (guint i = 0; i < chunk->n_events; i++) {
        guint64 group = weft_column_get(&chunk->groups, i);
        WeftStackEvent *event = &events[group].base;

        weft_stack_event_move(event, i, trace->shift_ns);
        if (events[group].has_site && weft_range_contains(range, event->time_ns))
            weft_site_tally_add(tally, event->group->class_index, weft_site_results_find(part, event), event->time_ns);
        event->row++;
    }
}

static void
append_trace(WeftTable *table, WeftSymbolizer *symbolizer, const WeftSiteResults *part, const WeftTrace *trace,
             WeftRange range, GCancellable *cancellable)
{
    g_autoptr(WeftSiteTally) tally = weft_site_tally_new(&part->sites);

    for (guint i = 0; i < weft_store_get_n_chunks(trace->store) && !g_cancellable_is_cancelled(cancellable); i++) {
        const WeftChunk *chunk = weft_store_get_chunk(trace->store, i);

        if (weft_column_get_signed(&chunk->times, 0) + trace->shift_ns < range.end_ns &&
            weft_column_get_signed(&chunk->times, chunk->n_events - 1) + trace->shift_ns >= range.start_ns)
            count_chunk(tally, part, trace, chunk, range);
    }
    for (const WeftSiteSum *const *sum = weft_site_tally_get_sums(tally); *sum != NULL; sum++) {
        gint64 process = part->sites.functions[(*sum)->site].process;
        WeftTableCell cells[G_N_ELEMENTS(columns)] = {
            [1] = weft_table_text(weft_store_get_class(trace->store, (*sum)->group)->name),
            weft_table_integer((*sum)->count),
            process != WEFT_UNKNOWN_ID ? weft_table_integer((gint32)process) : weft_table_null(),
        };

        weft_site_tally_append_row(tally, *sum, symbolizer, table, cells);
    }
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftSymbolizer) symbolizer = weft_naming_dup_symbolizer(experiment);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_site_analysis, trace);
        WeftSiteResults part = results != NULL ? weft_site_results_of(results) : (WeftSiteResults){0};

        if (part.n_uses > 0)
            append_trace(table, symbolizer, &part, weft_experiment_get_trace(experiment, trace), range,
                         output->cancellable);
    }
    weft_table_sort(table, COUNT_COLUMN, TRUE);
    return table;
}

const WeftOutput weft_call_sites_output = {
    .id = "call-sites",
    .title = N_("Call Sites"),
    .description = N_("The places in a program that emitted its events"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_site_analysis),
    .build_table = build_table,
};
