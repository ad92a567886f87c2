/* story.h: a few kernel events made by hand, and what the kernel analysis makes of them. */
#pragma once

#include "hand-trace.h"
#include "kernel/kernel-results.h"
#include "testing.h"

#define LTTNG_ON_6_1 "domain=kernel tracer_major=2 tracer_minor=13 kernel_release=6.1.0"

/* Values of prev_state on current kernels. */
enum {
    RUNNABLE = 0,
    SLEEPING = 1,
    UNINTERRUPTIBLE = 2,
    DEAD = 16,
    PREEMPTED = 256,
};

void add_switch(WeftHandTrace *trace, gint64 time_ns, int cpu, int prev_tid, int prev_state, int next_tid);

/* A waking, wakeup, exit or other event about @tid. */
void add_about(WeftHandTrace *trace, gint64 time_ns, int cpu, const char *name, int tid);
void add_fork(WeftHandTrace *trace, gint64 time_ns, int cpu, int parent_tid, int child_tid, int child_pid);

/* Ends the trace with an event that means nothing, and analyses it. */
WeftResults *finish_story(WeftHandTrace *trace, gint64 end_ns);

/* Asserts that the attribute at @path reads as @expected: "10 user, 20 blocked:read, 30". */
#define assert_history(results, path, expected)                                                                        \
    G_STMT_START                                                                                                       \
    {                                                                                                                  \
        g_autofree char *history_ = describe_history(results, path);                                                   \
        assert_string_equal(history_, expected);                                                                       \
    }                                                                                                                  \
    G_STMT_END

char *describe_history(const WeftResults *results, const char *path);

/* The last wake-up of the latest thread with @tid, or NULL. */
const WeftLink *find_wake_up(const WeftResults *results, int tid);

/* The latest thread with @tid. */
WeftThreadNumber find_thread(const WeftResults *results, int tid);
