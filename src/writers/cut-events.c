#include "cut-events.h"

#include "errors.h"
#include "kernel-class.h"
#include "kernel/kernel-analysis.h"
#include "kernel/kernel-results.h"
#include "loose-event.h"
#include "task-state.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define STORE_NAME "the states at the cut"
#define NO_PRIORITY (-999)

/* As LTTng's state dump numbers them. */
enum {
    STATUS_OTHER = 0,
    STATUS_RUNNABLE = 2,
    STATUS_SLEEPING = 5,
};

typedef struct {
    WeftKernelResults kernel;
    WeftRange range;    /* within the trace */
    gboolean has_past;  /* the trace starts before it */
    gboolean has_modes; /* the filter keeps every event that changes a thread's mode */
    int cpu;            /* that the events are put on; one whose thread is known, so that they reveal nothing */
    WeftLooseEvent *event;
    GString *text;
} Cutter;

static void
add_number(Cutter *self, const char *name, gint64 value)
{
    weft_loose_event_add_signed(self->event, weft_slice_of(name), value);
}

static void
add_text(Cutter *self, const char *name, const char *text)
{
    weft_loose_event_add_text(self->event, weft_slice_of(name), weft_slice_of(text));
}

static void
add_state(Cutter *self, const char *name, WeftAttribute attribute, guint64 value)
{
    weft_history_append_value(self->kernel.history, attribute, value, g_string_truncate(self->text, 0));
    add_text(self, name, self->text->str);
}

static void
write_event(Cutter *self, const char *name, gint64 time_ns)
{
    weft_loose_event_write(self->event, weft_slice_of(name), time_ns, self->cpu);
}

/* Just before the excerpt, since the events of its first instant are in it. */
static guint64
get_before(const Cutter *self, WeftAttribute attribute, guint64 otherwise)
{
    WeftInterval interval;

    return self->has_past && weft_history_get_at(self->kernel.history, attribute, self->range.start_ns - 1, &interval)
               ? interval.value
               : otherwise;
}

/* What the surviving events suggest. The excerpt has the loss itself. */
static guint64
see_through_loss(guint64 value)
{
    if (weft_state_of(value) != WEFT_STATE_LOST)
        return value;
    return weft_detail_of(value) != 0 ? weft_detail_of(value) : WEFT_STATE_UNKNOWN;
}

/* The first of @states that a thread is in from the cut on. */
static guint64
find_next_state(const Cutter *self, WeftAttribute attribute, guint states, guint64 otherwise)
{
    WeftIntervalIter iter;
    WeftInterval interval;

    weft_interval_iter_init(&iter, self->kernel.history, attribute, (WeftRange){self->range.start_ns - 1, G_MAXINT64});
    while (self->has_past && weft_interval_iter_next(&iter, &interval)) {
        if (weft_state_is_among(see_through_loss(interval.value), states))
            return see_through_loss(interval.value);
    }
    return otherwise;
}

static guint64
find_mode(const Cutter *self, WeftAttribute attribute, guint64 state)
{
    if (!self->has_modes)
        return WEFT_STATE_RUNNING;
    if (weft_state_is_among(state, WEFT_STATES_BLOCKED) && weft_detail_of(state) != 0)
        return weft_state_value(WEFT_STATE_SYSCALL, weft_detail_of(state));
    return find_next_state(self, attribute, WEFT_STATES_ON_CPU & ~WEFT_STATES_INTERRUPTED, WEFT_STATE_RUNNING);
}

static gboolean
is_there_at_start(const Cutter *self, WeftThreadNumber thread)
{
    WeftRange life = weft_kernel_results_get_life(&self->kernel, thread);

    if (self->has_past)
        return weft_range_contains(life, self->range.start_ns - 1);
    return weft_range_contains(life, self->range.start_ns) && !self->kernel.threads[thread].is_born_in_trace;
}

static guint64
get_state(const Cutter *self, WeftThreadNumber thread)
{
    return see_through_loss(
        get_before(self, self->kernel.threads[thread].folder + WEFT_THREAD_STATE, WEFT_STATE_UNKNOWN));
}

static void
add_identity(Cutter *self, WeftThreadNumber thread, gint64 time_ns)
{
    const WeftThreadRecord *record = &self->kernel.threads[thread];

    add_number(self, "tid", record->tid);
    add_number(self, "pid", record->pid);
    add_number(self, "ppid", record->ppid);
    add_text(self, "name", weft_kernel_results_get_name_at(&self->kernel, thread, time_ns - 1));
}

static void
write_thread(Cutter *self, WeftThreadNumber thread)
{
    WeftAttribute folder = self->kernel.threads[thread].folder;
    WeftAttribute attribute = folder + WEFT_THREAD_STATE;
    guint64 state = get_state(self, thread);
    guint64 mode = find_mode(self, attribute, state);
    gboolean is_on_cpu = weft_state_is_among(state, WEFT_STATES_ON_CPU);

    add_identity(self, thread, self->range.start_ns);
    add_number(
        self, "prio",
        (gint64)get_before(self, folder + WEFT_THREAD_PRIORITY, (guint64)(NO_PRIORITY + WEFT_LTTNG_PRIORITY_OFFSET)) -
            WEFT_LTTNG_PRIORITY_OFFSET);
    add_number(self, "cpu", (gint64)get_before(self, folder + WEFT_THREAD_CPU, (guint64)WEFT_NO_CPU));
    add_state(self, "state", attribute, self->has_modes ? state : is_on_cpu ? mode : weft_state_of(state));
    add_state(self, "mode", attribute, mode);
    add_number(self, "is_woken",
               is_on_cpu && find_next_state(self, attribute, ~WEFT_STATES_ON_CPU, 0) == WEFT_THREAD_WAITING);
    write_event(self, "weft:cut_thread", self->range.start_ns);
}

/* In LTTng's words, which other viewers and XML analyses know. */
static void
write_dump(Cutter *self, WeftThreadNumber thread, gint64 time_ns)
{
    guint64 state = time_ns == self->range.start_ns ? get_state(self, thread) : WEFT_STATE_UNKNOWN;
    WeftThreadNumber parent = self->kernel.threads[thread].parent;

    while (parent != WEFT_NOBODY && weft_kernel_results_get_life(&self->kernel, parent).end_ns < self->range.start_ns)
        parent = self->kernel.threads[parent].parent < parent ? self->kernel.threads[parent].parent : WEFT_NOBODY;
    add_identity(self, thread, time_ns);
    add_number(self, "status",
               state == WEFT_STATE_UNKNOWN                       ? STATUS_OTHER
               : weft_state_is_among(state, WEFT_STATES_BLOCKED) ? STATUS_SLEEPING
                                                                 : STATUS_RUNNABLE);
    add_number(self, "parent_tid", parent != WEFT_NOBODY ? self->kernel.threads[parent].tid : 0);
    write_event(self, "lttng_statedump_process_state", time_ns);
}

static gint64
get_power(const Cutter *self, const WeftCpuRecord *cpu, WeftPowerKind kind)
{
    guint64 value = cpu->power[kind] != WEFT_ATTRIBUTE_ROOT ? get_before(self, cpu->power[kind], 0) : 0;
    WeftDatum datum =
        value != 0 ? weft_history_get_datum(self->kernel.history, cpu->power[kind], value) : weft_datum_null();

    return datum.kind != WEFT_DATUM_NULL ? datum.integer : -1;
}

static void
add_occupant(Cutter *self, const WeftCpuRecord *cpu, guint64 occupant)
{
    add_number(self, "cpu", cpu->number);
    add_state(self, "state", cpu->occupant, weft_state_of(occupant));
    add_number(self, "tid",
               weft_state_is_among(occupant, WEFT_STATES_UNCERTAIN) ? WEFT_UNKNOWN_ID
               : occupant == WEFT_OCCUPANT_IDLE                     ? 0
                                                : self->kernel.threads[weft_detail_of(occupant)].tid);
}

static void
write_interrupt(Cutter *self, guint cpu, const char *kind, gint64 number, guint64 name)
{
    add_number(self, "cpu", cpu);
    add_text(self, "kind", kind);
    add_number(self, "number", number);
    add_text(self, "name", weft_strings_get(self->kernel.strings, name));
    write_event(self, "weft:cut_interrupt", self->range.start_ns);
}

/* A softirq lies under any other interrupt, and the one that the CPU shows is on top. */
static void
write_interrupts(Cutter *self, const WeftCpuRecord *cpu)
{
    static const char *const kinds[WEFT_N_LANE_KINDS] = {"irq", "vector", "softirq"};
    guint64 shown = get_before(self, cpu->state, WEFT_STATE_UNKNOWN);
    gboolean has_top = FALSE;

    for (guint level = 0; level < 3; level++) {
        for (const WeftLaneRecord *lane = self->kernel.lanes; lane < self->kernel.lanes + self->kernel.n_lanes;
             lane++) {
            guint64 value = lane->cpu == cpu->number ? get_before(self, lane->attribute, 0) : 0;
            gboolean is_top = shown == weft_state_value(WEFT_STATE_IRQ, weft_detail_of(value));

            if (value == WEFT_STATE_NONE || level != (lane->kind == WEFT_LANE_SOFTIRQ ? 0 : is_top ? 2 : 1))
                continue;
            has_top |= level == 2;
            write_interrupt(self, cpu->number, value == WEFT_LANE_RAISED ? "raised" : kinds[lane->kind], lane->number,
                            value == WEFT_LANE_RAISED ? lane->name : weft_detail_of(value));
        }
    }
    if (weft_state_of(shown) == WEFT_STATE_IRQ && !has_top)
        write_interrupt(self, cpu->number, "timer", WEFT_UNKNOWN_ID, weft_detail_of(shown));
}

/* For XML analyses, with the fields of power_cpu_frequency. It is no change, so it cannot have that name. */
static void
write_frequency(Cutter *self, const WeftCpuRecord *cpu)
{
    gint64 frequency_khz = get_power(self, cpu, WEFT_POWER_FREQUENCY);

    if (frequency_khz < 0)
        return;
    add_number(self, "cpu_id", cpu->number);
    add_number(self, "state", frequency_khz);
    write_event(self, "weft:cut_frequency", self->range.start_ns);
}

static void
write_start(Cutter *self)
{
    for (WeftThreadNumber thread = 1; thread < self->kernel.end_thread; thread++) {
        if (is_there_at_start(self, thread))
            write_thread(self, thread);
    }
    for (WeftThreadNumber thread = 1; thread < self->kernel.end_thread; thread++) {
        if (is_there_at_start(self, thread))
            write_dump(self, thread, self->range.start_ns);
    }
    for (guint i = 0; i < self->kernel.n_cpus; i++) {
        const WeftCpuRecord *cpu = &self->kernel.cpus[i];
        WeftInterval first = {0};

        weft_history_get_at(self->kernel.history, cpu->occupant, self->range.start_ns, &first);
        add_occupant(
            self, cpu,
            get_before(self, cpu->occupant, first.value == WEFT_STATE_LOST ? WEFT_STATE_LOST : WEFT_STATE_UNKNOWN));
        add_number(self, "frequency", get_power(self, cpu, WEFT_POWER_FREQUENCY));
        add_number(self, "idle_state", get_power(self, cpu, WEFT_POWER_IDLE_STATE));
        write_event(self, "weft:cut_cpu", self->range.start_ns);
        write_frequency(self, cpu);
        if (self->has_modes)
            write_interrupts(self, cpu);
    }
}

/* Who is on a CPU before its first switch is learned from that switch, which may lie beyond the excerpt. */
static void
write_revelation(Cutter *self, const WeftCpuRecord *cpu)
{
    WeftInterval last, before;

    if (!weft_history_get_at(self->kernel.history, cpu->occupant, self->range.end_ns - 1, &last) ||
        last.range.start_ns < self->range.start_ns || weft_state_is_among(last.value, WEFT_STATES_UNCERTAIN) ||
        (weft_history_get_at(self->kernel.history, cpu->occupant, last.range.start_ns - 1, &before) &&
         !weft_state_is_among(before.value, WEFT_STATES_UNCERTAIN)))
        return;
    add_occupant(self, cpu, last.value);
    weft_loose_event_write(self->event, weft_slice_of("weft:cut_cpu"), last.range.start_ns, (int)cpu->number);
}

/* The states that only later events may have shown a thread to be in. */
static void
write_hindsight(Cutter *self, WeftThreadNumber thread)
{
    const guint learned_late = 1u << WEFT_STATE_UNKNOWN | 1u << WEFT_THREAD_WAITING |
                               (self->has_modes ? 1u << WEFT_STATE_SYSCALL | 1u << WEFT_STATE_KERNEL : 0);
    const WeftThreadRecord *record = &self->kernel.threads[thread];
    WeftAttribute attribute = record->folder + WEFT_THREAD_STATE;
    WeftRange life = weft_kernel_results_get_life(&self->kernel, thread);
    WeftInterval last;

    if (!weft_history_get_at(self->kernel.history, attribute, MIN(life.end_ns, self->range.end_ns) - 1, &last) ||
        last.range.end_ns <= self->range.start_ns)
        return;
    if (life.end_ns < self->range.end_ns) {
        if (weft_state_is_among(last.value, WEFT_STATES_ON_CPU))
            return;
        last = (WeftInterval){{life.end_ns}, WEFT_STATE_NONE};
    } else {
        if (!is_there_at_start(self, thread))
            write_dump(self, thread, self->range.end_ns);
        if (!weft_state_is_among(last.value, learned_late) || last.range.start_ns < self->range.start_ns)
            return;
    }
    add_number(self, "tid", record->tid);
    add_state(self, "state", attribute, last.value);
    add_number(self, "age_ns", self->range.end_ns - last.range.start_ns);
    write_event(self, "weft:cut_hindsight", self->range.end_ns);
}

static void
write_end(Cutter *self)
{
    for (guint i = 0; i < self->kernel.n_cpus; i++)
        write_revelation(self, &self->kernel.cpus[i]);
    for (guint i = 0; i < self->kernel.n_cpus; i++) {
        WeftInterval last;

        if (weft_history_get_at(self->kernel.history, self->kernel.cpus[i].occupant, self->range.end_ns - 1, &last) &&
            !weft_state_is_among(last.value, WEFT_STATES_UNCERTAIN))
            self->cpu = (int)self->kernel.cpus[i].number;
    }
    for (WeftThreadNumber thread = 1; thread < self->kernel.end_thread; thread++)
        write_hindsight(self, thread);
    write_event(self, "weft:cut_end", self->range.end_ns);
}

static int
choose_first_cpu(const Cutter *self, const WeftStore *store)
{
    for (guint i = 0; i < self->kernel.n_cpus; i++) {
        if (!weft_state_is_among(get_before(self, self->kernel.cpus[i].occupant, WEFT_STATE_UNKNOWN),
                                 1u << WEFT_STATE_UNKNOWN))
            return (int)self->kernel.cpus[i].number;
    }
    return (int)weft_column_get_signed(&weft_store_get_chunk(store, 0)->cpus, 0);
}

static WeftStore *
make_store(Cutter *self, gboolean has_future, int fd, GError **error)
{
    const WeftReadOptions options = {0};
    g_autoptr(WeftBlockWriter) blocks = weft_block_writer_new(fd, STORE_NAME);
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(&options, blocks);
    g_autoptr(WeftLooseEvent) event = weft_loose_event_new(sink, STORE_NAME);
    g_autoptr(GString) text = g_string_new(NULL);

    self->event = event;
    self->text = text;
    write_start(self);
    if (has_future)
        write_end(self);
    if (!weft_event_sink_finish(sink, "", error) || !weft_block_writer_seal(blocks, error))
        return NULL;

    g_autoptr(WeftBlockFile) file = weft_block_file_open(fd, error);

    return file != NULL ? weft_store_new(file, NULL, error) : NULL;
}

/* Gives a bit for each meaning that the trace has, and for each of which the filter leaves out an event. */
static guint32
find_meanings(WeftCut *self, const WeftExcerpt *excerpt, guint trace, guint32 *thinned)
{
    const WeftTrace *cut = weft_experiment_get_trace(excerpt->experiment, trace);
    WeftKernelDialect dialect = weft_kernel_dialect_of(cut->store);
    guint n_classes = weft_store_get_n_classes(cut->store);
    g_autofree guint64 *n_left_out = g_new0(guint64, n_classes);
    guint32 meanings = 0;

    if (excerpt->subset != NULL) {
        g_auto(WeftExcerptWalk) walk = weft_excerpt_walk(excerpt, trace);

        weft_store_count_classes(cut->store, excerpt->range, n_left_out);
        for (WeftEvent event; weft_excerpt_walk_next(&walk, &event);)
            n_left_out[event.group->class_index]--;
    }
    for (guint i = 0; i < n_classes; i++) {
        const WeftEventClass *class = weft_store_get_class(cut->store, i);
        WeftKernelMeaning meaning = weft_kernel_class_make(class, &dialect).meaning;

        meanings |= 1u << meaning;
        *thinned |= n_left_out[i] > 0 ? 1u << meaning : 0;
        self->channel = meaning == WEFT_KERNEL_SWITCH ? class->channel : self->channel;
    }
    return meanings;
}

gboolean
weft_cut_init(WeftCut *self, const WeftExcerpt *excerpt, guint trace, GError **error)
{
    static const char *const encodings[WEFT_N_ENCODINGS] = {WEFT_ENCODING_NAMES};
    const WeftTrace *cut = weft_experiment_get_trace(excerpt->experiment, trace);
    const WeftResults *results = weft_experiment_get_results(excerpt->experiment, &weft_kernel_analysis, cut->host);
    WeftRange whole = weft_trace_get_range(cut);
    Cutter cutter = {.range = weft_range_intersect(excerpt->range, whole)};
    guint32 thinned = 0;

    *self = (WeftCut){0};
    if (results == NULL || weft_range_is_empty(cutter.range) || weft_range_equal(cutter.range, whole) ||
        (find_meanings(self, excerpt, trace, &thinned) & ~thinned &
         (1u << WEFT_KERNEL_SWITCH | 1u << WEFT_KERNEL_CUT)) == 0)
        return TRUE;
    cutter.kernel = weft_kernel_results_of(results);
    cutter.has_past = cutter.range.start_ns > whole.start_ns;
    cutter.has_modes = thinned >> WEFT_KERNEL_SYSCALL_ENTRY == 0;
    cutter.cpu = self->cpu = choose_first_cpu(&cutter, cut->store);
    self->encoding = encodings[weft_state_encoding_choose(cut->store)];
    self->is_paired = cutter.has_modes && !cutter.kernel.report->has_unpaired_entries;

    int fd = memfd_create("weft-cut", MFD_CLOEXEC);

    if (fd < 0)
        return weft_error_set_from_errno(error, errno, STORE_NAME);
    self->store = make_store(&cutter, cutter.range.end_ns < whole.end_ns, fd, error);
    close(fd);
    return self->store != NULL;
}

void
weft_cut_clear(WeftCut *self)
{
    g_clear_pointer(&self->store, weft_store_unref);
}

gboolean
weft_cut_carries(const WeftEventClass *class)
{
    static const char *const patterns[] = {
        "lttng_ust_statedump:*",        "lttng_ust_lib:*",           "lttng_ust_dl:*",
        "lttng_statedump_block_device", "lttng_statedump_interrupt", "lttng_statedump_network_interface",
        "lttng_statedump_cpu_topology", "metadata:*_name",
    };

    for (guint i = 0; i < G_N_ELEMENTS(patterns); i++) {
        if (g_pattern_match_simple(patterns[i], class->name))
            return TRUE;
    }
    return FALSE;
}
