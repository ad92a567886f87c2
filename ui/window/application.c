#include "application.h"

#include "access/narrator.h"
#include "config.h"
#include "job.h"
#include "toolkit.h"
#include "weft-resources.h"
#include "widgets.h"
#include "window.h"

#include <glib/gi18n.h>
#include <gtksourceview/gtksource.h>

#define XML_OPTION "--xml="
#define SYMBOLS_OPTION "--symbols="
#define SYSROOT_OPTION "--sysroot="
#define ANY_TRACE_OPTION "--any-trace"

struct _WeftApplication {
    AdwApplication parent;
    WeftLibrary *library; /* these two until a window takes them */
    WeftDocument *document;
};

G_DEFINE_FINAL_TYPE(WeftApplication, weft_application, ADW_TYPE_APPLICATION)

static void
on_style(GSimpleAction *action, GVariant *value, G_GNUC_UNUSED gpointer data)
{
    const char *style = g_variant_get_string(value, NULL);

    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       g_str_equal(style, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                       : g_str_equal(style, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                     : ADW_COLOR_SCHEME_DEFAULT);
    g_simple_action_set_state(action, value);
}

static void
on_about(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    weft_dialog_present(g_object_new(ADW_TYPE_ABOUT_WINDOW, "transient-for", gtk_application_get_active_window(data),
                                     "application-name", "Weft", "application-icon", WEFT_APP_ID, "version",
                                     WEFT_VERSION, "license-type", GTK_LICENSE_MIT_X11, "comments",
                                     _("See what every thread and CPU was doing"), NULL));
}

static void
on_new_window(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    g_autoptr(WeftLibrary) library = weft_library_new(NULL, FALSE);
    WeftWindow *window = weft_window_new(data, library);

    weft_window_set_document(window, NULL);
    weft_dialog_present(GTK_WINDOW(window));
}

static void
on_quit(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter, gpointer data)
{
    g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(data));

    /* One with unsaved text asks first. */
    for (const GList *window = windows; window != NULL; window = window->next)
        gtk_window_close(window->data);
}

static void
weft_application_startup(GApplication *application)
{
    static const GActionEntry actions[] = {
        {"style", NULL, "s", "'system'", on_style},
        {"findings-on-opening", NULL, NULL, "true"},
        {"about", on_about},
        {"new-window", on_new_window},
        {"quit", on_quit},
    };

    G_APPLICATION_CLASS(weft_application_parent_class)->startup(application);
    gtk_source_init(); /* it adds icons, and later that would have GTK read its whole theme again */
    weft_toolkit_mend();
    weft_name_icon_buttons();
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions), application);
    gtk_application_set_accels_for_action(GTK_APPLICATION(application), "app.quit",
                                          (const char *[]){"<Control>q", NULL});
}

static void
weft_application_activate(GApplication *application)
{
    WeftApplication *self = WEFT_APPLICATION(application);
    g_autoptr(WeftLibrary) library =
        self->library != NULL ? g_steal_pointer(&self->library) : weft_library_new(NULL, FALSE);
    g_autoptr(WeftDocument) document = g_steal_pointer(&self->document);
    WeftWindow *window = weft_window_new(GTK_APPLICATION(application), library);

    weft_window_set_document(window, document);
    gtk_window_present(GTK_WINDOW(window));
}

/* A load that was cancelled still has to end its child. */
static void
weft_application_shutdown(GApplication *application)
{
    while (weft_jobs_are_running())
        g_main_context_iteration(NULL, TRUE);
    G_APPLICATION_CLASS(weft_application_parent_class)->shutdown(application);
}

static void
weft_application_finalize(GObject *object)
{
    g_clear_object(&WEFT_APPLICATION(object)->document);
    g_clear_object(&WEFT_APPLICATION(object)->library);
    G_OBJECT_CLASS(weft_application_parent_class)->finalize(object);
}

static void
weft_application_class_init(WeftApplicationClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_application_finalize;
    G_APPLICATION_CLASS(class)->startup = weft_application_startup;
    G_APPLICATION_CLASS(class)->activate = weft_application_activate;
    G_APPLICATION_CLASS(class)->shutdown = weft_application_shutdown;
    weft_register_resource();
}

static void
weft_application_init(G_GNUC_UNUSED WeftApplication *self)
{
}

static gboolean
is_about_symbols(const char *word)
{
    return g_str_has_prefix(word, SYMBOLS_OPTION) || g_str_has_prefix(word, SYSROOT_OPTION);
}

/* Backwards, since a path goes before those that are there. */
static void
choose_symbols(WeftSymbolChoices *choices, const char *const *arguments)
{
    for (guint i = g_strv_length((GStrv)arguments); i-- > 0;) {
        if (g_str_has_prefix(arguments[i], SYMBOLS_OPTION))
            weft_symbol_choices_add(choices, arguments[i] + strlen(SYMBOLS_OPTION));
        else if (g_str_has_prefix(arguments[i], SYSROOT_OPTION))
            weft_symbol_choices_set_sysroot(choices, arguments[i] + strlen(SYSROOT_OPTION));
    }
}

void
weft_application_prepare(WeftApplication *self, const char *const *arguments)
{
    g_autoptr(GPtrArray) traces = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(1, g_free, TRUE);

    for (const char *const *word = arguments; *word != NULL; word++) {
        if (is_about_symbols(*word))
            continue;
        if (g_str_has_prefix(*word, XML_OPTION))
            g_ptr_array_add(files, g_canonicalize_filename(*word + strlen(XML_OPTION), NULL));
        else if (weft_path_is_xml(*word))
            g_ptr_array_add(files, g_canonicalize_filename(*word, NULL));
        else if (!g_str_equal(*word, ANY_TRACE_OPTION))
            g_ptr_array_add(traces, (gpointer)*word);
    }
    g_clear_object(&self->document);
    g_clear_object(&self->library);
    self->library = weft_library_new((const char *const *)files->pdata, g_strv_contains(arguments, ANY_TRACE_OPTION));
    choose_symbols(weft_library_get_symbols(self->library), arguments);
    if (traces->len > 0)
        self->document = weft_document_new((const char *const *)traces->pdata, self->library);
}

WeftApplication *
weft_application_new(const char *const *arguments)
{
    WeftApplication *self =
        g_object_new(WEFT_TYPE_APPLICATION, "application-id", WEFT_APP_ID, "flags", G_APPLICATION_NON_UNIQUE, NULL);

    weft_application_prepare(self, arguments);
    return self;
}
