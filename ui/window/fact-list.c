#include "fact-list.h"

#include "toolkit.h"

#define MAX_TITLE_CHARS 22

struct _WeftFactList {
    GtkGrid parent;
    gboolean is_in_panel;
    WeftDescription *description;
    GtkLabel *heading;
    GPtrArray *labels; /* a title and a text for each line, kept for the next description */
};

G_DEFINE_FINAL_TYPE(WeftFactList, weft_fact_list, GTK_TYPE_GRID)

static guint follow_signal;

static gboolean
on_link(WeftFactList *self, const char *uri)
{
    WeftFact fact = g_array_index(self->description->facts, WeftFact, g_ascii_strtoull(uri, NULL, 10));

    g_signal_emit(self, follow_signal, 0, &fact);
    return TRUE;
}

static void
add_line(WeftFactList *self)
{
    int line = (int)self->labels->len / 2 + 1;
    GtkWidget *title = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "yalign", 0.0, NULL);
    GtkWidget *text =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "selectable", self->is_in_panel, NULL);

    if (self->is_in_panel)
        weft_label_wrap(text);
    gtk_widget_add_css_class(title, "dim-label");
    gtk_widget_add_css_class(text, "numeric");
    g_signal_connect_swapped(text, "activate-link", G_CALLBACK(on_link), self);
    gtk_grid_attach(GTK_GRID(self), title, 0, line, 1, 1);
    gtk_grid_attach(GTK_GRID(self), text, 1, line, 1, 1);
    g_ptr_array_add(self->labels, title);
    g_ptr_array_add(self->labels, text);
}

static void
show_fact(WeftFactList *self, guint index)
{
    const WeftFact *fact = &g_array_index(self->description->facts, WeftFact, index);
    GtkLabel *title = self->labels->pdata[(gsize)index * 2], *text = self->labels->pdata[(gsize)index * 2 + 1];
    gboolean is_long = g_utf8_strlen(fact->title, -1) > MAX_TITLE_CHARS;
    g_autofree char *markup = self->is_in_panel && fact->thread != WEFT_NO_THREAD
                                  ? g_markup_printf_escaped("<a href='%u'>%s</a>", index, fact->text)
                                  : g_markup_escape_text(fact->text, -1);

    gtk_label_set_text(title, fact->title);
    gtk_label_set_ellipsize(title, is_long ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_NONE);
    gtk_label_set_width_chars(title, is_long ? MAX_TITLE_CHARS : -1);
    gtk_label_set_markup(text, markup);
}

void
weft_fact_list_take(WeftFactList *self, WeftDescription *description)
{
    g_autofree char *heading = g_markup_printf_escaped("<b>%s</b>  %s", description->title, description->figure);

    g_clear_pointer(&self->description, weft_description_free);
    self->description = description;
    gtk_label_set_markup(self->heading, heading);
    while (self->labels->len < 2 * description->facts->len)
        add_line(self);
    for (guint i = 0; i < description->facts->len; i++)
        show_fact(self, i);
    for (guint i = 0; i < self->labels->len; i++)
        gtk_widget_set_visible(self->labels->pdata[i], i < 2 * description->facts->len);
}

static void
weft_fact_list_finalize(GObject *object)
{
    WeftFactList *self = WEFT_FACT_LIST(object);

    g_clear_pointer(&self->description, weft_description_free);
    g_ptr_array_unref(self->labels);
    G_OBJECT_CLASS(weft_fact_list_parent_class)->finalize(object);
}

static void
weft_fact_list_class_init(WeftFactListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_fact_list_finalize;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "facts");
    follow_signal = g_signal_new("follow", WEFT_TYPE_FACT_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                 G_TYPE_POINTER);
}

static void
weft_fact_list_init(WeftFactList *self)
{
    self->labels = g_ptr_array_new();
    self->heading = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->heading), "facts-heading");
    gtk_grid_attach(GTK_GRID(self), GTK_WIDGET(self->heading), 0, 0, 2, 1);
}

WeftFactList *
weft_fact_list_new(gboolean is_in_panel)
{
    WeftFactList *self = g_object_new(WEFT_TYPE_FACT_LIST, "column-spacing", 14, "row-spacing", 1, NULL);

    self->is_in_panel = is_in_panel;
    if (is_in_panel)
        weft_label_wrap(GTK_WIDGET(self->heading));
    return self;
}

void
weft_tooltip_take_description(GtkTooltip *tooltip, GtkWidget *widget, GdkRectangle area, WeftDescription *description)
{
    WeftFactList *list = g_object_get_data(G_OBJECT(widget), "weft-tooltip");

    if (list == NULL) {
        list = g_object_ref_sink(weft_fact_list_new(FALSE));
        g_object_set_data_full(G_OBJECT(widget), "weft-tooltip", list, g_object_unref);
    }
    weft_fact_list_take(list, description);
    gtk_tooltip_set_custom(tooltip, GTK_WIDGET(list));
    gtk_tooltip_set_tip_area(tooltip, &area);
}
