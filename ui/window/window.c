#include "window.h"

#include "authoring/studio.h"
#include "commands.h"
#include "finder.h"
#include "job.h"
#include "navigation/command-palette.h"
#include "notice.h"
#include "programs.h"
#include "recents.h"
#include "shortcuts.h"
#include "symbol-dialog.h"
#include "text.h"
#include "view-actions.h"
#include "view-list.h"
#include "welcome.h"
#include "workbench.h"

#include <glib/gi18n.h>

#define DEFAULT_WIDTH 1600
#define DEFAULT_HEIGHT 960

struct _WeftWindow {
    AdwApplicationWindow parent;
    WeftLibrary *library;
    WeftStudio *studio;
    WeftDocument *document;
    WeftViewpoint *viewpoint;
    WeftJobQueue *jobs;
    GtkFileChooserNative *chooser;

    GtkWidget *tools;
    WeftFinder *finder;
    GtkMenuButton *main_menu;
    GtkMenuButton *views;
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
    Remembering *job = g_new(Remembering, 1);

    *job = (Remembering){{&class}, g_strdupv((GStrv)weft_document_get_paths(self->document))};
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
show_page(WeftWindow *self, GtkWidget *page)
{
    GtkWidget *widget = GTK_WIDGET(self);
    g_autoptr(GSimpleActionGroup) actions = self->viewpoint != NULL ? weft_view_actions_new(self->viewpoint) : NULL;

    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    gtk_widget_insert_action_group(widget, "view", G_ACTION_GROUP(actions));
    adw_bin_set_child(self->page, page);
    weft_finder_set_viewpoint(self->finder, self->viewpoint);
    gtk_widget_set_visible(self->tools, self->viewpoint != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->finder), self->viewpoint != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->views), self->viewpoint != NULL);
    gtk_menu_button_set_popover(self->views, self->viewpoint != NULL ? weft_view_list_new(self->document) : NULL);
    return_focus_from(self, self->views);
    gtk_widget_action_set_enabled(widget, "win.find", self->viewpoint != NULL);
    gtk_widget_action_set_enabled(widget, "win.reload", self->document != NULL);
    gtk_widget_action_set_enabled(widget, "win.close-trace", self->document != NULL);
    focus_page(self);
}

static void
on_scene_changed(WeftWindow *self)
{
    if (self->viewpoint != NULL || weft_document_get_scene(self->document) == NULL)
        return;

    g_autofree char *name =
        weft_text_dup_printable(weft_experiment_get_name(weft_document_get_scene(self->document)->experiment));
    g_autofree char *title = g_strdup_printf("%s – Weft", name);

    gtk_window_set_title(GTK_WINDOW(self), title);
    self->viewpoint = weft_viewpoint_new(self->document);
    show_page(self, weft_workbench_new(self->viewpoint));
    remember(self);
}

static void
drop_document(WeftWindow *self)
{
    if (self->document != NULL) {
        g_signal_handlers_disconnect_by_data(self->document, self);
        weft_document_cancel(self->document);
    }
    g_clear_object(&self->viewpoint);
    g_clear_object(&self->document);
}

void
weft_window_set_document(WeftWindow *self, WeftDocument *document)
{
    drop_document(self);
    g_set_object(&self->document, document);
    weft_studio_set_document(self->studio, document);
    gtk_window_set_title(GTK_WINDOW(self), "Weft");
    show_page(self, document != NULL ? weft_notice_new(document) : g_object_new(WEFT_TYPE_WELCOME, NULL));
    if (document != NULL) {
        g_signal_connect_swapped(document, "scene-changed", G_CALLBACK(on_scene_changed), self);
        on_scene_changed(self);
    }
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

    g_autoptr(WeftDocument) document = weft_document_new((const char *const *)traces->pdata, self->library);

    weft_window_set_document(self, document);
}

WeftViewpoint *
weft_window_get_viewpoint(WeftWindow *self)
{
    return self->viewpoint;
}

/* A file with no path is named by its URI, so that the failure says what it was. */
static void
add_file(GStrvBuilder *paths, GFile *file)
{
    g_autofree char *uri = g_file_get_uri(file);

    g_strv_builder_add(paths, g_file_peek_path(file) != NULL ? g_file_peek_path(file) : uri);
}

static gboolean
open_built(WeftWindow *self, GStrvBuilder *builder)
{
    g_auto(GStrv) paths = g_strv_builder_end(builder);

    if (paths[0] != NULL)
        weft_window_open(self, (const char *const *)paths);
    return paths[0] != NULL;
}

static gboolean
on_drop(WeftWindow *self, const GValue *value)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (const GSList *file = g_value_get_boxed(value); file != NULL; file = file->next)
        add_file(paths, file->data);
    return open_built(self, paths);
}

static void
on_chosen(WeftWindow *self, int response)
{
    g_autoptr(GtkFileChooserNative) chooser = g_steal_pointer(&self->chooser);

    if (response != GTK_RESPONSE_ACCEPT)
        return;

    g_autoptr(GListModel) files = gtk_file_chooser_get_files(GTK_FILE_CHOOSER(chooser));
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

    for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
        g_autoptr(GFile) file = g_list_model_get_item(files, i);

        add_file(paths, file);
    }
    open_built(self, paths);
}

static void
on_open(GtkWidget *widget, const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftWindow *self = WEFT_WINDOW(widget);
    gboolean is_for_xml = g_str_equal(name, "win.add-analysis");
    gboolean is_for_files = is_for_xml || g_str_equal(name, "win.open-file");

    if (self->chooser != NULL)
        return;
    self->chooser = gtk_file_chooser_native_new(
        is_for_xml     ? _("Add Analyses")
        : is_for_files ? _("Open Trace Files")
                       : _("Open a Folder of Traces"),
        GTK_WINDOW(self), is_for_files ? GTK_FILE_CHOOSER_ACTION_OPEN : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
        _("_Open"), NULL);
    if (is_for_xml) {
        g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();

        gtk_file_filter_set_name(filter, _("XML files"));
        gtk_file_filter_add_suffix(filter, "xml");
        gtk_file_chooser_add_filter(GTK_FILE_CHOOSER(self->chooser), filter);
    }
    gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(self->chooser), TRUE);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
    g_signal_connect_swapped(self->chooser, "response", G_CALLBACK(on_chosen), self);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

static void
on_open_paths(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    g_auto(GStrv) paths = g_variant_dup_bytestring_array(parameter, NULL);

    if (paths[0] != NULL)
        weft_window_open(WEFT_WINDOW(widget), (const char *const *)paths);
}

static void
on_open_sample(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = weft_programs_dup_sample(&error);

    if (path != NULL) {
        weft_window_open(WEFT_WINDOW(widget), (const char *[]){path, NULL});
        return;
    }

    GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(widget), _("Could Not Open the Sample"), error->message);

    adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
    gtk_window_present(GTK_WINDOW(dialog));
}

static void
on_reload(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_window_open(WEFT_WINDOW(widget), weft_document_get_paths(WEFT_WINDOW(widget)->document));
}

static void
on_cancel(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    if (WEFT_WINDOW(widget)->document != NULL)
        weft_document_cancel(WEFT_WINDOW(widget)->document);
}

static void
on_close_trace(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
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
on_palette(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_command_palette_show(widget, WEFT_WINDOW(widget)->viewpoint);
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
on_authoring(GtkWidget *widget, const char *name, GVariant *parameter)
{
    weft_studio_activate(WEFT_WINDOW(widget)->studio, name, parameter);
}

static gboolean
weft_window_close_request(GtkWindow *window)
{
    return !weft_studio_release(WEFT_WINDOW(window)->studio) ||
           GTK_WINDOW_CLASS(weft_window_parent_class)->close_request(window);
}

static void
weft_window_dispose(GObject *object)
{
    WeftWindow *self = WEFT_WINDOW(object);

    drop_document(self);
    g_clear_object(&self->chooser);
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
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, views);
    gtk_widget_class_bind_template_child(widget_class, WeftWindow, paned);
    gtk_widget_class_bind_template_callback(widget_class, focus_page);
    gtk_widget_class_install_action(widget_class, "win.palette", NULL, on_palette);
    gtk_widget_class_install_action(widget_class, "win.open-paths", "aay", on_open_paths);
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
    GListModel *monitors = gdk_display_get_monitors(gtk_widget_get_display(GTK_WIDGET(self)));
    g_autoptr(GdkMonitor) monitor = g_list_model_get_item(monitors, 0);
    GdkRectangle screen = {.width = G_MAXINT, .height = G_MAXINT};

    if (monitor != NULL)
        gdk_monitor_get_geometry(monitor, &screen);
    gtk_window_set_default_size(GTK_WINDOW(self), MIN(DEFAULT_WIDTH, screen.width), MIN(DEFAULT_HEIGHT, screen.height));
    if (screen.width <= DEFAULT_WIDTH || screen.height <= DEFAULT_HEIGHT)
        gtk_window_maximize(GTK_WINDOW(self));
}

static void
weft_window_init(WeftWindow *self)
{
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

    self->jobs = weft_job_queue_new(G_OBJECT(self));
    gtk_widget_init_template(GTK_WIDGET(self));
    return_focus_from(self, self->main_menu);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self->page), GTK_EVENT_CONTROLLER(target));
    choose_size(self);
}

WeftWindow *
weft_window_new(GtkApplication *application, WeftLibrary *library)
{
    WeftWindow *self = g_object_new(WEFT_TYPE_WINDOW, "application", application, NULL);

    self->library = g_object_ref(library);
    self->studio = weft_studio_new(self->paned, library);
    return self;
}
