/* state-explorer.h: any analysis's whole tree of attributes, as a timeline. */
#pragma once

#include "catalog.h"

/* Adds the view "ID-states", unless there is one. @label is what people call @analysis. */
void weft_state_explorer_add(WeftCatalog *catalog, const WeftAnalysis *analysis, const char *label);
