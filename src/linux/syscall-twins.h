/* syscall-twins.h: where ftrace or perf recorded both `raw_syscalls` and `syscalls`, each entry and exit comes twice.
 */
#pragma once

#include "kernel-class.h"

/* Only the events of `raw_syscalls` have it. */
#define WEFT_ARG_RAW_NUMBER WEFT_ARG_STATE

/* A thread's last entry or exit, while it may yet have a twin. Starts zeroed. */
typedef struct {
    guint8 meaning;
    guint8 is_raw;
} WeftCallEdge;

/* Whether this event of the thread only repeats its @last one, which it then becomes. */
static inline gboolean
weft_call_edge_is_twin(WeftCallEdge *last, WeftKernelMeaning meaning, gint64 raw_number)
{
    gboolean is_raw = raw_number != WEFT_ARG_ABSENT;
    gboolean is_twin = last->meaning == meaning && last->is_raw != is_raw;

    *last = (WeftCallEdge){is_twin ? WEFT_KERNEL_OTHER : (guint8)meaning, (guint8)is_raw};
    return is_twin;
}
