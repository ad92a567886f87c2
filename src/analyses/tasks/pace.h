/* pace.h: the wait that sets a thread's pace, such as its clock_nanosleep. What lies between two of them is a job. */
#pragma once

#include "releases.h"

typedef struct {
    guint32 call;         /* in the kernel analysis's strings; 0 for a wait in no recorded system call */
    gboolean is_timed;    /* only the waits that a timer ends count */
    gboolean is_any_call; /* so does a call that returns at once, as after an overrun */
    gint64 period_ns;     /* or 0 if the waits are not regular */
} WeftPace;

/* FALSE if @thread waited less than twice. It reads only some thousands of waits. */
gboolean weft_pace_find(const WeftKernelResults *kernel, const WeftReleases *releases, WeftThreadNumber thread,
                        WeftPace *pace);

/* Of WeftRange: each rest of @thread between two jobs, from the entry of the call to its exit; or, where calls were not
 * recorded, its time off the CPU. The last ends at G_MAXINT64 if the thread never came back. */
GArray *weft_pace_dup_rests(const WeftPace *self, const WeftKernelResults *kernel, const WeftReleases *releases,
                            WeftThreadNumber thread);

/* The median gap between @times, an array of gint64; 0 if they are too few, or if too many gaps are far from it. */
gint64 weft_times_find_period(const GArray *times);
