/* export-actions.h: the "export" actions. They apply to the view or table that last had the focus. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

/* @workbench holds the views, and gets the bars of progress at its end. */
void weft_export_actions_attach(GtkBox *workbench, WeftViewpoint *viewpoint);
