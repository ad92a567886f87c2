/* pace.h: the wait that sets a thread's pace, such as its clock_nanosleep. What lies between two of them is a job. */
#pragma once

#include "releases.h"

typedef struct {
    guint32 call;         /* in the kernel analysis's strings; 0 for a wait in no recorded system call */
    gboolean is_timed;    /* only the waits that a timer ends count */
    gboolean is_any_call; /* so does a call that returns at once, as after an overrun */
    guint calls_a_job;    /* of that name, the rest included; 0 if that is not steady */
    gint64 period_ns;     /* or 0 if the waits are not regular */
    gint64 min_wait_ns;   /* of a usual rest; jobs have shorter waits of the same kind inside. Or 0. */
} WeftPace;

/* FALSE if @thread waited less than twice. It reads only some thousands of waits. */
gboolean weft_pace_find(const WeftKernelResults *kernel, const WeftReleases *releases, WeftThreadNumber thread,
                        WeftPace *pace);

/* rests.c */

/* Of WeftRange: each rest of @thread between two jobs, from the entry of the call to its exit; or, where calls were not
 * recorded, its time off the CPU. The last ends at G_MAXINT64 if the thread was never woken from it. */
GArray *weft_pace_dup_rests(const WeftPace *self, const WeftKernelResults *kernel, const WeftReleases *releases,
                            WeftThreadNumber thread);

static inline gboolean
weft_interval_is_in(WeftInterval self, guint states)
{
    return (states >> weft_state_of(self.value) & 1) != 0;
}

/* The call that a thread in the state @self is in, or 0; it was in @call before. */
static inline guint32
weft_interval_get_call(WeftInterval self, guint32 call)
{
    if (weft_interval_is_in(self, WEFT_STATES_HELD_UP | WEFT_STATES_UNCERTAIN))
        return call;
    return weft_interval_is_in(self, 1u << WEFT_STATE_SYSCALL | WEFT_STATES_BLOCKED)
               ? (guint32)weft_detail_of(self.value)
               : 0;
}
