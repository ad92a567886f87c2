#include "compiler.h"

#include <glib/gi18n-lib.h>

/* These bound the plan for one class of events, and the work of one test. */
#define MAX_STATES 1000
#define MAX_CONDITION_COST 100000

typedef struct {
    WeftXmlCompiler *compiler;
    WeftXmlFsm *fsm;
    GHashTable *states;     /* by id, the element that counts */
    GHashTable *numbers;    /* by element, its index */
    GHashTable *conditions; /* by the text of `cond`, so that transitions can share a sieve */
} Machine;

/* The items that an attribute names, joined by ":". They leave @unused, unless that is NULL. */
static GPtrArray *
look_up_list(WeftXmlCompiler *self, GHashTable *names, GHashTable *unused, const WeftXmlElement *element,
             const char *attribute, const char *complaint)
{
    g_auto(GStrv) ids = g_strsplit(weft_xml_element_get_or(element, attribute, ""), ":", -1);
    GPtrArray *items = g_ptr_array_new();

    for (guint i = 0; ids[i] != NULL; i++) {
        gconstpointer item = NULL;

        if (ids[i][0] != '\0')
            item =
                weft_xml_compiler_look_up(self, names, ids[i], weft_xml_element_locate(element, attribute), complaint);
        if (item != NULL)
            g_ptr_array_add(items, (gpointer)item);
        if (unused != NULL)
            g_hash_table_remove(unused, ids[i]);
    }
    return items;
}

static const WeftXmlChange *
compile_actions(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    g_autoptr(GPtrArray) actions =
        look_up_list(self, self->actions, self->unused_actions, element, "action", _("there is no action"));

    return actions->len > 0 ? weft_xml_make_block(self, actions, element->place) : NULL;
}

static void
compile_guard(Machine *self, const WeftXmlElement *element, WeftXmlTransition *transition)
{
    WeftXmlCompiler *compiler = self->compiler;
    const char *text = weft_xml_element_get_or(element, "cond", "");
    g_autoptr(GPtrArray) tests =
        look_up_list(compiler, compiler->tests, compiler->unused_tests, element, "cond", _("there is no test"));

    if (weft_xml_element_get_filled(element, "event") != NULL)
        transition->selector = weft_xml_compile_selector(compiler, element, "event", TRUE);
    if (tests->len == 0)
        return;
    transition->condition = tests->len == 1 ? tests->pdata[0] : g_hash_table_lookup(self->conditions, text);
    if (transition->condition == NULL) {
        transition->condition =
            weft_xml_make_junction(compiler, WEFT_XML_ALL, (const WeftXmlCondition *const *)tests->pdata, tests->len);
        g_hash_table_insert(self->conditions, (gpointer)text, (gpointer)transition->condition);
    }
    if (transition->condition->needs.cost > MAX_CONDITION_COST)
        weft_xml_load_error(compiler->load, element->place, _("this takes over %d steps for one event"),
                            MAX_CONDITION_COST);
}

static guint
find_state(Machine *self, const WeftXmlElement *element, const char *attribute)
{
    const char *id = weft_xml_element_get_filled(element, attribute);
    WeftXmlPlace place = weft_xml_element_locate(element, attribute);

    if (id == NULL) {
        weft_xml_load_error(self->compiler->load, place, _("this <%s> needs a “%s”"), element->name, attribute);
        return 0;
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(
        self->numbers, weft_xml_compiler_look_up(self->compiler, self->states, id, place, _("there is no state"))));
}

static const char *
get_state_id(const WeftXmlElement *element)
{
    if (weft_xml_element_is(element, "initialState"))
        return element->name;
    if (weft_xml_element_is(element, "state") || weft_xml_element_is(element, "final"))
        return weft_xml_element_get(element, "id");
    return NULL;
}

static void
compile_state(Machine *self, const WeftXmlElement *element, WeftXmlState *state)
{
    WeftXmlCompiler *compiler = self->compiler;
    const char *id = get_state_id(element);

    state->name = weft_xml_text_list_add(&compiler->strings, id);
    state->site = weft_xml_compiler_add_site(compiler, WEFT_XML_SITE_STATE, element->place, id);
    state->on_entry = compile_actions(compiler, weft_xml_element_find(element, "onentry"));
    state->on_exit = compile_actions(compiler, weft_xml_element_find(element, "onexit"));
    state->transitions =
        weft_xml_compiler_new0(compiler, WeftXmlTransition, weft_xml_element_count(element, "transition"));
    WEFT_XML_FOR_EACH (child, element, "transition") {
        WeftXmlTransition *transition = &state->transitions[state->n_transitions++];

        compile_guard(self, child, transition);
        transition->site = weft_xml_compiler_add_site(compiler, WEFT_XML_SITE_TRANSITION, child->place,
                                                      weft_xml_element_get(child, "target"));
        transition->target = find_state(self, child, "target");
        transition->actions = compile_actions(compiler, child);
        transition->saves_fields = weft_xml_element_get_flag(child, "saveStoredFields", FALSE);
        transition->clears_fields = weft_xml_element_get_flag(child, "clearStoredFields", FALSE);
    }
    if (compiler->load->n_errors == 0)
        weft_xml_compile_sieves(compiler, state);
}

static guint
find_start(Machine *self, const WeftXmlElement *element)
{
    const WeftXmlElement *own_state = weft_xml_element_find(element, "initialState");
    const WeftXmlElement *pointer = weft_xml_element_find(weft_xml_element_find(element, "initial"), "transition");
    const WeftXmlElement *first = weft_xml_element_find(element, "state");

    if (own_state != NULL)
        return GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, own_state));
    if (weft_xml_element_get_filled(element, "initial") != NULL)
        return find_state(self, element, "initial");
    if (pointer != NULL)
        return find_state(self, pointer, "target");
    if (first == NULL)
        weft_xml_load_error(self->compiler->load, element->place, _("<%s> is missing <%s>"), element->name, "state");
    return first != NULL && weft_xml_element_get_filled(first, "id") != NULL ? find_state(self, first, "id") : 0;
}

static void
number_states(Machine *self, const WeftXmlElement *element)
{
    for (const WeftXmlElement *child = element->first_child; child != NULL; child = child->next) {
        if (get_state_id(child) == NULL)
            continue;
        g_hash_table_insert(self->numbers, (gpointer)child, GUINT_TO_POINTER(self->fsm->n_states++));
        if (weft_xml_element_is(child, "initialState"))
            g_hash_table_insert(self->states, (gpointer)child->name, (gpointer)child);
        else
            weft_xml_compiler_define(self->compiler, self->states, child, "id", child);
    }
    if (self->fsm->n_states > MAX_STATES)
        weft_xml_load_error(self->compiler->load, element->place, _("<%s> can hold no more than %u <%s>"),
                            element->name, MAX_STATES, "state");
}

static const WeftXmlFsm *
compile_fsm(WeftXmlCompiler *compiler, const WeftXmlElement *element)
{
    WeftXmlFsm *fsm = weft_xml_compiler_new0(compiler, WeftXmlFsm, 1);
    const char *id = weft_xml_element_get_or(element, "id", "");
    g_autoptr(GHashTable) states = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) conditions = g_hash_table_new(g_str_hash, g_str_equal);
    Machine self = {compiler, fsm, states, numbers, conditions};
    guint n_states = 0;

    fsm->name = weft_xml_text_list_add(&compiler->strings, id);
    fsm->site = weft_xml_compiler_add_site(compiler, WEFT_XML_SITE_OTHER, element->place, id);
    fsm->is_multiple = weft_xml_element_get_flag(element, "multiple", TRUE);
    fsm->is_consuming = weft_xml_element_get_flag(element, "consuming", TRUE);
    fsm->preconditions =
        weft_xml_compiler_new0(compiler, WeftXmlTransition, weft_xml_element_count(element, "precondition"));
    WEFT_XML_FOR_EACH (child, element, "precondition")
        compile_guard(&self, child, &fsm->preconditions[fsm->n_preconditions++]);
    number_states(&self, element);
    fsm->states = weft_xml_compiler_new0(compiler, WeftXmlState, fsm->n_states);
    for (const WeftXmlElement *child = element->first_child; child != NULL; child = child->next) {
        if (get_state_id(child) != NULL)
            compile_state(&self, child, &fsm->states[n_states++]);
    }
    fsm->start = find_start(&self, element);
    return fsm;
}

static void
compile_fsms(WeftXmlCompiler *self, const WeftXmlElement *handler)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) running = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    WEFT_XML_FOR_EACH (child, handler, "fsm") {
        g_ptr_array_add(all, (gpointer)compile_fsm(self, child));
        weft_xml_compiler_define(self, by_name, child, "id", all->pdata[all->len - 1]);
    }

    g_autoptr(GPtrArray) chosen = look_up_list(self, by_name, NULL, handler, "initial", _("there is no state machine"));
    WeftXmlFsm *fsms = weft_xml_compiler_new0(self, WeftXmlFsm, all->len);

    for (guint i = 0; i < chosen->len; i++)
        g_hash_table_add(running, chosen->pdata[i]);
    for (guint i = 0; i < all->len; i++) {
        const WeftXmlFsm *fsm = all->pdata[i];
        const WeftXmlSite *site = &g_array_index(self->sites, WeftXmlSite, fsm->site);

        if (g_hash_table_lookup(by_name, site->name) != fsm)
            continue;
        if (chosen->len == 0 || g_hash_table_contains(running, fsm))
            fsms[self->program->n_fsms++] = *fsm;
        else
            weft_xml_load_warn(self->load, site->place,
                               _("“%s” never runs: the “initial” of <patternHandler> omits it"), site->name);
    }
    self->program->fsms = fsms;
}

static void
compile_stored_fields(WeftXmlCompiler *self, const WeftXmlElement *pattern)
{
    guint count = weft_xml_element_count(pattern, "storedField");
    WeftXmlNamedValue *fields = weft_xml_compiler_new0(self, WeftXmlNamedValue, count);

    self->program->stored_fields = fields;
    WEFT_XML_FOR_EACH (child, pattern, "storedField") {
        const char *id = weft_xml_element_get(child, "id");
        const char *alias = weft_xml_element_get_filled(child, "alias");

        if (id != NULL)
            fields[self->program->n_stored_fields++] = (WeftXmlNamedValue){
                weft_xml_add_segment_field(self, alias != NULL ? alias : id, child->place),
                weft_xml_compile_field(self, child, "id"),
            };
    }
}

static void
compile_test(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    self->is_in_test = TRUE;

    const WeftXmlCondition *operand = weft_xml_compile_condition(self, weft_xml_element_find(element, "if"));
    WeftXmlCondition *test = weft_xml_make_junction(self, WEFT_XML_TEST, &operand, 1);

    self->is_in_test = FALSE;
    test->site =
        weft_xml_compiler_add_site(self, WEFT_XML_SITE_TEST, element->place, weft_xml_element_get(element, "id"));
    weft_xml_compiler_define(self, self->tests, element, "id", test);
}

static void
list_as_unused(GHashTable *unused, const WeftXmlElement *handler, const char *name)
{
    WEFT_XML_FOR_EACH (child, handler, name)
        g_hash_table_insert(unused, (gpointer)weft_xml_element_get_or(child, "id", ""), (gpointer)child);
}

/* After an error, the name that was meant for one is likely to be misspelt, which has been said. */
static void
warn_of_unused(WeftXmlCompiler *self, const WeftXmlElement *handler)
{
    for (const WeftXmlElement *child = handler != NULL ? handler->first_child : NULL;
         child != NULL && self->load->n_errors == 0; child = child->next) {
        const char *id = weft_xml_element_get_or(child, "id", "");

        if (g_hash_table_lookup(self->unused_tests, id) == child)
            weft_xml_load_warn(self->load, child->place, _("the test “%s” is never tried: no “cond” names it"), id);
        else if (g_hash_table_lookup(self->unused_actions, id) == child)
            weft_xml_load_warn(self->load, child->place,
                               _("the action “%s” never runs: no transition or state names it"), id);
    }
}

void
weft_xml_compile_pattern(WeftXmlCompiler *self, const WeftXmlElement *pattern)
{
    const WeftXmlElement *handler = weft_xml_element_find(pattern, "patternHandler");

    WEFT_XML_FOR_EACH (fsm, handler, "fsm") {
        for (const WeftXmlElement *child = fsm->first_child; child != NULL; child = child->next) {
            if (get_state_id(child) != NULL)
                g_hash_table_add(self->state_names, (gpointer)get_state_id(child));
        }
    }
    compile_stored_fields(self, pattern);
    WEFT_XML_FOR_EACH (child, handler, "test")
        compile_test(self, child);
    WEFT_XML_FOR_EACH (child, handler, "action")
        weft_xml_compile_block(self, child);
    list_as_unused(self->unused_tests, handler, "test");
    list_as_unused(self->unused_actions, handler, "action");
    compile_fsms(self, handler);
    warn_of_unused(self, handler);
}
