/* text-mark.h: the byte order marks with which editors begin a file. */
#pragma once

#include <glib.h>
#include <string.h>

#define WEFT_UTF8_MARK "\xef\xbb\xbf"
#define WEFT_UTF8_MARK_SIZE 3

/* The size of the UTF-8 mark with which @text begins, or 0. */
static inline gsize
weft_text_measure_mark(const char *text)
{
    return strncmp(text, WEFT_UTF8_MARK, WEFT_UTF8_MARK_SIZE) == 0 ? WEFT_UTF8_MARK_SIZE : 0;
}

/* "UTF-16LE" or "UTF-16BE" if @bytes begin with the mark of that; else NULL. */
const char *weft_text_find_utf16_mark(const char *bytes, gsize size);

/* Makes a file's @text UTF-8 with no mark. What is marked as UTF-16 but is not stays as it is. */
void weft_text_unmark(GString *text);
