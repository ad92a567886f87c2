/* perf-branch.h: a branch that perf decoded from a hardware trace, as `perf script` prints its body:
 *
 *     [FLAGS] FRAME => FRAME [IPC: RATIO (INSTRUCTIONS/CYCLES)]
 *     FLAGS (BINARY)<tab> FUNCTION                                  with --call-ret-trace
 */
#pragma once

#include "perf-line.h"

typedef enum {
    WEFT_BRANCH_UNTOLD, /* the flags were not printed */
    WEFT_BRANCH_JUMP,
    WEFT_BRANCH_CALL, /* also an interrupt or a system call */
    WEFT_BRANCH_RETURN,
} WeftBranchKind;

typedef struct {
    WeftBranchKind kind;
    gboolean starts_trace;
    gboolean ends_trace;
    gboolean lacks_returns; /* it is a line of --call-trace */
    WeftSlice flags;
    WeftPerfFrame from; /* either is zeroed if it is not known */
    WeftPerfFrame to;
    gint64 n_instructions; /* since the last branch that had them, or negative */
    gint64 n_cycles;
} WeftPerfBranch;

/* FALSE if the body of @line is no branch. */
gboolean weft_perf_branch_parse(WeftPerfBranch *self, const WeftPerfLine *line);

void weft_perf_branch_add_to(const WeftPerfBranch *self, WeftLooseEvent *event);

static inline gboolean
weft_perf_frame_is_known(const WeftPerfFrame *self)
{
    return self->address != 0 || self->symbol.length > 0;
}
