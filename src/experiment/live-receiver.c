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

/* Babeltrace 2.0 gives up, or aborts, on what a sound session may send, such as a sign of life that overtakes its
 * metadata. So a connection that breaks is made again, this many times. */
#define MAX_RECONNECTIONS 5

#define UNLISTED G_MAXUINT

typedef struct {
    WeftCacheDraft *draft; /* NULL once it is over */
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
    guint first_trace; /* of the present child */
    guint n_silent_steps;
    guint n_reconnections;
    GError *breach; /* of the last connection, until another is made */
    char *gap;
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
    g_clear_pointer(&trace->draft, weft_cache_draft_free);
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
    g_clear_error(&self->breach);
    g_free(self->gap);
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
    number += self->first_trace;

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
    if (self->breach != NULL && self->gap == NULL)
        self->gap = g_strdup(self->breach->message);
    g_clear_error(&self->breach);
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

static gboolean
start_child(WeftLiveReceiver *self, GError **error)
{
    self->importer = weft_importer_new(error);
    if (self->importer == NULL)
        return FALSE;
    self->first_trace = self->traces->len;
    weft_importer_send(self->importer, WEFT_MESSAGE_FOLLOW,
                       g_variant_new(WEFT_FOLLOW_FORMAT, WEFT_VERSION, self->address->relay, self->address->url), -1);
    return TRUE;
}

gboolean
weft_live_receiver_step(WeftLiveReceiver *self, gboolean must_stop, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (self->importer == NULL && !start_child(self, error))
        return FALSE;
    if (must_stop && !self->is_stopping)
        weft_importer_send(self->importer, WEFT_MESSAGE_STOP, g_variant_new("()"), -1);
    self->is_stopping |= must_stop;

    gboolean is_silent = !weft_importer_wait(self->importer, STEP_MS, NULL);

    if (is_silent ? bear_silence(self, &cause) : take_message(self, &cause))
        return TRUE;
    g_clear_pointer(&self->importer, weft_importer_free);
    for (guint i = self->first_trace; i < self->traces->len; i++)
        end_trace(self, &g_array_index(self->traces, Trace, i));
    if (cause != NULL && self->has_attached && self->breach == NULL && !is_silent && !self->is_stopping &&
        self->n_reconnections++ < MAX_RECONNECTIONS) {
        self->breach = g_steal_pointer(&cause);
        return TRUE;
    }
    if (self->breach != NULL || cause != NULL)
        g_propagate_error(error, g_error_copy(self->breach != NULL ? self->breach : cause));
    return FALSE;
}

const char *
weft_live_receiver_get_gap(const WeftLiveReceiver *self)
{
    return self->gap;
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
