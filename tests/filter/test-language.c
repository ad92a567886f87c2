#include "filter-matcher.h"
#include "filter-text.h"
#include "testing.h"

#include <math.h>

static const WeftRange trace_range = {5000000000, 9000000000};

static const WeftFilterValue item[] = {
    {"name", WEFT_FILTER_TEXT, .text = "kworker/0:1 é*"},
    {"value", WEFT_FILTER_TEXT, .text = "120"},
    {"in", WEFT_FILTER_SIGNED, .integer = -2},
    {"tid", WEFT_FILTER_SIGNED, .integer = 42},
    {"big", WEFT_FILTER_UNSIGNED, .integer = -1},
    {"size", WEFT_FILTER_UNSIGNED, .integer = 4096},
    {"duration_ns", WEFT_FILTER_SIGNED, .integer = 2500000},
    {"start_ns", WEFT_FILTER_TIME, .integer = 6500000000},
    {"missed", WEFT_FILTER_BOOLEAN, .integer = TRUE},
    {"load", WEFT_FILTER_DOUBLE, .real = 0x1p53},
    {"share", WEFT_FILTER_FLOAT, .real = 0.1F},
    {"My Column", WEFT_FILTER_TEXT, .text = "a"},
    {"My Column", WEFT_FILTER_TEXT, .text = "b"},
};

static gboolean
accepts(const char *text, const WeftFilterValue *values, guint n_values)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftFilter) filter = weft_filter_new(text, trace_range, NULL, &error);

    if (filter == NULL)
        fail_msg("%s: %s", text, error->message);

    g_autoptr(WeftFilterMatcher) matcher = weft_filter_matcher_new(filter);

    return weft_filter_matcher_accepts(matcher, values, n_values);
}

/* @filters are set apart by semicolons. */
static void
expect(gboolean verdict, const char *filters)
{
    g_auto(GStrv) texts = g_strsplit(filters, ";", -1);

    for (char **text = texts; *text != NULL; text++) {
        if (accepts(*text, item, G_N_ELEMENTS(item)) != verdict)
            fail_msg("%s should be %s", *text, verdict ? "true" : "false");
    }
}

WEFT_TEST(and_binds_tighter_than_or_and_side_by_side_binds_loosest)
{
    expect(TRUE,
           " ; tid==42||tid==1&&tid==2; tid = 42 and not (tid == 1 or tid == 2); !!kworker; ! tid == 1; in == -2");
    expect(FALSE, "(tid==42||tid==1)&&tid==2; tid == 42 || tid == 1 tid == 2; !tid == 42 && size > 0");
}

WEFT_TEST(numbers_compare_exactly_whatever_their_type)
{
    expect(TRUE,
           "big == 18446744073709551615; big > 18446744073709551614; big > -1; big < 18446744073709551616; in < 0;"
           "in > -2.5; tid > 41.999999999999999999999999999999; tid == 4.2e1; tid < 1e999; tid == '42';"
           "load == 9007199254740992; load < 9007199254740993; share == 0.1; tid == 0x2a; tid == 052; tid == 0b101010");
    expect(FALSE, "big == -1; big == 18446744073709551614; in == 18446744073709551614; tid == 42.5; tid >= 42.01;"
                  "load == 9007199254740993; share > 0.1; tid == 42.000000000000000000000000000001");
}

WEFT_TEST(units_and_times_are_understood)
{
    expect(TRUE,
           "dur == 2.5ms; duration == 2.500 ms; duration_ns > 2499µs; dur < 1min; size == 4KiB; size > 4k;"
           "start == +1.5s; start in +1s..+2s; start == 6.5s; start == 00:00:06.5; start > '1970-01-01 00:00:06'");
    expect(FALSE, "dur > 2.5ms; size == 4k; start == 1.5s; dur == 2.5 ms == 1");
}

WEFT_TEST(sets_ranges_and_bits)
{
    expect(TRUE,
           "tid in (1, 42); tid in {40..45}; tid in [1,2,42]; in in -3..-2; name in (a, 'kw*'); tid & 2; tid & 7 == 2;"
           "in & 0x8000000000000000; (tid in 42); dur in (1 ms, 2.5 ms); missed == true; missed == 1");
    expect(FALSE, "tid in (1, 43..50); tid & 1; tid & 7 != 2; name & 1; missed == no");
}

WEFT_TEST(text_is_compared_by_globs_substrings_and_regular_expressions)
{
    expect(TRUE,
           "name == kworker*; name == '*:? ?\\*'; name contains 'r/0'; name matches \"^kworker/\\d\"; name =~ ^k;"
           "value > 99; value < '99'; value == 0x78; tid contains 4; tid matches ^4; \"My Column\" == b;"
           "'My Column' != a; work; k.*r; 42; zebra|worker; * == 4096; name present; name matches '(?i)KW.* .\\*$'");
    expect(FALSE, "name == kworker; name == 'k\\*'; name contains k*; name > 5; name < 5; Work; 409; nothing != 1;"
                  "nothing present; name matches ^work; true");
}

WEFT_TEST(errors_point_at_the_place)
{
    static const char *const cases[][3] = {
        {"tid == ", "       ^", "a value is expected"},
        {"é == 1 && (b == 2", "          ^", "not closed"},
        {"a == 1) b", "      ^", "closes nothing"},
        {"a == \"bc", "     ^^^", "quotation is not closed"},
        {"a && || b", "     ^^", "a name"},
        {"a in (1 2)", "        ^", "a comma"},
        {"a == 1 & b == 2", "       ^", "a name"},
        {"a & b", "    ^", "&& means"},
        {"a matches 'x)y'", "            ^", "not a regular expression"},
        {"a == “b”", "     ^^^", "straight"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        WeftFilterSpan place;

        assert_null(weft_filter_new(cases[i][0], trace_range, &place, &error));

        g_autofree char *pointer = weft_filter_dup_pointer(cases[i][0], place);

        assert_string_equal(strchr(pointer, '\n') + 1, cases[i][1]);
        assert_non_null(strstr(error->message, cases[i][2]));
    }
}

WEFT_TEST(size_and_nesting_are_bounded)
{
    static const char *const cases[][2] = {{"(", "nest"}, {"!", "nest"}, {"a ", "tests"}, {"abcde", "bytes"}};

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GError) error = NULL;

        for (guint j = 0; j < 5000; j++)
            g_string_append(text, cases[i][0]);
        assert_null(weft_filter_new(text->str, trace_range, NULL, &error));
        assert_non_null(strstr(error->message, cases[i][1]));
    }
}

WEFT_TEST(a_regular_expression_that_runs_away_is_an_error)
{
    g_autoptr(WeftFilter) filter = weft_filter_new("a matches '^(x+x+)+$'", trace_range, NULL, NULL);
    g_autoptr(WeftFilterMatcher) matcher = weft_filter_matcher_new(filter);
    g_autoptr(GError) error = NULL;
    WeftFilterValue value = {"a", WEFT_FILTER_TEXT, .text = "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxy"};

    assert_false(weft_filter_matcher_accepts(matcher, &value, 1));
    assert_false(weft_filter_matcher_check(matcher, &error));
    assert_non_null(strstr(error->message, "'^(x+x+)+$' takes too long"));
}

WEFT_TEST(a_cell_becomes_a_filter_that_matches_only_itself)
{
    const WeftFilterValue cells[] = {
        {"not", WEFT_FILTER_TEXT, .text = "a*"},    {"not", WEFT_FILTER_TEXT, .text = "ab"},
        {"not", WEFT_FILTER_TEXT, .text = "007"},   {"not", WEFT_FILTER_TEXT, .text = "7"},
        {"not", WEFT_FILTER_TEXT, .text = ""},      {"not", WEFT_FILTER_TEXT, .text = "\"\\n\n\xff\x1b é\\"},
        {"a b", WEFT_FILTER_DOUBLE, .real = 0.1},   {"a b", WEFT_FILTER_DOUBLE, .real = -1.7e300},
        {"a b", WEFT_FILTER_DOUBLE, .real = NAN},   {"a b", WEFT_FILTER_DOUBLE, .real = INFINITY},
        {"n", WEFT_FILTER_UNSIGNED, .integer = -1}, {"n", WEFT_FILTER_SIGNED, .integer = -1},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cells); i++) {
        g_autofree char *test = weft_filter_dup_test(&cells[i]);

        assert_true(g_utf8_validate(test, -1, NULL) && strpbrk(test, "\n\x1b") == NULL);
        for (gsize j = 0; j < G_N_ELEMENTS(cells); j++)
            assert_int_equal(accepts(test, &cells[j], 1), i == j);
    }

    g_autofree char *absent = weft_filter_dup_test(&(WeftFilterValue){"pid", WEFT_FILTER_TEXT});
    g_autofree char *narrowed = weft_filter_dup_narrowed("a || b", absent);

    assert_string_equal(narrowed, "(a || b) && !pid present");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(and_binds_tighter_than_or_and_side_by_side_binds_loosest),
        cmocka_unit_test(numbers_compare_exactly_whatever_their_type),
        cmocka_unit_test(units_and_times_are_understood),
        cmocka_unit_test(sets_ranges_and_bits),
        cmocka_unit_test(text_is_compared_by_globs_substrings_and_regular_expressions),
        cmocka_unit_test(errors_point_at_the_place),
        cmocka_unit_test(size_and_nesting_are_bounded),
        cmocka_unit_test(a_regular_expression_that_runs_away_is_an_error),
        cmocka_unit_test(a_cell_becomes_a_filter_that_matches_only_itself),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
