/* grouping-bar.h: chooses the column by which a family's statistics are grouped. "changed" tells of a new choice,
 * which the workspace then has among the family's settings. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_GROUPING_BAR (weft_grouping_bar_get_type())
G_DECLARE_FINAL_TYPE(WeftGroupingBar, weft_grouping_bar, WEFT, GROUPING_BAR, GtkBox)

WeftGroupingBar *weft_grouping_bar_new(WeftViewpoint *viewpoint, const char *family);

/* @columns is NULL-terminated, and its first is the default. */
void weft_grouping_bar_offer(WeftGroupingBar *self, const char *const *columns);
