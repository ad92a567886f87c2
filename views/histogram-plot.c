#include "fonts.h"
#include "histogram.h"
#include "ladder.h"
#include "plot-private.h"
#include "units.h"

#include <glib/gi18n.h>

#define TOP_HEIGHT 22 /* for the labels of the percentiles */
#define AXIS_HEIGHT 22
#define ZERO_WIDTH 40
#define ZERO_BAR_WIDTH 18
#define INSET 8
#define TICK_SPACING 56
#define LEVEL_SPACING 18
#define FLOOR_COUNT 0.5 /* the foot of the axis, so that a bin of one has a bar */
#define MIN_BAR_HEIGHT 4
#define N_MARKS 3

typedef struct {
    WeftPlot base;
    WeftHistogram *histogram;
    gboolean has_zeros;
    WeftRange durations; /* across */
    gint64 top_count;
} HistogramPlot;

static WeftBox
get_area(const WeftStrip *strip)
{
    WeftBox plot = weft_strip_get_plot(strip);

    return (WeftBox){plot.x, plot.y + TOP_HEIGHT, plot.width, MAX(plot.height - TOP_HEIGHT - AXIS_HEIGHT, 1)};
}

static int
get_x(const HistogramPlot *self, WeftBox area, gint64 duration_ns)
{
    int inset = INSET + (self->has_zeros ? ZERO_WIDTH : 0);
    double low_ns = (double)self->durations.start_ns, high_ns = (double)self->durations.end_ns;

    if (duration_ns == 0)
        return area.x + INSET + ZERO_BAR_WIDTH / 2;
    return area.x + inset +
           (int)lround((area.width - inset - 1) * log((double)duration_ns / low_ns) / log(high_ns / low_ns));
}

static int
get_y(const HistogramPlot *self, WeftBox area, gint64 count)
{
    double share = log((double)count / FLOOR_COUNT) / log((double)self->top_count / FLOOR_COUNT);

    return area.y + area.height - MAX((int)lround(area.height * share), MIN_BAR_HEIGHT);
}

static WeftBox
get_bar(const HistogramPlot *self, WeftBox area, const WeftBin *bin)
{
    int left = get_x(self, area, bin->durations.start_ns), top = get_y(self, area, bin->heap.count);
    WeftBox bar = {left - ZERO_BAR_WIDTH / 2, top, ZERO_BAR_WIDTH, area.y + area.height - top};

    if (bin->durations.start_ns > 0) {
        int width = get_x(self, area, bin->durations.end_ns) - left;

        bar.x = left;
        bar.width = width > 3 ? width - 1 : MAX(width, 1);
    }
    return bar;
}

static void
paint_tick(WeftCanvas *canvas, const WeftStrip *strip, int x, gint64 duration_ns)
{
    WeftBox area = get_area(strip);
    g_autofree char *label = weft_format_round_duration(duration_ns);
    int width = weft_fonts_measure(canvas->fonts, WEFT_FONT_SMALL, label);
    WeftBox room = {MIN(x - width / 2, strip->box.x + strip->box.width - width - 2), area.y + area.height + 4, width,
                    WEFT_PLOT_LINE_HEIGHT};

    weft_canvas_fill(canvas, (WeftBox){x, area.y, 1, area.height}, canvas->palette->grid);
    weft_canvas_fill(canvas, (WeftBox){x, area.y + area.height, 1, 5}, canvas->palette->border);
    weft_canvas_draw_text(canvas, room, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->text}, label);
}

static void
paint_axes(const HistogramPlot *self, WeftCanvas *canvas, const WeftStrip *strip)
{
    WeftBox area = get_area(strip);
    int length = area.x + area.width - get_x(self, area, self->durations.start_ns);
    g_autoptr(GArray) ticks =
        weft_log_axis_dup_ticks(self->durations.start_ns, self->durations.end_ns, length, TICK_SPACING);
    g_autoptr(GArray) levels =
        weft_log_axis_dup_ticks(1, self->top_count, get_y(self, area, 1) - area.y, LEVEL_SPACING);

    for (guint i = 0; i < levels->len; i++) {
        gint64 count = g_array_index(levels, gint64, i);
        g_autofree char *label = weft_format_quantity((double)count, "");

        weft_paint_level(canvas, strip, get_y(self, area, count), label);
    }
    if (self->has_zeros)
        paint_tick(canvas, strip, get_x(self, area, 0), 0);
    for (guint i = 0; i < ticks->len; i++)
        paint_tick(canvas, strip, get_x(self, area, g_array_index(ticks, gint64, i)), g_array_index(ticks, gint64, i));
    weft_canvas_fill(canvas, (WeftBox){area.x - 1, strip->box.y, 1, strip->box.height - AXIS_HEIGHT},
                     canvas->palette->border);
    weft_canvas_fill(canvas, (WeftBox){area.x - 1, area.y + area.height, area.width + 1, 1}, canvas->palette->border);
}

/* Marks in one place share a label, and a label that would touch the next moves to the left. */
static void
paint_marks(const HistogramPlot *self, WeftCanvas *canvas, const WeftStrip *strip)
{
    const char *names[N_MARKS] = {_("median"), _("p99"), _("max")};
    gint64 marks_ns[N_MARKS] = {self->histogram->p50_ns, self->histogram->p99_ns, self->histogram->max_ns};
    WeftBox area = get_area(strip);
    int limit = strip->box.x + strip->box.width - 2;

    for (int i = N_MARKS - 1; i >= 0; i--) {
        int x = get_x(self, area, marks_ns[i]);
        g_autoptr(GString) label = g_string_new(names[i]);

        for (int y = area.y - 4; y < area.y + area.height; y += 5)
            weft_canvas_put(canvas, weft_box_scale((WeftBox){x, y, 1, MIN(3, area.y + area.height - y)}, canvas->scale),
                            canvas->palette->text);
        weft_canvas_commit(canvas);
        while (i > 0 && get_x(self, area, marks_ns[i - 1]) == x)
            g_string_prepend(g_string_prepend(label, ", "), names[--i]);

        int width = weft_fonts_measure(canvas->fonts, WEFT_FONT_SMALL, label->str);
        WeftBox room = {MIN(MAX(x - width / 2, area.x + 2), limit - width), strip->box.y + 2, width,
                        WEFT_PLOT_LINE_HEIGHT};

        weft_canvas_draw_text(canvas, room, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->text}, label->str);
        limit = room.x - 6;
    }
}

static void
paint_notes(const WeftHistogram *histogram, WeftCanvas *canvas, WeftBox line)
{
    const char *names[] = {_("Count"), _("Median"), _("p99"), _("Maximum")};
    char *values[] = {weft_format_count(histogram->count), weft_format_duration(histogram->p50_ns),
                      weft_format_duration(histogram->p99_ns), weft_format_duration(histogram->max_ns)};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++, line.y += line.height) {
        if (line.width > 0)
            weft_paint_note(canvas, line, names[i], values[i]);
        g_free(values[i]);
    }
}

static void
paint(const WeftPlot *plot, WeftCanvas *canvas, const WeftStrip *strip)
{
    const HistogramPlot *self = (const HistogramPlot *)plot;
    const WeftHistogram *histogram = self->histogram;
    WeftColour colour = weft_colour_mix(canvas->palette->background, canvas->palette->accent, 190);

    paint_axes(self, canvas, strip);
    for (const WeftBin *bin = histogram->bins; bin < histogram->bins + histogram->n_bins; bin++) {
        if (bin->heap.count > 0)
            weft_canvas_fill(canvas, get_bar(self, get_area(strip), bin), colour);
    }
    paint_marks(self, canvas, strip);
    paint_notes(histogram, canvas, weft_strip_get_note_line(strip));
}

/* All of the height above a bar counts, since the bars that matter most are the lowest. */
static gboolean
hit(const WeftPlot *plot, const WeftStrip *strip, double x, G_GNUC_UNUSED double y, WeftPlotHit *found)
{
    const HistogramPlot *self = (const HistogramPlot *)plot;
    const WeftHistogram *histogram = self->histogram;

    for (const WeftBin *bin = histogram->bins; bin < histogram->bins + histogram->n_bins; bin++) {
        WeftBox bar = bin->heap.count > 0 ? get_bar(self, get_area(strip), bin) : (WeftBox){0};

        if (bar.width > 0 && x >= bar.x && x < bar.x + bar.width + 1) {
            *found = (WeftPlotHit){bar, bin->heap, bin->durations};
            return TRUE;
        }
    }
    return FALSE;
}

/* Whole bins, from the first to the last that has segments. */
static gboolean
enclose(const WeftPlot *plot, const WeftStrip *strip, WeftBox *box, WeftSegmentPick *pick)
{
    const HistogramPlot *self = (const HistogramPlot *)plot;
    WeftBox area = get_area(strip), dragged = *box;
    guint first = G_MAXUINT;

    for (guint i = 0; i < self->histogram->n_bins; i++) {
        const WeftBin *bin = &self->histogram->bins[i];
        WeftBox bar = bin->heap.count > 0 ? get_bar(self, area, bin) : (WeftBox){0};

        if (bar.width == 0 || bar.x + bar.width < dragged.x || bar.x > dragged.x + dragged.width)
            continue;
        if (first == G_MAXUINT) {
            first = i;
            *box = bar;
        }
        *box = (WeftBox){box->x, MIN(box->y, bar.y), bar.x + bar.width - box->x, MAX(box->height, bar.height)};
        *pick = weft_histogram_pick(self->histogram, first, i);
    }
    return first != G_MAXUINT;
}

static void
clear(WeftPlot *plot)
{
    g_free(((HistogramPlot *)plot)->histogram);
}

WeftPlot *
weft_histogram_plot_new(const WeftSegmentSet *set, WeftRange range)
{
    static const WeftPlotClass class = {clear, paint, hit, enclose};
    WeftHistogram *histogram = weft_histogram_new(set, range);
    HistogramPlot *self = g_new(HistogramPlot, 1);
    gint64 shortest_ns = G_MAXINT64, most = 1;

    *self = (HistogramPlot){{&class, .is_empty = histogram->count == 0}, histogram};
    for (const WeftBin *bin = histogram->bins; bin < histogram->bins + histogram->n_bins; bin++) {
        self->has_zeros |= bin->durations.start_ns == 0;
        shortest_ns = bin->durations.start_ns > 0 ? MIN(shortest_ns, bin->durations.start_ns) : shortest_ns;
        most = MAX(most, bin->heap.count);
    }
    self->durations = weft_durations_round_out(shortest_ns, histogram->max_ns);
    self->top_count = weft_durations_round_out(1, most - 1).end_ns;
    return &self->base;
}
