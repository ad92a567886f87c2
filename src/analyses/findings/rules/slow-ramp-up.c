/* Bursts of work that run at a low frequency, because the governor is slow to notice them. */
#include "findings/rules.h"
#include "findings/survey.h"
#include "power/power-analysis.h"

#include <glib/gi18n.h>

/* No governor is expected to react to less. */
#define MIN_BURST_NS (10 * WEFT_NS_PER_MS)

/* A frequency that holds for longer than this under full load is a limit, and not a step on the way up. */
#define MAX_STEP_NS (200 * WEFT_NS_PER_MS)

#define MIN_COST_NS (10 * WEFT_NS_PER_MS)
#define MIN_SHARE 0.03

/* The start of a burst, until the CPU is at its top frequency. */
typedef struct {
    const WeftCpuRecord *cpu;
    WeftRange range;
    gint64 from_khz, top_khz;
    gint64 set_ns;  /* when it got the first of those */
    gint64 lost_ns; /* beside the same cycles at the top frequency */
    gboolean has_risen;
    gboolean is_cut_short; /* it never got to the top */
} Climb;

typedef struct {
    guint64 n_climbs;
    gint64 lost_ns;
    gint64 busy_ns; /* in all bursts */
    gboolean has_risen;
    Climb worst;
    guint64 n_cut_short;
} Tally;

static Climb
measure_climb(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, gint64 top_khz, WeftRange burst)
{
    WeftPowerSpell spell = weft_power_get_spell(kernel, cpu, WEFT_POWER_FREQUENCY, burst.start_ns);
    Climb self = {cpu, {burst.start_ns, burst.start_ns}, spell.number, top_khz, spell.range.start_ns};

    while (self.range.end_ns < burst.end_ns && spell.number > 0 && spell.number < top_khz) {
        WeftRange step = weft_range_intersect(spell.range, burst);

        if (weft_range_length(step) > MAX_STEP_NS)
            break;
        self.lost_ns += (gint64)((double)weft_range_length(step) * (1 - (double)spell.number / (double)top_khz));
        self.range.end_ns = step.end_ns;
        spell = weft_power_get_spell(kernel, cpu, WEFT_POWER_FREQUENCY, step.end_ns);
        self.has_risen |= spell.number > self.from_khz;
    }
    self.is_cut_short = self.lost_ns > 0 && (self.range.end_ns == burst.end_ns || spell.number < top_khz);
    return self;
}

static void
add_tally(Tally *self, const Tally *other)
{
    self->n_climbs += other->n_climbs;
    self->n_cut_short += other->n_cut_short;
    self->lost_ns += other->lost_ns;
    self->busy_ns += other->busy_ns;
    self->has_risen |= other->has_risen;
    if (other->worst.lost_ns > self->worst.lost_ns)
        self->worst = other->worst;
}

static Tally
tally_cpu(const WeftSurveyedHost *host, const WeftCpuRecord *cpu)
{
    gint64 top_khz = weft_power_find_top_khz(host->kernel, cpu), start_ns = host->range.start_ns;
    WeftIntervalIter iter;
    Tally self = {0};

    weft_interval_iter_init(&iter, host->kernel->history, cpu->occupant, host->range);
    for (WeftInterval turn; top_khz > 0 && weft_interval_iter_next(&iter, &turn);) {
        gboolean is_busy = weft_state_of(turn.value) == WEFT_OCCUPANT_THREAD;
        WeftRange burst = {start_ns, is_busy ? host->range.end_ns : turn.range.start_ns};

        if (is_busy && turn.range.end_ns < host->range.end_ns)
            continue;
        start_ns = turn.range.end_ns;
        if (weft_range_length(burst) < MIN_BURST_NS)
            continue;

        Climb climb = measure_climb(host->kernel, cpu, top_khz, burst);

        /* A change of frequency may be among the events that are missing. */
        if (!weft_surveyed_host_is_sure(host, (WeftRange){climb.set_ns, climb.range.end_ns + 1}))
            continue;
        add_tally(&self, &(Tally){climb.lost_ns > 0, climb.lost_ns, weft_range_length(burst), climb.has_risen, climb,
                                  climb.is_cut_short != FALSE});
    }
    return self;
}

static void
look_at_host(WeftSurvey *survey, const WeftSurveyedHost *host)
{
    const WeftKernelResults *kernel = host->kernel;
    Tally all = {0};

    /* A CPU that never speeds up under load has its frequency set by hand. */
    for (guint i = 0; i < kernel->n_cpus; i++) {
        Tally own = tally_cpu(host, &kernel->cpus[i]);

        if (own.has_risen)
            add_tally(&all, &own);
    }
    if (all.lost_ns < MIN_COST_NS || (double)all.lost_ns < MIN_SHARE * (double)all.busy_ns)
        return;

    const Climb *worst = &all.worst;
    gint64 middle_ns = worst->range.start_ns + weft_range_length(worst->range) / 2;
    g_autofree char *cpu = g_strdup_printf("CPU %u", worst->cpu->number);
    const char *unlisted =
        all.n_cut_short == 0
            ? ""
            : weft_survey_say(survey,
                              ngettext(" The Ramp-up table leaves out %s burst that never reached the top frequency.",
                                       " The Ramp-up table leaves out %s bursts that never reached the top frequency.",
                                       all.n_cut_short),
                              weft_survey_say_count(survey, all.n_cut_short));

    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = all.lost_ns,
            .range = worst->range,
            .thread =
                weft_thread_id_make(kernel, weft_kernel_results_get_occupant(kernel, worst->cpu->number, middle_ns)),
            .advice =
                _("Use the performance governor, a higher minimum frequency, or uclamp for the threads that matter."),
            .context = weft_range_widen(worst->range, 2),
            .filter = g_strdup_printf("cpu == %u", worst->cpu->number),
        },
        /* Translators: the sixth is a further sentence, or nothing. */
        ngettext(
            "A burst of work lost %1$s to a low frequency: %2$s started at %3$s, and ran for %4$s below its %5$s.%6$s",
            "%7$s bursts of work lost %1$s to a low frequency; in the worst, %2$s started at %3$s, and ran for %4$s "
            "below its %5$s.%6$s",
            all.n_climbs),
        weft_survey_say_time(survey, all.lost_ns), weft_survey_say_on_host(survey, cpu, kernel),
        weft_survey_say_amount(survey, (double)worst->from_khz, "kHz"),
        weft_survey_say_time(survey, weft_range_length(worst->range)),
        weft_survey_say_amount(survey, (double)worst->top_khz, "kHz"), unlisted,
        weft_survey_say_count(survey, all.n_climbs));
}

const WeftRule weft_slow_ramp_up_rule = {
    "slow-ramp-up", N_("Slow frequency ramp-up"), "cpu-frequency", "cpu-frequency", .look_at_host = look_at_host,
};
