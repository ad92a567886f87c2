/* typed-values.h: numbers and truths as people and spreadsheets write them, in columns that hold nothing else. */
#pragma once

#include "column-survey.h"

/* Puts @text in @buffer, trimmed, and with ASCII for full-width characters and odd spaces. NULL if it does not fit. */
const char *weft_typed_text_fold(WeftSlice text, char *buffer, gsize size);

typedef struct {
    char digits[48]; /* as JSON would have them */
    char unit[16];   /* what followed them, or "" */
} WeftTypedNumber;

/* Also reads full-width digits, a typographic minus, and the "(1)" and "1-" of accounts. */
gboolean weft_typed_number_read(WeftSlice text, WeftTypedNumber *number);

typedef struct WeftTypedColumns WeftTypedColumns;

WeftTypedColumns *weft_typed_columns_new(const WeftColumnSurvey *survey);
void weft_typed_columns_free(WeftTypedColumns *self);

gboolean weft_typed_columns_add_slowly(const WeftTypedColumns *self, WeftLooseEvent *event, WeftSlice name,
                                       WeftSlice text);

/* Adds @text as the field @name if that is a column of numbers or truths and @text is one in disguise; else FALSE.
 * @is_quoted says that even plain digits would be text. */
static inline gboolean
weft_typed_columns_add(const WeftTypedColumns *self, WeftLooseEvent *event, WeftSlice name, WeftSlice text,
                       gboolean is_quoted)
{
    if (self == NULL || text.length == 0)
        return FALSE;

    guchar first = (guchar)text.start[0];
    gboolean is_suspect = g_ascii_isdigit(first) || first == '-'
                              ? is_quoted || !g_ascii_isdigit(text.start[text.length - 1])
                              : first == '(' || first == '+' || first == ' ' || first >= 0xe2 ||
                                    (!is_quoted && text.length <= 5 && (first == 'T' || first == 'F'));

    return is_suspect && weft_typed_columns_add_slowly(self, event, name, text);
}
