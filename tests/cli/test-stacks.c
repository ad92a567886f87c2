#include "running.h"

#define ROWS " --format csv | tail -n +2"
#define COUNTS ROWS " | cut -d, -f1,2 | LC_ALL=C sort | tr '\\n' ' '"

/* These follow an event's time. */
#define IN(address) " lttng_ust_cyg_profile:func_entry context.vtid=7 context.vpid=7 addr=" #address ";"
#define OUT(address) " lttng_ust_cyg_profile:func_exit context.vtid=7 context.vpid=7 addr=" #address ";"
#define CALL(name) " python:call context.vtid=7 context.vpid=7 co_name=" #name ";"
#define RETURN " python:return context.vtid=7 context.vpid=7;"
#define DUMP(writer) " lttng_ust_statedump:start context.vtid=" #writer " context.vpid=7;"
#define MAPPED(event, base, name) " lttng_ust_" event " context.vpid=7 baddr=" #base " memsz=256 path=/none/" #name ";"
#define DUMPED(base, name) MAPPED("statedump:bin_info", base, name)

static void
write_traces(const char *kernel, const char *user)
{
    if (kernel != NULL)
        weft_typed_trace_write("t/kernel", WEFT_TYPED_KERNEL " hostname=box", kernel);
    weft_typed_trace_write("t/ust", WEFT_TYPED_USER " hostname=box", user);
}

/* Each of @expected is "function,calls,total_ns,self_ns ". @kernel may be NULL. */
static void
expect_functions(const char *kernel, const char *user, const char *expected)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_traces(kernel, user);
    expect_output(run("$WEFT table functions t 2>warnings" ROWS " | cut -d, -f1-4 | LC_ALL=C sort | tr '\\n' ' '"),
                  expected);
}

WEFT_TEST(python_native_code_and_the_kernel_make_one_stack)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_traces(
        "90" WEFT_TYPED_SWITCH(0, 7) "91 syscall_entry_read; 92 syscall_exit_read ret=0;"
                                     "106 syscall_entry_write; 108" WEFT_TYPED_SWITCH(7, 0) "111" WEFT_TYPED_SWITCH(
                                         0, 7) "112 syscall_exit_write ret=0; 130" WEFT_TYPED_SWITCH(7, 0),
        "100" CALL(main) "102" IN(15) "104" CALL(emit) "114" RETURN "118" OUT(15) "120" RETURN);
    expect_output(run("$WEFT table functions t" ROWS " | cut -d, -f1-9"),
                  "main,1,20,4,17,20,20,20,0\n0xf,1,16,6,13,16,16,16,0\nemit,1,10,4,7,10,10,10,6\n");
    expect_output(run("$WEFT table functions t --from 103 --to 115" ROWS " | cut -d, -f1-9"),
                  "main,1,12,0,9,,,,0\n0xf,1,12,2,9,,,,0\nemit,1,10,4,7,10,10,10,6\n");
}

WEFT_TEST(recursion_counts_once_even_10000_deep)
{
    g_autoptr(GString) events = g_string_new(NULL);

    for (int i = 0; i < 20000; i++)
        g_string_append_printf(events, "%d%s", i, i < 10000 ? IN(1) : OUT(1));
    expect_functions(NULL, events->str, "0x1,10000,19999,19999 ");
}

WEFT_TEST(calls_that_touch_or_take_no_time_stay_apart)
{
    expect_functions(NULL, "0" IN(1) "5" OUT(1) "5" IN(1) "9" OUT(1) "9" IN(1) "9" OUT(1) "20" IN(2) "21" OUT(2),
                     "0x1,3,10,10 0x2,1,1,1 ");
}

WEFT_TEST(an_exit_with_no_entry_encloses_all_before_it)
{
    expect_functions(NULL, "10" IN(3) "12" OUT(3) "15" OUT(2) "16" IN(3) "17" OUT(3) "18" RETURN "20" OUT(1),
                     "0x1,1,10,4 0x2,1,5,3 0x3,2,3,3 ");
}

WEFT_TEST(a_longjmp_cuts_short_what_it_skips)
{
    expect_functions(NULL, "0" IN(1) "1" IN(2) "3" IN(3) "7" OUT(1) "8" IN(3) "9" OUT(3),
                     "0x1,1,7,1 0x2,1,6,2 0x3,2,5,5 ");
}

WEFT_TEST(a_frame_outlives_a_caller_of_another_source)
{
    expect_functions(NULL, "0" CALL(raises) "2" IN(1) "5" RETURN "9" OUT(1), "0x1,1,7,7 raises,1,5,2 ");
}

WEFT_TEST(exec_ends_frames_and_changes_what_addresses_mean)
{
    expect_functions(
        NULL,
        "0" DUMP(8) "1" DUMPED(4096, old) "2" IN(4100) "10" DUMP(9) "11" DUMPED(4096, new) "12" IN(4100) "15" OUT(4100),
        "new+0x4,1,3,3 old+0x4,1,8,8 ");
}

WEFT_TEST(the_kernel_tells_of_an_exec_with_no_dump)
{
    expect_functions(
        "0" WEFT_TYPED_SWITCH(0, 7) "1 syscall_entry_read; 2 syscall_exit_read ret=0;"
                                    "20 syscall_entry_execve; 25 syscall_exit_execve ret=0; 90" WEFT_TYPED_SWITCH(7, 0),
        "10" IN(1) "80 other:event", "0x1,1,10,10 ");
}

WEFT_TEST(a_repeated_dump_ends_nothing)
{
    expect_functions(NULL,
                     "0" DUMP(8) "1" DUMPED(4096, a) "2" IN(4100) "10" DUMP(8) "11" DUMPED(4096, a) "15" OUT(4100),
                     "a+0x4,1,13,13 ");
}

WEFT_TEST(libraries_may_take_turns_at_an_address)
{
    expect_functions(NULL,
                     "1" MAPPED("lib:load", 4096, a) "2" IN(4100) "3" OUT(
                         4100) "4 lttng_ust_lib:unload context.vpid=7 baddr=4096;"
                               "5" MAPPED("lib:load", 4096, b) "6" IN(4100) "8" OUT(4100),
                     "a+0x4,1,1,1 b+0x4,1,2,2 ");
}

WEFT_TEST(a_forked_child_returns_through_its_parent_s_frames)
{
    expect_functions(
        "0" WEFT_TYPED_SWITCH(
            0,
            7) "20 sched_process_fork parent_comm=t7 parent_tid=7 parent_pid=7 child_comm=t7 child_tid=9 child_pid=9;"
               "21@1" WEFT_TYPED_SWITCH(0, 9) "90" WEFT_TYPED_SWITCH(7, 0),
        "1" DUMPED(4096, a) "10" IN(4100) "30" OUT(
            4100) "25@1 lttng_ust_cyg_profile:func_exit context.vtid=9 context.vpid=9 addr=4100",
        "a+0x4,2,25,24 ");
}

WEFT_TEST(without_a_vtid_the_kernel_tells_the_thread)
{
    static const char calls[] = "10 python:call co_name=a; 25 python:call co_name=b; 45 python:return;"
                                "55 python:return";

    expect_functions("0" WEFT_TYPED_SWITCH(0, 7) "20" WEFT_TYPED_SWITCH(7, 8) "40" WEFT_TYPED_SWITCH(
                         8, 7) "50" WEFT_TYPED_SWITCH(7, 8) "60" WEFT_TYPED_SWITCH(8, 0),
                     calls, "a,1,35,15 b,1,30,20 ");

    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_traces(NULL, calls);
    expect_complaint(run("$WEFT table functions t"), 1, "lttng add-context --userspace --type=vtid");
}

WEFT_TEST(the_sample_s_calls_equal_what_the_program_counted)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table functions --sample" COUNTS),
                  "blend,120 commit_tile,120 flush_image,1 load_scene,1 lock_canvas,120 main,1 parse_object,12 "
                  "render_all,1 render_row,480 render_tile,120 save_image,1 shade,1488 trace_ray,1488 worker_main,3 "
                  "write_tile,120 ");
    expect_output(run("$WEFT table functions --sample" ROWS " | grep ^blend | cut -d, -f10-"),
                  "render,/opt/build/render.c,54\n");
    expect_output(run("$WEFT render call-stack --sample -o chart.svg && test -s chart.svg"), "");
}

WEFT_TEST(binaries_are_looked_for_where_the_user_says)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("mkdir -p a/b root/opt && cp -r $TOUR a/b/t && cp -r $TOUR/../bin root/opt/"), "");
    expect_output(run("$WEFT table functions a/b/t 2>warnings" ROWS " | grep -c '^render+0x'"), "15\n");
    expect_output(run("grep -c /opt/bin/render warnings"), "1\n");
    expect_output(run("$WEFT table functions a/b/t --symbols root" ROWS " | grep -c ^shade,1488"), "1\n");
    expect_output(run("$WEFT table functions a/b/t --sysroot root" ROWS " | grep -c ^shade,1488"), "1\n");
    expect_complaint(run("$WEFT table functions a/b/t --symbols nowhere"), 1, "nowhere");

    expect_output(run("mkdir other && cp $WEFT other/render"), "");
    expect_output(run("$WEFT table functions a/b/t --symbols other 2>warnings" ROWS " | grep -c '^render+0x'"), "15\n");
    expect_output(run("grep -c other/render warnings"), "1\n");
}

WEFT_TEST(python_s_calls_equal_what_the_program_counted)
{
    char *path = weft_corpus_dup_path("recorded/python-stack/python-stack");

    if (path == NULL)
        skip();

    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table functions %s" COUNTS, path),
                  "apply_window,9 blocks,11 butterfly,183 fft,183 fib,465 heartbeat,5 main,1 process,1 read_block,10 "
                  "signal_settle,1 signal_spectrum,9 transform,10 validate,10 ");
    g_free(path);
}

WEFT_TEST(traces_with_no_binaries_show_addresses)
{
    char *path = weft_corpus_dup_path("public/ctf/tracecompass/cyg-profile");

    if (path == NULL)
        skip();

    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table functions %s/glxgears-cyg-profile --limit 3" COUNTS, path),
                  "0x403760,617 0x4045c8,1 0x40472b,1 ");
    expect_output(run("$WEFT table functions %s/glxgears-cyg-profile-fast --limit 3" COUNTS, path),
                  "0x403760,640 0x4045c8,1 0x40472b,1 ");
    g_free(path);
}

WEFT_TEST(a_recorded_program_s_calls_outlast_longjmp_exceptions_dlopen_fork_and_exec)
{
    g_autofree char *path = weft_sample_dup_path("programs/shop");
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table functions %s" COUNTS, path),
                  "after_exec,1 announce,7 borrow,7 dive,5 escape,1 first_prepare,1 first_work,1 in_child,1 "
                  "leak_aligned,1 leak_grown,1 leak_order,7 leak_table,1 main,2 run,1 run,1 run,1 second_prepare,1 "
                  "second_work,1 serve,1 shop::Cart<int>::add(int) const,4 shop::fill(int),4 split,2 use_library,3 ");
}

WEFT_TEST(the_shipped_hook_s_recording_has_python_over_c)
{
    g_autofree char *path = weft_sample_dup_path("programs/report");
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(
        run("$WEFT table functions %s" ROWS " | grep 'report.py\\|first.c' | cut -d, -f1,2 | LC_ALL=C sort | xargs",
            path),
        "<module>,1 Report,1 Report.fail,1 Report.lines,4 first_prepare,1 first_work,1 main,1 native,1 run,1\n");
}

WEFT_TEST(system_calls_are_leaves_of_the_innermost_frame)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_traces("0" WEFT_TYPED_SWITCH(
                     0, 7) "1 syscall_entry_read; 2 syscall_exit_read ret=0;"
                           "13 syscall_entry_write; 14" WEFT_TYPED_SWITCH(7, 0) "16" WEFT_TYPED_SWITCH(
                               0, 7) "17 syscall_exit_write ret=0;"
                                     "22 syscall_entry_read; 24 syscall_exit_read ret=0; 50" WEFT_TYPED_SWITCH(7, 0),
                 "10" CALL(main) "12" IN(1) "20" OUT(1) "30" RETURN);
    expect_output(run("$WEFT states call-stack t" ROWS " | grep -v none"),
                  "7/0,10,30,call:main\n7/1,12,20,call:0x1\n7/1,22,24,syscall:read\n7/2,13,17,syscall:write\n");
}

WEFT_TEST(an_old_dump_s_module_ends_with_its_file)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_traces(NULL, "1 ust_baddr_statedump:soinfo context.vpid=7 baddr=65536 sopath=/none/render;"
                       "2" IN(73190) "3" OUT(73190) "4" IN(268435456) "5" OUT(268435456));
    expect_output(run("$WEFT table functions t 2>warnings" COUNTS), "render+0x1de6,1 render+0xfff0000,1 ");
    expect_output(run("$WEFT table functions t --symbols $TOUR/../bin" COUNTS), "0x10000000,1 main,1 ");
}

WEFT_TEST(the_sample_s_writes_are_leaves_as_often_as_the_program_counted)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT states call-stack --sample --path '350/3'" ROWS " | grep -c syscall:write$"), "120\n");
}

WEFT_TEST(a_recorded_stack_runs_from_python_through_c_to_the_kernel)
{
    char *found = weft_corpus_dup_path("recorded/python-stack/python-stack");

    if (found == NULL)
        skip();

    g_autofree char *path = found;
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT states call-stack %s --path '194/*' --at +240ms" ROWS
                      " | grep -v none | cut -d, -f4 | sed 's/0x.*/C/' | xargs",
                      path),
                  "call:main call:process call:C syscall:clock_nanosleep\n");
    expect_output(run("$WEFT table functions %s --from +240ms --to +241ms" COUNTS, path),
                  "heartbeat,1 main,1 process,1 signal_settle,1 ");
}

#define FROM(edge, site)                                                                                               \
    " lttng_ust_cyg_profile:func_" #edge " context.vtid=7 context.vpid=7 addr=1 call_site=" #site ";"

WEFT_TEST(a_longjmp_within_a_recursion_goes_by_the_call_site)
{
    expect_functions(NULL, "0" FROM(entry, 50) "2" FROM(entry, 60) "5" FROM(exit, 50) "6" IN(2) "9" OUT(2),
                     "0x1,2,5,5 0x2,1,3,3 ");
}

/* 1 resumes the coroutine 3 twice, through 2. */
WEFT_TEST(a_resumed_coroutine_does_not_enclose_its_scheduler)
{
    expect_functions(NULL, "0" IN(1) "1" IN(2) "2" IN(3) "4" OUT(2) "6" IN(2) "9" OUT(3) "10" OUT(2) "12" OUT(1),
                     "0x1,1,12,5 0x2,2,7,2 0x3,2,5,5 ");
}

WEFT_TEST(a_new_program_with_no_dump_starts_a_new_stack_and_a_failed_exec_does_not)
{
    expect_functions(
        "0" WEFT_TYPED_SWITCH(
            0, 7) "1 syscall_entry_read; 2 syscall_exit_read ret=0;"
                  "11 syscall_entry_execve; 12 syscall_exit_execve ret=-2; 20 syscall_entry_execve;"
                  "22 sched_process_exec filename=/bin/new tid=7 old_tid=7; 25 syscall_exit_execve ret=0; 90 end",
        "10" IN(1) "15" IN(2) "30" IN(3) "40" OUT(3), "0x1,1,10,4 0x2,1,5,5 0x3,1,10,10 ");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(python_native_code_and_the_kernel_make_one_stack),
        cmocka_unit_test(recursion_counts_once_even_10000_deep),
        cmocka_unit_test(calls_that_touch_or_take_no_time_stay_apart),
        cmocka_unit_test(an_exit_with_no_entry_encloses_all_before_it),
        cmocka_unit_test(a_longjmp_cuts_short_what_it_skips),
        cmocka_unit_test(a_frame_outlives_a_caller_of_another_source),
        cmocka_unit_test(exec_ends_frames_and_changes_what_addresses_mean),
        cmocka_unit_test(the_kernel_tells_of_an_exec_with_no_dump),
        cmocka_unit_test(a_repeated_dump_ends_nothing),
        cmocka_unit_test(libraries_may_take_turns_at_an_address),
        cmocka_unit_test(a_forked_child_returns_through_its_parent_s_frames),
        cmocka_unit_test(without_a_vtid_the_kernel_tells_the_thread),
        cmocka_unit_test(the_sample_s_calls_equal_what_the_program_counted),
        cmocka_unit_test(binaries_are_looked_for_where_the_user_says),
        cmocka_unit_test(python_s_calls_equal_what_the_program_counted),
        cmocka_unit_test(traces_with_no_binaries_show_addresses),
        cmocka_unit_test(a_recorded_program_s_calls_outlast_longjmp_exceptions_dlopen_fork_and_exec),
        cmocka_unit_test(the_shipped_hook_s_recording_has_python_over_c),
        cmocka_unit_test(system_calls_are_leaves_of_the_innermost_frame),
        cmocka_unit_test(an_old_dump_s_module_ends_with_its_file),
        cmocka_unit_test(the_sample_s_writes_are_leaves_as_often_as_the_program_counted),
        cmocka_unit_test(a_recorded_stack_runs_from_python_through_c_to_the_kernel),
        cmocka_unit_test(a_longjmp_within_a_recursion_goes_by_the_call_site),
        cmocka_unit_test(a_resumed_coroutine_does_not_enclose_its_scheduler),
        cmocka_unit_test(a_new_program_with_no_dump_starts_a_new_stack_and_a_failed_exec_does_not),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
