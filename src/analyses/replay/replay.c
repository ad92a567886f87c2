#include "replay.h"

#include "cpu-limit.h"
#include "events/recorder.h"
#include "kernel-names.h"
#include "replay-origin.h"

#define BATCH_EVENTS 64
#define CONTEXT_PREFIX "context."

const WeftSchema weft_replay_schema = {0};

typedef struct {
    const WeftReplayRule *rule; /* or NULL */
    WeftKernelClass kernel;
} Class;

static const WeftReplayRule *
find_rule(const WeftReplayClass *class, const WeftEventClass *event_class, const WeftKernelClass *kernel)
{
    for (const WeftReplayRule *rule = class->rules; rule < class->rules + class->n_rules; rule++) {
        if (rule->meaning == WEFT_KERNEL_OTHER
                ? weft_event_class_is_among(event_class, rule->names)
                : rule->meaning == kernel->meaning &&
                      (rule->names == NULL || g_strv_contains(rule->names, kernel->subject)))
            return rule;
    }
    return NULL;
}

/* Of traces that overlap, it prefers the one that the kernel analysis does. */
guint64
weft_replay_rate(const WeftAnalysis *analysis, const WeftStore *store)
{
    const WeftReplayClass *class = analysis->replay;
    WeftKernelDialect dialect = weft_kernel_dialect_of(store);
    guint64 found = 0;

    for (guint i = 0; i < weft_store_get_n_classes(store) && !dialect.is_user_space; i++) {
        const WeftEventClass *event_class = weft_store_get_class(store, i);
        WeftKernelClass kernel = weft_kernel_class_make(event_class, &dialect);
        const WeftReplayRule *rule = find_rule(class, event_class, &kernel);

        found |= rule != NULL && !rule->is_aside ? G_GUINT64_CONSTANT(1) << (rule - class->rules) : 0;
    }
    for (guint i = 0; i < class->n_rules; i++) {
        if (class->rules[i].is_needed && (found >> i & 1) == 0)
            return 0;
    }
    return found != 0 ? 1 + weft_kernel_analysis.rate(&weft_kernel_analysis, store) : 0;
}

WeftPass *
weft_replay_new(const WeftPassSetup *setup)
{
    const WeftReplayClass *class = setup->analysis->replay;
    WeftReplay *self = g_malloc0(class->size);
    const WeftSegmentLayout *layout = setup->analysis->segments;

    self->base.analysis = setup->analysis;
    self->class = class;
    self->out = setup->out;
    self->segments = weft_results_writer_get_segments(setup->out);
    self->strings = weft_results_writer_get_strings(setup->out);
    self->kernel = setup->needed != NULL ? weft_kernel_results_of(setup->needed) : (WeftKernelResults){0};
    self->traces = g_array_new(FALSE, FALSE, sizeof(WeftReplayedTrace));
    self->classes = g_array_new(FALSE, FALSE, sizeof(Class));
    self->is_switch = g_array_new(FALSE, FALSE, sizeof(gboolean));
    self->events = g_array_new(FALSE, FALSE, sizeof(WeftReplayEvent));
    self->interned = g_array_new(FALSE, TRUE, sizeof(guint32));
    self->recorders = g_array_new(FALSE, FALSE, sizeof(guint32));
    self->is_in_row = g_malloc0(WEFT_MAX_CPUS);
    weft_replay_init_threads(self);
    for (guint i = 0; layout != NULL && i < layout->n_fields; i++)
        weft_segments_writer_add_field(self->segments, layout->fields[i].name);
    if (class->init != NULL)
        class->init(self);
    return &self->base;
}

void
weft_replay_free(WeftPass *pass)
{
    WeftReplay *self = (WeftReplay *)pass;

    if (self->class->clear != NULL)
        self->class->clear(self);
    g_array_unref(self->traces);
    g_array_unref(self->classes);
    g_array_unref(self->is_switch);
    g_array_unref(self->events);
    g_array_unref(self->interned);
    g_array_unref(self->recorders);
    g_clear_pointer(&self->tracker, weft_task_tracker_free);
    g_hash_table_unref(self->threads);
    g_free(self->is_in_row);
    g_hash_table_unref(self->first_lives);
    g_free(self->next_lives);
    g_free(self);
}

void
weft_replay_begin_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    WeftReplay *self = (WeftReplay *)pass;
    WeftReplayedTrace record = {weft_store_get_range(trace->store).start_ns + trace->shift_ns,
                                .format = g_str_hash(weft_store_get_info(trace->store)->format)};

    g_array_append_val(self->traces, record);
    g_array_set_size(self->classes, 0);
    g_array_set_size(self->is_switch, 0);
    memset(self->is_in_row, 0, WEFT_MAX_CPUS);
    g_clear_pointer(&self->tracker, weft_task_tracker_free);
    self->tracker = weft_task_tracker_new(FALSE);
}

/* A class with no meaning comes without these. */
static void
find_recorder_fields(const WeftEventClass *class, WeftKernelClass *kernel)
{
    const WeftField *tid = weft_event_class_find_integer(class, WEFT_SCOPE_CONTEXT, "tid"),
                    *pid = weft_event_class_find_integer(class, WEFT_SCOPE_CONTEXT, "pid");

    tid = tid != NULL ? tid : weft_event_class_find_integer(class, WEFT_SCOPE_PAYLOAD, "common_pid");
    kernel->fields[WEFT_ARG_RECORDER_TID] =
        tid != NULL ? tid : weft_event_class_find_integer(class, WEFT_SCOPE_PAYLOAD, "perf_tid");
    kernel->fields[WEFT_ARG_RECORDER_PID] =
        pid != NULL ? pid : weft_event_class_find_integer(class, WEFT_SCOPE_PAYLOAD, "perf_pid");
}

static void
follow_store(WeftReplay *self, const WeftFedTrace *trace)
{
    WeftKernelDialect dialect = weft_kernel_dialect_of(trace->store);
    guint n_losses = 0;

    self->store = trace->store;
    self->shift_ns = trace->shift_ns;
    weft_store_get_losses(trace->store, &n_losses);
    self->has_losses = n_losses > 0;
    while (self->classes->len < weft_store_get_n_classes(trace->store)) {
        const WeftEventClass *event_class = weft_store_get_class(trace->store, self->classes->len);
        Class class = {.kernel = weft_kernel_class_make(event_class, &dialect)};
        gboolean is_switch = class.kernel.meaning == WEFT_KERNEL_SWITCH;

        class.rule = find_rule(self->class, event_class, &class.kernel);
        class.rule = class.rule != NULL && class.rule->handle != NULL ? class.rule : NULL;
        if (class.kernel.meaning == WEFT_KERNEL_OTHER)
            find_recorder_fields(event_class, &class.kernel);
        g_array_append_val(self->classes, class);
        g_array_append_val(self->is_switch, is_switch);
    }
}

static void
bind_fields(WeftReplayEvent *event, const WeftEventClass *class, const WeftChunk *chunk, const WeftGroup *group)
{
    const WeftField *name = weft_event_class_find_field(class, WEFT_SCOPE_CONTEXT, "procname");

    event->recorder_name = name != NULL && name->kind == WEFT_FIELD_STRING
                               ? weft_chunk_get_column(chunk, group, name->column)
                               : weft_column_constant(0);
    for (guint i = 0; i < WEFT_MAX_RULE_FIELDS && event->rule->fields[i] != NULL; i++) {
        const char *wanted = event->rule->fields[i];
        const WeftField *field =
            g_str_has_prefix(wanted, CONTEXT_PREFIX)
                ? weft_event_class_find_field(class, WEFT_SCOPE_CONTEXT, wanted + strlen(CONTEXT_PREFIX))
                : weft_event_class_find_field(class, WEFT_SCOPE_PAYLOAD, wanted);
        gboolean is_text = field != NULL && field->kind == WEFT_FIELD_STRING;
        gboolean is_integer = weft_field_is_integer(field);

        event->fields[i] = is_text || is_integer ? weft_chunk_get_column(chunk, group, field->column)
                                                 : weft_column_constant((guint64)WEFT_ARG_ABSENT);
        event->text_fields |= (guint8)(is_text << i);
    }
}

static void
bind_chunk(WeftReplay *self, guint number)
{
    const WeftChunk *chunk = weft_store_get_chunk(self->store, number);

    self->chunk = chunk;
    self->chunk_number = number;
    g_array_set_size(self->recorders, 0);
    g_array_set_size(g_array_set_size(self->interned, 0), chunk->strings.count + 1);
    g_array_set_size(self->events, chunk->n_groups);
    for (guint i = 0; i < chunk->n_groups; i++) {
        const WeftGroup *group = &chunk->group_list[i];
        const Class *class = &g_array_index(self->classes, Class, group->class_index);
        WeftReplayEvent *event = &g_array_index(self->events, WeftReplayEvent, i);

        *event = (WeftReplayEvent){.group = i, .rule = class->rule, .meaning = class->kernel.meaning};
        if (class->rule == NULL && event->meaning != WEFT_KERNEL_SWITCH)
            continue;
        weft_kernel_class_bind(&class->kernel, chunk, group, event->args);
        if (class->rule == NULL)
            continue;

        /* Only then can nothing but a switch change whose events they are. */
        event->is_once_in_a_row =
            class->rule->is_once_in_a_row && !self->has_losses && class->kernel.fields[WEFT_ARG_RECORDER_TID] == NULL;
        event->subject = weft_replay_intern(self, weft_syscall_fold_name(class->kernel.subject));
        bind_fields(event, weft_store_get_class(self->store, group->class_index), chunk, group);
    }
}

/* A bit for each wanted event from @first on. It takes no branch, since the processor cannot foresee which those are.
 */
static guint64
pick(WeftColumn groups, const guint8 *is_wanted, guint first, guint end)
{
    guint64 bits = 0;

    /* The usual case, in a third of the instructions. */
    if (groups.width == 1 && end - first == BATCH_EVENTS) {
#pragma GCC unroll 64
        for (gsize i = BATCH_EVENTS; i-- > 0;)
            bits = 2 * bits + is_wanted[groups.min + groups.data[first + i]];
        return bits;
    }
    for (guint i = end; i-- > first;)
        bits = 2 * bits + is_wanted[weft_column_get(&groups, i)];
    return bits;
}

static inline void
play(WeftReplay *self, WeftReplayEvent *event, const WeftChunk *columns, guint position)
{
    gint64 cpu = MAX(weft_column_get_signed(&columns->cpus, position), 0);

    if (cpu < WEFT_MAX_CPUS && (event->is_once_in_a_row & self->is_in_row[cpu]) == 0) {
        self->is_in_row[cpu] = event->is_once_in_a_row;
        event->time_ns = weft_column_get_signed(&columns->times, position) + self->shift_ns;
        event->cpu = (guint)cpu;
        event->position = position;
        if (event->rule != NULL)
            event->rule->handle(self, event);
    }
    if (event->meaning == WEFT_KERNEL_SWITCH)
        weft_task_tracker_handle(self->tracker, event->meaning, event->args, event->row, cpu);
    event->row++;
}

gboolean
weft_replay_feed(WeftPass *pass, const WeftFedTrace *trace, guint chunk, G_GNUC_UNUSED GError **error)
{
    WeftReplay *self = (WeftReplay *)pass;

    follow_store(self, trace);
    bind_chunk(self, chunk);

    const WeftChunk columns = *self->chunk;
    WeftReplayEvent *events = (WeftReplayEvent *)self->events->data;
    g_autofree guint8 *is_wanted = g_malloc(columns.n_groups);

    if (self->class->begin_chunk != NULL)
        self->class->begin_chunk(
            self, (WeftRange){weft_column_get_signed(&columns.times, 0) + self->shift_ns,
                              weft_column_get_signed(&columns.times, columns.n_events - 1) + self->shift_ns + 1});
    for (guint i = 0; i < columns.n_groups; i++)
        is_wanted[i] = events[i].rule != NULL || events[i].meaning == WEFT_KERNEL_SWITCH;
    for (guint first = 0; first < columns.n_events; first += BATCH_EVENTS) {
        for (guint64 bits = pick(columns.groups, is_wanted, first, MIN(first + BATCH_EVENTS, columns.n_events));
             bits != 0; bits &= bits - 1) {
            guint position = first + (guint)__builtin_ctzll(bits);

            play(self, &events[weft_column_get(&columns.groups, position)], &columns, position);
        }
    }
    return TRUE;
}

gboolean
weft_replay_end_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    WeftReplay *self = (WeftReplay *)pass;
    gint64 end_ns = weft_store_get_range(trace->store).end_ns - 1 + trace->shift_ns;

    follow_store(self, trace);
    if (self->class->end_trace != NULL)
        self->class->end_trace(self, end_ns);
    weft_replay_end_threads(self, end_ns);
    g_array_index(self->traces, WeftReplayedTrace, self->traces->len - 1).n_events =
        weft_store_get_n_events(trace->store);
    return TRUE;
}

void
weft_replay_finish(WeftPass *pass)
{
    const WeftReplay *self = (const WeftReplay *)pass;

    weft_results_writer_set_records(self->out, WEFT_REPLAY_TRACES, (const guint8 *)self->traces->data,
                                    self->traces->len * sizeof(WeftReplayedTrace));
}

guint32
weft_replay_intern_text(WeftReplay *self, const WeftReplayEvent *event, const WeftColumn *column)
{
    guint64 number = weft_column_get(column, event->row);
    guint32 *interned = &g_array_index(self->interned, guint32, number);

    if (G_UNLIKELY(*interned == 0 && number != 0))
        *interned = weft_replay_intern(self, weft_strings_get(&self->chunk->strings, number));
    return *interned;
}

/* The kernel analysis knows which losses were of channels that matter. */
gboolean
weft_replay_cpu_has_loss(const WeftReplay *self, guint cpu, WeftRange range)
{
    if (G_LIKELY(!self->has_losses))
        return FALSE;

    const WeftCpuRecord *record = cpu < WEFT_MAX_CPUS ? weft_kernel_results_find_cpu(&self->kernel, cpu) : NULL;
    guint n_losses = 0;
    const WeftLoss *losses = weft_store_get_losses(self->store, &n_losses);
    gint64 totals_ns[WEFT_MAX_STATES];

    range.end_ns = MAX(range.end_ns, range.start_ns + 1);
    if (record != NULL) {
        weft_history_sum(self->kernel.history, record->state, range, totals_ns);
        return totals_ns[WEFT_STATE_LOST] > 0;
    }
    range = weft_range_shift(range, -self->shift_ns);
    for (guint i = 0; i < n_losses && losses[i].range.start_ns < range.end_ns; i++) {
        if (weft_range_overlaps(losses[i].range, range) && (cpu == WEFT_ANY_CPU || (guint)MAX(losses[i].cpu, 0) == cpu))
            return TRUE;
    }
    return FALSE;
}

/* The last switch tells, but before a CPU's first and after a loss only the kernel analysis, which looks ahead, can. */
gint64
weft_replay_get_recorder_tid(WeftReplay *self, const WeftReplayEvent *event)
{
    gint64 tid = weft_replay_event_get(event, WEFT_ARG_RECORDER_TID);

    if (tid != WEFT_ARG_ABSENT)
        return tid;
    tid = weft_task_tracker_get_tid(self->tracker, event->cpu);
    if (G_LIKELY((tid != WEFT_ARG_ABSENT && !self->has_losses) || self->kernel.history == NULL))
        return tid;
    if (self->recorders->len == 0) {
        WeftRecorderSource source = {&self->kernel, NULL, self->shift_ns, (const gboolean *)self->is_switch->data};

        weft_recorder_fill(&source, self->chunk, WEFT_RECORDER_TID,
                           (guint32 *)g_array_set_size(self->recorders, self->chunk->n_events)->data);
    }

    guint32 known = GUINT32_FROM_LE(g_array_index(self->recorders, guint32, event->position));

    return known != WEFT_RECORDER_UNKNOWN ? known : tid;
}
