#include "namespaces.h"

WeftNamespaces *
weft_namespaces_new(WeftKernelModel *model)
{
    WeftNamespaces self = {model, g_array_new(FALSE, TRUE, sizeof(WeftContainerRecord)),
                           g_array_new(FALSE, TRUE, sizeof(WeftMemberRecord)), g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL)};

    g_array_append_val(self.containers, (WeftContainerRecord){WEFT_HOST_PID_NAMESPACE});
    return g_memdup2(&self, sizeof self);
}

void
weft_namespaces_free(WeftNamespaces *self)
{
    g_array_unref(self->containers);
    g_array_unref(self->members);
    g_hash_table_unref(self->by_inode);
    g_hash_table_unref(self->asked_hostnames);
    g_free(self);
}

static WeftContainerRecord *
get_container(const WeftNamespaces *self, WeftContainerNumber number)
{
    return &g_array_index(self->containers, WeftContainerRecord, number);
}

static void
set_member(WeftNamespaces *self, WeftThreadNumber thread, WeftMemberRecord member)
{
    g_array_set_size(self->members, MAX(self->members->len, thread + 1));
    g_array_index(self->members, WeftMemberRecord, thread) = member;
}

/* A namespace has one PID 1, and dies with it. Its inode is then given out again. */
static gboolean
may_hold(const WeftNamespaces *self, WeftContainerNumber container, const WeftThread *thread, gint32 vtid)
{
    const WeftThread *init = self->model->threads->pdata[get_container(self, container)->init];

    return init == NULL || init == thread || (vtid != 1 && init->run != WEFT_RUN_DEAD);
}

/* Without an inode, a thread is taken to be where its kin are. Those that have none there share a container. */
static WeftContainerNumber
find_container(const WeftNamespaces *self, const WeftThread *thread, WeftInnerIds ids)
{
    WeftThreadNumber kin = thread->record.leader != WEFT_NOBODY ? thread->record.leader : thread->record.parent;
    WeftContainerNumber found = GPOINTER_TO_UINT(g_hash_table_lookup(self->by_inode, GUINT_TO_POINTER(ids.inode)));

    if (ids.inode == 0 && ids.vtid == 1)
        return WEFT_NO_CONTAINER;
    if (ids.inode == 0 && weft_namespaces_get_member(self, kin).container != WEFT_NO_CONTAINER)
        return weft_namespaces_get_member(self, kin).container;
    return found != WEFT_NO_CONTAINER && may_hold(self, found, thread, ids.vtid) ? found : WEFT_NO_CONTAINER;
}

static WeftContainerNumber
ensure_container(WeftNamespaces *self, const WeftThread *thread, WeftInnerIds ids)
{
    WeftContainerNumber number = find_container(self, thread, ids);

    if (number == WEFT_NO_CONTAINER) {
        number = g_array_append_val(self->containers, (WeftContainerRecord){ids.inode})->len - 1;
        if (ids.inode != 0 || ids.vtid != 1)
            g_hash_table_insert(self->by_inode, GUINT_TO_POINTER(ids.inode), GUINT_TO_POINTER(number));
    }
    if (ids.vtid == 1)
        get_container(self, number)->init = thread->number;
    return number;
}

void
weft_namespaces_note_member(WeftNamespaces *self, const WeftThread *thread, WeftInnerIds ids)
{
    WeftMemberRecord member = weft_namespaces_get_member(self, thread->number);

    member.vtid = ids.vtid = member.vtid != 0 ? member.vtid : ids.vtid;
    member.vpid = member.vpid != 0 ? member.vpid : ids.vpid;
    if (member.container == WEFT_NO_CONTAINER || (ids.inode != 0 && get_container(self, member.container)->inode == 0))
        member.container = ensure_container(self, thread, ids);
    set_member(self, thread->number, member);
}

void
weft_namespaces_note_dump(WeftNamespaces *self, const WeftThread *thread, WeftInnerIds ids)
{
    WeftContainerNumber inner = self->dumped_container;

    if (self->dumped_thread != thread->number) {
        weft_namespaces_note_member(self, thread, ids);
        self->dumped_thread = thread->number;
        self->dumped_container = weft_namespaces_get_member(self, thread->number).container;
    } else if (ids.inode != 0) {
        self->dumped_container = ensure_container(self, thread, ids);
        get_container(self, inner)->parent = self->dumped_container;
    }
}

void
weft_namespaces_note_heir(WeftNamespaces *self, const WeftThread *caller, const WeftThread *heir)
{
    WeftMemberRecord member = weft_namespaces_get_member(self, caller->number);

    if (member.container == WEFT_NO_CONTAINER)
        return;

    WeftContainerRecord *container = get_container(self, member.container);
    const WeftThread *init = self->model->threads->pdata[container->init];

    member.vtid = member.vpid =
        member.vpid != 0 ? member.vpid : weft_namespaces_get_member(self, caller->record.leader).vtid;
    set_member(self, heir->number, member);
    if (init != NULL && init->record.tid == heir->record.tid)
        container->init = heir->number;
}

void
weft_namespaces_ask_hostname(WeftNamespaces *self, const WeftThread *thread, const char *name, gsize length)
{
    g_hash_table_insert(self->asked_hostnames, GUINT_TO_POINTER(thread->number),
                        GUINT_TO_POINTER(weft_string_pool_add(self->model->strings, name, strnlen(name, length))));
}

void
weft_namespaces_settle_hostname(WeftNamespaces *self, const WeftThread *thread, gboolean is_granted)
{
    WeftContainerNumber container = weft_namespaces_get_member(self, thread->number).container;
    gpointer name = NULL;

    if (g_hash_table_steal_extended(self->asked_hostnames, GUINT_TO_POINTER(thread->number), NULL, &name) &&
        is_granted && container != WEFT_NO_CONTAINER)
        get_container(self, container)->hostname = GPOINTER_TO_UINT(name);
}
