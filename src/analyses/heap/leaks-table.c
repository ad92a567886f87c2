#include "heap-analysis.h"
#include "heap-results.h"
#include "naming.h"
#include "sites/site-tally.h"

#include <glib/gi18n.h>

#define BYTES_COLUMN 1

static const WeftTableColumn columns[] = {
    {"function", N_("Allocated In"), WEFT_COLUMN_TEXT},
    [BYTES_COLUMN] = {"bytes", N_("Bytes"), WEFT_COLUMN_COUNT},
    {"blocks", N_("Blocks"), WEFT_COLUMN_COUNT},
    {"uncertain_blocks", N_("Uncertain"), WEFT_COLUMN_COUNT},
    {"pid", N_("PID"), WEFT_COLUMN_ID},
    {"process", N_("Process"), WEFT_COLUMN_TEXT},
    WEFT_SITE_COLUMNS,
};

static void
append_trace(WeftTable *table, WeftSymbolizer *symbolizer, WeftHeapResults part, WeftRange range)
{
    g_autoptr(WeftSiteTally) tally = weft_site_tally_new(&part.sites);

    for (gsize i = 0; i < part.n_leaks; i++) {
        const WeftLeakRecord *leak = &part.leaks[i];

        if (weft_range_contains(range, leak->time_ns)) {
            WeftSiteSum *sum = weft_site_tally_add(tally, leak->heap, leak->site, leak->time_ns);

            sum->bytes += leak->bytes;
            sum->n_uncertain += leak->time_ns <= part.report->last_loss_ns;
        }
    }
    for (const WeftSiteSum *const *sum = weft_site_tally_get_sums(tally); *sum != NULL; sum++) {
        const WeftHeapRecord *heap = &part.heaps[(*sum)->group];
        WeftTableCell cells[G_N_ELEMENTS(columns)] = {
            [BYTES_COLUMN] = weft_table_integer((gint64)MIN((*sum)->bytes, (guint64)G_MAXINT64)),
            weft_table_integer((*sum)->count),
            weft_table_integer((*sum)->n_uncertain),
            heap->process != WEFT_UNKNOWN_ID ? weft_table_integer((gint32)heap->process) : weft_table_null(),
            weft_table_text(heap->name != 0 ? weft_strings_get(part.sites.strings, heap->name) : NULL),
        };

        weft_site_tally_append_row(tally, *sum, symbolizer, table, cells);
    }
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftSymbolizer) symbolizer = weft_naming_dup_symbolizer(experiment);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint trace = 0; trace < weft_experiment_get_n_traces(experiment); trace++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_heap_analysis, trace);

        if (results != NULL)
            append_trace(table, symbolizer, weft_heap_results_of(results), range);
    }
    weft_table_sort(table, BYTES_COLUMN, TRUE);
    return table;
}

const WeftOutput weft_heap_leaks_output = {
    .id = "heap-leaks",
    .title = N_("Never Freed"),
    .description = N_("Allocations that were not freed by the end of the trace, by call site"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_heap_analysis),
    .build_table = build_table,
};
