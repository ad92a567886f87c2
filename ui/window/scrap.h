/* scrap.h: frees a large tree of widgets over several turns of the main loop. */
#pragma once

#include <gtk/gtk.h>

/* Says that @widget holds no pointer to those around it, and so may outlive them. Returns it. */
GtkWidget *weft_scrap_mark_part(GtkWidget *widget);

/* For a widget that is about to leave its window. */
void weft_scrap_hold(GtkWidget *widget);
