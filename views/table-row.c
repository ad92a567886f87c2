#include "table-row.h"

#include "filter-text.h"
#include "filters/row-filter.h"
#include "following.h"
#include "kernel/kernel-results.h"
#include "named-cells.h"
#include "text.h"
#include "time-format.h"
#include "unfolding.h"
#include "units.h"

#include <glib/gi18n.h>

gboolean
weft_table_is_of_processes(const WeftTable *self)
{
    return weft_table_get_n_rows(self) > 0 && weft_table_get_named_integer(self, 0, "tid").is_null &&
           !weft_table_get_named_integer(self, 0, "pid").is_null;
}

static char *
dup_bound(const char *equality, const char *sign)
{
    GString *test = g_string_new(equality);

    g_string_replace(test, " == ", sign, 1);
    return g_string_free(test, FALSE);
}

void
weft_table_add_tests(const WeftTable *self, guint row, guint column, GPtrArray *tests)
{
    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(self, &n_columns), *about = &columns[column];
    WeftTableCell cell = weft_table_get_cell(self, row, column);
    WeftFilterValue value =
        cell.is_null ? (WeftFilterValue){about->name, WEFT_FILTER_TEXT} : weft_table_cell_to_value(about, &cell);

    /* That is what events and timelines call it. */
    if (weft_table_column_is_comm(columns, n_columns, column))
        value.name = "comm";

    g_autofree char *equality = weft_filter_dup_test(&value);

    if (cell.is_null || about->kind == WEFT_COLUMN_TEXT || about->kind == WEFT_COLUMN_ID ||
        about->kind == WEFT_COLUMN_FLAG) {
        g_ptr_array_add(tests, g_steal_pointer(&equality));
        return;
    }
    g_ptr_array_add(tests, dup_bound(equality, " >= "));
    g_ptr_array_add(tests, dup_bound(equality, " <= "));
}

/* A part of an experiment is named after its host or its trace. */
static WeftTableCell
find_host(WeftTableCell part, const WeftExperiment *experiment)
{
    for (guint i = 0; !part.is_null && i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);

        if (g_str_equal(trace->name, part.text))
            return weft_table_text(weft_experiment_get_host(experiment, trace->host)->name);
    }
    return part;
}

static gboolean
is_on_host(const WeftScene *scene, guint host, WeftTableCell name)
{
    return name.is_null || g_str_equal(weft_experiment_get_host(scene->experiment, host)->name, name.text);
}

static gboolean
find_row(const WeftScene *scene, WeftTableCell host, WeftTableCell tid, WeftTableCell cpu, WeftRange range, guint *view,
         guint *timeline_row)
{
    g_autoptr(GArray) kernels = weft_kernel_results_list(scene->experiment);
    const WeftView *threads = !tid.is_null ? weft_scene_get_thread_view(scene) : NULL;
    guint n_found = 0;

    for (guint i = 0; threads != NULL && i < threads->timeline->rows->len; i++) {
        const WeftRow *about = weft_timeline_get_row(threads->timeline, i);
        const WeftKernelResults *kernel = weft_kernel_results_find_thread(kernels, about->thread);

        if (about->thread != WEFT_NO_THREAD && kernel != NULL && about->history != NULL &&
            !weft_row_is_lent(about, threads->timeline) &&
            kernel->threads[weft_thread_id_get_number(about->thread)].tid == tid.integer &&
            is_on_host(scene, about->host, host) &&
            weft_range_overlaps(weft_history_get_extent(about->history, about->attribute), range)) {
            *view = (guint)(threads - scene->views);
            *timeline_row = i;
            n_found++;
        }
    }
    for (guint i = 0; n_found == 0 && !cpu.is_null && i < weft_experiment_get_n_hosts(scene->experiment); i++) {
        if (is_on_host(scene, i, host) && weft_scene_find_cpu(scene, i, cpu.integer, view, timeline_row))
            n_found += !host.is_null || kernels->len == 1 ? 1 : 2;
    }

    /* Better nowhere than on another host's thread of the same number. */
    return n_found == 1;
}

gboolean
weft_lead_find_timeline_row(WeftLead lead, const WeftScene *scene, guint *view, guint *timeline_row)
{
    return lead.tid > 0 &&
           find_row(scene, find_host(weft_table_text(lead.part), scene->experiment), weft_table_integer(lead.tid),
                    weft_table_null(), (WeftRange){lead.range.start_ns, lead.range.end_ns + 1}, view, timeline_row);
}

gboolean
weft_table_find_timeline_row(const WeftTable *self, guint row, const WeftScene *scene, WeftRange range, guint *view,
                             guint *timeline_row)
{
    WeftTableCell trace = weft_table_get_named_text(self, row, "trace");
    WeftTableCell host =
        trace.is_null ? weft_table_get_named_text(self, row, "host") : find_host(trace, scene->experiment);

    return weft_lead_find_timeline_row(weft_table_get_lead(self, row), scene, view, timeline_row) ||
           find_row(scene, host, weft_table_get_named_integer(self, row, "tid"),
                    weft_table_get_named_integer(self, row, "cpu"), range, view, timeline_row);
}

char *
weft_table_cell_format(WeftColumnKind kind, WeftTableCell cell)
{
    if (cell.is_null)
        return g_strdup("");
    switch (kind) {
    case WEFT_COLUMN_TEXT:
        return weft_text_dup_printable(cell.text);
    case WEFT_COLUMN_COUNT:
        return weft_format_count((guint64)cell.integer);
    case WEFT_COLUMN_DURATION:
        return cell.integer != 0 ? weft_format_duration(cell.integer) : g_strdup("0");
    case WEFT_COLUMN_REAL:
        return g_strdup_printf("%.6g", cell.real);
    case WEFT_COLUMN_SHARE:
        return weft_format_share(cell.real);
    case WEFT_COLUMN_FLAG:
        return g_strdup(cell.integer != 0 ? _("yes") : _("no"));
    default:
        return g_strdup_printf("%" G_GINT64_FORMAT, cell.integer);
    }
}

char *
weft_table_format_cell(const WeftTableColumn *column, WeftTableCell cell, const WeftViewModel *model)
{
    if (!cell.is_null && column->is_difference)
        return weft_table_format_difference(column->kind, cell);
    if (!cell.is_null && column->kind == WEFT_COLUMN_TIME)
        return weft_view_model_format_time(model, cell.integer, 1);
    return weft_table_cell_format(column->kind, cell);
}
