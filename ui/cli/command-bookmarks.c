#include "commands.h"

#include "printer.h"
#include "usage.h"
#include "workspace-file.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
    {"name", N_("Name"), WEFT_COLUMN_TEXT},  {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
    {"end_ns", N_("End"), WEFT_COLUMN_TIME}, {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
    {"note", N_("Note"), WEFT_COLUMN_TEXT},
};

static gboolean
print_bookmark(WeftPrinter *printer, const WeftNode *bookmark)
{
    WeftRange range = weft_node_get_range(bookmark);
    WeftTableCell cells[G_N_ELEMENTS(columns)] = {
        weft_table_text(weft_node_get_text(bookmark, "name", NULL)),
        weft_table_integer(range.start_ns),
        weft_table_integer(range.end_ns),
        weft_table_integer(weft_range_length(range)),
        weft_table_text(weft_node_get_text(bookmark, "note", NULL)),
    };

    return weft_printer_add(printer, cells);
}

/* It reads no trace, so the notes can be had without them. */
gboolean
weft_command_bookmarks(WeftInvocation *invocation, GError **error)
{
    WeftPrintOptions options;

    if (invocation->operands->len != 1 || !weft_path_is_workspace(invocation->operands->pdata[0]))
        return weft_usage_fail(error, _("give one workspace, as in “weft bookmarks run.weft”"));
    if (!weft_print_options_init(&options, invocation, error))
        return FALSE;

    g_autoptr(WeftWorkspace) workspace = weft_workspace_read(invocation->operands->pdata[0], error);

    if (workspace == NULL)
        return FALSE;

    const WeftNode *bookmarks = weft_workspace_get_bookmarks(workspace);
    gboolean has_dates = weft_node_get_range(weft_node_at(bookmarks, 0)).start_ns >= WEFT_EARLIEST_WALL_CLOCK_NS;
    WeftRowShape shape = {columns, G_N_ELEMENTS(columns)};
    g_autoptr(WeftPrinter) printer =
        weft_printer_new(&options, &shape, has_dates ? WEFT_TIME_DATE_AND_TIME : WEFT_TIME_SECONDS, error);

    if (printer == NULL)
        return FALSE;
    for (guint i = 0; i < weft_node_count(bookmarks); i++) {
        if (!print_bookmark(printer, weft_node_at(bookmarks, i)))
            break;
    }
    return weft_printer_finish(printer, NULL, error);
}
