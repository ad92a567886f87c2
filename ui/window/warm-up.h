/* warm-up.h: loads the fonts and icons of the first timeline while the window is idle, since with them that frame is
 * too long. */
#pragma once

#include <gtk/gtk.h>

void weft_warm_up(GtkWidget *window);
