#include "text-mark.h"

const char *
weft_text_find_utf16_mark(const char *bytes, gsize size)
{
    if (size < 2)
        return NULL;
    return memcmp(bytes, "\xff\xfe", 2) == 0 ? "UTF-16LE" : memcmp(bytes, "\xfe\xff", 2) == 0 ? "UTF-16BE" : NULL;
}

void
weft_text_unmark(GString *text)
{
    const char *charset = weft_text_find_utf16_mark(text->str, text->len);
    gsize size = 0;
    g_autofree char *converted =
        charset != NULL ? g_convert(text->str, (gssize)text->len, "UTF-8", charset, NULL, &size, NULL) : NULL;

    if (converted != NULL)
        g_string_append_len(g_string_truncate(text, 0), converted, (gssize)size);
    g_string_erase(text, 0, (gssize)weft_text_measure_mark(text->str));
}
