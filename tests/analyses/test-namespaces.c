#include "story.h"

#define HOST "4026531836u"
#define A "4026532001u"
#define B "4026532002u"

static WeftHandTrace *
begin(void)
{
    WeftHandTrace *trace = weft_hand_trace_new(LTTNG_ON_6_1);

    add_switch(trace, 1, 0, 0, RUNNABLE, 5);
    return trace;
}

static void
add_inner_fork(WeftHandTrace *trace, gint64 time_ns, int parent, const char *from, int child, const char *vtids,
               const char *to)
{
    weft_hand_trace_add(trace, time_ns, 0, "sched_process_fork",
                        "parent_comm=t%d parent_tid=%d parent_pid=%d parent_ns_inum=%s child_comm=t%d child_tid=%d "
                        "vtids=[%d,%s] child_pid=%d child_ns_inum=%s",
                        parent, parent, parent, from, child, child, child, vtids, child, to);
}

/* As LTTng wrote it up to 2.11. */
static void
add_level(WeftHandTrace *trace, int tid, int vtid, int level, const char *inode)
{
    weft_hand_trace_add(trace, 10, 0, "lttng_statedump_process_state",
                        "tid=%d vtid=%d pid=%d vpid=%d ppid=1 name=t%d type=0 status=5 ns_level=%d ns_inum=%s", tid,
                        vtid, tid, vtid, tid, level, inode);
}

static void
add_switch_in(WeftHandTrace *trace, gint64 time_ns, int prev, int next, const char *contexts)
{
    weft_hand_trace_add(trace, time_ns, 0, "sched_switch",
                        "prev_comm=t%d prev_tid=%d prev_prio=20 prev_state=1 next_comm=t%d next_tid=%d next_prio=20 %s",
                        prev, prev, next, next, contexts);
}

/* @expected has "tid:container:vtid " for each thread that is in one. */
static void
expect_members(WeftHandTrace *trace, const char *expected)
{
    g_autoptr(WeftResults) results = finish_story(trace, 1000);
    g_autoptr(GString) text = g_string_new(NULL);
    WeftKernelResults kernel = weft_kernel_results_of(results);

    for (WeftThreadNumber thread = 1; thread < kernel.end_thread; thread++) {
        WeftMemberRecord member = weft_containers_get_member(&kernel.containers, thread);

        if (member.container != WEFT_NO_CONTAINER)
            g_string_append_printf(text, "%d:%s:%d ", kernel.threads[thread].tid,
                                   weft_containers_get_name(&kernel.containers, member.container), member.vtid);
    }
    for (WeftContainerNumber number = 1; number < kernel.containers.end; number++)
        assert_true(kernel.containers.records[number].parent < number);
    weft_hand_trace_free(trace);
    assert_string_equal(text->str, expected);
}

WEFT_TEST(an_old_statedump_nests_containers_whichever_comes_first)
{
    WeftHandTrace *trace = begin();

    add_level(trace, 20, 1, 2, B);
    add_level(trace, 20, 7, 1, A);
    add_level(trace, 20, 20, 0, HOST);
    add_level(trace, 30, 1, 1, A);
    add_level(trace, 30, 30, 0, HOST);
    expect_members(trace, "20:t30-30/t20-20:1 30:t30-30:1 ");
}

WEFT_TEST(a_reused_inode_is_another_container_and_setns_is_not)
{
    WeftHandTrace *trace = begin();

    add_inner_fork(trace, 10, 5, HOST, 20, "1", A);
    add_inner_fork(trace, 20, 5, HOST, 21, "2", A);
    add_inner_fork(trace, 30, 5, HOST, 30, "1", A);
    add_inner_fork(trace, 40, 30, A, 31, "2,1", B);
    expect_members(trace, "20:t20-20:1 21:t20-20:2 30:t30-30:1 31:t30-30/t31-31:1 ");
}

WEFT_TEST(contexts_alone_tell_and_an_exiting_task_does_not)
{
    WeftHandTrace *trace = begin();

    add_switch_in(trace, 10, 5, 20, "context.pid_ns=" HOST " context.vtid=5");
    add_switch_in(trace, 20, 20, 21, "context.pid_ns=" A " context.vtid=3");
    add_switch_in(trace, 30, 21, 20, "context.pid_ns=0u context.vtid=0");
    add_fork(trace, 40, 0, 20, 22, 22);
    expect_members(trace, "20:pidns-4026532001:3 22:pidns-4026532001:-1 ");
}

WEFT_TEST(a_vtid_before_the_statedump_makes_no_container_of_its_own)
{
    WeftHandTrace *trace = begin();

    add_switch_in(trace, 2, 5, 21, "context.vtid=5 context.vpid=5");
    add_switch_in(trace, 3, 21, 5, "context.vtid=2 context.vpid=2");
    add_level(trace, 20, 1, 1, A);
    add_level(trace, 21, 2, 1, A);
    expect_members(trace, "21:t20-20:2 20:t20-20:1 ");
}

WEFT_TEST(namespaces_inside_each_other_make_no_ring)
{
    WeftHandTrace *trace = begin();

    add_level(trace, 20, 1, 2, A);
    add_level(trace, 20, 2, 1, B);
    add_level(trace, 30, 1, 2, B);
    add_level(trace, 30, 2, 1, A);
    expect_members(trace, "20:t20-20:1 30:t20-20/t30-30:1 ");
}

WEFT_TEST(ftrace_tells_of_a_clone_into_a_new_namespace)
{
    WeftHandTrace *trace = begin();

    weft_hand_trace_add(trace, 10, 0, "task_newtask", "pid=20 comm=t20 clone_flags=0x20000011 context.tid=5");
    add_switch(trace, 20, 0, 5, SLEEPING, 20);
    weft_hand_trace_add(trace, 30, 0, "task_newtask", "pid=21 comm=t20 clone_flags=0x11 context.tid=20");
    expect_members(trace, "20:t20-20:1 21:t20-20:-1 ");
}

WEFT_TEST(only_a_granted_host_name_names_a_container)
{
    WeftHandTrace *trace = begin();

    add_inner_fork(trace, 10, 5, HOST, 20, "1", A);
    add_switch(trace, 20, 0, 5, SLEEPING, 20);
    weft_hand_trace_add(trace, 30, 0, "syscall_entry_sethostname", "name=webjunk len=3");
    weft_hand_trace_add(trace, 31, 0, "syscall_exit_sethostname", "ret=0");
    weft_hand_trace_add(trace, 40, 0, "syscall_entry_sethostname", "name=refused len=7");
    weft_hand_trace_add(trace, 41, 0, "syscall_exit_sethostname", "ret=-1");
    expect_members(trace, "20:web-20:1 ");
}

WEFT_TEST(an_exec_by_a_second_thread_of_pid_1_keeps_the_container)
{
    WeftHandTrace *trace = begin();

    add_inner_fork(trace, 10, 5, HOST, 20, "1", A);
    weft_hand_trace_add(trace, 20, 0, "sched_process_fork",
                        "parent_comm=t20 parent_tid=20 parent_pid=20 parent_ns_inum=" A " child_comm=t20 child_tid=21 "
                        "vtids=[21,2] child_pid=20 child_ns_inum=" A);
    add_switch(trace, 30, 0, 5, SLEEPING, 21);
    weft_hand_trace_add(trace, 40, 0, "sched_process_exec", "filename=/bin/web tid=20 old_tid=21");
    add_inner_fork(trace, 50, 20, A, 22, "3", A);
    expect_members(trace, "20:t20-20:1 21:t20-20:2 20:t20-20:1 22:t20-20:3 ");
}

static void
add_namespace(WeftHandTrace *trace, const char *kind, int tid, int level, const char *fields)
{
    g_autofree char *name = g_strconcat("lttng_statedump_process_", kind, NULL);

    weft_hand_trace_add(trace, 10, 0, name, "tid=%d ns_level=%d %s", tid, level, fields);
}

/* Thread 5 is a sandboxed service. Thread 20 is in a rootless container. */
WEFT_TEST(user_namespaces_are_no_containers)
{
    WeftHandTrace *trace = begin();

    add_switch(trace, 2, 0, 5, SLEEPING, 20);
    add_namespace(trace, "pid_ns", 5, 0, "vtid=5 vpid=5 ns_inum=" HOST);
    add_namespace(trace, "user_ns", 5, 1, "ns_inum=" B);
    add_namespace(trace, "pid_ns", 20, 1, "vtid=1 vpid=1 ns_inum=" A);
    add_namespace(trace, "pid_ns", 20, 0, "vtid=20 vpid=20 ns_inum=" HOST);
    add_namespace(trace, "user_ns", 20, 2, "ns_inum=4026532003u");
    add_namespace(trace, "user_ns", 20, 1, "ns_inum=" B);
    expect_members(trace, "20:t20-20:1 ");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_old_statedump_nests_containers_whichever_comes_first),
        cmocka_unit_test(a_reused_inode_is_another_container_and_setns_is_not),
        cmocka_unit_test(contexts_alone_tell_and_an_exiting_task_does_not),
        cmocka_unit_test(a_vtid_before_the_statedump_makes_no_container_of_its_own),
        cmocka_unit_test(namespaces_inside_each_other_make_no_ring),
        cmocka_unit_test(ftrace_tells_of_a_clone_into_a_new_namespace),
        cmocka_unit_test(only_a_granted_host_name_names_a_container),
        cmocka_unit_test(an_exec_by_a_second_thread_of_pid_1_keeps_the_container),
        cmocka_unit_test(user_namespaces_are_no_containers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
