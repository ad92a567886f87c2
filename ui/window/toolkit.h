/* toolkit.h: ways round faults of GTK 4.8 that any widget could meet. */
#pragma once

#include <gtk/gtk.h>

/* Once, for the whole process. */
void weft_toolkit_mend(void);

/* gtk_widget_set_tooltip_text() waits for the X server several times over. This does so only if it may matter. */
void weft_widget_set_tooltip(GtkWidget *widget, const char *text);

/* Wraps between words or, in one that is too long, between letters. It adds no hyphen, which would read as part of a
 * name. Returns @label. */
GtkWidget *weft_label_wrap(GtkWidget *label);
