/* row-choices.h: what the user has done to the rows of one timeline. Rows go by their keys, so it lasts as a trace
 * loads, and from one run to the next. */
#pragma once

#include "timeline.h"

/* Among the children of one parent. */
typedef enum {
    WEFT_ROWS_AS_BUILT,
    WEFT_ROWS_BY_NAME,
    WEFT_ROWS_BY_NUMBER, /* their note, which for a thread is its tid */
    WEFT_ROWS_BY_START,
    WEFT_ROWS_BY_ACTIVITY, /* the busiest first, counting descendants */
    WEFT_N_ROW_ORDERS,
} WeftRowOrder;

/* "tree", "name", "number", "start" and "activity"; NULL-terminated. */
extern const char *const weft_row_order_names[];

/* The arrays are of guint64, and rise. */
typedef struct {
    GArray *pinned;
    GArray *hidden;  /* with their descendants */
    GArray *toggled; /* folded though they start open, or the reverse */
    WeftRowOrder order;
} WeftRowChoices;

WeftRowChoices *weft_row_choices_new(void);
WeftRowChoices *weft_row_choices_copy(const WeftRowChoices *self);
void weft_row_choices_free(WeftRowChoices *self);
gboolean weft_row_choices_equal(const WeftRowChoices *self, const WeftRowChoices *other);

/* Folds or unfolds every row of @timeline. */
void weft_row_choices_fold_all(WeftRowChoices *self, const WeftTimeline *timeline, gboolean is_folded);

/* For the arrays. */
gboolean weft_row_keys_equal(const GArray *a, const GArray *b);
gboolean weft_row_keys_have(const GArray *keys, guint64 key);
void weft_row_keys_set(GArray *keys, guint64 key, gboolean is_member);

/* Of guint: every row, each followed by its descendants. It may query every row: not on the main thread. */
GArray *weft_rows_dup_order(const WeftTimeline *timeline, WeftRowOrder order);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRowChoices, weft_row_choices_free)
