#include "running.h"

#define RANGE "--from +1.1s --to +1.4s"

WEFT_TEST(the_bins_of_a_range_count_the_segments_that_it_lists)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table futex-waits \"$TOUR\" " RANGE " -o list.csv"), "");
    expect_output(run("$WEFT table futex-waits-histogram \"$TOUR\" " RANGE " -o bins.csv"), "");
    expect_output(run("head -1 bins.csv"), "from_ns,to_ns,count\n");
    expect_output(run("awk -F, 'FNR == 1 { next } NR == FNR { d[n++] = $3; next } "
                      "{ for (i in d) found += d[i] >= $1 && d[i] < $2; said += $3; wrong += found != said } "
                      "END { print (n > 10), said - n, wrong }' list.csv bins.csv"),
                  "1 0 0\n");
}

WEFT_TEST(a_sorted_table_is_filtered_before_it_is_limited)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *expected = steal_output(run("$WEFT table futex-waits \"$TOUR\" --format csv | "
                                                 "awk -F, 'NR > 1 && $3 < 5000000' | sort -s -t, -k3,3nr | head -5"));

    assert_true(strlen(expected) > 200);
    expect_output(run("$WEFT table futex-waits \"$TOUR\" --format csv --filter 'duration_ns < 5000000' "
                      "--sort duration:desc --limit 5 | sed 1d"),
                  expected);
}

WEFT_TEST(plots_are_listed_and_drawn_in_every_format_alone_or_with_others)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT list \"$TOUR\" --format csv | grep -c '^futex-waits-\\(histogram\\|scatter\\),view,'"),
                  "2\n");
    expect_output(run("$WEFT render cpu-usage,futex-waits-scatter,futex-waits-histogram \"$TOUR\" -o all.pdf && "
                      "head -c 4 all.pdf"),
                  "%PDF");
    expect_output(run("$WEFT render futex-waits-scatter \"$TOUR\" --size 200x100 --theme dark -o small.svg && "
                      "tail -1 small.svg"),
                  "</svg>\n");

    /* A histogram has no ruler, so only its segments can make two pictures differ. */
    expect_output(
        run("for to in 1ms 2ms 1.2s 1.3s; do $WEFT render futex-waits-histogram \"$TOUR\" --to +$to -o a.png && "
            "cksum a.png; done | uniq | wc -l"),
        "3\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bins_of_a_range_count_the_segments_that_it_lists),
        cmocka_unit_test(a_sorted_table_is_filtered_before_it_is_limited),
        cmocka_unit_test(plots_are_listed_and_drawn_in_every_format_alone_or_with_others),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
