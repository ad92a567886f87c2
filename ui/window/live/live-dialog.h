/* live-dialog.h: asks for the address of a live session, and opens that through "win.open-paths". */
#pragma once

#include <gtk/gtk.h>

void weft_live_dialog_present(GtkWindow *window);
