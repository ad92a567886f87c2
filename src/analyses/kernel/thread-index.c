#include "thread-index.h"

typedef struct {
    GHashTable *last_lives;          /* from tid to WeftThreadNumber */
    WeftThreadNumber *earlier_lives; /* of the same tid */
} Host;

struct WeftThreadIndex {
    const GArray *kernels;
    Host hosts[]; /* one for each of them */
};

WeftThreadIndex *
weft_thread_index_new(const GArray *kernels)
{
    WeftThreadIndex *self = g_malloc(sizeof *self + kernels->len * sizeof(Host));

    self->kernels = kernels;
    for (guint i = 0; i < kernels->len; i++) {
        const WeftKernelResults *kernel = &g_array_index(kernels, WeftKernelResults, i);
        Host *host = &self->hosts[i];

        *host = (Host){g_hash_table_new(NULL, NULL), g_new0(WeftThreadNumber, kernel->end_thread)};
        for (WeftThreadNumber number = WEFT_NOBODY + 1; number < kernel->end_thread; number++) {
            gpointer tid = GINT_TO_POINTER(kernel->threads[number].tid);

            host->earlier_lives[number] = GPOINTER_TO_UINT(g_hash_table_lookup(host->last_lives, tid));
            g_hash_table_insert(host->last_lives, tid, GUINT_TO_POINTER(number));
        }
    }
    return self;
}

void
weft_thread_index_free(WeftThreadIndex *self)
{
    for (guint i = 0; i < self->kernels->len; i++) {
        g_hash_table_unref(self->hosts[i].last_lives);
        g_free(self->hosts[i].earlier_lives);
    }
    g_free(self);
}

WeftThreadId
weft_thread_index_find(const WeftThreadIndex *self, guint host, gint32 tid, gint64 time_ns)
{
    const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, host);

    if (kernel == NULL)
        return WEFT_NO_THREAD;

    const Host *lives = &self->hosts[kernel - (const WeftKernelResults *)self->kernels->data];
    WeftThreadNumber number = GPOINTER_TO_UINT(g_hash_table_lookup(lives->last_lives, GINT_TO_POINTER(tid)));

    while (number != WEFT_NOBODY && lives->earlier_lives[number] != WEFT_NOBODY &&
           weft_kernel_results_get_life(kernel, number).start_ns > time_ns)
        number = lives->earlier_lives[number];
    return weft_thread_id_make(kernel, number);
}
