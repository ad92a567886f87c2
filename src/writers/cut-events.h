/* cut-events.h: what the events around an excerpt told of its threads and CPUs, as events of its own. The kernel
 * analysis reads them in kernel/cut-handlers.c. */
#pragma once

#include "excerpt.h"

typedef struct {
    WeftStore *store;     /* on the experiment's clock; NULL where none are needed, or the filter leaves out switches */
    guint channel;        /* that has the trace's switches */
    int cpu;              /* that those at the start are on */
    const char *encoding; /* of their `prev_state` */
    gboolean is_paired;   /* the whole trace has exits for all its kinds of entry, and so does the filter */
} WeftCut;

gboolean weft_cut_init(WeftCut *self, const WeftExcerpt *excerpt, guint trace, GError **error);
void weft_cut_clear(WeftCut *self);

/* Whether events of @class go on describing the system, as those that say where a library is mapped do. */
gboolean weft_cut_carries(const WeftEventClass *class);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftCut, weft_cut_clear)
