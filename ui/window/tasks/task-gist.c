#include "task-gist.h"

#include "job.h"
#include "tasks/task-outputs.h"
#include "tasks/task.h"
#include "units.h"
#include "widgets.h"

#include <glib/gi18n.h>

struct _WeftTaskGist {
    GtkBox parent;
    GtkSpinner *spinner;
    GtkLabel *label;
    WeftJobQueue *jobs;
    GCancellable *cancellable; /* of the latest question */
};

typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    WeftOutput *output;
    char *markup;
    gboolean is_fault;
} Question;

G_DEFINE_FINAL_TYPE(WeftTaskGist, weft_task_gist, GTK_TYPE_BOX)

static void
append_misses(GString *out, const WeftJobFigures *figures)
{
    g_autofree char *missed = weft_format_count(figures->n_missed);
    g_autofree char *deadline = weft_format_quantity((double)figures->deadline_ns, "ns");

    g_string_append(out, " · ");
    if (!figures->has_deadlines)
        g_string_append(out, _("no deadline"));
    else if (figures->deadline_ns == 0)
        g_string_append_printf(out, _("missed deadlines: <b>%s</b>"), missed);
    else if (figures->n_missed == 0)
        g_string_append_printf(out, _("none missed the deadline of %s"), deadline);
    else
        g_string_append_printf(
            out,
            ngettext("<b>%s missed</b> the deadline of %s", "<b>%s missed</b> the deadline of %s", figures->n_missed),
            missed, deadline);
}

static char *
describe(const WeftTask *task)
{
    const WeftJobFigures *figures = task->figures;
    g_autofree char *name = weft_text_dup_markup(task->jobs[figures->typical].name);
    g_autofree char *count = weft_format_count(figures->n_whole);
    g_autofree char *period = weft_format_quantity((double)figures->period_ns, "ns");
    g_autofree char *median = weft_format_duration(figures->p50_ns);
    g_autofree char *worst = weft_format_duration(figures->max_ns);
    GString *out = g_string_new(NULL);

    g_string_append_printf(out, *name != '\0' ? "<b>%s</b> · " : "%s", name);
    if (figures->period_ns > 0)
        g_string_append_printf(out, ngettext("%s job, every %s", "%s jobs, every %s", figures->n_whole), count, period);
    else
        g_string_append_printf(out, ngettext("%s job", "%s jobs", figures->n_whole), count);
    append_misses(out, figures);
    g_string_append(out, " · ");
    g_string_append_printf(out, _("median %s, worst %s"), median, worst);
    return g_string_free(out, FALSE);
}

static void
run_question(WeftJob *job)
{
    Question *self = (Question *)job;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);

    if (!weft_output_check_needs(self->output, NULL)) {
        self->markup = weft_text_dup_markup(_("No task is defined yet"));
        return;
    }

    g_autoptr(WeftTask) task = weft_task_new(self->output, self->experiment, &error);

    if (task != NULL)
        weft_task_add_warnings(task, warnings);
    self->is_fault = task == NULL || task->figures->n_whole == 0;
    self->markup = !self->is_fault
                       ? describe(task)
                       : weft_text_dup_markup(task == NULL        ? error->message
                                              : warnings->len > 0 ? warnings->pdata[0]
                                                                  : _("No job both starts and ends in the trace"));
}

static void
finish_question(WeftJob *job, GObject *owner)
{
    WeftTaskGist *self = WEFT_TASK_GIST(owner);
    const Question *question = (Question *)job;

    if (question->output->cancellable != self->cancellable)
        return;
    gtk_spinner_stop(self->spinner);
    gtk_widget_hide(GTK_WIDGET(self->spinner));
    gtk_label_set_markup(self->label, question->markup);
    gtk_widget_set_css_classes(GTK_WIDGET(self->label), (const char *[]){question->is_fault ? "error" : NULL, NULL});
}

static void
clear_question(WeftJob *job)
{
    Question *self = (Question *)job;

    weft_output_free(self->output);
    weft_experiment_unref(self->experiment);
    g_free(self->markup);
}

void
weft_task_gist_ask(WeftTaskGist *self, WeftViewpoint *viewpoint, GHashTable *settings)
{
    static const WeftJobClass class = {run_question, finish_question, clear_question};
    WeftExperiment *experiment = weft_viewpoint_get_scene(viewpoint)->experiment;
    const WeftOutput *jobs = weft_catalog_find_table(weft_experiment_get_catalog(experiment), WEFT_JOBS_ID);
    Question *question = g_new(Question, 1);

    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    self->cancellable = g_cancellable_new();
    *question =
        (Question){{&class}, weft_experiment_ref(experiment), weft_output_new_with(jobs, settings, self->cancellable)};
    gtk_spinner_start(self->spinner);
    gtk_widget_show(GTK_WIDGET(self->spinner));
    weft_job_queue_take(self->jobs, &question->base);
}

GtkLabel *
weft_task_gist_get_label(WeftTaskGist *self)
{
    return self->label;
}

static void
weft_task_gist_dispose(GObject *object)
{
    WeftTaskGist *self = WEFT_TASK_GIST(object);

    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->jobs, weft_job_queue_free);
    G_OBJECT_CLASS(weft_task_gist_parent_class)->dispose(object);
}

static void
weft_task_gist_class_init(WeftTaskGistClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_task_gist_dispose;
}

static void
weft_task_gist_init(WeftTaskGist *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->label = g_object_new(GTK_TYPE_LABEL, "name", "task-gist", "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                               PANGO_ELLIPSIZE_END, NULL);
    self->spinner = g_object_new(GTK_TYPE_SPINNER, "visible", FALSE, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->label));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->spinner));
}
