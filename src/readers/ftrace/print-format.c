#include "print-format.h"

#include "scanning.h"

#define RECORD "REC->"
#define SYMBOLIC "__print_symbolic("
#define FLAGS "__print_flags("
#define MAX_TABLES 16 /* in one argument */

/* @at is a quote. Returns its partner, or the last character. */
static const char *
find_closing_quote(const char *at)
{
    char quote = *at;

    while (at[1] != '\0' && *++at != quote)
        at += at[0] == '\\' && at[1] != '\0';
    return at;
}

/* The comma or the bracket that ends the argument, or the end. */
static const char *
find_end(const char *at)
{
    for (gsize depth = 0; *at != '\0'; at++) {
        if (*at == '"' || *at == '\'')
            at = find_closing_quote(at);
        else if (strchr("({[", *at) != NULL)
            depth++;
        else if (depth == 0 && strchr(",)}]", *at) != NULL)
            break;
        else
            depth -= strchr(")}]", *at) != NULL;
    }
    return at;
}

/* The next argument, or NULL. */
static const char *
skip_argument(const char *at)
{
    at = at != NULL ? find_end(at) : NULL;
    return at != NULL && *at == ',' ? weft_scan_blanks(at + 1) : NULL;
}

/* Past opening brackets and casts. */
static const char *
skip_casts(const char *at)
{
    while (*at == '(') {
        const char *end = at = weft_scan_blanks(at + 1);

        for (const char *word; (word = weft_scan_identifier(end)) != NULL;)
            end = word + strspn(word, " *");
        at = end > at && *end == ')' ? weft_scan_blanks(end + 1) : at;
    }
    return at;
}

/* The field that the argument is, but for casts and, if @may_mask, for "& MASK". Otherwise empty. */
static WeftSlice
find_subject(const char *argument, gboolean may_mask)
{
    const char *name = weft_scan_literal(skip_casts(argument), RECORD);
    const char *end = name != NULL ? weft_scan_identifier(name) : NULL;
    const char *rest = end != NULL ? end + strspn(end, ") \n") : NULL;

    if (rest == NULL || (rest < find_end(argument) && !(may_mask && *rest == '&')))
        return (WeftSlice){0};
    return (WeftSlice){name, (gsize)(end - name)};
}

/* "0x10", "((gfp_t)16u)" or "(1UL << 4)"; not the name of a constant, which the kernel failed to resolve. */
static gboolean
scan_constant(const char *argument, guint64 *value)
{
    const char *at = weft_scan_integer(skip_casts(argument), value);
    guint64 shift = 0;

    at = at != NULL ? at + strspn(at, "uUlL) ") : NULL;
    if (at != NULL && weft_scan_literal(at, "<<") != NULL) {
        at = weft_scan_integer(skip_casts(weft_scan_blanks(at + 2)), &shift);
        at = at != NULL && shift < 64 ? at + strspn(at, "uUlL) ") : NULL;
        *value <<= shift % 64;
    }
    return at != NULL && *at == ',';
}

/* @arguments are a subject, for flags a separator, and then pairs such as { 1, "TIMER" }. */
static void
add_table(GArray *hints, const char *arguments, gboolean is_bit_map, WeftArena *arena)
{
    WeftPrintHint hint = {find_subject(arguments, is_bit_map), .is_bit_map = is_bit_map};
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(WeftLabel));

    for (const char *pair = arguments; hint.field.length > 0 && (pair = skip_argument(pair)) != NULL;) {
        const char *text = *pair == '{' ? skip_argument(pair + 1) : NULL;
        guint64 value = 0;

        if (text == NULL || *text != '"' || !scan_constant(weft_scan_blanks(pair + 1), &value) ||
            (is_bit_map && (value & (value - 1)) != 0))
            continue;

        WeftLabel label = {weft_arena_strndup(arena, text + 1, strcspn(text + 1, "\"")), value, value};

        g_array_append_val(labels, label);
    }
    if (labels->len > 0) {
        hint.labels = weft_arena_copy(arena, labels->data, labels->len * sizeof(WeftLabel));
        hint.n_labels = labels->len;
        g_array_append_val(hints, hint);
    }
}

/* A table of names that is chosen by a condition, as KVM's are by the make of CPU, may be the wrong one. */
static void
add_tables(GArray *hints, const char *argument, WeftArena *arena)
{
    const char *end = find_end(argument);
    const char *at = argument;

    if (weft_scan_literal(argument, SYMBOLIC) != NULL)
        add_table(hints, weft_scan_blanks(argument + strlen(SYMBOLIC)), FALSE, arena);
    for (guint i = 0; i < MAX_TABLES && (at = memmem(at, (gsize)(end - at), FLAGS, strlen(FLAGS))) != NULL; i++) {
        at += strlen(FLAGS);
        add_table(hints, weft_scan_blanks(at), TRUE, arena);
    }
}

GArray *
weft_print_format_dup_hints(const char *text, WeftArena *arena)
{
    GArray *hints = g_array_new(FALSE, FALSE, sizeof(WeftPrintHint));
    const char *argument = skip_argument(text);
    const char *end = find_end(text);

    for (const char *at = text; argument != NULL && (at = strchr(at, '%')) != NULL && at < end; at++) {
        for (at++; at < end && strchr("#0123456789.-+ *hlLzZ", *at) != NULL; at++)
            argument = *at == '*' ? skip_argument(argument) : argument;
        if (*at == '%' || argument == NULL)
            continue;

        WeftPrintHint hint = {find_subject(argument, FALSE), at};

        if (hint.field.length > 0)
            g_array_append_val(hints, hint);
        add_tables(hints, argument, arena);
        argument = skip_argument(argument);
    }
    return hints;
}
