#include "crew.h"

void
weft_crew_run(const char *name, guint n_wanted, GThreadFunc func, gpointer data)
{
    guint count = MIN(n_wanted, g_get_num_processors());
    g_autoptr(GPtrArray) threads = g_ptr_array_new();

    for (guint i = 1; i < count; i++)
        g_ptr_array_add(threads, g_thread_try_new(name, func, data, NULL));
    func(data);
    for (guint i = 0; i < threads->len; i++) {
        if (threads->pdata[i] != NULL)
            g_thread_join(threads->pdata[i]);
    }
}
