/* widgets.h: small things that GTK 4.8 has no call for. */
#pragma once

#include <gtk/gtk.h>

void weft_remove_children(GtkBox *box);

/* Shows a trace's @text, made printable, also as a tooltip. @style is its one CSS class, or NULL. */
void weft_label_say(GtkLabel *label, const char *text, const char *style);

/* A trace's @text, made printable, as markup that shows it unchanged. */
char *weft_text_dup_markup(const char *text);

/* Calls @step with @object when the main loop has nothing more urgent than @priority, unless @object is gone by then.
 * It returns as a GSourceFunc does. */
void weft_idle_add_for_object(int priority, GCallback step, GObject *object);
