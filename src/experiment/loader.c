#include "loader.h"

#include "errors.h"
#include "experiment-private.h"
#include "schedule.h"
#include "settings.h"

#include <glib/gi18n.h>

#define REPORT_INTERVAL_US (100 * G_TIME_SPAN_MILLISECOND)
#define PREVIEW_INTERVAL_US (250 * G_TIME_SPAN_MILLISECOND)
#define ESTIMATE_DELAY_US (300 * G_TIME_SPAN_MILLISECOND)

/* After a preview, this many times its cost goes to loading before the next. */
#define PREVIEW_PAUSE_FACTOR 9

/* How much there is to show. A step up is shown at once. */
typedef enum {
    STAGE_NOTHING,
    STAGE_EVENTS,
    STAGE_RESULTS,
} Stage;

typedef struct {
    const WeftLoadRequest *request;
    WeftCache *cache;
    WeftIntake *intake;
    WeftSchedule *schedule;

    gint64 first_work_us; /* when some work was first seen done, or 0 */
    double first_work;
    gint64 next_report_us;
    gint64 next_preview_us;
    double fraction;
    Stage stage;
    Stage shown_stage;
    gboolean has_news;
} Loader;

static void
loader_clear(Loader *self)
{
    g_clear_pointer(&self->schedule, weft_schedule_free);
    g_clear_pointer(&self->intake, weft_intake_free);
    g_clear_pointer(&self->cache, weft_cache_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loader, loader_clear)

static gboolean
step_analyses(Loader *self, GError **error)
{
    self->stage = STAGE_RESULTS;
    self->has_news = TRUE;
    return weft_schedule_step(self->schedule, error);
}

static gboolean
step_intake(Loader *self, int timeout_ms, GError **error)
{
    const WeftInput *changed;

    if (!weft_intake_step(self->intake, timeout_ms, &changed, error))
        return FALSE;
    if (changed == NULL)
        return TRUE;
    weft_schedule_note_change(self->schedule, changed);
    if (changed->store != NULL && weft_store_get_n_events(changed->store) > 0) {
        self->stage = MAX(self->stage, STAGE_EVENTS);
        self->has_news = TRUE;
    }
    return TRUE;
}

static WeftExperiment *
gather_traces(const Loader *self)
{
    return weft_experiment_new(weft_intake_get_title(self->intake), weft_intake_get_inputs(self->intake),
                               self->request->catalog);
}

static void
add_results(const Loader *self, WeftExperiment *experiment)
{
    weft_schedule_add_results(self->schedule, experiment);
    if (weft_cache_get_warning(self->cache) != NULL)
        g_ptr_array_add(weft_experiment_edit_warnings(experiment), g_strdup(weft_cache_get_warning(self->cache)));
}

/* The pace is taken from the first work on, since getting to that may take long on a cold disk. */
static gint64
estimate_remaining(Loader *self, double done, double total, gint64 now_us)
{
    if (self->first_work_us == 0 && done > 0) {
        self->first_work_us = now_us;
        self->first_work = done;
    }

    gint64 elapsed_us = now_us - self->first_work_us;
    double gained = done - self->first_work;

    if (elapsed_us < ESTIMATE_DELAY_US || gained < total / 10000)
        return -1;
    return (gint64)((double)elapsed_us * 1000 * MAX(total - done, 0) / gained);
}

static WeftProgress
measure_progress(Loader *self, const WeftExperiment *experiment, gint64 now_us)
{
    const GPtrArray *inputs = weft_intake_get_inputs(self->intake);
    WeftProgress progress = {.expected = weft_experiment_get_expected_range(experiment),
                             .ready_ns = weft_experiment_get_range(experiment).end_ns};
    double done = 0;
    double total = 1;

    for (guint i = 0; i < inputs->len; i++) {
        const WeftInput *input = inputs->pdata[i];
        double size = input->was_cached ? 0 : (double)input->size;

        done += input->is_settled ? size : size * input->fraction;
        total += size;
    }
    weft_schedule_add_progress(self->schedule, &done, &total);
    progress.ready_ns = MIN(progress.ready_ns, weft_schedule_get_reach(self->schedule));

    /* A pass that starts over does not send the bar back. */
    progress.fraction = self->fraction = CLAMP(done / total, self->fraction, 1);
    progress.remaining_ns = estimate_remaining(self, done, total, now_us);
    return progress;
}

static void
report(Loader *self)
{
    const WeftLoadRequest *request = self->request;
    gint64 now_us = g_get_monotonic_time();
    gboolean is_preview_due = request->wants_previews && self->has_news &&
                              (self->stage > self->shown_stage || now_us >= self->next_preview_us);

    if (request->on_progress == NULL || (now_us < self->next_report_us && !is_preview_due))
        return;

    g_autoptr(WeftExperiment) experiment = gather_traces(self);
    WeftProgress progress = measure_progress(self, experiment, now_us);

    is_preview_due &= weft_experiment_get_n_events(experiment) > 0;
    if (is_preview_due)
        add_results(self, experiment);
    request->on_progress(&progress, is_preview_due ? experiment : NULL, request->user_data);

    gint64 end_us = g_get_monotonic_time();
    gint64 pause_us = (end_us - now_us) * PREVIEW_PAUSE_FACTOR;

    self->next_report_us = end_us + REPORT_INTERVAL_US;
    if (is_preview_due) {
        self->next_preview_us = end_us + MAX(PREVIEW_INTERVAL_US, pause_us);
        self->shown_stage = self->stage;
        self->has_news = FALSE;
    }
}

static gboolean
run(Loader *self, GCancellable *cancellable, GError **error)
{
    for (;;) {
        gboolean is_ready = weft_schedule_is_ready(self->schedule);

        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        if (!is_ready && weft_intake_is_done(self->intake))
            return TRUE;
        report(self);
        if ((is_ready && !step_analyses(self, error)) ||
            !step_intake(self, is_ready ? 0 : REPORT_INTERVAL_US / G_TIME_SPAN_MILLISECOND, error))
            return FALSE;
    }
}

static void
fail_as_unreadable(const GPtrArray *inputs, GError **error)
{
    const char *first = ((const WeftInput *)inputs->pdata[0])->trouble;
    guint n_inputs = inputs->len;

    if (n_inputs == 1)
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, first);
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    ngettext("none of the %u trace can be read; the first: %s",
                             "none of the %u traces can be read; the first: %s", n_inputs),
                    n_inputs, first);
}

WeftExperiment *
weft_experiment_load(const WeftLoadRequest *request, GCancellable *cancellable, GError **error)
{
    g_return_val_if_fail(request->paths != NULL && request->paths[0] != NULL, NULL);

    g_auto(Loader) self = {.request = request};

    if (!weft_settings_check(request->settings, request->analyses, NULL, error))
        return NULL;
    self.cache = weft_cache_new(error);
    if (self.cache == NULL)
        return NULL;
    self.intake =
        weft_intake_new(request->paths, request->adjustments, request->settings, self.cache, cancellable, error);
    if (self.intake == NULL)
        return NULL;
    self.schedule = weft_schedule_new(request, weft_intake_get_inputs(self.intake), self.cache);
    if (!run(&self, cancellable, error))
        return NULL;

    g_autoptr(WeftExperiment) experiment = gather_traces(&self);

    if (weft_experiment_get_n_traces(experiment) == 0) {
        fail_as_unreadable(weft_intake_get_inputs(self.intake), error);
        return NULL;
    }
    add_results(&self, experiment);
    return g_steal_pointer(&experiment);
}
