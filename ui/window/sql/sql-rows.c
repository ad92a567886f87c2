#include "sql-rows.h"

#include "following.h"
#include "job.h"
#include "navigation.h"
#include "sql/sql-timeline.h"
#include "table-row.h"

#include <glib/gi18n.h>

struct _WeftSqlRows {
    GtkBox parent;
    WeftViewpoint *viewpoint;
    WeftGrid *grid;
    WeftTable *table;
    const WeftTableColumn *columns;
    guint n_columns;
};

G_DEFINE_FINAL_TYPE(WeftSqlRows, weft_sql_rows, GTK_TYPE_BOX)

static void
on_fetch(WeftSqlRows *self, guint64 first, guint n_rows, GPtrArray *cells)
{
    for (guint row = (guint)first; row < first + n_rows; row++) {
        for (guint i = 0; i < self->n_columns; i++)
            g_ptr_array_add(cells, weft_table_format_cell(&self->columns[i], weft_table_get_cell(self->table, row, i),
                                                          weft_viewpoint_get_model(self->viewpoint)));
    }
}

static void
go_to(WeftSqlRows *self, guint row, gboolean selects_all)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);
    WeftViewModel *model = &weft_viewpoint_edit(self->viewpoint)->model;
    WeftRange span;
    gboolean has_span = weft_span_columns_read(weft_span_columns_find(self->columns, self->n_columns), self->columns,
                                               weft_table_get_row(self->table, row), &span);
    guint view, timeline_row;

    if (weft_table_find_timeline_row(self->table, row, scene,
                                     has_span ? (WeftRange){span.start_ns, span.start_ns + 1} : model->extent, &view,
                                     &timeline_row))
        weft_go_to_row(model, scene, view, timeline_row);
    if (has_span && !weft_range_is_empty(span)) {
        weft_go_to_span(model, span, selects_all);
    } else if (has_span) {
        weft_view_model_select(model, span.start_ns, span.start_ns);
        weft_view_model_reveal(model, span.start_ns);
    }
    weft_viewpoint_commit(self->viewpoint);
}

static void
on_chosen(WeftSqlRows *self, guint64 row)
{
    go_to(self, (guint)row, FALSE);
}

static void
on_activated(WeftSqlRows *self, guint64 row)
{
    go_to(self, (guint)row, TRUE);
}

static void
on_sort(WeftSqlRows *self, int column)
{
    g_autofree char *text = g_strdup_printf(_("To sort by this column, end the query with ORDER BY %d"), column + 1);

    weft_viewpoint_remark(self->viewpoint, text);
}

static void
on_change(WeftSqlRows *self, guint changes)
{
    if ((changes & WEFT_CHANGE_TIME_FORMAT) != 0)
        weft_grid_refresh(self->grid);
}

void
weft_sql_rows_take(WeftSqlRows *self, WeftTable *table, guint n_rows)
{
    weft_free_in_background(self->table, (GDestroyNotify)weft_table_free);
    self->table = table;
    self->columns = weft_table_get_columns(table, &self->n_columns);

    g_autofree WeftGridColumn *shown = g_new(WeftGridColumn, self->n_columns);

    for (guint i = 0; i < self->n_columns; i++)
        shown[i] = (WeftGridColumn){g_intern_string(self->columns[i].name), self->columns[i].kind != WEFT_COLUMN_TEXT};
    weft_grid_set_current(self->grid, WEFT_GRID_NO_ROW);
    weft_grid_set_columns(self->grid, shown, self->n_columns);
    weft_grid_set_order(self->grid, -1, FALSE);
    weft_grid_set_rows(self->grid, n_rows, _("No rows"));
}

const WeftTable *
weft_sql_rows_get_table(WeftSqlRows *self)
{
    return self->table;
}

WeftGrid *
weft_sql_rows_get_grid(WeftSqlRows *self)
{
    return self->grid;
}

static void
weft_sql_rows_finalize(GObject *object)
{
    WeftSqlRows *self = WEFT_SQL_ROWS(object);

    weft_free_in_background(self->table, (GDestroyNotify)weft_table_free);
    g_object_unref(self->viewpoint);
    G_OBJECT_CLASS(weft_sql_rows_parent_class)->finalize(object);
}

static void
weft_sql_rows_class_init(WeftSqlRowsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_sql_rows_finalize;
}

static void
weft_sql_rows_init(WeftSqlRows *self)
{
    self->grid = weft_grid_new();
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->grid));
    g_signal_connect_swapped(self->grid, "fetch", G_CALLBACK(on_fetch), self);
    g_signal_connect_swapped(self->grid, "sort", G_CALLBACK(on_sort), self);
    g_signal_connect_swapped(self->grid, "chosen", G_CALLBACK(on_chosen), self);
    g_signal_connect_swapped(self->grid, "activated", G_CALLBACK(on_activated), self);
}

WeftSqlRows *
weft_sql_rows_new(WeftViewpoint *viewpoint)
{
    WeftSqlRows *self = g_object_new(WEFT_TYPE_SQL_ROWS, "name", "sql-rows", NULL);

    self->viewpoint = g_object_ref(viewpoint);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return self;
}
