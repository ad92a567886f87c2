#include "testing.h"
#include "text-mark.h"
#include "text.h"
#include "units.h"

static void
assert_taken_text(char *text, const char *expected)
{
    assert_string_equal(text, expected);
    g_free(text);
}

WEFT_TEST(text_from_a_trace_cannot_steer_a_terminal)
{
    assert_taken_text(weft_text_dup_printable("caf\xc3\xa9 <b>"), "caf\xc3\xa9 <b>");
    assert_taken_text(weft_text_dup_printable("\x1b[2J\n"), "\\x1b[2J\\n");
    assert_taken_text(weft_text_dup_printable("\xc2\x9b"), "\\u009b");
    assert_taken_text(weft_text_dup_printable("cut\xc3"), "cut\\xc3");
}

static char *
dup_unmarked(const char *bytes, gssize size)
{
    GString *text = g_string_new_len(bytes, size);

    weft_text_unmark(text);
    return g_string_free(text, FALSE);
}

WEFT_TEST(a_marked_file_reads_as_the_plain_one)
{
    assert_taken_text(dup_unmarked("\xef\xbb\xbfx\xc3\xa9", 6), "x\xc3\xa9");
    assert_taken_text(dup_unmarked("\xff\xfex\0\xe9\0", 6), "x\xc3\xa9");
    assert_taken_text(dup_unmarked("\xfe\xff\0x\0\xe9", 6), "x\xc3\xa9");
    assert_taken_text(dup_unmarked("\xff\xfex", 3), "\xff\xfex");
    assert_taken_text(dup_unmarked("", 0), "");
}

WEFT_TEST(quantities_read_in_the_unit_that_fits)
{
    assert_taken_text(weft_format_duration(999), "999 ns");
    assert_taken_text(weft_format_duration(-1001), "-1.001 µs");
    assert_taken_text(weft_format_duration(12400499), "12.400 ms");
    assert_taken_text(weft_format_duration(999999500), "1.000 s");
    assert_taken_text(weft_format_duration(7200 * WEFT_NS_PER_S), "7200.000 s");
    assert_taken_text(weft_format_count(999), "999");
    assert_taken_text(weft_format_count(3988807), "3,988,807");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_from_a_trace_cannot_steer_a_terminal),
        cmocka_unit_test(a_marked_file_reads_as_the_plain_one),
        cmocka_unit_test(quantities_read_in_the_unit_that_fits),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
