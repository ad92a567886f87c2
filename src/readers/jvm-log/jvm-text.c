#include "jvm-text.h"

gboolean
weft_jvm_text_take_integer(WeftJvmText *text, gint64 *value)
{
    const char *at = text->start;
    gint64 sum = 0;

    for (; at < text->end && g_ascii_isdigit(*at); at++) {
        if (sum > (WEFT_MAX_TIME_NS - 9) / 10)
            return FALSE;
        sum = sum * 10 + (*at - '0');
    }
    if (at == text->start)
        return FALSE;
    text->start = at;
    *value = sum;
    return TRUE;
}

gboolean
weft_jvm_text_take_decimal(WeftJvmText *text, gint64 unit, gint64 *value)
{
    WeftJvmText rest = *text;
    gint64 sum;

    if (!weft_jvm_text_take_integer(&rest, &sum) || __builtin_mul_overflow(sum, unit, &sum) ||
        sum > WEFT_MAX_TIME_NS - unit)
        return FALSE;
    if (weft_jvm_text_length(rest) >= 2 && (rest.start[0] == '.' || rest.start[0] == ',') &&
        g_ascii_isdigit(rest.start[1])) {
        for (rest.start++; rest.start < rest.end && g_ascii_isdigit(*rest.start); rest.start++) {
            unit /= 10;
            sum += unit * (*rest.start - '0');
        }
    }
    *text = rest;
    *value = sum;
    return TRUE;
}

gboolean
weft_jvm_text_take_through(WeftJvmText *text, const char *mark, WeftJvmText *before)
{
    const char *found = memmem(text->start, weft_jvm_text_length(*text), mark, strlen(mark));

    if (found == NULL)
        return FALSE;
    if (before != NULL)
        *before = (WeftJvmText){text->start, found};
    text->start = found + strlen(mark);
    return TRUE;
}

WeftJvmText
weft_jvm_text_trim(WeftJvmText text)
{
    while (text.start < text.end && g_ascii_isspace(*text.start))
        text.start++;
    while (text.start < text.end && g_ascii_isspace(text.end[-1]))
        text.end--;
    return text;
}

gboolean
weft_jvm_text_is_one_of(WeftJvmText text, const char *const *words)
{
    while (*words != NULL && !weft_jvm_text_is(text, *words))
        words++;
    return *words != NULL;
}

gboolean
weft_jvm_text_read_line(WeftLineReader *lines, WeftLine *line, WeftJvmText *text)
{
    while (weft_line_reader_next(lines, line)) {
        *text = (WeftJvmText){line->text, line->text + line->length};
        if (weft_jvm_text_length(weft_jvm_text_trim(*text)) > 0)
            return TRUE;
    }
    return FALSE;
}
