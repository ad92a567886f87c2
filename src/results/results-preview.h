/* results-preview.h: how a writer makes results of a file that it is still writing. */
#pragma once

#include "results.h"
#include "string-loan.h"

/* @tail has the blocks that @file lacks, but for the @strings, which are taken. */
WeftResults *weft_results_new_preview(WeftBlockFile *file, WeftBlockFile *tail, WeftStringLoan *strings,
                                      const WeftSchema *schema, GError **error);
