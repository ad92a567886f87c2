/* typed-trace.h: a CTF trace on disk, from a few events typed out, for tests that go through the loader. */
#pragma once

/* Writes the folder @path. @environment is like "domain=kernel hostname=box", and @events like
 * "10 open fd=3 name=log context.vtid=7; 20@1 close", where 1 is a CPU other than 0. A value is an integer if it reads
 * as one, and else a string. */
void weft_typed_trace_write(const char *path, const char *environment, const char *events);

/* Likewise a kernel trace, in which "1>2" is a switch where thread 1 sleeps and 2 runs, "1|2" one where 1 is preempted,
 * "1#2" one where it waits uninterruptibly, "!1" a wake-up, "(read" and "read)" the entry and exit of a call. Thread N
 * is called tN; from 10 on it has the real-time priority N. */
void weft_typed_story_write(const char *path, const char *events);

#define WEFT_TYPED_KERNEL "domain=kernel tracer_name=lttng-modules tracer_major=2 tracer_minor=13 kernel_release=6.1.0"
#define WEFT_TYPED_USER "domain=ust tracer_name=lttng-ust"

/* What follows an event's time, for a switch in which @prev goes to sleep. */
#define WEFT_TYPED_SWITCH(prev, next)                                                                                  \
    " sched_switch prev_comm=t" #prev " prev_tid=" #prev " prev_prio=20 prev_state=1 next_comm=t" #next                \
    " next_tid=" #next " next_prio=20;"
