/* scratch-results.h: results that answer one question, and so are kept in memory and not in the cache. */
#pragma once

#include "results-writer.h"

typedef struct {
    int fd;
    WeftBlockWriter *file;
    WeftResultsWriter *out; /* what it finishes outlasts the rest */
} WeftScratchResults;

/* Errors call them @name. */
WeftScratchResults *weft_scratch_results_new(const char *name, const WeftSchema *schema, GError **error);
void weft_scratch_results_free(WeftScratchResults *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftScratchResults, weft_scratch_results_free)
