/* table-page.h: any table on offer, for the selection or the whole trace. It is only built while it shows. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_TABLE_PAGE (weft_table_page_get_type())
G_DECLARE_FINAL_TYPE(WeftTablePage, weft_table_page, WEFT, TABLE_PAGE, GtkBox)

GtkWidget *weft_table_page_new(WeftViewpoint *viewpoint, const WeftOutput *output);

/* What it shows now, or NULL. */
const WeftTable *weft_table_page_get_table(WeftTablePage *self);
