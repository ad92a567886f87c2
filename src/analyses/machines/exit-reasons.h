/* exit-reasons.h: why a guest left the CPU to its hypervisor, on Intel's and AMD's processors. */
#pragma once

#include <glib.h>

typedef enum {
    WEFT_EXIT_OTHER,
    WEFT_EXIT_HALT,         /* the guest has nothing to do */
    WEFT_EXIT_NESTED_ENTRY, /* it asks to run a guest of its own */
} WeftExitKind;

/* From the fields `isa`, which may be absent, and `exit_reason`, whose flags it clears. NULL for an unknown one. */
const char *weft_exit_reason_get_name(gint64 isa, gint64 *code);

WeftExitKind weft_exit_reason_classify(const char *name);
