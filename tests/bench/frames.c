/* frames [--view ID] TRACE: paints 1920x1080 frames of all views, or one, off screen, from the whole trace to 10 ns.
 * Prints the CPU time of the median, the worst and the first as JSON, and each zoom's on standard error.
 * With WEFT_BENCH_FILTER set, they dim what that does not match, and finding the matches is timed too. */
#include "builtins.h"
#include "fonts.h"
#include "loader.h"
#include "sheet.h"

#define WIDTH 1920
#define HEIGHT 1080
#define N_PLACES 5

typedef struct {
    WeftScene *scene;
    WeftFonts *fonts;
    cairo_surface_t *surface;
    const WeftSifting *sifting; /* or NULL */
} Stage;

/* A frame is one thread's work, and its CPU time is not thrown off by whatever else the machine is doing. */
static gint64
get_cpu_time_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

/* Returns the CPU time of all threads together, in milliseconds. */
static double
sift(const WeftScene *scene, const char *text, WeftSifting **sifting)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftFilter) filter = weft_filter_new(text, weft_experiment_get_range(scene->experiment), NULL, &error);
    g_autoptr(GPtrArray) timelines = weft_scene_dup_timelines(scene);
    clock_t start = clock();

    g_assert_no_error(error);
    *sifting = weft_sifting_new(filter, scene->experiment, timelines, &(WeftSearchWatch){0}, &error);
    g_assert_no_error(error);
    return (double)(clock() - start) * 1000 / CLOCKS_PER_SEC;
}

static double
time_frame(const Stage *stage, const WeftViewModel *model)
{
    /* Idle rows are hidden, as in the window, so the frame is full of the rows that cost most. */
    g_autoptr(WeftSheet) sheet = weft_sheet_new(stage->scene, model, FALSE);

    weft_sheet_show_matches(sheet, stage->sifting, FALSE);
    weft_sheet_arrange(sheet, stage->fonts, WIDTH, HEIGHT);

    gint64 start_us = get_cpu_time_us();
    WeftCanvas *canvas = weft_canvas_new(stage->surface, WIDTH, HEIGHT, weft_palette_get(FALSE), stage->fonts);

    weft_sheet_paint(sheet, canvas);
    weft_canvas_free(canvas);
    return (double)(get_cpu_time_us() - start_us) / 1000;
}

static int
compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double
get_quantile(GArray *times_ms, double share)
{
    g_array_sort(times_ms, compare_doubles);
    return g_array_index(times_ms, double, (guint)((times_ms->len - 1) * share));
}

static void
time_zoom(const Stage *stage, WeftViewModel *model, gint64 length_ns, GRand *random, GArray *all_ms)
{
    g_autoptr(GArray) times_ms = g_array_new(FALSE, FALSE, sizeof(double));

    for (int place = 0; place < N_PLACES; place++) {
        gint64 spare_ns = weft_range_length(model->extent) - length_ns;
        gint64 start_ns = model->extent.start_ns + (gint64)((double)spare_ns * g_rand_double(random));

        weft_view_model_show(model, (WeftRange){start_ns, start_ns + length_ns});

        /* Every other frame follows a thread, with its arrows and its line in the chart. */
        model->focus = place % 2 == 1 ? weft_scene_get_running_thread(stage->scene, 0, 0, start_ns + length_ns / 2)
                                      : WEFT_NO_THREAD;
        g_array_append_vals(times_ms, &(double){time_frame(stage, model)}, 1);
    }
    g_array_append_vals(all_ms, times_ms->data, times_ms->len);
    g_printerr("%15" G_GINT64_FORMAT " ns: median %5.1f ms, worst %5.1f ms\n", length_ns, get_quantile(times_ms, 0.5),
               get_quantile(times_ms, 1));
}

int
main(int argc, char **argv)
{
    const char *view_id = argc > 2 && g_str_equal(argv[1], "--view") ? argv[2] : NULL;
    g_autoptr(WeftCatalog) catalog = weft_builtins_new_catalog();
    const WeftOutput *view = view_id != NULL ? weft_catalog_find_view(catalog, view_id) : NULL;
    int first_path = view_id != NULL ? 3 : 1;

    if (argc <= first_path || (view_id != NULL && view == NULL)) {
        g_printerr("Usage: %s [--view ID] TRACE...\n", argv[0]);
        return 2;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) analyses = weft_scene_dup_default_analyses(catalog);

    if (view != NULL)
        weft_output_add_analyses(view, analyses);

    WeftLoadRequest request = {(const char *const *)argv + first_path, (const WeftAnalysis *const *)analyses->pdata,
                               .catalog = catalog};
    g_autoptr(WeftExperiment) experiment = weft_experiment_load(&request, NULL, &error);

    if (experiment == NULL) {
        g_printerr("%s\n", error->message);
        return 1;
    }

    g_autoptr(WeftScene) scene = view != NULL ? weft_scene_new(experiment, (const WeftOutput *[]){view, NULL})
                                              : weft_scene_new_default(experiment);
    g_autoptr(WeftFonts) fonts = weft_fonts_new(NULL, 1);
    g_autoptr(cairo_surface_t) surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) all_ms = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(WeftSifting) sifting = NULL;
    const char *filter = g_getenv("WEFT_BENCH_FILTER");
    double sifting_ms = filter != NULL ? sift(scene, filter, &sifting) : 0;
    WeftViewModel model;

    weft_view_model_init(&model, weft_experiment_get_range(experiment));

    /* The first frame also shapes the glyphs and faults in the results, so it is counted apart. */
    double first_ms = time_frame(&(Stage){scene, fonts, surface, sifting}, &model);

    for (gint64 length_ns = weft_range_length(model.extent); length_ns >= WEFT_MIN_VISIBLE_NS; length_ns /= 2)
        time_zoom(&(Stage){scene, fonts, surface, sifting}, &model, length_ns, random, all_ms);
    if (all_ms->len == 0) {
        g_printerr("%s is too short to zoom in\n", argv[first_path]);
        return 1;
    }
    g_print("{\"frames\": %u, \"median_ms\": %.2f, \"worst_ms\": %.2f, \"first_ms\": %.2f, \"sifting_ms\": %.1f}\n",
            all_ms->len, get_quantile(all_ms, 0.5), get_quantile(all_ms, 1), first_ms, sifting_ms);
    return 0;
}
