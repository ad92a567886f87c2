/* ftrace-spelling.h: what ftrace calls the kernel events that LTTng records. Names may be patterns with "*". */
#pragma once

#include <glib.h>

/* "irq:softirq_*" for "irq_softirq_*". NULL if it is not known to be the kernel's, or if only LTTng has it. */
char *weft_ftrace_dup_event_name(const char *lttng_name);

/* Whether it begins as the events of some part of the kernel do. */
gboolean weft_lttng_name_is_kernel(const char *name);
