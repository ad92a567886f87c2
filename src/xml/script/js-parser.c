#include "js-lexer.h"
#include "js-tree.h"

#include "errors.h"
#include "nearest.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_SOURCE_SIZE 16384
#define MAX_HEIGHT 200

typedef struct {
    WeftJsLexer lexer;
    GPtrArray *variables; /* their names */
    guint depth;
} Parser;

typedef struct {
    const char *sign;
    WeftJsOp op;
    guint precedence;
} Operator;

static const Operator binary_operators[] = {
    {"||", WEFT_JS_OR, 1},           {"&&", WEFT_JS_AND, 2},
    {"|", WEFT_JS_BIT_OR, 3},        {"^", WEFT_JS_BIT_XOR, 4},
    {"&", WEFT_JS_BIT_AND, 5},       {"==", WEFT_JS_IS_ALIKE, 6},
    {"!=", WEFT_JS_IS_UNLIKE, 6},    {"===", WEFT_JS_IS_SAME, 6},
    {"!==", WEFT_JS_IS_NOT_SAME, 6}, {"<", WEFT_JS_IS_LESS, 7},
    {"<=", WEFT_JS_IS_AT_MOST, 7},   {">", WEFT_JS_IS_GREATER, 7},
    {">=", WEFT_JS_IS_AT_LEAST, 7},  {"<<", WEFT_JS_SHIFT_LEFT, 8},
    {">>", WEFT_JS_SHIFT_RIGHT, 8},  {">>>", WEFT_JS_SHIFT_UNSIGNED, 8},
    {"+", WEFT_JS_ADD, 9},           {"-", WEFT_JS_SUBTRACT, 9},
    {"*", WEFT_JS_MULTIPLY, 10},     {"/", WEFT_JS_DIVIDE, 10},
    {"%", WEFT_JS_REMAINDER, 10},
};

static const Operator unary_operators[] = {
    {"!", WEFT_JS_NOT},       {"~", WEFT_JS_INVERT},      {"-", WEFT_JS_NEGATE},
    {"+", WEFT_JS_TO_NUMBER}, {"typeof", WEFT_JS_TYPEOF},
};

static const struct {
    const char *word;
    WeftJsValue value;
} constants[] = {
    {"undefined", {WEFT_JS_UNDEFINED}},        {"null", {WEFT_JS_NULL}},
    {"true", {WEFT_JS_BOOLEAN, .integer = 1}}, {"false", {WEFT_JS_BOOLEAN}},
    {"NaN", {WEFT_JS_REAL, .real = NAN}},      {"Infinity", {WEFT_JS_REAL, .real = INFINITY}},
};

static const char *const keywords[] = {
    "break", "case",     "catch", "class", "const", "continue", "delete",     "do",     "else", "finally",
    "for",   "function", "if",    "in",    "let",   "new",      "return",     "switch", "this", "throw",
    "try",   "var",      "void",  "while", "with",  "import",   "instanceof", NULL,
};

static WeftJsNode *parse_expression(Parser *self);

static WeftJsNode *
new_node(Parser *self, WeftJsOp op, const WeftJsNode *a, const WeftJsNode *b, const WeftJsNode *c)
{
    WeftJsNode *node = weft_arena_new0(self->lexer.arena, WeftJsNode, 1);
    const WeftJsNode *children[] = {a, b, c};

    *node = (WeftJsNode){op, 1, a, b, c};
    for (guint i = 0; i < G_N_ELEMENTS(children); i++) {
        for (const WeftJsNode *child = children[i]; child != NULL; child = child->next)
            node->height = MAX(node->height, child->height + 1);
    }
    if (node->height > MAX_HEIGHT)
        weft_js_lexer_fail(&self->lexer, self->lexer.token.start, _("the script is nested too deeply"));
    return node;
}

/* Counts one level of the parser's own recursion, which a failure ends. */
static void
descend(Parser *self)
{
    if (++self->depth > MAX_HEIGHT)
        weft_js_lexer_fail(&self->lexer, self->lexer.token.start, _("the script is nested too deeply"));
}

static void
refuse_token(Parser *self)
{
    WeftJsLexer *lexer = &self->lexer;
    const WeftJsToken *token = &lexer->token;
    g_autofree char *text = g_strndup(token->start, token->length);

    if (token->kind == WEFT_JS_TOKEN_END)
        weft_js_lexer_fail(lexer, token->start, _("the script ends too early"));
    else if (g_str_equal(text, "/"))
        weft_js_lexer_fail(lexer, token->start, _("scripts cannot use regular expressions"));
    else if (g_str_equal(text, "[") || g_str_equal(text, "{"))
        weft_js_lexer_fail(lexer, token->start, _("scripts cannot use array or object literals"));
    else if (g_str_equal(text, "`"))
        weft_js_lexer_fail(lexer, token->start, _("scripts cannot use template strings"));
    else if (g_strv_contains(keywords, text) || (token->kind == WEFT_JS_TOKEN_SIGN && token->length > 1))
        weft_js_lexer_fail(lexer, token->start, _("scripts cannot use “%s” here"), text);
    else
        weft_js_lexer_fail(lexer, token->start, _("“%s” was not expected"), text);
}

static void
expect(Parser *self, const char *text)
{
    if (!weft_js_lexer_accept(&self->lexer, text))
        refuse_token(self);
}

static char *
take_word(Parser *self)
{
    char *word = g_strndup(self->lexer.token.start, self->lexer.token.length);

    if (self->lexer.token.kind != WEFT_JS_TOKEN_WORD || g_strv_contains(keywords, word))
        refuse_token(self);
    weft_js_lexer_advance(&self->lexer);
    return word;
}

static guint
declare(Parser *self, const char *name)
{
    guint slot = 0;

    if (!g_ptr_array_find_with_equal_func(self->variables, name, g_str_equal, &slot)) {
        slot = self->variables->len;
        g_ptr_array_add(self->variables, g_strdup(name));
    }
    if (slot >= WEFT_XML_SCRIPT_MAX_VARIABLES)
        weft_js_lexer_fail(&self->lexer, self->lexer.token.start, _("the script has over %d variables"),
                           WEFT_XML_SCRIPT_MAX_VARIABLES);
    return slot;
}

static WeftJsFunction
find_builtin(Parser *self, const char *name, const char *where, WeftJsOp *op)
{
    const WeftJsBuiltin *const tables[] = {weft_js_string_builtins, weft_js_number_builtins};
    WeftNearest nearest = {name};

    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        *op = tables[i] == weft_js_string_builtins ? WEFT_JS_CALL_ON_STRING : WEFT_JS_CALL;
        for (const WeftJsBuiltin *builtin = tables[i]; builtin->name != NULL; builtin++) {
            if (g_str_equal(builtin->name, name))
                return builtin->function;
            weft_nearest_offer(&nearest, builtin->name);
        }
    }

    g_autofree char *hint = weft_nearest_dup_hint(&nearest);

    weft_js_lexer_fail(&self->lexer, where, _("scripts cannot use “%s”%s"), name, hint);
    return NULL;
}

static WeftJsNode *
parse_call(Parser *self, const WeftJsNode *receiver, const char *name, const char *where)
{
    WeftJsOp op = WEFT_JS_CALL;
    WeftJsFunction function = find_builtin(self, name, where, &op);
    WeftJsNode *first = NULL, **link = &first;
    guint count = 0;

    expect(self, "(");
    while (self->lexer.error == NULL && !weft_js_lexer_accept(&self->lexer, ")")) {
        if (count++ > 0)
            expect(self, ",");
        if (count > WEFT_JS_MAX_ARGUMENTS)
            weft_js_lexer_fail(&self->lexer, where, _("a call can have at most %d arguments"), WEFT_JS_MAX_ARGUMENTS);
        *link = parse_expression(self);
        link = &(*link)->next;
    }

    WeftJsNode *call = new_node(self, op, receiver, first, NULL);

    call->function = function;
    return call;
}

static WeftJsNode *
parse_name(Parser *self)
{
    const char *where = self->lexer.token.start;
    g_autofree char *name = take_word(self);
    WeftJsNode *node = new_node(self, WEFT_JS_VARIABLE, NULL, NULL, NULL);
    WeftNearest nearest = {name};

    if (weft_js_lexer_is_at(&self->lexer, "="))
        declare(self, name);
    if (g_ptr_array_find_with_equal_func(self->variables, name, g_str_equal, &node->slot))
        return node;
    if (weft_js_lexer_is_at(&self->lexer, "("))
        return parse_call(self, NULL, name, where);
    for (guint i = 0; i < self->variables->len; i++)
        weft_nearest_offer(&nearest, self->variables->pdata[i]);
    if ((nearest.best == NULL || g_str_equal(name, "Math")) &&
        (g_ascii_isupper(name[0]) || g_str_equal(name, "java")) && weft_js_lexer_accept(&self->lexer, ".")) {
        g_autofree char *member = take_word(self);
        g_autofree char *whole = g_strconcat(name, ".", member, NULL);

        return parse_call(self, NULL, whole, where);
    }

    g_autofree char *hint = weft_nearest_dup_hint(&nearest);

    weft_js_lexer_fail(&self->lexer, where, _("“%s” is neither a variable nor the id of a <stateValue>%s"), name, hint);
    return node;
}

static WeftJsNode *
parse_primary(Parser *self)
{
    WeftJsLexer *lexer = &self->lexer;
    WeftJsNode *node = new_node(self, WEFT_JS_LITERAL, NULL, NULL, NULL);

    for (guint i = 0; i < G_N_ELEMENTS(constants); i++) {
        if (weft_js_lexer_accept(lexer, constants[i].word)) {
            node->literal = constants[i].value;
            return node;
        }
    }
    if (lexer->token.kind == WEFT_JS_TOKEN_WORD)
        return parse_name(self);
    if (lexer->token.kind == WEFT_JS_TOKEN_LITERAL) {
        node->literal = lexer->token.literal;
        weft_js_lexer_advance(lexer);
    } else if (weft_js_lexer_accept(lexer, "(")) {
        node = parse_expression(self);
        expect(self, ")");
    } else {
        refuse_token(self);
    }
    return node;
}

static WeftJsNode *
parse_member(Parser *self, const WeftJsNode *receiver)
{
    const char *where = self->lexer.token.start;
    g_autofree char *word = take_word(self);
    g_autofree char *name = g_strconcat(".", word, NULL);

    if (!g_str_equal(word, "length"))
        return parse_call(self, receiver, name, where);

    /* Under Rhino an input is a Java string, whose length is a method. */
    if (weft_js_lexer_accept(&self->lexer, "("))
        expect(self, ")");
    return new_node(self, WEFT_JS_LENGTH, receiver, NULL, NULL);
}

static WeftJsNode *
parse_unary(Parser *self)
{
    for (guint i = 0; i < G_N_ELEMENTS(unary_operators); i++) {
        if (weft_js_lexer_accept(&self->lexer, unary_operators[i].sign)) {
            descend(self);

            const WeftJsNode *operand = parse_unary(self);

            self->depth--;
            return new_node(self, unary_operators[i].op, operand, NULL, NULL);
        }
    }
    for (WeftJsNode *node = parse_primary(self);;) {
        if (weft_js_lexer_accept(&self->lexer, ".")) {
            node = parse_member(self, node);
        } else if (weft_js_lexer_accept(&self->lexer, "[")) {
            node = new_node(self, WEFT_JS_ITEM, node, parse_expression(self), NULL);
            expect(self, "]");
        } else {
            return node;
        }
    }
}

static WeftJsNode *
parse_binary(Parser *self, guint min_precedence)
{
    for (WeftJsNode *node = parse_unary(self);;) {
        const Operator *found = NULL;

        for (guint i = 0; i < G_N_ELEMENTS(binary_operators) && found == NULL; i++) {
            if (binary_operators[i].precedence >= min_precedence &&
                weft_js_lexer_accept(&self->lexer, binary_operators[i].sign))
                found = &binary_operators[i];
        }
        if (found == NULL)
            return node;
        node = new_node(self, found->op, node, parse_binary(self, found->precedence + 1), NULL);
    }
}

static WeftJsNode *
parse_assignment(Parser *self, guint slot)
{
    WeftJsNode *node = new_node(self, WEFT_JS_ASSIGN, parse_expression(self), NULL, NULL);

    node->slot = slot;
    return node;
}

static WeftJsNode *
parse_expression(Parser *self)
{
    descend(self);

    WeftJsNode *node = parse_binary(self, 0);

    if (node->op == WEFT_JS_VARIABLE && weft_js_lexer_accept(&self->lexer, "=")) {
        node = parse_assignment(self, node->slot);
    } else if (weft_js_lexer_accept(&self->lexer, "?")) {
        const WeftJsNode *then = parse_expression(self);

        expect(self, ":");
        node = new_node(self, WEFT_JS_CHOOSE, node, then, parse_expression(self));
    }
    self->depth--;
    return node;
}

static WeftJsNode *
parse_declarations(Parser *self)
{
    WeftJsNode *first = NULL, **link = &first;

    do {
        g_autofree char *name = take_word(self);
        guint slot = declare(self, name);

        if (weft_js_lexer_accept(&self->lexer, "=")) {
            *link = parse_assignment(self, slot);
            link = &(*link)->next;
        }
    } while (weft_js_lexer_accept(&self->lexer, ","));
    return new_node(self, WEFT_JS_BLOCK, first, NULL, NULL);
}

static WeftJsNode *parse_statement(Parser *self);

static WeftJsNode *
parse_block(Parser *self)
{
    WeftJsNode *first = NULL, **link = &first;

    while (self->lexer.token.kind != WEFT_JS_TOKEN_END && !weft_js_lexer_is_at(&self->lexer, "}")) {
        *link = parse_statement(self);
        link = &(*link)->next;
    }
    return new_node(self, WEFT_JS_BLOCK, first, NULL, NULL);
}

static WeftJsNode *
parse_if(Parser *self)
{
    expect(self, "(");

    const WeftJsNode *test = parse_expression(self);

    expect(self, ")");

    const WeftJsNode *then = parse_statement(self);

    return new_node(self, WEFT_JS_IF, test, then,
                    weft_js_lexer_accept(&self->lexer, "else") ? parse_statement(self) : NULL);
}

static WeftJsNode *
parse_statement(Parser *self)
{
    WeftJsLexer *lexer = &self->lexer;
    WeftJsNode *node = NULL;

    descend(self);
    if (weft_js_lexer_accept(lexer, "if")) {
        node = parse_if(self);
    } else if (weft_js_lexer_accept(lexer, "{")) {
        node = parse_block(self);
        expect(self, "}");
    } else if (weft_js_lexer_accept(lexer, ";")) {
        node = new_node(self, WEFT_JS_BLOCK, NULL, NULL, NULL);
    } else {
        node = weft_js_lexer_accept(lexer, "var")
                   ? parse_declarations(self)
                   : new_node(self, WEFT_JS_STATEMENT, parse_expression(self), NULL, NULL);
        if (!weft_js_lexer_accept(lexer, ";") && lexer->token.kind != WEFT_JS_TOKEN_END && !lexer->token.starts_line &&
            !weft_js_lexer_is_at(lexer, "}"))
            refuse_token(self);
    }
    self->depth--;
    return node;
}

const WeftXmlScript *
weft_xml_script_compile(WeftArena *arena, const char *source, const char *const *input_names, guint n_inputs,
                        GError **error)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new_with_free_func(g_free);
    Parser self = {{arena, source, {.start = source}}, variables};
    WeftXmlScript *script = weft_arena_new0(arena, WeftXmlScript, 1);

    if (strlen(source) > MAX_SOURCE_SIZE)
        weft_js_lexer_fail(&self.lexer, source, _("the script has over %d bytes"), MAX_SOURCE_SIZE);
    for (guint i = 0; i < n_inputs && self.lexer.error == NULL; i++) {
        if (declare(&self, input_names[i]) != i)
            weft_js_lexer_fail(&self.lexer, source, _("each <stateValue> of a script needs an id of its own"));
    }
    weft_js_lexer_advance(&self.lexer);
    script->block = parse_block(&self);
    script->n_inputs = n_inputs;
    script->n_variables = variables->len;
    if (self.lexer.token.kind != WEFT_JS_TOKEN_END)
        refuse_token(&self);
    if (self.lexer.error == NULL)
        return script;
    g_propagate_error(error, self.lexer.error);
    return NULL;
}
