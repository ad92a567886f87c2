#include "mpi-stays.h"

#include "mpi-analysis.h"
#include "segments.h"

/* A host's threads by tid, which several may have had. */
typedef struct {
    const WeftKernelResults *kernel;
    GHashTable *latest;
    WeftThreadNumber *earlier; /* by thread */
} Directory;

struct WeftMpiStays {
    const WeftResults *results; /* or NULL */
    GArray *kernels;
    GPtrArray *directories;
    GPtrArray *trace_directories; /* borrowed, or NULL for a trace whose host has no kernel results */
    guint slice;
    guint row;
    WeftSegmentField fields[WEFT_N_MPI_FIELDS];
};

static void
directory_free(gpointer data)
{
    Directory *self = data;

    g_hash_table_unref(self->latest);
    g_free(self->earlier);
    g_free(self);
}

static Directory *
directory_new(const WeftKernelResults *kernel)
{
    Directory *self = g_new(Directory, 1);

    *self = (Directory){kernel, g_hash_table_new(NULL, NULL), g_new(WeftThreadNumber, kernel->end_thread)};
    for (WeftThreadNumber thread = 1; thread < kernel->end_thread; thread++) {
        gpointer tid = GINT_TO_POINTER(kernel->threads[thread].tid);

        self->earlier[thread] = GPOINTER_TO_UINT(g_hash_table_lookup(self->latest, tid));
        g_hash_table_insert(self->latest, tid, GUINT_TO_POINTER(thread));
    }
    return self;
}

WeftMpiStays *
weft_mpi_stays_new(const WeftExperiment *experiment)
{
    WeftMpiStays *self = g_new(WeftMpiStays, 1);

    *self = (WeftMpiStays){weft_experiment_get_results(experiment, &weft_mpi_analysis, 0),
                           weft_kernel_results_list(experiment), g_ptr_array_new_with_free_func(directory_free),
                           g_ptr_array_new()};
    for (guint i = 0; i < self->kernels->len; i++)
        g_ptr_array_add(self->directories, directory_new(&g_array_index(self->kernels, WeftKernelResults, i)));
    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, trace->host);

        if (weft_mpi_analysis.rate(&weft_mpi_analysis, trace->store) > 0)
            g_ptr_array_add(self->trace_directories,
                            kernel != NULL
                                ? self->directories->pdata[kernel - &g_array_index(self->kernels, WeftKernelResults, 0)]
                                : NULL);
    }
    return self;
}

void
weft_mpi_stays_free(WeftMpiStays *self)
{
    g_ptr_array_unref(self->trace_directories);
    g_ptr_array_unref(self->directories);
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

void
weft_mpi_stays_add_kernel_times(const WeftMpiStays *self, const WeftMpiStay *stay, WeftMpiKernelTimes *times)
{
    const Directory *directory =
        stay->trace < self->trace_directories->len ? self->trace_directories->pdata[stay->trace] : NULL;

    if (directory == NULL)
        return;

    const WeftHistory *history = directory->kernel->history;

    for (WeftThreadNumber thread = GPOINTER_TO_UINT(g_hash_table_lookup(directory->latest, GINT_TO_POINTER(stay->tid)));
         thread != WEFT_NOBODY; thread = directory->earlier[thread]) {
        WeftAttribute state = directory->kernel->threads[thread].folder + WEFT_THREAD_STATE;
        gint64 totals_ns[WEFT_MAX_STATES];

        if (!weft_range_contains(weft_history_get_extent(history, state), stay->wait.start_ns))
            continue;
        times->is_known = TRUE;
        weft_history_sum(history, state, stay->wait, totals_ns);
        times->busy_wait_ns += weft_sum_states(totals_ns, WEFT_STATES_ON_CPU);
        weft_history_sum(history, state, stay->work, totals_ns);
        times->noise_ns += weft_sum_states(totals_ns, WEFT_STATES_HELD_UP);
        return;
    }
}
