/* banner.h: the one most pressing thing that there is to say about a document. Hidden while there is none. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_BANNER (weft_banner_get_type())
G_DECLARE_FINAL_TYPE(WeftBanner, weft_banner, WEFT, BANNER, GtkBox)

GtkWidget *weft_banner_new(WeftViewpoint *viewpoint);

/* Takes the next step of lining up two traces by an event of each, and prompts for the one after. */
void weft_banner_pair_events(WeftBanner *self);
