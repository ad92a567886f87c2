#include "widgets.h"

#include "text.h"
#include "toolkit.h"
#include "turns.h"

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

static gboolean
present(GtkWindow *dialog)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();

    if (g_list_find(windows, dialog) != NULL) /* and so was not destroyed */
        gtk_window_present(dialog);
    return G_SOURCE_REMOVE;
}

/* A dialog holds the keys only once it shows, so one that is held down could ask for many. */
static void
drop_unshown_twins(GtkWindow *dialog)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    const GtkWindow *parent = gtk_window_get_transient_for(dialog);

    for (const GList *other = windows; parent != NULL && other != NULL; other = other->next) {
        if (other->data != dialog && G_OBJECT_TYPE(other->data) == G_OBJECT_TYPE(dialog) &&
            gtk_window_get_transient_for(other->data) == parent && !gtk_widget_get_realized(other->data))
            gtk_window_destroy(other->data);
    }
}

void
weft_dialog_present(GtkWindow *dialog)
{
    drop_unshown_twins(dialog);
    weft_take_turn(G_PRIORITY_DEFAULT, G_CALLBACK(present), G_OBJECT(dialog));
}

static gboolean
on_emission(G_GNUC_UNUSED GSignalInvocationHint *hint, G_GNUC_UNUSED guint n_values, const GValue *values,
            gpointer func)
{
    ((WeftWidgetFunc)func)(g_value_get_object(values));
    return TRUE;
}

void
weft_widgets_watch(const char *signal, WeftWidgetFunc func)
{
    g_type_class_ref(GTK_TYPE_WIDGET); /* which has the signals, and is kept for good */
    g_signal_add_emission_hook(g_signal_lookup(signal, GTK_TYPE_WIDGET), 0, on_emission, func, NULL);
}
