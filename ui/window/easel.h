/* easel.h: a widget that shows what a painter puts on a canvas, at the screen's scale and in the theme's palette.
 *
 * "paint" passes the WeftCanvas. The picture is kept until the easel is invalidated or resized. "resized" comes
 * before it. */
#pragma once

#include "canvas.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_EASEL (weft_easel_get_type())
G_DECLARE_FINAL_TYPE(WeftEasel, weft_easel, WEFT, EASEL, GtkWidget)

/* Calls @paint (owner, canvas). */
WeftEasel *weft_easel_new(GCallback paint, gpointer owner);
void weft_easel_invalidate(WeftEasel *self);

/* Those that easels near @widget paint with. */
WeftFonts *weft_widget_get_fonts(GtkWidget *widget);

const WeftPalette *weft_theme_get_palette(void);
GdkRGBA weft_colour_to_rgba(WeftColour colour, float alpha);

/* Takes all children from a widget that is being disposed. */
void weft_widget_unparent_children(GtkWidget *widget);
