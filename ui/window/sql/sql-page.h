/* sql-page.h: the drawer's console: a query beside its rows. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_SQL_PAGE (weft_sql_page_get_type())
G_DECLARE_FINAL_TYPE(WeftSqlPage, weft_sql_page, WEFT, SQL_PAGE, GtkBox)

GtkWidget *weft_sql_page_new(WeftViewpoint *viewpoint);
