/* slice-lane.h: the open slices of one stack. Complete slices know their ends, and are closed when time has passed. */
#pragma once

#include "stack-pass.h"

#define WEFT_SLICE_IS_OPEN G_MAXINT64

typedef struct {
    guint32 function;
    guint32 name;    /* in the results' strings */
    WeftRange range; /* it ends at WEFT_SLICE_IS_OPEN if an event is to end it */
} WeftSliceStart;

struct WeftSliceLane {
    WeftStackThread *thread;
    GArray *open;
    guint n_too_deep;       /* open beyond those */
    guint n_unseen_entries; /* of calls that began before the trace */
    guint32 cut_names[8];   /* of slices that were cut short, and whose ends may yet come */
    guint n_cut;
    guint64 cycles;

    /* Of the first lane of a thread or a track. */
    GPtrArray *others; /* for what does not nest; or NULL */
    WeftSliceLane *instants;
};

/* It is made if need be, and belongs to @thread. */
WeftSliceLane *weft_slice_lane_of(WeftStackThread *thread);
void weft_slice_lane_free(WeftSliceLane *self);

/* Closes the complete slices that end by @time_ns. */
void weft_slice_lane_advance(WeftSliceLane *self, WeftStackPass *pass, gint64 time_ns);

void weft_slice_lane_start(WeftSliceLane *self, WeftStackPass *pass, WeftSliceStart start);

/* @end starts when the slice ends, and has the name 0 if it gives none. */
void weft_slice_lane_end(WeftSliceLane *self, WeftStackPass *pass, WeftSliceStart end);

/* The thread has spent @cycles more by @time_ns. Returns the time at which its next change is to be made. */
gint64 weft_slice_lane_add_cycles(WeftSliceLane *self, WeftStackPass *pass, guint64 cycles, gint64 time_ns);

/* Of @self and its others, the one where @range nests deepest; or with @wants_empty, one with nothing open. One is
 * added if need be. NULL if there are too many. */
WeftSliceLane *weft_slice_lane_find_room(WeftSliceLane *self, WeftStackPass *pass, WeftRange range,
                                         gboolean wants_empty);

/* Marks the start of @instant, on the row of instants that goes with @self. */
void weft_slice_lane_mark(WeftSliceLane *self, WeftStackPass *pass, WeftSliceStart instant);
