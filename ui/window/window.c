#include "window.h"

#include "authoring/studio.h"
#include "builtins.h"
#include "chooser.h"
#include "commands.h"
#include "finder.h"
#include "job.h"
#include "live/live-dialog.h"
#include "navigation/command-palette.h"
#include "notice.h"
#include "programs.h"
#include "recents.h"
#include "record/record-dialog.h"
#include "scrap.h"
#include "screen-size.h"
#include "shortcuts.h"
#include "symbol-dialog.h"
#include "text.h"
#include "turns.h"
#include "view-actions.h"
#include "warm-up.h"
#include "welcome.h"
#include "widgets.h"
#include "workbench.h"
#include "workspace/place.h"
#include "workspace/workspace-actions.h"

#include <glib/gi18n.h>

#define DEFAULT_WIDTH 1600
#define DEFAULT_HEIGHT 960

struct _WeftWindow {
    AdwApplicationWindow parent;
    WeftLibrary *library;
    WeftStudio *studio;
    WeftDocument *document;
    WeftViewpoint *viewpoint;
    WeftWorkbench *workbench; /* from its building until it shows */
    gboolean has_workspace;
    GStrv remembered; /* the paths that were last put among the recents */
    WeftJobQueue *jobs;

    GtkWidget *tools;
    WeftFinder *finder;
    GtkMenuButton *main_menu;
    GtkWidget *sidebar_toggle;
    GtkPaned *paned;
    AdwBin *page;
};

typedef struct {
    WeftJob base;
    GStrv paths;
} Remembering;

G_DEFINE_FINAL_TYPE(WeftWindow, weft_window, ADW_TYPE_APPLICATION_WINDOW)

static void
run_remembering(WeftJob *job)
{
    weft_recents_add((const char *const *)((Remembering *)job)->paths);
}

static void
clear_remembering(WeftJob *job)
{
    g_strfreev(((Remembering *)job)->paths);
}

static void
remember(WeftWindow *self)
{
    static const WeftJobClass class = {run_remembering, NULL, clear_remembering};
    const char *const *paths = weft_document_get_paths(self->document);

    if (self->remembered != NULL && g_strv_equal(paths, (const char *const *)self->remembered))
        return;

    Remembering *job = g_new(Remembering, 1);

    g_strfreev(self->remembered);
    self->remembered = g_strdupv((GStrv)paths);
    *job = (Remembering){{&class}, g_strdupv((GStrv)paths)};
    weft_job_queue_take(self->jobs, &job->base);
}

static void
focus_page(WeftWindow *self)
{
    gtk_widget_grab_focus(adw_bin_get_child(self->page));
}

/* A menu that closes leaves the focus on its button, where the timelines' keys would not be heard. */
static void
return_focus_from(WeftWindow *self, GtkMenuButton *button)
{
    if (gtk_menu_button_get_popover(button) != NULL)
        g_signal_connect_object(gtk_menu_button_get_popover(button), "closed", G_CALLBACK(focus_page), self,
                                G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void
scrap_workbench(WeftWindow *self)
{
    if (WEFT_IS_WORKBENCH(adw_bin_get_child(self->page)))
        weft_scrap_hold(adw_bin_get_child(self->page));
}

static gboolean
is_menu_open(WeftWindow *self)
{
    return gtk_widget_get_visible(GTK_WIDGET(gtk_menu_button_get_popover(self->main_menu)));
}

static void
show_page(WeftWindow *self, GtkWidget *page)
{
    GtkWidget *widget = GTK_WIDGET(self);
    g_autoptr(GSimpleActionGroup) actions = self->viewpoint != NULL ? weft_view_actions_new(self->viewpoint) : NULL;

    if (!is_menu_open(self))
        gtk_window_set_focus(GTK_WINDOW(self), NULL);
    gtk_widget_insert_action_group(widget, "view", G_ACTION_GROUP(actions));
    scrap_workbench(self);
    adw_bin_set_child(self->page, page);
    weft_finder_set_viewpoint(self->finder, self->viewpoint);
    gtk_widget_set_visible(self->tools, self->viewpoint != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->finder), self->viewpoint != NULL);
    gtk_widget_set_visible(self->sidebar_toggle, self->viewpoint != NULL);
    gtk_widget_action_set_enabled(widget, "win.find", self->viewpoint != NULL);
    gtk_widget_action_set_enabled(widget, "win.compare", self->viewpoint != NULL);
    gtk_widget_action_set_enabled(widget, "win.reload", self->document != NULL);
    gtk_widget_action_set_enabled(widget, "win.close-trace", self->document != NULL);
    if (!is_menu_open(self))
        focus_page(self);
}

static void
update_name(WeftWindow *self)
{
    const char *path = weft_keeper_get_workspace(weft_document_get_keeper(self->document))->path;

    if (self->viewpoint == NULL)
        return;

    g_autofree char *file = path != NULL ? g_path_get_basename(path) : NULL;
    g_autofree char *name = weft_text_dup_printable(
        file != NULL ? file : weft_experiment_get_name(weft_document_get_scene(self->document)->experiment));
    g_autofree char *title = g_strdup_printf("%s – Weft", name);

    if (!g_str_equal(title, gtk_window_get_title(GTK_WINDOW(self))))
        gtk_window_set_title(GTK_WINDOW(self), title);
    remember(self);
}

static void
on_turned(WeftFinder *finder, WeftRunPair *pair)
{
    weft_finder_set_viewpoint(finder, weft_run_pair_get_current(pair));
}

static void
show_workbench(WeftWindow *self)
{
    g_autoptr(WeftWorkbench) workbench = g_steal_pointer(&self->workbench);

    show_page(self, GTK_WIDGET(workbench));
    g_signal_connect_object(weft_workbench_get_pair(workbench), "turned", G_CALLBACK(on_turned), self->finder,
                            G_CONNECT_SWAPPED);
    weft_place_finish_restoring(self->viewpoint);
    update_name(self);
}

static gboolean
advance_workbench(WeftWindow *self)
{
    if (self->workbench != NULL && !weft_workbench_build_on(self->workbench))
        show_workbench(self);
    return self->workbench != NULL;
}

static void
follow_document(WeftWindow *self)
{
    WeftKeeper *keeper = weft_document_get_keeper(self->document);

    if (keeper != NULL && !self->has_workspace) {
        g_autoptr(GSimpleActionGroup) actions = weft_workspace_actions_new(self, self->document);

        self->has_workspace = TRUE;
        gtk_widget_insert_action_group(GTK_WIDGET(self), "workspace", G_ACTION_GROUP(actions));
        g_signal_connect_data(keeper, "changed", G_CALLBACK(update_name), self, NULL,
                              G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    }
    if (self->viewpoint != NULL || weft_document_get_scene(self->document) == NULL)
        return;
    self->viewpoint = weft_viewpoint_new(self->document);
    weft_place_attach(self->viewpoint);
    self->workbench = g_object_ref_sink(weft_workbench_new(self->viewpoint));
    weft_take_turn(G_PRIORITY_DEFAULT, G_CALLBACK(advance_workbench), G_OBJECT(self));
}

static void
drop_document(WeftWindow *self)
{
    if (self->has_workspace) {
        g_signal_handlers_disconnect_by_data(weft_document_get_keeper(self->document), self);
        weft_keeper_flush(weft_document_get_keeper(self->document));
        gtk_widget_insert_action_group(GTK_WIDGET(self), "workspace", NULL);
    }
    if (self->document != NULL) {
        g_signal_handlers_disconnect_by_data(self->document, self);
        weft_document_cancel(self->document);
    }
    self->has_workspace = FALSE;
    g_clear_object(&self->workbench);
    g_clear_pointer(&self->remembered, g_strfreev);
    g_clear_object(&self->viewpoint);
    g_clear_object(&self->document);
}

void
weft_window_set_document(WeftWindow *self, WeftDocument *document)
{
    if (self->document != NULL && document == NULL)
        weft_symbol_choices_start_over(weft_library_get_symbols(self->library));
    drop_document(self);
    g_set_object(&self->document, document);
    weft_studio_set_document(self->studio, document);
    gtk_window_set_title(GTK_WINDOW(self), "Weft");
    show_page(self, document != NULL ? weft_notice_new(document) : g_object_new(WEFT_TYPE_WELCOME, NULL));
    if (document != NULL) {
        g_signal_connect_swapped(document, "scene-changed", G_CALLBACK(follow_document), self);
        g_signal_connect_swapped(document, "progress", G_CALLBACK(follow_document), self);
        follow_document(self);
    }
    while (self->workbench != NULL)
        advance_workbench(self);
}

void
weft_window_open(WeftWindow *self, const char *const *paths)
{
    g_autoptr(GPtrArray) traces = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    for (; *paths != NULL; paths++) {
        if (weft_path_is_xml(*paths))
            weft_studio_add_file(self->studio, *paths);
        else
            g_ptr_array_add(traces, (gpointer)*paths);
    }
    if (traces->len == 0)
        return;

    /* These may be the traces that are open. */
    if (self->has_workspace)
        weft_keeper_flush(weft_document_get_keeper(self->document));
    if (self->document != NULL &&
        !g_strv_equal(weft_document_get_paths(self->document), (const char *const *)traces->pdata))
        weft_symbol_choices_start_over(weft_library_get_symbols(self->library));

    g_autoptr(WeftDocument) document = weft_document_new((const char *const *)traces->pdata, self->library);

    weft_window_set_document(self, document);
}

WeftViewpoint *
weft_window_get_viewpoint(WeftWindow *self)
{
    return self->viewpoint;
}

static WeftWindow *
find_window(GtkApplication *application, const char *const *paths)
{
    for (const GList *window = gtk_application_get_windows(application); window != NULL; window = window->next) {
        WeftWindow *other = WEFT_IS_WINDOW(window->data) ? window->data : NULL;

        if (other == NULL || other->viewpoint == NULL || !g_strv_equal(weft_document_get_paths(other->document), paths))
            continue;

        WeftLiveStatus live = weft_live_set_get_status(weft_document_get_live(other->document));

        /* To open a live session that was left is to visit it anew. */
        if (live.n_sessions == 0 || live.is_running)
            return other;
    }
    return NULL;
}

/* An experiment has a window of its own. */
static void
open_beside(WeftWindow *self, const char *const *paths)
{
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(self));
    WeftWindow *window = find_window(application, paths);
    gboolean has_traces = FALSE;

    for (const char *const *path = paths; *path != NULL; path++)
        has_traces |= !weft_path_is_xml(*path);
    if (window != NULL) {
        gtk_window_present(GTK_WINDOW(window));
    } else if (has_traces && self->viewpoint != NULL) {
        g_autoptr(WeftLibrary) library = weft_library_new(NULL, FALSE);

        window = weft_window_new(application, library);
        weft_window_open(window, paths);
        weft_dialog_present(GTK_WINDOW(window));
    } else {
        weft_window_open(self, paths);
    }
}

static gboolean
on_drop(WeftWindow *self, const GValue *value)
{
    g_auto(GStrv) paths = weft_files_dup_paths(g_value_get_boxed(value));

    open_beside(self, (const char *const *)paths);
    return paths[0] != NULL;
}

static void
on_open(GtkWidget *widget, const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftChoice choice = {_("Open a Folder of Traces"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, "win.open-paths", TRUE};

    if (g_str_equal(name, "win.open-file"))
        choice = (WeftChoice){_("Open a Workspace or Trace Files"), GTK_FILE_CHOOSER_ACTION_OPEN, choice.action, TRUE};
    else if (g_str_equal(name, "win.add-analysis"))
        choice =
            (WeftChoice){_("Add Analyses"), GTK_FILE_CHOOSER_ACTION_OPEN, choice.action, TRUE, "xml", _("XML files")};
    weft_chooser_show(widget, &choice);
}

static void
on_open_paths(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    g_auto(GStrv) paths = g_variant_dup_bytestring_array(parameter, NULL);

    open_beside(WEFT_WINDOW(widget), (const char *const *)paths);
}

static void
on_open_sample(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = weft_programs_dup_sample(&error);

    if (path != NULL)
        open_beside(WEFT_WINDOW(widget), (const char *[]){path, NULL});
    else
        weft_complain(GTK_WINDOW(widget), _("Could Not Open the Sample"), error->message);
}

/* A workspace that cannot be saved would be lost by reading it again, and so would what a live session has sent. */
static void
on_reload(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftWindow *self = WEFT_WINDOW(widget);
    WeftKeeper *keeper = weft_document_get_keeper(self->document);
    WeftLiveStatus live = weft_live_set_get_status(weft_document_get_live(self->document));
    gboolean has_arrivals = !live.has_failed && (live.is_running || live.n_events > 0);
    g_autoptr(WeftDocument) next = keeper != NULL && (weft_keeper_get_trouble(keeper) != NULL || has_arrivals)
                                       ? weft_document_new_after(self->document, weft_keeper_get_workspace(keeper))
                                       : NULL;

    if (next != NULL)
        weft_window_set_document(self, next);
    else
        weft_window_open(self, weft_document_get_paths(self->document));
}

static void
on_cancel(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftDocument *document = WEFT_WINDOW(widget)->document;

    if (document != NULL && weft_live_set_get_status(weft_document_get_live(document)).is_running)
        weft_live_set_stop(weft_document_get_live(document));
    else if (document != NULL)
        weft_document_cancel(document);
}

static gboolean
has_company(WeftWindow *self)
{
    return gtk_application_get_windows(gtk_window_get_application(GTK_WINDOW(self)))->next != NULL;
}

static void
on_close_trace(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    if (has_company(WEFT_WINDOW(widget)))
        gtk_window_close(GTK_WINDOW(widget));
    else
        weft_window_set_document(WEFT_WINDOW(widget), NULL);
}

static void
on_find(GtkWidget *widget, const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftFinder *finder = WEFT_WINDOW(widget)->finder;

    if (g_str_equal(name, "win.find"))
        weft_finder_start(finder);
    else
        weft_finder_step(finder, g_str_equal(name, "win.find-next") ? 1 : -1);
}

static void
on_compare(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    gtk_widget_activate_action(adw_bin_get_child(WEFT_WINDOW(widget)->page), "compare.with", NULL);
}

static void
on_palette(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_command_palette_show(widget, WEFT_WINDOW(widget)->viewpoint);
}

static void
on_open_live(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_live_dialog_present(GTK_WINDOW(widget));
}

static void
on_shortcuts(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_shortcuts_present(GTK_WINDOW(widget));
}

static void
on_symbols(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftWindow *self = WEFT_WINDOW(widget);

    weft_symbol_dialog_present(GTK_WINDOW(self), weft_library_get_symbols(self->library), self->document);
}

static void
on_record(GtkWidget *widget, const char *name, GVariant *parameter)
{
    WeftViewpoint *viewpoint = WEFT_WINDOW(widget)->viewpoint;
    g_autoptr(WeftCatalog) catalog =
        viewpoint != NULL
            ? weft_catalog_ref(weft_experiment_get_catalog(weft_viewpoint_get_scene(viewpoint)->experiment))
            : weft_builtins_new_catalog();
    const char *id = parameter != NULL ? g_variant_get_string(parameter, NULL) : "";
    const WeftOutput *view = weft_catalog_find_view(catalog, id);

    if (!g_str_equal(name, "win.copy-recording"))
        weft_record_dialog_present(GTK_WINDOW(widget), catalog,
                                   view != NULL ? view : weft_catalog_find_table(catalog, id));
    else if (viewpoint != NULL && weft_record_copy_commands(widget, catalog, id))
        weft_viewpoint_remark(viewpoint, _("The commands are copied. Put your program in the place of COMMAND."));
}

static void
on_authoring(GtkWidget *widget, const char *name, GVariant *parameter)
{
    weft_studio_activate(WEFT_WINDOW(widget)->studio, name, parameter);
}

static gboolean
weft_window_close_request(GtkWindow *window)
{
    WeftWindow *self = WEFT_WINDOW(window);

    if (!weft_studio_release(self->studio))
        return TRUE;

    /* The others must not wait while all of its widgets are freed. */
    if (has_company(self))
        scrap_workbench(self);
    return GTK_WINDOW_CLASS(weft_window_parent_class)->close_request(window);
}

static void
weft_window_dispose(GObject *object)
{
    WeftWindow *self = WEFT_WINDOW(object);

    /* With GTK 4.8 the actions of a window outlive it, and these hold the document. */
    if (self->viewpoint != NULL)
        gtk_widget_insert_action_group(GTK_WIDGET(self), "view", NULL);
    drop_document(self);
    g_clear_object(&self->studio);
    g_clear_object(&self->library);
    g_clear_pointer(&self->jobs, weft_job_queue_free);
    G_OBJECT_CLASS(weft_window_parent_class)->dispose(object);
}

static void
weft_window_class_init(WeftWindowClass *class)
{
    static const struct {
        const char *name;
        GtkWidgetActionActivateFunc activate;
    } actions[] = {
        {"win.open", on_open},           {"win.open-file", on_open},     {"win.open-sample", on_open_sample},
        {"win.reload", on_reload},       {"win.cancel", on_cancel},      {"win.close-trace", on_close_trace},
        {"win.find", on_find},           {"win.find-next", on_find},     {"win.find-previous", on_find},
        {"win.add-analysis", on_open},   {"win.analyses", on_authoring}, {"win.save-analysis", on_authoring},
        {"win.shortcuts", on_shortcuts}, {"win.symbols", on_symbols},
    };
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_window_dispose;
    GTK_WINDOW_CLASS(class)->close_request = weft_window_close_request;
    g_type_ensure(WEFT_TYPE_FINDER);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/window.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, tools);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, finder);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, page);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, main_menu);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, sidebar_toggle);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, paned);
    gtk_widget_class_bind_template_callback(widget_class, focus_page);
    gtk_widget_class_install_action(widget_class, "win.open-live", NULL, on_open_live);
    gtk_widget_class_install_action(widget_class, "win.compare", NULL, on_compare);
    gtk_widget_class_install_action(widget_class, "win.palette", NULL, on_palette);
    gtk_widget_class_install_action(widget_class, "win.open-paths", "aay", on_open_paths);
    gtk_widget_class_install_action(widget_class, "win.record", NULL, on_record);
    gtk_widget_class_install_action(widget_class, "win.record-for", "s", on_record);
    gtk_widget_class_install_action(widget_class, "win.copy-recording", "s", on_record);
    gtk_widget_class_install_action(widget_class, "win.edit-analysis", "(ayuu)", on_authoring);
    gtk_widget_class_install_action(widget_class, "win.show-analysis", "(ayuu)", on_authoring);
    gtk_widget_class_install_action(widget_class, "win.new-analysis", "s", on_authoring);
    for (guint i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(widget_class, actions[i].name, NULL, actions[i].activate);
    weft_commands_bind(widget_class, WEFT_KEYS_ANYWHERE);
}

static void
choose_size(WeftWindow *self)
{
    GdkRectangle screen = weft_screen_get_size();

    gtk_window_set_default_size(GTK_WINDOW(self), MIN(DEFAULT_WIDTH, screen.width), MIN(DEFAULT_HEIGHT, screen.height));
    if (!weft_screen_is_roomy())
        gtk_window_maximize(GTK_WINDOW(self));
}

static void
weft_window_init(WeftWindow *self)
{
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

    self->jobs = weft_job_queue_new(G_OBJECT(self));
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self->page), GTK_EVENT_CONTROLLER(target));
    choose_size(self);
}

WeftWindow *
weft_window_new(GtkApplication *application, WeftLibrary *library)
{
    WeftWindow *self = g_object_new(WEFT_TYPE_WINDOW, "application", application, NULL);

    gtk_menu_button_set_menu_model(self->main_menu, G_MENU_MODEL(gtk_application_get_menu_by_id(application, "main")));
    return_focus_from(self, self->main_menu);
    weft_warm_up(GTK_WIDGET(self));
    self->library = g_object_ref(library);
    self->studio = weft_studio_new(self->paned, library);
    return self;
}
