/* job.h: work that is done off the main thread, for an object that only cares about the latest. */
#pragma once

#include <gio/gio.h>

typedef struct WeftJob WeftJob;

typedef struct {
    void (*run)(WeftJob *self);                    /* on a worker */
    void (*finish)(WeftJob *self, GObject *owner); /* on the main thread, unless the queue is gone; may be NULL */
    void (*clear)(WeftJob *self);
} WeftJobClass;

/* The first member of a structure from g_new() that holds what the work needs and what it makes. */
struct WeftJob {
    const WeftJobClass *class;
};

/* Runs one job at a time. One more may wait, and gives way to any that comes later. */
typedef struct WeftJobQueue WeftJobQueue;

WeftJobQueue *weft_job_queue_new(GObject *owner);
void weft_job_queue_free(WeftJobQueue *self);
void weft_job_queue_take(WeftJobQueue *self, WeftJob *job);
gboolean weft_job_queue_is_busy(const WeftJobQueue *self);

/* For what takes long to free. */
void weft_free_in_background(gpointer data, GDestroyNotify free_data);

/* Of all queues, including those that are gone. */
gboolean weft_jobs_are_running(void);
