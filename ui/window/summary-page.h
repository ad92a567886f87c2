/* summary-page.h: shows the summary of the experiment as text that can be copied. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_SUMMARY_PAGE (weft_summary_page_get_type())
G_DECLARE_FINAL_TYPE(WeftSummaryPage, weft_summary_page, WEFT, SUMMARY_PAGE, GtkBox)

GtkWidget *weft_summary_page_new(WeftViewpoint *viewpoint);
