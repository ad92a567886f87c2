#include "tsdl-parser.h"

#include "reader.h"

WeftTsdlToken
weft_tsdl_parse_dotted_name(WeftTsdlParser *self)
{
    WeftTsdlToken name = self->lexer.token;
    gboolean has_gaps = FALSE;

    for (const char *expected = name.text;; expected = name.text + name.length + 1) {
        if (self->lexer.token.kind != WEFT_TSDL_WORD)
            weft_tsdl_lexer_fail_expecting(&self->lexer, _("a name"));

        WeftTsdlToken word = weft_tsdl_lexer_take(&self->lexer);

        has_gaps |= word.text != expected;
        name.length = (gsize)(word.text + word.length - name.text);
        if (!weft_tsdl_lexer_accept(&self->lexer, "."))
            break;
    }
    if (has_gaps && self->lexer.error == NULL) {
        char *joined = weft_arena_alloc(self->schema->arena, name.length + 1);
        WeftTsdlLexer again = self->lexer;
        const char *end = name.text + name.length;

        again.token = (WeftTsdlToken){.text = name.text};
        weft_tsdl_lexer_take(&again);
        for (name.length = 0; again.token.text < end; weft_tsdl_lexer_take(&again)) {
            memcpy(joined + name.length, again.token.text, again.token.length);
            name.length += again.token.length;
        }
        name.text = joined;
    }
    return name;
}

WeftTsdlValue
weft_tsdl_parse_value(WeftTsdlParser *self)
{
    WeftTsdlLexer *lexer = &self->lexer;

    if (lexer->token.kind == WEFT_TSDL_WORD)
        return (WeftTsdlValue){weft_tsdl_parse_dotted_name(self)};
    if (lexer->token.kind == WEFT_TSDL_STRING)
        return (WeftTsdlValue){weft_tsdl_lexer_take(lexer)};

    gboolean is_negative = weft_tsdl_lexer_accept(lexer, "-");

    if (!is_negative)
        weft_tsdl_lexer_accept(lexer, "+");
    if (lexer->token.kind != WEFT_TSDL_NUMBER)
        weft_tsdl_lexer_fail_expecting(lexer, _("a value"));
    return (WeftTsdlValue){weft_tsdl_lexer_take(lexer), is_negative};
}

guint64
weft_tsdl_value_get_unsigned(WeftTsdlParser *self, const WeftTsdlValue *value)
{
    if (value->token.kind != WEFT_TSDL_NUMBER || (value->is_negative && value->token.number != 0))
        weft_tsdl_lexer_fail(&self->lexer, value->token.text, _("expected a number that is not negative"));
    return value->token.number;
}

WeftCtfByteOrder
weft_tsdl_value_get_byte_order(WeftTsdlParser *self, const WeftTsdlValue *value)
{
    if (weft_tsdl_token_is(&value->token, "le"))
        return WEFT_CTF_LITTLE_ENDIAN;
    if (weft_tsdl_token_is(&value->token, "be") || weft_tsdl_token_is(&value->token, "network"))
        return WEFT_CTF_BIG_ENDIAN;
    if (!weft_tsdl_token_is(&value->token, "native"))
        weft_tsdl_lexer_fail(&self->lexer, value->token.text, _("a byte order is le, be, network or native"));
    return WEFT_CTF_TRACE_ORDER;
}

void
weft_tsdl_open_braces(WeftTsdlParser *self)
{
    if (self->depth == WEFT_CTF_MAX_DEPTH)
        weft_tsdl_lexer_fail(&self->lexer, self->lexer.token.text, _("types are nested more than %u deep"),
                             WEFT_CTF_MAX_DEPTH);
    weft_tsdl_lexer_expect(&self->lexer, "{");
    self->depth++;
}

gboolean
weft_tsdl_close_braces(WeftTsdlParser *self)
{
    while (weft_tsdl_lexer_accept(&self->lexer, ";"))
        continue;
    if (self->lexer.token.kind != WEFT_TSDL_END && !weft_tsdl_token_is(&self->lexer.token, "}"))
        return FALSE;
    weft_tsdl_lexer_expect(&self->lexer, "}");
    g_clear_pointer(&self->names[self->depth], g_hash_table_unref);
    self->depth--;
    return TRUE;
}
