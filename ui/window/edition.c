#include "edition.h"

#include "errors.h"
#include "hosted-analysis.h"
#include "naming.h"
#include "output-settings.h"
#include "text.h"
#include "workspace/kept-unfolding.h"
#include "workspace/saved-settings.h"

#include <glib/gi18n.h>

#define MAX_REASONS 3

gboolean
weft_output_check_for_page(const WeftOutput *self, WeftExperiment *experiment, GError **error)
{
    if (weft_output_check_needs(self, NULL))
        return weft_output_check_settings(self, experiment, error);
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _(self->prompt));
    return FALSE;
}

gboolean
weft_output_is_section(const WeftOutput *self)
{
    return self->kind == WEFT_OUTPUT_TIMELINE || self->kind == WEFT_OUTPUT_CHART;
}

gboolean
weft_output_is_page(const WeftOutput *self)
{
    return self->kind == WEFT_OUTPUT_FLAME_GRAPH ||
           (self->kind == WEFT_OUTPUT_TABLE && (self->family == NULL || g_str_equal(self->family, self->id)));
}

char *
weft_diagnostic_dup_sentence(const WeftXmlDiagnostic *diagnostic)
{
    return diagnostic->place.line > 0 ? g_strdup_printf(_("Line %u: %s"), diagnostic->place.line, diagnostic->message)
                                      : g_strdup(diagnostic->message);
}

static void
verdict_clear(gpointer data)
{
    g_free(((WeftVerdict *)data)->reason);
}

static gboolean
is_empty(const WeftView *view, WeftRange range)
{
    if (view->chart != NULL) {
        g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(range, 1);
        g_autoptr(GArray) series = weft_chart_dup_series(view->chart, grid, NULL, 0);

        return series->len == 0;
    }
    for (guint i = 0; i < view->timeline->rows->len; i++) {
        if (weft_timeline_get_row(view->timeline, i)->history != NULL)
            return FALSE;
    }
    return TRUE;
}

static WeftVerdict
judge(const WeftScene *scene, const WeftOutput *output, gboolean is_loaded, gboolean is_whole)
{
    WeftVerdict verdict = {output, weft_xml_output_get_file_name(output), is_loaded};
    const WeftView *view = weft_output_is_section(output) ? weft_scene_find_view(scene, output->id) : NULL;
    g_autoptr(GError) error = NULL;

    if (!weft_output_check(output, scene->experiment, &error)) {
        verdict.state =
            g_error_matches(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT) ? WEFT_OUTPUT_GAVE_UP : WEFT_OUTPUT_IS_UNAVAILABLE;
        verdict.reason = weft_text_dup_printable(error->message);
    } else if (view != NULL && view->error != NULL) {
        weft_output_check_for_page(view->output, scene->experiment, &error);
        verdict.state = WEFT_OUTPUT_IS_EMPTY;
        verdict.reason = weft_text_dup_printable(error->message);
    } else if (is_whole && verdict.file != NULL && view != NULL &&
               is_empty(view, weft_experiment_get_range(scene->experiment))) {
        verdict.state = WEFT_OUTPUT_IS_EMPTY;
        verdict.reason = g_strdup(_("Nothing that it shows was ever set."));
    }
    return verdict;
}

/* A file that waits to be asked for has not run, and a report would call all its views empty. */
static gboolean
is_worth_reporting(const WeftEdition *self, const char *path)
{
    for (guint i = 0; i < self->verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(self->verdicts, WeftVerdict, i);

        if (g_strcmp0(verdict->file, path) == 0 && (verdict->is_loaded || verdict->reason != NULL))
            return TRUE;
    }
    return FALSE;
}

static void
add_warnings(GPtrArray *lines, const GPtrArray *diagnostics, const char *path, gboolean names_file)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = weft_text_dup_printable(base);

    for (guint i = 0; i < diagnostics->len && lines->len < MAX_REASONS; i++) {
        const WeftXmlDiagnostic *one = diagnostics->pdata[i];

        if (one->severity == WEFT_XML_NOTE || !g_str_equal(one->file, path))
            continue;
        g_ptr_array_add(lines, names_file ? g_strdup_printf("%s:%u: %s", name, one->place.line, one->message)
                                          : weft_diagnostic_dup_sentence(one));
    }
}

/* The report's words are nearer the cause than the general ones. */
static void
explain(const WeftEdition *self, WeftVerdict *verdict)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    const WeftHostedAnalysis *hosted = weft_hosted_analysis_of(verdict->output->analyses[0]);

    add_warnings(lines, self->shelf->diagnostics, verdict->file, FALSE);
    if (hosted != NULL && !g_str_equal(hosted->xml->file_name, verdict->file))
        add_warnings(lines, self->diagnostics, hosted->xml->file_name, TRUE);
    add_warnings(lines, self->diagnostics, verdict->file, FALSE);
    if (lines->len > 0) {
        g_free(verdict->reason);
        verdict->reason = g_strjoinv("\n", (char **)lines->pdata);
    }
}

static void
report(WeftEdition *self)
{
    for (guint i = 0; i < self->shelf->sources->len; i++) {
        const WeftXmlSource *source = &g_array_index(self->shelf->sources, WeftXmlSource, i);

        if (source->last_good != NULL && is_worth_reporting(self, source->path))
            weft_xml_catalog_report(self->scene->experiment, source->last_good, self->diagnostics);
    }
    weft_xml_diagnostics_sort(self->diagnostics);
    for (guint i = 0; i < self->verdicts->len; i++) {
        WeftVerdict *verdict = &g_array_index(self->verdicts, WeftVerdict, i);

        if (verdict->file != NULL && verdict->reason != NULL && verdict->state != WEFT_OUTPUT_GAVE_UP)
            explain(self, verdict);
    }
}

static void
check_symbols(WeftEdition *self, gboolean is_whole)
{
    g_autoptr(WeftSymbolizer) symbolizer = weft_naming_dup_symbolizer(self->scene->experiment);

    weft_naming_look_up_all(self->scene->experiment);
    self->symbol_problems = is_whole ? weft_naming_dup_problems(symbolizer) : g_ptr_array_new();
    self->symbol_warnings = is_whole ? weft_symbolizer_dup_warnings(symbolizer) : g_new0(char *, 1);
}

static WeftScene *
build_scene(WeftExperiment *experiment, const GPtrArray *outputs, const WeftNode *layout, GCancellable *cancellable,
            GPtrArray *asked)
{
    g_autofree const WeftOutput **built = g_new0(const WeftOutput *, outputs->len + 1);

    for (guint i = 0; i < outputs->len; i++) {
        built[i] = outputs->pdata[i];
        if (built[i]->parameters != NULL && weft_output_is_section(built[i])) {
            g_autoptr(GHashTable) settings = weft_layout_dup_settings(layout, built[i]->family);

            g_ptr_array_add(asked, weft_output_new_with(built[i], settings, cancellable));
            built[i] = asked->pdata[asked->len - 1];
        }
    }

    WeftScene *scene = weft_scene_new(experiment, built);

    weft_layout_unfold(layout, scene);
    return scene;
}

WeftEdition *
weft_edition_new(WeftExperiment *experiment, WeftShelf *shelf, const GPtrArray *outputs, const WeftNode *layout,
                 gboolean is_whole, GCancellable *cancellable)
{
    WeftEdition *self = g_new(WeftEdition, 1);
    GPtrArray *asked = g_ptr_array_new_with_free_func((GDestroyNotify)weft_output_free);

    *self = (WeftEdition){build_scene(experiment, outputs, layout, cancellable, asked), asked, weft_shelf_ref(shelf),
                          g_array_new(FALSE, FALSE, sizeof(WeftVerdict)), weft_xml_diagnostics_new()};
    g_array_set_clear_func(self->verdicts, verdict_clear);
    for (const WeftOutput *const *output = weft_catalog_get_outputs(shelf->catalog); *output != NULL; output++) {
        WeftVerdict verdict =
            judge(self->scene, *output, g_ptr_array_find((GPtrArray *)outputs, *output, NULL), is_whole);

        g_array_append_val(self->verdicts, verdict);
    }
    if (is_whole)
        report(self);
    check_symbols(self, is_whole);
    return self;
}

void
weft_edition_free(WeftEdition *self)
{
    g_array_unref(self->verdicts);
    g_ptr_array_unref(self->diagnostics);
    g_ptr_array_unref(self->symbol_problems);
    g_strfreev(self->symbol_warnings);
    weft_scene_free(self->scene);
    g_ptr_array_unref(self->asked);
    weft_shelf_unref(self->shelf);
    g_free(self);
}

const WeftVerdict *
weft_edition_find(const WeftEdition *self, WeftOutputKind kind, const char *id)
{
    for (guint i = 0; i < self->verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(self->verdicts, WeftVerdict, i);

        if (verdict->output->kind == kind && g_str_equal(verdict->output->id, id))
            return verdict;
    }
    return NULL;
}
