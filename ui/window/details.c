#include "details.h"

#include "fact-list.h"
#include "inquiry.h"
#include "navigation.h"
#include "occurrence.h"
#include "path-actions.h"

struct _WeftDetails {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftFactList *facts;
    guint refresh_source;

    GtkWidget *hint;
    GtkWidget *contents;
    GtkWidget *questions;
    GtkWidget *why;
    GtkWidget *explain;
    GtkWidget *path;
    GtkScrolledWindow *scroller;
};

G_DEFINE_FINAL_TYPE(WeftDetails, weft_details, GTK_TYPE_BOX)

static void
offer_questions(WeftDetails *self)
{
    gboolean has_why = weft_inquiry_is_apt(self->viewpoint), has_path = weft_path_actions_are_apt(self->viewpoint);

    gtk_widget_set_visible(self->why, has_why);
    gtk_widget_set_visible(self->explain, has_path && weft_path_actions_have_wait(self->viewpoint));
    gtk_widget_set_visible(self->path, has_path);
    gtk_widget_set_visible(self->questions, has_why || has_path);
}

static gboolean
refresh(gpointer data)
{
    WeftDetails *self = data;
    WeftDescription *description =
        weft_describe_selection(weft_viewpoint_get_model(self->viewpoint), weft_viewpoint_get_scene(self->viewpoint));

    self->refresh_source = 0;
    gtk_widget_set_visible(self->hint, description == NULL);
    gtk_widget_set_visible(self->contents, description != NULL);
    offer_questions(self);
    if (description != NULL) {
        weft_viewpoint_tell_occurrence(self->viewpoint, description);
        weft_fact_list_take(self->facts, description);
    }
    return G_SOURCE_REMOVE;
}

/* Just before the next frame, and so never under a link that is being followed. */
static void
on_change(WeftDetails *self, guint changes)
{
    if ((changes & (WEFT_CHANGE_SELECTION | WEFT_CHANGE_SUBJECT | WEFT_CHANGE_TIME_FORMAT)) != 0 &&
        self->refresh_source == 0)
        self->refresh_source = g_idle_add_full(G_PRIORITY_HIGH_IDLE, refresh, self, NULL);
}

static void
on_follow(WeftDetails *self, const WeftFact *fact)
{
    weft_go_to_thread(&weft_viewpoint_edit(self->viewpoint)->model, weft_viewpoint_get_scene(self->viewpoint),
                      fact->thread, fact->time_ns);
    weft_viewpoint_commit(self->viewpoint);
    gtk_widget_activate_action(GTK_WIDGET(self), "workbench.focus-timeline", NULL);
}

static void
weft_details_dispose(GObject *object)
{
    WeftDetails *self = WEFT_DETAILS(object);

    g_clear_handle_id(&self->refresh_source, g_source_remove);
    g_clear_object(&self->viewpoint);
    G_OBJECT_CLASS(weft_details_parent_class)->dispose(object);
}

static void
weft_details_class_init(WeftDetailsClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_details_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/details.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftDetails, hint);
    gtk_widget_class_bind_template_child(widget_class, WeftDetails, contents);
    gtk_widget_class_bind_template_child(widget_class, WeftDetails, questions);
    gtk_widget_class_bind_template_child(widget_class, WeftDetails, why);
    gtk_widget_class_bind_template_child(widget_class, WeftDetails, explain);
    gtk_widget_class_bind_template_child(widget_class, WeftDetails, path);
    gtk_widget_class_bind_template_child(widget_class, WeftDetails, scroller);
}

static void
weft_details_init(WeftDetails *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->facts = weft_fact_list_new(TRUE);
    gtk_scrolled_window_set_child(self->scroller, GTK_WIDGET(self->facts));
    g_signal_connect_swapped(self->facts, "follow", G_CALLBACK(on_follow), self);
}

GtkWidget *
weft_details_new(WeftViewpoint *viewpoint)
{
    WeftDetails *self = g_object_new(WEFT_TYPE_DETAILS, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
