#include "text.h"

static gboolean
is_printable(gunichar c)
{
    gboolean steers_direction = (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    gboolean breaks_line = c == 0x2028 || c == 0x2029;
    gboolean is_barred_from_xml = c == 0xfffe || c == 0xffff;

    return !g_unichar_iscntrl(c) && !steers_direction && !breaks_line && !is_barred_from_xml;
}

void
weft_text_append_printable(GString *out, const char *text)
{
    while (*text != '\0') {
        const char *plain = text;

        while (*text >= ' ' && *text <= '~')
            text++;
        if (text > plain) {
            g_string_append_len(out, plain, text - plain);
            continue;
        }

        guchar byte = (guchar)*text;
        gunichar c = g_utf8_get_char_validated(text, -1);

        if (byte < 0x80 || !g_unichar_validate(c)) {
            if (byte == '\n' || byte == '\t')
                g_string_append(out, byte == '\n' ? "\\n" : "\\t");
            else
                g_string_append_printf(out, "\\x%02x", byte);
            text++;
            continue;
        }
        if (is_printable(c))
            g_string_append_unichar(out, c);
        else
            g_string_append_printf(out, "\\u%04x", c);
        text = g_utf8_next_char(text);
    }
}

char *
weft_text_dup_printable(const char *text)
{
    GString *out = g_string_new(NULL);

    weft_text_append_printable(out, text);
    return g_string_free(out, FALSE);
}
