#include "tasks/patterns.h"
#include "testing.h"

static void
expect_patterns(const char *text, guint min_support, const char *expected)
{
    g_autofree guint8 *sequence = (guint8 *)g_strdup(text);
    g_autoptr(GString) found = g_string_new(NULL);

    for (gsize i = 0; text[i] != '\0'; i++)
        sequence[i] -= 'a';

    g_autoptr(GArray) patterns = weft_patterns_find(sequence, (guint)strlen(text), min_support, NULL);

    for (guint i = 0; i < patterns->len; i++) {
        const WeftPattern *pattern = &g_array_index(patterns, WeftPattern, i);

        for (guint j = 0; j < pattern->length; j++)
            g_string_append_c(found, (char)('a' + pattern->symbols[j]));
        g_string_append_printf(found, "%u ", pattern->support);
    }
    assert_string_equal(found->str, expected);
}

WEFT_TEST(a_pattern_may_have_gaps)
{
    expect_patterns("wrxswrswxrs", 3, "wrs3 ");
}

WEFT_TEST(parts_and_rotations_are_dropped_unless_they_come_more_often)
{
    expect_patterns("abcabcabcabcabc", 2, "abc5 ");
    expect_patterns("abcabababcabababcababab", 3, "ab10 abc3 ");
    expect_patterns("abcdefg", 3, "");
    expect_patterns("", 3, "");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_may_have_gaps),
        cmocka_unit_test(parts_and_rotations_are_dropped_unless_they_come_more_often),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
