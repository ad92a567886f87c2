/* lttng-spelling.h: what current LTTng calls the kernel events and fields that ftrace and perf record. */
#pragma once

#include "kernel-class.h"

/* Whether @store says that it is a kernel trace, or has events that only a kernel trace has. */
gboolean weft_store_is_kernel(const WeftStore *store);

/* "irq_softirq_entry" for "irq:softirq_entry". NULL if @class is spelled so already, or is not the kernel's. */
char *weft_lttng_dup_event_name(const WeftStore *store, const WeftEventClass *class);

/* The field that holds what LTTng calls @name in @scope, if the tracer has another name for it. */
const WeftField *weft_lttng_find_field(const WeftEventClass *class, const WeftKernelClass *kernel_class,
                                       WeftScope scope, const char *name);
