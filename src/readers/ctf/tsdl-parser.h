/* tsdl-parser.h: what the halves of the TSDL parser share: tsdl-types.c reads types, tsdl-blocks.c what uses them. */
#pragma once

#include "ctf-schema.h"
#include "tsdl-lexer.h"

typedef struct {
    WeftTsdlLexer lexer;
    WeftCtfSchema *schema;
    GHashTable *names[WEFT_CTF_MAX_DEPTH + 2]; /* from name to type, for each open brace; NULL if it has none */
    guint depth;
    GString *key;
    GArray *members; /* of WeftCtfMember: a stack of those of the types being read */
} WeftTsdlParser;

/* The right side of an assignment. */
typedef struct {
    WeftTsdlToken token; /* several words with dots between them count as one */
    gboolean is_negative;
} WeftTsdlValue;

WeftTsdlToken weft_tsdl_parse_dotted_name(WeftTsdlParser *self);
WeftTsdlValue weft_tsdl_parse_value(WeftTsdlParser *self);
guint64 weft_tsdl_value_get_unsigned(WeftTsdlParser *self, const WeftTsdlValue *value);
WeftCtfByteOrder weft_tsdl_value_get_byte_order(WeftTsdlParser *self, const WeftTsdlValue *value);

/* Takes "{" and opens a scope of names. */
void weft_tsdl_open_braces(WeftTsdlParser *self);

/* Takes "}" and closes the scope, or else returns FALSE. At the end of the text it fails and returns TRUE. */
gboolean weft_tsdl_close_braces(WeftTsdlParser *self);

/* Never NULL, even after a failure. */
const WeftCtfType *weft_tsdl_parse_type(WeftTsdlParser *self);

/* Reads a typealias, a typedef or a named structure, variant or enumeration, if one comes next. */
gboolean weft_tsdl_accept_declaration(WeftTsdlParser *self);
