/* ruler-painter.h: the time axis, in the model's format, and what it lends to the strips under it. */
#pragma once

#include "experiment.h"
#include "layout.h"
#include "time-format.h"

/* Deep in, labels would be long, so they count from a round @base_ns that is written once. */
typedef struct {
    gint64 step_ns;
    gint64 first_ns; /* like @base_ns, from the origin */
    gint64 base_ns;
    gint64 unit_ns; /* of the labels */
    gint64 origin_ns;
    gboolean is_of_day;
} WeftTicks;

/* The least of 1, 2, 5, 10, 20 and so on that is at least @least. */
gint64 weft_round_up_to_step(gint64 least);

WeftTicks weft_ticks_choose(const WeftViewModel *model, int width);
char *weft_ticks_dup_label(const WeftTicks *self, gint64 offset_ns);

void weft_paint_ruler(WeftCanvas *canvas, const WeftStrip *strip, const WeftExperiment *experiment);

/* Beneath a strip's own drawing: a line a tick, and the edge of the names. */
void weft_paint_grid(WeftCanvas *canvas, const WeftStrip *strip);

/* Over it: shades what has not been read, where the strip shows @range. */
void weft_paint_unread(WeftCanvas *canvas, const WeftStrip *strip, WeftRange range);
