#include "file-replay.h"

#include "syscall-twins.h"

/* The traced kernel's, which need not be this machine's. */
#define WORKING_FOLDER (-100)
#define OPEN_CREATES 0100
#define OPEN_APPENDS 02000
#define RANGE_ONLY_MARKS 4
#define BAD_DESCRIPTOR (-9)
#define FIRST_RESTART (-512)

enum {
    CONTROL_DUPLICATE = 0,
    CONTROL_SET_FLAGS = 2,
    CONTROL_DUPLICATE_MARKED = 1030
};

enum {
    FROM_START,
    FROM_HERE
};

const char *const weft_path_probe_names[] = {"vfs_getname", "vfs_getname_1", NULL};

/* A call as it returns. */
typedef struct {
    WeftFileReplay *replay;
    WeftFileThread *thread;
    const WeftReplayEvent *event;
    const gint64 *roles;
    gint64 result;
    WeftDiskVerdict verdict;
} Return;

void
weft_file_replay_init(WeftReplay *replay)
{
    WeftFileReplay *self = (WeftFileReplay *)replay;

    self->watcher.replay = replay;
    self->reader = weft_call_reader_new(replay);
    self->dumped_tables = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    self->late_names = g_array_new(FALSE, FALSE, sizeof(WeftLateName));
    self->scratch = g_string_new(NULL);
}

static void
abandon_thread(G_GNUC_UNUSED gpointer tid, gpointer thread, G_GNUC_UNUSED gpointer data)
{
    weft_file_thread_drop_files(thread);
}

void
weft_file_replay_clear(WeftReplay *replay)
{
    WeftFileReplay *self = (WeftFileReplay *)replay;

    self->watcher.on_close = NULL;
    g_hash_table_foreach(replay->threads, abandon_thread, NULL);
    weft_call_reader_free(self->reader);
    g_hash_table_unref(self->dumped_tables);
    g_array_unref(self->late_names);
    g_string_free(self->scratch, TRUE);
}

void
weft_file_replay_begin_chunk(WeftReplay *replay, G_GNUC_UNUSED WeftRange range)
{
    WeftFileReplay *self = (WeftFileReplay *)replay;

    if (self->n_traces != replay->traces->len) {
        self->n_traces = replay->traces->len;
        self->submissions = weft_submissions_choose(replay);
        g_hash_table_remove_all(self->dumped_tables);
    }
    weft_call_reader_begin_chunk(self->reader);
}

void
weft_file_replay_end_thread(WeftReplay *replay, WeftReplayThread *base, gint64 end_ns)
{
    WeftFileReplay *self = (WeftFileReplay *)replay;
    gint64 now_ns = self->now_ns;

    self->now_ns = end_ns;
    self->is_cut = TRUE;
    weft_file_thread_drop_files((WeftFileThread *)base);
    self->now_ns = now_ns;
    self->is_cut = FALSE;
}

void
weft_file_replay_handle_submission(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftFileThread *thread = event->rule->names == ((WeftFileReplay *)replay)->submissions
                                 ? (WeftFileThread *)weft_replay_get_recorder(replay, event)
                                 : NULL;

    if (thread != NULL)
        thread->call.has_submitted = TRUE;
}

/* Drops "." and repeated slashes. ".." stays, since what is before it may be a link. */
static void
append_parts(GString *out, const char *path)
{
    for (gsize length; *path != '\0'; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 0 || (length == 1 && *path == '.'))
            continue;
        if (out->len > 0 && out->str[out->len - 1] != '/')
            g_string_append_c(out, '/');
        g_string_append_len(out, path, (gssize)length);
    }
}

/* @folder is 0 where it is not known. */
static guint32
resolve(WeftFileReplay *self, guint32 folder, guint32 path)
{
    const char *text = weft_string_pool_get(self->base.strings, path);

    if (*text == '/' && strstr(text, "/.") == NULL && strstr(text, "//") == NULL && !g_str_has_suffix(text, "/"))
        return path;
    g_string_assign(self->scratch, *text == '/' ? "/" : weft_string_pool_get(self->base.strings, folder));
    append_parts(self->scratch, text);
    return weft_replay_intern(&self->base, self->scratch->len > 0 ? self->scratch->str : ".");
}

static guint32
find_path(WeftFileReplay *self, const WeftFileThread *thread)
{
    const WeftCallInProgress *call = &thread->call;
    gint64 path = call->arguments.roles[WEFT_ROLE_PATH], number = call->arguments.roles[WEFT_ROLE_DESCRIPTOR];
    guint32 own = call->files[0] != NULL && call->files[0]->is_named ? call->files[0]->path : 0;

    /* An empty one stands for the descriptor itself. In an open, it was in a page that the tracer could not read. */
    if (path == WEFT_ARG_ABSENT || (path == 0 && call->arguments.call->action == WEFT_CALL_OTHER))
        return own;
    if (path <= 0)
        return 0;
    return resolve(self,
                   number == WEFT_ARG_ABSENT || (gint32)number == WORKING_FOLDER ? thread->descriptors->folder : own,
                   (guint32)path);
}

/* Only a call's first is its own: an exec goes on to open the interpreter. */
void
weft_file_replay_handle_path(WeftReplay *replay, const WeftReplayEvent *event)
{
    WeftFileThread *thread = (WeftFileThread *)weft_replay_get_recorder(replay, event);

    if (thread == NULL || thread->call.arguments.call == NULL || thread->descriptors == NULL || event->text_fields == 0)
        return;

    gint64 *path = &thread->call.arguments.roles[WEFT_ROLE_PATH];

    if (*path == WEFT_PATH_NOT_RECORDED || *path == 0) {
        *path = weft_replay_intern_text(replay, event, &event->fields[0]);
        thread->call.path = find_path((WeftFileReplay *)replay, thread);
    }
}

void
weft_file_replay_enter(WeftFileReplay *self, WeftFileThread *thread, const WeftReplayEvent *event)
{
    WeftCallInProgress *call = &thread->call;
    const gint64 *roles = call->arguments.roles;
    gboolean is_raw = weft_replay_event_get(event, WEFT_ARG_RAW_NUMBER) != WEFT_ARG_ABSENT;

    self->now_ns = event->time_ns;
    if (G_UNLIKELY(call->arguments.call != NULL)) {
        /* Of twins the named one says more, but a close has already taken effect. */
        if (is_raw != call->is_raw && event->subject == call->name &&
            (is_raw || call->arguments.call->action == WEFT_CALL_CLOSE))
            return;
        weft_file_thread_forget_call(thread);
    }
    call->is_raw = is_raw;
    weft_file_replay_meet(self, thread, event);
    weft_call_reader_read_entry(self->reader, event, &call->arguments);
    call->name = event->subject;
    call->start_ns = event->time_ns;
    call->has_submitted = call->has_forked = FALSE;
    for (WeftCallRole role = WEFT_ROLE_DESCRIPTOR; role <= WEFT_ROLE_TARGET; role++) {
        WeftOpenFile *file =
            roles[role] != WEFT_ARG_ABSENT ? weft_descriptors_get(thread->descriptors, (gint32)roles[role]) : NULL;

        call->files[role] = file != NULL ? weft_open_file_ref(file) : NULL;
    }
    call->path = find_path(self, thread);

    /* Another thread may get the number before this returns. */
    if (call->arguments.call->action == WEFT_CALL_CLOSE && call->files[0] != NULL)
        weft_descriptors_close(thread->descriptors, (gint32)roles[WEFT_ROLE_DESCRIPTOR]);
    else if (call->arguments.call->action == WEFT_CALL_EXIT)
        weft_file_thread_drop_files(thread);
}

/* The file of a descriptor that the call has shown to be open. NULL if its number was not recorded. */
static WeftOpenFile *
get_file(const Return *self, WeftCallRole role)
{
    WeftOpenFile **file = &self->thread->call.files[role];
    gint32 number = (gint32)self->roles[role];

    if (G_LIKELY(*file != NULL) || self->roles[role] == WEFT_ARG_ABSENT)
        return *file;
    if ((*file = weft_descriptors_get(self->thread->descriptors, number)) == NULL) {
        *file = weft_file_replay_new_file(self->replay, self->thread, number, 0);
        weft_descriptors_take(self->thread->descriptors, number, *file, FALSE);
    }
    return weft_open_file_ref(*file);
}

static gboolean
has_flag(const Return *self, gint64 flag)
{
    return (self->roles[WEFT_ROLE_FLAGS] & flag) != 0;
}

static void
report(const Return *self, WeftFileDeed deed)
{
    if (self->replay->on_deed == NULL)
        return;
    deed.range = (WeftRange){self->thread->call.start_ns, self->event->time_ns};
    deed.marks |=
        (self->result < 0 ? WEFT_MARK_FAILED : 0) | (self->result <= FIRST_RESTART ? WEFT_MARK_INTERRUPTED : 0);
    if (self->verdict != WEFT_DISK_UNKNOWN && deed.type <= WEFT_FILE_WITH_PATH)
        deed.marks |= self->verdict == WEFT_DISK_REACHED ? WEFT_MARK_REACHED_DISK : WEFT_MARK_SPARED_DISK;
    self->replay->on_deed(&self->replay->base, self->thread, &deed);
}

static WeftFileDeed
make_deed(WeftFileOperation operation, const WeftOpenFile *file)
{
    return (WeftFileDeed){operation, .path = file->path, .type = file->type,
                          .marks = file->is_named ? 0 : WEFT_MARK_UNNAMED};
}

static void
use_file(Return *self, WeftCallRole role, WeftFileOperation operation)
{
    WeftOpenFile *file = self->result != BAD_DESCRIPTOR ? get_file(self, role) : NULL;

    if (file == NULL)
        return;

    WeftFileDeed deed = make_deed(operation, file);

    if (self->verdict == WEFT_DISK_UNKNOWN && self->replay->submissions != NULL && file->type <= WEFT_FILE_WITH_PATH &&
        self->result >= 0 &&
        !weft_replay_thread_has_loss(&self->replay->base, &self->thread->base,
                                     (WeftRange){self->thread->call.start_ns, self->event->time_ns}))
        self->verdict = WEFT_DISK_SPARED;
    if (operation != WEFT_OPERATION_SYNC && self->result >= 0) {
        deed.n_bytes = MIN(self->result, G_MAXINT32);
        if (weft_open_file_access(file, operation, self->roles[WEFT_ROLE_VALUE], (guint64)deed.n_bytes))
            deed.marks |= WEFT_MARK_JUMPED;
    }
    report(self, deed);
}

static WeftFileDeed
add_file(const Return *self, gint32 number, guint32 path, gboolean has_path)
{
    WeftOpenFile *file = weft_file_replay_new_file(self->replay, self->thread, number, path);

    file->type = has_path ? WEFT_FILE_WITH_PATH : file->type;
    file->opened_ns = self->thread->call.start_ns;
    file->is_open_seen = TRUE;
    file->is_offset_known = !has_flag(self, OPEN_APPENDS);

    WeftFileDeed deed = make_deed(WEFT_OPERATION_OPEN, file);

    /* If the number is taken, a close was missed. */
    self->replay->is_cut = TRUE;
    weft_descriptors_take(self->thread->descriptors, number, file, has_flag(self, WEFT_OPEN_CLOSES_ON_EXEC));
    self->replay->is_cut = FALSE;
    return deed;
}

static void
open_file(const Return *self, gboolean may_create)
{
    WeftFileDeed deed = {WEFT_OPERATION_OPEN, .path = self->thread->call.path, .type = WEFT_FILE_WITH_PATH};

    if (self->result >= 0)
        deed = add_file(self, (gint32)self->result, deed.path, TRUE);
    deed.marks |= may_create ? WEFT_MARK_MAY_CREATE : 0;
    if (deed.path != 0)
        report(self, deed);
}

/* The trace does not tell their inodes, so all of one kind share a name. */
static guint32
name_made(const Return *self)
{
    static const char *const families[] = {
        [1] = "socket:[unix]", [2] = "socket:[inet]", [10] = "socket:[inet6]", [16] = "socket:[netlink]"};
    const WeftCallInProgress *call = &self->thread->call;
    const char *name = call->arguments.call->made;
    guint64 family = (guint32)self->roles[WEFT_ROLE_VALUE];

    if (call->arguments.call->action == WEFT_CALL_ACCEPT && call->path != 0)
        return call->path;
    if (name == NULL)
        name = family < G_N_ELEMENTS(families) && families[family] != NULL ? families[family] : "socket:[new]";
    return weft_replay_intern(&self->replay->base, name);
}

static void
make_files(const Return *self, guint count)
{
    gint32 numbers[2] = {(gint32)self->result};

    if (count == 2 && !weft_call_reader_read_pair(self->replay->reader, self->event, numbers))
        return;
    for (guint i = 0; i < count; i++)
        report(self, add_file(self, numbers[i], name_made(self), FALSE));
}

static void
duplicate(const Return *self, gboolean closes_on_exec)
{
    WeftOpenFile *file = get_file(self, WEFT_ROLE_DESCRIPTOR);

    if (file == NULL)
        weft_descriptors_close(self->thread->descriptors, (gint32)self->result);
    else if ((gint32)self->roles[WEFT_ROLE_DESCRIPTOR] != self->result)
        weft_descriptors_take(self->thread->descriptors, (gint32)self->result, weft_open_file_ref(file),
                              closes_on_exec);
}

static void
control(const Return *self)
{
    gint64 command = self->roles[WEFT_ROLE_FLAGS];

    if (command == CONTROL_DUPLICATE || command == CONTROL_DUPLICATE_MARKED)
        duplicate(self, command == CONTROL_DUPLICATE_MARKED);
    else if (command == CONTROL_SET_FLAGS)
        weft_descriptors_mark(self->thread->descriptors, (gint32)self->roles[WEFT_ROLE_DESCRIPTOR],
                              (self->roles[WEFT_ROLE_VALUE] & 1) != 0);
}

static void
seek(const Return *self)
{
    WeftOpenFile *file = get_file(self, WEFT_ROLE_DESCRIPTOR);

    if (file == NULL)
        return;

    /* Offsets have counted from wherever it was first seen, and a relative seek tells where that was. */
    if (!file->is_offset_known && self->roles[WEFT_ROLE_FLAGS] == FROM_HERE)
        file->last_end += (guint64)self->result - (guint64)self->roles[WEFT_ROLE_VALUE] - file->offset;
    file->offset = (guint64)self->result;
    file->is_offset_known = TRUE;
}

/* On 32 bits the new offset is not the result. One from the end is not known, but is at least far from the rest. */
static void
seek_in_halves(const Return *self)
{
    WeftOpenFile *file = get_file(self, WEFT_ROLE_DESCRIPTOR);
    gint64 whence = self->roles[WEFT_ROLE_FLAGS], low = self->roles[WEFT_ROLE_VALUE];

    if (file != NULL && whence == FROM_START)
        file->offset = (guint32)low;
    else if (file != NULL)
        file->offset = (whence == FROM_HERE ? file->offset : G_MAXINT64) + (guint64)(gint64)(gint32)low;
}

/* Where forks are not recorded. The child may have run already. */
static void
fork_late(const Return *self)
{
    WeftFileThread *child =
        (WeftFileThread *)weft_replay_get_thread(&self->replay->base, self->result, self->event->time_ns);

    if (child != NULL && child->descriptors == NULL)
        weft_file_replay_fork(self->replay, self->thread, child, self->roles[WEFT_ROLE_FLAGS]);
}

static void
apply_success(const Return *self, WeftCallAction action)
{
    WeftFileThread *thread = self->thread;

    switch (action) {
    case WEFT_CALL_MAKE:
    case WEFT_CALL_ACCEPT:
    case WEFT_CALL_MAKE_PAIR:
        make_files(self, action == WEFT_CALL_MAKE_PAIR ? 2 : 1);
        break;
    case WEFT_CALL_CLOSE_RANGE:
        weft_descriptors_close_range(thread->descriptors, (guint32)self->roles[WEFT_ROLE_DESCRIPTOR],
                                     (guint32)self->roles[WEFT_ROLE_TARGET], has_flag(self, RANGE_ONLY_MARKS));
        break;
    case WEFT_CALL_DUPLICATE:
        duplicate(self, has_flag(self, WEFT_OPEN_CLOSES_ON_EXEC));
        break;
    case WEFT_CALL_CONTROL:
        control(self);
        break;
    case WEFT_CALL_SEEK:
        seek(self);
        break;
    case WEFT_CALL_SEEK_IN_HALVES:
        seek_in_halves(self);
        break;
    case WEFT_CALL_CHANGE_FOLDER:
        thread->descriptors->folder =
            *weft_string_pool_get(self->replay->base.strings, thread->call.path) == '/' ? thread->call.path : 0;
        break;
    case WEFT_CALL_UNLINK:
        if (thread->call.path != 0)
            report(self, (WeftFileDeed){WEFT_OPERATION_UNLINK, .path = thread->call.path, .type = WEFT_FILE_WITH_PATH});
        break;
    case WEFT_CALL_CLONE:
        if (!thread->call.has_forked)
            fork_late(self);
        break;
    case WEFT_CALL_EXEC:
        weft_file_thread_exec(thread);
        break;
    default:
        break;
    }
}

static void
apply(Return *self, WeftCallAction action)
{
    if (action == WEFT_CALL_READ || action == WEFT_CALL_TRANSFER)
        use_file(self, WEFT_ROLE_DESCRIPTOR, WEFT_OPERATION_READ);
    if (action == WEFT_CALL_WRITE || action == WEFT_CALL_TRANSFER)
        use_file(self, action == WEFT_CALL_WRITE ? WEFT_ROLE_DESCRIPTOR : WEFT_ROLE_TARGET, WEFT_OPERATION_WRITE);
    else if (action == WEFT_CALL_SYNC)
        use_file(self, WEFT_ROLE_DESCRIPTOR, WEFT_OPERATION_SYNC);
    else if (action == WEFT_CALL_OPEN || action == WEFT_CALL_CREATE)
        open_file(self, action == WEFT_CALL_CREATE || has_flag(self, OPEN_CREATES));
    else if (self->result >= 0)
        apply_success(self, action);
}

WeftDiskVerdict
weft_file_replay_leave(WeftFileReplay *self, WeftFileThread *thread, const WeftReplayEvent *event)
{
    const WeftCallInProgress *call = &thread->call;
    Return done = {self, thread, event, call->arguments.roles, weft_replay_event_get_result(event)};

    self->now_ns = event->time_ns;

    /* With events lost, it may be another call's exit. */
    if (call->arguments.call != NULL && thread->descriptors != NULL && done.result != WEFT_ARG_ABSENT &&
        (event->subject == call->name || event->subject == 0)) {
        done.verdict = call->has_submitted ? WEFT_DISK_REACHED : WEFT_DISK_UNKNOWN;
        apply(&done, call->arguments.call->action);
    }
    weft_file_thread_forget_call(thread);
    return done.verdict;
}
