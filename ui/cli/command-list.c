#include "commands.h"

#include "query.h"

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

/* In text, what is missing is said once an analysis, below the rows. */
static char *
dup_reasons(const WeftExperiment *experiment)
{
    GString *text = g_string_new(NULL);

    for (const WeftAnalysis *const *analysis = weft_catalog_get_analyses(weft_experiment_get_catalog(experiment));
         *analysis != NULL; analysis++) {
        g_autoptr(GError) missing = NULL;

        if (!weft_analysis_check(*analysis, experiment, &missing))
            g_string_append_printf(text, _("\nThe %s analysis has nothing to read. %s\n"), (*analysis)->id,
                                   missing->message);
    }
    return g_string_free(text, FALSE);
}

static gboolean
print_output(const WeftOutput *output, const WeftExperiment *experiment, WeftPrinter *printer)
{
    g_autoptr(GError) missing = NULL;
    gboolean is_available = weft_output_check(output, experiment, &missing);
    WeftTableCell cells[N_COLUMNS] = {
        [NAME] = weft_table_text(output->id),
        [KIND] = weft_table_text(output->kind == WEFT_OUTPUT_TABLE ? "table" : "view"),
        [ANALYSIS] = weft_table_text(weft_output_get_source_id(output)),
        [AVAILABLE] = weft_table_integer(is_available),
        [DESCRIPTION] = weft_table_text(_(output->description)),
        [MISSING] = weft_table_text(is_available ? NULL : missing->message),
    };

    return weft_printer_add(printer, cells);
}

gboolean
weft_command_list(WeftInvocation *invocation, GError **error)
{
    static const WeftRowShape shape = {columns, N_COLUMNS, .for_programs = 1 << MISSING};
    g_autoptr(WeftQuery) query = weft_query_new(invocation, NULL, error);
    g_autoptr(WeftPrinter) printer =
        query != NULL ? weft_printer_new(&query->print, &shape, WEFT_TIME_SECONDS, error) : NULL;

    if (printer == NULL)
        return FALSE;

    g_autofree char *reasons = dup_reasons(query->experiment);
    const WeftOutput *const *output = weft_catalog_get_outputs(invocation->catalog);

    while (*output != NULL && print_output(*output, query->experiment, printer))
        output++;
    return weft_printer_finish(printer, reasons, error);
}
