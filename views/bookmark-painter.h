/* bookmark-painter.h: a workspace's bookmarks, as flags in a lane under the ruler and as marks on the overview. */
#pragma once

#include "layout.h"
#include "node.h"

#define WEFT_BOOKMARK_LANE_HEIGHT 18
#define WEFT_BOOKMARK_COLOUR 0xc88800 /* it reads on light and on dark */

/* Of WeftBox: the flag of each of @bookmarks; of no width where it is out of sight. */
GArray *weft_bookmarks_dup_flags(const WeftNode *bookmarks, const WeftStrip *strip, WeftFonts *fonts);

void weft_paint_bookmarks(WeftCanvas *canvas, const WeftStrip *strip, const WeftNode *bookmarks);
void weft_paint_overview_bookmarks(WeftCanvas *canvas, const WeftStrip *strip, const WeftNode *bookmarks);
