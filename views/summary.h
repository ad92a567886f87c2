/* summary.h: what an experiment holds and how far it can be trusted, as lines of text. */
#pragma once

#include "analysis.h"

typedef enum {
    WEFT_SUMMARY_LINE_HEADING,
    WEFT_SUMMARY_LINE_FACT,
    WEFT_SUMMARY_LINE_WARNING,
} WeftSummaryLineKind;

typedef struct {
    WeftSummaryLineKind kind;
    char *title; /* both are printable, and may be "" */
    char *text;
} WeftSummaryLine;

/* Of WeftSummaryLine. @outputs (NULL-terminated) are those on offer. It may take a while: not on the main thread. */
GArray *weft_summary_dup_lines(const WeftExperiment *experiment, const WeftOutput *const *outputs);
