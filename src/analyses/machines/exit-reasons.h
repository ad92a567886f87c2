/* exit-reasons.h: why a guest left the CPU to its hypervisor, on Intel's and AMD's processors. */
#pragma once

#include "replay/replay.h"

typedef enum {
    WEFT_EXIT_OTHER,
    WEFT_EXIT_HALT,         /* the guest has nothing to do */
    WEFT_EXIT_NESTED_ENTRY, /* it asks to run a guest of its own */
} WeftExitKind;

/* The first fields of a rule for exits. Tracers give the reason as a number, or as text under either name. */
#define WEFT_EXIT_REASON_FIELDS "exit_reason", "isa", "reason"
#define WEFT_N_EXIT_REASON_FIELDS 3

/* NULL for an unknown one. @code gets its number without flags, or WEFT_ARG_ABSENT. */
const char *weft_exit_reason_read(const WeftReplay *replay, const WeftReplayEvent *event, gint64 *code);

WeftExitKind weft_exit_reason_classify(const char *name);
