/* What a kernel trace tells of the threads that make calls: which they are, whose children, and when they exec. */
#include "kernel/placement.h"
#include "stack-pass.h"

#define NAMESPACE_SHIFT 32

static WeftAttribute
get_attribute(const WeftStackPass *self, WeftThreadNumber thread, WeftThreadAttribute attribute)
{
    return self->kernel.threads[thread].folder + attribute;
}

WeftThreadNumber
weft_stack_kernel_find_occupant(const WeftStackPass *self, const WeftOrigin *origin)
{
    return origin->cpu >= 0 ? weft_kernel_results_get_occupant(&self->kernel, (guint)origin->cpu, origin->time_ns)
                            : WEFT_NOBODY;
}

/* The thread of a container that has the origin's vtid, if there is one. As a rule that is the occupant. */
static WeftThreadNumber
find_tenant(const WeftStackPass *self, const WeftOrigin *origin, WeftThreadNumber occupant)
{
    const WeftContainers *containers = &self->kernel.containers;
    WeftMemberRecord member = weft_containers_get_member(containers, occupant);
    guint32 inode = (guint32)((guint64)origin->thread >> NAMESPACE_SHIFT);
    gint32 vtid = (gint32)origin->thread;

    if (member.container != WEFT_NO_CONTAINER && member.vtid == vtid &&
        (inode == 0 || inode == containers->records[member.container].inode))
        return occupant;
    return inode > WEFT_HOST_PID_NAMESPACE ? weft_containers_find_thread(containers, inode, vtid, origin->time_ns)
                                           : WEFT_NOBODY;
}

/* A vtid is not the kernel's tid in a container, and a CPU tells nothing where the kernel trace has a gap. */
WeftThreadNumber
weft_stack_kernel_find_thread(const WeftStackPass *self, const WeftOrigin *origin)
{
    const WeftKernelResults *kernel = &self->kernel;
    WeftThreadNumber occupant = weft_stack_kernel_find_occupant(self, origin);
    gint32 vtid = (gint32)origin->thread;

    if (origin->thread == WEFT_UNKNOWN_ID)
        return occupant;

    WeftThreadNumber tenant = find_tenant(self, origin, occupant);

    if (tenant != WEFT_NOBODY)
        return tenant;
    if ((guint64)origin->thread >> NAMESPACE_SHIFT > WEFT_HOST_PID_NAMESPACE ||
        (occupant != WEFT_NOBODY && kernel->threads[occupant].tid == vtid))
        return occupant;

    WeftThreadNumber namesake =
        weft_thread_id_get_number(weft_thread_index_find(self->kernel_threads, kernel->host, vtid, origin->time_ns));

    if (namesake != WEFT_NOBODY && origin->time_ns < weft_kernel_results_get_life(kernel, namesake).end_ns &&
        (occupant == WEFT_NOBODY ||
         g_str_equal(weft_kernel_results_get_name_at(kernel, namesake, origin->time_ns), origin->name)))
        return namesake;
    if (occupant == WEFT_NOBODY && origin->thread == vtid)
        return weft_containers_find_thread(&kernel->containers, 0, vtid, origin->time_ns);
    return occupant;
}

gint64
weft_stack_kernel_find_parent(const WeftStackPass *self, WeftThreadNumber thread, gint64 process)
{
    const WeftContainers *containers = &self->kernel.containers;
    const WeftThreadRecord *leader = &self->kernel.threads[weft_kernel_get_leader(&self->kernel, thread)];

    if (!leader->is_born_in_trace || leader->ppid == WEFT_UNKNOWN_ID)
        return WEFT_UNKNOWN_ID;
    if (leader->pid == (gint32)process)
        return process - leader->pid + leader->ppid;
    if (weft_containers_get_member(containers, thread).vpid != (gint32)process)
        return WEFT_UNKNOWN_ID;

    /* The first process of a container has its parent outside. */
    WeftMemberRecord parent = weft_containers_get_member(containers, leader->parent);
    guint64 inode = process != (gint32)process ? containers->records[parent.container].inode : 0;

    return (gint64)(inode << NAMESPACE_SHIFT |
                    (guint32)(parent.container != WEFT_NO_CONTAINER ? parent.vpid : leader->ppid));
}

static gboolean
is_exec(const WeftStackPass *self, guint64 state)
{
    return weft_state_of(state) == WEFT_STATE_SYSCALL &&
           g_str_has_prefix(weft_strings_get(self->kernel.strings, weft_detail_of(state)), "execve");
}

gint64
weft_stack_kernel_find_exec(const WeftStackPass *self, WeftThreadNumber thread, WeftRange range)
{
    WeftIntervalIter iter;

    if (thread == WEFT_NOBODY || weft_range_is_empty(range))
        return range.end_ns;
    weft_interval_iter_init(&iter, self->kernel.history, get_attribute(self, thread, WEFT_THREAD_STATE), range);
    for (WeftInterval state; weft_interval_iter_next(&iter, &state);) {
        if (is_exec(self, state.value))
            return state.range.start_ns;
    }
    return range.end_ns;
}

/* States do not tell whether an exec failed, but one that gave its thread a new name did not. */
gint64
weft_stack_kernel_find_new_program(const WeftStackPass *self, WeftThreadNumber thread, gint64 after_ns)
{
    WeftIntervalIter iter;

    weft_interval_iter_init(&iter, self->kernel.history, get_attribute(self, thread, WEFT_THREAD_NAME),
                            (WeftRange){after_ns, G_MAXINT64});
    for (WeftInterval name, state; weft_interval_iter_next(&iter, &name);) {
        if (name.range.start_ns > after_ns &&
            weft_history_get_at(self->kernel.history, get_attribute(self, thread, WEFT_THREAD_STATE),
                                name.range.start_ns - 1, &state) &&
            is_exec(self, state.value))
            return name.range.start_ns;
    }
    return G_MAXINT64;
}
