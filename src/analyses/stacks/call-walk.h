/* call-walk.h: goes through the calls of one thread in a range as they happened, entering and leaving each. */
#pragma once

#include "stack-set.h"
#include "table.h"

#include <gio/gio.h>

typedef struct {
    const WeftStackPart *part;
    const WeftStackThreadRecord *record;
} WeftCallingThread;

/* Where the kernel's state is not known, time is neither on nor off the CPU. */
typedef struct {
    gint64 wall_ns;
    gint64 cpu_ns;
    gint64 off_cpu_ns;
    gint64 system_ns; /* in system calls, in interrupts or off the CPU */
} WeftCallTimes;

typedef struct WeftCall WeftCall;

struct WeftCall {
    const WeftFunction *function; /* NULL for a frame of the kernel, which has the next two */
    const char *name;             /* a system call's, or a state's in brackets */
    WeftLook look;
    const WeftCall *caller; /* or NULL */
    guint depth;            /* from 1 */
    WeftRange range;        /* all of it; for a frame of the kernel, once it is left, and within the walk's range */
    guint flags;            /* WeftFrameFlags */

    /* Within the walk's range; set when it is left. */
    WeftCallTimes total;
    WeftCallTimes own; /* less its callees' */

    /* Its own, if the walk counts them; and the time on a CPU for which it could not. */
    double cycles;
    gint64 uncounted_ns;
};

typedef enum {
    WEFT_WALK_END,
    WEFT_WALK_ENTER,
    WEFT_WALK_LEAVE,
} WeftWalkStep;

typedef struct {
    WeftRange range;
    gboolean enters_kernel;    /* a system call is then a callee, and so is a wait or an interrupt, in it or not */
    GCancellable *cancellable; /* ends the walk early; or NULL */
    gboolean counts_cycles;    /* by the thread's own counter, or else by the frequencies of its CPUs */
} WeftWalkSetup;

typedef struct WeftCallWalk WeftCallWalk;

WeftCallWalk *weft_call_walk_new(WeftCallingThread thread, WeftWalkSetup setup);
void weft_call_walk_free(WeftCallWalk *self);

guint weft_call_walk_get_max_depth(const WeftCallWalk *self);

/* @call and its callers are borrowed until the next step. */
WeftWalkStep weft_call_walk_next(WeftCallWalk *self, const WeftCall **call);

/* To a call that has just been left, on its row of the flame chart. */
WeftLead weft_call_walk_get_lead(const WeftCallWalk *self, const WeftCall *call);

static inline gboolean
weft_call_has_both_ends(const WeftCall *self)
{
    return (self->flags & (WEFT_FRAME_NO_ENTRY | WEFT_FRAME_NO_EXIT)) == 0;
}

/* Whether a call that has been left was seen to begin and end, within the walk's range. */
static inline gboolean
weft_call_is_whole(const WeftCall *self)
{
    return weft_call_has_both_ends(self) && self->total.wall_ns == self->range.end_ns - self->range.start_ns;
}

/* FALSE for the rest of a call whose beginning is also in @range. */
static inline gboolean
weft_call_counts(const WeftCall *self, WeftRange range)
{
    return (self->flags & WEFT_FRAME_CONTINUED) == 0 || self->range.start_ns <= range.start_ns;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCallWalk, weft_call_walk_free)
