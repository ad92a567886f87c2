#include "event-text.h"

#include "text.h"
#include "units.h"

#include <math.h>
#include <stdlib.h>

#define ELLIPSIS "…"

const char *
weft_scope_get_prefix(WeftScope scope)
{
    static const char *const prefixes[WEFT_N_SCOPES] = {"", "context.", "packet."};

    return prefixes[scope];
}

static void
append_digits(GString *out, guint64 number, guint base)
{
    char digits[64];
    gsize start = sizeof digits;

    do {
        digits[--start] = "0123456789abcdef"[number % base];
        number /= base;
    } while (number != 0);
    g_string_append_len(out, digits + start, (gssize)(sizeof digits - start));
}

static void
append_decimal(GString *out, const WeftField *field, guint64 number)
{
    gboolean is_negative = field->kind == WEFT_FIELD_SIGNED && (gint64)number < 0;

    if (is_negative)
        g_string_append_c(out, '-');
    append_digits(out, is_negative ? -number : number, 10);
}

static void
append_in_base(GString *out, const WeftField *field, guint64 number)
{
    if (field->base != 2 && field->base != 8 && field->base != 16) {
        append_decimal(out, field, number);
        return;
    }
    if (field->kind == WEFT_FIELD_SIGNED && field->bits > 0 && field->bits < 64)
        number &= (G_GUINT64_CONSTANT(1) << field->bits) - 1;
    g_string_append(out, field->base == 16 ? "0x" : field->base == 2 ? "0b" : number != 0 ? "0" : "");
    append_digits(out, number, field->base);
}

static gboolean
label_covers(const WeftField *field, const WeftLabel *label, guint64 number)
{
    if (field->kind == WEFT_FIELD_SIGNED)
        return (gint64)number >= (gint64)label->low && (gint64)number <= (gint64)label->high;
    return number >= label->low && number <= label->high;
}

/* Tracers write sets of flags as enumerations of single bits. Labels for 1 and 2 alone may just be counting. */
static gboolean
is_set_of_flags(const WeftField *field, guint64 number)
{
    guint64 all = 0;

    for (guint i = 0; i < field->n_labels; i++) {
        guint64 bit = field->labels[i].low;

        if (bit != field->labels[i].high || (bit & (bit - 1)) != 0)
            return FALSE;
        all |= bit;
    }
    return all > 3 && number != 0 && (number & ~all) == 0;
}

static void
append_integer(GString *out, const WeftField *field, guint64 number)
{
    gboolean is_flags = field->is_bit_map || is_set_of_flags(field, number);
    guint n_shown = 0;

    for (guint i = 0; i < field->n_labels; i++) {
        const WeftLabel *label = &field->labels[i];

        if (is_flags ? (label->low & number) == 0 : !label_covers(field, label, number))
            continue;
        if (n_shown++ > 0)
            g_string_append_c(out, '|');
        weft_text_append_printable(out, label->text);
    }
    if (n_shown > 0)
        g_string_append(out, " (");
    append_in_base(out, field, number);
    if (n_shown > 0)
        g_string_append_c(out, ')');
}

/* The functions that take @limit, a length of @out, return FALSE once they have written the ellipsis. */
static gboolean
has_room(GString *out, gsize limit)
{
    if (out->len < limit)
        return TRUE;
    g_string_append(out, ELLIPSIS);
    return FALSE;
}

static gboolean
append_quoted(GString *out, const char *text, gsize limit)
{
    gsize room = limit > out->len ? limit - out->len : 0;
    gsize length = strnlen(text, MIN(room, G_MAXSSIZE));
    g_autofree char *start = NULL;

    for (guint i = 0; i < 3 && ((guchar)text[length] & 0xc0) == 0x80; i++)
        length++;
    if (text[length] != '\0')
        start = g_strndup(text, length);
    g_string_append_c(out, '"');
    weft_text_append_printable(out, start != NULL ? start : text);
    g_string_append(out, start != NULL ? ELLIPSIS : "\"");
    return start == NULL;
}

static gboolean append_text(const WeftValue *value, GString *out, gsize limit);

/* @prefix goes before each name; with NULL there are no names. */
static gboolean
append_children(const WeftValue *self, GString *out, gsize limit, const char *prefix, gboolean is_first)
{
    gsize n_children = weft_value_get_n_children(self);

    for (gsize i = 0; i < n_children; i++) {
        WeftValue child = weft_value_get_child(self, i);

        if (i > 0 || !is_first)
            g_string_append(out, ", ");
        if (!has_room(out, limit))
            return FALSE;
        if (prefix != NULL) {
            g_string_append(out, prefix);
            weft_text_append_printable(out, child.field->name);
            g_string_append_c(out, '=');
        }
        if (!append_text(&child, out, limit))
            return FALSE;
    }
    return TRUE;
}

WeftValue
weft_value_unwrap(WeftValue value)
{
    while (value.field->kind == WEFT_FIELD_VARIANT && weft_value_get_n_children(&value) == 1) {
        WeftValue option = weft_value_get_child(&value, 0);

        if (option.field->name[0] != '\0')
            break;
        value = option;
    }
    return value;
}

static gboolean
append_text(const WeftValue *value, GString *out, gsize limit)
{
    const WeftValue unwrapped = weft_value_unwrap(*value);
    const WeftValue *self = &unwrapped;
    gboolean is_array = self->field->kind == WEFT_FIELD_ARRAY;

    switch (self->field->kind) {
    case WEFT_FIELD_UNSIGNED:
    case WEFT_FIELD_SIGNED:
        append_integer(out, self->field, weft_value_get_integer(self));
        return TRUE;
    case WEFT_FIELD_BOOLEAN:
        g_string_append(out, weft_value_get_integer(self) != 0 ? "true" : "false");
        return TRUE;
    case WEFT_FIELD_FLOAT:
        weft_append_real(out, weft_value_get_float(self), self->field->bits > 0 && self->field->bits <= 32);
        return TRUE;
    case WEFT_FIELD_STRING:
        return append_quoted(out, weft_value_get_string(self), limit);
    default:
        g_string_append_c(out, is_array ? '[' : '{');
        if (!append_children(self, out, limit, is_array ? NULL : "", TRUE))
            return FALSE;
        g_string_append_c(out, is_array ? ']' : '}');
        return TRUE;
    }
}

static gsize
limit_after(const GString *out, gsize max_bytes)
{
    return max_bytes > 0 && max_bytes < G_MAXSIZE - out->len ? out->len + max_bytes : G_MAXSIZE;
}

void
weft_value_append_text(const WeftValue *self, GString *out, gsize max_bytes)
{
    append_text(self, out, limit_after(out, max_bytes));
}

void
weft_event_append_text(const WeftEvent *self, GString *out, gsize max_bytes)
{
    gsize start = out->len;
    gsize limit = limit_after(out, max_bytes);

    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        WeftValue fields = weft_event_get_scope(self, scope);

        if (!append_children(&fields, out, limit, weft_scope_get_prefix(scope), out->len == start))
            return;
    }
}

static void
append_json_characters(GString *out, const char *text)
{
    while (TRUE) {
        const char *plain = text;

        while ((guchar)*text >= ' ' && (guchar)*text < 0x7f && *text != '"' && *text != '\\')
            text++;
        g_string_append_len(out, plain, text - plain);
        if (*text == '\0')
            return;

        gunichar c = (guchar)*text < 0x80 ? (guchar)*text : g_utf8_get_char_validated(text, -1);

        if (c >= 0x80 && !g_unichar_validate(c)) {
            g_string_append(out, "\\ufffd");
            text++;
            continue;
        }
        if (c == '"' || c == '\\')
            g_string_append_c(out, '\\');
        if (c >= ' ' && c < 0x7f)
            g_string_append_c(out, (char)c);
        else if (c == '\n' || c == '\t')
            g_string_append(out, c == '\n' ? "\\n" : "\\t");
        else if (c < 0xa0 || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
        text = g_utf8_next_char(text);
    }
}

void
weft_json_append_integer(GString *out, gint64 number)
{
    append_decimal(out, &(WeftField){.kind = WEFT_FIELD_SIGNED}, (guint64)number);
}

void
weft_json_append_string(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    append_json_characters(out, text);
    g_string_append_c(out, '"');
}

static void
append_json_children(const WeftValue *self, GString *out, const char *prefix, gboolean is_first)
{
    gsize n_children = weft_value_get_n_children(self);

    for (gsize i = 0; i < n_children; i++) {
        WeftValue child = weft_value_get_child(self, i);

        if (i > 0 || !is_first)
            g_string_append_c(out, ',');
        if (prefix != NULL) {
            g_string_append_c(out, '"');
            g_string_append(out, prefix);
            append_json_characters(out, child.field->name);
            g_string_append(out, "\":");
        }
        weft_value_append_json(&child, out);
    }
}

void
weft_value_append_json(const WeftValue *value, GString *out)
{
    const WeftValue unwrapped = weft_value_unwrap(*value);
    const WeftValue *self = &unwrapped;
    gboolean is_array = self->field->kind == WEFT_FIELD_ARRAY;

    switch (self->field->kind) {
    case WEFT_FIELD_UNSIGNED:
    case WEFT_FIELD_SIGNED:
        append_decimal(out, self->field, weft_value_get_integer(self));
        break;
    case WEFT_FIELD_BOOLEAN:
    case WEFT_FIELD_FLOAT: {
        gboolean is_quoted = self->field->kind == WEFT_FIELD_FLOAT && !isfinite(weft_value_get_float(self));

        g_string_append(out, is_quoted ? "\"" : "");
        append_text(self, out, G_MAXSIZE);
        g_string_append(out, is_quoted ? "\"" : "");
        break;
    }
    case WEFT_FIELD_STRING:
        weft_json_append_string(out, weft_value_get_string(self));
        break;
    default:
        if (self->field->kind == WEFT_FIELD_VARIANT && weft_value_get_n_children(self) == 0) {
            g_string_append(out, "null");
            break;
        }
        g_string_append_c(out, is_array ? '[' : '{');
        append_json_children(self, out, is_array ? NULL : "", TRUE);
        g_string_append_c(out, is_array ? ']' : '}');
    }
}

void
weft_event_append_json(const WeftEvent *self, GString *out)
{
    gsize start = g_string_append_c(out, '{')->len;

    for (WeftScope scope = 0; scope < WEFT_N_SCOPES; scope++) {
        WeftValue fields = weft_event_get_scope(self, scope);

        append_json_children(&fields, out, weft_scope_get_prefix(scope), out->len == start);
    }
    g_string_append_c(out, '}');
}
