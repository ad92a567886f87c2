/* uuid-text.h: UUIDs as they are written. */
#pragma once

#include <glib.h>

#define WEFT_UUID_SIZE 16

/* FALSE, leaving @uuid alone, if @text is not one. */
static inline gboolean
weft_uuid_parse(const char *text, guint8 uuid[WEFT_UUID_SIZE])
{
    if (!g_uuid_string_is_valid(text))
        return FALSE;
    for (guint i = 0; i < WEFT_UUID_SIZE; i++, text += 2) {
        text += *text == '-';
        uuid[i] = (guint8)(g_ascii_xdigit_value(text[0]) * 16 + g_ascii_xdigit_value(text[1]));
    }
    return TRUE;
}
