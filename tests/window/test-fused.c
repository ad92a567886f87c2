#include "probes.h"
#include "samples.h"

#define OF_VM2 "vm == \"vm2\""
#define OF_SHELL "machine == \"host\" && pid == 136"
#define OF_WATCH "machine == \"vm1\" && pid == 223"

static guint64
count_highlighted(const char *view)
{
    WeftSieve *sieve = weft_viewpoint_get_sieve(get_viewpoint());

    wait_until(!weft_sieve_is_busy(sieve));
    return weft_sifting_count_intervals(weft_sieve_get_sifting(sieve),
                                        weft_viewpoint_find_timeline(get_viewpoint(), view));
}

static gboolean
is_ticked(const char *test)
{
    return gtk_check_button_get_active(GTK_CHECK_BUTTON(find_widget(NULL, test)));
}

/* The folder also has a trace of the host's boot, long before. */
WEFT_TEST(synchronizing_zooms_to_when_the_guests_were_traced)
{
    open_sample("virtual-machines-stock");
    wait_until(find_label(NULL, "Synchronize") != NULL);
    click_on(find_label(NULL, "Synchronize"));
    wait_until(find_widget(NULL, "fused") != NULL);
    wait_for_load();

    const WeftExperiment *experiment = get_scene()->experiment;
    WeftRange guests = {G_MAXINT64, G_MININT64}, visible = get_model()->visible;

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(experiment, i);
        WeftRange range = weft_trace_get_range(trace);

        if (g_str_has_prefix(weft_experiment_get_host(experiment, trace->host)->name, "vm"))
            guests = (WeftRange){MIN(guests.start_ns, range.start_ns), MAX(guests.end_ns, range.end_ns)};
    }
    assert_false(shows_whole_trace());
    assert_true(ABS(visible.start_ns - guests.start_ns) < WEFT_NS_PER_MS);
    assert_true(ABS(visible.end_ns - guests.end_ns) < WEFT_NS_PER_MS);
}

WEFT_TEST(ticks_in_the_hierarchy_highlight_and_follow_the_filter)
{
    g_autofree char *host = weft_sample_dup_path("virtual-machines-stock/host");
    g_autofree char *vm1 = weft_sample_dup_path("virtual-machines-stock/vm1");
    g_autofree char *vm2 = weft_sample_dup_path("virtual-machines-stock/vm2");

    restart_with((const char *[]){host, vm1, vm2, NULL});
    wait_for_load();
    wait_until(find_label(NULL, "Synchronize") != NULL);
    click_on(find_label(NULL, "Synchronize"));
    wait_until(weft_range_length(get_model()->extent) < 10 * WEFT_NS_PER_S);
    wait_for_load();
    if (!weft_viewpoint_get_state(get_viewpoint())->shows_sidebar)
        send_input("key F9");
    wait_until(find_widget(NULL, OF_WATCH) != NULL);
    wait_for_load();
    assert_int_equal(find_row("fused", "CPU 1"), 1);

    /* By its own clock, clock-watch saw 17 gaps beside the host's hog and 18 beside that of VM 2. */
    weft_viewpoint_set_filter(get_viewpoint(), "tid == 223 && state == stolen && dur > 500us && name contains -hog");
    send_input("key shift"); /* The filter bar pushes the sidebar down at the next frame. */
    assert_int_equal(count_highlighted("control-flow"), 17 + 18);

    click_on(find_widget(NULL, OF_WATCH));
    assert_string_equal(weft_viewpoint_get_filter_text(get_viewpoint()), OF_WATCH);
    assert_false(weft_viewpoint_get_state(get_viewpoint())->hides_unmatched);

    guint64 n_of_watch = count_highlighted("fused");

    assert_true(n_of_watch > 0);
    weft_viewpoint_set_filter(get_viewpoint(), OF_WATCH " || " OF_VM2);
    assert_true(is_ticked(OF_VM2));
    assert_true(count_highlighted("fused") > n_of_watch);
    click_on(find_widget(NULL, OF_WATCH));
    assert_string_equal(weft_viewpoint_get_filter_text(get_viewpoint()), OF_VM2);
    assert_true(count_highlighted("fused") > 0);

    assert_null(find_widget(NULL, OF_SHELL));
    click_on(find_label(NULL, "more processes"));
    assert_false(is_ticked(OF_SHELL));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(synchronizing_zooms_to_when_the_guests_were_traced),
        WINDOW_TEST(ticks_in_the_hierarchy_highlight_and_follow_the_filter),
    };

    return cmocka_run_group_tests(tests, start_application, stop_application);
}
