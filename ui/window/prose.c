#include "prose.h"

#include "text.h"
#include "toolkit.h"

#include <glib/gi18n.h>

#define MAX_SENTENCES 100

struct _WeftProse {
    GtkBox parent;
    GtkScrolledWindow *scroller;
};

G_DEFINE_FINAL_TYPE(WeftProse, weft_prose, GTK_TYPE_BOX)

static guint activated_signal;

static gboolean
on_link(WeftProse *self, const char *uri)
{
    g_signal_emit(self, activated_signal, 0, g_ascii_strtoull(uri, NULL, 10));
    return TRUE;
}

static GtkWidget *
make_sentence(WeftProse *self, const WeftTable *table, guint row)
{
    guint n_columns;

    weft_table_get_columns(table, &n_columns);

    g_autofree char *text = weft_text_dup_printable(weft_table_get_cell(table, row, n_columns - 1).text);
    g_autofree char *markup = weft_table_get_lead(table, row).kind == WEFT_LEAD_NONE
                                  ? g_markup_escape_text(text, -1)
                                  : g_markup_printf_escaped("%s <a href=\"%u\">%s</a>", text, row, _("Show"));
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "xalign", 0.0, NULL);

    g_signal_connect_object(label, "activate-link", G_CALLBACK(on_link), self, G_CONNECT_SWAPPED);
    return weft_label_wrap(label);
}

void
weft_prose_show(WeftProse *self, const WeftTable *table)
{
    GtkWidget *sentences = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);

    for (guint row = 0; row < MIN(weft_table_get_n_rows(table), MAX_SENTENCES); row++)
        gtk_box_append(GTK_BOX(sentences), make_sentence(self, table, row));
    gtk_widget_add_css_class(sentences, "prose");
    gtk_scrolled_window_set_child(self->scroller, sentences);
}

static void
weft_prose_class_init(WeftProseClass *class)
{
    activated_signal = g_signal_new("activated", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                    G_TYPE_NONE, 1, G_TYPE_UINT64);
}

static void
weft_prose_init(WeftProse *self)
{
    self->scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "hexpand", TRUE,
                                  "vexpand", TRUE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "view");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->scroller));
}
