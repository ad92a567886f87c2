#include "workspace-option.h"

#include "adjustment.h"
#include "console.h"
#include "usage.h"
#include "workspace-clocks.h"
#include "workspace-file.h"
#include "workspace-logs.h"

#include <glib/gi18n.h>

/* A workspace is still of use on a machine that lacks these. */
static void
add_value(WeftInvocation *invocation, WeftOption option, const char *path, guint index, const char *workspace)
{
    GPtrArray **values = &invocation->values[option];

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *message = g_strdup_printf(_("%s: %s is not there, and is left out"), workspace, path);

        weft_console_warn(message);
        return;
    }
    if (*values == NULL)
        *values = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_ptr_array_insert(*values, (int)MIN(index, (*values)->len), (gpointer)g_intern_string(path));
}

static gboolean
expand_one(WeftInvocation *invocation, const char *path, GError **error)
{
    if (!weft_path_is_workspace(path) || g_file_test(path, G_FILE_TEST_IS_DIR))
        return TRUE;

    g_autoptr(WeftWorkspace) workspace = weft_workspace_read(path, error);

    if (workspace == NULL)
        return FALSE;

    const WeftNode *xml = weft_node_get(workspace->root, "xml"), *symbols = weft_node_get(workspace->root, "symbols");

    /* What was typed wins: that is the last XML file or root, but the first place of symbols. */
    for (guint i = weft_node_count(xml); i-- > 0;)
        add_value(invocation, WEFT_OPTION_XML, weft_node_at(xml, i)->text, 0, path);
    for (guint i = 0; i < weft_node_count(symbols); i++)
        add_value(invocation, WEFT_OPTION_SYMBOLS, weft_node_at(symbols, i)->text, G_MAXUINT, path);
    if (weft_node_get(workspace->root, "sysroot") != NULL)
        add_value(invocation, WEFT_OPTION_SYSROOT, weft_node_get(workspace->root, "sysroot")->text, 0, path);
    return TRUE;
}

gboolean
weft_workspace_option_expand(WeftInvocation *invocation, GError **error)
{
    for (guint i = 0; i < invocation->operands->len; i++) {
        if (!expand_one(invocation, invocation->operands->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
add_shift(GArray *adjustments, const char *pair, GError **error)
{
    const char *equals = strrchr(pair, '=');
    WeftAdjustment adjustment = {.was_typed = TRUE};

    if (equals == NULL || equals == pair)
        return weft_usage_fail(error, _("--shift needs TRACE=TIME, as in db=-1.5ms, not “%s”"), pair);
    if (!weft_shift_parse(equals + 1, &adjustment.shift_ns, error)) {
        g_prefix_error(error, "--shift: ");
        return FALSE;
    }
    adjustment.path = g_strndup(pair, (gsize)(equals - pair));
    g_array_append_val(adjustments, adjustment);
    return TRUE;
}

GStrv
weft_workspace_option_dup_traces(const WeftInvocation *invocation, const char *const *paths, GArray **adjustments,
                                 GPtrArray **log_settings, WeftSyncChoice *sync, GError **error)
{
    g_autoptr(WeftWorkspace) workspace = weft_workspace_gather(paths, error);

    if (workspace == NULL || (workspace->path != NULL && !weft_workspace_check_traces(workspace, paths[0], error)))
        return NULL;
    *log_settings = weft_workspace_dup_log_settings(workspace);
    *sync = weft_workspace_get_sync(workspace);
    sync->reference = g_intern_string(sync->reference);
    sync->guests = g_intern_string(sync->guests);
    *adjustments = weft_workspace_dup_adjustments(workspace);
    for (const char *const *pair = weft_invocation_get_all(invocation, WEFT_OPTION_SHIFT);
         pair != NULL && *pair != NULL; pair++) {
        if (!add_shift(*adjustments, *pair, error))
            return NULL;
    }
    return weft_workspace_dup_traces(workspace);
}
