#include "slice-pass.h"

#include "demangle.h"
#include "order.h"
#include "slice-flows.h"
#include "slice-names.h"
#include "slice-tracks.h"

#define MAX_LOOKAHEAD 20000

/* A slice waits for all that start with it, since the longest of them is the outermost. */
typedef struct {
    WeftSliceLane *lane;
    WeftSliceStart slice;
    gint64 likely_end_ns;
    gpointer owner; /* its pid and tid */
} Starter;

/* What a name in the chunk's strings came to, with the library that it last had. */
typedef struct {
    guint32 function;
    guint32 name;
    gint64 library;
} Known;

struct WeftSlicePass {
    WeftStackPass *pass;
    WeftSliceNames *names;
    WeftSliceTracks *tracks;
    WeftSliceFlows *flows;
    GHashTable *pids; /* the first that each tid had, plus one */
    GHashTable *cpus; /* those that stand for threads */
    GArray *starters;
    gint64 last_end_ns;

    WeftSliceEvent *events; /* of the chunk */
    Known *known;
    gint64 shift_ns;
};

gboolean
weft_event_class_is_slice(const WeftEventClass *class)
{
    WeftSliceEventKind kind = weft_slice_kind_of(class);

    return kind >= WEFT_SLICE_EVENT_BEGIN && kind <= WEFT_SLICE_EVENT_ASYNC_INSTANT;
}

WeftSlicePass *
weft_slice_pass_new(WeftStackPass *pass)
{
    WeftSlicePass *self = g_new(WeftSlicePass, 1);

    *self = (WeftSlicePass){pass,
                            weft_slice_names_new(weft_results_writer_get_strings(pass->out)),
                            weft_slice_tracks_new(pass),
                            weft_slice_flows_new(pass),
                            g_hash_table_new(NULL, NULL),
                            g_hash_table_new(NULL, NULL),
                            g_array_new(FALSE, FALSE, sizeof(Starter)),
                            G_MININT64};
    return self;
}

void
weft_slice_pass_free(WeftSlicePass *self)
{
    weft_slice_names_free(self->names);
    weft_slice_tracks_free(self->tracks);
    weft_slice_flows_free(self->flows);
    g_hash_table_unref(self->pids);
    g_hash_table_unref(self->cpus);
    g_array_unref(self->starters);
    g_free(self->events);
    g_free(self->known);
    g_free(self);
}

gboolean
weft_slice_pass_begin_chunk(WeftSlicePass *self, const WeftFedTrace *trace, const WeftChunk *chunk)
{
    gboolean has_any = FALSE;

    for (guint i = 0; i < chunk->n_groups && !has_any; i++)
        has_any = weft_slice_kind_of(weft_store_get_class(trace->store, chunk->group_list[i].class_index)) !=
                  WEFT_SLICE_EVENT_OTHER;
    g_free(self->events);
    g_free(self->known);
    self->events = has_any ? weft_slice_events_new(trace->store, chunk) : NULL;
    self->known = has_any ? g_new0(Known, chunk->strings.count + 1) : NULL;
    self->shift_ns = trace->shift_ns;
    return has_any;
}

static WeftSliceStart
read_slice(WeftSlicePass *self, const WeftSliceEvent *event)
{
    guint64 id = (guint64)weft_slice_event_get(event, WEFT_SLICE_FIELD_NAME);
    gint64 library = weft_slice_event_get(event, WEFT_SLICE_FIELD_LIBRARY);
    Known *known = &self->known[MIN(id, event->chunk->strings.count)];
    WeftRange range = {event->time_ns, WEFT_SLICE_IS_OPEN};

    if (known->function == 0 || known->library != library) {
        const char *name = weft_slice_event_get_text(event, WEFT_SLICE_FIELD_NAME);
        g_autofree char *demangled = library != 0 ? weft_demangle(name) : NULL;

        name = demangled != NULL ? demangled : name;
        *known =
            (Known){weft_stack_functions_find_in_library(self->pass, *name != '\0' ? name : "[unnamed]",
                                                         weft_slice_event_get_text(event, WEFT_SLICE_FIELD_LIBRARY)),
                    weft_stack_pass_intern(self->pass, name), library};
    }
    if (event->kind == WEFT_SLICE_EVENT_COMPLETE) {
        range.end_ns = event->time_ns + CLAMP(weft_slice_event_get(event, WEFT_SLICE_FIELD_DURATION), 0,
                                              MAX(WEFT_MAX_TIME_NS - MAX(event->time_ns, 0), 0));
        self->last_end_ns = MAX(self->last_end_ns, range.end_ns);
    }
    return (WeftSliceStart){known->function, known->name, range};
}

static WeftStackThread *
find_cpu(WeftSlicePass *self, const WeftOrigin *origin)
{
    WeftStackThread *thread = g_hash_table_lookup(self->cpus, GINT_TO_POINTER((int)origin->cpu));

    if (thread == NULL) {
        g_autofree char *name = origin->cpu >= 0 ? g_strdup_printf("CPU %d", (int)origin->cpu) : g_strdup("");

        thread = weft_stack_threads_add_apart(self->pass, name, origin->time_ns);
        g_hash_table_insert(self->cpus, GINT_TO_POINTER((int)origin->cpu), thread);
    }
    return thread;
}

/* Outside a kernel, processes may number their threads alike. */
static gint64
make_thread_id(WeftSlicePass *self, gint32 pid, gint32 tid)
{
    gpointer own = GUINT_TO_POINTER((guint32)pid + 1);
    gpointer first = pid != WEFT_UNKNOWN_ID ? g_hash_table_lookup(self->pids, GINT_TO_POINTER(tid)) : own;

    if (first == NULL && pid != WEFT_UNKNOWN_ID)
        g_hash_table_insert(self->pids, GINT_TO_POINTER(tid), first = own);
    return (gint64)((first != own ? (guint64)GPOINTER_TO_UINT(own) << 32 : 0) | (guint32)tid);
}

static WeftStackThread *
find_thread(WeftSlicePass *self, const WeftSliceEvent *event)
{
    gint32 pid = weft_slice_event_get_id(event, WEFT_SLICE_FIELD_PID);
    gint32 tid = weft_slice_event_get_id(event, WEFT_SLICE_FIELD_TID);
    WeftOrigin origin = {event->time_ns, weft_column_get_signed(&event->chunk->cpus, event->index), WEFT_UNKNOWN_ID,
                         weft_stack_process_of_pid(pid), weft_slice_event_get_text(event, WEFT_SLICE_FIELD_PROCNAME)};

    /* Every CPU has an idle task, and all have the tid 0. */
    if (tid == 0 && origin.cpu >= 0)
        return find_cpu(self, &origin);
    if (tid != WEFT_UNKNOWN_ID || (pid != WEFT_UNKNOWN_ID && origin.cpu < 0))
        origin.thread = make_thread_id(self, pid, tid);

    WeftStackThread *thread = weft_stack_threads_find(self->pass, &origin);

    return thread != NULL ? thread : find_cpu(self, &origin);
}

static gpointer
get_owner(const WeftSliceEvent *event)
{
    return weft_id_pair(weft_slice_event_get_id(event, WEFT_SLICE_FIELD_PID),
                        weft_slice_event_get_id(event, WEFT_SLICE_FIELD_TID));
}

/* Looks from the chunk's event @index on for the ends of the begins among @starters, which are of one thread. */
static void
foresee_ends(const WeftSlicePass *self, Starter *starters, guint count, guint index)
{
    gint64 horizon_ns = G_MININT64, time_ns = G_MININT64;
    guint depth = 0, end = index;

    for (guint i = 0; i < count; i++) {
        if (starters[i].likely_end_ns != WEFT_SLICE_IS_OPEN)
            horizon_ns = MAX(horizon_ns, starters[i].likely_end_ns);
    }
    for (; end < MIN(self->events->chunk->n_events, index + MAX_LOOKAHEAD) && time_ns <= horizon_ns; end++) {
        while (count > 0 && starters[count - 1].likely_end_ns != WEFT_SLICE_IS_OPEN)
            count--;
        if (count == 0)
            break;

        const WeftSliceEvent *event = weft_slice_events_take(self->events, end, self->shift_ns);

        time_ns = event->time_ns;
        if (get_owner(event) != starters->owner)
            continue;
        if (event->kind == WEFT_SLICE_EVENT_BEGIN)
            depth++;
        else if (event->kind == WEFT_SLICE_EVENT_END && depth > 0)
            depth--;
        else if (event->kind == WEFT_SLICE_EVENT_END)
            starters[count - 1].likely_end_ns = time_ns;
    }
    while (end > index)
        weft_slice_events_put_back(self->events, --end);
}

static int
compare_starters(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    const Starter *first = a;
    const Starter *second = b;

    return WEFT_COMPARE(second->likely_end_ns, first->likely_end_ns);
}

static int
compare_lanes(gconstpointer a, gconstpointer b)
{
    WeftAttribute first = ((const Starter *)a)->lane->thread->record.folder;
    WeftAttribute second = ((const Starter *)b)->lane->thread->record.folder;

    return WEFT_COMPARE(first, second);
}

/* @starters are of one thread. */
static void
start_some(WeftSlicePass *self, Starter *starters, guint count, guint index)
{
    guint n_begins = 0;

    for (guint i = 0; i < count; i++)
        n_begins += starters[i].likely_end_ns == WEFT_SLICE_IS_OPEN;
    if (n_begins > 0 && n_begins < count && index != G_MAXUINT)
        foresee_ends(self, starters, count, index);
    if (n_begins < count && count > 1)
        g_qsort_with_data(starters, (int)count, sizeof *starters, compare_starters, NULL);
    for (const Starter *one = starters; one < starters + count && !one->lane->thread->is_closed; one++) {
        WeftSliceLane *lane = one->slice.range.end_ns == WEFT_SLICE_IS_OPEN
                                  ? one->lane
                                  : weft_slice_lane_find_room(one->lane, self->pass, one->slice.range, FALSE);

        if (lane != NULL)
            weft_slice_lane_start(lane, self->pass, one->slice);
    }
}

/* @index is that of the next event to be taken from the chunk, or G_MAXUINT. */
static void
start_all(WeftSlicePass *self, guint index)
{
    Starter *starters = &g_array_index(self->starters, Starter, 0);

    if (self->starters->len > 1)
        g_array_sort(self->starters, compare_lanes);
    for (guint first = 0, end = 1; first < self->starters->len; first = end++) {
        while (end < self->starters->len && starters[end].lane == starters[first].lane)
            end++;
        start_some(self, starters + first, end - first, index);
    }
    g_array_set_size(self->starters, 0);
}

/* An end may be that of a begin of the same time, which then lasts no time and is inside all else. */
static void
start_begins(WeftSlicePass *self, const WeftSliceLane *lane)
{
    guint n_kept = 0;

    for (guint i = 0; i < self->starters->len; i++) {
        Starter starter = g_array_index(self->starters, Starter, i);

        if (starter.lane == lane && starter.likely_end_ns == WEFT_SLICE_IS_OPEN)
            weft_slice_lane_start(starter.lane, self->pass, starter.slice);
        else
            g_array_index(self->starters, Starter, n_kept++) = starter;
    }
    g_array_set_size(self->starters, n_kept);
}

static void
add_to_thread(WeftSlicePass *self, const WeftSliceEvent *event, WeftSliceLane *lane)
{
    WeftSliceStart slice = read_slice(self, event);
    gboolean has_cycles = weft_slice_event_has(event, WEFT_SLICE_FIELD_CYCLES) && event->kind <= WEFT_SLICE_EVENT_END;

    if (has_cycles || event->kind == WEFT_SLICE_EVENT_END)
        start_begins(self, lane);
    if (has_cycles)
        slice.range.start_ns = weft_slice_lane_add_cycles(
            lane, self->pass, (guint64)weft_slice_event_get(event, WEFT_SLICE_FIELD_CYCLES), event->time_ns);
    if (event->kind == WEFT_SLICE_EVENT_INSTANT)
        weft_slice_lane_mark(lane, self->pass, slice);
    else if (event->kind == WEFT_SLICE_EVENT_END)
        weft_slice_lane_end(lane, self->pass, slice);
    else if (has_cycles)
        weft_slice_lane_start(lane, self->pass, slice);
    else
        g_array_append_vals(self->starters, &(Starter){lane, slice, slice.range.end_ns, get_owner(event)}, 1);
}

void
weft_slice_pass_read(WeftSlicePass *self, guint index)
{
    if (self->starters->len > 0 && weft_column_get_signed(&self->events->chunk->times, index) + self->shift_ns >
                                       g_array_index(self->starters, Starter, 0).slice.range.start_ns)
        start_all(self, index);

    const WeftSliceEvent *event = weft_slice_events_take(self->events, index, self->shift_ns);
    const WeftStackThread *place = NULL;

    weft_slice_names_take_note(self->names, event);
    if (event->kind == WEFT_SLICE_EVENT_OTHER || event->kind > WEFT_SLICE_EVENT_FLOW_END)
        return;
    if (event->kind >= WEFT_SLICE_EVENT_FLOW_BEGIN) {
        weft_slice_flows_follow(self->flows, event, find_thread(self, event));
    } else if (event->kind >= WEFT_SLICE_EVENT_ASYNC_BEGIN) {
        place = weft_slice_tracks_add(self->tracks, event, read_slice(self, event));
    } else {
        WeftSliceLane *lane = weft_slice_lane_of(find_thread(self, event));

        add_to_thread(self, event, lane);
        place = event->kind == WEFT_SLICE_EVENT_INSTANT ? lane->instants->thread : lane->thread;
    }
    if (place != NULL && (weft_slice_event_has(event, WEFT_SLICE_FIELD_FLOWS) ||
                          weft_slice_event_has(event, WEFT_SLICE_FIELD_ENDED_FLOWS)))
        weft_slice_flows_follow(self->flows, event, place);
}

gint64
weft_slice_pass_finish(WeftSlicePass *self)
{
    start_all(self, G_MAXUINT);
    return self->last_end_ns;
}

void
weft_slice_pass_name_threads(const WeftSlicePass *self)
{
    for (guint i = 0; i < self->pass->threads->len; i++) {
        WeftStackThreadRecord *record = &((WeftStackThread *)self->pass->threads->pdata[i])->record;
        guint32 name = (record->roles & WEFT_STACK_OF_TRACK) == 0
                           ? weft_slice_names_get_thread(self->names, (gint32)record->process, record->tid)
                           : 0;

        record->name = name != 0 ? name : record->name;
        record->process_name = weft_slice_names_get_process(self->names, (gint32)record->process);
    }
}
