#include "sieve.h"

#include "job.h"

#define PROGRESS_STEPS 1000
#define MANY_EVENTS 8000000 /* with more, the timelines take long enough for the events to be worth showing first */

typedef struct {
    WeftJob base;
    WeftFilter *filter;
    WeftExperiment *experiment;
    GPtrArray *timelines;
    gboolean is_preliminary; /* it leaves them to a second search */
    GCancellable *cancellable;
    int progress; /* atomic */
    WeftSifting *sifting;
    GError *error;
} Search;

struct _WeftSieve {
    GObject parent;
    WeftJobQueue *jobs;
    Search *latest;            /* until it has finished */
    GCancellable *cancellable; /* shared by the searches for one text */
    char *text;
    WeftSifting *sifting;
    GError *error;
};

G_DEFINE_FINAL_TYPE(WeftSieve, weft_sieve, G_TYPE_OBJECT)

static guint changed_signal;

static void start_search(WeftSieve *self, WeftFilter *filter, WeftExperiment *experiment, GPtrArray *timelines,
                         gboolean is_preliminary);

static void
post_progress(double fraction, gpointer user_data)
{
    g_atomic_int_set(&((Search *)user_data)->progress, (int)(fraction * PROGRESS_STEPS));
}

static void
run_search(WeftJob *job)
{
    Search *search = (Search *)job;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    WeftSearchWatch watch = {search->cancellable, search->is_preliminary ? NULL : post_progress, search};

    search->sifting = weft_sifting_new(search->filter, search->experiment,
                                       search->is_preliminary ? none : search->timelines, &watch, &search->error);
}

static void
drop_outcome(WeftSieve *self)
{
    weft_free_in_background(g_steal_pointer(&self->sifting), (GDestroyNotify)weft_sifting_free);
    g_clear_error(&self->error);
}

static void
finish_search(WeftJob *job, GObject *owner)
{
    WeftSieve *self = WEFT_SIEVE(owner);
    Search *search = (Search *)job;

    if (g_cancellable_is_cancelled(search->cancellable))
        return;
    if (self->latest == search && search->is_preliminary && search->error == NULL)
        start_search(self, search->filter, search->experiment, search->timelines, FALSE);
    else if (self->latest == search)
        self->latest = NULL;
    drop_outcome(self);
    self->sifting = g_steal_pointer(&search->sifting);
    self->error = g_steal_pointer(&search->error);
    g_signal_emit(self, changed_signal, 0);
}

static void
clear_search(WeftJob *job)
{
    Search *search = (Search *)job;

    weft_free_in_background(search->sifting, (GDestroyNotify)weft_sifting_free);
    g_clear_error(&search->error);
    g_ptr_array_unref(search->timelines);
    g_object_unref(search->cancellable);
    weft_experiment_unref(search->experiment);
    weft_filter_unref(search->filter);
}

static void
cancel(WeftSieve *self)
{
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->text, g_free);
    self->latest = NULL;
}

static void
start_search(WeftSieve *self, WeftFilter *filter, WeftExperiment *experiment, GPtrArray *timelines,
             gboolean is_preliminary)
{
    static const WeftJobClass class = {run_search, finish_search, clear_search};

    self->latest = g_new(Search, 1);
    *self->latest = (Search){
        {&class},       weft_filter_ref(filter),        weft_experiment_ref(experiment), g_ptr_array_ref(timelines),
        is_preliminary, g_object_ref(self->cancellable)};
    weft_job_queue_take(self->jobs, &self->latest->base);
}

/* A new scene lets the search that is running finish, or else none would while a trace loads. */
void
weft_sieve_start(WeftSieve *self, WeftFilter *filter, const WeftScene *scene)
{
    if (filter == NULL) {
        cancel(self);
        drop_outcome(self);
        return;
    }
    if (g_strcmp0(self->text, weft_filter_get_text(filter)) != 0) {
        cancel(self);
        self->cancellable = g_cancellable_new();
        self->text = g_strdup(weft_filter_get_text(filter));
    }

    g_autoptr(GPtrArray) timelines = weft_scene_dup_timelines(scene);

    start_search(self, filter, scene->experiment, timelines,
                 weft_experiment_get_n_events(scene->experiment) > MANY_EVENTS);
}

const WeftSifting *
weft_sieve_get_sifting(WeftSieve *self)
{
    return self->sifting;
}

const GError *
weft_sieve_get_error(WeftSieve *self)
{
    return self->error;
}

gboolean
weft_sieve_is_busy(WeftSieve *self)
{
    return self->latest != NULL;
}

double
weft_sieve_get_progress(WeftSieve *self)
{
    return self->latest != NULL ? (double)g_atomic_int_get(&self->latest->progress) / PROGRESS_STEPS : 1;
}

static void
weft_sieve_finalize(GObject *object)
{
    WeftSieve *self = WEFT_SIEVE(object);

    cancel(self);
    drop_outcome(self);
    weft_job_queue_free(self->jobs);
    G_OBJECT_CLASS(weft_sieve_parent_class)->finalize(object);
}

static void
weft_sieve_class_init(WeftSieveClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_sieve_finalize;
    changed_signal = g_signal_new("changed", WEFT_TYPE_SIEVE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_sieve_init(WeftSieve *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
}
