/* Events that the tracer dropped or left out. The cost is the time of which the trace may not tell the truth. */
#include "findings/rules.h"
#include "findings/survey.h"
#include "segment-set.h"

#include <glib/gi18n.h>

static const char *
say_amount(WeftSurvey *survey, guint64 n_events, guint64 n_packets)
{
    const char *events =
        weft_survey_say(survey, ngettext("%s event", "%s events", n_events), weft_survey_say_count(survey, n_events));
    const char *packets = weft_survey_say(survey, ngettext("%s packet", "%s packets", n_packets),
                                          weft_survey_say_count(survey, n_packets));

    if (n_events > 0 && n_packets > 0)
        return weft_survey_say(survey, _("%s and %s"), events, packets);
    return n_events > 0 ? events : n_packets > 0 ? packets : _("events");
}

static void
look(WeftSurvey *survey)
{
    const GArray *losses = weft_experiment_get_losses(survey->experiment);
    WeftRange open = weft_segment_range_open(survey->range, weft_experiment_get_range(survey->experiment));
    WeftOccurrences gaps = {0};
    guint64 n_events = 0, n_packets = 0;
    gint64 blind_ns = 0, end_ns = G_MININT64;

    for (guint i = 0; i < losses->len; i++) {
        const WeftLoss *loss = &g_array_index(losses, WeftLoss, i);
        WeftRange gap = weft_range_intersect(loss->range, survey->range);

        if (loss->is_damage || (!weft_range_is_empty(loss->range) && !weft_range_overlaps(loss->range, open)))
            continue;
        n_events += MIN(loss->n_events, G_MAXUINT64 - n_events);
        n_packets += MIN(loss->n_packets, G_MAXUINT64 - n_packets);
        weft_occurrences_add(&gaps, gap);
        blind_ns += weft_range_length((WeftRange){MAX(gap.start_ns, end_ns), gap.end_ns});
        end_ns = weft_range_is_empty(gap) ? end_ns : MAX(end_ns, gap.end_ns);
    }
    if (gaps.count == 0)
        return;

    WeftFinding finding = {
        .cost_ns = blind_ns,
        .range = blind_ns > 0 ? gaps.longest : survey->range,
        .advice =
            _("Record again with larger buffers (lttng enable-channel --subbuf-size, trace-cmd -b), or fewer events."),
        .context = weft_range_widen(gaps.longest, 1),
    };

    if (blind_ns == 0)
        weft_survey_add(survey, finding, _("The tracer lost %s, and the trace does not tell when."),
                        say_amount(survey, n_events, n_packets));
    else
        weft_survey_add(survey, finding, _("The tracer lost %s, so %s of the trace (%s) may be missing something."),
                        say_amount(survey, n_events, n_packets), weft_survey_say_time(survey, blind_ns),
                        weft_survey_say_share(survey, blind_ns, weft_range_length(survey->range)));
}

/* This also says why the rules about who had a CPU are silent. */
static void
look_at_host(WeftSurvey *survey, const WeftSurveyedHost *host)
{
    WeftOccurrences gaps = {0};

    if (!host->is_patchy)
        return;
    for (guint i = 0; i < host->gaps->len; i++) {
        WeftRange gap = g_array_index(host->gaps, WeftRange, i);

        if (weft_range_overlaps(gap, host->range))
            weft_occurrences_add(&gaps, weft_range_intersect(gap, host->range));
    }
    weft_survey_add(survey,
                    (WeftFinding){
                        .cost_ns = gaps.total_ns,
                        .range = gaps.count > 0 ? gaps.longest : host->range,
                        .advice = _("Record the scheduler’s events of all threads and CPUs, without a filter."),
                        .context = weft_range_widen(gaps.longest, 1),
                        .host = g_strdup(weft_experiment_get_host(survey->experiment, host->kernel->host)->name),
                    },
                    _("At least %s are missing, though the tracer does not say so. Waits for a CPU, periodic threads "
                      "and frequencies cannot be judged without them."),
                    weft_survey_say_on_host(
                        survey,
                        weft_survey_say(survey, _("%s context switches"),
                                        weft_survey_say_count(survey, weft_surveyed_host_count_missed_switches(host))),
                        host->kernel));
}

const WeftRule weft_lost_events_rule = {
    "lost-events", N_("Lost events"), "resources", .look = look, .look_at_host = look_at_host,
};
