/* The methods of strings. Texts are UTF-8, but positions count UTF-16 units, as in JavaScript. */
#include "js-tree.h"

#include <math.h>

#define METHOD(name)                                                                                                   \
    static WeftJsValue name(G_GNUC_UNUSED WeftJs *js, WeftJsValue self, G_GNUC_UNUSED const WeftJsValue *arguments,    \
                            G_GNUC_UNUSED guint count)

static guint
count_units_of(char byte)
{
    return (byte & 0xc0) == 0x80 ? 0 : (guint8)byte >= 0xf0 ? 2 : 1;
}

static gint64
count_units(const char *text, gsize size)
{
    gint64 count = 0;

    for (gsize i = 0; i < size; i++)
        count += count_units_of(text[i]);
    return count;
}

/* A position in the middle of a character moves to its end. */
static gsize
find_offset(WeftJsValue string, gint64 position)
{
    gsize offset = 0;

    for (; offset < string.length && (position > 0 || (offset > 0 && count_units_of(string.text[offset]) == 0));
         offset++)
        position -= count_units_of(string.text[offset]);
    return offset;
}

static WeftJsValue
cut(WeftJsValue string, gint64 from, gint64 to)
{
    gsize start = find_offset(string, from);

    return weft_js_string(string.text + start,
                          (to >= G_MAXINT32 ? string.length : find_offset(string, MAX(from, to))) - start);
}

static gint64
to_position(WeftJs *js, WeftJsValue value, gint64 fallback)
{
    if (value.kind == WEFT_JS_UNDEFINED)
        return fallback;

    double real = weft_js_to_real(js, value);

    return isnan(real) ? 0 : (gint64)CLAMP(real, G_MININT32, G_MAXINT32);
}

/* A negative position counts from the end. */
static gint64
wrap_position(WeftJsValue string, gint64 position)
{
    return position < 0 ? MAX(count_units(string.text, string.length) + position, 0) : position;
}

static const char *
search(WeftJsValue string, gsize offset, WeftJsValue wanted)
{
    return memmem(string.text + offset, string.length - offset, wanted.text, wanted.length);
}

static WeftJsValue
boolean(gboolean truth)
{
    return weft_js_of(WEFT_JS_BOOLEAN, truth);
}

WeftJsValue
weft_js_get_length(WeftJs *js, WeftJsValue value)
{
    if (weft_js_is_nullish(value))
        return weft_js_fail(js, WEFT_XML_SCRIPT_BAD_OPERAND);
    if (value.kind == WEFT_JS_STRING)
        return weft_js_of(WEFT_JS_INTEGER, count_units(value.text, value.length));
    return weft_js_of(value.kind == WEFT_JS_ARRAY ? WEFT_JS_INTEGER : WEFT_JS_UNDEFINED, value.length);
}

WeftJsValue
weft_js_get_item(WeftJs *js, WeftJsValue value, WeftJsValue index)
{
    WeftJsValue length = weft_js_get_length(js, value);
    WeftJsValue position = weft_js_number(weft_js_to_real(js, index));

    if (length.kind != WEFT_JS_INTEGER || index.kind < WEFT_JS_INTEGER || position.kind != WEFT_JS_INTEGER ||
        position.integer < 0 || position.integer >= length.integer)
        return weft_js_of(WEFT_JS_UNDEFINED, 0);
    return value.kind == WEFT_JS_ARRAY ? value.items[position.integer]
                                       : cut(value, position.integer, position.integer + 1);
}

METHOD(substring)
{
    gint64 from = to_position(js, arguments[0], 0), to = to_position(js, arguments[1], G_MAXINT32);

    return cut(self, MIN(from, to), MAX(from, to));
}

METHOD(substr)
{
    gint64 from = wrap_position(self, to_position(js, arguments[0], 0));

    return cut(self, from, from + to_position(js, arguments[1], G_MAXINT32));
}

METHOD(slice)
{
    return cut(self, wrap_position(self, to_position(js, arguments[0], 0)),
               wrap_position(self, to_position(js, arguments[1], G_MAXINT32)));
}

METHOD(char_at)
{
    gint64 position = to_position(js, arguments[0], 0);

    return cut(self, position, position + 1);
}

METHOD(index_of)
{
    const char *found =
        search(self, find_offset(self, to_position(js, arguments[1], 0)), weft_js_to_string(js, arguments[0]));

    return weft_js_of(WEFT_JS_INTEGER, found != NULL ? count_units(self.text, (gsize)(found - self.text)) : -1);
}

METHOD(last_index_of)
{
    WeftJsValue wanted = weft_js_to_string(js, arguments[0]);
    gint64 position = isnan(weft_js_to_real(js, arguments[1])) ? G_MAXINT32 : to_position(js, arguments[1], G_MAXINT32);
    gint64 limit = (gint64)find_offset(self, position);

    for (gint64 offset = MIN(limit, (gint64)self.length - wanted.length); offset >= 0; offset--) {
        if (memcmp(self.text + offset, wanted.text, wanted.length) == 0)
            return weft_js_of(WEFT_JS_INTEGER, count_units(self.text, (gsize)offset));
    }
    return weft_js_of(WEFT_JS_INTEGER, -1);
}

METHOD(includes)
{
    return boolean(index_of(js, self, arguments, count).integer >= 0);
}

METHOD(starts_with)
{
    WeftJsValue rest = cut(self, to_position(js, arguments[1], 0), G_MAXINT32);
    WeftJsValue wanted = weft_js_to_string(js, arguments[0]);

    return boolean(rest.length >= wanted.length && memcmp(rest.text, wanted.text, wanted.length) == 0);
}

METHOD(ends_with)
{
    WeftJsValue rest = cut(self, 0, to_position(js, arguments[1], G_MAXINT32));
    WeftJsValue wanted = weft_js_to_string(js, arguments[0]);

    return boolean(rest.length >= wanted.length &&
                   memcmp(rest.text + rest.length - wanted.length, wanted.text, wanted.length) == 0);
}

METHOD(equals)
{
    WeftJsValue other = arguments[0];

    return boolean(other.kind == WEFT_JS_STRING && other.length == self.length &&
                   memcmp(self.text, other.text, self.length) == 0);
}

/* The items are allocated one after another, with nothing between them, so that they form an array. */
METHOD(split)
{
    WeftJsValue separator = weft_js_to_string(js, arguments[0]);
    guint32 limit = arguments[1].kind == WEFT_JS_UNDEFINED ? G_MAXUINT32 : weft_js_to_bits(js, arguments[1]);
    WeftJsValue array = {WEFT_JS_ARRAY, .items = weft_js_alloc(js, 0)};

    for (gboolean goes_on = self.length > 0 || separator.length > 0; goes_on && array.length < limit; array.length++) {
        const char *found = separator.length > 0 ? search(self, 0, separator) : self.text + find_offset(self, 1);
        WeftJsValue *item = weft_js_alloc(js, sizeof *item);

        if (item == NULL)
            break;
        goes_on = found != NULL && found < self.text + self.length && arguments[0].kind != WEFT_JS_UNDEFINED;
        *item = goes_on ? weft_js_string(self.text, (gsize)(found - self.text)) : self;
        if (goes_on)
            self = weft_js_string(found + separator.length, self.length - item->length - separator.length);
    }
    return array;
}

/* Replaces the first occurrence. In the replacement, $$, $&, $` and $' have their usual meanings. */
METHOD(replace)
{
    WeftJsValue wanted = weft_js_to_string(js, arguments[0]), other = weft_js_to_string(js, arguments[1]);
    const char *found = search(self, 0, wanted);

    if (found == NULL)
        return self;

    static const char signs[] = {'$', '&', '`', '\''};
    WeftJsValue before = weft_js_string(self.text, (gsize)(found - self.text));
    WeftJsValue after = weft_js_string(found + wanted.length, self.length - before.length - wanted.length);
    const WeftJsValue meanings[] = {weft_js_string("$", 1), wanted, before, after};
    WeftJsValue *parts = weft_js_alloc(js, sizeof *parts * (other.length + 2));
    guint n_parts = 0;

    if (parts == NULL)
        return self;
    parts[n_parts++] = before;
    for (guint i = 0; i < other.length; i++) {
        const char *sign =
            other.text[i] == '$' && i + 1 < other.length ? memchr(signs, other.text[i + 1], sizeof signs) : NULL;

        parts[n_parts++] = sign != NULL ? meanings[sign - signs] : weft_js_string(other.text + i, 1);
        i += sign != NULL;
    }
    parts[n_parts++] = after;
    return weft_js_join(js, parts, n_parts);
}

METHOD(trim)
{
    return weft_js_trim(self);
}

/* Character by character, so that the result does not depend on the user's locale. */
static WeftJsValue
change_case(WeftJs *js, WeftJsValue string, gunichar (*change)(gunichar))
{
    char *text = weft_js_alloc(js, 2 * (gsize)string.length), *end = text;

    if (text == NULL)
        return string;
    for (gsize i = 0; i < string.length;) {
        gunichar character = g_utf8_get_char_validated(string.text + i, (gssize)(string.length - i));

        if (g_unichar_validate(character)) {
            end += g_unichar_to_utf8(change(character), end);
            i += (gsize)g_unichar_to_utf8(character, NULL);
        } else {
            *end++ = string.text[i++];
        }
    }
    return weft_js_string(text, (gsize)(end - text));
}

METHOD(to_upper_case)
{
    return change_case(js, self, g_unichar_toupper);
}

METHOD(to_lower_case)
{
    return change_case(js, self, g_unichar_tolower);
}

/* `equals` and `contains` are Java's, which scripts written for Rhino can call on their inputs. */
const WeftJsBuiltin weft_js_string_builtins[] = {
    {".substring", substring},
    {".substr", substr},
    {".slice", slice},
    {".charAt", char_at},
    {".indexOf", index_of},
    {".lastIndexOf", last_index_of},
    {".includes", includes},
    {".contains", includes},
    {".startsWith", starts_with},
    {".endsWith", ends_with},
    {".equals", equals},
    {".split", split},
    {".replace", replace},
    {".trim", trim},
    {".toUpperCase", to_upper_case},
    {".toLowerCase", to_lower_case},
    {NULL},
};
