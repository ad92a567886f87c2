#include "html.h"

#include "output.h"
#include "table-row.h"
#include "units.h"

#include <glib/gi18n.h>

/* The policy forbids scripts and any other file, should a mistake let markup through. */
#define POLICY "default-src 'none'; img-src data:; style-src 'unsafe-inline'"

static const char style[] =
    "body { max-width: 1120px; margin: 2em auto; padding: 0 1.2em; font: 15px/1.45 system-ui, sans-serif;"
    " color: #1d1f23; background: #fff }\n"
    "h1 { margin-bottom: 0; overflow-wrap: anywhere } h2 { margin: 2em 0 .4em; padding-top: .8em;"
    " border-top: 1px solid #dcdde0 }\n"
    "h2 small, .dim, caption { color: #5e636b; font-weight: normal } h2 small { margin-left: .5em }\n"
    "a { color: #1a5fb4; text-decoration: none } a:hover { text-decoration: underline }\n"
    "img { display: block; max-width: 100%; margin: 1em 0; border: 1px solid #dcdde0; box-sizing: border-box }\n"
    ".advice, .warning { padding: .5em .8em; border-left: 3px solid #3584e4; background: #f0f5fc }\n"
    ".warning { border-color: #e5a50a; background: #fdf6e4 }\n"
    ".scroll { margin: 1em 0; overflow-x: auto } table { border-collapse: collapse; font-size: 13px }\n"
    "caption { padding: .2em .6em; text-align: left; white-space: nowrap }\n"
    "th, td { padding: .25em .6em; border-bottom: 1px solid #e8e9eb; text-align: left; white-space: nowrap }\n"
    "th { background: #f5f5f6 } .number { text-align: right; font-variant-numeric: tabular-nums }\n"
    ".ranking { width: 100%; font-size: inherit } .ranking td { vertical-align: top }"
    " .ranking td:last-child { white-space: normal }\n"
    "@media print { section { break-inside: avoid } th, td { white-space: normal } }\n";

void
weft_html_printf(GString *out, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);

    va_end(arguments);
    g_string_append(out, markup);
}

void
weft_html_begin(GString *out, const char *title)
{
    /* Translators: the code of your language, for the report's page. */
    weft_html_printf(out, "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n",
                     C_("language", "en"));
    g_string_append(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    weft_html_printf(out, "<title>%s</title>\n", title);
    g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", style);
}

void
weft_html_end(GString *out)
{
    g_string_append(out, "</body>\n</html>\n");
}

void
weft_html_add_picture(GString *out, GBytes *png, guint width_px, const char *description)
{
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));

    weft_html_printf(out, "<img width=\"%u\" alt=\"%s\" src=\"data:image/png;base64,", width_px, description);
    g_string_append(g_string_append(out, encoded), "\">\n");
}

char *
weft_html_dup_offset(const WeftExperiment *experiment, gint64 time_ns)
{
    return g_strdup_printf("%+.6f s",
                           (double)(time_ns - weft_experiment_get_range(experiment).start_ns) / WEFT_NS_PER_S);
}

static char *
dup_cell(WeftColumnKind kind, WeftTableCell cell, const WeftExperiment *experiment)
{
    if (kind == WEFT_COLUMN_TIME && !cell.is_null)
        return weft_html_dup_offset(experiment, cell.integer);
    return weft_table_cell_format(kind, cell);
}

static const char *
get_class(const WeftTableColumn *column)
{
    return column->kind == WEFT_COLUMN_TEXT || column->kind == WEFT_COLUMN_FLAG ? "text" : "number";
}

/* One with nothing in those rows would only make the table wider. */
static gboolean
is_shown(const WeftTable *table, guint column, guint n_rows, const WeftExperiment *experiment)
{
    guint n_columns, row = 0;
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);

    while (row < n_rows && weft_table_get_cell(table, row, column).is_null)
        row++;
    return row < n_rows && weft_experiment_shows_column(experiment, &columns[column]);
}

void
weft_html_add_table(GString *out, const WeftTable *table, const char *caption, guint max_rows,
                    const WeftExperiment *experiment)
{
    guint n_columns, n_rows = MIN(weft_table_get_n_rows(table), max_rows);
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);
    g_autofree gboolean *shown = g_new(gboolean, n_columns);
    g_autofree char *count = weft_format_count(weft_table_get_n_rows(table));
    g_autofree char *cut = g_strdup_printf(_("%s: the first %u of %s rows"), caption, n_rows, count);

    if (n_rows == 0)
        return;
    weft_html_printf(out, "<div class=\"scroll\"><table>\n<caption>%s</caption>\n<tr>",
                     n_rows < weft_table_get_n_rows(table) ? cut : caption);
    for (guint i = 0; i < n_columns; i++) {
        shown[i] = is_shown(table, i, n_rows, experiment);
        if (shown[i])
            weft_html_printf(out, "<th class=\"%s\">%s</th>", get_class(&columns[i]), _(columns[i].title));
    }
    for (guint row = 0; row < n_rows; row++) {
        g_string_append(out, "</tr>\n<tr>");
        for (guint i = 0; i < n_columns; i++) {
            g_autofree char *text =
                shown[i] ? dup_cell(columns[i].kind, weft_table_get_cell(table, row, i), experiment) : NULL;

            if (text != NULL)
                weft_html_printf(out, "<td class=\"%s\">%s</td>", get_class(&columns[i]), text);
        }
    }
    g_string_append(out, "</tr>\n</table></div>\n");
}
