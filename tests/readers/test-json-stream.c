#include "json-stream.h"
#include "json-value.h"
#include "testing.h"

/* The elements of the array @text, each followed by a space; then the error, if there is one. */
static void
assert_elements(const char *text, const char *expected)
{
    g_autofree char *exact = g_memdup2(text, strlen(text));
    g_autoptr(WeftJsonStream) stream = weft_json_stream_new(NULL);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    const WeftJson *element = NULL;

    weft_json_stream_set_text(stream, exact, strlen(text));
    assert_true(weft_json_stream_next(stream) && weft_json_stream_enter(stream, WEFT_JSON_ARRAY));
    while (weft_json_stream_next(stream) && (element = weft_json_stream_read(stream)) != NULL) {
        weft_json_append(element, out);
        g_string_append_c(out, ' ');
    }
    if (!weft_json_stream_check(stream, &error))
        g_string_append(out, error->message);
    assert_string_equal(out->str, expected);
}

static void
elements_come_as_trees(G_GNUC_UNUSED void **state)
{
    assert_elements("\xef\xbb\xbf [ 1.50e3, {\"a\" : [true, null,], \"b\":{}},\r\n\"x\", NaN ]",
                    "1.50e3 {\"a\":[true,null],\"b\":{}} \"x\" NaN ");
    assert_elements("[\"\\u00e9\\ud83d\\ude00\\ud83d\\n\\\"\\q\"]", "\"é😀\xef\xbf\xbd\\n\\\"\\\\q\" ");
}

static void
array_need_not_be_closed(G_GNUC_UNUSED void **state)
{
    assert_elements("[{},{}", "{} {} ");
    assert_elements("[{},\n", "{} ");
    assert_elements("[{},\n{\"a\":tr", "{} line 2, column 8: the JSON ends in the middle of a value");
}

static void
errors_have_a_line_and_a_column(G_GNUC_UNUSED void **state)
{
    assert_elements("[1,\n {\"a\" 2}]", "1 line 2, column 7: a colon was expected");
    assert_elements("[1 2]", "1 line 1, column 4: a comma or a closing bracket was expected");
    assert_elements("[{a:1}]", "line 1, column 3: a name in quotes was expected");
}

static void
large_value_is_read_whole(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) value = g_string_new("[0");

    for (guint i = 0; i < 5000; i++)
        g_string_append_printf(value, ",\"text %u\"", i);

    g_autofree char *text = g_strdup_printf("[%s]]", value->str);

    assert_elements(text, g_string_append(value, "] ")->str);
}

static void
members_that_are_not_taken_are_skipped(G_GNUC_UNUSED void **state)
{
    static const char text[] = "{\"a\":[{\"]\":\"\\\"\"}],\"b\":-1,\"c\":\"}\"}\n{\"d\":0}";
    g_autoptr(WeftJsonStream) stream = weft_json_stream_new(NULL);
    g_autoptr(GString) keys = g_string_new(NULL);

    weft_json_stream_set_text(stream, text, strlen(text));
    while (weft_json_stream_next(stream) && weft_json_stream_enter(stream, WEFT_JSON_OBJECT)) {
        while (weft_json_stream_next(stream))
            g_string_append(keys, weft_json_stream_get_key(stream));
    }
    assert_true(weft_json_stream_check(stream, NULL));
    assert_string_equal(keys->str, "abcd");
}

static void
numbers_are_exact(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *text;
        gint64 ns;
    } cases[] = {
        {"1695835542481129.123", 1695835542481129123},
        {"7", 7000},
        {"-0.0015", -2},
        {"1.5e3", 1500000},
        {"15E-4", 2},
        {"1e-9", 0},
        {"2191104876.1554729", 2191104876155},
    };
    gint64 value = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(weft_json_to_scaled(&(WeftJson){.text = cases[i].text}, 3, &value));
        assert_int_equal(value, cases[i].ns);
    }
    assert_false(weft_json_to_scaled(&(WeftJson){.text = "1e17"}, 3, &value));
    assert_false(weft_json_to_scaled(&(WeftJson){.text = "12 us"}, 3, &value));
    assert_false(weft_json_to_integer(&(WeftJson){.text = "1.5"}, &value));
    assert_false(weft_json_to_integer(NULL, &value));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_come_as_trees),
        cmocka_unit_test(array_need_not_be_closed),
        cmocka_unit_test(errors_have_a_line_and_a_column),
        cmocka_unit_test(large_value_is_read_whole),
        cmocka_unit_test(members_that_are_not_taken_are_skipped),
        cmocka_unit_test(numbers_are_exact),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
