/* compare-page.h: any table of two runs, or their flame graph, with the differences. It is only built while it shows.
 */
#pragma once

#include "run-pair.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_COMPARE_PAGE (weft_compare_page_get_type())
G_DECLARE_FINAL_TYPE(WeftComparePage, weft_compare_page, WEFT, COMPARE_PAGE, GtkBox)

/* @pair has both viewpoints. */
GtkWidget *weft_compare_page_new(WeftRunPair *pair);
