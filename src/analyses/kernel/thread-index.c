#include "thread-index.h"

/* A long trace may have given one tid to thousands of threads, so their lives are searched by halves. */
typedef struct {
    GHashTable *tids;        /* to their place in @runs, from 1 */
    guint *runs;             /* where each tid's lives start; one more ends the last */
    WeftThreadNumber *lives; /* by tid, and then in order */
} Host;

struct WeftThreadIndex {
    const GArray *kernels;
    Host hosts[]; /* one for each of them */
};

static guint
find_run(const Host *self, gint32 tid)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(self->tids, GINT_TO_POINTER(tid)));
}

static Host
index_host(const WeftKernelResults *kernel)
{
    Host self = {g_hash_table_new(NULL, NULL), g_new0(guint, kernel->end_thread + 2),
                 g_new(WeftThreadNumber, kernel->end_thread)};
    guint n_runs = 0;

    for (WeftThreadNumber number = WEFT_NOBODY + 1; number < kernel->end_thread; number++) {
        guint run = find_run(&self, kernel->threads[number].tid);

        if (run == 0) {
            run = ++n_runs;
            g_hash_table_insert(self.tids, GINT_TO_POINTER(kernel->threads[number].tid), GUINT_TO_POINTER(run));
        }
        self.runs[run]++;
    }
    for (guint run = 1; run <= n_runs + 1; run++)
        self.runs[run] += self.runs[run - 1];
    for (WeftThreadNumber number = kernel->end_thread; number-- > WEFT_NOBODY + 1;)
        self.lives[--self.runs[find_run(&self, kernel->threads[number].tid)]] = number;
    return self;
}

WeftThreadIndex *
weft_thread_index_new(const GArray *kernels)
{
    WeftThreadIndex *self = g_malloc(sizeof *self + kernels->len * sizeof(Host));

    self->kernels = kernels;
    for (guint i = 0; i < kernels->len; i++)
        self->hosts[i] = index_host(&g_array_index(kernels, WeftKernelResults, i));
    return self;
}

void
weft_thread_index_free(WeftThreadIndex *self)
{
    for (guint i = 0; i < self->kernels->len; i++) {
        g_hash_table_unref(self->hosts[i].tids);
        g_free(self->hosts[i].runs);
        g_free(self->hosts[i].lives);
    }
    g_free(self);
}

WeftThreadId
weft_thread_index_find(const WeftThreadIndex *self, guint host, gint32 tid, gint64 time_ns)
{
    const WeftKernelResults *kernel = weft_kernel_results_find(self->kernels, host);

    if (kernel == NULL)
        return WEFT_NO_THREAD;

    const Host *index = &self->hosts[kernel - (const WeftKernelResults *)self->kernels->data];
    guint run = find_run(index, tid);

    if (run == 0)
        return weft_thread_id_make(kernel, WEFT_NOBODY);

    guint first = index->runs[run], end = index->runs[run + 1];

    while (end - first > 1) {
        guint middle = first + (end - first) / 2;

        if (weft_kernel_results_get_life(kernel, index->lives[middle]).start_ns > time_ns)
            end = middle;
        else
            first = middle;
    }
    return weft_thread_id_make(kernel, index->lives[first]);
}
