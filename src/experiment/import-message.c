#include "import-message.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_BODY_SIZE (256u << 20)

typedef struct {
    guint32 kind;
    guint32 size;
} Header;

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} Control;

static const char *const body_types[WEFT_N_MESSAGES] = {
    [WEFT_MESSAGE_FIND] = "(ayaayayuaaay)",
    [WEFT_MESSAGE_FOUND] = WEFT_FOUND_TYPE,
    [WEFT_MESSAGE_READ] = "(uayay)",
    [WEFT_MESSAGE_PROGRESS] = WEFT_PROGRESS_FORMAT,
    [WEFT_MESSAGE_DONE] = WEFT_DONE_FORMAT,
    [WEFT_MESSAGE_FAILED] = "(ayb)",
    [WEFT_MESSAGE_WARNING] = "ay",
    [WEFT_MESSAGE_FOLLOW] = "(ayayay)",
    [WEFT_MESSAGE_BEGUN] = "()",
    [WEFT_MESSAGE_GROWN] = WEFT_GROWN_FORMAT,
    [WEFT_MESSAGE_STOP] = "()",
};

gboolean
weft_message_send(int socket, WeftMessageKind kind, GVariant *body, int fd)
{
    g_autoptr(GVariant) owned = g_variant_ref_sink(body);
    Header header = {kind, (guint32)g_variant_get_size(owned)};
    g_autofree guint8 *bytes = g_malloc(sizeof header + header.size);
    struct iovec rest = {bytes, sizeof header + header.size};
    struct msghdr parcel = {.msg_iov = &rest, .msg_iovlen = 1};
    Control control = {.bytes = {0}};

    memcpy(bytes, &header, sizeof header);
    g_variant_store(owned, bytes + sizeof header);
    if (fd >= 0) {
        control.header =
            (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(control.bytes + CMSG_LEN(0), &fd, sizeof fd);
        parcel.msg_control = &control;
        parcel.msg_controllen = sizeof control;
    }
    while (rest.iov_len > 0) {
        gssize sent = TEMP_FAILURE_RETRY(sendmsg(socket, &parcel, MSG_NOSIGNAL));

        if (sent <= 0)
            return FALSE;
        rest = (struct iovec){(guint8 *)rest.iov_base + sent, rest.iov_len - (gsize)sent};
        parcel.msg_controllen = 0;
    }
    return TRUE;
}

void
weft_message_reply(WeftMessageKind kind, GVariant *body)
{
    if (!weft_message_send(WEFT_IMPORT_FD, kind, body, -1))
        _exit(EXIT_FAILURE);
}

void
weft_message_reply_failed(const char *reason, gboolean is_draft_at_fault)
{
    weft_message_reply(WEFT_MESSAGE_FAILED, g_variant_new(WEFT_FAILED_FORMAT, reason, is_draft_at_fault));
}

static gboolean
receive_bytes(int socket, guint8 *bytes, gsize size, int *fd)
{
    for (gsize done = 0; done < size;) {
        Control control;
        struct iovec rest = {bytes + done, size - done};
        struct msghdr parcel = {
            .msg_iov = &rest, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
        gssize received = TEMP_FAILURE_RETRY(recvmsg(socket, &parcel, MSG_CMSG_CLOEXEC));

        if (received <= 0)
            return FALSE;
        if (parcel.msg_controllen >= CMSG_LEN(sizeof *fd) && control.header.cmsg_type == SCM_RIGHTS)
            memcpy(fd, control.bytes + CMSG_LEN(0), sizeof *fd);
        done += (gsize)received;
    }
    return TRUE;
}

WeftMessage *
weft_message_receive(int socket)
{
    g_autoptr(WeftMessage) self = g_new0(WeftMessage, 1);
    Header header;

    self->fd = -1;
    if (!receive_bytes(socket, (guint8 *)&header, sizeof header, &self->fd) || header.kind >= WEFT_N_MESSAGES ||
        header.size > MAX_BODY_SIZE)
        return NULL;

    guint8 *data = g_malloc(header.size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, header.size);

    if (!receive_bytes(socket, data, header.size, &self->fd))
        return NULL;
    self->kind = header.kind;
    self->body = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(body_types[header.kind]), bytes, FALSE));
    return g_steal_pointer(&self);
}

void
weft_message_free(WeftMessage *self)
{
    g_clear_pointer(&self->body, g_variant_unref);
    if (self->fd >= 0)
        close(self->fd);
    g_free(self);
}
