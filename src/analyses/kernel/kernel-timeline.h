/* kernel-timeline.h: what the timelines of the kernel analysis have in common. */
#pragma once

#include "kernel-results.h"

typedef struct {
    WeftTimeline base;
    WeftExperiment *experiment;
    GArray *hosts;    /* of WeftKernelResults */
    GPtrArray *ranks; /* in a timeline that colours by process: for each of those, the ranks of its threads */
    struct WeftPackets *packets;   /* in one that draws those between hosts; else NULL */
    struct WeftStolenTime *stolen; /* in one that marks that of guests' threads; else NULL */
} WeftKernelTimeline;

/* Adds one host's rows under @parent. */
typedef void (*WeftRowsFunc)(WeftTimeline *timeline, const WeftKernelResults *kernel, guint parent);

/* For a timeline that extends this one, and lays out its own rows. */
void weft_kernel_timeline_init(WeftKernelTimeline *self, WeftExperiment *experiment);

/* With several hosts, each gets a heading. */
WeftTimeline *weft_kernel_timeline_new(const WeftTimelineClass *class, WeftExperiment *experiment,
                                       WeftRowsFunc add_rows);

/* A row of @attribute, keyed by it. */
WeftRow weft_kernel_row_make(const WeftKernelResults *kernel, WeftAttribute attribute, guint parent);

/* Adds the row of @thread's states, and returns its index. */
guint weft_kernel_timeline_add_thread(WeftTimeline *timeline, const WeftKernelResults *kernel, WeftThreadNumber thread,
                                      guint parent, gboolean starts_collapsed);

/* The row of any timeline that shows @attribute, or WEFT_NO_ROW. It looks at every row. */
guint weft_kernel_row_find(const WeftTimeline *timeline, const WeftKernelResults *kernel, WeftAttribute attribute);

const WeftKernelResults *weft_kernel_timeline_get_host(const WeftTimeline *timeline, const WeftRow *row);

/* Serves any rows of threads' states. */
extern const WeftTimelineClass weft_control_flow_class;

/* For a WeftTimelineClass. */
void weft_kernel_timeline_clear(WeftTimeline *timeline);
WeftThreadId weft_kernel_timeline_get_running_thread(const WeftTimeline *timeline, guint host, int cpu, gint64 time_ns);
