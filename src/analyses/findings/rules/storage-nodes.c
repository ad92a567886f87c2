/* A node of a storage cluster that is slow beside its peers, or that stopped answering. */
#include "cluster/cluster-findings.h"
#include "cluster/cluster-outputs.h"
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

/* NULL unless the daemons' events have the default names. */
static WeftCluster *
find_cluster(const WeftSurvey *survey)
{
    const WeftOutput plain = {.parameters = weft_cluster_parameters, .cancellable = survey->cancellable};

    return weft_cluster_new(&plain, survey->experiment, NULL);
}

static char *
dup_host(const WeftCluster *cluster, guint32 node)
{
    guint32 trace = cluster->nodes[node].trace;

    if (trace == WEFT_UNTRACED)
        return NULL;
    return g_strdup(
        weft_experiment_get_host(cluster->experiment, weft_experiment_get_trace(cluster->experiment, trace)->host)
            ->name);
}

/* What replications lost to it; where it had no rivals, what it took beyond its peers. */
static gint64
estimate_cost(const WeftNodeFigures *figures)
{
    guint64 n_visits = figures->flaw == WEFT_MEASURE_DISK      ? figures->n_commits
                       : figures->flaw == WEFT_MEASURE_NETWORK ? figures->n_copies
                                                               : figures->n_requests + figures->n_copies;
    double excess_ns = (double)(figures->medians_ns[figures->flaw] - figures->usual_ns[figures->flaw]);

    return figures->n_lost_races > 0 ? figures->gap_ns
                                     : (gint64)MIN(excess_ns * (double)n_visits, (double)WEFT_MAX_TIME_NS);
}

static void
look_for_slow(WeftSurvey *survey)
{
    g_autoptr(WeftCluster) cluster = find_cluster(survey);

    if (cluster == NULL)
        return;

    g_autofree WeftNodeFigures *figures = weft_cluster_measure_nodes(cluster, survey->range, survey->cancellable);

    for (guint32 node = WEFT_CLIENTS + 1; node < cluster->n_nodes; node++) {
        if (figures[node].slowest == NULL)
            continue;

        g_autofree char *text = weft_cluster_describe_flaw(cluster, node, &figures[node]);
        WeftRange worst = weft_visit_get_range(figures[node].slowest);

        weft_survey_add(survey,
                        (WeftFinding){
                            .cost_ns = estimate_cost(&figures[node]),
                            .range = worst,
                            .advice = _("Mend or replace what is slow on that node, or answer at a smaller quorum."),
                            .context = weft_range_widen(worst, 2),
                            .host = dup_host(cluster, node),
                        },
                        "%s", weft_survey_say(survey, "%s", text));
    }
}

static void
look_for_outages(WeftSurvey *survey)
{
    g_autoptr(WeftCluster) cluster = find_cluster(survey);

    for (guint i = 0; cluster != NULL && i < cluster->n_silences; i++) {
        const WeftSilence *silence = &cluster->silences[i];
        WeftRange outage = weft_range_intersect(weft_silence_get_outage(silence), survey->range);

        if (silence->state == WEFT_NODE_HAS_NO_DATA || weft_range_is_empty(outage))
            continue;

        g_autofree char *text = weft_cluster_describe_silence(cluster, silence);

        weft_survey_add(survey,
                        (WeftFinding){
                            .cost_ns = weft_range_length(outage),
                            .range = outage,
                            .advice = _("See in that node’s log and last events what stopped it."),
                            .context = weft_range_widen(outage, 0.25),
                            .tid = silence->pid,
                            .host = dup_host(cluster, silence->node),
                        },
                        "%s",
                        silence->is_over ? weft_survey_say(survey, "%s", text)
                                         : weft_survey_say(survey, _("%s It was out for %s."), text,
                                                           weft_survey_say_time(survey, weft_range_length(outage))));
    }
}

const WeftRule weft_slow_node_rule = {
    "slow-node", N_("Slow storage node"), WEFT_CLUSTER_ID, "storage-nodes", .look = look_for_slow,
};

const WeftRule weft_node_outage_rule = {
    "node-outage", N_("Storage node down"), WEFT_CLUSTER_ID, "storage-nodes", .look = look_for_outages,
};
