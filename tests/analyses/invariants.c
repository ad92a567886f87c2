#include "invariants.h"

#include "kernel/kernel-results.h"
#include "testing.h"

#define ANY_STATE ((1u << WEFT_MAX_STATES) - 2)

static gint64
sum_states(const WeftHistory *history, WeftAttribute attribute, WeftRange range, guint states)
{
    gint64 totals_ns[WEFT_MAX_STATES];

    weft_history_sum(history, attribute, range, totals_ns);
    return weft_sum_states(totals_ns, states);
}

static void
check_cpu(const WeftKernelResults *kernel, const WeftCpuRecord *cpu, WeftRange range, gint64 *occupied_ns)
{
    WeftIntervalIter iter;
    WeftInterval interval;

    assert_int_equal(sum_states(kernel->history, cpu->state, range, ANY_STATE), weft_range_length(range));
    assert_int_equal(sum_states(kernel->history, cpu->occupant, range, ANY_STATE), weft_range_length(range));
    weft_interval_iter_init(&iter, kernel->history, cpu->occupant, range);
    while (weft_interval_iter_next(&iter, &interval)) {
        if (weft_state_of(interval.value) != WEFT_OCCUPANT_THREAD)
            continue;

        guint64 thread = weft_detail_of(interval.value);
        WeftAttribute state = kernel->threads[thread].folder + WEFT_THREAD_STATE;

        assert_int_equal(sum_states(kernel->history, state, interval.range, WEFT_STATES_ON_CPU),
                         weft_range_length(interval.range));
        occupied_ns[thread] += weft_range_length(interval.range);
    }
}

void
assert_invariants(const WeftResults *results)
{
    WeftKernelResults kernel = weft_kernel_results_of(results);
    WeftRange range = weft_history_get_extent(kernel.history, kernel.cpus[0].state);
    g_autofree gint64 *occupied_ns = g_new0(gint64, kernel.end_thread);

    for (guint i = 0; i < kernel.n_cpus; i++)
        check_cpu(&kernel, &kernel.cpus[i], range, occupied_ns);
    for (WeftThreadNumber thread = 1; thread < kernel.end_thread; thread++) {
        WeftAttribute state = kernel.threads[thread].folder + WEFT_THREAD_STATE;
        WeftRange life = weft_history_get_extent(kernel.history, state);

        assert_int_equal(sum_states(kernel.history, state, range, ANY_STATE), weft_range_length(life));
        assert_int_equal(sum_states(kernel.history, state, range, WEFT_STATES_ON_CPU), occupied_ns[thread]);
    }
}
