#include "leads.h"

#include "errors.h"
#include "navigation.h"
#include "row-list.h"

#include <glib/gi18n.h>

#define ERRAND_KEY "weft-errand"

/* A row to go to once its timeline has been built. */
typedef struct {
    const char *source_id; /* interned */
    WeftLead lead;
    gulong handler;
} Errand;

/* Keys only mean something within one analysis. */
static gboolean
is_timeline_of(const WeftOutput *output, const char *source_id)
{
    return output->kind == WEFT_OUTPUT_TIMELINE && g_strcmp0(weft_output_get_source_id(output), source_id) == 0;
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
        if (weft_view_model_has_range(model))
            weft_go_to_row(model, scene, view, row);
        else
            weft_go_to_interval(model, scene, view, row, lead.range.start_ns);
        return TRUE;
    }
    return FALSE;
}

static void
end_errand(WeftViewpoint *self)
{
    const Errand *errand = g_object_get_data(G_OBJECT(self), ERRAND_KEY);

    if (errand != NULL)
        g_signal_handler_disconnect(weft_viewpoint_get_document(self), errand->handler);
    g_object_set_data(G_OBJECT(self), ERRAND_KEY, NULL);
}

static void
run_errand(WeftViewpoint *self)
{
    Errand errand = *(const Errand *)g_object_get_data(G_OBJECT(self), ERRAND_KEY);
    WeftViewModel *model = &weft_viewpoint_edit(self)->model;

    end_errand(self);
    if (weft_range_contains(model->visible, errand.lead.range.start_ns))
        go_to_row(model, weft_viewpoint_get_scene(self), errand.source_id, errand.lead);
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
            return;
        }
    }
}

void
weft_viewpoint_go_to_span(WeftViewpoint *self, const WeftOutput *output, WeftLead lead, gboolean selects_all)
{
    WeftDocument *document = weft_viewpoint_get_document(self);
    Errand errand = {g_intern_string(weft_output_get_source_id(output)), lead};

    end_errand(self);
    if (lead.key != 0)
        show_timeline(document, errand.source_id);

    WeftViewModel *model = &weft_viewpoint_edit(self)->model;

    weft_go_to_span(model, lead.range, selects_all);
    if (lead.key != 0 && !go_to_row(model, weft_viewpoint_get_scene(self), errand.source_id, lead)) {
        errand.handler = g_signal_connect_object(document, "scene-changed", G_CALLBACK(run_errand), self,
                                                 G_CONNECT_SWAPPED | G_CONNECT_AFTER);
        g_object_set_data_full(G_OBJECT(self), ERRAND_KEY, g_memdup2(&errand, sizeof errand), g_free);
    }
    weft_viewpoint_commit(self);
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
    g_autoptr(GHashTable) settings = g_hash_table_new(g_str_hash, g_str_equal);

    g_hash_table_insert(settings, (char *)WEFT_FUNCTION_KEY, (char *)weft_viewpoint_get_state(self)->function);
    return weft_output_new_with(output, settings, cancellable);
}

gboolean
weft_output_check_for_page(const WeftOutput *self, WeftExperiment *experiment, GError **error)
{
    if (weft_output_check_needs(self, NULL))
        return weft_output_check_settings(self, experiment, error);
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                        _("Choose a function under All, or in the flame graph"));
    return FALSE;
}
