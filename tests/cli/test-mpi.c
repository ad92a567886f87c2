#include "running.h"

#define ROWS " --format csv | tail -n +2"

/* Four ranks start at 0, arrive at 400, 600, 800 and 1000, and all leave at 1100. */
WEFT_TEST(figures_follow_from_when_ranks_arrive)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) events = g_string_new(NULL);

    for (int rank = 0; rank < 4; rank++)
        g_string_append_printf(events,
                               "0@%d mpi:compute_begin rank=%d; %d@%d mpi:wait_begin rank=%d step=9 op=Barrier;"
                               "1100@%d mpi:wait_end rank=%d;",
                               rank, rank, 400 + 200 * rank, rank, rank, rank, rank);
    weft_typed_trace_write("t", WEFT_TYPED_USER, events->str);
    expect_output(run("$WEFT table mpi-imbalance t" ROWS " | cut -d, -f1-10,15-"),
                  "9,Barrier,0,1100,4,3,1200,700,1000,300,,\n");
    expect_output(run("$WEFT table mpi-imbalance t" ROWS
                      " | awk -F, '{ printf \"%%.3f %%.3f %%.3f %%.3f\", $11, $12, $13 * 11, $14 * 11 }'"),
                  "0.700 0.429 10.000 7.000");
    expect_output(run("$WEFT table mpi-ranks t" ROWS),
                  "0,,1,400,700,0,0,,\n1,,1,600,500,0,0,,\n2,,1,800,300,0,0,,\n3,,1,1000,100,1,1200,,\n");
}

WEFT_TEST(waits_alone_are_enough_even_in_a_trace_a_rank)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t/a", WEFT_TYPED_USER " hostname=a",
                           "10 mpi:wait_begin rank=0; 21 mpi:wait_end rank=0;"
                           "51 mpi:wait_begin rank=0; 53 mpi:wait_end rank=0");
    weft_typed_trace_write("t/b", WEFT_TYPED_USER " hostname=b",
                           "20 mpi:wait_begin rank=1; 22 mpi:wait_end rank=1;"
                           "32 mpi:wait_begin rank=1; 52 mpi:wait_end rank=1");
    expect_output(run("$WEFT table mpi-imbalance t" ROWS " | cut -d, -f1-10"),
                  "0,,10,12,2,1,10,,,\n1,,21,32,2,0,19,20,30,10\n");
    expect_output(run("$WEFT table mpi-imbalance t --from 30" ROWS " | cut -d, -f1-4"), "1,,21,32\n");
}

WEFT_TEST(a_step_s_number_may_come_again_and_an_end_may_be_lost)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_USER,
                           "1 mpi:wait_begin rank=0 step=5; 4 mpi:wait_begin rank=1 step=5;"
                           "5 mpi:wait_end rank=0; 6 mpi:wait_end rank=1;"
                           "11 mpi:wait_begin rank=1 step=5; 18 mpi:wait_begin rank=0 step=5;"
                           "19 mpi:wait_end rank=0; 19 mpi:wait_end rank=1;"
                           "21 mpi:wait_begin rank=0 step=6; 22 mpi:wait_begin rank=1 step=6; 23 mpi:wait_end rank=1;"
                           "31 mpi:wait_begin rank=0 step=7; 33 mpi:wait_begin rank=1 step=7;"
                           "34 mpi:wait_end rank=0; 34 mpi:wait_end rank=1");
    expect_output(run("$WEFT table mpi-imbalance t" ROWS " | cut -d, -f1,5-7"), "5,2,1,3\n5,2,0,7\n6,1,1,0\n7,2,1,2\n");
}

WEFT_TEST(steps_agree_with_what_the_ranks_measured)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *folder = weft_sample_dup_path("mpi-imbalance");

    /* A rank reads its clock some microseconds from each event. */
    expect_output(run("$WEFT table mpi-imbalance '%s/mpi-imbalance' --format csv | awk -F '[ =,]' '"
                      "function near(a, b) { return a - b < 50000 && b - a < 50000 }"
                      "/^step rank/ { at = $9 + $11; sum[$5] += at; work[$5] += $11; op[$5] = $15;"
                      "  if (at > last[$5]) { last[$5] = at; slowest[$5] = $3 } }"
                      "/^[0-9]/ { n += $2 == op[$1] && $5 == 4 && $6 == slowest[$1] && $6 == ($1 < 14 ? 3 : 1) &&"
                      "  near($7, 4 * last[$1] - sum[$1]) && near($8, work[$1] / 4) }"
                      "END { print n }' '%s/truth.txt' -",
                      folder, folder),
                  "20\n");
}

WEFT_TEST(ranks_agree_with_their_totals_and_spin_while_they_wait)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *folder = weft_sample_dup_path("mpi-imbalance");

    expect_output(run("$WEFT table mpi-ranks '%s/mpi-imbalance' --format csv | awk -F '[ =,]' '"
                      "function near(a, b) { return a - b < 100000 && b - a < 100000 }"
                      "/^rank n/ { pid[$3] = $5; work[$3] = $9; wait[$3] = $11 }"
                      "/^[0-9]/ { print $6, $2 == pid[$1] && near($4, work[$1]) && near($5, wait[$1]),"
                      "  ($8 > 0.98 * $5 && $8 <= $5) }' '%s/truth.txt' -",
                      folder, folder),
                  "0 1 1\n6 1 1\n0 1 1\n14 1 1\n");
    expect_complaint(run("$WEFT table mpi-imbalance $TOUR"), 1, "mpi:wait_begin");
}

/* Rank 1 has left two reductions before their root leaves the first. */
WEFT_TEST(the_collectives_of_one_step_are_matched_in_order)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_USER,
                           "1 mpi:wait_begin rank=1 step=5; 2 mpi:wait_end rank=1; 3 mpi:wait_begin rank=1 step=5;"
                           "4 mpi:wait_end rank=1; 10 mpi:wait_begin rank=0 step=5; 11 mpi:wait_end rank=0;"
                           "12 mpi:wait_begin rank=0 step=5; 13 mpi:wait_end rank=0");
    expect_output(run("$WEFT table mpi-imbalance t" ROWS " | cut -d, -f3-5"), "1,10,2\n2,11,2\n");
}

/* In each step after the first, rank 0 waits 5 ns for rank 1. */
WEFT_TEST(ranks_with_no_step_numbers_get_back_in_step)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    const char *later =
        "51 mpi:wait_begin rank=0; 56 mpi:wait_begin rank=1; 57 mpi:wait_end rank=1; 58 mpi:wait_end rank=0;"
        "61 mpi:wait_begin rank=0; 66 mpi:wait_begin rank=1; 67 mpi:wait_end rank=0; 68 mpi:wait_end rank=1";
    g_autofree char *midway = g_strconcat("1 mpi:wait_end rank=1;", later, NULL);
    g_autofree char *lossy = g_strconcat("1 mpi:wait_begin rank=0; 2 mpi:wait_begin rank=1; 3 mpi:wait_end rank=1;"
                                         "11 mpi:wait_begin rank=1; 13 mpi:wait_end rank=1; 43 mpi:wait_end rank=0;",
                                         later, NULL);

    weft_typed_trace_write("midway", WEFT_TYPED_USER, midway);
    expect_output(run("$WEFT table mpi-imbalance midway" ROWS " | cut -d, -f5-7"), "2,1,5\n2,1,5\n");

    /* Rank 0 did not wait from 1 to 43. */
    weft_typed_trace_write("lossy", WEFT_TYPED_USER, lossy);
    export_with_loss("lossy", 0, 20, 40, 4);
    expect_output(run("$WEFT table mpi-imbalance lossy.sqlite 2>/dev/null" ROWS " | cut -d, -f5-7"),
                  "1,1,0\n1,1,0\n2,1,5\n2,1,5\n");
}

WEFT_TEST(a_rank_in_a_container_is_the_thread_on_its_cpu)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t/kernel", WEFT_TYPED_KERNEL " hostname=a",
                           "1" WEFT_TYPED_SWITCH(0, 2) "5" WEFT_TYPED_SWITCH(2, 7) "90" WEFT_TYPED_SWITCH(7, 0));
    weft_typed_trace_write("t/ust", WEFT_TYPED_USER " hostname=a",
                           "10 mpi:wait_begin rank=0 context.vtid=2; 40 mpi:wait_end rank=0 context.vtid=2");
    expect_output(run("$WEFT table mpi-ranks t" ROWS " | cut -d, -f5,8"), "30,30\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_follow_from_when_ranks_arrive),
        cmocka_unit_test(waits_alone_are_enough_even_in_a_trace_a_rank),
        cmocka_unit_test(a_step_s_number_may_come_again_and_an_end_may_be_lost),
        cmocka_unit_test(steps_agree_with_what_the_ranks_measured),
        cmocka_unit_test(ranks_agree_with_their_totals_and_spin_while_they_wait),
        cmocka_unit_test(the_collectives_of_one_step_are_matched_in_order),
        cmocka_unit_test(ranks_with_no_step_numbers_get_back_in_step),
        cmocka_unit_test(a_rank_in_a_container_is_the_thread_on_its_cpu),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
