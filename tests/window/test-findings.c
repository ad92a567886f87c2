#include "probes.h"
#include "units.h"

static GtkWidget *
find_finding(const char *text)
{
    GtkWidget *page = find_widget(NULL, "findings");

    return page != NULL ? find_label(page, text) : NULL;
}

static void
open_with_findings(const char *name)
{
    look_for_findings(TRUE);
    open_sample(name);
}

WEFT_TEST(findings_come_to_the_front_and_each_leads_to_its_evidence)
{
    open_with_findings("rt-periodic/rt-periodic");
    wait_until(find_finding("Try: Let the lock lend") != NULL);
    assert_true(shows_whole_trace());

    click_on(find_finding("Priority inversion"));
    wait_until(find_widget(NULL, "critical-path") != NULL);
    assert_string_equal(get_focused_tid(), "214");
    assert_int_equal(weft_range_length(get_model()->selection) / WEFT_NS_PER_US, 7026);
    assert_int_not_equal(find_row("critical-path", "low:0"), WEFT_NO_ROW);

    send_input("key Down Down Down Return");
    wait_until(find_widget(NULL, "priorities") != NULL);
    assert_null(find_widget(NULL, "critical-path"));
    assert_string_equal(get_focused_tid(), "208");

    send_input("key Tab Return");
    wait_until(find_widget(NULL, "jobs") != NULL && g_str_equal(get_cell(get_grid("jobs"), 0, "Name"), "control"));
    assert_string_equal(get_cell(get_grid("jobs"), 1, "Job"), "37");

    /* Only the table is filtered. */
    assert_non_null(find_label(find_widget(NULL, "jobs"), "Only the rows where cause == "));
    assert_string_equal(weft_viewpoint_get_filter_text(get_viewpoint()), "");
    click_on(find_label(find_widget(NULL, "jobs"), "Show All"));
    wait_until(!g_str_equal(get_cell(get_grid("jobs"), 1, "Job"), "37"));

    send_input("key i");
    send_input("key Up Return");
    assert_string_equal(get_focused_tid(), "214");
}

WEFT_TEST(a_long_path_opens_on_the_row_that_holds_most_of_it)
{
    open_with_findings("startup/startup");
    wait_until(find_finding("Fixed sleep") != NULL);
    click_on(find_finding("Fixed sleep"));
    wait_until(find_widget(NULL, "critical-path") != NULL && get_rows("critical-path") != NULL);
    assert_true(locate_row("critical-path", "263") > 0);
}

WEFT_TEST(a_quiet_trace_stays_on_its_events)
{
    open_with_findings("ailments/healthy");
    assert_non_null(find_widget(NULL, "events"));
    send_input("key i");
    wait_until(find_finding("Nothing stands out") != NULL);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(findings_come_to_the_front_and_each_leads_to_its_evidence),
        WINDOW_TEST(a_long_path_opens_on_the_row_that_holds_most_of_it),
        WINDOW_TEST(a_quiet_trace_stays_on_its_events),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
