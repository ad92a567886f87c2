/* run-analysis.h: runs an analysis with no loader and no cache. */
#pragma once

#include "analysis.h"

/* Over all of @store, with every parameter at its default. */
WeftResults *weft_run_analysis(const WeftAnalysis *analysis, const WeftStore *store);

/* Over @views, NULL-terminated and each a longer view of one trace, as during an import. NULL if a guess was wrong. */
WeftResults *weft_run_analysis_streaming(const WeftAnalysis *analysis, const WeftStore *const *views);

/* Over two traces of one host. */
WeftResults *weft_run_analysis_on_both(const WeftAnalysis *analysis, const WeftStore *earlier, const WeftStore *later);
