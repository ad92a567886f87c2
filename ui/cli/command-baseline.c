#include "commands.h"

#include "behaviour/behaviour-outputs.h"
#include "console.h"
#include "output-stream.h"
#include "query.h"

gboolean
weft_command_baseline(WeftInvocation *invocation, GError **error)
{
    const WeftOutput *output = weft_query_apply_settings(invocation, &weft_ngrams_output, error);
    g_autoptr(WeftQuery) query =
        output != NULL ? weft_query_new_for_outputs(invocation, (const WeftOutput *[]){output, NULL}, error) : NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text =
        query != NULL ? weft_output_learn_baseline(output, query->experiment, query->range, warnings, error) : NULL;

    for (guint i = 0; i < warnings->len; i++)
        weft_console_warn(warnings->pdata[i]);
    return text != NULL && weft_output_write(query->print.path, text, error);
}
