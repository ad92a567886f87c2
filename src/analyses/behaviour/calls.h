/* calls.h: the calls that programs made, and what those did to which resources, whatever recorded them. */
#pragma once

#include "segments/segment-outputs.h"

/* Both write a segment of no duration for each call, named for it. One without a name is an act that belongs to no
 * call, or with no act either the end of a thread's unbroken run of calls. */
extern const WeftAnalysis weft_kernel_call_analysis;
extern const WeftAnalysis weft_logged_call_analysis;

enum {
    WEFT_CALL_FIELD_TID,
    WEFT_CALL_FIELD_PROGRAM,
    WEFT_CALL_FIELD_ACT, /* see acts.h */
    WEFT_N_CALL_FIELDS
};

extern const WeftSegmentLayout weft_call_layout;

/* One guint64: the calls whose resource the trace does not name. */
#define WEFT_RECORDS_UNNAMED_ACTS 2

/* These never return, and end every program alike. */
static inline gboolean
weft_call_is_last(const char *name)
{
    return g_str_equal(name, "exit") || g_str_equal(name, "exit_group");
}
