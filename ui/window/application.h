/* application.h: one process, with one window. Each `weft TRACE` gets its own, in its own folder and environment. */
#pragma once

#include "document.h"

#include <adwaita.h>

#define WEFT_TYPE_APPLICATION (weft_application_get_type())
G_DECLARE_FINAL_TYPE(WeftApplication, weft_application, WEFT, APPLICATION, AdwApplication)

/* Activating it shows a window on @paths, which are NULL-terminated and may be none. They start loading at once,
 * while the toolkit is still getting ready. */
WeftApplication *weft_application_new(const char *const *paths);
