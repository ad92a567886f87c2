/* thread-patterns.h: the runs of events that repeat in a thread, as suggestions of what its job is. */
#pragma once

#include "kernel/kernel-results.h"

typedef struct {
    char *events; /* their names, with arrows between; not yet printable */
    char *start;  /* filters for the first and the last; "" where the thread's rests do better */
    char *end;
    guint count; /* in the part of the thread's life that was read */
} WeftThreadPattern;

/* The likeliest first. It reads about @max_events of the thread's events, from its first wake-up in @range on. */
GArray *weft_thread_patterns_find(const WeftExperiment *experiment, const WeftKernelResults *kernel,
                                  WeftThreadNumber thread, WeftRange range, guint max_events,
                                  GCancellable *cancellable);
