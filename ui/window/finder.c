#include "finder.h"

#include "commands.h"
#include "navigation.h"
#include "row-list.h"

#include <glib/gi18n.h>

struct _WeftFinder {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    guint match;
    gboolean is_overtaken; /* by a filter, whose matches the steps then go to */

    /* What was selected before the typing began. Letters on the way to a name that nothing has must not change it. */
    gboolean has_earlier; /* not between searches, nor of another scene */
    WeftSubject earlier_subject;
    WeftThreadId earlier_focus;

    GtkLabel *count;
    GtkWidget *entry;
};

G_DEFINE_FINAL_TYPE(WeftFinder, weft_finder, GTK_TYPE_BOX)

static guint done_signal;

static void
restore_selection(WeftFinder *self)
{
    if (!self->has_earlier)
        return;

    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;

    model->subject = self->earlier_subject;
    model->focus = self->earlier_focus;
    weft_viewpoint_commit(self->viewpoint);
}

/* It searches again each time, since rows are added as a trace loads. */
static gboolean
find_thread(WeftFinder *self, int direction)
{
    const char *text = gtk_editable_get_text(GTK_EDITABLE(self->entry));

    gtk_label_set_text(self->count, "");
    gtk_widget_remove_css_class(self->entry, "error");
    if (self->viewpoint == NULL || *text == '\0')
        return FALSE;

    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    const WeftView *view = weft_scene_get_thread_view(scene);
    g_autoptr(GArray) rows = view != NULL ? weft_rows_search(view->timeline, text) : NULL;

    if (rows == NULL || rows->len == 0) {
        gtk_label_set_text(self->count, _("No such thread; Enter searches everything"));
        gtk_widget_add_css_class(self->entry, "error");
        restore_selection(self);
        return FALSE;
    }
    self->match = (self->match + rows->len + (guint)direction) % rows->len;

    g_autofree char *count = g_strdup_printf(_("%u of %u"), self->match + 1, rows->len);

    gtk_label_set_text(self->count, count);
    weft_go_to_row(&weft_viewpoint_edit(self->viewpoint)->model, scene, (guint)(view - scene->views),
                   g_array_index(rows, guint, self->match));
    weft_viewpoint_commit(self->viewpoint);
    return TRUE;
}

void
weft_finder_step(WeftFinder *self, int direction)
{
    if (self->viewpoint == NULL)
        return;
    if ((self->is_overtaken && weft_viewpoint_get_filter(self->viewpoint) != NULL) || !find_thread(self, direction))
        gtk_widget_activate_action(GTK_WIDGET(self), direction > 0 ? "view.next-match" : "view.previous-match", NULL);
}

static void
on_change(WeftFinder *self, guint changes)
{
    self->has_earlier &= (changes & WEFT_CHANGE_SCENE) == 0;
    self->is_overtaken |= (changes & WEFT_CHANGE_FILTER) != 0 && (changes & WEFT_CHANGE_SCENE) == 0;
}

/* Through the filter's own entry, which points at any mistake. */
static void
search_everything(WeftFinder *self)
{
    g_autoptr(GVariant) text =
        g_variant_ref_sink(g_variant_new_string(gtk_editable_get_text(GTK_EDITABLE(self->entry))));
    g_autofree char *action = g_action_print_detailed_name("filter.use", text);

    gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
    weft_viewpoint_edit(self->viewpoint)->hides_unmatched = FALSE;
    weft_viewpoint_commit(self->viewpoint);
    weft_viewpoint_set_filter(self->viewpoint, "");
    weft_widget_run_action(GTK_WIDGET(self), action);
    if (weft_viewpoint_get_filter(self->viewpoint) != NULL)
        weft_finder_step(self, 1);
}

static void
on_text_changed(WeftFinder *self)
{
    if (self->viewpoint != NULL && !self->has_earlier) {
        self->has_earlier = TRUE;
        self->earlier_subject = weft_viewpoint_get_model(self->viewpoint)->subject;
        self->earlier_focus = weft_viewpoint_get_model(self->viewpoint)->focus;
    }
    self->match = 0;
    self->is_overtaken = FALSE;
    find_thread(self, 0);
}

static void
on_activate(WeftFinder *self)
{
    self->is_overtaken = FALSE;
    if (!find_thread(self, 0) && *gtk_editable_get_text(GTK_EDITABLE(self->entry)) != '\0')
        search_everything(self);
    g_signal_emit(self, done_signal, 0);
}

static void
on_stop(WeftFinder *self)
{
    g_signal_emit(self, done_signal, 0);
}

void
weft_finder_start(WeftFinder *self)
{
    gtk_widget_grab_focus(self->entry);
    gtk_editable_select_region(GTK_EDITABLE(self->entry), 0, -1);
}

void
weft_finder_set_viewpoint(WeftFinder *self, WeftViewpoint *viewpoint)
{
    if (self->viewpoint != NULL)
        g_signal_handlers_disconnect_by_data(self->viewpoint, self);
    g_set_object(&self->viewpoint, viewpoint);
    if (viewpoint != NULL)
        weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    gtk_editable_set_text(GTK_EDITABLE(self->entry), "");
    self->has_earlier = FALSE;
}

static void
weft_finder_dispose(GObject *object)
{
    g_clear_object(&WEFT_FINDER(object)->viewpoint);
    G_OBJECT_CLASS(weft_finder_parent_class)->dispose(object);
}

static void
weft_finder_class_init(WeftFinderClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_finder_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/finder.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftFinder, count);
    gtk_widget_class_bind_template_child(widget_class, WeftFinder, entry);
    gtk_widget_class_bind_template_callback(widget_class, on_text_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
    gtk_widget_class_bind_template_callback(widget_class, on_stop);
    done_signal = g_signal_new("done", WEFT_TYPE_FINDER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
end_search(WeftFinder *self)
{
    self->has_earlier = FALSE;
}

static void
weft_finder_init(WeftFinder *self)
{
    GtkEventController *focus = gtk_event_controller_focus_new();

    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_swapped(focus, "leave", G_CALLBACK(end_search), self);
    gtk_widget_add_controller(GTK_WIDGET(self), focus);
}
