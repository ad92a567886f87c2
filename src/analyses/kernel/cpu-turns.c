#include "cpu-turns.h"

#include "chart.h"
#include "placement.h"
#include "sweep.h"

/* Of a process, so many threads are found however briefly they run; the others where they have most of a pixel. */
#define MAX_SOUGHT_THREADS 16

static gboolean
is_among(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftCpuTurns turns)
{
    WeftThreadNumber wanted = weft_thread_id_get_number(turns.thread);

    return turns.kind == WEFT_TURNS_OF_PROCESS
               ? weft_kernel_get_leader(kernel, thread) == weft_kernel_get_leader(kernel, wanted)
               : thread == wanted;
}

static void
mark_arrivals(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, const WeftPixelGrid *grid, WeftCpuTurns turns,
              guint8 *marks)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(WeftLink));

    for (WeftThreadNumber thread = 1, count = 0; thread < kernel->end_thread && count < MAX_SOUGHT_THREADS; thread++) {
        if (!is_among(kernel, thread, turns))
            continue;
        weft_links_collect_per_pixel(kernel->links, (WeftLinkQuery){WEFT_LINK_TO, thread, WEFT_LINK_HAND_OVER}, grid,
                                     links);
        count++;
    }
    for (guint i = 0; i < links->len; i++) {
        const WeftLink *link = &g_array_index(links, WeftLink, i);
        guint x = weft_pixel_grid_find_edge(grid, link->time_ns + 1) - 1;

        if (link->cpu == cpu->number && x < grid->n_pixels)
            marks[x] = TRUE;
    }
}

static void
mark_taken(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, const WeftPixelGrid *grid, WeftCpuTurns turns,
           guint8 *marks)
{
    g_autoptr(WeftSweep) sweep = weft_sweep_new(kernel->history, cpu->occupant, grid);

    for (const WeftCell *cell; (cell = weft_sweep_next(sweep)) != NULL;) {
        if (weft_state_of(cell->interval.value) == WEFT_OCCUPANT_THREAD &&
            is_among(kernel, (WeftThreadNumber)weft_detail_of(cell->interval.value), turns))
            memset(marks + cell->x, TRUE, cell->width);
    }
    mark_arrivals(kernel, cpu, grid, turns, marks);
}

/* A pixel is judged by the wait at its middle, or as a whole where it has many. */
static gboolean
queues_elsewhere(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, WeftThreadNumber thread, WeftRange pixel)
{
    WeftRange rest = {pixel.start_ns + weft_range_length(pixel) / 2, pixel.end_ns};
    WeftInterval wait;
    gboolean has_wait = weft_history_get_at(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE,
                                            rest.start_ns, &wait) &&
                        weft_state_is_among(wait.value, WEFT_STATES_RUNNABLE);

    return weft_kernel_get_stay(kernel, thread, rest).cpu != cpu &&
           !weft_kernel_waits_for_idle_cpu(kernel, thread, has_wait ? wait.range : pixel);
}

/* Shares of a pixel that add up to one and a half overlap for at least half of it. */
static void
mark_missed(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, const WeftPixelGrid *grid,
            WeftThreadNumber thread, guint8 *marks)
{
    g_autofree double *shares = g_new0(double, (gsize)2 * grid->n_pixels);
    WeftSeries sum = {.values = shares, .unknown = shares + grid->n_pixels};

    weft_series_add_shares(&sum, grid, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_STATE,
                           (WeftStateFilter){WEFT_STATES_RUNNABLE}, 1);
    weft_series_add_shares(&sum, grid, kernel->history, cpu->occupant, (WeftStateFilter){1u << WEFT_OCCUPANT_IDLE}, 1);
    for (guint x = 0; x < grid->n_pixels; x++)
        marks[x] = shares[x] >= 1.5 &&
                   queues_elsewhere(kernel, cpu, thread, (WeftRange){grid->edges_ns[x], grid->edges_ns[x + 1]});
}

gboolean
weft_cpu_rows_mark_turns(const WeftTimeline *timeline, const WeftRow *row, const WeftPixelGrid *grid,
                         WeftCpuTurns turns, guint8 *marks)
{
    const WeftKernelResults *kernel = weft_kernel_timeline_get_host(timeline, row);
    gboolean is_of_host =
        weft_kernel_results_find_thread(((const WeftKernelTimeline *)timeline)->hosts, turns.thread) == kernel;

    for (const WeftCpuRecord *cpu = kernel->cpus; cpu < kernel->cpus + kernel->n_cpus; cpu++) {
        if (cpu->occupant != row->attribute && (cpu->state != row->attribute || turns.kind == WEFT_TURNS_MISSED))
            continue;
        if (is_of_host && turns.kind == WEFT_TURNS_MISSED)
            mark_missed(kernel, cpu, grid, weft_thread_id_get_number(turns.thread), marks);
        else if (is_of_host)
            mark_taken(kernel, cpu, grid, turns, marks);
        return TRUE;
    }
    return FALSE;
}

void
weft_cpu_rows_add_migrations(const WeftTimeline *timeline, const WeftPixelGrid *grid, WeftThreadId thread,
                             G_GNUC_UNUSED guint limit, GArray *arrows)
{
    const WeftKernelResults *kernel =
        weft_kernel_results_find_thread(((const WeftKernelTimeline *)timeline)->hosts, thread);
    WeftThreadNumber number = weft_thread_id_get_number(thread);

    if (kernel == NULL)
        return;

    gint64 placed_ns = weft_kernel_find_placement(kernel, number);

    for (guint x = 0; x < grid->n_pixels; x++) {
        WeftRange pixel = {MAX(grid->edges_ns[x] - 1, MIN(placed_ns, grid->edges_ns[x + 1])), grid->edges_ns[x + 1]};
        WeftStay from = weft_kernel_get_stay(kernel, number, pixel);
        WeftStay to = weft_kernel_get_stay(kernel, number, (WeftRange){from.range.end_ns, pixel.end_ns});

        if (from.cpu == NULL || to.cpu == NULL)
            continue;

        WeftArrow arrow = {to.range.start_ns, weft_kernel_row_find(timeline, kernel, from.cpu->occupant),
                           weft_kernel_row_find(timeline, kernel, to.cpu->occupant), WEFT_ARROW_MIGRATION};

        g_array_append_val(arrows, arrow);
    }
}
