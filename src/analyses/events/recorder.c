#include "recorder.h"

#include "cpu-limit.h"
#include "kernel/deaths.h"

#define N_REMEMBERED_NAMES 256

struct WeftRecorderNames {
    guint8 *packed; /* starts with the results' strings, under the same numbers */
    WeftStrings strings;
    guint32 *idle; /* in the order of the results' CPUs */
};

/* One CPU, for as long as the fact stays the same. Times are on the trace's own clock. */
typedef struct {
    gint64 end_ns;
    guint32 value;
    const WeftCpuRecord *record; /* or NULL */
    gboolean has_begun;
    WeftIntervalIter iter;
    WeftInterval occupancy;
} Lane;

typedef struct {
    WeftThreadNumber thread;
    WeftInterval name;
} RememberedName;

typedef struct {
    const WeftRecorderSource *source;
    const WeftChunk *chunk;
    WeftRecorderFact fact;
    gint64 last_ns; /* of the host's last event, just before which states end */
    RememberedName names[N_REMEMBERED_NAMES];
} Filling;

WeftRecorderNames *
weft_recorder_names_new(const WeftKernelResults *kernel)
{
    WeftRecorderNames *self = g_new0(WeftRecorderNames, 1);
    g_autoptr(WeftStringPool) pool = weft_string_pool_new();

    for (guint32 id = 0; id < kernel->strings->count; id++) {
        const char *text = weft_strings_get(kernel->strings, id);

        weft_string_pool_add(pool, text, strlen(text));
    }
    self->idle = g_new(guint32, kernel->n_cpus);
    for (guint i = 0; i < kernel->n_cpus; i++) {
        g_autofree char *name = g_strdup_printf("swapper/%u", kernel->cpus[i].number);

        self->idle[i] = weft_string_pool_add(pool, name, strlen(name));
    }
    self->packed = g_malloc(weft_string_pool_get_packed_size(pool));
    weft_string_pool_pack(pool, self->packed);
    self->strings = weft_strings_at(self->packed);
    return self;
}

void
weft_recorder_names_free(WeftRecorderNames *self)
{
    g_free(self->idle);
    g_free(self->packed);
    g_free(self);
}

const WeftStrings *
weft_recorder_names_get(const WeftRecorderNames *self)
{
    return &self->strings;
}

/* The name at @time_ns, and until when it holds. */
static WeftInterval
find_name(Filling *self, WeftThreadNumber thread, gint64 time_ns)
{
    const WeftKernelResults *kernel = self->source->kernel;
    RememberedName *known = &self->names[thread % N_REMEMBERED_NAMES];

    if (known->thread == thread && weft_range_contains(known->name.range, time_ns))
        return known->name;
    known->thread = thread;
    if (!weft_history_get_at(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_NAME, time_ns,
                             &known->name)) {
        gint64 name = kernel->threads[thread].name;

        weft_kernel_results_get_near(kernel, thread, WEFT_THREAD_NAME, time_ns, &name);
        known->name = (WeftInterval){{time_ns, time_ns + 1}, (guint64)name};
    }
    return known->name;
}

/* Of the lane's occupant at @time_ns. Brings @end_ns forward if it changes before then. */
static guint32
read_fact(Filling *self, const Lane *lane, gint64 time_ns, gint64 *end_ns)
{
    const WeftKernelResults *kernel = self->source->kernel;
    guint state = weft_state_of(lane->occupancy.value);
    guint64 thread = weft_detail_of(lane->occupancy.value);

    if (state == WEFT_OCCUPANT_IDLE && self->fact != WEFT_RECORDER_CONTAINER)
        return self->fact == WEFT_RECORDER_COMM ? self->source->names->idle[lane->record - kernel->cpus] : 0;
    if (state != WEFT_OCCUPANT_THREAD || thread >= kernel->end_thread)
        return WEFT_RECORDER_UNKNOWN;
    if (self->fact == WEFT_RECORDER_CONTAINER) {
        WeftContainerNumber home = weft_containers_get_member(&kernel->containers, (WeftThreadNumber)thread).container;

        return home != WEFT_NO_CONTAINER ? kernel->containers.records[home].name : WEFT_RECORDER_UNKNOWN;
    }
    if (self->fact != WEFT_RECORDER_COMM)
        return (guint32)(self->fact == WEFT_RECORDER_TID ? kernel->threads[thread].tid : kernel->threads[thread].pid);

    WeftInterval name = find_name(self, (WeftThreadNumber)thread, time_ns);

    *end_ns = MIN(*end_ns, name.range.end_ns);
    return name.value != 0 ? (guint32)name.value : WEFT_RECORDER_UNKNOWN;
}

/* Whether the event at @position, or a later one at the same instant on its CPU, is a switch. */
static gboolean
is_before_switch(const Filling *self, guint position)
{
    const WeftChunk *chunk = self->chunk;
    guint64 time = weft_column_get(&chunk->times, position);
    guint64 cpu = weft_column_get(&chunk->cpus, position);

    for (guint i = position; i < MIN(chunk->n_events, position + 64) && weft_column_get(&chunk->times, i) == time;
         i++) {
        if (weft_column_get(&chunk->cpus, i) == cpu &&
            self->source->is_switch[chunk->group_list[weft_column_get(&chunk->groups, i)].class_index])
            return TRUE;
    }
    return FALSE;
}

static void
begin_lane(const Filling *self, Lane *lane, guint64 cpu, gint64 time_ns)
{
    const WeftKernelResults *kernel = self->source->kernel;

    lane->has_begun = TRUE;
    lane->occupancy.range = (WeftRange){G_MININT64, G_MININT64};
    lane->record = cpu < WEFT_MAX_CPUS ? weft_kernel_results_find_cpu(kernel, (guint)cpu) : NULL;
    if (lane->record != NULL)
        weft_interval_iter_init(&lane->iter, kernel->history, lane->record->occupant, (WeftRange){time_ns, G_MAXINT64});
}

static void
advance_lane(Filling *self, Lane *lane, guint position)
{
    gint64 shift_ns = self->source->shift_ns;
    gint64 time_ns = weft_column_get_signed(&self->chunk->times, position) + shift_ns;

    time_ns -= time_ns == self->last_ns || is_before_switch(self, position);

    if (!lane->has_begun)
        begin_lane(self, lane, weft_column_get(&self->chunk->cpus, position), time_ns);
    while (lane->occupancy.range.end_ns <= time_ns) {
        if (lane->record == NULL || !weft_interval_iter_next(&lane->iter, &lane->occupancy))
            lane->occupancy = (WeftInterval){{time_ns, WEFT_MAX_TIME_NS + 1}, WEFT_STATE_NONE};
    }

    gboolean is_early = time_ns < lane->occupancy.range.start_ns;
    gint64 end_ns = is_early ? lane->occupancy.range.start_ns : lane->occupancy.range.end_ns;

    lane->value = GUINT32_TO_LE(is_early ? WEFT_RECORDER_UNKNOWN : read_fact(self, lane, time_ns, &end_ns));
    lane->end_ns = end_ns - shift_ns;
}

/* Stops at the first event whose lane has ended, and returns its position. Kept apart so that it runs in registers. */
static G_GNUC_NO_INLINE guint
copy_from_lanes(const WeftChunk *chunk, const Lane *lanes, guint position, guint32 *values)
{
    WeftColumn times = chunk->times;
    WeftColumn cpus = chunk->cpus;
    gsize row = position;

    cpus.min = 0;
    for (gsize end = chunk->n_events; row < end; row++) {
        const Lane *lane = &lanes[weft_column_get(&cpus, row)];

        if (weft_column_get_signed(&times, row) >= lane->end_ns)
            break;
        values[row] = lane->value;
    }
    return (guint)row;
}

void
weft_recorder_fill(const WeftRecorderSource *source, const WeftChunk *chunk, WeftRecorderFact fact, guint32 *values)
{
    WeftColumn cpus = chunk->cpus;
    guint n_events = chunk->n_events;

    /* No kernel has so many CPUs. */
    if (cpus.width > 2) {
        memset(values, 0xff, n_events * sizeof *values);
        return;
    }

    Filling filling = {source, chunk, fact, weft_kernel_get_end(source->kernel)};
    g_autofree Lane *lanes = g_new0(Lane, cpus.max - cpus.min + 1);

    for (guint64 i = 0; i <= cpus.max - cpus.min; i++)
        lanes[i].end_ns = G_MININT64;
    for (guint i = 0; (i = copy_from_lanes(chunk, lanes, i, values)) < n_events; i++) {
        Lane *lane = &lanes[weft_column_get(&cpus, i) - cpus.min];

        advance_lane(&filling, lane, i);
        values[i] = lane->value;
    }
}
