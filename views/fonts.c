#include "fonts.h"

#include "text.h"

#include <math.h>
#include <pango/pangocairo.h>

/* Latin letters need no shaping. Text with anything else is laid out whole, each time. */
#define N_LATIN 0x250
#define ELLIPSIS 0x2026

typedef struct {
    cairo_surface_t *mask; /* NULL until it is first needed */
    const guint8 *coverage;
    int stride;
    WeftBox ink_px; /* from the pen, on the baseline */
    int advance_px;
} Glyph;

typedef struct {
    PangoLayout *layout; /* in device pixels */
    int capital_px;
    Glyph glyphs[N_LATIN + 1];
} Face;

struct WeftFonts {
    int scale;
    Face faces[WEFT_N_FONTS];
    GString *line;
};

static PangoLayout *
create_layout(const char *family, WeftFont font, int scale)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();

    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);

    PangoLayout *layout = pango_layout_new(context);
    PangoFontDescription *description = pango_font_description_new();
    PangoAttrList *attributes = pango_attr_list_new();

    pango_font_description_set_family(description, family != NULL ? family : "Cantarell, Sans");
    pango_font_description_set_absolute_size(description, (font == WEFT_FONT_SMALL ? 11 : 12) * scale * PANGO_SCALE);
    pango_font_description_set_weight(description, font == WEFT_FONT_BOLD ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, description);
    pango_font_description_free(description);

    /* Figures line up in columns, and a whole line is as wide as its glyphs one by one. */
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum, kern off, liga off"));
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
    pango_layout_set_auto_dir(layout, FALSE);
    g_object_unref(context);
    return layout;
}

static void
shape_glyph(Face *face, gunichar c, Glyph *glyph)
{
    char text[6];
    PangoRectangle ink, logical;

    pango_layout_set_text(face->layout, text, g_unichar_to_utf8(c, text));
    pango_layout_get_pixel_extents(face->layout, &ink, &logical);

    /* Hinting may move an outline by part of a pixel. */
    ink = (PangoRectangle){ink.x - 1, ink.y - 1, ink.width + 2, ink.height + 2};
    glyph->mask = cairo_image_surface_create(CAIRO_FORMAT_A8, ink.width, ink.height);

    cairo_t *cr = cairo_create(glyph->mask);

    cairo_move_to(cr, -ink.x, -ink.y);
    pango_cairo_show_layout(cr, face->layout);
    cairo_destroy(cr);
    cairo_surface_flush(glyph->mask);
    glyph->coverage = cairo_image_surface_get_data(glyph->mask);
    glyph->stride = cairo_image_surface_get_stride(glyph->mask);
    glyph->ink_px =
        (WeftBox){ink.x, ink.y - PANGO_PIXELS(pango_layout_get_baseline(face->layout)), ink.width, ink.height};

    /* Some fonts' spaces round down to so little that figures and their units run together. */
    glyph->advance_px = c == ' ' ? MAX(logical.width, (face->capital_px + 1) / 3) : logical.width;
}

/* NULL for a character that is not kept. */
static const Glyph *
get_glyph(Face *face, gunichar c)
{
    if (c >= N_LATIN && c != ELLIPSIS)
        return NULL;

    Glyph *glyph = &face->glyphs[MIN(c, N_LATIN)];

    if (glyph->mask == NULL)
        shape_glyph(face, c, glyph);
    return glyph;
}

WeftFonts *
weft_fonts_new(const char *family, int scale)
{
    WeftFonts *self = g_new0(WeftFonts, 1);

    self->scale = scale;
    self->line = g_string_new(NULL);
    for (WeftFont font = 0; font < WEFT_N_FONTS; font++) {
        Face *face = &self->faces[font];

        face->layout = create_layout(family, font, scale);
        face->capital_px = -get_glyph(face, 'H')->ink_px.y - 1;
    }
    return self;
}

void
weft_fonts_free(WeftFonts *self)
{
    for (WeftFont font = 0; font < WEFT_N_FONTS; font++) {
        for (guint i = 0; i <= N_LATIN; i++)
            cairo_surface_destroy(self->faces[font].glyphs[i].mask);
        g_object_unref(self->faces[font].layout);
    }
    g_string_free(self->line, TRUE);
    g_free(self);
}

int
weft_fonts_get_scale(const WeftFonts *self)
{
    return self->scale;
}

/* Cuts @line to @room_px and returns its width, or -1 if it has characters that are not kept. */
static int
fit_glyphs(Face *face, GString *line, int room_px)
{
    int ellipsis_px = get_glyph(face, ELLIPSIS)->advance_px;
    int width_px = 0, cut_px = 0;
    gsize cut = 0;

    for (const char *at = line->str; *at != '\0'; at = g_utf8_next_char(at)) {
        const Glyph *glyph = get_glyph(face, g_utf8_get_char(at));

        if (glyph == NULL)
            return -1;
        if (width_px + ellipsis_px <= room_px) {
            cut = (gsize)(at - line->str);
            cut_px = width_px;
        }
        width_px += glyph->advance_px;
        if (width_px > room_px) {
            g_string_truncate(line, cut);
            if (cut == 0)
                return 0;
            g_string_append_unichar(line, ELLIPSIS);
            return cut_px + ellipsis_px;
        }
    }
    return width_px;
}

/* Leaves what is to be drawn in the line. If not @is_simple, it is in the face's layout too. */
static int
set_line(WeftFonts *self, Face *face, const char *text, int room_px, gboolean *is_simple)
{
    g_string_truncate(self->line, 0);
    weft_text_append_printable(self->line, text);

    int width_px = fit_glyphs(face, self->line, room_px);

    *is_simple = width_px >= 0;
    if (!*is_simple) {
        pango_layout_set_text(face->layout, self->line->str, -1);
        pango_layout_set_ellipsize(face->layout, PANGO_ELLIPSIZE_END);
        pango_layout_set_width(face->layout, room_px * PANGO_SCALE);
        pango_layout_get_pixel_size(face->layout, &width_px, NULL);
    }
    return width_px;
}

int
weft_fonts_measure(WeftFonts *self, WeftFont font, const char *text)
{
    gboolean is_simple;
    int width_px = set_line(self, &self->faces[font], text, G_MAXINT / PANGO_SCALE, &is_simple);

    pango_layout_set_width(self->faces[font].layout, -1);
    return (width_px + self->scale - 1) / self->scale;
}

static void
copy_glyph(WeftCanvas *canvas, const Glyph *glyph, int x_px, int baseline_px, WeftColour colour)
{
    WeftBox ink = {x_px + glyph->ink_px.x, baseline_px + glyph->ink_px.y, glyph->ink_px.width, glyph->ink_px.height};
    WeftBox box = weft_box_intersect(ink, canvas->clip_px);

    for (int y = box.y; y < box.y + box.height && box.width > 0; y++) {
        const guint8 *coverage = glyph->coverage + (gssize)(y - ink.y) * glyph->stride + (box.x - ink.x);
        guint32 *pixels = canvas->pixels + (gsize)y * canvas->stride + box.x;

        for (int x = 0; x < box.width; x++) {
            if (coverage[x] != 0)
                pixels[x] = weft_colour_mix(pixels[x], colour, coverage[x] + 1u) | 0xff000000u;
        }
    }
}

static void
show_layout(WeftCanvas *canvas, PangoLayout *layout, int x_px, int baseline_px, WeftColour colour)
{
    cairo_save(canvas->cr);
    cairo_scale(canvas->cr, 1.0 / canvas->scale, 1.0 / canvas->scale);
    cairo_move_to(canvas->cr, x_px, baseline_px);
    weft_canvas_use_colour(canvas, colour);
    pango_cairo_show_layout_line(canvas->cr, pango_layout_get_line_readonly(layout, 0));
    cairo_new_path(canvas->cr);
    cairo_restore(canvas->cr);
}

int
weft_canvas_draw_text(WeftCanvas *self, WeftBox box, WeftTextStyle style, const char *text)
{
    if (box.width <= 0 || *text == '\0')
        return 0;

    Face *face = &self->fonts->faces[style.font];
    WeftBox box_px = weft_box_scale(box, self->scale);
    gboolean is_simple;
    int width_px = set_line(self->fonts, face, text, box_px.width, &is_simple);
    int x_px = box_px.x + (int)lround((box_px.width - width_px) * style.alignment);
    int baseline_px = box_px.y + (box_px.height + face->capital_px) / 2;

    if (is_simple && self->pixels != NULL) {
        for (const char *at = self->fonts->line->str; *at != '\0'; at = g_utf8_next_char(at)) {
            const Glyph *glyph = get_glyph(face, g_utf8_get_char(at));

            copy_glyph(self, glyph, x_px, baseline_px, style.colour);
            x_px += glyph->advance_px;
        }
        weft_canvas_commit(self);
    } else {
        pango_layout_set_text(face->layout, self->fonts->line->str, -1);
        show_layout(self, face->layout, x_px, baseline_px, style.colour);
        pango_layout_set_width(face->layout, -1);
    }
    return (width_px + self->scale - 1) / self->scale;
}
