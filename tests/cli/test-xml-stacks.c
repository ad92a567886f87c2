#include "running.h"

#define ROWS " --format csv | tail -n +2"
#define TIMES ROWS " | cut -d, -f1-4 | LC_ALL=C sort | tr '\\n' ' '"

/* These follow an event's time. */
#define WHO(tid) " context.vtid=" #tid " context.vpid=7"
#define BEGIN(tid, what) " app:begin" WHO(tid) " what=" #what ";"
#define END(tid) " app:end" WHO(tid) ";"
#define IN(address) " lttng_ust_cyg_profile:func_entry" WHO(7) " addr=" #address ";"
#define OUT(address) " lttng_ust_cyg_profile:func_exit" WHO(7) " addr=" #address ";"

#define BY_THREAD "<level path='Threads/*'/><thread level='0'/>"
#define OF_THREAD                                                                                                      \
    "<stateAttribute type='constant' value='Threads'/><stateAttribute type='eventField' value='context.vtid'/>"
#define STACK OF_THREAD "<stateAttribute type='constant' value='CallStack'/>"

static void
write_analysis(const char *group)
{
    g_autofree char *text = g_strdup_printf(
        "<tmfxml><callstack id='steps'><callstackGroup name='Steps'>%s</callstackGroup>"
        "<stateProvider id='step-states' version='1'><eventHandler eventName='app:begin'>"
        "<stateChange>" OF_THREAD "<stateAttribute type='constant' value='cpu'/>"
        "<stateValue type='eventField' value='cpu'/></stateChange>"
        "<stateChange>" STACK "<stateValue type='eventField' value='what' stack='push'/></stateChange></eventHandler>"
        "<eventHandler eventName='app:end'><stateChange>" STACK "<stateValue type='null' stack='pop'/></stateChange>"
        "</eventHandler></stateProvider></callstack></tmfxml>",
        group);

    write_file("steps.xml", text);
}

/* Each of @expected is "function,calls,total_ns,self_ns ". */
static void
expect_functions(const char *group, const char *events, const char *expected)
{
    write_analysis(group);
    if (events != NULL)
        weft_typed_trace_write("t/ust", WEFT_TYPED_USER " hostname=box", events);
    expect_output(run("$WEFT table functions t --xml steps.xml 2>warnings" TIMES), expected);
}

WEFT_TEST(an_xml_stack_is_enough_for_the_view)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_functions(
        BY_THREAD,
        "10" BEGIN(7, ask) "12" BEGIN(8, ask) "13" BEGIN(7, read) "17" END(7) "20" END(7) "30" END(8) "40 last",
        "ask,2,28,24 read,1,4,4 ");
    expect_output(run("$WEFT render call-stack t --xml steps.xml -o t.svg"), "");
    expect_complaint(run("$WEFT table functions t"), 1, "-finstrument-functions");
}

WEFT_TEST(xml_frames_merge_with_native_ones_only_where_they_name_their_thread)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_functions(BY_THREAD, "0" IN(1) "2" BEGIN(7, ask) "5" IN(2) "9" OUT(2) "12" END(7) "20" OUT(1),
                     "0x1,1,20,10 0x2,1,4,4 ask,1,10,6 ");
    expect_functions("<level path='Threads/*'/>", NULL, "0x1,1,20,16 0x2,1,4,4 ask,1,10,10 ");
    expect_output(run("$WEFT table functions t" TIMES), "0x1,1,20,16 0x2,1,4,4 ");
}

WEFT_TEST(an_xml_frame_outlives_the_function_that_began_it)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_functions(BY_THREAD, "0" IN(1) "2" BEGIN(7, ask) "5" OUT(1) "8" IN(2) "12" END(7) "20" OUT(2),
                     "0x1,1,5,2 0x2,1,12,12 ask,1,10,6 ");
}

WEFT_TEST(a_frame_that_is_never_left_lasts_to_the_end)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_functions(BY_THREAD, "10" BEGIN(7, ask) "15" BEGIN(7, read) "29" END(7), "ask,1,20,6 read,1,14,14 ");
}

WEFT_TEST(a_number_is_an_address_in_the_thread_s_process)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_functions(BY_THREAD,
                     "1 lttng_ust_statedump:bin_info context.vpid=7 baddr=4096 memsz=256 path=/none/a;"
                     "2" BEGIN(8, 4100) "5" END(8) "9 last",
                     "a+0x4,1,3,3 ");
}

WEFT_TEST(the_kernel_tells_who_was_on_the_cpu_and_what_it_called)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write(
        "t/kernel", WEFT_TYPED_KERNEL " hostname=box",
        "0" WEFT_TYPED_SWITCH(0, 7) "1 syscall_entry_read; 2 syscall_exit_read ret=0;"
                                    "13 syscall_entry_write; 16 syscall_exit_write ret=0; 50" WEFT_TYPED_SWITCH(7, 0));
    expect_functions("<level path='Threads/*'/><thread cpu='cpu'/>", "10" BEGIN(7, ask) "20" END(7) "30 last",
                     "ask,1,10,7 ");
    expect_output(run("$WEFT states call-stack t --xml steps.xml --at 14" ROWS),
                  "7/0,10,20,call:ask\n7/1,13,16,syscall:write\n");
}

WEFT_TEST(an_xml_stack_of_the_sample_s_calls_counts_as_the_built_in_one_does)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_analysis("<level path='Threads/*'/>");
    expect_output(
        run("sed -i \"s/app:begin/lttng_ust_cyg_profile:func_entry/; s/app:end/lttng_ust_cyg_profile:func_exit/;"
            "s/'what'/'addr'/\" steps.xml"),
        "");

    g_autofree char *twice =
        steal_output(run("$WEFT table functions --sample" ROWS " | awk -F, '{ print $1, 2 * $2, 2 * $3 }' | sort"));

    expect_part(twice, "shade 2976 ");
    expect_output(
        run("$WEFT table functions --sample --xml steps.xml" ROWS " | awk -F, '{ print $1, 1 * $2, 1 * $3 }' | sort"),
        twice);
}

WEFT_TEST(a_kernel_address_is_named_by_kallsyms)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("kallsyms", "ffffffffffffff00 T tick\nffffffffffffff80 T tock\nffffffffffffffc0 T end\n");
    write_analysis(BY_THREAD);
    weft_typed_trace_write("t", WEFT_TYPED_KERNEL, "2" BEGIN(8, -256) "5" END(8) "9 last");
    expect_output(run("$WEFT table functions t --xml steps.xml --symbols kallsyms" TIMES), "tick,1,3,3 ");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_xml_stack_is_enough_for_the_view),
        cmocka_unit_test(xml_frames_merge_with_native_ones_only_where_they_name_their_thread),
        cmocka_unit_test(an_xml_frame_outlives_the_function_that_began_it),
        cmocka_unit_test(a_frame_that_is_never_left_lasts_to_the_end),
        cmocka_unit_test(a_number_is_an_address_in_the_thread_s_process),
        cmocka_unit_test(the_kernel_tells_who_was_on_the_cpu_and_what_it_called),
        cmocka_unit_test(an_xml_stack_of_the_sample_s_calls_counts_as_the_built_in_one_does),
        cmocka_unit_test(a_kernel_address_is_named_by_kallsyms),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
