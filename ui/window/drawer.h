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

/* Turns to a table that has a tab, unless the user has chosen a page that follows the selection. */
void weft_drawer_offer_table(WeftDrawer *self, const char *id);

/* A page that is no output's, and does not always have a tab. */
void weft_drawer_add_page(WeftDrawer *self, GtkWidget *page, const char *name, const char *title);
void weft_drawer_remove_page(WeftDrawer *self, const char *name);

/* Details of another viewpoint, which can take the place of its own. NULL removes them. */
void weft_drawer_set_other_details(WeftDrawer *self, GtkWidget *details);
void weft_drawer_show_other_details(WeftDrawer *self, gboolean shows_other);
