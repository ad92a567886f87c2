#include "compiler.h"

#include "nearest.h"

#include <glib/gi18n-lib.h>

#define MAX_COST 2000
#define MAX_PATH_STEPS_IN_FILE 1000000
#define CURRENT_SCENARIO "#CurrentScenario"
#define MAX_SLIPS 3

static const WeftXmlExpr null_expr = {WEFT_XML_EXPR_CONSTANT, .needs = {1}};

void
weft_xml_needs_add(WeftXmlNeeds *self, WeftXmlNeeds other)
{
    self->cost = MIN(self->cost + other.cost, G_MAXINT32);
    self->scenario |= other.scenario;
    self->pool |= other.pool;
}

static gboolean
check_cost(WeftXmlCompiler *self, WeftXmlNeeds needs, WeftXmlPlace place)
{
    if (needs.cost > MAX_COST)
        weft_xml_load_error(self->load, place, _("with its locations and mappings written out, this has over %d parts"),
                            MAX_COST);
    return needs.cost <= MAX_COST;
}

static WeftXmlExpr *
new_expr(WeftXmlCompiler *self, WeftXmlExprKind kind)
{
    WeftXmlExpr *expr = weft_xml_compiler_new0(self, WeftXmlExpr, 1);

    expr->kind = kind;
    expr->needs.cost = 1;
    return expr;
}

WeftXmlKind
weft_xml_kind_from_name(const char *name)
{
    static const char *const names[] = {"null", "int", "long", "double", "string"};

    for (guint kind = 0; kind < G_N_ELEMENTS(names); kind++) {
        if (g_strcmp0(name, names[kind]) == 0)
            return kind;
    }
    return WEFT_XML_NULL;
}

/* An attribute that must not be empty, with a defined value in place of "$name". NULL after an error. */
static const char *
resolve(WeftXmlCompiler *self, const WeftXmlElement *element, const char *attribute)
{
    const char *text = weft_xml_element_get_filled(element, attribute);
    WeftXmlPlace place = weft_xml_element_locate(element, attribute);

    if (text == NULL) {
        weft_xml_load_error(self->load, place, _("this <%s> needs a “%s”"), element->name, attribute);
        return NULL;
    }
    if (text[0] != '$')
        return text;
    return weft_xml_compiler_look_up(self, self->defined_values, text + 1, place, _("there is no defined value"));
}

const WeftXmlExpr *
weft_xml_make_string(WeftXmlCompiler *self, const char *text)
{
    WeftXmlExpr *expr = new_expr(self, WEFT_XML_EXPR_STRING);

    expr->string = weft_xml_text_list_add(&self->strings, text);
    return expr;
}

static const WeftXmlExpr *
compile_string(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    const char *written = weft_xml_element_get_or(element, "value", "");
    const char *text = written[0] == '$' ? g_hash_table_lookup(self->defined_values, written + 1) : written;

    if (text != NULL)
        return weft_xml_make_string(self, text);

    g_autofree char *hint = weft_xml_compiler_dup_hint(self, self->defined_values, written + 1);

    weft_xml_load_warn(self->load, weft_xml_element_locate(element, "value"),
                       _("there is no defined value “%s”, so this is null%s"), written + 1, hint);
    return &null_expr;
}

const WeftXmlExpr *
weft_xml_compile_literal(WeftXmlCompiler *self, const WeftXmlElement *element, WeftXmlKind kind)
{
    if (kind == WEFT_XML_NULL)
        return &null_expr;
    if (kind == WEFT_XML_STRING)
        return compile_string(self, element);

    const char *text = resolve(self, element, "value");
    WeftXmlExpr *expr = new_expr(self, WEFT_XML_EXPR_CONSTANT);

    if (text != NULL && !weft_xml_parse_number(text, kind, &expr->constant))
        weft_xml_load_error(self->load, weft_xml_element_locate(element, "value"),
                            _("“%s” is not a decimal integer of %d bits"), text, kind == WEFT_XML_INT ? 32 : 64);
    return expr;
}

const WeftXmlExpr *
weft_xml_compile_field(WeftXmlCompiler *self, const WeftXmlElement *element, const char *attribute)
{
    const char *name = resolve(self, element, attribute);

    if (name == NULL)
        return &null_expr;

    WeftXmlExpr *expr = new_expr(self, WEFT_XML_EXPR_FIELD);

    expr->field = weft_xml_text_list_add(&self->fields, name);
    expr->site =
        weft_xml_compiler_add_site(self, WEFT_XML_SITE_FIELD, weft_xml_element_locate(element, attribute), name);
    return expr;
}

static const WeftXmlExpr *
make_read(WeftXmlCompiler *self, WeftXmlExprKind kind, const WeftXmlPath *path, WeftXmlPlace place)
{
    WeftXmlExpr *expr = new_expr(self, kind);

    expr->path = path;
    expr->site = weft_xml_compiler_add_site(self, WEFT_XML_SITE_READ, place, NULL);
    weft_xml_needs_add(&expr->needs, path->needs);
    return expr;
}

const WeftXmlExpr *
weft_xml_make_query(WeftXmlCompiler *self, const WeftXmlPath *path, WeftXmlPlace place)
{
    return make_read(self, WEFT_XML_EXPR_QUERY, path, place);
}

static const WeftXmlExpr *
compile_read(WeftXmlCompiler *self, WeftXmlExprKind kind, const WeftXmlElement *element)
{
    if (weft_xml_element_find(element, "stateAttribute") == NULL)
        weft_xml_load_error(self->load, element->place, _("<%s> is missing <%s>"), element->name, "stateAttribute");
    return make_read(self, kind, weft_xml_compile_path(self, element), element->place);
}

static WeftXmlExpr *
wrap(WeftXmlCompiler *self, WeftXmlExprKind kind, const WeftXmlExpr *operand, WeftXmlPlace place)
{
    WeftXmlExpr *expr = new_expr(self, kind);

    expr->operand = operand;
    expr->site = weft_xml_compiler_add_site(self, WEFT_XML_SITE_OTHER, place, NULL);
    weft_xml_needs_add(&expr->needs, operand->needs);
    return expr;
}

const WeftXmlExpr *
weft_xml_make_conversion(WeftXmlCompiler *self, const WeftXmlExpr *operand, WeftXmlKind target, WeftXmlPlace place)
{
    WeftXmlValue number;

    if (operand->kind == WEFT_XML_EXPR_STRING && target != WEFT_XML_STRING &&
        weft_xml_parse_number(self->strings.texts->pdata[operand->string], target, &number)) {
        WeftXmlExpr *folded = new_expr(self, WEFT_XML_EXPR_CONSTANT);

        folded->constant = number;
        return folded;
    }

    WeftXmlExpr *expr = wrap(self, WEFT_XML_EXPR_CONVERT, operand, place);

    expr->target = target;
    return expr;
}

static const WeftXmlExpr *
compile_script(WeftXmlCompiler *self, const WeftXmlElement *element, gboolean keeps_integers)
{
    const char *engine = weft_xml_element_get_filled(element, "scriptEngine");
    const char *source = resolve(self, element, "value");
    WeftXmlPlace place = weft_xml_element_locate(element, "value");
    WeftXmlExpr *expr = new_expr(self, WEFT_XML_EXPR_SCRIPT);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GError) error = NULL;

    if (engine != NULL && !g_strv_contains((const char *const[]){"rhino", "nashorn", "js", "javascript", NULL}, engine))
        weft_xml_load_error(self->load, weft_xml_element_locate(element, "scriptEngine"),
                            _("scripts must be JavaScript (“rhino” or “nashorn”), not “%s”"), engine);
    expr->site = weft_xml_compiler_add_site(self, WEFT_XML_SITE_OTHER, place, NULL);
    expr->keeps_integers = keeps_integers;
    expr->inputs = weft_xml_compiler_new0(self, const WeftXmlExpr *, weft_xml_element_count(element, "stateValue"));
    WEFT_XML_FOR_EACH (child, element, "stateValue") {
        const WeftXmlExpr *input = weft_xml_compile_value(self, child, WEFT_XML_VALUE_RAW | WEFT_XML_VALUE_EXACT);

        g_ptr_array_add(names, (gpointer)weft_xml_element_get_or(child, "id", ""));
        expr->inputs[expr->n_inputs++] = input;
        weft_xml_needs_add(&expr->needs, input->needs);
    }
    if (source == NULL)
        return &null_expr;
    expr->script =
        weft_xml_script_compile(self->load->arena, source, (const char *const *)names->pdata, names->len, &error);
    if (expr->script == NULL)
        weft_xml_load_error(self->load, place, "%s", error->message);
    return expr;
}

/* Steps and values that are nested by mistake, as by a missing "/", would else vanish. */
static void
warn_of_ignored_children(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    const char *type = weft_xml_element_get_or(element, "type", "");
    gboolean peeks = g_strcmp0(weft_xml_element_get(element, "stack"), "peek") == 0;
    gboolean takes_steps = peeks || g_str_equal(type, "query"), takes_values = !peeks && g_str_equal(type, "script");
    const WeftXmlElement *child = takes_steps ? NULL : weft_xml_element_find(element, "stateAttribute");

    if (child == NULL && !takes_values)
        child = weft_xml_element_find(element, "stateValue");
    if (child != NULL)
        weft_xml_load_warn(self->load, child->place, _("<%s> has no effect inside a <%s> of type “%s”"), child->name,
                           element->name, type);
}

static const WeftXmlExpr *
compile_base(WeftXmlCompiler *self, const WeftXmlElement *element, gboolean keeps_integers)
{
    const char *type = weft_xml_element_get_or(element, "type", "");

    if (g_strcmp0(weft_xml_element_get(element, "stack"), "peek") == 0)
        return compile_read(self, WEFT_XML_EXPR_PEEK, element);
    if (g_str_equal(type, "query"))
        return compile_read(self, WEFT_XML_EXPR_QUERY, element);
    if (g_str_equal(type, "eventField"))
        return weft_xml_compile_field(self, element, "value");
    if (g_str_equal(type, "eventName"))
        return new_expr(self, WEFT_XML_EXPR_EVENT_NAME);
    if (g_str_equal(type, "script"))
        return compile_script(self, element, keeps_integers);
    return weft_xml_compile_literal(self, element, weft_xml_kind_from_name(type));
}

static const WeftXmlExpr *
apply_mapping(WeftXmlCompiler *self, const WeftXmlElement *element, const WeftXmlExpr *operand, const char *name)
{
    WeftXmlPlace place = weft_xml_element_locate(element, "mappingGroup");
    WeftXmlExpr *expr = wrap(self, WEFT_XML_EXPR_MAP, operand, place);

    expr->mapping = weft_xml_compiler_look_up(self, self->mappings, name, place, _("there is no mapping group"));
    if (expr->mapping == NULL)
        return &null_expr;
    weft_xml_needs_add(&expr->needs, expr->mapping->needs);
    return expr;
}

const WeftXmlExpr *
weft_xml_compile_value(WeftXmlCompiler *self, const WeftXmlElement *element, WeftXmlValueFlags flags)
{
    if (element == NULL)
        return &null_expr;

    const char *mapping = weft_xml_element_get_filled(element, "mappingGroup");
    WeftXmlKind forced = weft_xml_kind_from_name(weft_xml_element_get(element, "forcedType"));

    warn_of_ignored_children(self, element);
    if ((flags & WEFT_XML_VALUE_RAW) != 0) {
        if (mapping != NULL)
            weft_xml_load_warn(self->load, weft_xml_element_locate(element, "mappingGroup"),
                               _("“%s” has no effect here"), "mappingGroup");
        mapping = NULL;
        forced = WEFT_XML_NULL;
    }

    gboolean keeps_integers = mapping == NULL && (forced != WEFT_XML_NULL || (flags & WEFT_XML_VALUE_EXACT) != 0);
    const WeftXmlExpr *expr = compile_base(self, element, keeps_integers);

    if (expr->kind == WEFT_XML_EXPR_EVENT_NAME)
        forced = mapping != NULL ? WEFT_XML_STRING : WEFT_XML_NULL;
    if (mapping != NULL)
        expr = apply_mapping(self, element, expr, mapping);
    if (forced != WEFT_XML_NULL)
        expr = weft_xml_make_conversion(self, expr, forced, element->place);
    return check_cost(self, expr->needs, element->place) ? expr : &null_expr;
}

static gboolean
is_constant(const WeftXmlExpr *expr)
{
    return expr != NULL && (expr->kind == WEFT_XML_EXPR_CONSTANT || expr->kind == WEFT_XML_EXPR_STRING);
}

static void
add_step(WeftXmlPath *path, GPtrArray *steps, const WeftXmlExpr *step)
{
    g_ptr_array_add(steps, (gpointer)step);
    weft_xml_needs_add(&path->needs, step != NULL ? step->needs : (WeftXmlNeeds){1, TRUE, TRUE});
}

static void
splice_location(WeftXmlCompiler *self, const WeftXmlElement *element, WeftXmlPath *path, GPtrArray *steps)
{
    const char *name = resolve(self, element, "value");
    const WeftXmlPath *location =
        name == NULL ? NULL
                     : weft_xml_compiler_look_up(self, self->locations, name, weft_xml_element_locate(element, "value"),
                                                 _("there is no location"));

    if (location == NULL || path->needs.cost > MAX_COST)
        return;
    path->starts_at_scenario |= location->starts_at_scenario;
    for (guint i = 0; i < location->n_steps; i++)
        add_step(path, steps, location->steps[i]);
}

/* A misspelling is a valid name, whose attribute all scenarios then share. */
static void
warn_of_near_miss(WeftXmlCompiler *self, const WeftXmlElement *element, const char *name)
{
    WeftNearest nearest = {.wanted = CURRENT_SCENARIO};

    weft_nearest_offer(&nearest, name);
    if ((nearest.best != NULL && nearest.distance <= MAX_SLIPS) ||
        g_ascii_strncasecmp(name, CURRENT_SCENARIO, strlen(CURRENT_SCENARIO)) == 0)
        weft_xml_load_warn(self->load, weft_xml_element_locate(element, "value"),
                           _("“%s” is an ordinary name, which all scenarios share; did you mean “%s”?"), name,
                           CURRENT_SCENARIO);
}

static void
compile_step(WeftXmlCompiler *self, const WeftXmlElement *element, WeftXmlPath *path, GPtrArray *steps)
{
    const char *type = weft_xml_element_get_or(element, "type", "");

    warn_of_ignored_children(self, element);
    if (g_str_equal(type, "constant")) {
        const char *name = resolve(self, element, "value");

        if (g_strcmp0(name, CURRENT_SCENARIO) == 0) {
            path->starts_at_scenario = TRUE;
        } else if (name != NULL) {
            warn_of_near_miss(self, element, name);
            add_step(path, steps, weft_xml_make_string(self, name));
        }
    } else if (g_str_equal(type, "location")) {
        splice_location(self, element, path, steps);
    } else if (g_str_equal(type, "pool")) {
        add_step(path, steps, NULL);
    } else if (g_str_equal(type, "self")) {
        weft_xml_load_error(self->load, element->place, _("“self” can only be used in a view"));
    } else {
        add_step(path, steps, compile_base(self, element, FALSE));
    }
}

static const WeftXmlPath *
finish_path(WeftXmlCompiler *self, WeftXmlPath *path, const GPtrArray *steps, WeftXmlPlace place)
{
    WeftXmlLoad *load = self->load;

    path->index = self->program->n_paths++;
    path->site = weft_xml_compiler_add_site(self, WEFT_XML_SITE_OTHER, place, NULL);
    path->needs.scenario |= path->starts_at_scenario;
    if (load->n_path_steps <= MAX_PATH_STEPS_IN_FILE && (load->n_path_steps += steps->len) > MAX_PATH_STEPS_IN_FILE)
        weft_xml_load_error(load, place, _("with its locations written out, the file is too large"));
    if (load->n_path_steps > MAX_PATH_STEPS_IN_FILE || !check_cost(self, path->needs, place)) {
        path->needs.cost = 0;
        return path;
    }
    path->steps = weft_arena_copy(load->arena, steps->pdata, steps->len * sizeof(gpointer));
    path->n_steps = steps->len;
    while (path->n_constant_steps < path->n_steps && is_constant(path->steps[path->n_constant_steps]))
        path->n_constant_steps++;
    return path;
}

const WeftXmlPath *
weft_xml_compile_path(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    WeftXmlPath *path = weft_xml_compiler_new0(self, WeftXmlPath, 1);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();

    WEFT_XML_FOR_EACH (child, element, "stateAttribute")
        compile_step(self, child, path, steps);
    return finish_path(self, path, steps, element->place);
}

const WeftXmlPath *
weft_xml_make_scenario_path(WeftXmlCompiler *self, const char *const *names, WeftXmlPlace place)
{
    WeftXmlPath *path = weft_xml_compiler_new0(self, WeftXmlPath, 1);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();

    path->starts_at_scenario = TRUE;
    for (; *names != NULL; names++)
        add_step(path, steps, weft_xml_make_string(self, *names));
    return finish_path(self, path, steps, place);
}

const WeftXmlMapping *
weft_xml_compile_mapping(WeftXmlCompiler *self, const WeftXmlElement *element)
{
    WeftXmlMapping *mapping = weft_xml_compiler_new0(self, WeftXmlMapping, 1);
    guint count = weft_xml_element_count(element, "entry");
    guint dearest_result = 0;

    mapping->index = self->program->n_mappings++;
    mapping->keys = weft_xml_compiler_new0(self, const WeftXmlExpr *, count);
    mapping->results = weft_xml_compiler_new0(self, const WeftXmlExpr *, count);
    mapping->has_constant_keys = TRUE;
    WEFT_XML_FOR_EACH (entry, element, "entry") {
        const WeftXmlElement *first = weft_xml_element_find(entry, "stateValue");
        const WeftXmlExpr *key = weft_xml_compile_value(self, first, WEFT_XML_VALUE_PLAIN);
        const WeftXmlExpr *result =
            weft_xml_compile_value(self, weft_xml_element_find_next(first), WEFT_XML_VALUE_PLAIN);

        if (weft_xml_element_count(entry, "stateValue") == 1)
            weft_xml_load_error(self->load, entry->place, _("an entry needs two <stateValue>: a key and a result"));
        mapping->keys[mapping->n_entries] = key;
        mapping->results[mapping->n_entries++] = result;
        mapping->has_constant_keys &= is_constant(key);
        dearest_result = MAX(dearest_result, result->needs.cost);
        weft_xml_needs_add(&mapping->needs, key->needs);
        weft_xml_needs_add(&mapping->needs, (WeftXmlNeeds){0, result->needs.scenario, result->needs.pool});
    }
    mapping->needs.cost = (mapping->has_constant_keys ? 1 : mapping->needs.cost) + dearest_result;
    return mapping;
}
