#include "load.h"

#include <glib/gi18n-lib.h>

#define MAX_DIAGNOSTICS 500

gboolean
weft_xml_load_is_flooded(const WeftXmlLoad *self)
{
    return self->diagnostics->len >= MAX_DIAGNOSTICS;
}

G_GNUC_PRINTF(4, 0)
static void
report(WeftXmlLoad *self, WeftXmlSeverity severity, WeftXmlPlace place, const char *format, va_list arguments)
{
    gboolean is_first_error = severity == WEFT_XML_ERROR && self->n_errors++ == 0;

    if (weft_xml_load_is_flooded(self) && !is_first_error)
        return;

    g_autofree char *message = g_strdup_vprintf(format, arguments);

    weft_xml_diagnostics_add(self->diagnostics, severity, self->name, place, "%s", message);
    if (self->diagnostics->len == MAX_DIAGNOSTICS)
        weft_xml_diagnostics_add(self->diagnostics, WEFT_XML_NOTE, self->name, (WeftXmlPlace){0},
                                 _("only the first %d problems are listed"), MAX_DIAGNOSTICS);
}

void
weft_xml_load_error(WeftXmlLoad *self, WeftXmlPlace place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report(self, WEFT_XML_ERROR, place, format, arguments);
    va_end(arguments);
}

void
weft_xml_load_warn(WeftXmlLoad *self, WeftXmlPlace place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    report(self, WEFT_XML_WARNING, place, format, arguments);
    va_end(arguments);
}
