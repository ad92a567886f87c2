/* file-replay.h: a replay that follows every process's descriptors. */
#pragma once

#include "descriptors.h"
#include "file-calls.h"
#include "submissions.h"

typedef enum {
    WEFT_DISK_UNKNOWN, /* or beside the point */
    WEFT_DISK_SPARED,
    WEFT_DISK_REACHED,
} WeftDiskVerdict;

/* The call that a thread is in. */
typedef struct {
    WeftCallArguments arguments; /* their call is NULL outside one */
    guint32 name;
    gint64 start_ns;
    guint32 path;           /* of the file that it is about, interned; 0 if that is not known */
    WeftOpenFile *files[2]; /* of its descriptor and its target, or NULL; counted, as another thread may close them */
    gboolean is_raw;
    gboolean has_submitted;
    gboolean has_forked;
} WeftCallInProgress;

/* The first member of what an analysis keeps of a thread. */
typedef struct {
    WeftReplayThread base;
    WeftReplayProcess process;
    WeftDescriptors *descriptors; /* NULL until it needs them */
    WeftCallInProgress call;
} WeftFileThread;

/* What a call did to one file. */
typedef struct {
    WeftFileOperation operation;
    WeftRange range;
    guint32 path;
    WeftFileType type;
    WeftOperationMarks marks;
    gint64 n_bytes;
} WeftFileDeed;

typedef struct WeftFileReplay WeftFileReplay;

/* The first member of an analysis's own structure. */
struct WeftFileReplay {
    WeftReplay base;

    void (*on_deed)(WeftReplay *replay, const WeftFileThread *thread, const WeftFileDeed *deed); /* or NULL */
    WeftFileWatcher watcher;

    /* For @watcher: when a file closes, and whether it is only lost from sight. */
    gint64 now_ns;
    gboolean is_cut;

    GArray *late_names; /* of WeftLateName */

    /* The rest is private. */
    WeftCallReader *reader;
    guint n_traces;
    const char *const *submissions;
    GHashTable *dumped_tables; /* from the kernel's address to a tid */
    GString *scratch;
};

#define WEFT_DUMPED_FILE_FIELDS "fd", "filename", "flags", "pid", "file_table_address"

/* @entry and @exit call the two below. The entry's first field is "fd". */
#define WEFT_FILE_RULES(entry, exit)                                                                                   \
    {entry, WEFT_KERNEL_SYSCALL_ENTRY, .is_needed = TRUE, .fields = {"fd"}},                                           \
        {exit, WEFT_KERNEL_SYSCALL_EXIT, .is_needed = TRUE}, {weft_file_replay_handle_fork, WEFT_KERNEL_FORK},         \
        {weft_file_replay_handle_exec, WEFT_KERNEL_EXEC}, {weft_file_replay_handle_death, WEFT_KERNEL_EXIT},           \
        {weft_file_replay_handle_dumped_thread, WEFT_KERNEL_DUMP_THREAD, .fields = {"file_table_address"}},            \
        {weft_file_replay_handle_dumped_file, WEFT_KERNEL_OTHER, weft_dumped_file_names,                               \
         .fields = {WEFT_DUMPED_FILE_FIELDS}},                                                                         \
        {weft_file_replay_handle_path, WEFT_KERNEL_OTHER, weft_path_probe_names, .is_aside = TRUE,                     \
         .fields = {"pathname"}},                                                                                      \
        WEFT_SUBMISSION_RULES(weft_file_replay_handle_submission)

void weft_file_replay_enter(WeftFileReplay *self, WeftFileThread *thread, const WeftReplayEvent *event);
WeftDiskVerdict weft_file_replay_leave(WeftFileReplay *self, WeftFileThread *thread, const WeftReplayEvent *event);

/* For the WeftReplayClass. */
void weft_file_replay_init(WeftReplay *replay);
void weft_file_replay_clear(WeftReplay *replay);
void weft_file_replay_begin_chunk(WeftReplay *replay, WeftRange range);
void weft_file_replay_end_thread(WeftReplay *replay, WeftReplayThread *base, gint64 end_ns);
void weft_file_replay_handle_submission(WeftReplay *replay, const WeftReplayEvent *event);
void weft_file_replay_handle_path(WeftReplay *replay, const WeftReplayEvent *event);

/* Of the probes that record a call's path, named as `perf trace` has them. */
extern const char *const weft_path_probe_names[];

/* file-owners.c: who has which table, and what was in it when the trace began. */

extern const char *const weft_dumped_file_names[];

void weft_file_replay_handle_fork(WeftReplay *replay, const WeftReplayEvent *event);
void weft_file_replay_handle_exec(WeftReplay *replay, const WeftReplayEvent *event);
void weft_file_replay_handle_death(WeftReplay *replay, const WeftReplayEvent *event);
void weft_file_replay_handle_dumped_thread(WeftReplay *replay, const WeftReplayEvent *event);
void weft_file_replay_handle_dumped_file(WeftReplay *replay, const WeftReplayEvent *event);

/* Gives @thread its process and its descriptors, unless it has them. @event is one that it recorded, or NULL. */
void weft_file_replay_meet(WeftFileReplay *self, WeftFileThread *thread, const WeftReplayEvent *event);

/* @flags are clone's, or WEFT_ARG_ABSENT. */
void weft_file_replay_fork(WeftFileReplay *self, WeftFileThread *parent, WeftFileThread *child, gint64 flags);
void weft_file_thread_exec(WeftFileThread *self);
void weft_file_thread_forget_call(WeftFileThread *self);
void weft_file_thread_drop_files(WeftFileThread *self);

/* One that was open before it was seen. A @path of 0 names it for its @number. */
WeftOpenFile *weft_file_replay_new_file(WeftFileReplay *self, const WeftFileThread *thread, gint32 number,
                                        guint32 path);

/* The same on every architecture but Alpha, PA-RISC and SPARC. */
#define WEFT_OPEN_CLOSES_ON_EXEC 02000000
