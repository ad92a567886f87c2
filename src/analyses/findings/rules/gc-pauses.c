/* A JVM that is stopped for collections much of the time, or once for long. */
#include "findings/rules.h"
#include "findings/survey.h"
#include "jvm/jvm-results.h"

#include <glib/gi18n.h>

#define MIN_SHARE 0.03

/* A log with less than either may hold nothing but its pauses, so their share of it says nothing. */
#define MIN_LOG_NS WEFT_NS_PER_S
#define MIN_PAUSES 5

/* What G1 aims to stay under by default. */
#define LONG_PAUSE_NS (200 * WEFT_NS_PER_MS)

static void
look_at_jvm(WeftSurvey *survey, const WeftJvm *jvm)
{
    WeftRange range = weft_range_intersect(weft_jvm_open_range(survey->experiment, survey->range), jvm->record->range);
    const WeftJvmMark *mark, *worst = NULL;
    WeftOccurrences pauses = {0};
    WeftRange last = {0};

    for (guint32 i = 0; (mark = weft_jvm_find_pause(jvm, &i)) != NULL; i++) {
        WeftRange pause = weft_jvm_mark_get_range(mark);

        if (!weft_range_overlaps(pause, range))
            continue;
        if (weft_occurrences_add(&pauses, pause))
            worst = mark;

        /* A young collection that turns into a full one is logged as both. */
        if (!weft_range_is_empty(last) && weft_range_contains(pause, last.start_ns + weft_range_length(last) / 2))
            pauses.total_ns -= MIN(weft_range_length(last), weft_range_length(pause));
        last = pause;
    }

    gboolean are_frequent = (weft_range_length(range) >= MIN_LOG_NS || pauses.count >= MIN_PAUSES) &&
                            (double)pauses.total_ns >= MIN_SHARE * (double)weft_range_length(range);

    if (worst == NULL || pauses.total_ns < WEFT_NOTABLE_NS || (worst->duration_ns < LONG_PAUSE_NS && !are_frequent))
        return;
    weft_survey_add(
        survey,
        (WeftFinding){
            .cost_ns = pauses.total_ns,
            .range = pauses.longest,
            .thread = weft_thread_id_make(&jvm->kernel, jvm->vm_thread),
            .advice =
                worst->duration_ns >= LONG_PAUSE_NS
                    ? _("See the cause of the longest pause; a larger heap or a concurrent collector may avoid it.")
                    : _("Allocate less, or give the JVM a larger heap or young generation."),
            .context = weft_range_widen(pauses.longest, 10),
            .tid = jvm->pid > 0 ? (gint32)jvm->pid : 0,
            .host = g_strdup(weft_experiment_get_host(survey->experiment, jvm->log->host)->name),
        },
        ngettext("The JVM of %1$s stood still for %2$s (%3$s of its time) in one collection pause (%4$s).",
                 "The JVM of %1$s stood still for %2$s (%3$s of its time) in %5$s collection pauses; the longest "
                 "(%4$s) took %6$s.",
                 pauses.count),
        weft_survey_say(survey, "%s", jvm->log->name), weft_survey_say_time(survey, pauses.total_ns),
        weft_survey_say_share(survey, MIN(pauses.total_ns, weft_range_length(range)), weft_range_length(range)),
        weft_survey_say(survey, "%s", weft_jvm_get_text(jvm, worst->name)), weft_survey_say_count(survey, pauses.count),
        weft_survey_say_time(survey, worst->duration_ns));
}

static void
look(WeftSurvey *survey)
{
    g_autoptr(GArray) jvms = weft_jvm_list(survey->experiment);

    for (guint i = 0; i < jvms->len; i++)
        look_at_jvm(survey, &g_array_index(jvms, WeftJvm, i));
}

const WeftRule weft_gc_pauses_rule = {"gc-pauses", N_("GC pauses"), "jvm", "jvm-pauses", "duration_ns", .look = look};
