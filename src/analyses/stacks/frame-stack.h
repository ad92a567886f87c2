/* frame-stack.h: the open frames of one thread, from every source, written to a history as they close. */
#pragma once

#include "history-writer.h"

/* An exit only ever closes frames of its own source. */
typedef enum {
    WEFT_SOURCE_NATIVE, /* the one whose exits say which function they leave */
    WEFT_SOURCE_NATIVE_FAST,
    WEFT_SOURCE_PYTHON,
    WEFT_SOURCE_STATES, /* of an XML analysis: every frame has its exit, and ends no other */
    WEFT_N_SOURCES,
} WeftFrameSource;

/* What an exit knows its frame by. */
typedef struct {
    guint64 address;   /* of the function; or any number, for a frame that has none */
    guint64 call_site; /* or 0 */
} WeftFrameToken;

typedef struct WeftFrameStack WeftFrameStack;

/* Its levels go in @folder. Calls that were under way when it was first seen are shown from @start_ns. */
WeftFrameStack *weft_frame_stack_new(WeftHistoryWriter *history, WeftAttribute folder, gint64 start_ns);
void weft_frame_stack_free(WeftFrameStack *self);

void weft_frame_stack_enter(WeftFrameStack *self, WeftFrameSource source, guint32 function, WeftFrameToken token,
                            gint64 time_ns);

/* Leaves the innermost frame of @source, if there is one. */
void weft_frame_stack_leave(WeftFrameStack *self, WeftFrameSource source, gint64 time_ns);

/* Leaves the innermost native frame with @token, or else with its address, cutting short those that it called. FALSE if
 * there is none. */
gboolean weft_frame_stack_leave_native(WeftFrameStack *self, WeftFrameToken token, gint64 time_ns);

/* Leaves the frame of states that was entered with @token, if it is open. */
void weft_frame_stack_leave_state(WeftFrameStack *self, WeftFrameToken token, gint64 time_ns);

/* A system call of the innermost frame, if there is one. @range ends no later than the next change. */
void weft_frame_stack_add_leaf(WeftFrameStack *self, guint32 function, WeftRange range);

/* Leaves a native function that was not seen to be entered. */
void weft_frame_stack_leave_unseen(WeftFrameStack *self, guint32 function, gint64 time_ns);

/* Whether a loss would leave its frames as they are. */
gboolean weft_frame_stack_outlasts_loss(const WeftFrameStack *self);

/* Events may be missing here. */
void weft_frame_stack_note_loss(WeftFrameStack *self, gint64 time_ns);

/* Cuts every frame short and ends the levels. Only the two functions below may follow. */
void weft_frame_stack_close(WeftFrameStack *self, gint64 time_ns);

/* When it last changed. */
gint64 weft_frame_stack_get_time(const WeftFrameStack *self);

/* Of WeftAttribute, outermost first. */
const GArray *weft_frame_stack_get_levels(const WeftFrameStack *self);
