#include "sweep.h"

#include "tally.h"

#define PREFETCH_PIXELS 2 /* how far each read of a chain is ahead of the next */

struct WeftSweep {
    const WeftPixelGrid *grid;
    WeftRange extent;
    gboolean finds_holders;
    gboolean prefetches;
    guint x;
    guint end_x;
    WeftTally tally;
    WeftCell cell;
};

/* The search for the interval with a detail that has most of @pixel. */
typedef struct {
    WeftRange pixel;
    WeftInterval best;
    gint64 best_ns; /* what the next interval must beat */
} HolderSearch;

/* The first pixel that holds time at or after @time_ns. An empty pixel holds the instant at its edge. */
static guint
find_first_pixel_from(const WeftPixelGrid *grid, gint64 time_ns)
{
    guint edge = weft_pixel_grid_find_edge(grid, time_ns);

    if (edge > grid->n_pixels)
        return grid->n_pixels;
    return edge > 0 && grid->edges_ns[edge] > time_ns ? edge - 1 : edge;
}

WeftSweep *
weft_sweep_new(const WeftHistory *history, WeftAttribute attribute, const WeftPixelGrid *grid)
{
    WeftSweep *self = g_new0(WeftSweep, 1);

    self->grid = grid;
    self->extent = weft_history_get_extent(history, attribute);
    if (weft_range_is_empty(self->extent))
        return self;
    self->finds_holders = weft_history_get_type(history, attribute)->summary == WEFT_SUMMARY_HOLDER;
    self->x = find_first_pixel_from(grid, self->extent.start_ns);
    self->end_x = MIN(weft_pixel_grid_find_edge(grid, self->extent.end_ns), grid->n_pixels);
    weft_tally_init(&self->tally, history, attribute);

    /* Far out on a long trace most pixels enter a run of their own, and waiting for memory is all that they cost. */
    guint32 first = weft_history_find_run(history, self->tally.run, self->tally.end_run, grid->range.start_ns);

    self->prefetches =
        weft_history_find_run(history, first, self->tally.end_run, grid->range.end_ns) - first > grid->n_pixels / 32;
    return self;
}

void
weft_sweep_skip_holders(WeftSweep *self)
{
    self->finds_holders = FALSE;
}

void
weft_sweep_free(WeftSweep *self)
{
    g_free(self);
}

/* No interval here can do better than @limit_ns. */
static void
search_intervals(HolderSearch *search, const WeftRunView *view, gsize first, gsize end, gint64 limit_ns)
{
    const WeftColumn bounds = view->bounds;
    gint64 start_ns = MAX(weft_column_get_signed(&bounds, first), search->pixel.start_ns);

    for (gsize i = first; i < end; i++) {
        gint64 end_ns = MIN(weft_column_get_signed(&bounds, i + 1), search->pixel.end_ns);

        if (end_ns - start_ns > search->best_ns && weft_detail_of(weft_column_get(&view->values, i)) != 0) {
            search->best = weft_run_view_get(view, i);
            search->best_ns = end_ns - start_ns;
            if (search->best_ns >= limit_ns)
                return;
        }
        start_ns = end_ns;
    }
}

/* The index tells what the stretches inside the pixel will give. The first and last intervals may reach outside it. */
static void
raise_the_bar(HolderSearch *search, const WeftRunView *view, gsize first, gsize end)
{
    gint64 longest_ns = 0;

    for (gsize stretch = first / WEFT_RUN_STRETCH + 1; (stretch + 1) * WEFT_RUN_STRETCH < end; stretch++)
        longest_ns = MAX(longest_ns, view->longest[stretch]);
    search->best_ns = MAX(search->best_ns, longest_ns - 1);
}

/* A stretch is only looked into when its longest interval could win. */
static void
search_run(HolderSearch *search, const WeftRunView *view, gsize first, gsize end)
{
    if (view->longest != NULL)
        raise_the_bar(search, view, first, end);
    while (first < end) {
        gsize stretch = first / WEFT_RUN_STRETCH;
        gsize stretch_end = (stretch + 1) * WEFT_RUN_STRETCH;
        gint64 limit_ns =
            view->longest != NULL && stretch_end <= view->n_intervals ? view->longest[stretch] : G_MAXINT64;

        if (limit_ns > search->best_ns)
            search_intervals(search, view, first, MIN(stretch_end, end), limit_ns);
        first = stretch_end;
    }
}

/* The tally has just crossed @pixel, from interval @index of @run. */
static WeftInterval
find_holder(const WeftTally *tally, WeftRange pixel, guint32 run, guint32 index)
{
    HolderSearch search = {.pixel = pixel};

    for (; run < tally->run; run++, index = 0) {
        WeftRunView view = weft_run_get_view(tally->history->runs[run]);

        search_run(&search, &view, index, view.n_intervals);
    }
    search_run(&search, &tally->view, index, (gsize)tally->index + 1);
    return search.best;
}

static void
prefetch(const WeftSweep *self)
{
    for (WeftTallyRead read = 0; read < WEFT_N_TALLY_READS; read++) {
        guint edge = self->x + 1 + (WEFT_N_TALLY_READS - read) * PREFETCH_PIXELS;

        if (edge <= self->end_x)
            weft_tally_prefetch(&self->tally, self->grid->edges_ns[edge], read);
    }
}

const WeftCell *
weft_sweep_next(WeftSweep *self)
{
    if (self->x >= self->end_x)
        return NULL;

    const gint64 *edges_ns = self->grid->edges_ns;
    WeftRange pixel = {edges_ns[self->x], edges_ns[self->x + 1]};
    WeftTally *tally = &self->tally;
    WeftCell *cell = &self->cell;

    if (pixel.start_ns > tally->time_ns)
        weft_tally_advance(tally, pixel.start_ns);
    cell->x = self->x;
    cell->width = 1;
    cell->interval = weft_run_view_get(&tally->view, tally->index);
    cell->is_mixed = cell->interval.range.start_ns > pixel.start_ns || cell->interval.range.end_ns < pixel.end_ns;
    if (cell->is_mixed) {
        guint32 run = tally->run;
        guint32 index = tally->index;

        if (self->prefetches)
            prefetch(self);
        weft_tally_measure(tally, MIN(pixel.end_ns, self->extent.end_ns), cell->totals_ns);
        if (self->finds_holders)
            cell->interval = find_holder(tally, pixel, run, index);
    } else {
        cell->width = find_first_pixel_from(self->grid, cell->interval.range.end_ns) - self->x;
    }
    self->x += cell->width;
    return cell;
}
