/* row-list.h: which rows of a timeline are shown, after collapsing and after hiding idle ones. */
#pragma once

#include "timeline.h"

/* A byte a row: whether it or a descendant is active in @range. It looks at every row: not on the main thread. */
GByteArray *weft_rows_dup_activity(const WeftTimeline *timeline, WeftRange range);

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

/* Hides the rows that @activity (NULL for none) calls idle, but for the @kept rows and their ancestors. */
void weft_row_list_hide_idle(WeftRowList *self, GByteArray *activity, const guint *kept, guint n_kept);
guint weft_row_list_get_n_idle(const WeftRowList *self);

gboolean weft_row_list_is_collapsed(const WeftRowList *self, guint row);
void weft_row_list_toggle(WeftRowList *self, guint row);
void weft_row_list_expand_to(WeftRowList *self, guint row);
void weft_row_list_expand_all(WeftRowList *self);

/* A position counts shown rows from the top. */
guint weft_row_list_get_length(const WeftRowList *self);
guint weft_row_list_get_row(const WeftRowList *self, guint position);

/* The position of @row, or of the last shown row before it, which for a collapsed one is its ancestor. */
guint weft_row_list_locate(const WeftRowList *self, guint row);
gboolean weft_row_list_shows(const WeftRowList *self, guint row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftRowList, weft_row_list_free)
