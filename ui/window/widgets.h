/* widgets.h: small things that GTK 4.8 has no call for. */
#pragma once

#include <gtk/gtk.h>

void weft_remove_children(GtkBox *box);

/* Shows a trace's @text, made printable, also as a tooltip. @style is its one CSS class, or NULL. */
void weft_label_say(GtkLabel *label, const char *text, const char *style);

/* A trace's @text, made printable, as markup that shows it unchanged. */
char *weft_text_dup_markup(const char *text);

/* Shows @dialog in a later turn of the main loop than the one that built it: each takes several frames' time. */
void weft_dialog_present(GtkWindow *dialog);

typedef void (*WeftWidgetFunc)(GtkWidget *widget);

/* From now on, calls @func with every widget of the process that emits @signal. */
void weft_widgets_watch(const char *signal, WeftWidgetFunc func);
