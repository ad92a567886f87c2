#include "slice-lane.h"

#define MAX_DEPTH 4096
#define MAX_LANES 512
#define MAX_UNSEEN_ENTRIES 64

/* Set in every token, so that none is an address or a token of an XML analysis. */
#define TOKEN_MARK (G_GUINT64_CONSTANT(1) << 62)

typedef struct {
    WeftSliceStart start;
    WeftFrameToken token;
    gboolean is_call; /* a begin of a thread, which ends with its caller; all else outlives what it began in */
    gint64 limit_ns;  /* the earliest end of it and of those that it is in */
} Open;

WeftSliceLane *
weft_slice_lane_of(WeftStackThread *thread)
{
    if (thread->lane == NULL)
        thread->lane =
            g_memdup2(&(WeftSliceLane){thread, g_array_new(FALSE, FALSE, sizeof(Open))}, sizeof *thread->lane);
    return thread->lane;
}

void
weft_slice_lane_free(WeftSliceLane *self)
{
    g_array_unref(self->open);
    g_clear_pointer(&self->others, g_ptr_array_unref);
    g_free(self);
}

static Open *
get_open(const WeftSliceLane *self, guint level)
{
    return &g_array_index(self->open, Open, level);
}

static gint64
get_limit(const WeftSliceLane *self, guint depth)
{
    return depth > 0 ? get_open(self, depth - 1)->limit_ns : WEFT_SLICE_IS_OPEN;
}

static void
update_limits(WeftSliceLane *self, guint level)
{
    for (guint i = level; i < self->open->len; i++)
        get_open(self, i)->limit_ns = MIN(get_limit(self, i), get_open(self, i)->start.range.end_ns);
}

static void
forget(WeftSliceLane *self, guint level)
{
    g_array_remove_index(self->open, level);
    update_limits(self, level);
}

static void
leave(WeftSliceLane *self, WeftStackPass *pass, guint level, gint64 time_ns)
{
    WeftFrameStack *stack = weft_stack_thread_edit(pass, self->thread, time_ns);
    const Open *open = get_open(self, level);

    if (!open->is_call) {
        weft_frame_stack_leave_state(stack, open->token, time_ns);
    } else {
        weft_frame_stack_leave_native(stack, open->token, time_ns);
        for (guint i = self->open->len - 1; i > level; i--) {
            if (get_open(self, i)->is_call) {
                self->cut_names[self->n_cut++ % G_N_ELEMENTS(self->cut_names)] = get_open(self, i)->start.name;
                forget(self, i);
            }
        }
    }
    forget(self, level);
}

void
weft_slice_lane_advance(WeftSliceLane *self, WeftStackPass *pass, gint64 time_ns)
{
    time_ns = MIN(time_ns, WEFT_SLICE_IS_OPEN - 1);
    for (gint64 end_ns; (end_ns = get_limit(self, self->open->len)) <= time_ns;) {
        guint level = self->open->len - 1;

        while (get_open(self, level)->start.range.end_ns != end_ns)
            level--;
        leave(self, pass, level, end_ns);
    }
}

void
weft_slice_lane_start(WeftSliceLane *self, WeftStackPass *pass, WeftSliceStart start)
{
    gint64 time_ns = start.range.start_ns;

    weft_slice_lane_advance(self, pass, time_ns);
    if (self->open->len == MAX_DEPTH) {
        self->n_too_deep += start.range.end_ns == WEFT_SLICE_IS_OPEN;
        pass->report.n_without_room++;
        return;
    }

    gboolean is_call =
        start.range.end_ns == WEFT_SLICE_IS_OPEN && (self->thread->record.roles & WEFT_STACK_OF_TRACK) == 0;
    Open open = {
        start, {TOKEN_MARK | pass->n_slices++}, is_call, MIN(get_limit(self, self->open->len), start.range.end_ns)};

    g_array_append_val(self->open, open);
    weft_frame_stack_enter(weft_stack_thread_edit(pass, self->thread, time_ns),
                           is_call ? WEFT_SOURCE_NATIVE : WEFT_SOURCE_STATES, start.function, open.token, time_ns);
}

/* The level of the innermost begin called @name, which any is if that is 0; or -1. */
static int
find_begin(const WeftSliceLane *self, guint32 name)
{
    int level = (int)self->open->len - 1;

    while (level >= 0 && (get_open(self, (guint)level)->start.range.end_ns != WEFT_SLICE_IS_OPEN ||
                          (name != 0 && get_open(self, (guint)level)->start.name != name)))
        level--;
    return level;
}

static gboolean
take_cut_name(WeftSliceLane *self, guint32 name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(self->cut_names) && name != 0; i++) {
        if (self->cut_names[i] == name) {
            self->cut_names[i] = 0;
            return TRUE;
        }
    }
    return FALSE;
}

static void
leave_ended(WeftSliceLane *self, WeftStackPass *pass, gint64 time_ns)
{
    while (self->open->len > 0 && get_open(self, self->open->len - 1)->start.range.end_ns <= time_ns)
        leave(self, pass, self->open->len - 1, time_ns);
}

/* It stays until time has passed, since the ends of one time may come in any order. */
static void
end_level(WeftSliceLane *self, WeftStackPass *pass, guint level, gint64 time_ns)
{
    get_open(self, level)->start.range.end_ns = time_ns;
    update_limits(self, level);
    leave_ended(self, pass, time_ns);
}

/* Whether a thread's end that matches no name belongs to a begin that was lost, rather than to the innermost. */
static gboolean
has_lost_begin(const WeftSliceLane *self, const WeftStackPass *pass)
{
    const Open *innermost = self->open->len > 0 ? get_open(self, self->open->len - 1) : NULL;

    return innermost != NULL && innermost->is_call && innermost->start.range.start_ns < pass->slices_lost_ns;
}

static void
leave_lost(WeftSliceLane *self, WeftStackPass *pass, guint32 function, gint64 time_ns)
{
    WeftFrameStack *stack = weft_stack_thread_edit(pass, self->thread, time_ns);

    weft_frame_stack_note_loss(stack, time_ns);
    weft_frame_stack_leave_unseen(stack, function, time_ns);
}

void
weft_slice_lane_end(WeftSliceLane *self, WeftStackPass *pass, WeftSliceStart end)
{
    gint64 time_ns = end.range.start_ns;

    /* What ends at this very time may be around the slice as well as in it. */
    weft_slice_lane_advance(self, pass, time_ns - 1);
    leave_ended(self, pass, time_ns);

    int level = find_begin(self, end.name);

    if (self->n_too_deep > 0)
        self->n_too_deep--;
    else if (level < 0 && take_cut_name(self, end.name))
        return;
    else if (level < 0 && end.name != 0 && has_lost_begin(self, pass))
        leave_lost(self, pass, end.function, time_ns);
    else if (level >= 0 || (level = find_begin(self, 0)) >= 0)
        end_level(self, pass, (guint)level, time_ns);
    else if (end.name != 0 && self->open->len == 0 && self->n_unseen_entries++ < MAX_UNSEEN_ENTRIES)
        weft_frame_stack_leave_unseen(weft_stack_thread_edit(pass, self->thread, time_ns), end.function, time_ns);
    else
        pass->report.n_without_begin++;
}

/* Branch records share their times. Each gets one of its own, so that a call's cycles are a difference of two totals.
 */
gint64
weft_slice_lane_add_cycles(WeftSliceLane *self, WeftStackPass *pass, guint64 cycles, gint64 time_ns)
{
    WeftHistoryWriter *history = weft_results_writer_get_history(pass->out);
    WeftStackThreadRecord *record = &self->thread->record;

    if (record->cycles == WEFT_ATTRIBUTE_ROOT)
        record->cycles = weft_history_writer_add(history, record->folder, "cycles", WEFT_STACK_TYPE_CYCLES);
    else
        time_ns = MAX(time_ns, weft_frame_stack_get_time(self->thread->stack) + 1);
    self->cycles += cycles;
    weft_history_writer_set(history, record->cycles, time_ns, self->cycles);
    return time_ns;
}

WeftSliceLane *
weft_slice_lane_find_room(WeftSliceLane *self, WeftStackPass *pass, WeftRange range, gboolean wants_empty)
{
    guint n_others = self->others != NULL ? self->others->len : 0;
    WeftSliceLane *best = NULL;
    gint64 best_start_ns = G_MININT64;

    for (guint i = 0; i <= n_others && !(wants_empty && best != NULL); i++) {
        WeftSliceLane *lane = i == 0 ? self : self->others->pdata[i - 1];

        weft_slice_lane_advance(lane, pass, range.start_ns);

        guint depth = lane->open->len;
        gint64 start_ns = depth > 0 ? get_open(lane, depth - 1)->start.range.start_ns : G_MININT64;

        if ((wants_empty ? depth == 0 : range.end_ns <= get_limit(lane, depth)) &&
            (best == NULL || start_ns > best_start_ns)) {
            best = lane;
            best_start_ns = start_ns;
        }
    }
    if (best == NULL && n_others < MAX_LANES) {
        best = weft_slice_lane_of(weft_stack_threads_add_beside(pass, self->thread, 0, range.start_ns));
        self->others = self->others != NULL ? self->others : g_ptr_array_new();
        g_ptr_array_add(self->others, best);
    }
    pass->report.n_without_room += best == NULL;
    return best;
}

void
weft_slice_lane_mark(WeftSliceLane *self, WeftStackPass *pass, WeftSliceStart instant)
{
    gint64 time_ns = instant.range.start_ns;

    if (self->instants == NULL)
        self->instants =
            weft_slice_lane_of(weft_stack_threads_add_beside(pass, self->thread, WEFT_STACK_OF_INSTANTS, time_ns));
    weft_frame_stack_enter(self->instants->thread->stack, WEFT_SOURCE_STATES, instant.function, (WeftFrameToken){0},
                           time_ns);
    weft_frame_stack_leave_state(self->instants->thread->stack, (WeftFrameToken){0}, time_ns);
}
