#include "ctf-metadata.h"

#include "input-file.h"
#include "reader.h"
#include "text-mark.h"

#define PACKET_MAGIC 0x75d11d57u
#define HEAD_BYTES (16u << 10)
#define RECORD_SEPARATOR '\x1e'

/* Offsets in the header of a metadata packet. */
enum {
    CONTENT_BITS_AT = 24,
    PACKET_BITS_AT = 28,
    SCHEMES_AT = 32,
    MAJOR_AT = 35,
    MINOR_AT = 36,
    HEADER_SIZE = 37,
    HEADER_BITS_AT = 40, /* only in CTF 2 */
    CTF_2_HEADER_SIZE = 44,
};

static guint32
read_word(const guint8 *at, gboolean is_big_endian)
{
    guint32 word;

    memcpy(&word, at, sizeof word);
    return is_big_endian ? GUINT32_FROM_BE(word) : GUINT32_FROM_LE(word);
}

static gboolean
starts_packet(const guint8 *at, gsize size)
{
    return size >= 4 && (read_word(at, FALSE) == PACKET_MAGIC || read_word(at, TRUE) == PACKET_MAGIC);
}

static gsize
fail_as_cut(gsize *place, gsize left, GError **error)
{
    weft_reader_fail(error, _("the file ends inside the packet that starts at byte %s"), WEFT_DIGITS(*place));
    *place += left;
    return 0;
}

/* Appends the text of the packet at @at, which is byte @place. Returns the packet's size, or 0 with @place at the
 * fault. */
static gsize
unpack_packet(const guint8 *at, gsize left, gsize *place, GString *text, GError **error)
{
    if (left < HEADER_SIZE)
        return fail_as_cut(place, left, error);
    if (!starts_packet(at, left))
        return (gsize)weft_reader_fail(error, _("a packet should start here, but its magic number is wrong"));

    gboolean is_big_endian = read_word(at, TRUE) == PACKET_MAGIC;
    gsize content_size = read_word(at + CONTENT_BITS_AT, is_big_endian) / 8;
    gsize packet_size = read_word(at + PACKET_BITS_AT, is_big_endian) / 8;
    gboolean is_long = at[MAJOR_AT] == 2 && left >= CTF_2_HEADER_SIZE &&
                       read_word(at + HEADER_BITS_AT, is_big_endian) == CTF_2_HEADER_SIZE * 8;

    /* Before CTF 1.8 the header had no version, and the text starts in its place. */
    gsize header_size = is_long ? CTF_2_HEADER_SIZE : at[MAJOR_AT] > 2 ? MAJOR_AT : HEADER_SIZE;

    if (content_size < header_size || content_size > packet_size)
        return (gsize)weft_reader_fail(error, _("the packet's sizes are impossible"));
    if (content_size > left)
        return fail_as_cut(place, left, error);
    if (at[SCHEMES_AT] != 0 || at[SCHEMES_AT + 1] != 0) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED, _("the packet is compressed or encrypted"));
        return 0;
    }
    g_string_append_len(text, (const char *)at + header_size, (gssize)(content_size - header_size));
    return MIN(packet_size, left);
}

static gboolean
extract_text(const guint8 *bytes, gsize size, const char *path, GString *text, GError **error)
{
    if (starts_packet(bytes, size)) {
        for (gsize offset = 0, step; !weft_bytes_are_zero(bytes + offset, size - offset); offset += step) {
            if ((step = unpack_packet(bytes + offset, size - offset, &offset, text, error)) == 0) {
                g_prefix_error(error, _("%s: byte %s: "), path, WEFT_DIGITS(offset));
                return FALSE;
            }
        }
        return TRUE;
    }
    if (size > 0)
        g_string_append_len(text, (const char *)bytes, (gssize)size);
    return TRUE;
}

static void
prefix_place(GError **error, const char *path, const char *text, gsize place)
{
    guint line = 1;
    guint column = 1;

    for (gsize i = 0; i < place; i++) {
        gboolean ends_line = text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');

        line += ends_line ? 1 : 0;
        column = ends_line ? 1 : column + ((text[i] & 0xc0) != 0x80);
    }
    g_prefix_error(error, "%s:%u:%u: ", path, line, column);
}

WeftCtfSchema *
weft_ctf_metadata_parse(const guint8 *bytes, gsize size, const char *path, GError **error)
{
    if (size > WEFT_CTF_MAX_METADATA_BYTES) {
        weft_reader_fail(error, _("%s: the metadata is larger than %u MiB"), path, WEFT_CTF_MAX_METADATA_BYTES >> 20);
        return NULL;
    }

    g_autoptr(GString) text = g_string_sized_new(size);

    if (!extract_text(bytes, size, path, text, error))
        return NULL;
    weft_text_unmark(text);

    gsize length = text->len;

    while (length > 0 && (text->str[length - 1] == '\0' || text->str[length - 1] == '\x1a'))
        length--;
    g_string_truncate(text, length);
    if (text->len == 0) {
        weft_reader_fail(error, _("%s: the metadata is empty"), path);
        return NULL;
    }

    if (strlen(text->str) < text->len) {
        weft_reader_fail(error, _("the byte 0x%02x does not belong here"), 0);
        prefix_place(error, path, text->str, strlen(text->str));
        return NULL;
    }

    gsize place = 0;
    char first = text->str[strspn(text->str, " \t\r\n")];
    gboolean is_json = first == RECORD_SEPARATOR || first == '{' || first == '[';
    WeftCtfSchema *schema = (is_json ? weft_ctf2_parse : weft_tsdl_parse)(text->str, text->len, &place, error);

    if (schema == NULL)
        prefix_place(error, path, text->str, place);
    else
        schema->n_text_bytes = text->len;
    return schema;
}

WeftCtfSchema *
weft_ctf_metadata_load(const char *path, GError **error)
{
    g_autoptr(WeftInputFile) file = weft_input_file_open(path, error);

    return file != NULL ? weft_ctf_metadata_parse(file->data, file->size, path, error) : NULL;
}

/* How much of @text comes before its first event, or 0. */
static gsize
measure_head(const char *text)
{
    const char *end = strstr(text, text[0] == RECORD_SEPARATOR ? "\"event-record-class\"" : "\nevent {");

    if (end != NULL && text[0] == RECORD_SEPARATOR)
        end = memrchr(text, RECORD_SEPARATOR, (gsize)(end - text));
    return end != NULL ? (gsize)(end - text) : 0;
}

WeftCtfSchema *
weft_ctf_metadata_load_head(const char *path, GError **error)
{
    g_autoptr(WeftInputFile) file = weft_input_file_open(path, error);
    g_autoptr(GString) text = g_string_new(NULL);

    if (file == NULL)
        return NULL;

    /* The packet that is cut through fails, which leaves the text of those before it. */
    extract_text(file->data, MIN(file->size, HEAD_BYTES), path, text, NULL);

    g_autoptr(WeftCtfSchema) head =
        weft_ctf_metadata_parse((const guint8 *)text->str, measure_head(text->str), path, NULL);

    /* Only LTTng gives a boot id. It is known through a stream, which may be declared after some of its events. */
    if (head != NULL && *weft_ctf_schema_get_boot_id(head) != '\0')
        return g_steal_pointer(&head);
    return weft_ctf_metadata_parse(file->data, file->size, path, error);
}

gboolean
weft_ctf_metadata_is_likely(const guint8 *bytes, gsize size)
{
    static const char *const signs[] = {"/* CTF", "typealias", "byte_order", "\"preamble\""};

    for (guint i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (memmem(bytes, MIN(size, 65536), signs[i], strlen(signs[i])) != NULL)
            return TRUE;
    }
    return starts_packet(bytes, size) || (size > 0 && bytes[0] == RECORD_SEPARATOR);
}
