#include "filter-completion.h"

#include "filter-lexer.h"
#include "filter-route.h"
#include "filter-text.h"
#include "filter-verdict.h"
#include "order.h"

typedef enum {
    EXPECTS_NAME,
    EXPECTS_OPERATOR,
    EXPECTS_MASK,
    EXPECTS_VALUE,
    EXPECTS_SET,
    EXPECTS_MEMBER,
    EXPECTS_COMMA,
    EXPECTS_JOINT,
} Expectation;

/* Where the text before the cursor leaves off. It is followed loosely, as it may have mistakes. */
typedef struct {
    Expectation expects;
    WeftToken name; /* of the latest test */
} Position;

static gboolean
is_in_set(const Position *self)
{
    return self->expects == EXPECTS_SET || self->expects == EXPECTS_MEMBER || self->expects == EXPECTS_COMMA;
}

static Expectation
follow_operator(const WeftToken *token)
{
    if (token->kind == WEFT_TOKEN_TEST)
        return token->test == WEFT_TEST_PRESENT ? EXPECTS_JOINT : EXPECTS_VALUE;
    return token->kind == WEFT_TOKEN_IN ? EXPECTS_SET : EXPECTS_MASK;
}

static void
follow(Position *self, const WeftToken *token)
{
    if (token->kind == WEFT_TOKEN_CLOSE) {
        self->expects = EXPECTS_JOINT;
    } else if (self->expects == EXPECTS_SET) {
        self->expects = token->kind == WEFT_TOKEN_OPEN ? EXPECTS_MEMBER : EXPECTS_JOINT;
    } else if (is_in_set(self)) {
        self->expects = token->kind == WEFT_TOKEN_COMMA ? EXPECTS_MEMBER : EXPECTS_COMMA;
    } else if (self->expects == EXPECTS_MASK || self->expects == EXPECTS_VALUE) {
        self->expects = self->expects == EXPECTS_MASK ? EXPECTS_OPERATOR : EXPECTS_JOINT;
    } else if (token->kind == WEFT_TOKEN_TEST || token->kind == WEFT_TOKEN_IN || token->kind == WEFT_TOKEN_MASK) {
        self->expects = follow_operator(token);
    } else if (token->kind == WEFT_TOKEN_WORD || token->kind == WEFT_TOKEN_QUOTED) {
        *self = (Position){EXPECTS_OPERATOR, *token};
    } else {
        self->expects = EXPECTS_NAME;
    }
}

/* The token that is being typed, which is empty if there is none. */
static WeftToken
follow_to_cursor(Position *self, const char *text, gsize cursor)
{
    WeftToken token = weft_token_read(text, 0, FALSE);

    for (; token.span.start < cursor; token = weft_token_read(text, token.span.end, is_in_set(self))) {
        if (token.span.end > cursor ||
            (token.span.end == cursor && (token.is_word || token.kind == WEFT_TOKEN_UNCLOSED)))
            return token;
        follow(self, &token);
    }
    return (WeftToken){WEFT_TOKEN_END, .span = {cursor, cursor}};
}

static void
add_values(const WeftRoute *route, gpointer user_data)
{
    GPtrArray *words = user_data;
    const WeftFilterField *field = weft_route_get_end(route);
    guint n_labels;
    const WeftFilterLabel *labels = weft_filter_field_get_labels(field, &n_labels);

    if (field->constant != NULL)
        g_ptr_array_add(words, (char *)field->constant);
    for (guint i = 0; i < n_labels; i++)
        g_ptr_array_add(words, (char *)labels[i].text);
    for (const char *const *example = field->examples; example != NULL && *example != NULL; example++)
        g_ptr_array_add(words, (char *)*example);
}

static GStrv
dup_values(const char *text, const WeftToken *name_token, const WeftFilterSchema *schema)
{
    g_autofree char *name = weft_token_dup_text(name_token, text);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();

    weft_route_find_all(schema, name, TRUE, add_values, words);
    g_ptr_array_sort(words, weft_compare_names);
    for (guint i = 0; i < words->len; i++) {
        if (i == 0 || !g_str_equal(words->pdata[i], words->pdata[i - 1]))
            g_strv_builder_add(values, words->pdata[i]);
    }
    return g_strv_builder_end(values);
}

static void
append_plain(GString *out, const char *text)
{
    g_string_append(out, text);
}

static GStrv
choose(GStrv candidates, const char *typed, void (*append)(GString *out, const char *text))
{
    g_autoptr(GStrvBuilder) choices = g_strv_builder_new();
    g_autoptr(GString) choice = g_string_new(NULL);
    guint count = 0;

    for (int wants_start = TRUE; wants_start >= FALSE; wants_start--) {
        for (char **candidate = candidates; *candidate != NULL && count < WEFT_FILTER_MAX_CHOICES; candidate++) {
            const char *found = strcasestr(*candidate, typed);

            if (found != NULL && (found == *candidate) == wants_start) {
                append(g_string_truncate(choice, 0), *candidate);
                g_strv_builder_add(choices, choice->str);
                count++;
            }
        }
    }
    return g_strv_builder_end(choices);
}

static GStrv
dup_signs(Expectation expects)
{
    static const char *const signs[] = {
        [EXPECTS_OPERATOR] = "== != < <= > >= & in contains matches present && ||",
        [EXPECTS_MASK] = "",
        [EXPECTS_SET] = "(",
        [EXPECTS_COMMA] = ", )",
        [EXPECTS_JOINT] = "&& ||",
    };

    return g_strsplit(signs[expects], " ", -1);
}

GStrv
weft_filter_complete(const char *text, gsize cursor, const WeftFilterSchema *schema, WeftFilterSpan *replaced)
{
    Position position = {EXPECTS_NAME};
    WeftToken token = follow_to_cursor(&position, text, cursor);
    gsize start = token.span.start + (token.kind == WEFT_TOKEN_QUOTED || token.kind == WEFT_TOKEN_UNCLOSED);
    g_autofree char *typed = g_strndup(text + start, cursor - start);
    g_auto(GStrv) candidates = NULL;

    *replaced = (WeftFilterSpan){token.span.start, token.kind == WEFT_TOKEN_UNCLOSED ? cursor : token.span.end};
    if (position.expects == EXPECTS_VALUE || position.expects == EXPECTS_MEMBER) {
        candidates = dup_values(text, &position.name, schema);
        return choose(candidates, typed, weft_filter_append_quoted);
    }
    if (position.expects == EXPECTS_NAME || (position.expects == EXPECTS_JOINT && token.is_word)) {
        candidates = weft_filter_schema_dup_names(schema);
        return choose(candidates, typed, weft_filter_append_name);
    }
    candidates = dup_signs(position.expects);
    return choose(candidates, typed, append_plain);
}
