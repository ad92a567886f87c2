#include "probes.h"
#include "units.h"

#define ORDER_31 "25103991595275dad0389211baaaba11"
#define ORDER_32 "94d714e05be8386fb9d178b32179a6b2"

static gboolean
leads_with(const char *page, const char *column, const char *text)
{
    return find_widget(NULL, page) != NULL && g_str_equal(get_cell(get_grid(page), 0, column), text);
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

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(why_was_this_request_slow),
        WINDOW_TEST(spans_alone_show_their_tree_and_its_path),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
