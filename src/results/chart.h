/* chart.h: how an analysis describes quantities over time. Immutable; any thread may query it. */
#pragma once

#include "number-track.h"
#include "timeline.h"

/* One curve. Its value in a pixel is a mean over all of the pixel's time. */
typedef struct {
    char *name; /* printable */
    guint32 colour_key;
    gboolean is_total;
    double *values;         /* one a pixel */
    double *unknown;        /* how much more each value may be, for all that the trace tells; or NULL */
    WeftExtremes *extremes; /* within each pixel; or NULL */
} WeftSeries;

typedef struct WeftChart WeftChart;

typedef struct {
    void (*clear)(WeftChart *self);
    void (*add_series)(const WeftChart *self, const WeftPixelGrid *grid, const WeftThreadId *threads, guint n_threads,
                       GArray *series);
} WeftChartClass;

/* The first member of an analysis's own structure, which keeps its results alive. */
struct WeftChart {
    const WeftChartClass *class;
    const char *unit; /* follows a value: "%" */
    double maximum;   /* no value is higher */
    double step;      /* grid lines fall on multiples of it where they can; 0 leaves them to the painter */
    guint n_left_out; /* series for which there is no room */
};

/* For analyses: @size is that of the whole structure. */
WeftChart *weft_chart_new(const WeftChartClass *class, gsize size);

/* Appends a series of zeros, which takes @name. Borrowed until the next is added. */
WeftSeries *weft_series_add(GArray *series, const WeftPixelGrid *grid, char *name);

/* Sets the values and their extremes. */
void weft_series_measure_track(WeftSeries *self, const WeftPixelGrid *grid, const WeftNumberTrack *track);

/* Sets of states, a bit each. */
typedef struct {
    guint counted;
    guint unknown;
} WeftStateFilter;

/* Adds to each pixel @scale times the share of it that @attribute spent in the states of @filter. */
void weft_series_add_shares(WeftSeries *self, const WeftPixelGrid *grid, const WeftHistory *history,
                            WeftAttribute attribute, WeftStateFilter filter, double scale);

WeftChart *weft_chart_ref(WeftChart *self);
void weft_chart_unref(WeftChart *self);

/* Of WeftSeries: the totals, then one for each of @threads that the chart knows. */
GArray *weft_chart_dup_series(const WeftChart *self, const WeftPixelGrid *grid, const WeftThreadId *threads,
                              guint n_threads);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftChart, weft_chart_unref)
