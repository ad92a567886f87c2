/* request-path.h: the critical path of a request through its spans, and whose work each step in the kernel is. */
#pragma once

#include "critical-path/path.h"
#include "request-set.h"

/* It borrows the set. */
typedef struct {
    const WeftRequestSet *set;
    guint32 request;
    guint32 top; /* the span whose path it is, or WEFT_NO_SPAN for the whole request */
    WeftRange range;
    GArray *legs;        /* of WeftPathLeg; they tile the range */
    GArray *leg_spans;   /* of guint32; WEFT_NO_SPAN between roots */
    GHashTable *threads; /* of all the request's spans */
} WeftRequestPath;

WeftRequestPath *weft_request_path_new(const WeftRequestSet *set, guint32 request, guint32 top);
void weft_request_path_free(WeftRequestPath *self);

/* For each span of the request, from its first: how long its legs are. */
gint64 *weft_request_path_dup_shares(const WeftRequestPath *self);

/* A span that is on no known thread has a leg with a made-up one, of which no kernel trace knows. This gives the span
 * back, or NULL for any other thread. */
const WeftSpan *weft_request_path_get_opaque(const WeftRequestPath *self, WeftThreadId thread);

/* What a request's time is put down to. */
typedef enum {
    WEFT_COST_RUNNING,
    WEFT_COST_PREEMPTED,
    WEFT_COST_LOCK,
    WEFT_COST_DISK,
    WEFT_COST_NETWORK,
    WEFT_COST_TIMER,
    WEFT_COST_OTHER,
    WEFT_N_COSTS,
} WeftRequestCost;

extern const char *const weft_request_costs[WEFT_N_COSTS];

typedef struct {
    gint64 end_ns; /* up to which it holds; at most the step's end */
    guint32 span;  /* of the leg, or WEFT_NO_SPAN */
    WeftRequestCost cost;
    WeftThreadId blocker; /* a thread that is waited for while it does other work; or WEFT_NO_THREAD */
    guint32 rival;        /* the span of another request that the blocker works on; or WEFT_NO_SPAN */
} WeftStepLabel;

/* Of the start of a @step of a walk along the legs. */
WeftStepLabel weft_request_path_label(const WeftRequestPath *self, const WeftPathStep *step);

/* All the steps that have one label. */
typedef struct {
    WeftStepLabel label;
    gint64 total_ns;
    WeftPathStep longest;
} WeftRequestPart;

/* Of WeftRequestPart, the largest first: the path as far as it lies in @range. It restarts @walk. */
GArray *weft_request_path_dup_parts(const WeftRequestPath *self, WeftPathWalk *walk, WeftRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRequestPath, weft_request_path_free)
