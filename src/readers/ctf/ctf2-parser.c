#include "ctf2-parser.h"

#include "reader.h"

void
weft_ctf2_take_error(WeftCtf2Parser *self, gsize place, GError *error)
{
    if (self->error != NULL) {
        g_error_free(error);
        return;
    }
    self->error = error;
    self->error_place = place;
}

void
weft_ctf2_fail(WeftCtf2Parser *self, const WeftJson *at, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    weft_ctf2_take_error(self, at->place, g_error_new_valist(WEFT_ERROR, WEFT_ERROR_BAD_INPUT, format, arguments));
    va_end(arguments);
}

gboolean
weft_ctf2_check_kind(WeftCtf2Parser *self, const WeftJson *value, WeftJsonKind kind)
{
    static const char *const names[] = {
        [WEFT_JSON_NUMBER] = N_("a number"),
        [WEFT_JSON_STRING] = N_("a string"),
        [WEFT_JSON_ARRAY] = N_("an array"),
        [WEFT_JSON_OBJECT] = N_("an object"),
    };

    if (value->kind != kind && value->key != NULL)
        weft_ctf2_fail(self, value, _("\"%s\" must be %s"), value->key, _(names[kind]));
    else if (value->kind != kind)
        weft_ctf2_fail(self, value, _("expected %s"), _(names[kind]));
    return value->kind == kind;
}

const WeftJson *
weft_ctf2_find(WeftCtf2Parser *self, const WeftJson *object, const char *key, WeftJsonKind kind)
{
    const WeftJson *value = weft_json_get(object, key);

    return value != NULL && weft_ctf2_check_kind(self, value, kind) ? value : NULL;
}

const WeftJson *
weft_ctf2_need(WeftCtf2Parser *self, const WeftJson *object, const char *key, WeftJsonKind kind)
{
    static const WeftJson empty = {.text = ""};
    const WeftJson *value = weft_ctf2_find(self, object, key, kind);

    if (value == NULL && weft_ctf2_check_kind(self, object, WEFT_JSON_OBJECT))
        weft_ctf2_fail(self, object, _("this object lacks \"%s\""), key);
    return value != NULL ? value : &empty;
}

guint64
weft_ctf2_to_integer(WeftCtf2Parser *self, const WeftJson *value, gboolean may_be_negative)
{
    gboolean is_negative = may_be_negative && value->text[0] == '-';
    guint64 max = is_negative ? (guint64)G_MAXINT64 + 1 : G_MAXUINT64;
    guint64 magnitude = 0;

    if (weft_ctf2_check_kind(self, value, WEFT_JSON_NUMBER) &&
        !g_ascii_string_to_unsigned(value->text + is_negative, 10, 0, max, &magnitude, NULL))
        weft_ctf2_fail(self, value,
                       may_be_negative ? _("expected an integer of at most 64 bits")
                                       : _("expected an integer of at most 64 bits that is not negative"));
    return is_negative ? -magnitude : magnitude;
}

guint64
weft_ctf2_get_unsigned(WeftCtf2Parser *self, const WeftJson *object, const char *key, guint64 otherwise)
{
    const WeftJson *value = weft_json_get(object, key);

    return value != NULL ? weft_ctf2_to_integer(self, value, FALSE) : otherwise;
}

guint64
weft_ctf2_need_unsigned(WeftCtf2Parser *self, const WeftJson *object, const char *key)
{
    return weft_ctf2_to_integer(self, weft_ctf2_need(self, object, key, WEFT_JSON_NUMBER), FALSE);
}

const char *
weft_ctf2_dup_string(WeftCtf2Parser *self, const WeftJson *object, const char *key, const char *otherwise)
{
    const WeftJson *value = weft_ctf2_find(self, object, key, WEFT_JSON_STRING);

    return value != NULL ? weft_arena_strdup(self->schema->arena, value->text) : otherwise;
}
