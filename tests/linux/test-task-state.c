#include "hand-trace.h"
#include "task-state.h"
#include "testing.h"

#define LTTNG(major, minor, patch) "tracer_major=" #major " tracer_minor=" #minor " tracer_patchlevel=" #patch

WEFT_TEST(each_encoding_reads_its_own_values)
{
    static const struct {
        WeftStateEncoding encoding;
        gint64 marker, sleeping, uninterruptible, idle, stopped, dead;
    } cases[] = {
        {WEFT_ENCODING_REPORTED, 256, 1, 2, 128, 64, 32},     {WEFT_ENCODING_RAW_NEW, 4096, 1, 258, 1026, 64, 128},
        {WEFT_ENCODING_RAW_OLD, 1024, 1, 130, 1026, 512, 64}, {WEFT_ENCODING_RAW_OLD, 2048, 1, 2, 1026, 136, 64},
        {WEFT_ENCODING_RAW_OLDEST, 512, 1, 130, 1026, 4, 64}, {WEFT_ENCODING_INDEX, 4096, 1, 2, 8, 7, 6},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        WeftStateEncoding encoding = cases[i].encoding;

        assert_int_equal(weft_task_state_decode(encoding, 0), WEFT_TASK_RUNNABLE);
        assert_int_equal(weft_task_state_decode(encoding, cases[i].marker), WEFT_TASK_RUNNABLE);
        assert_int_equal(weft_task_state_decode(encoding, cases[i].sleeping), WEFT_TASK_SLEEPING);
        assert_int_equal(weft_task_state_decode(encoding, cases[i].uninterruptible), WEFT_TASK_UNINTERRUPTIBLE);
        assert_int_equal(weft_task_state_decode(encoding, cases[i].idle), WEFT_TASK_IDLE);
        assert_int_equal(weft_task_state_decode(encoding, cases[i].stopped), WEFT_TASK_STOPPED);
        assert_int_equal(weft_task_state_decode(encoding, cases[i].dead), WEFT_TASK_DEAD);
        assert_int_equal(weft_task_state_decode(encoding, -1), WEFT_TASK_UNRECOGNIZED);
    }
    assert_int_equal(weft_task_state_decode(WEFT_ENCODING_RAW_OLD, 256), WEFT_TASK_RUNNABLE);
    assert_int_equal(weft_task_state_decode(WEFT_ENCODING_SHIFTED, 1), WEFT_TASK_RUNNABLE);
    assert_int_equal(weft_task_state_decode(WEFT_ENCODING_SHIFTED, 4), WEFT_TASK_UNINTERRUPTIBLE);
}

/* @key is "tid" for LTTng's spelling and "pid" for the kernel's. A negative @dead leaves the exit out. */
static WeftStateEncoding
choose(const char *environment, const char *key, int idle_leaves_with, int dead)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new(environment);

    if (idle_leaves_with >= 0) {
        weft_hand_trace_add(trace, 10, 0, "sched_switch", "prev_%s=0 prev_state=%d next_%s=7", key, idle_leaves_with,
                            key);
    } else {
        weft_hand_trace_add(trace, 10, 0, "sched_switch", "prev_%s=5 prev_state=2 next_%s=7", key, key);
    }
    if (dead >= 0) {
        weft_hand_trace_add(trace, 20, 0, "sched_process_exit", "%s=7", key);
        weft_hand_trace_add(trace, 30, 0, "sched_switch", "prev_%s=7 prev_state=%d next_%s=0", key, dead, key);
    }

    g_autoptr(WeftStore) store = weft_hand_trace_finish(trace);

    return weft_state_encoding_choose(store);
}

WEFT_TEST(versions_choose_where_events_do_not_tell)
{
    assert_int_equal(choose(LTTNG(2, 13, 0) " kernel_release=6.1.0-9", "tid", -1, -1), WEFT_ENCODING_REPORTED);
    assert_int_equal(choose(LTTNG(2, 10, 11) " kernel_release=4.15.0", "tid", -1, -1), WEFT_ENCODING_RAW_NEW);
    assert_int_equal(choose(LTTNG(2, 10, 12) " kernel_release=4.15.0", "tid", -1, -1), WEFT_ENCODING_REPORTED);
    assert_int_equal(choose(LTTNG(2, 13, 0) " kernel_release=4.4.0", "tid", -1, -1), WEFT_ENCODING_RAW_OLD);
    assert_int_equal(choose(LTTNG(2, 1, 0) " kernel_release=3.5.0", "tid", -1, -1), WEFT_ENCODING_RAW_OLDEST);
    assert_int_equal(choose("release=4.14.63", "pid", -1, -1), WEFT_ENCODING_INDEX);
    assert_int_equal(choose("release=4.19.8", "pid", -1, -1), WEFT_ENCODING_SHIFTED);
    assert_int_equal(choose("release=4.19.9", "pid", -1, -1), WEFT_ENCODING_REPORTED);
}

WEFT_TEST(events_choose_where_there_is_no_version)
{
    assert_int_equal(choose("", "pid", 1, -1), WEFT_ENCODING_SHIFTED);
    assert_int_equal(choose("", "pid", 0, 16), WEFT_ENCODING_REPORTED);
    assert_int_equal(choose("", "pid", 0, 64), WEFT_ENCODING_RAW_OLD);
    assert_int_equal(choose("", "tid", 0, 128), WEFT_ENCODING_RAW_NEW);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_encoding_reads_its_own_values),
        cmocka_unit_test(versions_choose_where_events_do_not_tell),
        cmocka_unit_test(events_choose_where_there_is_no_version),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
