/* Segments one under another from a common start, the longest first. The first few have names; the rest are sampled by
 * rank into thin lines, each the longest of those that it stands for. */
#include "band-painter.h"
#include "fonts.h"
#include "legend-painter.h"
#include "plot-private.h"
#include "radix-sort.h"
#include "ruler-painter.h"
#include "units.h"

#include <glib/gi18n.h>

#define AXIS_HEIGHT 20
#define NAMED_HEIGHT 17
#define THIN_HEIGHT 3
#define NAMED_PERCENT 70 /* of the height, when there are more */
#define TICK_SPACING 80
#define NUMBER_WIDTH 34

typedef struct {
    guint32 row;
    guint32 count; /* that it stands for */
    WeftLane lane;
} Line;

typedef struct {
    WeftPlot base;
    WeftTimeline *states; /* with no rows; the bands take their legend and captions from it */
    const WeftAttributeType *legend[2];
    const WeftHistory *history;
    GArray *lines;
    guint n_named;
    guint n_segments;
    gint64 deadline_ns;
    gint64 span_ns; /* across */
} StackPlot;

static WeftBox
get_area(const WeftStrip *strip)
{
    WeftBox plot = weft_strip_get_plot(strip);

    return (WeftBox){plot.x, plot.y + AXIS_HEIGHT + 2, plot.width,
                     MAX(plot.height - AXIS_HEIGHT - 2 - WEFT_LEGEND_LINE_HEIGHT, NAMED_HEIGHT)};
}

static int
get_x(const StackPlot *self, WeftBox area, gint64 offset_ns)
{
    return area.x + (int)lround((double)offset_ns / (double)self->span_ns * area.width);
}

static WeftBox
get_line_box(const StackPlot *self, WeftBox area, guint index)
{
    int named = (int)MIN(index, self->n_named), thin = (int)index - named;
    int width = get_x(self, area, weft_range_length(g_array_index(self->lines, Line, index).lane.range)) - area.x;

    return (WeftBox){area.x, area.y + named * NAMED_HEIGHT + thin * THIN_HEIGHT, MAX(width, 1),
                     index < self->n_named ? NAMED_HEIGHT - 2 : THIN_HEIGHT};
}

static gint64
choose_step(gint64 span_ns, int width)
{
    return weft_round_up_to_step(span_ns / MAX(width / TICK_SPACING, 1));
}

/* Returns the room that its label takes. */
static WeftBox
paint_deadline(const StackPlot *self, WeftCanvas *canvas, const WeftStrip *strip)
{
    WeftBox area = get_area(strip);
    g_autofree char *length = weft_format_round_duration(self->deadline_ns);
    g_autofree char *label = g_strdup_printf(_("Deadline %s"), length);
    gboolean is_in_sight = self->deadline_ns <= self->span_ns;
    int x = is_in_sight ? get_x(self, area, self->deadline_ns) : area.x + area.width;
    int width = weft_fonts_measure(canvas->fonts, WEFT_FONT_BOLD, label) + (is_in_sight ? 0 : 16);
    WeftBox room = {CLAMP(x - width / 2, area.x, area.x + area.width - width), strip->box.y, width, AXIS_HEIGHT - 2};
    g_autofree char *text = g_strconcat(label, is_in_sight ? "" : " →", NULL);

    if (is_in_sight)
        weft_canvas_fill(canvas, (WeftBox){x, area.y - 4, 2, area.height + 4}, canvas->palette->loss);
    weft_canvas_draw_text(canvas, room, (WeftTextStyle){WEFT_FONT_BOLD, canvas->palette->loss}, text);
    return room;
}

static void
paint_grid(const StackPlot *self, WeftCanvas *canvas, WeftBox area)
{
    gint64 step_ns = choose_step(self->span_ns, area.width);

    for (gint64 tick_ns = 0; tick_ns <= self->span_ns; tick_ns += step_ns)
        weft_canvas_fill(canvas, (WeftBox){get_x(self, area, tick_ns), area.y - 4, 1, area.height + 4},
                         canvas->palette->grid);
}

static void
paint_axis(const StackPlot *self, WeftCanvas *canvas, const WeftStrip *strip)
{
    WeftBox area = get_area(strip), taken = self->deadline_ns > 0 ? paint_deadline(self, canvas, strip) : (WeftBox){0};
    gint64 step_ns = choose_step(self->span_ns, area.width);

    for (gint64 tick_ns = 0; tick_ns <= self->span_ns; tick_ns += step_ns) {
        g_autofree char *label = tick_ns > 0 ? weft_format_round_duration(tick_ns) : g_strdup(_("Release"));
        int width = weft_fonts_measure(canvas->fonts, WEFT_FONT_SMALL, label);
        WeftBox room = {MAX(get_x(self, area, tick_ns) - width / 2, area.x), strip->box.y, width, AXIS_HEIGHT - 2};

        if (room.x + width <= strip->box.x + strip->box.width &&
            (room.x > taken.x + taken.width + 6 || room.x + width + 6 < taken.x))
            weft_canvas_draw_text(canvas, room, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->text}, label);
    }
}

/* Returns what is left of @box. */
static WeftBox
paint_queueing(WeftCanvas *canvas, WeftBox box, const WeftLane *lane)
{
    WeftBox queued = {box.x, box.y, (int)((double)lane->queued_ns / (double)weft_range_length(lane->range) * box.width),
                      box.height};
    g_autofree char *length = weft_format_duration(lane->queued_ns);
    g_autofree char *text = g_strdup_printf(_("the job before  %s"), length);

    weft_canvas_fill(canvas, queued, canvas->palette->border);
    if (box.height > THIN_HEIGHT && weft_fonts_measure(canvas->fonts, WEFT_FONT_SMALL, text) < queued.width)
        weft_canvas_draw_text(canvas, queued, (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->text, 0.5}, text);
    return (WeftBox){box.x + queued.width, box.y, MAX(box.width - queued.width, 1), box.height};
}

static void
paint_band(const StackPlot *self, WeftCanvas *canvas, WeftBox box, const WeftLane *lane)
{
    WeftRange own = {lane->range.start_ns + lane->queued_ns, lane->range.end_ns};

    if (lane->queued_ns > 0)
        box = paint_queueing(canvas, box, lane);
    if (lane->attribute == WEFT_ATTRIBUTE_ROOT || weft_range_is_empty(own)) {
        weft_canvas_fill(canvas, box, canvas->palette->accent);
        return;
    }

    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(own, (guint)(box.width * canvas->scale));

    weft_paint_band(canvas, box, self->states, &(WeftRow){.history = self->history, .attribute = lane->attribute}, grid,
                    WEFT_NO_THREAD);
}

static void
paint_name(const StackPlot *self, WeftCanvas *canvas, const WeftStrip *strip, const Line *line, WeftBox band)
{
    const WeftStrings *strings = weft_segment_set_find(self->base.set, line->row).part->strings;
    gboolean is_late = self->deadline_ns > 0 && weft_range_length(line->lane.range) > self->deadline_ns;
    g_autofree char *number = g_strdup_printf("%u", line->row);
    g_autofree char *length = weft_format_duration(weft_range_length(line->lane.range));
    WeftBox room = {strip->box.x + WEFT_MARGIN, band.y, strip->name_width - WEFT_MARGIN - 6, band.height};
    WeftTextStyle style = {WEFT_FONT_SMALL, canvas->palette->text};
    int taken = MAX(weft_canvas_draw_text(canvas, room, style, number) + 6, NUMBER_WIDTH);

    room.width -=
        weft_canvas_draw_text(
            canvas, room,
            (WeftTextStyle){WEFT_FONT_SMALL, is_late ? canvas->palette->loss : canvas->palette->dim_text, 1}, length) +
        6;
    weft_canvas_draw_text(canvas, (WeftBox){room.x + taken, room.y, room.width - taken, room.height}, style,
                          weft_strings_get(strings, line->lane.label));
}

static void
paint_rest(const StackPlot *self, WeftCanvas *canvas, const WeftStrip *strip)
{
    guint n_others = self->n_segments - self->n_named;
    g_autofree char *count = weft_format_count(n_others);
    g_autofree char *text = g_strdup_printf(ngettext("%s more", "%s more", n_others), count);

    weft_canvas_draw_text(canvas,
                          (WeftBox){strip->box.x + WEFT_MARGIN, get_line_box(self, get_area(strip), self->n_named).y,
                                    strip->name_width - 2 * WEFT_MARGIN, NAMED_HEIGHT},
                          (WeftTextStyle){WEFT_FONT_SMALL, canvas->palette->dim_text}, text);
}

static void
paint(const WeftPlot *plot, WeftCanvas *canvas, const WeftStrip *strip)
{
    const StackPlot *self = (const StackPlot *)plot;
    g_autoptr(WeftLegend) legend = weft_legend_new(self->states);
    WeftBox area = get_area(strip);

    paint_grid(self, canvas, area);
    for (guint i = 0; i < self->lines->len; i++) {
        const Line *line = &g_array_index(self->lines, Line, i);
        WeftBox box = get_line_box(self, area, i);

        if (box.y + box.height > area.y + area.height)
            break;
        paint_band(self, canvas, box, &line->lane);
        if (i < self->n_named)
            paint_name(self, canvas, strip, line, box);
        else if (i == self->n_named)
            paint_rest(self, canvas, strip);
    }
    paint_axis(self, canvas, strip);
    weft_paint_legend(canvas, (WeftBox){area.x, area.y + area.height, area.width, WEFT_LEGEND_LINE_HEIGHT}, legend);
}

static gboolean
hit(const WeftPlot *plot, const WeftStrip *strip, G_GNUC_UNUSED double x, double y, WeftPlotHit *found)
{
    const StackPlot *self = (const StackPlot *)plot;

    for (guint i = 0; i < self->lines->len; i++) {
        const Line *line = &g_array_index(self->lines, Line, i);
        WeftBox box = get_line_box(self, get_area(strip), i);

        if (y >= box.y && y < box.y + (i < self->n_named ? NAMED_HEIGHT : THIN_HEIGHT)) {
            *found = (WeftPlotHit){
                box, {line->count, line->row, weft_range_length(weft_segment_set_get_span(plot->set, line->row))}};
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean
step(const WeftPlot *plot, const WeftStrip *strip, int direction, WeftPlotHit *found)
{
    WeftBox area = get_area(strip), from = found->box;
    int y = from.width == 0 ? area.y : direction > 0 ? from.y + from.height + 2 : from.y - 1;

    return hit(plot, strip, area.x, y, found);
}

/* The call or the interrupt, which follows the state's id: "blocked:futex". */
static WeftCaption
get_caption(G_GNUC_UNUSED const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    g_autoptr(GString) value = g_string_new(NULL);

    weft_history_append_value(row->history, row->attribute, interval.value, value);

    const char *colon = strchr(value->str, ':');

    return (WeftCaption){colon != NULL ? g_intern_string(colon + 1) : ""};
}

static void
clear_states(G_GNUC_UNUSED WeftTimeline *timeline)
{
}

static void
clear(WeftPlot *plot)
{
    weft_timeline_unref(((StackPlot *)plot)->states);
    g_array_unref(((StackPlot *)plot)->lines);
}

/* @ranked has the rows from the shortest to the longest. */
static void
choose_lines(StackPlot *self, const WeftDistribution *stack, const WeftSortItem *ranked, int height)
{
    guint count = self->n_segments;

    self->n_named = count * (gsize)NAMED_HEIGHT <= (gsize)height
                        ? count
                        : (guint)MAX(height * NAMED_PERCENT / 100 / NAMED_HEIGHT, 1);

    /* Those that missed are what it is looked at for. */
    while (self->deadline_ns > 0 && self->n_named < count &&
           (int)(self->n_named + 1) * NAMED_HEIGHT + THIN_HEIGHT <= height &&
           (gint64)ranked[count - 1 - self->n_named].key > self->deadline_ns)
        self->n_named++;

    guint n_others = count - self->n_named;
    guint n_thin = MIN(n_others, (guint)MAX(height - (int)self->n_named * NAMED_HEIGHT, 0) / THIN_HEIGHT);

    for (guint i = 0, rank = 0; i < self->n_named + n_thin; i++) {
        guint next =
            i < self->n_named ? i + 1 : self->n_named + (guint)((guint64)(i + 1 - self->n_named) * n_others / n_thin);
        Line line = {ranked[count - 1 - rank].tag, next - rank, stack->lanes[ranked[count - 1 - rank].tag]};

        if (line.lane.attribute != WEFT_ATTRIBUTE_ROOT)
            self->legend[0] = weft_history_get_type(stack->history, line.lane.attribute);
        g_array_append_val(self->lines, line);
        rank = next;
    }
}

/* A deadline far beyond them all would squeeze them to nothing. */
static gint64
choose_span(gint64 longest_ns, gint64 deadline_ns)
{
    gint64 span_ns = deadline_ns / 3 <= longest_ns ? MAX(longest_ns, deadline_ns) : longest_ns;

    return span_ns + span_ns / 40 + 1;
}

WeftPlot *
weft_stack_plot_new(const WeftDistribution *stack, WeftRange range, const WeftStrip *strip)
{
    static const WeftPlotClass class = {clear, paint, hit, .step = step};
    static const WeftTimelineClass states_class = {clear_states, .get_caption = get_caption};
    g_autofree WeftSortItem *ranked = weft_sort_items_new(stack->set->n_rows + 1);
    WeftSegmentIter iter = weft_segment_iter_make(stack->set, range);
    StackPlot *self = g_new(StackPlot, 1);

    *self = (StackPlot){{&class},
                        weft_timeline_new(&states_class, sizeof(WeftTimeline)),
                        .history = stack->history,
                        .lines = g_array_new(FALSE, FALSE, sizeof(Line)),
                        .deadline_ns = stack->deadline_ns};
    self->states->legend = self->legend;
    while (weft_segment_iter_next(&iter)) {
        guint32 row = weft_segment_place_get_row(iter.place);

        ranked[self->n_segments++] = (WeftSortItem){(guint64)weft_range_length(stack->lanes[row].range), row};
    }
    self->base.is_empty = self->n_segments == 0;
    if (self->n_segments > 0) {
        weft_radix_sort(ranked, self->n_segments);
        self->span_ns = choose_span((gint64)ranked[self->n_segments - 1].key, stack->deadline_ns);
        choose_lines(self, stack, ranked, get_area(strip).height);
    }
    return &self->base;
}
