#include "errors.h"

G_DEFINE_QUARK(weft - error - quark, weft_error)

gboolean
weft_error_set_from_errno(GError **error, int code, const char *path)
{
    g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(code), "%s: %s", path, g_strerror(code));
    return FALSE;
}
