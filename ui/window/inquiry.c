#include "inquiry.h"

#include "event-list.h"
#include "job.h"
#include "navigation.h"
#include "text.h"

#include <glib/gi18n.h>

#define SLOW_MS 200

typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    const WeftAnalysis *analysis;
    WeftCauseQuestion question;
    WeftCause cause;
    GError *error;
} Replay;

struct _WeftInquiry {
    GObject parent;
    WeftViewpoint *viewpoint;
    WeftJobQueue *jobs;
    GCancellable *cancellable; /* of the latest replay, until it ends */
    guint slow_source;
};

G_DEFINE_FINAL_TYPE(WeftInquiry, weft_inquiry, G_TYPE_OBJECT)

static guint slow_signal, ended_signal;

gboolean
weft_inquiry_is_apt(WeftViewpoint *viewpoint)
{
    const WeftSubject *subject = &weft_viewpoint_get_model(viewpoint)->subject;

    return subject->kind == WEFT_SUBJECT_INTERVAL &&
           weft_scene_get_row(weft_viewpoint_get_scene(viewpoint), subject->view, subject->row)->style !=
               WEFT_ROW_STATES;
}

static void
answer(WeftInquiry *self, guint64 row, const WeftCause *cause, const char *remark)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);

    weft_go_to_event(&weft_viewpoint_edit(self->viewpoint)->model, scene,
                     MIN(row, weft_experiment_get_n_events(scene->experiment) - 1));
    weft_viewpoint_commit(self->viewpoint);
    g_signal_emit(self, ended_signal, 0, cause);
    weft_viewpoint_remark(self->viewpoint, remark);
}

static void
run_replay(WeftJob *job)
{
    Replay *replay = (Replay *)job;

    replay->analysis->find_cause(replay->analysis, &replay->question, &replay->cause, &replay->error);
}

static void
finish_replay(WeftJob *job, GObject *owner)
{
    WeftInquiry *self = WEFT_INQUIRY(owner);
    const Replay *replay = (Replay *)job;
    const WeftCause *cause = &replay->cause;

    if (replay->question.cancellable != self->cancellable)
        return;
    weft_inquiry_cancel(self);
    if (replay->error != NULL) {
        g_autofree char *text = g_strdup_printf(_("No answer: %s"), replay->error->message);

        g_signal_emit(self, ended_signal, 0, NULL);
        weft_viewpoint_remark(self->viewpoint, text);
        return;
    }

    /* The scene may be newer than the replay, but traces only ever grow. */
    WeftEventRows rows = {weft_viewpoint_get_scene(self->viewpoint)->experiment};
    g_autofree char *base = g_path_get_basename(cause->file);
    g_autofree char *name = weft_text_dup_printable(base);
    g_autofree char *text = g_strdup_printf(_("Set at this event by line %u of %s"), cause->line, name);

    if (cause->trace < weft_experiment_get_n_traces(rows.experiment))
        answer(self, weft_event_rows_find(rows, cause->trace, cause->event), cause, text);
    else
        g_signal_emit(self, ended_signal, 0, NULL);
}

static void
clear_replay(WeftJob *job)
{
    Replay *replay = (Replay *)job;

    weft_experiment_unref(replay->experiment);
    g_object_unref(replay->question.cancellable);
    g_clear_error(&replay->error);
}

static void
on_slow(gpointer data)
{
    WEFT_INQUIRY(data)->slow_source = 0;
    g_signal_emit(data, slow_signal, 0);
}

void
weft_inquiry_start(WeftInquiry *self)
{
    static const WeftJobClass class = {run_replay, finish_replay, clear_replay};
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);

    if (model->subject.kind != WEFT_SUBJECT_INTERVAL) {
        weft_viewpoint_remark(self->viewpoint, _("Select a state first"));
        return;
    }

    const WeftRow *row = weft_scene_get_row(scene, model->subject.view, model->subject.row);
    WeftCauseQuestion question = {scene->experiment, 0, row->attribute, model->selection.start_ns};
    const WeftAnalysis *analysis = weft_experiment_find_history(scene->experiment, row->history, &question.part);

    weft_inquiry_cancel(self);
    if (analysis == NULL || analysis->find_cause == NULL) {
        answer(self, weft_event_list_count_before(scene->experiment, model->subject.interval.range.start_ns),
               &(WeftCause){0}, _("A built-in analysis set this state; this is the event at its start"));
        return;
    }

    Replay *replay = g_new(Replay, 1);

    self->cancellable = g_cancellable_new();
    question.cancellable = g_object_ref(self->cancellable);
    *replay = (Replay){{&class}, weft_experiment_ref(scene->experiment), analysis, question};
    self->slow_source = g_timeout_add_once(SLOW_MS, on_slow, self);
    weft_job_queue_take(self->jobs, &replay->base);
}

void
weft_inquiry_cancel(WeftInquiry *self)
{
    g_clear_handle_id(&self->slow_source, g_source_remove);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
}

static void
weft_inquiry_finalize(GObject *object)
{
    WeftInquiry *self = WEFT_INQUIRY(object);

    weft_inquiry_cancel(self);
    weft_job_queue_free(self->jobs);
    g_object_unref(self->viewpoint);
    G_OBJECT_CLASS(weft_inquiry_parent_class)->finalize(object);
}

static void
weft_inquiry_class_init(WeftInquiryClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_inquiry_finalize;
    slow_signal = g_signal_new("slow", WEFT_TYPE_INQUIRY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    ended_signal = g_signal_new("ended", WEFT_TYPE_INQUIRY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                G_TYPE_POINTER);
}

static void
weft_inquiry_init(WeftInquiry *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
}

WeftInquiry *
weft_inquiry_new(WeftViewpoint *viewpoint)
{
    WeftInquiry *self = g_object_new(WEFT_TYPE_INQUIRY, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    return self;
}
