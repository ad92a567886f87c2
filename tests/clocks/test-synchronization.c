/* Hosts on one clock, and the packets between them, through the command line. */
#include "network.h"
#include "running.h"
#include "units.h"

#include <math.h>

#define US WEFT_NS_PER_US
#define MS WEFT_NS_PER_MS
#define ALL_TROUBLE (HAS_LOSSES | HAS_REPEATS | HAS_SPLITS | HAS_JOINS)

static const Node nodes[] = {
    {"a"},  {"b", 3200 * MS, 70}, {"c", -86400 * WEFT_NS_PER_S, -130, .is_big_endian = TRUE}, {"d", 900 * US, 20},
    {NULL},
};

/* Lines of cells, the titles first. Only a last column may hold commas. Takes @text. */
static GPtrArray *
split_table(char *text, const char *separator)
{
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    GPtrArray *table = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);

    for (char **line = lines; *line != NULL; line++)
        g_ptr_array_add(table, g_strsplit(*line, separator, -1));
    g_free(text);
    return table;
}

static GPtrArray *
read_despite_warnings(Outcome *outcome, const char *warning)
{
    g_autoptr(Outcome) owned = outcome;

    assert_int_equal(outcome->status, 0);
    expect_part(outcome->err, warning);
    return split_table(g_steal_pointer(&outcome->out), ",");
}

#define read_table(...) split_table(steal_output(run(__VA_ARGS__)), ",")
#define CLOCKS "$WEFT table clock-sync --format csv "
#define CONNECTIONS "$WEFT table network --format csv "

static const char *
get_cell(const GPtrArray *table, guint row, const char *column)
{
    char **titles = table->pdata[0];
    guint index = 0;

    while (titles[index] != NULL && !g_str_equal(titles[index], column))
        index++;
    assert_non_null(titles[index]);
    assert_in_range(row, 1, table->len - 1);
    return ((char **)table->pdata[row])[index];
}

static gint64
get_number(const GPtrArray *table, guint row, const char *column)
{
    gint64 number = 0;

    assert_true(g_ascii_string_to_signed(get_cell(table, row, column), 10, G_MININT64, G_MAXINT64, &number, NULL));
    return number;
}

static guint
find_row(const GPtrArray *table, const char *column, const char *text)
{
    guint row = 1;

    while (!g_str_equal(get_cell(table, row, column), text))
        row++;
    return row;
}

static gint64
sum_up(const GPtrArray *table, const char *column)
{
    gint64 sum = 0;

    for (guint row = 1; row < table->len; row++)
        sum += get_number(table, row, column);
    return sum;
}

/* What a row of clock-sync adds to a time that is @elapsed_ns after the host's first event. */
static gint64
get_correction(const GPtrArray *clocks, guint row, gint64 elapsed_ns)
{
    return get_number(clocks, row, "offset_ns") +
           llround(g_ascii_strtod(get_cell(clocks, row, "drift_ppm"), NULL) * (double)elapsed_ns / 1e6);
}

static void
expect_near(gint64 value, gint64 expected, gint64 tolerance)
{
    if (ABS(value - expected) > tolerance)
        fail_msg("%" G_GINT64_FORMAT " is not within %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT, value, tolerance,
                 expected);
}

static void
expect_no_inversions(const GPtrArray *connections)
{
    for (guint row = 1; row < connections->len; row++)
        assert_true(get_number(connections, row, "matched") == 0 ||
                    get_number(connections, row, "min_latency_ns") >= 0);
}

/* At its first and its last event, @node is as near to the truth as it says, and says something of use. */
static void
expect_truth(const GPtrArray *clocks, const Network *network, guint node, guint reference)
{
    guint row = find_row(clocks, "host", nodes[node].name);
    gint64 first_ns = network_read_clock(network, node, network_get_end(network, node, FALSE));

    assert_string_equal(get_cell(clocks, row, "reference"), nodes[reference].name);
    assert_string_equal(get_cell(clocks, row, "fit"), "exact");
    assert_int_equal(get_number(clocks, row, "inversions"), 0);
    assert_in_range(get_number(clocks, row, "accuracy_ns"), 1, 2 * MS);
    for (guint end = 0; end < 2; end++) {
        gint64 true_ns = network_get_end(network, node, end == 1), own_ns = network_read_clock(network, node, true_ns);

        expect_near(own_ns + get_correction(clocks, row, own_ns - first_ns),
                    network_read_clock(network, reference, true_ns), get_number(clocks, row, "accuracy_ns"));
    }
}

/* The offsets and drifts are those of its truth.txt, which are good to a microsecond. */
WEFT_TEST(three_tier_gets_its_injected_offsets_back)
{
    static const struct {
        const char *host;
        gint64 offset_ns;
        double drift_ppm;
        gint64 n_matches;
    } truths[] = {{"web", 3201100 * US, 69.174, 159}, {"db", -7502075 * US, -130.823, 51}};
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("three-tier");
    g_autoptr(GPtrArray) clocks = read_table(CLOCKS "%s --set reference=client", path);
    g_autoptr(GPtrArray) traces = read_table("$WEFT info %s --set reference=client --format csv", path);
    g_autoptr(GPtrArray) connections = read_table(CONNECTIONS "%s", path);

    for (gsize i = 0; i < G_N_ELEMENTS(truths); i++) {
        guint row = find_row(clocks, "host", truths[i].host), trace = find_row(traces, "host", truths[i].host);
        gint64 start_ns = get_number(traces, trace, "start_ns"), end_ns = get_number(traces, trace, "end_ns");

        for (gint64 time_ns = start_ns; time_ns <= end_ns; time_ns += end_ns - start_ns) {
            double elapsed_ns = (double)(time_ns - 1798185964 * WEFT_NS_PER_S);

            expect_near(-get_correction(clocks, row, time_ns - start_ns),
                        truths[i].offset_ns + llround(truths[i].drift_ppm * elapsed_ns / 1e6),
                        get_number(clocks, row, "accuracy_ns"));
        }
        assert_in_range(get_number(clocks, row, "accuracy_ns"), 100 * US, 2 * MS);
        assert_int_equal(get_number(clocks, row, "matches"), truths[i].n_matches);
        assert_string_equal(get_cell(clocks, row, "method"), "packets");
    }
    assert_string_equal(get_cell(clocks, find_row(clocks, "host", "db"), "through"), "web");
    assert_int_equal(get_number(clocks, find_row(clocks, "host", "client"), "offset_ns"), 0);
    assert_int_equal(sum_up(clocks, "inversions"), 0);

    /* Nine requests and the database's connection. The bytes are the sum of tot_len, as babeltrace2 prints it. */
    assert_int_equal(connections->len - 1, 2 * 10);
    assert_int_equal(sum_up(connections, "packets"), 159);
    assert_int_equal(sum_up(connections, "matched"), 159);
    assert_int_equal(get_number(connections, find_row(connections, "destination", "10.0.2.3:5432"), "bytes"), 3792);
    expect_no_inversions(connections);
}

WEFT_TEST(it_can_be_turned_off_and_a_workspace_says_how)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(Network) network = network_new(0, nodes);

    network_connect(network, 0, 3, 0);
    network_write(network, "run");
    write_file("off.weft", "{\"weft_workspace\": 1, \"traces\": [{\"path\": \"run\"}],"
                           " \"clocks\": {\"synchronized\": false}}");
    write_file("d.weft",
               "{\"weft_workspace\": 1, \"traces\": [{\"path\": \"run\"}], \"clocks\": {\"reference\": \"d\"}}");

    g_autoptr(GPtrArray) off = read_table(CLOCKS "off.weft");
    g_autoptr(GPtrArray) on_d = read_table(CLOCKS "d.weft");
    g_autoptr(GPtrArray) overruled = read_table(CLOCKS "off.weft --set sync=on");
    g_autoptr(GPtrArray) raw = read_despite_warnings(run(CONNECTIONS "run --set sync=off"), "not synchronized");

    assert_int_equal(sum_up(off, "offset_ns"), 0);
    assert_true(sum_up(off, "inversions") > 0);
    assert_true(get_number(raw, find_row(raw, "from_host", "d"), "min_latency_ns") < -800 * US);
    expect_truth(on_d, network, 0, 3);
    expect_truth(overruled, network, 3, 0);
    expect_complaint(run(CLOCKS "run --set reference=e"), 2, "choose from: a, d");
}

/* A chain of four, one of them big-endian, with every kind of trouble in each mixture. */
WEFT_TEST(retransmission_offloading_nat_and_ipv6_mislead_nothing)
{
    for (guint seed = 0; seed < 6; seed++) {
        g_autoptr(WeftScratch) scratch = enter_scratch();
        g_autoptr(Network) network = network_new(seed, nodes);

        for (guint node = 1; node < 4; node++)
            network_connect(network, node, node - 1,
                            ALL_TROUBLE | ((seed + node) % 2 ? HAS_IPV6 : 0) | ((seed + node) % 3 ? 0 : HAS_NAT));
        if (seed >= 3)
            network_connect(network, 0, 3, ALL_TROUBLE);
        network_write(network, "run");

        g_autoptr(GPtrArray) clocks = read_table(CLOCKS "run --set reference=%s", nodes[seed % 4].name);
        g_autoptr(GPtrArray) connections = read_table(CONNECTIONS "run");

        for (guint node = 0; node < 4; node++) {
            if (node != seed % 4)
                expect_truth(clocks, network, node, seed % 4);
        }
        assert_int_equal(connections->len - 1, seed >= 3 ? 8 : 6);
        expect_no_inversions(connections);
    }
}

WEFT_TEST(a_segment_counts_once_however_it_was_cut_or_joined)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(Network) network = network_new(0, nodes);

    network_connect(network, 0, 2, HAS_SPLITS | HAS_JOINS | HAS_IPV6);
    network_write(network, "run");

    g_autoptr(GPtrArray) connections = read_table(CONNECTIONS "run");
    g_autoptr(GPtrArray) counts = read_table("$WEFT events run --count --filter 'name == net_dev_queue'");

    assert_string_equal(get_cell(connections, find_row(connections, "source", "[2001:db8::3]:80"), "to_host"), "a");
    assert_int_equal(sum_up(connections, "packets"), g_ascii_strtoll(*(char **)counts->pdata[0], NULL, 10));
    assert_int_equal(sum_up(connections, "matched"), sum_up(connections, "packets"));
}

WEFT_TEST(one_way_traffic_only_restores_causality)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(Network) network = network_new(0, nodes);

    network_connect(network, 1, 0, HAS_NO_REPLIES);
    network_write(network, "run");

    g_autoptr(GPtrArray) clocks = read_despite_warnings(run(CLOCKS "run"), "b: its packets with a all go one way");
    g_autoptr(GPtrArray) connections = read_despite_warnings(run(CONNECTIONS "run"), "one way");

    assert_string_equal(get_cell(clocks, 2, "fit"), "one-sided");
    assert_string_equal(get_cell(clocks, 2, "accuracy_ns"), "");
    expect_near(get_number(clocks, 2, "offset_ns"), -nodes[1].offset_ns, 200 * US);
    assert_int_equal(get_number(connections, 1, "min_latency_ns"), 0);
}

WEFT_TEST(hosts_that_never_talk_keep_their_clocks_and_say_so)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(Network) network = network_new(0, nodes);

    network_connect(network, 0, 1, 0);
    network_connect(network, 2, 3, 0);
    network_write(network, "run");

    g_autoptr(GPtrArray) islands =
        read_despite_warnings(run(CLOCKS "run"), "no packets join the hosts on the clock of");
    g_autoptr(GPtrArray) clocks =
        read_despite_warnings(run(CLOCKS "run/a run/b run/d"), "d: none of its packets is in another host's trace");

    expect_truth(islands, network, 1, 0);
    expect_truth(islands, network, 3, 2);
    expect_truth(clocks, network, 1, 0);
    assert_string_equal(get_cell(clocks, 3, "method"), "none");
    assert_int_equal(get_number(clocks, 3, "offset_ns"), 0);
    assert_int_equal(get_number(clocks, 3, "unmatched"), 80);
}

WEFT_TEST(a_user_space_trace_moves_with_its_host)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(Network) network = network_new(0, nodes);

    network_connect(network, 0, 1, 0);
    network_write(network, "run");
    write_ticks("run/b/ust",
                (WeftTickTrace){
                    .host = "b", .offset_ns = network_read_clock(network, 1, 1500 * MS), .n_ticks = 1, .step_ns = 1});

    g_autoptr(GPtrArray) events = read_table("$WEFT events run --filter 'name == tick' --format csv");

    expect_near(get_number(events, 1, "time_ns"), network_read_clock(network, 0, 1500 * MS), 60 * US);
}

/* Where the two have the same packets they agree to the microsecond; docs/clocks.md explains the others. */
WEFT_TEST(clocks_agree_with_trace_compass)
{
    static const struct {
        const char *oracle, *folder, *pattern, *reference;
        struct {
            const char *trace, *host;
            gint64 tolerance_ns;
        } moved[2];
    } cases[] = {
        {"oracle/three-tier", "recorded/three-tier", "*/kernel", "web", {{"client", "client", US}, {"db", "db", US}}},
        {"oracle/storage-cluster",
         "recorded/storage-cluster",
         "*/kernel",
         "store1",
         {{"store2", "store2", US}, {"store3", "store3", 250 * US}}},
        {"oracle/synctraces", "public/ctf/tracecompass/synctraces", "scp_*", "VM3", {{"scp_src", "VM1", 150 * US}}},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *folder = weft_corpus_dup_path(cases[i].oracle);

        if (folder == NULL)
            skip();

        g_autoptr(WeftScratch) scratch = enter_scratch();
        g_autofree char *path = weft_corpus_dup_path(cases[i].folder);
        g_autoptr(GPtrArray) oracle = split_table(steal_output(run("cat %s/sync.tsv", folder)), "\t");
        g_autoptr(GPtrArray) clocks = read_despite_warnings(
            run(CLOCKS "%s/%s --set reference=%s", path, cases[i].pattern, cases[i].reference), "");

        for (guint k = 0; k < 2 && cases[i].moved[k].trace != NULL; k++) {
            guint theirs = find_row(oracle, "trace", cases[i].moved[k].trace);
            guint ours = find_row(clocks, "host", cases[i].moved[k].host);
            gint64 first_ns = get_number(oracle, theirs, "first"), last_ns = get_number(oracle, theirs, "last");

            expect_near(first_ns + get_correction(clocks, ours, 0), get_number(oracle, theirs, "first_synced"),
                        cases[i].moved[k].tolerance_ns);
            expect_near(last_ns + get_correction(clocks, ours, last_ns - first_ns),
                        get_number(oracle, theirs, "last_synced"), cases[i].moved[k].tolerance_ns);
        }
    }
}

/* The program's own log has each step on the true clock of store1, a little after its event. */
WEFT_TEST(user_space_events_of_a_cluster_fall_where_its_logs_say)
{
    g_autofree char *path = weft_corpus_dup_path("recorded/storage-cluster");

    if (path == NULL)
        skip();

    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GPtrArray) steps =
        split_table(steal_output(run("sed -n '1p; /store3.*committed/p' %s/steps.tsv", path)), "\t");
    g_autoptr(GPtrArray) events = read_table("$WEFT events %s --set reference=store1 --filter 'name == store:committed "
                                             "and trace contains store3' --format csv",
                                             path);
    guint n_near = 0;

    assert_int_equal(events->len, steps->len);
    for (guint row = 1; row < steps->len; row++)
        n_near += ABS(get_number(events, row, "time_ns") - get_number(steps, row, "store1_time_ns")) < MS;
    assert_in_range(n_near, (steps->len - 1) * 9 / 10, steps->len);
}

WEFT_TEST(of_two_tracers_on_a_host_the_one_with_headers_counts)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(Network) network = network_new(0, nodes);
    g_autofree char *events =
        g_strdup_printf("%" G_GINT64_FORMAT " net_dev_queue len=1; %" G_GINT64_FORMAT " net_dev_queue len=1",
                        ORIGIN_NS - WEFT_NS_PER_S, ORIGIN_NS + 9 * WEFT_NS_PER_S);

    network_connect(network, 0, 1, 0);
    network_write(network, "run");
    weft_typed_trace_write("bare", WEFT_TYPED_KERNEL " hostname=a", events);

    g_autoptr(GPtrArray) alone = read_table(CONNECTIONS "run");
    g_autoptr(GPtrArray) both = read_table(CONNECTIONS "bare run 2>/dev/null");

    assert_int_equal(sum_up(both, "matched"), sum_up(alone, "packets"));
    assert_int_equal(sum_up(both, "packets"), sum_up(alone, "packets") + 2);
}

WEFT_TEST(a_trace_that_spans_two_others_adds_only_the_packets_between_them)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("1", WEFT_TYPED_KERNEL " hostname=a", "10 net_dev_queue len=1");
    weft_typed_trace_write("2", WEFT_TYPED_KERNEL " hostname=a", "30 net_dev_queue len=1");
    weft_typed_trace_write("3", WEFT_TYPED_KERNEL " hostname=a",
                           "10 net_dev_queue len=1; 20 net_dev_queue len=1; 30 net_dev_queue len=1");

    g_autoptr(GPtrArray) connections = read_table(CONNECTIONS "1 2 3 2>/dev/null");

    assert_int_equal(sum_up(connections, "packets"), 3);
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_tier_gets_its_injected_offsets_back),
        cmocka_unit_test(it_can_be_turned_off_and_a_workspace_says_how),
        cmocka_unit_test(retransmission_offloading_nat_and_ipv6_mislead_nothing),
        cmocka_unit_test(a_segment_counts_once_however_it_was_cut_or_joined),
        cmocka_unit_test(one_way_traffic_only_restores_causality),
        cmocka_unit_test(hosts_that_never_talk_keep_their_clocks_and_say_so),
        cmocka_unit_test(a_user_space_trace_moves_with_its_host),
        cmocka_unit_test(clocks_agree_with_trace_compass),
        cmocka_unit_test(user_space_events_of_a_cluster_fall_where_its_logs_say),
        cmocka_unit_test(of_two_tracers_on_a_host_the_one_with_headers_counts),
        cmocka_unit_test(a_trace_that_spans_two_others_adds_only_the_packets_between_them),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
