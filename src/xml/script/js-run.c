#include "js-tree.h"

#include <math.h>

typedef struct {
    WeftJs js;
    WeftJsValue result;
    WeftJsValue variables[WEFT_XML_SCRIPT_MAX_VARIABLES];
} Evaluation;

static WeftJsValue
integer(gint64 value)
{
    return weft_js_of(WEFT_JS_INTEGER, value);
}

static WeftJsValue
boolean(gboolean truth)
{
    return weft_js_of(WEFT_JS_BOOLEAN, truth != FALSE);
}

static gboolean
is_text(WeftJsValue value)
{
    return value.kind >= WEFT_JS_STRING;
}

/* FALSE if the result is not a 64-bit integer. */
static gboolean
calculate_exactly(WeftJsOp op, gint64 a, gint64 b, gint64 *result)
{
    if (op == WEFT_JS_ADD)
        return !__builtin_add_overflow(a, b, result);
    if (op == WEFT_JS_SUBTRACT)
        return !__builtin_sub_overflow(a, b, result);
    if (op == WEFT_JS_MULTIPLY)
        return !__builtin_mul_overflow(a, b, result);
    if (b == 0 || (a == G_MININT64 && b == -1))
        return FALSE;
    *result = op == WEFT_JS_DIVIDE ? a / b : a % b;
    return op == WEFT_JS_REMAINDER || a % b == 0;
}

static WeftJsValue
calculate(WeftJs *js, WeftJsOp op, WeftJsValue a, WeftJsValue b)
{
    gint64 exact = 0;

    a = weft_js_to_number(js, a);
    b = weft_js_to_number(js, b);
    if (a.kind == WEFT_JS_INTEGER && b.kind == WEFT_JS_INTEGER && calculate_exactly(op, a.integer, b.integer, &exact))
        return integer(exact);

    double left = weft_js_to_real(js, a), right = weft_js_to_real(js, b);

    return weft_js_number(op == WEFT_JS_ADD        ? left + right
                          : op == WEFT_JS_SUBTRACT ? left - right
                          : op == WEFT_JS_MULTIPLY ? left * right
                          : op == WEFT_JS_DIVIDE   ? left / right
                                                   : fmod(left, right));
}

static WeftJsValue
combine_bits(WeftJsOp op, guint32 a, guint32 b)
{
    switch (op) {
    case WEFT_JS_SHIFT_LEFT:
        return integer((gint32)(a << b % 32));
    case WEFT_JS_SHIFT_RIGHT:
        return integer((gint32)a >> b % 32);
    case WEFT_JS_SHIFT_UNSIGNED:
        return integer(a >> b % 32);
    default:
        return integer((gint32)(op == WEFT_JS_BIT_AND ? a & b : op == WEFT_JS_BIT_OR ? a | b : a ^ b));
    }
}

static WeftJsOrder
order(WeftJs *js, WeftJsValue a, WeftJsValue b)
{
    if (!is_text(a) || !is_text(b))
        return weft_js_order_numbers(weft_js_to_number(js, a), weft_js_to_number(js, b));
    a = weft_js_to_string(js, a);
    b = weft_js_to_string(js, b);

    int difference = weft_xml_compare_texts(weft_js_join(js, &a, 1).text, weft_js_join(js, &b, 1).text);

    return difference < 0 ? WEFT_JS_LESS : difference > 0 ? WEFT_JS_GREATER : WEFT_JS_EQUAL;
}

static gboolean
is_alike(WeftJs *js, WeftJsValue a, WeftJsValue b)
{
    if (weft_js_is_nullish(a) || weft_js_is_nullish(b))
        return weft_js_is_nullish(a) && weft_js_is_nullish(b);
    if (a.kind == WEFT_JS_STRING && b.kind == WEFT_JS_STRING)
        return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
    if (a.kind == WEFT_JS_ARRAY && b.kind == WEFT_JS_ARRAY)
        return a.items == b.items;
    return order(js, a, b) == WEFT_JS_EQUAL;
}

static gboolean
is_same(WeftJs *js, WeftJsValue a, WeftJsValue b)
{
    if (a.kind == WEFT_JS_BOOLEAN || b.kind == WEFT_JS_BOOLEAN) {
        a = weft_js_read_flag(a);
        b = weft_js_read_flag(b);
    }

    WeftJsKind left = a.kind == WEFT_JS_REAL ? WEFT_JS_INTEGER : a.kind;
    WeftJsKind right = b.kind == WEFT_JS_REAL ? WEFT_JS_INTEGER : b.kind;

    return left == right && is_alike(js, a, b);
}

static WeftJsValue
apply_binary(WeftJs *js, WeftJsOp op, WeftJsValue a, WeftJsValue b)
{
    switch (op) {
    case WEFT_JS_ITEM:
        return weft_js_get_item(js, a, b);
    case WEFT_JS_IS_LESS:
    case WEFT_JS_IS_GREATER:
        return boolean(order(js, a, b) == (op == WEFT_JS_IS_LESS ? WEFT_JS_LESS : WEFT_JS_GREATER));
    case WEFT_JS_IS_AT_MOST:
        return boolean((order(js, a, b) & (WEFT_JS_LESS | WEFT_JS_EQUAL)) != 0);
    case WEFT_JS_IS_AT_LEAST:
        return boolean((order(js, a, b) & (WEFT_JS_GREATER | WEFT_JS_EQUAL)) != 0);
    case WEFT_JS_IS_ALIKE:
    case WEFT_JS_IS_UNLIKE:
        return boolean(is_alike(js, a, b) == (op == WEFT_JS_IS_ALIKE));
    case WEFT_JS_IS_SAME:
    case WEFT_JS_IS_NOT_SAME:
        return boolean(is_same(js, a, b) == (op == WEFT_JS_IS_SAME));
    default:
        if (op == WEFT_JS_ADD && (is_text(a) || is_text(b)))
            return weft_js_join(js, (WeftJsValue[]){weft_js_to_string(js, a), weft_js_to_string(js, b)}, 2);
        if (op <= WEFT_JS_REMAINDER)
            return calculate(js, op, a, b);
        return combine_bits(op, weft_js_to_bits(js, a), weft_js_to_bits(js, b));
    }
}

static WeftJsValue
apply_unary(WeftJs *js, WeftJsOp op, WeftJsValue value)
{
    static const char *const type_names[] = {"undefined", "object", "boolean", "number", "number", "string", "object"};

    switch (op) {
    case WEFT_JS_NOT:
        return boolean(!weft_js_is_truthy(value));
    case WEFT_JS_INVERT:
        return integer((gint32)~weft_js_to_bits(js, value));
    case WEFT_JS_NEGATE:
        return calculate(js, WEFT_JS_SUBTRACT, integer(0), value);
    case WEFT_JS_TYPEOF:
        return weft_js_string(type_names[value.kind], strlen(type_names[value.kind]));
    case WEFT_JS_LENGTH:
        return weft_js_get_length(js, value);
    default:
        return weft_js_to_number(js, value);
    }
}

static WeftJsValue evaluate(Evaluation *self, const WeftJsNode *node);

static G_NO_INLINE WeftJsValue
call(Evaluation *self, const WeftJsNode *node)
{
    WeftJsValue receiver = node->a != NULL ? evaluate(self, node->a) : boolean(TRUE);
    WeftJsValue arguments[WEFT_JS_MAX_ARGUMENTS];
    guint count = 0;

    arguments[0] = arguments[1] = weft_js_of(WEFT_JS_UNDEFINED, 0);
    for (const WeftJsNode *argument = node->b; argument != NULL; argument = argument->next)
        arguments[count++] = evaluate(self, argument);
    if (node->op == WEFT_JS_CALL_ON_STRING ? receiver.kind != WEFT_JS_STRING : weft_js_is_nullish(receiver))
        return weft_js_fail(&self->js, WEFT_XML_SCRIPT_BAD_OPERAND);
    receiver.input_kind = 0;
    return node->function(&self->js, receiver, arguments, count);
}

static WeftJsValue
evaluate(Evaluation *self, const WeftJsNode *node)
{
    if (node == NULL)
        return weft_js_of(WEFT_JS_UNDEFINED, 0);
    switch (node->op) {
    case WEFT_JS_LITERAL:
        return node->literal;
    case WEFT_JS_VARIABLE:
        return self->variables[node->slot];
    case WEFT_JS_CALL:
    case WEFT_JS_CALL_ON_STRING:
        return call(self, node);
    case WEFT_JS_BLOCK:
        for (const WeftJsNode *item = node->a; item != NULL; item = item->next)
            evaluate(self, item);
        return self->result;
    default:
        break;
    }

    WeftJsValue first = evaluate(self, node->a);

    switch (node->op) {
    case WEFT_JS_ASSIGN:
        return self->variables[node->slot] = first;
    case WEFT_JS_STATEMENT:
        return self->result = first;
    case WEFT_JS_CHOOSE:
    case WEFT_JS_IF:
        return evaluate(self, weft_js_is_truthy(first) ? node->b : node->c);
    case WEFT_JS_AND:
    case WEFT_JS_OR:
        return weft_js_is_truthy(first) == (node->op == WEFT_JS_AND) ? evaluate(self, node->b) : first;
    default:
        return node->op < WEFT_JS_ITEM ? apply_unary(&self->js, node->op, first)
                                       : apply_binary(&self->js, node->op, first, evaluate(self, node->b));
    }
}

static WeftJsValue
import_value(WeftXmlValue input)
{
    WeftJsValue value = input.kind == WEFT_XML_NULL     ? weft_js_of(WEFT_JS_NULL, 0)
                        : input.kind == WEFT_XML_DOUBLE ? weft_js_real(input.real)
                        : weft_xml_is_integer(input)    ? integer(input.integer)
                                                        : weft_js_string(input.text, strlen(input.text));

    value.input_kind = (guint8)input.kind;
    return value;
}

static WeftXmlValue
export_value(WeftJs *js, WeftJsValue value, gboolean keeps_integers)
{
    if (weft_js_is_nullish(value))
        return weft_xml_null();
    if (value.kind == WEFT_JS_INTEGER && (value.input_kind != 0 || keeps_integers))
        return weft_xml_value_of(value.input_kind != 0 ? value.input_kind : WEFT_XML_LONG, value.integer);
    if (value.kind == WEFT_JS_INTEGER || value.kind == WEFT_JS_REAL)
        return weft_xml_double(weft_js_to_real(js, value));

    WeftJsValue string = weft_js_to_string(js, value);
    gboolean is_plain = value.kind == WEFT_JS_STRING && value.input_kind != WEFT_XML_OTHER;

    return weft_xml_text(is_plain ? WEFT_XML_TEXT : WEFT_XML_OTHER, weft_js_join(js, &string, 1).text);
}

WeftXmlScriptStatus
weft_xml_script_run(const WeftXmlScript *self, const WeftXmlValue *inputs, gboolean keeps_integers,
                    WeftXmlScratch *scratch, WeftXmlValue *result)
{
    Evaluation evaluation; /* clearing all of it would cost more than most scripts do */

    evaluation.js = (WeftJs){scratch};
    evaluation.result = weft_js_of(WEFT_JS_UNDEFINED, 0);
    for (guint i = 0; i < self->n_variables; i++)
        evaluation.variables[i] = i < self->n_inputs ? import_value(inputs[i]) : evaluation.result;
    *result = export_value(&evaluation.js, evaluate(&evaluation, self->block), keeps_integers);
    if (evaluation.js.status != WEFT_XML_SCRIPT_OK)
        *result = weft_xml_null();
    return evaluation.js.status;
}
