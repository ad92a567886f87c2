/* process-tree.h: arranges threads under their processes and processes under their parents. */
#pragma once

#include "kernel-results.h"

typedef struct {
    WeftThreadNumber thread;
    WeftThreadNumber parent; /* WEFT_NOBODY at the top */
} WeftTreeEntry;

/* Of WeftTreeEntry: every thread once, each directly before its descendants. Under a process its own threads come
 * first. Of siblings, those older than the trace come busiest first, and then the others as they were born. */
GArray *weft_process_tree_list(const WeftKernelResults *kernel);

/* For each thread, the place of its process among all by time on CPUs, the busiest first. */
guint32 *weft_process_tree_dup_ranks(const WeftKernelResults *kernel);
