/* Every thread does whatever is ready, in this order: write the next chunk, merge an order and decode it, or scan a
 * stream ahead. Only one writes and only one merges at a time. Where batches and chunks end depends on the trace
 * alone, so the store is the same for any number of threads. */
#include "ctf-import.h"

#include "crew.h"
#include "ctf-columns.h"
#include "reader.h"
#include "store-writer.h"

/* Merging and writing take about a fifth of the work, so more threads would only wait. */
#define MAX_THREADS 8
#define MIN_BYTES_A_THREAD (128u << 10)

#define BATCHES_A_STREAM 4
#define MIN_BATCH_EVENTS 64
#define MAX_BATCH_EVENTS 4096

typedef struct {
    WeftCtfScanner *scanner;
    WeftCtfBatch batches[BATCHES_A_STREAM]; /* a ring */
    guint64 n_scanned;
    guint64 n_taken; /* by the merger, which still has the last of them */
    gboolean is_scanning;
    gboolean is_finished;
    gboolean is_queued;
} Feed;

typedef struct {
    WeftCtfOrder *order;
    WeftChunkBuilder *builder;
    gboolean is_built;
} Job;

typedef struct {
    const WeftCtfTrace *trace;
    const WeftReadOptions *options;
    WeftStoreWriter *store;
    WeftCtfMerger *merger;
    guint batch_events;
    guint n_jobs;

    GMutex lock; /* guards the rest */
    GCond changed;
    guint n_waiting;
    Feed *feeds;
    GQueue hungry; /* feeds that may have room for another batch */
    Job *jobs;     /* a ring */
    guint64 n_merged;
    guint64 n_written;
    gboolean is_merging;
    gboolean is_writing;
    gboolean is_all_merged;
    GError *error;
} Import;

static void
wait_for_change(Import *self)
{
    self->n_waiting++;
    g_cond_wait(&self->changed, &self->lock);
    self->n_waiting--;
}

/* GLib makes a system call even when no one waits. */
static void
announce(Import *self)
{
    if (self->n_waiting > 0)
        g_cond_broadcast(&self->changed);
}

static gboolean
can_scan(const Feed *feed)
{
    return !feed->is_scanning && !feed->is_finished && feed->n_scanned - feed->n_taken < BATCHES_A_STREAM - 1;
}

static void
queue_feed(Import *self, Feed *feed)
{
    if (can_scan(feed) && !feed->is_queued) {
        feed->is_queued = TRUE;
        g_queue_push_tail(&self->hungry, feed);
    }
    announce(self);
}

/* This and the other tasks are called with the lock, and let go of it while they work. */
static void
scan(Import *self, Feed *feed)
{
    WeftCtfBatch *batch = &feed->batches[feed->n_scanned % BATCHES_A_STREAM];

    feed->is_scanning = TRUE;
    g_mutex_unlock(&self->lock);
    if (batch->entries == NULL)
        batch->entries = g_new(WeftCtfEntry, self->batch_events);
    weft_ctf_scanner_fill(feed->scanner, batch, self->batch_events);
    g_mutex_lock(&self->lock);
    feed->is_scanning = FALSE;
    feed->is_finished = batch->is_last;
    feed->n_scanned++;
    queue_feed(self, feed);
}

static gboolean
try_to_scan_ahead(Import *self)
{
    Feed *feed = g_queue_pop_head(&self->hungry);

    if (feed == NULL)
        return FALSE;
    feed->is_queued = FALSE;
    if (can_scan(feed))
        scan(self, feed);
    return TRUE;
}

static WeftCtfBatch *
take_batch(guint stream, gpointer user_data)
{
    Import *self = user_data;
    Feed *feed = &self->feeds[stream];

    g_mutex_lock(&self->lock);
    while (feed->n_scanned == feed->n_taken) {
        if (!feed->is_scanning)
            scan(self, feed);
        else if (!try_to_scan_ahead(self))
            wait_for_change(self);
    }

    WeftCtfBatch *batch = &feed->batches[feed->n_taken++ % BATCHES_A_STREAM];

    queue_feed(self, feed);
    g_mutex_unlock(&self->lock);
    return batch;
}

static void
keep_error(Import *self, GError *error)
{
    if (self->error == NULL)
        self->error = error;
    else
        g_clear_error(&error);
}

static gboolean
try_to_build(Import *self, WeftCtfColumns *columns)
{
    if (self->is_merging || self->is_all_merged || self->n_merged - self->n_written == self->n_jobs)
        return FALSE;

    Job *job = &self->jobs[self->n_merged++ % self->n_jobs];
    GError *error = NULL;

    self->is_merging = TRUE;
    g_mutex_unlock(&self->lock);
    weft_ctf_merger_fill(self->merger, job->order);
    g_mutex_lock(&self->lock);
    self->is_merging = FALSE;
    self->is_all_merged = job->order->is_last;
    announce(self);
    g_mutex_unlock(&self->lock);
    if (job->order->n_events > 0)
        weft_ctf_columns_build(columns, job->order, job->builder, &error);
    g_mutex_lock(&self->lock);
    job->is_built = TRUE;
    keep_error(self, error);
    announce(self);
    return TRUE;
}

static gboolean
write_notes(WeftStoreWriter *store, const GArray *losses, const GPtrArray *warnings, GError **error)
{
    for (guint i = 0; i < warnings->len; i++) {
        if (!weft_store_writer_add_warning(store, warnings->pdata[i], error))
            return FALSE;
    }
    return weft_store_writer_add_losses(store, (const WeftLoss *)losses->data, losses->len, error);
}

static gboolean
try_to_write(Import *self)
{
    Job *job = &self->jobs[self->n_written % self->n_jobs];
    const WeftCtfOrder *order = job->order;
    GError *error = NULL;

    if (self->is_writing || !job->is_built)
        return FALSE;
    self->is_writing = TRUE;
    g_mutex_unlock(&self->lock);
    if (write_notes(self->store, order->losses, order->warnings, &error) &&
        (order->n_events == 0 || weft_store_writer_add_chunk(self->store, job->builder, &error)))
        weft_reader_report_progress(self->options,
                                    order->is_last ? 1 : (double)order->n_bytes / (double)(self->trace->n_bytes + 1));
    g_mutex_lock(&self->lock);
    job->is_built = FALSE;
    self->is_writing = FALSE;
    self->n_written++;
    keep_error(self, error);
    announce(self);
    return TRUE;
}

static gpointer
work(gpointer data)
{
    Import *self = data;
    g_autoptr(WeftCtfColumns) columns = weft_ctf_columns_new(self->trace->decoder);

    g_mutex_lock(&self->lock);
    while (self->error == NULL && !(self->is_all_merged && self->n_written == self->n_merged)) {
        if (!try_to_write(self) && !try_to_build(self, columns) && !try_to_scan_ahead(self))
            wait_for_change(self);
    }
    g_mutex_unlock(&self->lock);
    return NULL;
}

static void
import_init(Import *self, guint n_threads)
{
    const GPtrArray *streams = self->trace->streams;

    g_mutex_init(&self->lock);
    g_cond_init(&self->changed);
    self->merger = weft_ctf_merger_new(self->trace, take_batch, self);
    self->batch_events = CLAMP(WEFT_CTF_ORDER_EVENTS / MAX(streams->len, 1), MIN_BATCH_EVENTS, MAX_BATCH_EVENTS);
    self->feeds = g_new0(Feed, streams->len);
    for (guint i = 0; i < streams->len; i++) {
        self->feeds[i].scanner = weft_ctf_scanner_new(self->trace, streams->pdata[i]);
        queue_feed(self, &self->feeds[i]);
    }
    self->n_jobs = n_threads > 1 ? n_threads + 1 : 1;
    self->jobs = g_new0(Job, self->n_jobs);
    for (Job *job = self->jobs; job < self->jobs + self->n_jobs; job++) {
        job->order = weft_ctf_order_new();
        job->builder = weft_chunk_builder_new();
    }
}

static void
import_clear(Import *self)
{
    for (Job *job = self->jobs; job < self->jobs + self->n_jobs; job++) {
        weft_ctf_order_free(job->order);
        weft_chunk_builder_free(job->builder);
    }
    for (guint i = 0; i < self->trace->streams->len; i++) {
        for (guint k = 0; k < BATCHES_A_STREAM; k++) {
            g_free(self->feeds[i].batches[k].entries);
            g_clear_pointer(&self->feeds[i].batches[k].warnings, g_ptr_array_unref);
        }
        weft_ctf_scanner_free(self->feeds[i].scanner);
    }
    g_free(self->jobs);
    g_free(self->feeds);
    g_queue_clear(&self->hungry);
    weft_ctf_merger_free(self->merger);
    g_cond_clear(&self->changed);
    g_mutex_clear(&self->lock);
}

gboolean
weft_ctf_import(const WeftCtfTrace *trace, const WeftReadOptions *options, WeftBlockWriter *out, GError **error)
{
    const GPtrArray *entries = trace->decoder->schema->environment;
    const char *const *environment = entries->len > 0 ? (const char *const *)entries->pdata : NULL;
    g_autoptr(WeftStoreWriter) store = weft_store_writer_new(out, &trace->info, environment, error);
    g_autoptr(GArray) losses = weft_ctf_trace_find_losses(trace);

    if (store == NULL || !write_notes(store, losses, trace->warnings, error))
        return FALSE;
    weft_reader_report_progress(options, 0);

    guint64 wanted = options->n_threads > 0 ? options->n_threads : g_get_num_processors();
    guint n_threads = (guint)MIN(MIN(wanted, MAX_THREADS), trace->n_bytes / MIN_BYTES_A_THREAD + 1);
    Import import = {trace, options, store};

    import_init(&import, n_threads);
    weft_crew_run_exactly("ctf-import", n_threads, work, &import);
    import_clear(&import);
    if (import.error == NULL)
        return TRUE;
    g_propagate_error(error, import.error);
    return FALSE;
}
