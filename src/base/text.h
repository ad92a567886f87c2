/* text.h: makes the bytes of a trace safe to show. */
#pragma once

#include <glib.h>

/* Appends @text as valid UTF-8 on one line. Control characters, direction overrides and bytes that are not UTF-8
 * become escapes (\n, \x1b, \u202e), so a trace cannot steer a terminal or upset Pango. Markup is not escaped. */
void weft_text_append_printable(GString *out, const char *text);
char *weft_text_dup_printable(const char *text);
