#include "drawer-height.h"

#define DATA_KEY "weft-drawer-height"
#define USUAL_SHARE 0.29
#define TALL_SHARE 0.58

typedef struct {
    WeftViewpoint *viewpoint;
    int height; /* of the paned, when its handle was last placed */
    gboolean is_placing;
} Divider;

static WeftKeeper *
get_keeper(const Divider *self)
{
    return weft_document_get_keeper(weft_viewpoint_get_document(self->viewpoint));
}

/* They may yet come while it loads. */
static gboolean
expects_views(const Divider *self)
{
    return weft_scene_has_views(weft_viewpoint_get_scene(self->viewpoint)) ||
           weft_document_is_loading(weft_viewpoint_get_document(self->viewpoint));
}

/* With no view to show, the drawer takes all the room. */
static int
choose_height(const Divider *self, int room)
{
    gint64 chosen = weft_node_get_integer(weft_keeper_get_layout(get_keeper(self)), "drawer_height", 0);

    if (!expects_views(self))
        return room;
    if (weft_viewpoint_get_state(self->viewpoint)->has_tall_drawer)
        return (int)(room * TALL_SHARE);
    return chosen > 0 ? (int)MIN(chosen, room) : (int)(room * USUAL_SHARE);
}

static void
place(GtkPaned *paned)
{
    Divider *self = g_object_get_data(G_OBJECT(paned), DATA_KEY);
    int least, most;

    self->height = gtk_widget_get_height(GTK_WIDGET(paned));
    if (self->height == 0)
        return;
    g_object_get(paned, "min-position", &least, "max-position", &most, NULL);

    int position = CLAMP(self->height - choose_height(self, self->height), least, most);

    if (position == gtk_paned_get_position(paned))
        return;
    self->is_placing = TRUE;
    gtk_paned_set_position(paned, position);
    self->is_placing = FALSE;
}

static void
on_change(GtkPaned *paned, guint changes)
{
    if ((changes & WEFT_CHANGE_OPTIONS) != 0)
        place(paned);
}

/* The paned also moves its handle by itself, when it is resized or a child needs the room. */
static void
on_moved(GtkPaned *paned)
{
    Divider *self = g_object_get_data(G_OBJECT(paned), DATA_KEY);
    int height = gtk_widget_get_height(GTK_WIDGET(paned)), position = gtk_paned_get_position(paned), least, most;

    g_object_get(paned, "min-position", &least, "max-position", &most, NULL);
    if (self->is_placing || height == 0 || height != self->height || position <= least || position >= most ||
        position == height - choose_height(self, height) || !expects_views(self))
        return;
    weft_node_set_integer(weft_keeper_edit_layout(get_keeper(self)), "drawer_height", height - position);
    weft_viewpoint_edit(self->viewpoint)->has_tall_drawer = FALSE;
    weft_viewpoint_commit(self->viewpoint);
}

static void
divider_free(gpointer data)
{
    g_object_unref(((Divider *)data)->viewpoint);
    g_free(data);
}

void
weft_drawer_height_attach(GtkPaned *paned, WeftViewpoint *viewpoint)
{
    Divider *self = g_new(Divider, 1);

    *self = (Divider){g_object_ref(viewpoint)};
    g_object_set_data_full(G_OBJECT(paned), DATA_KEY, self, divider_free);
    g_signal_connect(paned, "notify::position", G_CALLBACK(on_moved), NULL);
    g_signal_connect(paned, "notify::max-position", G_CALLBACK(place), NULL);
    g_signal_connect_object(get_keeper(self), "layout-changed", G_CALLBACK(place), paned, G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), paned);
}
