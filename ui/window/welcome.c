#include "welcome.h"

#include "job.h"
#include "recents.h"
#include "widgets.h"

#include <glib/gi18n.h>

#define SHORT_CHARS 8

struct _WeftWelcome {
    AdwBin parent;
    WeftJobQueue *jobs;
    GtkListBox *recents;
};

typedef struct {
    WeftJob base;
    GPtrArray *recents;
} Reading;

G_DEFINE_FINAL_TYPE(WeftWelcome, weft_welcome, ADW_TYPE_BIN)

static GtkWidget *
create_row(GStrv paths)
{
    guint n_more = g_strv_length(paths) - 1;
    g_autofree char *name = g_path_get_basename(paths[0]);
    g_autofree char *names = g_strdup_printf(ngettext("%s and %u more", "%s and %u more", n_more), name, n_more);
    g_autofree char *folder = g_path_get_dirname(paths[0]);
    g_autofree char *title = weft_text_dup_markup(n_more > 0 ? names : name);
    g_autofree char *subtitle = weft_text_dup_markup(folder);

    /* GTK mismeasures a wrapping label that is narrower than its ellipsis, so short ones are not limited. */
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "title-lines",
                                  g_utf8_strlen(title, -1) > SHORT_CHARS, "subtitle-lines",
                                  g_utf8_strlen(subtitle, -1) > SHORT_CHARS, "activatable", TRUE, NULL);

    adw_action_row_add_prefix(ADW_ACTION_ROW(row), gtk_image_new_from_icon_name("document-open-recent-symbolic"));
    gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "^aay", paths);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-paths");
    return row;
}

static void
run_reading(WeftJob *job)
{
    ((Reading *)job)->recents = weft_recents_dup_all();
}

static void
finish_reading(WeftJob *job, GObject *owner)
{
    GtkListBox *list = WEFT_WELCOME(owner)->recents;
    const GPtrArray *recents = ((Reading *)job)->recents;

    while (gtk_list_box_get_row_at_index(list, 0) != NULL)
        gtk_list_box_remove(list, GTK_WIDGET(gtk_list_box_get_row_at_index(list, 0)));
    for (guint i = 0; i < recents->len; i++)
        gtk_list_box_append(list, create_row(recents->pdata[i]));
    gtk_widget_set_visible(GTK_WIDGET(list), recents->len > 0);
}

static void
clear_reading(WeftJob *job)
{
    g_clear_pointer(&((Reading *)job)->recents, g_ptr_array_unref);
}

static void
weft_welcome_map(GtkWidget *widget)
{
    static const WeftJobClass class = {run_reading, finish_reading, clear_reading};
    Reading *reading = g_new(Reading, 1);

    GTK_WIDGET_CLASS(weft_welcome_parent_class)->map(widget);
    *reading = (Reading){{&class}};
    weft_job_queue_take(WEFT_WELCOME(widget)->jobs, &reading->base);
}

static void
weft_welcome_dispose(GObject *object)
{
    g_clear_pointer(&WEFT_WELCOME(object)->jobs, weft_job_queue_free);
    G_OBJECT_CLASS(weft_welcome_parent_class)->dispose(object);
}

static void
weft_welcome_class_init(WeftWelcomeClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_welcome_dispose;
    widget_class->map = weft_welcome_map;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/welcome.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftWelcome, recents);
}

static void
weft_welcome_init(WeftWelcome *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    gtk_widget_init_template(GTK_WIDGET(self));
}
