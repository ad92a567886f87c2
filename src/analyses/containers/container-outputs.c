#include "container-outputs.h"

#include "errors.h"
#include "kernel-dialect.h"

#include <glib/gi18n.h>

gboolean
weft_store_tells_of_containers(const WeftStore *store)
{
    static const struct {
        WeftScope scope;
        const char *name;
    } fields[] = {
        {WEFT_SCOPE_PAYLOAD, "ns_level"}, {WEFT_SCOPE_PAYLOAD, "vtids"}, {WEFT_SCOPE_PAYLOAD, "clone_flags"},
        {WEFT_SCOPE_CONTEXT, "pid_ns"},   {WEFT_SCOPE_CONTEXT, "vtid"},
    };

    if (weft_kernel_dialect_of(store).is_user_space)
        return FALSE;
    for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
        for (gsize k = 0; k < G_N_ELEMENTS(fields); k++) {
            if (weft_event_class_find_field(weft_store_get_class(store, i), fields[k].scope, fields[k].name) != NULL)
                return TRUE;
        }
    }
    return FALSE;
}

gboolean
weft_container_view_check(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);

    if (weft_kernel_results_have_containers(hosts))
        return TRUE;
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE, _("No thread is known to be in a container."));
    return FALSE;
}
