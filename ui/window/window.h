/* window.h: one document at a time: its workbench, or a page that says why there is none. */
#pragma once

#include "viewpoint.h"

#include <adwaita.h>

#define WEFT_TYPE_WINDOW (weft_window_get_type())
G_DECLARE_FINAL_TYPE(WeftWindow, weft_window, WEFT, WINDOW, AdwApplicationWindow)

WeftWindow *weft_window_new(GtkApplication *application, WeftLibrary *library);

/* NULL goes back to the welcome page. */
void weft_window_set_document(WeftWindow *self, WeftDocument *document);

/* Replaces the document. XML files among @paths are added to the library, and the rest, if any, are opened as traces.
 */
void weft_window_open(WeftWindow *self, const char *const *paths);

/* NULL unless the workbench shows. */
WeftViewpoint *weft_window_get_viewpoint(WeftWindow *self);
