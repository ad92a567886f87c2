#include "filter-completer.h"

#include "filter-completion.h"

#define ROWS_IN_SIGHT 10
#define TEXT_INSET 14 /* from its edge to its text */

struct _WeftFilterCompleter {
    GtkPopover parent;
    GtkEntry *entry;
    GtkListBox *list;
    GStrv choices;
    WeftFilterSpan replaced;
    int first;
    int current; /* or -1 */
};

G_DEFINE_FINAL_TYPE(WeftFilterCompleter, weft_filter_completer, GTK_TYPE_POPOVER)

static void
show_choices(WeftFilterCompleter *self)
{
    int count = (int)g_strv_length(self->choices);

    self->first = CLAMP(self->first, MAX(self->current - ROWS_IN_SIGHT + 1, 0), MAX(self->current, 0));
    for (int i = 0; i < ROWS_IN_SIGHT; i++) {
        GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->list, i);

        gtk_widget_set_visible(GTK_WIDGET(row), self->first + i < count);
        if (self->first + i < count)
            gtk_label_set_text(GTK_LABEL(gtk_list_box_row_get_child(row)), self->choices[self->first + i]);
    }
    gtk_list_box_select_row(self->list, gtk_list_box_get_row_at_index(self->list, self->current - self->first));
}

static void
place_under_word(WeftFilterCompleter *self, const char *text)
{
    GtkWidget *inner = GTK_WIDGET(gtk_editable_get_delegate(GTK_EDITABLE(self->entry)));
    graphene_rect_t cursor;
    double x, y;

    gtk_text_compute_cursor_extents(GTK_TEXT(inner), (gsize)g_utf8_strlen(text, (gssize)self->replaced.start), &cursor,
                                    NULL);
    if (gtk_widget_translate_coordinates(inner, gtk_widget_get_parent(GTK_WIDGET(self)), MAX(cursor.origin.x, 0), 0, &x,
                                         &y))
        gtk_popover_set_pointing_to(GTK_POPOVER(self),
                                    &(GdkRectangle){(int)x - TEXT_INSET, (int)y, 1, gtk_widget_get_height(inner) + 4});
}

/* After a whole test, Enter is likelier than more. */
static gboolean
is_worth_offering(const WeftFilterCompleter *self, const char *text)
{
    gsize length = self->replaced.end - self->replaced.start;
    const char *only = self->choices[1] == NULL ? self->choices[0] : NULL;

    if (length == 0)
        return self->choices[0][0] == '"';
    return only == NULL || strlen(only) != length || strncmp(only, text + self->replaced.start, length) != 0;
}

void
weft_filter_completer_update(WeftFilterCompleter *self, const WeftFilterSchema *schema, gboolean is_asked_for)
{
    const char *text = gtk_editable_get_text(GTK_EDITABLE(self->entry));
    const char *cursor = g_utf8_offset_to_pointer(text, gtk_editable_get_position(GTK_EDITABLE(self->entry)));

    g_strfreev(self->choices);
    self->choices = weft_filter_complete(text, (gsize)(cursor - text), schema, &self->replaced);
    self->current = -1;
    if (self->choices[0] == NULL || (!is_asked_for && !is_worth_offering(self, text))) {
        gtk_popover_popdown(GTK_POPOVER(self));
        return;
    }
    show_choices(self);
    place_under_word(self, text);
    gtk_popover_popup(GTK_POPOVER(self));
    gtk_popover_present(GTK_POPOVER(self));
}

static void
accept(WeftFilterCompleter *self, int index)
{
    GtkEditable *editable = GTK_EDITABLE(self->entry);
    const char *text = gtk_editable_get_text(editable);
    gsize end = MIN(self->replaced.end, strlen(text)), start = MIN(self->replaced.start, end);
    g_autofree char *head =
        g_strdup_printf("%.*s%s%s", (int)start, text, self->choices[index], text[end] == '\0' ? " " : "");
    g_autofree char *whole = g_strconcat(head, text + end, NULL);

    gtk_popover_popdown(GTK_POPOVER(self));
    gtk_editable_set_text(editable, whole);
    gtk_editable_set_position(editable, (int)g_utf8_strlen(head, -1));
}

static void
on_row_activated(WeftFilterCompleter *self, GtkListBoxRow *row)
{
    accept(self, self->first + gtk_list_box_row_get_index(row));
}

gboolean
weft_filter_completer_take_key(WeftFilterCompleter *self, guint key)
{
    if (!gtk_widget_get_visible(GTK_WIDGET(self)))
        return FALSE;
    if (key == GDK_KEY_Up || key == GDK_KEY_Down) {
        self->current = CLAMP(self->current + (key == GDK_KEY_Up ? -1 : 1), 0, (int)g_strv_length(self->choices) - 1);
        show_choices(self);
    } else if (key == GDK_KEY_Tab || ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && self->current >= 0)) {
        accept(self, MAX(self->current, 0));
    } else if (key == GDK_KEY_Escape) {
        gtk_popover_popdown(GTK_POPOVER(self));
    } else {
        /* The choices are for where the cursor was. */
        if (key == GDK_KEY_Left || key == GDK_KEY_Right || key == GDK_KEY_Home || key == GDK_KEY_End)
            gtk_popover_popdown(GTK_POPOVER(self));
        return FALSE;
    }
    return TRUE;
}

static void
weft_filter_completer_finalize(GObject *object)
{
    g_strfreev(WEFT_FILTER_COMPLETER(object)->choices);
    G_OBJECT_CLASS(weft_filter_completer_parent_class)->finalize(object);
}

static void
weft_filter_completer_class_init(WeftFilterCompleterClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_filter_completer_finalize;
}

static void
weft_filter_completer_init(WeftFilterCompleter *self)
{
    self->list = GTK_LIST_BOX(gtk_list_box_new());
    for (int i = 0; i < ROWS_IN_SIGHT; i++)
        gtk_list_box_append(self->list, g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                                     "max-width-chars", 60, NULL));
    g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(on_row_activated), self);
    gtk_popover_set_child(GTK_POPOVER(self), GTK_WIDGET(self->list));
    gtk_widget_add_css_class(GTK_WIDGET(self), "completer");
}

WeftFilterCompleter *
weft_filter_completer_new(GtkWidget *parent, GtkEntry *entry)
{
    WeftFilterCompleter *self = g_object_new(WEFT_TYPE_FILTER_COMPLETER, "autohide", FALSE, "has-arrow", FALSE,
                                             "can-focus", FALSE, "halign", GTK_ALIGN_START, NULL);

    self->entry = entry;
    gtk_widget_set_parent(GTK_WIDGET(self), parent);
    return self;
}
