#include "job.h"

struct WeftJobQueue {
    GObject *owner; /* NULL once it has let go */
    WeftJob *running;
    WeftJob *waiting;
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

static void
run_on_worker(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data, G_GNUC_UNUSED GCancellable *cancellable)
{
    WeftJob *job = data;

    job->class->run(job);
    g_task_return_boolean(task, TRUE);
}

static void
on_done(G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result, gpointer data)
{
    WeftJobQueue *self = data;

    if (self->owner != NULL && self->running->class->finish != NULL)
        self->running->class->finish(self->running, self->owner);
    g_clear_pointer(&self->running, job_free);
    n_running--;
    if (self->owner == NULL)
        g_free(self);
    else if (self->waiting != NULL)
        start(self, g_steal_pointer(&self->waiting));
}

static void
start(WeftJobQueue *self, WeftJob *job)
{
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_done, self);

    self->running = job;
    n_running++;
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, run_on_worker);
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
