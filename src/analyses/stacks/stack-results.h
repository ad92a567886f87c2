/* stack-results.h: reads what the call-stack analysis wrote. */
#pragma once

#include "results.h"
#include "stack-schema.h"

/* Borrowed from one trace's results. */
typedef struct {
    const WeftHistory *history;
    const WeftStrings *strings;
    const WeftStackThreadRecord *threads;
    guint n_threads;
    const WeftAttribute *levels;
    const WeftFunctionRecord *functions;
    guint n_functions;
    const WeftModuleRecord *modules;
    const WeftStackReport *report;
} WeftStackResults;

extern const WeftSchema weft_stack_schema;

WeftStackResults weft_stack_results_of(const WeftResults *results);
