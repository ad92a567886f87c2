#include "evidence.h"

#include "narrowing.h"
#include "navigation.h"
#include "workspace/arrangement.h"
#include "workspace/saved-settings.h"

static const WeftVerdict *
find_offered(WeftViewpoint *viewpoint, WeftOutputKind kind, const char *id)
{
    const WeftVerdict *verdict = id != NULL ? weft_viewpoint_find_verdict(viewpoint, kind, id) : NULL;

    return verdict != NULL && verdict->state != WEFT_OUTPUT_IS_UNAVAILABLE ? verdict : NULL;
}

static void
apply_settings(WeftViewpoint *viewpoint, const WeftFinding *finding, const WeftOutput *output)
{
    WeftDocument *document = weft_viewpoint_get_document(viewpoint);
    g_autoptr(GHashTable) settings =
        weft_finding_dup_settings(finding, output, weft_viewpoint_get_scene(viewpoint)->experiment);

    if (settings != NULL && weft_keeper_set_settings(weft_document_get_keeper(document), output->family, settings))
        weft_document_update(document);
}

/* The views of a few findings would leave no room for any. */
static void
take_back(WeftEvidence *self, WeftViewpoint *viewpoint, const char *kept_view)
{
    const WeftVerdict *opened = find_offered(viewpoint, WEFT_OUTPUT_TIMELINE, self->opened_view);

    if (opened != NULL && !g_str_equal(self->opened_view, kept_view)) {
        weft_document_choose(weft_viewpoint_get_document(viewpoint), opened->output, FALSE);
        self->opened_view = NULL;
    }
    weft_narrowing_clear(weft_narrowing_get(viewpoint));
}

void
weft_evidence_show(WeftEvidence *self, WeftViewpoint *viewpoint, const WeftFinding *finding)
{
    WeftDocument *document = weft_viewpoint_get_document(viewpoint);

    take_back(self, viewpoint, finding->rule->view);

    const WeftVerdict *view = find_offered(viewpoint, WEFT_OUTPUT_TIMELINE, finding->rule->view);

    if (view != NULL) {
        if (view->output->is_on_request && !weft_document_shows(document, view))
            self->opened_view = g_intern_string(view->output->id);
        apply_settings(viewpoint, finding, view->output);
        weft_arrangement_reveal(document, view);
    }

    WeftViewModel *model = &weft_viewpoint_edit(viewpoint)->model;
    gint64 time_ns = MAX(finding->range.start_ns, finding->context.start_ns);

    model->subject.kind = WEFT_SUBJECT_NONE;
    model->focus = WEFT_NO_THREAD;
    if (finding->thread != WEFT_NO_THREAD)
        weft_go_to_thread(model, weft_viewpoint_get_scene(viewpoint), finding->thread, time_ns);
    weft_go_to_span(model, finding->range, TRUE);
    weft_view_model_fit(model, finding->context);
    weft_viewpoint_commit(viewpoint);
}

const WeftOutput *
weft_evidence_find_table(WeftViewpoint *viewpoint, const WeftFinding *finding)
{
    const WeftVerdict *table = find_offered(viewpoint, WEFT_OUTPUT_TABLE, finding->rule->table);

    return table != NULL ? table->output : NULL;
}

void
weft_evidence_show_table(WeftEvidence *self, WeftViewpoint *viewpoint, const WeftFinding *finding, GtkWidget *widget)
{
    const WeftOutput *table = weft_evidence_find_table(viewpoint, finding);

    weft_evidence_show(self, viewpoint, finding);
    if (table == NULL)
        return;

    /* The table is to count all occurrences, and would follow the selection of the worst. */
    WeftViewModel *model = &weft_viewpoint_edit(viewpoint)->model;

    weft_view_model_select(model, finding->range.start_ns, finding->range.start_ns);
    weft_viewpoint_commit(viewpoint);

    WeftRange whole = weft_experiment_get_range(weft_viewpoint_get_scene(viewpoint)->experiment);
    g_autoptr(WeftFilter) filter = finding->filter != NULL ? weft_filter_new(finding->filter, whole, NULL, NULL) : NULL;

    weft_narrowing_set(weft_narrowing_get(viewpoint), table->id, filter);
    gtk_widget_activate_action(widget, "workbench.show-output", "(us)", WEFT_OUTPUT_TABLE, table->id);
}
