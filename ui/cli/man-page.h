/* man-page.h: `weft __man-page`, which the build saves as weft.1. It is in English. */
#pragma once

#include <glib.h>

gboolean weft_man_page_print(GError **error);
