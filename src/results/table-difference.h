/* table-difference.h: two tables of one kind as one. Rows with the same keys are added up on each side, and a side
 * that has none of them reads 0. See column-roles.h for which columns are keys. */
#pragma once

#include "side.h"
#include "table.h"

#include <gio/gio.h>

typedef struct {
    /* The keys; before_X, after_X and difference_X for the leading amount; its "change"; the same three for each other
     * amount; and how many rows each side had. The largest difference, either way, comes first. */
    WeftTable *table;
    guint n_keys;

    GArray *amounts; /* of WeftTableColumn, as the sides have them */
    guint measure;   /* the leading one of those */
    GArray *leads;
    GStringChunk *texts;
} WeftTableDifference;

typedef struct {
    const char *measure;    /* the name of the leading amount, with or without _ns; NULL or "" for the usual one */
    gboolean ignores_hosts; /* since each side is of one, whatever it is called */
    GCancellable *cancellable;
} WeftDifferenceRules;

/* Fails with WEFT_ERROR_BAD_USAGE if they have no amount in common, or not that one. */
WeftTableDifference *weft_table_difference_new(const WeftTable *before, const WeftTable *after,
                                               WeftDifferenceRules rules, GError **error);
void weft_table_difference_free(WeftTableDifference *self);

/* To the longest instance that @side has of a row of the table; WEFT_LEAD_NONE if it has none. */
WeftLead weft_table_difference_get_lead(const WeftTableDifference *self, guint row, WeftSide side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTableDifference, weft_table_difference_free)
