#include "columns.h"
#include "running.h"
#include "units.h"

#define MS WEFT_NS_PER_MS

/* One log, on one clock, stands for all nodes. It has no kernel events, which is warned of. */
#define OF_LOG " steps.csv --set node-field=where --set time-format=ms 2>/dev/null"
#define SPLIT "network_ns,queue_ns,disk_ns,replicas_ns,other_ns"

static WeftScratch *
enter_store(void)
{
    WeftScratch *scratch = enter_scratch();
    g_autofree char *sample = weft_sample_dup_path("storage-cluster");

    expect_output(run("ln -s '%s' store", sample), "");
    return scratch;
}

/* Takes @outcome, whose output is one number. */
static void
expect_near(Outcome *outcome, gint64 expected, gint64 tolerance)
{
    g_autofree char *text = steal_output(outcome);

    assert_in_range(g_ascii_strtoll(text, NULL, 10), expected - tolerance, expected + tolerance);
}

#define NODE(name, column)                                                                                             \
    run("$WEFT table storage-nodes store --set reference=store1 --filter 'node == " name "'" ONLY(column))

/* The figures are from the daemons' own logs. */
WEFT_TEST(the_slow_replica_and_the_killed_node_are_named)
{
    g_autoptr(WeftScratch) scratch = enter_store();
    g_autofree char *text = steal_output(run("$WEFT table storage-findings store --set size=4096"));

    expect_output(run("$WEFT table storage-nodes store" ONLY("node,status,slow,commits,straggled,device")),
                  "store1,ok,,91,0,vdc store2,slow,disk,91,90,vdc store3,failed,,39,0,vdc ");
    expect_near(NODE("store3", "failed_ns"), 1798186099010561563, MS);
    expect_near(NODE("store2", "p50_disk_ns"), 279866000, 3 * MS);
    expect_near(NODE("store2", "p50_service_ns"), 33 * MS, 3 * MS);
    expect_part(text, "Its process 219 was sent signal 9.");
    expect_part(text, "store2 noticed after 169.");
    expect_part(text, "for 360 KiB that clients stored");
    expect_output(run("$WEFT table storage-nodes store --to +9s" ONLY("status")), "ok slow ok ");
}

WEFT_TEST(every_try_of_a_request_has_its_own_copies_and_parts_that_add_up)
{
    g_autoptr(WeftScratch) scratch = enter_store();

    expect_output(run("$WEFT table storage-cluster store --filter 'outcome != done'" ONLY("request,node,outcome")),
                  "53,store3,failed 56,store3,failed 62,store3,failed ");
    expect_output(run("$WEFT table storage-copies store --filter 'request == 53'" ONLY("node,from,disk_bytes")),
                  "store3,,0 store1,store3,4096 store2,store3,4096 store1,,4096 store2,store1,4096 ");
    expect_output(run("$WEFT table storage-cluster store" ONLY(
                      "duration_ns," SPLIT) " | tr ' ' '\\n' | awk -F, '{ n += $1 == $2 + $3 + $4 + $5 + $6 } "
                                            "END { print n, NR }'"),
                  "123 123\n");
    expect_near(run("$WEFT table storage-cluster store --filter 'request == 5'" ONLY("duration_ns")), 275607000, MS);
    expect_output(run("$WEFT render storage-cluster store -o out.png --from +9s --to +10s"), "");
}

WEFT_TEST(without_kernel_traces_it_says_what_to_record_and_still_names_both)
{
    g_autoptr(WeftScratch) scratch = enter_store();
    g_autoptr(Outcome) outcome = run("$WEFT table storage-nodes store/*/ust" ONLY("status"));

    assert_string_equal(outcome->out, "ok slow failed ");
    expect_part(outcome->err, "clocks are not synchronized");
    expect_part(outcome->err, "weft record --profile storage-cluster");
    expect_complaint(run("$WEFT table storage-nodes store/store1/kernel"), 1, "weft record --profile storage-cluster");
    expect_complaint(run("$WEFT table storage-nodes store --set quorum=most"), 2, "quorum cannot be “most”");
}

WEFT_TEST(a_node_that_was_not_traced_is_known_by_its_peers)
{
    g_autoptr(WeftScratch) scratch = enter_store();

    expect_output(run("$WEFT table storage-nodes store/store1 store/store2" ONLY("node,status")),
                  "peer 3,failed store1,ok store2,slow ");
    expect_output(run("$WEFT table storage-findings store/store3" ONLY("finding")), "unknown ");
}

static GString *
start_log(void)
{
    return g_string_new("time,event,where,request_id,peer\n");
}

/* @steps are like "4 committed a -;": milliseconds from @start_ms, the event, its node and its peer. */
static void
add_steps(GString *log, int start_ms, int request, const char *steps)
{
    g_auto(GStrv) lines = g_strsplit(steps, ";", -1);

    for (GStrv line = lines; *line != NULL; line++) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(*line), " ", -1);

        g_string_append_printf(log, "%d,%s,%s,%d,%s\n", start_ms + (int)g_ascii_strtoll(words[0], NULL, 10), words[1],
                               words[2], request, words[3]);
    }
}

#define THREE_COPIES                                                                                                   \
    "0 received a -; 0 replica_sent a b; 0 replica_sent a c; 0 commit_started a -; 1 received b -; 1 received c -; "   \
    "4 committed a -; 4 committed b -; 4 replied b -; 5 acked a b; 7 dequeued c -; 10 committed c -; 10 replied c -; " \
    "11 acked a c"

WEFT_TEST(the_straggler_is_the_copy_that_completes_the_quorum)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) log = start_log();

    add_steps(log, 0, 1, THREE_COPIES "; 12 replied a -");
    add_steps(log, 100, 2, THREE_COPIES "; 6 replied a -");
    write_file("steps.csv", log->str);
    expect_output(run("$WEFT table storage-cluster" OF_LOG ONLY("straggler,straggler_gap_ns,replicas_ns")),
                  "c,6000000,7000000 b,1000000,1000000 ");
    expect_output(run("$WEFT table storage-cluster --set quorum=2" OF_LOG ONLY("straggler")), "b b ");
    expect_output(
        run("$WEFT table storage-cluster --limit 1" OF_LOG ONLY("replica_network_ns,replica_queue_ns,replica_disk_ns")),
        "1000000,3000000,3000000 ");
}

WEFT_TEST(a_chain_is_followed_to_its_end)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) log = start_log();

    add_steps(log, 0, 1,
              "0 client_sent x a; 1 received a -; 3 dequeued a -; 3 replica_sent a b; 4 received b -; "
              "4 replica_sent b c; 5 received c -; 15 committed c -; 15 replied c -; 16 acked b c; 16 replied b -; "
              "17 acked a b; 18 replied a -; 20 client_done x a");
    write_file("steps.csv", log->str);
    expect_output(run("$WEFT table storage-cluster" OF_LOG ONLY(SPLIT ",straggler,replica_disk_ns")),
                  "3000000,2000000,0,14000000,1000000,c,10000000 ");
}

/* Node b is far away. Node c, which its peers call "gamma", stalls for three seconds. */
WEFT_TEST(a_slow_network_and_a_pause_are_told_apart)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) log = start_log();

    for (int i = 0; i < 10; i++) {
        add_steps(log, i * 5000, i,
                  "0 received a -; 0 replica_sent a beta; 0 replica_sent a gamma; 2 committed a -; 20 received b -; "
                  "22 committed b -; 22 replied b -; 42 acked a beta");
        add_steps(log, i * 5000 + (i == 7 ? 3000 : 0), i,
                  "1 received c -; 3 committed c -; 3 replied c -; 4 acked a gamma; 43 replied a -");
    }
    write_file("steps.csv", log->str);
    expect_output(run("$WEFT table storage-findings" OF_LOG ONLY("node,finding")), "b,slow c,silent ");
    expect_output(run("$WEFT table storage-nodes --set silence=4s" OF_LOG ONLY("node,status,slow")),
                  "a,ok, b,slow,network c,ok, ");
}

WEFT_TEST(a_node_whose_trace_has_ended_has_only_no_data)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) first = start_log(), second = start_log();

    for (int i = 0; i < 5; i++)
        add_steps(first, i * 1000, i, "0 received a -; 0 replica_sent a b; 3 acked a b; 3 replied a -");
    add_steps(second, 0, 0, "1 received b -; 2 replied b -");
    write_file("steps.csv", first->str);
    write_file("more.csv", second->str);
    expect_output(run("$WEFT table storage-nodes more.csv" OF_LOG ONLY("node,status,failed_ns")), "a,ok, b,no-data, ");
}

WEFT_TEST(settings_name_other_events_and_ids_of_several_fields)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("steps.csv", "time,event,where,client,serial,phase\n"
                            "0,osd:mark,a,admin,7,in\n"
                            "1,osd:mark,a,guest,7,in\n"
                            "3,osd:mark,a,admin,7,other\n"
                            "5,osd:send_reply,a,guest,7,\n"
                            "9,osd:send_reply,a,admin,7,\n");
    expect_output(run("$WEFT table storage-cluster --set 'received=mark[phase=in]' --set 'replied=osd:*_reply' "
                      "--set id-field=client+serial" OF_LOG ONLY("request,duration_ns")),
                  "admin.7,9000000 guest.7,4000000 ");
}

WEFT_TEST(steps_in_any_order_make_requests_whose_parts_add_up)
{
    static const char *const events[] = {"client_sent", "client_done",  "client_failed",  "received",
                                         "dequeued",    "replica_sent", "commit_started", "committed",
                                         "acked",       "replied",      "peer_down"};
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) log = start_log();
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);

    for (int i = 0; i < 6000; i++)
        g_string_append_printf(log, "%d,%s,n%d,%d,%d\n", i / 3 * 50,
                               events[g_rand_int_range(dice, 0, G_N_ELEMENTS(events))], g_rand_int_range(dice, 0, 4),
                               i < 1000 ? 0 : i / 40 + g_rand_int_range(dice, 0, 3), g_rand_int_range(dice, 0, 5));
    write_file("steps.csv", log->str);
    expect_output(run("$WEFT table storage-copies" OF_LOG ONLY(
                      "duration_ns," SPLIT) " | tr ' ' '\\n' | awk -F, '/-/ || $1 != $2 + $3 + $4 + $5 + $6 { n++ } "
                                            "END { print n + 0, (NR > 1000) }'"),
                  "0 1\n");
    expect_output(run("$WEFT render storage-cluster -o out.png --set silence=100ms" OF_LOG), "");
}

WEFT_TEST(a_pause_in_a_node_s_second_log_is_a_silence)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) first = start_log(), second = start_log();

    add_steps(first, 0, 0, "0 received b -; 1 replied b -");
    add_steps(second, 100, 1, "0 received b -; 1 replied b -");
    add_steps(second, 200, 2, "0 client_sent x b; 3000 received b -; 3001 replied b -; 3002 client_done x b");
    write_file("earlier.csv", first->str);
    write_file("steps.csv", second->str);
    expect_output(run("$WEFT table storage-nodes earlier.csv" OF_LOG ONLY("node,status")), "b,silent ");
}

WEFT_TEST(nodes_keep_their_names_when_operations_have_too_many)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) log = g_string_new("time,event,where,request_id,op\n");

    for (int i = 0; i < 66000; i++)
        g_string_append_printf(log, "%d,%s,a,%d,%d\n", i, i % 2 == 0 ? "received" : "replied", i / 2, i);
    write_file("steps.csv", log->str);
    expect_output(run("$WEFT table storage-nodes" OF_LOG ONLY("node,requests")), "a,33000 ");
}

WEFT_TEST(a_commit_among_too_many_block_requests_has_no_sums_of_them)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) story = g_string_new("0" WEFT_TYPED_SWITCH(0, 1));

    for (int i = 1; i <= 1030; i++)
        g_string_append_printf(story,
                               "%d0 block_rq_issue dev=8388608 sector=%d nr_sector=1 rwbs=1;"
                               "%d5 block_rq_complete dev=8388608 sector=%d nr_sector=1 rwbs=1;",
                               i, i, i, i);
    weft_typed_trace_write("t/kernel", WEFT_TYPED_KERNEL " hostname=a", g_string_append(story, "20000 tick")->str);
    weft_typed_trace_write("t/ust", WEFT_TYPED_USER " hostname=a",
                           "1 received req_id=1; 29 replied req_id=1; 29 received req_id=2; 19000 replied req_id=2");
    expect_output(run("$WEFT table storage-copies t 2>/dev/null" ONLY("request,disk_requests")), "1,2 2, ");
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_slow_replica_and_the_killed_node_are_named),
        cmocka_unit_test(every_try_of_a_request_has_its_own_copies_and_parts_that_add_up),
        cmocka_unit_test(without_kernel_traces_it_says_what_to_record_and_still_names_both),
        cmocka_unit_test(a_node_that_was_not_traced_is_known_by_its_peers),
        cmocka_unit_test(the_straggler_is_the_copy_that_completes_the_quorum),
        cmocka_unit_test(a_chain_is_followed_to_its_end),
        cmocka_unit_test(a_slow_network_and_a_pause_are_told_apart),
        cmocka_unit_test(a_node_whose_trace_has_ended_has_only_no_data),
        cmocka_unit_test(settings_name_other_events_and_ids_of_several_fields),
        cmocka_unit_test(steps_in_any_order_make_requests_whose_parts_add_up),
        cmocka_unit_test(a_pause_in_a_node_s_second_log_is_a_silence),
        cmocka_unit_test(nodes_keep_their_names_when_operations_have_too_many),
        cmocka_unit_test(a_commit_among_too_many_block_requests_has_no_sums_of_them),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
