#include "export-dialog.h"

#include "chooser.h"
#include "errand.h"
#include "paths.h"
#include "render.h"
#include "units.h"
#include "widgets.h"

#include <glib/gi18n.h>

#define PREVIEW_ROWS "40"
#define MAX_PREVIEW_CHARS 200
#define MEMORY_KEY "weft-export-memory"

/* The choices that outlast the dialog. */
typedef struct {
    guint picture_format, table_format, scale, theme, rows;
    char *folder;
} Memory;

struct _WeftExportDialog {
    AdwWindow parent;
    WeftDispatch *dispatch; /* NULL until all is in place */
    GPtrArray *recipes;
    Memory *memory;
    WeftErrand *preview;

    GtkDropDown *what, *picture_format, *table_format, *rows, *theme, *scale;
    GtkSpinButton *width;
    GtkCheckButton *selection;
    GtkWidget *picture_options, *table_options, *save;
    GtkStack *previews;
    GtkPicture *picture;
    GtkLabel *text, *trouble, *note, *line;
};

G_DEFINE_FINAL_TYPE(WeftExportDialog, weft_export_dialog, ADW_TYPE_WINDOW)

WeftExportStyle
weft_export_style_for(const WeftRecipe *recipe, GtkWidget *widget)
{
    return (WeftExportStyle){
        .format = recipe->kind == WEFT_RECIPE_TABLE ? WEFT_EXPORT_CSV : WEFT_EXPORT_PNG,
        .width = CLAMP(recipe->width, WEFT_MIN_PICTURE_WIDTH, WEFT_MAX_PICTURE_SIDE),
        .scale = (guint)MIN(gtk_widget_get_scale_factor(widget), WEFT_MAX_PICTURE_SCALE),
        .is_dark = adw_style_manager_get_dark(adw_style_manager_get_default()),
        .has_selection = TRUE,
    };
}

static const WeftRecipe *
get_recipe(WeftExportDialog *self)
{
    return self->recipes->pdata[gtk_drop_down_get_selected(self->what)];
}

static WeftExportStyle
get_style(WeftExportDialog *self)
{
    return (WeftExportStyle){
        .format = get_recipe(self)->kind == WEFT_RECIPE_TABLE
                      ? WEFT_EXPORT_CSV + gtk_drop_down_get_selected(self->table_format)
                      : WEFT_EXPORT_PNG + gtk_drop_down_get_selected(self->picture_format),
        .width = (guint)gtk_spin_button_get_value_as_int(self->width),
        .scale = gtk_drop_down_get_selected(self->scale) + 1,
        .is_dark = gtk_drop_down_get_selected(self->theme) == 1,
        .has_all_rows = gtk_drop_down_get_selected(self->rows) == 1,
        .has_selection = gtk_check_button_get_active(self->selection),
    };
}

static void
show_note(WeftExportDialog *self, const char *size, const char *messages)
{
    g_autofree char *note = g_strjoin(*messages != '\0' ? "\n" : "", size, messages, NULL);
    g_autofree char *all = g_strjoin("\n", note, get_recipe(self)->caveat, NULL);

    gtk_label_set_text(self->note, g_strstrip(all));
}

/* A label is slow with very long lines. */
static void
show_rows(WeftExportDialog *self, const WeftErrandOutcome *outcome)
{
    gsize size;
    const char *data = g_bytes_get_data(outcome->output, &size);
    g_autofree char *text = g_utf8_make_valid(size > 0 ? data : "", (gssize)size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint64 n_rows = get_recipe(self)->n_rows;
    g_autofree char *count = weft_format_count(n_rows);
    g_autofree char *note = g_strdup_printf(ngettext("%s row", "%s rows", n_rows), count);

    for (char **line = lines; *line != NULL; line++) {
        if (g_utf8_strlen(*line, -1) > MAX_PREVIEW_CHARS + (glong)strlen("…"))
            g_stpcpy(g_utf8_offset_to_pointer(*line, MAX_PREVIEW_CHARS), "…");
    }

    g_autofree char *shortened = g_strjoinv("\n", lines);

    gtk_label_set_text(self->text, shortened);
    gtk_stack_set_visible_child_name(self->previews, "text");
    show_note(self, note, outcome->messages);
}

static void
show_picture(WeftExportDialog *self, const WeftErrandOutcome *outcome)
{
    WeftExportStyle style = get_style(self);
    int scale = style.format == WEFT_EXPORT_PNG ? (int)style.scale : 1;
    g_autofree char *note = g_strdup_printf(style.format == WEFT_EXPORT_PDF ? _("%d × %d points") : _("%d × %d pixels"),
                                            gdk_texture_get_width(outcome->picture) * scale,
                                            gdk_texture_get_height(outcome->picture) * scale);

    gtk_picture_set_paintable(self->picture, GDK_PAINTABLE(outcome->picture));
    gtk_stack_set_visible_child_name(self->previews, "picture");
    show_note(self, note, outcome->messages);
}

static void
on_previewed(WeftExportDialog *self)
{
    const WeftErrandOutcome *outcome = weft_errand_get_outcome(self->preview);

    if (!outcome->has_succeeded) {
        gtk_label_set_text(self->trouble, outcome->messages);
        gtk_stack_set_visible_child_name(self->previews, "trouble");
        show_note(self, "", "");
    } else if (outcome->picture != NULL) {
        show_picture(self, outcome);
    } else {
        show_rows(self, outcome);
    }
}

static void
start_preview(WeftExportDialog *self, WeftExportStyle style)
{
    gboolean is_table = get_recipe(self)->kind == WEFT_RECIPE_TABLE;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    style.format = is_table ? style.format : WEFT_EXPORT_PNG;
    style.scale = 1;

    g_auto(GStrv) common = weft_recipe_dup_arguments(get_recipe(self), &style);

    g_strv_builder_addv(builder, (const char **)common);
    if (is_table)
        g_strv_builder_add_many(builder, "--limit", PREVIEW_ROWS, NULL);

    g_auto(GStrv) arguments = g_strv_builder_end(builder);

    g_clear_object(&self->preview);
    self->preview = weft_errand_new((const char *const *)arguments, NULL, !is_table);
    g_signal_connect_swapped(self->preview, "ended", G_CALLBACK(on_previewed), self);
}

static void
update(WeftExportDialog *self)
{
    if (self->dispatch == NULL)
        return;

    const WeftRecipe *recipe = get_recipe(self);
    WeftExportStyle style = get_style(self);
    g_autofree char *line = weft_recipe_dup_line(recipe, &style);

    gtk_widget_set_visible(self->picture_options, recipe->kind != WEFT_RECIPE_TABLE);
    gtk_widget_set_visible(self->table_options, recipe->kind == WEFT_RECIPE_TABLE);
    gtk_widget_set_sensitive(GTK_WIDGET(self->scale), style.format == WEFT_EXPORT_PNG);
    gtk_widget_set_sensitive(GTK_WIDGET(self->rows), recipe->all_rows->len > 0);
    gtk_widget_set_visible(GTK_WIDGET(self->selection), recipe->selection != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "dialog.copy", recipe->n_rows <= WEFT_MAX_COPIED_ROWS);
    gtk_label_set_text(self->line, line);
    *self->memory =
        (Memory){gtk_drop_down_get_selected(self->picture_format), gtk_drop_down_get_selected(self->table_format),
                 gtk_drop_down_get_selected(self->scale),          gtk_drop_down_get_selected(self->theme),
                 gtk_drop_down_get_selected(self->rows),           self->memory->folder};
    start_preview(self, style);
}

static void
on_what_changed(WeftExportDialog *self)
{
    if (self->dispatch != NULL)
        gtk_stack_set_visible_child_name(self->previews, "waiting");
    update(self);
}

static void
on_save(GtkWidget *widget, G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftExportDialog *self = WEFT_EXPORT_DIALOG(widget);
    g_autofree char *file_name = weft_recipe_dup_file_name(get_recipe(self), get_style(self).format);
    g_autofree char *path = g_canonicalize_filename(file_name, self->memory->folder);

    gtk_spin_button_update(self->width);
    weft_chooser_show(widget,
                      &(WeftChoice){_("Export"), GTK_FILE_CHOOSER_ACTION_SAVE, "dialog.save-to", .suggestion = path});
}

/* An ending that was typed goes before the format that was chosen. */
static void
on_save_to(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    WeftExportDialog *self = WEFT_EXPORT_DIALOG(widget);
    g_autofree const char **paths = g_variant_get_bytestring_array(parameter, NULL);
    WeftExportStyle style = get_style(self);

    for (WeftExportFormat format = 0; format < WEFT_EXPORT_CTF; format++) {
        if ((format >= WEFT_EXPORT_CSV) == (style.format >= WEFT_EXPORT_CSV) &&
            weft_path_has_ending(paths[0], weft_export_format_get_name(format)))
            style.format = format;
    }
    g_free(self->memory->folder);
    self->memory->folder = g_path_is_absolute(paths[0]) ? g_path_get_dirname(paths[0]) : NULL;
    weft_dispatch_send(self->dispatch, get_recipe(self), &style, paths[0]);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void
on_copy(GtkWidget *widget, const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftExportDialog *self = WEFT_EXPORT_DIALOG(widget);

    gtk_spin_button_update(self->width);

    WeftExportStyle style = get_style(self);

    if (g_str_equal(name, "dialog.copy"))
        weft_dispatch_send(self->dispatch, get_recipe(self), &style, NULL);
    else
        weft_dispatch_copy_line(self->dispatch, get_recipe(self), &style);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void
weft_export_dialog_dispose(GObject *object)
{
    WeftExportDialog *self = WEFT_EXPORT_DIALOG(object);

    self->dispatch = NULL;
    g_clear_object(&self->preview);
    g_clear_pointer(&self->recipes, g_ptr_array_unref);
    G_OBJECT_CLASS(weft_export_dialog_parent_class)->dispose(object);
}

static void
weft_export_dialog_class_init(WeftExportDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = weft_export_dialog_dispose;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/export/export-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, what);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, picture_format);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, table_format);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, rows);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, theme);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, scale);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, width);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, selection);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, picture_options);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, table_options);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, previews);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, picture);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, text);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, trouble);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, note);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, line);
    gtk_widget_class_bind_template_child(widget_class, WeftExportDialog, save);
    gtk_widget_class_bind_template_callback(widget_class, update);
    gtk_widget_class_bind_template_callback(widget_class, on_what_changed);
    gtk_widget_class_install_action(widget_class, "dialog.save", NULL, on_save);
    gtk_widget_class_install_action(widget_class, "dialog.save-to", "aay", on_save_to);
    gtk_widget_class_install_action(widget_class, "dialog.copy", NULL, on_copy);
    gtk_widget_class_install_action(widget_class, "dialog.copy-command", NULL, on_copy);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
weft_export_dialog_init(WeftExportDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_spin_button_set_range(self->width, WEFT_MIN_PICTURE_WIDTH, WEFT_MAX_PICTURE_SIDE);
}

static void
memory_free(gpointer data)
{
    g_free(((Memory *)data)->folder);
    g_free(data);
}

static void
recall(WeftExportDialog *self, GObject *application)
{
    /* Light and sharp, as a paper wants it. */
    if (g_object_get_data(application, MEMORY_KEY) == NULL)
        g_object_set_data_full(application, MEMORY_KEY, g_memdup2(&(Memory){.scale = 1}, sizeof(Memory)), memory_free);
    self->memory = g_object_get_data(application, MEMORY_KEY);
    gtk_drop_down_set_selected(self->picture_format, self->memory->picture_format);
    gtk_drop_down_set_selected(self->table_format, self->memory->table_format);
    gtk_drop_down_set_selected(self->scale, self->memory->scale);
    gtk_drop_down_set_selected(self->theme, self->memory->theme);
    gtk_drop_down_set_selected(self->rows, self->memory->rows);
}

void
weft_export_dialog_present(WeftDispatch *dispatch, GPtrArray *recipes, guint current)
{
    GtkWindow *parent = GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(dispatch)));
    WeftExportDialog *self = g_object_new(WEFT_TYPE_EXPORT_DIALOG, "transient-for", parent, NULL);
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);

    self->recipes = g_ptr_array_ref(recipes);
    for (guint i = 0; i < recipes->len; i++)
        gtk_string_list_append(titles, ((const WeftRecipe *)recipes->pdata[i])->title);
    gtk_drop_down_set_model(self->what, G_LIST_MODEL(titles));
    gtk_drop_down_set_selected(self->what, current);
    gtk_spin_button_set_value(self->width, weft_export_style_for(recipes->pdata[0], GTK_WIDGET(dispatch)).width);
    recall(self, G_OBJECT(gtk_window_get_application(parent)));
    self->dispatch = dispatch;
    g_signal_connect_object(dispatch, "unrealize", G_CALLBACK(gtk_window_destroy), self, G_CONNECT_SWAPPED);
    update(self);
    weft_dialog_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(self->save);
}
