#include "number-track.h"

#include "time-search.h"

#include <math.h>

#define STRETCH_INTERVALS 32

typedef struct {
    double integral;
    WeftExtremes extremes;
} Summary;

typedef struct {
    gint64 start_ns;
    Summary summary;
} Stretch;

struct WeftNumberTrack {
    const WeftNumberSource *source;
    WeftRange extent;
    WeftExtremes extremes;
    GArray *stretches; /* of Stretch; the last is empty, and marks the end */
};

/* Moves forward through the stretches, and through the intervals of those that it cannot take whole. */
typedef struct {
    const WeftNumberTrack *track;
    const Stretch *stretch; /* the first that does not start before the present */
    WeftIntervalIter iter;
    WeftRange held; /* by the interval last read */
    double number;
} Walk;

static void
add_number(Summary *summary, double number, gint64 duration_ns)
{
    summary->integral += number * (double)duration_ns;
    summary->extremes = weft_extremes_unite(summary->extremes, (WeftExtremes){number, number});
}

static double
read_or_zero(const WeftNumberSource *source, WeftInterval interval)
{
    double number = source->read(source, interval);

    return isfinite(number) ? number : 0;
}

static Summary *
add_stretch(WeftNumberTrack *self, gint64 start_ns)
{
    g_array_append_vals(self->stretches, &(Stretch){start_ns, {0, WEFT_NO_EXTREMES}}, 1);
    return &g_array_index(self->stretches, Stretch, self->stretches->len - 1).summary;
}

WeftNumberTrack *
weft_number_track_new(const WeftNumberSource *source)
{
    WeftNumberTrack *self = g_new(WeftNumberTrack, 1);
    Summary *summary = NULL;
    WeftIntervalIter iter;
    WeftInterval interval;

    *self = (WeftNumberTrack){source, weft_history_get_extent(source->history, source->attribute), WEFT_NO_EXTREMES,
                              g_array_new(FALSE, FALSE, sizeof(Stretch))};
    weft_interval_iter_init(&iter, source->history, source->attribute, self->extent);
    for (guint64 count = 0; weft_interval_iter_next(&iter, &interval); count++) {
        double number = source->read(source, interval);

        if (count % STRETCH_INTERVALS == 0)
            summary = add_stretch(self, interval.range.start_ns);
        if (isfinite(number))
            self->extremes = weft_extremes_unite(self->extremes, (WeftExtremes){number, number});
        add_number(summary, isfinite(number) ? number : 0, weft_range_length(interval.range));
    }
    add_stretch(self, self->extent.end_ns);
    return self;
}

void
weft_number_track_free(WeftNumberTrack *self)
{
    g_array_unref(self->stretches);
    g_free(self);
}

WeftExtremes
weft_number_track_get_extremes(const WeftNumberTrack *self)
{
    return self->extremes;
}

double
weft_number_track_get_at(const WeftNumberTrack *self, gint64 time_ns)
{
    WeftInterval interval;

    return weft_history_get_at(self->source->history, self->source->attribute, time_ns, &interval)
               ? read_or_zero(self->source, interval)
               : 0;
}

static const Stretch *
find_stretch_from(const WeftNumberTrack *self, gint64 time_ns)
{
    const Stretch *stretches = (const Stretch *)self->stretches->data;

    return &stretches[weft_times_count_before(&stretches->start_ns, self->stretches->len - 1, sizeof *stretches,
                                              time_ns)];
}

static void
read_interval_at(Walk *walk, gint64 time_ns)
{
    const WeftNumberSource *source = walk->track->source;
    WeftInterval interval;

    if (time_ns != walk->held.end_ns || weft_range_is_empty(walk->held))
        weft_interval_iter_init(&walk->iter, source->history, source->attribute, (WeftRange){time_ns, G_MAXINT64});
    weft_interval_iter_next(&walk->iter, &interval);
    walk->held = interval.range;
    walk->number = read_or_zero(source, interval);
}

/* @range is within the extent, and does not start before the last did. */
static void
walk_over(Walk *walk, WeftRange range, Summary *summary)
{
    for (gint64 now_ns = range.start_ns; now_ns < range.end_ns;) {
        while (walk->stretch->start_ns < now_ns)
            walk->stretch++;
        if (walk->stretch->start_ns == now_ns && walk->stretch[1].start_ns <= range.end_ns) {
            summary->integral += walk->stretch->summary.integral;
            summary->extremes = weft_extremes_unite(summary->extremes, walk->stretch->summary.extremes);
            now_ns = walk->stretch[1].start_ns;
            continue;
        }
        if (!weft_range_contains(walk->held, now_ns))
            read_interval_at(walk, now_ns);
        add_number(summary, walk->number, MIN(walk->held.end_ns, range.end_ns) - now_ns);
        now_ns = walk->held.end_ns;
    }
}

void
weft_number_track_measure(const WeftNumberTrack *self, const WeftPixelGrid *grid, double *means, WeftExtremes *extremes)
{
    Walk walk = {self, find_stretch_from(self, grid->edges_ns[0])};

    for (guint x = 0; x < grid->n_pixels; x++) {
        WeftRange pixel = {grid->edges_ns[x], MAX(grid->edges_ns[x + 1], grid->edges_ns[x] + 1)};
        WeftRange inside = weft_range_intersect(pixel, self->extent);
        Summary summary = {0, WEFT_NO_EXTREMES};

        walk_over(&walk, inside, &summary);
        if (weft_range_length(inside) < weft_range_length(pixel))
            add_number(&summary, 0, 0);
        means[x] = summary.integral / (double)weft_range_length(pixel);
        extremes[x] = summary.extremes;
    }
}
