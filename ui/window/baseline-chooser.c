#include "baseline-chooser.h"

#include "behaviour/baseline-file.h"
#include "behaviour/behaviour-outputs.h"
#include "chooser.h"
#include "job.h"
#include "output-settings.h"
#include "text.h"
#include "toolkit.h"
#include "user-file.h"
#include "workspace/saved-settings.h"

#include <glib/gi18n.h>

struct _WeftBaselineChooser {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftJobQueue *jobs;
    GCancellable *learning; /* or NULL */
    GtkLabel *name;
    GtkButton *learn;
    GtkWidget *spinner;
};

typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    WeftOutput *output;
    WeftRange range;
    char *path;
    GPtrArray *warnings; /* NULL-terminated */
    GError *error;
} Lesson;

G_DEFINE_FINAL_TYPE(WeftBaselineChooser, weft_baseline_chooser, GTK_TYPE_BOX)

static GHashTable *
dup_settings(WeftBaselineChooser *self)
{
    WeftKeeper *keeper = weft_document_get_keeper(weft_viewpoint_get_document(self->viewpoint));

    return weft_layout_dup_settings(weft_keeper_get_layout(keeper), WEFT_ANOMALIES_ID);
}

static void
show_state(WeftBaselineChooser *self)
{
    g_autoptr(GHashTable) settings = dup_settings(self);
    const char *path = g_hash_table_lookup(settings, WEFT_BASELINE_KEY);
    g_autofree char *base = g_path_get_basename(path != NULL ? path : "");
    g_autofree char *name = weft_text_dup_printable(base);
    g_autofree char *text = g_strdup_printf(_("Differences from %s, which need not mean harm"), name);

    gtk_label_set_text(self->name, path != NULL ? text : _("No baseline"));
    gtk_button_set_label(self->learn, self->learning != NULL ? _("Stop Learning") : _("Learn…"));
    gtk_widget_set_visible(self->spinner, self->learning != NULL);
}

/* The file may have changed under the same name, so the views are always built again. */
static void
use(WeftBaselineChooser *self, const char *path)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const WeftVerdict *view = weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TIMELINE, WEFT_ANOMALIES_ID);
    g_autoptr(GHashTable) settings = dup_settings(self);

    weft_output_settings_take(settings, WEFT_BASELINE_KEY, g_strdup(path));
    weft_keeper_set_settings(weft_document_get_keeper(document), WEFT_ANOMALIES_ID, settings);
    weft_document_choose(document, view->output, TRUE);
    weft_document_update(document);
    show_state(self);
}

static void
on_use(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    g_autofree const char **paths = g_variant_get_bytestring_array(parameter, NULL);

    if (paths[0] != NULL)
        use(WEFT_BASELINE_CHOOSER(widget), paths[0]);
}

static void
run_lesson(WeftJob *job)
{
    Lesson *lesson = (Lesson *)job;
    g_autofree char *text =
        weft_output_learn_baseline(lesson->output, lesson->experiment, lesson->range, lesson->warnings, &lesson->error);
    g_autoptr(WeftUserFile) file = text != NULL ? weft_user_file_lock(lesson->path, FALSE, &lesson->error) : NULL;

    if (file != NULL)
        weft_user_file_replace(file, text, &lesson->error);
}

static void
finish_lesson(WeftJob *job, GObject *owner)
{
    WeftBaselineChooser *self = WEFT_BASELINE_CHOOSER(owner);
    const Lesson *lesson = (Lesson *)job;

    g_clear_object(&self->learning);
    show_state(self);
    if (lesson->error == NULL) {
        g_autofree char *warnings = g_strjoinv(" ", (GStrv)lesson->warnings->pdata);

        use(self, lesson->path);
        if (*warnings != '\0')
            weft_viewpoint_remark(self->viewpoint, warnings);
    } else if (!g_error_matches(lesson->error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        weft_complain(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), _("No Baseline Was Learned"),
                      lesson->error->message);
    }
}

static void
clear_lesson(WeftJob *job)
{
    Lesson *lesson = (Lesson *)job;

    weft_output_free(lesson->output);
    weft_free_in_background(lesson->experiment, (GDestroyNotify)weft_experiment_unref);
    g_ptr_array_unref(lesson->warnings);
    g_free(lesson->path);
    g_clear_error(&lesson->error);
}

static void
on_learn_into(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    static const WeftJobClass class = {run_lesson, finish_lesson, clear_lesson};
    WeftBaselineChooser *self = WEFT_BASELINE_CHOOSER(widget);
    g_autofree const char **paths = g_variant_get_bytestring_array(parameter, NULL);
    g_autoptr(GHashTable) settings = dup_settings(self);

    if (paths[0] == NULL || self->learning != NULL)
        return;

    Lesson *lesson = g_new(Lesson, 1);

    self->learning = g_cancellable_new();
    *lesson = (Lesson){{&class},
                       weft_experiment_ref(weft_viewpoint_get_scene(self->viewpoint)->experiment),
                       weft_output_new_with(&weft_ngrams_output, settings, self->learning),
                       weft_viewpoint_get_table_range(self->viewpoint),
                       g_strdup(paths[0]),
                       g_ptr_array_new_null_terminated(1, g_free, TRUE)};
    weft_job_queue_take(self->jobs, &lesson->base);
    show_state(self);
}

static void
on_learn(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftBaselineChooser *self = WEFT_BASELINE_CHOOSER(widget);
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *file = g_strconcat(weft_experiment_get_name(weft_viewpoint_get_scene(self->viewpoint)->experiment),
                                        "." WEFT_BASELINE_SUFFIX, NULL);
    g_autofree char *path = g_build_filename(folder, g_strdelimit(file, "/", '-'), NULL);

    if (self->learning != NULL)
        g_cancellable_cancel(self->learning);
    else if (weft_document_is_loading(document) || weft_document_is_updating(document))
        weft_viewpoint_remark(self->viewpoint, _("Learn a baseline once the trace has loaded"));
    else
        weft_chooser_show(widget, &(WeftChoice){_("Save the Baseline"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                                "baseline.learn-into", .suggestion = path});
}

static void
on_choose(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_chooser_show(widget, &(WeftChoice){_("Choose a Baseline"), GTK_FILE_CHOOSER_ACTION_OPEN, "baseline.use"});
}

static void
weft_baseline_chooser_dispose(GObject *object)
{
    WeftBaselineChooser *self = WEFT_BASELINE_CHOOSER(object);

    g_cancellable_cancel(self->learning);
    g_clear_object(&self->learning);
    g_clear_pointer(&self->jobs, weft_job_queue_free);
    g_clear_object(&self->viewpoint);
    G_OBJECT_CLASS(weft_baseline_chooser_parent_class)->dispose(object);
}

static void
weft_baseline_chooser_class_init(WeftBaselineChooserClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_baseline_chooser_dispose;
    gtk_widget_class_install_action(widget_class, "baseline.choose", NULL, on_choose);
    gtk_widget_class_install_action(widget_class, "baseline.learn", NULL, on_learn);
    gtk_widget_class_install_action(widget_class, "baseline.use", "aay", on_use);
    gtk_widget_class_install_action(widget_class, "baseline.learn-into", "aay", on_learn_into);
}

static GtkButton *
add_button(WeftBaselineChooser *self, const char *label, const char *action, const char *tooltip)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "name", action, "action-name", action,
                                     "focus-on-click", FALSE, NULL);

    weft_widget_set_tooltip(button, tooltip);
    gtk_box_append(GTK_BOX(self), button);
    return GTK_BUTTON(button);
}

static void
weft_baseline_chooser_init(WeftBaselineChooser *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->spinner = g_object_new(GTK_TYPE_SPINNER, "spinning", TRUE, NULL);
    self->name = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "margin-start", 4, "ellipsize",
                              PANGO_ELLIPSIZE_END, "css-classes", (const char *[]){"dim-label", NULL}, NULL);
    add_button(self, _("Baseline…"), "baseline.choose", _("Choose the baseline to compare with"));
    self->learn = add_button(self, "", "baseline.learn", _("Learn a baseline from the selection, or else the whole"));
    gtk_box_append(GTK_BOX(self), self->spinner);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->name));
}

GtkWidget *
weft_baseline_chooser_new(WeftViewpoint *viewpoint)
{
    WeftBaselineChooser *self = g_object_new(WEFT_TYPE_BASELINE_CHOOSER, "spacing", 4, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    show_state(self);
    return GTK_WIDGET(self);
}
