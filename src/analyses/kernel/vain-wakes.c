/* A shell in wait4 is woken by the exit of any child, sees that it was a background job, and waits again. Such a
 * wake-up ended nothing, which is only known once the thread blocks anew. */
#include "kernel-model.h"

#define TIMED_OUT (-110)

static const char *const child_calls[] = {"wait4", "waitid", "waitpid", NULL};
static const char *const futex_calls[] = {"futex", "futex_time64", "futex_wait", "futex_wake", NULL};

static WeftAwaited
get_awaited(const WeftThread *thread, const WeftKernelModel *model)
{
    const char *call = weft_thread_get_call(thread, model);

    if (call[0] == 'w' && g_strv_contains(child_calls, call))
        return WEFT_AWAITS_CHILD;
    if (call[0] == 'f' && g_strv_contains(futex_calls, call) && thread->futex_address != 0)
        return WEFT_AWAITS_FUTEX;
    return WEFT_AWAITS_OTHER;
}

/* Whoever releases a futex, or exits and so ends a join, means it, even if a third thread then takes the lock. */
static gboolean
means_futex_wake(const WeftThread *waker, const WeftKernelModel *model)
{
    return waker != NULL && (waker->is_exiting || g_strv_contains(futex_calls, weft_thread_get_call(waker, model)));
}

void
weft_thread_doubt_wake(WeftThread *self, WeftKernelModel *model, const WeftLink *wake)
{
    WeftThread *waker = model->threads->pdata[wake->from];
    WeftAwaited awaited =
        weft_state_of(self->off_cpu_value) == WEFT_THREAD_BLOCKED ? get_awaited(self, model) : WEFT_AWAITS_OTHER;

    if (awaited == WEFT_AWAITS_FUTEX && means_futex_wake(waker, model))
        awaited = WEFT_AWAITS_OTHER;
    self->doubt = (WeftDoubt){awaited, wake->time_ns, self->futex_address};
    if (waker != NULL)
        waker->doubt.awaited = WEFT_AWAITS_OTHER;
}

static gboolean
does_io(const char *call)
{
    static const char *const prefixes[] = {
        "read",  "write", "pread", "pwrite", "send",   "recv", "open", "creat",           "connect", "accept",
        "fsync", "fdata", "sync",  "msync",  "splice", "io_",  "exec", "copy_file_range", "mq_",     "socket",
    };

    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(call, prefixes[i]))
            return TRUE;
    }
    return FALSE;
}

void
weft_thread_weigh_call(WeftThread *self, const WeftKernelModel *model, gint64 result)
{
    if (does_io(weft_thread_get_call(self, model)) || (gint32)result == TIMED_OUT)
        self->doubt.awaited = WEFT_AWAITS_OTHER;
}

void
weft_thread_settle_doubt(WeftThread *self, WeftKernelModel *model)
{
    if (get_awaited(self, model) == self->doubt.awaited &&
        (self->doubt.awaited == WEFT_AWAITS_CHILD || self->doubt.futex_address == self->futex_address)) {
        weft_links_writer_add(model->links,
                              (WeftLink){self->doubt.woken_ns, WEFT_NOBODY, self->number, WEFT_LINK_VAIN_WAKE_UP});
    }
    self->doubt.awaited = WEFT_AWAITS_OTHER;
}
