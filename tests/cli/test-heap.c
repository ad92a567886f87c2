#include "running.h"

#define ROWS " --format csv | tail -n +2"

/* These follow an event's time. */
#define BY(tid, pid, ip) " context.vtid=" #tid " context.vpid=" #pid " context.ip=" #ip
#define CALL(name, ip, fields) " lttng_ust_libc:" name BY(7, 7, ip) " " fields ";"
#define MALLOC(ip, bytes, address) CALL("malloc", ip, "size=" #bytes " ptr=" #address)
#define REALLOC(ip, old, bytes, address) CALL("realloc", ip, "in_ptr=" #old " size=" #bytes " ptr=" #address)
#define FREE(address) CALL("free", 9, "ptr=" #address)

/* Each of @expected is "function,bytes,blocks ". */
static void
expect_leaks(const char *events, const char *expected)
{
    weft_typed_trace_write("t", WEFT_TYPED_USER, events);
    expect_output(run("$WEFT table heap-leaks t 2>warnings" ROWS " | cut -d, -f1-3 | tr '\\n' ' '"), expected);
}

WEFT_TEST(blocks_never_freed_are_summed_by_site)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_leaks("1" MALLOC(1, 10, 100) "2" MALLOC(1, 20, 200) "3" MALLOC(1, 40, 300) "4" FREE(200) "5" FREE(
                     0) "6" CALL("calloc", 2, "nmemb=3 size=100 ptr=400"),
                 "0x2,300,1 0x1,50,2 ");
    expect_output(run("cat warnings; $WEFT states heap t" ROWS " | cut -d, -f2,4 | tr '\\n' ' '"),
                  "1,10 2,30 3,70 4,50 6,350 ");
    expect_output(run("$WEFT table heap-leaks t --from 2 --to 5" ROWS " | cut -d, -f1-3"), "0x1,40,1\n");
    expect_output(run("$WEFT render heap-use t -o t.svg"), "");
    expect_complaint(run("$WEFT table heap-leaks $TOUR"), 1, "liblttng-ust-libc-wrapper.so");
}

WEFT_TEST(a_realloc_moves_frees_or_on_failure_keeps_its_block)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_leaks(
        "1" REALLOC(1, 0, 10, 100) "2" REALLOC(2, 100, 50, 200) "3" REALLOC(3, 200, 999, 0) "4" MALLOC(
            4, 5, 300) "5" REALLOC(5, 300, 0, 0) "6" CALL("posix_memalign", 6,
                                                          "out_ptr=77 alignment=3 size=8 result=22") "7" FREE(555),
        "0x2,50,1 ");
    expect_output(run("cut -d: -f3- warnings"), " allocations that failed: 2\n");
}

WEFT_TEST(another_thread_may_get_an_address_before_its_realloc_is_recorded)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_leaks("1" MALLOC(1, 10, 100) "2 lttng_ust_libc:malloc" BY(8, 7, 2) " size=8 ptr=100;"
                                                                              "3" REALLOC(3, 100, 50, 200),
                 "0x3,50,1 0x2,8,1 ");
    expect_output(run("cat warnings"), "");
}

WEFT_TEST(the_provider_of_old_tracers_is_read_too)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_leaks("1 ust_libc:malloc" BY(7, 7, 1) " size=8 ptr=100", "0x1,8,1 ");
}

WEFT_TEST(each_process_has_its_own_addresses)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_leaks("1" MALLOC(1, 10, 100) "2 lttng_ust_libc:malloc" BY(8, 8, 1) " size=8 ptr=100; 3" FREE(100),
                 "0x1,8,1 ");
}

WEFT_TEST(the_recorded_program_s_leaks_are_found_at_their_lines)
{
    g_autofree char *path = weft_sample_dup_path("programs/shop");
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table heap-leaks %s 2>warnings" ROWS " | grep shop.c | cut -d, -f1-3,8,9", path),
                  "leak_grown,200000,1,/src/shop.c,19\nleak_order,7000,7,/src/shop.c,16\n"
                  "leak_table,3000,1,/src/shop.c,17\nleak_aligned,640,1,/src/shop.c,18\n"
                  "after_exec,77,1,/src/shop.c,42\n");
}

WEFT_TEST(without_a_vpid_a_thread_frees_its_own_block_first)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_leaks(
        "1 lttng_ust_libc:malloc context.vtid=7 size=1 ptr=100; 2 lttng_ust_libc:malloc context.vtid=8 size=2 ptr=100;"
        "3 lttng_ust_libc:malloc context.vtid=7 size=4 ptr=200; 4 lttng_ust_libc:free context.vtid=8 ptr=100;"
        "5 lttng_ust_libc:free context.vtid=8 ptr=200",
        ",1,1 ");
    expect_output(run("grep -c 'type=vpid\\|type=ip' warnings; wc -l <warnings"), "2\n2\n");
}

WEFT_TEST(the_public_trace_s_four_heaps_stay_apart)
{
    char *found = weft_corpus_dup_path("public/ctf/tracecompass/memory");

    if (found == NULL)
        skip();

    g_autofree char *path = found;
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table heap-leaks %s 2>warnings" ROWS " | cut -d, -f2,3,5 | sort | xargs", path),
                  "16416,4,10613 20,2,10604 8,1,10611\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_never_freed_are_summed_by_site),
        cmocka_unit_test(a_realloc_moves_frees_or_on_failure_keeps_its_block),
        cmocka_unit_test(another_thread_may_get_an_address_before_its_realloc_is_recorded),
        cmocka_unit_test(the_provider_of_old_tracers_is_read_too),
        cmocka_unit_test(each_process_has_its_own_addresses),
        cmocka_unit_test(the_recorded_program_s_leaks_are_found_at_their_lines),
        cmocka_unit_test(without_a_vpid_a_thread_frees_its_own_block_first),
        cmocka_unit_test(the_public_trace_s_four_heaps_stay_apart),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
