#include "plain-filter.h"

#include <math.h>

Plain *
plain_new(Plain fields)
{
    Plain *self = g_new(Plain, 1);

    *self = fields;
    return self;
}

void
plain_free(Plain *self)
{
    g_clear_pointer(&self->left, plain_free);
    g_clear_pointer(&self->right, plain_free);
    g_free(self);
}

static void
append_number(GString *out, const char *before, long double number)
{
    g_string_append_printf(out, number == floorl(number) ? "%s%.0Lf" : "%s%.17Lg", before, number);
}

static void
append_subject(const Plain *self, GString *out)
{
    static const char *const subjects[] = {[PLAIN_OF_NAME] = "name", "cpu", "time"};
    static const char *const scopes[] = {"fields", "context", "packet"};

    g_string_append(out, self->subject == PLAIN_OF_FIELD ? scopes[self->scope] : subjects[self->subject]);
    for (const PlainStep *step = self->steps; step < self->steps + self->n_steps; step++) {
        if (step->name != NULL)
            g_string_append_printf(out, ".%s", step->name);
        else if (step->index >= 0)
            g_string_append_printf(out, "[%d]", step->index);
    }
}

static void
append_test(const Plain *self, GString *out)
{
    static const char *const operators[] = {
        [PLAIN_PRESENT] = " present",
        " == ",
        " != ",
        "<",
        " <= ",
        ">",
        " >= ",
        " in (",
        " == ",
        " contains ",
        " matches ",
        "",
    };

    if (self->kind != PLAIN_SEARCH)
        append_subject(self, out);
    if (self->kind == PLAIN_MASKED)
        g_string_append_printf(out, " & 0x%" G_GINT64_MODIFIER "x", self->mask);
    g_string_append(out, operators[self->kind]);
    if (self->kind != PLAIN_PRESENT && *self->text != '\0')
        g_string_append_printf(out, "\"%s%s\"", self->kind == PLAIN_STARTS ? "^" : "", self->text);
    else if (self->kind != PLAIN_PRESENT)
        append_number(out, "", self->number);
    if (self->kind == PLAIN_IN) {
        append_number(out, "..", self->high);
        append_number(out, ", ", self->other);
        g_string_append_c(out, ')');
    }
}

static void
append_text(const Plain *self, PlainKind parent, GString *out)
{
    gboolean is_wrapped = parent == PLAIN_NOT ? self->kind < PLAIN_NOT : parent == PLAIN_AND && self->kind == PLAIN_OR;

    g_string_append(out, is_wrapped ? "(" : "");
    if (self->kind > PLAIN_NOT) {
        append_test(self, out);
    } else if (self->kind == PLAIN_NOT) {
        append_text(self->left, self->kind, g_string_append_c(out, '!'));
    } else {
        append_text(self->left, self->kind, out);
        append_text(self->right, self->kind, g_string_append(out, self->kind == PLAIN_AND ? " && " : " || "));
    }
    g_string_append(out, is_wrapped ? ")" : "");
}

char *
plain_dup_text(const Plain *self)
{
    GString *out = g_string_new(NULL);

    append_text(self, PLAIN_OR, out);
    return g_string_free(out, FALSE);
}

/* @order is NaN if there is none. */
static gboolean
has_order(PlainKind kind, long double order)
{
    return kind == PLAIN_LESS      ? order < 0
           : kind == PLAIN_AT_MOST ? order <= 0
           : kind == PLAIN_GREATER ? order > 0
                                   : order >= 0;
}

/* These say whether "!=" fails, not whether it holds. */
static gboolean
picks_text(const Plain *self, const char *text)
{
    gsize length = strlen(self->text);

    if (length == 0)
        return FALSE;
    if (self->kind == PLAIN_CONTAINS || self->kind == PLAIN_SEARCH)
        return strstr(text, self->text) != NULL;
    if (self->kind == PLAIN_STARTS || self->text[length - 1] == '*')
        return strncmp(text, self->text, length - (self->kind != PLAIN_STARTS)) == 0;

    int order = strcmp(text, self->text);

    return self->kind <= PLAIN_NOT_EQUAL ? order == 0 : has_order(self->kind, order);
}

static long double
round_to(long double number, const WeftField *field)
{
    return field != NULL && field->kind == WEFT_FIELD_FLOAT && field->bits == 32 ? (float)(double)number : number;
}

static gboolean
picks_number(const Plain *self, long double number, const WeftField *field)
{
    long double wanted = round_to(self->number, field);

    if (*self->text != '\0')
        return FALSE;
    if (self->kind == PLAIN_IN)
        return (number >= wanted && number <= round_to(self->high, field)) || number == round_to(self->other, field);
    if (self->kind == PLAIN_MASKED)
        return ((number < 0 ? (guint64)(gint64)number : (guint64)number) & self->mask) == wanted;
    return self->kind <= PLAIN_NOT_EQUAL ? number == wanted : has_order(self->kind, number - wanted);
}

long double
plain_read_number(const WeftValue *value)
{
    if (value->field->kind == WEFT_FIELD_FLOAT)
        return weft_value_get_float(value);
    if (value->field->kind == WEFT_FIELD_SIGNED)
        return (gint64)weft_value_get_integer(value);
    return weft_value_get_integer(value);
}

static gboolean
picks_label(const Plain *self, const WeftField *field, guint64 cell)
{
    for (const WeftLabel *label = field->labels; label != NULL && label < field->labels + field->n_labels; label++) {
        gboolean applies = field->is_bit_map ? (cell & label->low) != 0
                           : field->kind == WEFT_FIELD_SIGNED
                               ? (gint64)cell >= (gint64)label->low && (gint64)cell <= (gint64)label->high
                               : cell >= label->low && cell <= label->high;

        if (applies && (self->kind <= PLAIN_NOT_EQUAL || self->kind >= PLAIN_CONTAINS) && picks_text(self, label->text))
            return TRUE;
    }
    return FALSE;
}

static gboolean
passes_leaf(const Plain *self, const WeftValue *value)
{
    const WeftField *field = value->field;
    gboolean is_negated = self->kind == PLAIN_NOT_EQUAL;

    if (field->kind == WEFT_FIELD_STRING)
        return picks_text(self, weft_value_get_string(value)) != is_negated;
    if (field->kind == WEFT_FIELD_FLOAT && self->kind == PLAIN_MASKED)
        return FALSE;
    return (picks_number(self, plain_read_number(value), field) ||
            picks_label(self, field, weft_value_get_integer(value))) != is_negated;
}

static gboolean
passes_value(const Plain *self, const WeftValue *value, guint depth)
{
    const PlainStep *step = depth < self->n_steps ? &self->steps[depth] : NULL;
    gboolean is_array = value->field->kind == WEFT_FIELD_ARRAY;

    if (step == NULL && self->kind == PLAIN_PRESENT)
        return TRUE;
    if (value->field->kind < WEFT_FIELD_STRUCT)
        return step == NULL && passes_leaf(self, value);
    for (gsize i = 0, count = weft_value_get_n_children(value); i < count; i++) {
        WeftValue child = weft_value_get_child(value, i);
        gboolean is_wanted =
            step == NULL || (step->name != NULL ? !is_array && g_str_equal(step->name, child.field->name)
                                                : is_array && (step->index < 0 || (gsize)step->index == i));

        if (is_wanted && passes_value(self, &child, depth + (step != NULL)))
            return TRUE;
    }
    return FALSE;
}

static gboolean
passes_scope(const Plain *self, const WeftEvent *event, WeftScope scope)
{
    WeftValue root = weft_event_get_scope(event, scope);

    return passes_value(self, &root, 0);
}

static gboolean
passes_test(const Plain *self, const WeftListedEvent *listed)
{
    const WeftEvent *event = &listed->event;
    gboolean is_negated = self->kind == PLAIN_NOT_EQUAL;

    if (self->kind == PLAIN_SEARCH)
        return picks_text(self, event->class->name) || passes_scope(self, event, WEFT_SCOPE_PAYLOAD) ||
               passes_scope(self, event, WEFT_SCOPE_CONTEXT) || passes_scope(self, event, WEFT_SCOPE_PACKET);
    if (self->subject == PLAIN_OF_FIELD)
        return passes_scope(self, event, self->scope);
    if (self->subject == PLAIN_OF_CPU && event->cpu == WEFT_NO_CPU)
        return FALSE;
    if (self->kind == PLAIN_PRESENT)
        return TRUE;
    if (self->subject == PLAIN_OF_NAME)
        return picks_text(self, event->class->name) != is_negated;
    return picks_number(self, self->subject == PLAIN_OF_CPU ? event->cpu : listed->time_ns, NULL) != is_negated;
}

gboolean
plain_accepts(const Plain *self, const WeftListedEvent *event)
{
    switch (self->kind) {
    case PLAIN_AND:
        return plain_accepts(self->left, event) && plain_accepts(self->right, event);
    case PLAIN_OR:
        return plain_accepts(self->left, event) || plain_accepts(self->right, event);
    case PLAIN_NOT:
        return !plain_accepts(self->left, event);
    default:
        return passes_test(self, event);
    }
}
