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

    return table != NULL && weft_query_print_table(query, table, error);
}
