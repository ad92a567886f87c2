/* screen.h: a virtual X server, with settings that are nobody's, for this process and its children. */
#pragma once

#include <glib.h>

typedef struct WeftScreen WeftScreen;

/* Sets the environment, so it comes before GTK and any thread. */
WeftScreen *weft_screen_new(int width, int height);

/* The server lasts until the process ends, since Xlib exits when it loses one. */
void weft_screen_free(WeftScreen *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftScreen, weft_screen_free)
