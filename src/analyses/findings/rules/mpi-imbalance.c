/* Ranks that wait in collectives for one that has more work. */
#include "findings/rules.h"
#include "findings/survey.h"
#include "lost-ranges.h"
#include "mpi/mpi-analysis.h"
#include "named-cells.h"
#include "range-set.h"

#include <glib/gi18n.h>

/* Of the ranks' time. */
#define MIN_SHARE 0.05

typedef struct {
    guint64 n_steps;
    gint64 lost_ns, saving_ns;
    gint64 doubtful_ns; /* the ranks' time in the steps that are left out */
    guint worst;        /* the row of the step that lost most */
} Sums;

/* Absent cells count as 0. */
static gint64
get(const WeftTable *table, guint row, const char *name)
{
    WeftTableCell cell = weft_table_get_named_integer(table, row, name);

    return cell.is_null ? 0 : cell.integer;
}

static gint64
sum(const WeftTable *table, const char *name)
{
    gint64 total = 0;

    for (guint row = 0; row < weft_table_get_n_rows(table); row++)
        total += get(table, row, name);
    return total;
}

static WeftRange
get_step(const WeftTable *steps, guint row)
{
    return (WeftRange){get(steps, row, "start_ns"), get(steps, row, "start_ns") + get(steps, row, "duration_ns")};
}

static void
add_step(Sums *self, const WeftTable *steps, guint row)
{
    if (self->n_steps++ == 0 || get(steps, row, "lost_ns") > get(steps, self->worst, "lost_ns"))
        self->worst = row;
    self->lost_ns += get(steps, row, "lost_ns");
    self->saving_ns += get(steps, row, "saving_ns");
}

/* A step that lacks some of a rank's events may seem to have another slowest rank. */
static GArray *
list_lost_ranges(const WeftExperiment *experiment)
{
    g_autoptr(GPtrArray) traces = weft_analysis_dup_traces(&weft_mpi_analysis, experiment);
    GArray *lost = g_array_new(FALSE, FALSE, sizeof(WeftRange));

    for (guint i = 0; i < traces->len; i++) {
        const WeftTrace *trace = traces->pdata[i];

        weft_store_add_lost_ranges(trace->store, trace->shift_ns, WEFT_ALL_CPUS, lost);
    }
    return lost;
}

/* @blames gets what each row of @ranks caused. */
static Sums
add_up(const WeftSurvey *survey, const WeftTable *steps, const WeftTable *ranks, Sums *blames)
{
    g_autoptr(GHashTable) by_rank = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) lost = list_lost_ranges(survey->experiment);
    Sums all = {0};

    for (guint row = 0; row < weft_table_get_n_rows(ranks); row++)
        g_hash_table_insert(by_rank, GINT_TO_POINTER((int)get(ranks, row, "rank")), &blames[row]);
    for (guint row = 0; row < weft_table_get_n_rows(steps); row++) {
        Sums *blame = g_hash_table_lookup(by_rank, GINT_TO_POINTER((int)get(steps, row, "slowest_rank")));

        if (weft_range_set_overlaps(lost, get_step(steps, row))) {
            all.doubtful_ns += get(steps, row, "duration_ns") * get(steps, row, "ranks");
        } else if (blame != NULL) {
            add_step(&all, steps, row);
            add_step(blame, steps, row);
        }
    }
    return all;
}

static void
look(WeftSurvey *survey)
{
    if (weft_analysis_count_results(&weft_mpi_analysis, survey->experiment) == 0)
        return;

    g_autoptr(WeftTable) steps =
        weft_mpi_imbalance_output.build_table(&weft_mpi_imbalance_output, survey->experiment, survey->range);
    g_autoptr(WeftTable) ranks =
        weft_mpi_ranks_output.build_table(&weft_mpi_ranks_output, survey->experiment, survey->range);
    g_autofree Sums *blames = g_new0(Sums, weft_table_get_n_rows(ranks) + 1);
    Sums all = add_up(survey, steps, ranks, blames);
    gint64 lost_ns = all.lost_ns;
    gint64 all_ns = MAX(sum(ranks, "compute_ns") + sum(ranks, "wait_ns") - all.doubtful_ns, lost_ns);

    if (lost_ns < WEFT_NOTABLE_NS || (double)lost_ns < MIN_SHARE * (double)all_ns)
        return;

    guint slowest = 0, last = weft_table_get_n_rows(steps) - 1;
    WeftRange range = {get_step(steps, 0).start_ns, get_step(steps, last).end_ns};
    WeftRange step = get_step(steps, all.worst);

    for (guint row = 1; row < weft_table_get_n_rows(ranks); row++)
        slowest = blames[row].lost_ns > blames[slowest].lost_ns ? row : slowest;
    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = lost_ns,
            .range = range,
            .advice = _("Share the work out more evenly, or overlap the collective with work."),
            .context = weft_range_intersect(weft_range_widen(step, 20), range),
            .tid = (gint32)get(ranks, slowest, "tid"),
        },
        _("MPI ranks waited %s, %s of their time, for the slowest; rank %s came last in %s of %s steps, and even "
          "shares would save %s."),
        weft_survey_say_time(survey, lost_ns), weft_survey_say_share(survey, lost_ns, all_ns),
        weft_survey_say(survey, "%" G_GINT64_FORMAT, get(ranks, slowest, "rank")),
        weft_survey_say_count(survey, blames[slowest].n_steps), weft_survey_say_count(survey, all.n_steps),
        weft_survey_say_time(survey, all.saving_ns));
}

const WeftRule weft_mpi_imbalance_rule = {
    "mpi-imbalance", N_("MPI imbalance"), "mpi-imbalance", "mpi-ranks", "caused_ns", .look = look,
};
