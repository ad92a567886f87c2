#include "studio.h"

#include "chooser.h"
#include "editor.h"
#include "manager.h"

#include <glib/gi18n.h>

#define EDITOR_SHARE 0.4
#define MAX_EDITOR_WIDTH 680

struct _WeftStudio {
    GObject parent;
    GtkPaned *paned;
    WeftLibrary *library;
    WeftDocument *document; /* these three may be NULL */
    WeftEditor *editor;
    GtkWindow *manager;
};

G_DEFINE_FINAL_TYPE(WeftStudio, weft_studio, G_TYPE_OBJECT)

static GtkWindow *
get_window(WeftStudio *self)
{
    return GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self->paned)));
}

static void
on_editor_hidden(WeftStudio *self)
{
    gtk_widget_grab_focus(gtk_widget_get_first_child(gtk_paned_get_start_child(self->paned)));
}

static WeftEditor *
get_editor(WeftStudio *self)
{
    int width = gtk_widget_get_width(GTK_WIDGET(self->paned));

    if (self->editor == NULL) {
        self->editor = weft_editor_new(self->library);
        weft_editor_set_document(self->editor, self->document);
        gtk_paned_set_end_child(self->paned, GTK_WIDGET(self->editor));
        gtk_paned_set_position(self->paned, width - MIN((int)(width * EDITOR_SHARE), MAX_EDITOR_WIDTH));
        g_signal_connect_object(self->editor, "hide", G_CALLBACK(on_editor_hidden), self, G_CONNECT_SWAPPED);
    }
    return self->editor;
}

static void
open_file(WeftStudio *self, const char *action, GVariant *parameter)
{
    WeftEditor *editor = get_editor(self);
    const char *path;
    WeftXmlPlace place;

    g_variant_get(parameter, "(^&ayuu)", &path, &place.line, &place.column);
    if (!weft_editor_has_open(editor, path) && !weft_editor_release(editor, action, parameter))
        return;
    weft_editor_open(editor, path, place);
    if (g_str_equal(action, "win.edit-analysis"))
        gtk_widget_grab_focus(GTK_WIDGET(editor));
}

static void
open_template(WeftStudio *self, const char *action, GVariant *parameter)
{
    WeftEditor *editor = get_editor(self);

    if (!weft_editor_release(editor, action, parameter))
        return;
    weft_editor_open_template(editor, g_variant_get_string(parameter, NULL));
    gtk_widget_grab_focus(GTK_WIDGET(editor));
}

void
weft_studio_activate(WeftStudio *self, const char *action, GVariant *parameter)
{
    if (g_str_equal(action, "win.analyses")) {
        g_set_weak_pointer(&self->manager, weft_manager_new(get_window(self), self->library));
        gtk_window_present(self->manager);
    } else if (g_str_equal(action, "win.save-analysis")) {
        if (self->editor != NULL)
            gtk_widget_activate_action(GTK_WIDGET(self->editor), "editor.save", NULL);
    } else if (g_str_equal(action, "win.new-analysis")) {
        open_template(self, action, parameter);
    } else {
        open_file(self, action, parameter);
    }
}

void
weft_studio_add_file(WeftStudio *self, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);

    weft_library_change(self->library, WEFT_SHELF_ADD, whole);
    if (self->document == NULL)
        gtk_widget_activate_action(GTK_WIDGET(self->paned), "win.edit-analysis", "(^ayuu)", whole, 0, 0);
}

void
weft_studio_set_document(WeftStudio *self, WeftDocument *document)
{
    g_set_object(&self->document, document);
    if (self->editor != NULL)
        weft_editor_set_document(self->editor, document);
}

gboolean
weft_studio_release(WeftStudio *self)
{
    return self->editor == NULL || weft_editor_release(self->editor, "window.close", NULL);
}

/* The manager says so itself. */
static void
on_library_failed(WeftStudio *self, const char *message)
{
    if (self->manager == NULL || !gtk_widget_get_visible(GTK_WIDGET(self->manager)))
        weft_complain(get_window(self), _("Could Not Change the Analyses"), message);
}

static void
weft_studio_finalize(GObject *object)
{
    WeftStudio *self = WEFT_STUDIO(object);

    g_clear_weak_pointer(&self->manager);
    g_clear_object(&self->document);
    g_object_unref(self->library);
    G_OBJECT_CLASS(weft_studio_parent_class)->finalize(object);
}

static void
weft_studio_class_init(WeftStudioClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_studio_finalize;
}

static void
weft_studio_init(G_GNUC_UNUSED WeftStudio *self)
{
}

WeftStudio *
weft_studio_new(GtkPaned *paned, WeftLibrary *library)
{
    WeftStudio *self = g_object_new(WEFT_TYPE_STUDIO, NULL);

    self->paned = paned;
    self->library = g_object_ref(library);
    g_signal_connect_object(library, "failed", G_CALLBACK(on_library_failed), self, G_CONNECT_SWAPPED);
    return self;
}
