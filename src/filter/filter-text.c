#include "filter-text.h"

#include "filter-lexer.h"
#include "text.h"
#include "units.h"

#include <math.h>

#define CONTEXT_BYTES 48

static gboolean
is_plain(const char *at)
{
    gunichar character = g_utf8_get_char_validated(at, -1);

    return g_unichar_validate(character) && g_unichar_isgraph(character) && !g_unichar_isspace(character);
}

void
weft_filter_append_quoted(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    for (const char *at = text; *at != '\0';) {
        if (*at != ' ' && !is_plain(at)) {
            g_string_append_printf(out, "\\x%02x", (guchar)*at++);
            continue;
        }
        if (strchr("\"\\*?", *at) != NULL)
            g_string_append_c(out, '\\');
        g_string_append_len(out, at, g_utf8_next_char(at) - at);
        at = g_utf8_next_char(at);
    }
    g_string_append_c(out, '"');
}

void
weft_filter_append_name(GString *out, const char *name)
{
    const char *end = name;

    while (g_ascii_isalnum(*end) || (*end != '\0' && strchr("_.[]", *end) != NULL))
        end++;
    if (*end == '\0' && weft_token_read(name, 0, FALSE).kind == WEFT_TOKEN_WORD)
        g_string_append(out, name);
    else
        weft_filter_append_quoted(out, name);
}

static void
append_real_test(GString *out, const WeftFilterValue *value)
{
    if (isnan(value->real)) {
        g_string_append(out, " matches \"(?i)nan\"");
    } else if (isinf(value->real)) {
        g_string_append(out, value->real > 0 ? " == 1e999" : " == -1e999");
    } else {
        g_string_append(out, " == ");
        weft_append_real(out, value->real, value->kind == WEFT_FILTER_FLOAT);
    }
}

char *
weft_filter_dup_test(const WeftFilterValue *value)
{
    gboolean is_absent = value->kind == WEFT_FILTER_TEXT && value->text == NULL;
    GString *out = g_string_new(is_absent ? "!" : "");

    weft_filter_append_name(out, value->name);
    if (is_absent)
        g_string_append(out, " present");
    else if (value->kind == WEFT_FILTER_TEXT)
        weft_filter_append_quoted(g_string_append(out, " == "), value->text);
    else if (value->kind == WEFT_FILTER_DOUBLE || value->kind == WEFT_FILTER_FLOAT)
        append_real_test(out, value);
    else if (value->kind == WEFT_FILTER_BOOLEAN)
        g_string_append(out, value->integer != 0 ? " == true" : " == false");
    else if (value->kind == WEFT_FILTER_UNSIGNED)
        g_string_append_printf(out, " == %" G_GUINT64_FORMAT, (guint64)value->integer);
    else
        g_string_append_printf(out, " == %" G_GINT64_FORMAT, value->integer);
    return g_string_free(out, FALSE);
}

static void
append_duration(GString *out, gint64 duration_ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    guint unit = weft_append_exact_duration(out, duration_ns);

    g_string_append(out, units[unit]);
}

static GString *
begin_test(GString *out, const char *test)
{
    return g_string_append(g_string_append(out, out->len > 0 ? " && " : ""), test);
}

char *
weft_filter_dup_span_test(const char *field, WeftRange durations, WeftRange starts)
{
    GString *out = g_string_new(NULL);

    if (field != NULL)
        g_string_append_printf(out, "%s >= %" G_GINT64_FORMAT, field, durations.start_ns);
    else
        append_duration(begin_test(out, "dur >= "), durations.start_ns);
    if (durations.end_ns < G_MAXINT64 && field != NULL)
        g_string_append_printf(begin_test(out, field), " < %" G_GINT64_FORMAT, durations.end_ns);
    else if (durations.end_ns < G_MAXINT64)
        append_duration(begin_test(out, "dur < "), durations.end_ns);
    if (starts.start_ns > G_MININT64)
        g_string_append_printf(begin_test(out, "start >= "), "%" G_GINT64_FORMAT, starts.start_ns);
    if (starts.end_ns < G_MAXINT64)
        g_string_append_printf(begin_test(out, "start < "), "%" G_GINT64_FORMAT, starts.end_ns);
    return g_string_free(out, FALSE);
}

char *
weft_filter_dup_narrowed(const char *filter, const char *test)
{
    WeftToken token = weft_token_read(filter, 0, FALSE);
    int depth = 0;

    if (token.kind == WEFT_TOKEN_END)
        return g_strdup(test);
    for (; token.kind != WEFT_TOKEN_END; token = weft_token_read(filter, token.span.end, FALSE)) {
        depth += (token.kind == WEFT_TOKEN_OPEN) - (token.kind == WEFT_TOKEN_CLOSE);
        if (token.kind == WEFT_TOKEN_OR && depth == 0)
            return g_strdup_printf("(%s) && %s", filter, test);
    }
    return g_strdup_printf("%s && %s", filter, test);
}

/* Returns how many cells of a terminal it takes. */
static gsize
append_piece(GString *out, const char *text, gsize start, gsize end)
{
    g_autofree char *piece = g_strdelimit(g_strndup(text + start, end - start), "\t\r\n", ' ');
    gsize length = out->len;
    gsize width = 0;

    weft_text_append_printable(out, piece);
    for (const char *at = out->str + length; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        width += g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
    }
    return width;
}

static gsize
find_character_start(const char *text, gsize offset)
{
    while (offset > 0 && (text[offset] & 0xc0) == 0x80)
        offset--;
    return offset;
}

char *
weft_filter_dup_pointer(const char *text, WeftFilterSpan place)
{
    gsize length = strlen(text);
    gsize start = find_character_start(text, place.start);
    gsize end = find_character_start(text, MIN(place.end, start + CONTEXT_BYTES));
    gsize first = find_character_start(text, start - MIN(start, CONTEXT_BYTES));
    gsize last = find_character_start(text, MIN(length, end + CONTEXT_BYTES));
    GString *out = g_string_new(first > 0 ? "…" : "");
    gsize indent = (first > 0) + append_piece(out, text, first, start);
    gsize width = append_piece(out, text, start, end);

    append_piece(out, text, end, last);
    g_string_append_printf(out, "%s\n%*s^", last < length ? "…" : "", (int)indent, "");
    for (gsize i = 1; i < width; i++)
        g_string_append_c(out, '^');
    return g_string_free(out, FALSE);
}
