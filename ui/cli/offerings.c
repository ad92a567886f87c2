#include "offerings.h"

#include "console.h"
#include "errors.h"

#include <glib/gi18n.h>

WeftXmlRegistry *
weft_offerings_new_registry(const WeftInvocation *invocation, const GPtrArray *more)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    if (invocation->values[WEFT_OPTION_XML] != NULL)
        g_ptr_array_extend(paths, invocation->values[WEFT_OPTION_XML], NULL, NULL);
    if (more != NULL)
        g_ptr_array_extend(paths, (GPtrArray *)more, NULL, NULL);

    WeftXmlRegistry *registry =
        weft_xml_registry_new((const char *const *)paths->pdata, invocation->values[WEFT_OPTION_ANY_TRACE] != NULL);

    if (weft_xml_registry_get_trouble(registry) != NULL)
        weft_console_warn(weft_xml_registry_get_trouble(registry));
    return registry;
}

/* Prints what concerns the file called @name, and fails if any of that is an error. */
static gboolean
judge_given(const GPtrArray *diagnostics, const char *name, GError **error)
{
    gboolean is_usable = TRUE;

    for (guint i = 0; i < diagnostics->len; i++) {
        const WeftXmlDiagnostic *one = diagnostics->pdata[i];
        g_autofree char *text = weft_xml_diagnostic_dup_text(one);

        if (one->severity != WEFT_XML_NOTE && g_str_equal(one->file, name)) {
            g_printerr("%s\n", text);
            is_usable &= one->severity != WEFT_XML_ERROR;
        }
    }
    if (!is_usable)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("%s cannot be used"), name);
    return is_usable;
}

gboolean
weft_offerings_gather(WeftInvocation *invocation, GError **error)
{
    g_autoptr(WeftXmlRegistry) registry = weft_offerings_new_registry(invocation, NULL);
    g_autoptr(GPtrArray) diagnostics = weft_xml_diagnostics_new();
    const GArray *sources = weft_xml_registry_get_sources(registry);

    invocation->catalog = weft_xml_registry_build_catalog(registry, diagnostics);
    for (guint i = 0; i < sources->len; i++) {
        const WeftXmlSource *source = &g_array_index(sources, WeftXmlSource, i);

        if (source->origin == WEFT_XML_GIVEN) {
            if (!judge_given(weft_xml_file_get_diagnostics(source->file), source->path, error) ||
                !judge_given(diagnostics, source->path, error))
                return FALSE;
        } else if (source->is_enabled && source->last_good == NULL) {
            g_autofree char *message =
                g_strdup_printf(_("%s is left out, because it has errors; “weft check” lists them"), source->path);

            weft_console_warn(message);
        }
    }
    return TRUE;
}
