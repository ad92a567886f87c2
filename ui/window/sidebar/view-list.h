/* view-list.h: every view and table: those to switch on and off, and why the rest cannot run. */
#pragma once

#include "document.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_VIEW_LIST (weft_view_list_get_type())
G_DECLARE_FINAL_TYPE(WeftViewList, weft_view_list, WEFT, VIEW_LIST, GtkBox)

/* @document has a scene. */
GtkWidget *weft_view_list_new(WeftDocument *document);
