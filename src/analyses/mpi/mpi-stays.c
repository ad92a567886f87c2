#include "mpi-stays.h"

#include "kernel/thread-index.h"
#include "mpi-analysis.h"
#include "segments.h"

struct WeftMpiStays {
    const WeftResults *results; /* or NULL */
    GArray *kernels;
    WeftThreadIndex *threads;
    GPtrArray *traces; /* those with ranks */
    guint slice;
    guint row;
    WeftSegmentField fields[WEFT_N_MPI_FIELDS];
};

WeftMpiStays *
weft_mpi_stays_new(const WeftExperiment *experiment)
{
    WeftMpiStays *self = g_new(WeftMpiStays, 1);
    GArray *kernels = weft_kernel_results_list(experiment);

    *self = (WeftMpiStays){weft_experiment_get_results(experiment, &weft_mpi_analysis, 0), kernels,
                           weft_thread_index_new(kernels), weft_analysis_dup_traces(&weft_mpi_analysis, experiment)};
    return self;
}

void
weft_mpi_stays_free(WeftMpiStays *self)
{
    g_ptr_array_unref(self->traces);
    weft_thread_index_free(self->threads);
    g_array_unref(self->kernels);
    g_free(self);
}

static WeftMpiStay
read_stay(const WeftMpiStays *self, const WeftSegmentSlice *slice)
{
    WeftRange range = weft_segment_slice_get_range(slice, self->row);
    WeftDatum data[WEFT_N_MPI_FIELDS];

    for (guint i = 0; i < WEFT_N_MPI_FIELDS; i++)
        data[i] = weft_segment_field_get(&self->fields[i], self->row);
    return (WeftMpiStay){
        .cycle = (gsize)data[WEFT_MPI_CYCLE].integer,
        .step = data[WEFT_MPI_STEP].integer,
        .rank = data[WEFT_MPI_RANK].integer,
        .op = weft_strings_get(weft_results_get_strings(self->results), weft_column_get(&slice->names, self->row)),
        .work = {range.start_ns, data[WEFT_MPI_ARRIVAL].integer},
        .wait = {data[WEFT_MPI_ARRIVAL].integer, range.end_ns},
        .has_compute = data[WEFT_MPI_COMPUTE].kind != WEFT_DATUM_NULL,
        .compute_ns = data[WEFT_MPI_COMPUTE].integer,
        .tid = data[WEFT_MPI_TID].kind != WEFT_DATUM_NULL ? data[WEFT_MPI_TID].integer : WEFT_UNKNOWN_ID,
        .cpu = (int)data[WEFT_MPI_CPU].integer,
        .trace = (guint)data[WEFT_MPI_TRACE].integer,
    };
}

gboolean
weft_mpi_stays_next(WeftMpiStays *self, WeftMpiStay *stay)
{
    const WeftSegments *segments = self->results != NULL ? weft_results_get_segments(self->results) : NULL;

    for (; segments != NULL && self->slice < weft_segments_get_n_slices(segments); self->slice++, self->row = 0) {
        const WeftSegmentSlice *slice = weft_segments_get_slice(segments, self->slice);

        for (guint i = 0; i < WEFT_N_MPI_FIELDS && self->row == 0; i++)
            self->fields[i] = weft_segment_slice_get_field(slice, i);
        if (self->row < slice->n_rows) {
            *stay = read_stay(self, slice);
            self->row++;
            return TRUE;
        }
    }
    self->slice = 0;
    return FALSE;
}

/* In a container, a program's own tid is not the kernel's. */
static WeftThreadNumber
find_thread(const WeftMpiStays *self, const WeftKernelResults *kernel, const WeftMpiStay *stay)
{
    WeftThreadNumber occupant = stay->cpu != WEFT_NO_CPU
                                    ? weft_kernel_results_get_occupant(kernel, (guint)stay->cpu, stay->wait.start_ns)
                                    : WEFT_NOBODY;

    return occupant != WEFT_NOBODY ? occupant
                                   : weft_thread_id_get_number(weft_thread_index_find(
                                         self->threads, kernel->host, (gint32)stay->tid, stay->wait.start_ns));
}

void
weft_mpi_stays_add_kernel_times(const WeftMpiStays *self, const WeftMpiStay *stay, WeftMpiKernelTimes *times)
{
    const WeftTrace *trace = stay->trace < self->traces->len ? self->traces->pdata[stay->trace] : NULL;
    const WeftKernelResults *kernel = trace != NULL ? weft_kernel_results_find(self->kernels, trace->host) : NULL;
    WeftThreadNumber thread = kernel != NULL ? find_thread(self, kernel, stay) : WEFT_NOBODY;

    if (thread == WEFT_NOBODY)
        return;

    WeftAttribute state = kernel->threads[thread].folder + WEFT_THREAD_STATE;
    gint64 totals_ns[WEFT_MAX_STATES];

    if (!weft_range_contains(weft_history_get_extent(kernel->history, state), stay->wait.start_ns))
        return;
    times->is_known = TRUE;
    weft_history_sum(kernel->history, state, stay->wait, totals_ns);
    times->busy_wait_ns += weft_sum_states(totals_ns, WEFT_STATES_ON_CPU);
    weft_history_sum(kernel->history, state, stay->work, totals_ns);
    times->noise_ns += weft_sum_states(totals_ns, WEFT_STATES_HELD_UP);
}
