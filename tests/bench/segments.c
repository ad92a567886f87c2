/* segments.c: the CPU time to plot, sort and summarize ten million segments, in seconds, as JSON. */
#include "filters/output-filter.h"
#include "fonts.h"
#include "plot.h"
#include "segment-tables.h"
#include "segments-writer.h"

#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define N_SEGMENTS 10000000
#define N_NAMES 40
#define N_RUNS 3
#define GAP_NS 6000
#define WIDTH 1920
#define HEIGHT 400
#define DURATION_COLUMN 2
#define NAME_COLUMN 3

static const WeftRange whole = {0, (gint64)N_SEGMENTS *GAP_NS};

static WeftSegmentSet *
make_segments(void)
{
    static const WeftSchema no_types = {0};
    int fd = memfd_create("segments", 0);
    WeftBlockWriter *file = weft_block_writer_new(fd, "segments");
    WeftResultsWriter *writer = weft_results_writer_new(file, &no_types);
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    WeftSegmentSet *set = weft_segment_set_new();
    guint32 names[N_NAMES];

    for (int i = 0; i < N_NAMES; i++) {
        g_autofree char *name = g_strdup_printf("call_%d", i);

        names[i] = weft_string_pool_add(weft_results_writer_get_strings(writer), name, strlen(name));
    }
    for (gint64 end_ns = 0; end_ns < whole.end_ns; end_ns += GAP_NS) {
        double luck = g_rand_double(dice), name = pow(g_rand_double(dice), 3);
        gint64 duration_ns = (gint64)MIN((300 + 20000 * name) * luck / (1 - luck), 1e9);

        weft_segments_writer_add(weft_results_writer_get_segments(writer), (WeftRange){end_ns - duration_ns, end_ns},
                                 names[(int)(name * N_NAMES)]);
    }

    g_autoptr(WeftResults) results = weft_results_writer_finish(writer, NULL);

    weft_segment_set_add(set, results, "");
    weft_results_writer_free(writer);
    weft_block_writer_free(file);
    close(fd);
    return set;
}

static void
plot(WeftSegmentSet *set, guint shape)
{
    g_autoptr(WeftFonts) fonts = weft_fonts_new(NULL, 1);
    g_autoptr(cairo_surface_t) surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    g_autoptr(WeftCanvas) canvas = weft_canvas_new(surface, WIDTH, HEIGHT, weft_palette_get(FALSE), fonts);
    WeftStrip strip = {{0, 0, WIDTH, HEIGHT}, WEFT_NAME_WIDTH, &(WeftViewModel){whole, whole}};
    g_autoptr(WeftPlot) result = weft_plot_new(&(WeftDistribution){shape, set}, &strip);

    weft_paint_plot(canvas, &strip, result);
}

static void
sort(WeftSegmentSet *set, guint column)
{
    g_autoptr(WeftTable) table =
        weft_segment_set_list(set, weft_segment_range_open(whole, whole), (WeftTableColumn){0});

    weft_table_sort(table, column, TRUE);
}

static void
summarize(WeftSegmentSet *set, G_GNUC_UNUSED guint unused)
{
    weft_table_free(
        weft_segment_set_summarize(set, weft_segment_range_open(whole, whole), (WeftTableColumn){0}, "name"));
}

static void
filter(WeftSegmentSet *set, G_GNUC_UNUSED guint unused)
{
    g_autoptr(WeftFilter) filter = weft_filter_new("duration > 1us && name != \"*7\"", whole, NULL, NULL);
    g_autoptr(WeftDistribution) picked = weft_distribution_new(WEFT_DISTRIBUTION_HISTOGRAM, weft_segment_set_ref(set));
    g_auto(WeftMisfit) misfit = {0};

    if (!weft_distribution_filter(picked, NULL, filter, &misfit, NULL) || misfit.error != NULL)
        g_error("the filter does not fit");
    weft_table_free(weft_segment_set_list(picked->set, weft_segment_range_open(whole, whole), (WeftTableColumn){0}));
}

static int
compare_durations(const void *a, const void *b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static void
sort_plainly(WeftSegmentSet *set, G_GNUC_UNUSED guint unused)
{
    g_autofree gint64 *durations_ns = g_new(gint64, set->n_rows);

    for (guint32 row = 0; row < set->n_rows; row++)
        durations_ns[row] = weft_range_length(weft_segment_set_get_span(set, row));
    qsort(durations_ns, set->n_rows, sizeof *durations_ns, compare_durations);
}

int
main(void)
{
    static const struct {
        const char *name;
        void (*run)(WeftSegmentSet *set, guint argument);
        guint argument;
    } jobs[] = {
        {"histogram", plot, WEFT_DISTRIBUTION_HISTOGRAM},
        {"scatter plot", plot, WEFT_DISTRIBUTION_SCATTER},
        {"heat map", plot, WEFT_DISTRIBUTION_HEAT_MAP},
        {"statistics", summarize},
        {"filtered and listed", filter},
        {"sorted by duration", sort, DURATION_COLUMN},
        {"sorted by name", sort, NAME_COLUMN},
        {"qsort", sort_plainly},
    };
    g_autoptr(WeftSegmentSet) set = make_segments();

    for (gsize i = 0; i < G_N_ELEMENTS(jobs); i++) {
        double best = G_MAXDOUBLE;

        for (int run = 0; run < N_RUNS; run++) {
            clock_t start = clock();

            jobs[i].run(set, jobs[i].argument);

            double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;

            best = MIN(best, seconds);
        }
        printf("%s\"%s\": %.4f", i == 0 ? "{" : ", ", jobs[i].name, best);
    }
    puts("}");
    return 0;
}
