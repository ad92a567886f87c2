/* record-offer.h: the buttons with which a view that lacks its events offers to record them. */
#pragma once

#include "output.h"

#include <gtk/gtk.h>

/* Makes @box hold them for @output; or nothing, if that is NULL or no tracer can help it. */
void weft_record_offer_fill(GtkBox *box, const WeftOutput *output);
