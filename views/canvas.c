#include "canvas.h"

#include "fonts.h"
#include "order.h"

#include <string.h>

#define OPAQUE 0xff000000u
#define HATCH_PERIOD 6
#define MAX_QUICK_COLUMN 128
#define FILL_LENGTH 16

typedef struct {
    WeftBox box;
    WeftColour colour;
} Patch;

WeftCanvas *
weft_canvas_new(cairo_surface_t *surface, int width, int height, const WeftPalette *palette, WeftFonts *fonts)
{
    WeftCanvas *self = g_new0(WeftCanvas, 1);
    int scale = weft_fonts_get_scale(fonts);

    cairo_surface_set_device_scale(surface, scale, scale);
    *self = (WeftCanvas){cairo_create(surface), palette, fonts, width, height, scale};
    if (cairo_surface_get_type(surface) == CAIRO_SURFACE_TYPE_IMAGE) {
        cairo_surface_flush(surface);
        self->pixels = (guint32 *)cairo_image_surface_get_data(surface);
        self->stride = (gsize)cairo_image_surface_get_stride(surface) / sizeof(guint32);
    }
    self->batch = g_array_new(FALSE, FALSE, sizeof(Patch));
    weft_canvas_unclip(self);
    weft_canvas_tint(self, (WeftBox){0, 0, width, height}, palette->background, 256);
    return self;
}

void
weft_canvas_free(WeftCanvas *self)
{
    cairo_surface_flush(cairo_get_target(self->cr));
    cairo_destroy(self->cr);
    g_array_unref(self->batch);
    g_free(self);
}

void
weft_canvas_unclip(WeftCanvas *self)
{
    self->clip_px = weft_box_scale((WeftBox){0, 0, self->width, self->height}, self->scale);
    cairo_reset_clip(self->cr);
}

void
weft_canvas_clip(WeftCanvas *self, WeftBox box)
{
    weft_canvas_unclip(self);
    self->clip_px = weft_box_intersect(self->clip_px, weft_box_scale(box, self->scale));
    cairo_rectangle(self->cr, box.x, box.y, box.width, box.height);
    cairo_clip(self->cr);
}

static void
use_colour(WeftCanvas *self, WeftColour colour, double alpha)
{
    cairo_set_source_rgba(self->cr, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
                          (colour & 0xff) / 255.0, alpha);
}

void
weft_canvas_use_colour(WeftCanvas *self, WeftColour colour)
{
    use_colour(self, colour, 1);
}

static guint32 *
get_pixel(const WeftCanvas *self, int x, int y)
{
    return self->pixels + (gsize)y * self->stride + x;
}

static void
write_hatch(WeftCanvas *self, WeftBox box, guint32 pixel)
{
    int period = HATCH_PERIOD * self->scale;

    for (int y = box.y; y < box.y + box.height; y++) {
        guint32 *line = get_pixel(self, box.x, y);

        for (int thickness = 0; thickness < self->scale; thickness++) {
            for (int x = period - 1 - (box.x + y + thickness) % period; x < box.width; x += period)
                line[x] = pixel;
        }
    }
}

static void
write_solid(WeftCanvas *self, WeftBox box, guint32 pixel)
{
    guint32 *first = get_pixel(self, box.x, box.y);
    gsize stride = self->stride, width = (gsize)box.width, height = (gsize)box.height;

    if (width < 8) {
        for (gsize x = 0; x < width; x++) {
            for (gsize y = 0; y < height; y++)
                first[y * stride + x] = pixel;
        }
        return;
    }
    for (gsize x = 0; x < width; x++)
        first[x] = pixel;
    for (gsize y = 1; y < height; y++)
        memcpy(first + y * stride, first, width * sizeof pixel);
}

void
weft_canvas_put(WeftCanvas *self, WeftBox box_px, WeftColour colour)
{
    WeftBox box = weft_box_intersect(box_px, self->clip_px);

    if (box.width <= 0 || box.height <= 0)
        return;
    if (self->pixels == NULL)
        g_array_append_vals(self->batch, &(Patch){box, colour}, 1);
    else if (colour & WEFT_HATCHED)
        write_hatch(self, box, colour | OPAQUE);
    else
        write_solid(self, box, colour | OPAQUE);
}

void
weft_canvas_put_column(WeftCanvas *self, int x_px, int y_px, const WeftStroke *strokes, guint n_strokes)
{
    int height_px = 0;
    WeftColour all = 0;

    for (guint i = 0; i < n_strokes; i++) {
        height_px += strokes[i].height_px;
        all |= strokes[i].colour;
    }
    if (self->pixels == NULL || (all & WEFT_HATCHED) != 0 || height_px > MAX_QUICK_COLUMN ||
        !weft_box_holds(self->clip_px, (WeftBox){x_px, y_px, 1, height_px})) {
        for (guint i = 0; i < n_strokes; y_px += strokes[i++].height_px)
            weft_canvas_put(self, (WeftBox){x_px, y_px, 1, strokes[i].height_px}, strokes[i].colour);
        return;
    }

    /* Heights differ from one pixel to the next, and a loop a stroke would mispredict each time it ends. So each
     * stroke fills a fixed length of a line, where the next overwrites its excess, and the line is then stood up. */
    guint32 line[MAX_QUICK_COLUMN + FILL_LENGTH], *end = line, *pixel = get_pixel(self, x_px, y_px);
    gsize stride = self->stride;

    for (guint i = 0; i < n_strokes; end += strokes[i++].height_px) {
        for (int done = 0; done == 0 || done < strokes[i].height_px; done += FILL_LENGTH) {
            for (int y = 0; y < FILL_LENGTH; y++)
                end[done + y] = strokes[i].colour | OPAQUE;
        }
    }
    for (int y = 0; y < height_px; y++, pixel += stride)
        *pixel = line[y];
}

/* Brings together those of one colour, and among them those that can be joined side by side. */
static int
compare_patches(gconstpointer a, gconstpointer b)
{
    const Patch *one = a, *other = b;

    if (one->colour != other->colour)
        return WEFT_COMPARE(one->colour, other->colour);
    if (one->box.y != other->box.y)
        return one->box.y - other->box.y;
    return one->box.height != other->box.height ? one->box.height - other->box.height : one->box.x - other->box.x;
}

static void
hatch_path(cairo_t *cr)
{
    double left, top, right, bottom;

    cairo_save(cr);
    cairo_path_extents(cr, &left, &top, &right, &bottom);
    cairo_clip(cr);
    for (int sum = (int)(left + top) / HATCH_PERIOD * HATCH_PERIOD; sum < right + bottom; sum += HATCH_PERIOD) {
        cairo_move_to(cr, sum - top, top);
        cairo_line_to(cr, sum - bottom, bottom);
    }
    cairo_set_line_width(cr, 0.8);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void
draw_batch(WeftCanvas *self)
{
    g_array_sort(self->batch, compare_patches);

    const Patch *patches = (const Patch *)self->batch->data;
    double unit = 1.0 / self->scale;

    for (guint i = 0, n = self->batch->len; i < n;) {
        Patch joined = patches[i++];

        for (; i < n && patches[i].colour == joined.colour && patches[i].box.y == joined.box.y &&
               patches[i].box.height == joined.box.height && patches[i].box.x == joined.box.x + joined.box.width;
             i++)
            joined.box.width += patches[i].box.width;
        cairo_rectangle(self->cr, joined.box.x * unit, joined.box.y * unit, joined.box.width * unit,
                        joined.box.height * unit);
        if (i < n && patches[i].colour == joined.colour)
            continue;
        weft_canvas_use_colour(self, joined.colour);
        if (joined.colour & WEFT_HATCHED)
            hatch_path(self->cr);
        else
            cairo_fill(self->cr);
    }
    g_array_set_size(self->batch, 0);
}

void
weft_canvas_commit(WeftCanvas *self)
{
    if (self->pixels != NULL)
        cairo_surface_mark_dirty(cairo_get_target(self->cr));
    else
        draw_batch(self);
}

void
weft_canvas_fill(WeftCanvas *self, WeftBox box, WeftColour colour)
{
    weft_canvas_put(self, weft_box_scale(box, self->scale), colour);
    weft_canvas_commit(self);
}

void
weft_canvas_tint(WeftCanvas *self, WeftBox box, WeftColour colour, guint opacity)
{
    if (box.width <= 0 || box.height <= 0)
        return;
    if (self->pixels == NULL || box.width > 2) {
        use_colour(self, colour, opacity / 256.0);
        cairo_rectangle(self->cr, box.x, box.y, box.width, box.height);
        cairo_fill(self->cr);
        return;
    }

    /* Cairo is quick with areas and slow with thin lines. */
    WeftBox box_px = weft_box_intersect(weft_box_scale(box, self->scale), self->clip_px);

    for (int y = box_px.y; y < box_px.y + box_px.height; y++) {
        for (int x = box_px.x; x < box_px.x + box_px.width; x++)
            *get_pixel(self, x, y) = weft_colour_mix(*get_pixel(self, x, y), colour, opacity) | OPAQUE;
    }
    weft_canvas_commit(self);
}

void
weft_canvas_fill_rounded(WeftCanvas *self, WeftBox box, double radius, WeftColour colour)
{
    double left = box.x + radius, right = box.x + box.width - radius;
    double top = box.y + radius, bottom = box.y + box.height - radius;

    cairo_new_sub_path(self->cr);
    cairo_arc(self->cr, right, top, radius, -G_PI_2, 0);
    cairo_arc(self->cr, right, bottom, radius, 0, G_PI_2);
    cairo_arc(self->cr, left, bottom, radius, G_PI_2, G_PI);
    cairo_arc(self->cr, left, top, radius, G_PI, 3 * G_PI_2);
    weft_canvas_use_colour(self, colour);
    cairo_fill(self->cr);
}

void
weft_canvas_draw_chevron(WeftCanvas *self, double x, double y, int dx, int dy, WeftColour colour)
{
    const double reach = 1.6, spread = 3.2;

    cairo_move_to(self->cr, x - dx * reach - dy * spread, y - dy * reach - dx * spread);
    cairo_line_to(self->cr, x + dx * reach, y + dy * reach);
    cairo_line_to(self->cr, x - dx * reach + dy * spread, y - dy * reach + dx * spread);
    cairo_set_line_width(self->cr, 1.3);
    weft_canvas_use_colour(self, colour);
    cairo_stroke(self->cr);
}
