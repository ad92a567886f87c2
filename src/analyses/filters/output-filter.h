/* output-filter.h: tables, plots and flame graphs of what matches a filter. All of this may take a while: not on the
 * main thread.
 *
 * Where a filter names something that an output lacks, the output is built whole and @misfit says why. */
#pragma once

#include "filter.h"
#include "output.h"

typedef struct {
    GError *error; /* NULL if the filter was applied */
    WeftFilterSpan place;
} WeftMisfit;

/* A table about segments counts those that match, Event Counts likewise the events, and one about calls
 * those of the threads that match. Otherwise the filter picks
 * rows by their cells. @filter may be NULL. Fails if a regular expression runs away, or if it is cancelled. */
WeftTable *weft_output_filter_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range,
                                    WeftFilter *filter, WeftMisfit *misfit, GCancellable *cancellable, GError **error);

/* Picks the rows of @table by their cells. It fails likewise. */
gboolean weft_table_keep_matches(WeftTable *table, WeftFilter *filter, WeftMisfit *misfit, GCancellable *cancellable,
                                 GError **error);

/* Of the stacks that match, as call-filter.h has them. @filter may be NULL. */
WeftFlameGraph *weft_output_filter_flames(const WeftOutput *output, WeftExperiment *experiment, WeftRange range,
                                          WeftFilter *filter, WeftMisfit *misfit);

/* Narrows @self in place. @experiment, which it is of, may be NULL. */
gboolean weft_distribution_filter(WeftDistribution *self, const WeftExperiment *experiment, WeftFilter *filter,
                                  WeftMisfit *misfit, GError **error);

static inline void
weft_misfit_clear(WeftMisfit *self)
{
    g_clear_error(&self->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeftMisfit, weft_misfit_clear)
