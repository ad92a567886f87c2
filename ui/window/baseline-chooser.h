/* baseline-chooser.h: names the baseline that anomalies are judged by, and chooses or learns another. Its actions
 * "baseline.use" and "baseline.learn-into" take the path as "aay". */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_BASELINE_CHOOSER (weft_baseline_chooser_get_type())
G_DECLARE_FINAL_TYPE(WeftBaselineChooser, weft_baseline_chooser, WEFT, BASELINE_CHOOSER, GtkBox)

GtkWidget *weft_baseline_chooser_new(WeftViewpoint *viewpoint);
