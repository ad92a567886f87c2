#include "commands.h"

#include "folded-output.h"
#include "query.h"

gboolean
weft_command_table(WeftInvocation *invocation, GError **error)
{
    const WeftOutput *output =
        weft_query_choose_output(invocation->catalog, weft_invocation_shift(invocation), TRUE, error);

    if (output != NULL && weft_folded_output_is_wanted(invocation))
        return weft_folded_output_print(invocation, output, error);
    output = weft_query_apply_settings(invocation, output, error);
    if (output == NULL)
        return FALSE;

    g_autoptr(WeftQuery) query = weft_query_new_for_outputs(invocation, (const WeftOutput *[]){output, NULL}, error);

    if (query == NULL)
        return FALSE;

    g_autoptr(WeftTable) table =
        weft_filter_option_build_table(query->filter, output, query->experiment, query->range, error);
    WeftRowShape shape = {0};

    if (table == NULL)
        return FALSE;
    shape.columns = weft_table_get_columns(table, &shape.n_columns);

    /* With one host, people are spared a column that is the same all the way down. */
    for (guint i = 0; i < MIN(shape.n_columns, 32) && weft_experiment_get_n_hosts(query->experiment) == 1; i++)
        shape.for_programs |= (guint32)g_str_equal(shape.columns[i].name, "host") << i;

    g_autoptr(WeftPrinter) printer = weft_printer_new(&query->print, &shape, weft_query_get_time_style(query), error);

    if (printer == NULL)
        return FALSE;
    weft_printer_presort(printer, table);
    for (guint i = 0; i < weft_table_get_n_rows(table); i++) {
        if (!weft_printer_add(printer, weft_table_get_row(table, i)))
            break;
    }
    return weft_printer_finish(printer, NULL, error);
}
