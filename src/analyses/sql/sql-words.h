/* sql-words.h: the words of a query, from which it is known what to load before SQLite can be asked. */
#pragma once

#include "filter.h"

typedef enum {
    WEFT_WORD_NAME, /* or a keyword, or a number */
    WEFT_WORD_STRING,
    WEFT_WORD_SIGN,
} WeftWordKind;

typedef struct {
    WeftWordKind kind;
    char *text; /* without its quotes */
    WeftFilterSpan place;
} WeftSqlWord;

/* Of WeftSqlWord. A name after FROM or JOIN may have dashes in it. */
GArray *weft_words_split(const char *text);

/* An empty sign past either end. */
const WeftSqlWord *weft_words_get(const GArray *words, guint index);

/* Whether the word at @index is that keyword, name or sign. */
gboolean weft_words_has(const GArray *words, guint index, const char *text);

/* Whether the word at @index stands where a table's name could. */
gboolean weft_words_may_be_table(const GArray *words, guint index);

/* Whether @name may stand for a table's column: it is no function, and the query has not made it an alias before. */
gboolean weft_words_use_column(const GArray *words, const char *name);

/* Whether the word at @index is an operand of <, > or BETWEEN. */
gboolean weft_words_are_ranked(const GArray *words, guint index);

/* Whether a name that ends in _ns comes just before the comparison whose right side is at @index. */
gboolean weft_words_follow_time(const GArray *words, guint index);

/* Whether @typed stands for @name, in which any other sign may be written as an underscore. */
gboolean weft_sql_name_matches(const char *typed, const char *name);

/* That spelling of @name. */
char *weft_sql_name_dup_plain(const char *name);
