/* bookmark-lane.h: the flags under the ruler, and the "bookmarks" actions. With no bookmarks it takes no room. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_BOOKMARK_LANE (weft_bookmark_lane_get_type())
G_DECLARE_FINAL_TYPE(WeftBookmarkLane, weft_bookmark_lane, WEFT, BOOKMARK_LANE, GtkWidget)

GtkWidget *weft_bookmark_lane_new(WeftViewpoint *viewpoint);

/* Gives them to @ancestor: add, remove, next, previous, and with an index go and edit. */
void weft_bookmark_lane_lend_actions(WeftBookmarkLane *self, GtkWidget *ancestor);

/* "1.250 000 s, for 12.400 ms" */
char *weft_bookmark_dup_when(const WeftNode *bookmark, const WeftViewModel *model);
