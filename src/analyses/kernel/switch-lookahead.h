/* switch-lookahead.h: finds a CPU's next switch, which tells who is running there now. */
#pragma once

#include "kernel-class.h"

typedef struct {
    gint64 time_ns;
    gint64 prev_tid;
} WeftSwitch;

/* For one trace. It remembers which CPUs switch in which chunks, so that no chunk is searched in vain twice. */
typedef struct WeftLookahead WeftLookahead;

/* @classes has a WeftKernelClass for each class of the store, and grows with it. */
WeftLookahead *weft_lookahead_new(const GArray *classes);
void weft_lookahead_free(WeftLookahead *self);

/* The first switch on @cpu from event @index of @chunk on, as far as @store goes. */
gboolean weft_lookahead_find(WeftLookahead *self, const WeftStore *store, guint chunk, guint index, guint cpu,
                             WeftSwitch *found);

/* A trace that does not number its CPUs has one. */
static inline guint64
weft_chunk_get_cpu_or_zero(const WeftChunk *chunk, guint index)
{
    gint64 cpu = weft_column_get_signed(&chunk->cpus, index);

    return (guint64)MAX(cpu, 0);
}
