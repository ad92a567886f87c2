#include "path-outputs.h"
#include "path-tally.h"

#include <glib/gi18n.h>

/* Who had the CPU, in which call the thread was blocked, and which interrupt it was. */
#define N_DETAILS 4
#define DETAIL_COLUMNS                                                                                                 \
    {"call", N_("In call"), WEFT_COLUMN_TEXT}, {"by_tid", N_("CPU held by"), WEFT_COLUMN_ID},                          \
        {"by_name", N_("Its name"), WEFT_COLUMN_TEXT},                                                                 \
    {                                                                                                                  \
        "handler", N_("Handler"), WEFT_COLUMN_TEXT                                                                     \
    }

/* Last, and only among virtual machines. */
#define BY_HOST_COLUMN                                                                                                 \
    {                                                                                                                  \
        "by_host", N_("Taken on"), WEFT_COLUMN_TEXT                                                                    \
    }

static const WeftTableColumn step_columns[] = {
    {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
    {"end_ns", N_("End"), WEFT_COLUMN_TIME},
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"tid", N_("TID"), WEFT_COLUMN_ID},
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    {"state", N_("State"), WEFT_COLUMN_TEXT},
    {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
    DETAIL_COLUMNS,
    {"span", N_("Span"), WEFT_COLUMN_TEXT},
    {"span_id", N_("Span ID"), WEFT_COLUMN_TEXT},
    {"waited_for_trace_id", N_("Waits for request"), WEFT_COLUMN_TEXT},
};

/* The last of those, which only the path of a request has. */
#define N_SPAN_COLUMNS 3
#define FIRST_SPAN_COLUMN (G_N_ELEMENTS(step_columns) - N_SPAN_COLUMNS)

static const WeftTableColumn summary_columns[] = {
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"tid", N_("TID"), WEFT_COLUMN_ID},
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    {"state", N_("State"), WEFT_COLUMN_TEXT},
    {"duration_ns", N_("Time"), WEFT_COLUMN_DURATION},
    {"share", N_("Share"), WEFT_COLUMN_SHARE},
    {"count", N_("Steps"), WEFT_COLUMN_COUNT},
    {"max_ns", N_("Longest"), WEFT_COLUMN_DURATION},
    DETAIL_COLUMNS,
    {"detail_ns", N_("These account for"), WEFT_COLUMN_DURATION},
    BY_HOST_COLUMN,
};

/* The columns of the summary that are left where threads are not told apart. */
#define FIRST_STATE_COLUMN 3
#define N_STATE_COLUMNS 5

static WeftThreadCells
name_holder(const WeftPathInquiry *inquiry, const WeftPathStep *step)
{
    WeftThreadId holder = step->state != WEFT_PATH_NETWORK ? step->other : WEFT_NO_THREAD;

    return weft_path_inquiry_name_thread(inquiry, holder, step->range.end_ns - 1);
}

static void
fill_details(WeftTableCell cells[N_DETAILS], const WeftPathInquiry *inquiry, const WeftPathStep *step)
{
    WeftThreadCells by = name_holder(inquiry, step);

    cells[0] = weft_table_text_if_any(step->call);
    cells[1] = by.tid;
    cells[2] = by.name;
    cells[3] = weft_table_text_if_any(step->handler);
}

/* A path may have millions of steps, which take far less room than their cells would. */
typedef struct {
    WeftTableSource base;
    WeftPathInquiry *inquiry;
    GArray *steps;
    guint32 filled_row;
    WeftTableColumn columns[G_N_ELEMENTS(step_columns) + 1];
    guint n_columns;
    WeftTableCell cells[G_N_ELEMENTS(step_columns) + 1];
} Steps;

static void
fill_spans(WeftTableCell cells[N_SPAN_COLUMNS], const WeftRequestPath *path, const WeftPathStep *step)
{
    WeftStepLabel label = weft_request_path_label(path, step);
    WeftSpanCells span = weft_request_set_name_span(path->set, label.span);

    cells[0] = span.name;
    cells[1] = span.id;
    cells[2] = weft_request_set_name_span(path->set, label.rival).trace_id;
}

static void
fill_row(Steps *self, guint32 row)
{
    const WeftPathStep *step = &g_array_index(self->steps, WeftPathStep, row);
    WeftThreadCells thread = weft_path_inquiry_name_thread(self->inquiry, step->thread, step->range.end_ns - 1);
    const WeftTableCell cells[] = {
        weft_table_integer(step->range.start_ns),
        weft_table_integer(step->range.end_ns),
        thread.host,
        thread.tid,
        thread.name,
        weft_table_text(weft_path_states[step->state].id),
        weft_table_integer(weft_range_length(step->range)),
    };

    memcpy(self->cells, cells, sizeof cells);
    fill_details(self->cells + G_N_ELEMENTS(cells), self->inquiry, step);
    if (self->inquiry->question->request != NULL)
        fill_spans(self->cells + G_N_ELEMENTS(cells) + N_DETAILS, self->inquiry->question->request, step);
    if (weft_path_walk_has_vms(self->inquiry->walk))
        self->cells[self->n_columns - 1] = name_holder(self->inquiry, step).host;
    self->filled_row = row;
}

static WeftTableCell
get_cell(WeftTableSource *source, guint32 row, guint column)
{
    Steps *self = (Steps *)source;

    if (row != self->filled_row)
        fill_row(self, row);
    return self->cells[column];
}

static WeftLead
get_lead(WeftTableSource *source, guint32 row)
{
    return weft_path_step_get_lead(&g_array_index(((Steps *)source)->steps, WeftPathStep, row));
}

static void
free_steps(WeftTableSource *source)
{
    Steps *self = (Steps *)source;

    g_array_unref(self->steps);
    weft_path_inquiry_free(self->inquiry);
    g_free(self);
}

WeftTable *
weft_path_build_steps(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    Steps *self = g_new(Steps, 1);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));

    *self = (Steps){{get_cell, get_lead, free_steps},
                    weft_path_inquiry_new(output, experiment, range),
                    g_array_new(FALSE, FALSE, sizeof(WeftPathStep)),
                    G_MAXUINT32};
    for (WeftPathStep step; weft_path_inquiry_next(self->inquiry, &step);) {
        g_array_append_val(rows, self->steps->len);
        g_array_append_val(self->steps, step);
    }
    memcpy(self->columns, step_columns, sizeof step_columns);
    self->n_columns = FIRST_SPAN_COLUMN + (self->inquiry->question->request != NULL ? N_SPAN_COLUMNS : 0);
    if (weft_path_walk_has_vms(self->inquiry->walk))
        self->columns[self->n_columns++] = (WeftTableColumn)BY_HOST_COLUMN;
    return weft_table_new_for_source(self->columns, self->n_columns, &self->base, rows);
}

static WeftTable *
build_parts(const WeftOutput *output, WeftExperiment *experiment, WeftRange range, gboolean is_by_thread)
{
    g_autoptr(WeftPathInquiry) inquiry = weft_path_inquiry_new(output, experiment, range);
    g_auto(WeftPathTally) tally = weft_path_tally_take(inquiry, is_by_thread);
    guint first = is_by_thread ? 0 : FIRST_STATE_COLUMN;
    guint last = G_N_ELEMENTS(summary_columns) - 1;
    WeftTable *table = weft_table_new(summary_columns + first, !is_by_thread                           ? N_STATE_COLUMNS
                                                               : weft_path_walk_has_vms(inquiry->walk) ? last + 1
                                                                                                       : last);

    for (guint i = 0; i < tally.parts->len; i++) {
        const WeftPathPart *part = &g_array_index(tally.parts, WeftPathPart, i);
        WeftThreadCells thread =
            weft_path_inquiry_name_thread(inquiry, part->longest.thread, part->longest.range.end_ns - 1);
        WeftTableCell cells[G_N_ELEMENTS(summary_columns)] = {
            thread.host,
            thread.tid,
            thread.name,
            weft_table_text(weft_path_states[part->longest.state].id),
            weft_table_integer(part->total_ns),
            weft_table_real((double)part->total_ns / (double)tally.total_ns),
            weft_table_integer((gint64)part->count),
            weft_table_integer(weft_range_length(part->longest.range)),
        };

        fill_details(cells + last - 1 - N_DETAILS, inquiry, &part->typical);
        cells[last - 1] = weft_table_integer(part->typical_ns);
        cells[last] = name_holder(inquiry, &part->typical).host;
        weft_table_append(table, cells + first);
        weft_table_set_lead(table, weft_path_step_get_lead(&part->longest));
    }
    return table;
}

WeftTable *
weft_path_build_summary(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return build_parts(output, experiment, range, TRUE);
}

WeftTable *
weft_path_build_states(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return build_parts(output, experiment, range, FALSE);
}
