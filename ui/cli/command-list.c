#include "commands.h"

#include "event-needs.h"
#include "query.h"
#include "text.h"

#include <glib/gi18n.h>

enum {
    NAME,
    KIND,
    ANALYSIS,
    AVAILABLE,
    DESCRIPTION,
    MISSING,
    N_COLUMNS
};

static const WeftTableColumn columns[N_COLUMNS] = {
    [NAME] = {"name", N_("Name"), WEFT_COLUMN_TEXT},
    [KIND] = {"kind", N_("Kind"), WEFT_COLUMN_TEXT},
    [ANALYSIS] = {"analysis", N_("Analysis"), WEFT_COLUMN_TEXT},
    [AVAILABLE] = {"available", N_("Available"), WEFT_COLUMN_FLAG},
    [DESCRIPTION] = {"description", N_("Description"), WEFT_COLUMN_TEXT},
    [MISSING] = {"missing", N_("Missing"), WEFT_COLUMN_TEXT},
};

/* What is not on offer for one reason. */
typedef struct {
    char *reason;
    GPtrArray *ids;
} Lack;

static void
lack_clear(gpointer data)
{
    g_free(((Lack *)data)->reason);
    g_ptr_array_unref(((Lack *)data)->ids);
}

/* "waits" speaks for itself and for "waits-stats". */
static gboolean
speaks_for(gconstpointer listed, gconstpointer id)
{
    const char *rest = g_str_has_prefix(id, listed) ? (const char *)id + strlen(listed) : NULL;

    return rest != NULL && (*rest == '\0' || *rest == '-');
}

static void
note_lack(GArray *lacks, const char *id, const char *reason)
{
    guint index = 0;

    while (index < lacks->len && !g_str_equal(g_array_index(lacks, Lack, index).reason, reason))
        index++;
    if (index == lacks->len)
        g_array_append_vals(lacks, &(Lack){g_strdup(reason), g_ptr_array_new()}, 1);
    if (!g_ptr_array_find_with_equal_func(g_array_index(lacks, Lack, index).ids, id, speaks_for, NULL))
        g_ptr_array_add(g_array_index(lacks, Lack, index).ids, (char *)id);
}

static gboolean
lacks_for(const WeftOutput *output, const WeftExperiment *experiment, const char *reason)
{
    g_autoptr(GError) missing = NULL;

    return !weft_output_check(output, experiment, &missing) && g_str_equal(missing->message, reason);
}

/* Where a view and a table share @id, it is followed by the kinds that are not on offer for @reason. */
static void
append_name(GString *text, const WeftExperiment *experiment, const char *id, const char *reason)
{
    const WeftCatalog *catalog = weft_experiment_get_catalog(experiment);
    const WeftOutput *view = weft_catalog_find_view(catalog, id);
    const WeftOutput *table = weft_catalog_find_table(catalog, id);

    weft_text_append_printable(text, id);
    if (view == NULL || table == NULL)
        return;
    g_string_append_printf(text, " (%s)",
                           !lacks_for(view, experiment, reason)    ? _("table")
                           : !lacks_for(table, experiment, reason) ? _("view")
                                                                   : _("view and table"));
}

/* In text, what is not on offer has no row but is named below them, with each reason said once. */
static char *
dup_reasons(const WeftExperiment *experiment)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GArray) lacks = g_array_new(FALSE, FALSE, sizeof(Lack));

    g_array_set_clear_func(lacks, lack_clear);
    for (const WeftOutput *const *output = weft_catalog_get_outputs(weft_experiment_get_catalog(experiment));
         *output != NULL; output++) {
        g_autoptr(GError) missing = NULL;

        if (!weft_output_check(*output, experiment, &missing))
            note_lack(lacks, (*output)->id, missing->message);
    }
    for (guint i = 0; i < lacks->len; i++) {
        const Lack *lack = &g_array_index(lacks, Lack, i);
        g_autofree char *gist = weft_event_needs_dup_gist(lack->reason);

        g_string_append_printf(text, "%s  ", i == 0 ? _("\nNot on offer:\n") : "");
        for (guint k = 0; k < lack->ids->len; k++)
            append_name(g_string_append(text, k > 0 ? ", " : ""), experiment, lack->ids->pdata[k], lack->reason);
        weft_text_append_printable(g_string_append(text, "\n    "), gist);
        if (lack->reason[strlen(gist)] != '\0')
            weft_text_append_printable(g_string_append(text, "\n   "), lack->reason + strlen(gist));
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

static gboolean
print_output(const WeftOutput *output, const WeftQuery *query, WeftPrinter *printer)
{
    g_autoptr(GError) missing = NULL;
    gboolean is_available = weft_output_check(output, query->experiment, &missing);
    WeftTableCell cells[N_COLUMNS] = {
        [NAME] = weft_table_text(output->id),
        [KIND] = weft_table_text(output->kind == WEFT_OUTPUT_TABLE ? "table" : "view"),
        [ANALYSIS] = weft_table_text(weft_output_get_source_id(output)),
        [AVAILABLE] = weft_table_integer(is_available),
        [DESCRIPTION] = weft_table_text(_(output->description)),
        [MISSING] = weft_table_text(is_available ? NULL : missing->message),
    };

    return (!is_available && query->print.format == WEFT_FORMAT_TEXT) || weft_printer_add(printer, cells);
}

static int
compare_views_first(gconstpointer a, gconstpointer b)
{
    return ((*(const WeftOutput *const *)a)->kind == WEFT_OUTPUT_TABLE) -
           ((*(const WeftOutput *const *)b)->kind == WEFT_OUTPUT_TABLE);
}

gboolean
weft_command_list(WeftInvocation *invocation, GError **error)
{
    static const WeftRowShape shape = {columns, N_COLUMNS, .for_programs = 1 << AVAILABLE | 1 << MISSING};
    g_autoptr(WeftQuery) query = weft_query_new(invocation, NULL, error);
    g_autoptr(WeftPrinter) printer =
        query != NULL ? weft_printer_new(&query->print, &shape, WEFT_TIME_SECONDS, error) : NULL;

    if (printer == NULL)
        return FALSE;

    g_autofree char *reasons = dup_reasons(query->experiment);
    g_autoptr(GPtrArray) outputs = g_ptr_array_new();

    for (const WeftOutput *const *output = weft_catalog_get_outputs(invocation->catalog); *output != NULL; output++)
        g_ptr_array_add(outputs, (gpointer)*output);
    if (query->print.format == WEFT_FORMAT_TEXT)
        g_ptr_array_sort(outputs, compare_views_first);
    for (guint i = 0; i < outputs->len; i++) {
        if (!print_output(outputs->pdata[i], query, printer))
            break;
    }
    return weft_printer_finish(printer, reasons, error);
}
