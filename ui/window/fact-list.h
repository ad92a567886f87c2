/* fact-list.h: a description as a heading over two columns. "follow" passes the WeftFact whose link was chosen. */
#pragma once

#include "description.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_FACT_LIST (weft_fact_list_get_type())
G_DECLARE_FINAL_TYPE(WeftFactList, weft_fact_list, WEFT, FACT_LIST, GtkGrid)

/* In a panel, facts wrap, can be selected, and link to where they lead. */
WeftFactList *weft_fact_list_new(gboolean is_in_panel);
void weft_fact_list_take(WeftFactList *self, WeftDescription *description);

/* Shows @description, which it takes, in @tooltip while the pointer is on @area of @widget. */
void weft_tooltip_take_description(GtkTooltip *tooltip, GtkWidget *widget, GdkRectangle area,
                                   WeftDescription *description);
