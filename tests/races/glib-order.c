/* Tells ThreadSanitizer what GLib orders. GLib locks with futexes and counts with atomics, which the sanitizer cannot
 * see in a library that was built without it. The linker sends Weft's calls here; see meson.build. */
#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>
#include <unistd.h>

#define WORK_KEY "weft-work"

#define WRAP(type, name, parameters)                                                                                   \
    type real_##name parameters __asm__("__real_" #name);                                                              \
    type wrap_##name parameters __asm__("__wrap_" #name);                                                              \
    type wrap_##name parameters

typedef struct {
    GAsyncReadyCallback callback;
    gpointer data;
} Ending;

static _Thread_local GDestroyNotify clear_box;

WRAP(void, g_mutex_lock, (GMutex * mutex))
{
    real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAP(void, g_mutex_unlock, (GMutex * mutex))
{
    __tsan_release(mutex);
    real_g_mutex_unlock(mutex);
}

WRAP(void, g_cond_wait, (GCond * condition, GMutex *mutex))
{
    __tsan_release(mutex);
    real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

WRAP(gboolean, g_once_init_enter, (gsize * place))
{
    gboolean is_first = real_g_once_init_enter(place);

    __tsan_acquire(place);
    return is_first;
}

WRAP(void, g_once_init_leave, (gsize * place, gsize result))
{
    __tsan_release(place);
    real_g_once_init_leave(place, result);
}

/* It must see a descriptor closed, or it takes the next owner of the number for a second one. */
WRAP(gboolean, g_close, (int fd, G_GNUC_UNUSED GError **error))
{
    return close(fd) == 0;
}

static void
clear_after_all_owners(gpointer box)
{
    __tsan_acquire(box);
    if (clear_box != NULL)
        clear_box(box);
}

WRAP(void, g_atomic_rc_box_release_full, (gpointer box, GDestroyNotify clear))
{
    clear_box = clear;
    __tsan_release(box);
    real_g_atomic_rc_box_release_full(box, clear_after_all_owners);
}

/* It takes the lock of the source's context. */
WRAP(void, g_source_set_ready_time, (GSource * source, gint64 time_us))
{
    __tsan_release(source);
    real_g_source_set_ready_time(source, time_us);
    __tsan_acquire(source);
}

static void
serve_in_order(gpointer item, gpointer serve)
{
    __tsan_acquire(item);
    ((GFunc)serve)(item, NULL);
}

WRAP(GThreadPool *, g_thread_pool_new, (GFunc serve, gpointer data, int n_threads, gboolean is_own, GError **error))
{
    g_assert(data == NULL);
    return real_g_thread_pool_new(serve_in_order, (gpointer)serve, n_threads, is_own, error);
}

WRAP(gboolean, g_thread_pool_push, (GThreadPool * pool, gpointer item, GError **error))
{
    __tsan_release(item);
    return real_g_thread_pool_push(pool, item, error);
}

static void
work_in_order(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    __tsan_acquire(task);
    ((GTaskThreadFunc)g_object_get_data(G_OBJECT(task), WORK_KEY))(task, source, data, cancellable);
}

WRAP(void, g_task_run_in_thread, (GTask * task, GTaskThreadFunc work))
{
    g_object_set_data(G_OBJECT(task), WORK_KEY, (gpointer)work);
    __tsan_release(task);
    real_g_task_run_in_thread(task, work_in_order);
}

WRAP(void, g_task_return_boolean, (GTask * task, gboolean result))
{
    __tsan_release(task);
    real_g_task_return_boolean(task, result);
}

static void
end_in_order(GObject *source, GAsyncResult *task, gpointer data)
{
    g_autofree Ending *ending = data;

    __tsan_acquire(task);
    ending->callback(source, task, ending->data);
}

WRAP(GTask *, g_task_new, (gpointer source, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data))
{
    return real_g_task_new(source, cancellable, end_in_order, g_memdup2(&(Ending){callback, data}, sizeof(Ending)));
}
