/* A heading for each futex, and under it a row for each thread that waited on it. */
#include "futex-tally.h"
#include "history-writer.h"
#include "kernel/thread-index.h"
#include "scratch-results.h"
#include "segments/segment-outputs.h"
#include "wait-outputs.h"

#include <glib/gi18n.h>

#define WAITS_BETWEEN_FLUSHES 65536

/* The detail of a state is one more than its segment. */
enum {
    STATE_WOKEN = WEFT_STATE_NONE + 1,
    STATE_UNWOKEN,
    STATE_INCOMPLETE,
    N_STATES
};

static const WeftState states[N_STATES] = {
    [WEFT_STATE_NONE] = {"none", "", WEFT_LOOK_NONE},
    [STATE_WOKEN] = {"woken", N_("Wait, coloured by its waker"), WEFT_LOOK_HOLDER},
    [STATE_UNWOKEN] = {"unwoken", N_("Wait with no waker"), WEFT_LOOK_SLEEPING},
    [STATE_INCOMPLETE] = {"incomplete", N_("Incomplete"), WEFT_LOOK_UNKNOWN},
};

static const WeftAttributeType type = {WEFT_VALUE_STATE, WEFT_SUMMARY_HOLDER, states, N_STATES};
static const WeftSchema schema = {&type, 1};

typedef struct {
    WeftTimeline base;
    WeftExperiment *experiment;
    WeftSegmentSet *set;
    GArray *kernels;
    WeftThreadIndex *threads;
    WeftResults *results; /* NULL if they could not be written */
} LockTimeline;

static gboolean
read_wait(const LockTimeline *self, WeftInterval interval, WeftLockWait *wait)
{
    guint64 detail = weft_detail_of(interval.value);

    if (detail > 0)
        *wait = weft_lock_wait_read(self->set, weft_segment_set_find(self->set, (guint32)(detail - 1)));
    return detail > 0;
}

static WeftCaption
get_caption(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval)
{
    const LockTimeline *self = (const LockTimeline *)timeline;
    WeftLockWait wait;

    if (!read_wait(self, interval, &wait))
        return (WeftCaption){""};
    return (WeftCaption){wait.waker_tid != 0 ? wait.waker_comm : wait.error, (guint32)wait.waker_tid,
                         weft_thread_index_find(self->threads, row->host, wait.tid, wait.range.start_ns)};
}

static void
add_facts(const WeftTimeline *timeline, const WeftRow *row, WeftInterval interval, GArray *facts)
{
    const LockTimeline *self = (const LockTimeline *)timeline;
    const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, row->host);
    WeftThreadId waiter = get_caption(timeline, row, interval).thread;
    WeftLockWait wait;

    if (!read_wait(self, interval, &wait))
        return;

    WeftLinkQuery query = {WEFT_LINK_TO, weft_thread_id_get_number(waiter), WEFT_LINK_WAKE_UP};
    const WeftLink *wake = wait.waker_tid != 0 ? weft_links_find_last(kernel->links, query, wait.range) : NULL;

    if (wake != NULL)
        weft_facts_add(facts,
                       (WeftFact){_("Waker"), weft_kernel_results_describe_thread(kernel, wake->from, wake->time_ns),
                                  weft_thread_id_make(kernel, wake->from), wake->time_ns});
    weft_facts_add(facts, (WeftFact){_("Futex"), g_strdup(wait.address)});
    if (*wait.operation != '\0')
        weft_facts_add(facts, (WeftFact){_("Operation"), g_strdup(wait.operation)});
    if (*wait.error != '\0')
        weft_facts_add(facts, (WeftFact){_("Error"), g_strdup(wait.error)});
}

static void
clear(WeftTimeline *timeline)
{
    LockTimeline *self = (LockTimeline *)timeline;

    g_clear_pointer(&self->results, weft_results_unref);
    weft_thread_index_free(self->threads);
    g_array_unref(self->kernels);
    weft_segment_set_unref(self->set);
    weft_experiment_unref(self->experiment);
}

/* @attributes gets that of each row, by its key. */
static void
add_futex(LockTimeline *self, WeftHistoryWriter *history, const WeftFutex *futex, GHashTable *attributes)
{
    const WeftLockWait *wait = &futex->longest;
    const char *host = weft_lock_wait_get_host(wait, self->set);
    gboolean has_hosts = self->set->parts->len > 1;
    g_autofree char *note = g_strdup_printf("%s%s%d", has_hosts ? host : "", has_hosts ? " " : "", wait->pid);
    WeftRow row = {futex->key, wait->address, wait->pid != 0 ? note : "", .parent = WEFT_NO_ROW};

    while (!g_str_equal(weft_experiment_get_host(self->experiment, row.host)->name, host))
        row.host++;
    row.parent = weft_timeline_add_row(&self->base, row);
    for (guint i = 0; i < futex->waiters->len; i++) {
        const WeftFutexParty *waiter = &g_array_index(futex->waiters, WeftFutexParty, i);
        g_autofree char *tid = g_strdup_printf("%d", waiter->tid);

        row.key = weft_futex_make_row_key(host, wait->pid, wait->address, waiter->tid);
        row.name = waiter->comm;
        row.note = tid;
        row.attribute = weft_history_writer_add(history, WEFT_ATTRIBUTE_ROOT, "waiter", 0);
        weft_timeline_add_row(&self->base, row);
        g_hash_table_insert(attributes, GSIZE_TO_POINTER(row.key), GUINT_TO_POINTER(row.attribute));
    }
}

/* The waits of one thread were found in order. */
static WeftResults *
write_waits(const LockTimeline *self, WeftResultsWriter *out, GHashTable *attributes, GCancellable *cancellable,
            GError **error)
{
    WeftHistoryWriter *history = weft_results_writer_get_history(out);

    for (guint32 i = 0; i < self->set->n_rows && !g_cancellable_is_cancelled(cancellable); i++) {
        WeftSegmentPlace place = weft_segment_set_find(self->set, i);
        WeftLockWait wait = weft_lock_wait_read(self->set, place);
        guint64 key = weft_futex_make_row_key(place.part->name, wait.pid, wait.address, wait.tid);
        WeftAttribute attribute = GPOINTER_TO_UINT(g_hash_table_lookup(attributes, GSIZE_TO_POINTER(key)));
        guint state = wait.is_incomplete ? STATE_INCOMPLETE : wait.waker_tid != 0 ? STATE_WOKEN : STATE_UNWOKEN;

        weft_history_writer_set(history, attribute, wait.range.start_ns, weft_state_value(state, i + 1));
        weft_history_writer_set(history, attribute, wait.range.end_ns, WEFT_STATE_NONE);
        if (i % WAITS_BETWEEN_FLUSHES == 0 && !weft_results_writer_flush(out, error))
            return NULL;
    }
    for (guint i = 0; i < self->base.rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(&self->base, i);

        if (row->parent != WEFT_NO_ROW)
            weft_history_writer_close(history, row->attribute, weft_experiment_get_range(self->experiment).end_ns);
    }
    return weft_results_writer_finish(out, error);
}

static gboolean
add_rows(LockTimeline *self, GCancellable *cancellable, GError **error)
{
    g_autoptr(WeftScratchResults) scratch = weft_scratch_results_new(_("the waits on locks"), &schema, error);
    g_autoptr(GPtrArray) futexes = weft_futex_tally_take(self->set, (WeftRange){G_MININT64, G_MAXINT64}, cancellable);
    g_autoptr(GHashTable) attributes = g_hash_table_new(NULL, NULL);

    if (scratch == NULL)
        return FALSE;
    for (guint i = 0; i < futexes->len; i++)
        add_futex(self, weft_results_writer_get_history(scratch->out), futexes->pdata[i], attributes);
    self->results = write_waits(self, scratch->out, attributes, cancellable, error);
    for (guint i = 0; self->results != NULL && i < self->base.rows->len; i++) {
        WeftRow *row = &g_array_index(self->base.rows, WeftRow, i);

        row->history = row->parent != WEFT_NO_ROW ? weft_results_get_history(self->results) : NULL;
    }
    return self->results != NULL;
}

static WeftTimeline *
build_timeline(const WeftOutput *output, WeftExperiment *experiment)
{
    static const WeftTimelineClass class = {clear, add_facts, get_caption};
    static const WeftAttributeType *const legend[] = {&type, NULL};
    LockTimeline *self = (LockTimeline *)weft_timeline_new(&class, sizeof *self);
    g_autoptr(GError) error = NULL;

    self->base.legend = legend;
    self->base.can_hide_idle_rows = TRUE;
    self->experiment = weft_experiment_ref(experiment);
    self->set = weft_output_dup_segments(output, experiment);
    self->kernels = weft_kernel_results_list(experiment);
    self->threads = weft_thread_index_new(self->kernels);
    if (!add_rows(self, output->cancellable, &error))
        g_warning("%s", error->message);
    weft_timeline_finish_rows(&self->base);
    return &self->base;
}

const WeftOutput weft_lock_timeline_output = {
    .id = "lock-contention",
    .title = N_("Lock Contention"),
    .description = N_("Who waited on each futex, and who woke them"),
    .kind = WEFT_OUTPUT_TIMELINE,
    .is_on_request = TRUE,
    .analyses = WEFT_ANALYSES(&weft_lock_wait_analysis),
    .build_timeline = build_timeline,
};
