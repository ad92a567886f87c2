#include "raw-syscalls.h"

#include "syscall-numbers.h"

#define N_ARGUMENTS 6

typedef struct {
    WeftLabel label; /* with no text if the number means nothing */
    const char *const *arguments;
} Call;

struct WeftRawSyscalls {
    char *machine;
    guint end_call; /* above all that have been made */
    Call *calls[WEFT_MAX_SYSCALL_NUMBER + 1];
    WeftTracepointField fields[2 + N_ARGUMENTS];
};

/* A call, then as many of its arguments as are in the same place on every architecture. */
static const char *const signatures[][N_ARGUMENTS + 2] = {
    {"futex", "uaddr", "op", "val", "utime", "uaddr2", "val3"},
    {"read", "fd", "buf", "count"},
    {"write", "fd", "buf", "count"},
    {"pread64", "fd", "buf", "count"},
    {"pwrite64", "fd", "buf", "count"},
    {"readv", "fd", "vec", "vlen"},
    {"writev", "fd", "vec", "vlen"},
    {"open", "filename", "flags", "mode"},
    {"openat", "dfd", "filename", "flags", "mode"},
    {"close", "fd"},
    {"dup", "fildes"},
    {"dup2", "oldfd", "newfd"},
    {"dup3", "oldfd", "newfd", "flags"},
    {"fsync", "fd"},
    {"fdatasync", "fd"},
    {"ioctl", "fd", "cmd", "arg"},
    {"sendto", "fd", "buff", "len", "flags", "addr", "addr_len"},
    {"recvfrom", "fd", "ubuf", "size", "flags", "addr", "addr_len"},
    {"sendmsg", "fd", "msg", "flags"},
    {"recvmsg", "fd", "msg", "flags"},
    {"kill", "pid", "sig"},
};

WeftRawSyscalls *
weft_raw_syscalls_new(const char *machine)
{
    WeftRawSyscalls *self = g_new0(WeftRawSyscalls, 1);

    self->machine = g_strdup(machine);
    return self;
}

void
weft_raw_syscalls_free(WeftRawSyscalls *self)
{
    for (guint i = 0; i < self->end_call; i++) {
        if (self->calls[i] != NULL)
            g_free((char *)self->calls[i]->label.text);
        g_free(self->calls[i]);
    }
    g_free(self->machine);
    g_free(self);
}

static Call *
call_new(const char *machine, guint64 number)
{
    Call *call = g_new0(Call, 1);

    call->label = (WeftLabel){weft_syscall_dup_name(machine, (gint64)number), number, number};
    for (guint i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (g_strcmp0(signatures[i][0], call->label.text) == 0)
            call->arguments = &signatures[i][1];
    }
    return call;
}

int
weft_raw_syscalls_name(WeftRawSyscalls *self, WeftTracepoint *event)
{
    const WeftTracepointField *fields = event->fields;

    if (self->machine == NULL ||
        (!weft_slice_is(event->name, "sys_enter") && !weft_slice_is(event->name, "sys_exit")) || event->n_fields != 2 ||
        fields[0].kind != WEFT_FIELD_SIGNED || fields[0].value > WEFT_MAX_SYSCALL_NUMBER)
        return -1;

    Call **call = &self->calls[fields[0].value];

    if (*call == NULL) {
        *call = call_new(self->machine, fields[0].value);
        self->end_call = MAX(self->end_call, (guint)fields[0].value + 1);
    }
    if ((*call)->label.text == NULL)
        return -1;
    event->fields = memcpy(self->fields, fields, 2 * sizeof *fields);
    self->fields[0].labels = &(*call)->label;
    self->fields[0].n_labels = 1;
    if ((*call)->arguments != NULL && fields[1].kind == WEFT_FIELD_ARRAY && fields[1].value == N_ARGUMENTS) {
        for (guint i = 0; (*call)->arguments[i] != NULL; i++)
            self->fields[event->n_fields++] = (WeftTracepointField){
                weft_slice_of((*call)->arguments[i]), WEFT_FIELD_UNSIGNED, 16, .value = fields[1].numbers[i]};
    }
    return (int)fields[0].value;
}
