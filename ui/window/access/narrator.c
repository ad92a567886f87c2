#include "narrator.h"

#include "easel.h"
#include "text.h"
#include "widgets.h"

#define DELAY_MS 120
#define MAX_SPOKEN_FACTS 6

#define WEFT_TYPE_STAND_IN (weft_stand_in_get_type())
G_DECLARE_FINAL_TYPE(WeftStandIn, weft_stand_in, WEFT, STAND_IN, GtkWidget)

struct _WeftStandIn {
    GtkWidget parent;
    int y, height;
};

struct _WeftNarrator {
    GtkWidget parent;
    WeftNarrateFunc narrate;
    guint source;
    GtkWidget *next; /* the first stand-in that has no row yet */
};

G_DEFINE_FINAL_TYPE(WeftStandIn, weft_stand_in, GTK_TYPE_WIDGET)
G_DEFINE_FINAL_TYPE(WeftNarrator, weft_narrator, GTK_TYPE_WIDGET)

static void
weft_stand_in_class_init(WeftStandInClass *class)
{
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_LIST_ITEM);
}

static void
weft_stand_in_init(G_GNUC_UNUSED WeftStandIn *self)
{
}

static WeftStandIn *
take_stand_in(WeftNarrator *self)
{
    GtkWidget *widget = self->next;

    if (widget == NULL) {
        widget = g_object_new(WEFT_TYPE_STAND_IN, NULL);
        gtk_widget_set_parent(widget, GTK_WIDGET(self));
    }
    self->next = gtk_widget_get_next_sibling(widget);
    return WEFT_STAND_IN(widget);
}

void
weft_narrator_add_row(WeftNarrator *self, const WeftSpokenRow *row)
{
    WeftStandIn *stand_in = take_stand_in(self);
    GtkAccessible *accessible = GTK_ACCESSIBLE(stand_in);

    if (stand_in->y != row->y || stand_in->height != row->height)
        gtk_widget_queue_allocate(GTK_WIDGET(self));
    stand_in->y = row->y;
    stand_in->height = row->height;
    gtk_accessible_update_property(accessible, GTK_ACCESSIBLE_PROPERTY_LABEL, row->text, -1);
    if (row->level > 0)
        gtk_accessible_update_property(accessible, GTK_ACCESSIBLE_PROPERTY_LEVEL, (int)row->level, -1);
    gtk_accessible_update_relation(accessible, GTK_ACCESSIBLE_RELATION_POS_IN_SET,
                                   (int)MIN(row->position + 1, G_MAXINT), GTK_ACCESSIBLE_RELATION_SET_SIZE,
                                   (int)MIN(row->n_rows, G_MAXINT), -1);
    gtk_accessible_update_state(accessible, GTK_ACCESSIBLE_STATE_SELECTED, row->is_selected,
                                GTK_ACCESSIBLE_STATE_EXPANDED,
                                row->can_fold ? !row->is_folded : GTK_ACCESSIBLE_VALUE_UNDEFINED, -1);
}

static void
append_phrase(GString *sentence, const char *separator, const char *phrase)
{
    if (phrase != NULL && *phrase != '\0')
        g_string_append(g_string_append(sentence, sentence->len > 0 ? separator : ""), phrase);
}

/* What changes comes first, since the next key cuts the speech short. */
void
weft_narrator_say(WeftNarrator *self, const char *title, const char *current, const WeftDescription *description)
{
    g_autoptr(GString) name = g_string_new(current);
    g_autofree char *printable = weft_text_dup_printable(title);

    if (description != NULL) {
        if (!g_str_has_prefix(name->str, description->title))
            append_phrase(name, ". ", description->title);
        append_phrase(name, ", ", description->figure);
        for (guint i = 0; i < MIN(description->facts->len, MAX_SPOKEN_FACTS); i++) {
            append_phrase(name, ", ", g_array_index(description->facts, WeftFact, i).title);
            append_phrase(name, " ", g_array_index(description->facts, WeftFact, i).text);
        }
    }
    append_phrase(name, ". ", printable);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, printable, -1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(gtk_widget_get_parent(GTK_WIDGET(self))),
                                   GTK_ACCESSIBLE_PROPERTY_LABEL, name->str, -1);
}

static void
on_due(gpointer data)
{
    WeftNarrator *self = data;

    self->source = 0;
    self->next = gtk_widget_get_first_child(GTK_WIDGET(self));
    self->narrate(gtk_widget_get_parent(GTK_WIDGET(self)), self);
    while (self->next != NULL)
        gtk_widget_unparent(GTK_WIDGET(take_stand_in(self)));
}

static void
on_painted(WeftNarrator *self)
{
    if (self->source == 0)
        self->source = g_timeout_add_once(DELAY_MS, on_due, self);
}

static void
weft_narrator_size_allocate(GtkWidget *widget, int width, G_GNUC_UNUSED int height, G_GNUC_UNUSED int baseline)
{
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child))
        gtk_widget_size_allocate(child,
                                 &(GtkAllocation){0, WEFT_STAND_IN(child)->y, width, WEFT_STAND_IN(child)->height}, -1);
}

static void
weft_narrator_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(weft_narrator_parent_class)->map(widget);
    g_signal_connect_swapped(gtk_widget_get_frame_clock(widget), "after-paint", G_CALLBACK(on_painted), widget);
}

static void
weft_narrator_unmap(GtkWidget *widget)
{
    g_signal_handlers_disconnect_by_data(gtk_widget_get_frame_clock(widget), widget);
    g_clear_handle_id(&WEFT_NARRATOR(widget)->source, g_source_remove);
    GTK_WIDGET_CLASS(weft_narrator_parent_class)->unmap(widget);
}

static void
weft_narrator_dispose(GObject *object)
{
    weft_widget_unparent_children(GTK_WIDGET(object));
    G_OBJECT_CLASS(weft_narrator_parent_class)->dispose(object);
}

static void
weft_narrator_class_init(WeftNarratorClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_narrator_dispose;
    GTK_WIDGET_CLASS(class)->size_allocate = weft_narrator_size_allocate;
    GTK_WIDGET_CLASS(class)->map = weft_narrator_map;
    GTK_WIDGET_CLASS(class)->unmap = weft_narrator_unmap;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_LIST);
}

static void
weft_narrator_init(G_GNUC_UNUSED WeftNarrator *self)
{
}

void
weft_narrator_attach(GtkWidget *view, WeftNarrateFunc narrate)
{
    WeftNarrator *self = g_object_new(WEFT_TYPE_NARRATOR, "can-target", FALSE, "can-focus", FALSE, NULL);

    self->narrate = narrate;
    gtk_widget_set_parent(GTK_WIDGET(self), view);
    gtk_widget_add_css_class(view, "narrated");
}

static void
name_button(GtkWidget *widget)
{
    GtkWidget *parent = gtk_widget_get_parent(widget);
    GtkWidget *owner = GTK_IS_MENU_BUTTON(parent) ? parent : widget;

    if (GTK_IS_BUTTON(widget) && gtk_widget_get_tooltip_text(owner) != NULL &&
        (owner == parent ? gtk_menu_button_get_icon_name(GTK_MENU_BUTTON(owner))
                         : gtk_button_get_icon_name(GTK_BUTTON(owner))) != NULL) {
        gtk_accessible_reset_relation(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
        gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       gtk_widget_get_tooltip_text(owner), -1);
    }
}

void
weft_name_icon_buttons(void)
{
    weft_widgets_watch("map", name_button);
}
