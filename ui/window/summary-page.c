#include "summary-page.h"

#include "job.h"
#include "sidebar/group.h"
#include "summary.h"
#include "toolkit.h"
#include "widgets.h"

#define TITLE_WIDTH 110
#define LINES_PER_FRAME 30

struct _WeftSummaryPage {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftJobQueue *jobs;
    GtkBox *paragraphs; /* a label for each heading and the lines under it */
    GArray *lines;
    guint n_shown, tick;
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
append_line(GString *markup, const WeftSummaryLine *line)
{
    static const char *const styles[] = {
        [WEFT_SUMMARY_LINE_HEADING] = "weight='bold'",
        [WEFT_SUMMARY_LINE_FACT] = "foreground='#80848c'",
        [WEFT_SUMMARY_LINE_WARNING] = "foreground='#c77700' weight='bold'",
    };
    g_autofree char *text = g_markup_printf_escaped("%s</span>\t%s", line->title, line->text);

    g_string_append_printf(markup, "%s<span %s>%s", markup->len > 0 ? "\n" : "", styles[line->kind], text);
}

static const WeftSummaryLine *
peek_line(WeftSummaryPage *self)
{
    return self->n_shown < self->lines->len ? &g_array_index(self->lines, WeftSummaryLine, self->n_shown) : NULL;
}

/* Labels, because a text view that wraps changes its size while GTK 4.8 is placing it. */
static void
add_paragraph(WeftSummaryPage *self, guint end)
{
    g_autoptr(GString) markup = g_string_new(NULL);
    PangoTabArray *tabs = pango_tab_array_new_with_positions(1, TRUE, PANGO_TAB_LEFT, TITLE_WIDTH);

    do {
        append_line(markup, peek_line(self));
        self->n_shown++;
    } while (self->n_shown < end && peek_line(self)->kind != WEFT_SUMMARY_LINE_HEADING);
    gtk_box_append(self->paragraphs,
                   weft_label_wrap(g_object_new(GTK_TYPE_LABEL, "label", markup->str, "use-markup", TRUE, "xalign", 0.0,
                                                "selectable", TRUE, "tabs", tabs, NULL)));
    pango_tab_array_free(tabs);
}

static gboolean
add_paragraphs(GtkWidget *widget, G_GNUC_UNUSED GdkFrameClock *clock, G_GNUC_UNUSED gpointer data)
{
    WeftSummaryPage *self = WEFT_SUMMARY_PAGE(widget);

    for (guint enough = self->n_shown + LINES_PER_FRAME; peek_line(self) != NULL && self->n_shown < enough;)
        add_paragraph(self, MIN(self->n_shown + LINES_PER_FRAME, self->lines->len));
    if (peek_line(self) == NULL)
        self->tick = 0;
    return self->tick != 0;
}

static void
finish_listing(WeftJob *job, GObject *owner)
{
    WeftSummaryPage *self = WEFT_SUMMARY_PAGE(owner);

    weft_remove_children(self->paragraphs);
    g_clear_pointer(&self->lines, g_array_unref);
    self->lines = g_steal_pointer(&((Listing *)job)->lines);
    self->n_shown = 0;
    if (self->tick == 0)
        self->tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), add_paragraphs, NULL, NULL);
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
    g_clear_pointer(&self->lines, g_array_unref);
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
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->paragraphs = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, "css-classes",
                                    (const char *[]){"prose", "view", NULL}, NULL);
    gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->paragraphs, "hexpand", TRUE,
                                               "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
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
