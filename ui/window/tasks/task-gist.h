/* task-gist.h: a label that says in a line how a task's jobs fare, or what is wrong with its model. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_TASK_GIST (weft_task_gist_get_type())
G_DECLARE_FINAL_TYPE(WeftTaskGist, weft_task_gist, WEFT, TASK_GIST, GtkBox)

/* It works that out on a worker, for the whole trace. */
void weft_task_gist_ask(WeftTaskGist *self, WeftViewpoint *viewpoint, GHashTable *settings);

GtkLabel *weft_task_gist_get_label(WeftTaskGist *self);
