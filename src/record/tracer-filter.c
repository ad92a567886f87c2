#include "tracer-filter.h"

#include <glib/gi18n.h>

#define IDENTIFIER G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* What every event has. */
static const struct {
    const char *names[5];
    const char *spellings[3]; /* by dialect */
} contexts[] = {
    {{"tid", "TID", "context.tid"}, {"$ctx.tid", "$ctx.vtid", "common_pid"}},
    {{"pid", "PID", "context.pid"}, {"$ctx.pid", "$ctx.vpid", NULL}},
    {{"comm", "context.procname"}, {"$ctx.procname", "$ctx.procname", "COMM"}},
    {{"cpu", "CPU", "packet.cpu_id"}, {"$ctx.cpu_id", "$ctx.cpu_id", "CPU"}},
    {{"context.vtid"}, {"$ctx.vtid", "$ctx.vtid", NULL}},
    {{"context.vpid"}, {"$ctx.vpid", "$ctx.vpid", NULL}},
    {{"context.pid_ns"}, {"$ctx.pid_ns", "$ctx.pid_ns", NULL}},
};

gboolean
weft_term_is_of_name(const WeftTerm *self)
{
    return g_strv_contains(NAMES("name", "Event type"), self->test->name);
}

const char *
weft_literal_get_pattern(const WeftLiteral *self)
{
    for (const char *at = self->text; *at != '\0'; at++) {
        if (g_ascii_iscntrl(*at) || strchr("\"\\?[", *at) != NULL)
            return NULL;
    }
    return strchr(self->text, '*') == NULL || g_strcmp0(self->glob, self->text) == 0 ? self->text : NULL;
}

static char *
dup_operand(const char *name, WeftFilterDialect dialect, gboolean *is_payload)
{
    const char *field = g_str_has_prefix(name, "fields.") ? name + strlen("fields.") : name;

    *is_payload = FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(contexts); i++) {
        if (g_strv_contains(contexts[i].names, name))
            return g_strdup(contexts[i].spellings[dialect]);
    }
    if (g_strv_contains(NAMES("time", "time_ns", "Timestamp", "trace", "Trace", "container", "Contents", "fields",
                              "context", "packet"),
                        name) ||
        field[strspn(field, IDENTIFIER)] != '\0' || *field == '\0' || g_ascii_isdigit(*field))
        return NULL;

    char *operand = g_strdup(field);

    /* The kernel calls a thread's id its pid. */
    if (dialect == WEFT_DIALECT_FTRACE && (g_str_equal(field, "tid") || g_str_has_suffix(field, "_tid")))
        operand[strlen(field) - strlen("tid")] = 'p';
    *is_payload = TRUE;
    return operand;
}

static gboolean
is_known_as_text(const char *name)
{
    return g_str_has_suffix(name, "comm") || g_str_has_suffix(name, "name") || g_str_has_suffix(name, "path");
}

static gboolean
get_integer(const WeftNumber *number, gint64 *integer)
{
    *integer = (gint64)number->floor;
    return number->floor == number->ceiling && number->floor > G_MININT64 && number->floor <= G_MAXINT64;
}

/* These return why they cannot, or NULL. */
static const char *
append_number_test(GString *out, const WeftTest *test, const WeftNumberRange *number, const char *operand,
                   WeftFilterDialect dialect)
{
    static const char *const operators[] = {
        [WEFT_TEST_EQUAL] = "==",   [WEFT_TEST_NOT_EQUAL] = "!=", [WEFT_TEST_LESS] = "<",
        [WEFT_TEST_AT_MOST] = "<=", [WEFT_TEST_GREATER] = ">",    [WEFT_TEST_AT_LEAST] = ">=",
    };
    g_autofree char *value =
        test->has_mask ? g_strdup_printf("(%s & 0x%" G_GINT64_MODIFIER "x)", operand, test->mask) : g_strdup(operand);
    gint64 low, high;

    if (test->kind == WEFT_TEST_CONTAINS)
        return _("it cannot search the digits of a number");
    if (!get_integer(&number->low, &low) || !get_integer(&number->high, &high))
        return _("it takes only whole numbers of up to 63 bits");
    if (test->has_mask && dialect == WEFT_DIALECT_FTRACE) {
        if (low != 0 || high != 0 || test->kind > WEFT_TEST_NOT_EQUAL)
            return _("it can only tell whether any bit of a mask is set");
        g_string_append_printf(out, "%s%s", test->kind == WEFT_TEST_EQUAL ? "!" : "", value);
    } else if (low != high) {
        g_string_append_printf(out, "%s(%s >= %" G_GINT64_FORMAT " && %s <= %" G_GINT64_FORMAT ")",
                               test->kind == WEFT_TEST_NOT_EQUAL ? "!" : "", value, low, value, high);
    } else {
        g_string_append_printf(out, "%s %s %" G_GINT64_FORMAT, value, operators[test->kind], low);
    }
    return NULL;
}

static const char *
append_text_test(GString *out, const WeftTest *test, const WeftLiteral *literal, const char *operand,
                 WeftFilterDialect dialect)
{
    const char *pattern = weft_literal_get_pattern(literal);
    const char *star = test->kind == WEFT_TEST_CONTAINS ? "*" : "";

    if (test->kind >= WEFT_TEST_LESS && test->kind <= WEFT_TEST_AT_LEAST)
        return _("it cannot order text");
    if (pattern == NULL || (*star != '\0' && (strchr(pattern, '*') != NULL || *pattern == '\0')))
        return _("it has no wildcard but *, and no escapes");

    /* Compared with a label, an enumeration would match nothing, and without a word. */
    if (*star == '\0' && !literal->is_quoted && !is_known_as_text(test->name))
        return _("it knows no labels; give the number, or quote the word if the field is text");
    if (dialect == WEFT_DIALECT_FTRACE)
        g_string_append_printf(out, "%s(%s ~ \"%s%s%s\")", test->kind == WEFT_TEST_NOT_EQUAL ? "!" : "", operand, star,
                               pattern, star);
    else
        g_string_append_printf(out, "%s %s \"%s%s%s\"", operand, test->kind == WEFT_TEST_NOT_EQUAL ? "!=" : "==", star,
                               pattern, star);
    return NULL;
}

static const char *
append_test(GString *out, const WeftTerm *term, WeftFilterDialect dialect, gboolean names_events)
{
    const WeftTest *test = term->test;
    gboolean is_payload;
    g_autofree char *operand = dup_operand(test->name, dialect, &is_payload);
    const char *reason = NULL;

    if (test->kind == WEFT_TEST_MATCHES || test->kind == WEFT_TEST_SEARCH)
        return _("it has no regular expressions; use == with *");
    if (test->kind == WEFT_TEST_PRESENT)
        return _("it cannot ask whether a field exists");
    if (operand == NULL)
        return _("it does not know that name");

    /* Where an event lacks a field, LTTng takes the whole expression as false, and ftrace refuses it. */
    if (is_payload && term->is_negated && dialect != WEFT_DIALECT_FTRACE)
        return _("it would drop the events that lack the field; use != or the like");
    if (is_payload && !names_events && dialect == WEFT_DIALECT_FTRACE)
        return _("it tests fields only of events that are named; add && name == EVENT");
    for (const WeftLiteral *literal = test->literals; reason == NULL && literal < test->literals + test->n_literals;
         literal++) {
        g_string_append(out, literal > test->literals ? " || " : "");
        reason = literal->number != NULL && !is_known_as_text(test->name)
                     ? append_number_test(out, test, literal->number, operand, dialect)
                     : append_text_test(out, test, literal, operand, dialect);
    }
    return reason;
}

char *
weft_term_translate(const WeftTerm *self, WeftFilterDialect dialect, gboolean names_events, const char **reason)
{
    g_autoptr(GString) test = g_string_new(NULL);

    *reason = append_test(test, self, dialect, names_events);
    if (*reason != NULL)
        return NULL;
    if (self->is_negated || self->test->n_literals > 1)
        return g_strdup_printf("%s(%s)", self->is_negated ? "!" : "", test->str);
    return g_strdup(test->str);
}
