#include "describe.h"

#include "compiler.h"
#include "views/entry-path.h"

#include <glib/gi18n-lib.h>

static const char *
get_label(const WeftXmlElement *element, const char *name, const char *fallback)
{
    const WeftXmlElement *label = weft_xml_element_find(weft_xml_element_find(element, "head"), name);
    const char *text = weft_xml_element_get_filled(label, "value");

    return text != NULL ? text : fallback;
}

static const char *
get_id(WeftXmlLoad *load, const WeftXmlElement *element)
{
    if (g_strcmp0(weft_xml_element_get(element, "id"), "") == 0)
        weft_xml_load_error(load, element->place, _("this <%s> needs a “%s”"), element->name, "id");
    return weft_xml_element_get_or(element, "id", "");
}

/* One attribute of each child called @name. */
static const char **
list_attributes(WeftXmlLoad *load, const WeftXmlElement *parent, const char *name, const char *attribute)
{
    const char **list = weft_arena_new0(load->arena, const char *, weft_xml_element_count(parent, name) + 1);
    guint count = 0;

    WEFT_XML_FOR_EACH (child, parent, name)
        list[count++] = weft_xml_element_get_or(child, attribute, "");
    return list;
}

static void
add_to_fingerprint(WeftCacheKey *key, const WeftXmlElement *element)
{
    weft_cache_key_add_text(key, element->name);
    weft_cache_key_add_number(key, element->n_attributes);
    for (guint i = 0; i < element->n_attributes; i++) {
        weft_cache_key_add_text(key, element->attributes[i].name);
        weft_cache_key_add_text(key, element->attributes[i].value);
    }
    for (const WeftXmlElement *child = element->first_child; child != NULL; child = child->next) {
        if (!weft_xml_element_is(child, "label") && !weft_xml_element_is(child, "viewLabelPrefix"))
            add_to_fingerprint(key, child);
    }
    weft_cache_key_add_text(key, "/");
}

static const char *
modernize_trace_type(WeftXmlLoad *load, const char *type)
{
    static const char *const spellings[][2] = {
        {".tmf.core.parsers.custom.CustomTxtTrace:", "custom.txt.trace:"},
        {".tmf.core.parsers.custom.CustomXmlTrace:", "custom.xml.trace:"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(spellings); i++) {
        const char *old = strstr(type, spellings[i][0]);
        g_autofree char *current =
            old != NULL ? g_strconcat(spellings[i][1], old + strlen(spellings[i][0]), NULL) : NULL;

        if (current != NULL)
            return weft_arena_strdup(load->arena, current);
    }
    return type;
}

WeftXmlAnalysis
weft_xml_describe_analysis(WeftXmlLoad *load, const WeftXmlElement *element)
{
    const char **types = list_attributes(load, weft_xml_element_find(element, "head"), "traceType", "id");
    WeftXmlAnalysis self = {
        .place = element->place,
        .file_name = load->name,
        .id = get_id(load, element),
        .view_label_prefix = get_label(element, "viewLabelPrefix", NULL),
        .trace_types = types,
        .is_pattern = weft_xml_element_is(element, "pattern"),
        .is_experiment_wide = g_strv_contains(types, WEFT_XML_EXPERIMENT_TYPE),
        .program = weft_xml_compile(load, element),
    };

    for (guint i = 0; types[i] != NULL; i++)
        types[i] = modernize_trace_type(load, types[i]);
    self.label = get_label(element, "label", self.id);
    self.makes_segments = self.program->makes_segments;
    add_to_fingerprint(&self.fingerprint, element);
    return self;
}

static gboolean
read_color(WeftXmlLoad *load, const WeftXmlElement *element, const char *attribute, guint32 *color)
{
    const char *text = weft_xml_element_get_filled(element, attribute);

    if (text == NULL)
        return FALSE;
    if (text[0] != '#' || strlen(text) != 7 || strspn(text + 1, "0123456789abcdefABCDEF") != 6) {
        weft_xml_load_warn(load, weft_xml_element_locate(element, attribute),
                           _("“%s” is not a colour of the form #RRGGBB, so it is ignored"), text);
        return FALSE;
    }
    *color = (guint32)g_ascii_strtoull(text + 1, NULL, 16);
    return TRUE;
}

static void
read_scale_color(WeftXmlLoad *load, const WeftXmlElement *element, WeftXmlEntry *entry)
{
    gboolean has_shade = read_color(load, element, "shade", &entry->shade);

    entry->is_line = read_color(load, element, "line", &entry->shade);
    entry->has_shade = has_shade || entry->is_line;
    if (has_shade && entry->is_line)
        weft_xml_load_warn(load, weft_xml_element_locate(element, "shade"),
                           _("an entry with a line has no shades, so this is ignored"));
}

static WeftXmlDefinedValue
describe_defined_value(WeftXmlLoad *load, const WeftXmlElement *element)
{
    WeftXmlDefinedValue self = {element->place, weft_xml_element_get_or(element, "name", ""),
                                weft_xml_element_get_or(element, "value", "")};

    self.is_blank = g_strcmp0(weft_xml_element_get(element, "color"), "none") == 0;
    self.has_color = !self.is_blank && read_color(load, element, "color", &self.color);
    return self;
}

static WeftXmlPick
describe_pick(WeftXmlLoad *load, const WeftXmlElement *entry, const char *name)
{
    const WeftXmlElement *element = weft_xml_element_find(entry, name);
    const char *type = weft_xml_element_get_or(element, "type", "");

    if (element == NULL)
        return (WeftXmlPick){entry->place};
    if (g_str_equal(type, "self"))
        return (WeftXmlPick){element->place, WEFT_XML_PICK_SELF};
    if (g_str_equal(type, "constant"))
        return (WeftXmlPick){element->place, WEFT_XML_PICK_CHILD, weft_xml_element_get_or(element, "value", "")};
    if (g_str_equal(type, "query") || g_str_equal(type, "location"))
        weft_xml_load_warn(load, element->place, _("a view cannot use “%s”, so this <%s> is ignored"), type, name);
    return (WeftXmlPick){element->place};
}

/* Returns what the entries inside it inherit. */
static WeftPathScope
check_path(WeftXmlLoad *load, const WeftXmlElement *element, const WeftXmlEntry *entry, WeftPathScope scope)
{
    g_autoptr(GError) error = NULL;

    if (!weft_path_check(entry->path, &scope, &error))
        weft_xml_load_warn(load, weft_xml_element_locate(element, "path"), "%s", error->message);
    scope.is_in_other_analysis |= entry->analysis_id != NULL;
    return scope;
}

static const WeftXmlEntry *
describe_entries(WeftXmlLoad *load, const WeftXmlElement *parent, WeftPathScope scope, guint *count)
{
    WeftXmlEntry *entries = weft_arena_new0(load->arena, WeftXmlEntry, weft_xml_element_count(parent, "entry"));

    WEFT_XML_FOR_EACH (child, parent, "entry") {
        const char *path = weft_xml_element_get_filled(child, "path");
        WeftXmlEntry entry = {
            .place = child->place,
            .path = path != NULL ? path : "*",
            .analysis_id = weft_xml_element_get_filled(child, "analysisId"),
            .displays_text = weft_xml_element_get_flag(child, "displayText", FALSE),
            .is_delta = g_strcmp0(weft_xml_element_get(child, "displayType"), "delta") == 0,
            .label = weft_xml_element_get_filled(child, "label"),
            .thread = weft_xml_element_get_filled(child, "thread"),
            .unit = weft_xml_element_get_filled(child, "unit"),
            .display = describe_pick(load, child, "display"),
            .id = describe_pick(load, child, "id"),
            .parent = describe_pick(load, child, "parent"),
            .name = describe_pick(load, child, "name"),
        };

        read_scale_color(load, child, &entry);
        entry.children = describe_entries(load, child, check_path(load, child, &entry, scope), &entry.n_children);
        if (entry.display.kind != WEFT_XML_PICK_ABSENT || weft_xml_element_find(child, "entry") != NULL)
            entries[(*count)++] = entry;
        else
            weft_xml_load_warn(load, child->place, _("this entry shows nothing: it has no <display> and no <entry>"));
    }
    return entries;
}

WeftXmlView
weft_xml_describe_view(WeftXmlLoad *load, const WeftXmlElement *element)
{
    const WeftXmlElement *head = weft_xml_element_find(element, "head");
    WeftXmlReference *analyses =
        weft_arena_new0(load->arena, WeftXmlReference, weft_xml_element_count(head, "analysis"));
    WeftXmlDefinedValue *values =
        weft_arena_new0(load->arena, WeftXmlDefinedValue, weft_xml_element_count(element, "definedValue"));
    WeftXmlView self = {
        .place = element->place,
        .file_name = load->name,
        .kind = weft_xml_element_is(element, "xyView") ? WEFT_XML_XY : WEFT_XML_TIME_GRAPH,
        .id = get_id(load, element),
        .analyses = analyses,
        .values = values,
    };

    self.label = get_label(element, "label", self.id);
    WEFT_XML_FOR_EACH (child, head, "analysis")
        analyses[self.n_analyses++] = (WeftXmlReference){child->place, weft_xml_element_get_or(child, "id", "")};
    WEFT_XML_FOR_EACH (child, element, "definedValue")
        values[self.n_values++] = describe_defined_value(load, child);
    self.entries = describe_entries(load, element, (WeftPathScope){0}, &self.n_entries);
    return self;
}

static WeftXmlStackThread
describe_thread(const WeftXmlElement *element)
{
    gint64 level = g_ascii_strtoll(weft_xml_element_get_or(element, "level", "-1"), NULL, 10);

    return (WeftXmlStackThread){
        .cpu_path = weft_xml_element_get_filled(element, "cpu"),
        .level = (int)CLAMP(level, -1, G_MAXINT),
        .takes_value = g_strcmp0(weft_xml_element_get(element, "type"), "value") == 0,
    };
}

WeftXmlCallStack
weft_xml_describe_call_stack(WeftXmlLoad *load, const WeftXmlElement *element)
{
    const char *const sources[] = {"analysis", "pattern", "stateProvider", NULL};
    const WeftXmlElement *group = weft_xml_element_find(element, "callstackGroup");
    const WeftXmlElement *source = NULL;

    for (const WeftXmlElement *child = element->first_child; child != NULL; child = child->next) {
        gboolean is_source = g_strv_contains(sources, child->name);

        if (is_source && source == NULL)
            source = child;
        else if (is_source || (child != group && weft_xml_element_is(child, "callstackGroup")))
            weft_xml_load_warn(load, child->place,
                               _("this <%s> gives no stacks: only the first group and the first analysis do"),
                               child->name);
    }
    if (source == NULL)
        weft_xml_load_error(load, element->place, _("<%s> needs exactly one of %s"), element->name,
                            "<analysis>, <pattern>, <stateProvider>");
    return (WeftXmlCallStack){
        .place = element->place,
        .id = get_id(load, element),
        .analysis_id = weft_xml_element_get_or(source, "id", ""),
        .group_name = weft_xml_element_get_filled(group, "name"),
        .levels = list_attributes(load, group, "level", "path"),
        .thread = describe_thread(weft_xml_element_find(group, "thread")),
    };
}
