#include "commands.h"

#include "event-list.h"
#include "event-text.h"
#include "output-stream.h"
#include "query.h"

#include <glib/gi18n.h>

enum {
    TIME,
    TRACE,
    CPU,
    NAME,
    FIELDS,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [TIME] = {"time_ns", N_("Time"), WEFT_COLUMN_TIME},
    [TRACE] = {"trace", N_("Trace"), WEFT_COLUMN_TEXT},
    [CPU] = {"cpu", N_("CPU"), WEFT_COLUMN_ID},
    [NAME] = {"name", N_("Event"), WEFT_COLUMN_TEXT},
    [FIELDS] = {"fields", N_("Fields"), WEFT_COLUMN_TEXT},
};

static gboolean
print_events(WeftQuery *query, guint64 first_row, guint64 n_rows, GError **error)
{
    gboolean has_one_trace = weft_experiment_get_n_traces(query->experiment) == 1;
    WeftRowShape shape = {columns, N_COLUMNS, .for_programs = has_one_trace ? 1 << TRACE : 0, .verbatim = 1 << FIELDS};

    /* They come in that order, and so need not be held in memory. */
    if (query->print.sort != NULL && g_strv_contains((const char *[]){"time", "time_ns", NULL}, query->print.sort))
        query->print.sort = NULL;

    g_autoptr(WeftPrinter) printer = weft_printer_new(&query->print, &shape, weft_query_get_time_style(query), error);
    g_autoptr(WeftEventList) list = weft_event_list_new(query->experiment, first_row);
    g_autoptr(GString) fields = g_string_new(NULL);
    WeftListedEvent listed;

    if (printer == NULL)
        return FALSE;
    for (guint64 i = 0; i < n_rows && weft_event_list_next(list, &listed); i++) {
        if (query->print.format == WEFT_FORMAT_TEXT)
            weft_event_append_text(&listed.event, g_string_truncate(fields, 0), 0);
        else
            weft_event_append_json(&listed.event, g_string_truncate(fields, 0));

        WeftTableCell cells[N_COLUMNS] = {
            [TIME] = weft_table_integer(listed.time_ns),
            [TRACE] = weft_table_text(listed.trace->name),
            [CPU] = listed.event.cpu != WEFT_NO_CPU ? weft_table_integer(listed.event.cpu) : weft_table_null(),
            [NAME] = weft_table_text(listed.event.class->name),
            [FIELDS] = weft_table_text(fields->str),
        };

        if (!weft_printer_add(printer, cells))
            break;
    }
    return weft_printer_finish(printer, NULL, error);
}

gboolean
weft_command_events(WeftInvocation *invocation, GError **error)
{
    g_autoptr(WeftQuery) query = weft_query_new(invocation, NULL, error);

    if (query == NULL)
        return FALSE;

    guint64 first_row = weft_event_list_count_before(query->experiment, query->range.start_ns);
    guint64 n_rows = weft_event_list_count_before(query->experiment, query->range.end_ns) - first_row;

    if (invocation->values[WEFT_OPTION_COUNT] == NULL)
        return print_events(query, first_row, n_rows, error);

    g_autofree char *count = g_strdup_printf("%" G_GUINT64_FORMAT "\n", MIN(n_rows, query->print.limit));

    return weft_output_write(query->print.path, count, error);
}
