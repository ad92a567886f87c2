/* hosted-analysis.h: a state provider or a pattern as the loader runs any analysis. */
#pragma once

#include "catalog.h"
#include "xml-report.h"

typedef struct {
    WeftAnalysis base;
    const WeftXmlAnalysis *xml;
    gboolean suits_any_trace; /* whatever types of trace it names */
} WeftHostedAnalysis;

/* It belongs to @catalog, which keeps the file of @xml, but is not yet listed there. */
const WeftHostedAnalysis *weft_hosted_analysis_new(WeftCatalog *catalog, const char *id, const WeftXmlAnalysis *xml,
                                                   gboolean suits_any_trace);

/* NULL for an analysis that is written in C. */
const WeftHostedAnalysis *weft_hosted_analysis_of(const WeftAnalysis *analysis);

/* Adds to @diagnostics what its runs on @experiment met, or why there were none. */
void weft_hosted_analysis_report(const WeftHostedAnalysis *self, const WeftExperiment *experiment,
                                 GPtrArray *diagnostics);
