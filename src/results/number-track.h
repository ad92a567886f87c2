/* number-track.h: an attribute read as numbers, summarized so that a pixel's mean and extremes cost little. Immutable;
 * it borrows its history. */
#pragma once

#include "history.h"
#include "pixel-grid.h"

typedef struct WeftNumberSource WeftNumberSource;

/* The first member of its owner's own structure. */
struct WeftNumberSource {
    const WeftHistory *history;
    WeftAttribute attribute;
    double (*read)(const WeftNumberSource *self, WeftInterval interval); /* NAN where there is no number */
};

typedef struct {
    double low; /* above @high when there was no number */
    double high;
} WeftExtremes;

#define WEFT_NO_EXTREMES ((WeftExtremes){G_MAXDOUBLE, -G_MAXDOUBLE})

static inline WeftExtremes
weft_extremes_unite(WeftExtremes a, WeftExtremes b)
{
    return (WeftExtremes){MIN(a.low, b.low), MAX(a.high, b.high)};
}

typedef struct WeftNumberTrack WeftNumberTrack;

/* Reads every interval once. @source must outlive the track. */
WeftNumberTrack *weft_number_track_new(const WeftNumberSource *source);
void weft_number_track_free(WeftNumberTrack *self);

/* Of the numbers alone. In all else, time with no number counts as 0. */
WeftExtremes weft_number_track_get_extremes(const WeftNumberTrack *self);

double weft_number_track_get_at(const WeftNumberTrack *self, gint64 time_ns);

/* Each array has an element a pixel. */
void weft_number_track_measure(const WeftNumberTrack *self, const WeftPixelGrid *grid, double *means,
                               WeftExtremes *extremes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftNumberTrack, weft_number_track_free)
