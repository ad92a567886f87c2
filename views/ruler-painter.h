/* ruler-painter.h: the time axis, counted from the start of the trace, and what it lends to the strips under it. */
#pragma once

#include "experiment.h"
#include "layout.h"

/* Deep in, labels would be long, so they count from a round @base_ns that is written once. */
typedef struct {
    gint64 step_ns;
    gint64 first_ns; /* like @base_ns, from the start of the extent */
    gint64 base_ns;
    gint64 unit_ns; /* of the labels */
} WeftTicks;

WeftTicks weft_ticks_choose(const WeftViewModel *model, int width);
char *weft_ticks_dup_label(const WeftTicks *self, gint64 offset_ns);

/* Seconds with their decimals in threes, down to @precision_ns: "1.480 250 s". */
char *weft_format_offset(gint64 offset_ns, gint64 precision_ns);

void weft_paint_ruler(WeftCanvas *canvas, const WeftStrip *strip, const WeftExperiment *experiment);

/* Beneath a strip's own drawing: a line a tick, and the edge of the names. */
void weft_paint_grid(WeftCanvas *canvas, const WeftStrip *strip);

/* Over it: shades what has not been read, where the strip shows @range. */
void weft_paint_unread(WeftCanvas *canvas, const WeftStrip *strip, WeftRange range);
