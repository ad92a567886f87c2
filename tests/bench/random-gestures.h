/* random-gestures.h: one thing that somebody might do to the window, drawn from its table of commands or from what
 * any keyboard and mouse can do. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *lines;   /* for xdotool, with a pause after each */
    const char *action; /* as the palette would run it; or NULL */
} WeftGesture;

WeftGesture *weft_gesture_new_random(GRand *random, int width, int height);
void weft_gesture_free(WeftGesture *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftGesture, weft_gesture_free)
