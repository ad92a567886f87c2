#include "document.h"

#include "kernel/kernel-analysis.h"
#include "load.h"
#include "turns.h"
#include "workspace/saved-settings.h"

struct _WeftDocument {
    GObject parent;
    GStrv paths;
    WeftLibrary *library;
    WeftKeeper *keeper;
    WeftLiveSet *live;
    WeftNode *traces; /* these two are the workspace's, unless this document is yet to take another's place */
    WeftNode *clocks;
    GStrv lost_files;
    char *missing;
    WeftJobQueue *jobs;
    WeftLoad *load;     /* while there is one */
    gboolean owes_load; /* after that one */
    gboolean has_seen_shelf;
    GPtrArray *wanted;     /* the interned ids of analyses to run, whatever shows */
    const char *suggested; /* the id of that output, interned; or NULL */
    gboolean shares_room;

    WeftEdition *edition;
    gint64 ready_ns;
    WeftProgress progress;
    GError *error;
};

G_DEFINE_FINAL_TYPE(WeftDocument, weft_document, G_TYPE_OBJECT)

static guint scene_changed_signal, progress_signal, choices_changed_signal;

static void start_load(WeftDocument *self);

static void
take_edition(WeftDocument *self, WeftEdition *edition, gint64 ready_ns)
{
    WeftEdition *old = self->edition;

    self->edition = edition;
    self->ready_ns = ready_ns;
    g_signal_emit(self, scene_changed_signal, 0, old != NULL ? old->scene : NULL);
    weft_free_in_background(old, (GDestroyNotify)weft_edition_free);
}

static void
update_paths(WeftDocument *self)
{
    g_strfreev(self->paths);
    self->paths = weft_keeper_dup_paths(self->keeper);
}

static void
adopt(WeftDocument *self, WeftKeeper *keeper, const WeftWorkspace *plan, GStrv lost_files)
{
    self->keeper = g_object_ref(keeper);
    self->traces = weft_node_copy(weft_node_get(plan->root, "traces"));
    self->clocks = weft_node_copy(weft_node_get(plan->root, "clocks"));
    self->lost_files = g_strdupv(lost_files);
    g_signal_connect_object(keeper, "changed", G_CALLBACK(update_paths), self, G_CONNECT_SWAPPED);
}

static void
receive_opening(WeftDocument *self, WeftLoadMailbox *mailbox)
{
    g_mutex_lock(&mailbox->lock);

    g_autoptr(WeftOpening) opening = g_steal_pointer(&mailbox->opening);

    g_mutex_unlock(&mailbox->lock);
    if (opening == NULL)
        return;
    adopt(self, opening->keeper, weft_keeper_get_workspace(opening->keeper), opening->lost_files);
    if (opening->has_changed_shelf)
        weft_library_change(self->library, WEFT_SHELF_REREAD, NULL);
}

static gboolean
read_mailbox(gpointer data)
{
    WeftDocument *self = data;
    WeftLoadMailbox *mailbox = &self->load->mailbox;

    g_mutex_lock(&mailbox->lock);

    WeftEdition *edition = g_steal_pointer(&mailbox->edition);
    gint64 ready_ns = mailbox->ready_ns;

    self->progress = mailbox->progress;
    g_mutex_unlock(&mailbox->lock);
    receive_opening(self, mailbox);
    if (edition != NULL)
        take_edition(self, edition, ready_ns);
    g_signal_emit(self, progress_signal, 0);
    return G_SOURCE_CONTINUE;
}

static void
let_go_of_load(WeftDocument *self)
{
    if (self->load != NULL)
        g_source_destroy(self->load->mailbox.bell);
    self->load = NULL;
}

/* What has arrived of a live session stays, whatever becomes of a load, so another can always start. */
static gboolean
has_live(WeftDocument *self)
{
    return weft_live_set_get_status(self->live).n_sessions > 0;
}

static void
finish_load(WeftJob *job, GObject *owner)
{
    WeftLoad *load = (WeftLoad *)job;
    g_autoptr(WeftDocument) self = g_object_ref(WEFT_DOCUMENT(owner));
    gboolean is_overtaken = self->owes_load && (!load->wants_previews || has_live(self));

    receive_opening(self, &load->mailbox);
    let_go_of_load(self);
    g_free(self->missing);
    self->missing = g_steal_pointer(&load->missing);
    g_clear_error(&self->error);
    if (!is_overtaken)
        self->error = g_steal_pointer(&load->error);
    if (load->edition != NULL)
        take_edition(self, g_steal_pointer(&load->edition), G_MAXINT64);
    if (self->owes_load && (self->ready_ns == G_MAXINT64 || has_live(self)))
        start_load(self);
    g_signal_emit(self, progress_signal, 0);
}

/* Only the first load, and one of a live session, has previews: later ones leave the last result up until they are
 * done. */
static void
start_load(WeftDocument *self)
{
    static const WeftJobClass class = {weft_load_run, finish_load, weft_load_clear};
    WeftLoad *load = g_new(WeftLoad, 1);

    *load = (WeftLoad){{&class},
                       g_strdupv(self->paths),
                       weft_shelver_ref(weft_library_get_shelver(self->library)),
                       weft_namer_new(weft_library_get_symbols(self->library)),
                       self->keeper != NULL ? weft_workspace_copy(weft_keeper_get_workspace(self->keeper)) : NULL,
                       g_cancellable_new(),
                       .wants_previews = self->edition == NULL || weft_live_set_get_status(self->live).is_running,
                       .suggested = self->suggested,
                       .live = weft_live_set_ref(self->live),
                       .wanted = g_ptr_array_copy(self->wanted, NULL, NULL),
                       .outputs = g_ptr_array_new_null_terminated(1, NULL, TRUE)};
    if (load->workspace != NULL) {
        weft_node_put(load->workspace->root, "traces", weft_node_copy(self->traces));
        weft_node_put(load->workspace->root, "clocks", weft_node_copy(self->clocks));
    }
    g_mutex_init(&load->mailbox.lock);
    load->mailbox.bell = weft_bell_new(read_mailbox, self);
    self->load = load;
    self->owes_load = FALSE;
    self->progress = (WeftProgress){.remaining_ns = -1};
    weft_job_queue_take(self->jobs, &load->base);
}

/* Reading the traces is never thrown away for this, nor taken up again once the user has stopped it. */
void
weft_document_update(WeftDocument *self)
{
    self->owes_load = TRUE;
    if (weft_document_is_updating(self) || (self->load != NULL && has_live(self))) {
        g_cancellable_cancel(self->load->cancellable);
    } else if (self->load == NULL && (self->ready_ns == G_MAXINT64 || has_live(self))) {
        start_load(self);
        g_signal_emit(self, progress_signal, 0);
    }
}

gboolean
weft_document_want(WeftDocument *self, const GPtrArray *analyses)
{
    const WeftExperiment *experiment = self->edition->scene->experiment;
    gboolean is_lacking = FALSE, needs_load = FALSE;

    for (guint i = 0; i < analyses->len; i++) {
        const WeftAnalysis *analysis = analyses->pdata[i];
        const char *id = g_intern_string(analysis->id);
        gboolean is_due =
            weft_analysis_count_results(analysis, experiment) == 0 && weft_analysis_check(analysis, experiment, NULL);

        is_lacking |= is_due;
        if (g_ptr_array_find(self->wanted, id, NULL))
            continue;
        g_ptr_array_add(self->wanted, (char *)id);
        needs_load |= is_due;
    }
    if (needs_load)
        weft_document_update(self);
    return !is_lacking || (self->load == NULL && (!self->owes_load || self->ready_ns != G_MAXINT64));
}

/* A load that began before the library had its first shelf has got that same one. */
static void
on_library_changed(WeftDocument *self)
{
    if (self->has_seen_shelf)
        weft_document_update(self);
    self->has_seen_shelf = TRUE;
}

void
weft_document_choose(WeftDocument *self, const WeftOutput *output, gboolean is_shown)
{
    const WeftVerdict *verdict = weft_edition_find(self->edition, output->kind, output->id);
    WeftNode *choices = weft_keeper_edit_output(self->keeper, output->kind, output->id);

    weft_node_set_flag(choices, "shown", is_shown);

    /* What is asked for must come into sight, and what is closed must not keep the others out of it. */
    if (weft_output_is_section(output)) {
        weft_node_set_flag(choices, "folded", FALSE);
        weft_node_put(weft_keeper_edit_layout(self->keeper), "maximized", NULL);
    }
    if (is_shown && verdict != NULL && !verdict->is_loaded)
        weft_document_update(self);
    g_signal_emit(self, choices_changed_signal, 0, output);
}

void
weft_document_suggest(WeftDocument *self, const WeftOutput *output)
{
    const WeftVerdict *verdict = weft_edition_find(self->edition, output->kind, output->id);

    self->suggested = g_intern_string(output->id);
    if (verdict->is_loaded || !weft_document_shows(self, verdict))
        return;
    if (self->load != NULL)
        self->owes_load = TRUE;
    else
        weft_document_update(self);
}

/* That of the threads, else the first that works; or NULL. */
static const WeftOutput *
find_main_view(WeftDocument *self)
{
    const WeftScene *scene = self->edition->scene;
    const WeftView *threads = weft_scene_get_thread_view(scene);

    for (const WeftView *view = scene->views; threads == NULL && view < scene->views + scene->n_views; view++) {
        if (view->error == NULL)
            return view->output;
    }
    return threads != NULL ? threads->output : NULL;
}

void
weft_document_share_room(WeftDocument *self, gboolean shares_room)
{
    self->shares_room = shares_room;
    if (find_main_view(self) != NULL)
        g_signal_emit(self, choices_changed_signal, 0, find_main_view(self));
}

gboolean
weft_document_shows(WeftDocument *self, const WeftVerdict *verdict)
{
    const WeftOutput *output = verdict->output;

    if (weft_workspace_shows(weft_keeper_get_workspace(self->keeper), output,
                             g_strcmp0(output->id, self->suggested) == 0))
        return TRUE;
    if (!weft_workspace_shows(weft_keeper_get_workspace(self->keeper), output, !output->is_on_request))
        return FALSE;
    if (self->shares_room && weft_output_is_section(output) && find_main_view(self) != NULL)
        return g_str_equal(output->id, find_main_view(self)->id);
    if (verdict->state != WEFT_OUTPUT_IS_UNAVAILABLE || weft_library_has_in_hand(self->library, verdict->file))
        return TRUE;

    const WeftVerdict *flames = weft_edition_find(self->edition, WEFT_OUTPUT_FLAME_GRAPH, "flame-graph");

    /* With nothing else to show, the views of the scheduler say what they lack. */
    return weft_output_is_section(output) && output->analyses != NULL && output->analyses[0] == &weft_kernel_analysis &&
           !weft_scene_has_views(self->edition->scene) &&
           (flames == NULL || flames->state == WEFT_OUTPUT_IS_UNAVAILABLE);
}

static void
weft_document_finalize(GObject *object)
{
    WeftDocument *self = WEFT_DOCUMENT(object);

    weft_document_cancel(self);
    let_go_of_load(self);
    weft_job_queue_free(self->jobs);
    g_strfreev(self->paths);
    g_object_unref(self->library);
    g_clear_object(&self->keeper);
    weft_free_in_background(self->live, (GDestroyNotify)weft_live_set_unref);
    g_clear_pointer(&self->traces, weft_node_free);
    g_clear_pointer(&self->clocks, weft_node_free);
    g_strfreev(self->lost_files);
    g_ptr_array_unref(self->wanted);
    g_free(self->missing);
    weft_free_in_background(self->edition, (GDestroyNotify)weft_edition_free);
    g_clear_error(&self->error);
    G_OBJECT_CLASS(weft_document_parent_class)->finalize(object);
}

static void
weft_document_class_init(WeftDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_document_finalize;
    scene_changed_signal = g_signal_new("scene-changed", WEFT_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                        G_TYPE_NONE, 1, G_TYPE_POINTER);
    choices_changed_signal = g_signal_new("choices-changed", WEFT_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                          G_TYPE_NONE, 1, G_TYPE_POINTER);
    progress_signal =
        g_signal_new("progress", WEFT_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_document_init(WeftDocument *self)
{
    self->wanted = g_ptr_array_new();
    self->jobs = weft_job_queue_new(G_OBJECT(self));
}

static WeftDocument *
document_new(const char *const *paths, WeftLibrary *library)
{
    WeftDocument *self = g_object_new(WEFT_TYPE_DOCUMENT, NULL);

    self->paths = g_strdupv((GStrv)paths);
    self->library = g_object_ref(library);
    self->has_seen_shelf = weft_library_get_shelf(library) != NULL;
    g_signal_connect_object(library, "changed", G_CALLBACK(on_library_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(weft_library_get_symbols(library), "changed", G_CALLBACK(weft_document_update), self,
                            G_CONNECT_SWAPPED);
    return self;
}

WeftDocument *
weft_document_new(const char *const *paths, WeftLibrary *library)
{
    WeftDocument *self = document_new(paths, library);

    self->live = weft_live_set_new(NULL, NULL);
    start_load(self);
    return self;
}

WeftDocument *
weft_document_new_after(WeftDocument *earlier, const WeftWorkspace *plan)
{
    g_auto(GStrv) traces = weft_workspace_dup_traces(plan);
    WeftDocument *self =
        document_new((const char *const *)(plan->path != NULL ? earlier->paths : traces), earlier->library);

    self->live = weft_live_set_new(earlier->live, (const char *const *)traces);
    adopt(self, earlier->keeper, plan, earlier->lost_files);
    start_load(self);
    return self;
}

void
weft_document_cancel(WeftDocument *self)
{
    self->owes_load = FALSE;
    if (self->load != NULL)
        g_cancellable_cancel(self->load->cancellable);
}

WeftLiveSet *
weft_document_get_live(WeftDocument *self)
{
    return self->live;
}

const char *const *
weft_document_get_paths(WeftDocument *self)
{
    return (const char *const *)self->paths;
}

WeftKeeper *
weft_document_get_keeper(WeftDocument *self)
{
    return self->keeper;
}

const char *
weft_document_get_missing(WeftDocument *self)
{
    return self->missing;
}

const char *const *
weft_document_get_lost_files(WeftDocument *self)
{
    return (const char *const *)self->lost_files;
}

WeftLibrary *
weft_document_get_library(WeftDocument *self)
{
    return self->library;
}

const WeftEdition *
weft_document_get_edition(WeftDocument *self)
{
    return self->edition;
}

const WeftScene *
weft_document_get_scene(WeftDocument *self)
{
    return self->edition != NULL ? self->edition->scene : NULL;
}

gint64
weft_document_get_ready_time(WeftDocument *self)
{
    return self->ready_ns;
}

WeftRange
weft_document_get_extent(WeftDocument *self)
{
    WeftRange range = weft_experiment_get_range(self->edition->scene->experiment), expected = self->progress.expected;

    if (self->ready_ns != G_MAXINT64 && !weft_range_is_empty(expected))
        range.end_ns = MAX(range.end_ns, expected.end_ns);
    return range;
}

gboolean
weft_document_is_loading(WeftDocument *self)
{
    return self->load != NULL && self->load->wants_previews;
}

gboolean
weft_document_is_updating(WeftDocument *self)
{
    return self->load != NULL && !self->load->wants_previews;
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
