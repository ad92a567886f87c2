/* trace-clock.h: which clock a trace's times are on, and what its file tells about the other clocks of that host. */
#pragma once

#include "store-writer.h"

typedef enum {
    WEFT_CLOCK_KIND_UNKNOWN, /* also ftrace's "local" and perf's default, which only resemble the monotonic one */
    WEFT_CLOCK_KIND_UPTIME,  /* from the start of a program or a recording */
    WEFT_CLOCK_KIND_MONOTONIC,
    WEFT_CLOCK_KIND_BOOT, /* CLOCK_BOOTTIME */
    WEFT_CLOCK_KIND_WALL, /* from the Unix epoch */
    WEFT_N_CLOCK_KINDS,
} WeftClockKind;

/* Starts zeroed. */
typedef struct {
    WeftClockKind kind;
    gboolean has_offset[WEFT_N_CLOCK_KINDS];
    gint64 offsets_ns[WEFT_N_CLOCK_KINDS]; /* add to a time of the trace to have it on that clock */
    gboolean is_stated;                    /* of a store: by its reader, in this form */
} WeftTraceClock;

/* At the trace's @time_ns, the clock @other read @other_ns. The first word on each clock counts. */
void weft_trace_clock_relate(WeftTraceClock *self, gint64 time_ns, WeftClockKind other, gint64 other_ns);

/* As weft_store_writer_new(), but @clock takes the place of all that @info says about clocks other than has_clock. */
WeftStoreWriter *weft_trace_clock_start_store(const WeftTraceClock *clock, WeftBlockWriter *out,
                                              const WeftTraceInfo *info, const char *const *environment,
                                              GError **error);

/* What the reader of @store stated, or what its other facts imply. */
WeftTraceClock weft_trace_clock_of_store(const WeftStore *store);
