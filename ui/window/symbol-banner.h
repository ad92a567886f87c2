/* symbol-banner.h: names a binary whose symbols are lacking, and offers to locate it. Hidden while there is none. */
#pragma once

#include "document.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_SYMBOL_BANNER (weft_symbol_banner_get_type())
G_DECLARE_FINAL_TYPE(WeftSymbolBanner, weft_symbol_banner, WEFT, SYMBOL_BANNER, GtkBox)

/* @document has a scene. */
GtkWidget *weft_symbol_banner_new(WeftDocument *document);
