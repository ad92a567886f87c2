/* timeline-view.h: any timeline of the scene, scrolling its own rows. "rows-changed" tells that others are shown. */
#pragma once

#include "row-list.h"
#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_TIMELINE_VIEW (weft_timeline_view_get_type())
G_DECLARE_FINAL_TYPE(WeftTimelineView, weft_timeline_view, WEFT, TIMELINE_VIEW, GtkWidget)

GtkWidget *weft_timeline_view_new(WeftViewpoint *viewpoint, const char *id);

/* With only the rows that are pinned. */
GtkWidget *weft_timeline_view_new_for_pins(WeftViewpoint *viewpoint, const char *id);

/* NULL while the scene has no such timeline. */
const WeftRowList *weft_timeline_view_get_rows(WeftTimelineView *self);

/* Where the states of @row are drawn. FALSE unless it is wholly in sight. */
gboolean weft_timeline_view_locate(WeftTimelineView *self, guint row, WeftBox *band);
