#include "namespace-events.h"

#include "name-list.h"

#define CLONE_NEWPID_FLAG 0x20000000

/* A task that is exiting gives 0. */
static gint32
get_id(const WeftColumn *column, guint64 row)
{
    guint64 id = weft_column_get(column, row);

    return id <= G_MAXINT32 ? (gint32)id : 0;
}

static const WeftThread *
find_thread(const WeftColumn *tids, guint row, const WeftNamespaces *namespaces)
{
    return weft_model_find_thread(namespaces->model, get_id(tids, row));
}

static void
read_dump(const WeftNamespaceEvent *self, guint row, G_GNUC_UNUSED const WeftThread *recorder, WeftNamespaces *out)
{
    const WeftThread *thread = find_thread(&self->tid, row, out);

    if (thread == NULL || get_id(&self->number, row) == 0)
        out->dumped_thread = WEFT_NOBODY;
    else
        weft_namespaces_note_dump(out, thread,
                                  (WeftInnerIds){(guint32)weft_column_get(&self->inode, row), get_id(&self->vtid, row),
                                                 get_id(&self->vpid, row)});
}

/* Its vtids go from the host's to the innermost. A parent may be elsewhere than its child, after setns() or unshare().
 */
static void
read_fork(const WeftNamespaceEvent *self, guint row, G_GNUC_UNUSED const WeftThread *recorder, WeftNamespaces *out)
{
    guint64 first = row > 0 ? weft_column_get(&self->number, row - 1) : 0;
    guint64 end = weft_column_get(&self->number, row);

    if (end < first + 2)
        return;

    const WeftThread *parent = find_thread(&self->other_tid, row, out), *child = find_thread(&self->tid, row, out);
    guint32 parent_inode = (guint32)weft_column_get(&self->other_inode, row);

    if (parent != NULL && parent_inode != 0 && parent_inode != WEFT_HOST_PID_NAMESPACE)
        weft_namespaces_note_member(out, parent, (WeftInnerIds){parent_inode});
    if (child != NULL)
        weft_namespaces_note_member(
            out, child, (WeftInnerIds){(guint32)weft_column_get(&self->inode, row), get_id(&self->vtid, end - 1)});
}

/* All that ftrace tells. */
static void
read_clone(const WeftNamespaceEvent *self, guint row, G_GNUC_UNUSED const WeftThread *recorder, WeftNamespaces *out)
{
    const WeftThread *child = find_thread(&self->tid, row, out);

    if (child != NULL && (weft_column_get(&self->number, row) & CLONE_NEWPID_FLAG) != 0)
        weft_namespaces_note_member(out, child, (WeftInnerIds){0, 1, 1});
}

static void
read_exec(const WeftNamespaceEvent *self, guint row, G_GNUC_UNUSED const WeftThread *recorder, WeftNamespaces *out)
{
    const WeftThread *caller = find_thread(&self->other_tid, row, out), *heir = find_thread(&self->tid, row, out);

    if (caller != NULL && heir != NULL && caller != heir)
        weft_namespaces_note_heir(out, caller, heir);
}

static void
read_hostname(const WeftNamespaceEvent *self, guint row, const WeftThread *recorder, WeftNamespaces *out)
{
    if (recorder != NULL)
        weft_namespaces_ask_hostname(out, recorder, weft_strings_get(self->strings, weft_column_get(&self->text, row)),
                                     (gsize)get_id(&self->number, row));
}

static void
read_hostname_result(const WeftNamespaceEvent *self, guint row, const WeftThread *recorder, WeftNamespaces *out)
{
    if (recorder != NULL)
        weft_namespaces_settle_hostname(out, recorder, weft_column_get(&self->number, row) == 0);
}

typedef struct {
    const WeftEventClass *class;
    const WeftKernelClass *meaning;
    const WeftChunk *chunk;
    const WeftGroup *group;
} Source;

static WeftColumn
bind_integer(const Source *source, const WeftField *field)
{
    return weft_field_is_integer(field) ? weft_chunk_get_column(source->chunk, source->group, field->column)
                                        : weft_column_constant(0);
}

static const WeftField *
find_field(const Source *source, const char *name)
{
    return weft_event_class_find_field(source->class, WEFT_SCOPE_PAYLOAD, name);
}

static const WeftField *
find_context(const Source *source, const char *name)
{
    return weft_event_class_find_field(source->class, WEFT_SCOPE_CONTEXT, name);
}

/* Without pid_ns, only a vtid that differs from the tid tells of a container; switches are enough for that. */
static void
bind_context(WeftNamespaceEvent *self, const Source *source)
{
    gboolean is_switch = source->meaning->meaning == WEFT_KERNEL_SWITCH;
    const WeftField *recorder = is_switch ? source->meaning->fields[WEFT_ARG_TID] : find_context(source, "tid");
    const WeftField *inode = find_context(source, "pid_ns");

    self->has_recorder = weft_field_is_integer(recorder);
    self->recorder = bind_integer(source, recorder);
    self->own_inode = bind_integer(source, inode);
    self->own_vtid = bind_integer(source, find_context(source, "vtid"));
    self->own_vpid = bind_integer(source, find_context(source, "vpid"));
    self->has_context = weft_field_is_integer(inode) ? self->own_inode.max > WEFT_HOST_PID_NAMESPACE
                                                     : is_switch && self->own_vtid.max != 0;
}

/* Up to LTTng 2.11 a thread's state does. The dump of user namespaces has the same fields for its own levels. */
static gboolean
dumps_pid_namespace(const Source *source)
{
    return g_strv_contains(WEFT_NAMES("lttng_statedump_process_pid_ns", "lttng_statedump_process_state"),
                           source->class->name) &&
           find_field(source, "ns_level") != NULL;
}

static void
bind_dump(WeftNamespaceEvent *self, const Source *source)
{
    self->tid = bind_integer(source, find_field(source, "tid"));
    self->number = bind_integer(source, find_field(source, "ns_level"));
    self->inode = bind_integer(source, find_field(source, "ns_inum"));
    self->vtid = bind_integer(source, find_field(source, "vtid"));
    self->vpid = bind_integer(source, find_field(source, "vpid"));
    self->read_fields = read_dump;
}

static void
bind_fork(WeftNamespaceEvent *self, const Source *source)
{
    const WeftField *vtids = find_field(source, "vtids");

    self->tid = bind_integer(source, source->meaning->fields[WEFT_ARG_OTHER_TID]);
    if (vtids != NULL && vtids->kind == WEFT_FIELD_ARRAY) {
        self->other_tid = bind_integer(source, source->meaning->fields[WEFT_ARG_TID]);
        self->number = weft_chunk_get_column(source->chunk, source->group, vtids->column);
        self->vtid = bind_integer(source, vtids->children);
        self->inode = bind_integer(source, find_field(source, "child_ns_inum"));
        self->other_inode = bind_integer(source, find_field(source, "parent_ns_inum"));
        self->read_fields = read_fork;
    } else if (source->meaning->fields[WEFT_ARG_NUMBER] != NULL) {
        self->number = bind_integer(source, source->meaning->fields[WEFT_ARG_NUMBER]);
        self->read_fields = read_clone;
    }
}

static void
bind_hostname(WeftNamespaceEvent *self, const Source *source)
{
    const WeftField *name = find_field(source, "name");

    if (source->meaning->meaning == WEFT_KERNEL_SYSCALL_EXIT) {
        self->number = bind_integer(source, source->meaning->fields[WEFT_ARG_RESULT]);
        self->read_fields = read_hostname_result;
    } else if (name != NULL && name->kind == WEFT_FIELD_STRING) {
        self->text = weft_chunk_get_column(source->chunk, source->group, name->column);
        self->number = bind_integer(source, find_field(source, "len"));
        self->read_fields = read_hostname;
    }
}

void
weft_namespace_event_bind(WeftNamespaceEvent *self, const WeftEventClass *class, const WeftKernelClass *meaning,
                          const WeftChunk *chunk, const WeftGroup *group)
{
    const Source source = {class, meaning, chunk, group};

    *self = (WeftNamespaceEvent){.strings = &chunk->strings};
    bind_context(self, &source);
    if (dumps_pid_namespace(&source)) {
        bind_dump(self, &source);
    } else if (meaning->meaning == WEFT_KERNEL_FORK) {
        bind_fork(self, &source);
    } else if (meaning->meaning == WEFT_KERNEL_EXEC) {
        self->tid = bind_integer(&source, meaning->fields[WEFT_ARG_TID]);
        self->other_tid = bind_integer(&source, meaning->fields[WEFT_ARG_OTHER_TID]);
        self->read_fields = read_exec;
    } else if (g_str_equal(meaning->subject, "sethostname")) {
        bind_hostname(self, &source);
    }
    self->is_telling = self->has_context || self->read_fields != NULL;
}

static const WeftThread *
find_recorder(const WeftNamespaceEvent *self, guint row, const WeftCpu *cpu, const WeftNamespaces *namespaces)
{
    if (!self->has_recorder)
        return cpu->is_losing ? NULL : cpu->thread;
    if (cpu->thread != NULL && cpu->thread->record.tid == get_id(&self->recorder, row))
        return cpu->thread;
    return find_thread(&self->recorder, row, namespaces);
}

void
weft_namespace_event_tell(const WeftNamespaceEvent *self, guint row, const WeftCpu *cpu, WeftNamespaces *out)
{
    const WeftThread *recorder = find_recorder(self, row, cpu, out);

    /* An exec's heir comes into being with the event, and must be told of before its context is believed. */
    if (self->read_fields == read_exec)
        read_exec(self, row, recorder, out);
    if (self->has_context && recorder != NULL && weft_namespaces_get_member(out, recorder->number).vpid == 0) {
        WeftInnerIds ids = {(guint32)weft_column_get(&self->own_inode, row), get_id(&self->own_vtid, row),
                            get_id(&self->own_vpid, row)};

        if (self->own_inode.max != 0 ? ids.inode > WEFT_HOST_PID_NAMESPACE
                                     : ids.vtid != 0 && ids.vtid != recorder->record.tid)
            weft_namespaces_note_member(out, recorder, ids);
    }
    if (self->read_fields != NULL && self->read_fields != read_exec)
        self->read_fields(self, row, recorder, out);
}
