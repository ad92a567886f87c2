#include "running.h"

#define COLUMNS(list) " --format csv | tail -n +2 | cut -d, -f" list

/* start_ns, duration_ns, queue_ns, service_ns, operation, sector, bytes, tid and incomplete. */
#define REQUESTS "$WEFT table disk-requests t" COLUMNS("1,3,5,6,8-11,19")

#define READS " rwbs=4"
#define WRITES " rwbs=1"

/* "Q8+16" queues a bio of 16 sectors at sector 8 of device 8:0. The letters are blktrace's. */
static gboolean
spell_out(const GMatchInfo *match, GString *out, G_GNUC_UNUSED gpointer data)
{
    static const char letters[] = "QGIMFJDRC";
    static const char *const names[] = {"bio_queue", "getrq",    "rq_insert",  "bio_backmerge", "bio_frontmerge",
                                        "rq_merge",  "rq_issue", "rq_requeue", "rq_complete"};
    g_auto(GStrv) parts = g_match_info_fetch_all(match);

    g_string_append_printf(out, "block_%s dev=8388608 sector=%s nr_sector=%s",
                           names[strchr(letters, *parts[1]) - letters], parts[2], parts[3]);
    return FALSE;
}

static WeftScratch *
enter_story(const char *events)
{
    WeftScratch *scratch = enter_scratch();
    g_autoptr(GRegex) shorthand =
        g_regex_new("\\b([QGIMFJDRC])(-?\\d+)\\+(\\d+)", G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
    g_autofree char *text =
        g_regex_replace_eval(shorthand, events, -1, 0, G_REGEX_MATCH_DEFAULT, spell_out, NULL, NULL);

    weft_typed_story_write("t", text);
    return scratch;
}

WEFT_TEST(two_requests_give_the_figures_worked_out_by_hand)
{
    g_autoptr(WeftScratch) scratch = enter_story("0 I0+8" READS "; 1000000 D0+8" READS "; 2000000 I8+16" READS
                                                 "; 3000000 D8+16" READS "; 5000000 C0+8" READS "; 9000000 C8+16" READS
                                                 "; 9999999 lttng_statedump_block_device dev=8388608 diskname=sda");

    expect_output(run("$WEFT table disks t" COLUMNS("2-")),
                  "sda,2,0,12288,0,0.8,5000000,7000000,7000000,7000000,1000000,5000000,1,2,0.5,200,1228800,0,0,0,0\n");
    expect_output(run("$WEFT table disks t --from 6000000" COLUMNS("3,5,7")), "1,8192,0.75\n");
}

WEFT_TEST(merged_requests_keep_the_earlier_time_and_its_owner)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("10 Q16+8" WRITES " tid=1; 11 I16+8" WRITES " tid=9; 12 Q24+8" WRITES " tid=2; 13 M24+8" WRITES
                    "; 14 Q8+8" WRITES " tid=2; 15 F8+8" WRITES "; 16 I32+8" WRITES " tid=3; 17 J32+8" WRITES
                    "; 20 D8+32" WRITES " tid=9; 30 C8+32" WRITES ";"
                    /* The same, with no word of the merges, beside a read that is left alone. */
                    "40 I116+8" WRITES " tid=4; 41 I132+8" WRITES " tid=5; 42 I120+8" READS " tid=6; 50 D108+32" WRITES
                    "; 51 D120+8" READS "; 60 C108+32" WRITES "; 61 C120+8" READS);

    expect_output(run(REQUESTS), "11,19,9,10,write,8,16384,1,false\n40,20,10,10,write,108,16384,4,false\n"
                                 "42,19,9,10,read,120,4096,6,false\n");
    expect_output(run("$WEFT states disks t --path '*/waiting/depth' --to 30" COLUMNS("2,4")),
                  "10,empty\n11,one:1\n16,few:2\n17,one:1\n20,empty\n");
}

WEFT_TEST(a_request_outlasts_requeues_and_partial_completions)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("10 I8+16" READS " tid=1; 12 D8+16" READS "; 14 R8+16" READS "; 15 I8+16" READS
                    " tid=9; 20 D8+16" READS "; 25 C8+8" READS " errors=0; 30 C16+8" READS " errors=-5;"
                    /* Two for one sector complete in order. */
                    "40 D8+8" READS "; 41 D8+8" READS "; 50 C8+8" READS "; 55 C8+8" READS);

    expect_output(run(REQUESTS), "10,20,10,10,read,8,8192,1,false\n40,10,0,10,read,8,4096,,false\n"
                                 "41,14,0,14,read,8,4096,,false\n");
    expect_output(run("$WEFT table disk-requests t --limit 1" COLUMNS("16,17")), "1,-5\n");
    expect_output(run("$WEFT table disks t" COLUMNS("2,3,5,21")), "8:0,3,16384,1\n");
}

WEFT_TEST(requests_at_the_edges_are_marked_and_do_not_stay_in_flight)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("10 C8+8" READS "; 20 D16+8" READS " tid=1; 70000000000 D24+8" WRITES " tid=2; 70000000010 tick");

    expect_output(run(REQUESTS), "10,0,,,read,8,4096,,true\n20,60000000000,0,60000000000,read,16,4096,1,true\n"
                                 "70000000000,10,0,10,write,24,4096,2,true\n");
    expect_output(run("$WEFT table disks t" COLUMNS("3-6,8,15,22")), "0,0,4096,0,,1,3\n");
}

WEFT_TEST(an_owner_is_followed_through_remaps_and_splits)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "10 block_bio_queue dev=265289728 sector=0 nr_sector=16 rwbs=1 tid=1;"
        "11 block_bio_remap dev=8388608 sector=100 old_dev=265289728 old_sector=0;"
        "12 block_bio_remap dev=8388608 sector=2148 old_dev=8388609 old_sector=100; 13 Q2148+16" WRITES " tid=9;"
        "14 block_split dev=8388608 sector=2148 new_sector=2156; 15 G2148+8" WRITES " tid=9; 16 G2156+8" WRITES
        " tid=9;"
        "20 D2148+8" WRITES " tid=9; 21 D2156+8" WRITES " tid=9; 30 C2148+8" WRITES "; 31 C2156+8" WRITES);

    expect_output(run("$WEFT table disk-requests t" COLUMNS("9,11,15,18")), "2148,1,false,10\n2156,1,true,10\n");
}

/* Until 2.2 LTTng had other bits, and none for flushes. Until 3.18 the kernel did not record that one completed. */
WEFT_TEST(old_tracers_and_kernels_are_read_in_their_own_way)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("t", "domain=kernel tracer_major=2 tracer_minor=0 kernel_release=3.2.0",
                           "5 block_rq_insert dev=1 sector=64 nr_sector=8 rwbs=17;"
                           "10 block_rq_issue dev=1 sector=-1 nr_sector=0 rwbs=17;"
                           "13 block_rq_issue dev=1 sector=64 nr_sector=8 rwbs=17;"
                           "14 block_rq_complete dev=1 sector=64 nr_sector=8 rwbs=17;"
                           "15 block_rq_issue dev=1 sector=-1 nr_sector=0 rwbs=17;"
                           "20 block_rq_complete dev=1 sector=64 nr_sector=0 rwbs=17;"
                           "25 block_rq_issue dev=0 sector=0 nr_sector=0 rwbs=4;"
                           "30 block_rq_issue dev=1 sector=8 nr_sector=8 rwbs=36;"
                           "40 block_rq_complete dev=1 sector=8 nr_sector=8 rwbs=36");
    expect_output(run("$WEFT table disk-requests t" COLUMNS("3,8,10,14,19")),
                  "9,write,4096,sync,false\n3,flush,0,,false\n5,flush,0,,false\n10,read,4096,meta,false\n");
}

WEFT_TEST(the_letters_of_ftrace_and_perf_are_read)
{
    static const char *const lines[] = {
        "block_bio_queue: 8,16 FWFS 304 + 8 [fio]",
        "block_getrq: 8,16 FWFS 304 + 8 [fio]",
        "block_rq_issue: 8,16 FF 0 () 0 + 0 [fio]",
        "block_rq_complete: 8,16 FF () 18446744073709551615 + 0 [0]",
        "block_rq_issue: 8,16 WFS 4096 () 304 + 8 be,0,4 [fio]",
        "block_rq_complete: 8,16 WFS () 304 + 8 be,0,4 [0]",
        "block_rq_complete: 8,16 WS () 304 + 0 [0]",
        "block_rq_insert: 8,16 RA 4096 () 8 + 8 [fio]",
        "block_rq_issue: 8,16 RA 4096 () 8 + 8 [fio]",
        "block_rq_complete: 8,16 RA () 8 + 8 [0]",
        "block_rq_issue: 8,16 DS 4096 () 64 + 8 [fio]",
        "block_rq_complete: 8,16 DS () 64 + 8 [0]",
        "block_rq_issue: 8,16 R 512 (85 08 0e) 0 + 0 [smartd]",
        "block_rq_complete: 8,16 R (85 08 0e) 0 + 1 [0]",
    };
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) ftrace = g_string_new("# tracer: nop\n");
    g_autoptr(GString) perf = g_string_new(NULL);

    for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
        g_string_append_printf(ftrace, "  fio-42  [000] ..... 1.%06u: %s\n", i, lines[i]);
        g_string_append_printf(perf, "  fio  42 [000] 1.%06u: block:%s\n", i, lines[i]);
    }
    write_file("ftrace.txt", ftrace->str);
    write_file("perf.txt", perf->str);
    for (int i = 0; i < 2; i++)
        expect_output(run("$WEFT table disk-requests %s.txt" COLUMNS("3,4,9-11,14,19"), i == 0 ? "ftrace" : "perf"),
                      "1000,8:16 flush,,0,42,,false\n1000,8:16 write,304,4096,42,sync|fua,false\n"
                      "2000,8:16 read,8,4096,42,ahead,false\n1000,8:16 discard,64,4096,,sync,false\n"
                      "1000,8:16 other,,0,,,false\n");
}

WEFT_TEST(requests_are_given_up_where_events_were_lost)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("t.txt", "# tracer: nop\n"
                        "  fio-42  [000] ..... 1.000000: block_rq_issue: 8,16 R 4096 () 8 + 8 [fio]\n"
                        "CPU:0 [LOST 5 EVENTS]\n"
                        "  fio-42  [000] ..... 1.000010: block_plug: [fio]\n"
                        "  fio-42  [000] ..... 1.000020: block_rq_issue: 8,16 R 4096 () 8 + 8 [fio]\n"
                        "  fio-42  [000] ..... 1.000021: block_rq_complete: 8,16 R () 8 + 8 [0]\n");
    expect_output(run("$WEFT table disks t.txt 2>/dev/null" COLUMNS("3,11,15,22")), "1,1000,1,1\n");
}

WEFT_TEST(a_path_names_the_requests_that_were_ahead)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "100 0>2; 105 (write; 110 I800+8" WRITES " tid=2 comm=t2; 111 I900+8" WRITES " tid=2 comm=t2; 112 D800+8" WRITES
        "; 115 write) ret=1; 120 2>1; 125 (pread64; 130 I8+8" READS " tid=1 comm=t1; 135 1#0; 200 C800+8" WRITES
        "; 201 D900+8" WRITES "; 300 C900+8" WRITES "; 301 D8+8" READS "; 302 I1000+8" WRITES
        " tid=3; 303 D1000+8" WRITES "; 350 C1000+8" WRITES "; 400 irq_handler_entry irq=5 name=ahci; 401 C8+8" READS
        "; 402 !1; 403 irq_handler_exit irq=5; 410 0>1; 415 pread64) ret=1; 420 1>0");
    g_autofree char *words = steal_output(run("$WEFT table critical-path-explanation t --set tid=1 2>/dev/null"));

    expect_part(words,
                "was for the request “8:0 read, 4 KiB at sector 8”. 2 requests were ahead of that: 2 from t2 (2).");
    expect_output(run("$WEFT table critical-path-ahead t --set tid=1 2>/dev/null" COLUMNS("9,11,13")),
                  "800,2,write\n900,2,write\n");
    expect_output(run("$WEFT table waits t --filter 'kind == disk'" COLUMNS("5,6,8")), "8:0,pread64,267\n");
}

WEFT_TEST(asynchronous_io_is_waited_for_in_another_call)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("100 0>1; 110 (io_submit; 111 D8+8" READS " tid=1; 112 D16+8" READS " tid=1; 115 io_submit) ret=2;"
                    "116 C8+8" READS "; 120 (io_getevents; 121 1>0; 150 C16+8" READS "; 151 !1; 160 0>1");

    expect_output(run("$WEFT table disk-requests t" COLUMNS("13")), "io_submit\nio_getevents\n");
}

WEFT_TEST(requests_equal_the_counters_of_the_disk)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("disk-io/disk-io");

    /* 23,384 and 23,208 sectors. */
    expect_output(run("$WEFT table disks '%s'" COLUMNS("2-6,19-22"), path), "vdb,387,229,11972608,11882496,8,0,0,0\n");

    /* The integrals of the two depths, by Trace Compass. */
    expect_output(
        run("$WEFT table disk-requests '%s'" COLUMNS("5,6") " | awk -F, '{ q += $1; s += $2 } END { print q, s }'",
            path),
        "5208985 206156459\n");
    expect_output(run("$WEFT table disk-requests-stats '%s' --set by=call --filter 'tid == 188 && sequential && "
                      "bytes == 131072 && sector > 262144'" COLUMNS("1,3") " | sort",
                      path),
                  "pread64,63\npwrite64,63\n");
    expect_output(run("$WEFT table disk-requests '%s' --filter 'operation == flush'" COLUMNS("12") " | uniq", path),
                  "jbd2/vdb-8\n");
    expect_output(run("$WEFT render disk-queues,disk-throughput,disk-iops,disk-depth,disk-sectors '%s' -o a.svg && "
                      "grep -c '<svg' a.svg",
                      path),
                  "1\n");
}

/* On a kernel of 2012, with merges and with flushes whose completions are not recorded. */
WEFT_TEST(totals_equal_those_of_trace_compass)
{
    g_autofree char *oracle = weft_corpus_dup_path("oracle/synctraces/scp_src/io.intervals.tsv.zst");

    if (oracle == NULL)
        skip();

    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_corpus_dup_path("public/ctf/tracecompass/synctraces/scp_src");
    g_autofree char *expected = steal_output(
        run("zstd -dc '%s' | awk '$1 == \"Disks/8388608/sectors_written\" { n = $5 } END { print n * 512 \",0\" }'",
            oracle));

    expect_output(run("$WEFT table disks '%s' 2>/dev/null" COLUMNS("6,22"), path), expected);
}

WEFT_TEST(missing_events_are_named)
{
    g_autoptr(WeftScratch) scratch = enter_story("100 0>1; 110 1>0");

    expect_complaint(run("$WEFT table disks t"), 1, "lttng enable-event --kernel 'block_rq_*");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_requests_give_the_figures_worked_out_by_hand),
        cmocka_unit_test(merged_requests_keep_the_earlier_time_and_its_owner),
        cmocka_unit_test(a_request_outlasts_requeues_and_partial_completions),
        cmocka_unit_test(requests_at_the_edges_are_marked_and_do_not_stay_in_flight),
        cmocka_unit_test(an_owner_is_followed_through_remaps_and_splits),
        cmocka_unit_test(old_tracers_and_kernels_are_read_in_their_own_way),
        cmocka_unit_test(the_letters_of_ftrace_and_perf_are_read),
        cmocka_unit_test(requests_are_given_up_where_events_were_lost),
        cmocka_unit_test(a_path_names_the_requests_that_were_ahead),
        cmocka_unit_test(asynchronous_io_is_waited_for_in_another_call),
        cmocka_unit_test(requests_equal_the_counters_of_the_disk),
        cmocka_unit_test(totals_equal_those_of_trace_compass),
        cmocka_unit_test(missing_events_are_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
