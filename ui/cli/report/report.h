/* report.h: the findings of an experiment with their evidence, and an overview, as one page of HTML. */
#pragma once

#include "catalog.h"

/* Those that a report may read. NULL-terminated. */
GPtrArray *weft_report_dup_analyses(const WeftCatalog *catalog);

/* @experiment was loaded with those. */
char *weft_report_dup_html(WeftExperiment *experiment, WeftRange range);
