/* drawer.h: the events, the tables and the summary as pages, beside the details. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_DRAWER (weft_drawer_get_type())
G_DECLARE_FINAL_TYPE(WeftDrawer, weft_drawer, WEFT, DRAWER, GtkBox)

GtkWidget *weft_drawer_new(WeftViewpoint *viewpoint);

/* "events", "summary", or "sql", which also takes the focus. */
void weft_drawer_show_page(WeftDrawer *self, const char *name);

/* Brings a page, or a facet of one, to the front, as soon as it has loaded. */
void weft_drawer_present(WeftDrawer *self, const WeftOutput *output, gboolean takes_focus);
