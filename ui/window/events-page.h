/* events-page.h: every event of the experiment, a row each, kept at the selection. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_EVENTS_PAGE (weft_events_page_get_type())
G_DECLARE_FINAL_TYPE(WeftEventsPage, weft_events_page, WEFT, EVENTS_PAGE, GtkBox)

GtkWidget *weft_events_page_new(WeftViewpoint *viewpoint);
