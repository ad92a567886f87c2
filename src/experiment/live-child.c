#include "live-child.h"

#include "live-reader.h"

#include <signal.h>
#include <unistd.h>

typedef struct {
    GPtrArray *writers; /* by trace; NULL for one that is over */
    gboolean must_stop;
} Child;

/* NULL unless it is a READ. */
static WeftMessage *
receive(Child *self)
{
    g_autoptr(WeftMessage) message = weft_message_receive(WEFT_IMPORT_FD);

    if (message == NULL)
        _exit(EXIT_FAILURE);
    self->must_stop |= message->kind != WEFT_MESSAGE_READ;
    return message->kind == WEFT_MESSAGE_READ ? g_steal_pointer(&message) : NULL;
}

static WeftBlockWriter *
begin_trace(gpointer data)
{
    Child *self = data;
    g_autoptr(WeftMessage) answer = NULL;
    g_autofree char *folder = NULL;

    weft_message_reply(WEFT_MESSAGE_BEGUN, g_variant_new("()"));
    while (answer == NULL)
        answer = receive(self);
    g_variant_get(answer->body, WEFT_READ_FORMAT, NULL, NULL, &folder);

    WeftBlockWriter *writer = weft_block_writer_new(g_steal_fd(&answer->fd), folder);

    g_ptr_array_add(self->writers, writer);
    return writer;
}

static void
close_writer(gpointer writer)
{
    if (writer != NULL) {
        close(weft_block_writer_get_fd(writer));
        weft_block_writer_free(writer);
    }
}

static void
on_growth(guint trace, gboolean is_over, gpointer data)
{
    gpointer *writer = &((Child *)data)->writers->pdata[trace];

    weft_message_reply(WEFT_MESSAGE_GROWN,
                       g_variant_new(WEFT_GROWN_FORMAT, trace, weft_block_writer_get_size(*writer), is_over));
    if (is_over)
        close_writer(g_steal_pointer(writer));
}

static gboolean
on_pulse(gpointer data)
{
    Child *self = data;

    weft_message_reply(WEFT_MESSAGE_PROGRESS, g_variant_new(WEFT_PROGRESS_FORMAT, (guint64)0, 0.0));
    if (g_poll(&(GPollFD){.fd = WEFT_IMPORT_FD, .events = G_IO_IN}, 1, 0) > 0) {
        G_GNUC_UNUSED g_autoptr(WeftMessage) unasked = receive(self);
    }
    return !self->must_stop;
}

void
weft_live_child_serve(const WeftMessage *follow)
{
    static const WeftLiveListener listener = {begin_trace, on_growth, on_pulse};
    g_autoptr(GPtrArray) writers = g_ptr_array_new_with_free_func(close_writer);
    g_autofree char *relay = NULL;
    g_autofree char *url = NULL;
    g_autoptr(GError) error = NULL;

    /* These reach a whole process group, and to a command they only mean that enough has arrived. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    g_variant_get(follow->body, WEFT_FOLLOW_FORMAT, NULL, &relay, &url);
    if (weft_live_read(relay, url, &listener, &(Child){writers}, &error))
        weft_message_reply(WEFT_MESSAGE_DONE, g_variant_new(WEFT_DONE_FORMAT, (guint64)0));
    else
        weft_message_reply_failed(error->message, FALSE);
}
