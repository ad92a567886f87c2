/* application.h: one process, with one window. Each `weft TRACE` gets its own, in its own folder and environment. */
#pragma once

#include "document.h"

#include <adwaita.h>

#define WEFT_TYPE_APPLICATION (weft_application_get_type())
G_DECLARE_FINAL_TYPE(WeftApplication, weft_application, WEFT, APPLICATION, AdwApplication)

/* As weft_application_prepare() on a new one. */
WeftApplication *weft_application_new(const char *const *arguments);

/* Activating it will show a window on @arguments, which are NULL-terminated: traces, XML files, --xml=FILE,
 * --symbols=PATH, --sysroot=FOLDER and --any-trace. They start loading at once, while the toolkit is still getting
 * ready. */
void weft_application_prepare(WeftApplication *self, const char *const *arguments);
