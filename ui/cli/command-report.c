#include "commands.h"

#include "output-stream.h"
#include "query.h"
#include "report/report.h"
#include "symbol-options.h"
#include "usage.h"

#include <glib/gi18n.h>

gboolean
weft_command_report(WeftInvocation *invocation, GError **error)
{
    const char *path = weft_invocation_get(invocation, WEFT_OPTION_OUTPUT);

    if (path == NULL)
        return weft_usage_fail(error, _("report needs -o FILE, such as -o report.html"));
    if (g_regex_match_simple("\\.(pdf|png|svg|csv|json|md|txt)$", path, G_REGEX_CASELESS, 0))
        return weft_usage_fail(error, _("a report is HTML, which %s does not say; a browser can print it as PDF"),
                               path);

    g_autoptr(GPtrArray) analyses = weft_report_dup_analyses(invocation->catalog);
    g_autoptr(WeftSymbolPlaces) places = weft_symbol_options_read(invocation, error);
    g_autoptr(WeftQuery) query =
        places != NULL ? weft_query_new_lenient(invocation, (const WeftAnalysis *const *)analyses->pdata, error) : NULL;

    if (query == NULL)
        return FALSE;
    weft_symbol_options_apply(g_steal_pointer(&places), query->experiment);

    g_autofree char *html = weft_report_dup_html(query->experiment, query->range);

    return weft_output_write(path, html, error);
}
