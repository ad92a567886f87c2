#include "event-text.h"
#include "hand-trace.h"
#include "testing.h"

static void
assert_shown_as(const char *fields, gsize max_bytes, const char *text, const char *json)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");

    weft_hand_trace_add(trace, 0, 0, "event", "%s", fields);

    g_autoptr(WeftStore) store = weft_hand_trace_finish(trace);
    g_autoptr(WeftCursor) cursor = weft_cursor_new(store, 0);
    g_autoptr(GString) out = g_string_new(NULL);
    WeftEvent event;

    assert_true(weft_cursor_next(cursor, &event));
    weft_event_append_text(&event, out, max_bytes);
    assert_string_equal(out->str, text);
    weft_event_append_json(&event, g_string_truncate(out, 0));
    assert_string_equal(out->str, json);
}

WEFT_TEST(fields_outside_the_payload_carry_their_scope)
{
    assert_shown_as("context.tid=7 tid=-9223372036854775808 list=[1,2] packet.node=0xffffffffffffffff", 0,
                    "tid=-9223372036854775808, list=[1, 2], context.tid=7, packet.node=18446744073709551615",
                    "{\"tid\":-9223372036854775808,\"list\":[1,2],\"context.tid\":7,"
                    "\"packet.node\":18446744073709551615}");
    assert_shown_as("", 0, "", "{}");
}

WEFT_TEST(hostile_text_stays_text)
{
    assert_shown_as("s='é\xff\"\\\n\x1b\xc2\x9b'", 0, "s=\"é\\xff\"\\\\n\\x1b\\u009b\"",
                    "{\"s\":\"é\\ufffd\\\"\\\\\\n\\u001b\\u009b\"}");
}

WEFT_TEST(floats_are_short_exact_and_valid_json)
{
    assert_shown_as("a=0.1 b=0.30000000000000004 c=-1e999", 0, "a=0.1, b=0.30000000000000004, c=-Infinity",
                    "{\"a\":0.1,\"b\":0.30000000000000004,\"c\":\"-Infinity\"}");
}

WEFT_TEST(a_limit_cuts_text_between_characters)
{
    assert_shown_as("s=ééééé n=1", 5, "s=\"éé…", "{\"s\":\"ééééé\",\"n\":1}");
    assert_shown_as("a=[1,2,3,4,5]", 8, "a=[1, 2, …", "{\"a\":[1,2,3,4,5]}");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_outside_the_payload_carry_their_scope),
        cmocka_unit_test(hostile_text_stays_text),
        cmocka_unit_test(floats_are_short_exact_and_valid_json),
        cmocka_unit_test(a_limit_cuts_text_between_characters),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
