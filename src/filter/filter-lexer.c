#include "filter-lexer.h"

typedef struct {
    const char *text;
    WeftTokenKind kind;
    WeftTestKind test;
} Spelling;

/* Each comes before those that it starts with. */
static const Spelling signs[] = {
    {"&&", WEFT_TOKEN_AND},
    {"||", WEFT_TOKEN_OR},
    {"==", WEFT_TOKEN_TEST, WEFT_TEST_EQUAL},
    {"=~", WEFT_TOKEN_TEST, WEFT_TEST_MATCHES},
    {"!=", WEFT_TOKEN_TEST, WEFT_TEST_NOT_EQUAL},
    {"<=", WEFT_TOKEN_TEST, WEFT_TEST_AT_MOST},
    {">=", WEFT_TOKEN_TEST, WEFT_TEST_AT_LEAST},
    {"=", WEFT_TOKEN_TEST, WEFT_TEST_EQUAL},
    {"<", WEFT_TOKEN_TEST, WEFT_TEST_LESS},
    {">", WEFT_TOKEN_TEST, WEFT_TEST_GREATER},
    {"!", WEFT_TOKEN_NOT},
    {"&", WEFT_TOKEN_MASK},
    {"(", WEFT_TOKEN_OPEN},
    {")", WEFT_TOKEN_CLOSE},
    {NULL},
};

static const Spelling set_signs[] = {
    {",", WEFT_TOKEN_COMMA}, {"[", WEFT_TOKEN_OPEN},  {"]", WEFT_TOKEN_CLOSE},
    {"{", WEFT_TOKEN_OPEN},  {"}", WEFT_TOKEN_CLOSE}, {NULL},
};

static const Spelling keywords[] = {
    {"and", WEFT_TOKEN_AND},
    {"or", WEFT_TOKEN_OR},
    {"not", WEFT_TOKEN_NOT},
    {"in", WEFT_TOKEN_IN},
    {"present", WEFT_TOKEN_TEST, WEFT_TEST_PRESENT},
    {"contains", WEFT_TOKEN_TEST, WEFT_TEST_CONTAINS},
    {"matches", WEFT_TOKEN_TEST, WEFT_TEST_MATCHES},
    {NULL},
};

static const Spelling *
find_prefix(const Spelling *spellings, const char *text)
{
    for (; spellings->text != NULL; spellings++) {
        if (*spellings->text == *text && strncmp(text, spellings->text, strlen(spellings->text)) == 0)
            return spellings;
    }
    return NULL;
}

static const Spelling *
find_sign(const char *text, gboolean is_in_set)
{
    const Spelling *sign = find_prefix(signs, text);

    return sign == NULL && is_in_set ? find_prefix(set_signs, text) : sign;
}

static WeftToken
read_quotation(const char *text, gsize start)
{
    gsize end = start + 1;

    while (text[end] != '\0' && text[end] != text[start])
        end += text[end] == '\\' && text[end + 1] != '\0' ? 2 : 1;
    if (text[end] == '\0')
        return (WeftToken){WEFT_TOKEN_UNCLOSED, .span = {start, end}};
    return (WeftToken){WEFT_TOKEN_QUOTED, .span = {start, end + 1}};
}

static WeftToken
read_word(const char *text, gsize start, gboolean is_in_set)
{
    const Spelling *keyword = find_prefix(keywords, text + start);
    gsize end = start;

    while (text[end] != '\0' && text[end] != '"' && !g_ascii_isspace(text[end]) &&
           find_sign(text + end, is_in_set) == NULL)
        end += text[end] == '\\' && text[end + 1] != '\0' ? 2 : 1;
    if (keyword != NULL && strlen(keyword->text) == end - start)
        return (WeftToken){keyword->kind, keyword->test, TRUE, {start, end}};
    return (WeftToken){WEFT_TOKEN_WORD, .is_word = TRUE, .span = {start, end}};
}

WeftToken
weft_token_read(const char *text, gsize offset, gboolean is_in_set)
{
    while (g_ascii_isspace(text[offset]))
        offset++;

    const Spelling *sign = find_sign(text + offset, is_in_set);

    if (sign != NULL)
        return (WeftToken){sign->kind, sign->test, FALSE, {offset, offset + strlen(sign->text)}};
    if (text[offset] == '\0')
        return (WeftToken){WEFT_TOKEN_END, .span = {offset, offset}};
    if (text[offset] == '"' || text[offset] == '\'')
        return read_quotation(text, offset);
    return read_word(text, offset, is_in_set);
}

char *
weft_token_dup_text(const WeftToken *self, const char *text)
{
    gsize start = self->span.start + (self->kind == WEFT_TOKEN_QUOTED || self->kind == WEFT_TOKEN_UNCLOSED);

    return g_strndup(text + start, self->span.end - start - (self->kind == WEFT_TOKEN_QUOTED));
}
