/* key-actions.h: the "keys" actions, which do by steps what the pointer does by dragging. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

void weft_key_actions_attach(GtkWidget *workbench, WeftViewpoint *viewpoint);
