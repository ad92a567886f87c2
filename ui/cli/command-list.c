#include "commands.h"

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
        g_array_append_vals(lacks, &(Lack){g_strdup(reason), g_ptr_array_new_null_terminated(1, NULL, TRUE)}, 1);
    if (!g_ptr_array_find_with_equal_func(g_array_index(lacks, Lack, index).ids, id, speaks_for, NULL))
        g_ptr_array_add(g_array_index(lacks, Lack, index).ids, (char *)id);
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
        g_autofree char *ids = g_strjoinv(", ", (char **)g_array_index(lacks, Lack, i).ids->pdata);

        g_string_append_printf(text, "%s  ", i == 0 ? _("\nNot on offer:\n") : "");
        weft_text_append_printable(text, ids);
        weft_text_append_printable(g_string_append(text, "\n    "), g_array_index(lacks, Lack, i).reason);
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
    const WeftOutput *const *output = weft_catalog_get_outputs(invocation->catalog);

    while (*output != NULL && print_output(*output, query, printer))
        output++;
    return weft_printer_finish(printer, reasons, error);
}
