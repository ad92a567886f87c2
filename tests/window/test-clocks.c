/* Several hosts in the real window: is it the client, the network or the server? */
#include "probes.h"
#include "samples.h"
#include "synchronization.h"

#define MS WEFT_NS_PER_MS

static const WeftSynchronization *
get_clocks(void)
{
    return weft_experiment_get_synchronization(get_scene()->experiment);
}

static gboolean
is_synchronized(void)
{
    return get_clocks() != NULL && get_clocks()->is_applied;
}

static void
accept_offer(void)
{
    click_on(find_label(find_widget(NULL, "banner"), "Synchronize"));
    wait_until(is_synchronized());
    wait_for_load();
}

/* A chart may have the name of a table. */
static gboolean
has_cell(const char *page, guint64 row, const char *column, const char *text)
{
    GtkWidget *table = find_widget(find_widget(NULL, "WeftDrawer"), page);
    GtkWidget *grid = table != NULL ? find_widget(table, "WeftGrid") : NULL;
    const WeftGridFrame *frame = grid != NULL ? weft_grid_get_frame(WEFT_GRID(grid)) : NULL;

    return frame != NULL && frame->cells != NULL && frame->cells->len > 0 &&
           g_str_equal(get_cell(frame, row, column), text);
}

static const WeftRow *
get_selected_row(void)
{
    return weft_scene_get_row(get_scene(), get_model()->subject.view, get_model()->subject.row);
}

static void
select_thread(const char *name)
{
    send_input("key ctrl+f");
    type_text(name, "Return");
}

WEFT_TEST(is_it_the_client_the_network_or_the_server)
{
    open_sample("three-tier");
    assert_non_null(find_label(NULL, "86 packets of 159 arrive up to 10.7"));
    select_thread("voter.py");
    accept_offer();
    wait_until(has_cell("clock-sync", 0, "Offset", "3.202 s"));
    assert_true(has_cell("clock-sync", 0, "Drift (ppm)", "66.963"));
    assert_true(has_cell("clock-sync", 0, "Matches", "108"));
    assert_true(has_cell("clock-sync", 0, "Accuracy (±)", "539.558 µs"));
    assert_int_equal(weft_synchronization_sum_up(get_clocks()).n_inversions, 0);
    assert_null(find_widget(NULL, "banner"));
    assert_string_equal(get_focused_tid(), "178");

    click_on(find_label(NULL, "Hulls"));
    wait_until(find_widget(NULL, "clock-sync-hulls") != NULL);

    /* The POST. */
    answer_prompt("ctrl+g", "6.41..7.11");
    send_input("key c");
    wait_until(has_cell("critical-path-summary", 0, "State", "disk"));
    assert_true(has_cell("critical-path-summary", 0, "Host", "db"));
    assert_true(has_cell("critical-path-summary", 0, "Name", "postgres"));
}

/* During the POST, Django sends its COMMIT to the backend, which answers after the disk has. */
WEFT_TEST(packets_join_the_threads_of_two_hosts)
{
    open_sample("three-tier");
    accept_offer();
    answer_prompt("ctrl+g", "6.61..7.02");
    select_thread("168");

    /* Each host has a thread of that number. */
    send_input("key n");
    assert_string_equal(get_selected_row()->name, "postgres");

    const WeftTimeline *timeline = weft_viewpoint_find_timeline(get_viewpoint(), "control-flow");
    gint64 start_ns = get_model()->extent.start_ns;
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new((WeftRange){start_ns + 6620 * MS, start_ns + 7020 * MS}, 100);
    g_autoptr(GArray) arrows = weft_timeline_dup_arrows(timeline, grid, get_model()->focus, 0);
    g_autoptr(GString) told = g_string_new(NULL);

    for (guint i = 0; i < arrows->len; i++) {
        const WeftArrow *arrow = &g_array_index(arrows, WeftArrow, i);

        if (arrow->kind != WEFT_ARROW_PACKET)
            continue;
        assert_in_range(arrow->flight_ns, 1, 20 * MS);
        g_string_append_printf(told, "%s>%s ", weft_timeline_get_row(timeline, arrow->from_row)->note,
                               weft_timeline_get_row(timeline, arrow->to_row)->note);
    }
    assert_string_equal(told->str, "163>168 168>163 ");

    run_command("network throughput");
    run_command("packet latency");
    run_command("connections");
    wait_until(has_cell("network", 1, "Destination", "10.0.2.3:5432"));
}

WEFT_TEST(the_choice_is_kept_and_the_place_follows_its_host)
{
    open_sample("three-tier");
    click_row("resources", "CPU 0", 12 * WEFT_NS_PER_S);

    WeftInterval before = get_model()->subject.interval;
    gint64 selected_ns = get_model()->selection.start_ns;

    accept_offer();
    assert_int_equal(get_selected_row()->host, 0);
    assert_int_equal(get_model()->subject.interval.value, before.value);
    assert_in_range(get_model()->selection.start_ns - selected_ns, 3202 * MS, 3204 * MS);
    run_command("copy as command");

    g_autofree char *command = paste_text();

    assert_non_null(strstr(command, " --set sync=on"));
    open_sample("three-tier");
    assert_true(is_synchronized());

    /* With no window manager, a popover is not where its coordinates say. */
    send_input("key F9");
    assert_non_null(find_label(find_widget(NULL, "sidebar"), "Synchronized by +10.707 s"));
    click_on(find_label(find_widget(NULL, "sidebar"), "Synchronized by +10.707 s"));
    wait_until(find_label(NULL, "Put All on This") != NULL);
    assert_null(find_label(NULL, "Clock shift"));
    g_signal_emit_by_name(gtk_widget_get_ancestor(find_label(NULL, "Put All on This"), GTK_TYPE_BUTTON), "clicked");
    wait_until(get_clocks()->clocks[0].reference == 1);
    wait_for_load();
    run_command("leave each host");
    wait_until(!is_synchronized());
    wait_for_load();
    assert_in_range(get_model()->selection.start_ns, selected_ns - 2, selected_ns + 2);
    assert_null(find_label(NULL, "packets of 159"));
}

WEFT_TEST(a_dismissed_offer_is_not_made_again)
{
    open_sample("three-tier");
    click_on(gtk_widget_get_last_child(find_widget(NULL, "banner")));
    assert_null(find_label(NULL, "packets of 159"));
    open_sample("three-tier");
    assert_null(find_label(NULL, "packets of 159"));
    assert_false(is_synchronized());
    run_command("clocks table");
    wait_until(has_cell("clock-sync", 0, "Method", "none"));
    click_on(find_label(NULL, "Hulls"));
    wait_until(find_widget(NULL, "clock-sync-hulls") != NULL);
}

static void
press_in_banner(const char *label)
{
    click_on(find_label(find_widget(find_widget(NULL, "banner"), "GtkButton"), label));
}

WEFT_TEST(without_shared_packets_two_events_align_the_hosts)
{
    g_autofree char *client = weft_sample_dup_path("three-tier/client");
    g_autofree char *db = weft_sample_dup_path("three-tier/db");

    restart_with((const char *[]){client, db, NULL});
    wait_for_load();
    assert_non_null(find_label(NULL, "no packet is in the traces of two of them"));
    press_in_banner("Align on Two Events");
    press_in_banner("Use This Event");
    assert_non_null(find_label(NULL, "Select an event, or an instant on a row, first"));
    click_row("resources", "CPU 0", 14 * WEFT_NS_PER_S);
    click_cell("events", 0, "Time");
    press_in_banner("Use This Event");

    gint64 fixed_ns = get_model()->selection.start_ns;

    press_in_banner("Align");
    assert_non_null(find_label(NULL, "That is of the same host"));
    click_row("resources", "CPU 1", 5 * WEFT_NS_PER_S);

    gint64 moved_ns = get_model()->selection.start_ns;

    press_in_banner("Align");
    wait_until(weft_experiment_get_trace(get_scene()->experiment, 1)->user_shift_ns != 0);
    wait_for_load();
    assert_int_equal(weft_experiment_get_trace(get_scene()->experiment, 1)->user_shift_ns, fixed_ns - moved_ns);
    assert_null(find_label(NULL, "no packet is in the traces"));
}

WEFT_TEST(which_node_of_the_cluster_is_slow_and_which_failed)
{
    open_sample("storage-cluster");
    accept_offer();
    run_command("examine a storage");
    wait_until(find_label(NULL, "store2 is slow") != NULL);
    wait_for_load();
    assert_non_null(find_label(NULL, "store3 failed at"));
    assert_int_equal(find_row("storage-cluster", "Failed"), find_row("storage-cluster", "store3"));

    click_on(find_widget(NULL, "cluster.define"));
    wait_until(find_other_window() != NULL);
    type_text("arrived", "Return");
    wait_until(find_label(NULL, "there is no “arrived”") != NULL);
}

WEFT_TEST(guests_are_found_and_can_be_corrected)
{
    open_sample("virtual-machines-stock");
    assert_non_null(find_label(NULL, "2 guests are on their own clocks"));
    accept_offer();
    wait_until(find_label(find_widget(NULL, "WeftDrawer"), "Clocks") != NULL);
    click_on(find_label(find_widget(NULL, "WeftDrawer"), "Clocks"));
    wait_until(has_cell("clock-sync", 1, "Method", "hypercalls"));
    assert_int_equal(find_row("virtual-cpus", "vm2"), 3);

    send_input("key F9");
    assert_non_null(find_label(find_widget(NULL, "sidebar"), "runs in host"));
    click_on(find_label(find_widget(NULL, "sidebar"), "Synchronized by -"));
    wait_until(find_label(NULL, "Process 216 of host") != NULL);
    gtk_widget_activate(gtk_widget_get_parent(find_label(NULL, "Process 216 of host")));
    wait_until(get_clocks()->parties[1].is_corrected);
    wait_for_load();
    assert_int_equal(find_row("virtual-cpus", "vm1"), 3);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(is_it_the_client_the_network_or_the_server),
        WINDOW_TEST(packets_join_the_threads_of_two_hosts),
        WINDOW_TEST(the_choice_is_kept_and_the_place_follows_its_host),
        WINDOW_TEST(a_dismissed_offer_is_not_made_again),
        WINDOW_TEST(without_shared_packets_two_events_align_the_hosts),
        WINDOW_TEST(which_node_of_the_cluster_is_slow_and_which_failed),
        WINDOW_TEST(guests_are_found_and_can_be_corrected),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
