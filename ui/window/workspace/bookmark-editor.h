/* bookmark-editor.h: a popover for the name and the note of one bookmark. What is typed is kept at once. */
#pragma once

#include "keeper.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_BOOKMARK_EDITOR (weft_bookmark_editor_get_type())
G_DECLARE_FINAL_TYPE(WeftBookmarkEditor, weft_bookmark_editor, WEFT, BOOKMARK_EDITOR, GtkPopover)

WeftBookmarkEditor *weft_bookmark_editor_new(WeftKeeper *keeper);

/* Pops up, under the heading @when. */
void weft_bookmark_editor_edit(WeftBookmarkEditor *self, WeftNode *bookmark, const char *when);
