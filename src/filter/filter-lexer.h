/* filter-lexer.h: cuts a filter's text into tokens. It never fails. */
#pragma once

#include "filter-tree.h"

typedef enum {
    WEFT_TOKEN_END,
    WEFT_TOKEN_WORD,
    WEFT_TOKEN_QUOTED,
    WEFT_TOKEN_UNCLOSED, /* a quotation that runs to the end */
    WEFT_TOKEN_OPEN,
    WEFT_TOKEN_CLOSE,
    WEFT_TOKEN_COMMA,
    WEFT_TOKEN_AND,
    WEFT_TOKEN_OR,
    WEFT_TOKEN_NOT,
    WEFT_TOKEN_MASK,
    WEFT_TOKEN_IN,
    WEFT_TOKEN_TEST,
} WeftTokenKind;

typedef struct {
    WeftTokenKind kind;
    WeftTestKind test; /* of WEFT_TOKEN_TEST */
    gboolean is_word;  /* also a keyword, which may serve as a name or a value */
    WeftFilterSpan span;
} WeftToken;

/* The first token at or after @offset. Commas, square brackets and braces are parts of words unless @is_in_set. */
WeftToken weft_token_read(const char *text, gsize offset, gboolean is_in_set);

static inline gboolean
weft_token_is_text(const WeftToken *self)
{
    return self->is_word || self->kind == WEFT_TOKEN_QUOTED;
}

/* Without its quotes. */
char *weft_token_dup_text(const WeftToken *self, const char *text);
