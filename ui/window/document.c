#include "document.h"

#include "builtins.h"
#include "job.h"

/* What the loading thread leaves for the main thread, which takes only the latest. */
typedef struct {
    GMutex lock;
    GSource *bell;
    WeftProgress progress;
    WeftScene *scene;
    gint64 ready_ns; /* of @scene */
} Mailbox;

typedef struct {
    WeftJob base;
    GStrv paths;
    GCancellable *cancellable;
    Mailbox mailbox;
    WeftScene *scene;
    GError *error;
} Load;

struct _WeftDocument {
    GObject parent;
    GStrv paths;
    GCancellable *cancellable;
    WeftJobQueue *jobs;
    Mailbox *mailbox; /* while it loads */

    WeftScene *scene;
    gint64 ready_ns;
    WeftProgress progress;
    GError *error;
};

G_DEFINE_FINAL_TYPE(WeftDocument, weft_document, G_TYPE_OBJECT)

static guint scene_changed_signal, progress_signal;

static void
take_scene(WeftDocument *self, WeftScene *scene, gint64 ready_ns)
{
    WeftScene *old = self->scene;

    self->scene = scene;
    self->ready_ns = ready_ns;
    g_signal_emit(self, scene_changed_signal, 0, old);
    weft_free_in_background(old, (GDestroyNotify)weft_scene_free);
}

static gboolean
read_mailbox(gpointer data)
{
    WeftDocument *self = data;

    g_mutex_lock(&self->mailbox->lock);

    WeftScene *scene = g_steal_pointer(&self->mailbox->scene);
    gint64 ready_ns = self->mailbox->ready_ns;

    self->progress = self->mailbox->progress;
    g_mutex_unlock(&self->mailbox->lock);
    if (scene != NULL)
        take_scene(self, scene, ready_ns);
    g_signal_emit(self, progress_signal, 0);
    return G_SOURCE_CONTINUE;
}

static gboolean
dispatch_bell(GSource *source, GSourceFunc callback, gpointer data)
{
    g_source_set_ready_time(source, -1);
    return callback(data);
}

static void
post_progress(const WeftProgress *progress, WeftExperiment *preview, gpointer data)
{
    Mailbox *mailbox = data;
    WeftScene *scene = preview != NULL ? weft_scene_new_default(preview) : NULL;
    WeftScene *unread = NULL;

    g_mutex_lock(&mailbox->lock);
    mailbox->progress = *progress;
    if (scene != NULL) {
        unread = g_steal_pointer(&mailbox->scene);
        mailbox->scene = scene;
        mailbox->ready_ns = progress->ready_ns;
    }
    g_mutex_unlock(&mailbox->lock);
    g_source_set_ready_time(mailbox->bell, 0);
    if (unread != NULL)
        weft_scene_free(unread);
}

static void
run_load(WeftJob *job)
{
    Load *load = (Load *)job;
    g_autoptr(WeftCatalog) catalog = weft_builtins_new_catalog();
    g_autoptr(GPtrArray) analyses = weft_scene_dup_default_analyses(catalog);
    WeftLoadRequest request = {
        .paths = (const char *const *)load->paths,
        .analyses = (const WeftAnalysis *const *)analyses->pdata,
        .catalog = catalog,
        .on_progress = post_progress,
        .user_data = &load->mailbox,
        .wants_previews = TRUE,
    };
    g_autoptr(WeftExperiment) experiment = weft_experiment_load(&request, load->cancellable, &load->error);

    if (experiment != NULL)
        load->scene = weft_scene_new_default(experiment);
}

static void
close_mailbox(WeftDocument *self)
{
    if (self->mailbox != NULL)
        g_source_destroy(self->mailbox->bell);
    self->mailbox = NULL;
}

static void
finish_load(WeftJob *job, GObject *owner)
{
    Load *load = (Load *)job;
    g_autoptr(WeftDocument) self = g_object_ref(WEFT_DOCUMENT(owner));

    close_mailbox(self);
    self->error = g_steal_pointer(&load->error);
    if (load->scene != NULL)
        take_scene(self, g_steal_pointer(&load->scene), G_MAXINT64);
    g_signal_emit(self, progress_signal, 0);
}

static void
clear_load(WeftJob *job)
{
    Load *load = (Load *)job;

    g_strfreev(load->paths);
    g_object_unref(load->cancellable);
    g_mutex_clear(&load->mailbox.lock);
    g_source_unref(load->mailbox.bell);
    weft_free_in_background(load->mailbox.scene, (GDestroyNotify)weft_scene_free);
    weft_free_in_background(load->scene, (GDestroyNotify)weft_scene_free);
    g_clear_error(&load->error);
}

static void
weft_document_finalize(GObject *object)
{
    WeftDocument *self = WEFT_DOCUMENT(object);

    weft_document_cancel(self);
    close_mailbox(self);
    weft_job_queue_free(self->jobs);
    g_object_unref(self->cancellable);
    g_strfreev(self->paths);
    weft_free_in_background(self->scene, (GDestroyNotify)weft_scene_free);
    g_clear_error(&self->error);
    G_OBJECT_CLASS(weft_document_parent_class)->finalize(object);
}

static void
weft_document_class_init(WeftDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_document_finalize;
    scene_changed_signal = g_signal_new("scene-changed", WEFT_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                        G_TYPE_NONE, 1, G_TYPE_POINTER);
    progress_signal =
        g_signal_new("progress", WEFT_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_document_init(WeftDocument *self)
{
    self->cancellable = g_cancellable_new();
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->progress.remaining_ns = -1;
}

WeftDocument *
weft_document_new(const char *const *paths)
{
    static const WeftJobClass load_class = {run_load, finish_load, clear_load};
    static GSourceFuncs bell_funcs = {.dispatch = dispatch_bell};
    WeftDocument *self = g_object_new(WEFT_TYPE_DOCUMENT, NULL);
    Load *load = g_new(Load, 1);

    self->paths = g_strdupv((GStrv)paths);
    *load = (Load){{&load_class}, g_strdupv(self->paths), g_object_ref(self->cancellable)};
    self->mailbox = &load->mailbox;
    g_mutex_init(&self->mailbox->lock);
    self->mailbox->bell = g_source_new(&bell_funcs, sizeof(GSource));
    g_source_set_callback(self->mailbox->bell, read_mailbox, self, NULL);
    g_source_attach(self->mailbox->bell, NULL);
    weft_job_queue_take(self->jobs, &load->base);
    return self;
}

void
weft_document_cancel(WeftDocument *self)
{
    g_cancellable_cancel(self->cancellable);
}

const char *const *
weft_document_get_paths(WeftDocument *self)
{
    return (const char *const *)self->paths;
}

const WeftScene *
weft_document_get_scene(WeftDocument *self)
{
    return self->scene;
}

gint64
weft_document_get_ready_time(WeftDocument *self)
{
    return self->ready_ns;
}

WeftRange
weft_document_get_extent(WeftDocument *self)
{
    WeftRange range = weft_experiment_get_range(self->scene->experiment), expected = self->progress.expected;

    if (self->ready_ns != G_MAXINT64 && !weft_range_is_empty(expected))
        range.end_ns = MAX(range.end_ns, expected.end_ns);
    return range;
}

gboolean
weft_document_is_loading(WeftDocument *self)
{
    return self->mailbox != NULL;
}

const WeftProgress *
weft_document_get_progress(WeftDocument *self)
{
    return &self->progress;
}

const GError *
weft_document_get_error(WeftDocument *self)
{
    return self->error;
}
