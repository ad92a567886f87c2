#include "call-walk.h"
#include "kernel/kernel-analysis.h"
#include "stack-analysis.h"

#include <glib/gi18n.h>

#define TOTAL_COLUMN 2

static const WeftTableColumn columns[] = {
    {"function", N_("Function"), WEFT_COLUMN_TEXT},
    {"calls", N_("Calls"), WEFT_COLUMN_COUNT},
    {"total_ns", N_("Total"), WEFT_COLUMN_DURATION},
    {"self_ns", N_("Self"), WEFT_COLUMN_DURATION},
    {"cpu_ns", N_("On CPU"), WEFT_COLUMN_DURATION},
    {"min_ns", N_("Shortest"), WEFT_COLUMN_DURATION},
    {"max_ns", N_("Longest"), WEFT_COLUMN_DURATION},
    {"mean_ns", N_("Mean"), WEFT_COLUMN_DURATION},
    {"system_ns", N_("System"), WEFT_COLUMN_DURATION},
    {"library", N_("Binary"), WEFT_COLUMN_TEXT},
    {"file", N_("File"), WEFT_COLUMN_TEXT},
    {"line", N_("Line"), WEFT_COLUMN_ID},
};

typedef struct {
    guint n_open; /* frames on the stack that is being walked */
    gboolean has_kernel;
    gint64 n_calls;
    gint64 total_ns;
    gint64 self_ns;
    gint64 cpu_ns;
    gint64 system_ns;

    /* Of the calls that were seen to begin and end in the range. */
    gint64 n_whole;
    double whole_ns; /* recursion could overflow an integer */
    gint64 min_ns;
    WeftRange longest;
} Totals;

static void
add_call(Totals *totals, const WeftCall *call, WeftRange range)
{
    gint64 length_ns = weft_range_length(call->range);

    totals->n_calls += (call->flags & WEFT_FRAME_CONTINUED) == 0 || call->range.start_ns <= range.start_ns;
    totals->self_ns += call->own.wall_ns - call->own.system_ns;
    totals->system_ns += call->own.system_ns;
    if (--totals->n_open == 0) {
        totals->total_ns += call->total.wall_ns;
        totals->cpu_ns += call->total.cpu_ns;
    }
    if ((call->flags & (WEFT_FRAME_NO_ENTRY | WEFT_FRAME_NO_EXIT)) != 0 || call->total.wall_ns < length_ns)
        return;
    totals->min_ns = totals->n_whole++ == 0 ? length_ns : MIN(totals->min_ns, length_ns);
    totals->whole_ns += (double)length_ns;
    if (length_ns > weft_range_length(totals->longest))
        totals->longest = call->range;
}

static void
add_thread(Totals *totals, const WeftStackPart *part, const WeftStackThreadRecord *thread, WeftRange range)
{
    g_autoptr(WeftCallWalk) walk = weft_call_walk_new(part, thread, range);
    gboolean has_kernel = weft_stack_part_get_kernel_state(part, thread) != WEFT_ATTRIBUTE_ROOT;
    const WeftCall *call = NULL;

    for (WeftWalkStep step; (step = weft_call_walk_next(walk, &call)) != WEFT_WALK_END;) {
        Totals *own = &totals[call->function->index];

        own->has_kernel |= has_kernel;
        if (step == WEFT_WALK_ENTER)
            own->n_open++;
        else
            add_call(own, call, range);
    }
}

static WeftTableCell
integer_if(gboolean is_known, gint64 value)
{
    return is_known ? weft_table_integer(value) : weft_table_null();
}

static void
append_row(WeftTable *table, const WeftFunction *function, const Totals *totals)
{
    gboolean has_whole = totals->n_whole > 0;
    const WeftTableCell cells[G_N_ELEMENTS(columns)] = {
        weft_table_text(function->name),
        weft_table_integer(totals->n_calls),
        weft_table_integer(totals->total_ns),
        weft_table_integer(totals->self_ns),
        integer_if(totals->has_kernel, totals->cpu_ns),
        integer_if(has_whole, totals->min_ns),
        integer_if(has_whole, weft_range_length(totals->longest)),
        integer_if(has_whole, (gint64)(totals->whole_ns / (double)MAX(totals->n_whole, 1))),
        integer_if(totals->has_kernel, totals->system_ns),
        weft_table_text(*function->library != '\0' ? function->library : NULL),
        weft_table_text(*function->file != '\0' ? function->file : NULL),
        integer_if(function->line != 0, function->line),
    };

    weft_table_append(table, cells);
    if (has_whole)
        weft_table_set_lead(table, (WeftLead){WEFT_LEAD_RANGE, .range = totals->longest});
}

static WeftTable *
build_table(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftStackSet) set = weft_stack_set_new(experiment);
    g_autofree Totals *totals = g_new0(Totals, set->functions->len);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint i = 0; i < set->parts->len; i++) {
        const WeftStackPart *part = &g_array_index(set->parts, WeftStackPart, i);

        for (guint k = 0; k < part->stacks.n_threads; k++)
            add_thread(totals, part, &part->stacks.threads[k], range);
    }
    for (guint i = 0; i < set->functions->len; i++) {
        if (totals[i].n_calls > 0)
            append_row(table, set->functions->pdata[i], &totals[i]);
    }
    weft_table_sort(table, TOTAL_COLUMN, TRUE);
    return table;
}

const WeftOutput weft_functions_output = {
    .id = "functions",
    .title = N_("Functions"),
    .description = N_("How often each function was called, and how long it took"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_stack_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_table,
};
