#include "findings.h"

#include "disks/disk-analysis.h"
#include "faults/faults.h"
#include "jvm/jvm-analysis.h"
#include "kernel/thread-choice.h"
#include "latency/latency.h"
#include "mpi/mpi-analysis.h"
#include "order.h"
#include "rules.h"
#include "survey.h"
#include "tasks/task-model.h"
#include "waits/lock-waits.h"

#include <glib/gi18n.h>

/* More of the same says nothing new. */
#define MAX_OF_A_KIND 5

/* Inversions come before outliers, which leave those to them. */
const WeftRule *const weft_rules[] = {
    &weft_fixed_sleep_rule,       &weft_fork_chain_rule,      &weft_busy_polling_rule,
    &weft_round_trips_rule,       &weft_lock_contention_rule, &weft_priority_inversion_rule,
    &weft_periodic_outliers_rule, &weft_idle_cpu_wait_rule,   &weft_cpu_throttling_rule,
    &weft_cpu_saturation_rule,    &weft_slow_ramp_up_rule,    &weft_interrupt_storm_rule,
    &weft_slow_sync_rule,         &weft_major_faults_rule,    &weft_stolen_time_rule,
    &weft_gc_pauses_rule,         &weft_mpi_imbalance_rule,   &weft_slow_node_rule,
    &weft_node_outage_rule,       &weft_lost_events_rule,     NULL,
};

static int
compare_costs(gconstpointer one, gconstpointer other)
{
    gint64 a = ((const WeftFinding *)one)->cost_ns, b = ((const WeftFinding *)other)->cost_ns;

    return WEFT_COMPARE(b, a);
}

/* Two threads that hold up each other are one story. */
static gboolean
adds_to(const WeftFinding *self, const WeftFinding *earlier, guint n_earlier)
{
    guint n_alike = 0;

    for (const WeftFinding *other = earlier; other < earlier + n_earlier; other++) {
        if (other->rule != self->rule)
            continue;
        if (++n_alike == MAX_OF_A_KIND ||
            (self->thread != WEFT_NO_THREAD && self->thread == other->parties[0] && self->parties[0] == other->thread))
            return FALSE;
    }
    return TRUE;
}

GArray *
weft_findings_list(WeftExperiment *experiment, WeftRange range, GCancellable *cancellable)
{
    GArray *list = weft_survey_run(weft_rules, experiment, range, cancellable);
    WeftFinding *findings = (WeftFinding *)list->data;
    guint n_kept = 0;

    g_array_sort(list, compare_costs);
    for (guint i = 0; i < list->len; i++) {
        WeftFinding finding = findings[i];

        if (adds_to(&finding, findings, n_kept)) {
            findings[i] = findings[n_kept];
            findings[n_kept++] = finding;
        }
    }
    return g_array_set_size(list, n_kept);
}

GHashTable *
weft_finding_dup_settings(const WeftFinding *self, const WeftOutput *output, const WeftExperiment *experiment)
{
    g_autoptr(GHashTable) settings = weft_output_settings_new();
    WeftRange life;

    if (weft_output_find_parameter(output, WEFT_TID_KEY) == NULL ||
        !weft_output_settings_name_thread(settings, experiment, self->subject, &life))
        return NULL;
    if (weft_output_find_parameter(output, WEFT_CAUSES_KEY) != NULL)
        weft_output_settings_take(settings, WEFT_CAUSES_KEY, g_strdup("outliers"));
    else if (weft_output_find_parameter(output, WEFT_DURING_KEY) != NULL)
        weft_output_settings_take(
            settings, WEFT_DURING_KEY,
            g_strdup_printf("%" G_GINT64_FORMAT "..%" G_GINT64_FORMAT, self->context.start_ns, self->context.end_ns));
    return g_steal_pointer(&settings);
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        {"kind", N_("Kind"), WEFT_COLUMN_TEXT},
        {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
        {"end_ns", N_("End"), WEFT_COLUMN_TIME, .is_for_programs = TRUE},
        {"tid", N_("TID"), WEFT_COLUMN_ID, .is_for_programs = TRUE},
        {"cost_ns", N_("Cost"), WEFT_COLUMN_DURATION},
        {"summary", N_("Finding"), WEFT_COLUMN_TEXT},
        {"advice", N_("What to Try"), WEFT_COLUMN_TEXT, .is_for_programs = TRUE},
        {"host", N_("Host"), WEFT_COLUMN_TEXT, .is_for_programs = TRUE},
    };
    g_autoptr(GArray) findings = weft_findings_list(experiment, range, output->cancellable);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint i = 0; i < findings->len; i++) {
        const WeftFinding *finding = &g_array_index(findings, WeftFinding, i);
        const WeftTableCell cells[G_N_ELEMENTS(columns)] = {
            weft_table_text(finding->rule->kind),
            weft_table_integer(finding->range.start_ns),
            weft_table_integer(finding->range.end_ns),
            finding->tid > 0 ? weft_table_integer(finding->tid) : weft_table_null(),
            weft_table_integer(finding->cost_ns),
            weft_table_text(finding->summary),
            weft_table_text(finding->advice),
            weft_table_text(finding->host != NULL && *finding->host != '\0' ? finding->host : NULL),
        };

        weft_table_append(table, cells);
    }
    return table;
}

/* With no analysis that it must have, it is on offer for every trace. Replays are taken up in this order, so
 * the longest comes first. */
const WeftOutput weft_findings_output = {
    .id = WEFT_FINDINGS_ID,
    .title = N_("Findings"),
    .description = N_("What an expert would notice, ranked by the time that it cost"),
    .kind = WEFT_OUTPUT_TABLE,
    .is_on_request = TRUE,
    .helpers = WEFT_ANALYSES(WEFT_MACHINE_ANALYSES, &weft_packet_analysis, &weft_page_fault_analysis,
                             &weft_timer_latency_analysis, &weft_lock_wait_analysis, &weft_jvm_analysis,
                             &weft_mpi_analysis, &weft_disk_analysis),
    .build_table = build_table,
};
