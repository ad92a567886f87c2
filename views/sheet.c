#include "sheet.h"

#include "chart-painter.h"
#include "flame-panel.h"
#include "fonts.h"
#include "legend-painter.h"
#include "plot.h"
#include "ruler-painter.h"
#include "timeline-painter.h"
#include "unfolding.h"

#include <glib/gi18n.h>

#define MAX_NATURAL_PLOTS 32
#define CHART_HEIGHT 110
#define MIN_ROW_HEIGHT 14
#define MAX_NATURAL_HEIGHT 4000
#define MAX_EXPANDED_ROWS 40 /* a timeline of no more shows its details */
#define MAX_LEGEND_LINES 12
#define BODY_PADDING 2
#define SELECTION_OPACITY 26

typedef struct {
    const WeftView *view;
    WeftRowList *rows; /* these two for a timeline */
    WeftLegend *legend;
    gboolean has_chosen_rows;
    guint arrow_kinds;
    int n_legend_lines; /* that it would like */
    int heading_height;
    int body_height;
    int row_height;
    int flames_height;
} Panel;

struct WeftSheet {
    const WeftScene *scene;
    const WeftViewModel *model;
    gboolean shows_idle_rows;
    WeftChartFilter chart_filter;
    int width, name_width;
    Panel panels[];
};

static void
hide_unwanted_rows(const WeftSheet *self, WeftRowList *rows)
{
    const WeftViewModel *model = self->model;
    const WeftTimeline *timeline = weft_row_list_get_timeline(rows);
    g_autoptr(GByteArray) activity = weft_rows_dup_wanted(
        timeline, &(WeftRowCriteria){model->visible, timeline->can_hide_idle_rows && !self->shows_idle_rows,
                                     weft_row_list_get_matches(rows), weft_row_list_hides_unmatched(rows)});
    guint kept[WEFT_MAX_CHOSEN_THREADS + 1] = {weft_timeline_find_thread(timeline, model->focus)};

    for (guint i = 0; i < model->n_chosen; i++)
        kept[i + 1] = weft_timeline_find_thread(timeline, model->chosen[i]);
    weft_row_list_hide_idle(rows, activity, kept, model->n_chosen + 1);
}

static void
show_unfolded_rows(WeftRowList *rows)
{
    const WeftTimeline *timeline = weft_row_list_get_timeline(rows);

    for (guint i = 0; i < timeline->rows->len; i++) {
        if (weft_row_is_lent(weft_timeline_get_row(timeline, i), timeline) && !weft_row_list_shows(rows, i))
            weft_row_list_expand_to(rows, i);
    }
}

WeftSheet *
weft_sheet_new(const WeftScene *scene, const WeftViewModel *model, gboolean shows_idle_rows)
{
    WeftSheet *self = g_malloc0(sizeof *self + scene->n_views * sizeof self->panels[0]);

    self->scene = scene;
    self->model = model;
    self->name_width = WEFT_NAME_WIDTH;
    self->shows_idle_rows = shows_idle_rows;
    for (guint i = 0; i < scene->n_views; i++) {
        Panel *panel = &self->panels[i];
        WeftTimeline *timeline = scene->views[i].timeline;

        panel->view = &scene->views[i];
        if (timeline == NULL)
            continue;
        panel->rows = weft_row_list_new(timeline);
        panel->legend = weft_legend_new(timeline);
        panel->arrow_kinds = WEFT_ARROW_WAKE_UP | WEFT_ARROW_FORK;
        hide_unwanted_rows(self, panel->rows);
        show_unfolded_rows(panel->rows);
    }
    return self;
}

void
weft_sheet_set_style(WeftSheet *self, int name_width, guint arrow_kinds)
{
    self->name_width = name_width;
    for (guint i = 0; i < self->scene->n_views; i++)
        self->panels[i].arrow_kinds = arrow_kinds;
}

void
weft_sheet_show_matches(WeftSheet *self, const WeftSifting *sifting, gboolean hides_unmatched)
{
    weft_chart_filter_clear(&self->chart_filter);
    self->chart_filter = weft_chart_filter_make(sifting, hides_unmatched);
    for (Panel *panel = self->panels; panel < self->panels + self->scene->n_views; panel++) {
        if (panel->rows == NULL)
            continue;
        weft_row_list_set_matches(panel->rows, weft_sifting_find(sifting, panel->view->timeline), hides_unmatched);
        hide_unwanted_rows(self, panel->rows);
    }
}

void
weft_sheet_choose_rows(WeftSheet *self, guint view, const GArray *rows)
{
    weft_row_list_show_only(self->panels[view].rows, rows);
    self->panels[view].has_chosen_rows = TRUE;
}

void
weft_sheet_free(WeftSheet *self)
{
    for (guint i = 0; i < self->scene->n_views; i++) {
        g_clear_pointer(&self->panels[i].rows, weft_row_list_free);
        g_clear_pointer(&self->panels[i].legend, weft_legend_free);
    }
    weft_chart_filter_clear(&self->chart_filter);
    g_free(self);
}

static int
get_natural_height(const Panel *panel)
{
    if (panel->view->flames != NULL)
        return panel->flames_height;
    if (panel->view->distribution != NULL && panel->view->distribution->hulls != NULL)
        return (int)CLAMP(panel->view->distribution->hulls->panels->len, 1, MAX_NATURAL_PLOTS) * WEFT_PLOT_HEIGHT;
    if (panel->view->distribution != NULL && panel->view->distribution->curves != NULL)
        return WEFT_PLOT_HEIGHT * 3 / 2;
    if (panel->rows == NULL)
        return panel->view->distribution != NULL ? WEFT_PLOT_HEIGHT : CHART_HEIGHT;
    return (int)MIN(weft_row_list_get_length(panel->rows), MAX_NATURAL_HEIGHT) * WEFT_ROW_HEIGHT + 2 * BODY_PADDING;
}

/* The sum of the bodies if none is taller than @limit. */
static int
sum_bodies(const WeftSheet *self, int limit)
{
    int sum = 0;

    for (guint i = 0; i < self->scene->n_views; i++)
        sum += MIN(get_natural_height(&self->panels[i]), limit);
    return sum;
}

static void
expand_where_there_is_room(WeftSheet *self, int room)
{
    for (Panel *panel = self->panels; panel < self->panels + self->scene->n_views; panel++) {
        guint n_rows = panel->rows != NULL && !panel->has_chosen_rows ? panel->view->timeline->rows->len : G_MAXUINT;

        if (n_rows <= MAX_EXPANDED_ROWS &&
            sum_bodies(self, G_MAXINT) + (int)(n_rows - weft_row_list_get_length(panel->rows)) * WEFT_ROW_HEIGHT <=
                room)
            weft_row_list_expand_all(panel->rows);
    }
}

/* Small views get all that they need, and large ones equal parts of the rest. Charts take what is left over. */
static void
share_room(WeftSheet *self, int room)
{
    int limit = room, n_charts = 0;

    while (limit > 0 && sum_bodies(self, limit) > room)
        limit--;
    for (guint i = 0; i < self->scene->n_views; i++)
        n_charts += self->panels[i].rows == NULL;
    for (Panel *panel = self->panels; panel < self->panels + self->scene->n_views; panel++) {
        panel->body_height = MIN(get_natural_height(panel), limit);
        if (panel->rows == NULL) {
            panel->body_height += (room - sum_bodies(self, limit)) / MAX(n_charts, 1);
            continue;
        }

        int height = (panel->body_height - 2 * BODY_PADDING) / (int)MAX(weft_row_list_get_length(panel->rows), 1);

        panel->row_height = CLAMP(height, MIN_ROW_HEIGHT, WEFT_ROW_HEIGHT);
    }
}

static gboolean
has_time(const WeftView *view)
{
    return view->distribution != NULL ? weft_distribution_has_time(view->distribution) : view->flames == NULL;
}

/* A ruler heads each run of views that time runs across. */
static int
get_ruler_height(const WeftSheet *self, const Panel *panel)
{
    return has_time(panel->view) && (panel == self->panels || !has_time(panel[-1].view)) ? WEFT_RULER_HEIGHT : 0;
}

/* Beyond the first of each legend, if none has more than @limit. */
static int
sum_legend_lines(const WeftSheet *self, int limit)
{
    int sum = 0;

    for (guint i = 0; i < self->scene->n_views; i++)
        sum += MIN(self->panels[i].n_legend_lines, limit) - 1;
    return sum;
}

/* An XML view may define hundreds of values. All legends together may take a third of a picture of @height. */
static void
fit_legends(WeftSheet *self, WeftFonts *fonts, int height)
{
    int width = self->width - self->name_width - WEFT_GUTTER_WIDTH, limit = MAX_LEGEND_LINES;

    for (Panel *panel = self->panels; panel < self->panels + self->scene->n_views; panel++)
        panel->n_legend_lines = panel->legend != NULL ? weft_legend_count_lines(panel->legend, fonts, width) : 1;
    while (height > 0 && limit > 1 && sum_legend_lines(self, limit) >= height / 3 / WEFT_LEGEND_LINE_HEIGHT)
        limit--;
    for (Panel *panel = self->panels; panel < self->panels + self->scene->n_views; panel++)
        panel->heading_height = WEFT_HEADING_HEIGHT + (MIN(panel->n_legend_lines, limit) - 1) * WEFT_LEGEND_LINE_HEIGHT;
}

int
weft_sheet_arrange(WeftSheet *self, WeftFonts *fonts, int width, int height)
{
    int fixed = 0;

    self->width = width;
    self->name_width = MIN(self->name_width, width / (self->name_width == WEFT_NAME_WIDTH ? 3 : 2));
    fit_legends(self, fonts, height);
    for (Panel *panel = self->panels; panel < self->panels + self->scene->n_views; panel++) {
        fixed += get_ruler_height(self, panel) + panel->heading_height;
        if (panel->view->flames != NULL)
            panel->flames_height = weft_flame_panel_get_height(panel->view, width);
    }

    int room = MAX((height > 0 ? height : MAX_NATURAL_HEIGHT) - fixed, 0);

    expand_where_there_is_room(self, room);
    if (height == 0)
        room = MIN(room, sum_bodies(self, G_MAXINT));
    share_room(self, room);
    return height > 0 ? height : fixed + room;
}

static guint
count_fitting_rows(const Panel *panel)
{
    guint n_fitting = (guint)(MAX(panel->body_height - 2 * BODY_PADDING, 0) / panel->row_height);

    return MIN(n_fitting, weft_row_list_get_length(panel->rows));
}

void
weft_sheet_add_warnings(const WeftSheet *self, GPtrArray *warnings)
{
    for (const Panel *panel = self->panels; panel < self->panels + self->scene->n_views; panel++) {
        char *warning = panel->view->flames != NULL
                            ? weft_flame_panel_dup_warning(panel->view, self->width, panel->body_height)
                            : NULL;

        if (warning != NULL)
            g_ptr_array_add(warnings, warning);
        if (panel->rows != NULL && count_fitting_rows(panel) < weft_row_list_get_length(panel->rows))
            g_ptr_array_add(warnings, g_strdup_printf(_("%s: only %u of %u rows fit; ask for a taller picture or a "
                                                        "shorter range"),
                                                      panel->view->output->id, count_fitting_rows(panel),
                                                      weft_row_list_get_length(panel->rows)));
    }
}

static void
paint_heading(WeftCanvas *canvas, const Panel *panel, WeftBox box, int name_width)
{
    const WeftPalette *palette = canvas->palette;
    WeftBox title = {box.x + WEFT_MARGIN, box.y, name_width - 2 * WEFT_MARGIN, WEFT_HEADING_HEIGHT};
    WeftBox rest = {box.x + name_width, box.y + 1, box.width - name_width - WEFT_GUTTER_WIDTH, box.height - 2};

    if (panel->view->distribution != NULL)
        title.width += rest.width;
    weft_canvas_fill(canvas, box, palette->border);
    weft_canvas_fill(canvas, (WeftBox){box.x, box.y + 1, box.width, box.height - 2}, palette->panel);

    int used = weft_canvas_draw_text(canvas, title, (WeftTextStyle){WEFT_FONT_BOLD, palette->text},
                                     _(panel->view->output->title));

    if (panel->view->output->parameters != NULL && panel->rows == NULL) {
        g_autofree char *caption = weft_view_dup_caption(panel->view);

        weft_canvas_draw_text(canvas, rest, (WeftTextStyle){WEFT_FONT_SMALL, palette->dim_text}, caption);
    }
    if (panel->rows == NULL)
        return;
    weft_paint_legend(canvas, rest, panel->legend);
    if (count_fitting_rows(panel) < weft_row_list_get_length(panel->rows)) {
        g_autofree char *note =
            g_strdup_printf(_("%u of %u rows"), count_fitting_rows(panel), weft_row_list_get_length(panel->rows));

        weft_canvas_draw_text(canvas, (WeftBox){title.x + used + 4, title.y, title.width - used - 4, title.height},
                              (WeftTextStyle){WEFT_FONT_SMALL, palette->dim_text, 1}, note);
    }
}

static void
paint_rows(WeftCanvas *canvas, const Panel *panel, WeftStrip strip)
{
    guint n_fitting = count_fitting_rows(panel);
    guint focus = weft_timeline_find_thread(panel->view->timeline, strip.model->focus);
    guint position = focus != WEFT_NO_ROW ? weft_row_list_locate(panel->rows, focus) : 0;
    guint first = position < n_fitting ? 0 : position - n_fitting / 2;

    first = MIN(first, weft_row_list_get_length(panel->rows) - n_fitting);
    strip.box.y += BODY_PADDING;
    strip.box.height = (int)n_fitting * panel->row_height;
    weft_paint_timeline(canvas, &(WeftTimelineFrame){strip, panel->rows, panel->row_height,
                                                     (int)first * panel->row_height, WEFT_NO_ROW, panel->arrow_kinds});
}

static void
paint_selection(WeftCanvas *canvas, const WeftStrip *strip)
{
    WeftBox plot = weft_strip_get_plot(strip);
    int left = weft_strip_get_x(strip, strip->model->selection.start_ns);
    int right = weft_strip_get_x(strip, strip->model->selection.end_ns);

    plot.width++;
    weft_canvas_tint(canvas, weft_box_intersect((WeftBox){left, plot.y, right - left, plot.height}, plot),
                     canvas->palette->accent, SELECTION_OPACITY);
    weft_canvas_fill(canvas, weft_box_intersect((WeftBox){left, plot.y, 1, plot.height}, plot),
                     canvas->palette->accent);
    weft_canvas_fill(canvas, weft_box_intersect((WeftBox){right, plot.y, 1, plot.height}, plot),
                     canvas->palette->accent);
}

static void
paint_distribution(WeftCanvas *canvas, const WeftStrip *strip, const WeftDistribution *distribution)
{
    g_autoptr(WeftPlot) plot = weft_plot_new(distribution, strip);

    weft_paint_plot(canvas, strip, plot);
}

void
weft_sheet_paint(const WeftSheet *self, WeftCanvas *canvas)
{
    WeftStrip strip = {{0}, self->name_width, self->model, G_MAXINT64};

    for (const Panel *panel = self->panels; panel < self->panels + self->scene->n_views; panel++) {
        strip.box = (WeftBox){0, strip.box.y + strip.box.height, canvas->width, get_ruler_height(self, panel)};
        if (strip.box.height > 0)
            weft_paint_ruler(canvas, &strip, self->scene->experiment);

        WeftBox heading = {0, strip.box.y + strip.box.height, canvas->width, panel->heading_height};

        paint_heading(canvas, panel, heading, self->name_width);
        strip.box = (WeftBox){0, heading.y + heading.height, canvas->width, panel->body_height};
        if (panel->rows != NULL)
            paint_rows(canvas, panel, strip);
        else if (panel->view->chart != NULL)
            weft_paint_chart(canvas, &strip, panel->view->chart, &self->chart_filter);
        else if (panel->view->distribution != NULL)
            paint_distribution(canvas, &strip, panel->view->distribution);
        else if (panel->view->flames != NULL)
            weft_paint_flame_panel(canvas, strip.box, panel->view);
        if (self->model->has_selection && has_time(panel->view))
            paint_selection(canvas, &strip);
    }
}
