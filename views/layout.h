/* layout.h: the measures that the window and pictures share, in logical pixels. */
#pragma once

#include "canvas.h"
#include "view-model.h"

#include <math.h>

#define WEFT_ROW_HEIGHT 18
#define WEFT_HEADING_HEIGHT 24
#define WEFT_RULER_HEIGHT 24
#define WEFT_OVERVIEW_HEIGHT 28
#define WEFT_NAME_WIDTH 220
#define WEFT_GUTTER_WIDTH 12 /* at the right, for scrollbars */
#define WEFT_MARGIN 10

/* One strip under the ruler: names at the left, then time. */
typedef struct {
    WeftBox box;
    int name_width;
    const WeftViewModel *model;
    gint64 ready_ns; /* what is later has not been read */
} WeftStrip;

/* The part of the strip that shows time. */
static inline WeftBox
weft_strip_get_plot(const WeftStrip *self)
{
    return (WeftBox){self->box.x + self->name_width, self->box.y,
                     MAX(self->box.width - self->name_width - WEFT_GUTTER_WIDTH, 1), self->box.height};
}

/* Where a visible time is on the canvas. */
static inline int
weft_strip_get_x(const WeftStrip *self, gint64 time_ns)
{
    WeftBox plot = weft_strip_get_plot(self);

    return plot.x + (int)floor(weft_time_to_x(self->model->visible, plot.width, time_ns));
}

static inline gint64
weft_strip_get_time(const WeftStrip *self, double x)
{
    WeftBox plot = weft_strip_get_plot(self);

    return weft_x_to_time(self->model->visible, plot.width, x - plot.x);
}
