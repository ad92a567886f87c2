#include "xml-diagnostic.h"

#include "text.h"

#include <glib/gi18n-lib.h>

static void
free_diagnostic(gpointer data)
{
    WeftXmlDiagnostic *self = data;

    g_free(self->file);
    g_free(self->message);
    g_free(self);
}

GPtrArray *
weft_xml_diagnostics_new(void)
{
    return g_ptr_array_new_with_free_func(free_diagnostic);
}

void
weft_xml_diagnostics_add(GPtrArray *list, WeftXmlSeverity severity, const char *file, WeftXmlPlace place,
                         const char *format, ...)
{
    WeftXmlDiagnostic *self = g_new(WeftXmlDiagnostic, 1);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    *self = (WeftXmlDiagnostic){severity, g_strdup(file), place, weft_text_dup_printable(message)};
    g_ptr_array_add(list, self);
}

static int
compare_places(gconstpointer a, gconstpointer b)
{
    WeftXmlPlace left = (*(const WeftXmlDiagnostic *const *)a)->place;
    WeftXmlPlace right = (*(const WeftXmlDiagnostic *const *)b)->place;

    return left.line != right.line ? (int)left.line - (int)right.line : (int)left.column - (int)right.column;
}

void
weft_xml_diagnostics_sort(GPtrArray *list)
{
    g_ptr_array_sort(list, compare_places);
}

guint
weft_xml_diagnostics_count(const GPtrArray *list, WeftXmlSeverity severity)
{
    guint count = 0;

    for (guint i = 0; i < list->len; i++)
        count += ((const WeftXmlDiagnostic *)list->pdata[i])->severity == severity;
    return count;
}

char *
weft_xml_diagnostic_dup_text(const WeftXmlDiagnostic *self)
{
    static const char *const severities[] = {N_("note"), N_("warning"), N_("error")};
    g_autofree char *file = weft_text_dup_printable(self->file);

    if (self->place.line == 0)
        return g_strdup_printf("%s: %s: %s", file, _(severities[self->severity]), self->message);
    return g_strdup_printf("%s:%u:%u: %s: %s", file, self->place.line, self->place.column,
                           _(severities[self->severity]), self->message);
}
