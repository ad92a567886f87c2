#include "task-tracker.h"

#define MAX_CPUS 65536

typedef struct {
    gint64 pid;
    gint64 priority;
} Task;

struct WeftTaskTracker {
    GArray *tids;      /* of gint64, by CPU */
    GHashTable *tasks; /* by tid; NULL without details */
};

WeftTaskTracker *
weft_task_tracker_new(gboolean with_details)
{
    WeftTaskTracker *self = g_new0(WeftTaskTracker, 1);

    self->tids = g_array_new(FALSE, FALSE, sizeof(gint64));
    self->tasks = with_details ? g_hash_table_new_full(NULL, NULL, NULL, g_free) : NULL;
    return self;
}

void
weft_task_tracker_free(WeftTaskTracker *self)
{
    g_array_unref(self->tids);
    g_clear_pointer(&self->tasks, g_hash_table_unref);
    g_free(self);
}

gboolean
weft_task_tracker_wants(const WeftTaskTracker *self, WeftKernelMeaning meaning)
{
    const guint with_details = 1u << WEFT_KERNEL_WAKING | 1u << WEFT_KERNEL_WAKEUP | 1u << WEFT_KERNEL_FORK |
                               1u << WEFT_KERNEL_FREE | 1u << WEFT_KERNEL_BOOST | 1u << WEFT_KERNEL_DUMP_THREAD;

    return meaning == WEFT_KERNEL_SWITCH || (self->tasks != NULL && (with_details >> meaning & 1) != 0);
}

static Task *
find_task(const WeftTaskTracker *self, gint64 tid)
{
    return self->tasks != NULL ? g_hash_table_lookup(self->tasks, GINT_TO_POINTER((int)tid)) : NULL;
}

static void
learn(WeftTaskTracker *self, gint64 tid, gint64 pid, gint64 priority)
{
    if (self->tasks == NULL || tid == WEFT_ARG_ABSENT)
        return;

    Task *task = find_task(self, tid);

    if (task == NULL) {
        task = g_memdup2(&(Task){WEFT_ARG_ABSENT, WEFT_ARG_ABSENT}, sizeof *task);
        g_hash_table_insert(self->tasks, GINT_TO_POINTER((int)tid), task);
    }
    task->pid = pid != WEFT_ARG_ABSENT ? pid : task->pid;
    task->priority = priority != WEFT_ARG_ABSENT ? priority : task->priority;
}

static void
set_tid(WeftTaskTracker *self, gint64 cpu, gint64 tid)
{
    static const gint64 absent = WEFT_ARG_ABSENT;

    if (cpu >= MAX_CPUS)
        return;
    while (self->tids->len <= MAX(cpu, 0))
        g_array_append_val(self->tids, absent);
    g_array_index(self->tids, gint64, MAX(cpu, 0)) = tid;
}

void
weft_task_tracker_handle(WeftTaskTracker *self, WeftKernelMeaning meaning, const WeftColumn args[WEFT_N_ARGS],
                         gsize row, gint64 cpu)
{
#define ARG(name) weft_column_get_signed(&args[WEFT_ARG_##name], row)
    if (meaning == WEFT_KERNEL_SWITCH)
        set_tid(self, cpu, ARG(OTHER_TID));
    if (self->tasks == NULL)
        return;
    if (meaning == WEFT_KERNEL_FORK || meaning == WEFT_KERNEL_FREE)
        g_hash_table_remove(self->tasks,
                            GINT_TO_POINTER((int)(meaning == WEFT_KERNEL_FORK ? ARG(OTHER_TID) : ARG(TID))));
    if (meaning == WEFT_KERNEL_FREE)
        return;
    learn(self, ARG(RECORDER_TID), ARG(RECORDER_PID), WEFT_ARG_ABSENT);
    learn(self, ARG(TID), ARG(PID), ARG(PRIORITY));
    if (meaning == WEFT_KERNEL_SWITCH || meaning == WEFT_KERNEL_FORK)
        learn(self, ARG(OTHER_TID), ARG(OTHER_PID), ARG(OTHER_PRIORITY));
#undef ARG
}

gint64
weft_task_tracker_get_tid(const WeftTaskTracker *self, gint64 cpu)
{
    return MAX(cpu, 0) < self->tids->len ? g_array_index(self->tids, gint64, MAX(cpu, 0)) : WEFT_ARG_ABSENT;
}

gint64
weft_task_tracker_get_pid(const WeftTaskTracker *self, gint64 tid)
{
    const Task *task = find_task(self, tid);

    return task != NULL ? task->pid : WEFT_ARG_ABSENT;
}

gint64
weft_task_tracker_get_priority(const WeftTaskTracker *self, gint64 tid)
{
    const Task *task = find_task(self, tid);

    return task != NULL ? task->priority : WEFT_ARG_ABSENT;
}
