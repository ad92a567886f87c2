#include "running.h"

#define ROWS " --format csv 2>warnings | tail -n +2"

/* These follow an event's time. */
#define STEP(pid, ip) " app:step context.vpid=" #pid " context.ip=" #ip ";"
#define LOAD(name) " lttng_ust_lib:load context.vpid=7 baddr=4096 memsz=256 path=/none/" #name ";"

WEFT_TEST(an_address_is_named_by_what_its_process_had_there_at_the_time)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write(
        "t", WEFT_TYPED_USER,
        "1" LOAD(a) "2" STEP(7, 4100) "3" STEP(8, 4100) "4" STEP(7, 4100) "5" LOAD(b) "6" STEP(7, 4100));
    expect_output(run("$WEFT table call-sites t" ROWS " | cut -d, -f1-4"),
                  "a+0x4,app:step,2,7\n0x1004,app:step,1,8\nb+0x4,app:step,1,7\n");
    expect_output(run("$WEFT table call-sites t --from 4" ROWS " | cut -d, -f1,3"), "a+0x4,1\nb+0x4,1\n");
    expect_output(run("$WEFT events t" ROWS " | sed 's/.*,//' | tr '\\n' ' '"), " a+0x4 0x1004 a+0x4  b+0x4 ");
}

WEFT_TEST(the_tracer_s_own_events_have_no_site)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT events --sample --limit 1 --format csv | head -n 1"), "time_ns,trace,cpu,name,fields\n");
    expect_complaint(run("$WEFT table call-sites --sample"), 1, "--type=ip");
}

WEFT_TEST(a_recorded_event_is_traced_to_its_line)
{
    g_autofree char *path = weft_sample_dup_path("programs/shop");
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT events %s" ROWS " | grep _tracef:event | sed 's/.*,//' | uniq -c | tr -s ' '", path),
                  " 7 announce (/src/shop.c:21)\n");
}

WEFT_TEST(public_traces_with_no_binaries_show_offsets)
{
    char *found = weft_corpus_dup_path("public/ctf/tracecompass");

    if (found == NULL)
        skip();

    g_autofree char *folder = found;
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(
        run("for t in %s/debuginfo-*; do $WEFT table call-sites $t" ROWS " | cut -d, -f1 | xargs; done", folder),
        "foo+0x400100 0x400100 bar+0x500100\nfoo+0x400100 bar+0x400100\n"
        "main.out+0x400eb2 libhello.so+0x15ae libhello.so+0x1680 libhello.so+0x1745\nlibhello_so+0x14d4\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_is_named_by_what_its_process_had_there_at_the_time),
        cmocka_unit_test(the_tracer_s_own_events_have_no_site),
        cmocka_unit_test(a_recorded_event_is_traced_to_its_line),
        cmocka_unit_test(public_traces_with_no_binaries_show_offsets),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
