/* js-lexer.h: splits a script into tokens. */
#pragma once

#include "js-value.h"

typedef enum {
    WEFT_JS_TOKEN_END,
    WEFT_JS_TOKEN_LITERAL,
    WEFT_JS_TOKEN_WORD,
    WEFT_JS_TOKEN_SIGN,
} WeftJsTokenKind;

typedef struct {
    WeftJsTokenKind kind;
    const char *start;
    gsize length;
    gboolean starts_line;
    WeftJsValue literal;
} WeftJsToken;

typedef struct {
    WeftArena *arena;
    const char *source;
    WeftJsToken token;
    GError *error; /* the first; from then on every token is the end */
} WeftJsLexer;

/* Start a lexer with its token's start at the source. */
void weft_js_lexer_advance(WeftJsLexer *self);
gboolean weft_js_lexer_is_at(const WeftJsLexer *self, const char *text);
gboolean weft_js_lexer_accept(WeftJsLexer *self, const char *text);
void weft_js_lexer_fail(WeftJsLexer *self, const char *where, const char *format, ...) G_GNUC_PRINTF(3, 4);
