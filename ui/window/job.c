#include "job.h"

#include "turns.h"

#include <sys/resource.h>
#include <unistd.h>

#define WORKER_NICENESS 10

struct WeftJobQueue {
    GObject *owner; /* NULL once it has let go */
    WeftJob *running;
    WeftJob *waiting;
    GSource *bell; /* rung when the running job is done */
};

typedef struct {
    WeftJob base;
    gpointer data;
    GDestroyNotify free_data;
} FreeJob;

static guint n_running; /* main thread only */

static void start(WeftJobQueue *self, WeftJob *job);

static void
job_free(WeftJob *job)
{
    if (job->class->clear != NULL)
        job->class->clear(job);
    g_free(job);
}

/* On Linux this is for one thread, and for the threads and children that it starts. A load keeps every core busy, and
 * would otherwise take half of the main thread's time. */
static void
yield_to_main_thread(void)
{
    setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, (id_t)getpid()) + WORKER_NICENESS);
}

static void
run_on_worker(gpointer data, G_GNUC_UNUSED gpointer pool_data)
{
    const WeftJobQueue *self = data;
    g_autoptr(GSource) bell = g_source_ref(self->bell);

    yield_to_main_thread();
    self->running->class->run(self->running);
    weft_bell_ring(bell);
}

static gboolean
on_done(gpointer data)
{
    WeftJobQueue *self = data;

    if (self->owner != NULL && self->running->class->finish != NULL)
        self->running->class->finish(self->running, self->owner);
    job_free(self->running); /* which may let go of the owner, and so must still count as running */
    self->running = NULL;
    g_clear_pointer(&self->bell, g_source_unref);
    n_running--;
    if (self->owner == NULL)
        g_free(self);
    else if (self->waiting != NULL)
        start(self, g_steal_pointer(&self->waiting));
    return G_SOURCE_REMOVE;
}

static void
start(WeftJobQueue *self, WeftJob *job)
{
    static GThreadPool *workers;

    /* With no limit, so that no job waits for another to end. */
    if (workers == NULL)
        workers = g_thread_pool_new(run_on_worker, NULL, -1, FALSE, NULL);
    self->running = job;
    self->bell = weft_bell_new(on_done, self);
    n_running++;
    g_thread_pool_push(workers, self, NULL);
}

WeftJobQueue *
weft_job_queue_new(GObject *owner)
{
    WeftJobQueue *self = g_new0(WeftJobQueue, 1);

    self->owner = owner;
    return self;
}

void
weft_job_queue_free(WeftJobQueue *self)
{
    self->owner = NULL;
    g_clear_pointer(&self->waiting, job_free);
    if (self->running == NULL)
        g_free(self);
}

void
weft_job_queue_take(WeftJobQueue *self, WeftJob *job)
{
    g_clear_pointer(&self->waiting, job_free);
    if (self->running != NULL)
        self->waiting = job;
    else
        start(self, job);
}

gboolean
weft_job_queue_is_busy(const WeftJobQueue *self)
{
    return self->running != NULL;
}

static void
run_free(WeftJob *job)
{
    FreeJob *self = (FreeJob *)job;

    self->free_data(self->data);
}

void
weft_free_in_background(gpointer data, GDestroyNotify free_data)
{
    static const WeftJobClass class = {run_free};

    if (data == NULL)
        return;

    FreeJob *job = g_new(FreeJob, 1);

    *job = (FreeJob){{&class}, data, free_data};
    start(weft_job_queue_new(NULL), &job->base);
}

gboolean
weft_jobs_are_running(void)
{
    return n_running > 0;
}
