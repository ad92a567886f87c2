/* An interrupt that comes thousands of times a second, and takes a good part of a CPU. */
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

#define WINDOW_NS (20 * WEFT_NS_PER_MS)
#define MIN_A_WINDOW 40
#define MIN_SHARE 0.1
#define MIN_COST_NS (10 * WEFT_NS_PER_MS)

typedef struct {
    WeftRange range;
    guint64 count;
    gint64 busy_ns;
} Spell;

typedef struct {
    Spell window, storm, worst;
    gint64 busy_ns; /* in all storms */
} Watch;

static void
close_window(Watch *self)
{
    const Spell *window = &self->window;
    gboolean goes_on = self->storm.count > 0 && window->range.start_ns - self->storm.range.end_ns <= WINDOW_NS;

    /* A storm may end early in its last window. */
    if (window->count < MIN_A_WINDOW ||
        (double)window->busy_ns < MIN_SHARE * (double)(goes_on ? weft_range_length(window->range) : WINDOW_NS))
        return;
    if (!goes_on)
        self->storm = (Spell){window->range};
    self->storm.range.end_ns = window->range.end_ns;
    self->storm.count += window->count;
    self->storm.busy_ns += window->busy_ns;
    self->busy_ns += window->busy_ns;
    if (self->storm.busy_ns > self->worst.busy_ns)
        self->worst = self->storm;
}

/* A lone run, such as a tick, does not start the window of a storm that follows it. */
static void
add_run(Watch *self, WeftRange run)
{
    Spell *window = &self->window;

    if (window->count == 0 || run.start_ns - window->range.start_ns >= WINDOW_NS ||
        (window->count == 1 && run.start_ns - window->range.end_ns > WINDOW_NS / MIN_A_WINDOW)) {
        close_window(self);
        *window = (Spell){run};
    }
    window->range.end_ns = run.end_ns;
    window->count++;
    window->busy_ns += weft_range_length(run);
}

/* One whose exit was lost seems to last until the tracer has caught up. */
static gboolean
is_cut(const WeftSurveyedHost *host, const WeftLaneRecord *lane, WeftRange run)
{
    const WeftCpuRecord *cpu = host->gaps->len > 0 && weft_range_length(run) > WINDOW_NS / MIN_A_WINDOW
                                   ? weft_kernel_results_find_cpu(host->kernel, lane->cpu)
                                   : NULL;
    gint64 totals_ns[WEFT_MAX_STATES];

    if (cpu == NULL)
        return FALSE;
    weft_history_sum(host->kernel->history, cpu->occupant, run, totals_ns);
    return weft_sum_states(totals_ns, WEFT_STATES_UNCERTAIN) > 0;
}

static Watch
watch_lane(const WeftSurveyedHost *host, const WeftLaneRecord *lane)
{
    WeftInterval batch[WEFT_SURVEY_BATCH];
    WeftIntervalIter iter;
    Watch self = {0};

    weft_interval_iter_init(&iter, host->kernel->history, lane->attribute, host->range);
    for (guint count;
         (count = weft_interval_iter_read(&iter, 1u << WEFT_LANE_ACTIVE, batch, G_N_ELEMENTS(batch))) > 0;) {
        for (guint i = 0; i < count; i++) {
            if (!is_cut(host, lane, batch[i].range))
                add_run(&self, batch[i].range);
        }
    }
    close_window(&self);
    return self;
}

static void
look_at_host(WeftSurvey *survey, const WeftSurveyedHost *host)
{
    const WeftKernelResults *kernel = host->kernel;

    for (const WeftLaneRecord *lane = kernel->lanes; lane < kernel->lanes + kernel->n_lanes; lane++) {
        Watch watch = watch_lane(host, lane);
        gint64 length_ns = weft_range_length(watch.worst.range);

        if (watch.busy_ns < MIN_COST_NS)
            continue;

        const char *name = weft_strings_get(kernel->strings, lane->name);
        g_autofree char *cpu = g_strdup_printf("CPU %u", lane->cpu);

        weft_survey_add(
            survey,
            (WeftFinding){
                .cost_ns = watch.busy_ns,
                .range = watch.worst.range,
                .advice =
                    lane->kind == WEFT_LANE_VECTOR
                        ? _("Find who asks for them: very short timers, or wake-ups and TLB flushes from other CPUs.")
                        : _("Have the device coalesce its interrupts, or steer them to a CPU that can spare the time."),
                .context = weft_range_widen(watch.worst.range, 0.25),
                .filter = g_strdup_printf("cpu == %u", lane->cpu),
                .host = g_strdup(weft_experiment_get_host(survey->experiment, kernel->host)->name),
            },
            _("%s ran %s times a second for %s, and took %s of %s."),
            lane->kind == WEFT_LANE_SOFTIRQ ? weft_survey_say(survey, _("The softirq %s"), name)
            : lane->kind == WEFT_LANE_IRQ   ? weft_survey_say(survey, _("IRQ %d (%s)"), lane->number, name)
                                            : weft_survey_say(survey, _("The interrupt %s"), name),
            weft_survey_say_count(survey, (guint64)((double)watch.worst.count * WEFT_NS_PER_S / (double)length_ns)),
            weft_survey_say_time(survey, length_ns), weft_survey_say_share(survey, watch.worst.busy_ns, length_ns),
            weft_survey_say_on_host(survey, cpu, kernel));
    }
}

const WeftRule weft_interrupt_storm_rule = {
    "interrupt-storm", N_("Interrupt storm"), "resources", "cpus", .look_at_host = look_at_host,
};
