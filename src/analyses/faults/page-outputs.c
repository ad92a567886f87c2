/* The chart and the table of the pages that the kernel allocated for each process. */
#include "faults.h"
#include "order.h"
#include "track-chart.h"

#include <glib/gi18n.h>

typedef struct {
    WeftNumberSource source; /* of the pages that it holds */
    const WeftAllocatorRecord *record;
    const char *host;
    const char *name;
} Process;

static double
read_pages(const WeftNumberSource *source, WeftInterval interval)
{
    return (double)weft_history_get_datum(source->history, source->attribute, interval.value).integer;
}

static int
compare_allocated(gconstpointer a, gconstpointer b)
{
    gint64 first = ((const Process *)a)->record->n_allocated, second = ((const Process *)b)->record->n_allocated;

    return WEFT_COMPARE(second, first);
}

/* Of Process, borrowed from @experiment: those that allocate most come first. */
static GArray *
list_processes(const WeftExperiment *experiment)
{
    GArray *processes = g_array_new(FALSE, FALSE, sizeof(Process));

    for (guint host = 0; host < weft_experiment_get_n_hosts(experiment); host++) {
        const WeftResults *results = weft_experiment_get_results(experiment, &weft_page_allocation_analysis, host);
        gsize size = 0;
        const WeftAllocatorRecord *records =
            results != NULL
                ? (const WeftAllocatorRecord *)weft_results_get_records(results, WEFT_RECORDS_ALLOCATORS, &size)
                : NULL;

        for (gsize i = 0; records != NULL && i < size / sizeof *records; i++) {
            Process process = {{weft_results_get_history(results), records[i].held, read_pages},
                               &records[i],
                               weft_analysis_get_part_name(&weft_page_allocation_analysis, experiment, host),
                               weft_strings_get(weft_results_get_strings(results), records[i].name)};

            g_array_append_val(processes, process);
        }
    }
    g_array_sort(processes, compare_allocated);
    return processes;
}

static char *
describe(const WeftExperiment *experiment, const Process *process)
{
    GString *text = g_string_new(NULL);

    if (weft_experiment_get_n_hosts(experiment) > 1)
        g_string_printf(text, "%s: ", process->host);
    if (process->record->pid == 0)
        g_string_append(text, _("No process"));
    else
        g_string_append_printf(text, "%s (%d)", process->name, process->record->pid);
    return g_string_free(text, FALSE);
}

static WeftChart *
build_chart(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    g_autoptr(GArray) processes = list_processes(experiment);
    WeftTrackChart *self = weft_track_chart_new(experiment, "", processes->len);

    /* The first comes last, where it is drawn on top and keeps its key however low the chart. */
    for (guint i = 0; i < self->n_curves; i++) {
        const Process *process = &g_array_index(processes, Process, i);

        weft_track_chart_set(self, self->n_curves - 1 - i, process->source, describe(experiment, process));
    }
    return &self->base;
}

static gint64
count_before(const WeftHistory *history, WeftAttribute attribute, gint64 time_ns)
{
    WeftRange extent = weft_history_get_extent(history, attribute);
    WeftInterval interval;

    if (time_ns <= extent.start_ns ||
        !weft_history_get_at(history, attribute, MIN(time_ns, extent.end_ns) - 1, &interval))
        return 0;
    return weft_history_get_datum(history, attribute, interval.value).integer;
}

static gint64
count_within(const WeftHistory *history, WeftAttribute attribute, WeftRange range)
{
    return count_before(history, attribute, range.end_ns) - count_before(history, attribute, range.start_ns);
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        {"host", N_("Host"), WEFT_COLUMN_TEXT},
        {"pid", N_("PID"), WEFT_COLUMN_ID},
        {"process", N_("Process"), WEFT_COLUMN_TEXT},
        {"allocated_pages", N_("Pages Allocated"), WEFT_COLUMN_COUNT},
        {"freed_pages", N_("Pages Freed"), WEFT_COLUMN_COUNT},
        {"net_pages", N_("Difference"), WEFT_COLUMN_ID},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) processes = list_processes(experiment);

    for (guint i = 0; i < processes->len; i++) {
        const Process *process = &g_array_index(processes, Process, i);
        gint64 n_allocated = count_within(process->source.history, process->record->allocated, range);
        gint64 n_held = count_within(process->source.history, process->record->held, range);
        const WeftTableCell cells[] = {
            weft_table_text(process->host),           {process->record->pid == 0, .integer = process->record->pid},
            weft_table_text(process->name),           weft_table_integer(n_allocated),
            weft_table_integer(n_allocated - n_held), weft_table_integer(n_held),
        };

        if (n_allocated != 0 || n_held != 0)
            weft_table_append(table, cells);
    }
    return table;
}

const WeftOutput weft_page_chart_output = {
    .id = "page-allocations",
    .title = N_("Kernel Pages"),
    .description = N_("The pages that the kernel has allocated for each process, less those freed"),
    .kind = WEFT_OUTPUT_CHART,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_page_allocation_analysis),
    .build_chart = build_chart,
};

const WeftOutput weft_page_table_output = {
    .id = "page-allocations",
    .title = N_("Page Allocations"),
    .description = N_("The pages that the kernel allocated and freed while each process ran"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_page_allocation_analysis),
    .build_table = build_table,
};
