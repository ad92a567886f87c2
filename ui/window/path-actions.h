/* path-actions.h: the actions "path.show", "path.explain" and "path.overlay", which ask for a critical path. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

void weft_path_actions_attach(GtkWidget *workbench, WeftViewpoint *viewpoint, GtkWidget *drawer);

/* Whether the selection has a thread whose path can be asked for. */
gboolean weft_path_actions_are_apt(WeftViewpoint *viewpoint);

/* Whether it is a state in which that thread does not run. */
gboolean weft_path_actions_have_wait(WeftViewpoint *viewpoint);
