/* task-actions.h: the "task." actions, which say what a job is and show the jobs. The workspace keeps the model. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

void weft_task_actions_attach(GtkWidget *workbench, WeftViewpoint *viewpoint, GtkWidget *drawer);

/* The model, as settings. */
GHashTable *weft_viewpoint_dup_task(WeftViewpoint *self);

/* Makes @settings the model, and shows its jobs. */
void weft_task_actions_apply(GtkWidget *workbench, GHashTable *settings);
