#include "tabs.h"

#define PAGE_KEY "weft-page"

struct _WeftTabs {
    GtkBox parent;
    GtkStack *stack;
    GtkSelectionModel *pages;
    gboolean keeps_last;
};

G_DEFINE_FINAL_TYPE(WeftTabs, weft_tabs, GTK_TYPE_BOX)

GtkStackPage *
weft_tab_get_page(GtkWidget *tab)
{
    return g_object_get_data(G_OBJECT(tab), PAGE_KEY);
}

static void
mark_tabs(WeftTabs *self)
{
    for (GtkWidget *tab = gtk_widget_get_first_child(GTK_WIDGET(self)); tab != NULL;
         tab = gtk_widget_get_next_sibling(tab)) {
        gboolean is_shown =
            gtk_stack_page_get_child(weft_tab_get_page(tab)) == gtk_stack_get_visible_child(self->stack);

        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(tab), is_shown);
        gtk_accessible_update_state(GTK_ACCESSIBLE(tab), GTK_ACCESSIBLE_STATE_SELECTED, is_shown, -1);
    }
}

static void
on_clicked(WeftTabs *self, GtkWidget *tab)
{
    gtk_stack_set_visible_child(self->stack, gtk_stack_page_get_child(weft_tab_get_page(tab)));
    mark_tabs(self);
}

static void
add_tab(WeftTabs *self, GtkStackPage *page)
{
    GtkWidget *tab =
        g_object_new(GTK_TYPE_TOGGLE_BUTTON, "accessible-role", GTK_ACCESSIBLE_ROLE_TAB, "focus-on-click", FALSE, NULL);
    GtkWidget *last = gtk_widget_get_last_child(GTK_WIDGET(self));

    g_object_set_data_full(G_OBJECT(tab), PAGE_KEY, g_object_ref(page), g_object_unref);
    g_object_bind_property(page, "title", tab, "label", G_BINDING_SYNC_CREATE);
    gtk_accessible_update_relation(GTK_ACCESSIBLE(tab), GTK_ACCESSIBLE_RELATION_CONTROLS, page, NULL, -1);
    g_signal_connect_object(tab, "clicked", G_CALLBACK(on_clicked), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    gtk_box_insert_child_after(GTK_BOX(self), tab, self->keeps_last ? gtk_widget_get_prev_sibling(last) : last);
}

static void
on_pages_changed(WeftTabs *self, guint position, G_GNUC_UNUSED guint n_removed, guint n_added)
{
    for (GtkWidget *tab = gtk_widget_get_first_child(GTK_WIDGET(self)), *next; tab != NULL; tab = next) {
        next = gtk_widget_get_next_sibling(tab);
        if (gtk_stack_page_get_child(weft_tab_get_page(tab)) == NULL)
            gtk_box_remove(GTK_BOX(self), tab);
    }
    for (guint i = position; i < position + n_added; i++) {
        g_autoptr(GObject) page = g_list_model_get_item(G_LIST_MODEL(self->pages), i);

        add_tab(self, GTK_STACK_PAGE(page));
    }
    mark_tabs(self);
}

void
weft_tabs_follow(WeftTabs *self, GtkStack *stack)
{
    self->stack = stack;
    self->pages = gtk_stack_get_pages(stack);
    g_signal_connect_object(self->pages, "items-changed", G_CALLBACK(on_pages_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->pages, "selection-changed", G_CALLBACK(mark_tabs), self, G_CONNECT_SWAPPED);
    on_pages_changed(self, 0, 0, g_list_model_get_n_items(G_LIST_MODEL(self->pages)));
}

void
weft_tabs_keep_last(WeftTabs *self)
{
    self->keeps_last = TRUE;
}

static void
weft_tabs_dispose(GObject *object)
{
    g_clear_object(&WEFT_TABS(object)->pages);
    G_OBJECT_CLASS(weft_tabs_parent_class)->dispose(object);
}

static void
weft_tabs_class_init(WeftTabsClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_tabs_dispose;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "tabrow");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_TAB_LIST);
}

static void
weft_tabs_init(G_GNUC_UNUSED WeftTabs *self)
{
}
