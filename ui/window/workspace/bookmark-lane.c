#include "bookmark-lane.h"

#include "bookmark-editor.h"
#include "bookmark-painter.h"
#include "easel.h"
#include "time-format.h"
#include "time-input.h"
#include "units.h"

#include <glib/gi18n.h>

struct _WeftBookmarkLane {
    GtkWidget parent;
    WeftViewpoint *viewpoint;
    WeftKeeper *keeper;
    WeftEasel *easel;
    WeftBookmarkEditor *editor;
    GtkWidget *earlier_focus; /* weak */
};

G_DEFINE_FINAL_TYPE(WeftBookmarkLane, weft_bookmark_lane, GTK_TYPE_WIDGET)

static gboolean
is_in_trace(WeftRange range, const WeftViewModel *model)
{
    return range.end_ns >= model->extent.start_ns && range.start_ns <= model->extent.end_ns;
}

char *
weft_bookmark_dup_when(const WeftNode *bookmark, const WeftViewModel *model)
{
    WeftRange range = weft_node_get_range(bookmark);
    g_autofree char *start = weft_view_model_format_time(model, range.start_ns, WEFT_NS_PER_US);
    g_autofree char *length = weft_format_duration(weft_range_length(range));

    if (!is_in_trace(range, model))
        return g_strdup(_("Outside the traces"));
    return weft_range_is_empty(range) ? g_steal_pointer(&start) : g_strdup_printf(_("%s, for %s"), start, length);
}

static const WeftNode *
get_bookmarks(WeftBookmarkLane *self)
{
    return weft_workspace_get_bookmarks(weft_keeper_get_workspace(self->keeper));
}

static WeftStrip
get_strip(WeftBookmarkLane *self)
{
    return weft_viewpoint_get_strip(self->viewpoint, gtk_widget_get_width(GTK_WIDGET(self)), WEFT_BOOKMARK_LANE_HEIGHT);
}

static void
paint(WeftBookmarkLane *self, WeftCanvas *canvas)
{
    WeftStrip strip = get_strip(self);

    weft_paint_bookmarks(canvas, &strip, get_bookmarks(self));
}

/* The bookmark whose flag is at @x, or NULL. */
static WeftNode *
pick(WeftBookmarkLane *self, double x)
{
    WeftStrip strip = get_strip(self);
    g_autoptr(GArray) flags =
        weft_bookmarks_dup_flags(get_bookmarks(self), &strip, weft_widget_get_fonts(GTK_WIDGET(self->easel)));

    for (guint i = flags->len; i-- > 0;) {
        WeftBox flag = g_array_index(flags, WeftBox, i);

        if (weft_box_contains(flag, x, flag.y))
            return weft_node_at(get_bookmarks(self), i);
    }
    return NULL;
}

static void
go_to(WeftBookmarkLane *self, const WeftNode *bookmark, gboolean may_zoom)
{
    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;
    WeftRange range = weft_node_get_range(bookmark);

    if (!is_in_trace(range, model)) {
        weft_viewpoint_remark(self->viewpoint, _("That bookmark is outside the traces"));
        return;
    }
    weft_view_model_select(model, range.start_ns, range.end_ns);
    if (may_zoom && !weft_range_is_empty(range))
        weft_view_model_fit(model, model->selection);
    else if (may_zoom)
        weft_view_model_reveal(model, range.start_ns);
    weft_viewpoint_commit(self->viewpoint);
}

static void
edit(WeftBookmarkLane *self, WeftNode *bookmark)
{
    WeftStrip strip = get_strip(self);
    WeftBox plot = weft_strip_get_plot(&strip);
    int x = CLAMP(weft_strip_get_x(&strip, weft_node_get_range(bookmark).start_ns), plot.x, plot.x + plot.width);
    g_autofree char *when = weft_bookmark_dup_when(bookmark, strip.model);

    g_set_weak_pointer(&self->earlier_focus, gtk_root_get_focus(gtk_widget_get_root(GTK_WIDGET(self))));
    gtk_popover_set_pointing_to(GTK_POPOVER(self->editor), &(GdkRectangle){x, 0, 1, WEFT_BOOKMARK_LANE_HEIGHT});
    weft_bookmark_editor_edit(self->editor, bookmark, when);
}

static void
on_editor_closed(WeftBookmarkLane *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    if (self->earlier_focus == NULL || !gtk_widget_get_mapped(self->earlier_focus) ||
        !gtk_widget_grab_focus(self->earlier_focus))
        gtk_widget_activate_action(GTK_WIDGET(self), "workbench.focus-timeline", NULL);
}

static void
on_add(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    WeftBookmarkLane *self = data;
    const WeftViewState *state = weft_viewpoint_get_state(self->viewpoint);
    gint64 pointer_ns = weft_x_to_time(state->model.visible, 1, state->has_pointer ? state->pointer : 0.5);
    WeftRange range = state->model.has_selection ? state->model.selection : (WeftRange){pointer_ns, pointer_ns};
    WeftNode *bookmark = weft_workspace_find_bookmark(weft_keeper_get_workspace(self->keeper), range);

    if (bookmark == NULL) {
        g_autofree char *name = g_strdup_printf(_("Bookmark %u"), weft_node_count(get_bookmarks(self)) + 1);

        bookmark = weft_workspace_add_bookmark(weft_keeper_edit(self->keeper), range);
        weft_node_set_text(bookmark, "name", name);
        weft_keeper_tell_of_bookmarks(self->keeper);
    }
    edit(self, bookmark);
}

static void
on_remove(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    WeftBookmarkLane *self = data;
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    WeftNode *bookmark = weft_workspace_find_bookmark(weft_keeper_get_workspace(self->keeper), model->selection);

    if (!model->has_selection || bookmark == NULL) {
        weft_viewpoint_remark(self->viewpoint, _("Go to a bookmark first"));
        return;
    }
    gtk_popover_popdown(GTK_POPOVER(self->editor));
    weft_workspace_remove_bookmark(weft_keeper_edit(self->keeper), bookmark);
    weft_keeper_tell_of_bookmarks(self->keeper);
}

/* From the selection, or with none from the edge of the view that is behind. */
static void
on_step(GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    WeftBookmarkLane *self = data;
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    int direction = g_str_equal(g_action_get_name(G_ACTION(action)), "next") ? 1 : -1;
    gint64 edge_ns = direction > 0 ? model->visible.start_ns - 1 : model->visible.end_ns + 1;
    WeftRange from = model->has_selection ? model->selection : (WeftRange){edge_ns, edge_ns};
    guint count = weft_node_count(get_bookmarks(self));

    for (guint i = 0; i < count; i++) {
        const WeftNode *bookmark = weft_node_at(get_bookmarks(self), direction > 0 ? i : count - 1 - i);
        WeftRange range = weft_node_get_range(bookmark);

        if (is_in_trace(range, model) &&
            weft_bookmark_compare_ranges(weft_range_intersect(range, model->extent), from) == direction) {
            go_to(self, bookmark, TRUE);
            return;
        }
    }
    weft_viewpoint_remark(self->viewpoint, count == 0      ? _("There are no bookmarks; M makes one")
                                           : direction > 0 ? _("There is no later bookmark")
                                                           : _("There is no earlier bookmark"));
}

static void
on_indexed(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    WeftNode *bookmark = weft_node_at(get_bookmarks(data), g_variant_get_uint32(parameter));

    if (bookmark != NULL)
        go_to(data, bookmark, TRUE);
    if (bookmark != NULL && g_str_equal(g_action_get_name(G_ACTION(action)), "edit"))
        edit(data, bookmark);
}

void
weft_bookmark_lane_lend_actions(WeftBookmarkLane *self, GtkWidget *ancestor)
{
    static const GActionEntry entries[] = {
        {"add", on_add},       {"remove", on_remove},   {"next", on_step},
        {"previous", on_step}, {"go", on_indexed, "u"}, {"edit", on_indexed, "u"},
    };
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();

    g_action_map_add_action_entries(G_ACTION_MAP(group), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(ancestor, "bookmarks", G_ACTION_GROUP(group));
}

static gboolean
on_click(GtkWidget *widget, const WeftClick *click)
{
    WeftBookmarkLane *self = WEFT_BOOKMARK_LANE(widget);
    WeftNode *bookmark = pick(self, click->x);

    if (bookmark != NULL)
        go_to(self, bookmark, FALSE);
    if (bookmark != NULL && click->n_presses == 2)
        edit(self, bookmark);
    return bookmark != NULL;
}

static gboolean
on_query_tooltip(WeftBookmarkLane *self, int x, G_GNUC_UNUSED int y, gboolean is_by_keyboard, GtkTooltip *tooltip)
{
    const WeftNode *bookmark = !is_by_keyboard ? pick(self, x) : NULL;

    if (bookmark == NULL)
        return FALSE;

    const char *note = weft_node_get_text(bookmark, "note", "");
    g_autofree char *when = weft_bookmark_dup_when(bookmark, weft_viewpoint_get_model(self->viewpoint));
    g_autofree char *markup = g_markup_printf_escaped("<b>%s</b>\n%s%s%s", weft_node_get_text(bookmark, "name", ""),
                                                      when, *note != '\0' ? "\n\n" : "", note);

    gtk_tooltip_set_markup(tooltip, markup);
    return TRUE;
}

static void
on_change(WeftBookmarkLane *self, guint changes)
{
    if ((changes & (WEFT_CHANGE_VISIBLE | WEFT_CHANGE_OPTIONS)) != 0)
        weft_easel_invalidate(self->easel);
}

static void
on_bookmarks_changed(WeftBookmarkLane *self)
{
    gboolean has_any = weft_node_count(get_bookmarks(self)) > 0;

    gtk_widget_set_visible(GTK_WIDGET(self->easel), has_any);
    weft_easel_invalidate(self->easel);
}

static gboolean
weft_bookmark_lane_grab_focus(GtkWidget *widget)
{
    return gtk_widget_activate_action(widget, "workbench.focus-timeline", NULL);
}

static void
weft_bookmark_lane_dispose(GObject *object)
{
    WeftBookmarkLane *self = WEFT_BOOKMARK_LANE(object);

    weft_widget_unparent_children(GTK_WIDGET(self));
    g_clear_weak_pointer(&self->earlier_focus);
    g_clear_object(&self->viewpoint);
    g_clear_object(&self->keeper);
    G_OBJECT_CLASS(weft_bookmark_lane_parent_class)->dispose(object);
}

static void
weft_bookmark_lane_class_init(WeftBookmarkLaneClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_bookmark_lane_dispose;
    GTK_WIDGET_CLASS(class)->grab_focus = weft_bookmark_lane_grab_focus;
    gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BIN_LAYOUT);
}

static void
weft_bookmark_lane_init(WeftBookmarkLane *self)
{
    self->easel = weft_easel_new(G_CALLBACK(paint), self);
    gtk_widget_set_parent(GTK_WIDGET(self->easel), GTK_WIDGET(self));
    gtk_widget_set_size_request(GTK_WIDGET(self->easel), -1, WEFT_BOOKMARK_LANE_HEIGHT);
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Bookmarks"), -1);
    g_signal_connect(self, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
}

GtkWidget *
weft_bookmark_lane_new(WeftViewpoint *viewpoint)
{
    static const WeftTimeInputClass input = {on_click};
    WeftBookmarkLane *self = g_object_new(WEFT_TYPE_BOOKMARK_LANE, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->keeper = g_object_ref(weft_document_get_keeper(weft_viewpoint_get_document(viewpoint)));
    self->editor = weft_bookmark_editor_new(self->keeper);
    gtk_widget_set_parent(GTK_WIDGET(self->editor), GTK_WIDGET(self));
    g_signal_connect_object(self->editor, "closed", G_CALLBACK(on_editor_closed), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    g_signal_connect_object(self->keeper, "bookmarks-changed", G_CALLBACK(on_bookmarks_changed), self,
                            G_CONNECT_SWAPPED);
    weft_time_input_attach(GTK_WIDGET(self->easel), GTK_WIDGET(self), &input, viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    on_bookmarks_changed(self);
    return GTK_WIDGET(self);
}
