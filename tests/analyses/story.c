#include "story.h"

#include "kernel/kernel-analysis.h"
#include "run-analysis.h"

void
add_switch(WeftHandTrace *trace, gint64 time_ns, int cpu, int prev_tid, int prev_state, int next_tid)
{
    weft_hand_trace_add(trace, time_ns, cpu, "sched_switch",
                        "prev_comm=t%d prev_tid=%d prev_prio=20 prev_state=%d next_comm=t%d next_tid=%d next_prio=20",
                        prev_tid, prev_tid, prev_state, next_tid, next_tid);
}

void
add_about(WeftHandTrace *trace, gint64 time_ns, int cpu, const char *name, int tid)
{
    weft_hand_trace_add(trace, time_ns, cpu, name, "comm=t%d tid=%d prio=20 target_cpu=%d", tid, tid, cpu);
}

void
add_fork(WeftHandTrace *trace, gint64 time_ns, int cpu, int parent_tid, int child_tid, int child_pid)
{
    weft_hand_trace_add(trace, time_ns, cpu, "sched_process_fork",
                        "parent_comm=t%d parent_tid=%d parent_pid=%d child_comm=t%d child_tid=%d child_pid=%d",
                        parent_tid, parent_tid, parent_tid, parent_tid, child_tid, child_pid);
}

WeftResults *
finish_story(WeftHandTrace *trace, gint64 end_ns)
{
    weft_hand_trace_add(trace, end_ns, 0, "end", NULL);

    g_autoptr(WeftStore) store = weft_hand_trace_finish(trace);

    return weft_run_analysis(&weft_kernel_analysis, store);
}

char *
describe_history(const WeftResults *results, const char *path)
{
    const WeftHistory *history = weft_results_get_history(results);
    WeftAttribute attribute = weft_history_find_path(history, path);
    GString *text = g_string_new(NULL);
    WeftIntervalIter iter;
    WeftInterval interval;

    if (attribute == WEFT_ATTRIBUTE_ROOT)
        return g_string_free(text, FALSE);
    weft_interval_iter_init(&iter, history, attribute, (WeftRange){G_MININT64, G_MAXINT64});
    while (weft_interval_iter_next(&iter, &interval)) {
        g_string_append_printf(text, "%" G_GINT64_FORMAT " ", interval.range.start_ns);
        weft_history_append_value(history, attribute, interval.value, text);
        g_string_append(text, ", ");
    }
    g_string_append_printf(text, "%" G_GINT64_FORMAT, weft_history_get_extent(history, attribute).end_ns);
    return g_string_free(text, FALSE);
}

WeftThreadNumber
find_thread(const WeftResults *results, int tid)
{
    WeftKernelResults kernel = weft_kernel_results_of(results);
    WeftThreadNumber thread = kernel.end_thread - 1;

    while (thread != WEFT_NOBODY && kernel.threads[thread].tid != tid)
        thread--;
    assert_int_not_equal(thread, WEFT_NOBODY);
    return thread;
}

const WeftLink *
find_wake_up(const WeftResults *results, int tid)
{
    WeftLinkQuery query = {WEFT_LINK_TO, find_thread(results, tid), WEFT_LINK_WAKE_UP};

    return weft_links_find_last(weft_results_get_links(results), query, (WeftRange){G_MININT64, G_MAXINT64});
}
