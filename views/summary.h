/* summary.h: what an experiment holds and how far it can be trusted, as lines of text. */
#pragma once

#include "experiment.h"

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

/* Of WeftSummaryLine. @experiment has a catalog. It may take a while: not on the main thread. */
GArray *weft_summary_dup_lines(const WeftExperiment *experiment);
