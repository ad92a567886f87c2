#include "live-reader.h"

#include "babeltrace-graph.h"
#include "babeltrace-store.h"
#include "live-sessions.h"

/* The protocol has no way to wait for news, so the relay daemon is asked this often. */
#define POLL_INTERVAL_US (40 * G_TIME_SPAN_MILLISECOND)
#define PULSE_INTERVAL_US (100 * G_TIME_SPAN_MILLISECOND)

/* Each flush is a chunk, and each longer view of a store copies the list of those. So over the hours flushes thin out.
 */
#define MIN_FLUSH_INTERVAL_US (100 * G_TIME_SPAN_MILLISECOND)
#define MAX_FLUSH_INTERVAL_US G_TIME_SPAN_SECOND
#define FLUSH_SLOWING_US 20

/* How long what is waiting at the relay daemon is still taken, after being told to stop. */
#define DRAINING_US (500 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    const bt_trace *trace; /* held, for the names in its classes */
    guint number;
    guint n_streams; /* that have not ended */
    WeftBlockWriter *out;
    WeftBabeltraceStore *store;
    guint64 reported_size;
} Trace;

typedef struct {
    WeftBabeltrace bt;
    const WeftLiveListener *listener;
    gpointer user_data;
    GArray *traces; /* those that are not over */
    guint n_begun;
    guint n_flushes;
    gint64 next_flush_us;
    gint64 next_pulse_us;
    gint64 stop_us; /* 0 until it is told to */
    GError *error;
} Reception;

/* NULL for a message about none. */
static const bt_stream *
get_stream(const WeftBabeltrace *bt, const bt_message *message)
{
    switch (bt->message_get_type(message)) {
    case BT_MESSAGE_TYPE_EVENT:
        return bt->packet_borrow_stream_const(
            bt->event_borrow_packet_const(bt->message_event_borrow_event_const(message)));
    case BT_MESSAGE_TYPE_PACKET_BEGINNING:
        return bt->packet_borrow_stream_const(bt->message_packet_beginning_borrow_packet_const(message));
    case BT_MESSAGE_TYPE_STREAM_BEGINNING:
        return bt->message_stream_beginning_borrow_stream_const(message);
    case BT_MESSAGE_TYPE_STREAM_END:
        return bt->message_stream_end_borrow_stream_const(message);
    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
        return bt->message_discarded_events_borrow_stream_const(message);
    case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
        return bt->message_discarded_packets_borrow_stream_const(message);
    default:
        return NULL;
    }
}

static Trace *
ensure_trace(Reception *self, const bt_stream *stream)
{
    Trace trace = {self->bt.stream_borrow_trace_const(stream), self->n_begun};

    for (guint i = 0; i < self->traces->len; i++) {
        if (g_array_index(self->traces, Trace, i).trace == trace.trace)
            return &g_array_index(self->traces, Trace, i);
    }
    trace.out = self->listener->begin_trace(self->user_data);
    trace.store = trace.out != NULL ? weft_babeltrace_store_new(&self->bt, stream, trace.out, &self->error) : NULL;
    if (trace.store == NULL)
        return NULL;
    self->bt.trace_get_ref(trace.trace);
    self->n_begun++;
    g_array_append_val(self->traces, trace);
    return &g_array_index(self->traces, Trace, self->traces->len - 1);
}

/* Returns whether it has grown. */
static gboolean
flush(Reception *self, Trace *trace)
{
    guint64 old_size = trace->reported_size;

    if (self->error == NULL)
        weft_babeltrace_store_flush(trace->store, &self->error);
    trace->reported_size = weft_block_writer_get_size(trace->out);
    return trace->reported_size > old_size;
}

static void
end_trace(Reception *self, Trace *trace)
{
    flush(self, trace);
    weft_babeltrace_store_free(trace->store);
    self->bt.trace_put_ref(trace->trace);
    self->listener->on_growth(trace->number, TRUE, self->user_data);
    g_array_remove_index(self->traces, (guint)(trace - &g_array_index(self->traces, Trace, 0)));
}

static gboolean
take_message(const bt_message *message, gpointer data)
{
    Reception *self = data;

    while (message == NULL && self->traces->len > 0)
        end_trace(self, &g_array_index(self->traces, Trace, 0));

    const bt_stream *stream = message != NULL ? get_stream(&self->bt, message) : NULL;
    Trace *trace = stream != NULL ? ensure_trace(self, stream) : NULL;

    if (trace == NULL)
        return stream == NULL;

    bt_message_type type = self->bt.message_get_type(message);

    if (type == BT_MESSAGE_TYPE_STREAM_BEGINNING)
        trace->n_streams++;
    else if (type != BT_MESSAGE_TYPE_STREAM_END)
        weft_babeltrace_store_add(trace->store, message, &self->error);
    else if (--trace->n_streams == 0)
        end_trace(self, trace);
    return self->error == NULL;
}

static void
flush_all(Reception *self, gint64 now_us)
{
    for (guint i = 0; i < self->traces->len; i++) {
        Trace *trace = &g_array_index(self->traces, Trace, i);

        if (flush(self, trace)) {
            self->listener->on_growth(trace->number, FALSE, self->user_data);
            self->n_flushes++;
            self->next_flush_us =
                now_us + MIN(MIN_FLUSH_INTERVAL_US + (gint64)self->n_flushes * FLUSH_SLOWING_US, MAX_FLUSH_INTERVAL_US);
        }
    }
}

static gboolean
pause_between(gboolean is_idle, gpointer data)
{
    Reception *self = data;
    gint64 now_us = g_get_monotonic_time();

    if (self->stop_us != 0)
        return !is_idle && now_us < self->stop_us + DRAINING_US;

    /* Events come in bursts, and the end of one is the best time to flush. */
    if (now_us >= self->next_flush_us + (is_idle ? 0 : MIN_FLUSH_INTERVAL_US))
        flush_all(self, now_us);
    if (now_us >= self->next_pulse_us) {
        self->next_pulse_us = now_us + PULSE_INTERVAL_US;
        self->stop_us = self->listener->on_pulse(self->user_data) ? 0 : now_us;
    }
    if (is_idle)
        g_usleep(POLL_INTERVAL_US);
    return self->error == NULL;
}

gboolean
weft_live_read(const char *relay, const char *url, const WeftLiveListener *listener, gpointer user_data, GError **error)
{
    g_autoptr(GArray) traces = g_array_new(FALSE, FALSE, sizeof(Trace));
    Reception self = {.listener = listener, .user_data = user_data, .traces = traces};

    if (!weft_babeltrace_load(&self.bt, error) || !weft_live_sessions_check(&self.bt, relay, url, error))
        return FALSE;

    gboolean has_run = weft_babeltrace_follow(&self.bt, url, take_message, pause_between, &self, error);

    if (self.error == NULL)
        return has_run;
    g_clear_error(error);
    g_propagate_error(error, self.error);
    return FALSE;
}
