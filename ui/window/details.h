/* details.h: all that is known of what is selected. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_DETAILS (weft_details_get_type())
G_DECLARE_FINAL_TYPE(WeftDetails, weft_details, WEFT, DETAILS, GtkBox)

GtkWidget *weft_details_new(WeftViewpoint *viewpoint);
