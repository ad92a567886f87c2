/* call-walk.h: goes through the calls of one thread in a range as they happened, entering and leaving each. */
#pragma once

#include "stack-set.h"

typedef struct {
    gint64 wall_ns;
    gint64 cpu_ns;
    gint64 system_ns; /* in system calls, in interrupts or off the CPU */
} WeftCallTimes;

typedef struct {
    const WeftFunction *function;
    WeftRange range; /* all of it */
    guint flags;     /* WeftFrameFlags */

    /* Within the walk's range; set when it is left. */
    WeftCallTimes total;
    WeftCallTimes own; /* less its callees' */
} WeftCall;

typedef enum {
    WEFT_WALK_END,
    WEFT_WALK_ENTER,
    WEFT_WALK_LEAVE,
} WeftWalkStep;

typedef struct WeftCallWalk WeftCallWalk;

WeftCallWalk *weft_call_walk_new(const WeftStackPart *part, const WeftStackThreadRecord *thread, WeftRange range);
void weft_call_walk_free(WeftCallWalk *self);

/* @call is borrowed until the next step. */
WeftWalkStep weft_call_walk_next(WeftCallWalk *self, const WeftCall **call);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCallWalk, weft_call_walk_free)
