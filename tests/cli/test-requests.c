#include "columns.h"
#include "running.h"

/* Spans alone, and stories without interrupts, are warned of. */
#define QUIETLY " 2>/dev/null"

#define COSTS "running_ns,preempted_ns,lock_ns,disk_ns,network_ns,timer_ns,other_ns"
#define ORDER_31 "25103991595275dad0389211baaaba11"
#define ORDER_32 "94d714e05be8386fb9d178b32179a6b2"

/* Single quotes stand for double ones. */
static void
write_json(const char *path, const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');

    write_file(path, json);
}

/* Spans are like "1 b a get 10 20 7;": trace, id, parent or 0, name, start, end, and thread or 0. */
static void
write_otlp(const char *path, const char *resource, const char *spans)
{
    g_auto(GStrv) lines = g_strsplit(spans, ";", -1);
    g_autoptr(GString) text = g_string_new("{'resourceSpans':[{'scopeSpans':[{'spans':[");

    for (GStrv line = lines; *line != NULL; line++) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(*line), " ", -1);

        g_string_append_printf(text,
                               "%s{'traceId':'%s','spanId':'%s','parentSpanId':'%s','name':'%s','startTimeUnixNano':%s,"
                               "'endTimeUnixNano':%s,'attributes':[{'key':'thread.id','value':{'intValue':'%s'}}]}",
                               line > lines ? "," : "", words[0], words[1], words[2], words[3], words[4], words[5],
                               words[6]);
    }
    g_string_append_printf(text, "]}],'resource':{'attributes':[%s]}}]}", resource);
    write_json(path, text->str);
}

#define RESOURCE(key, value) "{'key':'" key "','value':{'stringValue':'" value "'}}"

static WeftScratch *
enter_shop(void)
{
    WeftScratch *scratch = enter_scratch();
    g_autofree char *sample = weft_sample_dup_path("spans");

    expect_output(run("ln -s '%s' shop", sample), "");
    return scratch;
}

typedef struct {
    const char *start; /* of its row */
    const char *column;
    gint64 truth_ms;
} SlowOrder;

/* From the services' own logs. */
static void
expect_known_causes(const char *traces)
{
    static const SlowOrder orders[] = {
        {"1709babe4d58ea2092849e9ee29a6b3e,timer,validate,", "timer_ns", 601},
        {"59eb0d8d656331dbdfb5980762caf667,disk,append-journal,", "disk_ns", 726},
        {"d20aea1d1c2d5aff5c5856b61f62e905,preempted,render,209,,", "preempted_ns", 800},
        {ORDER_31 ",running,update-stock,", "running_ns", 1102},
        {ORDER_32 ",lock,update-stock,211," ORDER_31 ",", "lock_ns", 873},
    };
    g_autofree char *rows =
        steal_output(run("$WEFT table requests %s" ONLY(
                             "trace_id,cause,span,waited_for_tid,waited_for_trace_id,spans,duration_ns," COSTS),
                         traces));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(rows), " ", -1);
    g_auto(GStrv) costs = g_strsplit(COSTS, ",", -1);
    guint n_found = 0;

    assert_int_equal(g_strv_length(lines), 40);
    for (GStrv line = lines; *line != NULL; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        gint64 rest_ns = g_ascii_strtoll(cells[6], NULL, 10);

        assert_string_equal(cells[5], "8");
        for (guint i = 0; costs[i] != NULL; i++) {
            gint64 cost_ns = g_ascii_strtoll(cells[7 + i], NULL, 10);

            rest_ns -= cost_ns;
            for (const SlowOrder *order = orders; order < orders + G_N_ELEMENTS(orders); order++) {
                if (g_str_has_prefix(*line, order->start) && g_str_equal(order->column, costs[i])) {
                    assert_in_range(cost_ns / 1000000, order->truth_ms * 95 / 100, order->truth_ms * 107 / 100);
                    n_found++;
                }
            }
        }
        assert_int_equal(rest_ns, 0);
    }
    assert_int_equal(n_found, G_N_ELEMENTS(orders));
}

WEFT_TEST(slow_orders_get_their_known_causes_however_they_are_joined)
{
    g_autoptr(WeftScratch) scratch = enter_shop();

    expect_known_causes("shop/");
    expect_known_causes("shop/front shop/back");
    expect_known_causes("shop/front/kernel shop/back/kernel shop/spans.jaeger.json");

    /* A file beside one host's trace is on that host's clock as a whole, but not the spans of the other. */
    expect_output(run("cp -r shop/ moved && chmod -R u+w moved && mv moved/spans.otlp.json moved/back"), "");
    expect_known_causes("moved/front/kernel moved/back/kernel moved/back/spans.otlp.json --set reference=front");

    expect_output(run("$WEFT table critical-path-spans shop/ --set request=94d714 --limit 1" ONLY(
                      "span,cause,waited_for_tid,waited_for_span,waited_for_trace_id")),
                  "update-stock,lock,211,update-stock," ORDER_31 " ");
    expect_output(run("$WEFT table critical-path-explanation shop/ --set request=" ORDER_32
                      " | grep -c 'for another request, " ORDER_31 "' | grep -cv '^0$'"),
                  "1\n");
    expect_output(
        run("$WEFT table lock-contention shop/ --limit 1" ONLY("host,waiter_tid,waker_tid,max_ns") " | cut -c -16"),
        "back,210,211,872\n");
}

WEFT_TEST(spans_alone_name_the_slow_span_and_two_files_count_once)
{
    g_autoptr(WeftScratch) scratch = enter_shop();

    expect_output(run("$WEFT table requests shop/spans.jaeger.json shop/spans.otlp.json --sort duration_ns:desc "
                      "--limit 5" QUIETLY ONLY("span,spans") "; $WEFT table spans shop/*.json --format csv | wc -l"),
                  "update-stock,8 update-stock,8 render,8 append-journal,8 validate,8 321\n");

    /* The finer of the two times is kept, whichever file comes first. */
    expect_output(run("$WEFT table requests shop/spans.jaeger.json shop/spans.otlp.json --limit 1" QUIETLY ONLY(
                      "start_ns,duration_ns")),
                  "1798187019903509255,97401881 ");
}

#define SWITCH(prev, state, next)                                                                                      \
    " sched_switch prev_comm=t" #prev " prev_tid=" #prev " prev_prio=20 prev_state=" #state " next_comm=t" #next       \
    " next_tid=" #next " next_prio=20;"
#define WAKE(tid) " sched_waking comm=t" #tid " tid=" #tid " prio=20;"

/* Threads 1, 2 and 3 have a CPU each. 2 is blocked from 105 to 111, when 3 wakes it. */
static WeftScratch *
enter_story(const char *entry)
{
    WeftScratch *scratch = enter_scratch();
    /* clang-format off */
    g_autofree char *events = g_strconcat(
        "90" SWITCH(0, 0, 1) "90@1" SWITCH(0, 0, 2) "90@2" SWITCH(0, 0, 3), entry,
        "105@1" SWITCH(2, 1, 0) "111@2" WAKE(2) "112@1" SWITCH(0, 0, 2)
        "113@1 syscall_exit_futex ret=0; 130" SWITCH(1, 1, 0) "130 end", NULL);
    /* clang-format on */

    weft_typed_trace_write("t/kernel", WEFT_TYPED_KERNEL " hostname=box", events);
    return scratch;
}

#define FUTEX "104@1 syscall_entry_futex uaddr=4096 op=128;"
#define TREE "1 a 0 root 100 120 1; 1 b a x 102 108 0; 1 c a y 103 115 2"

WEFT_TEST(the_path_goes_through_the_last_child_and_names_the_request_in_its_way)
{
    g_autoptr(WeftScratch) scratch = enter_story(FUTEX);

    write_otlp("t/spans.json", RESOURCE("host.name", "box.example.org"), TREE "; 2 a 0 rival 95 125 3");
    expect_output(run("$WEFT table critical-path t/spans.json --set request=1" QUIETLY ONLY("end_ns,name,state")),
                  "103,root,unknown 115,y,unknown 120,root,unknown ");
    expect_output(
        run("$WEFT table critical-path t --set request=1" QUIETLY ONLY("end_ns,tid,state,span,waited_for_trace_id")),
        "103,1,running,root, 105,2,running,y, 111,3,running,y,2 112,2,waiting,y, 115,2,running,y, "
        "120,1,running,root, ");
    expect_output(run("$WEFT table requests t" QUIETLY ONLY("trace_id,running_ns,lock_ns,waited_ns,waited_for_tid")),
                  "2,30,0,, 1,13,6,6,3 ");
    expect_output(run("$WEFT render control-flow t --unfold-path --set request=1 --thread 2 -o a.png" QUIETLY), "");
    expect_output(run("$WEFT table critical-path t --set request=1 --set span=b" QUIETLY ONLY("start_ns,end_ns,name")),
                  "102,108,x ");
    expect_output(
        run("$WEFT table critical-path t --set request=1 --from 110 --to 125" QUIETLY ONLY("start_ns,end_ns")),
        "110,111 111,112 112,115 115,120 ");
    expect_complaint(run("$WEFT table critical-path t --set request=3"), 2, "no request has the trace id “3”");
    expect_complaint(run("$WEFT table critical-path t --set request=1 --set span=f"), 2, "no span with the id “f”");
    expect_complaint(run("$WEFT table critical-path t/kernel --set request=1"), 1, "It needs spans");
    expect_complaint(run("$WEFT table critical-path t/spans.json --set tid=1"), 1, "sched_switch");
}

WEFT_TEST(a_futex_between_threads_of_one_request_is_no_lock)
{
    g_autoptr(WeftScratch) scratch = enter_story(FUTEX);

    write_otlp("t/spans.json", "", TREE "; 1 d a helper 101 113 3");
    expect_output(run("$WEFT table requests t" QUIETLY ONLY("running_ns,lock_ns,waited_for_tid")), "19,0, ");
}

WEFT_TEST(a_thread_id_that_is_not_the_kernels_binds_nothing)
{
    g_autoptr(WeftScratch) scratch = enter_story("");

    write_otlp("java.json", "", "1 a 0 absent 100 120 44; 2 a 0 asleep 50000000 50000020 1");
    expect_output(run("$WEFT table spans t java.json" ONLY("name,tid")), "absent, asleep, ");
    write_otlp("elsewhere.json", RESOURCE("host.name", "other"), "1 a 0 root 100 120 1");
    expect_complaint(run("$WEFT table requests t elsewhere.json -o out"), 0,
                     "1 span is on no thread of a kernel trace");
}

WEFT_TEST(tracepoints_give_the_times_and_threads_even_in_a_container)
{
    g_autoptr(WeftScratch) scratch = enter_story("");

    weft_typed_trace_write(
        "t/ust", WEFT_TYPED_USER " hostname=box",
        "101@2 jaeger_ust:start_span trace_id_high=0 trace_id_low=255 span_id=10 op_name=op context.vtid=77;"
        "102 jaeger_ust:start_span trace_id_high=0 trace_id_low=255 span_id=11 parent_span_id=10 op_name=hop "
        "context.vtid=1;"
        "104@1 jaeger_ust:end_span trace_id_high=0 trace_id_low=255 span_id=11 context.vtid=2;"
        "116@2 jaeger_ust:end_span trace_id_high=0 trace_id_low=255 span_id=10 context.vtid=77;"
        "117 jaeger_ust:start_span trace_id_high=0 trace_id_low=1 span_id=1 op_name=open context.vtid=1; 119 other");
    write_otlp("t/spans.json", "", "00ff 0a 0 root 100 120 1");
    expect_output(run("$WEFT table spans t" ONLY("name,start_ns,end_ns,tid,incomplete")),
                  "root,101,116,3,false hop,102,104,,false open,117,119,1,true ");
}

WEFT_TEST(waits_on_a_futex_name_who_woke_them)
{
    /* clang-format off */
    g_autoptr(WeftScratch) scratch = enter_story(
        "91@1 syscall_entry_futex uaddr=4096 op=0; 92@1 syscall_exit_futex ret=-11;"
        "93@1 syscall_entry_futex uaddr=4096 op=129; 94@1 syscall_exit_futex ret=1;"
        "95@1 syscall_entry_futex uaddr=4096 op=393; 98@1 syscall_exit_futex ret=-110;"
        "99 syscall_entry_futex uaddr=8192 op=0;" FUTEX);
    /* clang-format on */

    expect_output(run("$WEFT table lock-waits t" ONLY("name,tid,duration_ns,waker_tid,operation,incomplete")),
                  "0x1000,2,3,,wait_bitset,false 0x2000,1,31,,wait,true 0x1000,2,9,3,wait,false ");
    expect_output(run("$WEFT table lock-contention t" ONLY("address,waits,total_ns,max_ns,timeouts,waiters,wakers")),
                  "0x1000,2,12,9,1,t2 (2),t3 (3) ");
    expect_output(run("$WEFT table waits t --from 107" ONLY("kind,object,total_ns,tid")), "futex,0x1000,4,2 ");
}

WEFT_TEST(a_wait_that_ftrace_records_twice_counts_once)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("t.txt", "# tracer: nop\n"
                        " a-7 [000] ..... 1.000001: sys_enter: NR 202 (1000, 80, 2, 0, 0, 0)\n"
                        " a-7 [000] ..... 1.000001: sys_futex(uaddr: 1000, op: 80, val: 2, utime: 0)\n"
                        " a-7 [000] ..... 1.000005: sys_exit: NR 202 = 0\n"
                        " a-7 [000] ..... 1.000005: sys_futex -> 0x0\n");
    expect_output(run("$WEFT table lock-waits t.txt --set machine=x86_64" ONLY("name,duration_ns,mutex,incomplete")),
                  "0x1000,4000,true,false ");
}

WEFT_TEST(the_halves_of_a_zipkin_call_are_two_spans_on_one_clock)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_json("2.json", "[[{'traceId':'1','id':'c','parentId':'b','name':'query','timestamp':12,'duration':2,"
                         "'localEndpoint':{'serviceName':'db'},'tags':{'error':''}},"
                         "{'traceId':'1','id':'b','kind':'SERVER','shared':true,'name':'serve','timestamp':10,"
                         "'duration':6,'localEndpoint':{'serviceName':'db'}},"
                         "{'traceId':'1','id':'b','kind':'CLIENT','name':'call','timestamp':100,'duration':10,"
                         "'localEndpoint':{'serviceName':'web'}}]]");
    expect_output(run("$WEFT table spans 2.json" ONLY("name,service,start_ns,critical_ns,failed")),
                  "call,web,100000,4000,false serve,db,102000,4000,false query,db,104000,2000,true ");
    expect_output(run("$WEFT table critical-path 2.json --set request=1 --set span=b#2" QUIETLY ONLY("name")),
                  "serve query serve ");
    write_json("1.json", "[{'traceId':'1','id':'b','name':'get','annotations':["
                         "{'timestamp':1,'value':'cs','endpoint':{'serviceName':'web'}},"
                         "{'timestamp':2,'value':'sr','endpoint':{'serviceName':'db'}},"
                         "{'timestamp':4,'value':'ss'},{'timestamp':9,'value':'cr'}]}]");
    expect_output(run("$WEFT table spans 1.json" ONLY("service,kind,duration_ns")), "web,client,8000 db,server,2000 ");
}

WEFT_TEST(a_span_that_only_follows_is_off_the_path)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_json("j.json",
               "{'traceID':'A','spans':[{'traceID':'A','spanID':'1','operationName':'send','startTime':0,"
               "'duration':10,'processID':'p'},{'traceID':'A','spanID':'2','operationName':'later',"
               "'startTime':2,'duration':50,'process':{'serviceName':'own'},'references':"
               "[{'refType':'FOLLOWS_FROM','traceID':'0a','spanID':'1'}]}],'processes':{'p':{'serviceName':'s'}}}");
    expect_output(run("$WEFT table spans j.json" ONLY("name,service,parent_span_id,critical_ns")),
                  "send,s,,10000 later,own,1,0 ");
}

WEFT_TEST(a_root_keeps_its_time_before_an_orphan_that_outlasts_it)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_otlp("o.json", "", "1 a 0 root 10 110 0; 1 b f orphan 60 130 0");
    expect_output(run("$WEFT table spans o.json" ONLY("name,critical_ns")), "root,50 orphan,70 ");
}

#define LINE(id, start)                                                                                                \
    "{'resourceSpans':[{'scopeSpans':[{'spans':[{'traceId':'AAECAwQFBgcICQoLDA0ODw==','spanId':'" id "',"              \
    "'startTimeUnixNano':'" start "','endTimeUnixNano':'9'}]}]}]}\n"

WEFT_TEST(a_bad_line_or_span_costs_only_itself)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    /* clang-format off */
    write_json("o.jsonl", "{'resourceLogs':[]}\n" LINE("AAECAwQFBgc=", "1") "{'resourceSpans':[{'scopeSp\n"
                          LINE("2", "soon") LINE("3", "10") LINE("EEE19B7EC3C1B174", "4"));
    /* clang-format on */
    expect_output(
        run("$WEFT table spans o.jsonl" QUIETLY ONLY("trace_id,span_id")),
        "000102030405060708090a0b0c0d0e0f,0001020304050607 000102030405060708090a0b0c0d0e0f,eee19b7ec3c1b174 ");
    expect_complaint(run("$WEFT info o.jsonl -o out"), 0,
                     "o.jsonl: line 4, column 44: this span is left out: its start");
    expect_complaint(run("$WEFT info o.jsonl -o out"), 0, "o.jsonl: line 5, column 44: this span is left out: its end");
    expect_complaint(run("$WEFT info o.jsonl -o out"), 0, "o.jsonl: line 3, column 28: this line ends too soon");
    write_json("logs.json", "{'resourceLogs':[]}");
    expect_complaint(run("$WEFT info logs.json"), 1, "logs.json: it has no spans");
}

/* Parents are drawn at random, so there are orphans, cycles and repeated ids; and times bear no relation to them. */
WEFT_TEST(whatever_the_spans_their_shares_of_the_path_and_its_gaps_make_up_the_request)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GRand) dice = g_rand_new_with_seed(7);
    g_autoptr(GString) spans = g_string_new("1 1 0 link 0 9000 0");

    for (guint i = 2; i <= 4000; i++)
        g_string_append_printf(spans, "; 1 %u %u link %u %u 0", i, i - 1, i, 9000 - i);
    for (guint i = 0; i < 3000; i++) {
        gint32 start = g_rand_int_range(dice, 1, 100);

        g_string_append_printf(spans, "; %u %d %d s%u %d %d 0", 2 + i / 10, g_rand_int_range(dice, 1, 12),
                               g_rand_int_range(dice, 0, 12), i, start, start + g_rand_int_range(dice, 0, 60));
    }
    write_otlp("o.json", "", spans->str);
    expect_output(run("$WEFT table requests o.json" QUIETLY ONLY(
                      "duration_ns,other_ns,spans") " | tr ' ' '\\n' | awk -F, '$1 == $2 { n++; spans += $3 } END { "
                                                    "print n, spans }'"),
                  "301 7000\n");
    expect_output(run("$WEFT table critical-path o.json --set request=1 --format csv" QUIETLY " | wc -l"), "8000\n");
}

/* Counted with a general JSON parser. */
WEFT_TEST(other_peoples_files_have_their_spans_and_requests)
{
    g_autofree char *folder = weft_corpus_dup_path("public/spans");

    if (folder == NULL)
        skip();

    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("cd '%s' && for f in jaeger/flamegraph-testTrace.json jaeger/oltp2jaeger-multi-out.json "
                      "jaeger/otlp2jaeger-out.json otlp/otel-tui.jsonl otlp/tempo-vulture.json zipkin/smart*; do "
                      "$WEFT table requests $f" QUIETLY ONLY("spans") " | awk '{ n = 0; for (i = 1; i <= NF; i++) "
                                                                      "n += $i; printf \"%%d/%%d \", n, NF }'; done",
                      folder),
                  "4/1 4/1 1/1 547/141 6/1 175/1 ");
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_orders_get_their_known_causes_however_they_are_joined),
        cmocka_unit_test(spans_alone_name_the_slow_span_and_two_files_count_once),
        cmocka_unit_test(the_path_goes_through_the_last_child_and_names_the_request_in_its_way),
        cmocka_unit_test(a_futex_between_threads_of_one_request_is_no_lock),
        cmocka_unit_test(a_thread_id_that_is_not_the_kernels_binds_nothing),
        cmocka_unit_test(tracepoints_give_the_times_and_threads_even_in_a_container),
        cmocka_unit_test(waits_on_a_futex_name_who_woke_them),
        cmocka_unit_test(a_wait_that_ftrace_records_twice_counts_once),
        cmocka_unit_test(the_halves_of_a_zipkin_call_are_two_spans_on_one_clock),
        cmocka_unit_test(a_span_that_only_follows_is_off_the_path),
        cmocka_unit_test(a_root_keeps_its_time_before_an_orphan_that_outlasts_it),
        cmocka_unit_test(a_bad_line_or_span_costs_only_itself),
        cmocka_unit_test(whatever_the_spans_their_shares_of_the_path_and_its_gaps_make_up_the_request),
        cmocka_unit_test(other_peoples_files_have_their_spans_and_requests),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
