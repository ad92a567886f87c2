#include "suggestions.h"

#include "hosted-analysis.h"
#include "lttng-spelling.h"
#include "text.h"
#include "views/kernel-tree.h"
#include "xml-context.h"
#include "xml-grammar.h"

#include <glib/gi18n.h>

typedef struct {
    const WeftXmlContext *context;
    const WeftCatalog *catalog;
    const WeftExperiment *experiment;
    GPtrArray *items;
    GHashTable *names;
} Gatherer;

static void
suggestion_free(gpointer data)
{
    WeftSuggestion *suggestion = data;

    g_free(suggestion->name);
    g_free(suggestion->note);
    g_free(suggestion->text);
    g_free(suggestion);
}

static void
add(Gatherer *self, const char *name, const char *note, const char *text, gsize back)
{
    WeftSuggestion item = {weft_text_dup_printable(name), weft_text_dup_printable(note), g_strdup(text), (guint)back};

    if (g_hash_table_add(self->names, g_strdup(name)))
        g_ptr_array_add(self->items, g_memdup2(&item, sizeof item));
    else
        suggestion_free(g_memdup2(&item, sizeof item));
}

static void
add_value(Gatherer *self, const char *name, const char *note)
{
    g_autofree char *text = g_utf8_validate(name, -1, NULL) ? g_markup_escape_text(name, -1) : NULL;

    if (text != NULL && *text != '\0')
        add(self, name, note, text, 0);
}

static const WeftXmlRule *
find_rule(const WeftTag *tag)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    const WeftXmlRule *rule = weft_xml_grammar_get_document();

    for (; tag != NULL; tag = tag->parent)
        g_ptr_array_add(path, tag->name);
    for (guint i = path->len; i > 0 && rule != NULL; i--) {
        const WeftXmlChildRule *child = weft_xml_rule_find_child(rule, path->pdata[i - 1]);

        rule = child != NULL ? child->rule : NULL;
    }
    return rule;
}

/* The whole element, with the attributes that it needs and the cursor in the first. */
static void
add_element(Gatherer *self, const WeftXmlChildRule *child, const char *opening, gboolean is_name_only)
{
    g_autoptr(GString) text = g_string_new(opening);
    gsize cursor = 0;

    /* Steps and values, which have a type, seldom have children. */
    gboolean is_container = child->rule->children != NULL && child->rule->children->name != NULL &&
                            weft_xml_rule_find_attribute(child->rule, "type") == NULL;

    g_string_append(text, child->name);
    for (const WeftXmlAttributeRule *rule = child->rule->attributes; rule != NULL && rule->name != NULL; rule++) {
        if (rule->use != WEFT_XML_REQUIRED || is_name_only)
            continue;
        g_string_append_printf(text, " %s=\"\"", rule->name);
        cursor = cursor > 0 ? cursor : text->len - 1;
    }
    if (!is_name_only && is_container) {
        g_string_append_c(text, '>');
        cursor = cursor > 0 ? cursor : text->len;
        g_string_append_printf(text, "</%s>", child->name);
    } else if (!is_name_only) {
        g_string_append(text, "/>");
    }
    add(self, child->name, child->rule->summary != NULL ? _(child->rule->summary) : "", text->str,
        cursor > 0 ? text->len - cursor : 0);
}

static void
add_elements(Gatherer *self, const char *opening, gboolean is_name_only)
{
    const WeftXmlRule *rule = find_rule(self->context->tag);

    for (const WeftXmlChildRule *child = rule != NULL ? rule->children : NULL; child != NULL && child->name != NULL;
         child++) {
        if (child->use != WEFT_XML_INERT)
            add_element(self, child, opening, is_name_only);
    }
}

static void
add_attributes(Gatherer *self, gboolean is_name_only)
{
    const WeftXmlRule *owner = find_rule(self->context->tag);

    for (const WeftXmlAttributeRule *rule = owner != NULL ? owner->attributes : NULL;
         rule != NULL && rule->name != NULL; rule++) {
        g_autofree char *text = g_strconcat(rule->name, is_name_only ? "" : "=\"\"", NULL);

        if (rule->use != WEFT_XML_INERT && weft_tag_get(self->context->tag, rule->name) == NULL)
            add(self, rule->name, rule->use == WEFT_XML_REQUIRED ? _("required") : "", text, is_name_only ? 0 : 1);
    }
}

static const WeftTag *
find_above(const WeftTag *tag, const char *const *names)
{
    while (tag != NULL && !g_strv_contains(names, tag->name))
        tag = tag->parent;
    return tag;
}

/* The @attribute of each @element that lies in the same one of @scopes as the place. */
static void
add_defined(Gatherer *self, const char *element, const char *attribute, const char *const *scopes, const char *prefix)
{
    const WeftTag *scope = find_above(self->context->tag, scopes);

    for (guint i = 0; i < self->context->tags->len; i++) {
        const WeftTag *tag = self->context->tags->pdata[i];

        if (g_str_equal(tag->name, element) && tag != self->context->tag && weft_tag_get(tag, attribute) != NULL &&
            find_above(tag, scopes) == scope) {
            g_autofree char *name = g_strconcat(prefix, weft_tag_get(tag, attribute), NULL);

            add(self, name, element, name, 0);
        }
    }
}

static void
add_field(Gatherer *self, const WeftField *field, const char *prefix, const char *event)
{
    g_autofree char *path = g_strconcat(prefix, field->name, NULL);
    g_autofree char *below = g_strconcat(path, ".", NULL);

    if (field->kind != WEFT_FIELD_STRUCT)
        add_value(self, path, event);
    for (guint i = 0; i < field->n_children && field->kind != WEFT_FIELD_ARRAY; i++)
        add_field(self, &field->children[i], below, event);
}

static void
add_class_fields(Gatherer *self, const WeftEventClass *class)
{
    for (guint scope = 0; scope < WEFT_N_SCOPES; scope++) {
        for (guint i = 0; i < class->scopes[scope].n_children; i++)
            add_field(self, &class->scopes[scope].children[i], scope == WEFT_SCOPE_PAYLOAD ? "" : "context.",
                      scope == WEFT_SCOPE_PAYLOAD ? class->name : _("context"));
    }
}

/* Adds the names of the classes that @events matches, or with @wants_fields their fields. NULL matches all. */
static void
add_from_traces(Gatherer *self, const GRegex *events, gboolean wants_fields)
{
    for (guint i = 0; self->experiment != NULL && i < weft_experiment_get_n_traces(self->experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(self->experiment, i);

        for (guint j = 0; j < weft_store_get_n_classes(trace->store); j++) {
            const WeftEventClass *class = weft_store_get_class(trace->store, j);
            g_autofree char *alias = weft_lttng_dup_event_name(trace->store, class);

            if (!wants_fields)
                add_value(self, alias != NULL ? alias : class->name, alias != NULL ? class->name : trace->name);
            else if (events == NULL || g_regex_match(events, class->name, 0, NULL) ||
                     (alias != NULL && g_regex_match(events, alias, 0, NULL)))
                add_class_fields(self, class);
        }
    }
}

/* In a handler, only the fields of its events. */
static void
add_fields(Gatherer *self)
{
    static const char *const common[] = {"cpu", "timestamp", "TID", "PID", "Prio", "hostId"};
    const WeftTag *handler = find_above(self->context->tag, (const char *[]){"eventHandler", NULL});
    const char *name = handler != NULL ? weft_tag_get(handler, "eventName") : NULL;
    g_autoptr(GString) pattern = g_string_new(NULL);

    g_string_printf(pattern, "^(?:%s)$", name != NULL && *name != '\0' ? name : "*");
    g_string_replace(pattern, "*", ".*", 0);

    g_autoptr(GRegex) events = g_regex_new(pattern->str, G_REGEX_RAW, 0, NULL);

    add_from_traces(self, events, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(common); i++)
        add_value(self, common[i], _("any event"));
}

static void
add_analyses(Gatherer *self)
{
    static const char *const anywhere[] = {NULL};

    add_defined(self, "stateProvider", "id", anywhere, "");
    add_defined(self, "pattern", "id", anywhere, "");
    add_value(self, WEFT_KERNEL_TREE_ID, _("built in"));
    for (const WeftAnalysis *const *analysis = self->catalog != NULL ? weft_catalog_get_analyses(self->catalog) : NULL;
         analysis != NULL && *analysis != NULL; analysis++) {
        if (weft_hosted_analysis_of(*analysis) != NULL)
            add_value(self, (*analysis)->id, weft_hosted_analysis_of(*analysis)->xml->label);
    }
}

static void
add_choices(Gatherer *self, const char *const *choices)
{
    for (; choices != NULL && *choices != NULL; choices++)
        add_value(self, *choices, "");
}

static int
compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const WeftSuggestion *const *)a)->name, (*(const WeftSuggestion *const *)b)->name);
}

static void
add_values(Gatherer *self, const WeftXmlAttributeRule *rule)
{
    static const char *const analysis[] = {"stateProvider", "pattern", NULL}, *const machine[] = {"fsm", NULL};
    static const char *const definers[] = {
        [WEFT_XML_HOLDS_MAPPING] = "mappingGroup",
        [WEFT_XML_HOLDS_TESTS] = "test",
        [WEFT_XML_HOLDS_ACTIONS] = "action",
        [WEFT_XML_HOLDS_FSMS] = "fsm",
    };
    const char *type = rule->holds == WEFT_XML_HOLDS_BY_TYPE ? weft_tag_get(self->context->tag, "type") : NULL;

    add_choices(self, rule->holds == WEFT_XML_HOLDS_BOOLEAN ? (const char *[]){"true", "false", NULL} : rule->choices);
    if (rule->holds == WEFT_XML_HOLDS_EVENT) {
        add_from_traces(self, NULL, FALSE);
        g_ptr_array_sort(self->items, compare_names);
    } else if (rule->holds == WEFT_XML_HOLDS_FIELD || g_strcmp0(type, "eventField") == 0) {
        add_fields(self);
    } else if (g_strcmp0(type, "location") == 0) {
        add_defined(self, "location", "id", analysis, "");
    } else if (rule->holds == WEFT_XML_HOLDS_BY_TYPE) {
        add_defined(self, "definedValue", "name", analysis, "$");
    } else if (rule->holds == WEFT_XML_HOLDS_ANALYSIS) {
        add_analyses(self);
    } else if (rule->holds == WEFT_XML_HOLDS_TRACE_TYPE) {
        add_value(self, "org.eclipse.linuxtools.lttng2.kernel.tracetype", _("kernel traces"));
        add_value(self, "org.eclipse.linuxtools.lttng2.ust.tracetype", _("user-space traces"));
        add_value(self, "org.eclipse.linuxtools.tmf.ui.type.ctf", _("any CTF trace"));
        add_value(self, "org.eclipse.linuxtools.tmf.core.experiment.generic", _("all traces, merged"));
    } else if (rule->holds == WEFT_XML_HOLDS_STATE) {
        add_defined(self, "state", "id", machine, "");
        add_defined(self, "final", "id", machine, "");
    } else if (rule->holds < G_N_ELEMENTS(definers) && definers[rule->holds] != NULL) {
        add_defined(self, definers[rule->holds], "id", analysis, "");
    }
}

/* Returns where the last item starts, in a value that is a list. */
static const char *
complete_value(Gatherer *self, const char *start, const char *place)
{
    const WeftXmlRule *owner = find_rule(self->context->tag);
    const WeftXmlAttributeRule *rule =
        owner != NULL ? weft_xml_rule_find_attribute(owner, self->context->attribute) : NULL;

    if (rule == NULL)
        return start;

    gboolean is_list = rule->holds >= WEFT_XML_HOLDS_TESTS && rule->holds <= WEFT_XML_HOLDS_FSMS;
    const char *separator = memrchr(start, is_list ? ':' : '|', (gsize)(place - start));

    add_values(self, rule);
    return separator != NULL ? separator + 1 : start;
}

/* Whether the name at @place already has the rest of its tag after it. */
static gboolean
has_tail(const char *place)
{
    return strchr("<\r\n", place[strspn(place, " \t")]) == NULL;
}

WeftSuggestions *
weft_suggestions_new(const char *text, gsize offset, const WeftCatalog *catalog, const WeftExperiment *experiment)
{
    WeftSuggestions *self = g_new(WeftSuggestions, 1);
    g_autoptr(WeftXmlContext) context = weft_xml_context_new(text, offset);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Gatherer gatherer = {context, catalog, experiment, g_ptr_array_new_with_free_func(suggestion_free), names};
    const char *place = text + offset, *start = context->spot != WEFT_IN_NOTHING ? text + context->start : place;

    if (context->spot == WEFT_IN_CONTENT) {
        add_elements(&gatherer, "<", FALSE);
    } else if (context->spot == WEFT_IN_ELEMENT_NAME) {
        add_elements(&gatherer, "", has_tail(place));
    } else if (context->spot == WEFT_IN_ATTRIBUTE_NAME) {
        add_attributes(&gatherer, *place == '=');
    } else if (context->spot == WEFT_IN_VALUE) {
        start = complete_value(&gatherer, start, place);
    } else if (context->spot == WEFT_IN_END_TAG && context->tag != NULL) {
        g_autofree char *closing = g_strconcat(context->tag->name, *place == '>' ? "" : ">", NULL);

        add(&gatherer, context->tag->name, "", closing, 0);
    }
    *self = (WeftSuggestions){gatherer.items, (guint)g_utf8_pointer_to_offset(start, place),
                              context->spot > WEFT_IN_CONTENT};
    return self;
}

void
weft_suggestions_free(WeftSuggestions *self)
{
    g_ptr_array_unref(self->items);
    g_free(self);
}
