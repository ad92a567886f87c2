/* A thread that runs many short programs, one after another. */
#include "findings/rules.h"
#include "findings/survey.h"

#include <glib/gi18n.h>

#define MAX_CHILD_NS (25 * WEFT_NS_PER_MS)
#define MIN_CHILDREN 10

/* A subshell runs no program itself, but its children do. */
static gboolean
is_short_program(const WeftSuspect *child)
{
    const WeftKernelResults *kernel = child->host->kernel;
    gint64 life_ns = weft_range_length(child->life);

    if (!child->record->is_born_in_trace || child->record->leader != WEFT_NOBODY || !child->has_exited ||
        child->is_of_tracer || life_ns == 0 || life_ns > MAX_CHILD_NS)
        return FALSE;
    return child->first_child != WEFT_NOBODY ||
           (weft_suspect_sum(child, 1u << WEFT_THREAD_BLOCKED) < life_ns / 2 &&
            !g_str_equal(weft_kernel_results_get_name_at(kernel, child->record->parent, child->life.start_ns),
                         weft_suspect_get_name(child)));
}

static void
look_at_thread(WeftSurvey *survey, const WeftSuspect *suspect)
{
    const WeftSuspect *threads = suspect->host->threads, *longest = NULL;
    WeftOccurrences runs = {0};
    WeftRange span = {G_MININT64, G_MININT64};

    for (WeftThreadNumber number = suspect->first_child; number != WEFT_NOBODY && !suspect->is_of_kernel;
         number = threads[number].next_sibling) {
        const WeftSuspect *child = &threads[number];

        /* Those of a pipeline overlap. */
        WeftRange own = {MAX(child->life.start_ns, span.end_ns), child->life.end_ns};

        if (!is_short_program(child) ||
            weft_suspect_sum_in(suspect, WEFT_STATES_BLOCKED, child->life) < weft_range_length(child->life) / 3)
            continue;
        span = (WeftRange){runs.count == 0 ? own.start_ns : span.start_ns, MAX(own.end_ns, span.end_ns)};
        if (weft_occurrences_add(&runs, own))
            longest = child;
    }
    if (runs.count < MIN_CHILDREN || runs.total_ns < WEFT_NOTABLE_NS || runs.total_ns < weft_range_length(span) / 10)
        return;
    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = runs.total_ns,
            .range = span,
            .thread = suspect->id,
            .advice = _("Use the shell’s built-ins, give one program all the arguments, or run them side by side."),
            .filter = g_strdup_printf("ppid == %d", suspect->record->pid),
        },
        _("%s started %s short programs, such as %s, and waited for each: %s in all, or %s a program."),
        weft_survey_say_thread(survey, suspect->id), weft_survey_say_count(survey, runs.count),
        weft_survey_say(survey, "%s", weft_suspect_get_name(longest)), weft_survey_say_time(survey, runs.total_ns),
        weft_survey_say_time(survey, runs.total_ns / (gint64)runs.count));
}

const WeftRule weft_fork_chain_rule = {
    "fork-exec-wait", N_("Chain of short programs"),    "critical-path", "threads",
    "running_ns",     .look_at_thread = look_at_thread,
};
