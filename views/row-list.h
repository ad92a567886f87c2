/* row-list.h: which rows of a timeline are shown, and in what order. */
#pragma once

#include "matches.h"
#include "row-choices.h"

/* A byte a row: whether it or a descendant is active in @range. It looks at every row: not on the main thread. */
GByteArray *weft_rows_dup_activity(const WeftTimeline *timeline, WeftRange range);

typedef struct {
    WeftRange visible;
    gboolean hides_idle_rows;
    WeftMatches *matches; /* or NULL */
    gboolean hides_unmatched;
} WeftRowCriteria;

/* Likewise, the rows to show; NULL for all. A row with a match in sight is never idle. */
GByteArray *weft_rows_dup_wanted(const WeftTimeline *timeline, const WeftRowCriteria *criteria);

/* The rows of the threads that @text names: those whose name or number it is, or else whose name contains it. */
GArray *weft_rows_search(const WeftTimeline *timeline, const char *text);

/* The row with @key, or WEFT_NO_ROW. */
guint weft_rows_find_key(const WeftTimeline *timeline, guint64 key);

typedef struct WeftRowList WeftRowList;

WeftRowList *weft_row_list_new(WeftTimeline *timeline);
void weft_row_list_free(WeftRowList *self);

/* Moves on to a longer view of the same trace. What was collapsed stays so. */
void weft_row_list_set_timeline(WeftRowList *self, WeftTimeline *timeline);
WeftTimeline *weft_row_list_get_timeline(const WeftRowList *self);

/* The choices are copied. Their order is not applied until it has been worked out and passed to the third, which takes
 * NULL for the timeline's own. */
void weft_row_list_set_choices(WeftRowList *self, const WeftRowChoices *choices);
const WeftRowChoices *weft_row_list_get_choices(const WeftRowList *self);
void weft_row_list_set_order(WeftRowList *self, GArray *order);

/* From now on it has only the pinned rows, wherever they are in the tree. */
void weft_row_list_keep_to_pins(WeftRowList *self);
gboolean weft_row_list_is_of_pins(const WeftRowList *self);

/* For painting; see weft_rows_dup_wanted() for which rows to show. @matches may be NULL, and are dropped with their
 * timeline. */
void weft_row_list_set_matches(WeftRowList *self, WeftMatches *matches, gboolean hides_unmatched);
WeftMatches *weft_row_list_get_matches(const WeftRowList *self);
gboolean weft_row_list_hides_unmatched(const WeftRowList *self);

/* Hides the rows that @activity (NULL for none) calls idle, but for the @kept rows and their ancestors. */
void weft_row_list_hide_idle(WeftRowList *self, GByteArray *activity, const guint *kept, guint n_kept);
guint weft_row_list_get_n_idle(const WeftRowList *self);

/* Takes back the hiding of @row and of its ancestors. */
void weft_row_list_unhide(WeftRowList *self, guint row);

gboolean weft_row_list_is_collapsed(const WeftRowList *self, guint row);
void weft_row_list_toggle(WeftRowList *self, guint row);
void weft_row_list_expand_to(WeftRowList *self, guint row);
void weft_row_list_expand_all(WeftRowList *self);

/* Shows just @rows (of guint), in that order, until something else is asked of it. */
void weft_row_list_show_only(WeftRowList *self, const GArray *rows);

/* A position counts shown rows from the top. */
guint weft_row_list_get_length(const WeftRowList *self);
guint weft_row_list_get_row(const WeftRowList *self, guint position);

/* The position of @row, or of the last shown row before it, which for a collapsed one is its ancestor. */
guint weft_row_list_locate(const WeftRowList *self, guint row);
gboolean weft_row_list_shows(const WeftRowList *self, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRowList, weft_row_list_free)
