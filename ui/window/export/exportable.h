/* exportable.h: the widgets that can say what they show as a recipe. */
#pragma once

#include "recipe.h"

#include <gtk/gtk.h>

/* Adds the widget's output, its range and its options; or nothing while it shows nothing. */
typedef void (*WeftRecipeFunc)(GtkWidget *widget, WeftRecipe *recipe);

void weft_widget_make_exportable(GtkWidget *widget, WeftRecipeKind kind, WeftRecipeFunc fill);

/* The views in @widget are of @viewpoint, which outlives them, and not of the window's own. */
void weft_widget_export_from(GtkWidget *widget, WeftViewpoint *viewpoint);

/* @widget or the nearest exportable one around it; or NULL. */
GtkWidget *weft_widget_find_exportable(GtkWidget *widget);

/* Of WeftRecipe: one for each view that shows under @root, after one for all sections if there are several. Sets
 * @current to the place of the one for @widget, or to 0. */
GPtrArray *weft_widget_dup_recipes(GtkWidget *root, WeftViewpoint *viewpoint, GtkWidget *widget, guint *current);
