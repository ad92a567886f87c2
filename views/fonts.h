/* fonts.h: one line of text on a canvas. A frame has thousands, so common glyphs are shaped once and then copied. */
#pragma once

#include "canvas.h"

typedef enum {
    WEFT_FONT_NORMAL,
    WEFT_FONT_SMALL,
    WEFT_FONT_BOLD,
    WEFT_N_FONTS,
} WeftFont;

typedef struct {
    WeftFont font;
    WeftColour colour;
    double alignment; /* 0 for left, 0.5 for centre, 1 for right */
} WeftTextStyle;

/* @family may be NULL. The fonts serve canvases of one scale, on the thread that made them. */
WeftFonts *weft_fonts_new(const char *family, int scale);
void weft_fonts_free(WeftFonts *self);
int weft_fonts_get_scale(const WeftFonts *self);

/* Text may be any bytes: it is made printable. */
int weft_fonts_measure(WeftFonts *self, WeftFont font, const char *text);

/* Centres @text between the top and bottom of @box, cut short with an ellipsis if need be. Returns its width. */
int weft_canvas_draw_text(WeftCanvas *self, WeftBox box, WeftTextStyle style, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftFonts, weft_fonts_free)
