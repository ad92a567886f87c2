/* folded-saver.h: saves a flame graph as folded stacks. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

/* Passes the path to @action, as in chooser.h. */
void weft_ask_to_save_folded(GtkWidget *widget, const char *action, WeftViewpoint *viewpoint);

/* Writes on a worker, and tells how it went in a remark. */
void weft_save_folded(const char *path, WeftViewpoint *viewpoint, WeftFlameGraph *graph);
