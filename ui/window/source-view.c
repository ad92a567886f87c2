#include "source-view.h"

static GtkWidget *
get_gutter(GtkSourceView *view)
{
    return GTK_WIDGET(gtk_source_view_get_gutter(view, GTK_TEXT_WINDOW_LEFT));
}

/* Its gutter, the renderers there and the lines that they last painted all hold the view, and so would for good. */
static void
release(gpointer data)
{
    g_autoptr(GtkSourceView) view = data;
    g_autoptr(GtkSnapshot) nothing = gtk_snapshot_new();
    GtkWidget *gutter = get_gutter(view);

    for (GtkWidget *renderer; (renderer = gtk_widget_get_first_child(gutter)) != NULL;)
        gtk_source_gutter_remove(GTK_SOURCE_GUTTER(gutter), GTK_SOURCE_GUTTER_RENDERER(renderer));
    GTK_WIDGET_GET_CLASS(gutter)->snapshot(gutter, nothing); /* which first drops the lines */
    g_object_run_dispose(G_OBJECT(view));
}

/* It marks the line under the pointer even where a drag has gone past the lines in sight. Nothing shows that mark. */
static void
ignore_pointer(GtkWidget *gutter)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(gutter);

    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);

        if (GTK_IS_EVENT_CONTROLLER_MOTION(controller)) {
            gtk_widget_remove_controller(gutter, controller);
            return;
        }
    }
}

void
weft_source_view_mend(GtkSourceView *view, GtkWidget *owner)
{
    ignore_pointer(get_gutter(view));
    g_object_set_data_full(G_OBJECT(owner), "weft-source-view", g_object_ref(view), release);
}

void
weft_source_view_set_buffer(GtkSourceView *view, GtkTextBuffer *buffer)
{
    GtkSourceCompletion *completion = gtk_source_view_get_completion(view);

    gtk_source_completion_block_interactive(completion); /* the only call that cancels it */
    gtk_text_view_set_buffer(GTK_TEXT_VIEW(view), buffer);
    gtk_source_completion_unblock_interactive(completion);
}

void
weft_completion_context_hold_buffer(GtkSourceCompletionContext *context)
{
    g_object_set_data_full(G_OBJECT(context), "weft-buffer",
                           g_object_ref(gtk_source_completion_context_get_buffer(context)), g_object_unref);
}
