/* palette.h: the colour and the shape of everything that is painted, in light and in dark. */
#pragma once

#include "attribute.h"

typedef guint32 WeftColour; /* 0xRRGGBB */

/* Shapes tell states apart where colours cannot. */
typedef enum {
    WEFT_SHAPE_NONE,
    WEFT_SHAPE_FULL,
    WEFT_SHAPE_NOTCH_ABOVE,
    WEFT_SHAPE_NOTCH_BELOW,
    WEFT_SHAPE_HALF,
    WEFT_SHAPE_HOLLOW_HALF,
    WEFT_SHAPE_THIRD,
    WEFT_SHAPE_LINE,
    WEFT_SHAPE_HATCH,
} WeftShape;

#define WEFT_N_HOLDER_COLOURS 12
#define WEFT_N_SERIES_COLOURS 9

typedef struct {
    WeftColour background;
    WeftColour panel; /* behind headings */
    WeftColour text;
    WeftColour dim_text;
    WeftColour border;
    WeftColour grid;
    WeftColour accent;
    WeftColour loss;
    WeftColour looks[WEFT_N_LOOKS];
    WeftColour holders[WEFT_N_HOLDER_COLOURS];
    WeftColour series[WEFT_N_SERIES_COLOURS];
} WeftPalette;

const WeftPalette *weft_palette_get(gboolean is_dark);
WeftColour weft_palette_get_holder(const WeftPalette *self, guint32 colour_key);

WeftShape weft_look_get_shape(WeftLook look);

/* Whether nothing is known to happen in it. */
gboolean weft_look_is_quiet(WeftLook look);

/* Black or white, whichever reads better on @colour. */
WeftColour weft_colour_get_ink(WeftColour colour);

/* @over laid on @under; @opacity runs from 0 to 256. */
static inline WeftColour
weft_colour_mix(WeftColour under, WeftColour over, guint opacity)
{
    guint32 red_blue = (under & 0xff00ff) * (256 - opacity) + (over & 0xff00ff) * opacity;
    guint32 green = (under & 0xff00) * (256 - opacity) + (over & 0xff00) * opacity;

    return (red_blue >> 8 & 0xff00ff) | (green >> 8 & 0xff00);
}
