#include "event-filter.h"

#include "crew.h"
#include "filter-scanner.h"

#define PROGRESS_PERIOD_US (100 * G_TIME_SPAN_MILLISECOND)
#define MIN_CHUNKS_A_THREAD 8

/* One thread's means of scanning chunks. */
typedef struct {
    const WeftExperiment *experiment;
    const GPtrArray *plans; /* by trace */
    WeftFilterScanner *scanner;
    WeftEventBatch *batch;
    GCancellable *cancellable;
    guint64 bits[WEFT_CHUNK_MAX_EVENTS / 64];
} Reader;

typedef struct {
    guint trace;
    guint chunk;
} Task;

typedef struct {
    WeftFilter *filter;
    const WeftEventSchema *schema;
    const GPtrArray *plans;
    const GArray *tasks;
    GCancellable *cancellable;
    WeftEventSubset *subset;
    const WeftSelectOptions *options;
    const GThread *caller; /* only it may report progress */
    gint next_task;        /* atomic */
} Selection;

static GPtrArray *
make_plans(WeftFilter *filter, const WeftEventSchema *schema)
{
    GPtrArray *plans = g_ptr_array_new_with_free_func((GDestroyNotify)weft_filter_plan_free);

    for (guint i = 0; i < weft_experiment_get_n_traces(weft_event_schema_get_experiment(schema)); i++)
        g_ptr_array_add(plans, weft_filter_plan_new(filter, weft_event_schema_get_trace(schema, i)));
    return plans;
}

static Reader *
reader_new(WeftFilter *filter, const WeftEventSchema *schema, const GPtrArray *plans, GCancellable *cancellable)
{
    Reader *self = g_new(Reader, 1);

    *self = (Reader){weft_event_schema_get_experiment(schema), plans, weft_filter_scanner_new(filter),
                     weft_event_batch_new(schema), cancellable};
    return self;
}

static void
reader_free(Reader *self)
{
    weft_event_batch_free(self->batch);
    weft_filter_scanner_free(self->scanner);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

static gboolean
scan_chunk(Reader *self, Task task, GError **error)
{
    const WeftChunk *chunk =
        weft_store_get_chunk(weft_experiment_get_trace(self->experiment, task.trace)->store, task.chunk);

    return !g_cancellable_set_error_if_cancelled(self->cancellable, error) &&
           weft_filter_scanner_scan(self->scanner, self->plans->pdata[task.trace],
                                    weft_event_batch_load(self->batch, task.trace, chunk), self->bits, error);
}

static GArray *
list_tasks(const WeftExperiment *experiment, WeftRange range)
{
    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(Task));

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        guint64 first = weft_trace_count_before(trace, range.start_ns);
        guint64 end = weft_trace_count_before(trace, range.end_ns);
        guint end_chunk = first < end ? weft_store_find_chunk(trace->store, end - 1) + 1 : 0;

        for (guint chunk = weft_store_find_chunk(trace->store, first); chunk < end_chunk; chunk++)
            g_array_append_vals(tasks, &(Task){i, chunk}, 1);
    }
    return tasks;
}

/* Takes tasks until there are none. */
static gpointer
work(gpointer data)
{
    Selection *self = data;
    const WeftSelectOptions *options = self->options;
    gboolean reports = options->on_progress != NULL && g_thread_self() == self->caller;
    g_autoptr(Reader) reader = reader_new(self->filter, self->schema, self->plans, self->cancellable);
    gint64 report_us = g_get_monotonic_time() + PROGRESS_PERIOD_US;
    GError *error = NULL;

    for (guint index; (index = (guint)g_atomic_int_add(&self->next_task, 1)) < self->tasks->len;) {
        Task task = g_array_index(self->tasks, Task, index);

        if (!scan_chunk(reader, task, &error)) {
            g_atomic_int_set(&self->next_task, (gint)self->tasks->len);
            break;
        }
        weft_event_subset_set_chunk(self->subset, task.trace, task.chunk, reader->bits);
        if (reports && g_get_monotonic_time() >= report_us) {
            options->on_progress((index + 1.0) / self->tasks->len, options->user_data);
            report_us = g_get_monotonic_time() + PROGRESS_PERIOD_US;
        }
    }
    return error;
}

WeftEventSubset *
weft_event_filter_select(WeftFilter *filter, const WeftEventSchema *schema, const WeftSelectOptions *options,
                         GCancellable *cancellable, GError **error)
{
    WeftExperiment *experiment = weft_event_schema_get_experiment(schema);
    WeftSelectOptions chosen = options != NULL ? *options : (WeftSelectOptions){0};
    g_autoptr(GArray) tasks =
        list_tasks(experiment, chosen.range != NULL ? *chosen.range : weft_experiment_get_range(experiment));
    g_autoptr(GPtrArray) plans = make_plans(filter, schema);
    g_autoptr(WeftEventSubset) subset = weft_event_subset_new(experiment);
    guint n_wanted = MIN(chosen.n_threads > 0 ? chosen.n_threads : G_MAXUINT, tasks->len / MIN_CHUNKS_A_THREAD);
    GError *failure =
        weft_crew_run("weft-filter", n_wanted, work,
                      &(Selection){filter, schema, plans, tasks, cancellable, subset, &chosen, g_thread_self()});

    if (failure != NULL) {
        g_propagate_error(error, failure);
        return NULL;
    }
    weft_event_subset_seal(subset);
    return g_steal_pointer(&subset);
}

/* How far a search has come in one trace. */
typedef struct {
    guint64 edge; /* the number of the event after the gap between what is read and what is not */
    gboolean is_at_match;
} Front;

/* The trace whose next event, matching or still unread, comes soonest. FALSE if all are used up. */
static gboolean
find_nearest_front(const WeftExperiment *experiment, const Front *fronts, gboolean is_backward, guint *nearest)
{
    gboolean is_found = FALSE;
    gint64 nearest_ns = 0;

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (fronts[i].edge == (is_backward ? 0 : weft_store_get_n_events(trace->store)))
            continue;

        gint64 time_ns = weft_store_get_time(trace->store, fronts[i].edge - (guint)is_backward) + trace->shift_ns;

        if (!is_found || (time_ns >= nearest_ns) == is_backward) {
            is_found = TRUE;
            nearest_ns = time_ns;
            *nearest = i;
        }
    }
    return is_found;
}

/* To a match, or through the rest of a chunk. */
static gboolean
advance_front(Reader *reader, guint trace, Front *front, gboolean is_backward, GError **error)
{
    const WeftStore *store = weft_experiment_get_trace(reader->experiment, trace)->store;
    guint index = weft_store_find_chunk(store, front->edge - (guint)is_backward);
    const WeftChunk *chunk = weft_store_get_chunk(store, index);
    guint64 position = front->edge - (guint)is_backward - chunk->first_event;

    if (!scan_chunk(reader, (Task){trace, index}, error))
        return FALSE;
    while (position < chunk->n_events && (reader->bits[position / 64] >> position % 64 & 1) == 0) {
        if (reader->bits[position / 64] == 0)
            position = is_backward ? position - position % 64 : MIN(position | 63, chunk->n_events - 1);
        position += is_backward ? G_MAXUINT64 : 1;
    }
    *front = (Front){chunk->first_event + position + (guint)is_backward, position < chunk->n_events};
    return TRUE;
}

gboolean
weft_event_filter_seek(WeftFilter *filter, const WeftEventSchema *schema, WeftSeekDirection direction, guint64 *row,
                       GCancellable *cancellable, GError **error)
{
    WeftEventRows rows = {weft_event_schema_get_experiment(schema)};
    gboolean is_backward = direction == WEFT_SEEK_BACKWARD;
    guint n_traces = weft_experiment_get_n_traces(rows.experiment);
    g_autoptr(GPtrArray) plans = make_plans(filter, schema);
    g_autoptr(Reader) reader = reader_new(filter, schema, plans, cancellable);
    g_autofree guint64 *edges = g_new0(guint64, n_traces);
    g_autofree Front *fronts = g_new0(Front, n_traces);
    guint trace = 0;

    weft_event_rows_split(rows, *row, edges);
    for (guint i = 0; i < n_traces; i++)
        fronts[i].edge = edges[i];
    while (find_nearest_front(rows.experiment, fronts, is_backward, &trace)) {
        if (fronts[trace].is_at_match) {
            *row = weft_event_rows_find(rows, trace, fronts[trace].edge - (guint)is_backward);
            return TRUE;
        }
        if (!advance_front(reader, trace, &fronts[trace], is_backward, error))
            return FALSE;
    }
    *row = WEFT_NO_MATCH;
    return TRUE;
}
