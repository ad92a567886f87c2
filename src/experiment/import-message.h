/* import-message.h: what the loader and the import child say to each other, over a stream socket.
 *
 * The loader sends FIND once, and then READ for one trace at a time. Text travels as bytes: paths need not be UTF-8.
 *
 * For a live session it sends FOLLOW instead, and answers each BEGUN with a READ. PROGRESS then only tells that the
 * relay daemon still answers. */
#pragma once

#include <gio/gio.h>

#define WEFT_IMPORT_ARGUMENT "--import-child"
#define WEFT_IMPORT_FD 3

typedef enum {
    WEFT_MESSAGE_FIND,     /* Weft's version, paths, reader (or ""), threads, and the settings of each path */
    WEFT_MESSAGE_FOUND,    /* for each trace: path, host id, error (or ""), key, size, whether it is a kernel trace */
    WEFT_MESSAGE_READ,     /* the trace's index and path, and the folder of the draft whose descriptor comes along */
    WEFT_MESSAGE_PROGRESS, /* the size of the whole blocks in the draft, and the fraction read */
    WEFT_MESSAGE_DONE,     /* the size of the sealed draft */
    WEFT_MESSAGE_FAILED,   /* why, and whether it was the draft that could not be written */
    WEFT_MESSAGE_WARNING,  /* of an archive. Like PROGRESS in unpacking, it may come before FOUND. */
    WEFT_MESSAGE_FOLLOW,   /* Weft's version, the relay daemon's URL and the session's */
    WEFT_MESSAGE_BEGUN,    /* another trace of the session needs a draft */
    WEFT_MESSAGE_GROWN,    /* a trace's number, the size of the whole blocks in its draft, and whether it is over */
    WEFT_MESSAGE_STOP,     /* the child is to end every trace, and reply DONE */
    WEFT_N_MESSAGES,
} WeftMessageKind;

/* Formats for g_variant_new() and g_variant_get(). */
#define WEFT_FIND_FORMAT "(^ay^aay^ayu@aaay)"
#define WEFT_FOUND_TYPE "a(ayayayaytb)"
#define WEFT_FOUND_ITEM_FORMAT "(^ay^ay^ay^aytb)"
#define WEFT_READ_FORMAT "(u^ay^ay)"
#define WEFT_PROGRESS_FORMAT "(td)"
#define WEFT_DONE_FORMAT "t"
#define WEFT_FAILED_FORMAT "(^ayb)"
#define WEFT_FOLLOW_FORMAT "(^ay^ay^ay)"
#define WEFT_GROWN_FORMAT "(utb)"

typedef struct {
    WeftMessageKind kind;
    GVariant *body;
    int fd; /* or -1 */
} WeftMessage;

/* Takes @body if it is floating; @fd, unless it is -1, is lent. FALSE if the other end has gone. */
gboolean weft_message_send(int socket, WeftMessageKind kind, GVariant *body, int fd);

/* From the child, which ends at once if the loader has gone. */
void weft_message_reply(WeftMessageKind kind, GVariant *body);
void weft_message_reply_failed(const char *reason, gboolean is_draft_at_fault);

/* Blocks. NULL if the other end has gone, or talks nonsense. */
WeftMessage *weft_message_receive(int socket);
void weft_message_free(WeftMessage *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftMessage, weft_message_free)
