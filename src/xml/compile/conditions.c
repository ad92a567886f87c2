#include "compiler.h"

#include <glib/gi18n-lib.h>

static const WeftXmlCondition never = {WEFT_XML_ANY};

WeftXmlCondition *
weft_xml_make_junction(WeftXmlCompiler *self, WeftXmlConditionKind kind, const WeftXmlCondition *const *operands,
                       guint n_operands)
{
    WeftXmlCondition *condition = weft_xml_compiler_new0(self, WeftXmlCondition, 1);

    condition->kind = kind;
    condition->needs.cost = 1;
    condition->operands = weft_arena_copy(self->load->arena, operands, n_operands * sizeof *operands);
    condition->n_operands = n_operands;
    for (guint i = 0; i < n_operands; i++)
        weft_xml_needs_add(&condition->needs, operands[i]->needs);
    return condition;
}

static guint
parse_outcomes(const char *name)
{
    static const char *const names[] = {
        [WEFT_XML_LESS] = "lt less",
        [WEFT_XML_LESS | WEFT_XML_EQUAL] = "le",
        [WEFT_XML_GREATER] = "gt more",
        [WEFT_XML_GREATER | WEFT_XML_EQUAL] = "ge",
        [WEFT_XML_LESS | WEFT_XML_GREATER] = "ne",
    };

    for (guint outcomes = 0; outcomes < G_N_ELEMENTS(names); outcomes++) {
        g_auto(GStrv) spellings = g_strsplit(names[outcomes] != NULL ? names[outcomes] : "", " ", -1);

        if (g_strv_contains((const char *const *)spellings, name))
            return outcomes;
    }
    return WEFT_XML_EQUAL;
}

static gint64
compile_time(WeftXmlCompiler *self, const WeftXmlElement *holder, const WeftXmlElement *element, const char *attribute)
{
    const char *unit = weft_xml_element_get_or(holder, "unit", "ns");
    gint64 unit_ns = g_str_equal(unit, "s")    ? 1000000000
                     : g_str_equal(unit, "ms") ? 1000000
                     : unit[0] == 'u'          ? 1000
                                               : 1;
    gint64 time_ns = 0;

    if (__builtin_mul_overflow(g_ascii_strtoll(weft_xml_element_get_or(element, attribute, "0"), NULL, 10), unit_ns,
                               &time_ns))
        weft_xml_load_error(self->load, weft_xml_element_locate(element, attribute),
                            _("this time does not fit in 64 bits of nanoseconds"));
    return time_ns;
}

static const WeftXmlCondition *
compile_elapsed_time(WeftXmlCompiler *self, const WeftXmlElement *holder, const WeftXmlElement *limit)
{
    WeftXmlCondition *condition = weft_xml_make_junction(self, WEFT_XML_ELAPSED, NULL, 0);
    const char *since = weft_xml_element_get_or(limit, "since", "");
    const char *const names[] = {"state", since, "startTime", NULL};

    if (!g_hash_table_contains(self->state_names, since)) {
        g_autofree char *hint = weft_xml_compiler_dup_hint(self, self->state_names, since);

        weft_xml_load_warn(self->load, weft_xml_element_locate(limit, "since"),
                           _("there is no state “%s”, so this never holds%s"), since, hint);
    }
    condition->left = weft_xml_make_query(self, weft_xml_make_scenario_path(self, names, limit->place), limit->place);
    condition->outcomes = parse_outcomes(limit->name);
    condition->low_ns = compile_time(self, holder, limit, "value");
    condition->needs = condition->left->needs;
    return condition;
}

static const WeftXmlCondition *
compile_time_condition(WeftXmlCompiler *self, const WeftXmlElement *holder)
{
    const WeftXmlElement *child = holder->first_child;
    gboolean is_range = weft_xml_element_is(holder, "timerange");

    if (!self->is_in_test) {
        weft_xml_load_error(self->load, holder->place, _("<%s> can only be used in a pattern's <test>"), holder->name);
        return &never;
    }
    if (child == NULL || child->next != NULL) {
        weft_xml_load_error(self->load, holder->place, _("<%s> needs exactly one of %s"), holder->name,
                            is_range ? "<in>, <out>" : "<less>, <equal>, <more>");
        return &never;
    }
    if (!is_range)
        return compile_elapsed_time(self, holder, child);

    WeftXmlCondition *range = weft_xml_make_junction(self, WEFT_XML_IN_RANGE, NULL, 0);

    range->low_ns = compile_time(self, holder, child, "begin");
    range->high_ns = compile_time(self, holder, child, "end");
    if (weft_xml_element_is(child, "in"))
        return range;
    return weft_xml_make_junction(self, WEFT_XML_NOT, (const WeftXmlCondition *[]){range}, 1);
}

/* Trace Compass refuses this order. Whoever writes it most likely reads it from left to right. */
static void
warn_of_swapped_sides(WeftXmlCompiler *self, const WeftXmlCondition *condition, const WeftXmlElement *value)
{
    for (const WeftXmlElement *later = value->next; later != NULL && weft_xml_condition_orders(condition);
         later = later->next) {
        if (weft_xml_element_is(later, "field") || weft_xml_element_is(later, "stateAttribute")) {
            weft_xml_load_warn(self->load, value->place,
                               _("this <stateValue> is the right side of the comparison, though it comes first"));
            return;
        }
    }
}

static const WeftXmlCondition *
compile_comparison(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    const WeftXmlElement *range = weft_xml_element_find(element, "timerange");
    const WeftXmlElement *elapsed = weft_xml_element_find(element, "elapsedTime");
    const WeftXmlElement *field = weft_xml_element_find(element, "field");
    const WeftXmlElement *value = weft_xml_element_find(element, "stateValue");
    guint has_path = weft_xml_element_find(element, "stateAttribute") != NULL;
    guint n_sides = MIN(weft_xml_element_count(element, "stateValue"), 2) + has_path + (field != NULL);
    guint n_times = (guint)(range != NULL) + (elapsed != NULL);

    if (n_times == 1 && n_sides == 0)
        return compile_time_condition(self, range != NULL ? range : elapsed);
    if (n_times > 0 || n_sides != 2 || value == NULL) {
        weft_xml_load_error(self->load, element->place,
                            _("a condition compares a <stateValue>, a <field> or a path with one <stateValue>"));
        return &never;
    }

    WeftXmlCondition *condition = weft_xml_make_junction(self, WEFT_XML_COMPARE, NULL, 0);

    if (field != NULL) {
        condition->left = weft_xml_compile_field(self, field, "name");
    } else if (has_path) {
        condition->left = weft_xml_make_query(self, weft_xml_compile_path(self, element), element->place);
    } else {
        condition->left = weft_xml_compile_value(self, value, WEFT_XML_VALUE_PLAIN);
        value = weft_xml_element_find_next(value);
    }
    condition->right = weft_xml_compile_value(self, value, WEFT_XML_VALUE_PLAIN);
    condition->outcomes = parse_outcomes(weft_xml_element_get_or(element, "operator", "eq"));
    condition->site = weft_xml_compiler_add_site(self, WEFT_XML_SITE_OTHER, element->place, NULL);
    weft_xml_needs_add(&condition->needs, condition->left->needs);
    weft_xml_needs_add(&condition->needs, condition->right->needs);
    warn_of_swapped_sides(self, condition, value);
    return condition;
}

static const WeftXmlCondition *compile_junction(WeftXmlCompiler *self, const WeftXmlElement *element,
                                                WeftXmlConditionKind kind);

static GPtrArray *
compile_operands(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    GPtrArray *operands = g_ptr_array_new();

    for (const WeftXmlElement *child = element->first_child; child != NULL; child = child->next) {
        const WeftXmlCondition *operand = NULL;

        if (weft_xml_element_is(child, "condition"))
            operand = compile_comparison(self, child);
        else if (weft_xml_element_is(child, "and"))
            operand = compile_junction(self, child, WEFT_XML_ALL);
        else if (weft_xml_element_is(child, "or"))
            operand = compile_junction(self, child, WEFT_XML_ANY);
        else if (weft_xml_element_is(child, "not"))
            operand = weft_xml_make_junction(self, WEFT_XML_NOT,
                                             (const WeftXmlCondition *[]){weft_xml_compile_condition(self, child)}, 1);
        if (operand != NULL)
            g_ptr_array_add(operands, (gpointer)operand);
    }
    return operands;
}

static const WeftXmlCondition *
compile_junction(WeftXmlCompiler *self, const WeftXmlElement *element, WeftXmlConditionKind kind)
{
    g_autoptr(GPtrArray) operands = compile_operands(self, element);

    if (operands->len == 0)
        weft_xml_load_error(self->load, element->place, _("<%s> is missing <%s>"), element->name, "condition");
    return weft_xml_make_junction(self, kind, (const WeftXmlCondition *const *)operands->pdata, operands->len);
}

const WeftXmlCondition *
weft_xml_compile_condition(WeftXmlCompiler *self, const WeftXmlElement *holder)
{
    if (holder == NULL)
        return &never;

    g_autoptr(GPtrArray) operands = compile_operands(self, holder);

    if (operands->len == 1)
        return operands->pdata[0];
    weft_xml_load_error(self->load, holder->place, _("<%s> needs exactly one of %s"), holder->name,
                        "<condition>, <not>, <and>, <or>");
    return &never;
}
