/* held-keys.h: W and S zoom, and A and D pan, smoothly for as long as they are down. They go by their place on the
 * keyboard, whatever its layout. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

void weft_held_keys_attach(GtkWidget *widget, WeftViewpoint *viewpoint);

/* Whether the key with this @code is one of them. */
gboolean weft_held_keys_use(guint code, GdkModifierType modifiers);
