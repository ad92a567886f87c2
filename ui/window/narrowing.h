/* narrowing.h: a filter for one table alone, which leaves the views as they are and is not saved.
 *
 * "changed" passes nothing. */
#pragma once

#include "viewpoint.h"

#define WEFT_TYPE_NARROWING (weft_narrowing_get_type())
G_DECLARE_FINAL_TYPE(WeftNarrowing, weft_narrowing, WEFT, NARROWING, GObject)

/* The one of @viewpoint, which owns it. */
WeftNarrowing *weft_narrowing_get(WeftViewpoint *viewpoint);

/* It replaces the one before, of whichever table. @filter may be NULL. */
void weft_narrowing_set(WeftNarrowing *self, const char *table, WeftFilter *filter);
void weft_narrowing_clear(WeftNarrowing *self);

/* To the rows with the pid and the host of the focused thread. With none in focus, @table is whole again. */
void weft_narrow_to_focused_process(WeftViewpoint *viewpoint, const char *table);

/* NULL unless it is for @table. */
WeftFilter *weft_narrowing_get_filter(WeftNarrowing *self, const char *table);
