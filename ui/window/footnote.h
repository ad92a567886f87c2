/* footnote.h: a line under a table or a plot that says why it shows less, or more, than one would expect. */
#pragma once

#include "filters/output-filter.h"

#include <gtk/gtk.h>

GtkLabel *weft_footnote_new(void);

/* With NULL it takes no room. @text need not be printable. */
void weft_footnote_set(GtkLabel *footnote, const char *text);

/* After what it says already. @warnings is NULL-terminated. */
void weft_footnote_add_warnings(GtkLabel *footnote, const char *const *warnings);

/* Says that the filter was left out if @misfit has an error, and else takes no room. */
void weft_footnote_set_misfit(GtkLabel *footnote, const WeftFilter *filter, const WeftMisfit *misfit);
