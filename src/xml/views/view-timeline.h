/* view-timeline.h: a `timeGraphView`. */
#pragma once

#include "number-track.h"
#include "view-rows.h"

/* @output is a WeftViewOutput. */
WeftTimeline *weft_view_build_timeline(const WeftOutput *output, WeftExperiment *experiment);

/* NULL for a timeline of any other kind. */
const WeftViewRows *weft_view_timeline_get_rows(const WeftTimeline *timeline);

typedef struct {
    WeftNumberTrack *track;
    const WeftExtremes *scale; /* of all the rows of its entry */
    guint32 colour;            /* 0xRRGGBB */
} WeftStepLine;

/* NULL unless @row, of any timeline, is drawn as a step line. */
const WeftStepLine *weft_view_timeline_get_line(const WeftTimeline *timeline, const WeftRow *row);
