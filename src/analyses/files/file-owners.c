#include "file-replay.h"

#define CLONE_SHARES_FILES 0x400

/* As in WEFT_DUMPED_FILE_FIELDS. */
enum {
    NUMBER,
    PATH,
    FLAGS,
    PID,
    TABLE
};

const char *const weft_dumped_file_names[] = {"lttng_statedump_file_descriptor", NULL};

static WeftFileThread *
get_thread(WeftFileReplay *self, gint64 tid, gint64 time_ns)
{
    WeftFileThread *thread = (WeftFileThread *)weft_replay_get_thread(&self->base, tid, time_ns);

    self->now_ns = time_ns;
    return thread;
}

/* A process's first thread keeps the table for those that have not been met. */
void
weft_file_replay_meet(WeftFileReplay *self, WeftFileThread *thread, const WeftReplayEvent *event)
{
    if (thread->process.pid == 0 || thread->base.number == WEFT_NOBODY)
        thread->process = weft_replay_find_process(&self->base, &thread->base, event);
    if (G_LIKELY(thread->descriptors != NULL))
        return;

    WeftFileThread *leader = get_thread(self, thread->process.pid, self->now_ns);

    if (leader->descriptors == NULL)
        leader->descriptors = weft_descriptors_new();
    if (leader != thread)
        thread->descriptors = weft_descriptors_ref(leader->descriptors);
}

void
weft_file_thread_forget_call(WeftFileThread *self)
{
    self->call.arguments.call = NULL;
    g_clear_pointer(&self->call.files[0], weft_open_file_unref);
    g_clear_pointer(&self->call.files[1], weft_open_file_unref);
}

void
weft_file_thread_drop_files(WeftFileThread *self)
{
    weft_file_thread_forget_call(self);
    g_clear_pointer(&self->descriptors, weft_descriptors_unref);
}

static void
take_descriptors(WeftFileThread *thread, WeftDescriptors *descriptors)
{
    g_clear_pointer(&thread->descriptors, weft_descriptors_unref);
    thread->descriptors = descriptors;
}

void
weft_file_replay_fork(WeftFileReplay *self, WeftFileThread *parent, WeftFileThread *child, gint64 flags)
{
    weft_file_replay_meet(self, parent, NULL);
    child->process = weft_replay_find_process(&self->base, &child->base, NULL);

    gboolean shares =
        flags != WEFT_ARG_ABSENT ? (flags & CLONE_SHARES_FILES) != 0 : child->process.pid == parent->process.pid;

    take_descriptors(child,
                     shares ? weft_descriptors_ref(parent->descriptors) : weft_descriptors_copy(parent->descriptors));
}

void
weft_file_replay_handle_fork(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftFileReplay *self = (WeftFileReplay *)replay;
    gint64 parent_tid = weft_replay_event_get(event, WEFT_ARG_TID);
    gint64 flags = weft_replay_event_get(event, WEFT_ARG_NUMBER);
    WeftFileThread *parent = get_thread(
        self, parent_tid != WEFT_ARG_ABSENT ? parent_tid : weft_replay_get_recorder_tid(replay, event), event->time_ns);
    WeftFileThread *child = get_thread(self, weft_replay_event_get(event, WEFT_ARG_OTHER_TID), event->time_ns);

    if (parent == NULL || child == NULL || parent == child)
        return;

    const WeftCallArguments *arguments = &parent->call.arguments;

    if (arguments->call != NULL && arguments->call->action == WEFT_CALL_CLONE) {
        /* ftrace has two events for one fork, and the first says more. */
        if (parent->call.has_forked)
            return;
        parent->call.has_forked = TRUE;
        flags = flags != WEFT_ARG_ABSENT ? flags : arguments->roles[WEFT_ROLE_FLAGS];
    }
    weft_file_replay_fork(self, parent, child, flags);
}

void
weft_file_thread_exec(WeftFileThread *self)
{
    if (self->descriptors == NULL)
        return;
    if (self->descriptors->n_references > 1)
        take_descriptors(self, weft_descriptors_copy(self->descriptors));
    weft_descriptors_exec(self->descriptors);
}

void
weft_file_replay_handle_exec(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftFileReplay *self = (WeftFileReplay *)replay;
    WeftFileThread *thread = get_thread(self, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns);
    WeftFileThread *caller = get_thread(self, weft_replay_event_get(event, WEFT_ARG_OTHER_TID), event->time_ns);

    if (thread == NULL)
        return;
    if (caller != NULL && caller != thread && caller->descriptors != NULL) {
        take_descriptors(thread, g_steal_pointer(&caller->descriptors));
        weft_file_thread_forget_call(caller);
    }
    weft_file_thread_exec(thread);
}

void
weft_file_replay_handle_death(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftFileThread *thread =
        get_thread((WeftFileReplay *)replay, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns);

    if (thread != NULL)
        weft_file_thread_drop_files(thread);
}

static WeftFileType
find_type(const char *path)
{
    if (g_str_has_prefix(path, "pipe:["))
        return WEFT_FILE_PIPE;
    if (g_str_has_prefix(path, "socket:["))
        return WEFT_FILE_SOCKET;
    return *path == '/' ? WEFT_FILE_WITH_PATH : WEFT_FILE_OTHER;
}

WeftOpenFile *
weft_file_replay_new_file(WeftFileReplay *self, const WeftFileThread *thread, gint32 number, guint32 path)
{
    WeftOpenFile *file = g_new(WeftOpenFile, 1);

    *file = (WeftOpenFile){1,
                           &self->watcher,
                           path,
                           path != 0,
                           .tid = thread->base.tid,
                           .process = thread->process,
                           .opened_ns = weft_replay_get_trace_start(&self->base)};
    if (file->is_named) {
        file->type = find_type(weft_string_pool_get(self->base.strings, path));
    } else {
        file->met_ns = thread->call.start_ns;
        g_string_printf(self->scratch, "fd %d", number);
        file->path = weft_replay_intern(&self->base, self->scratch->str);
    }
    return file;
}

void
weft_file_replay_handle_dumped_thread(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftFileReplay *self = (WeftFileReplay *)replay;
    gint64 table = weft_replay_event_get_field(event, 0);
    WeftFileThread *thread = get_thread(self, weft_replay_event_get(event, WEFT_ARG_TID), event->time_ns);

    if (thread == NULL || table == WEFT_ARG_ABSENT || table == 0)
        return;
    weft_file_replay_meet(self, thread, NULL);
    g_hash_table_insert(self->dumped_tables, g_memdup2(&table, sizeof table), GINT_TO_POINTER(thread->base.tid));
}

static void
name_late(WeftFileReplay *self, WeftOpenFile *file, guint32 path)
{
    WeftLateName late = {{file->met_ns, self->now_ns + 1},
                         file->process.pid,
                         file->path,
                         path,
                         find_type(weft_string_pool_get(self->base.strings, path))};

    g_array_append_val(self->late_names, late);
    file->path = path;
    file->type = late.type;
    file->is_named = TRUE;
}

/* To LTTng 2.11 it names its process, and from then on its table. */
void
weft_file_replay_handle_dumped_file(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftFileReplay *self = (WeftFileReplay *)replay;
    gint64 table = weft_replay_event_get_field(event, TABLE);
    gint64 tid = table != WEFT_ARG_ABSENT ? GPOINTER_TO_INT(g_hash_table_lookup(self->dumped_tables, &table))
                                          : weft_replay_event_get_field(event, PID);
    WeftFileThread *thread = get_thread(self, tid, event->time_ns);
    gint32 number = (gint32)weft_replay_event_get_field(event, NUMBER);

    if (thread == NULL || event->text_fields != 1 << PATH)
        return;
    weft_file_replay_meet(self, thread, NULL);

    WeftOpenFile *known = weft_descriptors_get(thread->descriptors, number);
    guint32 path = weft_replay_intern_text(replay, event, &event->fields[PATH]);

    if (known == NULL)
        weft_descriptors_take(thread->descriptors, number, weft_file_replay_new_file(self, thread, number, path),
                              FALSE);
    else if (!known->is_named && path != 0)
        name_late(self, known, path);
    if ((weft_replay_event_get_field(event, FLAGS) & WEFT_OPEN_CLOSES_ON_EXEC) != 0)
        weft_descriptors_mark(thread->descriptors, number, TRUE);
}
