/* descriptors.h: a process's table of descriptors, and the open files that they share. */
#pragma once

#include "files.h"
#include "replay/replay-origin.h"

typedef struct WeftOpenFile WeftOpenFile;

typedef struct {
    WeftReplay *replay;
    void (*on_close)(WeftReplay *replay, const WeftOpenFile *file); /* the last; or NULL */
} WeftFileWatcher;

/* What `open` made, and `dup` and `fork` share. Counted. */
struct WeftOpenFile {
    guint n_references;
    const WeftFileWatcher *watcher;

    guint32 path;      /* interned */
    gboolean is_named; /* or else @path is "fd 3" */
    WeftFileType type;
    gint32 tid; /* that opened it, or was found with it */
    WeftReplayProcess process;
    gint64 opened_ns;
    gboolean is_open_seen;
    gint64 met_ns; /* for one that is not named: when the first call on it began */

    /* Unsigned, since a trace may make them wrap. */
    guint64 offset;
    guint64 last_end; /* of the last read or write */
    gboolean is_offset_known;
    gboolean has_jumped;
    guint64 counts[2], bytes[2]; /* by WEFT_OPERATION_READ and WEFT_OPERATION_WRITE */
};

static inline WeftOpenFile *
weft_open_file_ref(WeftOpenFile *self)
{
    self->n_references++;
    return self;
}

void weft_open_file_unref(WeftOpenFile *self);

/* Counts a read or a write, at @position or with a negative one at the file's own offset. Returns whether it starts
 * elsewhere than the last one ended. */
gboolean weft_open_file_access(WeftOpenFile *self, WeftFileOperation operation, gint64 position, guint64 n_bytes);

/* Counted: threads share one. */
typedef struct {
    guint n_references;
    GHashTable *entries;
    guint32 folder; /* the working one, interned; 0 if it is not known */
} WeftDescriptors;

WeftDescriptors *weft_descriptors_new(void);
WeftDescriptors *weft_descriptors_copy(const WeftDescriptors *self);
WeftDescriptors *weft_descriptors_ref(WeftDescriptors *self);
void weft_descriptors_unref(WeftDescriptors *self);

/* NULL if nothing is known of @number. */
WeftOpenFile *weft_descriptors_get(const WeftDescriptors *self, gint32 number);

/* Takes @file, and closes what had that number. */
void weft_descriptors_take(WeftDescriptors *self, gint32 number, WeftOpenFile *file, gboolean closes_on_exec);

void weft_descriptors_close(WeftDescriptors *self, gint32 number);
void weft_descriptors_mark(WeftDescriptors *self, gint32 number, gboolean closes_on_exec);

/* From @first to @last. @only_marks sets them to close on exec. */
void weft_descriptors_close_range(WeftDescriptors *self, guint32 first, guint32 last, gboolean only_marks);
void weft_descriptors_exec(WeftDescriptors *self);
