#include "perfetto-owners.h"

/* It also ends a chain of parents that goes round. */
#define MAX_TRACK_DEPTH 64

typedef struct {
    gint64 pid;
    const char *name;
} Thread;

struct WeftPerfettoOwners {
    GStringChunk *names;
    GHashTable *tracks;
    GHashTable *threads;       /* by tid */
    GHashTable *process_names; /* by pid */
    GHashTable *introduced;
    gint64 last_introduced;
};

#define KEY(id) GSIZE_TO_POINTER((gsize)(id))

WeftPerfettoOwners *
weft_perfetto_owners_new(void)
{
    WeftPerfettoOwners self = {g_string_chunk_new(4096),
                               g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                               g_hash_table_new_full(NULL, NULL, NULL, g_free),
                               g_hash_table_new(NULL, NULL),
                               g_hash_table_new(NULL, NULL),
                               G_MININT64};

    return g_memdup2(&self, sizeof self);
}

void
weft_perfetto_owners_free(WeftPerfettoOwners *self)
{
    g_string_chunk_free(self->names);
    g_hash_table_unref(self->tracks);
    g_hash_table_unref(self->threads);
    g_hash_table_unref(self->process_names);
    g_hash_table_unref(self->introduced);
    g_free(self);
}

/* Descriptors come again and again, so each name is kept once. NULL if it is empty. */
static const char *
keep(WeftPerfettoOwners *self, WeftSlice name)
{
    g_autofree char *copy = g_strndup(name.start, name.length);

    return *copy != '\0' ? g_string_chunk_insert_const(self->names, copy) : NULL;
}

static WeftSlice
get_first_text(WeftProto message, guint32 number)
{
    WeftProtoField field;

    return weft_proto_as_text(weft_proto_find(&message, number, &field) ? field.bytes : (WeftProto){0});
}

static void
add_thread(WeftPerfettoOwners *self, gint64 tid, gint64 pid, const char *name, gboolean is_now)
{
    Thread *thread = g_hash_table_lookup(self->threads, KEY(tid));

    if (thread == NULL)
        g_hash_table_insert(self->threads, KEY(tid), g_memdup2(&(Thread){pid, name}, sizeof *thread));
    else if (is_now || (thread->pid == pid && thread->name == NULL))
        *thread = (Thread){pid, name == NULL && thread->pid == pid ? thread->name : name};
}

WeftSliceOwner
weft_perfetto_owners_add_process(WeftPerfettoOwners *self, WeftProto descriptor)
{
    enum {
        PID = 1,
        COMMAND = 2,
        NAME = 6
    };
    gint64 pid = (gint32)weft_proto_get(descriptor, PID).value;
    const char *name = keep(self, get_first_text(descriptor, NAME));

    if (name != NULL || (name = keep(self, get_first_text(descriptor, COMMAND))) != NULL)
        g_hash_table_insert(self->process_names, KEY(pid), (char *)name);
    return (WeftSliceOwner){TRUE, pid};
}

WeftSliceOwner
weft_perfetto_owners_add_thread(WeftPerfettoOwners *self, WeftProto descriptor, WeftSliceOwner *process)
{
    enum {
        PID = 1,
        TID = 2,
        NAME = 5
    };
    WeftProtoField pid = weft_proto_get(descriptor, PID);
    WeftSliceOwner thread = {TRUE, (gint64)weft_proto_get(descriptor, TID).value,
                             keep(self, get_first_text(descriptor, NAME))};

    *process = (WeftSliceOwner){pid.number != 0, (gint32)pid.value};
    add_thread(self, thread.id, process->is_known ? process->id : -1, thread.name, FALSE);
    return thread;
}

static void
describe_counter(WeftPerfettoTrack *track, WeftProto descriptor)
{
    enum {
        TYPE = 1,
        MULTIPLIER = 4,
        IS_INCREMENTAL = 5,
        THREAD_TIME = 1,
        THREAD_INSTRUCTIONS = 2
    };
    WeftProtoField fields[IS_INCREMENTAL + 1];

    WEFT_PROTO_SPREAD(descriptor, fields);
    track->unit = fields[MULTIPLIER].value != 0 ? (double)(gint64)fields[MULTIPLIER].value : 1;
    track->is_incremental = fields[IS_INCREMENTAL].value != 0;
    track->field_name = fields[TYPE].value == THREAD_TIME           ? "thread_time_ns"
                        : fields[TYPE].value == THREAD_INSTRUCTIONS ? "thread_instructions"
                                                                    : NULL;
}

void
weft_perfetto_owners_add_track(WeftPerfettoOwners *self, WeftProto descriptor)
{
    enum {
        UUID = 1,
        NAME,
        PROCESS,
        THREAD,
        PARENT,
        COUNTER = 8,
        STATIC_NAME = 10,
        ATRACE_NAME = 13
    };
    WeftProtoField fields[ATRACE_NAME + 1];

    WEFT_PROTO_SPREAD(descriptor, fields);

    guint named = fields[NAME].number != 0 ? NAME : fields[STATIC_NAME].number != 0 ? STATIC_NAME : ATRACE_NAME;
    WeftPerfettoTrack track = {fields[UUID].value, fields[PARENT].value,
                               keep(self, weft_proto_as_text(fields[named].bytes)),
                               .is_thread = fields[THREAD].number != 0};
    const WeftPerfettoTrack *earlier = g_hash_table_lookup(self->tracks, &track.uuid);

    if (track.is_thread)
        track.thread = weft_perfetto_owners_add_thread(self, fields[THREAD].bytes, &track.process);
    else if (fields[PROCESS].number != 0)
        track.process = weft_perfetto_owners_add_process(self, fields[PROCESS].bytes);
    if (track.is_thread && track.thread.name == NULL)
        track.thread.name = track.name == NULL && earlier != NULL ? earlier->thread.name : track.name;
    if (track.name == NULL && earlier != NULL)
        track.name = earlier->name;
    describe_counter(&track, fields[COUNTER].bytes);
    g_hash_table_add(self->tracks, g_memdup2(&track, sizeof track));
}

gboolean
weft_perfetto_tree_next(WeftProto *tree, WeftPerfettoTask *task)
{
    enum {
        PROCESS = 1,
        THREAD
    };
    enum {
        PROCESS_PID = 1,
        PROCESS_PARENT,
        PROCESS_COMMAND
    };
    enum {
        THREAD_TID = 1,
        THREAD_NAME,
        THREAD_PID
    };
    WeftProtoField entry, fields[THREAD_PID + 1];

    do {
        if (!weft_proto_next(tree, &entry))
            return FALSE;
    } while (entry.number != PROCESS && entry.number != THREAD);
    WEFT_PROTO_SPREAD(entry.bytes, fields);
    if (entry.number == PROCESS)
        *task = (WeftPerfettoTask){(gint32)fields[PROCESS_PID].value, (gint32)fields[PROCESS_PID].value,
                                   MAX((gint32)fields[PROCESS_PARENT].value, 0),
                                   get_first_text(entry.bytes, PROCESS_COMMAND)};
    else
        *task = (WeftPerfettoTask){(gint32)fields[THREAD_TID].value, (gint32)fields[THREAD_PID].value, -1,
                                   weft_proto_as_text(fields[THREAD_NAME].bytes)};
    return TRUE;
}

void
weft_perfetto_owners_add_task(WeftPerfettoOwners *self, const WeftPerfettoTask *task, gboolean is_now)
{
    const char *name = keep(self, task->name);

    add_thread(self, task->tid, task->pid, task->parent < 0 ? name : NULL, is_now);

    /* An Android app starts with the name of the process that it is forked from. */
    if (task->parent >= 0 && name != NULL && !is_now)
        g_hash_table_insert(self->process_names, KEY(task->pid), (char *)name);
}

static WeftPerfettoTrack *
find_track(WeftPerfettoOwners *self, guint64 uuid, guint depth)
{
    WeftPerfettoTrack *track = g_hash_table_lookup(self->tracks, &uuid);

    if (track == NULL || track->is_settled)
        return track;
    track->is_settled = TRUE;
    if (track->is_thread && track->thread.name == NULL)
        track->thread.name = weft_perfetto_owners_get_thread_name(self, track->thread.id);

    const WeftPerfettoTrack *parent = !track->is_thread && !track->process.is_known && depth < MAX_TRACK_DEPTH
                                          ? find_track(self, track->parent, depth + 1)
                                          : NULL;

    if (parent == NULL || parent == track)
        return track;
    track->process = parent->process;
    track->thread = parent->thread;

    /* Tracks are shown side by side, so one keeps the names of the groups that it is in. */
    if (parent->name != NULL && (parent->parent != 0 || !parent->process.is_known) && !parent->is_thread) {
        g_autofree char *path = g_strjoin(" / ", parent->name, track->name, NULL);

        track->name = g_string_chunk_insert_const(self->names, path);
    }
    return track;
}

const WeftPerfettoTrack *
weft_perfetto_owners_find_track(WeftPerfettoOwners *self, guint64 uuid)
{
    return find_track(self, uuid, 0);
}

gint64
weft_perfetto_owners_get_pid(const WeftPerfettoOwners *self, gint64 tid)
{
    const Thread *thread = g_hash_table_lookup(self->threads, KEY(tid));

    return thread != NULL ? thread->pid : -1;
}

const char *
weft_perfetto_owners_get_thread_name(const WeftPerfettoOwners *self, gint64 tid)
{
    const Thread *thread = g_hash_table_lookup(self->threads, KEY(tid));

    return thread != NULL ? thread->name : NULL;
}

void
weft_perfetto_owners_introduce(WeftPerfettoOwners *self, gint64 pid, WeftSliceWriter *writer)
{
    if (pid == self->last_introduced)
        return;
    self->last_introduced = pid;

    const char *name =
        g_hash_table_add(self->introduced, KEY(pid)) ? g_hash_table_lookup(self->process_names, KEY(pid)) : NULL;

    if (name != NULL)
        weft_slice_writer_add_metadata(writer, &(WeftSliceEntry){.process = {TRUE, pid}, .name = name},
                                       WEFT_NAME_OF_PROCESS);
}
