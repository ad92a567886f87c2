#include "scatter-axes.h"

#include "units.h"

#define PADDING 9
#define LEVEL_SPACING 18

WeftBox
weft_scatter_get_area(const WeftStrip *strip)
{
    WeftBox plot = weft_strip_get_plot(strip);

    return (WeftBox){plot.x, plot.y + PADDING, plot.width, MAX(plot.height - 2 * PADDING, 1)};
}

int
weft_scatter_get_y(const WeftScatter *self, WeftBox area, guint row)
{
    return area.y + area.height - 1 - (int)((row + 0.5) * area.height / self->rows->n_steps);
}

WeftScatterCell
weft_scatter_find_cell(const WeftScatter *self, WeftBox area, double x, double y)
{
    double column = floor((x - area.x) * self->n_columns / MAX(area.width, 1));
    double from_top = floor((y - area.y) * self->rows->n_steps / area.height);

    return (WeftScatterCell){(guint)CLAMP(column, 0, self->n_columns - 1),
                             self->rows->n_steps - 1 - (guint)CLAMP(from_top, 0, self->rows->n_steps - 1)};
}

gboolean
weft_scatter_enclose(const WeftScatter *self, const WeftStrip *strip, WeftBox *box, WeftSegmentPick *pick)
{
    WeftBox area = weft_scatter_get_area(strip);
    WeftScatterCell first = weft_scatter_find_cell(self, area, box->x, box->y + box->height);
    WeftScatterCell last = weft_scatter_find_cell(self, area, box->x + box->width, box->y);

    *box = weft_box_intersect((WeftBox){box->x, box->y, box->width + 1, box->height + 1}, area);
    *pick = weft_scatter_pick(self, first.column, last.column, first.row, last.row);
    return box->width > 0 && box->height > 0 && !weft_range_is_empty(pick->durations);
}

/* Labels are short where four digits tell them apart. */
static void
paint_linear_levels(WeftCanvas *canvas, const WeftStrip *strip, const WeftScatter *scatter)
{
    WeftBox area = weft_scatter_get_area(strip);
    WeftRange values = scatter->durations;
    gint64 least_step = weft_range_length(values) / MAX(area.height / LEVEL_SPACING, 1);
    gint64 step = MAX(weft_durations_round_out(0, least_step).end_ns, scatter->step);

    for (gint64 value = (values.start_ns + step - 1) / step * step; value <= values.end_ns; value += step) {
        g_autofree char *label = step > values.end_ns / 1000 ? weft_format_quantity((double)value, "")
                                                             : g_strdup_printf("%" G_GINT64_FORMAT, value);

        weft_paint_level(canvas, strip, weft_scatter_get_y(scatter, area, weft_ladder_find(scatter->rows, value)),
                         label);
    }
}

void
weft_paint_scatter_levels(WeftCanvas *canvas, const WeftStrip *strip, const WeftScatter *scatter)
{
    if (scatter->step != 0) {
        paint_linear_levels(canvas, strip, scatter);
        return;
    }

    WeftBox area = weft_scatter_get_area(strip);
    WeftRange durations = scatter->durations;
    int length = area.height - area.height * (int)scatter->n_zero_rows / (int)scatter->rows->n_steps;
    g_autoptr(GArray) levels = weft_log_axis_dup_ticks(durations.start_ns, durations.end_ns, length, LEVEL_SPACING);

    if (scatter->n_zero_rows > 0)
        g_array_prepend_vals(levels, &(gint64){0}, 1);
    for (guint i = 0; i < levels->len; i++) {
        gint64 duration_ns = g_array_index(levels, gint64, i);
        g_autofree char *label = weft_format_round_duration(duration_ns);

        weft_paint_level(canvas, strip, weft_scatter_get_y(scatter, area, weft_ladder_find(scatter->rows, duration_ns)),
                         label);
    }
}
