/* settings-bar.h: an entry for each setting of a family of outputs, over their page. The workspace keeps the values. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_SETTINGS_BAR (weft_settings_bar_get_type())
G_DECLARE_FINAL_TYPE(WeftSettingsBar, weft_settings_bar, WEFT, SETTINGS_BAR, GtkBox)

/* Settings that @output cannot do without get no entry: the caller prepends what suits them. */
GtkWidget *weft_settings_bar_new(WeftViewpoint *viewpoint, const WeftOutput *output);
