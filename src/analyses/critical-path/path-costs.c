/* Each nanosecond of a path, charged to one thing: what was waited for, else the system call that ran, else the
 * innermost function, else the thread. None of these is a number that changes from run to run. */
#include "path-inquiry.h"
#include "path-outputs.h"
#include "stacks/call-walk.h"

#include <glib/gi18n.h>

#define TIME_COLUMN 2

static const WeftTableColumn columns[] = {
    {"kind", N_("Kind"), WEFT_COLUMN_TEXT},
    {"name", N_("Name"), WEFT_COLUMN_TEXT},
    [TIME_COLUMN] = {"duration_ns", N_("Time"), WEFT_COLUMN_DURATION},
    {"share", N_("Share"), WEFT_COLUMN_SHARE},
    {"count", N_("Steps"), WEFT_COLUMN_COUNT},
    {"max_ns", N_("Longest"), WEFT_COLUMN_DURATION},
};

typedef enum {
    WAIT,
    SYSTEM_CALL,
    FUNCTION,
    THREAD,
    N_KINDS,
} Kind;

static const char *const kind_ids[N_KINDS] = {"wait", "syscall", "function", "thread"};

typedef struct {
    Kind kind;
    const char *name;
    gint64 total_ns;
    gint64 count;
    gint64 max_ns;
    WeftPathStep longest;
} Cost;

typedef struct {
    WeftPathInquiry *inquiry;
    GHashTable *callers; /* arrays of WeftCallingThread, by the thread's id */
    GHashTable *known[N_KINDS];
    GPtrArray *costs;
} Tally;

/* @length_ns of @range, in the time of @step. */
static void
charge(Tally *self, Cost key, WeftPathStep step, WeftRange range, gint64 length_ns)
{
    if (length_ns <= 0)
        return;

    Cost *cost = g_hash_table_lookup(self->known[key.kind], key.name);

    if (cost == NULL) {
        cost = g_memdup2(&key, sizeof key);
        g_hash_table_insert(self->known[key.kind], (char *)key.name, cost);
        g_ptr_array_add(self->costs, cost);
    }
    cost->total_ns += length_ns;
    cost->count++;
    if (length_ns > cost->max_ns) {
        cost->max_ns = length_ns;
        cost->longest = step;
        cost->longest.range = weft_range_intersect(range, step.range);
    }
}

/* These two return the time that they charged. */
static gint64
charge_system_calls(Tally *self, const WeftPathStep *step)
{
    const WeftKernelResults *kernel =
        weft_kernel_results_find_thread(weft_path_walk_get_hosts(self->inquiry->walk), step->thread);
    gint64 sum_ns = 0;
    WeftIntervalIter iter;

    if (kernel == NULL)
        return 0;
    weft_interval_iter_init(&iter, kernel->history,
                            kernel->threads[weft_thread_id_get_number(step->thread)].folder + WEFT_THREAD_STATE,
                            step->range);
    for (WeftInterval state; weft_interval_iter_next(&iter, &state);) {
        gint64 length_ns = weft_range_length(weft_range_intersect(state.range, step->range));

        if (weft_state_of(state.value) != WEFT_STATE_SYSCALL)
            continue;
        charge(self, (Cost){SYSTEM_CALL, weft_strings_get(kernel->strings, weft_detail_of(state.value))}, *step,
               state.range, length_ns);
        sum_ns += length_ns;
    }
    return sum_ns;
}

static gint64
charge_functions(Tally *self, const WeftPathStep *step, WeftCallingThread caller)
{
    g_autoptr(WeftCallWalk) walk =
        weft_call_walk_new(caller, (WeftWalkSetup){step->range, FALSE, self->inquiry->cancellable});
    const WeftCall *call = NULL;
    gint64 sum_ns = 0;

    for (WeftWalkStep turn; (turn = weft_call_walk_next(walk, &call)) != WEFT_WALK_END;) {
        gint64 length_ns = turn == WEFT_WALK_LEAVE ? call->own.wall_ns - call->own.system_ns : 0;

        charge(self, (Cost){FUNCTION, call->function->name}, *step, call->range, length_ns);
        sum_ns += length_ns;
    }
    return sum_ns;
}

static void
charge_step(Tally *self, const WeftPathStep *step)
{
    gint64 length_ns = weft_range_length(step->range);

    if (step->state != WEFT_PATH_RUNNING) {
        charge(self, (Cost){WAIT, weft_path_states[step->state].id}, *step, step->range, length_ns);
        return;
    }

    WeftTableCell name = weft_path_inquiry_name_thread(self->inquiry, step->thread, step->range.end_ns - 1).name;
    const GArray *callers = g_hash_table_lookup(self->callers, GSIZE_TO_POINTER(step->thread));

    length_ns -= charge_system_calls(self, step);

    /* Of two recordings of the same calls, the first will do. */
    for (guint i = 0; callers != NULL && i < callers->len && length_ns > 0; i++) {
        gint64 charged_ns = charge_functions(self, step, g_array_index(callers, WeftCallingThread, i));

        length_ns -= charged_ns;
        if (charged_ns > 0)
            break;
    }
    charge(self, (Cost){THREAD, name.is_null ? "" : name.text}, *step, step->range, length_ns);
}

/* A thread that runs exec has several records. */
static void
add_caller(Tally *self, WeftCallingThread caller)
{
    if (caller.record->roles != 0 ||
        weft_stack_part_get_kernel_state(caller.part, caller.record) == WEFT_ATTRIBUTE_ROOT)
        return;

    gpointer id = GSIZE_TO_POINTER(weft_thread_id_make(caller.part->kernel, caller.record->kernel_thread));

    if (!g_hash_table_contains(self->callers, id))
        g_hash_table_insert(self->callers, id, g_array_new(FALSE, FALSE, sizeof caller));
    g_array_append_val(g_hash_table_lookup(self->callers, id), caller);
}

static void
append_cost(WeftTable *table, const WeftPathInquiry *inquiry, const Cost *cost)
{
    const WeftTableCell cells[G_N_ELEMENTS(columns)] = {
        weft_table_text(kind_ids[cost->kind]),
        weft_table_text_if_any(cost->name),
        weft_table_integer(cost->total_ns),
        weft_table_real((double)cost->total_ns / (double)weft_range_length(inquiry->range)),
        weft_table_integer(cost->count),
        weft_table_integer(cost->max_ns),
    };

    weft_table_append(table, cells);
    weft_table_set_lead(table, weft_path_step_get_lead(&cost->longest));
}

WeftTable *
weft_path_build_costs(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    g_autoptr(WeftPathInquiry) inquiry = weft_path_inquiry_new(output, experiment, range);
    g_autoptr(WeftStackSet) stacks = weft_stack_set_new(experiment);
    g_autoptr(GHashTable) callers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) costs = g_ptr_array_new_with_free_func(g_free);
    Tally tally = {inquiry, callers, .costs = costs};
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (Kind kind = 0; kind < N_KINDS; kind++)
        tally.known[kind] = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < stacks->parts->len; i++) {
        const WeftStackPart *part = &g_array_index(stacks->parts, WeftStackPart, i);

        for (guint k = 0; k < part->stacks.n_threads; k++)
            add_caller(&tally, (WeftCallingThread){part, &part->stacks.threads[k]});
    }
    for (WeftPathStep step; weft_path_inquiry_next(inquiry, &step);)
        charge_step(&tally, &step);
    for (guint i = 0; i < costs->len; i++)
        append_cost(table, inquiry, costs->pdata[i]);
    for (Kind kind = 0; kind < N_KINDS; kind++)
        g_hash_table_unref(tally.known[kind]);
    weft_table_sort(table, TIME_COLUMN, TRUE);
    return table;
}
