/* manager.h: a dialog that lists the XML files in use, to add, remove, switch and edit them. */
#pragma once

#include "library.h"

#include <adwaita.h>

#define WEFT_TYPE_MANAGER (weft_manager_get_type())
G_DECLARE_FINAL_TYPE(WeftManager, weft_manager, WEFT, MANAGER, AdwWindow)

/* It closes to activate the win.edit-analysis, win.new-analysis and win.add-analysis actions of @parent. */
GtkWindow *weft_manager_new(GtkWindow *parent, WeftLibrary *library);
