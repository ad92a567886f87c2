#include "probes.h"
#include "table-page.h"
#include "units.h"

static const char *
get_filter(void)
{
    return weft_viewpoint_get_filter_text(get_viewpoint());
}

static gboolean
bar_says(const char *text)
{
    return find_label(find_widget(NULL, "WeftFilterBar"), text) != NULL;
}

static const char *
get_current_cell(const char *column)
{
    return get_cell(get_grid("events"), get_grid("events")->current_row, column);
}

static guint
count_table_rows(const char *page)
{
    return weft_table_get_n_rows(weft_table_page_get_table(WEFT_TABLE_PAGE(find_widget(NULL, page))));
}

static gboolean
shows_row(const char *view, const char *name)
{
    return weft_row_list_shows(get_rows(view), find_row(view, name));
}

static void
choose_in_menu(const char *text)
{
    GtkWidget *label = find_label(find_widget(NULL, "GtkPopoverMenu"), text);

    assert_non_null(label);
    g_signal_emit_by_name(gtk_widget_get_ancestor(label, g_type_from_name("GtkModelButton")), "clicked");
    wait_for_load();
}

/* babeltrace2 counts 18 irq_handler_entry events in the sample, the first of them from virtio1-req.0. */
WEFT_TEST(a_filter_is_completed_and_corrected_and_then_dims_or_hides)
{
    open_sample("tour/tour");
    type_filter("nme == 1", "");
    assert_true(bar_says("did you mean “name”?"));

    g_autoptr(PangoAttrIterator) marks =
        pango_attr_list_get_iterator(gtk_entry_get_attributes(GTK_ENTRY(find_widget(NULL, "filter"))));

    assert_int_equal(pango_attr_iterator_get(marks, PANGO_ATTR_UNDERLINE)->end_index, strlen("nme"));
    send_input("key ctrl+a");
    type_text("name == irq_handler_en", "");
    assert_non_null(find_label(find_widget(NULL, "WeftFilterCompleter"), "\"irq_handler_entry\""));
    send_input("key Tab");
    assert_string_equal(get_filter(), "name == \"irq_handler_entry\"");
    assert_true(bar_says("18 events"));

    send_input("key Escape n");

    const WeftGridFrame *events = get_grid("events");

    assert_non_null(strstr(get_current_cell("Fields"), "virtio1-req.0"));
    assert_true(g_array_index(events->faded, gboolean, events->current_row - events->first_row + 1));
    assert_false(g_array_index(events->faded, gboolean, events->current_row - events->first_row));
    assert_true(shows_row("resources", "CPU 1"));

    send_input("key slash Return");
    assert_int_equal(events->current_row, 0);
    assert_string_equal(get_cell(events, 1, "Event"), "irq_handler_entry");
    show_page("Event Counts");
    assert_int_equal(count_table_rows("event-counts"), 1);
    assert_string_equal(get_cell(get_grid("event-counts"), 0, "Count"), "18");
    show_page("CPUs");
    assert_non_null(find_label(find_widget(NULL, "cpus"), "“name” does not apply"));

    send_input("key Escape Escape");
    assert_null(find_widget(NULL, "WeftFilterBar"));
    assert_null(weft_row_list_get_matches(get_rows("resources")));
}

/* The workload had `urgent` (215) take the CPU from `fast` (214) for 3 ms in jobs 60 and 230, 850 ms apart. */
WEFT_TEST(missed_deadlines_are_found_and_lead_to_who_had_the_cpu_and_back)
{
    open_sample("rt-periodic/rt-periodic");
    type_filter("tid == 214 && state == preempted && dur > 2ms", "");
    point_at(find_widget(NULL, "control-flow"), 600, locate_row("control-flow", "216"));
    send_input("key Return");
    assert_true(bar_says("2 in Control Flow"));
    assert_true(shows_row("control-flow", "214"));
    assert_false(shows_row("control-flow", "216"));
    send_input("key n");

    gint64 first_ns = get_model()->selection.start_ns;

    send_input("key n p f");
    assert_in_range(get_model()->selection.start_ns - first_ns, 849 * WEFT_NS_PER_MS, 851 * WEFT_NS_PER_MS);
    assert_in_range(weft_range_length(get_model()->subject.interval.range), 3000 * WEFT_NS_PER_US,
                    3100 * WEFT_NS_PER_US);
    locate_row("pinned control-flow", "214");

    WeftViewModel at_miss = *get_model();

    send_input("key Right shift+u");
    assert_string_equal(get_focused_tid(), "215");
    assert_int_equal(get_model()->selection.start_ns, at_miss.selection.start_ns);
    send_input("key shift+t");
    assert_int_equal(get_model()->subject.view, weft_viewpoint_locate_view(get_viewpoint(), "resources"));
    assert_in_range(get_model()->selection.start_ns - first_ns, 0, 4 * WEFT_NS_PER_MS);

    send_input("key Home alt+Left alt+Left alt+Left alt+Left");
    assert_true(weft_range_equal(get_model()->visible, at_miss.visible));
    assert_true(weft_range_equal(get_model()->subject.interval.range, at_miss.subject.interval.range));
    assert_string_equal(get_focused_tid(), "214");
    send_input("key alt+Right alt+Right");
    assert_string_equal(get_focused_tid(), "215");
}

/* By its own clock, worker-0 (354) spent 167.05 ms waiting for the lock. */
WEFT_TEST(one_filter_narrows_statistics_histogram_and_list_whose_rows_lead_to_the_thread)
{
    open_sample("tour/tour");
    run_command("futex table");
    type_filter("tid == 354", "Return");
    click_on(find_label(find_widget(NULL, "WeftSegmentsPage"), "Statistics"));
    assert_true(g_str_has_prefix(get_cell(get_grid("futex-waits-stats"), 0, "Total"), "167.0"));
    click_on(find_label(find_widget(NULL, "WeftSegmentsPage"), "Histogram"));

    GtkWidget *plot = find_widget(NULL, "futex-waits-histogram");

    drag(plot, 1, gtk_widget_get_width(plot) * 0.8, gtk_widget_get_width(plot) - 2, 40);
    assert_true(g_str_has_prefix(get_filter(), "tid == 354 && dur >= "));
    click_on(find_label(find_widget(NULL, "WeftSegmentsPage"), "List"));

    GtkWidget *list = find_widget(find_widget(NULL, "WeftSegmentsPage"), "futex-waits");
    const WeftGridFrame *grid = weft_grid_get_frame(WEFT_GRID(find_widget(list, "WeftGrid")));

    assert_int_equal(weft_table_get_n_rows(weft_table_page_get_table(WEFT_TABLE_PAGE(list))), 1);
    assert_string_equal(get_cell(grid, 0, "Duration"), "75.287 ms");
    click_at(list, 20, WEFT_GRID_HEADER_HEIGHT + 5);
    assert_string_equal(get_focused_tid(), "354");
    assert_in_range(weft_range_length(get_model()->visible), 75 * WEFT_NS_PER_MS, 150 * WEFT_NS_PER_MS);
}

/* babeltrace2 has the first of nine IRQs 27 at 08:12:45.028548666 UTC, on CPU 2. */
WEFT_TEST(a_glitch_is_gone_to_by_the_clock_and_its_interrupts_stepped_through)
{
    open_sample("tour/tour");
    point_at(find_widget(NULL, "WeftRuler"), 600, 10);
    send_input("click 3");
    choose_in_menu("UTC Time");
    answer_prompt("ctrl+g", "08:12:45.028 548 666");
    assert_string_equal(get_current_cell("Time"), "08:12:45.028 548 666");
    assert_string_equal(get_current_cell("Event"), "irq_handler_entry");

    gint64 glitch_ns = get_model()->selection.start_ns;

    type_filter("irq == 27 && dur > 1us", "Escape");
    assert_true(bar_says("9 in Resources"));
    send_input("key n");
    assert_int_equal(get_model()->subject.interval.range.start_ns, glitch_ns);
    assert_int_equal(weft_range_length(get_model()->subject.interval.range), 2078);
    send_input("key e e");
    assert_string_equal(get_current_cell("CPU"), "2");
    assert_true(get_model()->selection.start_ns > glitch_ns);
    send_input("key shift+e");
    assert_string_equal(get_current_cell("Event"), "irq_handler_entry");

    answer_prompt("ctrl+g", "1.5..1750ms");
    assert_int_equal(get_model()->selection.start_ns - get_model()->extent.start_ns, 1500 * WEFT_NS_PER_MS);
    assert_int_equal(weft_range_length(get_model()->selection), 250 * WEFT_NS_PER_MS);
}

WEFT_TEST(cells_become_a_filter_that_is_kept_and_events_sort_by_any_column)
{
    open_sample("tour/tour");
    send_input("key ctrl+f");
    type_text("sched_process_exec", "Return");
    assert_string_equal(get_current_cell("Event"), "sched_process_exec");

    const WeftGridFrame *events = get_grid("events");
    g_autofree char *cpu = g_strdup(get_current_cell("CPU"));
    g_autofree char *filter = g_strdup_printf("sched_process_exec && !(cpu == %s)", cpu);

    point_at_cell("events", (int)(events->current_row - events->first_row), "CPU");
    send_input("click 3");
    choose_in_menu("Leave Out cpu");
    assert_string_equal(get_filter(), filter);
    send_input("key Escape");
    click_cell("events", -1, "Fields");
    for (guint64 row = events->first_row; row < events->first_row + 3; row++) {
        assert_string_not_equal(get_cell(events, row, "CPU"), cpu);
        assert_true(g_str_has_prefix(get_cell(events, row + 1, "Fields"), "filename="));
        assert_true(strverscmp(get_cell(events, row, "Fields"), get_cell(events, row + 1, "Fields")) < 0);
    }
    click_cell("events", 2, "Event");
    assert_int_equal(events->current_row, 2);
    assert_true(details_say("sched_process_exec"));

    answer_prompt("ctrl+k", "execs");
    run_command("clear filter");
    assert_string_equal(get_filter(), "");
    answer_prompt("ctrl+k", "ex");
    assert_string_equal(get_filter(), filter);
}

WEFT_TEST(rows_are_sorted_hidden_and_folded_and_come_back_when_sought)
{
    open_sample("tour/tour");
    assert_true(weft_row_list_locate(get_rows("control-flow"), find_row("control-flow", "pulse")) <
                weft_row_list_locate(get_rows("control-flow"), find_row("control-flow", "350")));
    run_command("busiest");
    assert_true(weft_row_list_locate(get_rows("control-flow"), find_row("control-flow", "pulse")) >
                weft_row_list_locate(get_rows("control-flow"), find_row("control-flow", "350")));

    send_input("key ctrl+f");
    type_text("350", "Return Delete");
    assert_false(shows_row("control-flow", "350"));
    assert_false(shows_row("control-flow", "worker-0"));
    click_on(find_label(NULL, "Show 1 Hidden Row"));
    assert_true(shows_row("control-flow", "worker-0"));
    send_input("key n Delete ctrl+f");
    type_text("worker-0", "Return");
    locate_row("control-flow", "worker-0");

    run_command("fold all");
    assert_false(shows_row("control-flow", "350"));
    assert_true(weft_viewpoint_get_row_choices(get_viewpoint(), "control-flow")->toggled->len > 0);

    if (find_widget(NULL, "cpu-frequency") != NULL)
        click_on(find_label(find_widget(NULL, "WeftSectionStack"), "CPU Frequency"));
    assert_null(find_widget(NULL, "cpu-frequency"));
    type_filter("row == busy", "Escape n");
    assert_non_null(find_widget(NULL, "cpu-frequency"));
}

WEFT_TEST(threads_are_grouped_and_filtered_by_container)
{
    open_sample("containers/containers");
    run_command("containers view");
    wait_until(weft_viewpoint_find_timeline(get_viewpoint(), "containers") != NULL);
    wait_for_load();
    assert_int_equal(find_row("containers", "275 → 1"), find_row("containers", "bash-275") + 1);

    click_row("containers", "286 → 10", 400 * WEFT_NS_PER_MS);
    wait_until(details_say("bash-275") && details_say("4026532227"));

    run_command("containers table");
    wait_for_load();
    type_filter("container == \"beta*\"", "Return");
    wait_until(find_widget(find_widget(NULL, "WeftDrawer"), "containers") != NULL);

    GtkWidget *page = find_widget(find_widget(NULL, "WeftDrawer"), "containers");

    wait_until(g_str_equal(get_cell(weft_grid_get_frame(WEFT_GRID(find_widget(page, "WeftGrid"))), 0, "Container"),
                           "beta-294"));

    /* The file analysis only fills a few of the table's columns, so its warning is left to the summary. */
    gtk_widget_activate_action(page, "workbench.show-summary", NULL);
    wait_until(says("summary", "no close calls"));
    assert_false(says("banner", "no close calls"));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_filter_is_completed_and_corrected_and_then_dims_or_hides),
        WINDOW_TEST(missed_deadlines_are_found_and_lead_to_who_had_the_cpu_and_back),
        WINDOW_TEST(one_filter_narrows_statistics_histogram_and_list_whose_rows_lead_to_the_thread),
        WINDOW_TEST(a_glitch_is_gone_to_by_the_clock_and_its_interrupts_stepped_through),
        WINDOW_TEST(cells_become_a_filter_that_is_kept_and_events_sort_by_any_column),
        WINDOW_TEST(rows_are_sorted_hidden_and_folded_and_come_back_when_sought),
        WINDOW_TEST(threads_are_grouped_and_filtered_by_container),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
