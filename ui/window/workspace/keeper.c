#include "keeper.h"

#include "errors.h"
#include "job.h"
#include "workspace-file.h"

#include <errno.h>
#include <stdlib.h>

/* A crash loses no more than this. */
#define SAVE_DELAY_MS 500

struct _WeftKeeper {
    GObject parent;
    WeftWorkspace *workspace;
    WeftWorkspace *saved; /* as it was last read or written; only the job that runs may touch it */
    gboolean may_replace; /* the file of a new name */
    gboolean spares_layout;
    char *trouble;
    WeftJobQueue *jobs;
    guint save_source;
};

typedef struct {
    WeftJob base;
    WeftKeeper *keeper;
    WeftWorkspace *workspace;
    gboolean may_replace;
    gboolean is_forced; /* to learn whether the trouble is over */
    gboolean spares_layout;
    gboolean has_run;
    GError *error;
} Saving;

/* A trace that is closed and opened again must find what was saved in between. */
static struct {
    GMutex lock;
    GCond is_done;
    guint count;
} savings;

G_DEFINE_FINAL_TYPE(WeftKeeper, weft_keeper, G_TYPE_OBJECT)

static guint changed_signal, bookmarks_changed_signal, layout_changed_signal, refused_signal;

static void
count_savings(int change)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&savings.lock);

    savings.count += (guint)change;
    g_cond_broadcast(&savings.is_done);
}

static void
wait_for_savings(void)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&savings.lock);

    while (savings.count > 0)
        g_cond_wait(&savings.is_done, &savings.lock);
}

static char *
dup_file_name(const WeftWorkspace *workspace)
{
    return workspace->path != NULL ? g_strdup(workspace->path) : weft_workspace_dup_automatic_path(workspace);
}

/* A new name replaces its file, as the user has agreed to. Another automatic file is only added to. */
static gboolean
save(const Saving *saving, const WeftWorkspace *saved, GError **error)
{
    const WeftWorkspace *workspace = saving->workspace;
    g_autofree char *name = dup_file_name(workspace);
    g_autofree char *saved_name = dup_file_name(saved);
    g_autoptr(WeftWorkspace) nothing = weft_workspace_new();

    if (g_str_equal(name, saved_name))
        return (weft_node_equal(workspace->root, saved->root) && !saving->is_forced) ||
               weft_workspace_save(workspace, saved, error);
    if (workspace->path == NULL)
        return weft_workspace_save(workspace, nothing, error);
    if (!saving->may_replace && g_file_test(name, G_FILE_TEST_EXISTS))
        return weft_error_set_from_errno(error, EEXIST, name);
    return weft_workspace_save(workspace, NULL, error);
}

static void
run_saving(WeftJob *job)
{
    Saving *saving = (Saving *)job;
    WeftKeeper *self = saving->keeper;

    if (saving->spares_layout)
        weft_node_put(saving->workspace->root, "layout", weft_node_copy(weft_node_get(self->saved->root, "layout")));
    if (save(saving, self->saved, &saving->error)) {
        weft_workspace_free(self->saved);
        self->saved = weft_workspace_copy(saving->workspace);
    }
    saving->has_run = TRUE;
    count_savings(-1);
}

static void
finish_saving(WeftJob *job, GObject *owner)
{
    WeftKeeper *self = WEFT_KEEPER(owner);
    const Saving *saving = (Saving *)job;

    if (saving->error != NULL && g_strcmp0(saving->workspace->path, self->saved->path) != 0) {
        g_free(weft_keeper_edit(self)->path);
        self->workspace->path = g_strdup(self->saved->path);
        g_signal_emit(self, refused_signal, 0, saving->error->message);
    } else {
        g_free(self->trouble);
        self->trouble = saving->error != NULL ? g_strdup(saving->error->message) : NULL;
    }
    g_signal_emit(self, changed_signal, 0);
}

static void
clear_saving(WeftJob *job)
{
    Saving *saving = (Saving *)job;

    if (!saving->has_run)
        count_savings(-1);
    weft_workspace_free(saving->workspace);
    g_clear_error(&saving->error);

    /* Not at once, since the keeper may take with it the queue that is calling. */
    g_idle_add_once(g_object_unref, saving->keeper);
}

void
weft_keeper_flush(WeftKeeper *self)
{
    static const WeftJobClass class = {run_saving, finish_saving, clear_saving};

    if (self->save_source == 0 && self->trouble == NULL)
        return;
    g_clear_handle_id(&self->save_source, g_source_remove);
    if (weft_node_count(weft_node_get(self->workspace->root, "traces")) == 0)
        return;

    Saving *saving = g_new(Saving, 1);

    *saving = (Saving){{&class},          g_object_ref(self),    weft_workspace_copy(self->workspace),
                       self->may_replace, self->trouble != NULL, self->spares_layout};
    count_savings(1);
    weft_job_queue_take(self->jobs, &saving->base);
}

static void
on_save_due(gpointer data)
{
    weft_keeper_flush(data);
}

WeftWorkspace *
weft_keeper_edit(WeftKeeper *self)
{
    if (self->save_source == 0)
        self->save_source = g_timeout_add_once(SAVE_DELAY_MS, on_save_due, self);
    return self->workspace;
}

const WeftWorkspace *
weft_keeper_get_workspace(WeftKeeper *self)
{
    return self->workspace;
}

void
weft_keeper_tell_of_bookmarks(WeftKeeper *self)
{
    g_signal_emit(self, bookmarks_changed_signal, 0);
}

void
weft_keeper_tell_of_layout(WeftKeeper *self)
{
    g_signal_emit(self, layout_changed_signal, 0);
}

const WeftNode *
weft_keeper_get_layout(WeftKeeper *self)
{
    return weft_node_get(self->workspace->root, "layout");
}

WeftNode *
weft_keeper_edit_layout(WeftKeeper *self)
{
    return weft_node_ensure(weft_keeper_edit(self)->root, "layout", WEFT_JSON_OBJECT);
}

void
weft_keeper_set_layout_aside(WeftKeeper *self)
{
    self->spares_layout = TRUE;
    weft_node_put(self->workspace->root, "layout", NULL);
}

static const char *
get_group(WeftOutputKind kind)
{
    return kind == WEFT_OUTPUT_TABLE ? "tables" : "views";
}

const WeftNode *
weft_layout_get_output(const WeftNode *layout, WeftOutputKind kind, const char *id)
{
    return weft_node_get(weft_node_get(layout, get_group(kind)), id);
}

WeftNode *
weft_keeper_edit_output(WeftKeeper *self, WeftOutputKind kind, const char *id)
{
    return weft_node_ensure(weft_node_ensure(weft_keeper_edit_layout(self), get_group(kind), WEFT_JSON_OBJECT), id,
                            WEFT_JSON_OBJECT);
}

void
weft_keeper_save_as(WeftKeeper *self, const char *path)
{
    char *name = g_strconcat(path, weft_path_is_workspace(path) ? "" : WEFT_WORKSPACE_SUFFIX, NULL);

    g_free(weft_keeper_edit(self)->path);
    self->workspace->path = name;
    self->may_replace = weft_path_is_workspace(path);
    weft_keeper_flush(self);
}

const char *
weft_keeper_get_trouble(WeftKeeper *self)
{
    return self->trouble;
}

GStrv
weft_keeper_dup_paths(WeftKeeper *self)
{
    return self->workspace->path != NULL ? g_strdupv((char *[]){self->workspace->path, NULL})
                                         : weft_workspace_dup_traces(self->workspace);
}

static void
weft_keeper_finalize(GObject *object)
{
    WeftKeeper *self = WEFT_KEEPER(object);

    g_clear_handle_id(&self->save_source, g_source_remove);
    weft_job_queue_free(self->jobs);
    weft_workspace_free(self->workspace);
    weft_workspace_free(self->saved);
    g_free(self->trouble);
    G_OBJECT_CLASS(weft_keeper_parent_class)->finalize(object);
}

static void
weft_keeper_class_init(WeftKeeperClass *class)
{
    GType type = WEFT_TYPE_KEEPER;

    G_OBJECT_CLASS(class)->finalize = weft_keeper_finalize;
    changed_signal = g_signal_new("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    bookmarks_changed_signal =
        g_signal_new("bookmarks-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    layout_changed_signal =
        g_signal_new("layout-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    refused_signal =
        g_signal_new("refused", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
weft_keeper_init(WeftKeeper *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
}

/* A trace has one automatic workspace, by whatever path it is reached. */
static void
follow_links(WeftWorkspace *workspace)
{
    const WeftNode *traces = weft_node_get(workspace->root, "traces");

    for (guint i = 0; i < weft_node_count(traces); i++) {
        g_autofree char *real_path = realpath(weft_node_get_text(weft_node_at(traces, i), "path", ""), NULL);

        if (real_path != NULL)
            weft_node_set_text(weft_node_at(traces, i), "path", real_path);
    }
}

static void
take_up_automatic(WeftKeeper *self, gboolean has_only_traces)
{
    g_autofree char *path = weft_workspace_dup_automatic_path(self->workspace);
    g_autoptr(GError) error = NULL;
    WeftWorkspace *earlier = g_file_test(path, G_FILE_TEST_EXISTS) ? weft_workspace_read(path, &error) : NULL;

    if (earlier == NULL) {
        self->trouble = error != NULL ? g_strdup(error->message) : NULL;
        return;
    }
    g_clear_pointer(&earlier->path, g_free);
    self->saved = weft_workspace_copy(earlier);
    if (!has_only_traces)
        weft_workspace_merge(earlier, NULL, self->workspace);
    weft_workspace_free(self->workspace);
    self->workspace = earlier;
}

WeftKeeper *
weft_keeper_open(const char *const *paths, GError **error)
{
    gboolean has_only_traces = TRUE;

    wait_for_savings();

    WeftWorkspace *workspace = weft_workspace_gather(paths, error);

    if (workspace == NULL)
        return NULL;

    WeftKeeper *self = g_object_new(WEFT_TYPE_KEEPER, NULL);

    self->workspace = workspace;
    for (; *paths != NULL; paths++)
        has_only_traces &= !weft_path_is_workspace(*paths) || g_file_test(*paths, G_FILE_TEST_IS_DIR);
    if (workspace->path == NULL) {
        follow_links(workspace);
        take_up_automatic(self, has_only_traces);
    }
    if (self->saved == NULL)
        self->saved = weft_workspace_copy(self->workspace);
    return self;
}
