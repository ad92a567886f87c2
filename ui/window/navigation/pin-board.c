#include "pin-board.h"

#include "timeline-view.h"

#define MAX_ROWS_IN_SIGHT 6 /* of one timeline; more of them scroll */

struct _WeftPinBoard {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GHashTable *views; /* its children, by the interned ids of their timelines */
};

G_DEFINE_FINAL_TYPE(WeftPinBoard, weft_pin_board, GTK_TYPE_BOX)

static void
resize(WeftPinBoard *self)
{
    gboolean has_any = FALSE;

    for (GtkWidget *view = gtk_widget_get_first_child(GTK_WIDGET(self)); view != NULL;
         view = gtk_widget_get_next_sibling(view)) {
        const WeftRowList *rows = weft_timeline_view_get_rows(WEFT_TIMELINE_VIEW(view));
        int n_rows = rows != NULL ? (int)MIN(weft_row_list_get_length(rows), MAX_ROWS_IN_SIGHT) : 0;

        if (n_rows == 0 && gtk_widget_has_focus(view))
            gtk_widget_activate_action(view, "workbench.focus-timeline", NULL);
        gtk_widget_set_size_request(view, -1, n_rows * weft_viewpoint_get_state(self->viewpoint)->row_height);
        gtk_widget_set_visible(view, n_rows > 0);
        has_any |= n_rows > 0;
    }
    gtk_widget_set_visible(GTK_WIDGET(self), has_any);
}

static void
add_view(WeftPinBoard *self, const char *id)
{
    GtkWidget *view = weft_timeline_view_new_for_pins(self->viewpoint, id);
    g_autofree char *name = g_strconcat("pinned ", id, NULL);

    gtk_widget_set_name(view, name);
    g_signal_connect_object(view, "rows-changed", G_CALLBACK(resize), self, G_CONNECT_SWAPPED);
    g_hash_table_insert(self->views, (char *)id, view);
    gtk_box_append(GTK_BOX(self), view);
}

static void
on_change(WeftPinBoard *self, guint changes)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);

    if ((changes & WEFT_CHANGE_ROWS) == 0)
        return;
    for (const WeftView *view = scene->views; view < scene->views + scene->n_views; view++) {
        const char *id = g_intern_string(view->output->id);

        if (view->timeline != NULL && weft_viewpoint_get_row_choices(self->viewpoint, id)->pinned->len > 0 &&
            !g_hash_table_contains(self->views, id))
            add_view(self, id);
    }
    resize(self);
}

static void
weft_pin_board_finalize(GObject *object)
{
    g_hash_table_unref(WEFT_PIN_BOARD(object)->views);
    g_object_unref(WEFT_PIN_BOARD(object)->viewpoint);
    G_OBJECT_CLASS(weft_pin_board_parent_class)->finalize(object);
}

static void
weft_pin_board_class_init(WeftPinBoardClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_pin_board_finalize;
}

static void
weft_pin_board_init(WeftPinBoard *self)
{
    self->views = g_hash_table_new(NULL, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "pins");
}

GtkWidget *
weft_pin_board_new(WeftViewpoint *viewpoint)
{
    WeftPinBoard *self = g_object_new(WEFT_TYPE_PIN_BOARD, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
