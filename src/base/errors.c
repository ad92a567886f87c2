#include "errors.h"

/* G_DEFINE_QUARK() would keep it in a variable that threads race for. */
GQuark
weft_error_quark(void)
{
    return g_quark_from_static_string("weft-error-quark");
}

gboolean
weft_error_set_from_errno(GError **error, int code, const char *path)
{
    g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(code), "%s: %s", path, g_strerror(code));
    return FALSE;
}
