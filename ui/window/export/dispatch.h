/* dispatch.h: takes what recipes make to files and to the clipboard. Each that takes a while gets a bar with its
 * progress and Cancel, and one that ends with warnings keeps its bar for them. All are cancelled when it goes. */
#pragma once

#include "recipe.h"

#include <gtk/gtk.h>

#define WEFT_MAX_COPIED_ROWS 100000

#define WEFT_TYPE_DISPATCH (weft_dispatch_get_type())
G_DECLARE_FINAL_TYPE(WeftDispatch, weft_dispatch, WEFT, DISPATCH, GtkBox)

WeftDispatch *weft_dispatch_new(WeftViewpoint *viewpoint);

/* @path is NULL for the clipboard. */
void weft_dispatch_send(WeftDispatch *self, const WeftRecipe *recipe, const WeftExportStyle *style, const char *path);

/* Puts the recipe's command on the clipboard. */
void weft_dispatch_copy_line(WeftDispatch *self, const WeftRecipe *recipe, const WeftExportStyle *style);
