#include "table-page.h"

#include "export/exportable.h"
#include "following.h"
#include "footnote.h"
#include "grid.h"
#include "grouping-bar.h"
#include "job.h"
#include "leads.h"
#include "narrowing.h"
#include "navigation.h"
#include "occurrence.h"
#include "prose.h"
#include "row-list.h"
#include "segments/segment-outputs.h"
#include "table-row.h"
#include "tasks/task-outputs.h"

#include <glib/gi18n.h>

typedef struct {
    int column; /* or -1 to leave the table as it was built */
    gboolean is_descending;
} Order;

/* A table may read its experiment's results. */
typedef struct {
    WeftTable *table;
    WeftExperiment *experiment;
} Contents;

struct _WeftTablePage {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    const char *id; /* interned; the output itself goes with its catalog */
    gboolean is_about_function;
    WeftGrid *grid;
    WeftProse *prose;          /* stands in for the grid while that has rows; or NULL */
    WeftGroupingBar *grouping; /* or NULL */
    GtkLabel *footnote;
    GtkWidget *narrowing_bar;
    GtkLabel *narrowing_label;
    WeftJobQueue *builds;
    GCancellable *building; /* shared by the builds for one filter */
    WeftJobQueue *searches;

    WeftRange range;
    Order order;
    gboolean is_stale;

    Contents *contents;   /* or NULL */
    WeftTable *table;     /* of the contents */
    gboolean is_filtered; /* the table, that is */
    GArray *shown;        /* of guint: the table's columns that are in the grid */
    char *heading;        /* their titles and kinds, to tell when they change */
};

typedef struct {
    WeftJob base;
    WeftExperiment *experiment;
    WeftOutput *output;
    WeftRange range;
    Order order;
    WeftFilter *filter;
    GCancellable *cancellable;
    WeftMisfit misfit;
    WeftTable *table;
    GPtrArray *warnings;
    GStrv groupings;
    GError *error;
} Build;

G_DEFINE_FINAL_TYPE(WeftTablePage, weft_table_page, GTK_TYPE_BOX)

static void
contents_free(gpointer data)
{
    Contents *contents = data;

    weft_table_free(contents->table);
    weft_experiment_unref(contents->experiment);
    g_free(contents);
}

static const WeftVerdict *
get_verdict(WeftTablePage *self)
{
    return weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TABLE, self->id);
}

static const WeftTableColumn *
get_column(WeftTablePage *self, guint column)
{
    guint n_columns;

    return &weft_table_get_columns(self->table, &n_columns)[column];
}

static char *
format_cell(WeftTablePage *self, const WeftTableColumn *column, WeftTableCell cell)
{
    return weft_table_format_cell(column, cell, weft_viewpoint_get_model(self->viewpoint));
}

static void
on_fetch(WeftTablePage *self, guint64 first, guint n_rows, GPtrArray *cells)
{
    for (guint row = (guint)first; row < first + n_rows; row++) {
        for (guint i = 0; i < self->shown->len; i++) {
            guint column = g_array_index(self->shown, guint, i);

            g_ptr_array_add(cells,
                            format_cell(self, get_column(self, column), weft_table_get_row(self->table, row)[column]));
        }
    }
}

static void
choose_columns(WeftTablePage *self, const WeftExperiment *experiment)
{
    guint n_columns;
    g_autoptr(GString) heading = g_string_new(NULL);
    const WeftTableColumn *columns = weft_table_get_columns(self->table, &n_columns);
    g_autofree WeftGridColumn *shown = g_new(WeftGridColumn, n_columns);

    g_array_set_size(self->shown, 0);
    for (guint i = 0; i < n_columns; i++) {
        if (!weft_experiment_shows_column(experiment, &columns[i]))
            continue;
        shown[self->shown->len] =
            (WeftGridColumn){g_intern_string(_(columns[i].title)), columns[i].kind != WEFT_COLUMN_TEXT};
        g_array_append_val(self->shown, i);
        g_string_append_printf(heading, "%s %d\n", columns[i].title, columns[i].kind);
    }
    if (g_strcmp0(heading->str, self->heading) == 0)
        return;
    g_free(self->heading);
    self->heading = g_strdup(heading->str);
    self->order.column = -1;
    weft_grid_set_columns(self->grid, shown, self->shown->len);
    weft_grid_set_order(self->grid, -1, FALSE);
}

/* Keys only mean something within one analysis. */
static gboolean
leads_to(WeftTablePage *self, const WeftView *view)
{
    return view->timeline != NULL && get_verdict(self) != NULL &&
           g_strcmp0(weft_output_get_source_id(view->output), weft_output_get_source_id(get_verdict(self)->output)) ==
               0;
}

/* Marks the row that leads to the current row of the timelines. */
static void
follow_row(WeftTablePage *self)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    WeftViewModel model = *weft_viewpoint_get_model(self->viewpoint);
    guint n_rows = self->table != NULL ? weft_table_get_n_rows(self->table) : 0, view, index;

    if (n_rows == 0 || weft_table_get_lead(self->table, 0).kind != WEFT_LEAD_ROW)
        return;

    /* The subject's row, then the focused thread's. */
    for (int turn = 0; turn < 2 && weft_view_model_find_row(&model, scene, &view, &index); turn++) {
        for (guint row = 0; row < n_rows && leads_to(self, &scene->views[view]); row++) {
            if (weft_table_get_lead(self->table, row).key == weft_scene_get_row(scene, view, index)->key) {
                weft_grid_set_current(self->grid, row);
                return;
            }
        }
        model.subject.kind = WEFT_SUBJECT_NONE;
    }
    weft_grid_set_current(self->grid, WEFT_GRID_NO_ROW);
}

static void
follow_function(WeftTablePage *self)
{
    const char *function = weft_viewpoint_get_state(self->viewpoint)->function;

    if (function == NULL || self->is_about_function || self->table == NULL)
        return;
    for (guint row = 0; row < weft_table_get_n_rows(self->table); row++) {
        const char *own = weft_table_get_lead(self->table, row).function;

        if (own == NULL)
            return;
        if (g_str_equal(own, function)) {
            weft_grid_set_current(self->grid, row);
            return;
        }
    }
}

/* The user's own filter goes before it. */
static WeftFilter *
get_narrowing(WeftTablePage *self)
{
    return weft_viewpoint_get_filter(self->viewpoint) == NULL
               ? weft_narrowing_get_filter(weft_narrowing_get(self->viewpoint), self->id)
               : NULL;
}

static void
show_narrowing(WeftTablePage *self)
{
    const WeftFilter *filter = self->is_filtered ? get_narrowing(self) : NULL;
    g_autofree char *text =
        filter != NULL ? g_strdup_printf(_("Only the rows where %s"), weft_filter_get_text(filter)) : NULL;

    weft_footnote_set(self->narrowing_label, text);
    gtk_widget_set_visible(self->narrowing_bar, text != NULL);
}

static void
run_build(WeftJob *job)
{
    Build *build = (Build *)job;

    gboolean is_sound = weft_output_check_for_page(build->output, build->experiment, &build->error);

    /* Also where the grouping is what is wrong, so that another can be chosen. */
    if (is_sound || build->output->dup_segments == NULL)
        build->groupings = weft_output_dup_groupings(build->output, build->experiment);
    if (!is_sound)
        return;
    build->table = weft_output_filter_table(build->output, build->experiment, build->range, build->filter,
                                            &build->misfit, build->cancellable, &build->error);
    if (build->table == NULL)
        return;
    if (build->output->add_warnings != NULL) {
        build->warnings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
        build->output->add_warnings(build->output, build->experiment, build->warnings);
    }

    guint n_columns;

    weft_table_get_columns(build->table, &n_columns);
    if (build->order.column >= 0 && (guint)build->order.column < n_columns)
        weft_table_sort(build->table, (guint)build->order.column, build->order.is_descending);
}

static void
show_prose(WeftTablePage *self)
{
    gboolean has_prose = self->prose != NULL && self->table != NULL && weft_table_get_n_rows(self->table) > 0;

    if (has_prose)
        weft_prose_show(self->prose, self->table);
    if (self->prose != NULL)
        gtk_widget_set_visible(GTK_WIDGET(self->prose), has_prose);
    gtk_widget_set_visible(GTK_WIDGET(self->grid), !has_prose);
}

static void
finish_build(WeftJob *job, GObject *owner)
{
    WeftTablePage *self = WEFT_TABLE_PAGE(owner);
    Build *build = (Build *)job;

    if (g_cancellable_is_cancelled(build->cancellable))
        return;
    self->is_filtered = build->filter != NULL && build->misfit.error == NULL;
    show_narrowing(self);
    weft_footnote_set_misfit(self->footnote, build->filter, &build->misfit);
    if (build->warnings != NULL)
        weft_footnote_add_warnings(self->footnote, (const char *const *)build->warnings->pdata);
    weft_free_in_background(g_steal_pointer(&self->contents), contents_free);
    self->table = g_steal_pointer(&build->table);
    show_prose(self);
    if (self->grouping != NULL && build->groupings != NULL)
        weft_grouping_bar_offer(self->grouping, (const char *const *)build->groupings);
    weft_grid_set_current(self->grid, WEFT_GRID_NO_ROW);
    if (self->table == NULL) {
        const char *reason = get_verdict(self) != NULL ? get_verdict(self)->reason : NULL;
        g_autofree char *line = g_strndup(reason, reason != NULL ? strcspn(reason, "\n") : 0);

        weft_grid_set_rows(self->grid, 0, line != NULL ? line : build->error->message);
        return;
    }
    self->contents = g_memdup2(&(Contents){self->table, weft_experiment_ref(build->experiment)}, sizeof(Contents));
    choose_columns(self, build->experiment);
    weft_grid_set_rows(self->grid, weft_table_get_n_rows(self->table),
                       self->is_filtered ? _("Nothing matches the filter") : _("Nothing in this range"));
    follow_function(self);
}

static void
clear_build(WeftJob *job)
{
    Build *build = (Build *)job;

    g_clear_pointer(&build->table, weft_table_free);
    g_strfreev(build->groupings);
    g_clear_pointer(&build->warnings, g_ptr_array_unref);
    g_clear_pointer(&build->filter, weft_filter_unref);
    g_object_unref(build->cancellable);
    weft_misfit_clear(&build->misfit);
    weft_output_free(build->output);
    weft_experiment_unref(build->experiment);
    g_clear_error(&build->error);
}

static void
refresh(WeftTablePage *self)
{
    static const WeftJobClass class = {run_build, finish_build, clear_build};

    if (!self->is_stale || !gtk_widget_get_mapped(GTK_WIDGET(self)) || get_verdict(self) == NULL)
        return;

    WeftFilter *filter = get_narrowing(self) != NULL ? get_narrowing(self) : weft_viewpoint_get_filter(self->viewpoint);
    Build *build = g_new(Build, 1);

    *build = (Build){{&class},
                     weft_experiment_ref(weft_viewpoint_get_scene(self->viewpoint)->experiment),
                     weft_viewpoint_new_output(self->viewpoint, get_verdict(self)->output, self->building),
                     self->range,
                     self->order,
                     filter != NULL ? weft_filter_ref(filter) : NULL,
                     g_object_ref(self->building)};
    self->is_stale = FALSE;
    weft_job_queue_take(self->builds, &build->base);
}

static void
on_change(WeftTablePage *self, guint changes)
{
    WeftRange range = weft_viewpoint_get_table_range(self->viewpoint);
    guint questions = WEFT_CHANGE_FILTER | (self->is_about_function ? WEFT_CHANGE_FUNCTION : 0);

    if ((changes & questions) != 0 && (changes & WEFT_CHANGE_SCENE) == 0) {
        g_cancellable_cancel(self->building);
        g_object_unref(self->building);
        self->building = g_cancellable_new();
    }
    if ((changes & WEFT_CHANGE_TIME_FORMAT) != 0)
        weft_grid_refresh(self->grid);
    self->is_stale |= (changes & (WEFT_CHANGE_SCENE | questions)) != 0 || !weft_range_equal(range, self->range);
    self->range = range;
    if ((changes & (WEFT_CHANGE_SUBJECT | WEFT_CHANGE_THREADS)) != 0 && !self->is_stale)
        follow_row(self);
    if ((changes & WEFT_CHANGE_FUNCTION) != 0 && !self->is_stale)
        follow_function(self);
    refresh(self);
}

static void
rebuild(WeftTablePage *self)
{
    self->is_stale = TRUE;
    refresh(self);
}

static void
on_sort(WeftTablePage *self, int position)
{
    if (self->table == NULL)
        return;

    guint column = g_array_index(self->shown, guint, position);
    WeftColumnKind kind = get_column(self, column)->kind;

    /* Amounts are most wanted from the top. */
    self->order.is_descending = self->order.column == (int)column
                                    ? !self->order.is_descending
                                    : kind == WEFT_COLUMN_COUNT || kind == WEFT_COLUMN_DURATION;
    self->order.column = (int)column;
    self->is_stale = TRUE;
    weft_grid_set_order(self->grid, position, self->order.is_descending);
    refresh(self);
}

static void
go_to_events(WeftTablePage *self, const char *name)
{
    weft_viewpoint_go_to_event_named(self->viewpoint, self->searches, name, self->range);
}

static gboolean
find_row(WeftTablePage *self, guint64 key, WeftRowPlace *place)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);

    for (place->view = 0; place->view < scene->n_views; place->view++) {
        const WeftView *about = &scene->views[place->view];

        if (leads_to(self, about) && (place->row = weft_rows_find_key(about->timeline, key)) != WEFT_NO_ROW)
            return TRUE;
    }
    return FALSE;
}

static void
go_to_row(WeftTablePage *self, guint64 key)
{
    WeftRowPlace place;

    if (!find_row(self, key, &place))
        return;
    weft_go_to_row(&weft_viewpoint_edit(self->viewpoint)->model, weft_viewpoint_get_scene(self->viewpoint), place.view,
                   place.row);
    weft_viewpoint_commit(self->viewpoint);
}

static void
on_hovered(WeftTablePage *self, guint64 row)
{
    WeftLead lead = row != WEFT_GRID_NO_ROW ? weft_table_get_lead(self->table, (guint)row) : (WeftLead){0};
    WeftCpuTurns lit = {WEFT_NO_THREAD};
    WeftRowPlace place;

    if (lead.kind == WEFT_LEAD_ROW && find_row(self, lead.key, &place)) {
        lit.thread = weft_scene_get_row(weft_viewpoint_get_scene(self->viewpoint), place.view, place.row)->thread;
        lit.kind = weft_table_is_of_processes(self->table) ? WEFT_TURNS_OF_PROCESS : WEFT_TURNS_OF_THREAD;
    }
    weft_viewpoint_edit(self->viewpoint)->lit = lit;
    weft_viewpoint_commit(self->viewpoint);
}

/* Of a row that is one segment: its own columns, which follow the name. NULL for a row of another kind. */
static WeftDescription *
describe_segment(WeftTablePage *self, guint row)
{
    WeftDescription *description = NULL;

    for (guint i = 1; i < self->shown->len; i++) {
        const WeftTableColumn *column = get_column(self, g_array_index(self->shown, guint, i));
        const WeftTableColumn *before = get_column(self, g_array_index(self->shown, guint, i - 1));
        WeftTableCell cell = weft_table_get_cell(self->table, row, g_array_index(self->shown, guint, i));

        if (description == NULL && g_str_equal(before->name, "duration_ns") && g_str_equal(column->name, "name"))
            description = weft_description_new(format_cell(self, column, cell), g_strdup(""));
        else if (description != NULL && !cell.is_null && (column->kind != WEFT_COLUMN_FLAG || cell.integer != 0))
            weft_facts_add(description->facts,
                           (WeftFact){g_intern_string(_(column->title)), format_cell(self, column, cell)});
    }
    return description;
}

/* To the thread or the CPU that the cells name, if they do; and to the span that the row leads to, if it does. */
static void
go_by_cells(WeftTablePage *self, guint table_row, gboolean selects_all)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;
    WeftLead lead = weft_table_get_lead(self->table, table_row);
    gboolean has_span = lead.kind == WEFT_LEAD_RANGE;
    guint view, row;
    gboolean has_row = weft_table_find_timeline_row(
        self->table, table_row, scene,
        has_span ? (WeftRange){lead.range.start_ns, lead.range.start_ns + 1} : self->range, &view, &row);

    WeftDescription *description = has_span ? describe_segment(self, table_row) : NULL;

    if (description != NULL)
        weft_viewpoint_take_occurrence(self->viewpoint, lead.range, description);
    if (has_row)
        weft_go_to_row(model, scene, view, row);
    if (has_span)
        weft_go_to_span(model, lead.range, selects_all);
    else if (has_row && selects_all)
        weft_go_to_fit(model, scene);
    weft_viewpoint_commit(self->viewpoint);
}

static gboolean
is_on_row(WeftTablePage *self, WeftLead lead)
{
    return lead.kind == WEFT_LEAD_RANGE && lead.key != 0 && get_verdict(self) != NULL;
}

static void
on_propose(WeftTablePage *self, guint64 row, int position, GPtrArray *tests)
{
    weft_table_add_tests(self->table, (guint)row, g_array_index(self->shown, guint, position), tests);
}

/* Going to an event would undo a selected range, and with it the table, so that waits to be asked for. */
static void
on_chosen(WeftTablePage *self, guint64 row)
{
    WeftLead lead = weft_table_get_lead(self->table, (guint)row);

    if (lead.function != NULL && !self->is_about_function)
        weft_viewpoint_choose_function(self->viewpoint, lead.function);
    if (lead.kind == WEFT_LEAD_ROW)
        go_to_row(self, lead.key);
    else if (is_on_row(self, lead))
        weft_viewpoint_go_to_span(self->viewpoint, get_verdict(self)->output, lead, FALSE);
    else if (lead.kind != WEFT_LEAD_EVENTS)
        go_by_cells(self, (guint)row, FALSE);
    else if (!weft_view_model_has_range(weft_viewpoint_get_model(self->viewpoint)))
        go_to_events(self, weft_table_get_row(self->table, (guint)row)->text);
}

static void
on_activated(WeftTablePage *self, guint64 row)
{
    WeftLead lead = weft_table_get_lead(self->table, (guint)row);

    if (lead.function != NULL && self->is_about_function) {
        weft_viewpoint_choose_function(self->viewpoint, lead.function);
    } else if (lead.kind == WEFT_LEAD_EVENTS) {
        go_to_events(self, weft_table_get_row(self->table, (guint)row)->text);
    } else if (lead.kind == WEFT_LEAD_ROW) {
        go_to_row(self, lead.key);
        gtk_widget_activate_action(GTK_WIDGET(self), "view.fit", NULL);
    } else if (is_on_row(self, lead)) {
        weft_viewpoint_go_to_span(self->viewpoint, get_verdict(self)->output, lead, TRUE);
    } else if (g_str_equal(self->id, WEFT_PERIODIC_TASKS_ID)) {
        go_by_cells(self, (guint)row, FALSE);
        gtk_widget_activate_action(GTK_WIDGET(self), "task.jobs", NULL);
    } else {
        go_by_cells(self, (guint)row, TRUE);
    }
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    WeftTablePage *self = WEFT_TABLE_PAGE(widget);

    if (self->table == NULL)
        return;
    weft_recipe_add_output(recipe, TRUE, self->id);
    if (self->is_about_function)
        weft_recipe_add_function(recipe);
    recipe->range = self->range;
    recipe->is_filtered = self->is_filtered;
    if (self->is_filtered && get_narrowing(self) != NULL)
        weft_recipe_add_option(recipe, "--filter", "%s", weft_filter_get_text(get_narrowing(self)));
    recipe->n_rows = weft_table_get_n_rows(self->table);
    if (self->order.column >= 0)
        weft_recipe_add_option(recipe, "--sort", "%s:%s", get_column(self, (guint)self->order.column)->name,
                               self->order.is_descending ? "desc" : "asc");
}

static void
weft_table_page_dispose(GObject *object)
{
    WeftTablePage *self = WEFT_TABLE_PAGE(object);

    G_OBJECT_CLASS(weft_table_page_parent_class)->dispose(object);
    g_cancellable_cancel(self->building);
    g_clear_object(&self->building);
    g_clear_pointer(&self->builds, weft_job_queue_free);
    g_clear_pointer(&self->searches, weft_job_queue_free);
    weft_free_in_background(g_steal_pointer(&self->contents), contents_free);
    self->table = NULL;
    g_clear_pointer(&self->heading, g_free);
    g_clear_pointer(&self->shown, g_array_unref);
    g_clear_object(&self->viewpoint);
}

static gboolean
weft_table_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(WEFT_TABLE_PAGE(widget)->grid));
}

static void
weft_table_page_class_init(WeftTablePageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_table_page_dispose;
    GTK_WIDGET_CLASS(class)->grab_focus = weft_table_page_grab_focus;
}

static void
weft_table_page_init(WeftTablePage *self)
{
    self->order.column = -1;
    self->shown = g_array_new(FALSE, FALSE, sizeof(guint));
    self->builds = weft_job_queue_new(G_OBJECT(self));
    self->searches = weft_job_queue_new(G_OBJECT(self));
    self->grid = weft_grid_new();
    self->footnote = weft_footnote_new();
    self->building = g_cancellable_new();
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->grid));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->footnote));
    g_signal_connect_swapped(self->grid, "propose", G_CALLBACK(on_propose), self);
    weft_widget_make_exportable(GTK_WIDGET(self), WEFT_RECIPE_TABLE, fill_recipe);
    g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
    g_signal_connect_swapped(self->grid, "fetch", G_CALLBACK(on_fetch), self);
    g_signal_connect_swapped(self->grid, "sort", G_CALLBACK(on_sort), self);
    g_signal_connect_swapped(self->grid, "chosen", G_CALLBACK(on_chosen), self);
    g_signal_connect_swapped(self->grid, "hovered", G_CALLBACK(on_hovered), self);
    g_signal_connect_swapped(self->grid, "activated", G_CALLBACK(on_activated), self);
}

static void
add_narrowing_bar(WeftTablePage *self)
{
    WeftNarrowing *narrowing = weft_narrowing_get(self->viewpoint);
    GtkWidget *button = gtk_button_new_with_label(_("Show All"));

    self->narrowing_label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    self->narrowing_bar = g_object_new(GTK_TYPE_BOX, "spacing", 8, "visible", FALSE, "css-classes",
                                       (const char *[]){"footnote", "narrowing", NULL}, NULL);
    gtk_box_append(GTK_BOX(self->narrowing_bar), GTK_WIDGET(self->narrowing_label));
    gtk_box_append(GTK_BOX(self->narrowing_bar), button);
    gtk_box_append(GTK_BOX(self), self->narrowing_bar);
    g_signal_connect_object(button, "clicked", G_CALLBACK(weft_narrowing_clear), narrowing, G_CONNECT_SWAPPED);
    g_signal_connect_object(narrowing, "changed", G_CALLBACK(rebuild), self, G_CONNECT_SWAPPED);
}

GtkWidget *
weft_table_page_new(WeftViewpoint *viewpoint, const WeftOutput *output)
{
    WeftTablePage *self = g_object_new(WEFT_TYPE_TABLE_PAGE, "name", output->id, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    self->id = g_intern_string(output->id);
    self->is_about_function = weft_output_is_about_function(output);
    if (weft_output_find_parameter(output, WEFT_BY_KEY) != NULL) {
        self->grouping = weft_grouping_bar_new(viewpoint, output->family);
        gtk_box_prepend(GTK_BOX(self), GTK_WIDGET(self->grouping));
        g_signal_connect_swapped(self->grouping, "changed", G_CALLBACK(rebuild), self);
    }
    if (output->is_prose) {
        self->prose = g_object_new(WEFT_TYPE_PROSE, "visible", FALSE, NULL);
        gtk_box_prepend(GTK_BOX(self), GTK_WIDGET(self->prose));
        g_signal_connect_swapped(self->prose, "activated", G_CALLBACK(on_chosen), self);
    }
    add_narrowing_bar(self);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}

const WeftTable *
weft_table_page_get_table(WeftTablePage *self)
{
    return self->table;
}
