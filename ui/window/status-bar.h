/* status-bar.h: the time under the pointer, the selection, and how the load is going. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_STATUS_BAR (weft_status_bar_get_type())
G_DECLARE_FINAL_TYPE(WeftStatusBar, weft_status_bar, WEFT, STATUS_BAR, GtkBox)

GtkWidget *weft_status_bar_new(WeftViewpoint *viewpoint);

/* "Reading: 43%, about 5 s left" */
char *weft_progress_dup_text(const WeftProgress *progress);
