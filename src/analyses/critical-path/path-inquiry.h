/* path-inquiry.h: a walk along the path that an output asks for, and the words for what it meets. */
#pragma once

#include "path-question.h"

typedef struct {
    WeftExperiment *experiment;
    WeftPathQuestion *question;
    WeftPathWalk *walk;
    GCancellable *cancellable; /* or NULL */
    guint n_steps;
    WeftRange range;   /* that the walk covers */
    WeftPathStep rest; /* of a step that was cut; empty for none */
} WeftPathInquiry;

/* For an @output whose settings have passed their check. The walk covers as much of @range as is asked for. */
WeftPathInquiry *weft_path_inquiry_new(const WeftOutput *output, WeftExperiment *experiment, WeftRange range);
void weft_path_inquiry_free(WeftPathInquiry *self);

/* On the path of a request, each step has one label. It ends early if the output is cancelled. */
gboolean weft_path_inquiry_next(WeftPathInquiry *self, WeftPathStep *step);

/* The span that @thread stands for, where that is on no known thread; else NULL. */
static inline const WeftSpan *
weft_path_inquiry_get_opaque(const WeftPathInquiry *self, WeftThreadId thread)
{
    return self->question->request != NULL ? weft_request_path_get_opaque(self->question->request, thread) : NULL;
}

/* What a thread, or such a span, is called at a time. Texts are not yet printable; all is absent for WEFT_NO_THREAD. */
typedef struct {
    WeftTableCell host;
    WeftTableCell tid;
    WeftTableCell name;
} WeftThreadCells;

WeftThreadCells weft_path_inquiry_name_thread(const WeftPathInquiry *self, WeftThreadId thread, gint64 time_ns);

/* Printable: "bash (42)", and with several hosts "bash (42) on web". */
char *weft_path_inquiry_describe_thread(const WeftPathInquiry *self, WeftThreadId thread, gint64 time_ns);

/* To @step on its row of the timeline. */
static inline WeftLead
weft_path_step_get_lead(const WeftPathStep *self)
{
    return (WeftLead){WEFT_LEAD_RANGE, self->thread, self->range};
}

/* Adds newly allocated sentences on why the path may mislead. */
void weft_path_inquiry_add_warnings(const WeftPathInquiry *self, GPtrArray *warnings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPathInquiry, weft_path_inquiry_free)
