#include "summary-page.h"

#include "job.h"
#include "summary.h"

#define TITLE_WIDTH 110

struct _WeftSummaryPage {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftJobQueue *jobs;
    GtkTextBuffer *buffer;
    gboolean is_stale;
};

typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    GArray *lines;
} Listing;

G_DEFINE_FINAL_TYPE(WeftSummaryPage, weft_summary_page, GTK_TYPE_BOX)

static void
run_listing(WeftJob *job)
{
    Listing *listing = (Listing *)job;

    listing->lines = weft_summary_dup_lines(listing->experiment);
}

static void
finish_listing(WeftJob *job, GObject *owner)
{
    static const char *const tags[] = {
        [WEFT_SUMMARY_LINE_HEADING] = "heading",
        [WEFT_SUMMARY_LINE_FACT] = "title",
        [WEFT_SUMMARY_LINE_WARNING] = "warning",
    };
    GtkTextBuffer *buffer = WEFT_SUMMARY_PAGE(owner)->buffer;
    const GArray *lines = ((Listing *)job)->lines;
    GtkTextIter end;

    gtk_text_buffer_set_text(buffer, "", 0);
    gtk_text_buffer_get_end_iter(buffer, &end);
    for (guint i = 0; i < lines->len; i++) {
        const WeftSummaryLine *line = &g_array_index(lines, WeftSummaryLine, i);
        g_autofree char *rest = g_strconcat("\t", line->text, i + 1 < lines->len ? "\n" : "", NULL);

        gtk_text_buffer_insert_with_tags_by_name(buffer, &end, line->title, -1, tags[line->kind], NULL);
        gtk_text_buffer_insert(buffer, &end, rest, -1);
    }
}

static void
clear_listing(WeftJob *job)
{
    Listing *listing = (Listing *)job;

    weft_experiment_unref(listing->experiment);
    g_clear_pointer(&listing->lines, g_array_unref);
}

static void
refresh(WeftSummaryPage *self)
{
    static const WeftJobClass class = {run_listing, finish_listing, clear_listing};

    if (!self->is_stale || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;

    Listing *listing = g_new(Listing, 1);

    *listing = (Listing){{&class}, weft_experiment_ref(weft_viewpoint_get_scene(self->viewpoint)->experiment)};
    self->is_stale = FALSE;
    weft_job_queue_take(self->jobs, &listing->base);
}

static void
on_change(WeftSummaryPage *self, guint changes)
{
    self->is_stale |= (changes & WEFT_CHANGE_SCENE) != 0;
    refresh(self);
}

static void
weft_summary_page_finalize(GObject *object)
{
    WeftSummaryPage *self = WEFT_SUMMARY_PAGE(object);

    weft_job_queue_free(self->jobs);
    g_object_unref(self->viewpoint);
    G_OBJECT_CLASS(weft_summary_page_parent_class)->finalize(object);
}

static void
weft_summary_page_class_init(WeftSummaryPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_summary_page_finalize;
}

static void
weft_summary_page_init(WeftSummaryPage *self)
{
    PangoTabArray *tabs = pango_tab_array_new_with_positions(1, TRUE, PANGO_TAB_LEFT, TITLE_WIDTH);
    GtkTextView *view =
        g_object_new(GTK_TYPE_TEXT_VIEW, "editable", FALSE, "cursor-visible", FALSE, "wrap-mode", GTK_WRAP_WORD_CHAR,
                     "tabs", tabs, "indent", -TITLE_WIDTH, "left-margin", WEFT_MARGIN, "right-margin", WEFT_MARGIN,
                     "top-margin", 6, "bottom-margin", 6, "pixels-below-lines", 2, "accepts-tab", FALSE, NULL);

    pango_tab_array_free(tabs);
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->buffer = gtk_text_view_get_buffer(view);
    gtk_text_buffer_set_enable_undo(self->buffer, FALSE);
    gtk_text_buffer_create_tag(self->buffer, "heading", "weight", PANGO_WEIGHT_BOLD, "pixels-above-lines", 10, NULL);
    gtk_text_buffer_create_tag(self->buffer, "title", "foreground", "#80848c", NULL);
    gtk_text_buffer_create_tag(self->buffer, "warning", "foreground", "#c77700", "weight", PANGO_WEIGHT_BOLD, NULL);

    /* A scrollbar that fades while the text's menu is open makes GTK 4.8 lose the text's allocation. */
    gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, "hexpand", TRUE,
                                               "overlay-scrolling", FALSE, NULL));
    g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
}

GtkWidget *
weft_summary_page_new(WeftViewpoint *viewpoint)
{
    WeftSummaryPage *self = g_object_new(WEFT_TYPE_SUMMARY_PAGE, "name", "summary", NULL);

    self->viewpoint = g_object_ref(viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
