#include "prompt.h"

#include "commands.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define WIDTH 540
#define TOP 38
#define ROWS_IN_SIGHT 12

typedef struct {
    char *title, *remark, *key, *action;
} Choice;

/* A few rows are filled in anew as the choice moves, since making one for every choice would stall the typing. */
struct _WeftPrompt {
    GtkPopover parent;
    GtkWidget *origin; /* weak: what had the focus */
    GtkWidget *entry;
    GtkLabel *note;
    GtkListBox *list;
    GArray *choices;
    int first, current;
    guint end_source;
    char *chosen_action;
};

G_DEFINE_FINAL_TYPE(WeftPrompt, weft_prompt, GTK_TYPE_POPOVER)

static guint typed_signal;

static void
choice_clear(gpointer data)
{
    Choice *choice = data;

    g_free(choice->title);
    g_free(choice->remark);
    g_free(choice->key);
    g_free(choice->action);
}

static void
fill_row(GtkListBoxRow *row, const Choice *choice)
{
    GtkWidget *title = gtk_widget_get_first_child(gtk_list_box_row_get_child(row));
    GtkWidget *remark = gtk_widget_get_next_sibling(title);
    g_autofree char *key_label = choice->key != NULL ? weft_key_dup_label(choice->key) : NULL;

    gtk_label_set_text(GTK_LABEL(title), choice->title);
    gtk_label_set_text(GTK_LABEL(remark), choice->remark);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_next_sibling(remark)), key_label != NULL ? key_label : "");
}

static void
show_choices(WeftPrompt *self)
{
    self->first = CLAMP(self->first, MAX(self->current - ROWS_IN_SIGHT + 1, 0), self->current);
    for (int i = 0; i < ROWS_IN_SIGHT; i++) {
        GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->list, i);
        gboolean is_used = self->first + i < (int)self->choices->len;

        gtk_widget_set_visible(GTK_WIDGET(row), is_used);
        if (is_used)
            fill_row(row, &g_array_index(self->choices, Choice, self->first + i));
    }
    gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, self->current - self->first));
    gtk_widget_set_visible(GTK_WIDGET(self->list), self->choices->len > 0);
}

static void
on_text_changed(WeftPrompt *self)
{
    g_array_set_size(self->choices, 0);
    self->current = 0;
    weft_prompt_set_note(self, "", FALSE);
    g_signal_emit(self, typed_signal, 0, gtk_editable_get_text(GTK_EDITABLE(self->entry)));
    show_choices(self);
    if (gtk_widget_get_visible(GTK_WIDGET(self)))
        gtk_popover_present(GTK_POPOVER(self));
}

static void
move_by(WeftPrompt *self, int distance)
{
    self->current = CLAMP(self->current + distance, 0, MAX((int)self->choices->len - 1, 0));
    show_choices(self);
}

static void
on_activate(WeftPrompt *self)
{
    if (self->current >= (int)self->choices->len || self->chosen_action != NULL)
        return;
    self->chosen_action = g_strdup(g_array_index(self->choices, Choice, self->current).action);
    gtk_popover_popdown(GTK_POPOVER(self));
}

static void
on_row_activated(WeftPrompt *self, GtkListBoxRow *row)
{
    self->current = self->first + gtk_list_box_row_get_index(row);
    on_activate(self);
}

static gboolean
on_key(WeftPrompt *self, guint key)
{
    if (key == GDK_KEY_Up || key == GDK_KEY_Down)
        move_by(self, key == GDK_KEY_Up ? -1 : 1);
    else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
        move_by(self, key == GDK_KEY_Page_Up ? -ROWS_IN_SIGHT : ROWS_IN_SIGHT);
    else
        return FALSE;
    return TRUE;
}

static gboolean
on_scroll(WeftPrompt *self, G_GNUC_UNUSED double dx, double dy)
{
    move_by(self, (int)dy);
    return TRUE;
}

/* The action may replace the very page that it is run from, so that waits until no event is being handled. */
static gboolean
end(gpointer data)
{
    g_autoptr(GtkWidget) widget = g_object_ref(data);
    WeftPrompt *self = WEFT_PROMPT(widget);
    GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(widget));
    g_autoptr(GtkWidget) origin =
        g_object_ref(self->origin != NULL && gtk_widget_get_mapped(self->origin) ? self->origin : window);

    self->end_source = 0;
    gtk_widget_grab_focus(origin);
    gtk_widget_unparent(widget);
    if (self->chosen_action != NULL && !weft_widget_run_action(origin, self->chosen_action))
        gtk_widget_activate_action(origin, "view.remark", "s", _("That needs a table or a timeline in sight"));
    return G_SOURCE_REMOVE;
}

static void
weft_prompt_closed(GtkPopover *popover)
{
    WeftPrompt *self = WEFT_PROMPT(popover);

    if (self->end_source == 0)
        self->end_source = g_idle_add_full(G_PRIORITY_HIGH, end, self, NULL);
}

static void
weft_prompt_unroot(GtkWidget *widget)
{
    g_clear_handle_id(&WEFT_PROMPT(widget)->end_source, g_source_remove);
    GTK_WIDGET_CLASS(weft_prompt_parent_class)->unroot(widget);
}

static void
weft_prompt_finalize(GObject *object)
{
    WeftPrompt *self = WEFT_PROMPT(object);

    g_clear_handle_id(&self->end_source, g_source_remove);
    g_clear_weak_pointer(&self->origin);
    g_array_unref(self->choices);
    g_free(self->chosen_action);
    G_OBJECT_CLASS(weft_prompt_parent_class)->finalize(object);
}

static void
weft_prompt_class_init(WeftPromptClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_prompt_finalize;
    GTK_WIDGET_CLASS(class)->unroot = weft_prompt_unroot;
    GTK_POPOVER_CLASS(class)->closed = weft_prompt_closed;
    typed_signal =
        g_signal_new("typed", WEFT_TYPE_PROMPT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static GtkWidget *
create_row(void)
{
    const char *dim[] = {"dim-label", NULL};
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10));

    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 44, NULL));
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, "hexpand",
                                     TRUE, "xalign", 0.0, "css-classes", dim, NULL));
    gtk_box_append(box, g_object_new(GTK_TYPE_LABEL, "css-classes", dim, NULL));
    return g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);
}

static void
weft_prompt_init(WeftPrompt *self)
{
    GtkBox *box =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "width-request", WIDTH, NULL);
    GtkEventController *keys = gtk_event_controller_key_new();
    GtkEventController *scroll =
        gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL | GTK_EVENT_CONTROLLER_SCROLL_DISCRETE);

    self->choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    g_array_set_clear_func(self->choices, choice_clear);
    self->entry = gtk_entry_new();
    self->note =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, NULL);
    self->list = g_object_new(GTK_TYPE_LIST_BOX, "can-focus", FALSE, NULL);
    for (int i = 0; i < ROWS_IN_SIGHT; i++)
        gtk_list_box_append(self->list, create_row());
    gtk_box_append(box, self->entry);
    gtk_box_append(box, GTK_WIDGET(self->list));
    gtk_box_append(box, GTK_WIDGET(self->note));
    gtk_popover_set_child(GTK_POPOVER(self), GTK_WIDGET(box));
    gtk_widget_add_css_class(GTK_WIDGET(self), "prompt");
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
    g_signal_connect_swapped(self->entry, "changed", G_CALLBACK(on_text_changed), self);
    g_signal_connect_swapped(self->entry, "activate", G_CALLBACK(on_activate), self);
    g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(on_row_activated), self);
    gtk_widget_add_controller(self->entry, keys);
    gtk_widget_add_controller(GTK_WIDGET(self->list), scroll);
}

WeftPrompt *
weft_prompt_new(GtkWidget *origin, const char *placeholder)
{
    GtkRoot *window = gtk_widget_get_root(origin);
    GtkWidget *content = adw_application_window_get_content(ADW_APPLICATION_WINDOW(window));
    GtkWidget *focus = gtk_root_get_focus(window);
    GtkWidget *other = focus != NULL ? gtk_widget_get_ancestor(focus, WEFT_TYPE_PROMPT) : NULL;
    WeftPrompt *self = g_object_new(WEFT_TYPE_PROMPT, "has-arrow", FALSE, "pointing-to",
                                    &(GdkRectangle){0, TOP, gtk_widget_get_width(content), 1}, NULL);

    /* One that is open gives way. */
    g_set_weak_pointer(&self->origin, other != NULL ? WEFT_PROMPT(other)->origin : focus);
    if (other != NULL) {
        gtk_popover_popdown(GTK_POPOVER(other));
        gtk_widget_unparent(other);
    }
    gtk_entry_set_placeholder_text(GTK_ENTRY(self->entry), placeholder);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->entry), GTK_ACCESSIBLE_PROPERTY_LABEL, placeholder, -1);
    gtk_widget_set_parent(GTK_WIDGET(self), content);
    return self;
}

void
weft_prompt_show(WeftPrompt *self)
{
    on_text_changed(self);
    gtk_popover_popup(GTK_POPOVER(self));
    gtk_widget_grab_focus(self->entry);
}

void
weft_prompt_set_note(WeftPrompt *self, const char *text, gboolean is_error)
{
    gtk_label_set_text(self->note, text);
    gtk_widget_set_css_classes(GTK_WIDGET(self->note),
                               (const char *[]){"note", is_error ? "error" : "dim-label", NULL});
    gtk_widget_set_visible(GTK_WIDGET(self->note), *text != '\0');
}

void
weft_prompt_add_choice(WeftPrompt *self, const char *title, const char *remark, const char *key, const char *action)
{
    Choice choice = {g_strdup(title), g_strdup(remark), g_strdup(key), g_strdup(action)};

    g_array_append_val(self->choices, choice);
}
