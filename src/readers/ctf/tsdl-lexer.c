#include "tsdl-lexer.h"

#include "reader.h"
#include "text-mark.h"

#include <errno.h>

#define MAX_QUOTED_BYTES 40

void
weft_tsdl_lexer_take_error(WeftTsdlLexer *self, const char *place, GError *error)
{
    if (self->error != NULL) {
        g_error_free(error);
        return;
    }
    self->error = error;
    self->error_place = (guintptr)place - (guintptr)self->start;
    if (self->error_place > (gsize)(self->end - self->start))
        self->error_place = (gsize)(self->token.text - self->start);
    self->token = (WeftTsdlToken){WEFT_TSDL_END, self->end};
}

void
weft_tsdl_lexer_fail(WeftTsdlLexer *self, const char *place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    weft_tsdl_lexer_take_error(self, place, g_error_new_valist(WEFT_ERROR, WEFT_ERROR_BAD_INPUT, format, arguments));
    va_end(arguments);
}

void
weft_tsdl_lexer_fail_expecting(WeftTsdlLexer *self, const char *what)
{
    const WeftTsdlToken *token = &self->token;

    if (token->kind == WEFT_TSDL_END) {
        weft_tsdl_lexer_fail(self, token->text, _("expected %s, but the text ends"), what);
        return;
    }

    /* This may be a corner of C's grammar that no known tracer writes, so another reader may try. */
    weft_tsdl_lexer_take_error(self, token->text,
                               g_error_new(WEFT_ERROR, WEFT_ERROR_UNSUPPORTED, _("expected %s, but found \"%.*s\""),
                                           what, (int)MIN(token->length, MAX_QUOTED_BYTES), token->text));
}

void
weft_tsdl_lexer_expect(WeftTsdlLexer *self, const char *sign)
{
    if (weft_tsdl_lexer_accept(self, sign))
        return;

    g_autofree char *quoted = g_strdup_printf("\"%s\"", sign);

    weft_tsdl_lexer_fail_expecting(self, quoted);
}

/* Stops at a comment that is never closed. Editors and `cat` leave byte order marks and no-break spaces anywhere. */
static const char *
skip_space(const char *at)
{
    for (const char *end;;) {
        while (*at == ' ' || (*at >= '\t' && *at <= '\r'))
            at++;
        if (G_LIKELY(*at > '/'))
            return at;
        if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\r\n");
        else if (at[0] == '/' && at[1] == '*' && (end = strstr(at + 2, "*/")) != NULL)
            at = end + 2;
        else if (weft_text_measure_mark(at) > 0)
            at += 3;
        else if (strncmp(at, "\xc2\xa0", 2) == 0)
            at += 2;
        else
            return at;
    }
}

static const char *
skip_word(const char *at)
{
    while (g_ascii_isalnum(*at) || *at == '_')
        at++;
    return at;
}

static void
read_number(WeftTsdlLexer *self, const char *at)
{
    const char *end = skip_word(at);
    char *digits_end = (char *)at + 1;

    errno = 0;
    self->token = (WeftTsdlToken){WEFT_TSDL_NUMBER, at, (gsize)(end - at), (guint64)(*at - '0')};
    if (at[0] == '0' && (at[1] == 'b' || at[1] == 'B') && (at[2] == '0' || at[2] == '1'))
        self->token.number = g_ascii_strtoull(at + 2, &digits_end, 2);
    else if (end != digits_end)
        self->token.number = g_ascii_strtoull(at, &digits_end, 0);
    if (errno == ERANGE)
        weft_tsdl_lexer_fail(self, at, _("this number does not fit in 64 bits"));
    else if (digits_end != end && digits_end + strspn(digits_end, "uUlL") != end)
        weft_tsdl_lexer_fail(self, at, _("this is not a valid number"));
}

static void
read_string(WeftTsdlLexer *self, const char *start, const char *quote)
{
    const char *at = quote + 1;

    while (*at != *quote && *at != '\0')
        at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
    if (*at == '\0')
        weft_tsdl_lexer_fail(self, start, _("this string is never closed"));
    else
        self->token = (WeftTsdlToken){WEFT_TSDL_STRING, quote, (gsize)(at + 1 - quote)};
}

static void
read_token(WeftTsdlLexer *self, const char *at)
{
    const char *quote = at + (*at == 'L');

    if (*quote == '"' || *quote == '\'')
        read_string(self, at, quote);
    else if (g_ascii_isalpha(*at) || *at == '_')
        self->token = (WeftTsdlToken){WEFT_TSDL_WORD, at, (gsize)(skip_word(at) - at)};
    else if (g_ascii_isdigit(*at))
        read_number(self, at);
    else if (at == self->end)
        self->token = (WeftTsdlToken){WEFT_TSDL_END, at};
    else if (at[0] == '/' && at[1] == '*')
        weft_tsdl_lexer_fail(self, at, _("this comment is never closed"));
    else if (!g_ascii_ispunct(*at))
        weft_tsdl_lexer_fail(self, at, _("the byte 0x%02x does not belong here"), (guchar)*at);
    else if (at[0] == '.' && at[1] == '.' && at[2] == '.')
        self->token = (WeftTsdlToken){WEFT_TSDL_SIGN, at, 3};
    else
        self->token = (WeftTsdlToken){WEFT_TSDL_SIGN, at, at[0] == ':' && at[1] == '=' ? 2 : 1};
}

void
weft_tsdl_lexer_init(WeftTsdlLexer *self, const char *text, gsize length)
{
    *self = (WeftTsdlLexer){text, text + length};
    read_token(self, skip_space(text));
}

WeftTsdlToken
weft_tsdl_lexer_take(WeftTsdlLexer *self)
{
    WeftTsdlToken token = self->token;

    read_token(self, skip_space(token.text + token.length));
    return token;
}

/* @at is just after a backslash, and is left after the escape. */
static char
read_escape(const char **at)
{
    static const char letters[] = "abfnrtv";
    const char *letter = strchr(letters, **at);
    guint base = (**at == 'x' || **at == 'X') && g_ascii_isxdigit((*at)[1]) ? 16 : 8;
    guint value = 0;

    if (base == 8 && (**at < '0' || **at > '7')) {
        (*at)++;
        return letter != NULL ? "\a\b\f\n\r\t\v"[letter - letters] : (*at)[-1];
    }
    *at += base == 16;
    for (guint i = 0; i < (base == 16 ? 2 : 3) && (guint)g_ascii_xdigit_value(**at) < base; i++)
        value = value * base + (guint)g_ascii_xdigit_value(*(*at)++);
    return (char)value;
}

const char *
weft_tsdl_token_dup(const WeftTsdlToken *self, WeftArena *arena)
{
    if (self->kind != WEFT_TSDL_STRING)
        return weft_arena_strndup(arena, self->text, self->length);

    char *value = weft_arena_alloc(arena, self->length);
    const char *at = self->text + 1;

    for (char *out = value; at < self->text + self->length - 1; out++) {
        *out = *at++;
        if (*out == '\\')
            *out = read_escape(&at);
    }
    return value;
}
