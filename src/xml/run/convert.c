/* What turns values into other values: forced types, mapping groups, scripts and comparisons. */
#include "run-state.h"

WeftXmlValue
weft_xml_convert(WeftXmlRun *run, WeftXmlValue value, WeftXmlKind target, guint site)
{
    char buffer[WEFT_XML_NUMBER_TEXT_SIZE];
    WeftXmlValue number;

    if (weft_xml_is_number(value))
        return target == WEFT_XML_STRING ? weft_xml_copy_text(run, WEFT_XML_TEXT, weft_xml_format(value, buffer), site)
                                         : weft_xml_convert_number(value, target);
    if (value.kind == WEFT_XML_OTHER)
        return weft_xml_text(WEFT_XML_TEXT, value.text);
    if (value.kind == WEFT_XML_NULL || target == WEFT_XML_STRING)
        return value;
    if (weft_xml_parse_number(weft_xml_get_text(run, value, buffer), target, &number))
        return number;
    weft_xml_run_fault(run, WEFT_XML_FAULT_NOT_A_NUMBER, site, WEFT_XML_NO_NODE);
    run->has_faulted = TRUE;
    return weft_xml_null();
}

static gboolean
is_string(WeftXmlValue value)
{
    return value.kind == WEFT_XML_STRING || value.kind == WEFT_XML_TEXT;
}

static guint32
get_key_owner(const WeftXmlMapping *mapping, WeftXmlValue key)
{
    return mapping->index << 3 | key.kind;
}

/* Entries are counted from 1, and the first with a key wins. */
static void
index_keys(WeftXmlRun *run, const WeftXmlMapping *mapping)
{
    GHashTable *strings = run->string_keys[mapping->index] = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint entry = 1; entry <= mapping->n_entries; entry++) {
        const WeftXmlExpr *key = mapping->keys[entry - 1];

        if (key->kind == WEFT_XML_EXPR_STRING) {
            if (!g_hash_table_contains(strings, run->program->strings[key->string]))
                g_hash_table_insert(strings, (gpointer)run->program->strings[key->string], GUINT_TO_POINTER(entry));
        } else if (weft_pair_table_get(&run->number_keys, get_key_owner(mapping, key->constant), key->constant.bits) ==
                   0) {
            weft_pair_table_add(&run->number_keys, get_key_owner(mapping, key->constant), key->constant.bits, entry);
        }
    }
}

static guint
find_entry(WeftXmlRun *run, const WeftXmlMapping *mapping, WeftXmlValue value)
{
    char buffer[WEFT_XML_NUMBER_TEXT_SIZE];

    if (mapping->has_constant_keys) {
        if (G_UNLIKELY(run->string_keys[mapping->index] == NULL))
            index_keys(run, mapping);
        if (is_string(value))
            return GPOINTER_TO_UINT(
                g_hash_table_lookup(run->string_keys[mapping->index], weft_xml_get_text(run, value, buffer)));
        return weft_pair_table_get(&run->number_keys, get_key_owner(mapping, value), value.bits);
    }
    for (guint i = 0; i < mapping->n_entries; i++) {
        WeftXmlValue key = weft_xml_evaluate(run, mapping->keys[i]);

        if (is_string(key) && is_string(value)
                ? g_str_equal(weft_xml_get_text(run, key, buffer), weft_xml_get_text(run, value, buffer))
                : key.kind == value.kind && key.bits == value.bits)
            return i + 1;
    }
    return 0;
}

WeftXmlValue
weft_xml_map(WeftXmlRun *run, const WeftXmlMapping *mapping, WeftXmlValue value)
{
    guint entry = value.kind != WEFT_XML_OTHER ? find_entry(run, mapping, value) : 0;

    return entry != 0 ? weft_xml_evaluate(run, mapping->results[entry - 1]) : weft_xml_null();
}

WeftXmlValue
weft_xml_call_script(WeftXmlRun *run, const WeftXmlExpr *expr)
{
    WeftXmlValue inputs[WEFT_XML_SCRIPT_MAX_VARIABLES], result;

    for (guint i = 0; i < expr->n_inputs; i++)
        inputs[i] = weft_xml_evaluate(run, expr->inputs[i]);

    /* Only now, since evaluating an input may intern a string and so move the others. */
    for (guint i = 0; i < expr->n_inputs; i++) {
        if (inputs[i].kind == WEFT_XML_STRING)
            inputs[i] = weft_xml_text(WEFT_XML_TEXT, weft_string_pool_get(run->strings, (guint32)inputs[i].bits));
    }

    WeftXmlScriptStatus status =
        weft_xml_script_run(expr->script, inputs, expr->keeps_integers, &run->scratch, &result);

    if (status != WEFT_XML_SCRIPT_OK)
        weft_xml_run_fault(
            run, status == WEFT_XML_SCRIPT_NO_ROOM ? WEFT_XML_FAULT_TEXT_TOO_LONG : WEFT_XML_FAULT_SCRIPT_FAILED,
            expr->site, WEFT_XML_NO_NODE);
    return result;
}

static WeftXmlOutcome
order_integers(gint64 left, gint64 right)
{
    return left < right ? WEFT_XML_LESS : left > right ? WEFT_XML_GREATER : WEFT_XML_EQUAL;
}

WeftXmlOutcome
weft_xml_compare(WeftXmlRun *run, const WeftXmlCondition *condition, WeftXmlValue left, WeftXmlValue right)
{
    char left_buffer[WEFT_XML_NUMBER_TEXT_SIZE], right_buffer[WEFT_XML_NUMBER_TEXT_SIZE];
    gboolean orders = weft_xml_condition_orders(condition);

    if (weft_xml_is_integer(left) && weft_xml_is_number(right))
        return order_integers(left.integer, weft_xml_convert_number(right, left.kind).integer);
    if (!orders && left.kind == right.kind && left.kind < WEFT_XML_TEXT && left.kind != WEFT_XML_DOUBLE)
        return order_integers(left.integer, right.integer);
    if (orders && (left.kind < WEFT_XML_STRING || right.kind < WEFT_XML_STRING))
        weft_xml_run_fault(run, WEFT_XML_FAULT_ORDERED_AS_TEXT, condition->site, WEFT_XML_NO_NODE);
    return order_integers(
        weft_xml_compare_texts(weft_xml_get_text(run, left, left_buffer), weft_xml_get_text(run, right, right_buffer)),
        0);
}
