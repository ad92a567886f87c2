/* hand-trace.h: a store made by hand, for corner cases.
 *
 *     g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("domain=kernel hostname=box");
 *
 *     weft_hand_trace_add(trace, 100, 0, "sched_waking", "comm='kworker 1' tid=%d context.tid=7", 42);
 *     g_autoptr(WeftStore) store = weft_hand_trace_finish(trace);
 *
 * Entries and fields are name=value, set apart by spaces. 42 and -1 are signed, 42u and 0x2a unsigned, 1.5 is a float,
 * [1,2] an array of signed integers; all else is a string, as is whatever is in single quotes. Events with the same
 * name, fields and kinds share a class. */
#pragma once

#include "store.h"

typedef struct WeftHandTrace WeftHandTrace;

/* "hostname" in @environment also names the host. n_cpus is 0, as when a tracer does not say, unless "n_cpus" is set.
 */
WeftHandTrace *weft_hand_trace_new(const char *environment);
void weft_hand_trace_free(WeftHandTrace *self);

/* No earlier than the last. @fields is a printf format, or NULL. */
void weft_hand_trace_add(WeftHandTrace *self, gint64 time_ns, int cpu, const char *name, const char *fields, ...)
    G_GNUC_PRINTF(5, 6);

/* The channel of the events that follow; 0 at first. */
void weft_hand_trace_set_channel(WeftHandTrace *self, guint channel);

void weft_hand_trace_add_loss(WeftHandTrace *self, WeftLoss loss);
void weft_hand_trace_add_warning(WeftHandTrace *self, const char *text);
void weft_hand_trace_break_chunk(WeftHandTrace *self);

/* An incomplete store of all so far, which ends the chunk. Each view extends the one before, as during an import. */
WeftStore *weft_hand_trace_view(WeftHandTrace *self);

/* The complete store. Nothing may be added afterwards. Stores outlive the trace. */
WeftStore *weft_hand_trace_finish(WeftHandTrace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftHandTrace, weft_hand_trace_free)
