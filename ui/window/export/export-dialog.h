/* export-dialog.h: chooses what to export and how, beside a preview and the command that does it. */
#pragma once

#include "dispatch.h"

#include <adwaita.h>

#define WEFT_TYPE_EXPORT_DIALOG (weft_export_dialog_get_type())
G_DECLARE_FINAL_TYPE(WeftExportDialog, weft_export_dialog, WEFT, EXPORT_DIALOG, AdwWindow)

/* @recipes is of WeftRecipe. The dialog closes if @dispatch goes. */
void weft_export_dialog_present(WeftDispatch *dispatch, GPtrArray *recipes, guint current);

/* As it is on the screen of @widget. */
WeftExportStyle weft_export_style_for(const WeftRecipe *recipe, GtkWidget *widget);
