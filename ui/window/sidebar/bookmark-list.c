#include "bookmark-list.h"

#include "group.h"
#include "workspace/bookmark-lane.h"

#include <glib/gi18n.h>

#define MAX_ITEMS 100
#define NOTE_LINES 3

struct _WeftBookmarkList {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GtkBox *group;
    WeftNode *listed; /* a copy of the bookmarks that have items */
    WeftRange extent; /* these two say how their times were written */
    WeftTimeFormat time_format;
};

G_DEFINE_FINAL_TYPE(WeftBookmarkList, weft_bookmark_list, GTK_TYPE_BOX)

static GtkWidget *
make_button(const char *action, guint index)
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "focus-on-click", FALSE, "css-classes", (const char *[]){"flat", NULL}, NULL);

    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", index);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
    return button;
}

static GtkWidget *
make_item(const WeftNode *bookmark, guint index, const WeftViewModel *model)
{
    g_autofree char *when = weft_bookmark_dup_when(bookmark, model);
    g_autofree char *note = g_strdelimit(g_strdup(weft_node_get_text(bookmark, "note", "")), "\r\n\t", ' ');
    GtkWidget *text = weft_group_item_new(weft_node_get_text(bookmark, "name", _("Bookmark")), when);
    GtkWidget *go = make_button("bookmarks.go", index), *edit = make_button("bookmarks.edit", index);
    GtkWidget *item = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);

    if (*note != '\0')
        gtk_box_append(GTK_BOX(text), weft_group_paragraph_new(note, "note", NOTE_LINES));
    g_object_set(go, "child", text, "hexpand", TRUE, NULL);
    g_object_set(edit, "name", "edit-bookmark", "icon-name", "document-edit-symbolic", "tooltip-text",
                 _("Edit or Remove the Bookmark"), "valign", GTK_ALIGN_START, NULL);
    gtk_box_append(GTK_BOX(item), go);
    gtk_box_append(GTK_BOX(item), edit);
    return item;
}

/* Typing changes one bookmark at each key, so only the items that differ are made anew. */
static void
update(WeftBookmarkList *self)
{
    WeftKeeper *keeper = weft_document_get_keeper(weft_viewpoint_get_document(self->viewpoint));
    const WeftNode *bookmarks = weft_workspace_get_bookmarks(weft_keeper_get_workspace(keeper));
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    guint count = weft_node_count(bookmarks);

    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;

    g_autoptr(WeftNode) listed = self->listed;
    GtkWidget *item = NULL;

    self->listed = weft_node_new(WEFT_JSON_ARRAY);
    for (guint i = 0; i < MIN(count, MAX_ITEMS); i++) {
        GtkWidget *old =
            item != NULL ? gtk_widget_get_next_sibling(item) : gtk_widget_get_first_child(GTK_WIDGET(self->group));

        weft_node_append(self->listed, weft_node_copy(weft_node_at(bookmarks, i)));
        if (weft_range_equal(self->extent, model->extent) && self->time_format == model->time_format &&
            weft_node_equal(weft_node_at(listed, i), weft_node_at(bookmarks, i))) {
            item = old;
            continue;
        }

        GtkWidget *new = make_item(weft_node_at(bookmarks, i), i, model);

        gtk_box_insert_child_after(self->group, new, item);
        if (old != NULL)
            gtk_box_remove(self->group, old);
        item = new;
    }
    while (gtk_widget_get_last_child(GTK_WIDGET(self->group)) != item)
        gtk_box_remove(self->group, gtk_widget_get_last_child(GTK_WIDGET(self->group)));
    self->extent = model->extent;
    self->time_format = model->time_format;
    if (count == 0 || count > MAX_ITEMS)
        gtk_box_append(self->group, weft_group_paragraph_new(count == 0 ? _("M marks the selected instant or range.")
                                                                        : _("Ctrl+. steps on to the rest."),
                                                             "hint", NOTE_LINES));
}

static void
on_change(WeftBookmarkList *self, guint changes)
{
    if ((changes & WEFT_CHANGE_TIME_FORMAT) != 0)
        update(self);
}

static void
weft_bookmark_list_finalize(GObject *object)
{
    g_object_unref(WEFT_BOOKMARK_LIST(object)->viewpoint);
    g_clear_pointer(&WEFT_BOOKMARK_LIST(object)->listed, weft_node_free);
    G_OBJECT_CLASS(weft_bookmark_list_parent_class)->finalize(object);
}

static void
weft_bookmark_list_class_init(WeftBookmarkListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_bookmark_list_finalize;
}

static void
weft_bookmark_list_init(WeftBookmarkList *self)
{
    self->group = weft_group_add(GTK_BOX(self), _("Bookmarks"), TRUE);
    g_signal_connect_after(self, "map", G_CALLBACK(update), NULL);
}

GtkWidget *
weft_bookmark_list_new(WeftViewpoint *viewpoint)
{
    WeftBookmarkList *self = g_object_new(WEFT_TYPE_BOOKMARK_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    g_signal_connect_object(weft_document_get_keeper(weft_viewpoint_get_document(viewpoint)), "bookmarks-changed",
                            G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
