#include "probes.h"
#include "samples.h"
#include "screen-size.h"
#include "units.h"
#include "workspace/arrangement.h"

static void
select_script(void)
{
    open_sample("startup/startup");
    send_input("key ctrl+f");
    type_text("240", "Return");
}

static gboolean
leads_with(const char *column, const char *text)
{
    return find_widget(NULL, "critical-path-summary") != NULL &&
           g_str_equal(get_cell(get_grid("critical-path-summary"), 0, column), text);
}

static const WeftTimeline *
get_overlay(void)
{
    return weft_viewpoint_find_timeline(get_viewpoint(), "control-flow")->overlay;
}

/* The script's `sleep 2.5` is process 263. */
WEFT_TEST(why_did_this_command_take_so_long)
{
    select_script();
    send_input("key f c");
    wait_until(leads_with("Time", "2.500 s"));
    assert_true(leads_with("State", "timer"));
    assert_int_equal(find_row("critical-path", "240"), 0);
    assert_int_equal(find_row("critical-path", "uname"), 1);

    answer_prompt("ctrl+g", "0.5..1");
    wait_until(leads_with("Time", "500.000 ms"));
    send_input("key Escape");
    wait_until(leads_with("Time", "2.500 s"));

    click_cell("critical-path-summary", 0, "Name");
    assert_string_equal(get_focused_tid(), "263");
    assert_in_range(weft_range_length(get_model()->visible), 1726 * WEFT_NS_PER_MS, 2200 * WEFT_NS_PER_MS);
    assert_true(details_say("clock_nanosleep"));
    assert_true(details_say("a timer on CPU"));
}

static gboolean
is_folded(const char *view)
{
    return weft_arrangement_is_folded(weft_viewpoint_get_document(get_viewpoint()), view);
}

WEFT_TEST(on_a_low_screen_the_path_takes_the_room_of_cpu_usage_until_it_is_closed)
{
    select_script();
    assert_false(is_folded("cpu-usage"));
    send_input("key c");
    wait_until(leads_with("Time", "2.500 s"));
    assert_int_equal(is_folded("cpu-usage"), weft_screen_get_size().height == SCREEN_HEIGHT);
    assert_false(is_folded("resources"));

    click_row("critical-path", "263", WEFT_NS_PER_S);
    send_input("key shift+x");
    assert_false(is_folded("cpu-usage"));
}

WEFT_TEST(a_wait_is_explained_in_linked_sentences)
{
    select_script();
    click_row("control-flow", "260", 2 * WEFT_NS_PER_S);
    click_on(find_widget(NULL, "details-explain"));
    wait_until(find_label(NULL, "sleep (263) slept on a timer for 2.500 s") != NULL);
    assert_non_null(find_label(NULL, "startup.sh (260) → startup.sh (262) → sleep (263)"));

    gtk_widget_child_focus(find_label(NULL, "slept on a timer"), GTK_DIR_TAB_FORWARD);
    send_input("key Return");
    assert_string_equal(get_focused_tid(), "263");
}

WEFT_TEST(the_path_lies_over_the_control_flow_and_is_kept)
{
    select_script();
    send_input("key l");
    wait_until(get_overlay() != NULL);
    open_sample("startup/startup");
    assert_non_null(get_overlay());

    click_row("critical-path", "263", WEFT_NS_PER_S);
    run_command("copy as command");

    g_autofree char *command = paste_text();

    assert_true(g_str_has_prefix(command, "weft render critical-path "));
    assert_non_null(strstr(command, " --set tid=240 --set during="));
    send_input("key shift+x");
    wait_until(get_overlay() == NULL);
}

WEFT_TEST(without_a_thread_it_says_what_to_do)
{
    open_sample("startup/startup");
    send_input("key c");
    assert_non_null(find_label(NULL, "Select a thread, or one of its states, first"));
    run_command("critical path view");
    wait_until(find_label(NULL, "and press C") != NULL);

    /* The filter bar learns the columns of every table that can be built. */
    send_input("key slash");
    assert_non_null(find_label(NULL, "Typing dims the rest"));
}

WEFT_TEST(a_process_that_was_inferred_in_a_guest_has_a_path_too)
{
    open_sample("nested-vms/host");
    run_command("guest processes view");
    wait_until(weft_viewpoint_find_timeline(get_viewpoint(), "guest-processes") != NULL);
    click_row("guest-processes", "0x7f56000/0x0", WEFT_NS_PER_S);
    send_input("key c");
    wait_until(find_widget(NULL, "guest-path-summary") != NULL &&
               weft_viewpoint_find_timeline(get_viewpoint(), "guest-path") != NULL);
    assert_int_not_equal(find_row("guest-path", "0x7f56000"), WEFT_NO_ROW);
}

static gboolean
is_beneath(const char *tid, guint distance, const char *name)
{
    const WeftTimeline *timeline = weft_viewpoint_find_timeline(get_viewpoint(), "control-flow");
    g_autoptr(GArray) rows = weft_rows_search(timeline, tid);

    assert_int_equal(rows->len, 1);
    return g_str_equal(weft_timeline_get_row(timeline, g_array_index(rows, guint, 0) + distance)->name, name);
}

WEFT_TEST(a_stack_and_a_path_unfold_beneath_their_thread_and_are_kept)
{
    open_sample("tour");
    send_input("key ctrl+f");
    type_text("355", "Return");
    send_input("key shift+l shift+space");
    wait_until(is_beneath("355", 1, "Call Stack") && is_beneath("355", 14, "Critical Path"));
    open_sample("tour");
    assert_true(is_folded("critical-path") && is_folded("call-stack"));
    assert_true(is_beneath("355", 2, "Depth 1") && is_beneath("355", 15, "worker-1"));

    click_row("control-flow", "Depth 3", 1330 * WEFT_NS_PER_MS);
    assert_true(details_say("render.c:54"));
    run_command("copy as command");

    g_autofree char *command = paste_text();

    assert_non_null(strstr(command, " --unfold-stack 355 --unfold-path --set tid=355 "));
    click_at(find_widget(NULL, "control-flow"), WEFT_NAME_WIDTH - 12, locate_row("control-flow", "355"));
    wait_until(is_beneath("355", 1, "Critical Path"));

    /* The next path goes beneath its own thread, and a reset of the layout takes it away. */
    send_input("key ctrl+f");
    type_text("354", "Return c");
    wait_until(is_beneath("354", 1, "Critical Path"));
    assert_true(is_folded("critical-path"));
    run_command("reset the layout");
    wait_until(!is_beneath("354", 1, "Critical Path"));
    send_input("key shift+l");
    wait_until(is_beneath("354", 1, "Critical Path"));
}

static guint
count_rows_in_play(void)
{
    return weft_row_list_get_length(get_rows("control-flow"));
}

/* The path passes through dozens of threads, but during the long sleep only through a few. */
WEFT_TEST(an_unfolded_path_leaves_out_the_threads_of_other_times)
{
    select_script();
    send_input("key shift+space");
    assert_non_null(find_label(NULL, "no call stacks; Summary says"));
    answer_prompt("ctrl+g", "1.2..1.3");
    send_input("key f Escape ctrl+f");
    type_text("240", "Return");

    guint n_own = count_rows_in_play();

    send_input("key shift+l");
    wait_until(is_beneath("240", 1, "Critical Path") && count_rows_in_play() > n_own);
    assert_in_range(count_rows_in_play(), n_own + 2, n_own + 5);
    assert_true(is_folded("cpu-usage"));
}

WEFT_TEST(a_stack_takes_the_room_of_its_section_until_it_is_folded)
{
    char *path = weft_corpus_dup_path("recorded/python-stack/python-stack");

    if (path == NULL)
        skip();
    open_path(path);
    g_free(path);
    assert_false(is_folded("call-stack"));
    click_at(find_widget(NULL, "control-flow"), WEFT_NAME_WIDTH - 12, locate_row("control-flow", "197"));
    wait_until(is_beneath("197", 2, "Depth 1"));
    assert_true(is_folded("call-stack"));
    send_input("key shift+space");
    wait_until(!is_beneath("197", 1, "Call Stack"));
    assert_false(is_folded("call-stack"));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(why_did_this_command_take_so_long),
        WINDOW_TEST(on_a_low_screen_the_path_takes_the_room_of_cpu_usage_until_it_is_closed),
        WINDOW_TEST(a_wait_is_explained_in_linked_sentences),
        WINDOW_TEST(the_path_lies_over_the_control_flow_and_is_kept),
        WINDOW_TEST(without_a_thread_it_says_what_to_do),
        WINDOW_TEST(a_process_that_was_inferred_in_a_guest_has_a_path_too),
        WINDOW_TEST(a_stack_and_a_path_unfold_beneath_their_thread_and_are_kept),
        WINDOW_TEST(an_unfolded_path_leaves_out_the_threads_of_other_times),
        WINDOW_TEST(a_stack_takes_the_room_of_its_section_until_it_is_folded),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
