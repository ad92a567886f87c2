#include "probes.h"
#include "units.h"

#define ORDER_31 "25103991595275dad0389211baaaba11"
#define ORDER_32 "94d714e05be8386fb9d178b32179a6b2"

static gboolean
leads_with(const char *page, const char *column, const char *text)
{
    return find_widget(NULL, page) != NULL && g_str_equal(get_cell(get_grid(page), 0, column), text);
}

static const WeftRow *
get_subject(void)
{
    return weft_scene_get_row(get_scene(), get_model()->subject.view, get_model()->subject.row);
}

/* Order 32 waits 873 ms for a mutex, which order 31 holds while it computes. */
WEFT_TEST(why_was_this_request_slow)
{
    open_sample("spans");
    show_page("Requests");
    send_input("key slash");
    type_text("lock_ns > 500ms", "Return");
    wait_until(leads_with("requests", "Mostly", "lock"));
    click_cell("requests", 0, "Name");
    wait_until(details_say(ORDER_32));

    click_on(find_widget(NULL, "details-path"));
    wait_until(leads_with("critical-path-spans", "Cause", "lock"));
    assert_true(leads_with("critical-path-spans", "Span", "update-stock"));
    click_cell("critical-path-spans", 0, "Span");
    assert_string_equal(get_focused_tid(), "211");
    assert_true(details_say(ORDER_31));
}

WEFT_TEST(spans_alone_show_their_tree_and_its_path)
{
    open_sample("spans/spans.otlp.json");
    wait_until(leads_with("requests", "Name", "POST /order"));
    click_cell("requests", 0, "Name");
    assert_true(details_say("order.number: 1"));
    send_input("key shift+c");
    wait_until(find_label(NULL, "“POST /order” of frontend took 97.402 ms") != NULL);
    assert_int_equal(find_row("critical-path", "validate"), 1);
}

WEFT_TEST(threads_are_idle_yet_throughput_is_poor)
{
    open_sample("spans/back");
    run_command("waits");
    answer_prompt("ctrl+g", "10.4..11.5");
    send_input("key slash");
    type_text("pid == 201 && kind != network", "Return");
    wait_until(leads_with("waits", "Blocked on", "futex"));

    click_cell("waits", 0, "Which");
    wait_until(weft_viewpoint_find_timeline(get_viewpoint(), "lock-contention") != NULL &&
               weft_view_model_has_row(get_model()) && g_str_equal(get_subject()->note, "210"));
    send_input("key Escape");
    click_row("lock-contention", "210", 11 * WEFT_NS_PER_S);
    assert_true(details_say("Waker"));
    assert_true(details_say("(211)"));

    WeftRange wait = get_model()->selection;

    send_input("key bracketleft");
    assert_string_equal(get_focused_tid(), "211");
    send_input("key alt+Left");
    assert_string_equal(get_focused_tid(), "210");
    assert_true(weft_range_equal(get_model()->selection, wait));

    click_on(find_widget(NULL, "details-explain"));
    wait_until(find_label(NULL, "It waited for inventory-1 (211)") != NULL);
    assert_non_null(find_label(NULL, "these 872.682 ms"));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(why_was_this_request_slow),
        WINDOW_TEST(spans_alone_show_their_tree_and_its_path),
        WINDOW_TEST(threads_are_idle_yet_throughput_is_poor),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
