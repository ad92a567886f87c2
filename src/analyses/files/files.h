/* files.h: what processes did with their files. */
#pragma once

#include "catalog.h"

typedef enum {
    WEFT_FILE_UNKNOWN,
    WEFT_FILE_WITH_PATH,
    WEFT_FILE_PIPE,
    WEFT_FILE_SOCKET,
    WEFT_FILE_OTHER,
} WeftFileType;

typedef enum {
    WEFT_OPERATION_READ,
    WEFT_OPERATION_WRITE,
    WEFT_OPERATION_SYNC,
    WEFT_OPERATION_OPEN,
    WEFT_OPERATION_UNLINK,
    WEFT_N_OPERATIONS,
} WeftFileOperation;

typedef enum {
    WEFT_MARK_FAILED = 1 << 0,
    WEFT_MARK_INTERRUPTED = 1 << 1, /* it failed too, but no program saw that */
    WEFT_MARK_UNNAMED = 1 << 2,     /* its name only means something within its process */
    WEFT_MARK_JUMPED = 1 << 3,
    WEFT_MARK_MAY_CREATE = 1 << 4,
    WEFT_MARK_REACHED_DISK = 1 << 5,
    WEFT_MARK_SPARED_DISK = 1 << 6,
} WeftOperationMarks;

/* A segment for each call and file, named for the file, in order of their ends. */
extern const WeftAnalysis weft_file_operation_analysis;

enum {
    WEFT_OPERATION_FIELD_KIND, /* a WeftFileOperation */
    WEFT_OPERATION_FIELD_TYPE,
    WEFT_OPERATION_FIELD_MARKS,
    WEFT_OPERATION_FIELD_BYTES,
    WEFT_OPERATION_FIELD_TID,
    WEFT_OPERATION_FIELD_PID,
    WEFT_OPERATION_FIELD_PROCESS,
    WEFT_N_OPERATION_FIELDS
};

/* Its records: the descriptors that were used before the statedump came to them. */
typedef struct {
    WeftRange range; /* in which the calls that went by @unnamed started */
    gint32 pid;
    guint32 unnamed;
    guint32 path;
    guint32 type;
} WeftLateName;

#define WEFT_RECORDS_LATE_NAMES 2

/* The order of those records. Two of one descriptor are equal if their ranges overlap. */
int weft_late_name_compare(gconstpointer a, gconstpointer b);

/* A segment for each file with a path, from its open to its last close, named for it. */
extern const WeftAnalysis weft_file_session_analysis;

enum {
    WEFT_SESSION_FIELD_TID,
    WEFT_SESSION_FIELD_PID,
    WEFT_SESSION_FIELD_PROCESS,
    WEFT_SESSION_FIELD_ACCESS,
    WEFT_SESSION_FIELD_PATTERN,
    WEFT_SESSION_FIELD_READS,
    WEFT_SESSION_FIELD_WRITES,
    WEFT_SESSION_FIELD_READ_BYTES,
    WEFT_SESSION_FIELD_WRITTEN_BYTES,
    WEFT_SESSION_FIELD_INCOMPLETE,
    WEFT_N_SESSION_FIELDS
};

/* The pattern of a session in which each access starts where the last one ended. */
#define WEFT_SEQUENTIAL "sequential"

void weft_file_outputs_add(WeftCatalog *catalog);
