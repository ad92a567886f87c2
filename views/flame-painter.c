#include "flame-painter.h"

#include "flame-difference.h"
#include "fonts.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

#define MIN_WIDTH_FOR_GAP 4
#define MIN_WIDTH_FOR_NAME 22
#define MIN_WIDTH_FOR_FIGURES 110 /* beyond the name */
#define PADDING 4
#define FADING 176 /* of what does not match, out of 256 */
#define ANCESTOR_FADING 128
#define FULL_TINT 150 /* of a frame that one side lacks */

static int
get_x(const WeftFlameLayout *self, gint64 offset)
{
    const WeftFlameFrame *zoom = &self->graph->frames[self->zoom];
    double share = (double)(offset - zoom->offset) / (double)MAX(zoom->total, 1);

    return self->box.x + (int)lround(CLAMP(share, 0, 1) * self->box.width);
}

static WeftBox
get_box(const WeftFlameLayout *self, guint32 depth, gint64 offset, gint64 weight)
{
    int left = get_x(self, offset), right = get_x(self, offset + MIN(weight, G_MAXINT64 - offset));

    return (WeftBox){left, self->box.y + ((int)depth - (int)self->first_level) * self->row_height, right - left,
                     self->row_height};
}

WeftBox
weft_flame_layout_get_box(const WeftFlameLayout *self, guint32 frame)
{
    const WeftFlameFrame *about = &self->graph->frames[frame];

    return get_box(self, about->depth, about->offset, about->total);
}

static gboolean
is_narrow(const WeftFlameLayout *self, guint32 frame)
{
    return (double)self->graph->frames[frame].total * self->box.width < (double)self->graph->frames[self->zoom].total;
}

/* Its width says how much there is of a frame, so the depth of its colour only says what part of that has changed. */
static WeftColour
get_colour_of_change(const WeftPalette *palette, const WeftFlameGraph *graph, guint32 frame)
{
    gint64 difference = weft_flame_difference_get(graph, frame);
    gint64 larger = graph->halves[frame][difference > 0 ? WEFT_AFTER : WEFT_BEFORE].total;

    if (difference == 0)
        return palette->border;
    return weft_colour_mix(palette->border, difference > 0 ? palette->loss : palette->accent,
                           (guint)(FULL_TINT * sqrt(fabs((double)difference) / (double)larger)));
}

static WeftColour
get_colour(const WeftPalette *palette, const WeftFlameGraph *graph, guint32 frame)
{
    const WeftFlameLabel *label = weft_flame_graph_get_label(graph, frame);

    if (graph->halves != NULL)
        return get_colour_of_change(palette, graph, frame);
    if (label->kind == WEFT_FLAME_FUNCTION)
        return weft_palette_get_holder(palette, g_str_hash(label->name));
    return label->kind == WEFT_FLAME_KERNEL ? palette->looks[label->look] : palette->border;
}

static void
paint_box(WeftCanvas *canvas, WeftBox box, WeftColour colour)
{
    weft_canvas_put(
        canvas,
        weft_box_scale((WeftBox){box.x, box.y, box.width - (box.width >= MIN_WIDTH_FOR_GAP), box.height - 1},
                       canvas->scale),
        colour);
}

static WeftColour
get_frame_colour(const WeftPalette *palette, const WeftFlameLayout *layout, guint32 frame)
{
    WeftColour colour = get_colour(palette, layout->graph, frame);

    if (layout->matches != NULL)
        return weft_flame_matches_has(layout->matches, frame) ? palette->series[2]
                                                              : weft_colour_mix(colour, palette->background, FADING);
    return frame < layout->zoom ? weft_colour_mix(colour, palette->background, ANCESTOR_FADING) : colour;
}

static char *
dup_figures(const WeftFlameGraph *graph, guint32 frame)
{
    if (graph->halves != NULL)
        return weft_flame_difference_describe(graph, frame);

    g_autofree char *weight = weft_flame_graph_format_weight(graph, graph->frames[frame].total);
    g_autofree char *share = weft_format_share(weft_flame_graph_get_share(graph, graph->frames[frame].total));

    return g_strconcat(weight, "  ", share, NULL);
}

static void
paint_caption(WeftCanvas *canvas, const WeftFlameLayout *layout, guint32 frame)
{
    const WeftFlameGraph *graph = layout->graph;
    WeftBox box = weft_flame_layout_get_box(layout, frame);
    WeftBox room = {box.x + PADDING, box.y, box.width - PADDING - 3, box.height - 1};
    WeftColour colour = get_frame_colour(canvas->palette, layout, frame);
    WeftTextStyle style = {WEFT_FONT_SMALL, weft_colour_get_ink(colour)};
    int used = weft_canvas_draw_text(canvas, room, style, weft_flame_graph_get_label(graph, frame)->name);

    if (room.width - used < MIN_WIDTH_FOR_FIGURES)
        return;

    g_autofree char *figures = dup_figures(graph, frame);

    used += 2 * PADDING;
    style.colour = weft_colour_mix(colour, style.colour, 200);
    weft_canvas_draw_text(canvas, (WeftBox){room.x + used, room.y, room.width - used, room.height}, style, figures);
}

/* @frame and its later siblings. */
static void
paint_narrow_frames(WeftCanvas *canvas, const WeftFlameLayout *layout, guint32 frame)
{
    const WeftFlameFrame *first = &layout->graph->frames[frame], *parent = &layout->graph->frames[first->parent];
    WeftColour colour = canvas->palette->border;

    if (layout->matches != NULL && weft_flame_matches_has_any(layout->matches, frame, parent->end))
        colour = weft_colour_mix(colour, canvas->palette->series[2], 128);
    paint_box(
        canvas,
        get_box(layout, first->depth, first->offset, parent->total - parent->own - (first->offset - parent->offset)),
        colour);
}

static void
paint_frame(WeftCanvas *canvas, const WeftFlameLayout *layout, guint32 frame, GArray *captioned)
{
    WeftBox box = weft_flame_layout_get_box(layout, frame);

    paint_box(canvas, box, get_frame_colour(canvas->palette, layout, frame));
    if (box.width >= MIN_WIDTH_FOR_NAME)
        g_array_append_val(captioned, frame);
}

void
weft_paint_flames(WeftCanvas *canvas, const WeftFlameLayout *layout)
{
    const WeftFlameFrame *frames = layout->graph->frames;
    guint32 end_level =
        layout->first_level + (guint32)((layout->box.height + layout->row_height - 1) / layout->row_height);
    g_autoptr(GArray) captioned = g_array_new(FALSE, FALSE, sizeof(guint32));

    if (frames[WEFT_FLAME_ROOT].total == 0) {
        weft_canvas_draw_text(canvas, layout->box, (WeftTextStyle){WEFT_FONT_NORMAL, canvas->palette->dim_text, 0.5},
                              _("Nothing in this range"));
        return;
    }
    weft_canvas_clip(canvas, layout->box);
    for (guint32 i = layout->zoom; i != WEFT_FLAME_ROOT && frames[i].depth > layout->first_level;) {
        i = frames[i].parent;
        if (frames[i].depth < end_level)
            paint_frame(canvas, layout, i, captioned);
    }
    for (guint32 i = layout->zoom; i < frames[layout->zoom].end;) {
        gboolean is_in_sight = frames[i].depth >= layout->first_level;

        if (frames[i].depth >= end_level) {
            i = frames[frames[i].parent].end;
        } else if (is_narrow(layout, i)) {
            if (is_in_sight)
                paint_narrow_frames(canvas, layout, i);
            i = frames[frames[i].parent].end;
        } else {
            if (is_in_sight)
                paint_frame(canvas, layout, i, captioned);
            i++;
        }
    }
    weft_canvas_commit(canvas);
    for (guint i = 0; i < captioned->len; i++)
        paint_caption(canvas, layout, g_array_index(captioned, guint32, i));
    weft_canvas_unclip(canvas);
}

guint32
weft_flame_layout_hit(const WeftFlameLayout *self, double x, double y)
{
    const WeftFlameFrame *frames = self->graph->frames;

    if (!weft_box_contains(self->box, x, y) || frames[WEFT_FLAME_ROOT].total == 0)
        return WEFT_NO_FRAME;

    guint32 level = self->first_level + (guint32)((y - self->box.y) / self->row_height), frame = self->zoom;

    while (frames[frame].depth > level)
        frame = frames[frame].parent;
    while (frames[frame].depth < level) {
        guint32 child = frame + 1;

        if (is_narrow(self, frame))
            return WEFT_NO_FRAME;
        for (; child < frames[frame].end; child = frames[child].end) {
            WeftBox box = weft_flame_layout_get_box(self, child);

            if (x < box.x + box.width)
                break;
        }
        if (child == frames[frame].end)
            return WEFT_NO_FRAME;
        frame = child;
    }
    return frame;
}

guint32
weft_flame_layout_count_levels(const WeftFlameLayout *self)
{
    const WeftFlameFrame *frames = self->graph->frames;
    guint32 deepest = 0;

    for (guint32 i = self->zoom; i < frames[self->zoom].end;
         i = is_narrow(self, i) ? frames[frames[i].parent].end : i + 1)
        deepest = MAX(deepest, frames[i].depth);
    return deepest + 1;
}

static char *
format_part(const WeftFlameGraph *graph, gint64 weight)
{
    g_autofree char *amount = weft_flame_graph_format_weight(graph, weight);
    g_autofree char *share = weft_format_share(weft_flame_graph_get_share(graph, weight));

    return g_strdup_printf("%s (%s)", amount, share);
}

/* Takes both. */
static char *
join_sides(char *before, char *after)
{
    char *both = g_strconcat(before, " → ", after, NULL);

    g_free(before);
    g_free(after);
    return both;
}

static WeftDescription *
describe_change(const WeftFlameGraph *graph, guint32 frame)
{
    const WeftFlameHalf *before = &graph->halves[frame][WEFT_BEFORE], *after = &graph->halves[frame][WEFT_AFTER];
    const WeftFlameLabel *label = weft_flame_graph_get_label(graph, frame);
    WeftDescription *self =
        weft_description_new(weft_text_dup_printable(label->name), weft_flame_difference_describe(graph, frame));

    weft_facts_add(self->facts, (WeftFact){_("Before"), weft_flame_graph_format_weight(graph, before->total)});
    weft_facts_add(self->facts, (WeftFact){_("After"), weft_flame_graph_format_weight(graph, after->total)});
    if (!graph->is_bottom_up && label->kind != WEFT_FLAME_GROUP)
        weft_facts_add(self->facts,
                       (WeftFact){_("Self"), join_sides(weft_flame_graph_format_weight(graph, before->own),
                                                        weft_flame_graph_format_weight(graph, after->own))});
    if (graph->frames[frame].n_calls > 0)
        weft_facts_add(self->facts, (WeftFact){_("Calls"), join_sides(weft_format_count((guint64)before->n_calls),
                                                                      weft_format_count((guint64)after->n_calls))});
    return self;
}

static WeftDescription *
describe_weight(const WeftFlameGraph *graph, guint32 frame)
{
    const WeftFlameFrame *about = &graph->frames[frame];
    const WeftFlameLabel *label = weft_flame_graph_get_label(graph, frame);
    WeftDescription *self =
        weft_description_new(weft_text_dup_printable(label->name), format_part(graph, about->total));

    if (!graph->is_bottom_up && label->kind != WEFT_FLAME_GROUP)
        weft_facts_add(self->facts, (WeftFact){_("Self"), format_part(graph, about->own)});
    if (about->n_calls > 0) {
        weft_facts_add(self->facts, (WeftFact){_("Calls"), weft_format_count((guint64)about->n_calls)});
        weft_facts_add(self->facts,
                       (WeftFact){_("Per call"), weft_flame_graph_format_weight(graph, about->total / about->n_calls)});
    }
    return self;
}

WeftDescription *
weft_describe_flame_frame(const WeftFlameGraph *graph, guint32 frame)
{
    const WeftFlameLabel *label = weft_flame_graph_get_label(graph, frame);
    WeftDescription *self = graph->halves != NULL ? describe_change(graph, frame) : describe_weight(graph, frame);

    if (label->place != NULL)
        weft_facts_add(self->facts, (WeftFact){_("In"), weft_text_dup_printable(label->place)});
    if (label->kind == WEFT_FLAME_KERNEL)
        weft_facts_add(self->facts, (WeftFact){_("In"), g_strdup(_("the kernel"))});
    if (label->kind == WEFT_FLAME_REST)
        weft_facts_add(self->facts, (WeftFact){_("Left out"), g_strdup(_("too many paths; choose a shorter range"))});
    return self;
}

const char *
weft_flame_graph_get_legend(const WeftFlameGraph *graph)
{
    return graph->halves != NULL ? _("Red grew, blue shrank; widths add both runs") : NULL;
}
