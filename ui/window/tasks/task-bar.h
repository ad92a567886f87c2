/* task-bar.h: over the pages of a task's jobs: how they fare, and the way to its model. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_TASK_BAR (weft_task_bar_get_type())
G_DECLARE_FINAL_TYPE(WeftTaskBar, weft_task_bar, WEFT, TASK_BAR, GtkBox)

GtkWidget *weft_task_bar_new(WeftViewpoint *viewpoint);
