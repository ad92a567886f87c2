#include "entry-path.h"

#include "errors.h"

#include <glib/gi18n.h>

/* GRegex runs on the same library, but allocates 20 KiB for each name that it tries. */
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Paths with groups filled in may all differ. */
#define MAX_KEPT_EXPRESSIONS 256

/* Keeps a careless expression from backtracking for long over each of many names. */
#define LIMITS "(*LIMIT_MATCH=10000)"

/* Each of many rows may try an expression on each of as many names. This takes some seconds. */
#define MAX_TRIED_NAMES 5000000

typedef struct {
    pcre2_code *code;
    pcre2_match_data *found; /* in the last name that was tried */
} Regex;

struct WeftPathMatcher {
    GHashTable *expressions;
    guint64 n_tried;
};

/* Takes a path apart. */
typedef struct {
    const char *at;
    char **groups; /* NULL where only their number is known */
    guint n_groups;
    gboolean unescapes;
} Reader;

/* What stands between two slashes. */
typedef struct {
    GString *expression;
    GString *literal; /* the one name that it matches, unless @is_pattern */
    gboolean is_pattern;
} Piece;

static void
regex_free(gpointer data)
{
    Regex *self = data;

    pcre2_match_data_free(self->found);
    pcre2_code_free(self->code);
    g_free(self);
}

static guint
count_groups(const Regex *regex)
{
    return regex != NULL ? pcre2_get_ovector_count(regex->found) - 1 : 0;
}

static char *
dup_group(const Regex *regex, const char *name, gsize number)
{
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(regex->found) + 2 * number;

    return ends[0] != PCRE2_UNSET ? g_strndup(name + ends[0], ends[1] - ends[0]) : g_strdup("");
}

WeftPathMatcher *
weft_path_matcher_new(void)
{
    WeftPathMatcher *self = g_new0(WeftPathMatcher, 1);

    self->expressions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, regex_free);
    return self;
}

void
weft_path_matcher_free(WeftPathMatcher *self)
{
    g_hash_table_unref(self->expressions);
    g_free(self);
}

gboolean
weft_path_matcher_is_spent(const WeftPathMatcher *self)
{
    return self->n_tried >= MAX_TRIED_NAMES;
}

static void
append_group(Piece *piece, const char *text)
{
    g_string_append(piece->literal, text);
    for (; *text != '\0'; text++) {
        if (g_ascii_ispunct(*text))
            g_string_append_c(piece->expression, '\\');
        g_string_append_c(piece->expression, *text);
    }
}

/* A reference takes as many digits as still name a group. */
static gboolean
read_reference(Reader *self, Piece *piece, GError **error)
{
    guint number = 0;

    while (g_ascii_isdigit(self->at[1]) && number * 10 + (guint)(self->at[1] - '0') <= self->n_groups)
        number = number * 10 + (guint)(*++self->at - '0');
    if (number == 0) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    ngettext("“$” must be followed by the number of a “*” or “( )”, and the entries above have %u",
                             "“$” must be followed by the number of a “*” or “( )”, and the entries above have %u",
                             self->n_groups),
                    self->n_groups);
        return FALSE;
    }
    append_group(piece, self->groups != NULL ? self->groups[number - 1] : "…");
    return TRUE;
}

/* Moves past the next piece and its slash. */
static gboolean
read_piece(Reader *self, Piece *piece, GError **error)
{
    for (; *self->at != '\0' && *self->at != '/'; self->at++) {
        if (*self->at == '$') {
            if (!read_reference(self, piece, error))
                return FALSE;
            continue;
        }
        if (self->unescapes && *self->at == '\\' && self->at[1] != '\0' && self->at[1] != '/')
            self->at++;
        piece->is_pattern |= strchr("*.[]{}()\\+?^$|", *self->at) != NULL;
        g_string_append_c(piece->literal, *self->at);
        g_string_append_len(piece->expression, *self->at == '*' ? "(.*)" : self->at, *self->at == '*' ? 4 : 1);
    }
    self->at += *self->at == '/';
    return TRUE;
}

static const Regex *
compile(WeftPathMatcher *self, const Piece *piece, GError **error)
{
    Regex *regex = g_hash_table_lookup(self->expressions, piece->expression->str);

    if (regex != NULL)
        return regex;

    g_autofree char *whole = g_strconcat(LIMITS "\\A(?:", piece->expression->str, ")\\z", NULL);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)whole, PCRE2_ZERO_TERMINATED, PCRE2_DOTALL | PCRE2_UCP, &(int){0},
                                     &(PCRE2_SIZE){0}, NULL);

    if (code == NULL) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("“%s” is not a regular expression"),
                    piece->literal->str);
        return NULL;
    }
    if (g_hash_table_size(self->expressions) == MAX_KEPT_EXPRESSIONS)
        g_hash_table_remove_all(self->expressions);
    regex = g_memdup2(&(Regex){code, pcre2_match_data_create_from_pattern(code, NULL)}, sizeof(Regex));
    g_hash_table_insert(self->expressions, g_strdup(piece->expression->str), regex);
    return regex;
}

static void
match_clear(gpointer data)
{
    g_strfreev(((WeftPathMatch *)data)->groups);
}

static GArray *
new_matches(void)
{
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(WeftPathMatch));

    g_array_set_clear_func(matches, match_clear);
    return matches;
}

/* @regex has just matched @name, or is NULL for one that was matched literally. */
static void
add_match(GArray *matches, const WeftPathMatch *from, WeftNodeId node, const Regex *regex, const char *name)
{
    guint n_before = g_strv_length(from->groups);
    guint n_new = count_groups(regex);
    WeftPathMatch match = {node, g_new0(char *, n_before + n_new + 1)};

    for (guint i = 0; i < n_before + n_new; i++)
        match.groups[i] = i < n_before ? g_strdup(from->groups[i]) : dup_group(regex, name, i - n_before + 1);
    g_array_append_val(matches, match);
}

static void
match_children(WeftPathMatcher *self, WeftStateTree *tree, const WeftPathMatch *from, const Piece *piece,
               const Regex *regex, GArray *matches)
{
    if (regex == NULL) {
        for (WeftNodeId at = weft_state_tree_find_child(tree, from->node, piece->literal->str); at != 0;
             at = at != from->node ? weft_state_tree_get(tree, at)->next_namesake : 0)
            add_match(matches, from, at, NULL, NULL);
        return;
    }
    for (WeftNodeId at = weft_state_tree_get(tree, from->node)->first_child; at != 0 && self->n_tried < MAX_TRIED_NAMES;
         at = weft_state_tree_get(tree, at)->next_sibling, self->n_tried++) {
        const char *name = weft_state_tree_get(tree, at)->name;

        if (pcre2_match(regex->code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0, regex->found, NULL) > 0)
            add_match(matches, from, at, regex, name);
    }
}

GArray *
weft_path_matcher_match(WeftPathMatcher *self, WeftStateTree *tree, const WeftPathMatch *from, const char *path,
                        gboolean unescapes)
{
    g_autoptr(GArray) matches = new_matches();

    add_match(matches, from, from->node, NULL, NULL);
    for (Reader reader = {path, from->groups, g_strv_length(from->groups), unescapes}; *reader.at != '\0';) {
        g_autoptr(GString) expression = g_string_new(NULL);
        g_autoptr(GString) literal = g_string_new(NULL);
        Piece piece = {expression, literal};
        const Regex *regex = NULL;

        if (!read_piece(&reader, &piece, NULL) || (piece.is_pattern && (regex = compile(self, &piece, NULL)) == NULL))
            return NULL;

        g_autoptr(GArray) above = g_steal_pointer(&matches);

        matches = new_matches();
        for (guint i = 0; i < above->len; i++)
            match_children(self, tree, &g_array_index(above, WeftPathMatch, i), &piece, regex, matches);
    }
    return g_steal_pointer(&matches);
}

gboolean
weft_path_check(const char *path, WeftPathScope *scope, GError **error)
{
    g_autoptr(WeftPathMatcher) matcher = weft_path_matcher_new();

    for (Reader reader = {path, NULL, scope->n_groups, !scope->is_in_other_analysis}; *reader.at != '\0';) {
        g_autoptr(GString) expression = g_string_new(NULL);
        g_autoptr(GString) literal = g_string_new(NULL);
        Piece piece = {expression, literal};
        const Regex *regex = NULL;

        if (!read_piece(&reader, &piece, error) ||
            (piece.is_pattern && (regex = compile(matcher, &piece, error)) == NULL))
            return FALSE;
        scope->n_groups += count_groups(regex);
    }
    return TRUE;
}
