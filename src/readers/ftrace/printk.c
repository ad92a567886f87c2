#include "printk.h"

#include "scanning.h"

#define MAX_WIDTH 128

typedef struct {
    WeftSlice bytes;
    gsize offset;
    const WeftDatFile *file;
} Arguments;

typedef struct {
    gboolean is_left, has_zeros, is_alternate;
    guint64 width;
    guint64 precision;
    guint size; /* of an integer */
} Directive;

/* Each is aligned to its size, or to four bytes if that is less. */
static guint64
take_integer(Arguments *self, guint size)
{
    gsize alignment = MIN(size, 4);
    gsize start = (self->offset + alignment - 1) & ~(alignment - 1);

    self->offset = start + size;
    return self->offset <= self->bytes.length
               ? weft_dat_load((const guint8 *)self->bytes.start + start, size, self->file->is_big_endian)
               : 0;
}

static WeftSlice
take_string(Arguments *self)
{
    gsize start = MIN(self->offset, self->bytes.length);
    WeftSlice text = {self->bytes.start + start, strnlen(self->bytes.start + start, self->bytes.length - start)};

    self->offset = start + text.length + 1;
    return text;
}

static const char *
scan_amount(const char *at, Arguments *arguments, guint64 *amount)
{
    if (*at == '*') {
        *amount = take_integer(arguments, 4);
        return at + 1;
    }
    return weft_scan_decimal(at, amount) ?: at;
}

/* Up to its conversion. */
static const char *
scan_directive(const char *at, Arguments *arguments, Directive *self)
{
    *self = (Directive){.precision = G_MAXUINT64, .size = 4};
    for (; *at != '\0' && strchr("-0#+ ", *at) != NULL; at++) {
        self->is_left |= *at == '-';
        self->has_zeros |= *at == '0';
        self->is_alternate |= *at == '#';
    }
    at = scan_amount(at, arguments, &self->width);
    if (*at == '.')
        at = scan_amount(at + 1, arguments, &self->precision);
    for (const char *first = at; *at != '\0' && strchr("hlLzZt", *at) != NULL; at++)
        self->size = *at == 'h' ? (at > first ? 1 : 2) : *at == 'L' || at > first ? 8 : arguments->file->long_size;
    return at;
}

static void
append_integer(GString *out, const Directive *directive, char conversion, guint64 value)
{
    guint64 sign = G_GUINT64_CONSTANT(1) << (8 * directive->size - 1);
    gboolean is_negative = (conversion == 'd' || conversion == 'i') && (value & sign) != 0;
    guint base = conversion == 'o' ? 8 : g_ascii_tolower(conversion) == 'x' ? 16 : 10;
    const char *prefix = is_negative ? "-" : directive->is_alternate && base == 16 ? "0x" : "";
    gsize least = directive->has_zeros ? MAX(MIN(directive->width, MAX_WIDTH), 2) - strlen(prefix) : 1;
    char digits[MAX_WIDTH + 1];
    char *end = digits + sizeof digits;
    char *at = end;

    least = directive->precision <= MAX_WIDTH ? MAX(directive->precision, 1) : MAX(least, 1);
    for (value = is_negative ? sign - (value ^ sign) : value; value != 0 || (gsize)(end - at) < least; value /= base)
        *--at = (conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    g_string_append(out, prefix);
    g_string_append_len(out, at, end - at);
}

/* @kind is what follows "%p". The kernel has already made text of whatever it had to look at. */
static void
append_pointer(GString *out, char kind, Arguments *arguments, WeftDatNames *names)
{
    if (g_ascii_isalnum(kind) && strchr("sSfFxKe", kind) == NULL) {
        WeftSlice text = take_string(arguments);

        g_string_append_len(out, text.start, (gssize)text.length);
        return;
    }

    guint64 address = take_integer(arguments, arguments->file->long_size);
    guint64 start = 0;
    const char *name =
        kind != '\0' && strchr("sSfF", kind) != NULL ? weft_dat_names_find_function(names, address, &start) : NULL;

    if (name == NULL)
        g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", address);
    else if (g_ascii_islower(kind))
        g_string_append(out, name);
    else
        g_string_append_printf(out, "%s+0x%" G_GINT64_MODIFIER "x", name, address - start);
}

/* @at follows a "%". Returns what follows the directive. */
static const char *
append_directive(GString *out, const char *at, Arguments *arguments, WeftDatNames *names)
{
    Directive directive;
    gsize start = out->len;

    at = scan_directive(at, arguments, &directive);
    if (*at == '\0')
        return at;
    if (*at == 's') {
        WeftSlice text = take_string(arguments);

        g_string_append_len(out, text.start, (gssize)MIN(text.length, directive.precision));
    } else if (*at == 'p') {
        append_pointer(out, at[1], arguments, names);
        while (g_ascii_isalnum(at[1]))
            at++;
    } else if (strchr("diuxXo", *at) != NULL) {
        append_integer(out, &directive, *at, take_integer(arguments, directive.size));
    } else {
        g_string_append_c(out, *at == 'c' ? (char)take_integer(arguments, 1) ?: ' ' : *at);
    }
    while (out->len - start < MIN(directive.width, MAX_WIDTH))
        g_string_insert_c(out, directive.is_left ? -1 : (gssize)start, ' ');
    return at + 1;
}

void
weft_printk_format(GString *out, const char *format, WeftSlice bytes, const WeftDatFile *file, WeftDatNames *names)
{
    Arguments arguments = {bytes, 0, file};

    g_string_truncate(out, 0);
    for (const char *at = format; *at != '\0';) {
        if (*at == '%') {
            at = append_directive(out, at + 1, &arguments, names);
        } else if (*at == '\\' && at[1] != '\0') {
            g_string_append_c(out, at[1] == 'n' ? '\n' : at[1] == 't' ? '\t' : at[1]);
            at += 2;
        } else {
            g_string_append_c(out, *at++);
        }
    }
}
