#include "folded-output.h"

#include "console.h"
#include "flame-text.h"
#include "output-settings.h"
#include "output-stream.h"
#include "paths.h"
#include "query.h"
#include "stacks/call-filter.h"
#include "usage.h"

#include <glib/gi18n.h>

gboolean
weft_folded_output_is_wanted(const WeftInvocation *invocation)
{
    const char *format = weft_invocation_get(invocation, WEFT_OPTION_FORMAT);
    const char *path = weft_invocation_get(invocation, WEFT_OPTION_OUTPUT);

    return format != NULL ? g_str_equal(format, "folded") : weft_path_has_ending(path, "folded");
}

const WeftOutput *
weft_folded_output_choose_view(WeftInvocation *invocation, const WeftOutput *table, GError **error)
{
    static const WeftOption for_rows[] = {WEFT_OPTION_SORT, WEFT_OPTION_LIMIT};
    const WeftOutput *view = weft_catalog_find_view(invocation->catalog, table->id);

    if (view == NULL || view->kind != WEFT_OUTPUT_FLAME_GRAPH) {
        weft_usage_fail(error, _("%s has no stacks to fold; try flame-graph"), table->id);
        return NULL;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(for_rows); i++) {
        if (invocation->values[for_rows[i]] != NULL) {
            weft_usage_fail(error, _("%s does not go with folded stacks; --set search=TEXT keeps some of them"),
                            weft_option_get_info(for_rows[i])->name);
            return NULL;
        }
    }
    g_clear_pointer(&invocation->values[WEFT_OPTION_FORMAT], g_ptr_array_unref);
    return view;
}

gboolean
weft_folded_output_print_graph(const WeftOutput *view, const WeftFlameGraph *graph, const char *path, GError **error)
{
    g_autoptr(WeftFlameMatches) matches =
        weft_flame_matches_new(graph, weft_output_get_setting(view, &weft_search_parameter));
    g_autoptr(WeftFoldedStacks) stacks = weft_folded_stacks_new(graph, matches);
    g_autoptr(WeftOutputStream) stream = weft_output_stream_new(path);

    if (graph->caveat != NULL)
        weft_console_warn(graph->caveat);
    while (weft_folded_stacks_next(stacks, stream->buffer) && weft_output_stream_drain(stream))
        ;
    return weft_output_stream_close(stream, error);
}

gboolean
weft_folded_output_print(WeftInvocation *invocation, const WeftOutput *table, GError **error)
{
    const WeftOutput *view =
        weft_query_apply_settings(invocation, weft_folded_output_choose_view(invocation, table, error), error);
    g_autoptr(WeftQuery) query =
        view != NULL ? weft_query_new_for_outputs(invocation, (const WeftOutput *[]){view, NULL}, error) : NULL;

    if (query == NULL || !weft_filter_option_check(query->filter, weft_call_filter_get_schema(TRUE), error))
        return FALSE;

    WeftOutput narrowed = *view;

    narrowed.filter = *weft_filter_get_text(query->filter) != '\0' ? query->filter : NULL;

    g_autoptr(WeftFlameGraph) graph = view->build_flame_graph(&narrowed, query->experiment, query->range);

    return weft_folded_output_print_graph(view, graph, query->print.path, error);
}
