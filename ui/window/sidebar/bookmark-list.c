#include "bookmark-list.h"

#include "group.h"
#include "turns.h"
#include "workspace/bookmark-lane.h"

#include <glib/gi18n.h>

#define MAX_ITEMS 100
#define NOTE_LINES 3
#define ITEMS_A_TURN 6
#define WORDS_KEY "weft-words"

struct _WeftBookmarkList {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    GtkBox *group;
    gboolean owes_items;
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

/* All that its item shows. */
static char *
dup_words(const WeftNode *bookmark, const WeftViewModel *model)
{
    g_autofree char *when = weft_bookmark_dup_when(bookmark, model);

    return g_strjoin("\n", when, weft_node_get_text(bookmark, "name", _("Bookmark")),
                     weft_node_get_text(bookmark, "note", ""), NULL);
}

static gboolean update_rest(WeftBookmarkList *self);

/* Only the items that differ are made anew, and only a few between two frames. */
static void
update(WeftBookmarkList *self)
{
    WeftKeeper *keeper = weft_document_get_keeper(weft_viewpoint_get_document(self->viewpoint));
    const WeftNode *bookmarks = weft_workspace_get_bookmarks(weft_keeper_get_workspace(keeper));
    const WeftViewModel *model = weft_viewpoint_get_model(self->viewpoint);
    guint count = weft_node_count(bookmarks), n_made = 0;
    GtkWidget *item = NULL;

    if (!gtk_widget_get_mapped(GTK_WIDGET(self)) || self->owes_items)
        return;
    for (guint i = 0; i < MIN(count, MAX_ITEMS); i++) {
        GtkWidget *old =
            item != NULL ? gtk_widget_get_next_sibling(item) : gtk_widget_get_first_child(GTK_WIDGET(self->group));
        g_autofree char *words = dup_words(weft_node_at(bookmarks, i), model);

        if (old != NULL && g_strcmp0(g_object_get_data(G_OBJECT(old), WORDS_KEY), words) == 0) {
            item = old;
            continue;
        }
        if (n_made++ == ITEMS_A_TURN) {
            self->owes_items = TRUE;
            weft_take_turn(G_PRIORITY_DEFAULT_IDLE, G_CALLBACK(update_rest), G_OBJECT(self));
            return;
        }

        GtkWidget *new = make_item(weft_node_at(bookmarks, i), i, model);

        g_object_set_data_full(G_OBJECT(new), WORDS_KEY, g_steal_pointer(&words), g_free);
        gtk_box_insert_child_after(self->group, new, item);
        if (old != NULL)
            gtk_box_remove(self->group, old);
        item = new;
    }
    while (gtk_widget_get_last_child(GTK_WIDGET(self->group)) != item)
        gtk_box_remove(self->group, gtk_widget_get_last_child(GTK_WIDGET(self->group)));
    if (count == 0 || count > MAX_ITEMS)
        gtk_box_append(self->group, weft_group_paragraph_new(count == 0 ? _("M marks the selected instant or range.")
                                                                        : _("Ctrl+. steps on to the rest."),
                                                             "hint", NOTE_LINES));
}

static gboolean
update_rest(WeftBookmarkList *self)
{
    self->owes_items = FALSE;
    update(self);
    return G_SOURCE_REMOVE;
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
