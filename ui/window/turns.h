/* turns.h: work on the main thread that never joins a turn of the main loop that is already long, so that input is read
 * between any two pieces. */
#pragma once

#include <glib-object.h>

/* A source of the main loop that calls @func once after any number of rings. Destroy and unref it as any other. */
GSource *weft_bell_new(GSourceFunc func, gpointer data);

/* From any thread. */
void weft_bell_ring(GSource *bell);

/* Calls @step with @object when the main loop has nothing more urgent than @priority, unless @object is gone by then.
 * It returns as a GSourceFunc does. */
void weft_take_turn(int priority, GCallback step, GObject *object);
