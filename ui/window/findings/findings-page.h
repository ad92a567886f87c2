/* findings-page.h: the findings of the whole trace, the costliest first. "found" tells that it has got some. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_FINDINGS_PAGE (weft_findings_page_get_type())
G_DECLARE_FINAL_TYPE(WeftFindingsPage, weft_findings_page, WEFT, FINDINGS_PAGE, GtkBox)

/* It starts to look as soon as its analyses have loaded, whether it shows or not. */
GtkWidget *weft_findings_page_new(WeftViewpoint *viewpoint);
