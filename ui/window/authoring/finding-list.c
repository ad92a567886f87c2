#include "finding-list.h"

#include "toolkit.h"

#include <glib/gi18n.h>

#define MAX_FINDINGS 200 /* of each source */
#define LIST_HEIGHT 130
#define SPOTLIGHT "spotlight"

static const struct {
    const char *name; /* of its tag, its marks' category and its style class */
    const char *icon;
    const char *colour;
} looks[] = {
    [WEFT_XML_NOTE] = {"note", "dialog-information-symbolic"},
    [WEFT_XML_WARNING] = {"warning", "dialog-warning-symbolic", "#e5a50a"},
    [WEFT_XML_ERROR] = {"error", "dialog-error-symbolic", "#ed333b"},
};

typedef struct {
    WeftFindingSource source;
    WeftXmlSeverity severity;
    char *message;
    GtkTextMark *mark;
} Finding;

struct _WeftFindingList {
    GtkBox parent;
    GtkSourceView *view;
    GPtrArray *findings; /* in the order of the rows */
    gboolean has_spotlight;
    GtkLabel *tally;
    GtkWidget *scroller;
    GtkListBox *rows;
};

G_DEFINE_FINAL_TYPE(WeftFindingList, weft_finding_list, GTK_TYPE_BOX)

static GtkTextBuffer *
get_buffer(GtkSourceView *view)
{
    return gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
}

static void
finding_free(gpointer data)
{
    Finding *finding = data;

    if (!gtk_text_mark_get_deleted(finding->mark))
        gtk_text_buffer_delete_mark(gtk_text_mark_get_buffer(finding->mark), finding->mark);
    g_object_unref(finding->mark);
    g_free(finding->message);
    g_free(finding);
}

static GtkTextIter
locate_place(GtkTextBuffer *buffer, WeftXmlPlace place)
{
    GtkTextIter iter;

    gtk_text_buffer_get_iter_at_line_offset(buffer, &iter, (int)MAX(place.line, 1) - 1, (int)MAX(place.column, 1) - 1);
    return iter;
}

static GtkTextIter
locate(const Finding *finding)
{
    GtkTextIter iter;

    gtk_text_buffer_get_iter_at_mark(gtk_text_mark_get_buffer(finding->mark), &iter, finding->mark);
    return iter;
}

static void
put_out_spotlight(WeftFindingList *self)
{
    GtkTextIter start, end;

    if (!self->has_spotlight)
        return;
    self->has_spotlight = FALSE;
    gtk_text_buffer_get_bounds(get_buffer(self->view), &start, &end);
    gtk_source_buffer_remove_source_marks(GTK_SOURCE_BUFFER(get_buffer(self->view)), &start, &end, SPOTLIGHT);
}

/* A view that has just been shown has no size yet, and would scroll wide of the mark. */
static gboolean
scroll_to_cursor(GtkWidget *view, G_GNUC_UNUSED GdkFrameClock *clock, G_GNUC_UNUSED gpointer data)
{
    if (gtk_widget_get_width(view) == 0)
        return G_SOURCE_CONTINUE;
    gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(view), gtk_text_buffer_get_insert(get_buffer(GTK_SOURCE_VIEW(view))), 0,
                                 TRUE, 1, 0.4);
    return G_SOURCE_REMOVE;
}

static void
go_to(WeftFindingList *self, GtkTextIter iter)
{
    GtkTextBuffer *buffer = get_buffer(self->view);

    gtk_text_buffer_place_cursor(buffer, &iter);
    put_out_spotlight(self);
    gtk_source_buffer_create_source_mark(GTK_SOURCE_BUFFER(buffer), NULL, SPOTLIGHT, &iter);
    self->has_spotlight = TRUE;
    gtk_widget_add_tick_callback(GTK_WIDGET(self->view), scroll_to_cursor, NULL, NULL);
}

static void
tint_marks(GtkSourceView *view, const char *category, const char *colour, int priority)
{
    g_autoptr(GtkSourceMarkAttributes) attributes = gtk_source_mark_attributes_new();
    GdkRGBA tint;

    gdk_rgba_parse(&tint, colour);
    tint.alpha = 0.2F;
    gtk_source_mark_attributes_set_background(attributes, &tint);
    gtk_source_view_set_mark_attributes(view, category, attributes, priority);
}

void
weft_finding_list_go_to(WeftFindingList *self, WeftXmlPlace place)
{
    go_to(self, locate_place(get_buffer(self->view), place));
}

static void
on_row_activated(WeftFindingList *self, GtkListBoxRow *row)
{
    go_to(self, locate(self->findings->pdata[gtk_list_box_row_get_index(row)]));
    gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

static gboolean
is_blank(gunichar character, G_GNUC_UNUSED gpointer data)
{
    return g_unichar_isspace(character);
}

/* A place is only a start. The word there is underlined, or at the end of a line the character before. */
static void
underline(GtkTextBuffer *buffer, const Finding *finding)
{
    GtkTextIter start = locate(finding), end = start;

    if (gtk_text_iter_ends_line(&start))
        gtk_text_iter_backward_char(&start);
    else
        gtk_text_iter_forward_find_char(&end, is_blank, NULL, NULL);
    gtk_text_buffer_apply_tag_by_name(buffer, looks[finding->severity].name, &start, &end);
}

static GtkWidget *
make_row(const Finding *finding)
{
    GtkTextIter iter = locate(finding);
    g_autofree char *line = g_strdup_printf("%d", gtk_text_iter_get_line(&iter) + 1);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    GtkWidget *icon = g_object_new(GTK_TYPE_IMAGE, "icon-name", looks[finding->severity].icon, "valign",
                                   GTK_ALIGN_START, "pixel-size", 14, NULL);
    GtkWidget *number =
        g_object_new(GTK_TYPE_LABEL, "label", line, "width-chars", 3, "xalign", 1.0, "yalign", 0.0, NULL);

    gtk_widget_add_css_class(icon, finding->severity == WEFT_XML_NOTE ? "dim-label" : looks[finding->severity].name);
    gtk_widget_add_css_class(number, "dim-label");
    gtk_box_append(GTK_BOX(box), icon);
    gtk_box_append(GTK_BOX(box), number);
    gtk_box_append(GTK_BOX(box), weft_label_wrap(g_object_new(GTK_TYPE_LABEL, "label", finding->message, "xalign", 0.0,
                                                              "hexpand", TRUE, NULL)));
    return box;
}

static int
compare_findings(gconstpointer a, gconstpointer b)
{
    const Finding *one = *(const Finding *const *)a, *other = *(const Finding *const *)b;
    GtkTextIter here = locate(one), there = locate(other);

    return one->severity != other->severity ? (int)other->severity - (int)one->severity
                                            : gtk_text_iter_compare(&here, &there);
}

static void
show_tally(WeftFindingList *self, const guint *counts)
{
    guint n_errors = counts[WEFT_XML_ERROR], n_warnings = counts[WEFT_XML_WARNING], n_notes = counts[WEFT_XML_NOTE];
    g_autoptr(GString) text = g_string_new(n_errors == 0 ? _("No errors") : "");

    if (n_errors > 0)
        g_string_append_printf(text, ngettext("%u error", "%u errors", n_errors), n_errors);
    if (n_warnings > 0)
        g_string_append_printf(text, ngettext(", %u warning", ", %u warnings", n_warnings), n_warnings);
    if (n_notes > 0)
        g_string_append_printf(text, ngettext(", %u note on the last run", ", %u notes on the last run", n_notes),
                               n_notes);
    gtk_label_set_text(self->tally, text->str);
}

static void
show_findings(WeftFindingList *self)
{
    GtkTextBuffer *buffer = get_buffer(self->view);
    guint counts[G_N_ELEMENTS(looks)] = {0};
    GtkTextIter start, end;

    gtk_text_buffer_get_bounds(buffer, &start, &end);
    gtk_text_buffer_remove_tag_by_name(buffer, looks[WEFT_XML_WARNING].name, &start, &end);
    gtk_text_buffer_remove_tag_by_name(buffer, looks[WEFT_XML_ERROR].name, &start, &end);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->rows, 0)) != NULL;)
        gtk_list_box_remove(self->rows, GTK_WIDGET(row));
    g_ptr_array_sort(self->findings, compare_findings);
    for (guint i = 0; i < self->findings->len; i++) {
        const Finding *finding = self->findings->pdata[i];

        counts[finding->severity]++;
        gtk_list_box_append(self->rows, make_row(finding));
        if (finding->severity != WEFT_XML_NOTE)
            underline(buffer, finding);
    }
    gtk_widget_set_visible(self->scroller, self->findings->len > 0);
    show_tally(self, counts);
}

static void
add_finding(WeftFindingList *self, WeftFindingSource source, const WeftXmlDiagnostic *diagnostic)
{
    GtkTextBuffer *buffer = get_buffer(self->view);
    GtkTextIter iter = locate_place(buffer, diagnostic->place);
    Finding finding = {source, diagnostic->severity, g_strdup(diagnostic->message),
                       GTK_TEXT_MARK(gtk_source_mark_new(NULL, looks[diagnostic->severity].name))};

    gtk_text_buffer_add_mark(buffer, finding.mark, &iter);
    g_ptr_array_add(self->findings, g_memdup2(&finding, sizeof finding));
}

void
weft_finding_list_set(WeftFindingList *self, WeftFindingSource source, const GPtrArray *diagnostics, const char *file)
{
    for (guint i = self->findings->len; i > 0; i--) {
        if (((const Finding *)self->findings->pdata[i - 1])->source == source)
            g_ptr_array_remove_index(self->findings, i - 1);
    }

    guint limit = self->findings->len + MAX_FINDINGS;

    for (int severity = WEFT_XML_ERROR; severity >= WEFT_XML_NOTE; severity--) {
        for (guint i = 0; i < diagnostics->len && self->findings->len < limit; i++) {
            const WeftXmlDiagnostic *one = diagnostics->pdata[i];

            if ((int)one->severity == severity && g_str_equal(one->file, file))
                add_finding(self, source, one);
        }
    }
    show_findings(self);
}

static gboolean
on_query_tooltip(WeftFindingList *self, int x, int y, gboolean is_by_keyboard, GtkTooltip *tooltip)
{
    GtkTextView *view = GTK_TEXT_VIEW(self->view);
    g_autoptr(GString) text = g_string_new(NULL);
    GtkTextIter line;

    gtk_text_view_window_to_buffer_coords(view, GTK_TEXT_WINDOW_WIDGET, x, y, &x, &y);
    gtk_text_view_get_line_at_y(view, &line, y, NULL);
    for (guint i = 0; i < self->findings->len && !is_by_keyboard; i++) {
        const Finding *finding = self->findings->pdata[i];
        GtkTextIter iter = locate(finding);

        if (gtk_text_iter_get_line(&iter) == gtk_text_iter_get_line(&line))
            g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", finding->message);
    }
    gtk_tooltip_set_text(tooltip, text->str);
    return text->len > 0;
}

static void
on_buffer_changed(WeftFindingList *self)
{
    g_ptr_array_set_size(self->findings, 0);
    if (gtk_widget_in_destruction(GTK_WIDGET(self->view)))
        return;
    g_signal_connect_object(get_buffer(self->view), "cursor-moved", G_CALLBACK(put_out_spotlight), self,
                            G_CONNECT_SWAPPED);
    for (guint severity = WEFT_XML_WARNING; severity <= WEFT_XML_ERROR; severity++) {
        GdkRGBA colour;

        gdk_rgba_parse(&colour, looks[severity].colour);
        gtk_text_buffer_create_tag(get_buffer(self->view), looks[severity].name, "underline", PANGO_UNDERLINE_ERROR,
                                   "underline-rgba", &colour, NULL);
    }
    show_findings(self);
}

static void
weft_finding_list_finalize(GObject *object)
{
    g_ptr_array_unref(WEFT_FINDING_LIST(object)->findings);
    G_OBJECT_CLASS(weft_finding_list_parent_class)->finalize(object);
}

static void
weft_finding_list_class_init(WeftFindingListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_finding_list_finalize;
}

static void
weft_finding_list_init(WeftFindingList *self)
{
    self->findings = g_ptr_array_new_with_free_func(finding_free);
    self->tally = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    self->rows = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    self->scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->rows, "hscrollbar-policy", GTK_POLICY_NEVER,
                                  "height-request", LIST_HEIGHT, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "findings");
    gtk_widget_add_css_class(GTK_WIDGET(self->tally), "section-heading");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->tally));
    gtk_box_append(GTK_BOX(self), self->scroller);
    g_signal_connect_swapped(self->rows, "row-activated", G_CALLBACK(on_row_activated), self);
}

WeftFindingList *
weft_finding_list_new(GtkSourceView *view)
{
    WeftFindingList *self =
        g_object_new(WEFT_TYPE_FINDING_LIST, "name", "findings", "orientation", GTK_ORIENTATION_VERTICAL, NULL);

    self->view = view;
    for (guint severity = WEFT_XML_WARNING; severity <= WEFT_XML_ERROR; severity++)
        tint_marks(view, looks[severity].name, looks[severity].colour, (int)severity);
    tint_marks(view, SPOTLIGHT, "#3584e4", 0);
    gtk_widget_set_has_tooltip(GTK_WIDGET(view), TRUE);
    g_signal_connect_object(view, "query-tooltip", G_CALLBACK(on_query_tooltip), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(view, "notify::buffer", G_CALLBACK(on_buffer_changed), self, G_CONNECT_SWAPPED);
    return self;
}
