#include "commands.h"

#include "errors.h"
#include "offerings.h"
#include "output-stream.h"
#include "query.h"
#include "text.h"
#include "usage.h"

#include <glib/gi18n.h>
#include <unistd.h>

/* Runs the analyses of @files on the traces, and adds what they met. */
static gboolean
try_on_traces(WeftInvocation *invocation, const GPtrArray *files, GPtrArray *diagnostics, GError **error)
{
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (guint i = 0; i < files->len; i++)
        weft_xml_catalog_add_analyses(invocation->catalog, files->pdata[i], analyses);
    g_ptr_array_set_size(invocation->operands, 0);
    if (invocation->values[WEFT_OPTION_TRACE] != NULL)
        g_ptr_array_extend(invocation->operands, invocation->values[WEFT_OPTION_TRACE], NULL, NULL);

    g_autoptr(WeftExperiment) experiment =
        weft_query_load(invocation, (const WeftAnalysis *const *)analyses->pdata, error);

    if (experiment == NULL)
        return FALSE;
    for (guint i = 0; i < files->len; i++)
        weft_xml_catalog_report(experiment, files->pdata[i], diagnostics);
    return TRUE;
}

static void
append_contents(GString *report, const WeftXmlFile *file)
{
    guint n_analyses, n_views;
    g_autofree char *name = weft_text_dup_printable(weft_xml_file_get_name(file));

    weft_xml_file_get_analyses(file, &n_analyses);
    weft_xml_file_get_views(file, &n_views);
    g_string_append_printf(report, _("%s: valid, with "), name);
    g_string_append_printf(report, ngettext("%u analysis and ", "%u analyses and ", n_analyses), n_analyses);
    g_string_append_printf(report, ngettext("%u view\n", "%u views\n", n_views), n_views);
}

/* Adds the text of each error to @errors. */
static void
append_file(GString *report, const WeftXmlFile *file, const GPtrArray *others, GPtrArray *errors)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    guint n_before = errors->len;

    g_ptr_array_extend(all, (GPtrArray *)weft_xml_file_get_diagnostics(file), NULL, NULL);
    for (guint i = 0; i < others->len; i++) {
        if (g_str_equal(((const WeftXmlDiagnostic *)others->pdata[i])->file, weft_xml_file_get_name(file)))
            g_ptr_array_add(all, others->pdata[i]);
    }
    weft_xml_diagnostics_sort(all);
    for (guint i = 0; i < all->len; i++) {
        g_autofree char *text = weft_xml_diagnostic_dup_text(all->pdata[i]);

        g_string_append_printf(report, "%s\n", text);
        if (((const WeftXmlDiagnostic *)all->pdata[i])->severity == WEFT_XML_ERROR)
            g_ptr_array_add(errors, g_steal_pointer(&text));
    }
    if (errors->len == n_before)
        append_contents(report, file);
}

static gboolean
print_report(const WeftInvocation *invocation, const GPtrArray *files, const GPtrArray *diagnostics, GError **error)
{
    const char *path = weft_invocation_get(invocation, WEFT_OPTION_OUTPUT);
    g_autoptr(GString) report = g_string_new(NULL);
    g_autoptr(GPtrArray) errors = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < files->len; i++)
        append_file(report, files->pdata[i], diagnostics, errors);
    if (!weft_output_write(path, report->str, error))
        return FALSE;
    if (errors->len == 0)
        return TRUE;

    /* Whoever does not see the report still learns what is wrong. */
    if (path == NULL && isatty(STDOUT_FILENO))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, ngettext("%u error", "%u errors", errors->len),
                    errors->len);
    else if (errors->len == 1)
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, errors->pdata[0]);
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    ngettext("%s (and %u more)", "%s (and %u more)", errors->len - 1), (const char *)errors->pdata[0],
                    errors->len - 1);
    return FALSE;
}

gboolean
weft_command_check(WeftInvocation *invocation, GError **error)
{
    if (invocation->operands->len == 0 && invocation->values[WEFT_OPTION_XML] == NULL)
        return weft_usage_fail(error, _("which XML file?"));
    for (guint i = 0; i < invocation->operands->len; i++) {
        const char *path = invocation->operands->pdata[i];

        if (g_file_test(path, G_FILE_TEST_IS_DIR) || g_str_has_suffix(path, "/metadata"))
            return weft_usage_fail(error, _("%s is not an XML file; to run the files on a trace, write --trace %s"),
                                   path, path);
    }

    g_autoptr(WeftXmlRegistry) registry = weft_offerings_new_registry(invocation, invocation->operands);
    g_autoptr(GPtrArray) diagnostics = weft_xml_diagnostics_new();
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    const GArray *sources = weft_xml_registry_get_sources(registry);

    for (guint i = 0; i < sources->len; i++) {
        if (g_array_index(sources, WeftXmlSource, i).origin == WEFT_XML_GIVEN)
            g_ptr_array_add(files, g_array_index(sources, WeftXmlSource, i).file);
    }
    invocation->catalog = weft_xml_registry_build_catalog(registry, diagnostics);
    if ((invocation->values[WEFT_OPTION_TRACE] != NULL || invocation->values[WEFT_OPTION_SAMPLE] != NULL) &&
        !try_on_traces(invocation, files, diagnostics, error))
        return FALSE;
    return print_report(invocation, files, diagnostics, error);
}
