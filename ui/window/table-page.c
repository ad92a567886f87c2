#include "table-page.h"

#include "export/exportable.h"
#include "footnote.h"
#include "grid.h"
#include "grouping-bar.h"
#include "job.h"
#include "leads.h"
#include "narrowing.h"
#include "prose.h"
#include "segments/segment-outputs.h"
#include "shown-table.h"
#include "table-row.h"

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
    WeftShownTable shown;      /* its table is that of the contents */
    WeftProse *prose;          /* stands in for the grid while that has rows; or NULL */
    WeftGroupingBar *grouping; /* or NULL */
    GtkLabel *footnote;
    GtkWidget *narrowing_bar;
    GtkLabel *narrowing_label;
    WeftJobQueue *builds;
    GCancellable *building; /* shared by the builds for one filter */

    Order order;
    gboolean is_by_process;
    gboolean is_stale;

    Contents *contents;   /* or NULL */
    gboolean is_filtered; /* the table, that is */
    char *heading;        /* the titles and kinds of the columns, to tell when they change */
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

static void
on_fetch(WeftTablePage *self, guint64 first, guint n_rows, GPtrArray *cells)
{
    for (guint row = (guint)first; row < first + n_rows; row++) {
        for (guint i = 0; i < self->shown.columns->len; i++) {
            guint column = g_array_index(self->shown.columns, guint, i);

            g_ptr_array_add(cells, weft_shown_table_format_cell(&self->shown,
                                                                weft_shown_table_get_column(&self->shown, column),
                                                                weft_table_get_row(self->shown.table, row)[column]));
        }
    }
}

static Order
find_first_order(const WeftOutput *output, const WeftTable *table)
{
    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);

    for (guint i = 0; i < n_columns; i++) {
        if (g_strcmp0(columns[i].name, output->first_order) == 0)
            return (Order){(int)i};
    }
    return (Order){-1};
}

static void
choose_columns(WeftTablePage *self, const WeftOutput *output, const WeftExperiment *experiment)
{
    Order first = find_first_order(output, self->shown.table);
    int sorted_position = -1;
    guint n_columns;
    g_autoptr(GString) heading = g_string_new(NULL);
    const WeftTableColumn *columns = weft_table_get_columns(self->shown.table, &n_columns);
    g_autofree WeftGridColumn *shown = g_new(WeftGridColumn, n_columns);

    g_array_set_size(self->shown.columns, 0);
    for (guint i = 0; i < n_columns; i++) {
        if (!weft_experiment_shows_column(experiment, &columns[i]))
            continue;
        if ((int)i == first.column)
            sorted_position = (int)self->shown.columns->len;
        shown[self->shown.columns->len] =
            (WeftGridColumn){g_intern_string(_(columns[i].title)), columns[i].kind != WEFT_COLUMN_TEXT};
        g_array_append_val(self->shown.columns, i);
        g_string_append_printf(heading, "%s %d\n", columns[i].title, columns[i].kind);
    }
    if (g_strcmp0(heading->str, self->heading) == 0)
        return;
    g_free(self->heading);
    self->heading = g_strdup(heading->str);
    self->order = first;
    weft_grid_set_columns(self->shown.grid, shown, self->shown.columns->len);
    weft_grid_set_order(self->shown.grid, sorted_position, first.is_descending);
}

/* The user's own filter goes before it. */
static WeftFilter *
get_narrowing(WeftTablePage *self)
{
    return weft_viewpoint_get_filter(self->shown.viewpoint) == NULL
               ? weft_narrowing_get_filter(weft_narrowing_get(self->shown.viewpoint), self->shown.id)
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
    if (build->order.column < 0)
        build->order = find_first_order(build->output, build->table);
    if (build->order.column >= 0 && (guint)build->order.column < n_columns)
        weft_table_sort(build->table, (guint)build->order.column, build->order.is_descending);
}

static void
show_prose(WeftTablePage *self)
{
    gboolean has_prose =
        self->prose != NULL && self->shown.table != NULL && weft_table_get_n_rows(self->shown.table) > 0;

    if (has_prose)
        weft_prose_show(self->prose, self->shown.table);
    if (self->prose != NULL)
        gtk_widget_set_visible(GTK_WIDGET(self->prose), has_prose);
    gtk_widget_set_visible(GTK_WIDGET(self->shown.grid), !has_prose);
}

/* Going to a row may load a view, and so build the table anew. The keyboard's place must outlast that. */
static gboolean
has_current_row(const WeftTablePage *self, const WeftTable *next)
{
    const WeftTable *table = self->shown.table;
    guint64 row = weft_grid_get_frame(self->shown.grid)->current_row;

    if (table == NULL || next == NULL || row >= weft_table_get_n_rows(table) ||
        weft_table_get_n_rows(table) != weft_table_get_n_rows(next))
        return FALSE;

    WeftLead before = weft_table_get_lead(table, (guint)row), after = weft_table_get_lead(next, (guint)row);

    return before.kind == WEFT_LEAD_RANGE && before.key == after.key && weft_range_equal(before.range, after.range);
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
    if (!has_current_row(self, build->table))
        weft_grid_set_current(self->shown.grid, WEFT_GRID_NO_ROW);
    weft_free_in_background(g_steal_pointer(&self->contents), contents_free);
    self->shown.table = g_steal_pointer(&build->table);
    show_prose(self);
    if (self->grouping != NULL && build->groupings != NULL)
        weft_grouping_bar_offer(self->grouping, (const char *const *)build->groupings);
    if (self->shown.table == NULL) {
        const char *reason = weft_shown_table_get_verdict(&self->shown) != NULL
                                 ? weft_shown_table_get_verdict(&self->shown)->reason
                                 : NULL;
        g_autofree char *line = g_strndup(reason, reason != NULL ? strcspn(reason, "\n") : 0);

        weft_grid_set_rows(self->shown.grid, 0, line != NULL ? line : build->error->message);
        return;
    }
    self->contents =
        g_memdup2(&(Contents){self->shown.table, weft_experiment_ref(build->experiment)}, sizeof(Contents));
    choose_columns(self, build->output, build->experiment);
    weft_grid_set_rows(self->shown.grid, weft_table_get_n_rows(self->shown.table),
                       self->is_filtered ? _("Nothing matches the filter") : _("Nothing in this range"));
    weft_shown_table_follow_function(&self->shown);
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

    if (!self->is_stale || !gtk_widget_get_mapped(GTK_WIDGET(self)) ||
        weft_shown_table_get_verdict(&self->shown) == NULL)
        return;

    WeftFilter *filter =
        get_narrowing(self) != NULL ? get_narrowing(self) : weft_viewpoint_get_filter(self->shown.viewpoint);
    Build *build = g_new(Build, 1);

    *build = (Build){{&class},
                     weft_experiment_ref(weft_viewpoint_get_scene(self->shown.viewpoint)->experiment),
                     weft_viewpoint_new_output(self->shown.viewpoint,
                                               weft_shown_table_get_verdict(&self->shown)->output, self->building),
                     self->shown.range,
                     self->order,
                     filter != NULL ? weft_filter_ref(filter) : NULL,
                     g_object_ref(self->building)};
    self->is_stale = FALSE;
    weft_job_queue_take(self->builds, &build->base);
}

/* Not if the focused thread was reached from the table's own rows. */
static void
follow_process(WeftTablePage *self)
{
    GtkWidget *widget = GTK_WIDGET(self);

    if (self->is_by_process && gtk_widget_get_mapped(widget) &&
        (gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_FOCUS_WITHIN) == 0)
        weft_narrow_to_focused_process(self->shown.viewpoint, self->shown.id);
}

static void
on_change(WeftTablePage *self, guint changes)
{
    WeftRange range = weft_viewpoint_get_table_range(self->shown.viewpoint);
    guint questions = WEFT_CHANGE_FILTER | (self->shown.is_about_function ? WEFT_CHANGE_FUNCTION : 0);

    if ((changes & questions) != 0 && (changes & WEFT_CHANGE_SCENE) == 0) {
        g_cancellable_cancel(self->building);
        g_object_unref(self->building);
        self->building = g_cancellable_new();
    }
    if ((changes & WEFT_CHANGE_TIME_FORMAT) != 0)
        weft_grid_refresh(self->shown.grid);
    self->is_stale |= (changes & (WEFT_CHANGE_SCENE | questions)) != 0 || !weft_range_equal(range, self->shown.range);
    self->shown.range = range;
    if ((changes & (WEFT_CHANGE_SUBJECT | WEFT_CHANGE_THREADS)) != 0 && !self->is_stale)
        weft_shown_table_follow_row(&self->shown);
    if ((changes & WEFT_CHANGE_THREADS) != 0)
        follow_process(self);
    if ((changes & WEFT_CHANGE_FUNCTION) != 0 && !self->is_stale)
        weft_shown_table_follow_function(&self->shown);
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
    if (self->shown.table == NULL)
        return;

    guint column = g_array_index(self->shown.columns, guint, position);
    WeftColumnKind kind = weft_shown_table_get_column(&self->shown, column)->kind;

    /* Amounts are most wanted from the top. */
    self->order.is_descending = self->order.column == (int)column
                                    ? !self->order.is_descending
                                    : kind == WEFT_COLUMN_COUNT || kind == WEFT_COLUMN_DURATION;
    self->order.column = (int)column;
    self->is_stale = TRUE;
    weft_grid_set_order(self->shown.grid, position, self->order.is_descending);
    refresh(self);
}

static void
on_propose(WeftTablePage *self, guint64 row, int position, GPtrArray *tests)
{
    weft_table_add_tests(self->shown.table, (guint)row, g_array_index(self->shown.columns, guint, position), tests);
}

static void
fill_recipe(GtkWidget *widget, WeftRecipe *recipe)
{
    WeftTablePage *self = WEFT_TABLE_PAGE(widget);

    if (self->shown.table == NULL)
        return;
    weft_recipe_add_output(recipe, TRUE, self->shown.id);
    if (self->shown.is_about_function)
        weft_recipe_add_function(recipe);
    recipe->range = self->shown.range;
    recipe->is_filtered = self->is_filtered;
    if (self->is_filtered && get_narrowing(self) != NULL)
        weft_recipe_add_option(recipe, "--filter", "%s", weft_filter_get_text(get_narrowing(self)));
    recipe->n_rows = weft_table_get_n_rows(self->shown.table);
    if (self->order.column >= 0)
        weft_recipe_add_option(recipe, "--sort", "%s:%s",
                               weft_shown_table_get_column(&self->shown, (guint)self->order.column)->name,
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
    g_clear_pointer(&self->shown.searches, weft_job_queue_free);
    weft_free_in_background(g_steal_pointer(&self->contents), contents_free);
    self->shown.table = NULL;
    g_clear_pointer(&self->heading, g_free);
    g_clear_pointer(&self->shown.columns, g_array_unref);
    g_clear_object(&self->shown.viewpoint);
}

static gboolean
weft_table_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(WEFT_TABLE_PAGE(widget)->shown.grid));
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
    self->shown.columns = g_array_new(FALSE, FALSE, sizeof(guint));
    self->builds = weft_job_queue_new(G_OBJECT(self));
    self->shown.searches = weft_job_queue_new(G_OBJECT(self));
    self->shown.grid = weft_grid_new();
    self->footnote = weft_footnote_new();
    self->building = g_cancellable_new();
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->shown.grid));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->footnote));
    g_signal_connect_swapped(self->shown.grid, "propose", G_CALLBACK(on_propose), self);
    weft_widget_make_exportable(GTK_WIDGET(self), WEFT_RECIPE_TABLE, fill_recipe);
    g_signal_connect_after(self, "map", G_CALLBACK(follow_process), NULL);
    g_signal_connect_after(self, "map", G_CALLBACK(refresh), NULL);
    g_signal_connect_swapped(self->shown.grid, "fetch", G_CALLBACK(on_fetch), self);
    g_signal_connect_swapped(self->shown.grid, "sort", G_CALLBACK(on_sort), self);
    g_signal_connect_swapped(self->shown.grid, "chosen", G_CALLBACK(weft_shown_table_choose), &self->shown);
    g_signal_connect_swapped(self->shown.grid, "hovered", G_CALLBACK(weft_shown_table_hover), &self->shown);
    g_signal_connect_swapped(self->shown.grid, "activated", G_CALLBACK(weft_shown_table_activate), &self->shown);
}

static void
add_narrowing_bar(WeftTablePage *self)
{
    WeftNarrowing *narrowing = weft_narrowing_get(self->shown.viewpoint);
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

    self->shown.viewpoint = g_object_ref(viewpoint);
    self->shown.id = g_intern_string(output->id);
    self->is_by_process = output->is_by_process;
    self->shown.is_about_function = weft_output_is_about_function(output);
    if (weft_output_find_parameter(output, WEFT_BY_KEY) != NULL) {
        self->grouping = weft_grouping_bar_new(viewpoint, output->family);
        gtk_box_prepend(GTK_BOX(self), GTK_WIDGET(self->grouping));
        g_signal_connect_swapped(self->grouping, "changed", G_CALLBACK(rebuild), self);
    }
    if (output->is_prose) {
        self->prose = g_object_new(WEFT_TYPE_PROSE, "visible", FALSE, NULL);
        gtk_box_prepend(GTK_BOX(self), GTK_WIDGET(self->prose));
        g_signal_connect_swapped(self->prose, "activated", G_CALLBACK(weft_shown_table_choose), &self->shown);
    }
    add_narrowing_bar(self);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}

const WeftTable *
weft_table_page_get_table(WeftTablePage *self)
{
    return self->shown.table;
}
