/* jvm-text.h: pieces of a log line, which are not terminated. */
#pragma once

#include "line-reader.h"

typedef struct {
    const char *start;
    const char *end;
} WeftJvmText;

static inline gsize
weft_jvm_text_length(WeftJvmText text)
{
    return text.start != NULL ? (gsize)(text.end - text.start) : 0;
}

static inline gboolean
weft_jvm_text_starts_with(WeftJvmText text, const char *prefix)
{
    return text.start != NULL && weft_jvm_text_length(text) >= strlen(prefix) &&
           memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static inline gboolean
weft_jvm_text_is(WeftJvmText text, const char *word)
{
    return weft_jvm_text_length(text) == strlen(word) && weft_jvm_text_starts_with(text, word);
}

/* Each "take" moves past what it names and returns TRUE, or changes nothing. */
static inline gboolean
weft_jvm_text_take(WeftJvmText *text, const char *prefix)
{
    if (!weft_jvm_text_starts_with(*text, prefix))
        return FALSE;
    text->start += strlen(prefix);
    return TRUE;
}

gboolean weft_jvm_text_take_integer(WeftJvmText *text, gint64 *value);

/* A decimal number, with a point or the comma of the JVM's locale, times @unit. */
gboolean weft_jvm_text_take_decimal(WeftJvmText *text, gint64 unit, gint64 *value);

/* Moves past the first @mark, and sets @before, if not NULL, to what it passed over. */
gboolean weft_jvm_text_take_through(WeftJvmText *text, const char *mark, WeftJvmText *before);

/* The next line of @lines that is not blank. */
gboolean weft_jvm_text_read_line(WeftLineReader *lines, WeftLine *line, WeftJvmText *text);

WeftJvmText weft_jvm_text_trim(WeftJvmText text);
gboolean weft_jvm_text_is_one_of(WeftJvmText text, const char *const *words);
