#include "commands.h"

#include "each-trace.h"
#include "folded-output.h"

static WeftTable *
make_table(const WeftInvocation *invocation, const char *name, WeftQuery **query, GError **error)
{
    const WeftOutput *output =
        weft_query_apply_settings(invocation, weft_catalog_find_table(invocation->catalog, name), error);

    *query =
        output != NULL ? weft_query_new_for_outputs(invocation, (const WeftOutput *[]){output, NULL}, error) : NULL;
    if (*query == NULL)
        return NULL;
    return weft_filter_option_build_table((*query)->filter, output, (*query)->experiment, (*query)->range, error);
}

gboolean
weft_command_table(WeftInvocation *invocation, GError **error)
{
    const WeftOutput *output =
        weft_query_choose_output(invocation->catalog, weft_invocation_shift(invocation), TRUE, error);

    if (output == NULL)
        return FALSE;
    if (invocation->values[WEFT_OPTION_EACH] != NULL)
        return weft_query_apply_settings(invocation, output, error) != NULL &&
               weft_each_trace_print(invocation, output->id, make_table, error);
    if (weft_folded_output_is_wanted(invocation))
        return weft_folded_output_print(invocation, output, error);

    g_autoptr(WeftQuery) query = NULL;
    g_autoptr(WeftTable) table = make_table(invocation, output->id, &query, error);

    return table != NULL && weft_query_print_table(query, table, error);
}
