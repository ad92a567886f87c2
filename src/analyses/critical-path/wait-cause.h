/* wait-cause.h: what ended a wait, and what sent a packet. */
#pragma once

#include "network/packets.h"
#include "path.h"

typedef struct {
    GArray *hosts; /* of WeftKernelResults */
    WeftPackets *packets;
} WeftCauseSources;

/* An instant on a CPU. */
typedef struct {
    const WeftKernelResults *kernel;
    guint cpu;
    gint64 time_ns;
} WeftCpuInstant;

typedef struct {
    WeftPathState state; /* WEFT_PATH_RUNNING where a thread did it */
    gint64 time_ns;
    WeftThreadId thread;
    const char *handler;
    WeftCpuInstant sending; /* of the packet, if there was one and that is known; else its kernel is NULL */
} WeftWaitCause;

/* For a @wait of @thread. One that was taken up again has the cause of the next, unless that is after @limit_ns. */
WeftWaitCause weft_wait_cause_find(const WeftCauseSources *sources, const WeftKernelResults *kernel,
                                   WeftThreadNumber thread, WeftInterval wait, gint64 limit_ns);

WeftWaitCause weft_wait_cause_of_sending(const WeftCauseSources *sources, WeftCpuInstant sending);
