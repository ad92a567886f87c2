/* chart-view.h: any chart of the scene. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_CHART_VIEW (weft_chart_view_get_type())
G_DECLARE_FINAL_TYPE(WeftChartView, weft_chart_view, WEFT, CHART_VIEW, GtkWidget)

GtkWidget *weft_chart_view_new(WeftViewpoint *viewpoint, const char *id);
