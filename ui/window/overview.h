/* overview.h: the whole trace as a strip of event density, on which the visible range is dragged. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_OVERVIEW (weft_overview_get_type())
G_DECLARE_FINAL_TYPE(WeftOverview, weft_overview, WEFT, OVERVIEW, GtkWidget)

GtkWidget *weft_overview_new(WeftViewpoint *viewpoint);
