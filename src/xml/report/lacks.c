#include "report.h"

#include "event-text.h"
#include "nearest.h"

#include <glib/gi18n-lib.h>

#define MAX_NAMED_CLASSES 3

typedef struct {
    const WeftXmlReporter *reporter;
    const WeftXmlProgram *program;
    WeftArena *arena;
    GArray *classes;     /* of WeftXmlClass, from all traces */
    GHashTable *readers; /* by the site of a field, the set of selectors under which it is read; NULL is every event */
    GHashTable *seen;    /* what has been searched for fields under the current selector */
    const WeftXmlSelector *selector;
} Survey;

static const WeftXmlClass *
get_class(const Survey *self, guint index)
{
    return &g_array_index(self->classes, WeftXmlClass, index);
}

static void
check_selector(const Survey *self, const WeftXmlSelector *selector)
{
    g_autofree char *wanted = g_strdup(selector->text);
    WeftNearest nearest = {g_strstrip(g_strdelimit(wanted, "*", ' '))};

    for (guint i = 0; i < self->classes->len; i++) {
        if (weft_xml_class_matches(get_class(self, i), selector))
            return;
    }
    for (guint i = 0; i < self->classes->len; i++) {
        const WeftXmlClass *class = get_class(self, i);

        weft_nearest_offer(&nearest, class->class->name);
        if (class->lttng_name != NULL)
            weft_nearest_offer(&nearest, class->lttng_name);
    }

    g_autofree char *hint = weft_nearest_dup_hint(&nearest);

    weft_xml_say(self->reporter, WEFT_XML_WARNING, selector->place, _("the trace has no event “%s”%s"), selector->text,
                 hint);
}

static void visit_value(Survey *self, const WeftXmlExpr *expr);

static gboolean
is_new(Survey *self, gconstpointer item)
{
    return item != NULL && g_hash_table_add(self->seen, (gpointer)item);
}

static void
visit_values(Survey *self, const WeftXmlExpr *const *exprs, guint count)
{
    for (guint i = 0; i < count; i++)
        visit_value(self, exprs[i]);
}

static void
visit_value(Survey *self, const WeftXmlExpr *expr)
{
    if (!is_new(self, expr))
        return;
    if (expr->kind == WEFT_XML_EXPR_FIELD) {
        GHashTable *selectors = g_hash_table_lookup(self->readers, GUINT_TO_POINTER(expr->site));

        if (selectors == NULL)
            g_hash_table_insert(self->readers, GUINT_TO_POINTER(expr->site), selectors = g_hash_table_new(NULL, NULL));
        g_hash_table_add(selectors, (gpointer)self->selector);
    } else if (expr->kind == WEFT_XML_EXPR_QUERY || expr->kind == WEFT_XML_EXPR_PEEK) {
        visit_values(self, expr->path->steps, expr->path->n_steps);
    } else if (expr->kind == WEFT_XML_EXPR_SCRIPT) {
        visit_values(self, expr->inputs, expr->n_inputs);
    } else if (expr->kind == WEFT_XML_EXPR_MAP || expr->kind == WEFT_XML_EXPR_CONVERT) {
        visit_value(self, expr->operand);
        if (is_new(self, expr->mapping)) {
            visit_values(self, expr->mapping->keys, expr->mapping->n_entries);
            visit_values(self, expr->mapping->results, expr->mapping->n_entries);
        }
    }
}

static void
visit_condition(Survey *self, const WeftXmlCondition *condition)
{
    if (!is_new(self, condition))
        return;
    visit_value(self, condition->left);
    visit_value(self, condition->right);
    for (guint i = 0; i < condition->n_operands; i++)
        visit_condition(self, condition->operands[i]);
}

static void
visit_change(Survey *self, const WeftXmlChange *change)
{
    if (!is_new(self, change))
        return;
    if (change->kind == WEFT_XML_IF) {
        visit_condition(self, change->condition);
        visit_change(self, change->then);
        visit_change(self, change->otherwise);
    } else if (change->kind == WEFT_XML_BLOCK) {
        for (guint i = 0; i < change->n_changes; i++)
            visit_change(self, change->changes[i]);
    } else if (change->kind == WEFT_XML_EMIT) {
        const WeftXmlSegment *segment = change->segment;

        visit_values(self, (const WeftXmlExpr *[]){segment->name, segment->begin, segment->end, segment->duration}, 4);
        for (guint i = 0; i < segment->n_fields; i++)
            visit_value(self, segment->fields[i].value);
    } else {
        visit_values(self, change->path->steps, change->path->n_steps);
        visit_value(self, change->value);
        visit_value(self, change->time);
    }
}

static void
begin_selector(Survey *self, const WeftXmlSelector *selector)
{
    self->selector = selector;
    g_hash_table_remove_all(self->seen);
}

static void
visit_machine(Survey *self, const WeftXmlFsm *fsm)
{
    for (guint i = 0; i < fsm->n_preconditions; i++) {
        begin_selector(self, fsm->preconditions[i].selector);
        visit_condition(self, fsm->preconditions[i].condition);
    }
    for (const WeftXmlState *state = fsm->states; state < fsm->states + fsm->n_states; state++) {
        for (guint i = 0; i < state->n_transitions; i++) {
            const WeftXmlTransition *transition = &state->transitions[i];

            begin_selector(self, transition->selector);
            visit_condition(self, transition->condition);
            visit_change(self, state->on_exit);
            visit_change(self, transition->actions);
            visit_change(self, fsm->states[transition->target].on_entry);
            for (guint j = 0; j < self->program->n_stored_fields && transition->saves_fields; j++)
                visit_value(self, self->program->stored_fields[j].value);
        }
    }
}

static gboolean
is_reader(const WeftXmlClass *class, GHashTable *selectors)
{
    GHashTableIter iter;
    gpointer selector = NULL;

    g_hash_table_iter_init(&iter, selectors);
    while (g_hash_table_iter_next(&iter, &selector, NULL)) {
        if (weft_xml_class_matches(class, selector))
            return TRUE;
    }
    return FALSE;
}

static void
offer_fields(const Survey *self, WeftNearest *nearest, const WeftField *parent, const char *prefix)
{
    for (guint i = 0; i < parent->n_children && parent->kind != WEFT_FIELD_ARRAY; i++) {
        g_autofree char *name = g_strconcat(prefix, parent->children[i].name, NULL);
        g_autofree char *inner_prefix = g_strconcat(name, ".", NULL);

        weft_nearest_offer(nearest, name);
        if (nearest->best == name)
            nearest->best = weft_arena_strdup(self->arena, name);
        offer_fields(self, nearest, &parent->children[i], inner_prefix);
    }
}

/* Says so, and returns TRUE, if no event that reaches this use of a field has it. */
static gboolean
check_field(const Survey *self, const WeftXmlSite *site, GHashTable *selectors)
{
    static const char *const common_fields[] = {"cpu", "timestamp", "TID", "PID"};
    WeftNearest nearest = {site->name};
    g_autoptr(GString) names = g_string_new(NULL);
    guint n_readers = 0;

    for (guint i = 0; i < self->classes->len; i++) {
        const WeftXmlClass *class = get_class(self, i);

        if (!is_reader(class, selectors))
            continue;
        if (weft_xml_class_bind_field(class, site->name).kind != WEFT_XML_FIELD_ABSENT)
            return FALSE;
        offer_fields(self, &nearest, &class->class->scopes[WEFT_SCOPE_PAYLOAD], "");
        offer_fields(self, &nearest, &class->class->scopes[WEFT_SCOPE_CONTEXT],
                     weft_scope_get_prefix(WEFT_SCOPE_CONTEXT));
        if (strstr(names->str, class->class->name) == NULL && n_readers++ <= MAX_NAMED_CLASSES)
            g_string_append_printf(names, "%s%s", n_readers > 1 ? ", " : "",
                                   n_readers > MAX_NAMED_CLASSES ? "…" : class->class->name);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(common_fields) && nearest.best == NULL; i++)
        weft_nearest_offer(&nearest, common_fields[i]);

    g_autofree char *hint = weft_nearest_dup_hint(&nearest);

    if (n_readers > 0)
        weft_xml_say(self->reporter, WEFT_XML_WARNING, site->place, _("there is no field “%s” in %s%s"), site->name,
                     names->str, hint);
    return n_readers > 0;
}

static void
check_fields(Survey *self)
{
    const WeftXmlProgram *program = self->program;

    for (guint i = 0; i < program->n_handlers; i++) {
        begin_selector(self, program->handlers[i].selector);
        visit_change(self, program->handlers[i].block);
    }
    for (guint i = 0; i < program->n_fsms; i++)
        visit_machine(self, &program->fsms[i]);
    for (guint i = 0; i < program->n_sites; i++) {
        GHashTable *selectors = g_hash_table_lookup(self->readers, GUINT_TO_POINTER(i));
        const WeftXmlSite *site = &program->sites[i];

        if (selectors == NULL || check_field(self, site, selectors) || self->reporter->tallies == NULL)
            continue;

        const WeftXmlTally *tally = &self->reporter->tallies[i];

        if (tally->misses > 0)
            weft_xml_say(self->reporter, tally->misses == tally->hits ? WEFT_XML_WARNING : WEFT_XML_NOTE, site->place,
                         _("“%s” was null or absent in %llu of %llu reads"), site->name, (WeftXmlCount)tally->misses,
                         (WeftXmlCount)tally->hits);
    }
}

void
weft_xml_report_lacks(const WeftXmlReporter *self, const WeftXmlInput *inputs, guint n_inputs)
{
    g_autoptr(WeftArena) arena = weft_arena_new();
    g_autoptr(GArray) classes = g_array_new(FALSE, FALSE, sizeof(WeftXmlClass));
    g_autoptr(GHashTable) readers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Survey survey = {self, self->analysis->program, arena, classes, readers, seen};

    for (guint i = 0; i < n_inputs; i++) {
        for (guint j = 0; j < weft_store_get_n_classes(inputs[i].store); j++) {
            WeftXmlClass class = weft_xml_class_make(inputs[i].store, j, arena);

            g_array_append_val(classes, class);
        }
    }
    for (guint i = 0; i < survey.program->n_selectors; i++)
        check_selector(&survey, survey.program->selectors[i]);
    check_fields(&survey);
}
