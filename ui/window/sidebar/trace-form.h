/* trace-form.h: a popover that shifts or removes one trace, or all those of a host. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_TRACE_FORM (weft_trace_form_get_type())
G_DECLARE_FINAL_TYPE(WeftTraceForm, weft_trace_form, WEFT, TRACE_FORM, GtkPopover)

/* @index is that of a trace, or with @is_host of a host. */
GtkWidget *weft_trace_form_new(WeftViewpoint *viewpoint, guint index, gboolean is_host);
