/* task-dialog.h: where the user says what a job is, with suggestions and with the outcome as they type. */
#pragma once

#include "viewpoint.h"

#include <adwaita.h>

#define WEFT_TYPE_TASK_DIALOG (weft_task_dialog_get_type())
G_DECLARE_FINAL_TYPE(WeftTaskDialog, weft_task_dialog, WEFT, TASK_DIALOG, AdwWindow)

/* It starts from @settings, and closes with @workbench. */
void weft_task_dialog_present(GtkWidget *workbench, WeftViewpoint *viewpoint, GHashTable *settings);
