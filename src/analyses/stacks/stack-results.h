/* stack-results.h: reads what the call-stack analysis wrote. */
#pragma once

#include "results.h"
#include "stack-schema.h"
#include "symbolizer.h"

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
    const WeftLinks *flows;
} WeftStackResults;

extern const WeftSchema weft_stack_schema;

WeftStackResults weft_stack_results_of(const WeftResults *results);

/* That @thread spent from one of its changes to another; -1 if the trace has none. */
gint64 weft_stack_results_count_cycles(const WeftStackResults *self, const WeftStackThreadRecord *thread,
                                       WeftRange range);

/* @function is one of @self with no name. It may read files. */
const WeftSymbol *weft_stack_results_resolve(const WeftStackResults *self, const WeftFunctionRecord *function,
                                             WeftSymbolizer *symbolizer, WeftAddressKind kind);

/* What is not known is NULL. Its texts last as long as the symbolizer. */
typedef struct {
    const char *function;
    const char *library;
    const char *file;
    guint line;
} WeftCallSite;

/* @number is that of a return address among the functions of @self, or 0. It may read files. */
WeftCallSite weft_stack_results_describe_site(const WeftStackResults *self, guint32 number, WeftSymbolizer *symbolizer);
