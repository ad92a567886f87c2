#include "commands.h"

#include "event-selection.h"
#include "event-text.h"
#include "events/event-filter.h"
#include "kernel/kernel-analysis.h"
#include "output-stream.h"
#include "query.h"
#include "sites/site-analysis.h"
#include "sites/site-results.h"
#include "symbol-options.h"

#include <glib/gi18n.h>

enum {
    TIME,
    TRACE,
    CPU,
    NAME,
    SITE,
    FIELDS,
    LAST_SITE, /* so that the others keep their places for programs */
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [TIME] = {"time_ns", N_("Time"), WEFT_COLUMN_TIME},
    [TRACE] = {"trace", N_("Trace"), WEFT_COLUMN_TEXT},
    [CPU] = {"cpu", N_("CPU"), WEFT_COLUMN_ID},
    [NAME] = {"name", N_("Event"), WEFT_COLUMN_TEXT},
    [SITE] = {"site", N_("Emitted In"), WEFT_COLUMN_TEXT},
    [FIELDS] = {"fields", N_("Fields"), WEFT_COLUMN_TEXT},
    [LAST_SITE] = {"site", N_("Emitted In"), WEFT_COLUMN_TEXT},
};

static gboolean
print_events(WeftQuery *query, WeftEventRows rows, guint64 first_row, guint64 n_rows, GError **error)
{
    gboolean has_one_trace = weft_experiment_get_n_traces(query->experiment) == 1;
    gboolean has_sites = weft_analysis_count_results(&weft_site_analysis, query->experiment) > 0;
    guint32 absent = has_sites ? 0 : 1 << SITE | 1 << LAST_SITE;
    WeftRowShape shape = {columns, N_COLUMNS, .for_people = absent | 1 << SITE,
                          .for_programs = absent | 1 << LAST_SITE | (has_one_trace ? 1 << TRACE : 0),
                          .verbatim = 1 << FIELDS};

    /* They come in that order, and so need not be held in memory. */
    if (query->print.sort != NULL && g_strv_contains((const char *[]){"time", "time_ns", NULL}, query->print.sort))
        query->print.sort = NULL;

    g_autoptr(WeftPrinter) printer = weft_printer_new(&query->print, &shape, weft_query_get_time_style(query), error);
    g_autoptr(WeftEventList) list = weft_event_list_new_for_rows(rows, first_row);
    g_autoptr(GString) fields = g_string_new(NULL);
    WeftListedEvent listed;

    if (printer == NULL)
        return FALSE;
    weft_printer_expect(printer, n_rows);
    for (guint64 i = 0; i < n_rows && weft_event_list_next(list, &listed); i++) {
        if (query->print.format == WEFT_FORMAT_TEXT)
            weft_event_append_text(&listed.event, g_string_truncate(fields, 0), 0);
        else
            weft_event_append_json(&listed.event, g_string_truncate(fields, 0));

        g_autofree char *site = has_sites ? weft_listed_event_dup_site(&listed, query->experiment) : NULL;
        WeftTableCell cells[N_COLUMNS] = {
            [TIME] = weft_table_integer(listed.time_ns),
            [TRACE] = weft_table_text(listed.trace->name),
            [CPU] = listed.event.cpu != WEFT_NO_CPU ? weft_table_integer(listed.event.cpu) : weft_table_null(),
            [NAME] = weft_table_text(listed.event.class->name),
            [SITE] = weft_table_text(site),
            [FIELDS] = weft_table_text(fields->str),
            [LAST_SITE] = weft_table_text(site),
        };

        if (!weft_printer_add(printer, cells))
            break;
    }
    return weft_printer_finish(printer, NULL, error);
}

/* The kernel analysis runs only for a filter that asks who recorded an event. */
static WeftQuery *
new_query(const WeftInvocation *invocation, GError **error)
{
    g_autoptr(WeftFilter) filter = weft_filter_option_read(invocation, (WeftRange){0}, error);
    g_autoptr(WeftSymbolPlaces) places = filter != NULL ? weft_symbol_options_read(invocation, error) : NULL;
    const WeftAnalysis *analyses[3] = {NULL};
    guint n_analyses = 0;

    if (places == NULL)
        return NULL;
    if (weft_event_filter_wants_kernel(filter))
        analyses[n_analyses++] = &weft_kernel_analysis;
    if (invocation->values[WEFT_OPTION_COUNT] == NULL)
        analyses[n_analyses++] = &weft_site_analysis;

    WeftQuery *query = weft_query_new_lenient(invocation, analyses, error);

    if (query != NULL)
        weft_symbol_options_apply(g_steal_pointer(&places), query->experiment);
    return query;
}

gboolean
weft_command_events(WeftInvocation *invocation, GError **error)
{
    g_autoptr(WeftQuery) query = new_query(invocation, error);
    gboolean is_filtered = invocation->values[WEFT_OPTION_FILTER] != NULL;
    g_autoptr(WeftEventSubset) subset = query != NULL && is_filtered ? weft_query_select_events(query, error) : NULL;

    if (query == NULL || (is_filtered && subset == NULL))
        return FALSE;

    WeftEventRows rows = {query->experiment, subset};
    guint64 first_row = weft_event_rows_count_before(rows, query->range.start_ns);
    guint64 n_rows = weft_event_rows_count_before(rows, query->range.end_ns) - first_row;

    if (invocation->values[WEFT_OPTION_COUNT] == NULL)
        return print_events(query, rows, first_row, n_rows, error);

    g_autofree char *count = g_strdup_printf("%" G_GUINT64_FORMAT "\n", MIN(n_rows, query->print.limit));

    return weft_output_write(query->print.path, count, error);
}
