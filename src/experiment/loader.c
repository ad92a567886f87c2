#include "loader.h"

#include "cache-tree.h"
#include "errors.h"
#include "experiment-private.h"
#include "guest-setting.h"
#include "live-follower.h"
#include "retiming.h"
#include "schedule.h"
#include "settings.h"
#include "twins.h"

#include <glib/gi18n.h>

#define REPORT_INTERVAL_US (100 * G_TIME_SPAN_MILLISECOND)
#define PREVIEW_INTERVAL_US (250 * G_TIME_SPAN_MILLISECOND)
#define ESTIMATE_DELAY_US (300 * G_TIME_SPAN_MILLISECOND)

/* After a preview, this many times its cost goes to loading before the next. */
#define PREVIEW_PAUSE_FACTOR 9

/* The part of the progress bar that goes to importing and matching packets, where clocks are synchronized. */
#define SYNC_SHARE 0.7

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
    WeftSynchronization *synchronization;
    gboolean is_matching; /* clocks are yet to be set, so there is nothing to show */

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
    g_clear_pointer(&self->synchronization, weft_synchronization_unref);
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
    weft_schedule_note_change(self->schedule, weft_intake_has_realigned(self->intake) ? NULL : changed);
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
    GPtrArray *warnings = weft_experiment_edit_warnings(experiment);
    const GPtrArray *of_archives = weft_intake_get_warnings(self->intake);

    for (guint i = 0; i < warnings->len; i++) {
        g_autofree char *warning = warnings->pdata[i];

        warnings->pdata[i] = weft_cache_trees_hide(self->cache, warning);
    }
    for (guint i = 0; i < of_archives->len; i++)
        g_ptr_array_insert(warnings, (int)i, g_strdup(of_archives->pdata[i]));
    weft_schedule_add_results(self->schedule, experiment);
    if (self->synchronization != NULL)
        weft_experiment_set_synchronization(experiment, self->synchronization);
    if (weft_cache_get_warning(self->cache) != NULL)
        g_ptr_array_add(warnings, g_strdup(weft_cache_get_warning(self->cache)));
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
    double head_start = weft_intake_get_head_start(self->intake);
    double done = 0;
    double total = 1;

    for (guint i = 0; i < inputs->len; i++) {
        const WeftInput *input = inputs->pdata[i];
        double size = input->was_cached || self->synchronization != NULL ? 0 : (double)input->size;

        done += input->is_settled ? size : size * input->fraction;
        total += size;
    }
    weft_schedule_add_progress(self->schedule, &done, &total);
    progress.ready_ns = MIN(progress.ready_ns, weft_schedule_get_reach(self->schedule));

    if (self->is_matching)
        total /= SYNC_SHARE;
    else if (self->synchronization != NULL)
        done = SYNC_SHARE * total + (1 - SYNC_SHARE) * done;

    /* A pass that starts over does not send the bar back. */
    progress.fraction = self->fraction = CLAMP(head_start + (1 - head_start) * done / total, self->fraction, 1);
    progress.remaining_ns = estimate_remaining(self, done, total, now_us);
    return progress;
}

static void
report(Loader *self)
{
    const WeftLoadRequest *request = self->request;
    gint64 now_us = g_get_monotonic_time();
    gboolean is_preview_due = request->wants_previews && self->has_news && !self->is_matching &&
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

static const WeftAnalysis *
find_message_source(const WeftLoadRequest *request)
{
    if (request->catalog == NULL)
        return NULL;
    for (const WeftAnalysis *const *each = weft_catalog_get_analyses(request->catalog); *each != NULL; each++) {
        if ((*each)->finds_messages)
            return *each;
    }
    return NULL;
}

static gboolean
wants_sync(const WeftLoadRequest *request, const GPtrArray *inputs)
{
    WeftSyncMode mode = weft_settings_get_sync_mode(request->settings, request->sync.mode);

    for (guint i = 0; mode == WEFT_SYNC_AUTO && i < inputs->len; i++) {
        const WeftInput *input = inputs->pdata[i];

        if (input->is_kernel && input->user_shift_ns != 0)
            return FALSE;
    }
    return mode != WEFT_SYNC_OFF;
}

static gboolean
find_reference(const WeftLoadRequest *request, const WeftExperiment *experiment, guint *reference, GError **error)
{
    const char *typed = weft_settings_get_reference(request->settings);
    g_autoptr(GString) names = g_string_new(NULL);

    for (*reference = 0; *reference < weft_experiment_get_n_hosts(experiment); ++*reference) {
        const char *name = weft_experiment_get_host(experiment, *reference)->name;

        if (g_strcmp0(name, typed != NULL ? typed : request->sync.reference) == 0)
            return TRUE;
        g_string_append_printf(names, "%s%s", names->len > 0 && *name != '\0' ? ", " : "", name);
    }
    *reference = WEFT_ANY_HOST;
    if (typed == NULL || weft_experiment_get_n_hosts(experiment) == 0)
        return TRUE;
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                _("there is no host “%s” to be the reference; choose from: %s"), typed, names->str);
    return FALSE;
}

static const char *
get_typed_guests(const WeftLoadRequest *request)
{
    return request->settings != NULL ? g_hash_table_lookup(request->settings, WEFT_GUESTS_KEY) : NULL;
}

/* Only what was typed is complained of: a workspace may name hosts that it no longer has. */
static gboolean
check_guests(const Loader *self, const WeftExperiment *experiment, GError **error)
{
    guint n_hosts = weft_experiment_get_n_hosts(experiment);
    g_autofree WeftParty *parties = g_new0(WeftParty, n_hosts);

    for (guint host = 0; self->synchronization != NULL && host < n_hosts; host++)
        parties[host].tie = self->synchronization->found_ties[host];
    return weft_guest_setting_apply(get_typed_guests(self->request), experiment, parties, error);
}

/* From the results of @source in the present schedule. */
static gboolean
compare_clocks(Loader *self, const WeftAnalysis *source, gboolean applies, GError **error)
{
    g_autoptr(WeftExperiment) recorded = gather_traces(self);
    const char *typed = get_typed_guests(self->request);
    guint reference;

    weft_schedule_add_results(self->schedule, recorded);
    if (weft_experiment_get_failure(recorded, source) != NULL) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("the hosts' clocks cannot be compared: %s"),
                    weft_experiment_get_failure(recorded, source));
        return FALSE;
    }
    if (!find_reference(self->request, recorded, &reference, error))
        return FALSE;
    if (weft_experiment_get_n_hosts(recorded) > 1)
        self->synchronization = weft_synchronization_new(recorded, source, applies, reference,
                                                         typed != NULL ? typed : self->request->sync.guests);
    return TRUE;
}

static gboolean
run_analyses(Loader *self, const WeftAnalysis *const *analyses, GCancellable *cancellable, GError **error)
{
    g_clear_pointer(&self->schedule, weft_schedule_free);
    self->schedule = weft_schedule_new(self->request, analyses, weft_intake_get_inputs(self->intake), self->cache);
    return run(self, cancellable, error);
}

/* NULL-terminated. */
static GPtrArray *
list_analyses(const Loader *self)
{
    GPtrArray *analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    gboolean has_several_hosts = weft_inputs_have_several_hosts(weft_intake_get_inputs(self->intake));

    for (const WeftAnalysis *const *each = self->request->analyses; each != NULL && *each != NULL; each++)
        g_ptr_array_add(analyses, (gpointer)*each);
    for (const WeftOutput *const *each = self->request->outputs; each != NULL && *each != NULL; each++) {
        if (has_several_hosts && (*each)->helper_between_hosts != NULL)
            g_ptr_array_add(analyses, (gpointer)(*each)->helper_between_hosts);
    }
    return analyses;
}

/* Results are on the experiment's clock, so clocks are set before any other analysis runs. */
static gboolean
load_synchronized(Loader *self, const WeftAnalysis *source, GCancellable *cancellable, GError **error)
{
    g_autoptr(GPtrArray) others = list_analyses(self);

    self->is_matching = TRUE;
    if (!run_analyses(self, WEFT_ANALYSES(source), cancellable, error) || !compare_clocks(self, source, TRUE, error))
        return FALSE;
    self->is_matching = FALSE;
    g_ptr_array_remove(others, (gpointer)source);
    return (self->synchronization == NULL ||
            weft_inputs_retime(weft_intake_get_inputs(self->intake), self->synchronization, self->cache, cancellable,
                               error)) &&
           run_analyses(self, (const WeftAnalysis *const *)others->pdata, cancellable, error);
}

/* Analyses are planned by host, so the hosts must be final. */
static gboolean
settle_hosts(Loader *self, GCancellable *cancellable, GError **error)
{
    self->is_matching = weft_inputs_may_have_twins(weft_intake_get_inputs(self->intake));
    if (self->is_matching && !run_analyses(self, NULL, cancellable, error))
        return FALSE;
    self->is_matching = FALSE;
    return TRUE;
}

static gboolean
load(Loader *self, GCancellable *cancellable, GError **error)
{
    const WeftLoadRequest *request = self->request;
    const GPtrArray *inputs = weft_intake_get_inputs(self->intake);
    const WeftAnalysis *source = weft_inputs_have_several_hosts(inputs) ? find_message_source(request) : NULL;

    if (source != NULL && wants_sync(request, inputs))
        return load_synchronized(self, source, cancellable, error);

    g_autoptr(GPtrArray) analyses = list_analyses(self);

    return run_analyses(self, (const WeftAnalysis *const *)analyses->pdata, cancellable, error) &&
           (!g_ptr_array_find(analyses, source, NULL) || compare_clocks(self, source, FALSE, error));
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

    g_autoptr(WeftLiveSet) live =
        request->live != NULL ? weft_live_set_ref(request->live) : weft_live_set_new(NULL, NULL);
    WeftLoadRequest own = *request;
    g_auto(Loader) self = {.request = &own};

    if (!weft_settings_check(request->settings, request->analyses, NULL, error))
        return NULL;
    self.cache = weft_cache_new(error);
    if (self.cache == NULL)
        return NULL;
    own.live = live;
    weft_live_set_join(live, request->paths);
    if (weft_live_set_get_status(live).is_running) {
        if (!weft_live_follow(&own, self.cache, cancellable, error))
            return NULL;

        /* Analyses now run once more, without a guess. Previews of that would go back in time. */
        own.wants_previews = FALSE;
    }
    self.intake = weft_intake_new(&own, self.cache, cancellable, error);
    if (self.intake == NULL || !settle_hosts(&self, cancellable, error) || !load(&self, cancellable, error))
        return NULL;

    g_autoptr(WeftExperiment) experiment = gather_traces(&self);

    if (weft_experiment_get_n_traces(experiment) == 0) {
        fail_as_unreadable(weft_intake_get_inputs(self.intake), error);
        return NULL;
    }
    if (!check_guests(&self, experiment, error))
        return NULL;
    add_results(&self, experiment);
    return g_steal_pointer(&experiment);
}
