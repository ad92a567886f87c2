#include "render.h"

#include "chart-filter.h"
#include "errors.h"
#include "filters/output-filter.h"
#include "fonts.h"
#include "kernel/kernel-analysis.h"
#include "row-numbers.h"
#include "sheet.h"
#include "stacks/stack-analysis.h"
#include "time-format.h"
#include "unfolding.h"
#include "vocabulary.h"
#include "xml-catalog.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

#define MIN_WIDTH WEFT_MIN_PICTURE_WIDTH
#define MIN_HEIGHT 80
#define MAX_SIDE WEFT_MAX_PICTURE_SIDE

typedef enum {
    FORMAT_PNG,
    FORMAT_SVG,
    FORMAT_PDF,
    N_FORMATS,
} Format;

static gboolean
check_request(const WeftRenderRequest *request, const char *path, Format *format, GError **error)
{
    static const char *const endings[N_FORMATS] = {".png", ".svg", ".pdf"};
    g_autofree char *lower =
        request->format != NULL ? g_strconcat(".", request->format, NULL) : g_ascii_strdown(path, -1);

    for (*format = 0; *format < N_FORMATS && !g_str_has_suffix(lower, endings[*format]);)
        (*format)++;
    if (*format == N_FORMATS) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("%s: a picture's name must end in .png, .svg or .pdf"),
                    path);
        return FALSE;
    }
    if (request->width_px < MIN_WIDTH || (request->height_px != 0 && request->height_px < MIN_HEIGHT) ||
        MAX(request->width_px, request->height_px) > MAX_SIDE) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, _("a picture's size must be from %dx%d to %dx%d"),
                    MIN_WIDTH, MIN_HEIGHT, MAX_SIDE, MAX_SIDE);
        return FALSE;
    }
    return TRUE;
}

/* @view may be NULL. */
static GArray *
find_threads(const WeftView *view, const char *name, GError **error)
{
    g_autoptr(GArray) rows = view != NULL ? weft_rows_find_threads(view->timeline, name) : NULL;

    if (rows != NULL && rows->len > 0)
        return g_steal_pointer(&rows);
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("no thread has the name or tid “%s”"), name);
    return NULL;
}

static gboolean
check_views(const WeftScene *scene, GError **error)
{
    for (guint i = 0; i < scene->n_views; i++) {
        if (scene->views[i].error != NULL) {
            g_propagate_error(error, g_error_copy(scene->views[i].error));
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean
choose_stacks(const WeftUnfolding *unfolding, GArray *keys, const WeftView *threads, const char *name, GError **error)
{
    g_autoptr(GArray) rows = find_threads(threads, name, error);
    gboolean has_any = FALSE;

    for (guint i = 0; rows != NULL && i < rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(threads->timeline, g_array_index(rows, guint, i));

        has_any |= weft_row_has_stack(row, threads->timeline, unfolding->stacks);
        weft_row_keys_set(keys, row->key, TRUE);
    }
    if (rows != NULL && !has_any)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("the traces have no call stack of “%s”"), name);
    return has_any;
}

static gboolean
unfold(WeftScene *scene, const WeftRenderRequest *request, GError **error)
{
    const WeftOutput *outputs[3] = {NULL};
    guint n_outputs = 0;

    if (request->stack_threads != NULL)
        outputs[n_outputs++] = &weft_call_stack_output;
    if (request->path != NULL)
        outputs[n_outputs++] = request->path;

    g_autoptr(WeftScene) lenders = weft_scene_new(scene->experiment, outputs);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(guint64));
    WeftUnfolding unfolding = {request->stack_threads != NULL ? lenders->views[0].timeline : NULL, keys,
                               request->path != NULL ? lenders->views[n_outputs - 1].timeline : NULL};

    if (!check_views(lenders, error))
        return FALSE;
    for (const char *const *name = request->stack_threads; name != NULL && *name != NULL; name++) {
        if (!choose_stacks(&unfolding, keys, weft_scene_find_view(scene, weft_control_flow_output.id), *name, error))
            return FALSE;
    }
    weft_scene_unfold(scene, &unfolding);
    return TRUE;
}

/* The first thread that is named takes the focus, and the others are charted beside it. Views with settings have
 * been told of them already. */
static gboolean
choose_threads(WeftViewModel *model, const WeftScene *scene, const char *const *names, gboolean may_focus,
               GPtrArray *warnings, GError **error)
{
    gboolean has_threads = FALSE;

    for (guint i = 0; i < scene->n_views; i++)
        has_threads |= scene->views[i].output->parameters == NULL;
    if (names == NULL || *names == NULL || !has_threads)
        return TRUE;

    /* A chart alone has no rows to look in. */
    g_autoptr(WeftScene) everything =
        weft_scene_get_thread_view(scene) == NULL
            ? weft_scene_new(scene->experiment, (const WeftOutput *[]){&weft_control_flow_output, NULL})
            : NULL;
    const WeftView *view = weft_scene_get_thread_view(everything != NULL ? everything : scene);
    guint n_left_out = 0;

    for (; *names != NULL; names++) {
        g_autoptr(GArray) rows = find_threads(view, *names, error);

        if (rows == NULL)
            return FALSE;
        for (guint i = 0; i < rows->len; i++) {
            WeftThreadId thread = weft_timeline_get_row(view->timeline, g_array_index(rows, guint, i))->thread;

            if (may_focus && model->focus == WEFT_NO_THREAD)
                model->focus = thread;
            if ((may_focus && thread == model->focus) || weft_view_model_is_chosen(model, thread))
                continue;
            if (model->n_chosen < WEFT_MAX_CHOSEN_THREADS)
                weft_view_model_toggle_chosen(model, thread);
            else
                n_left_out++;
        }
    }
    if (n_left_out > 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("only the first %d threads are charted"), WEFT_MAX_CHOSEN_THREADS + 1));
    return TRUE;
}

/* @lists has one for each view, or NULL. */
static gboolean
add_row_choice(GPtrArray *lists, const WeftScene *scene, const char *choice, GError **error)
{
    const char *equals = strrchr(choice, '=');
    g_autofree char *id = equals != NULL ? g_strndup(choice, (gsize)(equals - choice)) : NULL;
    const WeftView *view = id != NULL ? weft_scene_find_view(scene, id) : NULL;

    if (view == NULL || view->timeline == NULL) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE,
                    _("--rows needs a timeline that is drawn and its rows, as in control-flow=1-20,25, not “%s”"),
                    choice);
        return FALSE;
    }

    char **list = (char **)&lists->pdata[view - scene->views];
    g_autofree char *earlier = *list;

    *list = g_strconcat(earlier != NULL ? earlier : "",
                        earlier != NULL && *earlier != '\0' && equals[1] != '\0' ? "," : "", equals + 1, NULL);
    return TRUE;
}

static gboolean
choose_rows(WeftSheet *sheet, const WeftScene *scene, const char *const *choices, GError **error)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_set_size(lists, (int)scene->n_views);
    for (; choices != NULL && *choices != NULL; choices++) {
        if (!add_row_choice(lists, scene, *choices, error))
            return FALSE;
    }
    for (guint i = 0; i < scene->n_views; i++) {
        if (lists->pdata[i] == NULL)
            continue;

        g_autoptr(GArray) rows = weft_row_numbers_parse(scene->views[i].timeline, lists->pdata[i], error);

        if (rows == NULL) {
            g_prefix_error(error, "%s: ", scene->views[i].output->id);
            return FALSE;
        }
        weft_sheet_choose_rows(sheet, i, rows);
    }
    return TRUE;
}

static void
keep_to_cast(WeftSheet *sheet, const WeftScene *scene, const WeftRenderRequest *request)
{
    const WeftView *view = weft_scene_find_view(scene, weft_control_flow_output.id);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; view != NULL && i < request->n_cast; i++) {
        guint row = weft_timeline_find_thread(view->timeline, request->cast[i]), earlier = 0;

        while (request->cast[earlier] != request->cast[i])
            earlier++;
        if (row != WEFT_NO_ROW && earlier == i)
            g_array_append_val(rows, row);
    }
    if (rows->len > 0)
        weft_sheet_choose_rows(sheet, (guint)(view - scene->views), rows);
}

static gboolean
filters_chart(const WeftSifting *sifting, const WeftChart *chart)
{
    g_auto(WeftChartFilter) filter = weft_chart_filter_make(sifting, FALSE);
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new((WeftRange){0, 1}, 1);
    g_autoptr(GArray) series = weft_chart_dup_series(chart, grid, NULL, 0);

    return weft_chart_filter_apply(&filter, chart, grid, weft_palette_get(FALSE), series);
}

static gboolean
apply_filter(WeftSheet *sheet, WeftScene *scene, const WeftRenderRequest *request, GPtrArray *warnings, GError **error)
{
    g_autoptr(GPtrArray) timelines = weft_scene_dup_timelines(scene);
    g_autoptr(WeftSifting) sifting =
        weft_sifting_new(request->filter, scene->experiment, timelines, &(WeftSearchWatch){0}, error);

    if (sifting == NULL)
        return FALSE;

    g_autoptr(GPtrArray) no_tables = g_ptr_array_new();
    g_autoptr(WeftVocabulary) vocabulary = weft_vocabulary_new(scene->experiment, timelines, no_tables);
    char *doubt = weft_vocabulary_dup_doubt(vocabulary, request->filter);
    gboolean is_applied = sifting->matches->len > 0;

    if (doubt != NULL)
        g_ptr_array_add(warnings, doubt);
    weft_sheet_show_matches(sheet, sifting, request->hides_unmatched);
    for (WeftView *view = scene->views; view < scene->views + scene->n_views; view++) {
        g_auto(WeftMisfit) misfit = {0};

        if (view->distribution != NULL && view->distribution->set == NULL)
            continue;
        if (view->distribution != NULL &&
            !weft_distribution_filter(view->distribution, scene->experiment, request->filter, &misfit, error))
            return FALSE;
        if (view->flames != NULL) {
            weft_flame_graph_unref(view->flames);
            view->flames =
                weft_output_filter_flames(view->output, scene->experiment, request->range, request->filter, &misfit);
        }
        is_applied |=
            view->chart != NULL ? filters_chart(sifting, view->chart) : view->timeline == NULL && misfit.error == NULL;
    }
    if (!is_applied)
        g_ptr_array_add(warnings, g_strdup(_("the filter says nothing about these views, which are drawn whole")));
    return TRUE;
}

static void
warn_of_blank_views(const WeftScene *scene, GPtrArray *warnings)
{
    for (const WeftView *view = scene->views; view < scene->views + scene->n_views; view++) {
        if (weft_xml_view_is_blank(view->timeline, view->chart))
            g_ptr_array_add(warnings,
                            g_strdup_printf(_("%s: there is nothing to draw; “weft check %s --trace TRACE” says why"),
                                            view->output->id, weft_xml_output_get_file_name(view->output)));
    }
}

static cairo_status_t
append_bytes(void *closure, const unsigned char *data, unsigned int length)
{
    g_byte_array_append(closure, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface(Format format, int width, int height, GByteArray *out)
{
    if (format == FORMAT_PNG)
        return cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    if (format == FORMAT_PDF)
        return cairo_pdf_surface_create_for_stream(append_bytes, out, width, height);

    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(append_bytes, out, width, height);

    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    return surface;
}

static cairo_status_t
encode(WeftSheet *sheet, const WeftRenderRequest *request, Format format, GByteArray *out)
{
    int scale = format == FORMAT_PNG ? (int)MAX(request->scale, 1) : 1;
    g_autoptr(WeftFonts) fonts = weft_fonts_new(NULL, scale);
    int width = (int)request->width_px;
    int height = weft_sheet_arrange(sheet, fonts, width, (int)request->height_px);

    if (request->max_height_px > 0 && height > (int)request->max_height_px)
        height = weft_sheet_arrange(sheet, fonts, width, (int)request->max_height_px);

    g_autoptr(cairo_surface_t) surface = create_surface(format, width * scale, height * scale, out);

    if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS)
        return cairo_surface_status(surface);

    WeftCanvas *canvas = weft_canvas_new(surface, width, height, weft_palette_get(request->is_dark), fonts);

    weft_sheet_paint(sheet, canvas);
    weft_canvas_free(canvas);
    if (format == FORMAT_PNG)
        return cairo_surface_write_to_png_stream(surface, append_bytes, out);
    cairo_surface_finish(surface);
    return cairo_surface_status(surface);
}

GBytes *
weft_render(WeftExperiment *experiment, const WeftRenderRequest *request, const char *path, GPtrArray *warnings,
            GError **error)
{
    Format format;

    if (!check_request(request, path, &format, error))
        return NULL;

    g_autoptr(WeftScene) scene = weft_scene_new_over(experiment, request->views, request->range);
    WeftViewModel model;

    if (!check_views(scene, error) || !unfold(scene, request, error))
        return NULL;

    /* The ruler counts from the start of the trace, whatever part of it is asked for. */
    weft_view_model_init(&model, weft_experiment_get_range(experiment));
    if (weft_range_overlaps(request->range, model.extent))
        model.visible = weft_range_intersect(request->range, model.extent);
    else if (weft_experiment_get_n_events(experiment) > 0) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("the range to draw lies outside the trace"));
        return NULL;
    }
    if (!choose_threads(&model, scene, request->threads, TRUE, warnings, error) ||
        !choose_threads(&model, scene, request->kept_threads, FALSE, warnings, error))
        return NULL;
    if (!weft_time_format_is_of_day(request->time_format) || weft_experiment_has_wall_clock(experiment))
        model.time_format = request->time_format;
    else
        g_ptr_array_add(warnings, g_strdup(_("the trace's clock does not tell the time of day")));
    if (request->n_cast > 0)
        model.focus = request->cast[0];
    if (request->has_mark)
        weft_view_model_select(&model, request->mark.start_ns, request->mark.end_ns);

    g_autoptr(WeftSheet) sheet = weft_sheet_new(scene, &model, request->shows_idle_rows);

    weft_sheet_set_style(sheet, request->name_width_px > 0 ? (int)request->name_width_px : WEFT_NAME_WIDTH,
                         request->toggled_arrows ^ (WEFT_ARROW_WAKE_UP | WEFT_ARROW_FORK));
    keep_to_cast(sheet, scene, request);
    if ((request->filter != NULL && !apply_filter(sheet, scene, request, warnings, error)) ||
        !choose_rows(sheet, scene, request->rows, error))
        return NULL;

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    cairo_status_t status = encode(sheet, request, format, bytes);

    if (status != CAIRO_STATUS_SUCCESS) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s: %s", path, cairo_status_to_string(status));
        return NULL;
    }
    warn_of_blank_views(scene, warnings);
    weft_sheet_add_warnings(sheet, warnings);
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

gboolean
weft_render_to_file(WeftExperiment *experiment, const WeftRenderRequest *request, const char *path, GPtrArray *warnings,
                    GError **error)
{
    g_autoptr(GBytes) bytes = weft_render(experiment, request, path, warnings, error);
    g_autoptr(GFile) file = g_file_new_for_path(path);

    return bytes != NULL && g_file_replace_contents(file, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL,
                                                    FALSE, G_FILE_CREATE_NONE, NULL, NULL, error);
}
