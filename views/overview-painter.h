/* overview-painter.h: how dense the events are over the whole trace, and where some were lost. */
#pragma once

#include "experiment.h"
#include "layout.h"

typedef struct {
    guint64 n_events;
    gboolean has_loss;
} WeftDensityBin;

typedef struct {
    WeftRange range;
    guint64 most_events;
    guint n_bins;
    WeftDensityBin bins[];
} WeftDensity;

/* It searches every trace once a bin: not on the main thread. */
WeftDensity *weft_density_new(const WeftExperiment *experiment, WeftRange range, guint n_bins);

/* Where the visible range is. */
WeftBox weft_overview_get_window(const WeftStrip *strip);

/* @density may be NULL, or made for another width or extent, while the right one is on its way. */
void weft_paint_overview(WeftCanvas *canvas, const WeftStrip *strip, const WeftExperiment *experiment,
                         const WeftDensity *density);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftDensity, g_free)
