#include "task-bar.h"

#include "task-actions.h"
#include "task-gist.h"

#include <glib/gi18n.h>

struct _WeftTaskBar {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftTaskGist *gist;
};

G_DEFINE_FINAL_TYPE(WeftTaskBar, weft_task_bar, GTK_TYPE_BOX)

static void
on_change(WeftTaskBar *self, guint changes)
{
    if ((changes & WEFT_CHANGE_SCENE) == 0 || self->viewpoint == NULL)
        return;

    g_autoptr(GHashTable) settings = weft_viewpoint_dup_task(self->viewpoint);

    weft_task_gist_ask(self->gist, self->viewpoint, settings);
}

static void
weft_task_bar_dispose(GObject *object)
{
    g_clear_object(&WEFT_TASK_BAR(object)->viewpoint);
    G_OBJECT_CLASS(weft_task_bar_parent_class)->dispose(object);
}

static void
weft_task_bar_class_init(WeftTaskBarClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_task_bar_dispose;
}

static void
add_button(WeftTaskBar *self, const char *label, const char *action, const char *tooltip)
{
    gtk_box_append(GTK_BOX(self),
                   g_object_new(GTK_TYPE_BUTTON, "label", label, "name", action, "action-name", action, "tooltip-text",
                                tooltip, "has-frame", FALSE, "focus-on-click", FALSE, NULL));
}

static void
weft_task_bar_init(WeftTaskBar *self)
{
    self->gist = g_object_new(WEFT_TYPE_TASK_GIST, "margin-start", 4, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "page-bar");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->gist));
    add_button(self, _("Define…"), "task.define", _("Say what a job is, and give its deadline (Shift+J)"));
    add_button(self, _("Priorities"), "task.priorities", _("Show who competed with the jobs for their CPU"));
}

GtkWidget *
weft_task_bar_new(WeftViewpoint *viewpoint)
{
    WeftTaskBar *self = g_object_new(WEFT_TYPE_TASK_BAR, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
