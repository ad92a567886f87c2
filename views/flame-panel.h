/* flame-panel.h: a flame graph as a part of a picture, with what its output's settings ask for. */
#pragma once

#include "canvas.h"
#include "scene.h"

/* Of the body, with room for every level. */
int weft_flame_panel_get_height(const WeftView *view, int width);

/* The settings of any view, in words; of a flame graph, also how much of it matched. */
char *weft_view_dup_caption(const WeftView *view);

/* What the user should know of a body of that size, or NULL. */
char *weft_flame_panel_dup_warning(const WeftView *view, int width, int height);

void weft_paint_flame_panel(WeftCanvas *canvas, WeftBox box, const WeftView *view);
