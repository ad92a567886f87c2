/* contribution.h: the results of one analysis as a further input of another, which need not know of it beforehand. */
#pragma once

#include "catalog.h"

/* The first member of a structure that @to understands. @to runs once a trace, after @from, on every trace that either
 * of them can read. */
struct WeftContribution {
    const WeftAnalysis *to;
    const WeftAnalysis *from; /* of the scope of a trace or of the experiment */
    const char *fingerprint;  /* of the rest of the structure */
};

/* @contribution is borrowed. */
void weft_catalog_add_contribution(WeftCatalog *self, const WeftContribution *contribution);

/* Of WeftContribution: those to @analysis. @self may be NULL. */
GPtrArray *weft_catalog_dup_contributions(const WeftCatalog *self, const WeftAnalysis *analysis);
