#include "commands.h"

#include "critical-path/path-outputs.h"
#include "kernel/kernel-analysis.h"
#include "picture-options.h"
#include "query.h"
#include "stacks/stack-analysis.h"
#include "usage.h"

#include <glib/gi18n.h>

static gboolean
read_mark(const char *text, WeftRange whole, WeftRenderRequest *request, GError **error)
{
    if (text == NULL)
        return TRUE;

    const char *dots = strstr(text, "..");
    g_autofree char *start = g_strndup(text, dots != NULL ? (gsize)(dots - text) : strlen(text));

    request->has_mark = weft_time_parse(start, whole, &request->mark.start_ns, error) &&
                        weft_time_parse(dots != NULL ? dots + 2 : text, whole, &request->mark.end_ns, error);
    if (!request->has_mark)
        g_prefix_error(error, "--mark: ");
    return request->has_mark;
}

static gboolean
read_views(const WeftInvocation *invocation, const char *text, GPtrArray *views, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text != NULL ? text : "", ",", -1);

    for (guint i = 0; i == 0 || names[i] != NULL; i++) {
        const WeftOutput *view =
            weft_query_choose_output(invocation->catalog, names[i] != NULL ? g_strstrip(names[i]) : NULL, FALSE, error);

        view = weft_query_apply_settings(invocation, view, error);
        if (view == NULL)
            return FALSE;
        g_ptr_array_add(views, (gpointer)view);
    }
    return TRUE;
}

/* Adds the views that lend their rows to @outputs. */
static gboolean
read_unfolding(const WeftInvocation *invocation, GPtrArray *outputs, WeftRenderRequest *request, GError **error)
{
    gboolean has_path = invocation->values[WEFT_OPTION_UNFOLD_PATH] != NULL;

    request->stack_threads = weft_invocation_get_all(invocation, WEFT_OPTION_UNFOLD_STACK);
    if ((has_path || request->stack_threads != NULL) && !g_ptr_array_find(outputs, &weft_control_flow_output, NULL))
        return weft_usage_fail(error, _("rows unfold in control-flow, which is not among the views"));
    if (request->stack_threads != NULL)
        g_ptr_array_add(outputs, (gpointer)&weft_call_stack_output);
    if (!has_path)
        return TRUE;
    request->path = weft_query_apply_settings(invocation, &weft_critical_path_output, error);
    if (request->path != NULL)
        g_ptr_array_add(outputs, (gpointer)request->path);
    return request->path != NULL;
}

gboolean
weft_command_render(WeftInvocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) views = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    WeftRenderRequest request;

    if (!read_views(invocation, weft_invocation_shift(invocation), views, error) ||
        !weft_picture_options_read(invocation, &request, error))
        return FALSE;

    g_autoptr(GPtrArray) outputs = g_ptr_array_copy(views, NULL, NULL);

    if (!read_unfolding(invocation, outputs, &request, error))
        return FALSE;

    g_autoptr(WeftQuery) query =
        weft_query_new_for_outputs(invocation, (const WeftOutput *const *)outputs->pdata, error);

    if (query == NULL || !read_mark(weft_invocation_get(invocation, WEFT_OPTION_MARK),
                                    weft_experiment_get_range(query->experiment), &request, error))
        return FALSE;
    if (weft_range_is_empty(query->range))
        return weft_usage_fail(error, _("the range is empty, so there is nothing to draw"));
    request.views = (const WeftOutput *const *)views->pdata;
    request.range = query->range;
    request.filter = *weft_filter_get_text(query->filter) != '\0' ? query->filter : NULL;
    return weft_picture_options_draw(invocation, query->experiment, &request, error);
}
