/* perfetto-owners.h: the processes, threads and tracks that events belong to. */
#pragma once

#include "protobuf.h"
#include "slice-writer.h"

typedef struct {
    guint64 uuid;
    guint64 parent;
    const char *name; /* or NULL */
    WeftSliceOwner process;
    WeftSliceOwner thread;
    gboolean is_thread; /* it is the thread's own, and not just below that */
    gboolean is_settled;

    /* Of a counter. */
    gboolean is_incremental;
    const char *field_name; /* if it is the thread's time or instructions, which are written as a field of its events */
    double unit;
} WeftPerfettoTrack;

typedef struct WeftPerfettoOwners WeftPerfettoOwners;

WeftPerfettoOwners *weft_perfetto_owners_new(void);
void weft_perfetto_owners_free(WeftPerfettoOwners *self);

/* These take a TrackDescriptor, a ProcessDescriptor and a ThreadDescriptor. */
void weft_perfetto_owners_add_track(WeftPerfettoOwners *self, WeftProto descriptor);
WeftSliceOwner weft_perfetto_owners_add_process(WeftPerfettoOwners *self, WeftProto descriptor);
WeftSliceOwner weft_perfetto_owners_add_thread(WeftPerfettoOwners *self, WeftProto descriptor, WeftSliceOwner *process);

/* One of a ProcessTree. */
typedef struct {
    gint32 tid;
    gint32 pid;
    gint32 parent; /* negative for a thread */
    WeftSlice name;
} WeftPerfettoTask;

gboolean weft_perfetto_tree_next(WeftProto *tree, WeftPerfettoTask *task);

/* A tid may be used again. With @is_now the task replaces what was known of it; without, the first word counts. */
void weft_perfetto_owners_add_task(WeftPerfettoOwners *self, const WeftPerfettoTask *task, gboolean is_now);

/* Once all have been added. NULL if it was never described. */
const WeftPerfettoTrack *weft_perfetto_owners_find_track(WeftPerfettoOwners *self, guint64 uuid);

/* -1 and NULL if they are not known. */
gint64 weft_perfetto_owners_get_pid(const WeftPerfettoOwners *self, gint64 tid);
const char *weft_perfetto_owners_get_thread_name(const WeftPerfettoOwners *self, gint64 tid);

/* The first time for each process that has a name, gives @writer that name. */
void weft_perfetto_owners_introduce(WeftPerfettoOwners *self, gint64 pid, WeftSliceWriter *writer);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftPerfettoOwners, weft_perfetto_owners_free)
