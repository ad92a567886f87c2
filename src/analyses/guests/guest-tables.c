#include "guest-outputs.h"
#include "guest-path.h"
#include "order.h"

#include <glib/gi18n.h>

#define N_NAME_COLUMNS 3
#define NAME_COLUMNS                                                                                                   \
    {"host", N_("Host"), WEFT_COLUMN_TEXT}, {"vm", N_("VM"), WEFT_COLUMN_TEXT},                                        \
    {                                                                                                                  \
        "process", N_("Process"), WEFT_COLUMN_TEXT                                                                     \
    }

static void
fill_names(WeftTableCell cells[N_NAME_COLUMNS], const WeftGuestProcess *process)
{
    cells[0] = weft_table_text(process->vm->parent->name);
    cells[1] = weft_table_text(process->vm->name);
    cells[2] = weft_table_text(process->name);
}

static WeftTableCell
name_state(WeftGuestState state)
{
    return weft_table_text(weft_guest_types[WEFT_GUEST_TYPE_STATE].states[state].id);
}

WeftTable *
weft_guest_build_processes(G_GNUC_UNUSED const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        NAME_COLUMNS,
        {"running_ns", N_("Running"), WEFT_COLUMN_DURATION},
        {"hypervisor_ns", N_("Hypervisor"), WEFT_COLUMN_DURATION},
        {"preempted_ns", N_("Preempted"), WEFT_COLUMN_DURATION},
        {"displaced_ns", N_("Displaced"), WEFT_COLUMN_DURATION},
        {"timer_ns", N_("Timer"), WEFT_COLUMN_DURATION},
        {"disk_ns", N_("Disk"), WEFT_COLUMN_DURATION},
        {"network_ns", N_("Network"), WEFT_COLUMN_DURATION},
        {"task_ns", N_("Another task"), WEFT_COLUMN_DURATION},
        {"nested_ns", N_("Nested guest"), WEFT_COLUMN_DURATION},
        {"other_ns", N_("Other"), WEFT_COLUMN_DURATION},
        {"mixed_ns", N_("Running, after a switch"), WEFT_COLUMN_DURATION},
    };
    static const guint states[G_N_ELEMENTS(columns) - N_NAME_COLUMNS] = {
        1 << WEFT_GUEST_RUNNING | 1 << WEFT_GUEST_MIXED,
        1 << WEFT_GUEST_HYPERVISOR | 1 << WEFT_GUEST_BLOCKED,
        1 << WEFT_GUEST_PREEMPTED | 1 << WEFT_GUEST_WAITING,
        1 << WEFT_GUEST_DISPLACED,
        1 << WEFT_GUEST_TIMER,
        1 << WEFT_GUEST_DISK,
        1 << WEFT_GUEST_NETWORK,
        1 << WEFT_GUEST_TASK,
        1 << WEFT_GUEST_NESTED,
        1 << WEFT_GUEST_DEVICE | 1 << WEFT_GUEST_UNKNOWN,
        1 << WEFT_GUEST_MIXED,
    };
    g_autoptr(WeftGuests) guests = weft_guests_new(experiment);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));

    for (guint i = 0; i < guests->processes->len; i++) {
        const WeftGuestProcess *process = g_ptr_array_index(guests->processes, i);
        WeftTableCell cells[G_N_ELEMENTS(columns)];
        gint64 totals_ns[WEFT_MAX_STATES];

        if (!weft_range_overlaps(weft_history_get_extent(process->host->history, process->record->state), range))
            continue;
        weft_history_sum(process->host->history, process->record->state, range, totals_ns);
        fill_names(cells, process);
        for (guint j = 0; j < G_N_ELEMENTS(states); j++)
            cells[N_NAME_COLUMNS + j] = weft_table_integer(weft_sum_states(totals_ns, states[j]));
        weft_table_append(table, cells);
        weft_table_set_lead(table, (WeftLead){WEFT_LEAD_ROW, process->key});
    }
    weft_table_sort(table, N_NAME_COLUMNS, TRUE);
    return table;
}

enum {
    START,
    END,
    NAMES,
    STATE = NAMES + N_NAME_COLUMNS,
    DURATION,
    VECTOR,
    BY_PROCESS,
    BY_TID,
    BY_NAME,
    ASSUMED,
    N_STEP_COLUMNS
};

static const WeftTableColumn step_columns[N_STEP_COLUMNS] = {
    {"start_ns", N_("Start"), WEFT_COLUMN_TIME},
    {"end_ns", N_("End"), WEFT_COLUMN_TIME},
    NAME_COLUMNS,
    {"state", N_("State"), WEFT_COLUMN_TEXT},
    {"duration_ns", N_("Duration"), WEFT_COLUMN_DURATION},
    {"vector", N_("Vector"), WEFT_COLUMN_ID},
    {"by_process", N_("Because of"), WEFT_COLUMN_TEXT},
    {"by_tid", N_("Host thread"), WEFT_COLUMN_ID},
    {"by_name", N_("Its name"), WEFT_COLUMN_TEXT},
    {"assumed", N_("Assumed"), WEFT_COLUMN_FLAG},
};

typedef struct {
    WeftTableSource base;
    WeftGuests *guests;
    GArray *steps;
} Steps;

static WeftTableCell
get_thread_cell(const WeftGuestStep *step, guint column)
{
    const WeftKernelResults *kernel = &step->process->host->kernel;
    WeftThreadNumber thread = weft_guest_step_get_thread(step);

    if (thread == WEFT_NOBODY)
        return weft_table_null();
    return column == BY_TID ? weft_table_integer(kernel->threads[thread].tid)
                            : weft_table_text(weft_kernel_results_get_name_at(kernel, thread, step->range.end_ns - 1));
}

static WeftTableCell
get_cell(WeftTableSource *source, guint32 row, guint column)
{
    const WeftGuestStep *step = &g_array_index(((Steps *)source)->steps, WeftGuestStep, row);
    const WeftGuestProcess *other = weft_guest_step_get_other(step);

    if (column == BY_TID || column == BY_NAME)
        return get_thread_cell(step, column);

    WeftTableCell cells[N_STEP_COLUMNS] = {
        [START] = weft_table_integer(step->range.start_ns),
        [END] = weft_table_integer(step->range.end_ns),
        [STATE] = name_state(step->value.state),
        [DURATION] = weft_table_integer(weft_range_length(step->range)),
        [VECTOR] = step->value.vector != 0 ? weft_table_integer(step->value.vector) : weft_table_null(),
        [BY_PROCESS] = weft_table_text(other != NULL ? other->name : NULL),
        [ASSUMED] = weft_table_integer(step->value.is_assumed),
    };

    fill_names(cells + NAMES, step->process);
    return cells[column];
}

static WeftLead
make_lead(const WeftGuestStep *step)
{
    return (WeftLead){WEFT_LEAD_RANGE, step->process->key, step->range};
}

static WeftLead
get_lead(WeftTableSource *source, guint32 row)
{
    return make_lead(&g_array_index(((Steps *)source)->steps, WeftGuestStep, row));
}

static void
free_steps(WeftTableSource *source)
{
    g_array_unref(((Steps *)source)->steps);
    weft_guests_free(((Steps *)source)->guests);
    g_free(source);
}

/* Takes @guests and @steps. */
static WeftTable *
list_steps(WeftGuests *guests, GArray *steps, guint n_columns)
{
    Steps *self = g_new(Steps, 1);
    GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(guint32), steps->len);

    *self = (Steps){{get_cell, get_lead, free_steps}, guests, steps};
    for (guint32 i = 0; i < steps->len; i++)
        g_array_append_val(rows, i);
    return weft_table_new_for_source(step_columns, n_columns, &self->base, rows);
}

static int
compare_starts(gconstpointer a, gconstpointer b)
{
    gint64 first_ns = ((const WeftGuestStep *)a)->range.start_ns,
           second_ns = ((const WeftGuestStep *)b)->range.start_ns;

    return WEFT_COMPARE(first_ns, second_ns);
}

WeftTable *
weft_guest_build_waits(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftGuests *guests = weft_guests_new(experiment);
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(WeftGuestStep));

    for (guint i = 0; i < guests->processes->len && !g_cancellable_is_cancelled(output->cancellable); i++) {
        const WeftGuestProcess *process = g_ptr_array_index(guests->processes, i);
        WeftIntervalIter iter;
        WeftInterval interval;

        weft_interval_iter_init(&iter, process->host->history, process->record->state, range);
        while (weft_interval_iter_next(&iter, &interval)) {
            WeftGuestStep step = {interval.range, process, weft_guest_value_unpack(interval.value)};

            if ((WEFT_GUEST_STATES_ON_VCPU >> step.value.state & 1) == 0)
                g_array_append_val(steps, step);
        }
    }
    g_array_sort(steps, compare_starts);
    return list_steps(guests, steps, N_STEP_COLUMNS);
}

WeftTable *
weft_guest_build_path(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    WeftGuests *guests = weft_guests_new(experiment);

    return list_steps(guests, weft_guest_path_dup_steps(guests, output, range), ASSUMED);
}

/* The steps of one process in one state. */
typedef struct {
    const WeftGuestStep *longest;
    gint64 total_ns, count;
} Part;

WeftTable *
weft_guest_build_path_summary(const WeftOutput *output, WeftExperiment *experiment, WeftRange range)
{
    static const WeftTableColumn columns[] = {
        NAME_COLUMNS,
        {"state", N_("State"), WEFT_COLUMN_TEXT},
        {"duration_ns", N_("Time"), WEFT_COLUMN_DURATION},
        {"share", N_("Share"), WEFT_COLUMN_SHARE},
        {"count", N_("Steps"), WEFT_COLUMN_COUNT},
        {"max_ns", N_("Longest"), WEFT_COLUMN_DURATION},
        {"by_tid", N_("Host thread"), WEFT_COLUMN_ID},
        {"by_name", N_("Its name"), WEFT_COLUMN_TEXT},
    };
    g_autoptr(WeftGuests) guests = weft_guests_new(experiment);
    g_autoptr(GArray) steps = weft_guest_path_dup_steps(guests, output, range);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    WeftTable *table = weft_table_new(columns, G_N_ELEMENTS(columns));
    gint64 total_ns = 0;

    for (guint i = 0; i < steps->len; i++) {
        const WeftGuestStep *step = &g_array_index(steps, WeftGuestStep, i);
        gpointer key = GSIZE_TO_POINTER(weft_state_value(step->value.state, step->process->key));
        Part *part = g_hash_table_lookup(by_key, key);

        if (part == NULL) {
            g_ptr_array_add(parts, part = g_new0(Part, 1));
            g_hash_table_insert(by_key, key, part);
        }
        if (part->count++ == 0 || weft_range_length(step->range) > weft_range_length(part->longest->range))
            part->longest = step;
        part->total_ns += weft_range_length(step->range);
        total_ns += weft_range_length(step->range);
    }
    for (guint i = 0; i < parts->len; i++) {
        const Part *part = g_ptr_array_index(parts, i);
        WeftTableCell cells[G_N_ELEMENTS(columns)] = {
            [N_NAME_COLUMNS] = name_state(part->longest->value.state),
            weft_table_integer(part->total_ns),
            weft_table_real((double)part->total_ns / (double)total_ns),
            weft_table_integer(part->count),
            weft_table_integer(weft_range_length(part->longest->range)),
            get_thread_cell(part->longest, BY_TID),
            get_thread_cell(part->longest, BY_NAME),
        };

        fill_names(cells, part->longest->process);
        weft_table_append(table, cells);
        weft_table_set_lead(table, make_lead(part->longest));
    }
    weft_table_sort(table, N_NAME_COLUMNS + 1, TRUE);
    return table;
}
