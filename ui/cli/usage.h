/* usage.h: errors for things that were mistyped. */
#pragma once

#include <glib.h>

/* Sets a WEFT_ERROR_BAD_USAGE. Returns FALSE. */
gboolean weft_usage_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Finds @typed (NULL if it was left out) among @names, or fails with the nearest and the list. @what is translated:
 * "table". */
gboolean weft_usage_choose(const char *what, const char *typed, const char *const *names, guint *index, GError **error);
