/* plot-view.h: any distribution on offer, for the selection or the whole trace. It is only built while it shows. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_PLOT_VIEW (weft_plot_view_get_type())
G_DECLARE_FINAL_TYPE(WeftPlotView, weft_plot_view, WEFT, PLOT_VIEW, GtkWidget)

GtkWidget *weft_plot_view_new(WeftViewpoint *viewpoint, const WeftOutput *output);
