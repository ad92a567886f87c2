/* turns.h: whose event is next when traces are merged by time. Ties go to the earlier trace. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 time_ns; /* of the trace's next event */
    guint trace;
} WeftTurn;

/* A binary heap, so the first is next. Its owner gives it room for a turn a trace. */
typedef struct {
    WeftTurn *heap;
    guint count;
} WeftTurns;

void weft_turns_add(WeftTurns *self, WeftTurn turn);

/* The first trace has moved on to an event at @time_ns. */
void weft_turns_postpone_first(WeftTurns *self, gint64 time_ns);
void weft_turns_remove_first(WeftTurns *self);

/* The first trace keeps its turn for its events before this time. */
gint64 weft_turns_get_end_of_first(const WeftTurns *self);
