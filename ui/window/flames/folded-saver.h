/* folded-saver.h: saves a flame graph as folded stacks. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

/* Both write on a worker, and tell how it went in a remark. */
void weft_ask_to_save_folded(GtkWindow *parent, WeftViewpoint *viewpoint, WeftFlameGraph *graph);
void weft_save_folded(GFile *file, WeftViewpoint *viewpoint, WeftFlameGraph *graph);
