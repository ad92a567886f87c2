#include "placement.h"

#include "interval-batch.h"
#include "kernel-facts.h"
#include "order.h"

/* Each of these keeps an answer to a few milliseconds. */
#define MAX_RIVAL_STEPS 8192
#define MAX_SCANNED_STATES 400000
#define MAX_IDLE_SUMS 16384

#define BATCH_SIZE 64

gint64
weft_kernel_find_placement(const WeftKernelResults *kernel, WeftThreadNumber thread)
{
    WeftAttribute folder = kernel->threads[thread].folder;
    WeftRange first =
        weft_kernel_get_stay(kernel, thread, weft_history_get_extent(kernel->history, folder + WEFT_THREAD_CPU)).range;
    WeftInterval state;

    if (!weft_history_get_at(kernel->history, folder + WEFT_THREAD_STATE, first.start_ns, &state) ||
        weft_state_of(state.value) != WEFT_THREAD_WAITING || first.end_ns > state.range.end_ns)
        return first.start_ns;

    const WeftLink *cause = weft_kernel_find_wait_cause(kernel, thread, state);

    return cause != NULL && cause->kind == WEFT_LINK_FORK ? first.end_ns : first.start_ns;
}

guint64
weft_kernel_count_migrations(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range)
{
    /* One at the very start counts, so that the counts of neighbouring ranges add up. */
    WeftRange reach = {MAX(MAX(range.start_ns, G_MININT64 + 1) - 1, weft_kernel_find_placement(kernel, thread)),
                       range.end_ns};

    if (weft_range_is_empty(reach))
        return 0;

    guint64 n_stays = weft_history_count(kernel->history, kernel->threads[thread].folder + WEFT_THREAD_CPU, reach);

    return MAX(n_stays, 1) - 1;
}

WeftStay
weft_kernel_get_stay(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range)
{
    WeftIntervalIter iter;
    WeftInterval stay;

    weft_interval_iter_init(&iter, kernel->history, kernel->threads[thread].folder + WEFT_THREAD_CPU, range);
    if (!weft_interval_iter_next(&iter, &stay))
        return (WeftStay){range};
    if (stay.range.start_ns > range.start_ns)
        return (WeftStay){{range.start_ns, stay.range.start_ns}};
    return (WeftStay){weft_range_intersect(stay.range, range), weft_kernel_results_find_cpu(kernel, (guint)stay.value)};
}

/* Who has the CPU from the start of @stay until that next changes. */
static WeftRival
find_rival(const WeftKernelResults *kernel, WeftStay stay)
{
    WeftRival rival = {WEFT_RIVAL_UNKNOWN, 0, stay.range.start_ns, weft_range_length(stay.range)};
    WeftInterval state, occupant;

    if (stay.cpu == NULL || !weft_history_get_at(kernel->history, stay.cpu->state, rival.first_ns, &state) ||
        !weft_history_get_at(kernel->history, stay.cpu->occupant, rival.first_ns, &occupant))
        return rival;
    rival.total_ns = MIN(MIN(state.range.end_ns, occupant.range.end_ns), stay.range.end_ns) - rival.first_ns;
    if (weft_state_is_among(state.value, WEFT_STATES_INTERRUPTED)) {
        rival.kind = weft_state_of(state.value) == WEFT_STATE_IRQ ? WEFT_RIVAL_IRQ : WEFT_RIVAL_SOFTIRQ;
        rival.which = (guint32)weft_detail_of(state.value);
    } else if (weft_state_of(occupant.value) == WEFT_OCCUPANT_THREAD) {
        rival.kind = WEFT_RIVAL_THREAD;
        rival.which = (guint32)weft_detail_of(occupant.value);
    } else if (weft_state_of(occupant.value) == WEFT_OCCUPANT_IDLE) {
        rival.kind = WEFT_RIVAL_IDLE;
    }
    return rival;
}

static void
add_rival(GArray *rivals, WeftRival rival)
{
    for (guint i = rivals->len; i-- > 0;) {
        WeftRival *known = &g_array_index(rivals, WeftRival, i);

        if (known->kind == rival.kind && known->which == rival.which) {
            known->total_ns += rival.total_ns;
            return;
        }
    }
    g_array_append_val(rivals, rival);
}

static int
compare_rivals(gconstpointer a, gconstpointer b)
{
    gint64 a_ns = ((const WeftRival *)a)->total_ns, b_ns = ((const WeftRival *)b)->total_ns;

    return WEFT_COMPARE(b_ns, a_ns);
}

GArray *
weft_kernel_dup_rivals(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange wait)
{
    GArray *rivals = g_array_new(FALSE, FALSE, sizeof(WeftRival));

    for (guint step = 0; !weft_range_is_empty(wait); step++) {
        WeftRival rival = step < MAX_RIVAL_STEPS
                              ? find_rival(kernel, weft_kernel_get_stay(kernel, thread, wait))
                              : (WeftRival){WEFT_RIVAL_REST, 0, wait.start_ns, weft_range_length(wait)};

        add_rival(rivals, rival);
        wait.start_ns += rival.total_ns;
    }
    g_array_sort(rivals, compare_rivals);
    return rivals;
}

/* Of WeftInterval; NULL if there are too many states to look through. */
static GArray *
dup_waits(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range)
{
    WeftAttribute states = kernel->threads[thread].folder + WEFT_THREAD_STATE;
    WeftInterval batch[BATCH_SIZE];
    WeftIntervalIter iter;

    if (weft_history_count(kernel->history, states, range) > MAX_SCANNED_STATES)
        return NULL;

    GArray *waits = g_array_new(FALSE, FALSE, sizeof(WeftInterval));

    weft_interval_iter_init(&iter, kernel->history, states, range);
    for (guint count; (count = weft_interval_iter_read(&iter, WEFT_STATES_RUNNABLE, batch, BATCH_SIZE)) > 0;)
        g_array_append_vals(waits, batch, count);
    return waits;
}

static gint64
sum_idle(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, WeftRange range)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    weft_history_sum(kernel->history, cpu->occupant, range, totals_ns);
    return totals_ns[WEFT_OCCUPANT_IDLE];
}

gboolean
weft_kernel_waits_for_idle_cpu(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange wait)
{
    gint64 half_ns = weft_range_length(wait) / 2;
    WeftStay stay = weft_kernel_get_stay(kernel, thread, (WeftRange){wait.start_ns + half_ns, wait.end_ns});

    return stay.cpu != NULL && sum_idle(kernel, stay.cpu, wait) > half_ns;
}

WeftMissedTurns
weft_kernel_find_missed_turns(const WeftKernelResults *kernel, WeftThreadNumber thread, WeftRange range)
{
    g_autoptr(GArray) waits = dup_waits(kernel, thread, range);
    g_autofree gint64 *idle_ns = g_new0(gint64, kernel->n_cpus);
    WeftMissedTurns turns = {NULL};

    if (waits == NULL || (guint64)waits->len * kernel->n_cpus > MAX_IDLE_SUMS)
        return turns;
    for (guint i = 0; i < waits->len; i++) {
        WeftInterval wait = g_array_index(waits, WeftInterval, i);
        WeftRange part = weft_range_intersect(wait.range, range);

        if (weft_kernel_waits_for_idle_cpu(kernel, thread, wait.range)) {
            turns.held_back_ns += weft_state_of(wait.value) == WEFT_THREAD_PREEMPTED ? weft_range_length(part) : 0;
            continue;
        }

        const WeftCpuRecord *own = weft_kernel_get_stay(kernel, thread, part).cpu;

        for (guint k = 0; k < kernel->n_cpus; k++)
            idle_ns[k] += &kernel->cpus[k] != own ? sum_idle(kernel, &kernel->cpus[k], part) : 0;
    }
    for (guint k = 0; k < kernel->n_cpus; k++) {
        if (idle_ns[k] > turns.missed_ns)
            turns = (WeftMissedTurns){&kernel->cpus[k], idle_ns[k], turns.held_back_ns};
    }
    return turns;
}
