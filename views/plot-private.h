/* plot-private.h: the shapes of plot, and what they share. */
#pragma once

#include "plot.h"

#define WEFT_PLOT_LINE_HEIGHT 16
#define WEFT_PLOT_SWATCH_SIZE 9
#define WEFT_PLOT_LABEL_WIDTH 58 /* of the labels of the upright axis, at the right of the names */

WeftPlot *weft_histogram_plot_new(const WeftSegmentSet *set, WeftRange range);
WeftPlot *weft_scatter_plot_new(const WeftSegmentSet *set, const char *field, WeftRange range, const WeftStrip *strip);
WeftPlot *weft_heat_plot_new(const WeftSegmentSet *set, WeftRange range, const WeftStrip *strip);
WeftPlot *weft_hull_plot_new(WeftHulls *hulls, const WeftStrip *strip);
WeftPlot *weft_curve_plot_new(const WeftCurves *curves, WeftRange range);
WeftPlot *weft_stack_plot_new(const WeftDistribution *stack, WeftRange range, const WeftStrip *strip);

/* Of gint64: round numbers from @low to @high, at least @spacing apart on a logarithmic axis of @length. */
GArray *weft_log_axis_dup_ticks(gint64 low, gint64 high, int length, int spacing);

/* "0", "20 µs", "1.5 s". */
char *weft_format_round_duration(gint64 duration_ns);

/* A line across the plot at @y, with @label before it. */
void weft_paint_level(WeftCanvas *canvas, const WeftStrip *strip, int y, const char *label);

/* The first line of the room for notes, left of the labels. It has no width where there is too little. */
WeftBox weft_strip_get_note_line(const WeftStrip *self);

/* @name at the left of @line, and @value at its right. */
void weft_paint_note(WeftCanvas *canvas, WeftBox line, const char *name, const char *value);

/* The same after a swatch of @colour. Moves @line down to the next. */
void weft_paint_key(WeftCanvas *canvas, WeftBox *line, WeftColour colour, const char *name, const char *value);
