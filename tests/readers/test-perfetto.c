/* The numbers are those of Perfetto's .proto files. */
#include "proto-text.h"
#include "reading.h"

#define THREAD_TRACK "1{60{1=1 4{1=5 2=6 5'main'}}} "
#define OF_MAIN ", context.pid=5, context.tid=6, context.procname=\"main\"\n"

static void
assert_bytes_read_as(const GByteArray *bytes, const char *expected)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();

    weft_write_file(scratch, "t", bytes->data, bytes->len);
    weft_assert_trace_text(scratch, expected);
}

static void
assert_reads_as(const char *packets, const char *expected)
{
    g_autoptr(GByteArray) bytes = weft_parse_proto(packets);

    assert_bytes_read_as(bytes, expected);
}

WEFT_TEST(compact_events_take_their_thread_from_the_switch_before_them)
{
    assert_reads_as("1{2{2{1=7 3=5}}} "
                    "1{1{1=1 4{5'a' 5'b' 1[100 20] 2[0 1] 3[7 8] 4[120 -1] 6[0 1] 7[110] 8[8] 9[1] 10[9] 11[1]}}} "
                    "1{1{1=1 2{1=125 2=8 236{1=8 2'b' 3'new'}} 4{5'c' 1[130] 2[2] 3[0] 4[120] 6[0]}}}",
                    "100@1 sched_switch prev_comm=\"\", prev_pid=-1, prev_prio=-1, prev_state=0, next_comm=\"a\", "
                    "next_pid=7, next_prio=120\n"
                    "110@1 sched_waking comm=\"b\", pid=8, prio=9, target_cpu=1, context.tid=7, context.pid=5\n"
                    "120@1 sched_switch prev_comm=\"a\", prev_pid=7, prev_prio=120, prev_state=1, next_comm=\"b\", "
                    "next_pid=8, next_prio=-1, context.tid=7, context.pid=5\n"
                    "125@1 task_rename pid=8, oldcomm=\"b\", newcomm=\"new\", oom_score_adj=0, context.tid=8\n"
                    "130@1 sched_switch prev_comm=\"new\", prev_pid=8, prev_prio=-1, prev_state=2, next_comm=\"c\", "
                    "next_pid=0, next_prio=120, context.tid=8\n");
}

WEFT_TEST(kernel_events_keep_their_names_whichever_way_they_are_written)
{
    assert_reads_as(
        "1{45{1{4'x86_64'}}} 1{10=1 12{26{1=1 2'tick'}} "
        "1{2{1=1 2=6 5=8 20{1'a' 2=7 3=120 5=0}} 2{1=2 2=6 553{1=16 2=1 3=1}} 2{1=3 2=6 330{1=0 2=-11}} "
        "2{1=4 2=6 327{1'own' 2{1'n' 4=-1} 2{1's' 3'x'}}} 2{1=5 2=6 3{2'B|5|draw\n'}} "
        "11{1=65536 2{1'dense' 2{1'size' 3=1 5=4}}} 2{1=6 2=6 65536{1=9}} 2{1=7 2=6 9000{2=4}}}}",
        "1@0 sched_waking comm=\"a\", pid=7, prio=120, target_cpu=0, context.tid=6, context.common_flags=hardirq "
        "(0x8)\n"
        "2@0 hrtimer_expire_entry hrtimer=0x10, now=1, function=\"tick\", context.tid=6\n"
        "3@0 sys_exit id=read (0), ret=-11, context.tid=6\n"
        "4@0 own n=-1, s=\"x\", context.tid=6\n"
        "5@0 slice:begin name=\"draw\", category=\"\", args=\"\", buf=\"B|5|draw\", context.tid=6, context.pid=5\n"
        "6@0 dense size=9, context.tid=6\n"
        "7@0 ftrace_9000 field_2=4, context.tid=6\n"
        "! t: byte 15: a kernel event is of a kind whose names Weft does not know; it is called ftrace_NUMBER, as in "
        "Perfetto's ftrace_event.proto\n");
}

WEFT_TEST(devices_are_numbered_as_the_kernel_does)
{
    /* 259:300 */
    assert_reads_as("1{1{2{1=1 2=6 121{1=1114924 2=8 3=512}}}}",
                    "1@0 block_dirty_buffer dev=271581484, sector=8, size=512, context.tid=6\n");
}

WEFT_TEST(interned_names_hold_until_their_sequence_is_cleared_or_loses_packets)
{
    assert_reads_as(THREAD_TRACK "1{10=2 13=1 42=1 59{11{11=1}} 12{2{1=1 2'one'} 1{1=1 2'cat'}}} "
                                 "1{10=3 13=1 12{2{1=1 2'other'}}} "
                                 "1{10=2 13=2 8=1 11{9=3 10=1 3=1}} "
                                 "1{10=2 13=2 42=1 8=2 11{9=3 10=1}} "
                                 "1{10=2 13=3 8=3 12{2{1=1 2'two'}} 11{9=3 10=1 11=1}} "
                                 "1{10=3 13=2 8=4 11{9=3 10=1 11=1}} "
                                 "1{10=3 13=2 8=5 11{9=3 10=2 11=1}}",
                    "1 slice:instant name=\"one\", category=\"cat\"" OF_MAIN "3 slice:instant name=\"two\"" OF_MAIN
                    "4 slice:instant name=\"other\"" OF_MAIN
                    "5 slice:instant context.pid=5, context.tid=6, context.procname=\"main\"\n"
                    "! t: byte 90: Perfetto lost packets here; record with larger buffers\n"
                    "! t: byte 90: a packet relies on others that were lost or overwritten, and is left out\n"
                    "! t: byte 150: a name is referred to that the trace does not have\n");
}

WEFT_TEST(times_come_onto_the_trace_s_clock_through_any_chain_of_snapshots)
{
    assert_reads_as(
        THREAD_TRACK "1{10=2 6{1{1=3 2=2000} 1{1=64 2=2 3=1 4=1000}}} "
                     "1{10=2 8=1 58=64 11{9=3 11=1 23'step'}} 1{10=2 8=1 58=64 11{9=3 11=1 23'step'}} "
                     "1{8=9500 58=3 11{9=3 11=1 23'after_suspend'}} 1{8=70 58=200 11{9=3 11=1 23'two_hops'}} "
                     "1{8=1 58=201 11{9=3 11=1 23'stray'}} "
                     "1{6{1{1=200 2=50} 1{1=3 2=1000}}} "
                     "1{6{1{1=6 2=11000} 1{1=3 2=1000}}} 1{6{1{1=6 2=50000} 1{1=3 2=9000}}}",
        "1 slice:instant name=\"stray\"" OF_MAIN "11020 slice:instant name=\"two_hops\"" OF_MAIN
        "13000 slice:instant name=\"step\"" OF_MAIN "14000 slice:instant name=\"step\"" OF_MAIN
        "50500 slice:instant name=\"after_suspend\"" OF_MAIN
        "! t: byte 142: a time is on a clock that no snapshot relates to the trace's, and is taken as it is\n");
}

WEFT_TEST(tracks_give_slices_counters_and_flows_their_owners_even_when_described_late)
{
    assert_reads_as("1{10=1 8=1 11{9=1 11=1 23'work' 47#7 4{10'n' 4=-3} 4{10'o' 11{10'x' 5~0.5}} 4{10'l' 12{2=1}}}} "
                    "1{10=1 8=2 11{9=2 11=1}} 1{10=1 8=3 11{9=1 11=3 23'load' 22'net' 48#7}} 1{10=1 8=4 11{9=2 11=3}} "
                    "1{10=1 8=5 11{9=4 11=4 30=2}} 1{10=1 8=6 11{9=4 11=4 30=3}} " THREAD_TRACK
                    "1{60{1=2 3{1=5 6'app'}}} 1{60{1=3 5=2 2'io'}} 1{60{1=4 5=2 2'bytes' 8{4=10 5=1}}}",
                    "1 slice:begin name=\"work\", flows=\"7\", args={n=-3, o={x=0.5}, l=\"[true]\"}" OF_MAIN
                    "1 metadata:process_name name=\"app\", context.pid=5\n"
                    "2 slice:end context.pid=5, context.tid=6, context.procname=\"main\"\n"
                    "3 async:begin name=\"load\", id=\"3\", track=\"io\", ended_flows=\"7\", event_category=\"net\", "
                    "context.pid=5\n"
                    "4 async:end id=\"3\", track=\"io\", context.pid=5\n"
                    "5 counter:value name=\"bytes\", value=20, context.pid=5\n"
                    "6 counter:value name=\"bytes\", value=50, context.pid=5\n");
}

WEFT_TEST(old_chrome_s_events_count_microseconds_from_their_thread)
{
    assert_reads_as("1{10=1 41=1 44{1=5 2=6 5'main' 6=10}} 1{10=1 11{1=2 23'a' 6{2=88 3=4}}} "
                    "1{10=1 11{1=1 23'b' 6{2=98 6=255}}}",
                    "12000 slice:complete name=\"a\", duration_ns=4000" OF_MAIN
                    "13000 async:begin name=\"b\", id=\"0xff\"" OF_MAIN);
}

WEFT_TEST(samples_have_their_frames_outermost_first)
{
    assert_reads_as("1{10=1 13=1 59{12{1{4=10}}} 12{5{1=1 2'main'} 5{1=2 2'_Z1fv'} 17{1=1 2'lib'} 17{1=2 2'a.so'} "
                    "19{1=1 7=1 7=2} 6{1=1 2=1 3=1} 6{1=2 2=2 3=1} 6{1=3 3=1 4=32} 7{1=1 2=1 2=2 2=3}}} "
                    "1{10=1 8=9 66{1=2 2=5 3=6 4=1}} 1{10=1 8=10 66{1=2 17=4}}",
                    "9@2 cycles context.pid=5, context.tid=6, context.call_chain=\"main;f();a.so+0x20\", "
                    "context.call_chain_libraries=\"a.so;a.so;a.so\"\n"
                    "! t: byte 119: the profiler lost samples, or could not unwind them\n");
}

#define TICK(time) "1{10=1 8=" #time " 11{9=4 23'n' 30=" #time "}} "

WEFT_TEST(compressed_packets_read_as_plain_ones)
{
    assert_reads_as(TICK(1) "1{50<" TICK(2) TICK(3) ">} 1{133(" TICK(4) ")} 1{50'junk'} 1{37{}} 1{37{}}",
                    "1 counter:value name=\"n\", value=1\n"
                    "2 counter:value name=\"n\", value=2\n"
                    "3 counter:value name=\"n\", value=3\n"
                    "4 counter:value name=\"n\", value=4\n"
                    "! t: byte 85: compressed packets are damaged, and are left out\n"
                    "! t: byte 94, and 1 more: a packet of the kind profile_packet is left out\n");
}

WEFT_TEST(reading_goes_on_after_damage_and_says_where_it_was)
{
    g_autoptr(GByteArray) bytes = weft_parse_proto(TICK(1) TICK(2) TICK(3) TICK(4) TICK(5) TICK(6) TICK(7));
    guint packet_size = bytes->len / 7;

    bytes->data[packet_size + 2] = 0x07;
    assert_bytes_read_as(g_byte_array_set_size(bytes, bytes->len - 1),
                         "1 counter:value name=\"n\", value=1\n"
                         "3 counter:value name=\"n\", value=3\n"
                         "4 counter:value name=\"n\", value=4\n"
                         "5 counter:value name=\"n\", value=5\n"
                         "6 counter:value name=\"n\", value=6\n"
                         "! t: byte 17: a packet is damaged, and is left out\n"
                         "! t: byte 102: the file ends within a packet\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compact_events_take_their_thread_from_the_switch_before_them),
        cmocka_unit_test(kernel_events_keep_their_names_whichever_way_they_are_written),
        cmocka_unit_test(devices_are_numbered_as_the_kernel_does),
        cmocka_unit_test(interned_names_hold_until_their_sequence_is_cleared_or_loses_packets),
        cmocka_unit_test(times_come_onto_the_trace_s_clock_through_any_chain_of_snapshots),
        cmocka_unit_test(tracks_give_slices_counters_and_flows_their_owners_even_when_described_late),
        cmocka_unit_test(old_chrome_s_events_count_microseconds_from_their_thread),
        cmocka_unit_test(samples_have_their_frames_outermost_first),
        cmocka_unit_test(compressed_packets_read_as_plain_ones),
        cmocka_unit_test(reading_goes_on_after_damage_and_says_where_it_was),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
