#include "record-dialog.h"

#include "chooser.h"
#include "kept-filters.h"
#include "profiles.h"
#include "record-plan.h"
#include "record-run.h"
#include "text.h"
#include "tracer-trouble.h"
#include "widgets.h"
#include "xml-catalog.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define TICK_MS 250

#define WEFT_TYPE_RECORD_DIALOG (weft_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(WeftRecordDialog, weft_record_dialog, WEFT, RECORD_DIALOG, AdwWindow)

struct _WeftRecordDialog {
    AdwWindow parent;
    WeftCatalog *catalog;
    const WeftOutput *wanted; /* comes before the profiles; or NULL */
    WeftRecordRun *run;       /* the last one, until the form changes */
    guint tick_source;

    GtkWidget *form;
    AdwComboRow *profile, *buffer;
    GtkEditable *command, *filter, *folder;
    GtkWidget *as_root_row;
    GtkSwitch *as_root;
    GtkLabel *messages, *heading, *text;
    GtkSpinner *spinner;
    GtkWidget *copy, *record, *stop, *open;
};

G_DEFINE_FINAL_TYPE(WeftRecordDialog, weft_record_dialog, ADW_TYPE_WINDOW)

/* NULL for the wanted output. */
static const WeftProfile *
get_profile(const WeftRecordDialog *self)
{
    guint chosen = adw_combo_row_get_selected(self->profile);

    return self->wanted == NULL ? &weft_profiles[chosen] : chosen > 0 ? &weft_profiles[chosen - 1] : NULL;
}

static const char *
get_profile_name(const WeftRecordDialog *self)
{
    return get_profile(self) != NULL ? get_profile(self)->name : self->wanted->id;
}

/* The choices are automatic, 16 MiB, and then four times as much each. */
static guint64
get_buffer_bytes(const WeftRecordDialog *self)
{
    guint chosen = adw_combo_row_get_selected(self->buffer);

    return chosen > 0 ? G_GUINT64_CONSTANT(4) << (20 + 2 * chosen) : 0;
}

/* A shell would be recorded too, so there is one only where the text asks for it. */
static GStrv
dup_command(const WeftRecordDialog *self)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(self->command)));
    GStrv words = NULL;

    if (*text == '\0')
        return g_new0(char *, 1);
    if (strpbrk(text, "|&;<>()$`*?[~") == NULL && text[strcspn(text, "= ")] != '=' &&
        g_shell_parse_argv(text, NULL, &words, NULL))
        return words;
    return g_strdupv((GStrv)(const char *[]){"sh", "-c", text, NULL});
}

static char *
dup_folder(const WeftRecordDialog *self)
{
    const char *text = gtk_editable_get_text(self->folder);

    if (g_str_has_prefix(text, "~/"))
        return g_build_filename(g_get_home_dir(), text + 2, NULL);
    return g_canonicalize_filename(text, NULL);
}

/* A message of the command line begins in lower case, after "weft: ". */
static void
show_messages(WeftRecordDialog *self, const char *text, gboolean is_error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line != NULL; line++) {
        if (g_ascii_islower(**line) && (*line)[strspn(*line, G_CSET_a_2_z)] == ' ' &&
            !g_str_has_prefix(*line, "ftrace"))
            **line = g_ascii_toupper(**line);
    }

    g_autofree char *sentences = g_strjoinv("\n", lines);

    gtk_label_set_text(self->messages, sentences);
    gtk_widget_set_css_classes(GTK_WIDGET(self->messages), (const char *[]){is_error ? "error" : "warning", NULL});
    gtk_widget_set_visible(GTK_WIDGET(self->messages), *text != '\0');
}

static void
show_button(WeftRecordDialog *self, GtkWidget *button)
{
    GtkWidget *buttons[] = {self->record, self->stop, self->open};
    gboolean is_new = !gtk_widget_get_visible(button);

    for (guint i = 0; i < G_N_ELEMENTS(buttons); i++)
        gtk_widget_set_visible(buttons[i], buttons[i] == button);
    gtk_widget_set_sensitive(self->form, button != self->stop);
    gtk_spinner_set_spinning(self->spinner, button == self->stop);
    gtk_widget_set_visible(GTK_WIDGET(self->spinner), button == self->stop);
    gtk_widget_set_visible(self->copy, button == self->record);
    if (is_new && gtk_window_get_focus(GTK_WINDOW(self)) == NULL)
        gtk_widget_grab_focus(button);
}

/* Marks the row if its text is wrong, and says so in @error, which shows further down. */
static WeftFilter *
read_filter(WeftRecordDialog *self, GError **error)
{
    const char *typed = gtk_editable_get_text(self->filter);
    g_autofree char *text = *typed == '@' ? weft_kept_filters_dup_text(typed + 1, error) : g_strdup(typed);
    WeftFilterSpan place = {0};
    WeftFilter *filter = text != NULL ? weft_filter_new(text, (WeftRange){0}, &place, error) : NULL;

    if (filter != NULL) {
        gtk_widget_remove_css_class(GTK_WIDGET(self->filter), "error");
        return filter;
    }
    gtk_widget_add_css_class(GTK_WIDGET(self->filter), "error");
    if (*typed == '@')
        g_prefix_error(error, _("Filter: "));
    else
        g_prefix_error(error, _("Filter, at character %ld: "), g_utf8_strlen(text, (gssize)place.start) + 1);
    return NULL;
}

static WeftRecordPlan *
show_plan(WeftRecordDialog *self, GError **error)
{
    g_autoptr(WeftFilter) filter = read_filter(self, error);
    g_autoptr(WeftEventSet) events =
        filter != NULL ? weft_event_set_new(self->catalog, (const char *[]){get_profile_name(self), NULL}, error)
                       : NULL;
    g_autofree char *folder = dup_folder(self);
    g_auto(GStrv) command = dup_command(self);
    WeftRecordRequest request = {events, filter, .folder = folder, .command = (const char *const *)command,
                                 .buffer_bytes = get_buffer_bytes(self)};
    WeftRecordPlan *plan = events != NULL ? weft_record_plan_new(&request, error) : NULL;
    g_autofree char *commands = plan != NULL ? g_strchomp(weft_record_plan_dup_text(plan, &request)) : NULL;

    gtk_label_set_text(self->text, commands != NULL ? commands : "");
    return plan;
}

static void
update_form(WeftRecordDialog *self)
{
    if (self->catalog == NULL)
        return;

    g_autoptr(GError) error = NULL;
    g_autoptr(WeftRecordPlan) plan = show_plan(self, &error);
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autofree char *pkexec = geteuid() != 0 ? g_find_program_in_path("pkexec") : NULL;
    g_autofree char *about = weft_text_dup_printable(
        _(get_profile(self) != NULL ? get_profile(self)->description : self->wanted->description));
    g_autofree char *markup = g_markup_escape_text(about, -1);

    g_clear_object(&self->run);
    if (error != NULL)
        weft_text_append_printable(notes, error->message);
    for (guint i = 0; plan != NULL && i < plan->notes->len; i++)
        weft_text_append_printable(g_string_append(notes, i > 0 ? "\n" : ""), plan->notes->pdata[i]);
    show_messages(self, notes->str, error != NULL);
    adw_action_row_set_subtitle(ADW_ACTION_ROW(self->profile), markup);
    gtk_label_set_text(self->heading, _("Commands"));
    if (plan != NULL)
        gtk_widget_set_visible(self->as_root_row, pkexec != NULL && plan->kernel_tracer != WEFT_TRACER_ANY);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "dialog.copy", plan != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "dialog.record",
                                  plan != NULL && *gtk_editable_get_text(self->folder) != '\0');
    show_button(self, self->record);
}

static void
on_open(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    g_autofree char *folder = dup_folder(WEFT_RECORD_DIALOG(widget));
    GtkWindow *window = gtk_window_get_transient_for(GTK_WINDOW(widget));

    gtk_window_destroy(GTK_WINDOW(widget));
    gtk_widget_activate_action(GTK_WIDGET(window), "win.open-paths", "^aay", (const char *[]){folder, NULL});
}

static char *
dup_heading(const WeftRecordState *state)
{
    gint64 seconds = (g_get_monotonic_time() - state->start_us) / G_TIME_SPAN_SECOND;

    if (state->phase == WEFT_RECORD_RECORDING)
        return g_strdup_printf(_("Recording for %d:%02d"), (int)(seconds / 60), (int)(seconds % 60));
    return g_strdup(state->phase == WEFT_RECORD_STARTING    ? _("Starting the Tracer…")
                    : state->phase == WEFT_RECORD_FINISHING ? _("Finishing…")
                                                            : _("Recorded"));
}

static void
follow_run(WeftRecordDialog *self)
{
    g_autoptr(WeftRecordRun) run = g_object_ref(self->run);
    const WeftRecordState *state = weft_record_run_get_state(run);
    g_autofree char *heading = dup_heading(state);

    if (state->phase >= WEFT_RECORD_DONE)
        g_clear_handle_id(&self->tick_source, g_source_remove);
    if (state->phase == WEFT_RECORD_DONE && state->messages->len == 0) {
        on_open(GTK_WIDGET(self), NULL, NULL);
        return;
    }
    if (state->phase == WEFT_RECORD_FAILED) {
        update_form(self);
    } else {
        gtk_label_set_text(self->heading, heading);
        gtk_label_set_text(self->text, state->output->str);
        show_button(self, state->phase == WEFT_RECORD_DONE ? self->open : self->stop);
    }
    show_messages(self, state->messages->str, state->phase == WEFT_RECORD_FAILED);
}

static gboolean
on_tick(gpointer self)
{
    GtkWidget *scroller = gtk_widget_get_ancestor(GTK_WIDGET(WEFT_RECORD_DIALOG(self)->text), GTK_TYPE_SCROLLED_WINDOW);

    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(scroller)), G_MAXINT);
    follow_run(self);
    return G_SOURCE_CONTINUE;
}

static GStrv
dup_arguments(const WeftRecordDialog *self)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const char *file = get_profile(self) == NULL ? weft_xml_output_get_file_name(self->wanted) : NULL;
    g_autofree char *folder = dup_folder(self);
    g_autofree char *buffer = g_strdup_printf("--buffer=%" G_GUINT64_FORMAT, get_buffer_bytes(self));
    g_auto(GStrv) command = dup_command(self);

    g_strv_builder_add_many(builder, "--profile", get_profile_name(self), "--filter",
                            gtk_editable_get_text(self->filter), "-o", folder, NULL);
    if (get_buffer_bytes(self) > 0)
        g_strv_builder_add(builder, buffer);
    if (file != NULL)
        g_strv_builder_add_many(builder, "--xml", file, NULL);
    if (gtk_widget_get_visible(self->as_root_row) && gtk_switch_get_active(self->as_root))
        g_strv_builder_add(builder, "--pkexec");
    g_strv_builder_add(builder, "--");
    g_strv_builder_addv(builder, (const char **)command);
    return g_strv_builder_end(builder);
}

static void
on_record(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftRecordDialog *self = WEFT_RECORD_DIALOG(widget);
    g_auto(GStrv) arguments = dup_arguments(self);
    g_autoptr(GError) error = NULL;

    if (self->run != NULL)
        return;
    self->run = weft_record_run_new((const char *const *)arguments, &error);
    if (self->run == NULL) {
        g_autofree char *message = weft_text_dup_printable(error->message);

        show_messages(self, message, TRUE);
        return;
    }
    g_signal_connect_object(self->run, "changed", G_CALLBACK(follow_run), self, G_CONNECT_SWAPPED);
    self->tick_source = g_timeout_add(TICK_MS, on_tick, self);
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    follow_run(self);
}

static void
on_stop(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    if (WEFT_RECORD_DIALOG(widget)->run != NULL)
        weft_record_run_stop(WEFT_RECORD_DIALOG(widget)->run);
}

static void
on_copy(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    g_autofree char *text = g_strconcat(gtk_label_get_text(WEFT_RECORD_DIALOG(widget)->text), "\n", NULL);

    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    gtk_label_set_text(WEFT_RECORD_DIALOG(widget)->heading, _("Commands, Copied"));
}

static void
suggest_folder(WeftRecordDialog *self, const char *parent)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *name = g_date_time_format(now, "weft-%Y%m%d-%H%M%S");
    g_autofree char *path = g_build_filename(parent, name, NULL);
    g_autofree char *text = g_utf8_make_valid(path, -1);

    gtk_editable_set_text(self->folder, text);
}

static void
on_browse(GtkWidget *widget, const char *name, GVariant *parameter)
{
    g_autofree const char **paths = parameter != NULL ? g_variant_get_bytestring_array(parameter, NULL) : NULL;

    if (g_str_equal(name, "dialog.browse"))
        weft_chooser_show(widget, &(WeftChoice){_("Where to Keep the Trace"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                                                "dialog.keep-in"});
    else if (paths != NULL)
        suggest_folder(WEFT_RECORD_DIALOG(widget), paths[0]);
}

static void
on_enter(WeftRecordDialog *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), self->run == NULL ? "dialog.record" : "dialog.open", NULL);
}

static void
weft_record_dialog_unrealize(GtkWidget *widget)
{
    WeftRecordDialog *self = WEFT_RECORD_DIALOG(widget);

    g_clear_handle_id(&self->tick_source, g_source_remove);
    g_clear_object(&self->run);
    g_clear_pointer(&self->catalog, weft_catalog_unref);
    GTK_WIDGET_CLASS(weft_record_dialog_parent_class)->unrealize(widget);
}

static void
weft_record_dialog_class_init(WeftRecordDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    widget_class->unrealize = weft_record_dialog_unrealize;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/record/record-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, form);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, profile);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, buffer);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, command);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, filter);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, folder);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, as_root_row);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, as_root);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, messages);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, heading);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, text);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, spinner);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, copy);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, record);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, stop);
    gtk_widget_class_bind_template_child(widget_class, WeftRecordDialog, open);
    gtk_widget_class_bind_template_callback(widget_class, update_form);
    gtk_widget_class_bind_template_callback(widget_class, on_enter);
    gtk_widget_class_install_action(widget_class, "dialog.record", NULL, on_record);
    gtk_widget_class_install_action(widget_class, "dialog.stop", NULL, on_stop);
    gtk_widget_class_install_action(widget_class, "dialog.open", NULL, on_open);
    gtk_widget_class_install_action(widget_class, "dialog.copy", NULL, on_copy);
    gtk_widget_class_install_action(widget_class, "dialog.browse", NULL, on_browse);
    gtk_widget_class_install_action(widget_class, "dialog.keep-in", "aay", on_browse);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
weft_record_dialog_init(WeftRecordDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    suggest_folder(self, "~/lttng-traces");
}

void
weft_record_dialog_present(GtkWindow *window, WeftCatalog *catalog, const WeftOutput *wanted)
{
    WeftRecordDialog *self = g_object_new(WEFT_TYPE_RECORD_DIALOG, "transient-for", window, NULL);
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);

    if (wanted != NULL)
        gtk_string_list_take(titles, weft_text_dup_printable(_(wanted->title)));
    for (const WeftProfile *profile = weft_profiles; profile->name != NULL; profile++)
        gtk_string_list_append(titles, _(profile->title));
    adw_combo_row_set_model(self->profile, G_LIST_MODEL(titles));
    gtk_switch_set_active(self->as_root, !weft_lttng_root_daemon_is_open());
    self->wanted = wanted;
    self->catalog = weft_catalog_ref(catalog);
    update_form(self);
    weft_dialog_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->command));
}

gboolean
weft_record_copy_commands(GtkWidget *widget, const WeftCatalog *catalog, const char *profile)
{
    g_autoptr(WeftEventSet) events = weft_event_set_new(catalog, (const char *[]){profile, NULL}, NULL);
    WeftRecordRequest request = {events};
    g_autoptr(WeftRecordPlan) plan = events != NULL ? weft_record_plan_new(&request, NULL) : NULL;
    g_autofree char *text = plan != NULL ? weft_record_plan_dup_text(plan, &request) : NULL;

    if (text != NULL)
        gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    return text != NULL;
}
