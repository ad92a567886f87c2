/* call-filter.h: a filter over call stacks. A stack has the tid, pid, comm and container of its thread, and the name of
 * each of its frames both as `function` and as `name`. One thread at a time. */
#pragma once

#include "call-walk.h"
#include "filter-matcher.h"

/* With or without the names of frames. */
const WeftFilterSchema *weft_call_filter_get_schema(gboolean has_frames);

/* What @matcher will make of all the stacks of @thread. */
WeftTruth weft_call_filter_foresee(WeftFilterMatcher *matcher, WeftCallingThread thread);

typedef struct {
    gint64 tid, pid; /* negative if unknown */
    const char *name;
    const char *container; /* may be NULL */
} WeftStackOwner;

/* Of a stack with @depth frames of these names, in any order. */
gboolean weft_call_filter_accepts_frames(WeftFilterMatcher *matcher, WeftStackOwner owner, const char *const *frames,
                                         guint depth);

/* Of the stack that is @call and its nearest callers, @depth frames in all. */
gboolean weft_call_filter_accepts(WeftFilterMatcher *matcher, WeftCallingThread thread, const WeftCall *call,
                                  guint depth);
