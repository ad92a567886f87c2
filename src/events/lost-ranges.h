/* lost-ranges.h: when events of a store may be missing. */
#pragma once

#include "store.h"

#define WEFT_ALL_CPUS G_MAXUINT64

static inline guint64
weft_cpu_bit(int cpu)
{
    return cpu == WEFT_NO_CPU ? WEFT_ALL_CPUS : G_GUINT64_CONSTANT(1) << (guint)cpu % 64;
}

/* Adds the times of its losses to @ranges, a set as in range-set.h. A buffer that only starts late, as most of a
 * snapshot's do, counts if its CPU is among @cpus. */
void weft_store_add_lost_ranges(const WeftStore *self, gint64 shift_ns, guint64 cpus, GArray *ranges);
