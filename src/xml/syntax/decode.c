#include "decode.h"

#include "text-mark.h"

#include <glib/gi18n-lib.h>

#define END_OF_FILE_MARK '\x1a'

static const WeftXmlPlace beginning = {1, 1};

WeftXmlPlace
weft_xml_locator_find(WeftXmlLocator *self, gsize offset)
{
    if (offset < self->offset || self->place.line == 0)
        *self = (WeftXmlLocator){self->text, 0, beginning};
    for (; self->offset < MIN(offset, self->text->len); self->offset++) {
        char byte = self->text->str[self->offset];

        if (byte == '\n')
            self->place = (WeftXmlPlace){self->place.line + 1, 1};
        else if ((byte & 0xc0) != 0x80)
            self->place.column++;
    }
    return self->place;
}

/* A file begins with a byte order mark or an ASCII character, so its first bytes tell. */
static const char *
detect_wide_encoding(const guint8 *bytes, gsize size)
{
    if (size < 4)
        return NULL;
    if (bytes[0] == 0 && bytes[1] == 0)
        return "UTF-32BE";
    if (bytes[2] == 0 && bytes[3] == 0)
        return "UTF-32LE";
    if (bytes[0] == 0 || (bytes[0] == 0xfe && bytes[1] == 0xff))
        return "UTF-16BE";
    if (bytes[1] == 0 || (bytes[0] == 0xff && bytes[1] == 0xfe))
        return "UTF-16LE";
    return NULL;
}

static gboolean
convert(GString *text, const char *encoding)
{
    gsize size = 0;
    g_autofree char *converted = g_convert(text->str, (gssize)text->len, "UTF-8", encoding, NULL, &size, NULL);

    if (converted != NULL)
        g_string_append_len(g_string_truncate(text, 0), converted, (gssize)size);
    return converted != NULL;
}

static void
normalize_line_ends(GString *text)
{
    gsize length = 0;

    for (gsize i = 0; i < text->len; i++) {
        if (text->str[i] != '\r' || text->str[i + 1] != '\n')
            text->str[length++] = text->str[i] == '\r' ? '\n' : text->str[i];
    }
    while (length > 0 && (text->str[length - 1] == END_OF_FILE_MARK || text->str[length - 1] == '\0'))
        length--;
    g_string_truncate(text, length);
}

/* Blanks the declaration, even one that blank lines precede, and returns the encoding that it named, or NULL. */
static char *
take_declaration(GString *text)
{
    char *start = text->str + strspn(text->str, " \t\n");
    char *end = g_str_has_prefix(start, "<?xml") && g_ascii_isspace(start[5]) ? strstr(start, "?>") : NULL;

    if (end == NULL)
        return NULL;

    const char *name = g_strstr_len(start, end - start, "encoding");
    char *encoding = NULL;

    if (name != NULL) {
        name += strlen("encoding");
        name += strspn(name, " \t\n=\"'");
        encoding = g_strndup(name, strcspn(name, "\"'?/"));
    }
    for (; start < end + 2; start++)
        *start = *start == '\n' ? '\n' : ' ';
    return encoding;
}

static gboolean
decode_bytes(WeftXmlLoad *load, GString *text, const char *declared)
{
    const char *bad = NULL;

    if (declared != NULL && g_ascii_strncasecmp(declared, "UTF", 3) != 0 && convert(text, declared))
        return TRUE;
    if (g_utf8_validate_len(text->str, text->len, &bad))
        return TRUE;

    WeftXmlLocator locator = {text};
    WeftXmlPlace place = weft_xml_locator_find(&locator, (gsize)(bad - text->str));

    if (memchr(text->str, '\0', text->len) != NULL || !convert(text, "WINDOWS-1252")) {
        weft_xml_load_error(load, place, _("this is not text; save the file as UTF-8"));
        return FALSE;
    }
    weft_xml_load_warn(load, place, _("this is not UTF-8, so the file was read as Windows-1252"));
    return TRUE;
}

GString *
weft_xml_decode(WeftXmlLoad *load, const char *bytes, gsize size)
{
    g_autoptr(GString) text = g_string_new_len(bytes, (gssize)size);
    const char *wide_encoding = detect_wide_encoding((const guint8 *)bytes, size);
    gboolean is_unicode = wide_encoding != NULL;

    if (wide_encoding != NULL && !convert(text, wide_encoding)) {
        weft_xml_load_error(load, beginning, _("this is not text; save the file as UTF-8"));
        return NULL;
    }

    gsize marks_size = 0;

    while (weft_text_measure_mark(text->str + marks_size) > 0)
        marks_size += WEFT_UTF8_MARK_SIZE;
    is_unicode |= marks_size > 0;
    normalize_line_ends(g_string_erase(text, 0, (gssize)marks_size));

    g_autofree char *declared = take_declaration(text);

    return decode_bytes(load, text, is_unicode ? NULL : declared) ? g_steal_pointer(&text) : NULL;
}
