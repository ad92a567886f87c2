/* file-calls.h: what each system call does to descriptors, and where each tracer puts its arguments. */
#pragma once

#include "kernel-names.h"
#include "replay/replay.h"

typedef enum {
    WEFT_CALL_OTHER, /* it may still name a file */
    WEFT_CALL_OPEN,
    WEFT_CALL_CREATE,
    WEFT_CALL_MAKE, /* something with no path */
    WEFT_CALL_MAKE_PAIR,
    WEFT_CALL_ACCEPT,
    WEFT_CALL_CLOSE,
    WEFT_CALL_CLOSE_RANGE,
    WEFT_CALL_DUPLICATE,
    WEFT_CALL_CONTROL,
    WEFT_CALL_SEEK,
    WEFT_CALL_SEEK_IN_HALVES,
    WEFT_CALL_CHANGE_FOLDER,
    WEFT_CALL_UNLINK,
    WEFT_CALL_CLONE,
    WEFT_CALL_EXEC,
    WEFT_CALL_EXIT,
    WEFT_CALL_READ,
    WEFT_CALL_WRITE,
    WEFT_CALL_TRANSFER,
    WEFT_CALL_SYNC,
} WeftCallAction;

typedef enum {
    WEFT_ROLE_DESCRIPTOR, /* or the folder that the path starts from */
    WEFT_ROLE_TARGET,     /* the descriptor that is written, or replaced; the last of a range */
    WEFT_ROLE_PATH,
    WEFT_ROLE_FLAGS, /* or a command */
    WEFT_ROLE_VALUE, /* an offset, the argument of a command, or a socket's family */
    WEFT_N_FILE_ROLES,
} WeftCallRole;

typedef struct {
    const char *name;
    WeftCallAction action;
    const char *roles; /* a letter of "dtpfv" for each argument, or "-" */
    const char *made;  /* the name of what it makes; NULL for a socket */
} WeftFileCall;

/* ftrace and perf only have its address. */
#define WEFT_PATH_NOT_RECORDED G_GINT64_CONSTANT(-1)

/* One entry. Arguments that it lacks are WEFT_ARG_ABSENT. The path is interned. */
typedef struct {
    const WeftFileCall *call;
    gint64 roles[WEFT_N_FILE_ROLES];
} WeftCallArguments;

typedef struct WeftCallReader WeftCallReader;

WeftCallReader *weft_call_reader_new(WeftReplay *replay);
void weft_call_reader_free(WeftCallReader *self);
void weft_call_reader_begin_chunk(WeftCallReader *self);

void weft_call_reader_read_entry(WeftCallReader *self, const WeftReplayEvent *entry, WeftCallArguments *arguments);

/* The descriptors of a new pipe or pair of sockets. FALSE if they were not recorded. */
gboolean weft_call_reader_read_pair(WeftCallReader *self, const WeftReplayEvent *exit, gint32 descriptors[2]);
