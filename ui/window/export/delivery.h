/* delivery.h: takes what a recipe makes to a file or the clipboard, under a toast with its progress and Cancel. */
#pragma once

#include "recipe.h"

#include <adwaita.h>

#define WEFT_MAX_COPIED_ROWS 100000

/* @path is NULL for the clipboard. It is cancelled if @toasts goes. */
void weft_deliver(AdwToastOverlay *toasts, const WeftRecipe *recipe, const WeftExportStyle *style, const char *path);

/* Puts the recipe's command on the clipboard. */
void weft_deliver_line(AdwToastOverlay *toasts, const WeftRecipe *recipe, const WeftExportStyle *style);
