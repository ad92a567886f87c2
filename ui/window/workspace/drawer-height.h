/* drawer-height.h: parts a paned between the views and the drawer, and keeps where the user drags it to. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

/* It lasts as long as @paned. */
void weft_drawer_height_attach(GtkPaned *paned, WeftViewpoint *viewpoint);
