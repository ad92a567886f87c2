/* flame-view.h: a flame graph to zoom, scroll and step through. One of its frames is current.
 *
 * "moved" tells that the current frame has changed, and "chosen" that the user did it. "menu" passes the x and y at
 * which one is wanted for it. */
#pragma once

#include "flame-painter.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_FLAME_VIEW (weft_flame_view_get_type())
G_DECLARE_FINAL_TYPE(WeftFlameView, weft_flame_view, WEFT, FLAME_VIEW, GtkWidget)

WeftFlameView *weft_flame_view_new(void);

/* Takes @graph and @matches, which may be NULL. The zoom and the current frame keep their paths as far as they can. */
void weft_flame_view_take(WeftFlameView *self, WeftFlameGraph *graph, WeftFlameMatches *matches);

/* Shows @text in place of the graph, until the next one. */
void weft_flame_view_set_message(WeftFlameView *self, const char *text);

/* NULL while it shows none. */
WeftFlameGraph *weft_flame_view_get_graph(WeftFlameView *self);
WeftFlameLayout weft_flame_view_get_layout(WeftFlameView *self);
guint32 weft_flame_view_get_current(WeftFlameView *self);

/* How much taller it would have to be to show every level. */
int weft_flame_view_get_lacking_height(WeftFlameView *self);

/* To the next (@direction 1) or the previous (-1) match, going round. */
void weft_flame_view_go_to_match(WeftFlameView *self, int direction);
