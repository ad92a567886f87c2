#include "replay.h"

#include "kernel/thread-choice.h"

void
weft_replay_init_threads(WeftReplay *self)
{
    self->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->first_lives = g_hash_table_new(NULL, NULL);
    self->next_lives = g_new0(WeftThreadNumber, self->kernel.end_thread + 1);
    for (WeftThreadNumber number = self->kernel.end_thread; number-- > WEFT_NOBODY + 1;) {
        gpointer tid = GINT_TO_POINTER(self->kernel.threads[number].tid);

        self->next_lives[number] = GPOINTER_TO_UINT(g_hash_table_lookup(self->first_lives, tid));
        g_hash_table_insert(self->first_lives, tid, GUINT_TO_POINTER(number));
    }
}

static void
end_thread(WeftReplay *self, WeftReplayThread *thread, gint64 end_ns)
{
    if (self->class->end_thread != NULL)
        self->class->end_thread(self, thread, end_ns);
}

static int
compare_tids(gconstpointer a, gconstpointer b)
{
    return ((const WeftReplayThread *)a)->tid - ((const WeftReplayThread *)b)->tid;
}

void
weft_replay_end_threads(WeftReplay *self, gint64 end_ns)
{
    g_autoptr(GList) threads = g_list_sort(g_hash_table_get_values(self->threads), compare_tids);

    for (const GList *each = threads; each != NULL; each = each->next)
        end_thread(self, each->data, end_ns);
    g_hash_table_remove_all(self->threads);
    memset(self->recent, 0, sizeof self->recent);
}

static gsize
get_thread_size(const WeftReplay *self)
{
    return MAX(self->class->thread_size, sizeof(WeftReplayThread));
}

/* Makes @thread the life of its tid at @time_ns, which is @number or a later one. */
static void
begin_thread(WeftReplay *self, WeftReplayThread *thread, gint32 tid, WeftThreadNumber number, gint64 time_ns)
{
    gint64 reused_ns = G_MAXINT64;

    for (; self->next_lives[number] != WEFT_NOBODY; number = self->next_lives[number], reused_ns = G_MAXINT64) {
        reused_ns = weft_kernel_results_get_life(&self->kernel, self->next_lives[number]).start_ns;
        if (reused_ns > time_ns)
            break;
    }
    memset(thread, 0, get_thread_size(self));
    *thread = (WeftReplayThread){tid, number, reused_ns};
}

WeftReplayThread *
weft_replay_get_thread(WeftReplay *self, gint64 tid, gint64 time_ns)
{
    if (tid <= 0 || tid > G_MAXINT32)
        return NULL;

    WeftReplayThread **recent = &self->recent[(gsize)tid % G_N_ELEMENTS(self->recent)];

    if (G_UNLIKELY(*recent == NULL || (*recent)->tid != tid))
        *recent = g_hash_table_lookup(self->threads, GINT_TO_POINTER(tid));
    if (G_UNLIKELY(*recent == NULL)) {
        *recent = g_malloc(get_thread_size(self));
        g_hash_table_insert(self->threads, GINT_TO_POINTER(tid), *recent);
        begin_thread(self, *recent, (gint32)tid,
                     GPOINTER_TO_UINT(g_hash_table_lookup(self->first_lives, GINT_TO_POINTER(tid))), time_ns);
    } else if (G_UNLIKELY(time_ns >= (*recent)->reused_ns)) {
        end_thread(self, *recent, (*recent)->reused_ns);
        begin_thread(self, *recent, (gint32)tid, (*recent)->number, time_ns);
    }
    return *recent;
}

WeftReplayThread *
weft_replay_get_recorder(WeftReplay *self, const WeftReplayEvent *event)
{
    WeftReplayThread *thread = weft_replay_get_thread(self, weft_replay_get_recorder_tid(self, event), event->time_ns);

    if (G_UNLIKELY(thread != NULL && thread->number == WEFT_NOBODY))
        thread->name.value = weft_replay_intern_text(self, event, &event->recorder_name);
    return thread;
}

guint32
weft_replay_name_thread(WeftReplay *self, WeftReplayThread *thread, gint64 time_ns)
{
    const WeftKernelResults *kernel = &self->kernel;

    if (G_UNLIKELY(!weft_range_contains(thread->name.range, time_ns) && thread->number != WEFT_NOBODY)) {
        if (!weft_history_get_at(kernel->history, kernel->threads[thread->number].folder + WEFT_THREAD_NAME, time_ns,
                                 &thread->name))
            thread->name.range = (WeftRange){time_ns, time_ns + 1};
        thread->name.value = weft_replay_intern(self, weft_kernel_results_get_name_at(kernel, thread->number, time_ns));
    }
    return (guint32)thread->name.value;
}

WeftRange
weft_replay_get_life(const WeftReplay *self, const WeftReplayThread *thread)
{
    if (thread->number == WEFT_NOBODY)
        return (WeftRange){0};
    return weft_range_intersect(weft_kernel_results_get_life(&self->kernel, thread->number),
                                (WeftRange){weft_replay_get_trace_start(self), G_MAXINT64});
}

gint64
weft_replay_cut_to_life(const WeftReplay *self, const WeftReplayThread *thread, gint64 end_ns)
{
    WeftRange life = weft_replay_get_life(self, thread);

    return weft_range_is_empty(life) ? end_ns : MIN(end_ns, life.end_ns);
}

gboolean
weft_replay_thread_has_loss(const WeftReplay *self, const WeftReplayThread *thread, WeftRange range)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    if (G_LIKELY(!self->has_losses) || thread->number == WEFT_NOBODY)
        return weft_replay_cpu_has_loss(self, WEFT_ANY_CPU, range);
    weft_history_sum(self->kernel.history, self->kernel.threads[thread->number].folder + WEFT_THREAD_STATE,
                     (WeftRange){range.start_ns, range.end_ns + 1}, totals_ns);
    return totals_ns[WEFT_STATE_LOST] > 0;
}
