#include "js-lexer.h"

#include "errors.h"

#include <glib/gi18n-lib.h>

/* Longest first. Those outside the subset are here so that an error can name them whole. */
static const char *const long_signs[] = {
    ">>>=", "===", "!==", ">>>", "<<=", ">>=", "...", "==", "!=", "<=", ">=", "&&", "||", "<<",
    ">>",   "++",  "--",  "+=",  "-=",  "*=",  "/=",  "%=", "&=", "|=", "^=", "=>", "**", "??",
};

void
weft_js_lexer_fail(WeftJsLexer *self, const char *where, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    if (self->error == NULL)
        self->error = g_error_new(WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("%s (at character %ld of the script)"), message,
                                  g_utf8_pointer_to_offset(self->source, where) + 1);
    self->token.kind = WEFT_JS_TOKEN_END;
}

static gboolean
is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || (guint8)character >= 0x80;
}

static const char *
skip_blanks(WeftJsLexer *self, const char *cursor)
{
    for (;;) {
        const char *comment_end = g_str_has_prefix(cursor, "/*") ? strstr(cursor + 2, "*/") : NULL;

        self->token.starts_line |= *cursor == '\n';
        if (g_ascii_isspace(*cursor))
            cursor++;
        else if (g_str_has_prefix(cursor, "//"))
            cursor += strcspn(cursor, "\n");
        else if (comment_end != NULL)
            cursor = comment_end + 2;
        else
            return cursor;
    }
}

static const char *
read_number(WeftJsLexer *self, const char *start)
{
    const char *end = NULL;
    gsize n_digits = strspn(start, "0123456789");

    if (g_ascii_strncasecmp(start, "0x", 2) == 0 && g_ascii_isxdigit(start[2]))
        self->token.literal = weft_js_read_digits(start + 2, 16, &end);
    else if (start[0] == '0' && n_digits > 1 && strspn(start, "01234567") == n_digits)
        self->token.literal = weft_js_read_digits(start, 8, &end);
    else
        self->token.literal = weft_js_read_decimal(start, &end);
    if (is_word_character(*end))
        weft_js_lexer_fail(self, start, _("this is not a number"));
    return end;
}

static gboolean
read_code(const char **cursor, guint n_digits, gunichar *code)
{
    *code = 0;
    for (guint i = 0; i < n_digits; i++, ++*cursor) {
        if (!g_ascii_isxdigit(**cursor))
            return FALSE;
        *code = *code << 4 | (gunichar)g_ascii_xdigit_value(**cursor);
    }
    return TRUE;
}

/* @cursor is after the backslash. */
static const char *
read_escape(WeftJsLexer *self, const char *cursor, GString *out)
{
    static const char letters[] = "bfnrtv", meanings[] = "\b\f\n\r\t\v";
    const char *start = cursor++;
    const char *letter = strchr(letters, *start);
    gunichar code = 0, low = 0;

    if (*start != 'x' && *start != 'u' && !g_ascii_isdigit(*start)) {
        g_string_append_c(out, letter != NULL ? meanings[letter - letters] : *start);
        return cursor;
    }

    gboolean is_valid = !g_ascii_isdigit(*start) && read_code(&cursor, *start == 'x' ? 2 : 4, &code);

    if (is_valid && code >> 10 == 0xd800 >> 10 && g_str_has_prefix(cursor, "\\u")) {
        cursor += 2;
        is_valid = read_code(&cursor, 4, &low) && low >> 10 == 0xdc00 >> 10;
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    }
    if (is_valid && code != 0 && g_unichar_validate(code))
        g_string_append_unichar(out, code);
    else
        weft_js_lexer_fail(self, start - 1, _("scripts cannot use this escape"));
    return cursor;
}

static const char *
read_string(WeftJsLexer *self, const char *start)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const char *cursor = start + 1;

    while (*cursor != *start) {
        if (*cursor == '\0') {
            weft_js_lexer_fail(self, start, _("this string has no end"));
            return cursor;
        }
        if (*cursor == '\\' && cursor[1] != '\0')
            cursor = read_escape(self, cursor + 1, text);
        else
            g_string_append_c(text, *cursor++);
    }
    self->token.literal = weft_js_string(weft_arena_strdup(self->arena, text->str), text->len);
    return cursor + 1;
}

static gsize
measure_sign(const char *start)
{
    for (guint i = 0; i < G_N_ELEMENTS(long_signs); i++) {
        if (strncmp(start, long_signs[i], strlen(long_signs[i])) == 0)
            return strlen(long_signs[i]);
    }
    return 1;
}

void
weft_js_lexer_advance(WeftJsLexer *self)
{
    WeftJsToken *token = &self->token;

    token->starts_line = FALSE;

    const char *start = skip_blanks(self, token->start + token->length);
    const char *end = start;

    token->kind = WEFT_JS_TOKEN_LITERAL;
    if (*start == '\0' || self->error != NULL) {
        token->kind = WEFT_JS_TOKEN_END;
    } else if (g_ascii_isdigit(start[*start == '.'])) {
        end = read_number(self, start);
    } else if (*start == '"' || *start == '\'') {
        end = read_string(self, start);
    } else if (is_word_character(*start)) {
        token->kind = WEFT_JS_TOKEN_WORD;
        while (is_word_character(*end))
            end++;
    } else {
        token->kind = WEFT_JS_TOKEN_SIGN;
        end += measure_sign(start);
    }
    token->start = start;
    token->length = (gsize)(end - start);
}

gboolean
weft_js_lexer_is_at(const WeftJsLexer *self, const char *text)
{
    return self->token.kind >= WEFT_JS_TOKEN_WORD && self->token.length == strlen(text) &&
           strncmp(self->token.start, text, self->token.length) == 0;
}

gboolean
weft_js_lexer_accept(WeftJsLexer *self, const char *text)
{
    gboolean is_there = weft_js_lexer_is_at(self, text);

    if (is_there)
        weft_js_lexer_advance(self);
    return is_there;
}
