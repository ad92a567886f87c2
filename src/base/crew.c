#include "crew.h"

GError *
weft_crew_run_exactly(const char *name, guint count, GThreadFunc func, gpointer data)
{
    g_autoptr(GPtrArray) threads = g_ptr_array_new();

    for (guint i = 1; i < count; i++)
        g_ptr_array_add(threads, g_thread_try_new(name, func, data, NULL));

    GError *error = func(data);

    for (guint i = 0; i < threads->len; i++) {
        g_autoptr(GError) other = threads->pdata[i] != NULL ? g_thread_join(threads->pdata[i]) : NULL;

        if (error == NULL)
            error = g_steal_pointer(&other);
    }
    return error;
}

GError *
weft_crew_run(const char *name, guint n_wanted, GThreadFunc func, gpointer data)
{
    return weft_crew_run_exactly(name, MIN(n_wanted, g_get_num_processors()), func, data);
}
