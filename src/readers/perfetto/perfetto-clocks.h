/* perfetto-clocks.h: brings times onto the trace's own clock, by the snapshots in which several were read at once. */
#pragma once

#include "protobuf.h"

enum {
    WEFT_PERFETTO_REALTIME = 1,
    WEFT_PERFETTO_MONOTONIC = 3,
    WEFT_PERFETTO_MONOTONIC_RAW = 5,
    WEFT_PERFETTO_BOOTTIME = 6,
};

/* One of those with ids from 64 to 127, which each sequence of packets defines for itself. */
typedef struct {
    guint32 id;
    gboolean is_incremental;
    guint64 unit_ns;
    guint64 ticks;
    guint64 offset_ns;
} WeftPerfettoOwnClock;

typedef struct WeftPerfettoClocks WeftPerfettoClocks;

WeftPerfettoClocks *weft_perfetto_clocks_new(void);
void weft_perfetto_clocks_free(WeftPerfettoClocks *self);

/* Every snapshot is added, and then they are settled, before any time is converted. */
void weft_perfetto_clocks_add(WeftPerfettoClocks *self, WeftProto snapshot);
void weft_perfetto_clocks_settle(WeftPerfettoClocks *self, WeftTraceClock *description);

/* When the recording began, or G_MININT64. */
gint64 weft_perfetto_clocks_get_start(const WeftPerfettoClocks *self);

/* Puts the sequence's clocks that are in @snapshot into @own, an array of WeftPerfettoOwnClock. */
void weft_perfetto_clocks_define(const WeftPerfettoClocks *self, GArray *own, WeftProto snapshot);

/* The clock 0 is the trace's. FALSE if no snapshot leads to that from @clock_id; @time_ns is then @ticks. */
gboolean weft_perfetto_clocks_convert(const WeftPerfettoClocks *self, GArray *own, guint64 clock_id, guint64 ticks,
                                      gint64 *time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPerfettoClocks, weft_perfetto_clocks_free)
