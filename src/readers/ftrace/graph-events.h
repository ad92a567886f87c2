/* graph-events.h: writes function_graph's lines as events. Where lines do not name their task, those that mark a
 * switch tell who ran before and after. */
#pragma once

#include "graph-line.h"
#include "text-events.h"

typedef struct WeftGraphEvents WeftGraphEvents;

WeftGraphEvents *weft_graph_events_new(WeftTextEvents *out);
void weft_graph_events_free(WeftGraphEvents *self);

void weft_graph_events_add(WeftGraphEvents *self, WeftGraphLine *line);

/* Returns whether times had to be made up. */
gboolean weft_graph_events_finish(WeftGraphEvents *self);
