#include "key-actions.h"

#include "narrator.h"

#define STEPS_ACROSS 50
#define NAME_WIDTH_STEP 20
#define MIN_NAME_WIDTH 80

typedef struct {
    GtkWidget *workbench;
    WeftViewpoint *viewpoint;
    gint64 anchor_ns; /* the end of the selection that stays, if it still is one */
} Keys;

static gint64
step_from(const WeftViewModel *model, gint64 time_ns, int direction)
{
    gint64 step_ns = MAX(weft_range_length(model->visible) / STEPS_ACROSS, 1);

    return direction > 0 ? time_ns + MIN(step_ns, model->extent.end_ns - time_ns)
                         : time_ns - MIN(step_ns, time_ns - model->extent.start_ns);
}

/* With no selection, it starts from the middle of what is in sight. */
static void
on_move(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    Keys *self = data;
    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;
    gint64 middle_ns = model->visible.start_ns + weft_range_length(model->visible) / 2;
    WeftRange old = model->has_selection ? model->selection : (WeftRange){middle_ns, middle_ns};
    gboolean is_anchored_at_end = self->anchor_ns == old.end_ns;
    gint64 time_ns = step_from(model, is_anchored_at_end ? old.start_ns : old.end_ns, g_variant_get_int32(parameter));

    if (g_str_equal(g_action_get_name(G_ACTION(action)), "extend"))
        self->anchor_ns = is_anchored_at_end ? old.end_ns : old.start_ns;
    else
        self->anchor_ns = time_ns = MIN(time_ns, model->extent.end_ns - 1);
    weft_view_model_select(model, self->anchor_ns, time_ns);
    weft_view_model_reveal(model, MIN(time_ns, model->extent.end_ns - 1));
    weft_viewpoint_commit(self->viewpoint);
}

static void
on_widen_names(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    Keys *self = data;
    WeftViewState *state = weft_viewpoint_edit(self->viewpoint);
    int width = state->name_width + g_variant_get_int32(parameter) * NAME_WIDTH_STEP;

    state->name_width = MAX(MIN(width, gtk_widget_get_width(self->workbench) / 2), MIN_NAME_WIDTH);
    weft_viewpoint_commit(self->viewpoint);
}

static void
collect_views(GtkWidget *widget, GPtrArray *views)
{
    if (WEFT_IS_NARRATOR(widget))
        g_ptr_array_add(views, gtk_widget_get_parent(widget));
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        if (gtk_widget_get_mapped(child))
            collect_views(child, views);
    }
}

/* Unlike Tab, it passes over the buttons. */
static void
on_next_view(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    Keys *self = data;
    g_autoptr(GPtrArray) views = g_ptr_array_new();
    gboolean is_forward = g_variant_get_int32(parameter) > 0;
    guint index;

    collect_views(self->workbench, views);
    if (views->len == 0)
        return;
    if (!g_ptr_array_find(views, gtk_root_get_focus(gtk_widget_get_root(self->workbench)), &index))
        index = is_forward ? views->len - 1 : 0;
    gtk_widget_grab_focus(views->pdata[(index + (is_forward ? 1 : views->len - 1)) % views->len]);
    gtk_window_set_focus_visible(GTK_WINDOW(gtk_widget_get_root(self->workbench)), TRUE);
}

static void
keys_free(gpointer data)
{
    g_object_unref(((Keys *)data)->viewpoint);
    g_free(data);
}

/* Before the panes, which would take F6 for themselves. */
static void
bind_view_keys(GtkWidget *workbench)
{
    GtkEventController *keys = gtk_shortcut_controller_new();

    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    for (int direction = -1; direction <= 1; direction += 2)
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(keys),
            gtk_shortcut_new_with_arguments(gtk_keyval_trigger_new(GDK_KEY_F6, direction < 0 ? GDK_SHIFT_MASK : 0),
                                            gtk_named_action_new("keys.next-view"), "i", direction));
    gtk_widget_add_controller(workbench, keys);
}

static void
add_actions(GtkWidget *workbench, WeftViewpoint *viewpoint, gboolean is_part)
{
    static const GActionEntry entries[] = {
        {"move", on_move, "i"},
        {"extend", on_move, "i"},
        {"widen-names", on_widen_names, "i"},
        {"next-view", on_next_view, "i"},
    };
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    Keys *self = g_new(Keys, 1);

    *self = (Keys){workbench, g_object_ref(viewpoint), G_MININT64};
    g_object_set_data_full(G_OBJECT(workbench), "weft-key-actions", self, keys_free);
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, (int)G_N_ELEMENTS(entries) - is_part, self);
    gtk_widget_insert_action_group(workbench, "keys", G_ACTION_GROUP(actions));
}

void
weft_key_actions_attach(GtkWidget *workbench, WeftViewpoint *viewpoint)
{
    add_actions(workbench, viewpoint, FALSE);
    bind_view_keys(workbench);
}

void
weft_key_actions_attach_to_part(GtkWidget *part, WeftViewpoint *viewpoint)
{
    add_actions(part, viewpoint, TRUE);
}
