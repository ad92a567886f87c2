/* key-actions.h: the "keys" actions, which do by steps what the pointer does by dragging. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

void weft_key_actions_attach(GtkWidget *workbench, WeftViewpoint *viewpoint);

/* For a part of that with a viewpoint of its own. Going from view to view is left to the whole. */
void weft_key_actions_attach_to_part(GtkWidget *part, WeftViewpoint *viewpoint);
