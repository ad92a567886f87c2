#include "log-dialog.h"

#include "adjustment.h"
#include "chooser.h"
#include "log-settings.h"
#include "text.h"
#include "workspace-logs.h"

#include <glib/gi18n.h>

/* Each is a box with an entry, whose id in the template is its key. */
static const char *const chosen_keys[] = {WEFT_LOG_TIME_COLUMN, WEFT_LOG_NAME_COLUMN, WEFT_LOG_THREAD_COLUMN,
                                          WEFT_LOG_TIME_FORMAT};

struct _WeftLogDialog {
    AdwWindow parent;
    char *path;
    char *parser; /* or NULL */

    AdwWindowTitle *title;
    GtkLabel *complaint;
    GtkSpinner *spinner;
    GtkComboBox *clock;
    GtkEditable *pattern;
    AdwActionRow *parser_row;
    GtkWidget *clear_parser;
};

G_DEFINE_FINAL_TYPE(WeftLogDialog, weft_log_dialog, ADW_TYPE_WINDOW)

gboolean
weft_trace_is_log(const WeftTrace *trace)
{
    return weft_store_get_environment(trace->store, WEFT_LOG_COLUMNS) != NULL;
}

static GtkComboBoxText *
get_box(WeftLogDialog *self, const char *key)
{
    return GTK_COMBO_BOX_TEXT(gtk_widget_get_template_child(GTK_WIDGET(self), WEFT_TYPE_LOG_DIALOG, key));
}

static GtkEditable *
get_entry(WeftLogDialog *self, const char *key)
{
    return GTK_EDITABLE(gtk_combo_box_get_child(GTK_COMBO_BOX(get_box(self, key))));
}

static void
set_parser(WeftLogDialog *self, const char *path)
{
    g_autofree char *name = path != NULL ? g_filename_display_basename(path) : NULL;
    g_autofree char *markup = g_markup_escape_text(name != NULL ? name : _("None, or one beside the log"), -1);

    g_free(self->parser);
    self->parser = g_strdup(path);
    adw_action_row_set_subtitle(self->parser_row, markup);
    gtk_widget_set_visible(self->clear_parser, path != NULL);
}

static void
on_choose_parser(GtkWidget *self, G_GNUC_UNUSED const char *action, G_GNUC_UNUSED GVariant *parameter)
{
    weft_chooser_show(self, &(WeftChoice){_("Choose a Custom Parser"), GTK_FILE_CHOOSER_ACTION_OPEN, "log.set-parser",
                                          FALSE, "xml", _("XML Files")});
}

static void
on_set_parser(GtkWidget *self, G_GNUC_UNUSED const char *action, GVariant *parameter)
{
    g_auto(GStrv) paths = g_variant_dup_bytestring_array(parameter, NULL);

    set_parser(WEFT_LOG_DIALOG(self), paths[0]);
}

static GStrv
put(GStrv settings, const char *key, const char *value)
{
    return value != NULL && *value != '\0' ? g_environ_setenv(settings, key, value, TRUE) : settings;
}

static void
on_apply(GtkWidget *widget, G_GNUC_UNUSED const char *action, G_GNUC_UNUSED GVariant *parameter)
{
    WeftLogDialog *self = WEFT_LOG_DIALOG(widget);
    g_auto(GStrv) settings = g_new0(char *, 1);

    for (gsize i = 0; i < G_N_ELEMENTS(chosen_keys); i++)
        settings = put(settings, chosen_keys[i], gtk_editable_get_text(get_entry(self, chosen_keys[i])));
    settings = put(settings, WEFT_LOG_TIME_CLOCK, gtk_combo_box_get_active_id(self->clock));
    settings = put(settings, WEFT_LOG_PATTERN, gtk_editable_get_text(self->pattern));
    settings = put(settings, WEFT_LOG_PARSER, self->parser);
    gtk_spinner_start(self->spinner);
    gtk_widget_activate_action(GTK_WIDGET(gtk_window_get_transient_for(GTK_WINDOW(self))), "workspace.set-log",
                               "(^ay^aay)", self->path, settings);
}

static void
complain(WeftLogDialog *self, const char *message)
{
    const char *own = g_str_has_prefix(message, self->path) ? message + strlen(self->path) : "";
    g_autofree char *text = weft_text_dup_printable(g_str_has_prefix(own, ": ") ? own + 2 : message);

    gtk_label_set_text(self->complaint, text);
    gtk_widget_show(GTK_WIDGET(self->complaint));
    gtk_spinner_stop(self->spinner);
}

static const WeftStore *
find_store(WeftLogDialog *self, WeftDocument *document)
{
    const WeftScene *scene = weft_document_get_scene(document);

    for (guint i = 0; scene != NULL && i < weft_experiment_get_n_traces(scene->experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(scene->experiment, i);

        if (weft_path_get_below(trace->path, self->path) != NULL)
            return trace->store;
    }
    return NULL;
}

/* The error, or else the first warning that names the log; or NULL. */
static const char *
find_trouble(WeftLogDialog *self, WeftDocument *document)
{
    const WeftScene *scene = weft_document_get_scene(document);
    g_autofree char *name = g_path_get_basename(self->path);

    if (weft_document_get_error(document) != NULL)
        return weft_document_get_error(document)->message;
    for (const char *const *each = scene != NULL ? weft_experiment_get_warnings(scene->experiment) : NULL;
         each != NULL && *each != NULL; each++) {
        if (strstr(*each, name) != NULL)
            return *each;
    }
    return NULL;
}

gboolean
weft_log_dialog_show_failure(WeftLogDialog *self, WeftDocument *next)
{
    const char *trouble =
        !weft_document_is_loading(next) && find_store(self, next) == NULL ? find_trouble(self, next) : NULL;

    if (trouble != NULL)
        complain(self, trouble);
    return trouble != NULL;
}

static void
show_guess(GtkEditable *entry, const char *guess)
{
    g_autofree char *printable = weft_text_dup_printable(guess != NULL ? guess : WEFT_LOG_NO_COLUMN);
    g_autofree char *text = g_strdup_printf(_("Automatic: %s"), printable);

    gtk_entry_set_placeholder_text(GTK_ENTRY(entry), text);
}

static void
offer_columns(WeftLogDialog *self, const WeftStore *store, const char *const *settings)
{
    const char *all = weft_store_get_environment(store, WEFT_LOG_COLUMNS);
    g_autofree char *printable = weft_text_dup_printable(all != NULL ? all : "");
    g_auto(GStrv) columns = g_strsplit(printable, ", ", -1);
    const char *pattern = weft_store_get_environment(store, WEFT_LOG_PATTERN);

    for (gsize i = 0; i < G_N_ELEMENTS(chosen_keys); i++) {
        const char *key = chosen_keys[i];

        if (weft_log_settings_get(settings, key) == NULL)
            show_guess(get_entry(self, key), weft_store_get_environment(store, key));
        for (guint k = 0; !g_str_equal(key, WEFT_LOG_TIME_FORMAT) && columns[k] != NULL; k++)
            gtk_combo_box_text_insert_text(get_box(self, key), (int)k, columns[k]);
    }

    /* One that was guessed is the best start for one's own. */
    if (pattern != NULL && g_utf8_validate(pattern, -1, NULL))
        gtk_editable_set_text(self->pattern, pattern);
}

static void
show_settings(WeftLogDialog *self, const char *const *settings)
{
    const char *clock = weft_log_settings_get(settings, WEFT_LOG_TIME_CLOCK);
    const char *pattern = weft_log_settings_get(settings, WEFT_LOG_PATTERN);

    for (gsize i = 0; i < G_N_ELEMENTS(chosen_keys); i++) {
        const char *value = weft_log_settings_get(settings, chosen_keys[i]);
        GtkEditable *entry = get_entry(self, chosen_keys[i]);

        gtk_editable_set_text(entry, value != NULL ? value : "");
        g_object_set(entry, "placeholder-text", _("Automatic"), "activates-default", TRUE, NULL);
        if (!g_str_equal(chosen_keys[i], WEFT_LOG_TIME_FORMAT))
            gtk_combo_box_text_append_text(get_box(self, chosen_keys[i]), WEFT_LOG_NO_COLUMN);
    }
    gtk_combo_box_set_active_id(self->clock, clock != NULL ? clock : "");
    gtk_editable_set_text(self->pattern, pattern != NULL ? pattern : "");
    set_parser(self, weft_log_settings_get(settings, WEFT_LOG_PARSER));
}

static void
weft_log_dialog_finalize(GObject *object)
{
    g_free(WEFT_LOG_DIALOG(object)->path);
    g_free(WEFT_LOG_DIALOG(object)->parser);
    G_OBJECT_CLASS(weft_log_dialog_parent_class)->finalize(object);
}

static void
weft_log_dialog_class_init(WeftLogDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_log_dialog_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/workspace/log-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftLogDialog, title);
    gtk_widget_class_bind_template_child(widget_class, WeftLogDialog, complaint);
    gtk_widget_class_bind_template_child(widget_class, WeftLogDialog, spinner);
    gtk_widget_class_bind_template_child(widget_class, WeftLogDialog, clock);
    gtk_widget_class_bind_template_child(widget_class, WeftLogDialog, pattern);
    gtk_widget_class_bind_template_child(widget_class, WeftLogDialog, parser_row);
    gtk_widget_class_bind_template_child(widget_class, WeftLogDialog, clear_parser);
    for (gsize i = 0; i < G_N_ELEMENTS(chosen_keys); i++)
        gtk_widget_class_bind_template_child_full(widget_class, chosen_keys[i], FALSE, 0);
    gtk_widget_class_install_action(widget_class, "log.apply", NULL, on_apply);
    gtk_widget_class_install_action(widget_class, "log.choose-parser", NULL, on_choose_parser);
    gtk_widget_class_install_action(widget_class, "log.set-parser", "aay", on_set_parser);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
weft_log_dialog_init(WeftLogDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

WeftLogDialog *
weft_log_dialog_new(GtkWindow *parent, WeftDocument *document, const char *path)
{
    WeftLogDialog *self = g_object_new(WEFT_TYPE_LOG_DIALOG, "transient-for", parent, NULL);
    g_auto(GStrv) settings =
        weft_workspace_dup_log(weft_keeper_get_workspace(weft_document_get_keeper(document)), path);
    g_autofree char *name = g_filename_display_basename(path);

    self->path = g_strdup(path);
    adw_window_title_set_subtitle(self->title, name);
    show_settings(self, (const char *const *)settings);
    if (find_store(self, document) != NULL)
        offer_columns(self, find_store(self, document), (const char *const *)settings);
    if (find_trouble(self, document) != NULL)
        complain(self, find_trouble(self, document));
    return self;
}
