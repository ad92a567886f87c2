#include "stepper.h"

#include "events/event-filter.h"
#include "following.h"
#include "job.h"
#include "navigation.h"
#include "stepping.h"
#include "workspace/arrangement.h"

#include <glib/gi18n.h>

struct _WeftStepper {
    GObject parent;
    WeftViewpoint *viewpoint;
    int owed_matches; /* these two are negative for steps back */
    int owed_events;

    WeftJobQueue *seeks;
    GCancellable *cancellable; /* of the seek that is under way, or NULL */
    WeftEventScope scope;      /* stays from step to step, since an event alone does not tell whose row it was on */
    guint64 reached_row;       /* by the last step in that scope */
};

typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    WeftEventScope scope;
    int direction;
    guint64 row;
    GCancellable *cancellable;
} Seek;

G_DEFINE_FINAL_TYPE(WeftStepper, weft_stepper, G_TYPE_OBJECT)

static void step_by_events(WeftStepper *self);

static int
take_step(int *owed)
{
    int direction = *owed > 0 ? 1 : -1;

    *owed -= direction;
    return direction;
}

static void
reveal_subject(WeftStepper *self)
{
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);

    if (!weft_view_model_has_row(model))
        return;

    const WeftOutput *output = weft_viewpoint_get_scene(self->viewpoint)->views[model->subject.view].output;

    weft_arrangement_reveal(weft_viewpoint_get_document(self->viewpoint),
                            weft_viewpoint_find_verdict(self->viewpoint, output->kind, output->id));
}

static void
step_by_matches(WeftStepper *self)
{
    WeftSieve *sieve = weft_viewpoint_get_sieve(self->viewpoint);

    while (self->owed_matches != 0 && !weft_sieve_is_busy(sieve)) {
        int direction = take_step(&self->owed_matches);
        const WeftSifting *sifting = weft_sieve_get_sifting(sieve);
        WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;
        WeftStep step = sifting != NULL
                            ? weft_go_by_match(model, weft_viewpoint_get_scene(self->viewpoint), sifting, direction)
                            : WEFT_NOTHING_TO_STEP_TO;

        weft_viewpoint_commit(self->viewpoint);
        if (step != WEFT_NOTHING_TO_STEP_TO)
            reveal_subject(self);
        if (step == WEFT_STEPPED_ROUND)
            weft_viewpoint_remark(self->viewpoint,
                                  direction > 0 ? _("Back at the first match") : _("At the last match"));
        else if (step == WEFT_NOTHING_TO_STEP_TO)
            weft_viewpoint_remark(self->viewpoint, weft_viewpoint_get_filter(self->viewpoint) != NULL
                                                       ? _("No event or state matches")
                                                       : _("Press / to give a filter first"));
    }
}

static void
run_seek(WeftJob *job)
{
    Seek *seek = (Seek *)job;

    seek->row = weft_event_scope_seek(seek->scope, seek->experiment, seek->row, seek->direction, seek->cancellable);
}

static void
finish_seek(WeftJob *job, GObject *owner)
{
    WeftStepper *self = WEFT_STEPPER(owner);
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    const Seek *seek = (Seek *)job;

    if (g_cancellable_is_cancelled(seek->cancellable))
        return;
    g_clear_object(&self->cancellable);
    if (seek->row == WEFT_NO_MATCH) {
        self->owed_events = 0;
        weft_viewpoint_remark(self->viewpoint,
                              seek->direction > 0 ? _("There is no later event") : _("There is no earlier event"));
        return;
    }

    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;

    weft_go_to_event_of(model, scene, seek->experiment, seek->row);
    self->reached_row = weft_view_model_find_event(model, scene);
    weft_viewpoint_commit(self->viewpoint);
    step_by_events(self);
}

static void
clear_seek(WeftJob *job)
{
    weft_experiment_unref(((Seek *)job)->experiment);
    g_object_unref(((Seek *)job)->cancellable);
}

static void
step_by_events(WeftStepper *self)
{
    static const WeftJobClass class = {run_seek, finish_seek, clear_seek};
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);

    if (self->owed_events == 0 || self->cancellable != NULL)
        return;
    if (model->subject.kind != WEFT_SUBJECT_EVENT || weft_view_model_find_event(model, scene) != self->reached_row)
        self->scope = weft_view_model_get_scope(model, scene);

    int direction = take_step(&self->owed_events);
    Seek *seek = g_new(Seek, 1);

    self->cancellable = g_cancellable_new();
    *seek = (Seek){{&class},
                   weft_experiment_ref(scene->experiment),
                   self->scope,
                   direction,
                   weft_view_model_find_search_start(model, scene, direction),
                   g_object_ref(self->cancellable)};
    weft_job_queue_take(self->seeks, &seek->base);
}

static void
stop_seeking(WeftStepper *self)
{
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    self->owed_events = 0;
}

static void
on_step(GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    WeftStepper *self = data;
    const char *name = g_action_get_name(G_ACTION(action));

    *(g_str_has_suffix(name, "-match") ? &self->owed_matches : &self->owed_events) +=
        g_str_has_prefix(name, "next-") ? 1 : -1;
    step_by_matches(self);
    step_by_events(self);
}

static void
on_change(WeftStepper *self, guint changes)
{
    /* The user has gone elsewhere meanwhile. */
    if ((changes & WEFT_CHANGE_SCENE) == 0 && (changes & WEFT_CHANGE_SELECTION) != 0 && self->cancellable != NULL)
        stop_seeking(self);
    if (weft_viewpoint_get_filter(self->viewpoint) == NULL && (changes & WEFT_CHANGE_FILTER) != 0)
        self->owed_matches = 0;
}

static void
weft_stepper_finalize(GObject *object)
{
    WeftStepper *self = WEFT_STEPPER(object);

    stop_seeking(self);
    weft_job_queue_free(self->seeks);
    g_object_unref(self->viewpoint);
    G_OBJECT_CLASS(weft_stepper_parent_class)->finalize(object);
}

static void
weft_stepper_class_init(WeftStepperClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_stepper_finalize;
}

static void
weft_stepper_init(WeftStepper *self)
{
    self->seeks = weft_job_queue_new(G_OBJECT(self));
    self->reached_row = WEFT_NO_MATCH;
}

void
weft_stepper_add_actions(GActionMap *actions, WeftViewpoint *viewpoint)
{
    static const GActionEntry entries[] = {
        {"next-event", on_step},
        {"previous-event", on_step},
        {"next-match", on_step},
        {"previous-match", on_step},
    };
    WeftStepper *self = g_object_new(WEFT_TYPE_STEPPER, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    g_object_set_data_full(G_OBJECT(actions), "weft-stepper", self, g_object_unref);
    g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), self);
    g_signal_connect_object(weft_viewpoint_get_sieve(viewpoint), "changed", G_CALLBACK(step_by_matches), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
}
