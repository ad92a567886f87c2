#include "curves.h"

static void
clear_curve(gpointer data)
{
    WeftCurve *curve = data;

    g_free(curve->note);
    g_array_unref(curve->points);
}

static void
clear_panel(gpointer data)
{
    g_array_unref(((WeftCurvePanel *)data)->curves);
}

GArray *
weft_curves_dup_panels(const WeftCurves *self, WeftRange range)
{
    GArray *panels = g_array_new(FALSE, FALSE, sizeof(WeftCurvePanel));

    g_array_set_clear_func(panels, clear_panel);
    self->measure(self, range, panels);
    return panels;
}

WeftCurvePanel *
weft_curve_panels_add(GArray *panels, WeftCurvePanel panel)
{
    panel.curves = g_array_new(FALSE, FALSE, sizeof(WeftCurve));
    g_array_set_clear_func(panel.curves, clear_curve);
    g_array_append_val(panels, panel);
    return &g_array_index(panels, WeftCurvePanel, panels->len - 1);
}

void
weft_curve_panel_take(WeftCurvePanel *self, WeftCurve curve)
{
    if (curve.points->len > 0)
        g_array_append_val(self->curves, curve);
    else
        clear_curve(&curve);
}
