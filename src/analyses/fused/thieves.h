/* thieves.h: adds up who took a thread's CPU. */
#pragma once

#include "layers.h"

typedef struct {
    WeftRunner runner;
    gint64 total_ns;
    gint64 hidden_ns; /* of that, while the thread's own kernel had it running */
    WeftRange longest;
    WeftRange latest;
} WeftThief;

/* Of WeftThief, the worst first: those of the time in @range that @thread ran, or was ready to. */
GArray *weft_thieves_list(const WeftLayers *layers, const WeftKernelResults *kernel, WeftThreadNumber thread,
                          WeftRange range);
