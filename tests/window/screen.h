/* screen.h: a virtual X server, with settings that are nobody's, for this process and its children. */
#pragma once

#include <glib.h>

typedef struct WeftScreen WeftScreen;

/* Sets the environment, so it comes before GTK and any thread. The server ends when the process does. */
WeftScreen *weft_screen_new(int width, int height);
void weft_screen_free(WeftScreen *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftScreen, weft_screen_free)
