/* thread-index.h: finds a thread by its tid. */
#pragma once

#include "kernel-results.h"

typedef struct WeftThreadIndex WeftThreadIndex;

/* It borrows @kernels, a list of WeftKernelResults. Immutable. */
WeftThreadIndex *weft_thread_index_new(const GArray *kernels);
void weft_thread_index_free(WeftThreadIndex *self);

/* The last of @host to have taken @tid by @time_ns, or else the first; WEFT_NO_THREAD if none ever had it. */
WeftThreadId weft_thread_index_find(const WeftThreadIndex *self, guint host, gint32 tid, gint64 time_ns);
