#include "plot-view.h"

#include "access/narrator.h"
#include "catalog.h"
#include "easel.h"
#include "export/exportable.h"
#include "fact-list.h"
#include "filter-text.h"
#include "fonts.h"
#include "footnote.h"
#include "job.h"
#include "leads.h"
#include "navigation.h"
#include "occurrence.h"
#include "plot.h"
#include "ruler-painter.h"
#include "table-row.h"

#include <glib/gi18n.h>

#define RING_GAP 3
#define DRAG_THRESHOLD 5

/* A plot, or else why there is none. */
typedef struct {
    WeftExperiment *experiment;
    WeftViewModel model; /* its visible range is what is plotted */
    gboolean has_ruler;
    WeftFilter *filter;
    WeftMisfit misfit;
    WeftPlot *plot;
    GError *error;
} Answer;

typedef struct {
    WeftJob base;
    WeftOutput *output;
    int width, height;
    Answer answer;
} Build;

struct _WeftPlotView {
    GtkWidget parent;
    WeftViewpoint *viewpoint;
    const char *id; /* interned; the output itself goes with its catalog */
    guint causes;   /* the WeftChange bits that call for a new plot */
    WeftEasel *easel;
    GtkLabel *footnote;
    WeftJobQueue *builds;

    WeftRange range; /* these four are about the latest question */
    int width, height;
    gboolean is_stale;

    Answer answer;
    WeftBox pointed; /* the bin or the point under the pointer, or what is being dragged over */
    gboolean is_dragging;
};

G_DEFINE_FINAL_TYPE(WeftPlotView, weft_plot_view, GTK_TYPE_WIDGET)

static void
answer_clear(Answer *self)
{
    g_clear_pointer(&self->plot, weft_plot_free);
    g_clear_pointer(&self->filter, weft_filter_unref);
    weft_misfit_clear(&self->misfit);
    g_clear_error(&self->error);
    g_clear_pointer(&self->experiment, weft_experiment_unref);
}

static WeftStrip
get_strip(const Answer *answer, int width, int height)
{
    int top = answer->has_ruler ? WEFT_RULER_HEIGHT : 0;

    return (WeftStrip){
        {0, top, width, MAX(height - top, 1)}, MIN(WEFT_NAME_WIDTH, width / 3), &answer->model, G_MAXINT64};
}

static void
run_build(WeftJob *job)
{
    Build *build = (Build *)job;

    if (!weft_output_check_for_page(build->output, build->answer.experiment, &build->answer.error))
        return;

    g_autoptr(WeftDistribution) distribution =
        build->output->build_distribution(build->output, build->answer.experiment);

    if (!weft_distribution_filter(distribution, build->answer.experiment, build->answer.filter, &build->answer.misfit,
                                  &build->answer.error))
        return;
    build->answer.has_ruler = weft_distribution_has_time(distribution);

    WeftStrip strip = get_strip(&build->answer, build->width, build->height);

    build->answer.plot = weft_plot_new(distribution, &strip);
}

static void
finish_build(WeftJob *job, GObject *owner)
{
    WeftPlotView *self = WEFT_PLOT_VIEW(owner);
    Build *build = (Build *)job;
    Answer old = self->answer;

    self->answer = build->answer;
    build->answer = old;
    self->pointed = (WeftBox){0};
    weft_footnote_set_misfit(self->footnote, self->answer.filter, &self->answer.misfit);
    weft_easel_invalidate(self->easel);
}

static void
clear_build(WeftJob *job)
{
    weft_output_free(((Build *)job)->output);
    answer_clear(&((Build *)job)->answer);
}

static void
ask(WeftPlotView *self)
{
    static const WeftJobClass class = {run_build, finish_build, clear_build};
    WeftExperiment *experiment = weft_viewpoint_get_scene(self->viewpoint)->experiment;
    const WeftOutput *output = weft_catalog_find_view(weft_experiment_get_catalog(experiment), self->id);

    if (output == NULL || output->kind != WEFT_OUTPUT_DISTRIBUTION)
        return;

    Build *build = g_new(Build, 1);

    *build = (Build){{&class},
                     weft_viewpoint_new_output(self->viewpoint, output, NULL),
                     self->width,
                     self->height,
                     {weft_experiment_ref(experiment)}};
    weft_view_model_init(&build->answer.model, weft_experiment_get_range(experiment));
    build->answer.model.time_format = weft_viewpoint_get_model(self->viewpoint)->time_format;
    if (weft_viewpoint_get_filter(self->viewpoint) != NULL)
        build->answer.filter = weft_filter_ref(weft_viewpoint_get_filter(self->viewpoint));
    if (!weft_range_is_empty(self->range))
        build->answer.model.visible = self->range;
    self->is_stale = FALSE;
    weft_job_queue_take(self->builds, &build->base);
}

static void
paint(WeftPlotView *self, WeftCanvas *canvas)
{
    const Answer *answer = &self->answer;
    WeftStrip strip = get_strip(answer, canvas->width, canvas->height), ruler = strip;

    self->is_stale |= self->width != canvas->width || self->height != canvas->height;
    self->width = canvas->width;
    self->height = canvas->height;
    if (self->is_stale)
        ask(self);
    if (answer->plot == NULL) {
        weft_canvas_draw_text(canvas, strip.box, (WeftTextStyle){WEFT_FONT_NORMAL, canvas->palette->dim_text, 0.5},
                              answer->error != NULL ? answer->error->message : _("Counting…"));
        return;
    }
    if (answer->has_ruler) {
        ruler.box = (WeftBox){0, 0, canvas->width, WEFT_RULER_HEIGHT - 1};
        weft_paint_ruler(canvas, &ruler, answer->experiment);
        weft_canvas_fill(canvas, (WeftBox){0, ruler.box.height, canvas->width, 1}, canvas->palette->border);
    }
    weft_paint_plot(canvas, &strip, answer->plot);
}

static void
on_change(WeftPlotView *self, guint changes)
{
    WeftRange range = weft_viewpoint_get_table_range(self->viewpoint);

    if ((changes & self->causes) == 0 && weft_range_equal(range, self->range))
        return;
    self->range = range;
    self->is_stale = TRUE;
    weft_easel_invalidate(self->easel);
}

static gboolean
find_hit(WeftPlotView *self, double x, double y, WeftPlotHit *hit)
{
    WeftStrip strip = get_strip(&self->answer, self->width, self->height);

    return self->answer.plot != NULL && weft_plot_hit(self->answer.plot, &strip, x, y, hit);
}

static gboolean
on_query_tooltip(WeftPlotView *self, int x, int y, G_GNUC_UNUSED gboolean is_by_keyboard, GtkTooltip *tooltip)
{
    WeftPlotHit hit;

    if (!find_hit(self, x, y, &hit))
        return FALSE;
    weft_tooltip_take_description(tooltip, GTK_WIDGET(self), (GdkRectangle){x - 8, y - 8, 16, 16},
                                  weft_describe_plot_hit(&self->answer.model, self->answer.plot, &hit));
    return TRUE;
}

static void
on_motion(WeftPlotView *self, double x, double y)
{
    WeftPlotHit hit;

    if (self->is_dragging)
        return;
    self->pointed = find_hit(self, x, y, &hit) ? hit.box : (WeftBox){0};
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), self->pointed.width > 0 ? "pointer" : NULL);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_leave(WeftPlotView *self)
{
    on_motion(self, -1, -1);
}

/* Also outlines what the drag picks. */
static gboolean
enclose(WeftPlotView *self, GtkGestureDrag *drag, double dx, double dy, WeftSegmentPick *pick)
{
    WeftStrip strip = get_strip(&self->answer, self->width, self->height);
    double x, y;

    gtk_gesture_drag_get_start_point(drag, &x, &y);

    WeftBox box = {(int)MIN(x, x + dx), (int)MIN(y, y + dy), (int)fabs(dx), (int)fabs(dy)};
    gboolean picks = self->answer.plot != NULL && weft_plot_enclose(self->answer.plot, &strip, &box, pick);

    self->pointed = picks ? box : (WeftBox){0};
    gtk_widget_queue_draw(GTK_WIDGET(self));
    return picks;
}

static void
on_drag_update(WeftPlotView *self, double dx, double dy, GtkGestureDrag *drag)
{
    WeftSegmentPick pick;

    self->is_dragging |= MAX(fabs(dx), fabs(dy)) >= DRAG_THRESHOLD;
    if (!self->is_dragging)
        return;
    gtk_gesture_set_state(GTK_GESTURE(drag), GTK_EVENT_SEQUENCE_CLAIMED);
    enclose(self, drag, dx, dy, &pick);
}

static void
on_drag_end(WeftPlotView *self, double dx, double dy, GtkGestureDrag *drag)
{
    WeftSegmentPick pick;
    gboolean picks = self->is_dragging && enclose(self, drag, dx, dy, &pick);

    self->is_dragging = FALSE;
    if (!picks || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;

    g_autofree char *test = weft_filter_dup_span_test(self->answer.plot->field, pick.durations, pick.starts);
    g_autofree char *text = weft_filter_dup_narrowed(weft_viewpoint_get_filter_text(self->viewpoint), test);

    weft_viewpoint_edit(self->viewpoint)->hides_unmatched = FALSE;
    weft_viewpoint_commit(self->viewpoint);
    weft_viewpoint_set_filter(self->viewpoint, text);
}

static void
go_to_hit(WeftPlotView *self, const WeftPlotHit *hit, gboolean selects_all)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;
    WeftLead lead = weft_segment_set_get_lead(self->answer.plot->set, hit->heap.longest);
    const WeftVerdict *verdict = weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_DISTRIBUTION, self->id);
    guint view, row;

    if (lead.key != 0 && verdict != NULL) {
        weft_viewpoint_go_to_span(self->viewpoint, verdict->output, lead, selects_all);
        return;
    }
    if (weft_lead_find_timeline_row(lead, scene, &view, &row))
        weft_go_to_row(model, scene, view, row);
    weft_viewpoint_take_occurrence(
        self->viewpoint, lead.range,
        weft_describe_plot_hit(&self->answer.model, self->answer.plot,
                               &(WeftPlotHit){.heap = {1, hit->heap.longest, hit->heap.longest_ns}}));
    weft_go_to_span(model, lead.range, selects_all);
    weft_viewpoint_commit(self->viewpoint);
}

static void
on_released(WeftPlotView *self, int n_presses, double x, double y)
{
    WeftPlotHit hit;

    if (!find_hit(self, x, y, &hit))
        return;
    go_to_hit(self, &hit, n_presses == 2);
}

/* The bin or the point that the pointer or the keys have marked. */
static gboolean
find_pointed(WeftPlotView *self, WeftPlotHit *hit)
{
    WeftBox box = self->pointed;

    return box.width > 0 && find_hit(self, box.x + box.width / 2.0, box.y + box.height / 2.0, hit);
}

static void
on_step(GtkWidget *widget, const char *name, GVariant *parameter)
{
    WeftPlotView *self = WEFT_PLOT_VIEW(widget);
    WeftStrip strip = get_strip(&self->answer, self->width, self->height);
    WeftPlotHit hit = {self->pointed};
    gboolean selects = g_str_equal(name, "plot.select");

    if (self->answer.plot == NULL ||
        !(selects ? find_pointed(self, &hit)
                  : weft_plot_step(self->answer.plot, &strip, g_variant_get_int32(parameter), &hit)))
        return;
    self->pointed = hit.box;
    gtk_widget_queue_draw(widget);
    go_to_hit(self, &hit, selects);
}

static void
narrate(GtkWidget *widget, WeftNarrator *narrator)
{
    WeftPlotView *self = WEFT_PLOT_VIEW(widget);
    const WeftVerdict *verdict = weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_DISTRIBUTION, self->id);
    WeftPlotHit hit;
    g_autoptr(WeftDescription) description =
        find_pointed(self, &hit) ? weft_describe_plot_hit(&self->answer.model, self->answer.plot, &hit) : NULL;

    if (verdict != NULL)
        weft_narrator_say(narrator, _(verdict->output->title), NULL, description);
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    weft_recipe_add_output(recipe, FALSE, WEFT_PLOT_VIEW(widget)->id);
    if ((WEFT_PLOT_VIEW(widget)->causes & WEFT_CHANGE_FUNCTION) != 0)
        weft_recipe_add_function(recipe);
    recipe->range = WEFT_PLOT_VIEW(widget)->range;
    recipe->is_filtered = WEFT_PLOT_VIEW(widget)->answer.misfit.error == NULL;
}

static void
weft_plot_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    WeftBox box = WEFT_PLOT_VIEW(widget)->pointed;
    GdkRGBA colour = weft_colour_to_rgba(weft_theme_get_palette()->text, 1);
    graphene_rect_t bounds = GRAPHENE_RECT_INIT((float)box.x, (float)box.y, (float)box.width, (float)box.height);
    GskRoundedRect ring;

    GTK_WIDGET_CLASS(weft_plot_view_parent_class)->snapshot(widget, snapshot);
    if (box.width == 0)
        return;
    gsk_rounded_rect_init_from_rect(&ring, graphene_rect_inset(&bounds, -RING_GAP, -RING_GAP), RING_GAP + 1);
    gtk_snapshot_append_border(snapshot, &ring, (float[]){1, 1, 1, 1}, (GdkRGBA[]){colour, colour, colour, colour});
}

static void
weft_plot_view_dispose(GObject *object)
{
    WeftPlotView *self = WEFT_PLOT_VIEW(object);

    weft_widget_unparent_children(GTK_WIDGET(self));
    g_clear_pointer(&self->builds, weft_job_queue_free);
    answer_clear(&self->answer);
    g_clear_object(&self->viewpoint);
    G_OBJECT_CLASS(weft_plot_view_parent_class)->dispose(object);
}

static void
weft_plot_view_class_init(WeftPlotViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_plot_view_dispose;
    GTK_WIDGET_CLASS(class)->snapshot = weft_plot_view_snapshot;
    gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BIN_LAYOUT);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "plot.step", "i", on_step);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "plot.select", NULL, on_step);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(class), GDK_KEY_Left, 0, "plot.step", "i", -1);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(class), GDK_KEY_Right, 0, "plot.step", "i", 1);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(class), GDK_KEY_Up, 0, "plot.step", "i", -1);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(class), GDK_KEY_Down, 0, "plot.step", "i", 1);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(class), GDK_KEY_Return, 0, "plot.select", NULL);
}

static void
weft_plot_view_init(WeftPlotView *self)
{
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkGesture *click = gtk_gesture_click_new(), *drag = gtk_gesture_drag_new();

    self->builds = weft_job_queue_new(G_OBJECT(self));
    self->easel = weft_easel_new(G_CALLBACK(paint), self);
    gtk_widget_set_parent(GTK_WIDGET(self->easel), GTK_WIDGET(self));
    self->footnote = weft_footnote_new();
    g_object_set(self->footnote, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_END, NULL);
    gtk_widget_set_parent(GTK_WIDGET(self->footnote), GTK_WIDGET(self));
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
    weft_narrator_attach(GTK_WIDGET(self), narrate);
    weft_widget_make_exportable(GTK_WIDGET(self), WEFT_RECIPE_PICTURE, fill_recipe);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);

    /* Or else the drawer's handle would take the focus, and with it Home and the arrow keys. */
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(gtk_widget_grab_focus), self);
    g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    g_signal_connect(self, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
}

GtkWidget *
weft_plot_view_new(WeftViewpoint *viewpoint, const WeftOutput *output)
{
    WeftPlotView *self =
        g_object_new(WEFT_TYPE_PLOT_VIEW, "name", output->id, "focusable", TRUE, "has-tooltip", TRUE, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->id = g_intern_string(output->id);
    self->causes = WEFT_CHANGE_SCENE | WEFT_CHANGE_FILTER | WEFT_CHANGE_TIME_FORMAT |
                   (weft_output_is_about_function(output) ? WEFT_CHANGE_FUNCTION : 0);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
