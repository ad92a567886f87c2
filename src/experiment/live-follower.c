#include "live-follower.h"

#include "experiment-private.h"
#include "schedule.h"

#define WAIT_US (30 * G_TIME_SPAN_MILLISECOND)
#define REPORT_INTERVAL_US (200 * G_TIME_SPAN_MILLISECOND)
#define ROUND_SLICE_US (100 * G_TIME_SPAN_MILLISECOND)

/* A pass judges a trace by its start, which here may be a handful of events. So all begin anew each time that the
 * events have doubled, until there are this many. */
#define MAX_RENEWED_EVENTS 1000000

/* Analyses that can follow an import follow here too, and read each event once. The others wait for the end of a trace,
 * or for another's results. They run in rounds, each over the traces as they then were, with the followers' results of
 * that moment to build on. */
typedef struct {
    const WeftLoadRequest *request;
    WeftCache *cache;
    GCancellable *cancellable;
    WeftIntake *intake;
    WeftSchedule *followers;
    guint64 renewal_events;

    WeftSchedule *round; /* or NULL */
    GPtrArray *round_inputs;
    gint64 round_start_us;
    gint64 next_round_us;
    gboolean owes_round;
    gboolean has_had_round; /* since the followers began */

    gboolean has_news;
    gint64 next_preview_us;
    gint64 next_report_us;
} Follower;

static void
end_round(Follower *self)
{
    g_clear_pointer(&self->round, weft_schedule_free);
    g_clear_pointer(&self->round_inputs, g_ptr_array_unref);
}

static void
follower_clear(Follower *self)
{
    end_round(self);
    g_clear_pointer(&self->followers, weft_schedule_free);
    g_clear_pointer(&self->intake, weft_intake_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Follower, follower_clear)

static WeftExperiment *
gather_traces(const Follower *self)
{
    return weft_experiment_new(weft_intake_get_title(self->intake), weft_intake_get_inputs(self->intake),
                               self->request->catalog);
}

static void
report(Follower *self, WeftExperiment *preview)
{
    WeftProgress progress = {.remaining_ns = -1};

    if (preview != NULL)
        progress.ready_ns = weft_experiment_get_range(preview).end_ns;
    else if (g_get_monotonic_time() < self->next_report_us)
        return;
    if (self->request->on_progress != NULL)
        self->request->on_progress(&progress, preview, self->request->user_data);
    self->next_report_us = g_get_monotonic_time() + REPORT_INTERVAL_US;
}

/* Returns when there is no step left to take, or at @until_us. */
static gboolean
run(Follower *self, WeftSchedule *schedule, gint64 until_us, GError **error)
{
    while (weft_schedule_is_ready(schedule) && g_get_monotonic_time() < until_us) {
        if (g_cancellable_set_error_if_cancelled(self->cancellable, error) || !weft_schedule_step(schedule, error))
            return FALSE;
        report(self, NULL);
    }
    return TRUE;
}

static gboolean
begin(Follower *self, guint64 n_events, GError **error)
{
    const WeftInput *changed;

    follower_clear(self);
    self->intake = weft_intake_new(self->request, self->cache, self->cancellable, error);
    if (self->intake == NULL)
        return FALSE;
    while (!weft_intake_is_done(self->intake)) {
        if (g_cancellable_set_error_if_cancelled(self->cancellable, error) ||
            !weft_intake_step(self->intake, -1, &changed, error))
            return FALSE;
    }
    self->followers =
        weft_schedule_new(self->request, self->request->analyses, weft_intake_get_inputs(self->intake), self->cache);
    self->renewal_events = n_events < MAX_RENEWED_EVENTS ? 2 * n_events : G_MAXUINT64;
    self->has_had_round = FALSE;
    self->next_round_us = 0;
    return TRUE;
}

static gboolean
take_news(Follower *self, guint64 n_events, GError **error)
{
    WeftLiveNews news = self->intake != NULL ? weft_intake_catch_up(self->intake) : WEFT_LIVE_OTHER_TRACES;

    if (news == WEFT_LIVE_NOTHING_NEW)
        return TRUE;
    if ((news == WEFT_LIVE_OTHER_TRACES || n_events >= self->renewal_events) && !begin(self, n_events, error))
        return FALSE;
    self->owes_round = self->has_news = TRUE;
    weft_schedule_note_change(self->followers, NULL);
    return run(self, self->followers, G_MAXINT64, error);
}

static void
frozen_input_free(gpointer data)
{
    g_clear_pointer(&((WeftInput *)data)->store, weft_store_unref);
    g_free(data);
}

static void
start_round(Follower *self)
{
    const GPtrArray *inputs = weft_intake_get_inputs(self->intake);

    self->round_start_us = g_get_monotonic_time();
    self->round_inputs = g_ptr_array_new_with_free_func(frozen_input_free);
    for (guint i = 0; i < inputs->len; i++) {
        WeftInput *frozen = g_memdup2(inputs->pdata[i], sizeof *frozen);

        frozen->store = frozen->store != NULL ? weft_store_ref(frozen->store) : NULL;
        frozen->own_store = NULL;
        frozen->is_settled = TRUE;
        g_ptr_array_add(self->round_inputs, frozen);
    }
    self->round = weft_schedule_new(self->request, self->request->analyses, self->round_inputs, self->cache);
    weft_schedule_pair_runs(self->round, self->followers, weft_analysis_run_adopt);
    self->owes_round = FALSE;
}

/* Rounds take at most half of the time. */
static gboolean
advance_round(Follower *self, GError **error)
{
    if (self->round == NULL && self->owes_round && g_get_monotonic_time() >= self->next_round_us)
        start_round(self);
    if (self->round == NULL)
        return TRUE;
    if (!run(self, self->round, g_get_monotonic_time() + ROUND_SLICE_US, error))
        return FALSE;
    if (weft_schedule_is_ready(self->round))
        return TRUE;
    weft_schedule_pair_runs(self->followers, self->round, weft_analysis_run_borrow);
    end_round(self);
    self->next_round_us = 2 * g_get_monotonic_time() - self->round_start_us;
    self->has_had_round = self->has_news = TRUE;
    return TRUE;
}

/* And so do previews. */
static void
show_news(Follower *self)
{
    gint64 start_us = g_get_monotonic_time();

    if (!self->has_news || !self->has_had_round || start_us < self->next_preview_us)
        return;

    g_autoptr(WeftExperiment) preview = gather_traces(self);
    const GPtrArray *warnings = weft_intake_get_warnings(self->intake);

    for (guint i = 0; i < warnings->len; i++)
        g_ptr_array_insert(weft_experiment_edit_warnings(preview), (int)i, g_strdup(warnings->pdata[i]));
    weft_schedule_add_results(self->followers, preview);
    report(self, preview);
    self->next_preview_us = MAX(2 * g_get_monotonic_time() - start_us, start_us + REPORT_INTERVAL_US);
    self->has_news = FALSE;
}

gboolean
weft_live_follow(const WeftLoadRequest *request, WeftCache *cache, GCancellable *cancellable, GError **error)
{
    g_auto(Follower) self = {request, cache, cancellable};

    while (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
        WeftLiveStatus status = weft_live_set_get_status(request->live);

        if (!status.is_running || status.has_failed)
            return TRUE;
        if (request->wants_previews && status.n_events > 0) {
            if (!take_news(&self, status.n_events, error) || !advance_round(&self, error))
                return FALSE;
            show_news(&self);
        }
        report(&self, NULL);
        if (self.round == NULL)
            g_usleep(WAIT_US);
    }
    return FALSE;
}
