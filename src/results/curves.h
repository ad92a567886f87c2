/* curves.h: how an analysis describes curves on logarithmic axes, in panels side by side. */
#pragma once

#include "distribution.h"

/* @x is at least 1, and @y above 0. */
typedef struct {
    double x, y;
} WeftCurvePoint;

typedef struct {
    const char *name; /* static, and not yet translated */
    char *note;       /* or NULL */
    guint colour;     /* a small number */
    gboolean is_dashed;
    GArray *points; /* of WeftCurvePoint, from left to right */
} WeftCurve;

typedef struct {
    const char *title;    /* static, and not yet translated */
    const char *unit;     /* across; see weft_format_quantity() */
    gboolean is_survival; /* a height is the share that reaches a point, so curves fall in steps from all */
    double threshold;     /* a height to mark, or 0 */
    const char *caption;  /* what its axes mean; like the title */
    const char *absence;  /* what it says with no curves; likewise */
    GArray *curves;       /* of WeftCurve */
} WeftCurvePanel;

/* The first member of an analysis's own structure, which keeps its results alive. */
struct WeftCurves {
    void (*measure)(const WeftCurves *self, WeftRange range, GArray *panels);
    void (*free)(WeftCurves *self);
};

/* Of WeftCurvePanel. It may take a while. */
GArray *weft_curves_dup_panels(const WeftCurves *self, WeftRange range);

/* For analyses. @panel has no curves yet; the copy is borrowed until the next is added. */
WeftCurvePanel *weft_curve_panels_add(GArray *panels, WeftCurvePanel panel);

/* Takes the note and the points of @curve, and leaves it out if it has none of those. */
void weft_curve_panel_take(WeftCurvePanel *self, WeftCurve curve);
