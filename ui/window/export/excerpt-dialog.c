#include "excerpt-dialog.h"

#include "chooser.h"
#include "event-list.h"
#include "units.h"
#include "widgets.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define FOLDER_KEY "weft-excerpt-folder"
#define N_FORMATS (WEFT_N_EXPORT_FORMATS - WEFT_EXPORT_CTF)

#define WEFT_TYPE_EXCERPT_DIALOG (weft_excerpt_dialog_get_type())
G_DECLARE_FINAL_TYPE(WeftExcerptDialog, weft_excerpt_dialog, WEFT, EXCERPT_DIALOG, AdwWindow)

struct _WeftExcerptDialog {
    AdwWindow parent;
    WeftDispatch *dispatch;
    WeftRecipe *whole;
    WeftRecipe *filtered; /* NULL if there is no filter */
    AdwPreferencesGroup *formats;
    GtkCheckButton *choices[N_FORMATS];
    AdwActionRow *filter_row;
    GtkCheckButton *filter;
    GtkWidget *save;
};

G_DEFINE_FINAL_TYPE(WeftExcerptDialog, weft_excerpt_dialog, ADW_TYPE_WINDOW)

static const WeftRecipe *
get_recipe(const WeftExcerptDialog *self)
{
    return gtk_check_button_get_active(self->filter) ? self->filtered : self->whole;
}

static WeftExportStyle
get_style(const WeftExcerptDialog *self)
{
    guint chosen = N_FORMATS - 1;

    while (chosen > 0 && !gtk_check_button_get_active(self->choices[chosen]))
        chosen--;
    return (WeftExportStyle){WEFT_EXPORT_CTF + chosen};
}

/* A chooser cannot name a folder that is there, since it goes into it. */
static char *
dup_free_path(const char *name, const char *folder)
{
    const char *suffix = strrchr(name, '.');
    char *path = g_canonicalize_filename(name, folder);

    for (guint number = 2; g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        g_autofree char *other = g_strdup_printf("%.*s-%u%s", (int)(suffix - name), name, number, suffix);

        g_free(path);
        path = g_canonicalize_filename(other, folder);
    }
    return path;
}

static void
on_save(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftExcerptDialog *self = WEFT_EXCERPT_DIALOG(widget);
    g_autofree char *file_name = weft_recipe_dup_file_name(self->whole, get_style(self).format);
    g_autofree char *path = dup_free_path(file_name, g_object_get_data(G_OBJECT(self->dispatch), FOLDER_KEY));

    weft_chooser_show(widget, &(WeftChoice){gtk_window_get_title(GTK_WINDOW(self)), GTK_FILE_CHOOSER_ACTION_SAVE,
                                            "dialog.save-to", .suggestion = path});
}

static void
on_save_to(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    WeftExcerptDialog *self = WEFT_EXCERPT_DIALOG(widget);
    g_autofree const char **paths = g_variant_get_bytestring_array(parameter, NULL);
    WeftExportStyle style = get_style(self);

    g_object_set_data_full(G_OBJECT(self->dispatch), FOLDER_KEY,
                           g_path_is_absolute(paths[0]) ? g_path_get_dirname(paths[0]) : NULL, g_free);
    weft_dispatch_send(self->dispatch, get_recipe(self), &style, paths[0]);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void
on_copy_command(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftExcerptDialog *self = WEFT_EXCERPT_DIALOG(widget);
    WeftExportStyle style = get_style(self);

    weft_dispatch_copy_line(self->dispatch, get_recipe(self), &style);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void
weft_excerpt_dialog_finalize(GObject *object)
{
    g_clear_pointer(&WEFT_EXCERPT_DIALOG(object)->whole, weft_recipe_free);
    g_clear_pointer(&WEFT_EXCERPT_DIALOG(object)->filtered, weft_recipe_free);
    G_OBJECT_CLASS(weft_excerpt_dialog_parent_class)->finalize(object);
}

static void
weft_excerpt_dialog_class_init(WeftExcerptDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_excerpt_dialog_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/export/excerpt-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftExcerptDialog, formats);
    gtk_widget_class_bind_template_child(widget_class, WeftExcerptDialog, filter_row);
    gtk_widget_class_bind_template_child(widget_class, WeftExcerptDialog, filter);
    gtk_widget_class_bind_template_child(widget_class, WeftExcerptDialog, save);
    gtk_widget_class_install_action(widget_class, "dialog.save", NULL, on_save);
    gtk_widget_class_install_action(widget_class, "dialog.save-to", "aay", on_save_to);
    gtk_widget_class_install_action(widget_class, "dialog.copy-command", NULL, on_copy_command);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
weft_excerpt_dialog_init(WeftExcerptDialog *self)
{
    static const char *const texts[N_FORMATS][2] = {
        {"CTF", N_("A smaller trace that keeps the threads’ names and states")},
        {"Chrome JSON", N_("States and calls as slices, for Perfetto")},
        {"JSON Lines", N_("An event a line, for scripts")},
        {"SQLite", N_("A view for each kind of event, for queries")},
    };

    gtk_widget_init_template(GTK_WIDGET(self));
    for (guint i = 0; i < N_FORMATS; i++) {
        self->choices[i] = g_object_new(GTK_TYPE_CHECK_BUTTON, "valign", GTK_ALIGN_CENTER, "active", i == 0, "group",
                                        i > 0 ? self->choices[0] : NULL, NULL);

        AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", texts[i][0], "subtitle", _(texts[i][1]),
                                         "activatable-widget", self->choices[i], NULL);

        adw_action_row_add_prefix(row, GTK_WIDGET(self->choices[i]));
        adw_preferences_group_add(self->formats, GTK_WIDGET(row));
    }
}

static WeftRecipe *
make_recipe(WeftViewpoint *viewpoint, gboolean is_filtered)
{
    const WeftViewModel *model = weft_viewpoint_get_model(viewpoint);
    WeftRecipe *recipe = weft_recipe_new(viewpoint, WEFT_RECIPE_TRACE);

    recipe->title = g_strdup(weft_view_model_has_range(model) ? _("Selection") : _("Visible Range"));
    recipe->range = weft_view_model_has_range(model) ? model->selection : model->visible;
    recipe->is_filtered = is_filtered;
    weft_recipe_finish(recipe);
    return recipe;
}

static void
describe_range(WeftExcerptDialog *self, const WeftExperiment *experiment)
{
    WeftRange range = weft_range_intersect(self->whole->range, weft_experiment_get_range(experiment));
    guint64 n_events = weft_event_list_count_before(experiment, self->whole->range.end_ns) -
                       weft_event_list_count_before(experiment, self->whole->range.start_ns);
    g_autofree char *length = weft_format_duration(weft_range_length(range));
    g_autofree char *count = weft_format_count(n_events);
    g_autofree char *text = g_strdup_printf(ngettext("%s, %s event", "%s, %s events", n_events), length, count);

    adw_preferences_group_set_title(self->formats, self->whole->title);
    adw_preferences_group_set_description(self->formats, text);
}

void
weft_excerpt_dialog_present(WeftDispatch *dispatch, WeftViewpoint *viewpoint)
{
    WeftExcerptDialog *self =
        g_object_new(WEFT_TYPE_EXCERPT_DIALOG, "transient-for", gtk_widget_get_root(GTK_WIDGET(dispatch)), NULL);

    self->dispatch = dispatch;
    self->whole = make_recipe(viewpoint, FALSE);
    describe_range(self, weft_viewpoint_get_scene(viewpoint)->experiment);
    if (weft_viewpoint_get_filter(viewpoint) != NULL) {
        g_autofree char *markup = weft_text_dup_markup(weft_viewpoint_get_filter_text(viewpoint));

        self->filtered = make_recipe(viewpoint, TRUE);
        adw_action_row_set_subtitle(self->filter_row, markup);
        gtk_widget_show(gtk_widget_get_ancestor(GTK_WIDGET(self->filter_row), ADW_TYPE_PREFERENCES_GROUP));
    }
    g_signal_connect_object(dispatch, "unrealize", G_CALLBACK(gtk_window_destroy), self, G_CONNECT_SWAPPED);
    weft_dialog_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(self->save);
}
