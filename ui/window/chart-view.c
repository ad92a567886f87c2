#include "chart-view.h"

#include "access/narration.h"
#include "chart-painter.h"
#include "easel.h"
#include "export/exportable.h"
#include "fact-list.h"
#include "job.h"
#include "kernel/kernel-analysis.h"
#include "marks.h"
#include "time-input.h"

/* A total sums a row for every CPU. While that is this quick, it is done within the frame and keeps in step. */
#define QUICK_US 4000

typedef struct {
    WeftJob base;
    WeftChart *chart;
    WeftViewModel model;
    const WeftPalette *palette;
    WeftPixelGrid *grid;
    WeftChartFilter filter;

    GArray *series;
    gboolean is_filtered;
    gint64 took_us;
} Query;

struct _WeftChartView {
    GtkWidget parent;
    WeftViewpoint *viewpoint;
    const char *id; /* interned */
    WeftEasel *easel;
    WeftJobQueue *jobs;

    WeftPixelGrid *grid; /* these four are about the latest answer */
    GArray *series;
    gboolean is_filtered;
    gboolean is_quick;

    gboolean is_stale; /* these three are about the latest question */
    guint n_pixels;
    const WeftPalette *palette;
};

G_DEFINE_FINAL_TYPE(WeftChartView, weft_chart_view, GTK_TYPE_WIDGET)

static WeftChart *
get_chart(WeftChartView *self)
{
    return weft_viewpoint_find_chart(self->viewpoint, self->id);
}

static WeftChartFilter
make_filter(WeftChartView *self)
{
    return weft_chart_filter_make(weft_sieve_get_sifting(weft_viewpoint_get_sieve(self->viewpoint)),
                                  weft_viewpoint_get_state(self->viewpoint)->hides_unmatched);
}

static void
run_query(WeftJob *job)
{
    Query *query = (Query *)job;
    gint64 start_us = g_get_monotonic_time();

    query->series = weft_chart_dup_model_series(query->chart, &query->model, query->grid, query->palette);
    query->is_filtered =
        weft_chart_filter_apply(&query->filter, query->chart, query->grid, query->palette, query->series);
    query->took_us = g_get_monotonic_time() - start_us;
}

static void
forget_answer(WeftChartView *self)
{
    g_clear_pointer(&self->grid, g_free);
    g_clear_pointer(&self->series, g_array_unref);
}

static void
take_answer(WeftChartView *self, Query *query)
{
    forget_answer(self);
    self->grid = g_steal_pointer(&query->grid);
    self->series = g_steal_pointer(&query->series);
    self->is_filtered = query->is_filtered;
    self->is_quick = query->took_us < QUICK_US;
}

static void
finish_query(WeftJob *job, GObject *owner)
{
    take_answer(WEFT_CHART_VIEW(owner), (Query *)job);
    weft_easel_invalidate(WEFT_CHART_VIEW(owner)->easel);
}

static void
clear_query(WeftJob *job)
{
    Query *query = (Query *)job;

    weft_chart_unref(query->chart);
    weft_chart_filter_clear(&query->filter);
    g_free(query->grid);
    g_clear_pointer(&query->series, g_array_unref);
}

static void
ask(WeftChartView *self, const WeftViewModel *model)
{
    static const WeftJobClass class = {run_query, finish_query, clear_query};
    Query query = {{&class},
                   weft_chart_ref(get_chart(self)),
                   *model,
                   self->palette,
                   weft_pixel_grid_new(model->visible, self->n_pixels),
                   make_filter(self)};

    if (!self->is_quick || weft_job_queue_is_busy(self->jobs)) {
        weft_job_queue_take(self->jobs, g_memdup2(&query, sizeof query));
        return;
    }
    run_query(&query.base);
    take_answer(self, &query);
    clear_query(&query.base);
}

static void
paint(WeftChartView *self, WeftCanvas *canvas)
{
    WeftStrip strip = weft_viewpoint_get_strip(self->viewpoint, canvas->width, canvas->height);
    guint n_pixels = (guint)(weft_strip_get_plot(&strip).width * canvas->scale);

    if (get_chart(self) == NULL)
        return;
    if (self->is_stale || self->n_pixels != n_pixels || self->palette != canvas->palette) {
        self->is_stale = FALSE;
        self->n_pixels = n_pixels;
        self->palette = canvas->palette;
        ask(self, strip.model);
    }
    if (self->series != NULL)
        weft_paint_series(canvas, &strip, get_chart(self), self->grid, self->series);
}

static void
on_change(WeftChartView *self, guint changes)
{
    self->is_quick &= (changes & WEFT_CHANGE_MATCHES) == 0;
    if ((changes & (WEFT_CHANGE_VISIBLE | WEFT_CHANGE_THREADS | WEFT_CHANGE_OPTIONS | WEFT_CHANGE_MATCHES)) != 0) {
        self->is_stale = TRUE;
        weft_easel_invalidate(self->easel);
    }
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean
on_query_tooltip(WeftChartView *self, int x, int y, G_GNUC_UNUSED gboolean is_by_keyboard, GtkTooltip *tooltip)
{
    GtkWidget *widget = GTK_WIDGET(self);
    WeftStrip strip =
        weft_viewpoint_get_strip(self->viewpoint, gtk_widget_get_width(widget), gtk_widget_get_height(widget));
    WeftRange range = {weft_strip_get_time(&strip, x), weft_strip_get_time(&strip, x + 1)};
    g_auto(WeftChartFilter) filter = make_filter(self);

    if (get_chart(self) == NULL || !weft_box_contains(weft_strip_get_plot(&strip), x, y) ||
        range.start_ns >= strip.ready_ns)
        return FALSE;
    if (weft_view_model_has_range(strip.model) && weft_range_contains(strip.model->selection, range.start_ns))
        range = strip.model->selection;
    range.end_ns = MAX(range.end_ns, range.start_ns + 1);
    weft_tooltip_take_description(tooltip, widget, (GdkRectangle){x - 8, 0, 16, strip.box.height},
                                  weft_describe_chart(strip.model, get_chart(self), &filter, range));
    return TRUE;
}

/* To drag over the use of the CPUs is to ask who used them. */
static void
on_range_dragged(GtkWidget *widget)
{
    if (g_str_equal(WEFT_CHART_VIEW(widget)->id, weft_cpu_usage_output.id))
        gtk_widget_activate_action(widget, "workbench.offer-table", "s", weft_processes_output.id);
}

static void
narrate(GtkWidget *widget, WeftNarrator *narrator)
{
    WeftChartView *self = WEFT_CHART_VIEW(widget);

    if (get_chart(self) != NULL)
        weft_narrate_chart(narrator, weft_scene_find_view(weft_viewpoint_get_scene(self->viewpoint), self->id),
                           weft_viewpoint_get_model(self->viewpoint));
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    weft_recipe_add_output(recipe, FALSE, WEFT_CHART_VIEW(widget)->id);
    recipe->is_filtered |= WEFT_CHART_VIEW(widget)->is_filtered;
}

static void
weft_chart_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GTK_WIDGET_CLASS(weft_chart_view_parent_class)->snapshot(widget, snapshot);
    weft_snapshot_marks(snapshot, widget, WEFT_CHART_VIEW(widget)->viewpoint);
}

static void
weft_chart_view_dispose(GObject *object)
{
    WeftChartView *self = WEFT_CHART_VIEW(object);

    weft_widget_unparent_children(GTK_WIDGET(self));
    g_clear_pointer(&self->jobs, weft_job_queue_free);
    forget_answer(self);
    g_clear_object(&self->viewpoint);
    G_OBJECT_CLASS(weft_chart_view_parent_class)->dispose(object);
}

static void
weft_chart_view_class_init(WeftChartViewClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_chart_view_dispose;
    GTK_WIDGET_CLASS(class)->snapshot = weft_chart_view_snapshot;
    gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BIN_LAYOUT);
}

static void
weft_chart_view_init(WeftChartView *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
    self->easel = weft_easel_new(G_CALLBACK(paint), self);
    gtk_widget_set_parent(GTK_WIDGET(self->easel), GTK_WIDGET(self));
    weft_narrator_attach(GTK_WIDGET(self), narrate);
    weft_widget_make_exportable(GTK_WIDGET(self), WEFT_RECIPE_SECTION, fill_recipe);
    g_signal_connect(self, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
}

GtkWidget *
weft_chart_view_new(WeftViewpoint *viewpoint, const char *id)
{
    static const WeftTimeInputClass input = {.range_dragged = on_range_dragged};
    WeftChartView *self = g_object_new(WEFT_TYPE_CHART_VIEW, "focusable", TRUE, "has-tooltip", TRUE, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->id = g_intern_string(id);
    weft_time_input_attach(GTK_WIDGET(self->easel), GTK_WIDGET(self), &input, viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
