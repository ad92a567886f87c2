/* site-tally.h: sums by call site, as the rows of a table. Its first column is the function, and its last are these. */
#pragma once

#include "stacks/stack-results.h"
#include "table.h"

#include <glib/gi18n.h>

/* clang-format off */
#define WEFT_SITE_COLUMNS \
    {"library", N_("Binary"), WEFT_COLUMN_TEXT}, \
    {"file", N_("File"), WEFT_COLUMN_TEXT}, \
    {"line", N_("Line"), WEFT_COLUMN_ID}, \
    {"address", N_("Address"), WEFT_COLUMN_TEXT}, \
    {"first_ns", N_("First"), WEFT_COLUMN_TIME}, \
    {"last_ns", N_("Last"), WEFT_COLUMN_TIME}
/* clang-format on */

typedef struct {
    guint32 group; /* the caller's; those of one site are summed apart */
    guint32 site;
    gint64 count;
    WeftRange range;

    /* For the caller to add to. */
    guint64 bytes;
    gint64 n_uncertain;
} WeftSiteSum;

typedef struct WeftSiteTally WeftSiteTally;

/* @sites is borrowed. */
WeftSiteTally *weft_site_tally_new(const WeftStackResults *sites);
void weft_site_tally_free(WeftSiteTally *self);

/* Counts one more. @site may be 0. */
WeftSiteSum *weft_site_tally_add(WeftSiteTally *self, guint32 group, guint32 site, gint64 time_ns);

/* In the order that they were first added to. NULL-terminated. */
const WeftSiteSum *const *weft_site_tally_get_sums(const WeftSiteTally *self);

/* Completes @cells and appends them. */
void weft_site_tally_append_row(const WeftSiteTally *self, const WeftSiteSum *sum, WeftSymbolizer *symbolizer,
                                WeftTable *table, WeftTableCell *cells);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftSiteTally, weft_site_tally_free)
