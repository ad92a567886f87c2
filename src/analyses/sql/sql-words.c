#include "sql-words.h"

#define BYTE_ORDER_MARK 0xfeff

/* SQLite would take the no-break space of a pasted query for part of a name. */
static gboolean
is_blank(const char *at)
{
    gunichar c = g_utf8_get_char_validated(at, -1);

    return c == BYTE_ORDER_MARK || (g_unichar_validate(c) && g_unichar_isspace(c));
}

static gboolean
is_in_name(const char *at)
{
    return g_ascii_isalnum(*at) || *at == '_' || ((guchar)*at >= 0x80 && !is_blank(at));
}

static const char *
skip_blanks(const char *at)
{
    for (;;) {
        if (is_blank(at)) {
            at = g_utf8_next_char(at);
        } else if (at[0] == '-' && at[1] == '-') {
            at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");

            at = end != NULL ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

/* Returns where it ends. */
static const char *
read_quoted(const char *at, GString *out)
{
    char closer = *at == '[' ? ']' : *at;

    for (at++; *at != '\0'; at++) {
        if (*at == closer && (*++at != closer || closer == ']'))
            break;
        g_string_append_c(out, *at);
    }
    return at;
}

static void
word_clear(gpointer data)
{
    g_free(((WeftSqlWord *)data)->text);
}

static gboolean
follows_from(const GArray *words, guint index)
{
    return weft_words_has(words, index - 1, "from") || weft_words_has(words, index - 1, "join");
}

GArray *
weft_words_split(const char *text)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(WeftSqlWord));

    g_array_set_clear_func(words, word_clear);
    for (const char *at = skip_blanks(text); *at != '\0'; at = skip_blanks(at)) {
        WeftSqlWord word = {WEFT_WORD_NAME, .place.start = (gsize)(at - text)};
        GString *letters = g_string_new(NULL);

        if (strchr("'\"`[", *at) != NULL) {
            word.kind = *at == '\'' ? WEFT_WORD_STRING : WEFT_WORD_NAME;
            at = read_quoted(at, letters);
        } else if (is_in_name(at)) {
            gboolean takes_dashes =
                follows_from(words, words->len) && !weft_words_has(words, words->len - 2, "distinct");

            while (is_in_name(at) || (takes_dashes && *at == '-' && is_in_name(at + 1)))
                g_string_append_c(letters, *at++);
        } else {
            word.kind = WEFT_WORD_SIGN;
            g_string_append_c(letters, *at++);
        }
        word.text = g_string_free(letters, FALSE);
        word.place.end = (gsize)(at - text);
        g_array_append_val(words, word);
    }
    return words;
}

const WeftSqlWord *
weft_words_get(const GArray *words, guint index)
{
    static const WeftSqlWord none = {WEFT_WORD_SIGN, (char *)""};

    return index < words->len ? &g_array_index(words, WeftSqlWord, index) : &none;
}

gboolean
weft_words_has(const GArray *words, guint index, const char *text)
{
    const WeftSqlWord *word = weft_words_get(words, index);

    return word->kind != WEFT_WORD_STRING && g_ascii_strcasecmp(word->text, text) == 0;
}

gboolean
weft_words_may_be_table(const GArray *words, guint index)
{
    const WeftSqlWord *before = weft_words_get(words, index - 1);

    return weft_words_get(words, index)->kind != WEFT_WORD_SIGN &&
           (follows_from(words, index) || weft_words_has(words, index - 1, "in") ||
            (before->kind == WEFT_WORD_SIGN && strpbrk(before->text, ",(.") != NULL) ||
            weft_words_has(words, 0, "pragma"));
}

gboolean
weft_words_use_column(const GArray *words, const char *name)
{
    for (guint i = 0; i < words->len; i++) {
        if (weft_words_has(words, i, name) && !weft_words_has(words, i + 1, "("))
            return !weft_words_has(words, i - 1, "as");
    }
    return FALSE;
}

static gboolean
is_sign_among(const GArray *words, guint index, const char *signs)
{
    return weft_words_get(words, index)->kind == WEFT_WORD_SIGN &&
           strpbrk(weft_words_get(words, index)->text, signs) != NULL;
}

/* @step is 1 or -1: the side on which to look. Neither <> nor ->> ranks. */
static gboolean
is_beside_angle(const GArray *words, guint index, int step)
{
    int n_angles = 0;

    for (index += (guint)step; is_sign_among(words, index, "<>="); index += (guint)step)
        n_angles += is_sign_among(words, index, "<>");
    return n_angles == 1;
}

gboolean
weft_words_are_ranked(const GArray *words, guint index)
{
    return is_beside_angle(words, index, -1) || is_beside_angle(words, index, 1) ||
           weft_words_has(words, index - 1, "between") ||
           (weft_words_has(words, index - 1, "and") && weft_words_has(words, index - 3, "between"));
}

gboolean
weft_words_follow_time(const GArray *words, guint index)
{
    guint left = index - 1;

    while (is_sign_among(words, left, "<>=!)") || weft_words_has(words, left, "between"))
        left--;
    return left != index - 1 && g_str_has_suffix(weft_words_get(words, left)->text, "_ns");
}

gboolean
weft_sql_name_matches(const char *typed, const char *name)
{
    for (; *typed != '\0' && *name != '\0'; typed++, name++) {
        if (g_ascii_tolower(*typed) != g_ascii_tolower(*name) && (*typed != '_' || g_ascii_isalnum(*name)))
            return FALSE;
    }
    return *typed == *name;
}

char *
weft_sql_name_dup_plain(const char *name)
{
    return g_strcanon(g_strdup(name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}
