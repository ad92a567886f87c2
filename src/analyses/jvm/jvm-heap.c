/* A log gives the heap's size only around collections. Between them, use is drawn as a straight line. */
#include "jvm-analysis.h"
#include "jvm-results.h"
#include "order.h"
#include "text.h"

#include <glib/gi18n.h>

#define MAX_CURVES 8

typedef struct {
    gint64 time_ns;
    double bytes;
} Point;

typedef struct {
    char *name;
    GArray *points; /* of Point, by time */
} Curve;

typedef struct {
    WeftChart base;
    Curve curves[MAX_CURVES];
    guint n_curves;
} Chart;

static void
chart_clear(WeftChart *chart)
{
    Chart *self = (Chart *)chart;

    for (guint i = 0; i < self->n_curves; i++) {
        g_free(self->curves[i].name);
        g_array_unref(self->curves[i].points);
    }
}

/* The last point that is no later than @time_ns, or else the first. */
static guint
find_point(const GArray *points, gint64 time_ns)
{
    guint low = 0;

    for (guint high = points->len; high - low > 1;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(points, Point, middle).time_ns <= time_ns)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static double
interpolate(const Point *from, gint64 time_ns)
{
    return from->bytes + (from[1].bytes - from->bytes) * (double)(time_ns - from->time_ns) /
                             (double)(from[1].time_ns - from->time_ns);
}

/* Returns the mean. */
static double
measure(const GArray *points, WeftRange pixel, WeftExtremes *extremes)
{
    double mean = 0;

    *extremes = WEFT_NO_EXTREMES;
    for (guint i = find_point(points, pixel.start_ns); i + 1 < points->len; i++) {
        const Point *from = &g_array_index(points, Point, i);
        WeftRange part = weft_range_intersect(pixel, (WeftRange){from->time_ns, from[1].time_ns});

        if (from->time_ns >= pixel.end_ns)
            break;
        if (weft_range_is_empty(part))
            continue;

        double first = interpolate(from, part.start_ns), last = interpolate(from, part.end_ns);

        mean += (first + last) / 2 * (double)weft_range_length(part) / (double)weft_range_length(pixel);
        *extremes = weft_extremes_unite(*extremes, (WeftExtremes){MIN(first, last), MAX(first, last)});
    }
    if (extremes->low > extremes->high)
        *extremes = (WeftExtremes){0, 0};
    return mean;
}

static void
add_series(const WeftChart *chart, const WeftPixelGrid *grid, G_GNUC_UNUSED const WeftThreadId *threads,
           G_GNUC_UNUSED guint n_threads, GArray *all)
{
    const Chart *self = (const Chart *)chart;

    for (guint i = 0; i < self->n_curves; i++) {
        WeftSeries *series = weft_series_add(all, grid, g_strdup(self->curves[i].name));

        series->is_total = TRUE;
        series->extremes = g_new(WeftExtremes, grid->n_pixels);
        for (guint x = 0; x < grid->n_pixels; x++) {
            WeftRange pixel = {grid->edges_ns[x], MAX(grid->edges_ns[x + 1], grid->edges_ns[x] + 1)};

            series->values[x] = measure(self->curves[i].points, pixel, &series->extremes[x]);
        }
    }
}

static void
add_point(GArray *points, gint64 time_ns, double bytes)
{
    g_array_append_vals(points, &(Point){time_ns, bytes}, 1);
}

/* Keeps the last size until @time_ns. */
static void
hold(GArray *points, gint64 time_ns)
{
    if (points->len > 0)
        add_point(points, time_ns, g_array_index(points, Point, points->len - 1).bytes);
}

static int
compare_points(gconstpointer a, gconstpointer b)
{
    gint64 first_ns = ((const Point *)a)->time_ns, second_ns = ((const Point *)b)->time_ns;

    return WEFT_COMPARE(first_ns, second_ns);
}

static void
add_curve(Chart *self, const WeftJvm *jvm, const char *title, gboolean is_named, GArray *points)
{
    if (points->len == 0)
        return;
    if (self->n_curves == MAX_CURVES) {
        self->base.n_left_out++;
        return;
    }

    g_autofree char *name = is_named ? g_strconcat(jvm->log->name, ": ", title, NULL) : g_strdup(title);

    g_array_sort(points, compare_points);
    hold(points, jvm->record->range.end_ns);
    self->curves[self->n_curves++] = (Curve){weft_text_dup_printable(name), g_array_ref(points)};
}

static void
add_jvm(Chart *self, const WeftJvm *jvm, gboolean is_named)
{
    g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(Point));
    g_autoptr(GArray) capacity = g_array_new(FALSE, FALSE, sizeof(Point));

    for (guint64 i = 0; i < jvm->marks.count; i++) {
        const WeftJvmMark *mark = weft_jvm_marks_get(&jvm->marks, i);

        if (mark->heap_after_bytes != WEFT_JVM_UNTOLD) {
            add_point(used, weft_jvm_mark_get_range(mark).start_ns, (double)mark->heap_before_bytes);
            add_point(used, mark->end_ns, (double)mark->heap_after_bytes);
        }
        if (mark->heap_capacity_bytes != WEFT_JVM_UNTOLD) {
            hold(capacity, mark->end_ns);
            add_point(capacity, capacity->len > 0 ? mark->end_ns : weft_jvm_mark_get_range(mark).start_ns,
                      (double)mark->heap_capacity_bytes);
        }
    }
    add_curve(self, jvm, _("Used"), is_named, used);
    add_curve(self, jvm, _("Capacity"), is_named, capacity);
}

static WeftChart *
build_chart(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftChartClass class = {chart_clear, add_series};
    Chart *self = (Chart *)weft_chart_new(&class, sizeof *self);
    g_autoptr(GArray) jvms = weft_jvm_list(experiment);

    self->base.unit = "B";
    self->base.maximum = G_MAXDOUBLE;
    for (guint i = 0; i < jvms->len; i++)
        add_jvm(self, &g_array_index(jvms, WeftJvm, i), jvms->len > 1);
    return &self->base;
}

const WeftOutput weft_jvm_heap_output = {
    .id = "jvm-heap",
    .title = N_("JVM Heap"),
    .description = N_("The heap's use and capacity, as collections report them"),
    .kind = WEFT_OUTPUT_CHART,
    .analyses = WEFT_ANALYSES(&weft_jvm_analysis),
    .build_chart = build_chart,
};
