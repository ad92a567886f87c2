#include "datum.h"

#include "units.h"

void
weft_datum_append(WeftDatum self, const WeftStrings *strings, GString *out)
{
    switch (self.kind) {
    case WEFT_DATUM_NULL:
        break;
    case WEFT_DATUM_INT:
    case WEFT_DATUM_LONG:
        g_string_append_printf(out, "%" G_GINT64_FORMAT, self.integer);
        break;
    case WEFT_DATUM_DOUBLE:
        weft_append_real(out, self.real, FALSE);
        break;
    case WEFT_DATUM_STRING:
        g_string_append(out, weft_strings_get(strings, (guint64)self.integer));
        break;
    }
}
