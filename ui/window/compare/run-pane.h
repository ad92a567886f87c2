/* run-pane.h: the views of the run that is compared with, under a bar that names both. Keys that are pressed in it act
 * on that run. */
#pragma once

#include "run-pair.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_RUN_PANE (weft_run_pane_get_type())
G_DECLARE_FINAL_TYPE(WeftRunPane, weft_run_pane, WEFT, RUN_PANE, GtkBox)

/* For the document that @pair has now. */
GtkWidget *weft_run_pane_new(WeftRunPair *pair);
