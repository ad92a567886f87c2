#include "run-analysis.h"
#include "stacks/stack-analysis.h"
#include "story.h"

static void
add(WeftHandTrace *trace, gint64 time_ns, const char *event, guint address)
{
    g_autofree char *name = g_strconcat("lttng_ust_cyg_profile", event, NULL);

    weft_hand_trace_add(trace, time_ns, 0, name, "context.vtid=7 addr=%uu", address);
}

static WeftResults *
analyse(WeftHandTrace *trace)
{
    g_autoptr(WeftStore) store = weft_hand_trace_finish(trace);

    return weft_run_analysis(&weft_stack_analysis, store);
}

WEFT_TEST(a_stack_whose_exits_name_their_function_outlasts_a_loss)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("domain=ust");

    add(trace, 10, ":func_entry", 1);
    add(trace, 12, ":func_entry", 2);
    add(trace, 15, ":func_exit", 2);
    weft_hand_trace_add_loss(trace, (WeftLoss){{20, 30}, 1});
    add(trace, 35, ":func_exit", 3);
    add(trace, 40, ":func_exit", 1);

    g_autoptr(WeftResults) results = analyse(trace);

    assert_history(results, "7/0", "10 call:0x1, 40 none, 41");
    assert_history(results, "7/1", "12 call:0x2, 15 call:0x3, 35 none, 41");
}

static WeftResults *
analyse_fast_calls(guint lossy_channel)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("domain=ust");

    add(trace, 10, "_fast:func_entry", 1);
    weft_hand_trace_add_loss(trace, (WeftLoss){{20, 30}, 1, .channel = lossy_channel & 1});
    add(trace, 35, "_fast:func_entry", 2);
    add(trace, 37, "_fast:func_exit", 0);
    add(trace, 40, "_fast:func_exit", 0);
    return analyse(trace);
}

WEFT_TEST(a_fast_stack_starts_again_after_a_loss)
{
    g_autoptr(WeftResults) results = analyse_fast_calls(0);

    assert_history(results, "7/0", "10 call:0x1, 20 none, 35 call:0x2, 37 none, 41");
}

WEFT_TEST(a_loss_in_another_channel_does_no_harm)
{
    g_autoptr(WeftResults) results = analyse_fast_calls(1);

    assert_history(results, "7/0", "10 call:0x1, 40 none, 41");
}

WEFT_TEST(a_named_end_whose_begin_was_lost_closes_no_other_slice)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");

    weft_hand_trace_add(trace, 10, 0, "funcgraph_entry", "context.tid=7 func=outer");
    weft_hand_trace_add_loss(trace, (WeftLoss){{20, 30}, 1});
    weft_hand_trace_add(trace, 35, 0, "funcgraph_exit", "context.tid=7 func=inner");
    weft_hand_trace_add(trace, 40, 0, "funcgraph_exit", "context.tid=7 func=outer");

    g_autoptr(WeftResults) results = analyse(trace);

    assert_history(results, "7/0", "10 call:outer, 40 none, 41");
    assert_history(results, "7/1", "10 call:inner, 35 none, 41");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_whose_exits_name_their_function_outlasts_a_loss),
        cmocka_unit_test(a_fast_stack_starts_again_after_a_loss),
        cmocka_unit_test(a_loss_in_another_channel_does_no_harm),
        cmocka_unit_test(a_named_end_whose_begin_was_lost_closes_no_other_slice),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
