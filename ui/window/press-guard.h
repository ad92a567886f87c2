/* press-guard.h: keeps popovers from opening while a mouse button is down. If one does and the pointer moves, GTK 4.8
 * takes the wrong widgets for pressed, and warns. One that a timer opens then is made harmless. */
#pragma once

#include <gtk/gtk.h>

/* Only the keys that zoom and pan are then heard during a drag, and the menus of texts open on release. Once, for
 * all windows. */
void weft_press_guard_start(void);
