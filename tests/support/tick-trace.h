/* tick-trace.h: a CTF trace on disk with events called "tick" at even steps, for tests of what lies above the readers.
 */
#pragma once

#include <glib.h>

typedef struct {
    const char *host;    /* or NULL */
    const char *boot_id; /* a UUID, or NULL */
    gboolean is_kernel;
    gint64 offset_ns; /* of its clock */
    guint64 start_ns; /* before the offset */
    guint64 step_ns;
    guint n_ticks; /* each has its number in the field "n" */
} WeftTickTrace;

/* Writes the trace to @parent/@name, over what is there, and returns that path. */
char *weft_tick_trace_write(const WeftTickTrace *self, const char *parent, const char *name);
