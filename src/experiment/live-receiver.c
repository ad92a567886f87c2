#include "live-receiver.h"

#include "block-takeover.h"
#include "config.h"
#include "errors.h"
#include "importer.h"

#include <glib/gi18n.h>

/* Silence is counted in steps, and not by the clock, which also runs while the process is suspended. */
#define STEP_MS 100
#define MAX_SILENCE_S 15
#define MAX_SILENCE_AFTER_STOP_S 1

#define UNLISTED G_MAXUINT

typedef struct {
    WeftDraft *draft; /* NULL once it is over */
    guint64 size;
    WeftBlockFile *file;
    WeftStore *store;
    guint index; /* among the stores, or UNLISTED */
} Trace;

struct WeftLiveReceiver {
    const WeftLiveAddress *address;
    WeftCache *cache;
    WeftCacheKey visit;
    WeftImporter *importer;
    GArray *traces;
    GPtrArray *stores;
    guint n_silent_steps;
    gboolean has_attached;
    gboolean is_stopping;
};

WeftCacheKey
weft_live_make_key(const WeftCacheKey *visit, guint index)
{
    WeftCacheKey key = *visit;

    weft_cache_key_add_number(&key, index);
    return key;
}

static void
trace_clear(gpointer data)
{
    Trace *trace = data;

    g_clear_pointer(&trace->store, weft_store_unref);
    g_clear_pointer(&trace->file, weft_block_file_unref);
    g_clear_pointer(&trace->draft, weft_draft_free);
}

WeftLiveReceiver *
weft_live_receiver_new(const WeftLiveAddress *address, WeftCache *cache, const WeftCacheKey *visit)
{
    WeftLiveReceiver *self = g_new(WeftLiveReceiver, 1);

    *self = (WeftLiveReceiver){address, cache, *visit, .traces = g_array_new(FALSE, FALSE, sizeof(Trace)),
                               .stores = g_ptr_array_new()};
    g_array_set_clear_func(self->traces, trace_clear);
    return self;
}

void
weft_live_receiver_free(WeftLiveReceiver *self)
{
    g_clear_pointer(&self->importer, weft_importer_free);
    g_array_unref(self->traces);
    g_ptr_array_unref(self->stores);
    g_free(self);
}

static gboolean
begin_trace(WeftLiveReceiver *self, GError **error)
{
    Trace trace = {weft_cache_new_draft(self->cache, error), .index = UNLISTED};

    if (trace.draft == NULL)
        return FALSE;
    weft_importer_send(self->importer, WEFT_MESSAGE_READ,
                       g_variant_new(WEFT_READ_FORMAT, self->traces->len, "", trace.draft->folder), trace.draft->fd);
    g_array_append_val(self->traces, trace);
    return TRUE;
}

static void
list_store(WeftLiveReceiver *self, Trace *trace)
{
    g_autoptr(GPtrArray) old = self->stores;

    trace->index = MIN(trace->index, old->len);
    self->stores = g_ptr_array_new_with_free_func((GDestroyNotify)weft_store_unref);
    for (guint i = 0; i < MAX(old->len, trace->index + 1); i++)
        g_ptr_array_add(self->stores, weft_store_ref(i == trace->index ? trace->store : old->pdata[i]));
}

static gboolean
extend_view(WeftLiveReceiver *self, Trace *trace, guint64 size, GError **error)
{
    g_autoptr(WeftBlockFile) file = weft_block_file_extend(trace->file, trace->draft->fd, size, error);
    WeftStore *store = file != NULL ? weft_store_new(file, trace->store, error) : NULL;

    if (store == NULL)
        return FALSE;
    g_clear_pointer(&trace->store, weft_store_unref);
    g_clear_pointer(&trace->file, weft_block_file_unref);
    trace->store = store;
    trace->file = g_steal_pointer(&file);
    trace->size = size;
    if (weft_store_get_n_events(store) > 0)
        list_store(self, trace);
    return TRUE;
}

/* It is sealed here, and not by the child, so that it is kept however that has ended. */
static void
end_trace(WeftLiveReceiver *self, Trace *trace)
{
    g_autoptr(WeftBlockWriter) writer =
        trace->draft != NULL && trace->index != UNLISTED
            ? weft_block_writer_take_over(trace->draft->fd, trace->draft->folder, trace->size)
            : NULL;
    WeftCacheKey key = weft_live_make_key(&self->visit, trace->index);

    if (writer != NULL && weft_block_writer_seal(writer, NULL) &&
        extend_view(self, trace, weft_block_writer_get_size(writer), NULL))
        weft_cache_keep(self->cache, trace->draft, &key);
    trace_clear(trace);
}

static gboolean
note_growth(WeftLiveReceiver *self, GVariant *body, GError **error)
{
    guint32 number;
    guint64 size;
    gboolean is_over;

    g_variant_get(body, WEFT_GROWN_FORMAT, &number, &size, &is_over);

    Trace *trace = number < self->traces->len ? &g_array_index(self->traces, Trace, number) : NULL;

    if (trace == NULL || trace->draft == NULL)
        return TRUE;
    if (!extend_view(self, trace, size, error))
        return FALSE;
    if (is_over)
        end_trace(self, trace);
    return TRUE;
}

static gboolean
take_message(WeftLiveReceiver *self, GError **error)
{
    g_autoptr(WeftMessage) message = weft_importer_receive(self->importer, error);
    g_autofree char *reason = NULL;

    if (message == NULL || message->kind == WEFT_MESSAGE_DONE)
        return FALSE;
    if (message->kind == WEFT_MESSAGE_FAILED) {
        g_variant_get(message->body, WEFT_FAILED_FORMAT, &reason, NULL);
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, reason);
        return FALSE;
    }
    self->has_attached = TRUE;
    self->n_silent_steps = 0;
    if (message->kind == WEFT_MESSAGE_BEGUN)
        return begin_trace(self, error);
    return message->kind != WEFT_MESSAGE_GROWN || note_growth(self, message->body, error);
}

static gboolean
bear_silence(WeftLiveReceiver *self, GError **error)
{
    if (++self->n_silent_steps * STEP_MS < (self->is_stopping ? MAX_SILENCE_AFTER_STOP_S : MAX_SILENCE_S) * 1000)
        return TRUE;
    if (!self->is_stopping)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("no answer from lttng-relayd for %d s"), MAX_SILENCE_S);
    return FALSE;
}

gboolean
weft_live_receiver_step(WeftLiveReceiver *self, gboolean must_stop, GError **error)
{
    if (self->importer == NULL) {
        self->importer = weft_importer_new(error);
        if (self->importer == NULL)
            return FALSE;
        weft_importer_send(self->importer, WEFT_MESSAGE_FOLLOW,
                           g_variant_new(WEFT_FOLLOW_FORMAT, WEFT_VERSION, self->address->relay, self->address->url),
                           -1);
    }
    if (must_stop && !self->is_stopping)
        weft_importer_send(self->importer, WEFT_MESSAGE_STOP, g_variant_new("()"), -1);
    self->is_stopping |= must_stop;
    if (weft_importer_wait(self->importer, STEP_MS, NULL) ? take_message(self, error) : bear_silence(self, error))
        return TRUE;
    g_clear_pointer(&self->importer, weft_importer_free);
    for (guint i = 0; i < self->traces->len; i++)
        end_trace(self, &g_array_index(self->traces, Trace, i));
    return FALSE;
}

gboolean
weft_live_receiver_has_attached(const WeftLiveReceiver *self)
{
    return self->has_attached;
}

GPtrArray *
weft_live_receiver_get_stores(const WeftLiveReceiver *self)
{
    return self->stores;
}
