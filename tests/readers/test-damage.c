#include "packets.h"
#include "reading.h"

#define PACKET_SIZE (WEFT_PACKET_HEADER_SIZE + 3 * WEFT_PACKET_EVENT_SIZE)
#define EVENT_AT(packet, event) ((packet)*PACKET_SIZE + WEFT_PACKET_HEADER_SIZE + (event)*WEFT_PACKET_EVENT_SIZE)
#define PACKET_BITS_AT 40

#define FIRST "11@0 e n=11\n12@0 e n=12\n13@0 e n=13\n"
#define SECOND "21@0 e n=21\n22@0 e n=22\n23@0 e n=23\n"
#define THIRD "31@0 e n=31\n32@0 e n=32\n33@0 e n=33\n"

static GByteArray *
make_stream(void)
{
    GByteArray *stream = g_byte_array_new();

    for (guint64 i = 0, start = 10; i < 3; i++, start += 10)
        WEFT_APPEND_PACKET(stream, ((WeftPacketSketch){start, start + 9, (guint32)i}), start + 1, start + 2, start + 3);
    return stream;
}

static WeftStore *
read_stream(const GByteArray *stream)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();

    weft_write_text(folder, "metadata", weft_packet_metadata);
    weft_write_file(folder, "stream", stream->data, stream->len);
    return weft_read_trace(folder);
}

static void
assert_reads(const GByteArray *stream, const char *expected)
{
    g_autoptr(WeftStore) store = read_stream(stream);
    g_autofree char *text = weft_dup_store_text(store);

    assert_string_equal(text, expected);
}

static void
assert_one_loss(const GByteArray *stream, WeftLoss expected)
{
    g_autoptr(WeftStore) store = read_stream(stream);
    guint n_losses;
    const WeftLoss *loss = weft_store_get_losses(store, &n_losses);

    assert_int_equal(n_losses, 1);
    assert_int_equal(loss->range.start_ns, expected.range.start_ns);
    assert_int_equal(loss->range.end_ns, expected.range.end_ns);
    assert_memory_equal(loss, &expected, sizeof expected);
}

WEFT_TEST(a_cut_file_keeps_its_whole_events)
{
    g_autoptr(GByteArray) stream = g_byte_array_set_size(make_stream(), EVENT_AT(1, 1) + 7);

    assert_reads(stream, FIRST "21@0 e n=21\n! stream: byte 159: the file is truncated, 13 bytes before the end of a "
                               "packet; the events before this are kept\n");
    assert_one_loss(stream, (WeftLoss){{21, 30}, .n_packets = 1, .is_damage = TRUE});
}

WEFT_TEST(a_cut_at_any_byte_keeps_all_before_it_and_is_reported)
{
    g_autoptr(GByteArray) stream = make_stream();

    for (guint size = stream->len - 1; size > 0; size--) {
        g_autoptr(WeftStore) store = read_stream(g_byte_array_set_size(stream, size));
        guint rest = MAX(size % PACKET_SIZE, WEFT_PACKET_HEADER_SIZE) - WEFT_PACKET_HEADER_SIZE;

        assert_int_equal(weft_store_get_n_events(store), size / PACKET_SIZE * 3 + rest / WEFT_PACKET_EVENT_SIZE);
        assert_int_equal(weft_store_get_warnings(store)[0] != NULL, size % PACKET_SIZE != 0);
    }
}

WEFT_TEST(an_unknown_id_costs_the_rest_of_its_packet)
{
    g_autoptr(GByteArray) stream = make_stream();

    stream->data[EVENT_AT(1, 1)] = 9;
    assert_reads(stream,
                 FIRST "21@0 e n=21\n" THIRD "! stream: byte 152: the event id 9 is not in the metadata; the last "
                       "20 bytes of the packet are not read\n");
    assert_one_loss(stream, (WeftLoss){{21, 30}, .n_packets = 1, .is_damage = TRUE});
}

WEFT_TEST(reading_goes_on_after_a_damaged_packet_header)
{
    g_autoptr(GByteArray) stream = make_stream();

    stream->data[PACKET_SIZE] ^= 1;
    assert_reads(stream, FIRST THIRD "! stream: byte 86: a packet should start here, but its magic number is wrong; "
                                     "reading goes on at byte 172\n");
    assert_one_loss(stream, (WeftLoss){{19, 30}, .n_packets = 1, .is_damage = TRUE});
    stream->data[PACKET_SIZE] ^= 1;
    stream->data[PACKET_SIZE + PACKET_BITS_AT + 3] = 1;
    assert_reads(stream, FIRST SECOND THIRD
                 "! stream: byte 86: the packet claims 2097238 bytes, but another starts at byte 172\n");
}

WEFT_TEST(zeros_are_not_events)
{
    g_autoptr(GByteArray) stream = g_byte_array_set_size(make_stream(), 4096);

    memset(stream->data + EVENT_AT(2, 3), 0, stream->len - EVENT_AT(2, 3));
    assert_reads(stream,
                 FIRST SECOND THIRD "! stream: byte 258: there are only zeros where a packet should be; the last "
                                    "3838 bytes of the file are not read\n");
    memset(g_byte_array_set_size(stream, EVENT_AT(2, 3))->data + EVENT_AT(2, 1), 0, 20);
    assert_reads(stream, FIRST SECOND "31@0 e n=31\n! stream: byte 238: there are only zeros where an event should be; "
                                      "the last 20 bytes of the packet are not read\n");
}

WEFT_TEST(time_that_steps_back_keeps_its_events_in_order)
{
    g_autoptr(GByteArray) stream = g_byte_array_new();

    WEFT_APPEND_PACKET(stream, ((WeftPacketSketch){10, 20}), 11, 19);
    WEFT_APPEND_PACKET(stream, ((WeftPacketSketch){15, 30, 1}), 16, 17, 25);
    assert_reads(stream,
                 "11@0 e n=11\n19@0 e n=19\n19@0 e n=16\n19@0 e n=17\n25@0 e n=25\n! stream: byte 132: time steps "
                 "back by up to 3 ns; 2 events keep their places and take the time of the one before\n");
}

WEFT_TEST(one_wild_time_does_not_drag_the_rest_along)
{
    g_autoptr(GByteArray) stream = make_stream();

    stream->data[EVENT_AT(0, 2) + 5] = 0xf0;
    assert_reads(stream, "11@0 e n=11\n12@0 e n=12\n" SECOND THIRD "! stream: byte 76: the event's time is impossibly "
                         "late; the last 10 bytes of the packet are not read\n");

    g_autoptr(GByteArray) last = make_stream();

    last->data[EVENT_AT(2, 2) + 5] = 0xf0;

    g_autoptr(WeftStore) store = read_stream(last);

    assert_int_equal(weft_store_get_range(store).end_ns, 33);
}

WEFT_TEST(a_packet_that_a_crash_left_open_is_read)
{
    g_autoptr(GByteArray) stream = g_byte_array_new();

    WEFT_APPEND_PACKET(stream, ((WeftPacketSketch){10, 0, .padding = 100}), 11, 12, 13);
    assert_reads(stream, FIRST);
}

WEFT_TEST(counters_in_packets_give_the_losses_even_when_they_wrap)
{
    g_autoptr(GByteArray) stream = g_byte_array_new();

    WEFT_APPEND_PACKET(stream, ((WeftPacketSketch){10, 19, 7, G_MAXUINT32 - 1, 3}), 11);
    WEFT_APPEND_PACKET(stream, ((WeftPacketSketch){20, 29, 8, 3, 3}), 21);
    assert_one_loss(stream, (WeftLoss){{19, 29}, .n_events = 5, .cpu = 3});
    g_byte_array_set_size(stream, 0);
    WEFT_APPEND_PACKET(stream, ((WeftPacketSketch){10, 19, G_MAXUINT32}), 11);
    WEFT_APPEND_PACKET(stream, ((WeftPacketSketch){50, 59, 2}), 51);
    assert_one_loss(stream, (WeftLoss){{19, 50}, .n_packets = 2});
}

WEFT_TEST(much_damage_is_summed_up)
{
    g_autoptr(GByteArray) stream = g_byte_array_new();

    for (guint i = 0; i < 100; i++) {
        WEFT_APPEND_PACKET(stream, ((WeftPacketSketch){i + 1, i + 2, i}), i + 1, i + 1, i + 1);
        stream->data[EVENT_AT(i, 1)] = 9;
    }

    g_autoptr(WeftStore) store = read_stream(stream);
    const char *const *warnings = weft_store_get_warnings(store);

    assert_int_equal(weft_store_get_n_events(store), 100);
    assert_int_equal(g_strv_length((GStrv)warnings), 6);
    assert_true(g_str_has_suffix(warnings[5], "events are damaged in 100 packets of this stream in all"));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_file_keeps_its_whole_events),
        cmocka_unit_test(a_cut_at_any_byte_keeps_all_before_it_and_is_reported),
        cmocka_unit_test(an_unknown_id_costs_the_rest_of_its_packet),
        cmocka_unit_test(reading_goes_on_after_a_damaged_packet_header),
        cmocka_unit_test(zeros_are_not_events),
        cmocka_unit_test(time_that_steps_back_keeps_its_events_in_order),
        cmocka_unit_test(one_wild_time_does_not_drag_the_rest_along),
        cmocka_unit_test(a_packet_that_a_crash_left_open_is_read),
        cmocka_unit_test(counters_in_packets_give_the_losses_even_when_they_wrap),
        cmocka_unit_test(much_damage_is_summed_up),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
