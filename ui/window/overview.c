#include "overview.h"

#include "bookmark-painter.h"
#include "easel.h"
#include "job.h"
#include "overview-painter.h"
#include "time-input.h"

#include <glib/gi18n.h>

#define GRIP 4
#define ZOOM_PER_NOTCH 1.4

struct _WeftOverview {
    GtkWidget parent;
    WeftViewpoint *viewpoint;
    WeftEasel *easel;
    WeftJobQueue *jobs;
    WeftDensity *density;

    double press_x;
    gboolean is_stretching;
    gint64 anchor_ns; /* the end that stays, or how far into the visible range the pointer holds it */
};

typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    WeftRange range;
    guint n_bins;
    WeftDensity *density;
} Count;

G_DEFINE_FINAL_TYPE(WeftOverview, weft_overview, GTK_TYPE_WIDGET)

static WeftStrip
get_strip(WeftOverview *self)
{
    return weft_viewpoint_get_strip(self->viewpoint, gtk_widget_get_width(GTK_WIDGET(self)), WEFT_OVERVIEW_HEIGHT);
}

static void
run_count(WeftJob *job)
{
    Count *count = (Count *)job;

    count->density = weft_density_new(count->experiment, count->range, count->n_bins);
}

static void
finish_count(WeftJob *job, GObject *owner)
{
    WeftOverview *self = WEFT_OVERVIEW(owner);

    g_free(self->density);
    self->density = g_steal_pointer(&((Count *)job)->density);
    weft_easel_invalidate(self->easel);
}

static void
clear_count(WeftJob *job)
{
    Count *count = (Count *)job;

    weft_experiment_unref(count->experiment);
    g_free(count->density);
}

static void
count_events(WeftOverview *self)
{
    static const WeftJobClass class = {run_count, finish_count, clear_count};
    WeftStrip strip = get_strip(self);
    Count *count = g_new(Count, 1);

    *count = (Count){{&class},
                     weft_experiment_ref(weft_viewpoint_get_scene(self->viewpoint)->experiment),
                     strip.model->extent,
                     (guint)(weft_strip_get_plot(&strip).width * gtk_widget_get_scale_factor(GTK_WIDGET(self)))};
    weft_job_queue_take(self->jobs, &count->base);
}

static void
on_resized(WeftOverview *self)
{
    WeftStrip strip = get_strip(self);
    int n_bins = weft_strip_get_plot(&strip).width * gtk_widget_get_scale_factor(GTK_WIDGET(self));

    if (self->density == NULL || self->density->n_bins != MIN(n_bins, weft_range_length(strip.model->extent)))
        count_events(self);
}

static WeftKeeper *
get_keeper(WeftOverview *self)
{
    return weft_document_get_keeper(weft_viewpoint_get_document(self->viewpoint));
}

static void
paint(WeftOverview *self, WeftCanvas *canvas)
{
    WeftStrip strip = get_strip(self);

    weft_paint_overview(canvas, &strip, weft_viewpoint_get_scene(self->viewpoint)->experiment, self->density);
    weft_paint_overview_bookmarks(canvas, &strip,
                                  weft_workspace_get_bookmarks(weft_keeper_get_workspace(get_keeper(self))));
}

static void
on_change(WeftOverview *self, guint changes)
{
    if ((changes & WEFT_CHANGE_OPTIONS) != 0 && gtk_widget_get_width(GTK_WIDGET(self)) > 0)
        count_events(self);
    if (changes != WEFT_CHANGE_POINTER)
        weft_easel_invalidate(self->easel);
}

static gint64
get_time(WeftOverview *self, double x)
{
    WeftStrip strip = get_strip(self);
    WeftBox plot = weft_strip_get_plot(&strip);

    return weft_x_to_time(strip.model->extent, plot.width, x - plot.x);
}

/* Whether a drag from @x would stretch the visible range, and from where. With all in sight it draws a new one. */
static gboolean
find_stretch(WeftOverview *self, double x, gint64 *anchor_ns)
{
    WeftStrip strip = get_strip(self);
    WeftBox window = weft_overview_get_window(&strip);
    gboolean is_on_start = fabs(x - window.x) <= GRIP;

    if (weft_range_equal(strip.model->visible, strip.model->extent)) {
        *anchor_ns = get_time(self, x);
        return TRUE;
    }
    *anchor_ns = is_on_start ? strip.model->visible.end_ns : strip.model->visible.start_ns;
    return window.width > 4 * GRIP && (is_on_start || fabs(x - window.x - window.width) <= GRIP);
}

static void
on_drag_update(WeftOverview *self, double dx)
{
    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;
    gint64 time_ns = get_time(self, self->press_x + dx), start_ns = time_ns - self->anchor_ns;

    if (!self->is_stretching)
        weft_view_model_show(model, (WeftRange){start_ns, start_ns + weft_range_length(model->visible)});
    else if (fabs(dx) >= GRIP && time_ns != self->anchor_ns)
        weft_view_model_show(model, (WeftRange){MIN(time_ns, self->anchor_ns), MAX(time_ns, self->anchor_ns)});
    weft_viewpoint_commit(self->viewpoint);
}

static void
on_drag_begin(WeftOverview *self, double x, double y, GtkGesture *gesture)
{
    WeftStrip strip = get_strip(self);
    WeftRange visible = strip.model->visible;

    if (!weft_box_contains(weft_strip_get_plot(&strip), x, y)) {
        gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_DENIED);
        return;
    }
    self->press_x = x;
    self->is_stretching = find_stretch(self, x, &self->anchor_ns);
    if (!self->is_stretching)
        self->anchor_ns = weft_box_contains(weft_overview_get_window(&strip), x, y)
                              ? get_time(self, x) - visible.start_ns
                              : weft_range_length(visible) / 2;
    on_drag_update(self, 0);
}

static void
on_motion(WeftOverview *self, double x, double y)
{
    WeftStrip strip = get_strip(self);
    gint64 anchor_ns;
    const char *cursor = weft_box_contains(weft_overview_get_window(&strip), x, y) ? "grab" : NULL;

    if (x >= strip.name_width && find_stretch(self, x, &anchor_ns))
        cursor = "col-resize";
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), cursor);
}

static gboolean
on_scroll(WeftOverview *self, G_GNUC_UNUSED double dx, double dy, GtkEventControllerScroll *controller)
{
    weft_view_model_zoom(&weft_viewpoint_edit(self->viewpoint)->model,
                         pow(ZOOM_PER_NOTCH, weft_scroll_count_notches(controller, dy)), 0.5);
    weft_viewpoint_commit(self->viewpoint);
    return TRUE;
}

static void
weft_overview_dispose(GObject *object)
{
    WeftOverview *self = WEFT_OVERVIEW(object);

    weft_widget_unparent_children(GTK_WIDGET(self));
    g_clear_pointer(&self->jobs, weft_job_queue_free);
    g_clear_pointer(&self->density, g_free);
    g_clear_object(&self->viewpoint);
    G_OBJECT_CLASS(weft_overview_parent_class)->dispose(object);
}

static void
weft_overview_class_init(WeftOverviewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_overview_dispose;
    gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BIN_LAYOUT);
}

static void
weft_overview_init(WeftOverview *self)
{
    GtkGesture *drag = gtk_gesture_drag_new();
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkEventController *scroll = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);

    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->easel = weft_easel_new(G_CALLBACK(paint), self);
    gtk_widget_set_parent(GTK_WIDGET(self->easel), GTK_WIDGET(self));
    gtk_widget_set_size_request(GTK_WIDGET(self), -1, WEFT_OVERVIEW_HEIGHT);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Overview"), -1);
    g_signal_connect_swapped(self->easel, "resized", G_CALLBACK(on_resized), self);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(scroll, "scroll", G_CALLBACK(on_scroll), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_add_controller(GTK_WIDGET(self), scroll);
}

GtkWidget *
weft_overview_new(WeftViewpoint *viewpoint)
{
    WeftOverview *self = g_object_new(WEFT_TYPE_OVERVIEW, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    g_signal_connect_object(get_keeper(self), "bookmarks-changed", G_CALLBACK(weft_easel_invalidate), self->easel,
                            G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
