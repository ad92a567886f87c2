#include "compiler.h"

#include "nearest.h"

#include <glib/gi18n-lib.h>

#define MAX_NAMES_TO_SEARCH 5000

/* A run keeps room for each of these for every class of events. */
#define MAX_REACTIONS 10000
#define MAX_FIELDS 5000

guint
weft_xml_compiler_add_site(WeftXmlCompiler *self, WeftXmlSiteKind kind, WeftXmlPlace place, const char *name)
{
    WeftXmlSite site = {kind, place, name};

    g_array_append_val(self->sites, site);
    return self->sites->len - 1;
}

guint
weft_xml_text_list_add(WeftXmlTextList *self, const char *text)
{
    gpointer number = NULL;

    if (g_hash_table_lookup_extended(self->numbers, text, NULL, &number))
        return GPOINTER_TO_UINT(number);
    g_hash_table_insert(self->numbers, (gpointer)text, GUINT_TO_POINTER(self->texts->len));
    g_ptr_array_add(self->texts, (gpointer)text);
    return self->texts->len - 1;
}

void
weft_xml_compiler_define(WeftXmlCompiler *self, GHashTable *names, const WeftXmlElement *element, const char *attribute,
                         gconstpointer item)
{
    const char *name = weft_xml_element_get(element, attribute);

    if (name != NULL && !g_hash_table_insert(names, (gpointer)name, (gpointer)item))
        weft_xml_load_warn(self->load, element->place, _("this <%s> replaces an earlier one called “%s”"),
                           element->name, name);
}

char *
weft_xml_compiler_dup_hint(WeftXmlCompiler *self, GHashTable *names, const char *name)
{
    WeftNearest nearest = {name};
    GHashTableIter iter;
    gpointer known = NULL;

    if (weft_xml_load_is_flooded(self->load) || g_hash_table_size(names) > MAX_NAMES_TO_SEARCH)
        return g_strdup("");
    g_hash_table_iter_init(&iter, names);
    while (g_hash_table_iter_next(&iter, &known, NULL))
        weft_nearest_offer(&nearest, known);
    return weft_nearest_dup_hint(&nearest);
}

gconstpointer
weft_xml_compiler_look_up(WeftXmlCompiler *self, GHashTable *names, const char *name, WeftXmlPlace place,
                          const char *complaint)
{
    gconstpointer item = g_hash_table_lookup(names, name);

    if (item == NULL) {
        g_autofree char *hint = weft_xml_compiler_dup_hint(self, names, name);

        weft_xml_load_error(self->load, place, _("%s “%s”%s"), complaint, name, hint);
    }
    return item;
}

static void
compile_definitions(WeftXmlCompiler *self, const WeftXmlElement *analysis)
{
    WEFT_XML_FOR_EACH (child, analysis, "definedValue")
        weft_xml_compiler_define(self, self->defined_values, child, "name",
                                 weft_xml_element_get_or(child, "value", ""));
    WEFT_XML_FOR_EACH (child, analysis, "location")
        weft_xml_compiler_define(self, self->locations, child, "id", weft_xml_compile_path(self, child));
    WEFT_XML_FOR_EACH (child, analysis, "mappingGroup")
        weft_xml_compiler_define(self, self->mappings, child, "id", weft_xml_compile_mapping(self, child));
}

/* Weft takes any order, but this one is common and makes Trace Compass drop the whole file. */
static void
warn_of_trailing_definition(WeftXmlCompiler *self, const WeftXmlElement *last_handler)
{
    const char *const definitions[] = {"definedValue", "location", "mappingGroup", NULL};
    const WeftXmlElement *next = last_handler->next;

    if (next != NULL && g_strv_contains(definitions, next->name))
        weft_xml_load_warn(self->load, next->place, _("Trace Compass refuses a <%s> after the last <eventHandler>"),
                           next->name);
}

static void
compile_handlers(WeftXmlCompiler *self, const WeftXmlElement *provider)
{
    WeftXmlHandler *handlers =
        weft_xml_compiler_new0(self, WeftXmlHandler, weft_xml_element_count(provider, "eventHandler"));

    self->program->handlers = handlers;
    WEFT_XML_FOR_EACH (child, provider, "eventHandler") {
        WeftXmlHandler *handler = &handlers[self->program->n_handlers++];

        handler->selector = weft_xml_compile_selector(self, child, "eventName", FALSE);
        handler->site = weft_xml_compiler_add_site(self, WEFT_XML_SITE_HANDLER, child->place, handler->selector->text);
        handler->block = weft_xml_compile_block(self, child);
        if (weft_xml_element_find_next(child) == NULL)
            warn_of_trailing_definition(self, child);
    }
}

static void
check_size(WeftXmlCompiler *self, const WeftXmlElement *analysis)
{
    guint n_reactions = self->program->n_handlers;

    for (guint i = 0; i < self->program->n_fsms; i++) {
        const WeftXmlFsm *fsm = &self->program->fsms[i];

        n_reactions += fsm->n_preconditions + 1;
        for (guint state = 0; state < fsm->n_states; state++)
            n_reactions += fsm->states[state].n_transitions;
    }
    if (n_reactions > MAX_REACTIONS || self->fields.texts->len > MAX_FIELDS)
        weft_xml_load_error(self->load, analysis->place,
                            _("an analysis can have at most %d handlers or transitions, and name at most %d fields"),
                            MAX_REACTIONS, MAX_FIELDS);
}

static gconstpointer
keep_pointers(WeftXmlCompiler *self, const GPtrArray *array, guint *count)
{
    *count = array->len;
    return weft_arena_copy(self->load->arena, array->pdata, array->len * sizeof(gpointer));
}

static GHashTable *
add_table(GPtrArray *tables)
{
    g_ptr_array_add(tables, g_hash_table_new(g_str_hash, g_str_equal));
    return tables->pdata[tables->len - 1];
}

const WeftXmlProgram *
weft_xml_compile(WeftXmlLoad *load, const WeftXmlElement *analysis)
{
    WeftXmlProgram *program = weft_arena_new0(load->arena, WeftXmlProgram, 1);
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(WeftXmlSite));
    g_autoptr(GPtrArray) selectors = g_ptr_array_new();
    g_autoptr(GPtrArray) strings = g_ptr_array_new();
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    WeftXmlCompiler self = {
        .load = load,
        .program = program,
        .sites = sites,
        .selectors = selectors,
        .strings = {strings, add_table(tables)},
        .fields = {fields, add_table(tables)},
        .defined_values = add_table(tables),
        .locations = add_table(tables),
        .mappings = add_table(tables),
        .tests = add_table(tables),
        .actions = add_table(tables),
        .unused_tests = add_table(tables),
        .unused_actions = add_table(tables),
        .state_names = add_table(tables),
        .segment_fields = add_table(tables),
    };

    weft_xml_compiler_add_site(&self, WEFT_XML_SITE_OTHER, analysis->place, NULL);
    compile_definitions(&self, analysis);
    if (weft_xml_element_is(analysis, "pattern"))
        weft_xml_compile_pattern(&self, analysis);
    else
        compile_handlers(&self, analysis);
    check_size(&self, analysis);
    program->sites = weft_arena_copy(load->arena, sites->data, sites->len * sizeof(WeftXmlSite));
    program->n_sites = sites->len;
    program->selectors = keep_pointers(&self, selectors, &program->n_selectors);
    program->strings = keep_pointers(&self, strings, &program->n_strings);
    program->fields = keep_pointers(&self, fields, &program->n_fields);
    return program;
}
