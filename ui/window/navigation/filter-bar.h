/* filter-bar.h: where the filter is typed, and what it has found is counted. It shows while there is one. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_FILTER_BAR (weft_filter_bar_get_type())
G_DECLARE_FINAL_TYPE(WeftFilterBar, weft_filter_bar, WEFT, FILTER_BAR, GtkBox)

/* It gives @workbench, which it goes into, the actions "filter.*". */
GtkWidget *weft_filter_bar_new(WeftViewpoint *viewpoint, GtkWidget *workbench);
