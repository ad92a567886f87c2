#include "dat-writer.h"
#include "event-text.h"
#include "reading.h"
#include "samples.h"

#include <zlib.h>

#define KALLSYMS "c0001000 T tracing_mark_write\nc0002000 T vfs_read\nc0003000 t hrtimer_wakeup\nc0004000 T _etext\n"
#define PRINTK_FORMATS "0xc0100000 : \"%s took %llu of %d\\n\"\n"
#define OPTION_OFFSET 7
#define OPTION_UNAME 5

#define ON_CPU_0 "app-7 [000] "

static const WeftDatLayout layouts[] = {
    {6, FALSE, 8}, {6, TRUE, 8},          {6, FALSE, 4},        {6, TRUE, 4},
    {7, FALSE, 8}, {7, FALSE, 8, "zstd"}, {7, TRUE, 4, "zstd"}, {7, TRUE, 8, "zlib"},
};

static char *
dup_text_of_bytes(gconstpointer bytes, gsize size)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autofree char *path = g_build_filename(folder, "t", NULL);

    weft_write_file(folder, "t", bytes, size);
    return weft_dup_trace_text(path);
}

/* Takes @text. */
static char *
cut_out(char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *taken = text;

    return g_regex_replace_literal(regex, taken, -1, 0, "", 0, NULL);
}

static void
expect_text(const char *input, const char *unwanted, const char *expected)
{
    g_autofree char *text = cut_out(dup_text_of_bytes(input, strlen(input)), unwanted);

    assert_string_equal(text, expected);
}

/* @expected leaves out "context." and the counts of preemption. */
static void
expect_events(const char *input, const char *expected)
{
    expect_text(input, "context\\.|, context.preempt_count=0", expected);
}

static void
expect_body(const char *body, const char *expected)
{
    g_autofree char *line = g_strconcat(ON_CPU_0 "1.0: ", body, "\n", NULL);

    expect_text(line, "^1000000000@0 |,? context\\..*|\n", expected);
}

static WeftDatWriter *
start_file(WeftDatLayout layout)
{
    WeftDatWriter *file = weft_dat_writer_new(layout);

    weft_dat_writer_declare(file, "ftrace/print", "unsigned long ip;char buf[]",
                            "\"%ps: %s\", (void *)REC->ip, REC->buf");
    weft_dat_writer_declare(file, "ftrace/bprint", "unsigned long ip;const char * fmt;u32 buf[]",
                            "\"%ps: %s\", (void *)REC->ip, REC->fmt");
    weft_dat_writer_declare(file, "ftrace/kernel_stack", "int size;unsigned long caller[8]", "\"%d\", REC->size");
    weft_dat_writer_declare(file, "ftrace/funcgraph_entry", "unsigned long func;int depth",
                            "\"--> %lx (%d)\", REC->func, REC->depth");
    weft_dat_writer_declare(file, "sched/sched_waking", "char comm[16];int pid;int prio",
                            "\"comm=%s pid=%d prio=%d\", REC->comm, REC->pid, REC->prio");
    weft_dat_writer_declare(file, "irq/irq_handler_entry", "int irq;__data_loc char[] name",
                            "\"irq=%d name=%s\", REC->irq, __get_str(name)");
    weft_dat_writer_declare(file, "irq/softirq_entry", "u32 vec",
                            "\"vec=%u [action=%s]\", REC->vec, __print_symbolic(REC->vec, { NAMED, \"HI\" }, "
                            "{ ((u32)1UL << 0), \"TIMER\" })");
    weft_dat_writer_declare(file, "timer/hrtimer_expire_entry", "void * hrtimer;u64 now;void * function",
                            "\"hrtimer=%p function=%ps now=%llu\", REC->hrtimer, REC->function, REC->now");
    weft_dat_writer_declare(file, "raw_syscalls/sys_exit", "long id;long ret", "\"NR %ld = %ld\", REC->id, REC->ret");
    return file;
}

static GByteArray *
finish_file(WeftDatWriter *file)
{
    return weft_dat_writer_finish(file, KALLSYMS, PRINTK_FORMATS, "7 my app-2\n");
}

static char *
dup_text_of_file(const GByteArray *bytes, gsize size)
{
    return cut_out(dup_text_of_bytes(bytes->data, size), "context\\.|, context.(common_flags|preempt_count)=[0x]*");
}

static GByteArray *
make_story(WeftDatLayout layout)
{
    g_autoptr(WeftDatWriter) file = start_file(layout);
    g_autofree char *long_marker = g_strdup_printf("0xc0001008;C|7|load|12%120s\n", "");

    weft_dat_writer_add_option(file, 999, "from a later version");
    weft_dat_writer_add_option(file, OPTION_UNAME, "Linux board 5.10.0 aarch64");
    weft_dat_writer_add_option(file, OPTION_OFFSET, "1000");
    weft_dat_writer_record(file, 0, 10, 7, "sched_waking", "fifteen letters;8;-1");
    weft_dat_writer_discard(file, 0, 15);
    weft_dat_writer_record(file, 0, 30, 7, "sys_exit", "63;-11");
    weft_dat_writer_record(file, 0, 60, 9, "funcgraph_entry", "0xc0002000;0");
    weft_dat_writer_record(file, 0, 5000000000, 7, "print", long_marker);
    weft_dat_writer_record(file, 1, 20, 0, "irq_handler_entry", "9;eth0");
    weft_dat_writer_record(file, 1, 40, 9, "kernel_stack", "2;0xc0002010,0x1234");
    weft_dat_writer_lose(file, 1, 15);
    weft_dat_writer_record(file, 1, 50, 9, "bprint",
                           layout.is_big_endian ? "0xc0002000;0xc0100000;0x696f0000,1,2,-3"
                                                : "0xc0002000;0xc0100000;0x6f69,2,1,-3");
    weft_dat_writer_record(file, 2, 25, 9, "hrtimer_expire_entry", "0xd000;6000000000;0xc0003000");
    weft_dat_writer_record(file, 3, 35, 9, "softirq_entry", "1");
    return finish_file(file);
}

WEFT_TEST(every_layout_of_a_trace_dat_gives_the_same_events)
{
    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autoptr(GByteArray) bytes = make_story(layouts[i]);
        g_autofree char *text = dup_text_of_file(bytes, bytes->len);

        assert_string_equal(
            text, "1010@0 sched_waking comm=\"fifteen letters\", pid=8, prio=-1, tid=7, procname=\"my app-2\"\n"
                  "1020@1 irq_handler_entry irq=9, name=\"eth0\", tid=0, procname=\"<idle>\"\n"
                  "1025@0 hrtimer_expire_entry hrtimer=0xd000, now=6000000000, function=\"hrtimer_wakeup\", tid=9, "
                  "instance=\"side\"\n"
                  "1030@0 sys_exit id=read (63), ret=-11, tid=7, procname=\"my app-2\"\n"
                  "1035@1 softirq_entry vec=TIMER (1), tid=9, instance=\"side\"\n"
                  "1040@1 kernel_stack tid=9, call_chain=\"0x1234;vfs_read\"\n"
                  "1050@1 bprint ip=\"vfs_read\", buf=\"io took 4294967298 of -3\", tid=9\n"
                  "1060@0 funcgraph_entry func=\"vfs_read\", depth=0, tid=9\n"
                  "5000001000@0 counter:value name=\"load\", value=12, buf=\"C|7|load|12\", tid=7, pid=7, "
                  "procname=\"my app-2\"\n");
    }
}

/* trace-cmd names the top instance's clock in every buffer. */
WEFT_TEST(an_instance_that_was_recorded_alone_has_its_own_clock_and_totals)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autofree char *path = g_build_filename(folder, "t", NULL);
    g_autoptr(WeftDatWriter) file = start_file((WeftDatLayout){7, FALSE, 8});

    weft_dat_writer_add_option(file, 4, "local [mono] boot\n");
    weft_dat_writer_add_option(file, 2, "CPU: 1\nentries: 0\noverrun: 18304\ncommit overrun: 7\n");
    weft_dat_writer_record(file, 2, 10, 9, "softirq_entry", "2");

    g_autoptr(GByteArray) bytes = finish_file(file);

    weft_write_file(folder, "t", bytes->data, bytes->len);

    g_autoptr(WeftStore) store = weft_read_trace(path);

    assert_string_equal(weft_store_get_environment(store, "trace_clock"), "mono");
    assert_string_equal(weft_store_get_environment(store, "overrun"), "18304");
}

static WeftLoss
find_only_loss(gconstpointer bytes, gsize size)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autofree char *path = g_build_filename(folder, "t", NULL);

    weft_write_file(folder, "t", bytes, size);

    g_autoptr(WeftStore) store = weft_read_trace(path);
    guint n_losses = 0;
    const WeftLoss *losses = weft_store_get_losses(store, &n_losses);

    assert_int_equal(n_losses, 1);
    return losses[0];
}

static void
expect_loss_of_15(gconstpointer bytes, gsize size)
{
    WeftLoss loss = find_only_loss(bytes, size);

    assert_int_equal(loss.cpu, 1);
    assert_int_equal(loss.n_events, 15);
    assert_int_equal(loss.range.start_ns, 1041);
    assert_int_equal(loss.range.end_ns, 1050);
}

WEFT_TEST(a_loss_lies_between_the_neighbouring_events_of_its_cpu)
{
    const char *notes[] = {"CPU:1 [LOST 15 EVENTS]", "CPU:1 [15 EVENTS DROPPED]"};

    for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
        g_autoptr(GByteArray) bytes = make_story(layouts[i]);

        expect_loss_of_15(bytes->data, bytes->len);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(notes); i++) {
        g_autofree char *text = g_strdup_printf(
            "a-1 [001] 0.000001040: e: n=1\na-2 [000] 0.000001045: e: n=2\n%s\na-1 [001] 0.000001050: e: n=3\n",
            notes[i]);

        expect_loss_of_15(text, strlen(text));
    }
}

WEFT_TEST(chunks_that_another_thread_writes_have_the_same_events)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autoptr(WeftDatWriter) file = start_file(layouts[0]);
    const guint n_events = 2 * WEFT_CHUNK_MAX_EVENTS + 10;

    for (guint i = 0; i < n_events; i++) {
        if (i == WEFT_CHUNK_MAX_EVENTS + 2)
            weft_dat_writer_lose(file, 0, 15);
        weft_dat_writer_record(file, 0, i + 1, 7, "irq_handler_entry", i >= WEFT_CHUNK_MAX_EVENTS ? "2;b" : "1;a");
    }

    g_autoptr(GByteArray) bytes = finish_file(file);

    weft_write_file(folder, "t", bytes->data, bytes->len);

    g_autoptr(WeftStore) store = weft_read_trace(folder);
    g_autoptr(WeftCursor) cursor = weft_cursor_new(store, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    gint64 count = 0;

    for (WeftEvent event; weft_cursor_next(cursor, &event);) {
        assert_int_equal(event.time_ns, ++count);
        if (count % WEFT_CHUNK_MAX_EVENTS > 2)
            continue;
        weft_event_append_text(&event, g_string_truncate(text, 0), 0);
        assert_non_null(strstr(text->str, count > WEFT_CHUNK_MAX_EVENTS ? "irq=2, name=\"b\"" : "irq=1, name=\"a\""));
        assert_non_null(strstr(text->str, "procname=\"my app-2\""));
    }
    assert_int_equal(count, n_events);
    assert_int_equal(weft_sum_losses(store).n_events, 15);
}

WEFT_TEST(an_event_in_two_instances_counts_once)
{
    g_autoptr(WeftDatWriter) file = start_file(layouts[0]);

    weft_dat_writer_record(file, 0, 10, 9, "softirq_entry", "2");
    weft_dat_writer_record(file, 2, 11, 9, "softirq_entry", "2");

    g_autoptr(GByteArray) bytes = finish_file(file);
    g_autofree char *text = dup_text_of_file(bytes, bytes->len);

    assert_true(g_str_has_prefix(text, "10@0 softirq_entry vec=2, tid=9\n"
                                       "11@0 side/softirq_entry vec=2, tid=9, instance=\"side\"\n"
                                       "! t: several instances recorded the same events"));
}

WEFT_TEST(without_a_uname_the_symbols_tell_what_a_system_call_is)
{
    const char *cases[][2] = {{"c0001000 T startup_64\n", "id=close (3),"},
                              {"c0001000 t el0_svc\n", "id=io_cancel (3),"},
                              {KALLSYMS, "id=3,"}};

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftDatWriter) file = start_file(layouts[0]);

        weft_dat_writer_record(file, 0, 10, 9, "sys_exit", "3;0");

        g_autoptr(GByteArray) bytes = weft_dat_writer_finish(file, cases[i][0], "", "");
        g_autofree char *text = dup_text_of_file(bytes, bytes->len);

        assert_non_null(strstr(text, cases[i][1]));
    }
}

WEFT_TEST(a_cut_trace_dat_keeps_its_whole_events_and_says_where)
{
    g_autoptr(WeftDatWriter) file = start_file(layouts[0]);

    weft_dat_writer_record(file, 0, 10, 9, "softirq_entry", "2");
    weft_dat_writer_record(file, 0, 20, 9, "softirq_entry", "3");

    g_autoptr(GByteArray) bytes = finish_file(file);
    g_autofree char *in_page = dup_text_of_file(bytes, bytes->len - WEFT_DAT_WRITER_PAGE_SIZE + 40);
    g_autofree char *in_header = dup_text_of_file(bytes, 100);

    assert_string_equal(in_page, "10@0 softirq_entry vec=2, tid=9\n"
                                 "! t: byte 8232: the file is cut short; events of CPU 0 are missing\n");
    assert_non_null(strstr(in_header, "t: byte 38: this part of the file's header is cut short"));
}

WEFT_TEST(any_columns_may_come_before_an_event)
{
    expect_events("# tracer: nop\n"
                  "  my app-2 [x]-71    [001] 1.000001: e: n=1\n"
                  "           <...>-72    (   70) [002] d.h1 1.000002: e: n=2\n"
                  "          <idle>-0     (-------) [003] dNs.. 1.000003001: e: n=3\n"
                  "cpus=4\n"
                  "side:              app-7     [000]     1.000005: f:                    n=5\n"
                  "     app-7       0.....    4us : e: n=4\n",
                  "4000@0 e n=4, tid=7, procname=\"app\", common_flags=0x0\n"
                  "1000001000@1 e n=1, tid=71, procname=\"my app-2 [x]\"\n"
                  "1000002000@2 e n=2, tid=72, pid=70, common_flags=irqs_off|hardirq (0x9), preempt_count=1\n"
                  "1000003001@3 e n=3, tid=0, procname=\"<idle>\", "
                  "common_flags=irqs_off|need_resched|softirq|preempt_resched (0x35)\n"
                  "1000005000@0 f n=5, tid=7, procname=\"app\", instance=\"side\"\n");
}

WEFT_TEST(printed_events_get_the_fields_of_their_records)
{
    const char *cases[][2] = {
        {"sched_switch: prev_comm=a b=1 prev_pid=7 prev_prio=120 prev_state=D|K ==> next_comm=c next_pid=8 "
         "next_prio=-1",
         "sched_switch prev_comm=\"a b=1\", prev_pid=7, prev_prio=120, prev_state=D (2), next_comm=\"c\", next_pid=8, "
         "next_prio=-1"},
        {"sched_switch:    kworker/0:1:23 [120] W ==> a:b [1]:8 [98]",
         "sched_switch prev_comm=\"kworker/0:1\", prev_pid=23, prev_prio=120, prev_state=128, next_comm=\"a:b [1]\", "
         "next_pid=8, next_prio=98"},
        {"sched_wakeup:  123:8 [120] success=1 CPU:003",
         "sched_wakeup comm=\"123\", pid=8, prio=120, success=1, target_cpu=3"},
        {"sys_openat(dfd: ffffff9c, flags: 10)", "sys_enter_openat dfd=0xffffff9c, flags=0x10"},
        {"sys_read -> 0xfffffffffffffff5", "sys_exit_read ret=-11"},
        {"sys_exit_read: 0xfffffff5", "sys_exit_read ret=-11"},
        {"sys_exit: NR 3 = -2", "sys_exit id=3, ret=-2"},
        {"sys_exit: NR 3 = 4294967285", "sys_exit id=3, ret=-11"},
        {"irq_handler_exit: irq=30 ret=handled", "irq_handler_exit irq=30, ret=1"},
        {"softirq_entry: vec=3 [action=NET_RX]", "softirq_entry vec=NET_RX (3)"},
        {"ipi_entry: (Rescheduling interrupts)", "ipi_entry reason=\"Rescheduling interrupts\""},
        {"block_rq_complete: 8,16 WS () 2048 + 8 [-5]",
         "block_rq_complete dev=8388624, sector=2048, nr_sector=8, error=-5, rwbs=\"WS\", cmd=\"\""},
        {"net_dev_queue: dev=lo skbaddr=00000000d3adb33f len=74",
         "net_dev_queue skbaddr=0xd3adb33f, len=74, name=\"lo\""},
        {"sys_enter_futex:  op=FUTEX_WAIT_BITSET|FUTEX_PRIVATE_FLAG uaddr=0x0000d000 val=0x00000002",
         "sys_enter_futex uaddr=0xd000, op=0x89, val=0x2"},
        {"sys_enter_futex: uaddr: 0x0000d000, op: 0x00000089", "sys_enter_futex uaddr=0xd000, op=0x89"},
        {"#1     context    irq timer_latency       932 ns", "timerlat seqnum=1, context=\"irq\", timer_latency=932"},
        {"1000000    190  99.98100    9     18      0   1007     17      1",
         "osnoise noise=190, runtime=1000000, max_sample=9, hw_count=18, nmi_count=0, irq_count=1007, "
         "softirq_count=17, thread_count=1"},
        {"0:120:R   + [003]  2389: 94:R sleep",
         "wakeup prev_pid=0, next_pid=2389, next_cpu=3, prev_prio=120, next_prio=94, next_comm=\"sleep\""},
        {"vfs_read <-ksys_read", "function ip=\"vfs_read\", parent_ip=\"ksys_read\""},
        {"ours: dev=0000:03:00.0 bdev=8,1", "ours dev=\"0000:03:00.0\", bdev=8388609"},
        {"ours: (probe+0x0/0x10) name=12 size=0x10 why=too late",
         "ours text=\"(probe+0x0/0x10)\", name=\"12\", size=0x10, why=\"too late\""},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_body(cases[i][0], cases[i][1]);
}

WEFT_TEST(markers_become_slices_and_counters)
{
    const char *cases[][2] = {
        {"tracing_mark_write: B|7|a|b", "slice:begin name=\"a|b\", category=\"\", args=\"\", buf=\"B|7|a|b\""},
        {"print:      tracing_mark_write: E|7", "slice:end buf=\"E|7\""},
        {"0: E", "slice:end buf=\"E\""},
        {"tracing_mark_write: C|7|fps|59.5", "counter:value name=\"fps\", value=59.5, buf=\"C|7|fps|59.5\""},
        {"tracing_mark_write: S|7|load|42",
         "async:begin name=\"load\", id=\"42\", category=\"load\", track=\"load\", buf=\"S|7|load|42\""},
        {"tracing_mark_write: B|x", "print ip=\"tracing_mark_write\", buf=\"B|x\""},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_body(cases[i][0], cases[i][1]);
    expect_text(ON_CPU_0 "1.0: print: tracing_mark_write:\n" ON_CPU_0 "2.0: print: tracing_mark_write: E|7\n",
                ",? context.*",
                "1000000000@0 print ip=\"tracing_mark_write\", buf=\"\"\n2000000000@0 slice:end buf=\"E|7\"\n");
}

WEFT_TEST(lines_that_are_not_understood_are_reported_by_number)
{
    expect_text("# tracer: nop\n" ON_CPU_0 "1.0: e: n=1\nwhat\374\n\n" ON_CPU_0 "2.0: e: n=2\n" ON_CPU_0 "3.",
                ", context.*", "1000000000@0 e n=1\n2000000000@0 e n=2\n! t: lines 3, 6: not understood\n");
    expect_text(ON_CPU_0 "1.0: sched_switch: prev_comm=a prev_pid=1", ", context.*",
                "1000000000@0 sched_switch prev_comm=\"a\", prev_pid=1\n! t: line 1: not understood\n");
}

WEFT_TEST(columns_may_be_kept_by_no_break_spaces)
{
    expect_events("# tracer: nop\n\u00a0 app-7\u00a0[000] 1.0: e: n=1\n",
                  "1000000000@0 e n=1, tid=7, procname=\"app\"\n");
    expect_body("e: name=a\u00a0b", "e name=\"a\u00a0b\"");
}

WEFT_TEST(a_stack_trace_is_one_event)
{
    expect_events(ON_CPU_0 "1.0: <stack trace>\n => schedule+0x2d/0x90\n => do_nanosleep (c0002010)\n=> 0\n",
                  "1000000000@0 kernel_stack tid=7, procname=\"app\", call_chain=\"do_nanosleep;schedule\"\n");
}

WEFT_TEST(calls_belong_to_the_task_that_the_next_switch_names)
{
    expect_text("# tracer: function_graph\n"
                " 1.000000 |   0)               |  outer() {\n"
                " 1.000001 |   0)   0.250 us    |    leaf [module]();\n"
                " ------------------------------------------\n"
                " 0)     app-7      =>    other-8   \n"
                " ------------------------------------------\n\n"
                " 1.000005 |   0)   1.000 us    |  theirs(); /* = 0x0 */\n"
                " 0)    other-8     =>     app-7    \n"
                " 1.000020 |   0) + 20.125 us   |  }\n",
                "context\\.|, context.procname.*|funcgraph_",
                "1000000000@0 entry func=\"outer\", depth=0, tid=7\n"
                "1000001000@0 entry func=\"leaf\", depth=1, tid=7\n"
                "1000001250@0 exit func=\"leaf\", depth=1, tid=7\n"
                "1000005000@0 entry func=\"theirs\", depth=0, tid=8\n"
                "1000006000@0 exit func=\"theirs\", depth=0, tid=8\n"
                "1000020125@0 exit func=\"outer\", depth=0, tid=7\n");
}

WEFT_TEST(text_is_found_inside_pages_and_compressed)
{
    const char *expected = "1000000000@0 e n=1, tid=7, procname=\"app\"\n";
    const char *line = ON_CPU_0 "1.0: e: n=1\n";
    guint8 packed[128] = "TRACE:\n";
    gsize start = strlen((char *)packed);
    uLongf size = sizeof packed - start;

    expect_events("<!DOCTYPE html>\n<title>Android System Trace</title>\n<script>a-1 [000] 1.0: no: n=2</script>\n"
                  "<script class=\"trace-data\" type=\"application/text\">\n" ON_CPU_0 "1.0: e: n=1\n  </script>\n",
                  expected);
    expect_events("<html><script>\n  var linuxPerfData = \"\\\n" ON_CPU_0 "1.0: e: n=1\\n\";\n</script>", expected);
    assert_int_equal(compress(packed + start, &size, (const Bytef *)line, strlen(line)), Z_OK);

    g_autofree char *text = cut_out(dup_text_of_bytes(packed, start + size), "context\\.");

    assert_string_equal(text, expected);
}

WEFT_TEST(compressed_text_cannot_fill_the_cache)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    guint8 packed[16384] = "TRACE:\n";
    gsize start = strlen((char *)packed);
    uLongf size = sizeof packed - start;

    while (lines->len < 1000000)
        g_string_append(lines, ON_CPU_0 "1.0: e: n=1\n");
    assert_int_equal(compress(packed + start, &size, (const Bytef *)lines->str, lines->len), Z_OK);
    g_setenv("WEFT_CACHE_LIMIT", "64K", TRUE);

    g_autofree char *text = dup_text_of_bytes(packed, start + size);

    g_unsetenv("WEFT_CACHE_LIMIT");
    assert_true(g_str_has_prefix(text, "t unpacks to more than the 64.0"));
}

WEFT_TEST(a_closing_marker_with_no_time_does_not_stretch_the_trace)
{
    expect_text(ON_CPU_0 "500.0: e: n=1\ndummy-0000 [000] 0.0: 0: trace_event_clock_sync: parent_ts=0.0\n", " .*",
                "500000000000@0\n500000000000@0\n");
}

static guint64
count_events(const WeftStore *store, const char *name)
{
    g_autoptr(WeftCursor) cursor = weft_cursor_new(store, 0);
    guint64 count = 0;

    for (WeftEvent event; weft_cursor_next(cursor, &event);)
        count += name == NULL || g_str_equal(event.class->name, name);
    return count;
}

/* The number that the first group of @pattern finds in @facts, without its decimal point; or -1. */
static gint64
find_fact(const char *facts, const char *pattern, gboolean is_time)
{
    g_auto(GStrv) parts = g_regex_split_simple(pattern, facts, 0, 0);
    char *end = NULL;

    if (parts[1] == NULL)
        return -1;

    gint64 number = g_ascii_strtoll(parts[1], &end, 10);

    end += *end == '.';
    for (guint i = 0; is_time && i < 9; i++)
        number = 10 * number + (*end != '\0' ? *end++ - '0' : 0);
    return number;
}

static void
check_facts(const char *path, const char *facts)
{
    g_autoptr(WeftStore) store = weft_read_trace(path);
    gint64 n_events = find_fact(facts, "(\\d+) events", FALSE);
    gint64 start_ns = find_fact(facts, "([\\d.]+) \\.\\. ", TRUE);
    WeftRange range = weft_store_get_range(store);

    if (strstr(facts, "function_graph layout") != NULL) {
        gint64 n_leaves = find_fact(facts, "(\\d+) leaf", FALSE);

        assert_int_equal(count_events(store, "funcgraph_entry"), find_fact(facts, "(\\d+) opening", FALSE) + n_leaves);
        assert_int_equal(count_events(store, "funcgraph_exit"), find_fact(facts, "(\\d+) closing", FALSE) + n_leaves);
    } else if (n_events >= 0) {
        assert_int_equal(count_events(store, NULL), n_events);
        assert_int_equal(count_events(store, "sched_switch"), MAX(find_fact(facts, "(\\d+) sched_switch", FALSE), 0));
        assert_int_equal(range.end_ns - 1, find_fact(facts, " \\.\\. ([\\d.]+)", TRUE));
    }

    /* The one that starts at 0 does so only by its closing marker. */
    if (start_ns >= 0)
        assert_int_equal(range.start_ns, start_ns > 0 ? start_ns : 50260647576000);
    assert_true(count_events(store, NULL) > 0);
}

WEFT_TEST(public_samples_have_their_expected_facts)
{
    char *list_path = weft_corpus_dup_path("public/EXPECTED.md");

    if (list_path == NULL)
        skip();

    g_autofree char *list = NULL;
    const char *kind = "";
    guint n_checked = 0;

    assert_true(g_file_get_contents(list_path, &list, NULL, NULL));
    g_free(list_path);
    for (char *next = list, *line; (line = strsep(&next, "\n")) != NULL;) {
        kind = g_str_has_prefix(line, "## ") ? line + 3 : kind;
        if (!g_str_has_prefix(line, "| `") || (!g_str_equal(kind, "ftrace-text") && !g_str_equal(kind, "trace-dat")))
            continue;

        g_auto(GStrv) parts = g_strsplit(line, "`", 3);
        g_autofree char *name = g_build_filename("public", kind, parts[1], NULL);
        g_autofree char *path = weft_corpus_dup_path(name);

        check_facts(path, parts[2]);
        n_checked++;
    }
    assert_int_equal(n_checked, 42);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_of_a_trace_dat_gives_the_same_events),
        cmocka_unit_test(an_instance_that_was_recorded_alone_has_its_own_clock_and_totals),
        cmocka_unit_test(a_loss_lies_between_the_neighbouring_events_of_its_cpu),
        cmocka_unit_test(chunks_that_another_thread_writes_have_the_same_events),
        cmocka_unit_test(an_event_in_two_instances_counts_once),
        cmocka_unit_test(without_a_uname_the_symbols_tell_what_a_system_call_is),
        cmocka_unit_test(a_cut_trace_dat_keeps_its_whole_events_and_says_where),
        cmocka_unit_test(any_columns_may_come_before_an_event),
        cmocka_unit_test(printed_events_get_the_fields_of_their_records),
        cmocka_unit_test(markers_become_slices_and_counters),
        cmocka_unit_test(lines_that_are_not_understood_are_reported_by_number),
        cmocka_unit_test(columns_may_be_kept_by_no_break_spaces),
        cmocka_unit_test(a_stack_trace_is_one_event),
        cmocka_unit_test(calls_belong_to_the_task_that_the_next_switch_names),
        cmocka_unit_test(text_is_found_inside_pages_and_compressed),
        cmocka_unit_test(compressed_text_cannot_fill_the_cache),
        cmocka_unit_test(a_closing_marker_with_no_time_does_not_stretch_the_trace),
        cmocka_unit_test(public_samples_have_their_expected_facts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
