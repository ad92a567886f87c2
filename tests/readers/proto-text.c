#include "proto-text.h"

#include "value-list.h"

#include <zlib.h>
#include <zstd.h>

static void
append_varint(GByteArray *out, guint64 value)
{
    for (; value > 0x7f; value >>= 7)
        g_byte_array_append(out, &(guint8){(guint8)(value | 0x80)}, 1);
    g_byte_array_append(out, &(guint8){(guint8)value}, 1);
}

static guint64
take_number(char **at)
{
    return (guint64)g_ascii_strtoll(*at, at, 0);
}

static void
compress_bytes(GByteArray *bytes, gboolean with_zstd)
{
    uLongf size = 2 * bytes->len + 128;
    g_autofree guint8 *room = g_malloc(size);

    if (with_zstd)
        size = ZSTD_compress(room, size, bytes->data, bytes->len, 1);
    else
        compress(room, &size, bytes->data, bytes->len);
    g_byte_array_append(g_byte_array_set_size(bytes, 0), room, (guint)size);
}

static GByteArray *parse_message(char **at);

static GByteArray *
parse_bytes(char opener, char **at)
{
    GByteArray *bytes = opener == '\'' || opener == '[' ? g_byte_array_new() : parse_message(at);

    for (; opener == '\'' && **at != '\''; ++*at)
        g_byte_array_append(bytes, (const guint8 *)*at, 1);
    while (opener == '[' && **at != ']')
        append_varint(bytes, take_number(at));
    if (opener == '<' || opener == '(')
        compress_bytes(bytes, opener == '(');
    ++*at;
    return bytes;
}

static GByteArray *
parse_message(char **at)
{
    GByteArray *out = g_byte_array_new();

    while (*at += strspn(*at, " "), g_ascii_isdigit(**at)) {
        guint64 tag = take_number(at) << 3;
        char kind = *(*at)++;

        if (kind == '=') {
            append_varint(out, tag);
            append_varint(out, take_number(at));
        } else if (kind == '#' || kind == '~') {
            guint64 bits = kind == '#' ? take_number(at) : weft_bits_of_double(g_ascii_strtod(*at, at));

            append_varint(out, tag | 1);
            g_byte_array_append(out, (const guint8 *)&(guint64){GUINT64_TO_LE(bits)}, 8);
        } else {
            g_autoptr(GByteArray) bytes = parse_bytes(kind, at);

            append_varint(out, tag | 2);
            append_varint(out, bytes->len);
            g_byte_array_append(out, bytes->data, bytes->len);
        }
    }
    return out;
}

GByteArray *
weft_parse_proto(const char *text)
{
    char *at = (char *)text;
    GByteArray *bytes = parse_message(&at);

    g_assert_cmpstr(at, ==, "");
    return bytes;
}
