/* track-chart.h: a chart whose curves are attributes, read as numbers. */
#pragma once

#include "chart.h"
#include "experiment.h"

#define WEFT_MAX_TRACK_CURVES 8

typedef struct {
    WeftNumberSource source;
    WeftNumberTrack *track;
    char *name; /* not yet printable; freed with the chart */
    double scale;
} WeftTrackCurve;

typedef struct {
    WeftChart base;
    WeftExperiment *experiment;
    WeftTrackCurve curves[WEFT_MAX_TRACK_CURVES]; /* the last is drawn on top */
    guint n_curves;
} WeftTrackChart;

/* It has room for as many of the @n_wanted curves as it can show. Each of those must then be set. */
WeftTrackChart *weft_track_chart_new(WeftExperiment *experiment, const char *unit, guint n_wanted);

/* Takes @name. */
void weft_track_chart_set(WeftTrackChart *self, guint index, WeftNumberSource source, char *name);
