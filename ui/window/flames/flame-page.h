/* flame-page.h: any flame graph on offer, for the selection or the whole trace. It is only built while it shows. */
#pragma once

#include "compare/run-pair.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_FLAME_PAGE (weft_flame_page_get_type())
G_DECLARE_FINAL_TYPE(WeftFlamePage, weft_flame_page, WEFT, FLAME_PAGE, GtkBox)

GtkWidget *weft_flame_page_new(WeftViewpoint *viewpoint, const WeftOutput *output);

/* The difference of the two sides of @pair. */
GtkWidget *weft_flame_page_new_for_pair(WeftRunPair *pair, const WeftOutput *output);
