#include "chart-filter.h"

#include "filter-check.h"
#include "filters/row-filter.h"

#include <glib/gi18n.h>

#define THREADS_AT_ONCE 128
#define DIM_OPACITY 196

WeftChartFilter
weft_chart_filter_make(const WeftSifting *sifting, gboolean hides_unmatched)
{
    if (sifting == NULL)
        return (WeftChartFilter){NULL};
    return (WeftChartFilter){weft_filter_ref(sifting->filter), g_array_ref(sifting->threads), hides_unmatched};
}

void
weft_chart_filter_clear(WeftChartFilter *self)
{
    g_clear_pointer(&self->filter, weft_filter_unref);
    g_clear_pointer(&self->threads, g_array_unref);
}

/* Returns how many of the @threads the chart knows. */
static guint
add_threads(WeftSeries *sum, const WeftChart *chart, const WeftPixelGrid *grid, const WeftThreadId *threads,
            guint n_threads)
{
    g_autoptr(GArray) parts = weft_chart_dup_series(chart, grid, threads, n_threads);
    guint count = 0;

    for (guint i = 0; i < parts->len; i++) {
        const WeftSeries *part = &g_array_index(parts, WeftSeries, i);

        for (guint x = 0; x < grid->n_pixels && !part->is_total; x++) {
            sum->values[x] += part->values[x];
            sum->unknown[x] += part->unknown[x];
        }
        count += !part->is_total;
    }
    return count;
}

static gboolean
add_sum(const GArray *threads, const WeftChart *chart, const WeftPixelGrid *grid, const WeftPalette *palette,
        GArray *series)
{
    WeftSeries *sum = weft_series_add(
        series, grid,
        g_strdup_printf(ngettext("%u matching thread", "%u matching threads", threads->len), threads->len));

    sum->colour_key = palette->accent;
    for (guint i = 0; i < threads->len; i += THREADS_AT_ONCE) {
        if (add_threads(sum, chart, grid, &g_array_index(threads, WeftThreadId, i),
                        MIN(threads->len - i, THREADS_AT_ONCE)) == 0) {
            g_array_remove_index(series, series->len - 1);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean
pick_series(const WeftChartFilter *self, const WeftPalette *palette, GArray *series)
{
    static const WeftTableColumn columns[] = {{"name", "", WEFT_COLUMN_TEXT}, {"row", "", WEFT_COLUMN_TEXT}};
    g_autoptr(WeftRowFilter) names = weft_row_filter_new(self->filter, columns, G_N_ELEMENTS(columns));
    g_autofree gboolean *is_unmatched = g_new0(gboolean, series->len);
    guint n_unmatched = 0;

    if (!weft_filter_check(self->filter, weft_row_filter_get_schema(names), NULL, NULL))
        return FALSE;
    for (guint i = 0; i < series->len; i++) {
        WeftTableCell name = weft_table_text(g_array_index(series, WeftSeries, i).name);

        is_unmatched[i] = !weft_row_filter_accepts(names, (WeftTableCell[]){name, name});
        n_unmatched += (guint)is_unmatched[i];
    }
    if (n_unmatched == 0 || n_unmatched == series->len)
        return FALSE;
    for (guint i = series->len; i-- > 0;) {
        guint32 *colour = &g_array_index(series, WeftSeries, i).colour_key;

        if (is_unmatched[i] && self->hides_unmatched)
            g_array_remove_index(series, i);
        else if (is_unmatched[i])
            *colour = weft_colour_mix(*colour, palette->background, DIM_OPACITY);
    }
    return TRUE;
}

gboolean
weft_chart_filter_apply(const WeftChartFilter *self, const WeftChart *chart, const WeftPixelGrid *grid,
                        const WeftPalette *palette, GArray *series)
{
    return self->filter != NULL && ((self->threads->len > 0 && add_sum(self->threads, chart, grid, palette, series)) ||
                                    pick_series(self, palette, series));
}
