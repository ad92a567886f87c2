#include "task-actions.h"

#include "drawer.h"
#include "filter-text.h"
#include "navigation.h"
#include "task-dialog.h"
#include "tasks/event-parties.h"
#include "tasks/task-model.h"
#include "tasks/task-outputs.h"
#include "workspace/saved-settings.h"

#include <glib/gi18n.h>

#define ACTIONS_KEY "weft-task-actions"

typedef struct {
    GtkWidget *workbench;
    WeftViewpoint *viewpoint;
    WeftDrawer *drawer;
} Actions;

GHashTable *
weft_viewpoint_dup_task(WeftViewpoint *self)
{
    return weft_layout_dup_settings(weft_keeper_get_layout(weft_document_get_keeper(weft_viewpoint_get_document(self))),
                                    WEFT_JOBS_ID);
}

static const WeftOutput *
get_output(const Actions *self, WeftOutputKind kind, const char *id)
{
    return weft_viewpoint_find_verdict(self->viewpoint, kind, id)->output;
}

static void
present(const Actions *self, WeftOutputKind kind, const char *id)
{
    weft_viewpoint_edit(self->viewpoint)->shows_drawer = TRUE;
    weft_viewpoint_commit(self->viewpoint);
    weft_drawer_present(self->drawer, get_output(self, kind, id), g_str_equal(id, WEFT_PERIODIC_TASKS_ID));
}

static void
keep(const Actions *self, GHashTable *settings)
{
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);

    if (weft_keeper_set_settings(weft_document_get_keeper(document), WEFT_JOBS_ID, settings))
        weft_document_update(document);
}

/* Jobs are numbered anew with each model. */
static void
apply(const Actions *self, GHashTable *settings)
{
    g_hash_table_remove(settings, WEFT_JOB_KEY);
    keep(self, settings);
    present(self, WEFT_OUTPUT_DISTRIBUTION, WEFT_JOBS_COMPARISON_ID);
}

void
weft_task_actions_apply(GtkWidget *workbench, GHashTable *settings)
{
    apply(g_object_get_data(G_OBJECT(workbench), ACTIONS_KEY), settings);
}

static gboolean
has_same(GHashTable *one, GHashTable *other, const char *key)
{
    return g_strcmp0(g_hash_table_lookup(one, key), g_hash_table_lookup(other, key)) == 0;
}

/* The present model if it is of the thread that @fresh, which it takes, names; else @fresh. */
static GHashTable *
prefer_present(const Actions *self, GHashTable *fresh)
{
    g_autoptr(GHashTable) present = weft_viewpoint_dup_task(self->viewpoint);

    if (!has_same(fresh, present, WEFT_THREAD_KEY) || !has_same(fresh, present, WEFT_TID_KEY) ||
        !has_same(fresh, present, WEFT_HOST_KEY))
        return fresh;
    g_hash_table_unref(fresh);
    return g_steal_pointer(&present);
}

/* NULL if no thread has the focus. */
static GHashTable *
dup_focused_task(const Actions *self)
{
    g_autoptr(GHashTable) settings = weft_output_settings_new();

    if (!weft_output_settings_call_thread(settings, weft_viewpoint_get_scene(self->viewpoint)->experiment,
                                          weft_viewpoint_get_model(self->viewpoint)->focus))
        return NULL;
    return prefer_present(self, g_steal_pointer(&settings));
}

static void
on_jobs(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    const Actions *self = data;
    g_autoptr(GHashTable) settings = dup_focused_task(self);

    if (settings != NULL) {
        apply(self, settings);
        return;
    }
    present(self, WEFT_OUTPUT_TABLE, WEFT_PERIODIC_TASKS_ID);
    weft_viewpoint_remark(self->viewpoint, _("Choose a thread and press Enter to see its jobs"));
}

/* The dialog's suggestions and figures need the analyses of the jobs' page. */
static void
on_define(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    const Actions *self = data;
    g_autoptr(GHashTable) settings = weft_viewpoint_dup_task(self->viewpoint);
    g_autoptr(GHashTable) focused = g_hash_table_size(settings) == 0 ? dup_focused_task(self) : NULL;

    weft_document_choose(weft_viewpoint_get_document(self->viewpoint),
                         get_output(self, WEFT_OUTPUT_TABLE, WEFT_JOBS_ID), TRUE);
    weft_task_dialog_present(self->workbench, self->viewpoint, focused != NULL ? focused : settings);
}

/* A start that wakes a thread or gives it a CPU is that thread's. */
static GHashTable *
dup_task_of_event(const Actions *self, const WeftListedEvent *event, gboolean is_start)
{
    const WeftExperiment *experiment = weft_viewpoint_get_scene(self->viewpoint)->experiment;
    g_autoptr(GArray) hosts = weft_kernel_results_list(experiment);
    const WeftKernelResults *kernel = weft_kernel_results_find(hosts, event->trace->host);
    g_autoptr(WeftPartyFinder) finder = weft_party_finder_new(kernel);
    WeftParties parties = weft_party_finder_find(finder, event);
    gint32 tid = is_start && parties.woken != 0 ? parties.woken : parties.recorder;
    GHashTable *settings = weft_output_settings_new();

    if (tid == 0 || weft_parties_are_of_interrupt(&parties)) {
        g_hash_table_unref(settings);
        return weft_viewpoint_dup_task(self->viewpoint);
    }
    for (WeftThreadNumber thread = WEFT_NOBODY + 1; kernel != NULL && thread < kernel->end_thread; thread++) {
        if (kernel->threads[thread].tid == tid &&
            weft_range_contains(weft_kernel_results_get_life(kernel, thread), event->time_ns))
            weft_output_settings_call_thread(settings, experiment, weft_thread_id_make(kernel, thread));
    }
    if (g_hash_table_size(settings) == 0)
        weft_output_settings_take(settings, WEFT_THREAD_KEY, g_strdup_printf("%d", tid));
    return prefer_present(self, settings);
}

static void
on_edge(GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    const Actions *self = data;
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    gboolean is_start = g_str_equal(g_action_get_name(G_ACTION(action)), "starts-here");
    g_autoptr(WeftEventList) list =
        model->subject.kind == WEFT_SUBJECT_EVENT
            ? weft_event_list_new(scene->experiment, weft_view_model_find_event(model, scene))
            : NULL;
    WeftListedEvent event;

    if (list == NULL || !weft_event_list_next(list, &event)) {
        weft_viewpoint_remark(self->viewpoint, _("Select an event first, in the Events table or with E"));
        return;
    }

    g_autoptr(GHashTable) settings = dup_task_of_event(self, &event, is_start);
    GString *filter = g_string_new("name == ");

    weft_filter_append_quoted(filter, event.event.class->name);
    weft_output_settings_take(settings, is_start ? WEFT_START_KEY : WEFT_END_KEY, g_string_free(filter, FALSE));

    /* After a start the events stay in front, since its end is to be picked among them. */
    if (is_start && !g_hash_table_contains(settings, WEFT_END_KEY)) {
        g_hash_table_remove(settings, WEFT_JOB_KEY);
        keep(self, settings);
        weft_viewpoint_remark(self->viewpoint, _("Now choose Job Ends Here on the event that ends a job, or press J"));
    } else {
        apply(self, settings);
    }
}

/* Of the job at the selection; with none, of the worst. */
static void
on_compare(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    const Actions *self = data;
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    g_autoptr(GHashTable) settings = weft_viewpoint_dup_task(self->viewpoint);

    weft_output_settings_take(settings, WEFT_JOB_KEY,
                              model->has_selection ? g_strdup_printf("@%" G_GINT64_FORMAT, model->selection.start_ns)
                                                   : g_strdup(""));
    keep(self, settings);
    present(self, WEFT_OUTPUT_TABLE, WEFT_JOBS_DIFFERENCE_ID);
}

static void
on_priorities(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    const Actions *self = data;
    WeftDocument *document = weft_viewpoint_get_document(self->viewpoint);
    const WeftVerdict *verdict = weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TIMELINE, WEFT_PRIORITIES_ID);

    if (verdict->state == WEFT_OUTPUT_IS_UNAVAILABLE)
        weft_viewpoint_remark(self->viewpoint, verdict->reason);
    else
        weft_document_choose(document, verdict->output, !weft_document_shows(document, verdict));
}

static void
on_periodic(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    present(data, WEFT_OUTPUT_TABLE, WEFT_PERIODIC_TASKS_ID);
}

static void
actions_free(gpointer data)
{
    g_object_unref(((Actions *)data)->viewpoint);
    g_free(data);
}

void
weft_task_actions_attach(GtkWidget *workbench, WeftViewpoint *viewpoint, GtkWidget *drawer)
{
    static const GActionEntry entries[] = {
        {"periodic", on_periodic}, {"jobs", on_jobs},       {"define", on_define},         {"starts-here", on_edge},
        {"ends-here", on_edge},    {"compare", on_compare}, {"priorities", on_priorities},
    };
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    Actions *self = g_new(Actions, 1);

    *self = (Actions){workbench, g_object_ref(viewpoint), WEFT_DRAWER(drawer)};
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    g_object_set_data_full(G_OBJECT(workbench), ACTIONS_KEY, self, actions_free);
    gtk_widget_insert_action_group(workbench, "task", G_ACTION_GROUP(actions));
}
