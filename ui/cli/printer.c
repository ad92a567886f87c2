#include "printer.h"

#include "output-stream.h"
#include "paths.h"
#include "progress-report.h"
#include "units.h"
#include "usage.h"

#include <glib/gi18n.h>

/* Sorting is done in memory. With a limit, the rows that are out of the running are dropped now and then. */
#define MAX_SORTED_ROWS 4000000
#define MIN_ROWS_TO_PRUNE 65536

#define ROWS_PER_REPORT 32768

struct WeftPrinter {
    WeftRowShape shape;
    guint64 limit;
    gboolean is_text;
    gboolean is_sorted;
    gboolean is_descending;
    guint sort_column;
    WeftOutputStream *stream;
    WeftRowFormat *format;
    WeftTable *held; /* rows that wait to be sorted or measured; NULL once printing has begun */
    guint64 n_printed;
    guint64 n_expected; /* 0 unless reports are wanted */
    gboolean has_overflowed;
};

gboolean
weft_print_options_init(WeftPrintOptions *self, const WeftInvocation *invocation, GError **error)
{
    static const char *const formats[] = {"text", "csv", "json", NULL};
    const char *format = weft_invocation_get(invocation, WEFT_OPTION_FORMAT);
    const char *limit = weft_invocation_get(invocation, WEFT_OPTION_LIMIT);
    const char *path = weft_invocation_get(invocation, WEFT_OPTION_OUTPUT);
    g_autofree char *ending = weft_path_dup_ending(path);
    guint index;

    if (format == NULL)
        format = g_strv_contains(formats, ending) ? ending : "text";
    if (!weft_usage_choose(_("format"), format, formats, &index, error))
        return FALSE;
    *self = (WeftPrintOptions){index, path, G_MAXUINT64, weft_invocation_get(invocation, WEFT_OPTION_SORT)};
    if (limit != NULL && !g_ascii_string_to_unsigned(limit, 10, 0, G_MAXUINT64, &self->limit, NULL))
        return weft_usage_fail(error, _("--limit needs a number of rows, not “%s”"), limit);
    return path == NULL || g_str_equal(path, "-") || weft_output_file_check(path, error);
}

/* Text shows titles, so "Running" and "running" will do for running_ns. */
static gboolean
is_called(const WeftTableColumn *column, const char *typed)
{
    g_autofree char *with_unit = g_strconcat(typed, "_ns", NULL);

    return g_ascii_strcasecmp(typed, column->name) == 0 || g_ascii_strcasecmp(with_unit, column->name) == 0 ||
           g_ascii_strcasecmp(typed, _(column->title)) == 0;
}

static gboolean
choose_order(WeftPrinter *self, const char *typed, GError **error)
{
    g_autofree const char **names = g_new0(const char *, self->shape.n_columns + 1);
    g_autofree char *name = g_strdup(typed + (*typed == '-'));
    char *direction = strrchr(name, ':');

    self->is_sorted = TRUE;
    self->is_descending = *typed == '-' || g_strcmp0(direction, ":desc") == 0;
    if (g_strcmp0(direction, ":desc") == 0 || g_strcmp0(direction, ":asc") == 0)
        *direction = '\0';

    const char *meant = name;

    for (guint i = self->shape.n_columns; i-- > 0;) {
        names[i] = self->shape.columns[i].name;
        meant = is_called(&self->shape.columns[i], name) ? names[i] : meant;
    }
    if (!weft_usage_choose(_("column"), g_strv_contains(names, name) ? name : meant, names, &self->sort_column, error))
        return FALSE;
    if (self->sort_column < 32 && (self->shape.verbatim & 1u << self->sort_column) != 0)
        return weft_usage_fail(error, _("cannot sort by “%s”, whose values are of different kinds"), name);
    return TRUE;
}

WeftPrinter *
weft_printer_new(const WeftPrintOptions *options, const WeftRowShape *shape, WeftTimeStyle time_style, GError **error)
{
    g_autoptr(WeftPrinter) self = g_new0(WeftPrinter, 1);

    self->shape = *shape;
    self->limit = options->limit;
    self->is_text = options->format == WEFT_FORMAT_TEXT;
    self->stream = weft_output_stream_new(options->path);
    self->format = weft_row_format_new(options->format, shape, time_style, self->stream->buffer);
    self->held = weft_table_new(shape->columns, shape->n_columns);
    if (options->sort != NULL && !choose_order(self, options->sort, error))
        return NULL;
    return g_steal_pointer(&self);
}

void
weft_printer_free(WeftPrinter *self)
{
    g_clear_pointer(&self->held, weft_table_free);
    weft_row_format_free(self->format);
    weft_output_stream_free(self->stream);
    g_free(self);
}

/* For when all rows to come are those of @table, in its order: sorts it, so that none need be held. */
static void
presort(WeftPrinter *self, WeftTable *table)
{
    if (self->is_sorted)
        weft_table_sort(table, self->sort_column, self->is_descending);
    self->is_sorted = FALSE;
    weft_printer_expect(self, weft_table_get_n_rows(table));
}

void
weft_printer_expect(WeftPrinter *self, guint64 n_rows)
{
    self->n_expected = weft_progress_reports_are_wanted() ? MIN(n_rows, self->limit) : 0;
}

static gboolean
print_row(WeftPrinter *self, const WeftTableCell *cells)
{
    if (self->n_expected > 0 && self->n_printed % ROWS_PER_REPORT == 0)
        weft_progress_report_send((WeftProgressReport){TRUE, (int)(self->n_printed * 1000 / self->n_expected)});
    weft_row_format_add(self->format, cells);
    return weft_output_stream_drain(self->stream) && ++self->n_printed < self->limit;
}

static gboolean
print_held(WeftPrinter *self)
{
    g_autoptr(WeftTable) rows = g_steal_pointer(&self->held);
    guint n_rows = (guint)MIN(weft_table_get_n_rows(rows), self->limit);
    gboolean wants_more = self->limit > 0;

    if (self->is_sorted)
        weft_table_sort(rows, self->sort_column, self->is_descending);
    for (guint i = 0; i < n_rows; i++)
        weft_row_format_measure(self->format, weft_table_get_row(rows, i));
    weft_row_format_begin(self->format);
    for (guint i = 0; i < n_rows && wants_more; i++)
        wants_more = print_row(self, weft_table_get_row(rows, i));
    return wants_more;
}

static void
prune_held(WeftPrinter *self)
{
    g_autoptr(WeftTable) rows = self->held;

    weft_table_sort(rows, self->sort_column, self->is_descending);
    self->held = weft_table_new(self->shape.columns, self->shape.n_columns);
    for (guint i = 0; i < self->limit; i++)
        weft_table_append(self->held, weft_table_get_row(rows, i));
}

gboolean
weft_printer_add(WeftPrinter *self, const WeftTableCell *cells)
{
    if (self->held == NULL)
        return print_row(self, cells);
    weft_table_append(self->held, cells);

    guint n_held = weft_table_get_n_rows(self->held);

    if (!self->is_sorted)
        return (self->is_text && n_held < MIN(WEFT_PRINTER_MEASURED_ROWS, self->limit)) || print_held(self);
    if (n_held >= MIN_ROWS_TO_PRUNE && n_held / 2 >= self->limit)
        prune_held(self);
    self->has_overflowed = weft_table_get_n_rows(self->held) > MAX_SORTED_ROWS;
    return !self->has_overflowed;
}

gboolean
weft_printer_finish(WeftPrinter *self, const char *footer, GError **error)
{
    if (self->has_overflowed) {
        g_autofree char *most = weft_format_count(MAX_SORTED_ROWS);

        return weft_usage_fail(error, _("cannot sort more than %s rows; add --limit, or --from and --to"), most);
    }
    if (self->held != NULL)
        print_held(self);
    weft_row_format_end(self->format);
    if (self->is_text && footer != NULL)
        g_string_append(self->stream->buffer, footer);
    return weft_output_stream_close(self->stream, error);
}

gboolean
weft_print_table(const WeftPrintOptions *options, WeftTable *table, const WeftExperiment *experiment,
                 WeftTimeStyle time_style, GError **error)
{
    WeftRowShape shape = {0};

    shape.columns = weft_table_get_columns(table, &shape.n_columns);
    for (guint i = 0; i < MIN(shape.n_columns, 32); i++)
        shape.for_programs |=
            (guint32)(experiment != NULL ? !weft_experiment_shows_column(experiment, &shape.columns[i])
                                         : shape.columns[i].is_for_programs)
            << i;

    g_autoptr(WeftPrinter) printer = weft_printer_new(options, &shape, time_style, error);

    if (printer == NULL)
        return FALSE;
    presort(printer, table);
    for (guint i = 0; i < weft_table_get_n_rows(table); i++) {
        if (!weft_printer_add(printer, weft_table_get_row(table, i)))
            break;
    }
    return weft_printer_finish(printer, NULL, error);
}
