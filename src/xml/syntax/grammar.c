#include "xml-grammar.h"

#include <glib/gi18n-lib.h>

/* clang-format off */
#define ATTRIBUTES(...) (const WeftXmlAttributeRule[]){__VA_ARGS__, {0}}
#define NO_ATTRIBUTES (const WeftXmlAttributeRule[]){{0}}
#define NEEDS(name, holds) {name, WEFT_XML_REQUIRED, WEFT_XML_HOLDS_##holds}
#define TAKES(name, holds) {name, WEFT_XML_OPTIONAL, WEFT_XML_HOLDS_##holds}
#define IGNORES(name) {name, WEFT_XML_INERT, WEFT_XML_HOLDS_TEXT}
#define CHOICE(name, use, ...) {name, WEFT_XML_##use, WEFT_XML_HOLDS_CHOICE, (const char *const[]){__VA_ARGS__, NULL}}

#define CHILDREN(...) (const WeftXmlChildRule[]){__VA_ARGS__, {0}}
#define NO_CHILDREN (const WeftXmlChildRule[]){{0}}
#define ONE(name, rule) {name, &(rule), WEFT_XML_REQUIRED, 1}
#define MAYBE(name, rule) {name, &(rule), WEFT_XML_OPTIONAL, 1}
#define SOME(name, rule) {name, &(rule), WEFT_XML_REQUIRED, WEFT_XML_MANY}
#define ANY(name, rule) {name, &(rule), WEFT_XML_OPTIONAL, WEFT_XML_MANY}
#define INERT(name, rule) {name, &(rule), WEFT_XML_INERT, WEFT_XML_MANY}

#define RULE(name, ...) static const WeftXmlRule name = {#name, __VA_ARGS__}

/* Heads */

RULE(trace_type, N_("A kind of trace that the analysis applies to"), ATTRIBUTES(NEEDS("id", TRACE_TYPE)), NO_CHILDREN);
RULE(label, N_("A name to show"), ATTRIBUTES(TAKES("value", TEXT)), NO_CHILDREN);
RULE(analysis, N_("An analysis whose states are read"), ATTRIBUTES(NEEDS("id", ANALYSIS), TAKES("ssid", TEXT)),
     NO_CHILDREN);
RULE(provider_head, N_("The label and trace types"), NO_ATTRIBUTES,
     CHILDREN(ANY("traceType", trace_type), MAYBE("label", label)));
RULE(pattern_head, N_("The label and trace types"), NO_ATTRIBUTES,
     CHILDREN(ANY("traceType", trace_type), MAYBE("label", label), MAYBE("viewLabelPrefix", label)));
RULE(view_head, N_("The label and the analyses to show"), NO_ATTRIBUTES,
     CHILDREN(ANY("analysis", analysis), MAYBE("label", label)));

/* Paths and values */

RULE(defined_value, N_("A named constant; in a view, an item of the legend"),
     ATTRIBUTES(NEEDS("name", TEXT), NEEDS("value", TEXT), TAKES("color", TEXT)), NO_CHILDREN);
RULE(path_step, N_("One step of the path to an attribute"),
     ATTRIBUTES(CHOICE("type", REQUIRED, "constant", "eventField", "eventName", "location", "query", "pool", "null",
                       "self"),
                TAKES("value", BY_TYPE), IGNORES("reference")),
     CHILDREN(ANY("stateAttribute", path_step)));
RULE(value, N_("A value: a constant, a field, the state of an attribute or the result of a script"),
     ATTRIBUTES(CHOICE("type", REQUIRED, "int", "long", "string", "null", "eventField", "eventName", "query", "script",
                       "delete"),
                TAKES("value", BY_TYPE), TAKES("id", TEXT), TAKES("mappingGroup", MAPPING),
                CHOICE("forcedType", OPTIONAL, "int", "long", "double", "string"),
                CHOICE("stack", OPTIONAL, "push", "pop", "popAll", "peek", "null"),
                TAKES("increment", BOOLEAN), TAKES("update", BOOLEAN), TAKES("scriptEngine", TEXT)),
     CHILDREN(ANY("stateAttribute", path_step), ANY("stateValue", value)));
RULE(location, N_("A named path"), ATTRIBUTES(NEEDS("id", TEXT)), CHILDREN(SOME("stateAttribute", path_step)), TRUE);
RULE(mapping_entry, N_("A key, then its result"), NO_ATTRIBUTES,
     CHILDREN({"stateValue", &value, WEFT_XML_REQUIRED, 2}));
RULE(mapping_group, N_("A table that turns values into others"), ATTRIBUTES(NEEDS("id", TEXT)),
     CHILDREN(SOME("entry", mapping_entry)));

/* Conditions and changes */

#define UNIT CHOICE("unit", OPTIONAL, "ns", "us", "ms", "s")
#define CONDITIONS(count) \
    CHILDREN(count("condition", condition), count("not", one_condition), count("and", conditions), \
             count("or", conditions))

static const WeftXmlRule conditions;

RULE(field, N_("A field of the event"), ATTRIBUTES(NEEDS("name", FIELD)), NO_CHILDREN);
RULE(time_bounds, N_("Absolute times, both included"), ATTRIBUTES(NEEDS("begin", INTEGER), NEEDS("end", INTEGER)),
     NO_CHILDREN);
RULE(time_range, N_("Whether the event is in a range of time"), ATTRIBUTES(UNIT),
     CHILDREN(MAYBE("in", time_bounds), MAYBE("out", time_bounds)));
RULE(time_limit, N_("A time since a state was entered"), ATTRIBUTES(NEEDS("since", STATE), NEEDS("value", INTEGER)),
     NO_CHILDREN);
RULE(elapsed_time, N_("How long ago the scenario entered a state"), ATTRIBUTES(UNIT),
     CHILDREN(MAYBE("less", time_limit), MAYBE("equal", time_limit), MAYBE("more", time_limit)));
RULE(condition, N_("A comparison of two values"),
     ATTRIBUTES(CHOICE("operator", OPTIONAL, "eq", "ne", "lt", "le", "gt", "ge")),
     CHILDREN({"stateValue", &value, WEFT_XML_OPTIONAL, 2}, ANY("stateAttribute", path_step), MAYBE("field", field),
              MAYBE("timerange", time_range), MAYBE("elapsedTime", elapsed_time)));
RULE(one_condition, N_("Holds one condition"), NO_ATTRIBUTES, CONDITIONS(MAYBE), TRUE);
RULE(conditions, N_("Joins conditions"), NO_ATTRIBUTES, CONDITIONS(ANY), TRUE);
RULE(change, N_("Gives an attribute a value, or chooses between two changes"), NO_ATTRIBUTES,
     CHILDREN(ANY("stateAttribute", path_step), MAYBE("stateValue", value), MAYBE("futureTime", value),
              MAYBE("if", one_condition), MAYBE("then", change), MAYBE("else", change)));
RULE(event_handler, N_("What to do when an event occurs"), ATTRIBUTES(NEEDS("eventName", EVENT)),
     CHILDREN(SOME("stateChange", change)), TRUE);
RULE(state_provider, N_("An analysis that turns events into states"),
     ATTRIBUTES(NEEDS("id", TEXT), NEEDS("version", INTEGER)),
     CHILDREN(MAYBE("head", provider_head), ANY("definedValue", defined_value), ANY("location", location),
              ANY("mappingGroup", mapping_group), SOME("eventHandler", event_handler)));

/* Patterns */

RULE(segment_name, N_("The segment's name, as a value"), NO_ATTRIBUTES, CHILDREN(ONE("stateValue", value)));
RULE(segment_type, N_("The segment's name"), ATTRIBUTES(TAKES("segName", TEXT)),
     CHILDREN(MAYBE("segName", segment_name)));
RULE(segment_time, N_("When the segment begins and ends"), NO_ATTRIBUTES,
     CHILDREN(ONE("begin", value), MAYBE("end", value), MAYBE("duration", value)));
RULE(segment_field, N_("A field of the segment"),
     ATTRIBUTES(NEEDS("name", TEXT), CHOICE("type", REQUIRED, "int", "long", "string", "null"), TAKES("value", TEXT)),
     CHILDREN(MAYBE("stateValue", value)));
RULE(segment_content, N_("The segment's fields"), NO_ATTRIBUTES, CHILDREN(SOME("segField", segment_field)));
RULE(segment, N_("Adds a row to the table of segments"), NO_ATTRIBUTES,
     CHILDREN(ONE("segType", segment_type), MAYBE("segTime", segment_time), MAYBE("segContent", segment_content)));
RULE(schedule, N_("Has no effect"), ATTRIBUTES(NEEDS("id", TEXT)), NO_CHILDREN);
RULE(action, N_("What a transition can do"), ATTRIBUTES(NEEDS("id", TEXT)),
     CHILDREN(ANY("stateChange", change), ANY("segment", segment), ANY("action", action),
              INERT("fsmScheduleAction", schedule)));
RULE(test, N_("A condition that transitions can name"), ATTRIBUTES(NEEDS("id", TEXT)),
     CHILDREN(ONE("if", one_condition)));
RULE(transition, N_("A move to another state"),
     ATTRIBUTES(TAKES("event", EVENT), TAKES("cond", TESTS), TAKES("target", STATE), TAKES("action", ACTIONS),
                TAKES("saveStoredFields", BOOLEAN), TAKES("clearStoredFields", BOOLEAN)),
     NO_CHILDREN);
RULE(precondition, N_("Events that the state machine looks at"),
     ATTRIBUTES(TAKES("event", EVENT), TAKES("cond", TESTS), IGNORES("target"), IGNORES("action"),
                IGNORES("saveStoredFields"), IGNORES("clearStoredFields")),
     NO_CHILDREN);
RULE(start, N_("Where scenarios begin"), NO_ATTRIBUTES, CHILDREN(SOME("transition", transition)));
RULE(hook, N_("Actions to run on entering or leaving the state"), ATTRIBUTES(NEEDS("action", ACTIONS)), NO_CHILDREN);
RULE(final, N_("A state that ends the scenario"), ATTRIBUTES(NEEDS("id", TEXT)), NO_CHILDREN);
RULE(state, N_("A state of a state machine"),
     ATTRIBUTES(NEEDS("id", TEXT), IGNORES("initial"), IGNORES("multiple"), IGNORES("consuming"), IGNORES("automatic")),
     CHILDREN(MAYBE("onentry", hook), MAYBE("onexit", hook), ANY("transition", transition), INERT("state", state),
              INERT("precondition", precondition), INERT("initial", start), INERT("initialState", start),
              INERT("final", final)));
RULE(fsm, N_("A state machine; each scenario is one instance of it"),
     ATTRIBUTES(NEEDS("id", TEXT), TAKES("initial", STATE), TAKES("multiple", BOOLEAN), TAKES("consuming", BOOLEAN),
                IGNORES("automatic")),
     CHILDREN(ANY("precondition", precondition), MAYBE("initial", start), MAYBE("initialState", start),
              ANY("state", state), ANY("final", final), INERT("onentry", hook), INERT("onexit", hook),
              INERT("transition", transition)));
RULE(pattern_handler, N_("Tests, actions and state machines"), ATTRIBUTES(TAKES("initial", FSMS)),
     CHILDREN(ANY("test", test), ANY("action", action), SOME("fsm", fsm)));
RULE(stored_field, N_("A field that transitions can save for the scenario's segments"),
     ATTRIBUTES(NEEDS("id", FIELD), TAKES("alias", TEXT)), NO_CHILDREN);
RULE(pattern, N_("An analysis that follows sequences of events"),
     ATTRIBUTES(NEEDS("id", TEXT), NEEDS("version", INTEGER)),
     CHILDREN(MAYBE("head", pattern_head), ANY("storedField", stored_field), ANY("definedValue", defined_value),
              ANY("location", location), ANY("mappingGroup", mapping_group), ONE("patternHandler", pattern_handler)));

/* Call stacks */

#define OWNER_TYPE CHOICE("type", OPTIONAL, "name", "value")

RULE(level, N_("One tier of grouping, such as processes"), ATTRIBUTES(NEEDS("path", TEXT)), NO_CHILDREN);
RULE(stack_thread, N_("Where a stack's thread is found"),
     ATTRIBUTES(TAKES("cpu", TEXT), TAKES("level", INTEGER), OWNER_TYPE), NO_CHILDREN);
RULE(stack_host, N_("Where a stack's host is found"), ATTRIBUTES(NEEDS("level", INTEGER), OWNER_TYPE), NO_CHILDREN);
RULE(stack_group, N_("How the stacks are grouped"), ATTRIBUTES(TAKES("name", TEXT)),
     CHILDREN(SOME("level", level), MAYBE("thread", stack_thread), MAYBE("host", stack_host)));
RULE(call_stack, N_("Reads the states of an analysis as call stacks"), ATTRIBUTES(NEEDS("id", TEXT)),
     CHILDREN(SOME("callstackGroup", stack_group), ANY("analysis", analysis), ANY("pattern", pattern),
              ANY("stateProvider", state_provider)));

/* Views */

RULE(pick, N_("The row's own attribute, or a child of it"),
     ATTRIBUTES(CHOICE("type", REQUIRED, "self", "constant", "query", "location"), TAKES("value", TEXT),
                IGNORES("reference")),
     CHILDREN(ANY("stateAttribute", path_step)));
RULE(row_entry, N_("A row for each attribute that the path matches"),
     ATTRIBUTES(NEEDS("path", TEXT), TAKES("analysisId", ANALYSIS), TAKES("displayText", BOOLEAN),
                TAKES("label", TEXT), TAKES("unit", TEXT), TAKES("shade", TEXT), TAKES("line", TEXT), TAKES("thread", TEXT)),
     CHILDREN(MAYBE("display", pick), MAYBE("id", pick), MAYBE("parent", pick), MAYBE("name", pick),
              ANY("entry", row_entry)));
RULE(series_entry, N_("A series for each attribute that the path matches"),
     ATTRIBUTES(NEEDS("path", TEXT), CHOICE("displayType", OPTIONAL, "absolute", "delta"),
                TAKES("label", TEXT), TAKES("unit", TEXT)),
     CHILDREN(MAYBE("display", pick), MAYBE("name", pick)));
RULE(time_graph_view, N_("A timeline of states"), ATTRIBUTES(NEEDS("id", TEXT)),
     CHILDREN(MAYBE("head", view_head), ANY("definedValue", defined_value), ANY("entry", row_entry)));
RULE(xy_view, N_("A chart of numbers over time"), ATTRIBUTES(NEEDS("id", TEXT)),
     CHILDREN(MAYBE("head", view_head), ONE("entry", series_entry)));

RULE(root, N_("Analyses and their views"), ATTRIBUTES(TAKES("onRequest", BOOLEAN)),
     CHILDREN(ANY("stateProvider", state_provider), ANY("pattern", pattern), ANY("callstack", call_stack),
              ANY("timeGraphView", time_graph_view), ANY("xyView", xy_view)));
RULE(document, NULL, NO_ATTRIBUTES, CHILDREN(ONE("tmfxml", root)));
/* clang-format on */

const WeftXmlRule *
weft_xml_grammar_get_document(void)
{
    return &document;
}

const WeftXmlChildRule *
weft_xml_rule_find_child(const WeftXmlRule *self, const char *name)
{
    for (const WeftXmlChildRule *child = self->children; child->name != NULL; child++) {
        if (g_str_equal(child->name, name))
            return child;
    }
    return NULL;
}

const WeftXmlAttributeRule *
weft_xml_rule_find_attribute(const WeftXmlRule *self, const char *name)
{
    for (const WeftXmlAttributeRule *attribute = self->attributes; attribute->name != NULL; attribute++) {
        if (g_str_equal(attribute->name, name))
            return attribute;
    }
    return NULL;
}

GPtrArray *
weft_xml_grammar_list_rules(void)
{
    GPtrArray *rules = g_ptr_array_new();

    g_ptr_array_add(rules, (gpointer)&root);
    for (guint i = 0; i < rules->len; i++) {
        const WeftXmlRule *rule = rules->pdata[i];

        for (const WeftXmlChildRule *child = rule->children; child->name != NULL; child++) {
            if (!g_ptr_array_find(rules, child->rule, NULL))
                g_ptr_array_add(rules, (gpointer)child->rule);
        }
    }
    return rules;
}
