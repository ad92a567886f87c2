#include "scene.h"

#include "catalog.h"
#include "output-settings.h"

static void
lay_overlays(WeftScene *self)
{
    for (const WeftView *view = self->views; view < self->views + self->n_views; view++) {
        const char *id = view->timeline != NULL ? view->timeline->lies_over : NULL;
        const WeftView *under = id != NULL ? weft_scene_find_view(self, id) : NULL;

        if (under != NULL && under->timeline != NULL && under->timeline->overlay == NULL)
            weft_timeline_set_overlay(under->timeline, view->timeline);
    }
}

WeftScene *
weft_scene_new_over(WeftExperiment *experiment, const WeftOutput *const *outputs, WeftRange range)
{
    gsize n_outputs = 0;

    while (outputs[n_outputs] != NULL)
        n_outputs++;

    WeftScene *self = g_malloc0(sizeof *self + n_outputs * sizeof self->views[0]);

    self->experiment = weft_experiment_ref(experiment);
    for (gsize i = 0; i < n_outputs; i++) {
        if (outputs[i]->kind == WEFT_OUTPUT_TABLE ||
            (outputs[i]->kind == WEFT_OUTPUT_FLAME_GRAPH && weft_range_is_empty(range)))
            continue;

        WeftView *view = &self->views[self->n_views++];

        view->output = outputs[i];
        if (!weft_output_check_settings(view->output, experiment, &view->error))
            continue;
        if (view->output->kind == WEFT_OUTPUT_TIMELINE)
            view->timeline = view->output->build_timeline(view->output, experiment);
        else if (view->output->kind == WEFT_OUTPUT_DISTRIBUTION)
            view->distribution = view->output->build_distribution(view->output, experiment);
        else if (view->output->kind == WEFT_OUTPUT_FLAME_GRAPH)
            view->flames = view->output->build_flame_graph(view->output, experiment, range);
        else
            view->chart = view->output->build_chart(view->output, experiment);
    }
    lay_overlays(self);
    return self;
}

WeftScene *
weft_scene_new(WeftExperiment *experiment, const WeftOutput *const *outputs)
{
    return weft_scene_new_over(experiment, outputs, (WeftRange){0});
}

static GPtrArray *
dup_default_outputs(const WeftCatalog *catalog)
{
    GPtrArray *outputs = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (const WeftOutput *const *output = weft_catalog_get_outputs(catalog); *output != NULL; output++) {
        if (!(*output)->is_on_request && (*output)->kind != WEFT_OUTPUT_DISTRIBUTION)
            g_ptr_array_add(outputs, (gpointer)*output);
    }
    return outputs;
}

WeftScene *
weft_scene_new_default(WeftExperiment *experiment)
{
    g_autoptr(GPtrArray) outputs = dup_default_outputs(weft_experiment_get_catalog(experiment));

    return weft_scene_new(experiment, (const WeftOutput *const *)outputs->pdata);
}

GPtrArray *
weft_scene_dup_default_analyses(const WeftCatalog *catalog)
{
    g_autoptr(GPtrArray) outputs = dup_default_outputs(catalog);
    GPtrArray *analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (guint i = 0; i < outputs->len; i++)
        weft_output_add_analyses(outputs->pdata[i], analyses);
    return analyses;
}

void
weft_scene_free(WeftScene *self)
{
    for (WeftView *view = self->views; view < self->views + self->n_views; view++) {
        g_clear_pointer(&view->timeline, weft_timeline_unref);
        g_clear_pointer(&view->chart, weft_chart_unref);
        g_clear_pointer(&view->distribution, weft_distribution_free);
        g_clear_pointer(&view->flames, weft_flame_graph_unref);
        g_clear_error(&view->error);
    }
    weft_experiment_unref(self->experiment);
    g_free(self);
}

gboolean
weft_scene_has_views(const WeftScene *self)
{
    for (guint i = 0; i < self->n_views; i++) {
        if (self->views[i].error == NULL)
            return TRUE;
    }
    return FALSE;
}

const WeftView *
weft_scene_find_view(const WeftScene *self, const char *id)
{
    for (const WeftView *view = self->views; view < self->views + self->n_views; view++) {
        if (g_str_equal(view->output->id, id))
            return view;
    }
    return NULL;
}

const WeftRow *
weft_scene_get_row(const WeftScene *self, guint view, guint row)
{
    return weft_timeline_get_row(self->views[view].timeline, row);
}

GPtrArray *
weft_scene_dup_timelines(const WeftScene *self)
{
    GPtrArray *timelines = g_ptr_array_new_with_free_func((GDestroyNotify)weft_timeline_unref);

    for (const WeftView *view = self->views; view < self->views + self->n_views; view++) {
        if (view->timeline != NULL)
            g_ptr_array_add(timelines, weft_timeline_ref(view->timeline));
    }
    return timelines;
}

const WeftView *
weft_scene_get_thread_view(const WeftScene *self)
{
    for (const WeftView *view = self->views; view < self->views + self->n_views; view++) {
        for (guint i = 0; view->timeline != NULL && i < view->timeline->rows->len; i++) {
            if (weft_timeline_get_row(view->timeline, i)->thread != WEFT_NO_THREAD)
                return view;
        }
    }
    return NULL;
}

WeftThreadId
weft_scene_get_running_thread(const WeftScene *self, guint host, int cpu, gint64 time_ns)
{
    WeftThreadId thread = WEFT_NO_THREAD;

    for (guint i = 0; i < self->n_views && thread == WEFT_NO_THREAD && cpu != WEFT_NO_CPU; i++) {
        if (self->views[i].timeline != NULL)
            thread = weft_timeline_get_running_thread(self->views[i].timeline, host, cpu, time_ns);
    }
    return thread;
}
