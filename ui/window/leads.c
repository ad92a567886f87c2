#include "leads.h"

#include "critical-path/path-outputs.h"
#include "disks/disk-results.h"
#include "event-search.h"
#include "following.h"
#include "navigation.h"
#include "row-list.h"
#include "table-row.h"
#include "workspace/arrangement.h"
#include "workspace/saved-settings.h"

#define DESTINATION_KEY "weft-destination"

/* A row to go to once its timeline has been built. */
typedef struct {
    const char *source_id; /* interned */
    WeftLead lead;
    gulong handler;
} Destination;

/* For the next event of a name after @from_ns, starting over at the end of @range. */
typedef struct {
    WeftJob base;
    WeftViewpoint *viewpoint; /* only for the main thread */
    WeftExperiment *experiment;
    char *name;
    WeftRange range;
    gint64 from_ns;
    gboolean is_found;
    guint64 row;
} Search;

/* Keys only mean something within a family that has a timeline, or else within one analysis. */
static const char *
get_source_id(WeftViewpoint *self, const WeftOutput *output)
{
    gboolean has_timeline =
        output->family != NULL && weft_viewpoint_find_verdict(self, WEFT_OUTPUT_TIMELINE, output->family) != NULL;

    return g_intern_string(has_timeline ? output->family : weft_output_get_source_id(output));
}

static gboolean
is_timeline_of(const WeftOutput *output, const char *source_id)
{
    return output->kind == WEFT_OUTPUT_TIMELINE &&
           g_strcmp0(output->family != NULL ? output->family : weft_output_get_source_id(output), source_id) == 0;
}

static gboolean
go_to_row(WeftViewModel *model, const WeftScene *scene, const char *source_id, WeftLead lead)
{
    for (guint view = 0; view < scene->n_views; view++) {
        const WeftView *about = &scene->views[view];
        guint row = about->timeline != NULL && is_timeline_of(about->output, source_id)
                        ? weft_rows_find_key(about->timeline, lead.key)
                        : WEFT_NO_ROW;

        if (row == WEFT_NO_ROW)
            continue;
        if (weft_view_model_has_range(model) || lead.kind == WEFT_LEAD_ROW)
            weft_go_to_row(model, scene, view, row);
        else
            weft_go_to_interval(model, scene, view, row, lead.range.start_ns);
        return TRUE;
    }
    return FALSE;
}

static void
forget_destination(WeftViewpoint *self)
{
    const Destination *destination = g_object_get_data(G_OBJECT(self), DESTINATION_KEY);

    if (destination != NULL)
        g_signal_handler_disconnect(weft_viewpoint_get_document(self), destination->handler);
    g_object_set_data(G_OBJECT(self), DESTINATION_KEY, NULL);
}

static void
reach_destination(WeftViewpoint *self)
{
    Destination destination = *(const Destination *)g_object_get_data(G_OBJECT(self), DESTINATION_KEY);
    WeftViewModel *model = &weft_viewpoint_edit(self)->model;

    forget_destination(self);
    if (weft_range_contains(model->visible, destination.lead.range.start_ns))
        go_to_row(model, weft_viewpoint_get_scene(self), destination.source_id, destination.lead);
    weft_viewpoint_commit(self);
}

static void
show_timeline(WeftDocument *document, const char *source_id)
{
    const GArray *verdicts = weft_document_get_edition(document)->verdicts;

    for (guint i = 0; i < verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(verdicts, WeftVerdict, i);

        if (is_timeline_of(verdict->output, source_id)) {
            if (!weft_document_shows(document, verdict))
                weft_document_choose(document, verdict->output, TRUE);
            if (weft_arrangement_is_folded(document, verdict->output->id))
                weft_arrangement_fold(document, verdict->output->id, FALSE);
            return;
        }
    }
}

void
weft_viewpoint_go_to_span(WeftViewpoint *self, const WeftOutput *output, WeftLead lead, gboolean selects_all)
{
    WeftDocument *document = weft_viewpoint_get_document(self);
    Destination destination = {
        weft_is_disk_row_key(lead.key) ? g_intern_string(weft_disk_analysis.id) : get_source_id(self, output), lead};

    forget_destination(self);
    if (lead.key != 0)
        show_timeline(document, destination.source_id);

    WeftViewModel *model = &weft_viewpoint_edit(self)->model;

    weft_go_to_span(model, lead.range, selects_all);
    if (lead.key != 0 && !go_to_row(model, weft_viewpoint_get_scene(self), destination.source_id, lead)) {
        destination.handler = g_signal_connect_object(document, "scene-changed", G_CALLBACK(reach_destination), self,
                                                      G_CONNECT_SWAPPED | G_CONNECT_AFTER);
        g_object_set_data_full(G_OBJECT(self), DESTINATION_KEY, g_memdup2(&destination, sizeof destination), g_free);
    }
    weft_viewpoint_commit(self);
}

/* The thread comes before the timeline of the lead's own analysis, which may not show. */
void
weft_viewpoint_follow_lead(WeftViewpoint *self, const WeftOutput *output, WeftLead lead)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self);
    gboolean is_of_path = g_strcmp0(output->family, WEFT_PATH_ID) == 0 && !weft_is_disk_row_key(lead.key);
    WeftRowPlace place;
    gboolean has_thread =
        lead.kind == WEFT_LEAD_RANGE && weft_lead_find_timeline_row(lead, scene, &place.view, &place.row);

    if (lead.kind == WEFT_LEAD_RANGE && !has_thread && !is_of_path) {
        weft_viewpoint_go_to_span(self, output, lead, FALSE);
        return;
    }

    WeftViewModel *model = &weft_viewpoint_edit(self)->model, before = *model;

    if (lead.kind == WEFT_LEAD_ROW) {
        model->has_selection = FALSE;
        if (go_to_row(model, scene, get_source_id(self, output), lead))
            weft_go_to_fit(model, scene);
    } else {
        if (has_thread)
            weft_go_to_interval(model, scene, place.view, place.row, lead.range.start_ns);
        else
            weft_go_to_thread(model, scene, lead.key, lead.range.start_ns);
        model->span = lead.range;
        weft_view_model_fit(model, lead.range);
    }

    /* Tables would change with a selected range. */
    if (weft_view_model_has_range(&before))
        weft_view_model_select(model, before.selection.start_ns, before.selection.end_ns);
    weft_viewpoint_commit(self);
}

static void
run_search(WeftJob *job)
{
    Search *search = (Search *)job;
    WeftRange rest = {MAX(search->from_ns, search->range.start_ns), search->range.end_ns};

    search->is_found = weft_find_event_named(search->experiment, search->name, rest, &search->row) ||
                       weft_find_event_named(search->experiment, search->name, search->range, &search->row);
}

static void
finish_search(WeftJob *job, G_GNUC_UNUSED GObject *owner)
{
    Search *search = (Search *)job;
    WeftViewpoint *self = search->viewpoint;
    const WeftScene *scene = weft_viewpoint_get_scene(self);

    if (!search->is_found || search->experiment != scene->experiment)
        return;

    WeftViewModel *model = &weft_viewpoint_edit(self)->model;

    weft_go_to_event(model, scene, search->row);
    weft_viewpoint_commit(self);
}

static void
clear_search(WeftJob *job)
{
    Search *search = (Search *)job;

    weft_experiment_unref(search->experiment);
    g_object_unref(search->viewpoint);
    g_free(search->name);
}

void
weft_viewpoint_go_to_event_named(WeftViewpoint *self, WeftJobQueue *queue, const char *name, WeftRange range)
{
    static const WeftJobClass class = {run_search, finish_search, clear_search};
    const WeftViewModel *model = weft_viewpoint_get_model(self);
    gboolean is_on_event = model->subject.kind == WEFT_SUBJECT_EVENT;
    Search *search = g_new(Search, 1);

    *search = (Search){{&class},
                       g_object_ref(self),
                       weft_experiment_ref(weft_viewpoint_get_scene(self)->experiment),
                       g_strdup(name),
                       range,
                       is_on_event ? model->selection.start_ns + 1 : range.start_ns};
    weft_job_queue_take(queue, &search->base);
}

void
weft_viewpoint_choose_function(WeftViewpoint *self, const char *id)
{
    weft_viewpoint_edit(self)->function = g_intern_string(id);
    weft_viewpoint_commit(self);
}

gboolean
weft_output_is_about_function(const WeftOutput *self)
{
    const WeftOutputParameter *parameter = weft_output_find_parameter(self, WEFT_FUNCTION_KEY);

    return parameter != NULL && parameter->is_needed;
}

WeftOutput *
weft_viewpoint_new_output(WeftViewpoint *self, const WeftOutput *output, GCancellable *cancellable)
{
    g_autoptr(GHashTable) settings = weft_layout_dup_settings(
        weft_keeper_get_layout(weft_document_get_keeper(weft_viewpoint_get_document(self))), output->family);

    weft_output_settings_take(settings, WEFT_FUNCTION_KEY, g_strdup(weft_viewpoint_get_state(self)->function));
    return weft_output_new_with(output, settings, cancellable);
}

void
weft_recipe_add_function(WeftRecipe *self)
{
    const char *function = weft_viewpoint_get_state(self->viewpoint)->function;

    if (function != NULL)
        weft_recipe_add_option(self, "--set", "%s=%s", WEFT_FUNCTION_KEY, function);
}
