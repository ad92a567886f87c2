/* trace-list.h: the traces by host, those that were removed from a folder or could not be read, and a way to add more.
 */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_TRACE_LIST (weft_trace_list_get_type())
G_DECLARE_FINAL_TYPE(WeftTraceList, weft_trace_list, WEFT, TRACE_LIST, GtkBox)

GtkWidget *weft_trace_list_new(WeftViewpoint *viewpoint);
