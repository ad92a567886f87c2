/* workbench.h: all the views of one document, and the keys that move them. */
#pragma once

#include "compare/run-pair.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_WORKBENCH (weft_workbench_get_type())
G_DECLARE_FINAL_TYPE(WeftWorkbench, weft_workbench, WEFT, WORKBENCH, GtkBox)

/* It is built in steps, since one would hold up the input for too long. */
WeftWorkbench *weft_workbench_new(WeftViewpoint *viewpoint);

/* Takes the next step. FALSE if there was none left; only then may it show. */
gboolean weft_workbench_build_on(WeftWorkbench *self);

WeftRunPair *weft_workbench_get_pair(WeftWorkbench *self);
