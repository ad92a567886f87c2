#include "running.h"

#define ROWS " --format csv | tail -n +2"
#define SORTED " | LC_ALL=C sort | tr '\\n' ' '"
#define FOLDED " --format folded" SORTED

/* In @text, ' stands for ". */
static void
write_json(const char *text)
{
    g_autofree char *copy = g_strdelimit(g_strdup(text), "'", '"');

    write_file("t.json", copy);
}

WEFT_TEST(slices_nest_whatever_their_kind_and_their_order_in_the_file)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_json("[{'ph':'X','pid':1,'tid':1,'ts':2,'dur':1.5,'name':'inner'},"
               "{'ph':'E','pid':1,'tid':1,'ts':10},"
               "{'ph':'X','pid':1,'tid':1,'ts':2,'dur':4,'name':'outer'},"
               "{'ph':'X','pid':2,'tid':1,'ts':0,'dur':20,'name':'elsewhere'},"
               "{'ph':'X','pid':2,'tid':1,'ts':15,'dur':10,'name':'overlapping'},"
               "{'ph':'B','pid':1,'tid':1,'ts':1,'name':'main'},");
    expect_output(run("$WEFT table flame-graph t.json" FOLDED),
                  "elsewhere 20000 main 5000 main;outer 2500 main;outer;inner 1500 overlapping 10000 ");
}

WEFT_TEST(async_slices_flows_and_counters_are_shown_under_their_names)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_json("{'traceEvents':[{'ph':'M','pid':1,'name':'process_name','args':{'name':'<app>'}},"
               "{'ph':'M','pid':1,'tid':2,'name':'thread_name','args':{'name':'painter'}},"
               "{'ph':'b','pid':1,'tid':2,'ts':0,'cat':'net','id':'0x1','name':'fetch'},"
               "{'ph':'e','pid':1,'tid':3,'ts':30,'cat':'net','id':'0x1','name':'fetch'},"
               "{'ph':'X','pid':1,'tid':2,'ts':0,'dur':10,'name':'post','bind_id':1,'flow_out':true},"
               "{'ph':'X','pid':1,'tid':3,'ts':20,'dur':10,'name':'run','bind_id':1,'flow_in':true},"
               "{'ph':'C','pid':1,'ts':0,'name':'heap','args':{'used':1,'free':9}},"
               "{'ph':'C','pid':1,'ts':20,'name':'heap','args':{'used':4,'free':6}}]}");
    expect_output(run("$WEFT table counters t.json --to 30000" ROWS SORTED),
                  "heap.free,<app>,1,2,6,9,8,6 heap.used,<app>,1,2,1,4,2,4 ");
    expect_output(run("$WEFT states call-stack t.json" ROWS SORTED),
                  "2/0,0,10000,call:post 3/0,20000,30000,call:run fetch/0,0,30000,call:fetch ");

    /* The same picture with no end to the flow lacks only the arrow. */
    expect_output(run("sed s/flow_in/other/ t.json >u.json && $WEFT render call-stack t.json -o t.png && "
                      "mv u.json t.json && $WEFT render call-stack t.json -o u.png && ! cmp -s t.png u.png"),
                  "");
}

WEFT_TEST(entries_that_are_not_understood_are_told_by_their_place_and_the_rest_is_read)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_json("[{'ph':'i','ts':1,'name':'a'},\n{'ph':'i','name':'untimed'},\n{'ph':'i' 'ts':2},\n"
               "{'ph':'i','ts':1700000000000000.001,'name':'b'},\n{'ph':'i','ts");
    expect_output(run("$WEFT events t.json 2>errors" ROWS " | cut -d, -f1 && sed 's/.*t.json: //' errors"),
                  "1000\n1700000000000000001\n"
                  "line 2, column 1: an entry has no time (“ts”) that can be read\n"
                  "line 3, column 11: a comma or a closing bracket was expected\n"
                  "line 5, column 14: the JSON ends in the middle of a value\n");
}

WEFT_TEST(the_kernel_s_events_in_a_chrome_trace_feed_the_kernel_analysis)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_json("{'traceEvents':[{'ph':'X','pid':7,'tid':7,'ts':1000000,'dur':3000000,'name':'work'},"
               "{'ph':'i','pid':7,'tid':7,'ts':4000000,'name':'done'}],"
               "'systemTraceEvents':'# tracer: nop\\n"
               " <idle>-0 [000] d..2 1.000000: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R "
               "==> next_comm=app next_pid=7 next_prio=120\\n"
               " app-7 [000] d..2 2.000000: sched_switch: prev_comm=app prev_pid=7 prev_prio=120 prev_state=S "
               "==> next_comm=swapper next_pid=0 next_prio=120\\n'}");
    expect_output(run("$WEFT table flame-graph t.json --set weight=on-cpu" FOLDED), "work 1000000000 ");
}

WEFT_TEST(commas_in_names_do_not_make_stacks_a_table)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("stacks", "add(int, int) 3\nstd::array<int, 4>::at 2\nLayout, paint 5\nmain 1\n");
    expect_output(run("$WEFT table flame-graph stacks" FOLDED),
                  "Layout, paint 5 add(int, int) 3 main 1 std::array<int, 4>::at 2 ");
    write_file("rows", "open,1700000000,took 3\nread,1700000001,took 2\n");
    write_file("titled", "event,note\nopen,took 3\nread,took 2\n");
    expect_output(run("$WEFT info rows --format json | grep -c '\"csv\"'"), "1\n");
    expect_complaint(run("$WEFT info titled"), 1, "no column seems to hold the time");
}

WEFT_TEST(samples_add_up_by_their_weights)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("stacks", "main;parse;read 3\r\nmain;operator new(unsigned long) 2\nbroken;line\nmain;parse;read 4\n");
    expect_output(run("$WEFT table flame-graph stacks 2>errors" FOLDED " && grep -c 'line 3' errors"),
                  "main;operator new(unsigned long) 2 main;parse;read 7 1\n");
    write_json("// a comment\n{'traceEvents':[],'samples':[{'ts':1,'tid':1,'sf':2,'weight':5},{'ts':2,'tid':1,'sf':1}],"
               "'stackFrames':{'1':{'name':'main'},'2':{'name':'leaf','parent':'1'}}}");
    expect_output(run("$WEFT table sampled-functions t.json" ROWS " | cut -d, -f1,2,4" SORTED), "leaf,5,5 main,1,6 ");
}

/* The figures are those of `uftrace report`. The program has a thread and a child, and arguments were recorded. */
WEFT_TEST(uftrace_s_calls_equal_its_own_report)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("uftrace-demo/uftrace.data");

    expect_output(
        run("$WEFT table functions '%s'" ROWS " | grep -E '^(fib|leaf|greet|usleep),' | cut -d, -f1-4" SORTED, path),
        "fib,14,13686,11761 greet,1,318236,313597 leaf,9,3889,3889 usleep,1,7493994,7493994 ");

    /* A wild time in a record with arguments. */
    expect_output(
        run("cp -r '%s' u && printf '\\200' | dd of=u/22950.dat bs=1 seek=118 conv=notrunc status=none", path), "");
    expect_complaint(run("$WEFT info u"), 0, "22950.dat: byte 112: a record is damaged");
    expect_output(run("$WEFT events --count u 2>/dev/null"), "69\n");
}

WEFT_TEST(samples_of_several_traces_add_up_only_in_one_unit_and_by_their_own_threads)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("a", "hostname=a", "10 clock context.tid=1 context.call_chain=main context.weight_ns=500");
    weft_typed_trace_write("b", "hostname=b", "5000 clock context.tid=1 context.call_chain=main context.weight_ns=200");
    weft_typed_trace_write("c", "hostname=c", "9000 clock context.tid=1 context.call_chain=main");
    expect_output(run("$WEFT table sampled-functions a b c 2>errors" ROWS " | cut -d, -f1,2"), "main,700\n");
    expect_output(run("grep -c 'c weighs its samples of clock in another unit than a' errors"), "1\n");
    expect_output(run("$WEFT table flame-graph a b --set group=thread 2>/dev/null" FOLDED),
                  "(1);main 200 (1);main 500 ");
}

/* A thread's first record is at 3553440539113 ns. Its second becomes one that tells of five lost ones. */
WEFT_TEST(uftrace_s_losses_are_placed_at_the_record_before)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("uftrace-demo/uftrace.data");

    expect_output(
        run("cp -r '%s' u && printf '\\52\\0\\5\\0\\0\\0\\0\\0' | dd of=u/22950.dat bs=1 seek=24 conv=notrunc "
            "status=none && $WEFT export u -o u.sqlite 2>/dev/null && "
            "sqlite3 u.sqlite 'SELECT events, start_ns, end_ns FROM losses'",
            path),
        "5|3553440539113|3553440539114\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_nest_whatever_their_kind_and_their_order_in_the_file),
        cmocka_unit_test(async_slices_flows_and_counters_are_shown_under_their_names),
        cmocka_unit_test(entries_that_are_not_understood_are_told_by_their_place_and_the_rest_is_read),
        cmocka_unit_test(the_kernel_s_events_in_a_chrome_trace_feed_the_kernel_analysis),
        cmocka_unit_test(commas_in_names_do_not_make_stacks_a_table),
        cmocka_unit_test(samples_add_up_by_their_weights),
        cmocka_unit_test(uftrace_s_calls_equal_its_own_report),
        cmocka_unit_test(samples_of_several_traces_add_up_only_in_one_unit_and_by_their_own_threads),
        cmocka_unit_test(uftrace_s_losses_are_placed_at_the_record_before),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
