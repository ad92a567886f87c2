/* The path of a request by span, cost and blocker. */
#include "path-inquiry.h"
#include "path-outputs.h"

#include <glib/gi18n.h>

static const WeftTableColumn columns[] = {
    {"span", N_("Span"), WEFT_COLUMN_TEXT},
    {"service", N_("Service"), WEFT_COLUMN_TEXT},
    {"cause", N_("Cause"), WEFT_COLUMN_TEXT},
    {"duration_ns", N_("Time"), WEFT_COLUMN_DURATION},
    {"share", N_("Share"), WEFT_COLUMN_SHARE},
    {"waited_for_name", N_("For thread"), WEFT_COLUMN_TEXT},
    {"waited_for_tid", N_("Its TID"), WEFT_COLUMN_ID},
    {"waited_for_span", N_("Its span"), WEFT_COLUMN_TEXT},
    {"waited_for_trace_id", N_("Its request"), WEFT_COLUMN_TEXT},
    {"host", N_("Host"), WEFT_COLUMN_TEXT},
    {"span_id", N_("Span ID"), WEFT_COLUMN_TEXT},
};

WeftTable *
weft_path_build_spans(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftPathInquiry) inquiry = weft_path_inquiry_new(output, experiment, range);
    const WeftRequestSet *set = inquiry->question->request->set;
    g_autoptr(GArray) parts = weft_request_path_dup_parts(inquiry->question->request, inquiry->walk, inquiry->range);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint i = 0; i < parts->len; i++) {
        const WeftRequestPart *part = &g_array_index(parts, WeftRequestPart, i);
        WeftSpanCells span = weft_request_set_name_span(set, part->label.span);
        WeftSpanCells rival = weft_request_set_name_span(set, part->label.rival);
        WeftThreadCells blocker =
            weft_path_inquiry_name_thread(inquiry, part->label.blocker, part->longest.range.end_ns - 1);
        const WeftTableCell cells[G_N_ELEMENTS(columns)] = {
            span.name,
            span.service,
            weft_table_text(weft_request_costs[part->label.cost]),
            weft_table_integer(part->total_ns),
            weft_table_real((double)part->total_ns / (double)weft_range_length(inquiry->range)),
            blocker.name,
            blocker.tid,
            rival.name,
            rival.trace_id,
            span.host,
            span.id,
        };

        weft_table_append(table, cells);
        weft_table_set_lead(table, weft_path_step_get_lead(&part->longest));
    }
    return table;
}
