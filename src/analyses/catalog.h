/* catalog.h: every analysis, view and table on offer. */
#pragma once

#include "analysis.h"

/* Both are NULL-terminated. Views come in the order that the window stacks them. */
const WeftAnalysis *const *weft_catalog_get_analyses(void);
const WeftOutput *const *weft_catalog_get_outputs(void);

/* NULL if there is none called @id. */
const WeftAnalysis *weft_catalog_find_analysis(const char *id);
const WeftOutput *weft_catalog_find_output(const char *id);
