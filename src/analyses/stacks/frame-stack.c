#include "frame-stack.h"

#include "stack-schema.h"

/* Their exits name no function. */
#define BLIND_SOURCES (1u << WEFT_SOURCE_NATIVE_FAST | 1u << WEFT_SOURCE_PYTHON)

typedef struct {
    WeftFrameToken token;
    gint64 start_ns;
    guint32 function;
    guint flags;
    WeftFrameSource source;
} Frame;

struct WeftFrameStack {
    WeftHistoryWriter *history;
    WeftAttribute folder;
    GArray *levels;
    GArray *frames; /* by level; one stays after it has closed, for the next to differ from */
    guint depth;
    guint n_outer_levels; /* added before the first, for callers that only their exits told of */
    gint64 start_ns;
    gint64 now_ns;
    gboolean has_lost;
    GHashTable *skipped; /* a set of the functions that a jump has cut short; or NULL */
};

WeftFrameStack *
weft_frame_stack_new(WeftHistoryWriter *history, WeftAttribute folder, gint64 start_ns)
{
    WeftFrameStack *self = g_new(WeftFrameStack, 1);

    *self = (WeftFrameStack){history,
                             folder,
                             g_array_new(FALSE, FALSE, sizeof(WeftAttribute)),
                             g_array_new(FALSE, FALSE, sizeof(Frame)),
                             .start_ns = start_ns,
                             .now_ns = start_ns};
    return self;
}

void
weft_frame_stack_free(WeftFrameStack *self)
{
    g_array_unref(self->levels);
    g_array_unref(self->frames);
    g_clear_pointer(&self->skipped, g_hash_table_unref);
    g_free(self);
}

static Frame *
get_frame(const WeftFrameStack *self, guint level)
{
    return &g_array_index(self->frames, Frame, level);
}

static void
set_level(WeftFrameStack *self, guint level, gint64 time_ns, guint64 value)
{
    weft_history_writer_set(self->history, g_array_index(self->levels, WeftAttribute, level), time_ns, value);
}

static void
insert_level(WeftFrameStack *self, guint level)
{
    char name[16];
    Frame none = {{0}};

    g_snprintf(name, sizeof name, "%d", (int)level - (int)self->n_outer_levels);

    WeftAttribute attribute = weft_history_writer_add(self->history, self->folder, name, 0);

    g_array_insert_val(self->levels, level, attribute);
    g_array_insert_val(self->frames, level, none);
}

static void
push(WeftFrameStack *self, Frame frame)
{
    if (self->depth == self->levels->len)
        insert_level(self, self->depth);

    Frame *slot = get_frame(self, self->depth);

    frame.flags &= ~(guint)WEFT_FRAME_ODD;
    if (slot->function == frame.function && (slot->flags & WEFT_FRAME_ODD) == 0)
        frame.flags |= WEFT_FRAME_ODD;
    *slot = frame;
    set_level(self, self->depth++, frame.start_ns, weft_frame_value(frame.function, frame.flags));
}

/* A call lasts at least a nanosecond, or a coarse clock would lose it. */
static void
pop(WeftFrameStack *self, guint flags)
{
    const Frame *frame = get_frame(self, --self->depth);

    self->now_ns = MAX(self->now_ns, frame->start_ns + 1);
    if (flags != 0)
        set_level(self, self->depth, frame->start_ns, weft_frame_value(frame->function, frame->flags | flags));
    set_level(self, self->depth, self->now_ns, WEFT_STATE_NONE);
}

/* Cuts short every frame from @level on. Returns those that are not of @sources, innermost first, or NULL. */
static GArray *
cut(WeftFrameStack *self, guint level, guint sources)
{
    GArray *survivors = NULL;

    while (self->depth > level) {
        const Frame *frame = get_frame(self, self->depth - 1);

        if ((sources >> frame->source & 1) == 0) {
            survivors = survivors != NULL ? survivors : g_array_new(FALSE, FALSE, sizeof(Frame));
            g_array_append_vals(survivors, frame, 1);
        }
        pop(self, WEFT_FRAME_NO_EXIT);
    }
    return survivors;
}

/* Takes what cut() returned. */
static void
resume(WeftFrameStack *self, GArray *survivors)
{
    if (survivors == NULL)
        return;
    for (guint i = survivors->len; i-- > 0;) {
        Frame frame = g_array_index(survivors, Frame, i);

        frame.start_ns = self->now_ns;
        frame.flags = WEFT_FRAME_NO_ENTRY | WEFT_FRAME_CONTINUED;
        push(self, frame);
    }
    g_array_unref(survivors);
}

static void
advance(WeftFrameStack *self, gint64 time_ns)
{
    self->now_ns = MAX(self->now_ns, time_ns);
}

void
weft_frame_stack_enter(WeftFrameStack *self, WeftFrameSource source, guint32 function, WeftFrameToken token,
                       gint64 time_ns)
{
    advance(self, time_ns);
    push(self, (Frame){token, self->now_ns, function, 0, source});
}

static void
leave_level(WeftFrameStack *self, guint level, gint64 time_ns)
{
    advance(self, time_ns);

    WeftFrameSource source = get_frame(self, level)->source;
    GArray *survivors = cut(self, level + 1, source != WEFT_SOURCE_STATES ? 1u << source : 0);

    pop(self, 0);
    resume(self, survivors);
}

void
weft_frame_stack_leave(WeftFrameStack *self, WeftFrameSource source, gint64 time_ns)
{
    for (guint level = self->depth; level-- > 0;) {
        if (get_frame(self, level)->source == source) {
            leave_level(self, level, time_ns);
            return;
        }
    }
}

/* The depth if there is none. After a longjmp within a recursion, only the call site tells which frame is left. */
static inline guint
find_match(const WeftFrameStack *self, WeftFrameSource source, WeftFrameToken token)
{
    guint innermost = self->depth;

    for (guint level = self->depth; level-- > 0;) {
        const Frame *frame = get_frame(self, level);

        if (frame->source != source || frame->token.address != token.address)
            continue;
        if (frame->token.call_site == token.call_site)
            return level;
        innermost = innermost == self->depth ? level : innermost;
    }
    return innermost;
}

static void
note_skipped(WeftFrameStack *self, guint32 function)
{
    if (self->skipped == NULL)
        self->skipped = g_hash_table_new(NULL, NULL);
    g_hash_table_add(self->skipped, GUINT_TO_POINTER(function));
}

gboolean
weft_frame_stack_leave_native(WeftFrameStack *self, WeftFrameToken token, gint64 time_ns)
{
    guint level = find_match(self, WEFT_SOURCE_NATIVE, token);

    if (level == self->depth)
        return FALSE;
    for (guint above = level + 1; above < self->depth; above++)
        note_skipped(self, get_frame(self, above)->function);
    leave_level(self, level, time_ns);
    return TRUE;
}

void
weft_frame_stack_leave_state(WeftFrameStack *self, WeftFrameToken token, gint64 time_ns)
{
    guint level = find_match(self, WEFT_SOURCE_STATES, token);

    if (level < self->depth)
        leave_level(self, level, time_ns);
}

void
weft_frame_stack_add_leaf(WeftFrameStack *self, guint32 function, WeftRange range)
{
    range.start_ns = MAX(range.start_ns, self->now_ns);
    if (self->depth == 0 || weft_range_is_empty(range))
        return;
    if (self->depth == self->levels->len)
        insert_level(self, self->depth);
    set_level(self, self->depth, range.start_ns,
              weft_state_value(WEFT_STATE_LEAF, weft_detail_of(weft_frame_value(function, 0))));
    set_level(self, self->depth, range.end_ns, WEFT_STATE_NONE);
    self->now_ns = range.end_ns;
}

/* After a loss, the likely cause is that its entry was lost; for a function that a jump has skipped, that a coroutine
 * was resumed in it. Otherwise it encloses all that was seen so far. */
void
weft_frame_stack_leave_unseen(WeftFrameStack *self, guint32 function, gint64 time_ns)
{
    Frame frame = {{0}, self->now_ns, function, WEFT_FRAME_NO_ENTRY, WEFT_SOURCE_NATIVE};
    GArray *survivors = NULL;

    advance(self, time_ns);
    if (!self->has_lost &&
        (self->skipped == NULL || !g_hash_table_contains(self->skipped, GUINT_TO_POINTER(function)))) {
        survivors = cut(self, 0, 1u << WEFT_SOURCE_NATIVE);
        self->n_outer_levels++;
        insert_level(self, 0);
        frame.start_ns = self->start_ns;
    }
    push(self, frame);
    pop(self, 0);
    resume(self, survivors);
}

/* The depth if there is none. */
static guint
find_blind_level(const WeftFrameStack *self)
{
    guint level = 0;

    while (level < self->depth && (BLIND_SOURCES >> get_frame(self, level)->source & 1) == 0)
        level++;
    return level;
}

gboolean
weft_frame_stack_outlasts_loss(const WeftFrameStack *self)
{
    return find_blind_level(self) == self->depth;
}

/* Where exits name no function, nothing tells how deep the stack is afterwards. */
void
weft_frame_stack_note_loss(WeftFrameStack *self, gint64 time_ns)
{
    self->has_lost = TRUE;
    if (!weft_frame_stack_outlasts_loss(self)) {
        advance(self, time_ns);
        resume(self, cut(self, find_blind_level(self), BLIND_SOURCES));
    }
}

void
weft_frame_stack_close(WeftFrameStack *self, gint64 time_ns)
{
    advance(self, time_ns);
    while (self->depth > 0)
        pop(self, WEFT_FRAME_NO_EXIT);
    for (guint i = 0; i < self->levels->len; i++)
        weft_history_writer_close(self->history, g_array_index(self->levels, WeftAttribute, i), self->now_ns);
}

gint64
weft_frame_stack_get_time(const WeftFrameStack *self)
{
    return self->now_ns;
}

const GArray *
weft_frame_stack_get_levels(const WeftFrameStack *self)
{
    return self->levels;
}
