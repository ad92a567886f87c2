#include "call-outputs.h"
#include "call-scope.h"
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
    {"cycles", N_("Cycles"), WEFT_COLUMN_COUNT}, /* only where a trace has them */
};

/* Which calls count, and in whose row. */
typedef enum {
    ALL_BY_FUNCTION,
    OWN_BY_CALLER,       /* those of the chosen function */
    CALLEES_BY_FUNCTION, /* those that it makes */
} Grouping;

typedef struct {
    guint n_open; /* frames on the stack that is being walked */
    gboolean has_kernel;
    gint64 n_calls;
    gint64 total_ns;
    gint64 self_ns;
    gint64 cpu_ns;
    gint64 system_ns;
    guint64 cycles;

    /* Of the calls that were seen to begin and end in the range. */
    gint64 n_whole;
    double whole_ns; /* recursion could overflow an integer */
    gint64 min_ns;
    WeftLead longest;
} Totals;

typedef struct {
    const WeftCallScope *scope;
    Grouping grouping;
    WeftWalkSetup setup;
    Totals *totals; /* by function, and one more for calls with no caller */
} Tally;

static inline Totals *
find_totals(const Tally *self, const WeftCall *call)
{
    if (self->grouping == ALL_BY_FUNCTION)
        return &self->totals[call->function->index];
    if (!weft_call_scope_has_chosen(self->scope, self->grouping == OWN_BY_CALLER ? call : call->caller))
        return NULL;

    const WeftCall *named = self->grouping == OWN_BY_CALLER ? call->caller : call;

    return &self->totals[named != NULL ? named->function->index : self->scope->set->functions->len];
}

static void
add_call(Totals *totals, const WeftCallWalk *walk, const WeftCall *call, WeftRange range)
{
    gint64 length_ns = call->total.wall_ns;

    totals->n_calls += weft_call_counts(call, range);
    totals->self_ns += call->own.wall_ns - call->own.system_ns;
    totals->system_ns += call->own.system_ns;
    if (--totals->n_open == 0) {
        totals->total_ns += call->total.wall_ns;
        totals->cpu_ns += call->total.cpu_ns;
    }
    if (!weft_call_is_whole(call))
        return;
    totals->min_ns = totals->n_whole++ == 0 ? length_ns : MIN(totals->min_ns, length_ns);
    totals->whole_ns += (double)length_ns;
    if (length_ns > weft_range_length(totals->longest.range))
        totals->longest = weft_call_walk_get_lead(walk, call);
}

static void
add_thread(const Tally *self, WeftCallingThread thread)
{
    g_autoptr(WeftCallWalk) walk = weft_call_walk_new(thread, self->setup);
    gboolean has_kernel = weft_stack_part_get_kernel_state(thread.part, thread.record) != WEFT_ATTRIBUTE_ROOT;
    const WeftCall *call = NULL;

    for (WeftWalkStep step; (step = weft_call_walk_next(walk, &call)) != WEFT_WALK_END;) {
        Totals *totals = find_totals(self, call);

        if (totals == NULL)
            continue;
        totals->has_kernel |= has_kernel;
        if (step == WEFT_WALK_ENTER)
            totals->n_open++;
        else
            add_call(totals, walk, call, self->setup.range);
        if (thread.record->cycles != WEFT_ATTRIBUTE_ROOT && totals->n_open == 0)
            totals->cycles += (guint64)weft_stack_results_count_cycles(
                &thread.part->stacks, thread.record, weft_range_intersect(call->range, self->setup.range));
    }
}

static WeftTableCell
integer_if(gboolean is_known, gint64 value)
{
    return is_known ? weft_table_integer(value) : weft_table_null();
}

/* @function may be NULL. */
static void
append_row(WeftTable *table, const WeftCallScope *scope, const WeftFunction *function, const Totals *totals)
{
    static const WeftFunction nobody = {.name = "[none]", .library = "", .file = ""};
    g_autofree char *id = function != NULL ? weft_call_scope_dup_id(scope, function) : NULL;
    const WeftFunction *about = function != NULL ? function : &nobody;
    gboolean has_whole = totals->n_whole > 0;
    WeftLead lead = totals->longest;
    const WeftTableCell cells[G_N_ELEMENTS(columns)] = {
        weft_table_text(about->name),
        weft_table_integer(totals->n_calls),
        weft_table_integer(totals->total_ns),
        weft_table_integer(totals->self_ns),
        integer_if(totals->has_kernel, totals->cpu_ns),
        integer_if(has_whole, totals->min_ns),
        integer_if(has_whole, weft_range_length(lead.range)),
        integer_if(has_whole, (gint64)(totals->whole_ns / (double)MAX(totals->n_whole, 1))),
        integer_if(totals->has_kernel, totals->system_ns),
        weft_table_text_if_any(about->library),
        weft_table_text_if_any(about->file),
        integer_if(about->line != 0, about->line),
        weft_table_integer((gint64)totals->cycles),
    };

    lead.function = id;
    weft_table_append(table, cells);
    weft_table_set_lead(table, lead);
}

static WeftTable *
build_table(const WeftOutput *output, WeftExperiment *experiment, WeftRange range, Grouping grouping)
{
    g_autoptr(WeftCallScope) scope = weft_call_scope_new(output, experiment);
    const GPtrArray *functions = scope->set->functions;
    g_autofree Totals *totals = g_new0(Totals, functions->len + 1);
    Tally tally = {scope, grouping, {range, .cancellable = output->cancellable}, totals};
    gboolean has_cycles = FALSE;

    for (guint i = 0; i < scope->threads->len; i++) {
        WeftCallingThread thread = g_array_index(scope->threads, WeftCallingThread, i);

        add_thread(&tally, thread);
        has_cycles |= thread.record->cycles != WEFT_ATTRIBUTE_ROOT;
    }

    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns) - !has_cycles);

    for (guint i = 0; i <= functions->len; i++) {
        if (totals[i].n_calls > 0 || totals[i].total_ns > 0)
            append_row(table, scope, i < functions->len ? functions->pdata[i] : NULL, &totals[i]);
    }
    weft_table_sort(table, TOTAL_COLUMN, TRUE);
    return table;
}

static WeftTable *
build_functions(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return build_table(output, experiment, range, ALL_BY_FUNCTION);
}

static WeftTable *
build_callers(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return build_table(output, experiment, range, OWN_BY_CALLER);
}

static WeftTable *
build_callees(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    return build_table(output, experiment, range, CALLEES_BY_FUNCTION);
}

const WeftOutput weft_functions_output = {
    .id = "functions",
    .title = N_("Functions"),
    .description = N_("How often each function was called, and how long it took"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_stack_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_functions,
    .family = "functions",
    .facet = N_("All"),
    .parameters = WEFT_PARAMETERS(&weft_thread_parameter),
    .check_settings = weft_call_scope_check_output,
};

const WeftOutput weft_callers_output = {
    .id = "callers",
    .title = N_("Callers"),
    .description = N_("The calls of one function, by who made them"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_stack_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_callers,
    .family = "functions",
    .facet = N_("Callers"),
    .parameters = WEFT_PARAMETERS(&weft_needed_function_parameter, &weft_thread_parameter),
    .prompt = N_("Choose a function under All, or in the flame graph"),
    .check_settings = weft_call_scope_check_output,
};

const WeftOutput weft_callees_output = {
    .id = "callees",
    .title = N_("Callees"),
    .description = N_("The calls that one function made"),
    .kind = WEFT_OUTPUT_TABLE,
    .analyses = WEFT_ANALYSES(&weft_stack_analysis),
    .helpers = WEFT_ANALYSES(&weft_kernel_analysis),
    .build_table = build_callees,
    .family = "functions",
    .facet = N_("Callees"),
    .parameters = WEFT_PARAMETERS(&weft_needed_function_parameter, &weft_thread_parameter),
    .prompt = N_("Choose a function under All, or in the flame graph"),
    .check_settings = weft_call_scope_check_output,
};
