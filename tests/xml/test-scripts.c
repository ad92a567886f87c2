#include "runner.h"

/* The inputs are n, a long; i, an int; s, a string; and z, which is null. */
static WeftXmlFile *
make_script(const char *source, const char *attributes)
{
    g_autofree char *escaped = g_markup_escape_text(source, -1);
    g_autofree char *text =
        g_strdup_printf("<tmfxml><stateProvider id='p' version='1'><eventHandler eventName='e'><stateChange>"
                        "<stateAttribute type='constant' value='x'/><stateValue type='script' value='%s' %s>"
                        "<stateValue id='n' type='eventField' value='n'/><stateValue id='i' type='int' value='7'/>"
                        "<stateValue id='s' type='eventField' value='s'/><stateValue id='z' type='null'/>"
                        "</stateValue></stateChange></eventHandler></stateProvider></tmfxml>",
                        escaped, attributes);

    return weft_xml_file_new_from_bytes("test.xml", text, strlen(text));
}

static void
check(const char *attributes, const char *const (*cases)[2], gsize count)
{
    g_autoptr(WeftStore) store = make_store("", "1 e n=1700000000000000001 s=a:bc:d");

    for (gsize i = 0; i < count; i++) {
        g_autoptr(WeftXmlFile) file = make_script(cases[i][0], attributes);
        g_autoptr(WeftResults) results = run_on_store(file, store);
        g_autofree char *states = dup_intervals(results, find_attribute(results, "x"));

        if (!g_str_equal(states + strlen("1-1 "), cases[i][1]))
            fail_msg("%s gives %s, not %s", cases[i][0], states + strlen("1-1 "), cases[i][1]);
    }
}

#define CHECK(attributes, ...)                                                                                         \
    static const char *const cases[][2] = {__VA_ARGS__};                                                               \
    check(attributes, cases, G_N_ELEMENTS(cases))

WEFT_TEST(untouched_input_keeps_its_type_and_arithmetic_gives_a_double)
{
    CHECK("", {"i", "7"}, {"z || i", "7"}, {"var v = n; v", "1700000000000000001L"}, {"i + 0", "7D"}, {"1", "1D"},
          {"i / 2", "3.5D"}, {"z", "~"}, {"undefined", "~"}, {"var v = 1", "~"}, {"i > 1", "\"true\""},
          {"s", "\"a:bc:d\""});
}

WEFT_TEST(integers_are_exact_in_64_bits)
{
    CHECK("forcedType='long'", {"n + 100 - n", "100L"}, {"n * 2 + 1", "3400000000000000003L"}, {"n % 1000", "1L"},
          {"-n", "-1700000000000000001L"}, {"(n + 1) / 2", "850000000000000001L"},
          {"Math.max(n, n + 1)", "1700000000000000002L"}, {"parseInt('1700000000000000001') - n", "0L"},
          {"n == n + 1 ? 1 : 0", "0L"}, {"n * n", "9223372036854775807L"}, {"Math.floor(n)", "1700000000000000001L"},
          {"1 % 0", "0L"}, {"0x7fffffffffffffff", "9223372036854775807L"});
}

WEFT_TEST(operators_coerce_as_in_javascript)
{
    CHECK("forcedType='string'", {"1 + '2'", "\"12\""}, {"'3' * '4'", "\"12\""}, {"'' + (z + 1)", "\"1\""},
          {"'' + (undefined + 1)", "\"NaN\""}, {"'5' == 5", "\"true\""}, {"'5' === 5", "\"false\""},
          {"z == undefined", "\"true\""}, {"z === undefined", "\"false\""}, {"z == 0", "\"false\""},
          {"z >= 0", "\"true\""}, {"'10' < '9'", "\"true\""}, {"'10' < 9", "\"false\""}, {"NaN != NaN", "\"true\""},
          {"1 << 33", "\"2\""}, {"-1 >>> 28", "\"15\""}, {"-16 >> 2", "\"-4\""}, {"~i & 0xff ^ 1 | 2", "\"251\""},
          {"1 + 2 * 3 - -1", "\"8\""}, {"-7 % 4", "\"-3\""}, {"!s", "\"false\""},
          {"typeof z + typeof s + typeof n", "\"objectstringnumber\""}, {"'' + 0.1 * 3", "\"0.30000000000000004\""},
          {"'' + 1e21 + ' ' + 1e-7 + ' ' + 1e20", "\"1e+21 1e-7 100000000000000000000\""},
          {"'' + 1 / 0", "\"Infinity\""}, {"true + true", "\"2\""}, {"'\\x41\\u00e9\\''", "\"Aé'\""});
}

WEFT_TEST(statements_give_the_last_expression)
{
    CHECK("forcedType='string'", {"var a = 1, b; b = a + 1; b * 2", "\"4\""},
          {"if (i > 9) 'big'; else if (i > 5) { 'mid' } else 'small'", "\"mid\""},
          {"r = 'x'; /* why */ if (z) r = 'y'; r;", "\"x\""}, {"if (z) 1", "~"}, {"z ? 1 : i ? 2 : 3", "\"2\""});
}

WEFT_TEST(string_methods_count_utf16_units)
{
    CHECK("forcedType='string'", {"s.length", "\"6\""}, {"s[2] + s.charAt(3) + s.charAt(9) + s.charAt(-1)", "\"bc\""},
          {"s[9]", "~"}, {"s.substring(4, 2)", "\"bc\""}, {"s.substr(-4, 2)", "\"bc\""}, {"s.slice(2, -2)", "\"bc\""},
          {"s.slice(4, 2)", "\"\""}, {"s.indexOf(':', 2)", "\"4\""}, {"s.lastIndexOf(':')", "\"4\""},
          {"s.lastIndexOf(':', NaN)", "\"4\""}, {"s.indexOf('q')", "\"-1\""},
          {"s.startsWith('a:') && s.endsWith(':d') && s.includes('bc')", "\"true\""}, {"s.split(':')[1]", "\"bc\""},
          {"s.split(':').length", "\"3\""}, {"'a:'.split(':')", "\"a,\""}, {"'abc'.split('', 2)", "\"a,b\""},
          {"s.split()", "\"a:bc:d\""}, {"s.replace(':', '[$&$$]')", "\"a[:$]bc:d\""},
          {"' é '.trim().toUpperCase() + 'Q'.toLowerCase()", "\"Éq\""}, {"'é😀x'.length", "\"4\""},
          {"'é😀x'.substring(3)", "\"x\""}, {"'é😀x'.indexOf('x')", "\"3\""});
}

WEFT_TEST(numbers_are_parsed_rounded_and_printed)
{
    CHECK("forcedType='string'", {"(255).toString(16)", "\"ff\""}, {"(-2.5).toString(2)", "\"-10.1\""},
          {"i.toFixed(2)", "\"7.00\""}, {"(2.5).toFixed(0) + (1.005).toFixed(2)", "\"31.00\""},
          {"parseInt(' -12px')", "\"-12\""}, {"parseInt('0x1f')", "\"31\""}, {"parseInt('z', 36)", "\"35\""},
          {"parseFloat('1.5e1x')", "\"15\""}, {"String(Number('1x')) + Number(' ')", "\"NaN0\""},
          {"Math.round(-2.5) + ',' + Math.round(2.5) + ',' + Math.ceil(1.2)", "\"-2,3,2\""},
          {"Math.abs(-i) + Math.min(3, 2, 4)", "\"9\""}, {"Math.pow(2, 10)", "\"1024\""});
}

WEFT_TEST(script_that_throws_or_fills_memory_gives_null_and_a_warning)
{
    g_autoptr(GString) doubling = g_string_new(NULL);
    g_autoptr(WeftStore) store = make_store("", "1 e n=1 s=abc; 2 e n=1 s=abc");

    for (int i = 0; i < 60; i++)
        g_string_append(doubling, "s = s + s;");

    g_autoptr(WeftXmlFile) greedy = make_script(doubling->str, "");
    g_autoptr(WeftXmlFile) throwing = make_script("z.substring(1)", "");
    g_autoptr(WeftResults) results = run_on_store(greedy, store);

    assert_states(results, "x", "1-2 ~");
    assert_contains(dup_report(greedy, store, WEFT_XML_WARNING),
                    "over 256 KiB of text, and gave null (2 times, first at 1 ns)");
    assert_contains(dup_report(throwing, store, WEFT_XML_WARNING), "used a method on null");
}

WEFT_TEST(anything_beyond_the_subset_is_named_at_load)
{
    g_autofree char *parentheses = g_strnfill(5000, '(');
    const char *const cases[][2] = {
        {"while (true) i", "cannot use “while”"},
        {"for (;;) {}", "cannot use “for”"},
        {"(function () { return 1 })()", "cannot use “function”"},
        {"new Date()", "cannot use “new”"},
        {"s.replace(/a/, 'b')", "regular expressions (at character 11 of the script)"},
        {"[1, 2][0]", "array or object literals"},
        {"i++", "cannot use “++”"},
        {"i += 1", "cannot use “+=”"},
        {"`a`", "template strings"},
        {"eval(s)", "cannot use “eval”"},
        {"java.lang.System.exit(1)", "cannot use “java.lang”"},
        {"Math.random()", "cannot use “Math.random”"},
        {"s.subString(1)", "cannot use “.subString”; did you mean “.substring”?"},
        {"var count = 1; cuont", "“cuont” is neither a variable nor the id of a <stateValue>; did you mean “count”?"},
        {"'open", "string has no end"},
        {"i +", "ends too early"},
        {parentheses, "nested too deeply"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftXmlFile) file = make_script(cases[i][0], "");

        assert_contains(dup_diagnostics(weft_xml_file_get_diagnostics(file), WEFT_XML_ERROR), cases[i][1]);
    }
}

WEFT_TEST(no_jumble_of_tokens_breaks_the_compiler_or_a_run)
{
    static const char *const operands[] = {"n",  "i",    "s",   "z",           "-1",     "0.5", "1e300",
                                           "''", "'é😀'", "NaN", "s.split('')", "(-n*n)", "("};
    static const char *const links[] = {"+",
                                        "-",
                                        "*",
                                        "/",
                                        "%",
                                        "<<",
                                        "==",
                                        "<",
                                        "&&",
                                        ";",
                                        ")",
                                        ".substr(i,n)+",
                                        ".slice(-1)+",
                                        "[i]+",
                                        ".toString(i)+",
                                        ".toFixed(i)+",
                                        ".replace(s,'$`$')+",
                                        ".lastIndexOf(z,n)+",
                                        ".toUpperCase()+"};
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(WeftStore) store = make_store("", "1 e n=-9223372036854775808 s=\x80x\xf0");
    guint n_valid = 0;

    for (int round = 0; round < 1000; round++) {
        g_autoptr(GString) source = g_string_new(NULL);

        for (int i = g_rand_int_range(dice, 1, 5); i > 0; i--) {
            g_string_append(source, operands[g_rand_int_range(dice, 0, G_N_ELEMENTS(operands))]);
            g_string_append(source, links[g_rand_int_range(dice, 0, G_N_ELEMENTS(links))]);
        }

        g_autoptr(WeftXmlFile) file = make_script(g_string_append(source, "i")->str, "forcedType='string'");

        if (weft_xml_file_check(file, NULL)) {
            weft_results_unref(run_on_store(file, store));
            n_valid++;
        }
    }
    assert_in_range(n_valid, 300, 950);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untouched_input_keeps_its_type_and_arithmetic_gives_a_double),
        cmocka_unit_test(integers_are_exact_in_64_bits),
        cmocka_unit_test(operators_coerce_as_in_javascript),
        cmocka_unit_test(statements_give_the_last_expression),
        cmocka_unit_test(string_methods_count_utf16_units),
        cmocka_unit_test(numbers_are_parsed_rounded_and_printed),
        cmocka_unit_test(script_that_throws_or_fills_memory_gives_null_and_a_warning),
        cmocka_unit_test(anything_beyond_the_subset_is_named_at_load),
        cmocka_unit_test(no_jumble_of_tokens_breaks_the_compiler_or_a_run),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
