#include "workspace-actions.h"

#include "alignment.h"
#include "chooser.h"
#include "fused/fused-outputs.h"
#include "guest-setting.h"
#include "kept-symbols.h"
#include "log-dialog.h"
#include "network/clock-outputs.h"
#include "synchronization.h"
#include "workspace-clocks.h"
#include "workspace-file.h"
#include "workspace-logs.h"

#include <glib/gi18n.h>

/* A document that needs longer than this is shown as it loads. */
#define PATIENCE_US (700 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    WeftWindow *window; /* which owns the actions */
    WeftDocument *document;
    WeftWorkspace *plan; /* these four while the next document loads */
    WeftDocument *next;
    gint64 start_us;
    gboolean seeks_guests;     /* it is to start where they were traced */
    WeftLogDialog *log_dialog; /* weak; it stays until its settings are known to work */
} Actions;

static WeftKeeper *
get_keeper(const Actions *self)
{
    return weft_document_get_keeper(self->document);
}

static void
drop_next(Actions *self)
{
    if (self->next != NULL)
        g_signal_handlers_disconnect_by_data(self->next, self);
    g_clear_object(&self->next);
    g_clear_pointer(&self->plan, weft_workspace_free);
    self->seeks_guests = FALSE;
}

/* When the guests that messages tie to a host were traced; empty if there are none. */
static WeftRange
find_time_of_guests(const WeftSynchronization *synchronization)
{
    WeftRange all = {G_MAXINT64, G_MININT64};

    for (guint i = 0; synchronization != NULL && i < synchronization->n_hosts; i++) {
        const WeftHostClock *clock = &synchronization->clocks[i];

        if (clock->is_guest && clock->n_matches > 0) {
            all.start_ns = MIN(all.start_ns, weft_clock_map_apply(&clock->map, clock->range.start_ns));
            all.end_ns = MAX(all.end_ns, weft_clock_map_apply(&clock->map, clock->range.end_ns));
        }
    }
    return all;
}

/* The first scenes may come before the clocks are set. The window follows the saved place until the load is over. */
static void
aim_at_guests(WeftDocument *document)
{
    const WeftScene *scene = weft_document_get_scene(document);
    const WeftSynchronization *clocks = scene != NULL ? weft_experiment_get_synchronization(scene->experiment) : NULL;
    WeftNode *place =
        weft_node_ensure(weft_keeper_edit(weft_document_get_keeper(document))->root, "place", WEFT_JSON_OBJECT);

    if (clocks == NULL || !clocks->is_applied)
        return;
    g_signal_handlers_disconnect_by_func(document, aim_at_guests, NULL);
    if (!weft_range_is_empty(find_time_of_guests(clocks)))
        weft_node_set_range(weft_node_ensure(place, "visible", WEFT_JSON_OBJECT), find_time_of_guests(clocks));
}

/* The workspace changes only now that the plan is known to load. @self goes with the old document. */
static void
put_next_in_place(Actions *self)
{
    g_autoptr(WeftDocument) next = g_object_ref(self->next);
    WeftWorkspace *workspace = weft_keeper_edit(get_keeper(self));
    const WeftScene *scene = weft_document_get_scene(self->document);
    gboolean have_files_moved =
        !weft_node_equal(weft_node_get(workspace->root, "xml"), weft_node_get(self->plan->root, "xml"));
    WeftWindow *window = self->window;

    for (const char *const *key = (const char *[]){"traces", "clocks", "xml", "symbols", "sysroot", NULL}; *key != NULL;
         key++)
        weft_node_put(workspace->root, *key, weft_node_copy(weft_node_get(self->plan->root, *key)));
    if (scene != NULL)
        weft_workspace_follow_shifts(workspace, scene->experiment);
    if (scene != NULL && weft_document_get_scene(next) != NULL)
        weft_workspace_follow_clocks(workspace, scene->experiment, weft_document_get_scene(next)->experiment);
    if (self->seeks_guests) {
        g_signal_connect(next, "scene-changed", G_CALLBACK(aim_at_guests), NULL);
        aim_at_guests(next);
    }
    drop_next(self);
    if (self->log_dialog != NULL)
        gtk_window_destroy(GTK_WINDOW(self->log_dialog));
    weft_window_set_document(window, next);
    if (have_files_moved)
        gtk_widget_activate_action(GTK_WIDGET(window), "win.reload", NULL);
}

static void
on_next_progress(Actions *self)
{
    g_autoptr(WeftDocument) next = g_object_ref(self->next);
    gboolean is_due = !weft_document_is_loading(next) || g_get_monotonic_time() - self->start_us > PATIENCE_US;
    gboolean asks_for_another =
        weft_document_get_missing(next) != NULL && weft_document_get_scene(self->document) == NULL;

    if (self->log_dialog != NULL && weft_log_dialog_show_failure(self->log_dialog, next)) {
        drop_next(self);
    } else if (weft_document_get_error(next) != NULL && !asks_for_another) {
        weft_complain(GTK_WINDOW(self->window), _("The Traces Stay as They Were"),
                      weft_document_get_error(next)->message);
        drop_next(self);
    } else if (asks_for_another || (weft_document_get_scene(next) != NULL && is_due)) {
        put_next_in_place(self);
    }
}

/* A change that comes while another loads is added to that. */
static WeftWorkspace *
dup_plan(const Actions *self)
{
    return weft_workspace_copy(self->plan != NULL ? self->plan : weft_keeper_get_workspace(get_keeper(self)));
}

static void
take_plan(Actions *self, WeftWorkspace *plan)
{
    drop_next(self);
    self->plan = plan;
    if (weft_node_count(weft_node_get(plan->root, "traces")) == 0) {
        weft_complain(GTK_WINDOW(self->window), _("The Traces Stay as They Were"),
                      _("A workspace needs at least one trace."));
        drop_next(self);
        return;
    }
    self->next = weft_document_new_after(self->document, plan);
    self->start_us = g_get_monotonic_time();
    g_signal_connect_swapped(self->next, "progress", G_CALLBACK(on_next_progress), self);
    if (weft_window_get_viewpoint(self->window) != NULL)
        weft_viewpoint_remark(weft_window_get_viewpoint(self->window), _("Changing the traces…"));
}

static void
on_add_paths(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    g_auto(GStrv) paths = g_variant_dup_bytestring_array(parameter, NULL);
    g_autoptr(WeftWorkspace) plan = dup_plan(data);

    for (char **path = paths; *path != NULL; path++) {
        if (weft_path_is_xml(*path) || weft_path_is_workspace(*path)) {
            gtk_widget_activate_action_variant(GTK_WIDGET(((Actions *)data)->window), "win.open-paths", parameter);
            return;
        }
        weft_workspace_add_trace(plan, *path);
    }

    /* What was declined for the earlier traces is offered anew. */
    if (weft_workspace_get_sync(plan).mode == WEFT_SYNC_OFF)
        weft_node_put(plan->root, "clocks", NULL);
    take_plan(data, g_steal_pointer(&plan));
}

static void
on_remove(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    g_auto(GStrv) paths = g_variant_dup_bytestring_array(parameter, NULL);
    const WeftScene *scene = weft_document_get_scene(((Actions *)data)->document);
    WeftWorkspace *plan = dup_plan(data);

    for (char **path = paths; *path != NULL; path++)
        weft_workspace_remove_trace(plan, *path);
    if (scene != NULL && weft_document_get_ready_time(((Actions *)data)->document) == G_MAXINT64)
        weft_workspace_drop_emptied(plan, scene->experiment);
    take_plan(data, plan);
}

static void
on_shift(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    g_autoptr(GVariantIter) shifts = g_variant_iter_new(parameter);
    WeftWorkspace *plan = dup_plan(data);
    const char *path;
    gint64 shift_ns;

    while (g_variant_iter_next(shifts, "(^&ayx)", &path, &shift_ns))
        weft_workspace_shift_trace(plan, path, shift_ns);
    take_plan(data, plan);
}

static void
on_align_starts(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    Actions *self = data;
    const WeftScene *scene = weft_document_get_scene(self->document);
    g_autoptr(GArray) strays = scene != NULL ? weft_experiment_dup_strays(scene->experiment) : NULL;

    if (strays == NULL)
        return;
    if (strays->len == 0) {
        weft_viewpoint_remark(weft_window_get_viewpoint(self->window),
                              _("The traces already share a clock or overlap"));
        return;
    }

    WeftWorkspace *plan = dup_plan(self);

    for (const WeftStray *stray = (WeftStray *)strays->data; stray < (WeftStray *)strays->data + strays->len; stray++)
        weft_workspace_shift_trace(plan, weft_experiment_get_trace(scene->experiment, stray->trace)->path,
                                   stray->shift_ns);
    take_plan(self, plan);
}

static void
on_edit_log(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    Actions *self = data;
    g_auto(GStrv) paths = g_variant_dup_bytestring_array(parameter, NULL);

    if (paths[0] == NULL || self->log_dialog != NULL)
        return;
    g_set_weak_pointer(&self->log_dialog, weft_log_dialog_new(GTK_WINDOW(self->window), self->document, paths[0]));
    gtk_window_present(GTK_WINDOW(self->log_dialog));
}

static void
on_add_log(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    weft_chooser_show(GTK_WIDGET(((Actions *)data)->window),
                      &(WeftChoice){_("Add a Log"), GTK_FILE_CHOOSER_ACTION_OPEN, "workspace.edit-log"});
}

static void
on_set_log(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    WeftWorkspace *plan = dup_plan(data);
    g_auto(GStrv) settings = NULL;
    const char *path;

    g_variant_get(parameter, "(^&ay^aay)", &path, &settings);
    weft_workspace_set_log(plan, path, (const char *const *)settings);
    take_plan(data, plan);
}

static void
choose_clocks(Actions *self, WeftSyncChoice choice)
{
    WeftViewpoint *viewpoint = weft_window_get_viewpoint(self->window);

    if (viewpoint == NULL)
        return;
    if (weft_experiment_get_n_hosts(weft_viewpoint_get_scene(viewpoint)->experiment) < 2) {
        weft_viewpoint_remark(viewpoint, _("These traces are all of one host, and so on one clock"));
        return;
    }

    WeftWorkspace *plan = dup_plan(self);
    const WeftSynchronization *clocks =
        weft_experiment_get_synchronization(weft_viewpoint_get_scene(viewpoint)->experiment);
    gboolean seeks_guests =
        choice.mode == WEFT_SYNC_ON && !weft_range_is_empty(find_time_of_guests(clocks)) && !clocks->is_applied;

    /* The next document starts on what tells the outcome: for guests who really ran, else the clocks' offsets. */
    if (choice.mode == WEFT_SYNC_ON)
        weft_node_set_flag(weft_keeper_edit_output(get_keeper(self), WEFT_OUTPUT_TABLE, weft_clock_sync_output.id),
                           "shown", TRUE);
    if (seeks_guests) {
        weft_node_set_flag(weft_keeper_edit_output(get_keeper(self), WEFT_OUTPUT_TIMELINE, WEFT_FUSED_ID), "shown",
                           TRUE);
    } else if (choice.mode == WEFT_SYNC_ON) {
        g_autofree char *page = g_strconcat("family ", weft_clock_sync_output.id, NULL);

        weft_viewpoint_edit(viewpoint)->shows_drawer = TRUE;
        weft_viewpoint_commit(viewpoint);
        weft_node_set_text(weft_keeper_edit_layout(get_keeper(self)), "page", page);
    }
    weft_workspace_set_sync(plan, choice);
    take_plan(self, plan);
    self->seeks_guests = seeks_guests;
    weft_viewpoint_remark(viewpoint, _("Setting the clocks…"));
}

static void
on_synchronize(GSimpleAction *action, GVariant *reference, gpointer data)
{
    gboolean is_undoing = g_str_equal(g_action_get_name(G_ACTION(action)), "unsynchronize");

    choose_clocks(data, (WeftSyncChoice){is_undoing ? WEFT_SYNC_OFF : WEFT_SYNC_ON,
                                         reference != NULL ? g_variant_get_string(reference, NULL) : NULL});
}

static void
on_set_guest(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    WeftWorkspace *plan = dup_plan(data);
    const char *guest, *choice;

    g_variant_get(parameter, "(&s&s)", &guest, &choice);

    WeftSyncChoice old = weft_workspace_get_sync(plan);
    g_autofree char *guests = weft_guest_setting_dup_with(old.guests, guest, choice);

    weft_workspace_set_sync(plan, (WeftSyncChoice){old.mode, NULL, guests});
    take_plan(data, plan);
}

static void
on_relocate(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    Actions *self = data;
    g_auto(GStrv) paths = g_variant_dup_bytestring_array(parameter, NULL);
    const char *missing = weft_document_get_missing(self->document);

    if (missing == NULL || paths[0] == NULL)
        return;

    WeftWorkspace *plan = weft_workspace_copy(weft_keeper_get_workspace(get_keeper(self)));

    weft_workspace_relocate(plan, missing, paths[0]);
    take_plan(self, plan);
}

static gboolean
has_run(const WeftXmlSource *source, const GArray *verdicts)
{
    for (guint i = 0; i < verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(verdicts, WeftVerdict, i);

        if (g_strcmp0(verdict->file, source->path) == 0 && verdict->is_loaded &&
            verdict->state != WEFT_OUTPUT_IS_UNAVAILABLE)
            return TRUE;
    }
    return FALSE;
}

static gboolean
has_same_base_name(gconstpointer a, gconstpointer b)
{
    g_autofree char *name = g_path_get_basename(a), *other = g_path_get_basename(b);

    return g_str_equal(name, other);
}

/* Whoever is sent the workspace has the shipped ones. One that it lists stays though it is broken or missing today,
 * unless it has been found elsewhere. */
static void
list_own_files(WeftWorkspace *workspace, WeftDocument *document)
{
    const WeftEdition *edition = weft_document_get_edition(document);
    g_auto(GStrv) listed = weft_node_dup_texts(weft_node_get(workspace->root, "xml"));
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (guint i = 0; i < edition->shelf->sources->len; i++) {
        const WeftXmlSource *source = &g_array_index(edition->shelf->sources, WeftXmlSource, i);
        gboolean is_wanted = source->is_enabled && g_strv_contains((const char *const *)listed, source->path);

        if (source->origin != WEFT_XML_SHIPPED && (is_wanted || has_run(source, edition->verdicts)))
            g_ptr_array_add(paths, source->path);
    }
    for (const char *const *lost = weft_document_get_lost_files(document); *lost != NULL; lost++) {
        if (!g_ptr_array_find_with_equal_func(paths, *lost, has_same_base_name, NULL))
            g_ptr_array_add(paths, (char *)*lost);
    }
    weft_node_set_texts(workspace->root, "xml", (const char *const *)paths->pdata);
}

static void
on_save_to(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data)
{
    Actions *self = data;
    g_auto(GStrv) paths = g_variant_dup_bytestring_array(parameter, NULL);

    if (weft_document_get_edition(self->document) != NULL)
        list_own_files(weft_keeper_edit(get_keeper(self)), self->document);
    weft_kept_symbols_write(self->document);
    weft_keeper_save_as(get_keeper(self), paths[0]);
}

static void
on_refused(GSimpleActionGroup *group, const char *cause)
{
    const Actions *self = g_object_get_data(G_OBJECT(group), "weft-actions");

    weft_complain(GTK_WINDOW(self->window), _("The Workspace Was Not Saved There"), cause);
}

static void
on_save_as(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    Actions *self = data;
    g_auto(GStrv) paths = weft_keeper_dup_paths(get_keeper(self));
    g_autofree char *suggestion =
        g_strconcat(paths[0], weft_path_is_workspace(paths[0]) ? "" : WEFT_WORKSPACE_SUFFIX, NULL);

    weft_chooser_show(GTK_WIDGET(self->window),
                      &(WeftChoice){_("Save the Workspace"), GTK_FILE_CHOOSER_ACTION_SAVE, "workspace.save-to", FALSE,
                                    "weft", _("Workspaces"), suggestion});
}

/* The parameter is "folder" or "file". */
static void
on_choose(GSimpleAction *action, GVariant *parameter, gpointer data)
{
    gboolean is_adding = g_str_equal(g_action_get_name(G_ACTION(action)), "add");
    WeftChoice choice = {
        is_adding ? _("Add Traces") : _("Locate the Trace"),
        g_str_equal(g_variant_get_string(parameter, NULL), "file") ? GTK_FILE_CHOOSER_ACTION_OPEN
                                                                   : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
        is_adding ? "workspace.add-paths" : "workspace.relocate",
        is_adding,
    };

    weft_chooser_show(GTK_WIDGET(((Actions *)data)->window), &choice);
}

static void
actions_free(gpointer data)
{
    Actions *self = data;

    drop_next(self);
    g_clear_weak_pointer(&self->log_dialog);
    g_object_unref(self->document);
    g_free(self);
}

GSimpleActionGroup *
weft_workspace_actions_new(WeftWindow *window, WeftDocument *document)
{
    static const GActionEntry entries[] = {
        {"add", on_choose, "s"},           {"add-paths", on_add_paths, "aay"},
        {"remove", on_remove, "aay"},      {"shift", on_shift, "a(ayx)"},
        {"locate", on_choose, "s"},        {"relocate", on_relocate, "aay"},
        {"save-as", on_save_as},           {"save-to", on_save_to, "aay"},
        {"align-starts", on_align_starts}, {"add-log", on_add_log},
        {"edit-log", on_edit_log, "aay"},  {"set-log", on_set_log, "(ayaay)"},
        {"synchronize", on_synchronize},   {"synchronize-to", on_synchronize, "s"},
        {"unsynchronize", on_synchronize}, {"set-guest", on_set_guest, "(ss)"},
    };
    GSimpleActionGroup *group = g_simple_action_group_new();
    Actions *self = g_new(Actions, 1);

    *self = (Actions){window, g_object_ref(document)};
    g_object_set_data_full(G_OBJECT(group), "weft-actions", self, actions_free);
    g_action_map_add_action_entries(G_ACTION_MAP(group), entries, G_N_ELEMENTS(entries), self);
    g_signal_connect_object(get_keeper(self), "refused", G_CALLBACK(on_refused), group, G_CONNECT_SWAPPED);
    weft_kept_symbols_attach(document, G_OBJECT(group));
    return group;
}
