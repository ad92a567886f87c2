#include "kernel-model.h"

static WeftCpu *
add_cpu(WeftKernelModel *self, guint number)
{
    WeftCpu *cpu = g_new0(WeftCpu, 1);
    char name[16];

    g_snprintf(name, sizeof name, "%u", number);
    cpu->folder = weft_history_writer_add_folder(self->history, self->cpus_folder, name);
    cpu->record.number = number;
    cpu->went_idle_ns = G_MININT64;
    cpu->record.occupant = weft_history_writer_add(self->history, cpu->folder, "thread", WEFT_TYPE_OCCUPANT);
    cpu->record.state = weft_history_writer_add(self->history, cpu->folder, "state", WEFT_TYPE_CPU_STATE);
    cpu->losses = g_array_new(FALSE, FALSE, sizeof(WeftRange));
    cpu->lanes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    weft_cpu_forget(cpu, self, self->history_start_ns);
    self->end_cpu = MAX(self->end_cpu, number + 1);
    return cpu;
}

WeftCpu *
weft_model_ensure_cpu(WeftKernelModel *self, gint64 number)
{
    if (number < 0 || number >= WEFT_MAX_CPUS)
        return NULL;
    if (self->cpus[number] == NULL)
        self->cpus[number] = add_cpu(self, (guint)number);
    return self->cpus[number];
}

void
weft_cpu_free(WeftCpu *self)
{
    g_array_unref(self->losses);
    g_hash_table_unref(self->lanes);
    g_free(self);
}

void
weft_cpu_show(WeftCpu *self, WeftKernelModel *model, gint64 time_ns)
{
    const WeftThread *thread = self->thread;
    guint64 value = self->n_frames > 0 ? self->frames[self->n_frames - 1].shown : 0;
    gboolean is_interrupted = value != 0;

    if (G_LIKELY(thread != NULL)) {
        value = is_interrupted ? value : thread->mode;
        weft_history_writer_set(model->history, thread->record.folder + WEFT_THREAD_STATE, time_ns,
                                self->is_losing ? weft_state_value(WEFT_STATE_LOST, value) : value);
    }
    if (G_UNLIKELY(self->is_losing || !self->is_known))
        value = self->is_losing ? WEFT_STATE_LOST : WEFT_STATE_UNKNOWN;
    else if (!is_interrupted && (thread == NULL || self->is_in_guest))
        value = thread == NULL ? WEFT_CPU_IDLE : WEFT_CPU_GUEST;
    weft_history_writer_set(model->history, self->record.state, time_ns, value);
    if (value != self->shown || self->is_losing)
        self->shown_ns = time_ns;
    self->shown = value;
}

static void
show_occupant(WeftCpu *self, WeftKernelModel *model, gint64 time_ns)
{
    guint64 value = WEFT_OCCUPANT_IDLE;

    if (self->is_losing || !self->is_known)
        value = self->is_losing ? WEFT_STATE_LOST : WEFT_STATE_UNKNOWN;
    else if (self->thread != NULL)
        value = weft_state_value(WEFT_OCCUPANT_THREAD, self->thread->number);
    weft_history_writer_set(model->history, self->record.occupant, time_ns, value);
    weft_cpu_show(self, model, time_ns);
    self->shown_ns = time_ns;
}

/* perf ends a recording by moving from CPU to CPU and stopping each, so its own switches away are never recorded. */
static gboolean
is_perf_itself(const WeftThread *thread, const WeftKernelModel *model)
{
    return g_str_equal(weft_string_pool_get(model->strings, thread->record.name), "perf") &&
           g_strcmp0(weft_store_get_environment(model->store, "tracer_name"), "perf") == 0;
}

void
weft_cpu_occupy(WeftCpu *self, WeftKernelModel *model, WeftThread *thread)
{
    if (thread != NULL) {
        if (G_UNLIKELY(thread->run == WEFT_RUN_RUNNING) && is_perf_itself(thread, model))
            weft_cpu_forget(thread->cpu, model, thread->cpu->shown_ns);
        else if (G_UNLIKELY(thread->run == WEFT_RUN_RUNNING))
            weft_cpu_repair(thread->cpu, model, WEFT_REPAIR_TWO_CPUS);
        weft_thread_find_on(thread, model, self);
        weft_thread_settle(thread, model, thread->run == WEFT_RUN_RUNNABLE);
        thread->run = WEFT_RUN_RUNNING;
        thread->has_early_wake = FALSE;
        thread->gone_ns = WEFT_NEVER;
        weft_thread_set_cpu(thread, model, self);
        if (G_UNLIKELY(thread->preempted_softirq.lane != NULL)) {
            WeftFrame frame = thread->preempted_softirq;

            frame.lane = weft_cpu_ensure_lane(self, model, WEFT_LANE_SOFTIRQ, frame.lane->record.number, frame.name);
            weft_cpu_push_frame(self, model, frame);
            thread->preempted_softirq.lane = NULL;
        }
    } else {
        self->went_idle_ns = model->now_ns;
    }
    self->thread = thread;
    self->is_known = TRUE;
    show_occupant(self, model, model->now_ns);
}

void
weft_cpu_vacate(WeftCpu *self, WeftKernelModel *model)
{
    if (self->thread != NULL && self->n_frames > 0 && self->frames[0].cause == WEFT_CAUSE_SOFTIRQ)
        self->thread->preempted_softirq = self->frames[0];
    weft_cpu_pop_frames(self, model, 0);
    self->thread = NULL;
    self->is_in_guest = FALSE;
}

void
weft_cpu_forget(WeftCpu *self, WeftKernelModel *model, gint64 time_ns)
{
    WeftThread *thread = self->thread;

    weft_cpu_vacate(self, model);
    if (thread != NULL) {
        weft_thread_forget_mode(thread);
        thread->has_early_wake = FALSE;
        weft_thread_set_off_cpu(thread, model, WEFT_RUN_UNKNOWN, WEFT_STATE_UNKNOWN, time_ns);
    }
    self->is_known = FALSE;
    show_occupant(self, model, time_ns);
}

void
weft_cpu_repair(WeftCpu *self, WeftKernelModel *model, WeftRepair repair)
{
    /* Where the tracer owned up to a loss, a contradiction is no news. */
    if (!self->is_losing)
        model->report.repairs[repair]++;
    weft_cpu_forget(self, model, self->shown_ns);
}

void
weft_cpu_begin_loss(WeftCpu *self, WeftKernelModel *model, WeftRange range)
{
    if (self->is_losing) {
        WeftRange *current = &g_array_index(self->losses, WeftRange, self->losses->len - 1);

        current->end_ns = MAX(current->end_ns, range.end_ns);
        return;
    }
    g_array_append_val(self->losses, range);
    self->is_losing = TRUE;
    self->awaits_switch = FALSE;
    show_occupant(self, model, model->now_ns);
}

static void
lower_lane(G_GNUC_UNUSED gpointer key, gpointer lane, gpointer model)
{
    ((WeftInterruptLane *)lane)->is_raised = FALSE;
    ((WeftInterruptLane *)lane)->awaits_entry = FALSE;
    weft_lane_show(lane, model);
}

void
weft_cpu_end_loss(WeftCpu *self, WeftKernelModel *model)
{
    if (self->is_losing)
        g_array_index(self->losses, WeftRange, self->losses->len - 1).end_ns = model->now_ns;
    self->is_losing = FALSE;
    weft_cpu_forget(self, model, model->now_ns);
    weft_cpu_set_power(self, model, WEFT_POWER_IDLE_STATE, weft_datum_null());
    g_hash_table_foreach(self->lanes, lower_lane, model);
}

void
weft_cpu_set_power(WeftCpu *self, WeftKernelModel *model, WeftPowerKind kind, WeftDatum value)
{
    static const char *const names[WEFT_N_POWER_KINDS] = {"frequency", "idle-state"};

    if (weft_datum_equal(value, self->power[kind]))
        return;
    if (self->record.power[kind] == WEFT_ATTRIBUTE_ROOT)
        self->record.power[kind] = weft_history_writer_add_data(model->history, self->folder, names[kind]);
    weft_history_writer_put(model->history, self->record.power[kind], model->now_ns, value);
    self->power[kind] = value;
}

static WeftInterruptLane *
add_lane(WeftCpu *self, WeftKernelModel *model, WeftLaneRecord record)
{
    static const char *const folder_names[WEFT_N_LANE_KINDS] = {"irqs", "vectors", "softirqs"};
    WeftAttribute *folder = &self->lane_folders[record.kind];
    WeftInterruptLane *lane = g_new0(WeftInterruptLane, 1);
    g_autofree char *name = record.number != WEFT_UNKNOWN_ID
                                ? g_strdup_printf("%d", record.number)
                                : g_strdup(weft_string_pool_get(model->strings, record.name));

    if (*folder == WEFT_ATTRIBUTE_ROOT)
        *folder = weft_history_writer_add_folder(model->history, self->folder, folder_names[record.kind]);
    lane->record = record;
    lane->record.attribute = weft_history_writer_add(
        model->history, *folder, name, record.kind == WEFT_LANE_SOFTIRQ ? WEFT_TYPE_SOFTIRQ_LANE : WEFT_TYPE_IRQ_LANE);
    return lane;
}

static gboolean
is_lane_number(gint64 number)
{
    return number >= 0 && number <= G_MAXINT32;
}

static gpointer
make_lane_key(WeftLaneKind kind, gint64 number, guint32 name)
{
    return GSIZE_TO_POINTER((is_lane_number(number) ? (gsize)number * 2 : (gsize)name * 2 + 1) * WEFT_N_LANE_KINDS +
                            kind);
}

WeftInterruptLane *
weft_cpu_find_lane(const WeftCpu *self, WeftLaneKind kind, gint64 number, guint32 name)
{
    return g_hash_table_lookup(self->lanes, make_lane_key(kind, number, name));
}

WeftInterruptLane *
weft_cpu_ensure_lane(WeftCpu *self, WeftKernelModel *model, WeftLaneKind kind, gint64 number, guint32 name)
{
    WeftInterruptLane *lane = weft_cpu_find_lane(self, kind, number, name);

    if (lane == NULL) {
        lane = add_lane(self, model,
                        (WeftLaneRecord){self->record.number, kind,
                                         is_lane_number(number) ? (gint32)number : WEFT_UNKNOWN_ID, name});
        g_hash_table_insert(self->lanes, make_lane_key(kind, number, name), lane);
    }
    return lane;
}

void
weft_lane_show(const WeftInterruptLane *self, WeftKernelModel *model)
{
    guint64 value = self->is_raised ? WEFT_LANE_RAISED : WEFT_STATE_NONE;

    if (self->is_active)
        value = weft_state_value(WEFT_LANE_ACTIVE, self->running_name);
    weft_history_writer_set(model->history, self->record.attribute, model->now_ns, value);
}

void
weft_cpu_push_frame(WeftCpu *self, WeftKernelModel *model, WeftFrame frame)
{
    if (self->n_frames == WEFT_MAX_FRAMES)
        weft_cpu_pop_frames(self, model, WEFT_MAX_FRAMES - 1);
    self->frames[self->n_frames++] = frame;
    if (frame.lane != NULL) {
        frame.lane->is_active = TRUE;
        frame.lane->awaits_entry = FALSE;
        frame.lane->running_name = frame.name;
        weft_lane_show(frame.lane, model);
    }
}

void
weft_cpu_pop_frames(WeftCpu *self, WeftKernelModel *model, guint depth)
{
    while (self->n_frames > depth) {
        WeftInterruptLane *lane = self->frames[--self->n_frames].lane;

        if (lane != NULL) {
            lane->is_active = FALSE;
            weft_lane_show(lane, model);
        }
    }
}

static void
close_lane(G_GNUC_UNUSED gpointer key, gpointer lane, gpointer data)
{
    WeftKernelModel *model = data;

    weft_history_writer_close(model->history, ((WeftInterruptLane *)lane)->record.attribute, model->now_ns);
}

void
weft_cpu_finish(WeftCpu *self, WeftKernelModel *model)
{
    weft_history_writer_close(model->history, self->record.occupant, model->now_ns);
    weft_history_writer_close(model->history, self->record.state, model->now_ns);
    for (guint kind = 0; kind < WEFT_N_POWER_KINDS; kind++)
        weft_history_writer_close(model->history, self->record.power[kind], model->now_ns);
    g_hash_table_foreach(self->lanes, close_lane, model);
}
