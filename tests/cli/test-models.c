/* Behaviour against a baseline, and what-if. */
#include "running.h"

/* The columns of those numbers, a row a line. */
#define CUT(fields) " --format csv | tail -n +2 | cut -d, -f" fields

#define SENDING(file) "open:" file " read connect:192.0.2.1 send recv close close "
#define SCORES CUT("6-9")

/* As Tracee writes them. @calls is like "open:/etc/passwd read connect:192.0.2.1". */
static void
write_log(const char *path, const char *calls)
{
    g_auto(GStrv) words = g_strsplit(calls, " ", -1);
    g_autoptr(GString) log = g_string_new(NULL);

    for (guint i = 0; words[i] != NULL && *words[i] != '\0'; i++) {
        g_auto(GStrv) parts = g_strsplit(words[i], ":", 2);

        g_string_append_printf(log,
                               "{'timestamp':17000000000000%05u,'hostThreadId':7,'processName':'app','eventName':'%s',"
                               "'args':[{'name':'fd','value':3}",
                               i, parts[0]);
        if (parts[1] != NULL)
            g_string_append_printf(log,
                                   g_str_equal(parts[0], "connect")
                                       ? ",{'name':'addr','value':{'sin_addr':'%s','sin_port':'443'}}"
                                       : ",{'name':'pathname','value':'%s'}",
                                   parts[1]);
        g_string_append(log, "]}\n");
    }
    write_file(path, g_strdelimit(log->str, "'", '"'));
}

static void
learn(const char *calls)
{
    write_log("usual.json", calls);
    expect_output(run("$WEFT baseline usual.json -o b"), "");
}

WEFT_TEST(another_file_is_flagged_though_the_ngrams_are_the_same)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *stored = g_build_filename(g_getenv("WEFT_TEST_DATA"), "version-1.baseline", NULL);

    learn(SENDING("app.conf"));
    write_log("odd.json", SENDING("/etc/passwd"));
    expect_output(run("cmp b '%s'", stored), "");
    expect_output(run("$WEFT table anomalies usual.json --set baseline='%s'" SCORES, stored), "false,0,,0\n");
    expect_output(run("$WEFT table anomalies odd.json --set baseline=b" SCORES), "true,1,read /etc/passwd,0\n");
}

WEFT_TEST(padding_does_not_hide_it)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) padding = g_string_new(NULL);

    for (int i = 0; i < 300; i++)
        g_string_append(padding, "getpid open:app.conf close ");

    g_autofree char *usual = g_strconcat(padding->str, SENDING("app.conf"), NULL);
    g_autofree char *odd = g_strconcat(padding->str, SENDING("/etc/passwd"), padding->str, NULL);

    learn(usual);
    write_log("odd.json", odd);
    expect_output(run("$WEFT table anomalies odd.json --set baseline=b --filter 'flagged == true'" SCORES),
                  "true,1,read /etc/passwd,0\n");
}

/* The surprise of "open read close" is log2(5), and that of the other two log2(5) and log2(4). */
WEFT_TEST(the_same_work_in_another_order_is_not_flagged)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("startup");

    expect_output(run("$WEFT table syscall-ngrams '%s/order-batch' --set program=order-batch --format csv", path),
                  "ngram,count\nclose close close,1\nopen open open,1\nopen open read,1\nopen read read,1\n"
                  "read close close,1\nread read close,1\nread read read,1\n");
    expect_output(run("$WEFT table syscall-ngrams '%s/order-each' --set program=order-each" CUT("1-"), path),
                  "open read close,3\nclose open read,2\nread close open,2\n");
    expect_output(
        run("$WEFT table syscall-ngrams '%s/order-each' --set n=8 --set tid=293 --set program=order-each" CUT("1-"),
            path),
        "open read close open read close open read,1\nread close open read close open read close,1\n");

    /* The first open of each has no path. */
    expect_complaint(run("$WEFT baseline '%s/order-batch' -o b", path), 0, "alone: 1 in all");
    expect_output(run("for t in anomalies anomalies-programs; do $WEFT table $t '%s/order-each' --set baseline=b --set "
                      "program=order-each 2>/dev/null" CUT("1-") "; done | sed 's/^weft,[0-9]*,[0-9]*,//'",
                      path),
                  "order-each,293,false,0,,1,true,2.2299,9,open read close,\"read /tmp/two; read /tmp/three\"\n"
                  "order-each,order-batch,0,9,1,0,1,0,1,open read close\n");
}

WEFT_TEST(only_names_that_are_like_many_known_ones_are_excused)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) usual = g_string_new("open:/log/1.txt open:/proc/7/stat creat:/var/db execve:/bin/python2 ");

    for (int letter = 'g'; letter < 'g' + 8; letter++)
        g_string_append_printf(usual, "open:/www/%c.html open:/etc/%c ", letter, letter);
    learn(usual->str);
    write_log("odd.json", "open:/log/22.txt open:/proc/9/stat open:/var/db open:/www/z.html open:/www/z.key "
                          "creat:/www/g.html open:/etc/shadow ptrace execve:/bin/python3");
    expect_output(run("$WEFT table anomalies-evidence odd.json --set baseline=b --sort time" CUT("6,8")),
                  "renumbered,read /log/22.txt\nown-file,read /var/db\none-of-many,read /www/z.html\n"
                  "new,read /www/z.key\nnew,write /www/g.html\nnew,read /etc/shadow\nnew,use ptrace\n"
                  "new,run /bin/python3\n");
}

WEFT_TEST(falco_and_bpftrace_name_the_same_acts)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    char falco[] = "{'rule':'a','time':'2024-03-01T12:00:00Z','output_fields':{'evt.type':'openat','fd.name':'/a b ',"
                   "'evt.arg.flags':'O_RDWR|O_CLOEXEC','proc.name':'app','thread.tid':4}}\n"
                   "{'rule':'b','time':'2024-03-01T12:00:01Z','output_fields':{'evt.type':'connect','proc.name':'app',"
                   "'fd.name':'192.0.2.9:4444->192.0.2.1:80','thread.tid':4}}\n"
                   "{'rule':'c','time':'2024-03-01T12:00:02Z','output_fields':{'evt.type':'execve','proc.name':'sh',"
                   "'proc.pname':'app','proc.exepath':'/bin/sh','thread.tid':4}}\n";
    char bpftrace[] =
        "{'type':'attached_probes','data':{'probes':2}}\n"
        "{'type':'printf','data':'nsecs=1 probe=tracepoint:syscalls:sys_enter_openat tid=4 comm=app filename=\\'/a b "
        "\\' flags=2'}\n"
        "{'type':'printf','data':'nsecs=2 probe=tracepoint:syscalls:sys_exit_openat tid=4 comm=app'}\n"
        "{'type':'printf','data':'nsecs=2 probe=uretprobe:libc:openat tid=4 comm=app'}\n"
        "{'type':'printf','data':'nsecs=3 probe=kprobe:__x64_sys_connect tid=4 comm=app daddr=192.0.2.1 dport=80'}\n"
        "{'type':'printf','data':'nsecs=4 probe=execve tid=4 comm=app filename=/bin/sh'}\n";

    write_file("falco", g_strdelimit(falco, "'", '"'));
    write_file("bpftrace", g_strdelimit(bpftrace, "'", '"'));
    expect_output(run("$WEFT baseline falco -o b && $WEFT baseline bpftrace | cmp - b && sed -n 4,9p b"),
                  "program app\nthreshold 0\nconnect 192.0.2.1:80\nrun /bin/sh\nwrite /a b\\x20\n"
                  "ngram openat connect execve 1\n");
}

WEFT_TEST(ngrams_cross_no_thread_or_exec_and_skip_restarts)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_story_write("t", "0 0>1; 1 (read; 2 read) ret=-512; 3 (read; 4 read) ret=1; 5 (poll; 6 poll) ret=-516;"
                                "7 (restart_syscall; 8 1>2; 9 (write; 10 write) ret=1; 11 2>1;"
                                "12 restart_syscall) ret=0; 13 (execve filename=/bin/new; 14 execve) ret=0;"
                                "15 (brk; 16 brk) ret=0; 17 (close fd=1; 18 close) ret=0; 19 (exit_group");
    expect_output(run("$WEFT baseline t --set n=2 | grep -v ^threshold"),
                  "weft-baseline 1\nn 2\n\nprogram new\nngram brk close 1\n\nprogram t1\nrun /bin/new\n"
                  "ngram poll execve 1\nngram read poll 1\n\nprogram t2\n\nend\n");
    expect_complaint(run("$WEFT table syscall-ngrams t --set program=old"), 2, "no system call was made with program");
    expect_complaint(run("$WEFT table syscall-ngrams t --set n=9"), 2, "from 1 to 8");
}

WEFT_TEST(a_baseline_is_read_as_people_save_it_and_refused_when_damaged)
{
    static const char *const damages[][2] = {
        {"1s/1/2/", "c:1: it is of version 2, which needs a newer Weft"},
        {"$d", "cut short"},
        {"s/^read/raed/", "c:7: the line is not understood"},
        {"s/recv close close/recv close/", "c:11: an n-gram needs"},
    };
    g_autoptr(WeftScratch) scratch = enter_scratch();

    learn(SENDING("app.conf"));
    expect_output(run("(printf '\\357\\273\\277# ours\\r\\n'; sed 's/ /\\t/; s/$/ \\r/' b) >c; "
                      "$WEFT table anomalies usual.json --set baseline=c" SCORES),
                  "false,0,,0\n");
    for (gsize i = 0; i < G_N_ELEMENTS(damages); i++)
        expect_complaint(run("sed '%s' b >c; $WEFT table anomalies usual.json --set baseline=c", damages[i][0]), 1,
                         damages[i][1]);

    /* A trace that is named by mistake is not read to its end. */
    expect_complaint(run("truncate -s 1T big; $WEFT table anomalies usual.json --set baseline=big"), 1,
                     "big:1: it is not a baseline");
}

/* Prints, for each kind of job in the story's own list, how many there are and how many each score flags. */
#define COUNT_JOBS                                                                                                     \
    "awk -F'[ ,=]' 'NR == FNR { if ($3 != \"learn\") { n[$3]++; kind[NR] = $3; for (p = $7; p <= $9; p++) job[p] = "   \
    "NR } "                                                                                                            \
    "next } $1 in job { if ($2 == \"true\") a[job[$1]] = 1; if ($3 == \"true\") b[job[$1]] = 1 } "                     \
    "END { for (j in kind) { x[kind[j]] += a[j]; y[kind[j]] += b[j] } for (k in n) print k, n[k], x[k], y[k] }'"

WEFT_TEST(the_recorded_jobs_are_flagged_as_the_manual_says)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("behaviour");

    expect_output(run("cd '%s'; $WEFT baseline learn -o $OLDPWD/b 2>/dev/null; $WEFT table anomalies score --set "
                      "baseline=$OLDPWD/b 2>/dev/null" CUT("5,6,10") " | " COUNT_JOBS " truth.txt - | sort",
                      path),
                  "odd 12 10 5\nusual 18 2 5\n");
}

#define MS "000000"

/* Asserts the run time in milliseconds of the prediction for the trace "t". */
#define expect_prediction(settings, ms)                                                                                \
    expect_output(run("$WEFT table what-if t %s --filter 'scenario == predicted'" CUT("4"), settings), #ms MS "\n")

#define BIG_AND_LITTLE "--set recorded=1@1GHz+1@2GHz:2 2>warnings "

WEFT_TEST(work_is_carried_between_big_and_little_cores)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_story_write("t", "0@1 2>0; 0 0>1; 8" MS " !2; 8" MS " 1>0; 8" MS "@1 0>2; 10" MS "@1 2>0");
    expect_output(run("$WEFT table what-if-threads t " BIG_AND_LITTLE CUT("2,4,6")), "1,8000000,0\n2,8000000,1\n");
    expect_prediction(BIG_AND_LITTLE "--set cores=2@2GHz:2", 4);

    /* Energy is 8 / 8 + 2 as recorded, and 16 / 8 on little cores. The big core idles while the little one works. */
    expect_output(run("$WEFT table what-if t " BIG_AND_LITTLE "--set cores=2@1GHz --limit 3" CUT("2,4,6,13")),
                  "recorded,10000000,1,8000000\nreplayed,4000000,1.333,0\npredicted,16000000,0.667,0\n");
    expect_output(run("grep -c 'misses its run time' warnings"), "1\n");
    expect_complaint(run("$WEFT table what-if t --set cores=2@1GHz"), 0, "1 GHz is assumed");
    expect_complaint(run("$WEFT table what-if t --set cores=2@1.5"), 2, "cores cannot be");
    expect_complaint(run("$WEFT table what-if t --set program=t1,t9"), 2, "no program called “t9”");
}

WEFT_TEST(cycles_follow_the_recorded_frequency_and_sleeps_do_not)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_story_write("t",
                           "0 power_cpu_frequency state=1000000 cpu_id=0; 0 0>1; 10" MS " (nanosleep; 10" MS " 1>0;"
                           "20" MS " power_cpu_frequency state=2000000 cpu_id=0; 30" MS " !1; 30" MS " 0>1;"
                           "30" MS " nanosleep) ret=0; 35" MS " 1>0");
    expect_prediction("--set frequency=2GHz", 30);
    expect_prediction("--set frequency=500MHz", 60);
}

/* Every 10 ms a job of 1 or 2 ms, and last one of 1 ms. */
WEFT_TEST(a_periodic_thread_keeps_its_beat)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(GString) story = g_string_new("0 0>1; 0 (read; 0 read) ret=0; 0 (nanosleep; 0 1>0");

    for (int i = 1; i <= 8; i++)
        g_string_append_printf(story, "; %d0" MS " !1; %d0" MS " 0>1; %d%d" MS " 1>0", i, i, i, 1 + i % 2);
    weft_typed_story_write("t", story->str);
    expect_prediction("--set frequency=25%", 74);
}

/* On one CPU, 1 and 2 come to a barrier after 6 ms and 1 ms, and 3 last after 1 ms. It then works for 4 ms more. */
WEFT_TEST(a_barrier_waits_for_all_whoever_came_last)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_story_write("t", "0 0>1; 0 !2; 0 !3; 6" MS " (futex; 6" MS " 1>2; 7" MS " (futex; 7" MS " 2>3;"
                                "8" MS " (futex; 8" MS " !1; 8" MS " !2; 8" MS " futex) ret=2; 12" MS " 3>0");
    expect_prediction("--set cores=3 --set program='*'", 10);
}

/* On one CPU, child 2 works for 5 ms and child 3 for 1 ms, which then wakes their parent for 2 ms. Both leave the CPU
 * with @prev_state. */
static void
write_family(int prev_state)
{
    g_autoptr(GString) story = g_string_new("0 0>1;");

    for (int child = 2; child <= 3; child++)
        g_string_append_printf(story,
                               "1" MS " sched_process_fork parent_comm=t1 parent_tid=1 parent_pid=1 "
                               "child_comm=t1 child_tid=%d child_pid=%d;",
                               child, child);
    g_string_append_printf(story,
                           "1" MS " 1>2; 6" MS " sched_switch prev_comm=t2 prev_tid=2 prev_prio=20 prev_state=%d "
                           "next_comm=t3 next_tid=3 next_prio=20; 7" MS " !1; 7" MS " sched_switch prev_comm=t3 "
                           "prev_tid=3 prev_prio=20 prev_state=%d next_comm=t1 next_tid=1 next_prio=20; 9" MS " 1>0",
                           prev_state, prev_state);
    weft_typed_story_write("t", story->str);
}

WEFT_TEST(a_parent_waits_for_the_children_that_had_died)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_family(16);
    expect_prediction("--set cores=2", 8);
}

/* Loads of 3, 3, 2, 2 and 2 fill two cores to 6, but the heaviest first leads to 7. */
WEFT_TEST(the_cohort_finds_a_placement_that_the_greedy_one_misses)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_story_write("t", "0 0>1; 0 !2; 0 !3; 0 !4; 0 !5; 3" MS " 1>2; 6" MS " 2>3; 8" MS " 3>4; 10" MS " 4>5;"
                                "12" MS " 5>0");
    expect_output(run("$WEFT table what-if t --set cores=2 --set slice=0" CUT("2,4,8")),
                  "recorded,12000000,100%\nreplayed,12000000,100%\npredicted,7000000,100% 71%\n"
                  "greedy,7000000,100% 71%\ncohort,6000000,100% 100%\n");
    expect_prediction("--set cores=2 --set slice=1ms", 6);
}

/* The mean absolute error of utilization per window, in percent, of one recording's prediction for another. */
static double
measure_error(const char *from, const char *to, int n_cpus, double *run_time_error)
{
    g_autofree char *path = weft_sample_dup_path("what-if");
    g_autofree char *text = steal_output(
        run("ask() { $WEFT table $1 '%s'/$2 --set program=studio --set cores=%d $4 --format csv | tail -n +2 | cut -d, "
            "-f$3; }; ask what-if-windows %s 5 >p; ask what-if-windows %s 3 >r; paste -d, p r | awk -F, '$0 != \",\" "
            "{ e += $1 > $2 ? $1 - $2 : $2 - $1; n++ } END { print 100 * e / n }'; ask what-if %s 4 | sed -n 3p; "
            "sed -n 's/^run seed=2.* cpus=%d ns=//p' '%s'/truth.txt",
            path, n_cpus, from, to, from, n_cpus, path));
    char *rest = NULL;
    double error = g_ascii_strtod(text, &rest), predicted_ns = g_ascii_strtod(rest, &rest);

    *run_time_error = 100 * (predicted_ns / g_ascii_strtod(rest, NULL) - 1);
    return error;
}

WEFT_TEST(windows_are_compared_by_their_offsets)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_output(run("$WEFT compare what-if-windows $TOUR $TOUR --sort offset_ns --limit 2 --format csv 2>warnings | "
                      "cut -d, -f1"),
                  "offset_ns\n0\n100000000\n");
}

WEFT_TEST(each_recording_predicts_the_other_as_the_manual_says)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    double run_time_error = 0;

    assert_float_equal(measure_error("cpus-2", "cpus-4", 4, &run_time_error), 0.71, 0.05);
    assert_float_equal(run_time_error, 0.40, 0.05);
    assert_float_equal(measure_error("cpus-4", "cpus-2", 2, &run_time_error), 5.88, 0.05);
    assert_float_equal(run_time_error, -1.79, 0.05);
}

WEFT_TEST(a_child_is_of_its_parent_s_program_whichever_thread_forked_it)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_story_write(
        "t",
        "0 0>1; 1 sched_process_fork parent_comm=t1 parent_tid=1 parent_pid=1 child_comm=t2 "
        "child_tid=2 child_pid=1; 2 1>2; 3 sched_process_fork parent_comm=t2 parent_tid=2 parent_pid=1 child_comm=t3 "
        "child_tid=3 child_pid=3; 4 2>3; 5 (execve filename=/bin/sh; 6 execve) ret=0");
    expect_output(run("$WEFT baseline t | grep '^program\\|^run'"), "program t1\nrun /bin/sh\n");
}

WEFT_TEST(a_log_s_ngrams_end_with_their_thread)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_log("log.json", "brk close exit_group brk close");
    expect_output(run("$WEFT table syscall-ngrams log.json --set n=2" CUT("1-")), "brk close,2\n");
}

WEFT_TEST(children_that_sleep_to_the_end_of_the_trace_are_not_joined)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_family(1);
    expect_prediction("--set cores=2", 6);
}

WEFT_TEST(the_recorded_cores_are_those_of_the_program_s_host)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write("a", WEFT_TYPED_KERNEL " hostname=a",
                           "0" WEFT_TYPED_SWITCH(0, 1) "10" WEFT_TYPED_SWITCH(1, 0));
    weft_typed_trace_write("b", WEFT_TYPED_KERNEL " hostname=b",
                           "0" WEFT_TYPED_SWITCH(0, 2) "5@1" WEFT_TYPED_SWITCH(0, 3) "10" WEFT_TYPED_SWITCH(2, 0));
    expect_output(run("$WEFT table what-if-threads a b --set program=t1 --set recorded=1@2GHz 2>/dev/null" CUT("1,4")),
                  "a,20\n");
    expect_complaint(run("$WEFT table what-if a b --set program=t2 --set recorded=1@2GHz"), 2, "in order: 2, not 1");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_file_is_flagged_though_the_ngrams_are_the_same),
        cmocka_unit_test(padding_does_not_hide_it),
        cmocka_unit_test(the_same_work_in_another_order_is_not_flagged),
        cmocka_unit_test(only_names_that_are_like_many_known_ones_are_excused),
        cmocka_unit_test(falco_and_bpftrace_name_the_same_acts),
        cmocka_unit_test(ngrams_cross_no_thread_or_exec_and_skip_restarts),
        cmocka_unit_test(a_baseline_is_read_as_people_save_it_and_refused_when_damaged),
        cmocka_unit_test(the_recorded_jobs_are_flagged_as_the_manual_says),
        cmocka_unit_test(work_is_carried_between_big_and_little_cores),
        cmocka_unit_test(cycles_follow_the_recorded_frequency_and_sleeps_do_not),
        cmocka_unit_test(a_periodic_thread_keeps_its_beat),
        cmocka_unit_test(a_barrier_waits_for_all_whoever_came_last),
        cmocka_unit_test(a_parent_waits_for_the_children_that_had_died),
        cmocka_unit_test(the_cohort_finds_a_placement_that_the_greedy_one_misses),
        cmocka_unit_test(windows_are_compared_by_their_offsets),
        cmocka_unit_test(each_recording_predicts_the_other_as_the_manual_says),
        cmocka_unit_test(a_child_is_of_its_parent_s_program_whichever_thread_forked_it),
        cmocka_unit_test(a_log_s_ngrams_end_with_their_thread),
        cmocka_unit_test(children_that_sleep_to_the_end_of_the_trace_are_not_joined),
        cmocka_unit_test(the_recorded_cores_are_those_of_the_program_s_host),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
