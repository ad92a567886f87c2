/* finder.h: an entry that finds threads by name or tid. "done" asks for the keyboard to go back to the views. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_FINDER (weft_finder_get_type())
G_DECLARE_FINAL_TYPE(WeftFinder, weft_finder, WEFT, FINDER, GtkBox)

/* @viewpoint may be NULL. */
void weft_finder_set_viewpoint(WeftFinder *self, WeftViewpoint *viewpoint);
void weft_finder_start(WeftFinder *self);

/* To the next (@direction 1) or the previous (-1) thread, or match of the filter if that came later. */
void weft_finder_step(WeftFinder *self, int direction);
