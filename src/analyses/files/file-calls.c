#include "file-calls.h"

#include "replay/replay-origin.h"
#include "syscall-numbers.h"

#define MAX_SPELLINGS 8
#define N_NUMBERS 512

/* Calls from this one on have the same number on all architectures but Alpha and MIPS. */
#define FIRST_SHARED_NUMBER 424

/* The entries or exits of one class in one chunk. */
typedef struct {
    gboolean is_bound;
    const WeftFileCall *call; /* NULL where each event has to tell */
    WeftColumn roles[WEFT_N_FILE_ROLES];
    gboolean has_path_text;

    /* An entry's six raw arguments, or the two descriptors that an exit gives. */
    gboolean has_list;
    WeftColumn list_ends;
    WeftColumn list;
    gboolean has_native_numbers; /* those of x86-64 */
} Columns;

struct WeftCallReader {
    WeftReplay *replay;
    GArray *groups;                          /* of Columns */
    const WeftFileCall *numbered[N_NUMBERS]; /* NULL until they are needed */
    guint n_traces;
    gboolean is_x86;
};

static const char *const spellings[WEFT_N_FILE_ROLES][MAX_SPELLINGS] = {
    [WEFT_ROLE_DESCRIPTOR] = {"fd", "dfd", "fildes", "oldfd", "in_fd", "fd_in", "fdin"},
    [WEFT_ROLE_TARGET] = {"newfd", "out_fd", "fd_out", "max_fd"},
    [WEFT_ROLE_PATH] = {"filename", "pathname", "path"},
    [WEFT_ROLE_FLAGS] = {"flags", "clone_flags", "type", "cmd", "whence", "origin"},
    [WEFT_ROLE_VALUE] = {"pos", "pos_l", "offset", "offset_low", "arg", "family"},
};

static const char role_letters[] = "dtpfv";

/* Its roles are only known by their names. */
static const WeftFileCall other_call = {"", WEFT_CALL_OTHER, "dp"};

static const WeftFileCall calls[] = {
    {"open", WEFT_CALL_OPEN, "pf"},
    {"openat", WEFT_CALL_OPEN, "dpf"},
    {"openat2", WEFT_CALL_OPEN, "dp"},
    {"creat", WEFT_CALL_CREATE, "p"},
    {"socket", WEFT_CALL_MAKE, "vf"},
    {"socketpair", WEFT_CALL_MAKE_PAIR, "vf"},
    {"accept", WEFT_CALL_ACCEPT, "d"},
    {"accept4", WEFT_CALL_ACCEPT, "d--f"},
    {"pipe", WEFT_CALL_MAKE_PAIR, "", "pipe:[new]"},
    {"pipe2", WEFT_CALL_MAKE_PAIR, "-f", "pipe:[new]"},
    {"eventfd", WEFT_CALL_MAKE, "", "anon_inode:[eventfd]"},
    {"eventfd2", WEFT_CALL_MAKE, "-f", "anon_inode:[eventfd]"},
    {"epoll_create", WEFT_CALL_MAKE, "", "anon_inode:[eventpoll]"},
    {"epoll_create1", WEFT_CALL_MAKE, "f", "anon_inode:[eventpoll]"},
    {"timerfd_create", WEFT_CALL_MAKE, "-f", "anon_inode:[timerfd]"},
    {"signalfd", WEFT_CALL_MAKE, "", "anon_inode:[signalfd]"},
    {"signalfd4", WEFT_CALL_MAKE, "---f", "anon_inode:[signalfd]"},
    {"inotify_init", WEFT_CALL_MAKE, "", "anon_inode:inotify"},
    {"inotify_init1", WEFT_CALL_MAKE, "f", "anon_inode:inotify"},
    {"pidfd_open", WEFT_CALL_MAKE, "", "anon_inode:[pidfd]"},
    {"io_uring_setup", WEFT_CALL_MAKE, "", "anon_inode:[io_uring]"},
    {"perf_event_open", WEFT_CALL_MAKE, "", "anon_inode:[perf_event]"},
    {"memfd_create", WEFT_CALL_MAKE, "", "anon_inode:[memfd]"},
    {"close", WEFT_CALL_CLOSE, "d"},
    {"close_range", WEFT_CALL_CLOSE_RANGE, "dtf"},
    {"dup", WEFT_CALL_DUPLICATE, "d"},
    {"dup2", WEFT_CALL_DUPLICATE, "dt"},
    {"dup3", WEFT_CALL_DUPLICATE, "dtf"},
    {"fcntl", WEFT_CALL_CONTROL, "dfv"},
    {"fcntl64", WEFT_CALL_CONTROL, "dfv"},
    {"lseek", WEFT_CALL_SEEK, "dvf"},
    {"llseek", WEFT_CALL_SEEK_IN_HALVES, "d-v-f"},
    {"_llseek", WEFT_CALL_SEEK_IN_HALVES, "d-v-f"},
    {"chdir", WEFT_CALL_CHANGE_FOLDER, "p"},
    {"fchdir", WEFT_CALL_CHANGE_FOLDER, "d"},
    {"unlink", WEFT_CALL_UNLINK, "p"},
    {"unlinkat", WEFT_CALL_UNLINK, "dp"},
    {"clone", WEFT_CALL_CLONE, "f"},
    {"clone3", WEFT_CALL_CLONE, ""},
    {"fork", WEFT_CALL_CLONE, ""},
    {"vfork", WEFT_CALL_CLONE, ""},
    {"execve", WEFT_CALL_EXEC, "p"},
    {"execveat", WEFT_CALL_EXEC, "dp"},
    {"exit", WEFT_CALL_EXIT, ""},
    {"exit_group", WEFT_CALL_EXIT, ""},
    {"read", WEFT_CALL_READ, "d"},
    {"readv", WEFT_CALL_READ, "d"},
    {"pread64", WEFT_CALL_READ, "d--v"},
    {"preadv", WEFT_CALL_READ, "d--v"},
    {"preadv2", WEFT_CALL_READ, "d--v"},
    {"recv", WEFT_CALL_READ, "d"},
    {"recvfrom", WEFT_CALL_READ, "d"},
    {"recvmsg", WEFT_CALL_READ, "d"},
    {"write", WEFT_CALL_WRITE, "d"},
    {"writev", WEFT_CALL_WRITE, "d"},
    {"pwrite64", WEFT_CALL_WRITE, "d--v"},
    {"pwritev", WEFT_CALL_WRITE, "d--v"},
    {"pwritev2", WEFT_CALL_WRITE, "d--v"},
    {"send", WEFT_CALL_WRITE, "d"},
    {"sendto", WEFT_CALL_WRITE, "d"},
    {"sendmsg", WEFT_CALL_WRITE, "d"},
    {"sendfile", WEFT_CALL_TRANSFER, "td"},
    {"splice", WEFT_CALL_TRANSFER, "d-t"},
    {"copy_file_range", WEFT_CALL_TRANSFER, "d-t"},
    {"fsync", WEFT_CALL_SYNC, "d"},
    {"fdatasync", WEFT_CALL_SYNC, "d"},
    {"syncfs", WEFT_CALL_SYNC, "d"},
    {"sync_file_range", WEFT_CALL_SYNC, "d"},
    {"sync_file_range2", WEFT_CALL_SYNC, "d"},
};

WeftCallReader *
weft_call_reader_new(WeftReplay *replay)
{
    WeftCallReader *self = g_new0(WeftCallReader, 1);

    self->replay = replay;
    self->groups = g_array_new(FALSE, TRUE, sizeof(Columns));
    return self;
}

void
weft_call_reader_free(WeftCallReader *self)
{
    g_array_unref(self->groups);
    g_free(self);
}

/* LTTng does not name the machine, but has some events on x86 alone. */
static gboolean
has_x86_events(const WeftStore *store)
{
    for (guint i = 0; i < weft_store_get_n_classes(store); i++) {
        const char *name = weft_store_get_class(store, i)->name;

        if (g_str_has_prefix(name, "x86_") || g_str_equal(name, "lttng_statedump_cpu_topology"))
            return TRUE;
    }
    return FALSE;
}

void
weft_call_reader_begin_chunk(WeftCallReader *self)
{
    if (self->n_traces != self->replay->traces->len)
        self->is_x86 = has_x86_events(self->replay->store);
    self->n_traces = self->replay->traces->len;
    g_array_set_size(g_array_set_size(self->groups, 0), self->replay->chunk->n_groups);
}

static const WeftFileCall *
find_call(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(calls) && name != NULL; i++) {
        if (g_str_equal(calls[i].name, name))
            return &calls[i];
    }
    return &other_call;
}

static void
bind_role(Columns *columns, const WeftReplay *replay, const WeftReplayEvent *event, WeftCallRole role)
{
    for (const char *const *name = spellings[role]; *name != NULL; name++) {
        const WeftField *field =
            weft_event_class_find_field(weft_replay_get_class(replay, event), WEFT_SCOPE_PAYLOAD, *name);

        if (field != NULL &&
            (weft_field_is_integer(field) || (role == WEFT_ROLE_PATH && field->kind == WEFT_FIELD_STRING))) {
            columns->roles[role] = weft_replay_bind(replay, event, field);
            columns->has_path_text |= field->kind == WEFT_FIELD_STRING;
            return;
        }
    }
}

static void
bind_list(Columns *columns, const WeftCallReader *self, const WeftReplayEvent *event)
{
    const WeftEventClass *class = weft_replay_get_class(self->replay, event);
    const WeftField *payload = &class->scopes[WEFT_SCOPE_PAYLOAD];
    gboolean is_entry = event->meaning == WEFT_KERNEL_SYSCALL_ENTRY;

    for (const WeftField *field = payload->children; field < payload->children + payload->n_children; field++) {
        if (field->kind != WEFT_FIELD_ARRAY || !weft_field_is_integer(field->children) ||
            g_str_equal(field->name, "args") != is_entry)
            continue;
        columns->has_list = TRUE;
        columns->list_ends = weft_replay_bind(self->replay, event, field);
        columns->list = weft_replay_bind(self->replay, event, field->children);
        columns->has_native_numbers =
            self->is_x86 && field->children->bits == 64 && !g_str_has_prefix(class->name, "compat_");
    }
}

static const Columns *
get_columns(WeftCallReader *self, const WeftReplayEvent *event)
{
    Columns *columns = &g_array_index(self->groups, Columns, event->group);

    if (G_LIKELY(columns->is_bound))
        return columns;
    columns->is_bound = TRUE;
    columns->call = event->subject != 0 ? find_call(weft_string_pool_get(self->replay->strings, event->subject)) : NULL;
    for (WeftCallRole role = 0; role < WEFT_N_FILE_ROLES; role++) {
        columns->roles[role] = weft_column_constant((guint64)WEFT_ARG_ABSENT);
        if (columns->call != NULL && strchr(columns->call->roles, role_letters[role]) != NULL)
            bind_role(columns, self->replay, event, role);
    }
    bind_list(columns, self, event);
    return columns;
}

/* LTTng's tables of calls are older than many kernels: `copy_file_range` and `close_range` are often nameless. */
static const WeftFileCall *
find_numbered(WeftCallReader *self, const Columns *columns, gint64 number)
{
    if (number < (columns->has_native_numbers ? 0 : FIRST_SHARED_NUMBER) || number >= N_NUMBERS)
        return &other_call;
    if (self->numbered[number] == NULL) {
        g_autofree char *name = weft_syscall_dup_name("x86_64", number);

        self->numbered[number] = find_call(name);
    }
    return self->numbered[number];
}

/* WEFT_ARG_ABSENT past the end of the list. */
static gint64
get_listed(const Columns *columns, guint row, guint index)
{
    guint64 place = (row > 0 ? weft_column_get(&columns->list_ends, row - 1) : 0) + index;

    return place < weft_column_get(&columns->list_ends, row) ? weft_column_get_signed(&columns->list, place)
                                                             : WEFT_ARG_ABSENT;
}

void
weft_call_reader_read_entry(WeftCallReader *self, const WeftReplayEvent *entry, WeftCallArguments *arguments)
{
    const Columns *columns = get_columns(self, entry);
    const WeftFileCall *call = columns->call != NULL
                                   ? columns->call
                                   : find_numbered(self, columns, weft_replay_event_get(entry, WEFT_ARG_NUMBER));

    arguments->call = call;
    for (WeftCallRole role = 0; role < WEFT_N_FILE_ROLES; role++)
        arguments->roles[role] = weft_column_get_signed(&columns->roles[role], entry->row);
    for (guint i = 0; columns->has_list && call != &other_call && call->roles[i] != '\0'; i++) {
        const char *letter = strchr(role_letters, call->roles[i]);

        if (letter != NULL)
            arguments->roles[letter - role_letters] = get_listed(columns, entry->row, i);
    }
    if (arguments->roles[WEFT_ROLE_PATH] != WEFT_ARG_ABSENT)
        arguments->roles[WEFT_ROLE_PATH] =
            columns->has_path_text ? weft_replay_intern_text(self->replay, entry, &columns->roles[WEFT_ROLE_PATH])
                                   : WEFT_PATH_NOT_RECORDED;
}

gboolean
weft_call_reader_read_pair(WeftCallReader *self, const WeftReplayEvent *exit, gint32 descriptors[2])
{
    const Columns *columns = get_columns(self, exit);

    if (!columns->has_list || get_listed(columns, exit->row, 1) == WEFT_ARG_ABSENT)
        return FALSE;
    for (guint i = 0; i < 2; i++)
        descriptors[i] = (gint32)get_listed(columns, exit->row, i);
    return TRUE;
}
