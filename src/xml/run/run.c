#include "run-state.h"

#define BATCH_SIZE 1024

const WeftSchema weft_xml_schema = {NULL, 0};

WeftXmlRun *
weft_xml_run_new(const WeftXmlAnalysis *analysis, WeftResultsWriter *out)
{
    const WeftXmlProgram *program = analysis->program;
    WeftXmlRun *self = g_new0(WeftXmlRun, 1);

    self->analysis = analysis;
    self->program = program;
    self->out = out;
    self->history = out != NULL ? weft_results_writer_get_history(out) : NULL;
    self->strings = out != NULL ? weft_results_writer_get_strings(out) : weft_string_pool_new();
    self->arena = weft_arena_new();
    self->scratch.size = (gsize)WEFT_XML_SCRATCH_KIB << 10;
    self->scratch.bytes = weft_arena_alloc(self->arena, self->scratch.size);
    self->constants = weft_arena_new0(self->arena, guint32, program->n_strings);
    self->segment_fields = weft_arena_new0(self->arena, guint, program->n_strings);
    self->prefixes = weft_arena_new0(self->arena, WeftAttribute, program->n_paths);
    self->string_keys = weft_arena_new0(self->arena, GHashTable *, program->n_mappings);
    self->tallies = weft_arena_new0(self->arena, WeftXmlTally, program->n_sites);
    self->faults = g_array_new(FALSE, FALSE, sizeof(WeftXmlFault));
    self->sources = g_ptr_array_new_with_free_func((GDestroyNotify)weft_xml_source_free);
    self->next_future_ns = G_MAXINT64;
    weft_pair_table_init(&self->number_keys);
    weft_xml_tree_init(&self->tree);
    for (guint i = 0; i < program->n_strings; i++)
        self->constants[i] = weft_xml_intern_text(self, program->strings[i], 0);
    weft_xml_machines_init(self);
    return self;
}

void
weft_xml_run_free(WeftXmlRun *self)
{
    weft_xml_drop_futures(self);
    weft_xml_machines_clear(self);
    weft_xml_tree_clear(&self->tree);
    weft_pair_table_clear(&self->number_keys);
    for (guint i = 0; i < self->program->n_mappings; i++)
        g_clear_pointer(&self->string_keys[i], g_hash_table_unref);
    if (self->out == NULL)
        weft_string_pool_free(self->strings);
    g_ptr_array_unref(self->sources);
    g_array_unref(self->faults);
    g_clear_error(&self->failure);
    weft_arena_free(self->arena);
    g_free(self);
}

WeftXmlSetter
weft_xml_run_get_origin(const WeftXmlRun *run)
{
    if (run->future_origin != NULL)
        return *run->future_origin;
    return (WeftXmlSetter){run->source->trace, run->source->chunk.first_event + run->index, run->now_ns};
}

void
weft_xml_run_flush(WeftXmlRun *run)
{
    run->n_unflushed = 0;
    if (run->out != NULL && run->failure == NULL && !weft_results_writer_flush(run->out, &run->failure))
        run->is_stopped = TRUE;
}

static inline void
handle_event(WeftXmlRun *self, const WeftXmlGroup *group)
{
    const WeftXmlPlan *plan = group->plan;

    if (G_UNLIKELY(self->now_ns >= self->next_future_ns))
        weft_xml_apply_futures(self, self->now_ns);
    if (group->arguments != NULL)
        weft_task_tracker_handle(self->source->tracker, plan->class.kernel.meaning, group->arguments, self->row,
                                 weft_column_get_signed(&self->source->chunk.cpus, self->index));
    for (guint i = 0; i < plan->n_handlers; i++) {
        self->tallies[plan->handlers[i]->site].hits++;
        weft_xml_execute(self, plan->handlers[i]->block);
    }
    if (self->needs_pending)
        weft_xml_machines_add_pending(self);
    for (guint i = 0; i < plan->n_machines && !self->is_stopped; i++)
        weft_xml_machine_handle(self, plan->machines[i]);
    weft_xml_run_flush_if_full(self);
}

static inline void
visit_event(WeftXmlRun *self, WeftXmlReading *source, guint index, gint64 shift_ns)
{
    WeftXmlGroup *group = &g_array_index(source->groups, WeftXmlGroup, weft_column_get(&source->chunk.groups, index));

    self->now_ns = weft_column_get_signed(&source->chunk.times, index) + shift_ns;
    self->group = group;
    self->index = index;
    self->row = group->next_row++;
    handle_event(self, group);
}

/* Without a branch, since which events are wanted is hard to predict. The list ends with @end. */
static void
list_wanted(const WeftXmlReading *source, guint first, guint end, guint *wanted)
{
    const WeftColumn numbers = source->chunk.groups;
    const WeftXmlGroup *groups = (const WeftXmlGroup *)source->groups->data;

    for (guint i = source->has_wanted_groups ? first : end; i < end; i++) {
        *wanted = i;
        wanted += groups[weft_column_get(&numbers, i)].is_wanted;
    }
    *wanted = end;
}

/* Handles events of the source's chunk from its position on, up to @limit at most. */
static void
handle_batch(WeftXmlRun *self, WeftXmlReading *source, gint64 shift_ns, guint limit)
{
    guint first = source->position, end = MIN(limit, first + BATCH_SIZE);
    guint wanted[BATCH_SIZE + 1];
    const guint *next_wanted = wanted;

    if (self->n_events == 0)
        self->tree.start_ns = weft_column_get_signed(&source->chunk.times, first) + shift_ns;
    self->source = source;
    list_wanted(source, first, end, wanted);
    for (guint i = first; (i = self->needs_pending ? i : *next_wanted) < end; i++) {
        next_wanted += i == *next_wanted;
        visit_event(self, source, i, shift_ns);
        if (G_UNLIKELY(self->is_stopped))
            end = i + 1;
    }
    source->position = end;
    self->n_events += end - first;
    self->last_ns = weft_column_get_signed(&source->chunk.times, end - 1) + shift_ns;
}

void
weft_xml_run_feed_rows(WeftXmlRun *self, guint trace, WeftXmlInput input, guint64 first_row, guint64 end_row)
{
    while (self->sources->len <= trace)
        g_ptr_array_add(self->sources, weft_xml_source_new(self, self->sources->len));

    WeftXmlReading *source = self->sources->pdata[trace];

    end_row = MIN(end_row, weft_store_get_n_events(input.store));
    for (guint64 row = first_row; row < end_row && !self->is_stopped;
         row = source->chunk.first_event + source->position) {
        weft_xml_source_seek(source, self, input.store, row);
        handle_batch(self, source, input.shift_ns,
                     (guint)MIN(end_row - source->chunk.first_event, source->chunk.n_events));
    }
}

const GError *
weft_xml_run_get_failure(const WeftXmlRun *self)
{
    return self->failure;
}

void
weft_xml_run_finish(WeftXmlRun *self)
{
    weft_xml_apply_futures(self, G_MAXINT64);
    for (WeftAttribute attribute = 1; attribute < self->tree.count; attribute++)
        weft_history_writer_close(self->history, attribute, MAX(self->last_ns + 1, self->tree.last_split_ns));
    weft_xml_run_publish(self);
}
