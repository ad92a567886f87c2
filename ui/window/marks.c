#include "marks.h"

#include "easel.h"

#define OUTLINE 2

static void
fill(GtkSnapshot *snapshot, WeftBox box, WeftBox clip, WeftColour colour, float alpha)
{
    GdkRGBA rgba = weft_colour_to_rgba(colour, alpha);

    box = weft_box_intersect(box, clip);
    if (box.width > 0 && box.height > 0)
        gtk_snapshot_append_color(snapshot, &rgba,
                                  &GRAPHENE_RECT_INIT((float)box.x, (float)box.y, (float)box.width, (float)box.height));
}

static void
mark_range(GtkSnapshot *snapshot, const WeftStrip *strip, WeftRange range, WeftColour colour)
{
    WeftBox plot = weft_strip_get_plot(strip);
    int left = weft_strip_get_x(strip, range.start_ns), right = weft_strip_get_x(strip, range.end_ns);

    plot.width++;
    fill(snapshot, (WeftBox){left, plot.y, right - left, plot.height}, plot, colour, 0.1f);
    fill(snapshot, (WeftBox){left, plot.y, 1, plot.height}, plot, colour, 1);
    fill(snapshot, (WeftBox){right, plot.y, 1, plot.height}, plot, colour, 1);
}

void
weft_snapshot_marks(GtkSnapshot *snapshot, GtkWidget *widget, WeftViewpoint *viewpoint)
{
    const WeftViewState *state = weft_viewpoint_get_state(viewpoint);
    const WeftPalette *palette = weft_theme_get_palette();
    WeftStrip strip = weft_viewpoint_get_strip(viewpoint, gtk_widget_get_width(widget), gtk_widget_get_height(widget));
    WeftBox plot = weft_strip_get_plot(&strip);

    if (state->has_pointer)
        fill(snapshot, (WeftBox){plot.x + (int)lround(state->pointer * plot.width), plot.y, 1, plot.height}, plot,
             palette->text, 0.25f);
    if (state->model.has_selection)
        mark_range(snapshot, &strip, state->model.selection, palette->accent);
    if (!weft_range_is_empty(state->zoom_band))
        mark_range(snapshot, &strip, state->zoom_band, palette->text);
}

void
weft_snapshot_outline(GtkSnapshot *snapshot, const WeftStrip *strip, WeftBox band, WeftRange range)
{
    WeftBox plot = weft_strip_get_plot(strip);
    WeftColour colour = weft_theme_get_palette()->text;
    int left = weft_strip_get_x(strip, range.start_ns), right = MAX(weft_strip_get_x(strip, range.end_ns), left + 1);
    WeftBox box = {left - OUTLINE, band.y - OUTLINE, right - left + 2 * OUTLINE, band.height + 2 * OUTLINE};

    fill(snapshot, (WeftBox){box.x, box.y, box.width, OUTLINE}, plot, colour, 1);
    fill(snapshot, (WeftBox){box.x, band.y + band.height, box.width, OUTLINE}, plot, colour, 1);
    fill(snapshot, (WeftBox){box.x, box.y, OUTLINE, box.height}, plot, colour, 1);
    fill(snapshot, (WeftBox){right, box.y, OUTLINE, box.height}, plot, colour, 1);
}
