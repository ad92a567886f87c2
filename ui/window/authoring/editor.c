#include "editor.h"

#include "completer.h"
#include "highlighting.h"
#include "proofreader.h"
#include "source-view.h"
#include "templates.h"
#include "text.h"
#include "toolkit.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _WeftEditor {
    GtkBox parent;
    WeftLibrary *library;
    WeftDocument *document;
    WeftDraft *draft;
    WeftProofreader *proofreader; /* once the draft is ready */
    WeftCompleter *completer;
    WeftFindingList *findings;
    WeftXmlPlace owed_place;
    gboolean owes_report;

    gboolean is_asking; /* these three are about letting unsaved text go */
    char *next_action;
    GVariant *next_parameter;

    GtkLabel *title;
    GtkMenuButton *new_button;
    GtkWidget *notice;
    GtkLabel *notice_text;
    GtkWidget *choices;
    GtkSourceView *view;
};

G_DEFINE_FINAL_TYPE(WeftEditor, weft_editor, GTK_TYPE_BOX)

static const WeftXmlSource *
find_source(WeftEditor *self, const char *path)
{
    const WeftShelf *shelf = weft_library_get_shelf(self->library);

    return shelf != NULL ? weft_shelf_find(shelf, path) : NULL;
}

static char *
dup_name(WeftEditor *self)
{
    g_autofree char *name = g_path_get_basename(weft_draft_get_state(self->draft)->path);

    return weft_text_dup_printable(name);
}

/* The one thing that most needs saying, or NULL. */
static const char *
choose_notice(WeftEditor *self, gboolean *is_calm)
{
    const WeftDraftState *state = weft_draft_get_state(self->draft);
    const WeftXmlSource *source = find_source(self, state->path);

    *is_calm = FALSE;
    if (state->has_conflict)
        return _("The file has been changed elsewhere, and this text is not saved.");
    if (state->trouble != NULL)
        return state->trouble;
    *is_calm = state->is_new;
    if (state->is_new)
        return state->original != NULL
                   ? _("This file ships with Weft. Saving makes your own copy, which takes its place.")
                   : _("Save to run it. It goes into your folder of analyses.");
    if (source != NULL && !source->is_enabled)
        return _("This file is switched off in Analyses, so it does not run.");
    if (source != NULL && source->file != source->last_good)
        return source->last_good != NULL ? _("The saved file has errors. The views show its last good version.")
                                         : _("The saved file has errors, so it does not run.");
    return NULL;
}

static void
update_heading(WeftEditor *self)
{
    const WeftDraftState *state = weft_draft_get_state(self->draft);
    gboolean is_unsaved = weft_draft_is_modified(self->draft) || state->is_new, is_calm;
    const char *notice = choose_notice(self, &is_calm);
    g_autofree char *name = dup_name(self);
    g_autofree char *title = g_strconcat(is_unsaved ? "• " : "", name, NULL);
    g_autofree char *path = weft_text_dup_printable(state->path);
    g_autofree char *text = weft_text_dup_printable(notice != NULL ? notice : "");

    gtk_label_set_text(self->title, title);
    weft_widget_set_tooltip(GTK_WIDGET(self->title), path);
    gtk_label_set_text(self->notice_text, text);
    gtk_widget_set_css_classes(self->notice, (const char *[]){"banner", is_calm ? "calm" : NULL, NULL});
    gtk_widget_set_visible(self->notice, notice != NULL);
    gtk_widget_set_visible(self->choices, state->has_conflict);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "editor.save", state->is_ready && is_unsaved);
    gtk_text_view_set_editable(GTK_TEXT_VIEW(self->view), state->is_ready);
}

/* A run's lines are those of the saved file. With other text, the findings that are there move along with it. */
static void
update_report(WeftEditor *self)
{
    const WeftDraftState *state = weft_draft_get_state(self->draft);
    const char *path = state->original != NULL ? state->original : state->path;
    const WeftEdition *edition = self->document != NULL ? weft_document_get_edition(self->document) : NULL;
    const WeftShelf *shelf = edition != NULL ? edition->shelf : weft_library_get_shelf(self->library);
    const WeftXmlSource *source = shelf != NULL ? weft_shelf_find(shelf, path) : NULL;
    g_autoptr(GPtrArray) all = g_ptr_array_new();

    if (!self->owes_report || !state->is_ready || weft_draft_is_modified(self->draft) || source == NULL ||
        source->file != source->last_good)
        return;
    self->owes_report = FALSE;
    g_ptr_array_extend(all, shelf->diagnostics, NULL, NULL);
    if (edition != NULL)
        g_ptr_array_extend(all, edition->diagnostics, NULL, NULL);
    weft_finding_list_set(self->findings, WEFT_FOUND_IN_RUN, all, path);
}

static void
forget_next_action(WeftEditor *self)
{
    g_clear_pointer(&self->next_action, g_free);
    g_clear_pointer(&self->next_parameter, g_variant_unref);
}

static void
take_next_action(WeftEditor *self)
{
    g_autofree char *action = g_steal_pointer(&self->next_action);
    g_autoptr(GVariant) parameter = g_steal_pointer(&self->next_parameter);

    if (action != NULL)
        gtk_widget_activate_action_variant(GTK_WIDGET(self), action, parameter);
}

static void
on_draft_changed(WeftEditor *self)
{
    const WeftDraftState *state = weft_draft_get_state(self->draft);

    if (!self->is_asking && (state->has_conflict || state->trouble != NULL))
        forget_next_action(self);
    if (state->is_ready && self->proofreader == NULL) {
        self->proofreader = weft_proofreader_new(self->draft, self->findings);
        weft_highlighting_hasten(weft_draft_get_buffer(self->draft));
    }
    if (state->is_ready && self->owed_place.line > 0) {
        weft_finding_list_go_to(self->findings, self->owed_place);
        self->owed_place.line = 0;
    }
    update_heading(self);
    update_report(self);
}

static void
on_saved(WeftEditor *self)
{
    const char *path = weft_draft_get_state(self->draft)->path;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *own = weft_xml_registry_dup_user_folder();
    gboolean is_known = find_source(self, path) != NULL || g_str_equal(folder, own);

    weft_library_change(self->library, is_known ? WEFT_SHELF_REREAD : WEFT_SHELF_ADD, path);
    if (!self->is_asking)
        take_next_action(self);
}

static void
on_scene_changed(WeftEditor *self)
{
    const WeftScene *scene = self->document != NULL ? weft_document_get_scene(self->document) : NULL;

    weft_completer_set_experiment(self->completer, scene != NULL ? scene->experiment : NULL);
    self->owes_report = TRUE;
    if (self->draft != NULL)
        update_report(self);
}

static void
on_library_changed(WeftEditor *self)
{
    self->owes_report |= self->document == NULL;
    if (self->draft != NULL) {
        weft_draft_refresh(self->draft);
        update_heading(self);
    }
}

static void
drop_draft(WeftEditor *self)
{
    if (self->draft != NULL)
        g_signal_handlers_disconnect_by_data(self->draft, self);
    g_clear_object(&self->proofreader);
    g_clear_object(&self->draft);
    forget_next_action(self);
}

static void
take_draft(WeftEditor *self, WeftDraft *draft)
{
    drop_draft(self);
    self->draft = draft;
    self->owes_report = TRUE;
    weft_library_take_in_hand(self->library, weft_draft_get_state(draft)->path);
    weft_source_view_set_buffer(self->view, weft_draft_get_buffer(draft));
    g_signal_connect_swapped(draft, "changed", G_CALLBACK(on_draft_changed), self);
    g_signal_connect_swapped(draft, "saved", G_CALLBACK(on_saved), self);
    gtk_widget_show(GTK_WIDGET(self));
}

/* NULL unless @path is shipped. */
static char *
dup_copy_path(WeftEditor *self, const char *path)
{
    const WeftXmlSource *source = find_source(self, path);
    g_autofree char *folder = weft_xml_registry_dup_user_folder();
    g_autofree char *name = g_path_get_basename(path);

    return source != NULL && source->origin == WEFT_XML_SHIPPED ? g_build_filename(folder, name, NULL) : NULL;
}

gboolean
weft_editor_has_open(WeftEditor *self, const char *path)
{
    g_autofree char *copy = dup_copy_path(self, path);

    return self->draft != NULL && g_str_equal(weft_draft_get_state(self->draft)->path, copy != NULL ? copy : path);
}

void
weft_editor_open(WeftEditor *self, const char *path, WeftXmlPlace place)
{
    g_autofree char *copy = dup_copy_path(self, path);

    if (!weft_editor_has_open(self, path))
        take_draft(self, weft_draft_new(copy != NULL ? copy : path,
                                        copy != NULL && find_source(self, copy) == NULL ? path : NULL));
    self->owed_place = place;
    on_draft_changed(self);
}

void
weft_editor_open_template(WeftEditor *self, const char *kind)
{
    const WeftShelf *shelf = weft_library_get_shelf(self->library);
    g_autofree char *path = shelf != NULL ? weft_template_dup_path(kind, shelf) : NULL;
    g_autofree char *text = path != NULL ? weft_template_dup_text(kind, path) : NULL;

    if (text == NULL)
        return;
    take_draft(self, weft_draft_new_with_text(path, text));
    self->owed_place.line = 0;
    on_draft_changed(self);
}

/* The next action may close the window, which has to outlast its dialog. */
static gboolean
go_on(gpointer self)
{
    take_next_action(self);
    return G_SOURCE_REMOVE;
}

static void
on_answer(WeftEditor *self, const char *response)
{
    self->is_asking = FALSE;
    if (self->draft != NULL && g_str_equal(response, "save")) {
        weft_draft_save(self->draft);
    } else if (self->draft != NULL && g_str_equal(response, "discard")) {
        gtk_text_buffer_set_modified(weft_draft_get_buffer(self->draft), FALSE);
        g_idle_add_full(G_PRIORITY_HIGH, go_on, g_object_ref(self), g_object_unref);
    } else {
        forget_next_action(self);
    }
}

gboolean
weft_editor_release(WeftEditor *self, const char *action, GVariant *parameter)
{
    if (self->draft == NULL || !weft_draft_is_modified(self->draft))
        return TRUE;
    if (self->is_asking)
        return FALSE;

    g_autofree char *name = dup_name(self);
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))), _("Save Changes?"), NULL));

    forget_next_action(self);
    self->is_asking = TRUE;
    self->next_action = g_strdup(action);
    self->next_parameter = parameter != NULL ? g_variant_ref(parameter) : NULL;
    adw_message_dialog_format_body(dialog, _("“%s” has changes that are not saved."), name);
    adw_message_dialog_add_responses(dialog, "close", _("_Cancel"), "discard", _("_Discard"), "save", _("_Save"), NULL);
    adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
    adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(dialog, "save");
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_answer), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
    return FALSE;
}

static void
on_action(GtkWidget *widget, const char *name, G_GNUC_UNUSED GVariant *parameter)
{
    WeftEditor *self = WEFT_EDITOR(widget);

    if (self->draft == NULL)
        return;
    if (g_str_equal(name, "editor.save")) {
        weft_draft_save(self->draft);
    } else if (!g_str_equal(name, "editor.close")) {
        weft_draft_resolve(self->draft, g_str_equal(name, "editor.keep-own"));
    } else if (weft_editor_release(self, name, NULL)) {
        drop_draft(self);
        gtk_widget_hide(widget);
    }
}

static gboolean
weft_editor_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(WEFT_EDITOR(widget)->view));
}

void
weft_editor_set_document(WeftEditor *self, WeftDocument *document)
{
    if (self->document != NULL)
        g_signal_handlers_disconnect_by_data(self->document, self);
    g_set_object(&self->document, document);
    if (document != NULL)
        g_signal_connect_object(document, "scene-changed", G_CALLBACK(on_scene_changed), self, G_CONNECT_SWAPPED);
    on_scene_changed(self);
}

WeftDraft *
weft_editor_get_draft(WeftEditor *self)
{
    return self->draft;
}

static void
weft_editor_dispose(GObject *object)
{
    WeftEditor *self = WEFT_EDITOR(object);

    drop_draft(self);
    g_clear_object(&self->document);
    g_clear_object(&self->completer);
    g_clear_object(&self->library);
    G_OBJECT_CLASS(weft_editor_parent_class)->dispose(object);
}

static void
weft_editor_class_init(WeftEditorClass *class)
{
    static const char *const actions[] = {"editor.save", "editor.close", "editor.keep-own", "editor.take-theirs"};
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    g_type_ensure(GTK_SOURCE_TYPE_VIEW);
    G_OBJECT_CLASS(class)->dispose = weft_editor_dispose;
    widget_class->grab_focus = weft_editor_grab_focus;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/authoring/editor.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftEditor, title);
    gtk_widget_class_bind_template_child(widget_class, WeftEditor, new_button);
    gtk_widget_class_bind_template_child(widget_class, WeftEditor, notice);
    gtk_widget_class_bind_template_child(widget_class, WeftEditor, notice_text);
    gtk_widget_class_bind_template_child(widget_class, WeftEditor, choices);
    gtk_widget_class_bind_template_child(widget_class, WeftEditor, view);
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(widget_class, actions[i], NULL, on_action);
}

static void
weft_editor_init(WeftEditor *self)
{
    g_autoptr(GMenuModel) templates = weft_templates_new_menu();

    gtk_widget_init_template(GTK_WIDGET(self));
    weft_source_view_mend(self->view, GTK_WIDGET(self));
    gtk_menu_button_set_menu_model(self->new_button, templates);
    self->findings = weft_finding_list_new(self->view);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->findings));

    GtkSourceCompletion *completion = gtk_source_view_get_completion(self->view);

    self->completer = weft_completer_new();
    g_object_set(completion, "select-on-show", TRUE, "show-icons", FALSE, "page-size", 10, NULL);
    gtk_source_completion_add_provider(completion, GTK_SOURCE_COMPLETION_PROVIDER(self->completer));
}

WeftEditor *
weft_editor_new(WeftLibrary *library)
{
    WeftEditor *self = g_object_new(WEFT_TYPE_EDITOR, NULL);

    self->library = g_object_ref(library);
    g_signal_connect_object(library, "changed", G_CALLBACK(on_library_changed), self, G_CONNECT_SWAPPED);
    return self;
}
