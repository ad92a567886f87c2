#include "columns.h"
#include "running.h"

#define ALPHA "4026532227"
#define BETA "4026532284"
#define INNER "4026532224"

/* Threads 20 and 30 are each PID 1 of a container. */
#define TENANT(tid, inode)                                                                                             \
    "1 lttng_statedump_process_state tid=" #tid " pid=" #tid " ppid=1 name=t" #tid " status=5;"                        \
    "1 lttng_statedump_process_pid_ns tid=" #tid " vtid=1 vpid=1 ns_level=1 ns_inum=" inode ";"
#define TENANTS TENANT(20, ALPHA) TENANT(30, BETA)

static WeftScratch *
enter_recording(void)
{
    WeftScratch *scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("containers/containers");

    expect_output(run("ln -s '%s' c", path), "");
    return scratch;
}

static gint64
read_number(Outcome *outcome)
{
    g_autofree char *text = steal_output(outcome);

    return g_ascii_strtoll(text, NULL, 10);
}

WEFT_TEST(containers_and_ids_equal_the_ground_truth)
{
    g_autoptr(WeftScratch) scratch = enter_recording();

    expect_output(
        run("$WEFT table containers c 2>/dev/null" ONLY("container,pid_ns,parent_pid_ns,level,pid,read_bytes")),
        "(host),4026531836,,0,, bash-275," ALPHA ",4026531836,1,275, beta-294," BETA ",4026531836,1,294, "
        "beta-294/bash-307," INNER "," BETA ",2,307, ");
    expect_output(run("$WEFT table threads c --filter 'name == ticker && running > 10ms' --sort tid" ONLY(
                      "tid,vtid,vpid,pid_ns")),
                  "286,10,10," ALPHA " 291,,, 303,10,10," BETA " 315,9,9," INNER " ");

    /* The cgroup of beta, which holds the inner one too, counted 696 ms. */
    assert_in_range(
        read_number(run("$WEFT table containers c --filter 'pid == 294' 2>/dev/null" ONLY("total_running_ns"))),
        682000000, 710000000);
}

/* The recording's contexts are a second opinion. */
WEFT_TEST(events_segments_and_intervals_are_filtered_by_container)
{
    g_autoptr(WeftScratch) scratch = enter_recording();

    expect_output(run("$WEFT events c --count --filter 'name == count:tick && container == \"beta*\"'"), "200\n");
    expect_output(run("$WEFT events c --count --filter 'context.pid_ns == " ALPHA " && !(container == bash-275)'"),
                  "0\n");
    assert_int_equal(
        read_number(
            run("$WEFT table syscalls-stats c --filter 'name == getpid && container == bash-275'" ONLY("count"))),
        read_number(run("$WEFT events c --count --filter 'name == syscall_exit_getpid && "
                        "context.pid_ns == " ALPHA "'")));
    expect_output(run("$WEFT table syscalls-stats c --set by=container --filter 'name == unshare' --sort name" ONLY(
                      "container,count")),
                  "(host),1 beta-294,1 ");
    expect_output(run("$WEFT render containers,container-usage c --filter 'container == \"*/*\" && vtid == 9' -o a.svg "
                      "&& test -s a.svg"),
                  "");
    expect_output(run("for each in 'pid_ns == " ALPHA "' 'container == bash-275'; do $WEFT render fused c --filter "
                      "\"$each\" -o a.png && cksum <a.png; done | uniq -c | awk '{ print $1 }'"),
                  "2\n");
}

WEFT_TEST(a_trace_without_containers_is_as_it_was)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table threads $TOUR --format csv | head -1 | sed 's/.*,//'"), "switches\n");
    expect_output(run("$WEFT table containers $TOUR" ONLY("container")), "(host) ");
    expect_complaint(run("$WEFT events $TOUR --filter 'container == web'"), 2, "nothing here is called");
}

WEFT_TEST(files_and_disks_are_charged_to_the_callers_container)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_story_write("t",
                           TENANTS "10 0>20; 11 syscall_entry_write fd=3 count=100; 15 syscall_exit_write ret=90;"
                                   "20 20>30; 21 syscall_entry_read fd=3 count=4096;"
                                   "22 block_rq_issue dev=1 sector=8 nr_sector=8 bytes=4096 rwbs=4 tid=30 comm=t30;"
                                   "25 block_rq_complete dev=1 sector=8 nr_sector=8 error=0 rwbs=4;"
                                   "28 syscall_exit_read ret=4000; 50 30>0; 60 end");
    expect_output(run("$WEFT table containers t --filter 'level > 0' 2>/dev/null" ONLY(
                      "container,running_ns,read_bytes,written_bytes,io_ns,disk_requests,disk_read_bytes")),
                  "t20-20,10,0,90,4,0,0 t30-30,30,4000,0,7,1,4096 ");
}

#define CALL(time, name, contexts) #time " python:call context.vtid=1 context.vpid=1" contexts " co_name=" #name ";"
#define RETURN(time, contexts) #time " python:return context.vtid=1 context.vpid=1" contexts ";"
#define CALLS(in_first, in_second)                                                                                     \
    CALL(11, first, in_first) CALL(21, second, in_second) RETURN(25, in_second) RETURN(35, in_first)

WEFT_TEST(calls_of_two_threads_with_one_vtid_land_on_their_own)
{
    static const char *const programs[] = {CALLS("", ""), CALLS(" context.pid_ns=" ALPHA, " context.pid_ns=" BETA)};

    for (gsize i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autoptr(WeftScratch) scratch = enter_scratch();

        weft_typed_trace_write("t/kernel", WEFT_TYPED_KERNEL " hostname=box",
                               TENANTS "10" WEFT_TYPED_SWITCH(0, 20) "20" WEFT_TYPED_SWITCH(
                                   20, 30) "30" WEFT_TYPED_SWITCH(30, 20) "40" WEFT_TYPED_SWITCH(20, 0));
        weft_typed_trace_write("t/ust", WEFT_TYPED_USER " hostname=box", programs[i]);
        expect_output(run("$WEFT table functions t --filter 'tid == 20 && pid == 20'" ONLY("function,total_ns")),
                      "first,24 ");
        expect_output(run("$WEFT table functions t --filter 'container == t30-30'" ONLY("function,total_ns")),
                      "second,4 ");
    }
}

WEFT_TEST(a_span_with_inner_ids_finds_the_thread_that_ran)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", WEFT_TYPED_KERNEL " hostname=box",
                           TENANTS "10" WEFT_TYPED_SWITCH(0, 20) "20" WEFT_TYPED_SWITCH(
                               20, 0) "50000000" WEFT_TYPED_SWITCH(0, 30) "60000000" WEFT_TYPED_SWITCH(30, 0));
    write_file(
        "spans.json",
        "{\"resourceSpans\":[{\"resource\":{\"attributes\":[{\"key\":\"process.pid\",\"value\":{\"intValue\":\"1\"}}]},"
        "\"scopeSpans\":[{\"spans\":[{\"traceId\":\"1\",\"spanId\":\"a\",\"name\":\"get\","
        "\"startTimeUnixNano\":51000000,\"endTimeUnixNano\":52000000,"
        "\"attributes\":[{\"key\":\"thread.id\",\"value\":{\"intValue\":\"1\"}}]}]}]}]}");
    expect_output(run("$WEFT table spans t spans.json --filter 'container == t30-30' 2>/dev/null" ONLY("name,tid")),
                  "get,30 ");
    weft_typed_trace_write("other", WEFT_TYPED_KERNEL " hostname=other", "10" WEFT_TYPED_SWITCH(0, 20));
    expect_complaint(run("$WEFT table spans t other spans.json --filter 'container == t30-30'"), 2,
                     "nothing here is called");
}

WEFT_TEST(the_idle_containers_of_guests_come_from_their_statedumps)
{
    g_autofree char *path = weft_sample_dup_path("nested-vms");
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT table containers '%s/vm1' '%s/vm2' --filter 'level > 0' 2>/dev/null" ONLY(
                          "host,container,pid_ns,running_ns"),
                      path, path),
                  "vm1,boxed-idle-204,4026532184,0 vm2,boxed-idle-196,4026532165,0 ");
}

WEFT_TEST(a_child_in_a_container_has_its_parent_s_binaries)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t/kernel", WEFT_TYPED_KERNEL " hostname=box",
                           TENANTS "10" WEFT_TYPED_SWITCH(
                               0, 20) "12 sched_process_fork parent_comm=t20 parent_tid=20 parent_pid=20 "
                                      "child_comm=t20 child_tid=21 child_pid=21;"
                                      "13 lttng_statedump_process_pid_ns tid=21 vtid=2 vpid=2 ns_level=1 ns_inum=" ALPHA
                                      ";"
                                      "20" WEFT_TYPED_SWITCH(20, 21) "40" WEFT_TYPED_SWITCH(21, 0));
    weft_typed_trace_write(
        "t/ust", WEFT_TYPED_USER " hostname=box",
        "11 lttng_ust_statedump:bin_info context.vpid=1 context.pid_ns=" ALPHA " baddr=4096 memsz=256 path=/none/a;"
        "25 lttng_ust_cyg_profile:func_entry context.vtid=2 context.vpid=2 context.pid_ns=" ALPHA " addr=4100");
    expect_output(run("$WEFT table functions t 2>/dev/null" ONLY("function")), "a+0x4 ");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(containers_and_ids_equal_the_ground_truth),
        cmocka_unit_test(events_segments_and_intervals_are_filtered_by_container),
        cmocka_unit_test(a_trace_without_containers_is_as_it_was),
        cmocka_unit_test(files_and_disks_are_charged_to_the_callers_container),
        cmocka_unit_test(calls_of_two_threads_with_one_vtid_land_on_their_own),
        cmocka_unit_test(a_span_with_inner_ids_finds_the_thread_that_ran),
        cmocka_unit_test(the_idle_containers_of_guests_come_from_their_statedumps),
        cmocka_unit_test(a_child_in_a_container_has_its_parent_s_binaries),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
