#include "commands.h"

#include "console.h"
#include "each-trace.h"
#include "errors.h"
#include "filter-text.h"
#include "sql/sql-query.h"
#include "symbol-options.h"
#include "text.h"
#include "usage.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

#define MAX_QUERY_BYTES (1 << 20)

static char *
read_standard_input(GError **error)
{
    g_autofree char *bytes = g_malloc(MAX_QUERY_BYTES + 1);
    gsize size = fread(bytes, 1, MAX_QUERY_BYTES + 1, stdin);

    if (ferror(stdin))
        weft_error_set_from_errno(error, errno, _("standard input"));
    else if (size > MAX_QUERY_BYTES || memchr(bytes, '\0', size) != NULL)
        weft_usage_fail(error, _("a query is UTF-8 text of up to 1 MiB"));
    else
        return g_strndup(bytes, size);
    return NULL;
}

/* Shows the line that a mistake is on. Takes @cause. */
static void
fail_at(const char *text, WeftFilterSpan place, GError *cause, GError **error)
{
    if (place.end == 0 || !g_error_matches(cause, WEFT_ERROR, WEFT_ERROR_BAD_USAGE)) {
        g_propagate_error(error, cause);
        return;
    }

    gsize first = 0;
    guint number = 1;

    for (gsize i = 0; i < place.start; i++) {
        number += text[i] == '\n';
        first = text[i] == '\n' ? i + 1 : first;
    }

    g_autofree char *line =
        g_strdelimit(g_strndup(text + first, strcspn(text + place.start, "\r\n") + place.start - first), "\t", ' ');
    g_autofree char *pointer =
        weft_filter_dup_pointer(line, (WeftFilterSpan){place.start - first, MIN(place.end - first, strlen(line))});
    g_auto(GStrv) lines = g_strsplit(pointer, "\n", 2);
    g_autofree char *message = weft_text_dup_printable(cause->message);

    g_set_error(error, WEFT_FILTER_OPTION_ERROR, 0, _("query, line %u: %s\n  %s\n  %s"), number, message, lines[0],
                lines[1]);
    g_error_free(cause);
}

static WeftSqlQuery *
prepare(const WeftInvocation *invocation, const char *text, WeftQuery **query, GError **error)
{
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(WeftSymbolPlaces) places = weft_symbol_options_read(invocation, error);
    GHashTable *settings = places != NULL ? weft_query_read_settings(invocation, error) : NULL;

    if (settings == NULL)
        return NULL;
    weft_catalog_keep(invocation->catalog, settings, (GDestroyNotify)g_hash_table_unref);
    weft_sql_add_analyses(text, invocation->catalog, analyses);
    *query = weft_query_new_lenient(invocation, (const WeftAnalysis *const *)analyses->pdata, error);
    if (*query == NULL)
        return NULL;
    weft_symbol_options_apply(g_steal_pointer(&places), (*query)->experiment);

    WeftFilterSpan place;
    GError *cause = NULL;
    WeftSqlQuery *sql =
        weft_sql_query_new(&(WeftSqlRequest){text, (*query)->experiment, (*query)->range, settings}, &place, &cause);

    if (sql == NULL)
        fail_at(text, place, cause, error);
    return sql;
}

static void
print_warnings(const WeftInvocation *invocation, const WeftSqlQuery *sql)
{
    for (const char *const *warning = weft_sql_query_get_warnings(sql); *warning != NULL; warning++)
        weft_query_warn(invocation, *warning);
}

static WeftTable *
make_table(const WeftInvocation *invocation, const char *text, WeftQuery **query, GError **error)
{
    g_autoptr(WeftSqlQuery) sql = prepare(invocation, text, query, error);
    WeftTable *table = sql != NULL
                           ? weft_sql_query_read_table(sql, G_MAXINT, (*query)->print.format == WEFT_FORMAT_TEXT, error)
                           : NULL;

    if (table != NULL)
        print_warnings(invocation, sql);
    return table;
}

/* A stretch at a time, since a column of text is aligned by its kind. The printer has let go of the first stretch
 * before the kinds change for the next. */
static gboolean
add_stretches(WeftSqlQuery *sql, WeftTableColumn *columns, guint64 limit, WeftPrinter *printer, GError **error)
{
    for (guint n_rows = WEFT_PRINTER_MEASURED_ROWS; n_rows == WEFT_PRINTER_MEASURED_ROWS; limit -= n_rows) {
        g_autoptr(WeftTable) table = weft_sql_query_read_table(sql, (guint)MIN(n_rows, limit), TRUE, error);
        guint n_columns;

        if (table == NULL)
            return FALSE;

        const WeftTableColumn *own = weft_table_get_columns(table, &n_columns);

        n_rows = weft_table_get_n_rows(table);
        for (guint i = 0; i < n_columns && n_rows > 0; i++)
            columns[i].kind = own[i].kind;
        for (guint row = 0; row < n_rows; row++) {
            if (!weft_printer_add(printer, weft_table_get_row(table, row)))
                return TRUE;
        }
    }
    return TRUE;
}

static gboolean
add_rows(WeftSqlQuery *sql, WeftPrinter *printer, GError **error)
{
    const WeftTableCell *cells;

    while (weft_sql_query_step(sql, &cells, error)) {
        if (cells == NULL || !weft_printer_add(printer, cells))
            return TRUE;
    }
    return FALSE;
}

static gboolean
stream_rows(const WeftInvocation *invocation, const char *text, GError **error)
{
    g_autoptr(WeftQuery) query = NULL;
    g_autoptr(WeftSqlQuery) sql = prepare(invocation, text, &query, error);
    WeftRowShape shape = {0};

    if (sql == NULL)
        return FALSE;

    const WeftTableColumn *own = weft_sql_query_get_columns(sql, &shape.n_columns);
    g_autofree WeftTableColumn *copies = g_memdup2(own, shape.n_columns * sizeof *own);
    gboolean is_text = query->print.format == WEFT_FORMAT_TEXT;

    shape.columns = is_text ? copies : own;

    g_autoptr(WeftPrinter) printer = weft_printer_new(&query->print, &shape, weft_query_get_time_style(query), error);

    if (!(is_text ? add_stretches(sql, copies, query->print.limit, printer, error) : add_rows(sql, printer, error)))
        return FALSE;
    print_warnings(invocation, sql);
    return weft_printer_finish(printer, NULL, error);
}

gboolean
weft_command_sql(WeftInvocation *invocation, GError **error)
{
    const char *typed = weft_invocation_shift(invocation);

    if (typed == NULL || (strpbrk(typed, " \t\n") == NULL && g_file_test(typed, G_FILE_TEST_EXISTS)))
        return weft_usage_fail(error,
                               _("which query? Try 'SELECT * FROM tables', or - to read it from standard input"));

    g_autofree char *text = g_str_equal(typed, "-") ? read_standard_input(error) : g_strdup(typed);

    if (text == NULL)
        return FALSE;
    if (invocation->values[WEFT_OPTION_EACH] != NULL)
        return weft_each_trace_print(invocation, text, make_table, error);
    if (invocation->values[WEFT_OPTION_SORT] == NULL)
        return stream_rows(invocation, text, error);

    g_autoptr(WeftQuery) query = NULL;
    g_autoptr(WeftTable) table = make_table(invocation, text, &query, error);

    return table != NULL && weft_print_table(&query->print, table, NULL, weft_query_get_time_style(query), error);
}
