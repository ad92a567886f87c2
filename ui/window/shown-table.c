#include "shown-table.h"

#include "call-addresses.h"
#include "following.h"
#include "latency/latency.h"
#include "leads.h"
#include "navigation.h"
#include "occurrence.h"
#include "row-list.h"
#include "table-row.h"
#include "tasks/task-outputs.h"

#include <glib/gi18n.h>

const WeftVerdict *
weft_shown_table_get_verdict(const WeftShownTable *self)
{
    return weft_viewpoint_find_verdict(self->viewpoint, WEFT_OUTPUT_TABLE, self->id);
}

const WeftTableColumn *
weft_shown_table_get_column(const WeftShownTable *self, guint column)
{
    guint n_columns;

    return &weft_table_get_columns(self->table, &n_columns)[column];
}

char *
weft_shown_table_format_cell(const WeftShownTable *self, const WeftTableColumn *column, WeftTableCell cell)
{
    return weft_table_format_cell(column, cell, weft_viewpoint_get_model(self->viewpoint));
}

/* Keys only mean something within one analysis. */
static gboolean
leads_to(const WeftShownTable *self, const WeftView *view)
{
    return view->timeline != NULL && weft_shown_table_get_verdict(self) != NULL &&
           g_strcmp0(weft_output_get_source_id(view->output),
                     weft_output_get_source_id(weft_shown_table_get_verdict(self)->output)) == 0;
}

void
weft_shown_table_follow_row(const WeftShownTable *self)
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

void
weft_shown_table_follow_function(const WeftShownTable *self)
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

static void
go_to_events(const WeftShownTable *self, const char *name)
{
    weft_viewpoint_go_to_event_named(self->viewpoint, self->searches, name, self->range);
}

static gboolean
find_row(const WeftShownTable *self, guint64 key, WeftRowPlace *place)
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
go_to_row(const WeftShownTable *self, guint64 key)
{
    WeftRowPlace place;

    if (!find_row(self, key, &place))
        return;
    weft_go_to_row(&weft_viewpoint_edit(self->viewpoint)->model, weft_viewpoint_get_scene(self->viewpoint), place.view,
                   place.row);
    weft_viewpoint_commit(self->viewpoint);
}

void
weft_shown_table_hover(const WeftShownTable *self, guint64 row)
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

static char *
format_fact(const WeftShownTable *self, const char *segment, const WeftTableColumn *column, WeftTableCell cell)
{
    return weft_call_respell_field(segment, column->name, weft_shown_table_format_cell(self, column, cell));
}

/* Of a row that is one segment: its own columns, which follow the name. NULL for a row of another kind. */
static WeftDescription *
describe_segment(const WeftShownTable *self, guint row)
{
    WeftDescription *description = NULL;

    for (guint i = 1; i < self->columns->len; i++) {
        const WeftTableColumn *column = weft_shown_table_get_column(self, g_array_index(self->columns, guint, i));
        const WeftTableColumn *before = weft_shown_table_get_column(self, g_array_index(self->columns, guint, i - 1));
        WeftTableCell cell = weft_table_get_cell(self->table, row, g_array_index(self->columns, guint, i));

        if (description == NULL && g_str_equal(before->name, "duration_ns") && g_str_equal(column->name, "name"))
            description = weft_description_new(weft_shown_table_format_cell(self, column, cell), g_strdup(""));
        else if (description != NULL && !cell.is_null && (column->kind != WEFT_COLUMN_FLAG || cell.integer != 0))
            weft_facts_add(description->facts, (WeftFact){g_intern_string(_(column->title)),
                                                          format_fact(self, description->title, column, cell)});
    }
    return description;
}

/* To the thread or the CPU that the cells name, if they do; and to the span that the row leads to, if it does. */
static void
go_by_cells(const WeftShownTable *self, guint table_row, gboolean selects_all)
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
is_on_row(const WeftShownTable *self, WeftLead lead)
{
    return lead.kind == WEFT_LEAD_RANGE && lead.key != 0 && weft_shown_table_get_verdict(self) != NULL;
}

/* Going to an event would undo a selected range, and with it the table, so that waits to be asked for. */
void
weft_shown_table_choose(const WeftShownTable *self, guint64 row)
{
    WeftLead lead = weft_table_get_lead(self->table, (guint)row);

    if (lead.function != NULL && !self->is_about_function)
        weft_viewpoint_choose_function(self->viewpoint, lead.function);
    if (lead.kind == WEFT_LEAD_ROW)
        go_to_row(self, lead.key);
    else if (is_on_row(self, lead))
        weft_viewpoint_go_to_span(self->viewpoint, weft_shown_table_get_verdict(self)->output, lead, FALSE);
    else if (lead.kind != WEFT_LEAD_EVENTS)
        go_by_cells(self, (guint)row, FALSE);
    else if (!weft_view_model_has_range(weft_viewpoint_get_model(self->viewpoint)))
        go_to_events(self, weft_table_get_row(self->table, (guint)row)->text);
}

void
weft_shown_table_activate(const WeftShownTable *self, guint64 row)
{
    WeftLead lead = weft_table_get_lead(self->table, (guint)row);

    if (lead.function != NULL && self->is_about_function) {
        weft_viewpoint_choose_function(self->viewpoint, lead.function);
    } else if (lead.kind == WEFT_LEAD_EVENTS) {
        go_to_events(self, weft_table_get_row(self->table, (guint)row)->text);
    } else if (lead.kind == WEFT_LEAD_ROW) {
        go_to_row(self, lead.key);
        gtk_widget_activate_action(GTK_WIDGET(self->grid), "view.fit", NULL);
    } else if (is_on_row(self, lead)) {
        weft_viewpoint_go_to_span(self->viewpoint, weft_shown_table_get_verdict(self)->output, lead, TRUE);
    } else if (g_str_equal(self->id, WEFT_PERIODIC_TASKS_ID)) {
        go_by_cells(self, (guint)row, FALSE);
        gtk_widget_activate_action(GTK_WIDGET(self->grid), "task.jobs", NULL);
    } else {
        go_by_cells(self, (guint)row, TRUE);
    }

    const WeftVerdict *verdict = weft_shown_table_get_verdict(self);

    if (lead.kind == WEFT_LEAD_RANGE && verdict != NULL &&
        g_strcmp0(verdict->output->family, weft_sched_latency_output.id) == 0)
        gtk_widget_activate_action(GTK_WIDGET(self->grid), "view.show-wait", NULL);
}
