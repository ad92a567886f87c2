#include "widgets.h"

#include "text.h"
#include "toolkit.h"

void
weft_remove_children(GtkBox *box)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(box))) != NULL;)
        gtk_box_remove(box, child);
}

char *
weft_text_dup_markup(const char *text)
{
    g_autofree char *printable = weft_text_dup_printable(text);

    return g_markup_escape_text(printable, -1);
}

void
weft_label_say(GtkLabel *label, const char *text, const char *style)
{
    g_autofree char *printable = weft_text_dup_printable(text);

    gtk_label_set_text(label, printable);
    weft_widget_set_tooltip(GTK_WIDGET(label), printable);
    gtk_widget_set_css_classes(GTK_WIDGET(label), (const char *[]){style, NULL});
}

void
weft_idle_add_for_object(int priority, GCallback step, GObject *object)
{
    g_autoptr(GSource) source = g_idle_source_new();

    g_source_set_priority(source, priority);
    g_source_set_closure(source, g_cclosure_new_object(step, object));
    g_source_attach(source, NULL);
}
