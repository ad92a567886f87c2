/* shortcuts.h: a window that lists what the keys and the mouse do, all on one page. */
#pragma once

#include <gtk/gtk.h>

void weft_shortcuts_present(GtkWindow *parent);
