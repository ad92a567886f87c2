/* bookmark-list.h: the bookmarks with their notes, to go to and to edit. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_BOOKMARK_LIST (weft_bookmark_list_get_type())
G_DECLARE_FINAL_TYPE(WeftBookmarkList, weft_bookmark_list, WEFT, BOOKMARK_LIST, GtkBox)

GtkWidget *weft_bookmark_list_new(WeftViewpoint *viewpoint);
