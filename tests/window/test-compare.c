#include "flames/flame-view.h"
#include "probes.h"
#include "units.h"
#include "workbench.h"

#define TABLE "compare-table"

static const WeftViewModel *
get_other_model(void)
{
    WeftRunPair *pair = weft_workbench_get_pair(WEFT_WORKBENCH(find_widget(NULL, "WeftWorkbench")));

    return weft_viewpoint_get_model(weft_run_pair_get_viewpoint(pair, WEFT_AFTER));
}

static gboolean
has_cell(guint row, const char *column, const char *text)
{
    return find_widget(NULL, TABLE) != NULL && g_str_equal(get_cell(get_grid(TABLE), row, column), text);
}

static void
expect_one_axis(void)
{
    const WeftViewModel *first = get_model(), *second = get_other_model();

    assert_int_equal(first->visible.start_ns - first->origin_ns, second->visible.start_ns - second->origin_ns);
    assert_int_equal(weft_range_length(first->visible), weft_range_length(second->visible));
}

static void
find_thread(const char *name)
{
    send_input("key ctrl+f");
    type_text(name, "Return");
}

/* The numbers are those of its truth.txt; see tests/data/stories/two-runs.sh. */
WEFT_TEST(why_was_the_second_run_ten_times_faster)
{
    open_sample("two-runs/cold");
    send_input("key ctrl+shift+p");
    type_text("compare with", "Return");
    wait_until(find_label(NULL, "Another Range of This Trace") != NULL);
    type_text("warm", "Return");
    wait_until(find_widget(NULL, TABLE) != NULL);
    find_thread("290");
    click_at(find_widget(find_widget(NULL, "after"), "WeftRuler"), 20, 5);
    find_thread("313");
    click_on(find_widget(NULL, "align-runs"));
    wait_until(has_cell(0, "Name", "disk"));
    assert_non_null(find_label(NULL, "cold · indexer (290)"));
    assert_non_null(find_label(NULL, "warm · indexer (313)"));
    assert_non_null(find_widget(find_widget(NULL, "after"), "critical-path"));

    gint64 length_ns = weft_range_length(get_model()->visible);

    expect_one_axis();
    send_input("key plus");
    assert_int_equal(weft_range_length(get_model()->visible) / WEFT_NS_PER_US, length_ns / 2 / WEFT_NS_PER_US);
    expect_one_axis();

    assert_true(has_cell(0, "After", "0") && has_cell(0, "Change", "-100.0%"));
    click_cell(TABLE, 0, "Name");
    send_input("key Home Return");
    assert_string_equal(get_focused_tid(), "290");
    assert_in_range(weft_range_length(get_model()->subject.interval.range), 5000000, 5112273);
    assert_true(details_say("read") && weft_range_length(get_model()->visible) < 7 * WEFT_NS_PER_MS);
    expect_one_axis();
    send_input("key shift+Return");
    assert_non_null(find_label(NULL, "That run has none of these"));

    WeftRange visible = get_model()->visible;

    open_sample("two-runs/cold");
    wait_until(has_cell(0, "Name", "disk"));
    assert_non_null(find_label(NULL, "cold · indexer (290)"));
    assert_non_null(find_label(NULL, "warm · indexer (313)"));
    assert_true(weft_range_equal(get_model()->visible, visible));
    expect_one_axis();
    click_cell(TABLE, 0, "Name");
    run_command("copy as command");

    g_autofree char *command = paste_text();

    assert_true(g_str_has_prefix(command, "weft compare critical-path-costs /"));
    assert_non_null(strstr(command, " --set before:tid=290 --set after:tid=313 "));

    click_on(find_label(find_widget(NULL, "WeftComparePage"), "Flame Graph"));

    WeftFlameView *flames = WEFT_FLAME_VIEW(find_widget(NULL, "WeftFlameView"));

    wait_until(weft_flame_view_get_graph(flames) != NULL);
    assert_in_range(weft_flame_view_get_graph(flames)->halves[0][WEFT_BEFORE].total, 341853520, 342 * WEFT_NS_PER_MS);
    assert_in_range(weft_flame_view_get_graph(flames)->halves[0][WEFT_AFTER].total, 21632161, 22 * WEFT_NS_PER_MS);
}

WEFT_TEST(two_ranges_are_compared_until_that_is_stopped)
{
    open_sample("two-runs/cold");

    WeftRange whole = get_model()->extent;

    answer_prompt("ctrl+g", "0.1..0.2");
    run_command("compare with another range");
    wait_until(find_widget(NULL, TABLE) != NULL);
    assert_null(find_widget(NULL, "resources"));
    click_at(find_widget(find_widget(NULL, "after"), "WeftRuler"), 20, 5);
    answer_prompt("ctrl+g", "0.2..0.35");
    send_input("key b");
    assert_int_equal(get_other_model()->origin_ns - get_model()->origin_ns, 100 * WEFT_NS_PER_MS);
    expect_one_axis();
    type_filter("comm == indexer", "Return");
    wait_until(has_cell(0, "Name", "indexer") && get_grid(TABLE)->cells->len == get_grid(TABLE)->n_columns);
    assert_true(g_str_has_prefix(get_cell(get_grid(TABLE), 0, "Δ Blocked"), "+46."));

    open_sample("two-runs/cold");
    wait_until(has_cell(0, "Name", "indexer") && get_other_model()->origin_ns != get_model()->origin_ns);
    assert_int_equal(weft_range_length(get_model()->selection), 100 * WEFT_NS_PER_MS);
    assert_int_equal(weft_range_length(get_other_model()->selection), 150 * WEFT_NS_PER_MS);

    show_page("Events");
    assert_null(find_widget(NULL, TABLE));
    open_sample("two-runs/cold");
    wait_until(find_widget(NULL, "after") != NULL && find_label(find_widget(NULL, "WeftDrawer"), "Compare") != NULL &&
               get_other_model()->origin_ns != get_model()->origin_ns);
    assert_null(find_widget(NULL, TABLE));

    click_on(find_widget(NULL, "stop-comparing"));
    assert_null(find_widget(NULL, TABLE));
    assert_non_null(find_widget(NULL, "resources"));
    assert_true(!get_model()->has_origin && weft_range_equal(get_model()->extent, whole));

    open_sample("two-runs/cold");
    assert_null(find_widget(NULL, "after"));

    answer_prompt("ctrl+d", "/no/such/trace");
    wait_until(find_label(find_widget(NULL, "after"), "/no/such/trace") != NULL);
}

WEFT_TEST(a_closed_table_is_found_by_its_description_and_in_the_drawer_s_menu)
{
    open_sample("two-runs/warm");
    run_command("own interrupt");
    wait_until(find_widget(NULL, "irqs") != NULL);
    click_on(find_widget(find_widget(NULL, "WeftDrawer"), "GtkMenuButton"));
    wait_until(find_label(NULL, "More Tables") != NULL);
    send_input("key Escape");
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(why_was_the_second_run_ten_times_faster),
        WINDOW_TEST(two_ranges_are_compared_until_that_is_stopped),
        WINDOW_TEST(a_closed_table_is_found_by_its_description_and_in_the_drawer_s_menu),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
