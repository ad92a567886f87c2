#include "clock-offer.h"

#include "alignment.h"
#include "network/clock-outputs.h"
#include "synchronization.h"
#include "workspace-clocks.h"

#include <glib/gi18n.h>

#define SYNCHRONIZE "workspace.synchronize"
#define ALIGN_EVENTS "workbench.align-events"

static WeftClockOffer
offer_packets(WeftMatchTotals totals)
{
    g_autofree char *matches = weft_format_count(totals.n_matches);
    g_autofree char *inversions = weft_format_count(totals.n_inversions);
    g_autofree char *worst = weft_format_duration(totals.worst_inversion_ns);
    char *text =
        totals.n_inversions > 0
            ? g_strdup_printf(ngettext("The hosts’ clocks disagree: %s packet of %s arrives %s before it is sent.",
                                       "The hosts’ clocks disagree: %s packets of %s arrive up to %s before they are "
                                       "sent.",
                                       totals.n_inversions),
                              inversions, matches, worst)
            : g_strdup_printf(ngettext("Each host is on its own clock. %s packet between them can put them on one.",
                                       "Each host is on its own clock. %s packets between them can put them on one.",
                                       totals.n_matches),
                              matches);

    return (WeftClockOffer){text, _("Synchronize"), SYNCHRONIZE};
}

static WeftClockOffer
offer_messages(const WeftSynchronization *synchronization)
{
    guint n_guests = 0;

    for (guint i = 0; i < synchronization->n_hosts; i++)
        n_guests += synchronization->clocks[i].is_guest && synchronization->clocks[i].n_matches > 0;
    if (n_guests == 0)
        return offer_packets(weft_synchronization_sum_up(synchronization));
    return (WeftClockOffer){
        g_strdup_printf(ngettext("%u guest is on its own clock. Put it on its host’s to see who really ran.",
                                 "%u guests are on their own clocks. Put them on their host’s to see who really ran.",
                                 n_guests),
                        n_guests),
        _("Synchronize"), SYNCHRONIZE};
}

static WeftClockOffer
offer_events(const WeftExperiment *experiment)
{
    guint n_named = 0;
    gboolean has_clues = FALSE;

    for (guint i = 0; i < weft_experiment_get_n_hosts(experiment); i++)
        n_named += *weft_experiment_get_host(experiment, i)->name != '\0';
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        if (n_named < 2 || weft_experiment_get_trace(experiment, i)->user_shift_ns != 0)
            return (WeftClockOffer){0};
        has_clues |= weft_clock_analysis_has_clues(weft_experiment_get_trace(experiment, i)->store);
    }
    return (WeftClockOffer){
        g_strdup(has_clues
                     ? _("Each host is on its own clock, and no packet is in the traces of two of them.")
                     : _("Each host is on its own clock, and the traces have no TCP packets to compare those by.")),
        _("Align on Two Events…"), ALIGN_EVENTS};
}

WeftClockOffer
weft_clock_offer_make(WeftDocument *document)
{
    const WeftExperiment *experiment = weft_document_get_scene(document)->experiment;
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);
    gboolean has_matches = synchronization != NULL && synchronization->channels->len > 0;
    WeftSyncMode mode = weft_workspace_get_sync(weft_keeper_get_workspace(weft_document_get_keeper(document))).mode;

    if (weft_document_get_ready_time(document) != G_MAXINT64)
        return (WeftClockOffer){0};
    if (has_matches && mode != WEFT_SYNC_OFF && !synchronization->is_applied)
        return offer_messages(synchronization);

    char *of_strays = weft_experiment_dup_stray_warning(experiment);

    if (of_strays != NULL)
        return (WeftClockOffer){of_strays, _("Align Starts"), "workspace.align-starts"};
    return has_matches || mode == WEFT_SYNC_OFF ? (WeftClockOffer){0} : offer_events(experiment);
}

gboolean
weft_clock_offer_has_action(const char *action)
{
    return g_strv_contains((const char *[]){SYNCHRONIZE, ALIGN_EVENTS, NULL}, action);
}

void
weft_clock_offer_decline(WeftDocument *document)
{
    weft_workspace_set_sync(weft_keeper_edit(weft_document_get_keeper(document)), (WeftSyncChoice){WEFT_SYNC_OFF});
}
