/* filter-scanner.h: runs a filter's plans over batches of rows. Use one scanner a thread. */
#pragma once

#include "filter-plan.h"

typedef struct WeftFilterScanner WeftFilterScanner;

WeftFilterScanner *weft_filter_scanner_new(WeftFilter *filter);
void weft_filter_scanner_free(WeftFilterScanner *self);

/* Sets a bit for each row that matches, the first row in the lowest bit, and clears the rest of the last word. @plan
 * is of the scanner's filter. Fails, for good, if a regular expression runs away. */
gboolean weft_filter_scanner_scan(WeftFilterScanner *self, const WeftFilterPlan *plan, WeftFilterBatch *batch,
                                  guint64 *bits, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFilterScanner, weft_filter_scanner_free)
