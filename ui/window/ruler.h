/* ruler.h: the time axis that all sections share. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_RULER (weft_ruler_get_type())
G_DECLARE_FINAL_TYPE(WeftRuler, weft_ruler, WEFT, RULER, GtkWidget)

GtkWidget *weft_ruler_new(WeftViewpoint *viewpoint);
