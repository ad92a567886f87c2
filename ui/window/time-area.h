/* time-area.h: the overview, the ruler and the sections, with their menu. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_TIME_AREA (weft_time_area_get_type())
G_DECLARE_FINAL_TYPE(WeftTimeArea, weft_time_area, WEFT, TIME_AREA, GtkBox)

GtkWidget *weft_time_area_new(WeftViewpoint *viewpoint);

/* Gives @ancestor the "bookmarks" and "section" actions. */
void weft_time_area_lend_actions(WeftTimeArea *self, WeftViewpoint *viewpoint, GtkWidget *ancestor);
