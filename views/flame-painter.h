/* flame-painter.h: a flame graph with its root on top, a level a row. */
#pragma once

#include "description.h"
#include "flame-search.h"
#include "layout.h"

#define WEFT_NO_FRAME G_MAXUINT32

typedef struct {
    const WeftFlameGraph *graph;
    const WeftFlameMatches *matches; /* or NULL */
    WeftBox box;
    int row_height;
    guint32 first_level; /* at the top of the box */
    guint32 zoom;        /* this frame and its ancestors take the whole width */
} WeftFlameLayout;

/* Siblings of less than a pixel each are drawn as one grey box. */
void weft_paint_flames(WeftCanvas *canvas, const WeftFlameLayout *layout);

/* Where @frame is, also if that is above or below the box. It has no width if the zoom leaves it out. */
WeftBox weft_flame_layout_get_box(const WeftFlameLayout *self, guint32 frame);

/* The frame at a place, or WEFT_NO_FRAME. */
guint32 weft_flame_layout_hit(const WeftFlameLayout *self, double x, double y);

/* How many levels have something to draw. */
guint32 weft_flame_layout_count_levels(const WeftFlameLayout *self);

/* How to read the colours and widths of a difference; NULL for any other graph. */
const char *weft_flame_graph_get_legend(const WeftFlameGraph *graph);

WeftDescription *weft_describe_flame_frame(const WeftFlameGraph *graph, guint32 frame);
