#include "bookmark-editor.h"

struct _WeftBookmarkEditor {
    GtkPopover parent;
    WeftKeeper *keeper;
    WeftNode *bookmark; /* NULL while it is not being edited */
    GtkLabel *when;
    GtkEditable *name;
    GtkTextBuffer *note;
};

G_DEFINE_FINAL_TYPE(WeftBookmarkEditor, weft_bookmark_editor, GTK_TYPE_POPOVER)

static void
on_typed(WeftBookmarkEditor *self)
{
    g_autofree char *note = NULL;

    if (self->bookmark == NULL)
        return;
    g_object_get(self->note, "text", &note, NULL);
    weft_keeper_edit(self->keeper);
    weft_node_set_text(self->bookmark, "name", gtk_editable_get_text(self->name));
    weft_node_set_text(self->bookmark, "note", note);
    weft_keeper_tell_of_bookmarks(self->keeper);
}

static void
on_done(WeftBookmarkEditor *self)
{
    gtk_popover_popdown(GTK_POPOVER(self));
}

static void
on_remove(WeftBookmarkEditor *self)
{
    WeftNode *bookmark = g_steal_pointer(&self->bookmark);

    on_done(self);
    if (bookmark == NULL)
        return;
    weft_workspace_remove_bookmark(weft_keeper_edit(self->keeper), bookmark);
    weft_keeper_tell_of_bookmarks(self->keeper);
}

static void
weft_bookmark_editor_closed(GtkPopover *popover)
{
    WEFT_BOOKMARK_EDITOR(popover)->bookmark = NULL;
}

void
weft_bookmark_editor_edit(WeftBookmarkEditor *self, WeftNode *bookmark, const char *when)
{
    self->bookmark = NULL;
    gtk_label_set_text(self->when, when);
    gtk_editable_set_text(self->name, weft_node_get_text(bookmark, "name", ""));
    gtk_text_buffer_set_text(self->note, weft_node_get_text(bookmark, "note", ""), -1);
    self->bookmark = bookmark;
    gtk_popover_popup(GTK_POPOVER(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->name));
}

static void
weft_bookmark_editor_finalize(GObject *object)
{
    g_object_unref(WEFT_BOOKMARK_EDITOR(object)->keeper);
    G_OBJECT_CLASS(weft_bookmark_editor_parent_class)->finalize(object);
}

static void
weft_bookmark_editor_class_init(WeftBookmarkEditorClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = weft_bookmark_editor_finalize;
    GTK_POPOVER_CLASS(class)->closed = weft_bookmark_editor_closed;
    gtk_widget_class_set_template_from_resource(widget_class, "/org/weft/Weft/workspace/bookmark-editor.ui");
    gtk_widget_class_bind_template_child(widget_class, WeftBookmarkEditor, when);
    gtk_widget_class_bind_template_child(widget_class, WeftBookmarkEditor, name);
    gtk_widget_class_bind_template_child(widget_class, WeftBookmarkEditor, note);
    gtk_widget_class_bind_template_callback(widget_class, on_typed);
    gtk_widget_class_bind_template_callback(widget_class, on_done);
    gtk_widget_class_bind_template_callback(widget_class, on_remove);
}

static void
weft_bookmark_editor_init(WeftBookmarkEditor *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

WeftBookmarkEditor *
weft_bookmark_editor_new(WeftKeeper *keeper)
{
    WeftBookmarkEditor *self = g_object_new(WEFT_TYPE_BOOKMARK_EDITOR, NULL);

    self->keeper = g_object_ref(keeper);
    return self;
}
