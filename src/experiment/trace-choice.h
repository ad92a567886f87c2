/* trace-choice.h: which traces one run of an analysis reads, as they come in. */
#pragma once

#include "analysis.h"
#include "intake.h"

typedef struct {
    const WeftInput *input;
    gint64 shift_ns;
    guint64 rating;
} WeftChosenTrace;

typedef struct {
    const WeftAnalysis *analysis;
    GPtrArray *inputs;     /* of WeftInput: those of the part */
    GPtrArray *neighbours; /* those, and the others whose clocks they may follow */
    GPtrArray *readers;    /* of WeftAnalysis: it, and those that contribute to it */
    GArray *chosen;        /* of WeftChosenTrace, in order of start */
    GPtrArray *overlaps;   /* a sentence for each input that was passed over */
    guint n_rated_classes;
    gboolean is_final;
} WeftTraceChoice;

/* Keeps references to both arrays. */
void weft_trace_choice_init(WeftTraceChoice *self, const WeftAnalysis *analysis, GPtrArray *inputs,
                            GPtrArray *neighbours);
void weft_trace_choice_clear(WeftTraceChoice *self);

/* Call it at first, and whenever one of the neighbours has changed. */
void weft_trace_choice_update(WeftTraceChoice *self);

static inline const WeftChosenTrace *
weft_trace_choice_get(const WeftTraceChoice *self, guint index)
{
    return &g_array_index(self->chosen, WeftChosenTrace, index);
}
