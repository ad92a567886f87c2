/* screen-size.h: how much room there is, for choosing defaults. */
#pragma once

#include <gtk/gtk.h>

/* Of the first monitor; huge if there is none. */
GdkRectangle weft_screen_get_size(void);

/* Rows are lower on a low screen. */
int weft_screen_get_row_height(void);

/* Whether it is larger than a small laptop's. */
gboolean weft_screen_is_roomy(void);
