#include "kernel-pass.h"

#include "containers/namespace-events.h"
#include "excerpt-keys.h"
#include "handlers.h"
#include "switch-lookahead.h"

/* Four things are judged from events that may not have arrived yet: the encoding of `prev_state`, which entries
 * have exits, which CPUs were recorded, and who runs on a CPU before its first switch. The end of the trace checks each
 * judgement. */
typedef struct {
    WeftPass base;
    WeftResultsWriter *out;
    WeftKernelModel model;
    WeftNamespaces *namespaces;
    WeftStateEncoding forced_encoding; /* WEFT_N_ENCODINGS for none */
    gboolean has_begun;

    /* Of the current trace. The sets have a bit a meaning, or a bit a channel. */
    WeftKernelDialect dialect;
    GArray *classes; /* of WeftKernelClass */
    WeftLookahead *lookahead;
    guint32 meanings;
    guint32 unpaired_entries;
    guint64 used_channels;
    guint64 ignored_channels; /* whose losses were passed over */
    guint next_loss;
    gboolean has_guessed_wrong;

    /* Of the current chunk. */
    GArray *events; /* of WeftKernelEvent, by group */
    GArray *clues;  /* of WeftNamespaceEvent, likewise */
    GArray *interned;
    WeftStringMap strings;
    guint16 picked[WEFT_CHUNK_MAX_EVENTS];
} KernelPass;

WeftPass *
weft_kernel_pass_new(const WeftPassSetup *setup)
{
    static const char *const encoding_names[WEFT_N_ENCODINGS] = {WEFT_ENCODING_NAMES};
    KernelPass *self = g_new0(KernelPass, 1);

    self->base.analysis = setup->analysis;
    self->out = setup->out;
    self->classes = g_array_new(FALSE, FALSE, sizeof(WeftKernelClass));
    self->events = g_array_new(FALSE, FALSE, sizeof(WeftKernelEvent));
    self->clues = g_array_new(FALSE, FALSE, sizeof(WeftNamespaceEvent));
    self->namespaces = weft_namespaces_new(&self->model);
    self->interned = g_array_new(FALSE, TRUE, sizeof(guint32));
    while (self->forced_encoding < WEFT_N_ENCODINGS &&
           !g_str_equal(encoding_names[self->forced_encoding], setup->arguments[0]))
        self->forced_encoding++;
    weft_model_init(&self->model, setup->out);
    return &self->base;
}

void
weft_kernel_pass_free(WeftPass *pass)
{
    KernelPass *self = (KernelPass *)pass;

    weft_model_clear(&self->model);
    g_clear_pointer(&self->lookahead, weft_lookahead_free);
    g_array_unref(self->classes);
    g_array_unref(self->events);
    g_array_unref(self->clues);
    weft_namespaces_free(self->namespaces);
    g_array_unref(self->interned);
    g_free(self);
}

static guint64
get_channel_bit(guint channel)
{
    return G_GUINT64_CONSTANT(1) << channel % 64;
}

static void
report_meanings(WeftKernelReport *report, guint32 meanings)
{
    report->has_wake_ups |= (meanings & (1u << WEFT_KERNEL_WAKING | 1u << WEFT_KERNEL_WAKEUP)) != 0;
    report->has_interrupts |= (meanings & (1u << WEFT_KERNEL_IRQ_ENTRY | 1u << WEFT_KERNEL_SOFTIRQ_ENTRY)) != 0;
    report->has_timers |= (meanings & (1u << WEFT_KERNEL_TIMER_ENTRY | 1u << WEFT_KERNEL_VECTOR_ENTRY)) != 0;
}

static void
follow_store(KernelPass *self, const WeftStore *store)
{
    self->model.store = store;
    while (self->classes->len < weft_store_get_n_classes(store)) {
        const WeftEventClass *class = weft_store_get_class(store, self->classes->len);
        WeftKernelClass kernel_class = weft_kernel_class_make(class, &self->dialect);

        g_array_append_val(self->classes, kernel_class);
        self->meanings |= 1u << kernel_class.meaning;
        if (kernel_class.meaning != WEFT_KERNEL_OTHER)
            self->used_channels |= get_channel_bit(class->channel);
    }
    report_meanings(&self->model.report, self->meanings);
}

/* An entry whose exit was not recorded would never end, so it is better not seen. */
static guint32
find_unpaired_entries(const KernelPass *self)
{
    guint32 unpaired = 0;

    if (g_strcmp0(weft_store_get_environment(self->model.store, WEFT_KEY_IS_PAIRED), "1") == 0)
        return 0;
    for (guint entry = WEFT_KERNEL_SYSCALL_ENTRY; entry < WEFT_N_KERNEL_MEANINGS; entry += 2) {
        if ((self->meanings >> entry & 3) == 1)
            unpaired |= 1u << entry;
    }
    return unpaired;
}

static WeftStateEncoding
choose_encoding(const KernelPass *self)
{
    return self->forced_encoding < WEFT_N_ENCODINGS ? self->forced_encoding
                                                    : weft_state_encoding_choose(self->model.store);
}

void
weft_kernel_pass_begin_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    KernelPass *self = (KernelPass *)pass;
    const WeftStore *store = trace->store;
    WeftKernelModel *model = &self->model;
    gint64 start_ns = weft_store_get_range(store).start_ns;

    self->dialect = weft_kernel_dialect_of(store);
    self->lookahead = weft_lookahead_new(g_array_set_size(self->classes, 0));
    self->meanings = self->next_loss = 0;
    self->used_channels = self->ignored_channels = 0;
    follow_store(self, store);
    self->unpaired_entries = find_unpaired_entries(self);
    model->report.encoding = choose_encoding(self);
    model->now_ns = model->trace_start_ns = self->has_begun ? MAX(start_ns, model->now_ns) : start_ns;
    if (!self->has_begun)
        model->history_start_ns = start_ns;
    self->has_begun = TRUE;
    for (guint i = 0; i < CLAMP(weft_store_get_info(store)->n_cpus, 1, WEFT_MAX_CPUS); i++)
        weft_model_ensure_cpu(model, i);
}

static gboolean
is_heeded(KernelPass *self, const WeftLoss *loss)
{
    if ((self->used_channels & get_channel_bit(loss->channel)) == 0)
        self->ignored_channels |= get_channel_bit(loss->channel);
    return (self->ignored_channels & get_channel_bit(loss->channel)) == 0 && !weft_range_is_empty(loss->range);
}

static gboolean
has_loss_before(KernelPass *self, const WeftCpu *cpu, gint64 time_ns)
{
    guint n_losses = 0;
    const WeftLoss *losses = weft_store_get_losses(self->model.store, &n_losses);

    for (guint i = self->next_loss; i < n_losses && losses[i].range.start_ns <= time_ns; i++) {
        if ((guint)MAX(losses[i].cpu, 0) == cpu->record.number && is_heeded(self, &losses[i]))
            return TRUE;
    }
    return FALSE;
}

/* The CPU's next switch tells who is on it now, unless events are lost before then. */
static void
reveal_thread(KernelPass *self, WeftCpu *cpu, guint index)
{
    WeftSwitch next;

    cpu->has_events = TRUE;
    if (cpu->is_losing)
        return;
    cpu->awaits_switch =
        !weft_lookahead_find(self->lookahead, self->model.store, self->model.chunk, index, cpu->record.number, &next);
    if (cpu->awaits_switch || has_loss_before(self, cpu, next.time_ns))
        return;

    const WeftThread *thread = weft_model_find_thread(&self->model, next.prev_tid);

    if (thread == NULL || thread->run != WEFT_RUN_RUNNING)
        weft_cpu_confirm_thread(cpu, &self->model, next.prev_tid);
}

static gint64
get_loss_end(const WeftCpu *cpu)
{
    return cpu != NULL && cpu->is_losing ? g_array_index(cpu->losses, WeftRange, cpu->losses->len - 1).end_ns
                                         : WEFT_NEVER;
}

/* When a loss next begins or ends. */
static gint64
find_boundary(const KernelPass *self)
{
    guint n_losses = 0;
    const WeftLoss *losses = weft_store_get_losses(self->model.store, &n_losses);
    gint64 boundary_ns = self->next_loss < n_losses ? losses[self->next_loss].range.start_ns : WEFT_NEVER;

    for (guint i = 0; i < self->model.end_cpu; i++)
        boundary_ns = MIN(boundary_ns, get_loss_end(self->model.cpus[i]));
    return boundary_ns;
}

/* Begins and ends losses up to @time_ns, the time of event @index. Returns the next boundary. */
static gint64
cross_boundaries(KernelPass *self, gint64 time_ns, guint index)
{
    WeftKernelModel *model = &self->model;
    guint n_losses = 0;
    const WeftLoss *losses = weft_store_get_losses(self->model.store, &n_losses);
    gint64 boundary_ns = 0;

    while ((boundary_ns = find_boundary(self)) <= time_ns) {
        model->now_ns = MAX(model->now_ns, boundary_ns);
        for (; self->next_loss < n_losses && losses[self->next_loss].range.start_ns <= boundary_ns; self->next_loss++) {
            const WeftLoss *loss = &losses[self->next_loss];
            WeftCpu *cpu = weft_model_ensure_cpu(model, MAX(loss->cpu, 0));

            if (cpu != NULL && loss->range.end_ns > model->now_ns && is_heeded(self, loss))
                weft_cpu_begin_loss(cpu, model, (WeftRange){model->now_ns, loss->range.end_ns});
        }
        for (guint i = 0; i < model->end_cpu; i++) {
            if (get_loss_end(model->cpus[i]) <= boundary_ns) {
                weft_cpu_end_loss(model->cpus[i], model);
                reveal_thread(self, model->cpus[i], index);
            }
        }
    }
    return boundary_ns;
}

static void
bind_chunk(KernelPass *self, const WeftChunk *chunk)
{
    g_array_set_size(g_array_set_size(self->interned, 0), chunk->strings.count + 1);
    self->strings = (WeftStringMap){&chunk->strings, (guint32 *)self->interned->data};
    g_array_set_size(self->events, chunk->n_groups);
    g_array_set_size(self->clues, chunk->n_groups);
    for (guint i = 0; i < chunk->n_groups; i++) {
        const WeftGroup *group = &chunk->group_list[i];
        WeftKernelEvent *event = &g_array_index(self->events, WeftKernelEvent, i);
        const WeftKernelClass *class = &g_array_index(self->classes, WeftKernelClass, group->class_index);

        weft_kernel_event_bind(event, &self->model, class, chunk, group);
        weft_namespace_event_bind(&g_array_index(self->clues, WeftNamespaceEvent, i),
                                  weft_store_get_class(self->model.store, group->class_index), class, chunk, group);
        event->strings = &self->strings;
        if ((self->unpaired_entries >> event->meaning & 1) != 0)
            event->handler = NULL;
    }
}

/* For an event on a CPU whose thread is in doubt. NULL if there can be no such CPU. */
static WeftCpu *
find_out_thread(KernelPass *self, guint64 number, const WeftKernelEvent *event, guint index)
{
    WeftCpu *cpu = weft_model_ensure_cpu(&self->model, (gint64)number);

    if (cpu == NULL)
        return NULL;
    if (!cpu->has_events)
        reveal_thread(self, cpu, index);
    if (event->meaning == WEFT_KERNEL_SWITCH && cpu->awaits_switch) {
        self->has_guessed_wrong = TRUE;
        cpu->awaits_switch = FALSE;
    }
    if (!cpu->is_known && event->handler != NULL && event->tells_recorder)
        weft_cpu_confirm_thread(cpu, &self->model, weft_kernel_event_get(event, WEFT_ARG_RECORDER_TID));
    return cpu;
}

/* A CPU's first event matters whatever its class, because its thread is known from then on. */
static gboolean
may_hold_first_event(const WeftKernelModel *model, const WeftChunk *chunk)
{
    for (gint64 number = MAX((gint64)chunk->cpus.min, 0); number <= (gint64)chunk->cpus.max; number++) {
        if (number >= model->end_cpu || model->cpus[number] == NULL || !model->cpus[number]->has_events)
            return TRUE;
    }
    return FALSE;
}

/* Lists the events that matter, without the branch an event that would be mispredicted half the time. */
static guint
pick_events(KernelPass *self, const WeftChunk *chunk)
{
    gboolean picks_all = may_hold_first_event(&self->model, chunk);
    g_autofree guint8 *is_picked = g_malloc(chunk->n_groups);
    const WeftColumn groups = chunk->groups;
    guint count = 0;

    for (guint i = 0; i < chunk->n_groups; i++)
        is_picked[i] = picks_all || g_array_index(self->events, WeftKernelEvent, i).handler != NULL ||
                       g_array_index(self->clues, WeftNamespaceEvent, i).is_telling;
    for (guint i = 0, end = chunk->n_events; i < end; i++) {
        self->picked[count] = (guint16)i;
        count += is_picked[weft_column_get(&groups, i)];
    }
    return count;
}

gboolean
weft_kernel_pass_feed(WeftPass *pass, const WeftFedTrace *trace, guint chunk, G_GNUC_UNUSED GError **error)
{
    KernelPass *self = (KernelPass *)pass;
    const WeftStore *store = trace->store;
    WeftKernelModel *model = &self->model;
    const WeftChunk columns = *weft_store_get_chunk(store, chunk);

    self->model.chunk = chunk;
    follow_store(self, store);
    bind_chunk(self, weft_store_get_chunk(store, chunk));

    WeftKernelEvent *events = (WeftKernelEvent *)self->events->data;
    const WeftNamespaceEvent *clues = (const WeftNamespaceEvent *)self->clues->data;
    gint64 boundary_ns = find_boundary(self);
    guint n_picked = pick_events(self, &columns);

    for (const guint16 *picked = self->picked; picked < self->picked + n_picked; picked++) {
        guint i = *picked;
        guint64 group = weft_column_get(&columns.groups, i);
        WeftKernelEvent *event = &events[group];
        gint64 time_ns = weft_column_get_signed(&columns.times, i);
        guint64 number = weft_chunk_get_cpu_or_zero(&columns, i);
        WeftCpu *cpu = number < WEFT_MAX_CPUS ? model->cpus[number] : NULL;

        if (G_UNLIKELY(time_ns >= boundary_ns))
            boundary_ns = cross_boundaries(self, time_ns, i);
        model->now_ns = time_ns;
        if (G_UNLIKELY(cpu == NULL || !cpu->is_known || cpu->awaits_switch))
            cpu = find_out_thread(self, number, event, i);
        if (event->handler != NULL && cpu != NULL)
            event->handler(model, cpu, event);
        if (G_UNLIKELY(clues[group].is_telling) && cpu != NULL)
            weft_namespace_event_tell(&clues[group], event->row, cpu, self->namespaces);
        event->row++;
    }
    return TRUE;
}

gboolean
weft_kernel_pass_end_trace(WeftPass *pass, const WeftFedTrace *trace)
{
    KernelPass *self = (KernelPass *)pass;
    const WeftStore *store = trace->store;
    gint64 last_ns = weft_store_get_range(store).end_ns - 1;

    self->model.chunk = weft_store_get_n_chunks(store);
    follow_store(self, store);
    cross_boundaries(self, last_ns, 0);
    self->model.now_ns = last_ns;
    self->has_guessed_wrong |= !weft_model_settle_unrecorded(&self->model);
    weft_model_end_trace(&self->model);
    g_clear_pointer(&self->lookahead, weft_lookahead_free);
    self->model.report.has_unpaired_entries |= (self->unpaired_entries & ~(1u << WEFT_KERNEL_RECEPTION_ENTRY)) != 0;
    return !self->has_guessed_wrong && (self->ignored_channels & self->used_channels) == 0 &&
           self->unpaired_entries == find_unpaired_entries(self) &&
           self->model.report.encoding == choose_encoding(self);
}

void
weft_kernel_pass_publish(WeftPass *pass)
{
    KernelPass *self = (KernelPass *)pass;

    weft_model_write_records(&self->model, self->out);
    weft_namespaces_write_records(self->namespaces, self->out);
}

void
weft_kernel_pass_finish(WeftPass *pass)
{
    weft_model_finish(&((KernelPass *)pass)->model);
    weft_kernel_pass_publish(pass);
}
