#include "filter-parser.h"

#include "filter-lexer.h"

#include <glib/gi18n.h>

typedef struct {
    WeftFilter *filter;
    WeftRange range;
    WeftToken token; /* the next one */
    guint depth;
    WeftFilterSpan *place;
    GError **error;
} Parser;

static WeftFilterNode *parse_sequence(Parser *self);

static WeftToken
peek(const Parser *self, const WeftToken *after, gboolean is_in_set)
{
    return weft_token_read(self->filter->text, after->span.end, is_in_set);
}

static void
advance(Parser *self, gboolean is_in_set)
{
    self->token = peek(self, &self->token, is_in_set);
}

static gboolean
fail(Parser *self, WeftFilterSpan span, const char *message)
{
    return weft_filter_fail(span, self->place, self->error, "%s", message);
}

static gboolean
fail_here(Parser *self, const char *message)
{
    gboolean is_unclosed = self->token.kind == WEFT_TOKEN_UNCLOSED;

    return fail(self, self->token.span, is_unclosed ? _("this quotation is not closed") : message);
}

static gboolean
is_operator(const WeftToken *token)
{
    return token->kind == WEFT_TOKEN_TEST || token->kind == WEFT_TOKEN_IN || token->kind == WEFT_TOKEN_MASK;
}

/* Tables print "12.400 ms", so the next word is taken in if it is a unit, unless a test starts with it. */
static void
take_unit(Parser *self, GString *typed, gboolean is_in_set)
{
    WeftToken unit = peek(self, &self->token, is_in_set);
    WeftToken after = peek(self, &unit, is_in_set);
    g_autofree char *name = weft_token_dup_text(&unit, self->filter->text);
    g_autofree char *joined = g_strconcat(typed->str, name, NULL);
    WeftNumber number;

    if (unit.kind != WEFT_TOKEN_WORD || is_operator(&after) || strchr("+-.0123456789eEx", *name) != NULL ||
        typed->str[strspn(typed->str, "+-.0123456789")] != '\0' || !weft_number_parse(joined, &number))
        return;
    g_string_append(typed, name);
    self->token.span.end = unit.span.end;
}

/* Leaves the literal as the next token. */
static gboolean
read_literal(Parser *self, gboolean is_in_set, WeftLiteral *literal)
{
    if (!weft_token_is_text(&self->token))
        return fail_here(self, _("a value is expected here"));

    g_autofree char *text = weft_token_dup_text(&self->token, self->filter->text);
    g_autoptr(GString) typed = g_string_new(text);
    gboolean is_quoted = !self->token.is_word;

    if (!is_quoted && (g_str_has_prefix(text, "\u201c") || g_str_has_prefix(text, "\u2018")))
        return fail_here(self, _("quotes must be straight ones: \" or '"));
    if (!is_quoted)
        take_unit(self, typed, is_in_set);
    *literal = weft_literal_read(self->filter->arena, typed->str, is_in_set && !is_quoted, self->range);
    literal->is_quoted = is_quoted;
    literal->span = self->token.span;
    return TRUE;
}

static void
set_literals(Parser *self, WeftTest *test, const WeftLiteral *literals, guint count)
{
    test->literals = weft_arena_copy(self->filter->arena, literals, count * sizeof *literals);
    test->n_literals = count;
}

static gboolean
compile_regex(Parser *self, WeftTest *test)
{
    g_autofree char *pattern = weft_token_dup_text(&self->token, self->filter->text);
    g_autofree char *message = NULL;
    gsize offset;

    if (strpbrk(pattern, "\\^$.|?*+()[]{}") == NULL || (*pattern == '+' && test->literals->number != NULL))
        return TRUE;
    test->regex = weft_regex_new(pattern, &message, &offset);
    if (test->regex != NULL)
        return TRUE;

    gsize start = self->token.span.start + !self->token.is_word + MIN(offset, strlen(pattern) - 1);

    return weft_filter_fail((WeftFilterSpan){start, start + 1}, self->place, self->error,
                            _("this is not a regular expression: %s"), message);
}

static gboolean
parse_operand(Parser *self, WeftTest *test)
{
    WeftLiteral literal = {0};

    if (!read_literal(self, FALSE, &literal))
        return FALSE;
    set_literals(self, test, &literal, 1);
    if ((test->kind == WEFT_TEST_MATCHES || test->kind == WEFT_TEST_SEARCH) && !compile_regex(self, test))
        return FALSE;
    advance(self, FALSE);
    return TRUE;
}

static gboolean
parse_set(Parser *self, WeftTest *test)
{
    g_autoptr(GArray) literals = g_array_new(FALSE, FALSE, sizeof(WeftLiteral));
    gboolean has_brackets = peek(self, &self->token, TRUE).kind == WEFT_TOKEN_OPEN;
    WeftLiteral literal = {0};

    if (has_brackets)
        advance(self, TRUE);
    do {
        advance(self, TRUE);
        if (!read_literal(self, TRUE, &literal))
            return FALSE;
        g_array_append_val(literals, literal);
        advance(self, TRUE);
    } while (self->token.kind == WEFT_TOKEN_COMMA);
    if (has_brackets && self->token.kind != WEFT_TOKEN_CLOSE)
        return fail_here(self, _("a comma or the end of the set is expected here"));
    self->token = weft_token_read(self->filter->text, has_brackets ? self->token.span.end : literal.span.end, FALSE);
    test->kind = WEFT_TEST_EQUAL;
    set_literals(self, test, (const WeftLiteral *)literals->data, literals->len);
    return TRUE;
}

static gboolean
parse_mask(Parser *self, WeftTest *test)
{
    WeftLiteral mask = {0};

    advance(self, FALSE);
    if (!read_literal(self, FALSE, &mask))
        return FALSE;
    if (mask.number == NULL || mask.number->low.floor != mask.number->low.ceiling ||
        mask.number->low.floor < G_MININT64 || mask.number->low.floor > G_MAXUINT64)
        return fail_here(self, _("& tests bits and needs a whole number of up to 64 bits; && means “and”"));
    test->has_mask = TRUE;
    test->mask = (guint64)mask.number->low.floor;
    advance(self, FALSE);
    return TRUE;
}

/* All that follows the name. */
static gboolean
parse_check(Parser *self, WeftTest *test)
{
    if (self->token.kind == WEFT_TOKEN_MASK && !parse_mask(self, test))
        return FALSE;
    if (self->token.kind == WEFT_TOKEN_IN)
        return parse_set(self, test);
    if (self->token.kind != WEFT_TOKEN_TEST) {
        WeftLiteral zero = weft_literal_read(self->filter->arena, "0", FALSE, self->range);

        test->kind = WEFT_TEST_NOT_EQUAL;
        set_literals(self, test, &zero, 1);
        return TRUE;
    }
    test->kind = self->token.test;
    if (test->has_mask && (test->kind == WEFT_TEST_PRESENT || test->kind >= WEFT_TEST_CONTAINS))
        return fail_here(self, _("bits can only be compared with numbers"));
    advance(self, FALSE);
    return test->kind == WEFT_TEST_PRESENT || parse_operand(self, test);
}

static WeftFilterNode *
new_node(Parser *self, WeftFilterNode node)
{
    return weft_arena_copy(self->filter->arena, &node, sizeof node);
}

static WeftFilterNode *
parse_test(Parser *self)
{
    WeftTest *test = weft_arena_new0(self->filter->arena, WeftTest, 1);
    WeftToken after = peek(self, &self->token, FALSE);

    *test = (WeftTest){self->filter->tests->len, WEFT_TEST_SEARCH, WEFT_FILTER_ANY_NAME, self->token.span};
    g_ptr_array_add(self->filter->tests, test);
    if (test->index == WEFT_FILTER_MAX_TESTS) {
        weft_filter_fail(self->token.span, self->place, self->error,
                         _("a filter may have at most %d tests; a set such as “tid in (1, 2)” counts as one"),
                         WEFT_FILTER_MAX_TESTS);
        return NULL;
    }
    if (is_operator(&after)) {
        g_autofree char *name = weft_token_dup_text(&self->token, self->filter->text);

        test->name = weft_literal_read(self->filter->arena, name, FALSE, self->range).text;
        self->token = after;
        if (!parse_check(self, test))
            return NULL;
    } else if (!parse_operand(self, test)) {
        return NULL;
    }
    return new_node(self, (WeftFilterNode){WEFT_NODE_TEST, test});
}

static WeftFilterNode *
parse_group(Parser *self)
{
    WeftFilterSpan opening = self->token.span;

    advance(self, FALSE);

    WeftFilterNode *node = parse_sequence(self);

    if (node == NULL)
        return NULL;
    if (self->token.kind != WEFT_TOKEN_CLOSE) {
        fail(self, opening, _("this parenthesis is not closed"));
        return NULL;
    }
    advance(self, FALSE);
    return node;
}

/* A keyword is a name like any other where an operator follows it. */
static gboolean
is_at_test(const Parser *self)
{
    WeftToken after = peek(self, &self->token, FALSE);

    return self->token.kind == WEFT_TOKEN_WORD || self->token.kind == WEFT_TOKEN_QUOTED ||
           (self->token.is_word && is_operator(&after) && (self->token.kind != WEFT_TOKEN_NOT || !after.is_word));
}

static WeftFilterNode *
parse_term(Parser *self)
{
    WeftFilterNode *node = NULL;

    if (is_at_test(self))
        return parse_test(self);
    if (++self->depth > WEFT_FILTER_MAX_DEPTH) {
        weft_filter_fail(self->token.span, self->place, self->error, _("a filter may nest at most %d deep"),
                         WEFT_FILTER_MAX_DEPTH);
    } else if (self->token.kind == WEFT_TOKEN_OPEN) {
        node = parse_group(self);
    } else if (self->token.kind == WEFT_TOKEN_NOT) {
        advance(self, FALSE);
        node = parse_term(self);
        node = node != NULL ? new_node(self, (WeftFilterNode){WEFT_NODE_NOT, .children = node}) : NULL;
    } else {
        fail_here(self, _("a name, or a word to search for, is expected here"));
    }
    self->depth--;
    return node;
}

static gboolean
skip_token(Parser *self, WeftTokenKind kind)
{
    if (self->token.kind != kind)
        return FALSE;
    advance(self, FALSE);
    return TRUE;
}

/* @joint is WEFT_TOKEN_END for items that stand side by side. */
static WeftFilterNode *
parse_list(Parser *self, WeftNodeKind kind, WeftTokenKind joint, WeftFilterNode *(*parse_item)(Parser *self))
{
    WeftFilterNode *first = parse_item(self);

    for (WeftFilterNode *last = first; last != NULL; last = last->next) {
        gboolean is_last = self->token.kind == WEFT_TOKEN_END || self->token.kind == WEFT_TOKEN_CLOSE;

        if (is_last || (joint != WEFT_TOKEN_END && !skip_token(self, joint)))
            return last == first ? first : new_node(self, (WeftFilterNode){kind, .children = first});
        last->next = parse_item(self);
    }
    return NULL;
}

static WeftFilterNode *
parse_all(Parser *self)
{
    return parse_list(self, WEFT_NODE_AND, WEFT_TOKEN_AND, parse_term);
}

static WeftFilterNode *
parse_any(Parser *self)
{
    return parse_list(self, WEFT_NODE_OR, WEFT_TOKEN_OR, parse_all);
}

static WeftFilterNode *
parse_sequence(Parser *self)
{
    return parse_list(self, WEFT_NODE_AND, WEFT_TOKEN_END, parse_any);
}

const WeftFilterNode *
weft_filter_parse(WeftFilter *filter, WeftRange range, WeftFilterSpan *place, GError **error)
{
    Parser self = {filter, range, weft_token_read(filter->text, 0, FALSE), 0, place, error};

    if (self.token.kind == WEFT_TOKEN_END)
        return new_node(&self, (WeftFilterNode){WEFT_NODE_AND});

    const WeftFilterNode *root = parse_sequence(&self);

    if (root != NULL && self.token.kind != WEFT_TOKEN_END) {
        fail_here(&self, _("this parenthesis closes nothing"));
        return NULL;
    }
    return root;
}
