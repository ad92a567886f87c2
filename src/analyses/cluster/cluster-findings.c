#include "cluster-findings.h"

#include "cluster-outputs.h"
#include "time-text.h"
#include "units.h"

#include <glib/gi18n.h>

/* Texts that last as long as the array. */
static const char *
keep(GPtrArray *texts, char *text)
{
    g_ptr_array_add(texts, text);
    return text;
}

static const char *
spell_duration(GPtrArray *texts, gint64 duration_ns)
{
    return keep(texts, weft_format_quantity((double)duration_ns, "ns"));
}

static void add_sentence(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void
add_sentence(GString *text, const char *format, ...)
{
    va_list arguments;

    if (text->len > 0)
        g_string_append_c(text, ' ');
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
}

char *
weft_cluster_describe_silence(const WeftCluster *cluster, const WeftSilence *silence)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    WeftRange whole = weft_experiment_get_range(cluster->experiment);
    WeftTimeStyle style = weft_time_style_for(whole, weft_experiment_has_wall_clock(cluster->experiment));
    const char *name = weft_cluster_get_node_name(cluster, silence->node);
    const char *time = keep(texts, weft_format_time(silence->failed_ns, style));
    const char *offset = spell_duration(texts, silence->failed_ns - whole.start_ns);
    GString *text = g_string_new(NULL);

    if (silence->state == WEFT_NODE_HAS_NO_DATA)
        add_sentence(text, _("Nothing is known of %s from %s, %s into the trace: its own trace lacks that time."), name,
                     time, offset);
    else if (silence->state == WEFT_NODE_IS_SILENT)
        add_sentence(text, _("%s went silent at %s, %s into the trace, though its host was still being traced."), name,
                     time, offset);
    else if (silence->exit_ns == WEFT_NO_MOMENT && silence->signal == 0)
        add_sentence(text, _("%s failed after its last sign of life at %s, %s into the trace."), name, time, offset);
    else
        add_sentence(text, _("%s failed at %s, %s into the trace."), name, time, offset);
    if (silence->signal != 0)
        add_sentence(text, _("Its process %d was sent signal %d."), silence->pid, silence->signal);
    if (silence->exit_ns != WEFT_NO_MOMENT)
        add_sentence(text, _("The process was gone %s later."),
                     spell_duration(texts, silence->exit_ns - silence->failed_ns));
    if (silence->reported_ns != WEFT_NO_MOMENT && silence->reporter != WEFT_CLIENTS)
        add_sentence(text, _("%s noticed after %s."), weft_cluster_get_node_name(cluster, silence->reporter),
                     spell_duration(texts, silence->reported_ns - silence->failed_ns));
    if (silence->n_addressed > 0)
        add_sentence(text, _("Messages that were sent to it meanwhile: %s."),
                     keep(texts, weft_format_count(silence->n_addressed)));
    if (silence->is_over)
        add_sentence(text, _("It was back after %s."),
                     spell_duration(texts, weft_range_length(weft_silence_get_outage(silence))));
    return g_string_free(text, FALSE);
}

char *
weft_cluster_describe_flaw(const WeftCluster *cluster, guint32 node, const WeftNodeFigures *figures)
{
    static const char *const subjects[] = {
        [WEFT_MEASURE_DISK] = N_("its median commit"),
        [WEFT_MEASURE_QUEUE] = N_("the median wait in its queue"),
        [WEFT_MEASURE_NETWORK] = N_("the median way to it and back"),
        [WEFT_MEASURE_WORK] = N_("its median work on a request"),
    };
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    GString *text = g_string_new(NULL);

    /* Translators: the second is a phrase such as "its median commit". */
    add_sentence(text, _("%s is slow: %s takes %s, against %s on a typical peer."),
                 weft_cluster_get_node_name(cluster, node), _(subjects[figures->flaw]),
                 spell_duration(texts, figures->medians_ns[figures->flaw]),
                 spell_duration(texts, figures->usual_ns[figures->flaw]));
    if (g_str_equal(weft_node_figures_get_cause(figures), "cpu"))
        add_sentence(text, _("Its commits spend %s of their time waiting for a CPU."),
                     keep(texts, weft_format_share((double)figures->preempted_ns / (double)figures->commit_ns)));
    else if (figures->flaw == WEFT_MEASURE_DISK && figures->usual_ns[WEFT_MEASURE_SERVICE] != WEFT_NO_FIGURE)
        add_sentence(text, _("Its disk %s serves a block request in %s, against %s."),
                     weft_cluster_get_word(cluster, cluster->nodes[node].device),
                     spell_duration(texts, figures->medians_ns[WEFT_MEASURE_SERVICE]),
                     spell_duration(texts, figures->usual_ns[WEFT_MEASURE_SERVICE]));
    if (figures->n_lost_races > 0)
        add_sentence(text, _("It was the straggler in %s of %s replications, which cost them %s on average."),
                     keep(texts, weft_format_count(figures->n_lost_races)),
                     keep(texts, weft_format_count(figures->n_races)),
                     spell_duration(texts, figures->gap_ns / (gint64)figures->n_lost_races));
    return g_string_free(text, FALSE);
}

/* Takes @text. */
static void
add_finding(WeftTable *table, const char *node, const char *finding, WeftLead lead, char *text)
{
    const WeftTableCell cells[] = {weft_table_text(node), weft_table_text(finding),
                                   lead.kind != WEFT_LEAD_NONE ? weft_table_integer(lead.range.start_ns)
                                                               : weft_table_null(),
                                   weft_table_text(text)};

    weft_table_append(table, cells);
    weft_table_set_lead(table, lead);
    g_free(text);
}

static gboolean
share_disk(const WeftCluster *cluster, const WeftNodeRecord *a, const WeftNodeRecord *b)
{
    return a->device == b->device && weft_experiment_get_trace(cluster->experiment, a->trace)->host ==
                                         weft_experiment_get_trace(cluster->experiment, b->trace)->host;
}

static void
add_amplification(WeftTable *table, const WeftCluster *cluster, const WeftNodeFigures *figures)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    double stored = 0, written = 0;

    for (guint node = WEFT_CLIENTS + 1; node < cluster->n_nodes; node++) {
        gboolean is_counted = cluster->nodes[node].device == 0;

        for (guint other = WEFT_CLIENTS + 1; other < node && !is_counted; other++)
            is_counted = share_disk(cluster, &cluster->nodes[node], &cluster->nodes[other]);
        stored += (double)figures[node].stored_bytes;
        written += is_counted ? 0 : (double)figures[node].written_bytes;
    }
    if (stored > 0 && written > 0)
        add_finding(table, NULL, "amplification", (WeftLead){0},
                    g_strdup_printf(_("The disks wrote %s for %s that clients stored: an amplification of %.1f."),
                                    keep(texts, weft_format_quantity(written, "B")),
                                    keep(texts, weft_format_quantity(stored, "B")), written / stored));
}

static gboolean
can_compare(const WeftCluster *cluster, const WeftNodeFigures *figures)
{
    for (guint32 node = WEFT_CLIENTS + 1; node < cluster->n_nodes; node++) {
        if (figures[node].usual_ns[WEFT_MEASURE_TOTAL] != WEFT_NO_FIGURE)
            return TRUE;
    }
    return FALSE;
}

static void
add_findings(WeftTable *table, const WeftCluster *cluster, WeftRange range, GCancellable *cancellable)
{
    g_autofree WeftNodeFigures *figures = weft_cluster_measure_nodes(cluster, range, cancellable);

    for (guint32 node = WEFT_CLIENTS + 1; node < cluster->n_nodes; node++) {
        const WeftVisit *slowest = figures[node].slowest;

        if (slowest != NULL)
            add_finding(table, weft_cluster_get_node_name(cluster, node), "slow",
                        (WeftLead){WEFT_LEAD_RANGE, weft_visit_get_row_key(slowest), weft_visit_get_range(slowest)},
                        weft_cluster_describe_flaw(cluster, node, &figures[node]));
    }
    for (guint i = 0; i < cluster->n_silences; i++) {
        const WeftSilence *silence = &cluster->silences[i];
        WeftLead lead = {WEFT_LEAD_RANGE, weft_node_get_row_key(silence->node, WEFT_NO_LANE),
                         weft_silence_get_outage(silence)};

        if (weft_range_overlaps(lead.range, range))
            add_finding(table, weft_cluster_get_node_name(cluster, silence->node),
                        weft_cluster_types[WEFT_CLUSTER_TYPE_HEALTH].states[silence->state].id, lead,
                        weft_cluster_describe_silence(cluster, silence));
    }
    if (weft_table_get_n_rows(table) == 0 && !can_compare(cluster, figures))
        add_finding(
            table, NULL, "unknown", (WeftLead){0},
            g_strdup(_("Too few nodes have requests here to compare them. Open the traces of the others too.")));
    else if (weft_table_get_n_rows(table) == 0)
        add_finding(table, NULL, "ok", (WeftLead){0},
                    g_strdup(_("No node is slow beside its peers, and none went silent.")));
    add_amplification(table, cluster, figures);
}

WeftTable *
weft_cluster_build_findings(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        {"node", N_("Node"), WEFT_COLUMN_TEXT, .is_for_programs = TRUE},
        {"finding", N_("Finding"), WEFT_COLUMN_TEXT, .is_for_programs = TRUE},
        {"time_ns", N_("Time"), WEFT_COLUMN_TIME, .is_for_programs = TRUE},
        {"text", N_("Finding"), WEFT_COLUMN_TEXT},
    };
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    g_autoptr(WeftCluster) cluster = weft_cluster_new(output, experiment, NULL);

    if (cluster != NULL)
        add_findings(table, cluster, range, output->cancellable);
    return table;
}
