/* Binds a trace to the program: a plan for each class as it appears, and columns for each chunk. */
#include "run-state.h"

static WeftTaskTracker *
new_tracker_if_needed(const WeftXmlProgram *program)
{
    guint aspects = 0;

    for (guint i = 0; i < program->n_fields; i++)
        aspects |= 1u << weft_xml_find_aspect(program->fields[i]);
    if ((aspects & (1u << WEFT_XML_FIELD_PID | 1u << WEFT_XML_FIELD_PRIORITY)) != 0)
        return weft_task_tracker_new(TRUE);
    return (aspects & 1u << WEFT_XML_FIELD_TID) != 0 ? weft_task_tracker_new(FALSE) : NULL;
}

WeftXmlReading *
weft_xml_source_new(const WeftXmlRun *run, guint trace)
{
    WeftXmlReading *self = g_new0(WeftXmlReading, 1);

    self->trace = trace;
    self->plans = g_ptr_array_new();
    self->tracker = new_tracker_if_needed(run->program);
    self->groups = g_array_new(FALSE, FALSE, sizeof(WeftXmlGroup));
    self->arguments = g_array_new(FALSE, FALSE, sizeof(WeftColumn) * WEFT_N_ARGS);
    self->interned = g_array_new(FALSE, TRUE, sizeof(guint32));
    return self;
}

void
weft_xml_source_free(WeftXmlReading *self)
{
    g_clear_pointer(&self->store, weft_store_unref);
    g_clear_pointer(&self->tracker, weft_task_tracker_free);
    g_ptr_array_unref(self->plans);
    g_array_unref(self->groups);
    g_array_unref(self->arguments);
    g_array_unref(self->interned);
    g_free(self);
}

static WeftXmlPlan *
make_plan(const WeftXmlReading *self, WeftXmlRun *run, guint class_index)
{
    const WeftXmlProgram *program = run->program;
    WeftXmlPlan *plan = weft_arena_new0(run->arena, WeftXmlPlan, 1);
    g_autoptr(GPtrArray) handlers = g_ptr_array_new();

    plan->class = weft_xml_class_make(self->store, class_index, run->arena);
    plan->is_tracked = self->tracker != NULL && weft_task_tracker_wants(self->tracker, plan->class.kernel.meaning);
    for (guint i = 0; i < program->n_handlers; i++) {
        if (weft_xml_class_matches(&plan->class, program->handlers[i].selector))
            g_ptr_array_add(handlers, (gpointer)&program->handlers[i]);
    }
    plan->handlers = weft_arena_copy(run->arena, handlers->pdata, handlers->len * sizeof(gpointer));
    plan->n_handlers = handlers->len;
    weft_xml_machines_plan(run, plan);
    if (plan->n_handlers > 0 || plan->n_machines > 0) {
        plan->name = weft_xml_intern_text(run, weft_xml_class_get_name(&plan->class, program), 0);
        plan->fields = weft_arena_new0(run->arena, WeftXmlFieldBinding, program->n_fields);
        plan->columns = weft_arena_new0(run->arena, WeftXmlColumn, program->n_fields);
    }
    return plan;
}

static void
bind_chunk(WeftXmlReading *self, WeftXmlRun *run, const WeftChunk *chunk)
{
    self->chunk = *chunk;
    self->chunk_serial++;
    self->position = 0;
    self->has_wanted_groups = FALSE;
    g_array_set_size(g_array_set_size(self->interned, 0), chunk->strings.count + 1);
    g_array_set_size(self->groups, chunk->n_groups);
    g_array_set_size(self->arguments, self->tracker != NULL ? chunk->n_groups : 0);
    while (self->plans->len < weft_store_get_n_classes(self->store))
        g_ptr_array_add(self->plans, make_plan(self, run, self->plans->len));
    for (guint i = 0; i < chunk->n_groups; i++) {
        const WeftXmlPlan *plan = self->plans->pdata[chunk->group_list[i].class_index];
        WeftXmlGroup *group = &g_array_index(self->groups, WeftXmlGroup, i);

        *group =
            (WeftXmlGroup){plan->fields != NULL || plan->is_tracked, 0, plan, &chunk->group_list[i], plan->columns};
        self->has_wanted_groups |= group->is_wanted;
        if (plan->is_tracked) {
            group->arguments = &g_array_index(self->arguments, WeftColumn, (gsize)i * WEFT_N_ARGS);
            weft_kernel_class_bind(&plan->class.kernel, chunk, group->group, group->arguments);
        }
    }
}

void
weft_xml_source_seek(WeftXmlReading *self, WeftXmlRun *run, const WeftStore *store, guint64 row)
{
    /* A longer view keeps the classes and chunks of a shorter one where they were, so one reference is enough. */
    if (store != self->store) {
        WeftStore *earlier = self->store;

        self->store = weft_store_ref((WeftStore *)store);
        g_clear_pointer(&earlier, weft_store_unref);
    }
    if (row < self->chunk.first_event + self->position || row >= self->chunk.first_event + self->chunk.n_events)
        bind_chunk(self, run, weft_store_get_chunk(store, weft_store_find_chunk(store, row)));
    for (; self->chunk.first_event + self->position < row; self->position++)
        g_array_index(self->groups, WeftXmlGroup, weft_column_get(&self->chunk.groups, self->position)).next_row++;
}
