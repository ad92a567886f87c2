/* The analyses in xml-analyses. */
#include "running.h"

#define ROWS " --format csv | tail -n +2"

WEFT_TEST(shipped_files_load_without_a_warning)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT check \"${WEFT%%/*}\"/xml-analyses/*.xml | cut -d: -f2- | sort -u"),
                  " valid, with 1 analysis and 1 view\n");
}

/* A thread that finds the lock taken may sleep more than once before it gets it. */
WEFT_TEST(futex_waits_agree_with_what_the_workers_measured)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table futex-waits $TOUR --format csv | awk -F '[ =,]' '"
                      "/^worker/ { count[$5] = $15; wait[$5] = $17 } /^render/ { mutex = $9 }"
                      "FILENAME == \"-\" && $4 == mutex { n[$5]++; ns[$5] += $3 }"
                      "END { for (t in wait) ok += n[t] >= count[t] && n[t] <= count[t] + 3 &&"
                      "  ns[t] <= wait[t] && ns[t] > 0.99 * wait[t]; print ok }' $TOUR/../truth.txt -"),
                  "3\n");
}

WEFT_TEST(a_wait_whose_exit_was_lost_is_dropped)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_KERNEL,
                           "1" WEFT_TYPED_SWITCH(0, 7) "10 syscall_entry_futex uaddr=16 op=128;"
                                                       "20 syscall_entry_futex uaddr=32 op=393;"
                                                       "25 syscall_exit_futex ret=-110;"
                                                       "30 syscall_entry_futex uaddr=16 op=129;"
                                                       "31 syscall_exit_futex ret=1;"
                                                       "40 irq_handler_entry irq=9 name=acpi;"
                                                       "50 irq_handler_entry irq=8 name=rtc;"
                                                       "51@1 irq_handler_entry irq=9 name=acpi;"
                                                       "52 irq_handler_exit irq=8 ret=1;"
                                                       "55@1 irq_handler_exit irq=9 ret=0");
    expect_output(run("$WEFT table futex-waits t" ROWS), "20,25,5,0x20,7,-110\n");
    expect_output(run("$WEFT table irq-handlers t" ROWS), "50,52,2,rtc,0,8,1\n51,55,4,acpi,1,9,0\n");
}

WEFT_TEST(there_is_a_segment_for_each_interrupt)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *count = steal_output(run("$WEFT events $TOUR --count --filter 'name == irq_handler_exit'"));

    assert_string_not_equal(count, "0\n");
    expect_output(run("$WEFT table irq-handlers $TOUR" ROWS " | wc -l"), count);
}

WEFT_TEST(begins_pair_with_ends_of_their_name_and_thread)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_USER,
                           "1 app:job_begin context.vtid=5; 2 app:job_begin context.vtid=6;"
                           "3 app:read_file_begin context.vtid=5; 4 app:job_end context.vtid=6;"
                           "6 app:read_file_end context.vtid=5; 9 app:job_end context.vtid=5;"
                           "10 app:job_end context.vtid=5; 11 lib:x_begin; 12 lib:x_end");
    expect_output(run("$WEFT table begin-end t" ROWS),
                  "1,9,8,app:job,5\n2,4,2,app:job,6\n3,6,3,app:read_file,5\n11,12,1,lib:x,unknown\n");
}

WEFT_TEST(a_zephyr_thread_waits_for_what_blocked_it)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", "",
                           "1 thread_switched_in thread_id=4 name=a; 3 mutex_lock_blocking id=1;"
                           "4 thread_switched_out thread_id=4 name=a; 5 thread_switched_in thread_id=2 name=idle;"
                           "7 thread_switched_out thread_id=2 name=idle; 8 thread_switched_in thread_id=4 name=a;"
                           "9 thread_name_set thread_id=4 name=b");
    expect_output(run("$WEFT states zephyr-threads t --path Threads" ROWS),
                  "Threads/2,5,7,idle\nThreads/2/name,1,10,idle\nThreads/4,1,4,running\n"
                  "Threads/4,4,8,mutex_lock_blocking\nThreads/4,8,10,running\nThreads/4/name,1,10,b\n");
}

WEFT_TEST(ranks_have_rows_with_or_without_their_threads)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *session = weft_sample_dup_path("mpi-imbalance/mpi-imbalance");
    g_autofree char *report =
        steal_output(run("$WEFT check \"${WEFT%%/*}/xml-analyses/mpi-imbalance.xml\" --trace '%s'", session));

    assert_null(strstr(report, "warning"));
    expect_output(run("$WEFT states mpi-imbalance '%s' --path Ranks --at +1.32s" ROWS " | cut -d, -f1,4", session),
                  "Ranks/0/211,wait\nRanks/1/212,wait\nRanks/2/213,wait\nRanks/3/214,compute\n");
    weft_typed_trace_write("t", WEFT_TYPED_USER, "1 mpi:wait_begin rank=0; 5 mpi:wait_end rank=0");
    expect_output(run("$WEFT states mpi-imbalance t --path Ranks" ROWS), "Ranks/0/unknown,1,5,wait\n");
}

WEFT_TEST(the_list_names_each_lack_once_below_what_is_on_offer)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *text = steal_output(run("$WEFT list $TOUR/ust"));
    const char *lacks = strstr(text, "\nNot on offer:\n");

    assert_non_null(lacks);
    assert_true(strstr(text, "event-counts") < lacks && strstr(text, "futex-waits") > lacks);
    expect_part(
        lacks,
        "  futex-waits (view and table)\n    It needs events such as syscall_entry_futex, syscall_exit_futex.\n");
    assert_null(strstr(text, "futex-waits-stats"));
    expect_part(lacks, "cpu-frequency (table), cycles");
    weft_typed_trace_write("t", "", "1 tick");
    expect_output(run("$WEFT list t | grep -A1 '^  begin-end '"),
                  "  begin-end (view and table)\n    It needs events such as NAME:NAME_begin, NAME:NAME_end.\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_files_load_without_a_warning),
        cmocka_unit_test(futex_waits_agree_with_what_the_workers_measured),
        cmocka_unit_test(a_wait_whose_exit_was_lost_is_dropped),
        cmocka_unit_test(there_is_a_segment_for_each_interrupt),
        cmocka_unit_test(begins_pair_with_ends_of_their_name_and_thread),
        cmocka_unit_test(a_zephyr_thread_waits_for_what_blocked_it),
        cmocka_unit_test(ranks_have_rows_with_or_without_their_threads),
        cmocka_unit_test(the_list_names_each_lack_once_below_what_is_on_offer),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
