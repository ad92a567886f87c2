/* segments-page.h: a table of segments with its statistics and plots, one at a time. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_SEGMENTS_PAGE (weft_segments_page_get_type())
G_DECLARE_FINAL_TYPE(WeftSegmentsPage, weft_segments_page, WEFT, SEGMENTS_PAGE, GtkBox)

/* For the family that @table heads. */
GtkWidget *weft_segments_page_new(WeftViewpoint *viewpoint, const WeftOutput *table);

/* @id is that of an output in its family. */
void weft_segments_page_show_facet(WeftSegmentsPage *self, const char *id);
