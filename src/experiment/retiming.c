#include "retiming.h"

#include "experiment-private.h"

static WeftBlockFile *
write_times(const WeftInput *input, const WeftClockMap *clock, WeftCache *cache, GCancellable *cancellable,
            GError **error)
{
    for (;;) {
        g_autoptr(WeftCacheDraft) draft = weft_cache_new_draft(cache, error);

        if (draft == NULL)
            return NULL;

        g_autoptr(WeftBlockWriter) out = weft_block_writer_new(draft->fd, draft->folder);
        g_autoptr(GError) cause = NULL;

        if (weft_store_write_times(input->store, clock, out, cancellable, &cause)) {
            if (input->trouble == NULL)
                weft_cache_keep(cache, draft, &input->key);
            return weft_block_file_extend(NULL, draft->fd, weft_block_writer_get_size(out), error);
        }
        if (!weft_block_writer_has_failed(out)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        if (!weft_cache_fall_back(cache, draft, cause, error))
            return NULL;
    }
}

static gboolean
retime(WeftInput *input, const WeftClockMap *clock, WeftCache *cache, GCancellable *cancellable, GError **error)
{
    weft_cache_key_add_text(&input->key, "retimed");
    weft_cache_key_add_number(&input->key, (guint64)clock->origin_ns);
    weft_cache_key_add_number(&input->key, (guint64)clock->offset_ns);
    weft_cache_key_add_number(&input->key, (guint64)clock->drift);

    g_autoptr(WeftBlockFile) cached = weft_cache_find(cache, &input->key);
    WeftStore *store = cached != NULL ? weft_store_new_retimed(input->store, clock, cached) : NULL;

    if (store == NULL) {
        g_autoptr(WeftBlockFile) times = write_times(input, clock, cache, cancellable, error);

        if (times == NULL)
            return FALSE;
        store = weft_store_new_retimed(input->store, clock, times);
    }
    weft_store_unref(input->store);
    input->store = store;
    return TRUE;
}

gboolean
weft_inputs_retime(const GPtrArray *inputs, const WeftSynchronization *synchronization, WeftCache *cache,
                   GCancellable *cancellable, GError **error)
{
    for (guint i = 0, index; i < inputs->len; i++) {
        if (!weft_experiment_find_trace(synchronization->recorded, inputs->pdata[i], &index))
            continue;

        const WeftTrace *trace = weft_experiment_get_trace(synchronization->recorded, index);
        WeftClockMap clock = synchronization->clocks[trace->host].map;

        /* The trace's shift onto its host's clock will still be added afterwards. */
        clock.origin_ns -= trace->shift_ns;
        if (!weft_clock_map_is_identity(&clock) && weft_trace_follows_host(synchronization->recorded, trace) &&
            !retime(inputs->pdata[i], &clock, cache, cancellable, error))
            return FALSE;
    }
    return TRUE;
}
