#include "check.h"

#include "nearest.h"
#include "xml-grammar.h"

#include <glib/gi18n-lib.h>

static gboolean
is_integer(const char *text)
{
    text += text[0] == '-' || text[0] == '+';
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0';
}

static void
check_choice(WeftXmlLoad *load, const WeftXmlAttribute *attribute, const char *const *choices)
{
    WeftNearest nearest = {attribute->value};

    if (g_strv_contains(choices, attribute->value))
        return;
    for (guint i = 0; choices[i] != NULL; i++)
        weft_nearest_offer(&nearest, choices[i]);

    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    g_autofree char *hint =
        nearest.best != NULL ? weft_nearest_dup_hint(&nearest) : g_strdup_printf(_("; use one of %s"), list);

    weft_xml_load_error(load, attribute->place, _("“%s” cannot be “%s”%s"), attribute->name, attribute->value, hint);
}

static void
check_value(WeftXmlLoad *load, const WeftXmlAttribute *attribute, const WeftXmlAttributeRule *rule)
{
    g_autofree char *trimmed = g_strstrip(g_ascii_strdown(attribute->value, -1));

    if (rule->use == WEFT_XML_INERT) {
        weft_xml_load_warn(load, attribute->place, _("“%s” has no effect here"), attribute->name);
    } else if (rule->holds == WEFT_XML_HOLDS_CHOICE) {
        check_choice(load, attribute, rule->choices);
    } else if (rule->holds == WEFT_XML_HOLDS_INTEGER && !is_integer(trimmed)) {
        weft_xml_load_error(load, attribute->place, _("“%s” must be a whole number, not “%s”"), attribute->name,
                            attribute->value);
    } else if (rule->holds == WEFT_XML_HOLDS_BOOLEAN) {
        if (!g_strv_contains((const char *const[]){"true", "false", "0", "1", NULL}, trimmed))
            weft_xml_load_error(load, attribute->place, _("“%s” must be “true” or “false”, not “%s”"), attribute->name,
                                attribute->value);
        else if (strchr("t1", trimmed[0]) != NULL && g_ascii_strcasecmp(attribute->value, "true") != 0)
            weft_xml_load_warn(load, attribute->place, _("“%s” counts as false; write “true”"), attribute->value);
    }
}

/* The attribute that @attribute is a slip for, unless the element has that one too. */
static WeftNearest
find_meant_attribute(const WeftXmlElement *element, const WeftXmlRule *rule, const WeftXmlAttribute *attribute)
{
    WeftNearest nearest = {attribute->name};

    for (const WeftXmlAttributeRule *known = rule->attributes; known->name != NULL; known++) {
        if (weft_xml_element_get(element, known->name) == NULL)
            weft_nearest_offer(&nearest, known->name);
    }
    return nearest;
}

static void
check_attributes(WeftXmlLoad *load, const WeftXmlElement *element, const WeftXmlRule *rule)
{
    g_autoptr(GPtrArray) misspelt = g_ptr_array_new();

    for (guint i = 0; i < element->n_attributes; i++) {
        const WeftXmlAttribute *attribute = &element->attributes[i];
        const WeftXmlAttributeRule *known = weft_xml_rule_find_attribute(rule, attribute->name);

        if (known != NULL) {
            check_value(load, attribute, known);
            continue;
        }

        WeftNearest nearest = find_meant_attribute(element, rule, attribute);
        g_autofree char *hint = weft_nearest_dup_hint(&nearest);

        g_ptr_array_add(misspelt, (gpointer)nearest.best);
        if (nearest.best != NULL)
            weft_xml_load_error(load, attribute->place, _("<%s> has no attribute “%s”%s"), element->name,
                                attribute->name, hint);
        else if (!rule->takes_any_attribute)
            weft_xml_load_warn(load, attribute->place, _("<%s> has no attribute “%s”, so it is ignored"), element->name,
                               attribute->name);
    }
    for (const WeftXmlAttributeRule *known = rule->attributes; known->name != NULL; known++) {
        if (known->use == WEFT_XML_REQUIRED && weft_xml_element_get(element, known->name) == NULL &&
            !g_ptr_array_find(misspelt, known->name, NULL))
            weft_xml_load_error(load, element->place, _("<%s> needs the attribute “%s”"), element->name, known->name);
    }
}

static gboolean
is_in_language(const char *name)
{
    g_autoptr(GPtrArray) rules = weft_xml_grammar_list_rules();

    for (guint i = 0; i < rules->len; i++) {
        if (weft_xml_rule_find_child(rules->pdata[i], name) != NULL)
            return TRUE;
    }
    return FALSE;
}

/* An element of some extension is passed over, but ignoring a slip would give wrong results. Returns what a misspelt
 * one was meant to be. */
static const WeftXmlChildRule *
report_stranger(WeftXmlLoad *load, const WeftXmlElement *parent, const WeftXmlRule *rule, const WeftXmlElement *child)
{
    WeftNearest nearest = {child->name};

    for (const WeftXmlChildRule *known = rule->children; known->name != NULL; known++)
        weft_nearest_offer(&nearest, known->name);

    g_autofree char *hint = weft_nearest_dup_hint(&nearest);

    if (nearest.best == NULL && weft_xml_load_is_flooded(load) && load->n_errors > 0)
        return NULL;
    if (is_in_language(child->name)) {
        weft_xml_load_error(load, child->place, _("<%s> cannot be inside <%s>%s"), child->name, parent->name, hint);
        return NULL;
    }
    if (nearest.best == NULL) {
        weft_xml_load_warn(load, child->place, _("unknown element <%s> is ignored"), child->name);
        return NULL;
    }
    weft_xml_load_error(load, child->place, _("unknown element <%s>%s"), child->name, hint);
    return weft_xml_rule_find_child(rule, nearest.best);
}

static void
check_element(WeftXmlLoad *load, const WeftXmlElement *element, const WeftXmlRule *rule)
{
    guint n_kinds = 0;

    while (rule->children[n_kinds].name != NULL)
        n_kinds++;

    g_autofree guint *counts = g_new0(guint, n_kinds + 1);

    check_attributes(load, element, rule);
    if (element->has_text)
        weft_xml_load_warn(load, element->place, _("the text inside <%s> is ignored"), element->name);
    for (WeftXmlElement *child = element->first_child; child != NULL; child = child->next) {
        const WeftXmlChildRule *known = weft_xml_rule_find_child(rule, child->name);

        if (known == NULL && (known = report_stranger(load, element, rule, child)) == NULL)
            continue;

        /* With the slip mended, what is inside can be checked too, and the compiler does not miss the element. */
        child->name = known->name;
        if (known->use == WEFT_XML_INERT)
            weft_xml_load_warn(load, child->place, _("<%s> has no effect inside <%s>"), child->name, element->name);
        if (counts[known - rule->children]++ == known->max)
            weft_xml_load_error(load, child->place, _("<%s> can hold no more than %u <%s>"), element->name, known->max,
                                child->name);
        check_element(load, child, known->rule);
    }
    for (guint i = 0; i < n_kinds; i++) {
        if (rule->children[i].use == WEFT_XML_REQUIRED && counts[i] == 0)
            weft_xml_load_error(load, element->place, _("<%s> is missing <%s>"), element->name, rule->children[i].name);
    }
}

void
weft_xml_check(WeftXmlLoad *load, const WeftXmlElement *root)
{
    const WeftXmlChildRule *known = weft_xml_rule_find_child(weft_xml_grammar_get_document(), root->name);

    if (known != NULL)
        check_element(load, root, known->rule);
    else
        weft_xml_load_error(load, root->place, _("this is not an analysis file: it begins with <%s>, not <tmfxml>"),
                            root->name);
}
