#include "view-list.h"

#include "text.h"

#include <glib/gi18n.h>

#define MAX_HEIGHT 560
#define TITLE_CHARS 34
#define REASON_CHARS 44

typedef enum {
    GROUP_VIEWS,
    GROUP_TABLES,
    GROUP_UNAVAILABLE,
    N_GROUPS,
} Group;

struct _WeftViewList {
    GtkPopover parent;
    WeftDocument *document;
    GtkScrolledWindow *scroller;
};

G_DEFINE_FINAL_TYPE(WeftViewList, weft_view_list, GTK_TYPE_POPOVER)

/* The catalog may have been replaced since the list was made. */
static void
on_toggled(WeftViewList *self, GtkCheckButton *button)
{
    const WeftVerdict *verdict = weft_edition_find(weft_document_get_edition(self->document),
                                                   GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(button), "kind")),
                                                   g_object_get_data(G_OBJECT(button), "id"));

    if (verdict != NULL)
        weft_document_choose(self->document, verdict->output, gtk_check_button_get_active(button));
}

static GtkWidget *
make_switch(WeftViewList *self, const WeftVerdict *verdict, const char *title)
{
    g_autofree char *about = weft_text_dup_printable(_(verdict->output->description));
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", title, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                    "max-width-chars", TITLE_CHARS, "xalign", 0.0, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", label, "tooltip-text", about, "active",
                                     weft_document_shows(self->document, verdict), NULL);

    g_object_set_data(G_OBJECT(button), "kind", GUINT_TO_POINTER(verdict->output->kind));
    g_object_set_data_full(G_OBJECT(button), "id", g_strdup(verdict->output->id), g_free);
    g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_toggled), self);
    return button;
}

/* Outputs that lack the same thing share one line. @titles maps each reason to the label that names them. */
static void
add_unavailable(GtkBox *column, GHashTable *titles, const char *title, const WeftVerdict *verdict)
{
    const char *reason = verdict->reason;
    GtkLabel *names = g_hash_table_lookup(titles, reason);

    if (names != NULL) {
        g_autofree char *all = g_strconcat(gtk_label_get_text(names), ", ", title, NULL);

        if (!g_str_equal(gtk_label_get_text(names), title))
            gtk_label_set_text(names, all);
        return;
    }

    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    g_autofree char *base = verdict->file != NULL ? g_path_get_basename(verdict->file) : NULL;
    g_autofree char *file = base != NULL ? weft_text_dup_printable(base) : NULL;
    g_autofree char *line = g_strdup_printf("%s%s%.*s", file != NULL ? file : "", file != NULL ? " – " : "",
                                            (int)strcspn(reason, "\n"), reason);

    names = g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                         "max-width-chars", TITLE_CHARS, NULL);
    g_hash_table_insert(titles, (char *)reason, names);
    gtk_widget_add_css_class(box, "unavailable");
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(names));
    gtk_box_append(GTK_BOX(box), g_object_new(GTK_TYPE_LABEL, "label", line, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                              PANGO_WRAP_WORD_CHAR, "width-chars", REASON_CHARS, "max-width-chars",
                                              REASON_CHARS, "tooltip-text", reason, "css-classes",
                                              (const char *[]){"dim-label", "caption", NULL}, NULL));
    gtk_box_append(column, box);
}

static GtkBox *
add_column(GtkBox *box, const char *title)
{
    GtkWidget *column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);

    gtk_widget_add_css_class(column, "view-list");
    gtk_box_append(GTK_BOX(column), g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "css-classes",
                                                 (const char *[]){"heading", "dim-label", NULL}, NULL));
    gtk_box_append(box, column);
    return GTK_BOX(column);
}

static void
weft_view_list_show(GtkWidget *widget)
{
    WeftViewList *self = WEFT_VIEW_LIST(widget);
    const GArray *verdicts = weft_document_get_edition(self->document)->verdicts;
    GtkBox *box = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 16));
    GtkBox *columns[N_GROUPS];
    g_autoptr(GHashTable) titles = g_hash_table_new(g_str_hash, g_str_equal);

    columns[GROUP_VIEWS] = add_column(box, _("Views"));
    columns[GROUP_TABLES] = add_column(box, _("Tables"));
    columns[GROUP_UNAVAILABLE] = add_column(box, _("Not for This Trace"));
    for (guint i = 0; i < verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(verdicts, WeftVerdict, i);
        g_autofree char *title = weft_text_dup_printable(_(verdict->output->title));
        gboolean is_section = weft_output_is_section(verdict->output);

        if (!is_section && !weft_output_is_page(verdict->output))
            continue;
        if (verdict->state != WEFT_OUTPUT_IS_UNAVAILABLE || weft_document_shows(self->document, verdict))
            gtk_box_append(columns[is_section ? GROUP_VIEWS : GROUP_TABLES], make_switch(self, verdict, title));
        else
            add_unavailable(columns[GROUP_UNAVAILABLE], titles, title, verdict);
    }
    gtk_widget_set_visible(GTK_WIDGET(columns[GROUP_UNAVAILABLE]), g_hash_table_size(titles) > 0);
    gtk_scrolled_window_set_child(self->scroller, GTK_WIDGET(box));
    GTK_WIDGET_CLASS(weft_view_list_parent_class)->show(widget);
}

static void
weft_view_list_finalize(GObject *object)
{
    g_object_unref(WEFT_VIEW_LIST(object)->document);
    G_OBJECT_CLASS(weft_view_list_parent_class)->finalize(object);
}

static void
weft_view_list_class_init(WeftViewListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_view_list_finalize;
    GTK_WIDGET_CLASS(class)->show = weft_view_list_show;
}

static void
weft_view_list_init(WeftViewList *self)
{
    self->scroller =
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "propagate-natural-width", TRUE,
                     "propagate-natural-height", TRUE, "max-content-height", MAX_HEIGHT, NULL);
    gtk_popover_set_child(GTK_POPOVER(self), GTK_WIDGET(self->scroller));
}

GtkWidget *
weft_view_list_new(WeftDocument *document)
{
    WeftViewList *self = g_object_new(WEFT_TYPE_VIEW_LIST, "halign", GTK_ALIGN_START, NULL);

    self->document = g_object_ref(document);
    return GTK_WIDGET(self);
}
