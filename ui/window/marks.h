/* marks.h: what follows the pointer is drawn over the easels, so that it costs no painting. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

/* The selection, the pointer's line and the zoom band. */
void weft_snapshot_marks(GtkSnapshot *snapshot, GtkWidget *widget, WeftViewpoint *viewpoint);

/* An outline about @range of @band. */
void weft_snapshot_outline(GtkSnapshot *snapshot, const WeftStrip *strip, WeftBox band, WeftRange range);
