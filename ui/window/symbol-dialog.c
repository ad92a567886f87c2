#include "symbol-dialog.h"

#include "symbol-chooser.h"
#include "text.h"
#include "widgets.h"

#include <glib/gi18n.h>

#define MAX_PROBLEM_ROWS 100

struct _WeftSymbolDialog {
    AdwWindow parent;
    WeftSymbolChoices *choices;
    WeftDocument *document;
    GPtrArray *rows;

    GtkSpinner *spinner;
    GtkLabel *warnings;
    AdwPreferencesGroup *lacking;
    AdwPreferencesGroup *places;
    AdwActionRow *sysroot;
    GtkWidget *clear_sysroot;
};

G_DEFINE_FINAL_TYPE(WeftSymbolDialog, weft_symbol_dialog, ADW_TYPE_WINDOW)

/* @subtitle is markup. The row's @button runs @action on @path. */
static void
add_row(WeftSymbolDialog *self, AdwPreferencesGroup *group, const char *subtitle, GtkWidget *button, const char *action,
        const char *path)
{
    g_autofree char *title = weft_text_dup_markup(path);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, NULL);

    g_object_set(button, "valign", GTK_ALIGN_CENTER, "name", action, "action-target", g_variant_new_bytestring(path),
                 "action-name", action, NULL);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), button);
    adw_preferences_group_add(group, row);
    g_ptr_array_add(self->rows, row);
}

static void
add_problem(WeftSymbolDialog *self, const WeftModuleProblem *problem)
{
    g_autofree char *reason = weft_text_dup_markup(problem->reason);
    g_autofree char *build_id =
        weft_text_dup_markup(problem->build_id != NULL ? problem->build_id : _("not in the trace"));
    g_autofree char *subtitle = g_strdup_printf(_("Build id: %s\nNo symbols: %s"), build_id, reason);

    add_row(self, self->lacking, subtitle, gtk_button_new_with_label(_("Locate…")), "symbols.locate", problem->path);
}

static void
show_trouble(WeftSymbolDialog *self, const WeftEdition *edition)
{
    g_autoptr(GString) warnings = g_string_new(NULL);

    for (guint i = 0; edition != NULL && i < MIN(edition->symbol_problems->len, MAX_PROBLEM_ROWS); i++)
        add_problem(self, edition->symbol_problems->pdata[i]);
    for (guint i = 0; edition != NULL && edition->symbol_warnings[i] != NULL; i++) {
        g_string_append(warnings, i > 0 ? "\n" : "");
        weft_text_append_printable(warnings, edition->symbol_warnings[i]);
    }
    gtk_label_set_text(self->warnings, warnings->str);
    gtk_widget_set_visible(GTK_WIDGET(self->warnings), warnings->len > 0);
    gtk_widget_set_visible(GTK_WIDGET(self->lacking), edition != NULL && edition->symbol_problems->len > 0);
}

static void
update(WeftSymbolDialog *self)
{
    const char *sysroot = weft_symbol_choices_get_sysroot(self->choices);
    g_autofree char *sysroot_markup = weft_text_dup_markup(sysroot != NULL ? sysroot : _("None"));

    for (guint i = 0; i < self->rows->len; i++)
        adw_preferences_group_remove(
            ADW_PREFERENCES_GROUP(gtk_widget_get_ancestor(self->rows->pdata[i], ADW_TYPE_PREFERENCES_GROUP)),
            self->rows->pdata[i]);
    g_ptr_array_set_size(self->rows, 0);
    show_trouble(self, self->document != NULL ? weft_document_get_edition(self->document) : NULL);
    for (const char *const *path = weft_symbol_choices_get_paths(self->choices); *path != NULL; path++)
        add_row(self, self->places, "",
                g_object_new(GTK_TYPE_BUTTON, "icon-name", "list-remove-symbolic", "tooltip-text",
                             _("Remove from the List"), "has-frame", FALSE, NULL),
                "symbols.remove", *path);
    adw_preferences_row_set_title(ADW_PREFERENCES_ROW(self->sysroot), sysroot_markup);
    gtk_widget_set_visible(self->clear_sysroot, sysroot != NULL);
}

static void
on_progress(WeftSymbolDialog *self)
{
    gtk_spinner_set_spinning(self->spinner, weft_document_is_updating(self->document));
}

static void
on_choose(GtkWidget *widget, const char *name, GVariant *parameter)
{
    WeftSymbolChoiceKind kind = g_str_equal(name, "symbols.add-folders")      ? WEFT_CHOOSE_SYMBOL_FOLDERS
                                : g_str_equal(name, "symbols.choose-sysroot") ? WEFT_CHOOSE_SYSROOT
                                                                              : WEFT_CHOOSE_SYMBOL_FILES;

    weft_symbol_chooser_show(widget, WEFT_SYMBOL_DIALOG(widget)->choices, kind,
                             parameter != NULL ? g_variant_get_bytestring(parameter) : NULL);
}

static void
on_remove(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    weft_symbol_choices_remove(WEFT_SYMBOL_DIALOG(widget)->choices, g_variant_get_bytestring(parameter));
}

static void
on_clear_sysroot(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    weft_symbol_choices_set_sysroot(WEFT_SYMBOL_DIALOG(widget)->choices, NULL);
}

static void
weft_symbol_dialog_finalize(GObject *object)
{
    WeftSymbolDialog *self = WEFT_SYMBOL_DIALOG(object);

    g_ptr_array_unref(self->rows);
    g_clear_object(&self->document);
    g_object_unref(self->choices);
    G_OBJECT_CLASS(weft_symbol_dialog_parent_class)->finalize(object);
}

static void
weft_symbol_dialog_class_init(WeftSymbolDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_symbol_dialog_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/symbol-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftSymbolDialog, spinner);
    gtk_widget_class_bind_template_child(widget_class, WeftSymbolDialog, warnings);
    gtk_widget_class_bind_template_child(widget_class, WeftSymbolDialog, lacking);
    gtk_widget_class_bind_template_child(widget_class, WeftSymbolDialog, places);
    gtk_widget_class_bind_template_child(widget_class, WeftSymbolDialog, sysroot);
    gtk_widget_class_bind_template_child(widget_class, WeftSymbolDialog, clear_sysroot);
    gtk_widget_class_install_action(widget_class, "symbols.locate", "ay", on_choose);
    gtk_widget_class_install_action(widget_class, "symbols.add-files", NULL, on_choose);
    gtk_widget_class_install_action(widget_class, "symbols.add-folders", NULL, on_choose);
    gtk_widget_class_install_action(widget_class, "symbols.choose-sysroot", NULL, on_choose);
    gtk_widget_class_install_action(widget_class, "symbols.remove", "ay", on_remove);
    gtk_widget_class_install_action(widget_class, "symbols.clear-sysroot", NULL, on_clear_sysroot);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
weft_symbol_dialog_init(WeftSymbolDialog *self)
{
    self->rows = g_ptr_array_new();
    gtk_widget_init_template(GTK_WIDGET(self));
}

void
weft_symbol_dialog_present(GtkWindow *parent, WeftSymbolChoices *choices, WeftDocument *document)
{
    WeftSymbolDialog *self = g_object_new(WEFT_TYPE_SYMBOL_DIALOG, "transient-for", parent, NULL);

    self->choices = g_object_ref(choices);
    g_signal_connect_object(choices, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    if (g_set_object(&self->document, document)) {
        g_signal_connect_object(document, "scene-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
        g_signal_connect_object(document, "progress", G_CALLBACK(on_progress), self, G_CONNECT_SWAPPED);
    }
    update(self);
    weft_dialog_present(GTK_WINDOW(self));
}
