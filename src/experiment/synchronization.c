#include "synchronization.h"

#include "guest-setting.h"

#include <glib/gi18n.h>

static gboolean
has_dates(const WeftTrace *trace)
{
    return weft_trace_get_range(trace).start_ns >= WEFT_EARLIEST_WALL_CLOCK_NS;
}

static gboolean
tells_time(const WeftTrace *trace)
{
    const WeftTraceInfo *info = weft_store_get_info(trace->store);

    return weft_store_get_n_events(trace->store) > 0 && info->has_clock &&
           (trace->user_shift_ns != 0 || !g_str_equal(info->clock_id, WEFT_CLOCK_UPTIME));
}

/* Kernel traces come first, so one of them says what the host's clock is. */
gboolean
weft_trace_follows_host(const WeftExperiment *experiment, const WeftTrace *trace)
{
    for (guint i = 0; tells_time(trace) && i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *first = weft_experiment_get_trace(experiment, i);

        if (first->host == trace->host && tells_time(first))
            return has_dates(first) == has_dates(trace);
    }
    return FALSE;
}

static void
describe_hosts(WeftSynchronization *self)
{
    for (guint i = 0; i < self->n_hosts; i++) {
        self->clocks[i].name = weft_experiment_get_host(self->recorded, i)->name;
        self->clocks[i].is_guest = self->parties[i].tie.kind != WEFT_TIE_NONE;
    }
    for (guint i = 0; i < weft_experiment_get_n_traces(self->recorded); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(self->recorded, i);
        WeftRange *range = &self->clocks[trace->host].range, own = weft_trace_get_range(trace);

        if (weft_trace_follows_host(self->recorded, trace))
            *range = weft_range_unite(*range, own);
    }
}

static GArray *
read_channels(WeftSynchronization *self, const WeftResults *results)
{
    guint n_parties;
    const WeftParty *parties = weft_messages_get_parties(results, &n_parties);
    g_autofree guint *hosts = g_new0(guint, n_parties + 1);

    for (guint i = 0; i < n_parties; i++) {
        const char *id = weft_strings_get(weft_results_get_strings(results), parties[i].host_id);

        if (!weft_experiment_find_host(self->recorded, id, &hosts[i]))
            return weft_channels_new();
    }
    for (guint i = 0; i < n_parties; i++) {
        self->parties[hosts[i]] = parties[i];
        self->parties[hosts[i]].tie.parent = hosts[parties[i].tie.parent];
    }
    return weft_messages_dup_channels(results, hosts);
}

static gboolean
is_guest_of(const WeftSynchronization *self, guint guest, guint parent)
{
    return self->parties[guest].tie.kind != WEFT_TIE_NONE && self->parties[guest].tie.parent == parent;
}

/* Activity says something of two clocks only if one host does run the other. */
static void
correct_guests(WeftSynchronization *self, const char *guests)
{
    for (guint i = 0; i < self->n_hosts; i++)
        self->found_ties[i] = self->parties[i].tie;
    weft_guest_setting_apply(guests, self->recorded, self->parties, NULL);
    for (guint i = self->channels->len; i-- > 0;) {
        const WeftChannel *channel = &g_array_index(self->channels, WeftChannel, i);

        if (channel->carrier == WEFT_CARRIER_ACTIVITY && !is_guest_of(self, channel->sender, channel->receiver) &&
            !is_guest_of(self, channel->receiver, channel->sender))
            g_array_remove_index(self->channels, i);
    }
}

WeftSynchronization *
weft_synchronization_new(WeftExperiment *recorded, const WeftAnalysis *source, gboolean applies, guint reference,
                         const char *guests)
{
    WeftSynchronization *self = g_atomic_rc_box_new(WeftSynchronization);
    const WeftResults *results = weft_experiment_get_results(recorded, source, 0);
    guint n_hosts = weft_experiment_get_n_hosts(recorded);

    *self = (WeftSynchronization){applies,
                                  n_hosts,
                                  g_new0(WeftHostClock, n_hosts),
                                  g_new0(WeftParty, n_hosts),
                                  g_new(WeftGuestTie, n_hosts),
                                  .recorded = weft_experiment_ref(recorded)};
    self->channels = results != NULL ? read_channels(self, results) : weft_channels_new();
    correct_guests(self, guests);
    describe_hosts(self);
    if (applies)
        weft_clock_plan_solve(self->clocks, n_hosts, self->channels, reference);
    else
        weft_clock_plan_leave(self->clocks, n_hosts, self->channels);
    return self;
}

static void
synchronization_clear(gpointer data)
{
    WeftSynchronization *self = data;

    for (guint i = 0; i < self->n_hosts; i++)
        weft_clock_fit_clear(&self->clocks[i].fit);
    g_free(self->clocks);
    g_free(self->parties);
    g_free(self->found_ties);
    g_array_unref(self->channels);
    weft_experiment_unref(self->recorded);
}

WeftSynchronization *
weft_synchronization_ref(WeftSynchronization *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_synchronization_unref(WeftSynchronization *self)
{
    g_atomic_rc_box_release_full(self, synchronization_clear);
}

WeftCarrier
weft_synchronization_get_carrier(const WeftSynchronization *self, guint host)
{
    WeftCarrier carrier = WEFT_CARRIER_PACKETS;
    guint neighbour = self->clocks[host].neighbour;

    for (guint i = 0; i < self->channels->len; i++) {
        const WeftChannel *channel = &g_array_index(self->channels, WeftChannel, i);
        guint other = channel->sender == host ? channel->receiver : channel->sender;

        if ((channel->sender == host || channel->receiver == host) && (neighbour == host || neighbour == other))
            carrier = MAX(carrier, channel->carrier);
    }
    return carrier;
}

WeftMatchTotals
weft_synchronization_sum_up(const WeftSynchronization *self)
{
    WeftMatchTotals totals = {0};

    for (guint i = 0; i < self->n_hosts; i++) {
        totals.n_matches += self->clocks[i].n_matches;
        totals.n_inversions += self->clocks[i].n_inversions;
        totals.worst_inversion_ns = MAX(totals.worst_inversion_ns, self->clocks[i].worst_inversion_ns);
    }

    /* Each was counted at both of its ends. */
    totals.n_matches /= 2;
    totals.n_inversions /= 2;
    return totals;
}

static char *
dup_inversions_note(const WeftHostClock *clock)
{
    g_autofree char *count = weft_format_count(clock->n_inversions);
    g_autofree char *worst = weft_format_duration(clock->worst_inversion_ns);

    return g_strdup_printf(ngettext("no steady clock suits all its packets, and %s still arrives %s before it is sent; "
                                    "a clock may have been stepped or slewed",
                                    "no steady clock suits all its packets, and %s still arrive up to %s before they "
                                    "are sent; a clock may have been stepped or slewed",
                                    clock->n_inversions),
                           count, worst);
}

static const char *
explain_solitude(const WeftParty *party)
{
    if (party->tie.kind != WEFT_TIE_NONE)
        return _("no hypercalls, packets or pauses line it up with its host, so it keeps its own clock");
    if (party->n_ambiguous > 0)
        return _("every packet that it shares with another host was sent more than once, so it keeps its own clock");
    if (party->n_unmatched > 0)
        return _("none of its packets is in another host's trace, so it keeps its own clock");
    return _("it has no packets with TCP headers between hosts, so it keeps its own clock");
}

char *
weft_synchronization_dup_note(const WeftSynchronization *self, guint host)
{
    const WeftHostClock *clock = &self->clocks[host];
    const char *neighbour = self->clocks[clock->neighbour].name;

    if (clock->n_matches == 0)
        return g_strdup(explain_solitude(&self->parties[host]));
    if (!self->is_applied || clock->reference == host)
        return NULL;
    if (clock->fit.kind != WEFT_FIT_EXACT && weft_synchronization_get_carrier(self, host) != WEFT_CARRIER_PACKETS)
        return g_strdup_printf(clock->n_inversions > 0 ? _("no steady clock puts all that it shares with %s in order; "
                                                           "it may have been paused, or its clock stepped")
                                                       : _("it shares too little with %s to tell the drift"),
                               neighbour);
    if (clock->n_inversions > 0)
        return dup_inversions_note(clock);
    if (clock->fit.kind == WEFT_FIT_ONE_SIDED)
        return g_strdup_printf(_("its packets with %s all go one way, so its clock is moved only so far that none "
                                 "arrives before it is sent"),
                               neighbour);
    if (clock->fit.kind == WEFT_FIT_OFFSET_ONLY)
        return g_strdup_printf(_("its packets with %s are too few or too close together to tell the drift"), neighbour);
    if (clock->kind != WEFT_FIT_EXACT)
        return g_strdup_printf(_("it is no surer than %s, through which it is synchronized"), neighbour);
    return NULL;
}

static void
warn_of_islands(const WeftSynchronization *self, GPtrArray *warnings)
{
    const char *first = NULL;

    for (guint i = 0; i < self->n_hosts; i++) {
        if (self->clocks[i].reference != i || self->clocks[i].n_matches == 0)
            continue;
        if (first != NULL)
            g_ptr_array_add(warnings, g_strdup_printf(_("no packets join the hosts on the clock of %s to those on the "
                                                        "clock of %s; the two are not synchronized"),
                                                      self->clocks[i].name, first));
        else
            first = self->clocks[i].name;
    }
}

/* Traces that have nothing to do with a network are opened together without a word. */
void
weft_synchronization_add_warnings(const WeftSynchronization *self, GPtrArray *warnings)
{
    gboolean has_matches = self->channels->len > 0;
    guint n_networked = 0;

    if (!self->is_applied)
        return;
    for (guint i = 0; i < self->n_hosts; i++)
        n_networked += self->parties[i].n_unmatched + self->parties[i].n_ambiguous > 0;
    for (guint i = 0; (has_matches || n_networked > 1) && i < self->n_hosts; i++) {
        const WeftHostClock *clock = &self->clocks[i];
        gboolean is_doubtful =
            clock->n_matches == 0 || clock->n_inversions > 0 || clock->fit.kind == WEFT_FIT_ONE_SIDED;
        g_autofree char *note = is_doubtful && *clock->name != '\0' ? weft_synchronization_dup_note(self, i) : NULL;

        if (note != NULL)
            g_ptr_array_add(warnings, g_strdup_printf(_("%s: %s"), clock->name, note));
    }
    warn_of_islands(self, warnings);
}
