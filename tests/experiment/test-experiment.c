#include "errors.h"
#include "event-list.h"
#include "loading.h"

#include <sys/resource.h>

WEFT_TEST(a_session_is_one_host_on_the_kernels_clock)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *path = weft_sample_dup_path("tour/tour");
    g_autoptr(WeftExperiment) experiment = load(path, NULL);

    assert_string_equal(weft_experiment_get_name(experiment), "tour");
    assert_int_equal(weft_experiment_get_n_events(experiment), 48625);
    assert_int_equal(weft_experiment_get_n_hosts(experiment), 1);
    assert_true(weft_experiment_has_wall_clock(experiment));
    assert_int_equal(count_warnings(experiment, ""), 0);
    assert_int_equal(get_trace_named(experiment, "kernel")->shift_ns, 0);

    /* The offsets in the two metadata files end in 838 and 831. */
    assert_int_equal(get_trace_named(experiment, "ust/uid/0/64-bit")->shift_ns, 7);
}

WEFT_TEST(a_user_space_trace_follows_the_kernel_trace_of_its_own_session)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    write_ticks(scratch, "a/kernel", (WeftTickTrace){"box", BOOT_A, TRUE, 1000, 0, 1, 5});
    write_ticks(scratch, "b/kernel", (WeftTickTrace){"box", BOOT_A, TRUE, 2000, 0, 1, 5});
    write_ticks(scratch, "b/app", (WeftTickTrace){"container", BOOT_A, FALSE, 1100, 0, 1, 5});
    write_ticks(scratch, "b/rebooted", (WeftTickTrace){"box", BOOT_B, FALSE, 1100, 0, 1, 5});

    g_autoptr(WeftExperiment) experiment = load(scratch, NULL);
    const WeftTrace *rebooted = get_trace_named(experiment, "rebooted");

    assert_int_equal(weft_trace_get_range(get_trace_named(experiment, "app")).start_ns, 2000);
    assert_int_equal(get_trace_named(experiment, "app")->host, get_trace_named(experiment, "a/kernel")->host);
    assert_int_equal(rebooted->shift_ns, 0);
    assert_int_equal(weft_experiment_get_n_hosts(experiment), 2);
    assert_string_equal(weft_experiment_get_host(experiment, rebooted->host)->name, "box#2");
    assert_false(weft_experiment_has_wall_clock(experiment));
}

WEFT_TEST(lost_events_and_packets_are_warned_of)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *discard_path = weft_sample_dup_path("lossy/discard");
    g_autofree char *overwrite_path = weft_sample_dup_path("lossy/overwrite");
    g_autoptr(WeftExperiment) discard = load(discard_path, NULL);
    g_autoptr(WeftExperiment) overwrite = load(overwrite_path, NULL);
    const GArray *losses = weft_experiment_get_losses(discard);

    assert_int_equal(count_warnings(discard, "kernel: the tracer lost 33,579 events"), 1);
    assert_int_equal(count_warnings(discard, "64-bit: the tracer lost 14,464 events"), 1);
    assert_int_equal(count_warnings(overwrite, "kernel: 30 packets of events are missing"), 1);
    assert_int_equal(losses->len, 10);
    for (guint i = 1; i < losses->len; i++)
        assert_true(g_array_index(losses, WeftLoss, i - 1).range.start_ns <=
                    g_array_index(losses, WeftLoss, i).range.start_ns);
}

WEFT_TEST(an_unreadable_trace_is_a_warning_among_others_and_an_error_alone)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *bad = weft_tick_trace_write(&(WeftTickTrace){.n_ticks = 5}, scratch, "bad");
    g_autofree char *metadata = g_build_filename(bad, "metadata", NULL);
    g_autoptr(GError) error = NULL;

    assert_true(g_file_set_contents(metadata, "/* CTF 1.8 */ trace { major = ", -1, NULL));
    write_ticks(scratch, "good", (WeftTickTrace){.n_ticks = 7});

    g_autoptr(WeftExperiment) experiment = load(scratch, NULL);

    assert_int_equal(weft_experiment_get_n_events(experiment), 7);
    assert_int_equal(count_warnings(experiment, "bad/metadata"), 1);
    assert_null(weft_experiment_load(&(WeftLoadRequest){(const char *[]){bad, NULL}}, NULL, &error));
    g_assert_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT);
    assert_non_null(strstr(error->message, "bad/metadata"));
}

WEFT_TEST(many_traces_need_few_descriptors)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    struct rlimit usual;

    for (guint i = 0; i < 200; i++) {
        g_autofree char *name = g_strdup_printf("host-%u", i);

        write_ticks(scratch, name, (WeftTickTrace){name, .n_ticks = 3});
    }
    getrlimit(RLIMIT_NOFILE, &usual);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, usual.rlim_max}), 0);

    g_autoptr(WeftExperiment) imported = load(scratch, NULL);
    g_autoptr(WeftExperiment) cached = load(scratch, NULL);

    setrlimit(RLIMIT_NOFILE, &usual);
    assert_int_equal(weft_experiment_get_n_hosts(imported), 200);
    assert_int_equal(weft_experiment_get_n_events(cached), 600);
    assert_int_equal(count_warnings(imported, "") + count_warnings(cached, ""), 0);
}

static GArray *
list_events(const WeftExperiment *experiment, guint64 first_row)
{
    g_autoptr(WeftEventList) list = weft_event_list_new(experiment, first_row);
    GArray *events = g_array_new(FALSE, FALSE, sizeof(WeftListedEvent));

    for (WeftListedEvent event; weft_event_list_next(list, &event);)
        g_array_append_val(events, event);
    return events;
}

WEFT_TEST(the_event_list_starts_at_any_row_among_equal_times)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    write_ticks(scratch, "a", (WeftTickTrace){"box", BOOT_A, TRUE, 100, 0, 2, 40});
    write_ticks(scratch, "b", (WeftTickTrace){"box", BOOT_A, FALSE, 5000, 0, 3, 40});
    write_ticks(scratch, "c", (WeftTickTrace){.start_ns = 112, .n_ticks = 20});
    write_ticks(scratch, "d", (WeftTickTrace){.n_ticks = 0});

    g_autoptr(WeftExperiment) experiment = load(scratch, NULL);
    g_autoptr(GArray) all = list_events(experiment, 0);
    const WeftListedEvent *events = (const WeftListedEvent *)all->data;

    assert_int_equal(all->len, 100);
    for (guint row = 1; row < all->len; row++) {
        if (events[row - 1].time_ns == events[row].time_ns)
            assert_true(events[row - 1].trace <= events[row].trace);
        else
            assert_int_equal(weft_event_list_count_before(experiment, events[row].time_ns), row);
    }
    for (guint row = 0; row <= all->len + 1; row++) {
        g_autoptr(GArray) rest = list_events(experiment, row);

        assert_int_equal(rest->len, all->len - MIN(row, all->len));
        for (guint i = 0; i < rest->len; i++) {
            assert_ptr_equal(g_array_index(rest, WeftListedEvent, i).trace, events[row + i].trace);
            assert_int_equal(g_array_index(rest, WeftListedEvent, i).event.row, events[row + i].event.row);
        }
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_is_one_host_on_the_kernels_clock),
        cmocka_unit_test(a_user_space_trace_follows_the_kernel_trace_of_its_own_session),
        cmocka_unit_test(lost_events_and_packets_are_warned_of),
        cmocka_unit_test(an_unreadable_trace_is_a_warning_among_others_and_an_error_alone),
        cmocka_unit_test(many_traces_need_few_descriptors),
        cmocka_unit_test(the_event_list_starts_at_any_row_among_equal_times),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
