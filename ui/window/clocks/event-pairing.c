#include "event-pairing.h"

#include "event-list.h"
#include "navigation.h"
#include "synchronization.h"

#include <glib/gi18n.h>

/* An instant on a row will do as well as an event. */
static gboolean
find_selected_host(WeftViewpoint *viewpoint, guint *host)
{
    const WeftViewModel *model = weft_viewpoint_get_model(viewpoint);
    const WeftScene *scene = weft_viewpoint_get_scene(viewpoint);
    WeftListedEvent listed;

    if (!model->has_selection || weft_view_model_has_range(model))
        return FALSE;
    if (weft_view_model_has_row(model)) {
        *host = weft_scene_get_row(scene, model->subject.view, model->subject.row)->host;
        return TRUE;
    }
    if (model->subject.kind != WEFT_SUBJECT_EVENT)
        return FALSE;

    g_autoptr(WeftEventList) list = weft_event_list_new(scene->experiment, weft_view_model_find_event(model, scene));

    if (!weft_event_list_next(list, &listed))
        return FALSE;
    *host = listed.trace->host;
    return TRUE;
}

static void
shift_host(const WeftExperiment *experiment, guint host, gint64 distance_ns, GtkWidget *widget)
{
    GVariantBuilder shifts;

    g_variant_builder_init(&shifts, G_VARIANT_TYPE("a(ayx)"));
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (trace->host == host)
            g_variant_builder_add(&shifts, "(^ayx)", trace->path,
                                  weft_time_clamp((__int128)trace->user_shift_ns + distance_ns));
    }
    gtk_widget_activate_action_variant(widget, "workspace.shift", g_variant_builder_end(&shifts));
}

void
weft_event_pairing_advance(WeftEventPairing *self, WeftViewpoint *viewpoint, GtkWidget *widget)
{
    const WeftExperiment *experiment = weft_viewpoint_get_scene(viewpoint)->experiment;
    const WeftSynchronization *synchronization = weft_experiment_get_synchronization(experiment);
    gint64 time_ns = weft_viewpoint_get_model(viewpoint)->selection.start_ns;
    guint host;

    if (weft_experiment_get_n_hosts(experiment) < 2) {
        weft_viewpoint_remark(viewpoint, _("These traces are all of one host, and so on one clock"));
    } else if (self->step == WEFT_PAIRING_IDLE) {
        self->step = WEFT_PAIRING_WANTS_FIRST;
    } else if (!find_selected_host(viewpoint, &host)) {
        weft_viewpoint_remark(viewpoint, _("Select an event, or an instant on a row, first"));
    } else if (self->step == WEFT_PAIRING_WANTS_FIRST) {
        *self = (WeftEventPairing){WEFT_PAIRING_WANTS_SECOND, host, time_ns};
    } else if (host == self->host) {
        weft_viewpoint_remark(viewpoint, _("That is of the same host; select an event of the host to move"));
    } else if (synchronization != NULL && synchronization->is_applied && synchronization->clocks[host].n_matches > 0) {
        weft_viewpoint_remark(viewpoint, _("Packets have set that host’s clock; select an event of another"));
    } else {
        self->step = WEFT_PAIRING_IDLE;
        shift_host(experiment, host, weft_time_clamp((__int128)self->time_ns - time_ns), widget);
    }
}

WeftClockOffer
weft_event_pairing_make_prompt(const WeftEventPairing *self, WeftViewpoint *viewpoint)
{
    const WeftExperiment *experiment = weft_viewpoint_get_scene(viewpoint)->experiment;

    if (self->step == WEFT_PAIRING_WANTS_FIRST)
        return (WeftClockOffer){g_strdup(_("Select an event of the host whose clock is to stay.")), _("Use This Event"),
                                "workbench.align-events"};
    return (WeftClockOffer){g_strdup_printf(_("Now select what happened on another host at the time of that event of "
                                              "%s."),
                                            weft_experiment_get_host(experiment, self->host)->name),
                            _("Align"), "workbench.align-events"};
}
