#include "compiler.h"

#include <glib/gi18n-lib.h>

/* An action can be named many times over, so this bounds the work that one transition or handler can ask for. */
#define MAX_BLOCK_COST 1000000

/* Each is a column of every segment. */
#define MAX_SEGMENT_FIELDS 256

static WeftXmlChange *
new_change(WeftXmlCompiler *self, WeftXmlChangeKind kind, WeftXmlPlace place)
{
    WeftXmlChange *change = weft_xml_compiler_new0(self, WeftXmlChange, 1);

    change->kind = kind;
    change->cost = 1;
    change->site = weft_xml_compiler_add_site(self, WEFT_XML_SITE_OTHER, place, NULL);
    return change;
}

static const WeftXmlExpr *
compile_optional(WeftXmlCompiler *self, WeftXmlChange *change, const WeftXmlElement *element, WeftXmlValueFlags flags)
{
    const WeftXmlExpr *expr = element != NULL ? weft_xml_compile_value(self, element, flags) : NULL;

    change->cost += expr != NULL ? expr->needs.cost : 0;
    return expr;
}

static void
classify_site(WeftXmlCompiler *self, const WeftXmlChange *change, WeftXmlSiteKind kind)
{
    g_array_index(self->sites, WeftXmlSite, change->site).kind = kind;
}

static const WeftXmlChange *
compile_assignment(WeftXmlCompiler *self, const WeftXmlElement *element, const WeftXmlElement *value)
{
    const char *stack = weft_xml_element_get_or(value, "stack", "null");
    gboolean updates = weft_xml_element_get_flag(value, "update", FALSE);
    WeftXmlChangeKind kind = g_str_equal(stack, "push")     ? WEFT_XML_PUSH
                             : g_str_equal(stack, "pop")    ? WEFT_XML_POP
                             : g_str_equal(stack, "popAll") ? WEFT_XML_POP_ALL
                             : updates                      ? WEFT_XML_UPDATE
                                                            : WEFT_XML_WRITE;
    WeftXmlChange *change = new_change(self, kind, element->place);

    change->path = weft_xml_compile_path(self, element);
    change->cost += change->path->needs.cost;
    change->value = weft_xml_compile_value(self, value, WEFT_XML_VALUE_PLAIN);
    change->cost += change->value->needs.cost;
    change->time = compile_optional(self, change, weft_xml_element_find(element, "futureTime"), WEFT_XML_VALUE_EXACT);
    change->erases = change->value->kind == WEFT_XML_EXPR_CONSTANT && change->value->constant.kind == WEFT_XML_NULL;

    /* A pop ignores its value, and a field that is always null has a warning of its own. */
    if (kind != WEFT_XML_POP && kind != WEFT_XML_POP_ALL && change->value->kind != WEFT_XML_EXPR_FIELD)
        classify_site(self, change, change->erases ? WEFT_XML_SITE_ERASE : WEFT_XML_SITE_WRITE);
    change->increments = weft_xml_element_get_flag(value, "increment", FALSE);
    change->deletes = g_str_equal(stack, "null") && g_strcmp0(weft_xml_element_get(value, "type"), "delete") == 0;
    if (!g_str_equal(stack, "null") && (updates || change->increments))
        weft_xml_load_error(self->load, value->place, _("“stack” cannot be combined with “increment” or “update”"));
    if (kind == WEFT_XML_UPDATE && change->time != NULL)
        weft_xml_load_warn(self->load, weft_xml_element_find(element, "futureTime")->place,
                           _("<futureTime> has no effect with “update”"));
    return change;
}

static const WeftXmlChange *
compile_change(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    if (element == NULL)
        return NULL;

    const WeftXmlElement *value = weft_xml_element_find(element, "stateValue");
    const WeftXmlElement *test = weft_xml_element_find(element, "if");
    const WeftXmlElement *then = weft_xml_element_find(element, "then");
    const WeftXmlElement *otherwise = weft_xml_element_find(element, "else");
    gboolean has_path = weft_xml_element_find(element, "stateAttribute") != NULL;
    gboolean assigns = has_path || value != NULL || weft_xml_element_find(element, "futureTime") != NULL;
    gboolean chooses = test != NULL || then != NULL || otherwise != NULL;

    if (assigns == chooses || (assigns ? !has_path || value == NULL : test == NULL || then == NULL))
        weft_xml_load_error(self->load, element->place,
                            _("<%s> needs either <stateAttribute> and <stateValue>, or <if> and <then>"),
                            element->name);
    if (!chooses)
        return value != NULL ? compile_assignment(self, element, value) : NULL;

    WeftXmlChange *change = new_change(self, WEFT_XML_IF, test != NULL ? test->place : element->place);

    classify_site(self, change, WEFT_XML_SITE_IF);
    change->condition = weft_xml_compile_condition(self, test);
    change->then = compile_change(self, then);
    change->otherwise = compile_change(self, otherwise);
    change->cost += change->condition->needs.cost + MAX(change->then != NULL ? change->then->cost : 0,
                                                        change->otherwise != NULL ? change->otherwise->cost : 0);
    return change;
}

static const WeftXmlExpr *
compile_segment_field(WeftXmlCompiler *self, const WeftXmlElement *field)
{
    WeftXmlKind kind = weft_xml_kind_from_name(weft_xml_element_get(field, "type"));
    const WeftXmlElement *value = weft_xml_element_find(field, "stateValue");

    if (kind == WEFT_XML_NULL || weft_xml_element_get_filled(field, "value") != NULL)
        return weft_xml_compile_literal(self, field, kind);
    if (value == NULL)
        weft_xml_load_error(self->load, field->place, _("<segField> needs a “value” or a <stateValue>"));
    return weft_xml_make_conversion(
        self, weft_xml_compile_value(self, value, WEFT_XML_VALUE_RAW | WEFT_XML_VALUE_EXACT), kind, field->place);
}

guint
weft_xml_add_segment_field(WeftXmlCompiler *self, const char *name, WeftXmlPlace place)
{
    if (g_hash_table_add(self->segment_fields, (gpointer)name) &&
        g_hash_table_size(self->segment_fields) == MAX_SEGMENT_FIELDS + 1)
        weft_xml_load_error(self->load, place, _("the segments of a pattern can have at most %d fields in all"),
                            MAX_SEGMENT_FIELDS);
    return weft_xml_text_list_add(&self->strings, name);
}

static void
compile_segment_fields(WeftXmlCompiler *self, WeftXmlChange *change, WeftXmlSegment *segment,
                       const WeftXmlElement *content)
{
    WeftXmlNamedValue *fields =
        weft_xml_compiler_new0(self, WeftXmlNamedValue, weft_xml_element_count(content, "segField"));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    segment->fields = fields;
    WEFT_XML_FOR_EACH (child, content, "segField") {
        const char *name = weft_xml_element_get_or(child, "name", "");
        WeftXmlNamedValue *field = &fields[segment->n_fields++];

        if (!g_hash_table_add(names, (gpointer)name))
            weft_xml_load_error(self->load, child->place, _("this segment already has a field “%s”"), name);
        field->name = weft_xml_add_segment_field(self, name, child->place);
        field->value = compile_segment_field(self, child);
        change->cost += field->value->needs.cost;
    }
}

static const WeftXmlExpr *
compile_segment_time(WeftXmlCompiler *self, WeftXmlChange *change, const WeftXmlElement *times, const char *name)
{
    const WeftXmlElement *element = weft_xml_element_find(times, name);
    const WeftXmlExpr *expr = compile_optional(self, change, element, WEFT_XML_VALUE_RAW | WEFT_XML_VALUE_EXACT);

    return expr != NULL ? weft_xml_make_conversion(self, expr, WEFT_XML_LONG, element->place) : NULL;
}

static const WeftXmlChange *
compile_segment(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    const WeftXmlElement *type = weft_xml_element_find(element, "segType");
    const WeftXmlElement *times = weft_xml_element_find(element, "segTime");
    const WeftXmlElement *name_holder = weft_xml_element_find(type, "segName");
    const char *name = weft_xml_element_get_filled(type, "segName");
    WeftXmlChange *change = new_change(self, WEFT_XML_EMIT, element->place);
    WeftXmlSegment *segment = weft_xml_compiler_new0(self, WeftXmlSegment, 1);

    if (type != NULL && name == NULL && name_holder == NULL)
        weft_xml_load_error(self->load, type->place, _("<segType> needs a “segName” or a <segName>"));
    segment->name = name != NULL ? weft_xml_make_string(self, name)
                                 : compile_optional(self, change, weft_xml_element_find(name_holder, "stateValue"),
                                                    WEFT_XML_VALUE_PLAIN);
    segment->begin = compile_segment_time(self, change, times, "begin");
    segment->end = compile_segment_time(self, change, times, "end");
    segment->duration = compile_segment_time(self, change, times, "duration");
    if (times != NULL && (segment->end != NULL) == (segment->duration != NULL))
        weft_xml_load_error(self->load, times->place, _("<%s> needs exactly one of %s"), times->name,
                            "<end>, <duration>");
    compile_segment_fields(self, change, segment, weft_xml_element_find(element, "segContent"));
    self->program->makes_segments = TRUE;
    change->segment = segment;
    return change;
}

const WeftXmlChange *
weft_xml_make_block(WeftXmlCompiler *self, const GPtrArray *changes, WeftXmlPlace place)
{
    if (changes->len == 1)
        return changes->pdata[0];

    WeftXmlChange *block = new_change(self, WEFT_XML_BLOCK, place);

    block->changes = weft_arena_copy(self->load->arena, changes->pdata, changes->len * sizeof(gpointer));
    block->n_changes = changes->len;
    for (guint i = 0; i < block->n_changes; i++)
        block->cost += block->changes[i]->cost;
    if (block->cost > MAX_BLOCK_COST)
        weft_xml_load_error(self->load, place, _("this takes over %d steps for one event"), MAX_BLOCK_COST);
    return block;
}

const WeftXmlChange *
weft_xml_compile_block(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new();

    for (const WeftXmlElement *child = element->first_child; child != NULL; child = child->next) {
        const WeftXmlChange *change = NULL;

        if (weft_xml_element_is(child, "stateChange"))
            change = compile_change(self, child);
        else if (weft_xml_element_is(child, "segment"))
            change = compile_segment(self, child);
        else if (weft_xml_element_is(child, "action"))
            change = weft_xml_compile_block(self, child);
        if (change != NULL)
            g_ptr_array_add(changes, (gpointer)change);
    }

    const WeftXmlChange *block = weft_xml_make_block(self, changes, element->place);

    if (weft_xml_element_is(element, "action"))
        weft_xml_compiler_define(self, self->actions, element, "id", block);
    return block;
}
