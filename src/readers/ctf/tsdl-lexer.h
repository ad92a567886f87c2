/* tsdl-lexer.h: the tokens of TSDL, the language of CTF 1.8 metadata.
 *
 * After the first failure every token is the end, so a parser's loops stop by themselves. */
#pragma once

#include "arena.h"

#include <string.h>

typedef enum {
    WEFT_TSDL_END,
    WEFT_TSDL_WORD,
    WEFT_TSDL_NUMBER,
    WEFT_TSDL_STRING,
    WEFT_TSDL_SIGN,
} WeftTsdlTokenKind;

typedef struct {
    WeftTsdlTokenKind kind;
    const char *text; /* as written; not terminated */
    gsize length;
    guint64 number;
} WeftTsdlToken;

typedef struct {
    const char *start;
    const char *end;
    WeftTsdlToken token; /* the next one to be parsed */
    GError *error;
    gsize error_place;
} WeftTsdlLexer;

/* @text has a NUL after its @length bytes. */
void weft_tsdl_lexer_init(WeftTsdlLexer *self, const char *text, gsize length);

/* Returns the current token and moves on. */
WeftTsdlToken weft_tsdl_lexer_take(WeftTsdlLexer *self);

/* These keep only the first failure. A @place outside the text stands for the current token. */
void weft_tsdl_lexer_take_error(WeftTsdlLexer *self, const char *place, GError *error);
void weft_tsdl_lexer_fail(WeftTsdlLexer *self, const char *place, const char *format, ...) G_GNUC_PRINTF(3, 4);
void weft_tsdl_lexer_fail_expecting(WeftTsdlLexer *self, const char *what);

void weft_tsdl_lexer_expect(WeftTsdlLexer *self, const char *sign);

/* A string's value; any other token as written. */
const char *weft_tsdl_token_dup(const WeftTsdlToken *self, WeftArena *arena);

static inline gboolean
weft_tsdl_token_is(const WeftTsdlToken *self, const char *text)
{
    return self->length == strlen(text) && memcmp(self->text, text, strlen(text)) == 0;
}

static inline gboolean
weft_tsdl_lexer_accept(WeftTsdlLexer *self, const char *text)
{
    if (!weft_tsdl_token_is(&self->token, text))
        return FALSE;
    weft_tsdl_lexer_take(self);
    return TRUE;
}
