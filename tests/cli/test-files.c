#include "running.h"

#define COLUMNS(list) " --format csv 2>/dev/null | tail -n +2 | cut -d, -f" list
#define TRAFFIC COLUMNS("2,6-10") " | LC_ALL=C sort"
#define BIO(sectors) " block_bio_queue dev=1 nr_sector=" #sectors " rwbs=4;"
#define FAULT(code) " x86_exceptions_page_fault_user address=8192 error_code=" #code ";"

static WeftScratch *
enter_story(const char *events)
{
    WeftScratch *scratch = enter_scratch();

    weft_typed_story_write("t", events);
    return scratch;
}

WEFT_TEST(bytes_and_faults_equal_the_ground_truth)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("disk-io/disk-io");

    expect_output(
        run("$WEFT table files '%s' --filter 'path contains scratch'" COLUMNS("2,6-10,12,14") " | sort", path),
        "/scratch/early.log,0,0,1,0,777,0,0\n/scratch/large.dat,3,258,32,4194304,2097152,1,0\n"
        "/scratch/mapped.dat,2,0,100,0,409600,1,0\n/scratch/medium.dat,2,17,50,250000,250000,1,0\n"
        "/scratch/missing,0,0,0,0,0,0,1\n/scratch/small.txt,1,0,10,0,1000,1,0\n");
    expect_output(run("$WEFT table file-sessions '%s' --filter 'name == \"/dev/vdb\"'" COLUMNS("8-13"), path),
                  "write-only,sequential,0,64,0,8388608\nread-only,sequential,64,0,8388608,0\n"
                  "write-only,random,0,150,0,614400\nread-only,random,200,0,819200,0\n");

    /* The second reading of the large file is its last 129 reads. */
    expect_output(run("$WEFT table syscalls '%s' --filter 'name == read && file contains large'" COLUMNS(
                          "12") " | awk '{ n[NR > 129] += $1 == \"true\" } END { print NR, (n[0] > 0), n[1] }'",
                      path),
                  "258 1 0\n");
    expect_output(run("$WEFT table page-faults-stats '%s' --filter 'kind == major || (access == write && "
                      "address >= 0x7f713747d000 && address < 0x7f7137865000)'" COLUMNS("1,2,9"),
                      path),
                  "major,100,0\nminor,0,1000\n");
    expect_output(run("$WEFT table page-fault-rates '%s' --limit 1" COLUMNS("2,5,7,12,13"), path),
                  "188,100,0,409600,0\n");
    expect_output(run("$WEFT render file-usage-tails,file-usage-hill '%s' -o a.svg && test -s a.svg", path), "");
}

WEFT_TEST(pipes_balance_and_all_tracers_count_the_same)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *path = weft_sample_dup_path("ftrace-run");
    static const char *const forms[] = {"lttng", "trace.dat", "tracefs.txt"};

    expect_output(run("$WEFT table files --sample --filter 'path == \"pipe:[new]\"'" COLUMNS("3,9,10")),
                  "pipe,1877798,1877797\n");
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        expect_output(run("$WEFT table process-io '%s/%s' --filter 'pid == 224'" COLUMNS("3,5-8"), path, forms[i]),
                      "pong,100,101,100,239\n");
}

/* Thread 2 is a child process. It loses 4 on exec, and its close of 3 is not its parent's. */
WEFT_TEST(descriptors_pass_through_dup_fork_and_exec)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "1 0>1; 2 lttng_statedump_file_descriptor pid=1 fd=7 flags=0 filename=/var;"
        "10 (openat dfd=7 filename=./log//a flags=0; 11 openat) ret=3;"
        "12 (open filename=/b flags=524288; 13 open) ret=4; 14 (fcntl fd=4 cmd=0 arg=9; 15 fcntl) ret=9;"
        "20 (clone flags=17; 21 sched_process_fork parent_tid=1 parent_pid=1 child_tid=2 child_pid=2; 22 clone) ret=2;"
        "23 1>2; 24 clone) ret=0; 25 sched_process_exec tid=2 filename=/x; 30 (write fd=4; 31 write) ret=5;"
        "32 (write fd=9; 33 write) ret=6; 34 (dup2 oldfd=3 newfd=9; 35 dup2) ret=9; 36 (close fd=3; 37 close) ret=0;"
        "38 (write fd=9; 39 write) ret=7; 40 sched_process_exit tid=2; 41 2>1;"
        "50 (sendfile64 out_fd=4 in_fd=3; 51 sendfile64) ret=100; 52 (read fd=8; 53 read) ret=-9;"
        "60 (close fd=3; 61 close) ret=0; 70 1>0");

    expect_output(run("$WEFT table files t" TRAFFIC), "/b,1,0,2,0,106\n/var/log/a,1,1,1,100,7\nfd 4,0,0,1,0,5\n");
    expect_output(run("$WEFT table process-files t --filter 'pid == 1'" TRAFFIC),
                  "/b,1,0,1,0,100\n/var/log/a,1,1,0,100,0\n");
    expect_output(run("$WEFT table files t --from 45" TRAFFIC), "/b,0,0,1,0,100\n/var/log/a,0,1,0,100,0\n");
    expect_output(run("$WEFT table file-sessions t" COLUMNS("1,2,4,8,14")),
                  "1,70,/var,control-only,true\n10,61,/var/log/a,read-write,false\n12,70,/b,write-only,true\n");
}

/* The first 5 was another file, and was closed before the statedump. */
WEFT_TEST(the_statedump_names_earlier_calls)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "1 0>1; 10 (read fd=5; 11 read) ret=1; 12 (close fd=5; 13 close) ret=0; 20 (read fd=5; 21 read) ret=2;"
        "30 lttng_statedump_file_descriptor pid=1 fd=5 flags=0 filename=/a; 40 (read fd=5; 41 read) ret=4; 50 1>0");

    expect_output(run("$WEFT table files t" TRAFFIC), "/a,0,2,0,6,0\nfd 5,0,1,0,1,0\n");
}

/* Thread 2 gets the number 3 while 1 is still closing it. */
WEFT_TEST(threads_share_their_descriptors)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "1 0>1; 2 (clone flags=69376; 3 sched_process_fork parent_tid=1 parent_pid=1 child_tid=2 child_pid=1;"
        "4 clone) ret=2; 5 (chdir filename=/srv/; 6 chdir) ret=0; 10 (open filename=a flags=0; 11 open) ret=3;"
        "12 (close fd=3; 13 1>2; 14 (open filename=b flags=0; 15 open) ret=3; 16 2>1; 17 close) ret=0;"
        "18 (read fd=3; 19 read) ret=8; 20 (newfstat fd=3; 21 newfstat) ret=0; 30 1>0");

    expect_output(run("$WEFT table files t" TRAFFIC), "/srv/a,1,0,0,0,0\n/srv/b,1,1,0,8,0\n");
    expect_output(run("$WEFT table syscalls t --filter 'fd == 3'" COLUMNS("4,11")),
                  "close,/srv/a\nread,/srv/b\nfstat,/srv/b\n");
}

WEFT_TEST(usage_has_sizes_gaps_lifetimes_and_patterns)
{
    g_autoptr(WeftScratch) scratch = enter_story(
        "1 0>1; 10 (open filename=/d/a flags=66; 11 open) ret=3; 12 (read fd=3; 13 read) ret=1;"
        "14 (read fd=3; 15 read) ret=2; 16 (pread64 fd=3 pos=3; 17 pread64) ret=4;"
        "18 (lseek fd=3 offset=50 whence=0; 19 lseek) ret=50; 20 (read fd=3; 21 read) ret=8;"
        "22 (read fd=3; 23 read) ret=16; 24 (close fd=3; 25 close) ret=0; 30 (open filename=/dd flags=0; 31 open) "
        "ret=3;"
        "40 (open filename=/d/a flags=0; 41 open) ret=4; 50 (unlink pathname=/d/a; 51 unlink) ret=0; 4000001 1>0");

    expect_output(run("$WEFT table file-usage t --filter 'count > 0'" COLUMNS("1,3,4,7,14,15")),
                  "session-length,1,15,15,0,2\nsession-bytes,1,31,31,0,2\nopen-gap,2,10,20,,0\nreopen-gap,1,30,30,,0\n"
                  "file-lifetime,1,40,40,,0\nread-size,5,4,16,0.8,0\nrequest-size,5,4,16,0.8,0\n");
    expect_output(run("$WEFT table file-usage t --set under=/d --filter 'quantity == \"open-gap\"'" COLUMNS("3,4")),
                  "1,30\n");
    expect_output(run("$WEFT table file-patterns t" COLUMNS("2-4,7")), "read-only,random,1,31\n");
    expect_output(run("$WEFT table file-bursts t" COLUMNS("2-6")), "1000000,4,0.75,3,2.25\n");
}

WEFT_TEST(bursts_are_counted_over_each_hosts_own_time)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    weft_typed_trace_write(
        "a", WEFT_TYPED_KERNEL " hostname=a",
        "0 syscall_entry_open filename=/f context.tid=1; 1 syscall_exit_open ret=3 context.tid=1; 4000000 tick");
    weft_typed_trace_write("b", WEFT_TYPED_KERNEL " hostname=b", "9000000 tick");
    expect_output(run("$WEFT table file-bursts a b 2>/dev/null" COLUMNS("1-4")), "a,1000000,4,0.25\n");

    /* Neither the time between two kernel traces counts, nor that of a program's own. */
    weft_typed_trace_write("later", WEFT_TYPED_KERNEL " hostname=a",
                           "20000000 syscall_entry_open filename=/f context.tid=1;"
                           "20000001 syscall_exit_open ret=4 context.tid=1; 24000000 tick");
    weft_typed_trace_write("ust", WEFT_TYPED_USER " hostname=a", "90000000 tick");
    expect_output(run("$WEFT table file-bursts a later ust 2>/dev/null" COLUMNS("1-5")), "a,1000000,8,0.25,1\n");
}

WEFT_TEST(a_major_fault_is_split_and_a_minor_one_has_no_duration)
{
    g_autoptr(WeftScratch) scratch = enter_story("900 0>1; 1000" FAULT(4) "1020" BIO(
        256) "1021 block_bio_queue dev=2 nr_sector=256 rwbs=4; 1030 1#0;"
             "1130 block_rq_complete dev=1; 1130 !1; 1150 0>1; 1200" FAULT(6) "1210 (read fd=3; 1220" BIO(
                 8) "1230 1#0; 1240 block_rq_complete dev=1; 1241 !1; 1250 0>1; 1260 read) ret=1; "
                    "1300" FAULT(20) "1310" BIO(16) "1320" FAULT(4) "1330 1#0; 1400 tick");

    expect_output(run("$WEFT table page-faults t" COLUMNS("1,3,8-11,14-19,22")),
                  "1000,150,major,8192,0x2000,read,30,100,0,20,131072,31,false\n"
                  "1200,,minor,8192,0x2000,write,,,,,,,false\n1300,,minor,8192,0x2000,execute,,,,,8192,2,false\n"
                  "1320,80,major,8192,0x2000,read,10,0,70,0,0,0,true\n");
    expect_output(run("$WEFT table page-fault-rates t" COLUMNS("4-7,10,13")), "4,2,2,0,150,31\n");
    expect_output(run("$WEFT table page-faults-stats t" COLUMNS("1-9")),
                  "major,1,150,150,150,150,150,150,1\nminor,0,,,,,,,2\n");
    expect_output(run("$WEFT table page-faults-stats t --set by=tid" COLUMNS("3,5,6,10")), "1,150,150,3\n");
    expect_output(run("$WEFT table page-faults-histogram t" COLUMNS("3")), "1\n");
    expect_output(run("$WEFT table page-faults t --filter 'duration < 100ns'" COLUMNS("1")), "1320\n");
}

WEFT_TEST(perf_and_ftrace_tell_of_faults_in_their_own_ways)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("perf.txt", "a 5 [0] 1.000001: 1 page-faults:u: 401000 f (/a)\n"
                           "a 5 [0] 1.000009: 1 major-faults:u: 401000 f (/a)\n"
                           "a 5 [0] 1.000020: 7 page-faults:u: 401000 f (/a)\n");
    expect_output(run("$WEFT table page-faults perf.txt" COLUMNS("3,5,8,20")), "8000,5,major,1\n,5,unknown,7\n");
    write_file(
        "ftrace.txt",
        "# tracer: nop\n"
        " <idle>-0 [000] .... 1.000000: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> "
        "next_comm=a next_pid=5 next_prio=120\n"
        " a-5 [000] .... 1.000010: page_fault_user: address=0x7f0000001000 ip=0x401000 error_code=0x4\n"
        " a-5 [000] .... 1.000020: block_bio_queue: 8,0 RA 2048 + 32 [a]\n"
        " a-5 [000] .... 1.000030: sched_switch: prev_comm=a prev_pid=5 prev_prio=120 prev_state=D ==> "
        "next_comm=swapper next_pid=0 next_prio=120\n"
        " <idle>-0 [000] .... 1.000090: sched_waking: comm=a pid=5 prio=120 target_cpu=000\n"
        " <idle>-0 [000] .... 1.000100: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 prev_state=R ==> "
        "next_comm=a next_pid=5 next_prio=120\n"
        " a-5 [000] .... 1.000110: mm_page_alloc: page=00000000deadbeef pfn=0x10 order=2 migratetype=0 "
        "gfp_flags=GFP_KERNEL\n");
    expect_output(run("$WEFT table page-faults ftrace.txt" COLUMNS("3,8,10,11,15,19")),
                  "90000,major,0x7f0000001000,read,60000,3\n");
    expect_output(run("$WEFT table page-allocations ftrace.txt" COLUMNS("2-4")), "5,a,4\n");
}

/* The figures are the disk's own counters and the program's own counts. */
WEFT_TEST(recordings_of_ftrace_and_perf_equal_the_ground_truth)
{
    static const char *const names[] = {"disk-io-others/ftrace/tracefs.txt", "disk-io-others/perf/script.txt"};
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = weft_sample_dup_path(names[i]);

        expect_output(run("$WEFT table disks '%s'" COLUMNS("2-6,19"), path), "254:16,54,37,1507328,1601536,8\n");
        expect_output(run("$WEFT table files '%s' --filter 'path contains scratch || path == \"fd 9\"'" TRAFFIC, path),
                      "/scratch/large.dat,3,34,4,524288,262144\n/scratch/mapped.dat,2,0,20,0,81920\n"
                      "/scratch/medium.dat,2,3,5,25000,25000\n/scratch/missing,0,0,0,0,0\n"
                      "/scratch/small.txt,1,0,10,0,1000\nfd 9,0,0,1,0,777\n");
        expect_output(
            run("$WEFT table page-faults '%s' --filter 'address >= 0x7f77f0914000 && address < 0x7f77f0978000'" COLUMNS(
                    "8") " | sort | uniq -c | tr -s ' '",
                path),
            " 20 major\n 100 minor\n");
    }
}

WEFT_TEST(a_probe_names_the_file_of_its_call)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_file("t.txt", "# tracer: nop\n"
                        " a-5 [000] .... 1.000010: vfs_getname: (do_filp_open+0x0/0x160) pathname=\"/stray\"\n"
                        " a-5 [000] .... 1.000020: sys_openat(dfd: ffffff9c, filename: 7f00, flags: 0, mode: 0)\n"
                        " a-5 [000] .... 1.000030: vfs_getname: (do_filp_open+0x0/0x160) pathname=\"/a b=c\" n=1\n"
                        " a-5 [000] .... 1.000040: vfs_getname: (do_filp_open+0x0/0x160) pathname=\"/later\"\n"
                        " a-5 [000] .... 1.000050: sys_openat -> 0x3\n");
    expect_output(run("$WEFT table files t.txt" COLUMNS("2,6")), "/a b=c,1\n");
    expect_output(run("$WEFT table syscalls t.txt --filter 'file == \"/a b=c\"'" COLUMNS("4")), "openat\n");
}

WEFT_TEST(pages_are_charged_to_the_running_process)
{
    g_autoptr(WeftScratch) scratch =
        enter_story("1 0>1; 10 kmem_mm_page_alloc page=1 order=3; 11 kmem_mm_page_alloc page=0 order=9;"
                    "20 kmem_mm_page_free page=1 order=0; 21 kmem_mm_page_free_batched page=1; 30 1>2;"
                    "40 kmem_mm_page_free page=1 order=1; 50 2>0");

    expect_output(run("$WEFT table page-allocations t" COLUMNS("2-6")), "1,t1,8,1,7\n2,t2,0,2,-2\n");
    expect_output(run("$WEFT table page-allocations t --from 15 --to 40" COLUMNS("2,4,5")), "1,0,1\n");
    expect_output(run("$WEFT render page-allocations t -o a.svg && test -s a.svg"), "");
}

WEFT_TEST(each_says_which_events_it_lacks)
{
    g_autoptr(WeftScratch) scratch = enter_story("1 0>1; 2" BIO(8) "3 1>0");

    expect_complaint(run("$WEFT table files t"), 1, "--syscall --all");
    expect_complaint(run("$WEFT table page-faults t"), 1, "x86_exceptions_page_fault_*");
    expect_complaint(run("$WEFT table page-allocations t"), 1, "kmem_mm_page_alloc");
    weft_typed_story_write("u", "1 0>1; 2" FAULT(4) "3 (read fd=3; 4 read) ret=1; 5 1>0");

    g_autoptr(Outcome) files = run("$WEFT table files u");
    g_autoptr(Outcome) faults = run("$WEFT table page-faults u");

    expect_part(files->err, "no close calls");
    expect_part(files->err, "--profile files");
    assert_string_equal(faults->err, "");
    weft_typed_story_write("v", "1 0>1; 2 (read fd=3; 3 read) ret=1; 4" FAULT(4) "5 1#0; 8 !1; 9 0>1; 10 tick");

    g_autoptr(Outcome) waiting = run("$WEFT table page-faults v");

    expect_part(waiting->out, "major");
    expect_part(waiting->err, "Without block events");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_and_faults_equal_the_ground_truth),
        cmocka_unit_test(pipes_balance_and_all_tracers_count_the_same),
        cmocka_unit_test(descriptors_pass_through_dup_fork_and_exec),
        cmocka_unit_test(the_statedump_names_earlier_calls),
        cmocka_unit_test(threads_share_their_descriptors),
        cmocka_unit_test(usage_has_sizes_gaps_lifetimes_and_patterns),
        cmocka_unit_test(bursts_are_counted_over_each_hosts_own_time),
        cmocka_unit_test(a_major_fault_is_split_and_a_minor_one_has_no_duration),
        cmocka_unit_test(perf_and_ftrace_tell_of_faults_in_their_own_ways),
        cmocka_unit_test(recordings_of_ftrace_and_perf_equal_the_ground_truth),
        cmocka_unit_test(a_probe_names_the_file_of_its_call),
        cmocka_unit_test(pages_are_charged_to_the_running_process),
        cmocka_unit_test(each_says_which_events_it_lacks),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
