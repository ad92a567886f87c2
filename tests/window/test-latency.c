#include "probes.h"
#include "units.h"

static gboolean
gist_says(const char *text)
{
    return find_label(NULL, text) != NULL;
}

static gboolean
leads_with(const char *page, const char *column, const char *text)
{
    return find_widget(NULL, page) != NULL && g_str_equal(get_cell(get_grid(page), 0, column), text);
}

static void
show_jobs(void)
{
    open_sample("rt-periodic/rt-periodic");
    send_input("key j");
    wait_until(leads_with("periodic-tasks", "Thread", "fast:0"));
    send_input("key Down Return");
    wait_until(gist_says("1 missed the deadline of 5 ms"));
}

static void
type_deadline(void)
{
    send_input("key shift+j");
    wait_until(find_other_window() != NULL);

    GtkEditable *entry = GTK_EDITABLE(find_widget(find_other_window(), "task-deadline"));

    gtk_editable_set_text(entry, "3");
    wait_until(find_label(find_other_window(), "with a unit") != NULL);
    gtk_editable_set_text(entry, "3ms");
    wait_until(find_label(find_other_window(), "5 missed the deadline of 3 ms") != NULL);
}

WEFT_TEST(the_dialog_tells_the_outcome_while_a_deadline_is_typed)
{
    show_jobs();
    type_deadline();
    wait_until(gtk_menu_button_get_menu_model(GTK_MENU_BUTTON(find_widget(find_other_window(), "task-patterns"))) !=
               NULL);
    assert_non_null(gtk_menu_button_get_menu_model(GTK_MENU_BUTTON(find_widget(find_other_window(), "task-threads"))));
}

WEFT_TEST(the_worst_job_is_found_and_compared)
{
    show_jobs();
    type_deadline();
    gtk_widget_activate_default(find_other_window());
    wait_until(find_other_window() == NULL && gist_says("5 missed the deadline of 3 ms"));

    click_at(find_widget(NULL, "jobs-comparison"), 300, 28);
    assert_string_equal(get_focused_tid(), "214");
    wait_until(details_say("inversion"));
    assert_true(details_say("7.027 ms"));
    assert_in_range(weft_range_length(get_model()->span), 8 * WEFT_NS_PER_MS, 8100 * WEFT_NS_PER_US);

    click_on(find_widget(NULL, "task.priorities"));
    wait_until(weft_viewpoint_find_timeline(get_viewpoint(), "priorities") != NULL);
    wait_for_load();
    assert_true(find_row("priorities", "urgent:0") < find_row("priorities", "fast:0"));
    assert_true(find_row("priorities", "hog:0") < find_row("priorities", "low:0"));
}

WEFT_TEST(a_job_is_set_beside_a_typical_one_and_the_model_is_kept)
{
    show_jobs();
    click_at(find_widget(NULL, "jobs-comparison"), 300, 28);
    send_input("key v");
    wait_until(leads_with("jobs-difference", "By or in", "hog:0"));
    open_sample("rt-periodic/rt-periodic");
    wait_until(gist_says("1 missed the deadline of 5 ms"));
}

static void
mark_event(const char *filter, const char *command)
{
    type_filter(filter, "Return");
    show_page("Events");
    wait_until(leads_with("events", "Event", filter));
    click_cell("events", 0, "Event");
    run_command(command);
    run_command("clear the filter");
}

WEFT_TEST(a_job_starts_and_ends_at_chosen_events)
{
    open_sample("rt-periodic/rt-periodic");
    mark_event("rt:job_begin", "job starts here");
    mark_event("rt:job_end", "job ends here");
    wait_until(gist_says("400 jobs, every 5 ms"));
}

WEFT_TEST(a_drag_in_the_heat_map_picks_calls_for_every_facet)
{
    open_sample("startup/startup");
    run_command("system calls heat map");
    wait_until(find_widget(NULL, "syscalls-heatmap") != NULL);
    wait_for_load();
    drag(find_widget(NULL, "syscalls-heatmap"), 1, 240, 400, 40);
    assert_non_null(strstr(weft_viewpoint_get_filter_text(get_viewpoint()), "start >= "));
}

WEFT_TEST(a_call_shows_its_arguments_and_how_its_time_was_spent)
{
    open_sample("startup/startup");
    run_command("system calls");
    type_filter("name == clock_nanosleep && dur > 2s", "Return");
    wait_until(leads_with("syscalls", "Duration", "2.500 s"));
    click_cell("syscalls", 0, "Name");
    wait_until(details_say("which_clock"));
    assert_true(details_say("rqtp=0x7f"));
    assert_true(details_say("Blocked"));
}

WEFT_TEST(statistics_are_regrouped_by_a_click)
{
    open_sample("startup/startup");
    run_command("system calls statistics");
    wait_until(leads_with("syscalls-stats", "Name", "wait4"));
    click_on(find_widget(NULL, "comm"));
    wait_until(find_label(NULL, "comm") != NULL && get_grid("syscalls-stats")->n_columns > 0 &&
               g_str_equal(get_grid("syscalls-stats")->columns[0].title, "Thread"));
}

WEFT_TEST(a_disk_leads_to_its_queues_and_a_request_to_its_thread)
{
    open_sample("disk-io/disk-io");
    run_command("disks");
    wait_until(leads_with("disks", "Device", "vdb"));
    click_cell("disks", 0, "Device");
    wait_until(weft_viewpoint_find_timeline(get_viewpoint(), "disk-queues") != NULL);
    wait_for_load();
    wait_until(details_say("jbd2/vdb-8 (140)"));
    assert_true(details_say("vdb flush"));
}

WEFT_TEST(a_wait_for_a_disk_leads_to_its_queues)
{
    open_sample("disk-io/disk-io");
    run_command("waits");
    type_filter("kind == disk", "Return");
    wait_until(leads_with("waits", "Which", "vdb"));
    assert_string_equal(get_grid("waits")->columns[get_grid("waits")->sorted_column].title, "Idle");
    click_cell("waits", 0, "Which");
    wait_until(weft_viewpoint_find_timeline(get_viewpoint(), "disk-queues") != NULL);
    wait_for_load();
}

WEFT_TEST(sectors_are_plotted_against_time)
{
    open_sample("disk-io/disk-io");
    run_command("disk throughput");
    run_command("disk requests sectors");
    wait_until(find_widget(NULL, "disk-sectors") != NULL);
    wait_for_load();
    drag(find_widget(NULL, "disk-sectors"), 1, 300, 500, 40);
    assert_true(g_str_has_prefix(weft_viewpoint_get_filter_text(get_viewpoint()), "sector >= "));
}

WEFT_TEST(files_are_listed_by_traffic)
{
    open_sample("disk-io/disk-io");
    run_command("files by process");
    wait_until(leads_with("process-files", "Path", "/dev/vdb"));
}

WEFT_TEST(the_usage_of_files_is_plotted_beside_its_figures)
{
    open_sample("disk-io/disk-io");
    run_command("file usage patterns");
    wait_until(leads_with("file-patterns", "Access", "read-only"));
    run_command("file usage tails");
    wait_until(find_widget(NULL, "file-usage-tails") != NULL);
    wait_for_load();
}

WEFT_TEST(faults_are_added_up_by_process)
{
    open_sample("disk-io/disk-io");
    run_command("page faults processes");
    wait_until(leads_with("page-fault-rates", "Major", "100"));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(the_dialog_tells_the_outcome_while_a_deadline_is_typed),
        WINDOW_TEST(the_worst_job_is_found_and_compared),
        WINDOW_TEST(a_job_is_set_beside_a_typical_one_and_the_model_is_kept),
        WINDOW_TEST(a_job_starts_and_ends_at_chosen_events),
        WINDOW_TEST(a_drag_in_the_heat_map_picks_calls_for_every_facet),
        WINDOW_TEST(a_call_shows_its_arguments_and_how_its_time_was_spent),
        WINDOW_TEST(statistics_are_regrouped_by_a_click),
        WINDOW_TEST(a_disk_leads_to_its_queues_and_a_request_to_its_thread),
        WINDOW_TEST(a_wait_for_a_disk_leads_to_its_queues),
        WINDOW_TEST(sectors_are_plotted_against_time),
        WINDOW_TEST(files_are_listed_by_traffic),
        WINDOW_TEST(the_usage_of_files_is_plotted_beside_its_figures),
        WINDOW_TEST(faults_are_added_up_by_process),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
