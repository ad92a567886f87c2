#include "schedule.h"

#include "analysis-run.h"
#include "contribution.h"
#include "crew.h"
#include "experiment-private.h"

/* Runs that read the same traces: those of a host, of a trace or of the experiment. */
typedef struct {
    const char *host_id; /* NULL for the experiment */
    GPtrArray *inputs;   /* of borrowed WeftInput */
    GPtrArray *runs;     /* of WeftAnalysisRun */
} Team;

struct WeftSchedule {
    const WeftLoadRequest *request;
    WeftCache *cache;
    GPtrArray *analyses; /* each after those that it needs */
    gboolean has_several_hosts;
    GPtrArray *teams; /* a host's, then those of its traces; last the experiment's */
};

static void
team_free(gpointer data)
{
    Team *team = data;

    g_ptr_array_unref(team->runs);
    g_ptr_array_unref(team->inputs);
    g_free(team);
}

static const WeftAnalysis *
get_analysis(const WeftAnalysisRun *run)
{
    return weft_analysis_run_get_choice(run)->analysis;
}

static WeftAnalysisRun *
find_run(const Team *team, const WeftAnalysis *analysis)
{
    for (guint i = 0; i < team->runs->len; i++) {
        if (get_analysis(team->runs->pdata[i]) == analysis)
            return team->runs->pdata[i];
    }
    return NULL;
}

/* Takes @inputs. @host is the team that holds the runs that are needed, or NULL for this one. */
static const Team *
add_team(WeftSchedule *self, WeftAnalysisScope scope, GPtrArray *inputs, const Team *host)
{
    Team *team = g_new(Team, 1);

    *team = (Team){scope != WEFT_PER_EXPERIMENT ? ((const WeftInput *)inputs->pdata[0])->host_id : NULL, inputs,
                   g_ptr_array_new_with_free_func((GDestroyNotify)weft_analysis_run_free)};
    host = host != NULL ? host : team;
    for (guint i = 0; i < self->analyses->len; i++) {
        const WeftAnalysis *analysis = self->analyses->pdata[i];
        WeftRunSetup setup = {analysis,     self->request->settings,         inputs,
                              host->inputs, find_run(host, analysis->needs), self->cache};

        if (analysis->scope == scope)
            g_ptr_array_add(team->runs, weft_analysis_run_new(&setup));
    }
    g_ptr_array_add(self->teams, team);
    return team;
}

/* With a NULL @host_id, all of them. */
static GPtrArray *
pick_inputs(const GPtrArray *inputs, const char *host_id)
{
    GPtrArray *picked = g_ptr_array_new();

    for (guint i = 0; i < inputs->len; i++) {
        if (host_id == NULL || g_str_equal(((const WeftInput *)inputs->pdata[i])->host_id, host_id))
            g_ptr_array_add(picked, inputs->pdata[i]);
    }
    return picked;
}

static void
add_host(WeftSchedule *self, GPtrArray *inputs)
{
    const Team *host = add_team(self, WEFT_PER_HOST, inputs, NULL);

    for (guint i = 0; i < inputs->len; i++) {
        GPtrArray *alone = g_ptr_array_new();

        g_ptr_array_add(alone, inputs->pdata[i]);
        add_team(self, WEFT_PER_TRACE, alone, host);
    }
}

static void
add_analysis(WeftSchedule *self, const WeftAnalysis *analysis)
{
    if (analysis == NULL || (analysis->is_for_several_hosts && !self->has_several_hosts) ||
        g_ptr_array_find(self->analyses, analysis, NULL))
        return;

    g_autoptr(GPtrArray) contributions = weft_catalog_dup_contributions(self->request->catalog, analysis);

    add_analysis(self, analysis->needs);
    for (guint i = 0; i < contributions->len; i++)
        add_analysis(self, ((const WeftContribution *)contributions->pdata[i])->from);
    g_ptr_array_add(self->analyses, (gpointer)analysis);
}

static void
connect_contributors(WeftSchedule *self, const WeftAnalysis *analysis, const Team *everything)
{
    g_autoptr(GPtrArray) contributions = weft_catalog_dup_contributions(self->request->catalog, analysis);

    for (guint i = 0; i < contributions->len; i++) {
        const WeftContribution *one = contributions->pdata[i];

        for (guint k = 0; k < self->teams->len; k++) {
            const Team *team = self->teams->pdata[k];
            WeftAnalysisRun *run = find_run(team, analysis);

            if (run != NULL)
                weft_analysis_run_add_contributor(
                    run, one, find_run(one->from->scope == WEFT_PER_EXPERIMENT ? everything : team, one->from));
        }
    }
}

WeftSchedule *
weft_schedule_new(const WeftLoadRequest *request, const WeftAnalysis *const *analyses, const GPtrArray *inputs,
                  WeftCache *cache)
{
    WeftSchedule *self = g_new(WeftSchedule, 1);
    g_autoptr(GHashTable) host_ids = g_hash_table_new(g_str_hash, g_str_equal);

    *self = (WeftSchedule){request, cache, g_ptr_array_new(), weft_inputs_have_several_hosts(inputs),
                           g_ptr_array_new_with_free_func(team_free)};
    for (const WeftAnalysis *const *analysis = analyses; analysis != NULL && *analysis != NULL; analysis++)
        add_analysis(self, *analysis);
    for (guint i = 0; i < inputs->len; i++) {
        const WeftInput *input = inputs->pdata[i];

        if (g_hash_table_add(host_ids, input->host_id))
            add_host(self, pick_inputs(inputs, input->host_id));
    }

    const Team *everything = add_team(self, WEFT_PER_EXPERIMENT, pick_inputs(inputs, NULL), NULL);

    for (guint i = 0; i < self->analyses->len; i++)
        connect_contributors(self, self->analyses->pdata[i], everything);
    weft_schedule_note_change(self, NULL);
    return self;
}

void
weft_schedule_free(WeftSchedule *self)
{
    g_ptr_array_unref(self->teams);
    g_ptr_array_unref(self->analyses);
    g_free(self);
}

/* Whether any of its runs now has something else to do. */
static gboolean
plan_team(const Team *team)
{
    gboolean has_changed = FALSE;

    for (guint i = 0; i < team->runs->len; i++)
        has_changed |= weft_analysis_run_plan(team->runs->pdata[i]);
    return has_changed;
}

/* A host may have thousands of traces, one a process. Those hear of another only if it may set their clock, or changes
 * a run of the host's or of the experiment's, which they may need. */
void
weft_schedule_note_change(WeftSchedule *self, const WeftInput *input)
{
    if (plan_team(self->teams->pdata[self->teams->len - 1]))
        input = NULL;

    gboolean concerns_all = input == NULL || input->is_kernel;

    for (guint i = 0; i + 1 < self->teams->len; i++) {
        const Team *team = self->teams->pdata[i];

        if (team->runs->len == 0 || (input != NULL && !g_str_equal(team->host_id, input->host_id)))
            continue;
        if (team->inputs->len > 1)
            concerns_all |= plan_team(team);
        else if (concerns_all || team->inputs->pdata[0] == input)
            plan_team(team);
    }
}

/* The first team from @first on with a run that is ready, or the number of teams. */
static guint
find_ready_team(const WeftSchedule *self, guint first)
{
    for (guint i = first; i < self->teams->len; i++) {
        const Team *team = self->teams->pdata[i];

        for (guint j = 0; j < team->runs->len; j++) {
            if (weft_analysis_run_is_ready(team->runs->pdata[j]))
                return i;
        }
    }
    return self->teams->len;
}

gboolean
weft_schedule_is_ready(const WeftSchedule *self)
{
    return find_ready_team(self, 0) < self->teams->len;
}

typedef struct {
    GPtrArray *runs;
    gint n_taken;
} Strides;

static gpointer
take_strides(gpointer data)
{
    Strides *self = data;

    for (guint i; (i = (guint)g_atomic_int_add(&self->n_taken, 1)) < self->runs->len;)
        weft_analysis_run_stride(self->runs->pdata[i]);
    return NULL;
}

static gboolean
step_team(const Team *team, GError **error)
{
    g_autoptr(GPtrArray) striders = g_ptr_array_new();

    for (guint i = 0; i < team->runs->len; i++) {
        WeftAnalysisRun *run = team->runs->pdata[i];

        if (!weft_analysis_run_is_ready(run))
            continue;
        if (weft_analysis_run_can_stride(run))
            g_ptr_array_add(striders, run);
        else if (!weft_analysis_run_step(run, error))
            return FALSE;
    }
    if (striders->len > 0)
        weft_crew_run("weft-replay", striders->len, take_strides, &(Strides){striders});
    return TRUE;
}

/* The first two teams go, which are as a rule a host's and its first trace's. So few passes are in memory at once, and
 * those of one trace go in step and find each chunk in the processor's cache. */
gboolean
weft_schedule_step(WeftSchedule *self, GError **error)
{
    guint first = find_ready_team(self, 0);
    guint second = find_ready_team(self, first + 1);

    if (first == self->teams->len)
        return TRUE;

    const Team *team = self->teams->pdata[first];
    const Team *next = second < self->teams->len ? self->teams->pdata[second] : NULL;

    return step_team(team, error) &&
           (next == NULL || next->inputs->pdata[0] != team->inputs->pdata[0] || step_team(next, error));
}

static gboolean
find_part(const Team *team, WeftAnalysisScope scope, const WeftExperiment *experiment, guint *part)
{
    *part = 0;
    if (scope == WEFT_PER_HOST)
        return weft_experiment_find_host(experiment, team->host_id, part);
    return scope == WEFT_PER_EXPERIMENT || weft_experiment_find_trace(experiment, team->inputs->pdata[0], part);
}

static void
add_run(const Team *team, WeftAnalysisRun *run, WeftExperiment *experiment)
{
    const WeftAnalysis *analysis = get_analysis(run);
    guint part;

    if (!find_part(team, analysis->scope, experiment, &part))
        return;

    const char *name = weft_analysis_get_part_name(analysis, experiment, part);
    gboolean is_named = weft_analysis_count_parts(analysis, experiment) > 1 && *name != '\0';
    g_autofree char *prefix = g_strconcat(is_named ? name : "", is_named ? ": " : "", NULL);

    weft_analysis_run_preview(run);
    weft_experiment_set_results(experiment, analysis, part, weft_analysis_run_get_results(run),
                                weft_analysis_run_get_failure(run));
    weft_analysis_run_add_warnings(run, prefix, experiment);
}

void
weft_schedule_add_results(const WeftSchedule *self, WeftExperiment *experiment)
{
    for (guint i = 0; i < self->teams->len; i++) {
        const Team *team = self->teams->pdata[i];

        for (guint j = 0; j < team->runs->len; j++)
            add_run(team, team->runs->pdata[j], experiment);
    }
}

void
weft_schedule_pair_runs(WeftSchedule *self, WeftSchedule *other,
                        void (*func)(WeftAnalysisRun *own, WeftAnalysisRun *others))
{
    for (guint i = 0; i < self->teams->len; i++) {
        const Team *team = self->teams->pdata[i], *like = other->teams->pdata[i];

        for (guint j = 0; j < team->runs->len; j++)
            func(team->runs->pdata[j], like->runs->pdata[j]);
    }
}

void
weft_schedule_add_progress(const WeftSchedule *self, double *done, double *total)
{
    for (guint i = 0; i < self->teams->len; i++) {
        const Team *team = self->teams->pdata[i];

        for (guint j = 0; j < team->runs->len; j++)
            weft_analysis_run_add_progress(team->runs->pdata[j], done, total);
    }
}

gint64
weft_schedule_get_reach(const WeftSchedule *self)
{
    gint64 reach_ns = G_MAXINT64;

    for (guint i = 0; i < self->teams->len; i++) {
        const Team *team = self->teams->pdata[i];

        for (guint j = 0; j < team->runs->len; j++)
            reach_ns = MIN(reach_ns, weft_analysis_run_get_reach(team->runs->pdata[j]));
    }
    return reach_ns;
}
