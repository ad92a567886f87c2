/* sidebar.h: the traces, the bookmarks, and the views and tables on offer. What is dropped on it is added. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

GtkWidget *weft_sidebar_new(WeftViewpoint *viewpoint);
