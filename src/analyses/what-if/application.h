/* application.h: which of a host's threads a what-if is about. */
#pragma once

#include "kernel/kernel-results.h"

typedef struct {
    GArray *threads; /* of WeftThreadNumber, by tid: those that ran */
    gint64 running_ns;
    gint64 others_ns; /* that the rest ran */
} WeftModelledThreads;

/* The processes that @programs lists by name or pid, or all for "*", with what they start. For "" it is the busy
 * families: processes from before the trace with all that they start, which ran a tenth as long as the busiest. */
WeftModelledThreads weft_application_choose(const WeftKernelResults *kernel, const char *programs, WeftRange range);
void weft_application_clear(WeftModelledThreads *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftModelledThreads, weft_application_clear)
