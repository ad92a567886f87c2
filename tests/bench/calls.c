/* calls TRACE: with an empty cache, imports a trace of calls, analyses it, and asks what the window would. Prints the
 * CPU time of each step as JSON, in seconds. */
#include "builtins.h"
#include "flame-painter.h"
#include "fonts.h"
#include "loader.h"
#include "output-settings.h"
#include "stacks/call-outputs.h"
#include "stacks/stack-analysis.h"

#include <sys/resource.h>

#define WIDTH 1920
#define HEIGHT 1080
#define N_ZOOMS 20
#define CALLS_COLUMN 1

/* Of all threads and of the import child, so that it is no less than the wait on an idle machine. */
static double
get_cpu_time_s(void)
{
    static const int whose[] = {RUSAGE_SELF, RUSAGE_CHILDREN};
    double seconds = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(whose); i++) {
        struct rusage usage;

        getrusage(whose[i], &usage);
        seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                   (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
    }
    return seconds;
}

static void
report(const char *key, double start_s)
{
    g_print("\"%s\": %.4f, ", key, get_cpu_time_s() - start_s);
}

static WeftExperiment *
load(const char *key, const WeftLoadRequest *request)
{
    g_autoptr(GError) error = NULL;
    double start_s = get_cpu_time_s();
    WeftExperiment *experiment = weft_experiment_load(request, NULL, &error);

    if (experiment == NULL)
        g_error("%s", error->message);
    report(key, start_s);
    return experiment;
}

/* @pairs are keys and values in turn, and NULL. */
static WeftOutput *
new_with(const WeftOutput *output, const char *const *pairs)
{
    g_autoptr(GHashTable) settings = g_hash_table_new(g_str_hash, g_str_equal);

    for (; *pairs != NULL; pairs += 2)
        g_hash_table_insert(settings, (char *)pairs[0], (char *)pairs[1]);
    return weft_output_new_with(output, settings, NULL);
}

static WeftFlameGraph *
time_graph(const char *key, WeftExperiment *experiment, WeftRange range, const char *const *pairs)
{
    g_autoptr(WeftOutput) output = new_with(&weft_flame_graph_output, pairs);
    double start_s = get_cpu_time_s();
    WeftFlameGraph *graph = output->build_flame_graph(output, experiment, range);

    report(key, start_s);
    return graph;
}

/* The first frame shapes the glyphs, and does not count. */
static double
time_painting(const WeftFlameGraph *graph)
{
    g_autoptr(WeftFonts) fonts = weft_fonts_new(NULL, 1);
    g_autoptr(cairo_surface_t) surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    double worst_s = 0;

    for (guint32 i = 0; i <= N_ZOOMS; i++) {
        WeftFlameLayout layout = {graph, NULL, {0, 0, WIDTH, HEIGHT}, WEFT_ROW_HEIGHT, 0, i > 0 ? i - 1 : 0};
        double start_s = get_cpu_time_s();
        g_autoptr(WeftCanvas) canvas = weft_canvas_new(surface, WIDTH, HEIGHT, weft_palette_get(FALSE), fonts);

        weft_paint_flames(canvas, &layout);
        worst_s = i > 0 ? MAX(worst_s, get_cpu_time_s() - start_s) : 0;
    }
    return worst_s;
}

static void
time_graphs(WeftExperiment *experiment)
{
    WeftRange whole = weft_experiment_get_range(experiment);
    gint64 tenth_ns = weft_range_length(whole) / 10;
    WeftRange tenth = {whole.start_ns + 4 * tenth_ns, whole.start_ns + 5 * tenth_ns};
    g_autoptr(WeftFlameGraph) graph = time_graph("top_down", experiment, whole, (const char *[]){NULL});

    weft_flame_graph_unref(time_graph("tenth", experiment, tenth, (const char *[]){NULL}));
    weft_flame_graph_unref(
        time_graph("bottom_up", experiment, whole,
                   (const char *[]){"direction", "bottom-up", "group", "thread", "weight", "on-cpu", NULL}));

    double start_s = get_cpu_time_s();

    graph->source->find_call(graph->source, graph, &(WeftCallSearch){MIN(5, graph->n_frames - 1), WEFT_CALL_LONGEST});
    report("longest", start_s);
    g_print("\"paint\": %.5f, \"paths\": %u, ", time_painting(graph), graph->n_frames - 1);
}

/* Returns the number of calls. */
static gint64
time_tables(WeftExperiment *experiment)
{
    WeftRange whole = weft_experiment_get_range(experiment);
    double start_s = get_cpu_time_s();
    g_autoptr(WeftTable) table = weft_functions_output.build_table(&weft_functions_output, experiment, whole);
    gint64 n_calls = 0;

    report("functions", start_s);
    if (weft_table_get_n_rows(table) == 0)
        g_error("the trace has no calls");
    weft_table_sort(table, CALLS_COLUMN, TRUE);
    for (guint row = 0; row < weft_table_get_n_rows(table); row++)
        n_calls += weft_table_get_cell(table, row, CALLS_COLUMN).integer;

    g_autoptr(WeftOutput) bins =
        new_with(weft_catalog_find_table(weft_experiment_get_catalog(experiment), "function-histogram"),
                 (const char *[]){WEFT_FUNCTION_KEY, weft_table_get_lead(table, 0).function, NULL});

    start_s = get_cpu_time_s();
    weft_table_free(bins->build_table(bins, experiment, whole));
    report("histogram", start_s);
    return n_calls;
}

int
main(int argc, char **argv)
{
    if (argc < 2) {
        g_printerr("Usage: %s TRACE...\n", argv[0]);
        return 2;
    }

    g_autoptr(WeftCatalog) catalog = weft_builtins_new_catalog();
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    WeftLoadRequest request = {(const char *const *)argv + 1, .catalog = catalog};

    g_print("{");
    weft_experiment_unref(load("import", &request));
    weft_output_add_analyses(&weft_flame_graph_output, analyses);
    request.analyses = (const WeftAnalysis *const *)analyses->pdata;

    g_autoptr(WeftExperiment) experiment = load("analysis", &request);

    time_graphs(experiment);
    g_print("\"calls\": %" G_GINT64_FORMAT "}\n", time_tables(experiment));
    return 0;
}
