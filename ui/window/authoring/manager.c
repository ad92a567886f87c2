#include "manager.h"

#include "edition.h"
#include "templates.h"
#include "text.h"

#include <glib/gi18n.h>

struct _WeftManager {
    AdwWindow parent;
    WeftLibrary *library;
    GPtrArray *rows;

    GtkMenuButton *new_button;
    GtkLabel *trouble;
    AdwPreferencesGroup *own;
    AdwPreferencesGroup *shipped;
};

G_DEFINE_FINAL_TYPE(WeftManager, weft_manager, ADW_TYPE_WINDOW)

static void
add_label(GString *text, const char *label)
{
    g_autofree char *part = g_strconcat(", ", label, ", ", NULL);
    g_autofree char *all = g_strconcat(", ", text->str, ", ", NULL);

    if (strstr(all, part) == NULL)
        g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", label);
}

/* The names of its views, or with none those of its analyses. */
static char *
dup_contents(const WeftXmlFile *file)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint n_views, n_analyses;
    const WeftXmlView *views = weft_xml_file_get_views(file, &n_views);
    const WeftXmlAnalysis *analyses = weft_xml_file_get_analyses(file, &n_analyses);

    for (guint i = 0; i < n_views; i++)
        add_label(text, views[i].label);
    for (guint i = 0; i < n_analyses && n_views == 0; i++)
        add_label(text, analyses[i].label);
    return weft_text_dup_printable(text->str);
}

static char *
dup_subtitle(const WeftXmlSource *source, const WeftXmlDiagnostic *error)
{
    g_autofree char *folder = g_path_get_dirname(source->path);
    g_autofree char *place = weft_text_dup_printable(folder);
    g_autofree char *about = error != NULL ? weft_diagnostic_dup_sentence(error) : dup_contents(source->file);
    guint n_errors = weft_xml_diagnostics_count(weft_xml_file_get_diagnostics(source->file), WEFT_XML_ERROR);
    g_autoptr(GString) text = g_string_new(about);

    if (n_errors > 1)
        g_string_append_printf(text, ngettext(" (and %u more error)", " (and %u more errors)", n_errors - 1),
                               n_errors - 1);
    if (source->origin == WEFT_XML_ADDED)
        g_string_append_printf(text, "\n%s", place);
    else if (source->origin == WEFT_XML_GIVEN)
        g_string_append_printf(text, _("\n%s, for this run only"), place);
    return g_markup_escape_text(text->str, -1);
}

static void
add_button(AdwActionRow *row, const char *icon, const char *tooltip, const char *action, GVariant *target)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", tooltip, "valign", GTK_ALIGN_CENTER,
                     "has-frame", FALSE, "name", action, "action-target", target, "action-name", action, NULL);

    adw_action_row_add_suffix(row, button);
}

static void
on_switched(WeftManager *self, G_GNUC_UNUSED GParamSpec *property, GtkSwitch *toggle)
{
    weft_library_change(self->library, gtk_switch_get_active(toggle) ? WEFT_SHELF_ENABLE : WEFT_SHELF_DISABLE,
                        g_object_get_data(G_OBJECT(toggle), "path"));
}

static GtkWidget *
make_row(WeftManager *self, const WeftShelf *shelf, const WeftXmlSource *source)
{
    const WeftXmlDiagnostic *error = weft_shelf_find_error(shelf, source);
    WeftXmlPlace place = error != NULL ? error->place : (WeftXmlPlace){0};
    g_autofree char *base = g_path_get_basename(source->path);
    g_autofree char *name = weft_text_dup_printable(base);
    g_autofree char *title = g_markup_escape_text(name, -1);
    g_autofree char *subtitle = dup_subtitle(source, error);
    AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "name", name, "title", title, "subtitle", subtitle, NULL);
    GtkWidget *toggle = g_object_new(GTK_TYPE_SWITCH, "active", source->is_enabled, "valign", GTK_ALIGN_CENTER,
                                     "tooltip-text", _("Use This File"), NULL);

    if (error != NULL)
        adw_action_row_add_prefix(row, g_object_new(GTK_TYPE_IMAGE, "icon-name", "dialog-error-symbolic", "css-classes",
                                                    (const char *[]){"error", NULL}, NULL));
    if (source->origin != WEFT_XML_SHIPPED)
        add_button(row, source->origin == WEFT_XML_IN_USER_FOLDER ? "user-trash-symbolic" : "list-remove-symbolic",
                   source->origin == WEFT_XML_IN_USER_FOLDER ? _("Move to Trash") : _("Remove from the List"),
                   "manager.remove", g_variant_new_bytestring(source->path));
    add_button(row, "document-edit-symbolic", source->origin == WEFT_XML_SHIPPED ? _("Edit a Copy") : _("Edit"),
               "win.edit-analysis", g_variant_new("(^ayuu)", source->path, place.line, place.column));
    g_object_set_data_full(G_OBJECT(toggle), "path", g_strdup(source->path), g_free);
    g_signal_connect_swapped(toggle, "notify::active", G_CALLBACK(on_switched), self);
    adw_action_row_add_suffix(row, toggle);
    return GTK_WIDGET(row);
}

static void
show_trouble(WeftManager *self, const char *message)
{
    g_autofree char *text = weft_text_dup_printable(message != NULL ? message : "");

    gtk_label_set_text(self->trouble, text);
    gtk_widget_set_visible(GTK_WIDGET(self->trouble), message != NULL);
}

static void
on_library_changed(WeftManager *self)
{
    const WeftShelf *shelf = weft_library_get_shelf(self->library);

    for (guint i = 0; i < self->rows->len; i++)
        adw_preferences_group_remove(
            ADW_PREFERENCES_GROUP(gtk_widget_get_ancestor(self->rows->pdata[i], ADW_TYPE_PREFERENCES_GROUP)),
            self->rows->pdata[i]);
    g_ptr_array_set_size(self->rows, 0);
    for (guint i = 0; shelf != NULL && i < shelf->sources->len; i++) {
        const WeftXmlSource *source = &g_array_index(shelf->sources, WeftXmlSource, i);
        GtkWidget *row = make_row(self, shelf, source);

        g_ptr_array_add(self->rows, row);
        adw_preferences_group_add(source->origin == WEFT_XML_SHIPPED ? self->shipped : self->own, row);
    }
    show_trouble(self, shelf != NULL ? shelf->trouble : NULL);
}

static void
on_remove(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    weft_library_change(WEFT_MANAGER(widget)->library, WEFT_SHELF_REMOVE, g_variant_get_bytestring(parameter));
}

static void
on_pass_on(GtkWidget *widget, const char *name, GVariant *parameter)
{
    GtkWidget *parent = GTK_WIDGET(gtk_window_get_transient_for(GTK_WINDOW(widget)));

    gtk_widget_hide(widget);
    gtk_widget_activate_action_variant(parent, name, parameter);
    gtk_window_destroy(GTK_WINDOW(widget));
}

static void
weft_manager_dispose(GObject *object)
{
    WeftManager *self = WEFT_MANAGER(object);

    if (self->library != NULL)
        g_signal_handlers_disconnect_by_data(self->library, self);
    g_clear_object(&self->library);
    g_clear_pointer(&self->rows, g_ptr_array_unref);
    G_OBJECT_CLASS(weft_manager_parent_class)->dispose(object);
}

static void
weft_manager_class_init(WeftManagerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_manager_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/authoring/manager.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftManager, new_button);
    gtk_widget_class_bind_template_child(widget_class, WeftManager, trouble);
    gtk_widget_class_bind_template_child(widget_class, WeftManager, own);
    gtk_widget_class_bind_template_child(widget_class, WeftManager, shipped);
    gtk_widget_class_install_action(widget_class, "manager.remove", "ay", on_remove);
    gtk_widget_class_install_action(widget_class, "win.edit-analysis", "(ayuu)", on_pass_on);
    gtk_widget_class_install_action(widget_class, "win.new-analysis", "s", on_pass_on);
    gtk_widget_class_install_action(widget_class, "win.add-analysis", NULL, on_pass_on);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
weft_manager_init(WeftManager *self)
{
    g_autoptr(GMenuModel) templates = weft_templates_new_menu();
    g_autofree char *folder = weft_xml_registry_dup_user_folder();
    g_autofree char *place = weft_text_dup_printable(folder);
    g_autofree char *hint =
        g_markup_printf_escaped(_("Those that you add or drop on the window, and all in %s"), place);

    self->rows = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_menu_button_set_menu_model(self->new_button, templates);
    adw_preferences_group_set_description(self->own, hint);
}

GtkWindow *
weft_manager_new(GtkWindow *parent, WeftLibrary *library)
{
    WeftManager *self = g_object_new(WEFT_TYPE_MANAGER, "transient-for", parent, NULL);

    self->library = g_object_ref(library);
    g_signal_connect_swapped(library, "changed", G_CALLBACK(on_library_changed), self);
    g_signal_connect_swapped(library, "failed", G_CALLBACK(show_trouble), self);
    on_library_changed(self);
    return GTK_WINDOW(self);
}
