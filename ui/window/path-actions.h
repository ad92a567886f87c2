/* path-actions.h: the actions "path.show", "path.explain", "path.overlay" and "path.unfold", on a critical path. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

/* With no @drawer they only show its timeline. */
void weft_path_actions_attach(GtkWidget *workbench, WeftViewpoint *viewpoint, GtkWidget *drawer);

/* Likewise, for @thread over @range. It does nothing for WEFT_NO_THREAD. */
void weft_viewpoint_show_path(WeftViewpoint *viewpoint, WeftThreadId thread, WeftRange range);

/* The selected range, segment, wait or call. Empty for the thread's life, since a moment of running raises no question.
 */
WeftRange weft_path_actions_get_range(WeftViewpoint *viewpoint);

/* Whether the selection has a thread whose path can be asked for. */
gboolean weft_path_actions_are_apt(WeftViewpoint *viewpoint);

/* Whether it is a state in which that thread does not run. */
gboolean weft_path_actions_have_wait(WeftViewpoint *viewpoint);
