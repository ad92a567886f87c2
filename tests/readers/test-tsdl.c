#include "packets.h"
#include "reading.h"

#define ALIASES "typealias integer { size = 8; } := u8; typealias integer { size = 16; } := u16;\n"
#define TRACE(order) ALIASES "trace { major = 1; minor = 8; byte_order = " order "; };\n"
#define EVENT(fields) "event { name = e; fields := struct { " fields " }; };"
#define LITTLE(fields) TRACE("le") EVENT(fields)
#define BIT_FIELDS "integer { size = 3; } a; integer { size = 9; signed = true; } b; integer { size = 4; } c;"

WEFT_TEST(bit_fields_follow_the_byte_order)
{
    weft_assert_decodes(LITTLE(BIT_FIELDS), "f5 7f", "0 e a=5, b=-2, c=7\n");
    weft_assert_decodes(TRACE("be") EVENT(BIT_FIELDS), "bf e7", "0 e a=5, b=-2, c=7\n");
    weft_assert_decodes(LITTLE("u16 a; integer { size = 16; byte_order = network; base = x; } b;"), "0102 0102",
                        "0 e a=513, b=0x102\n");
}

WEFT_TEST(a_wide_integer_may_straddle_nine_bytes)
{
    weft_assert_decodes(LITTLE("integer { size = 4; } a; integer { size = 64; align = 1; base = 16; } b;"
                               "integer { size = 4; } c;"),
                        "f1 de bc 9a 78 56 34 12 28", "0 e a=1, b=0x8123456789abcdef, c=2\n");
}

WEFT_TEST(floats_of_any_size_are_read)
{
    weft_assert_decodes(LITTLE("floating_point { exp_dig = 8; mant_dig = 24; } a;"
                               "floating_point { exp_dig = 11; mant_dig = 53; byte_order = be; } b;"
                               "floating_point { exp_dig = 5; mant_dig = 11; } c;"),
                        "0000c03f c004000000000000 007c", "0 e a=1.5, b=-2.5, c=Infinity\n");
}

WEFT_TEST(text_ends_at_its_first_nul)
{
    weft_assert_decodes(LITTLE("typedef integer { size = 8; encoding = UTF8; } c; c a[4]; u8 n; c b[n]; string s;"),
                        "'ab' 00 'x' 02 'cd' 'efg' 00  'abcd' 00 00",
                        "0 e a=\"ab\", n=2, b=\"cd\", s=\"efg\"\n"
                        "1 e a=\"abcd\", n=0, b=\"\", s=\"\"\n");
}

WEFT_TEST(lengths_and_tags_are_found_in_any_earlier_scope)
{
    weft_assert_decodes(TRACE("le") "env { two = 2; }; stream { event.context := struct { u8 n; }; };"
                                    "event { name = e; context := struct { enum : u8 { _a, b = 5 ... 9 } k; };"
                                    "fields := struct { u8 m; struct { u8 x[m][env.two]; } s[stream.event.context.n];"
                                    "variant <event.context.k> { string _a; u16 b; } v; }; };",
                        "01 07 02 01020304 0500  00 00 09 'hi' 00",
                        "0 e m=2, s=[{x=[[1, 2], [3, 4]]}], v={b=5}, context.n=1, context.k=b (7)\n"
                        "1 e m=9, s=[], v={a=\"hi\"}, context.n=0, context.k=_a (0)\n");
}

WEFT_TEST(a_length_may_be_in_whichever_option_was_chosen)
{
    weft_assert_decodes(LITTLE("enum : u8 { x, y } k; variant <k> { struct { u8 n; } x; struct { u16 n; } y; } v;"
                               "u8 a[v.n];"),
                        "00 01 07  01 0200 0809",
                        "0 e k=x (0), v={x={n=1}}, a=[7]\n1 e k=y (1), v={y={n=2}}, a=[8, 9]\n");
}

WEFT_TEST(alignment_counts_from_the_start_of_the_packet)
{
    weft_assert_decodes(LITTLE("string s; integer { size = 32; align = 32; } a; struct { u8 b; } align(16) t; u8 c;"),
                        "'abcd' 00 eeeeee 01000000 02 03 eeee  00 eeeeee 04000000 05 06",
                        "0 e s=\"abcd\", a=1, t={b=2}, c=3\n1 e s=\"\", a=4, t={b=5}, c=6\n");
}

WEFT_TEST(constants_and_strings_are_written_as_in_c)
{
    weft_assert_decodes(
        TRACE("le") "// a comment\n event { name = \"a\\x41\\101\\\"\"; fields := struct {"
                    "enum : integer { size = 0x8UL; signed = 1; } { \"m 1\" = -1, z, o = 010, b = 0b11, } a[4];"
                    "}; };",
        "ff 00 08 03", "0 aAA\" a=[m 1 (-1), z (0), o (8), b (3)]\n");
}

#define TIMED(clock, bits)                                                                                             \
    TRACE("le")                                                                                                        \
    "clock { name = c; " clock " };"                                                                                   \
    "stream { event.header := struct { u8 id; integer { size = " #bits "; map = clock.c.value; } t; }; };" EVENT("")

WEFT_TEST(a_short_timestamp_wraps)
{
    weft_assert_decodes(TIMED("", 8), "00 f0 00 10 00 10 00 00 00 05", "240 e \n272 e \n272 e \n512 e \n517 e \n");
}

WEFT_TEST(any_frequency_and_offset_give_exact_nanoseconds)
{
    weft_assert_decodes(TIMED("freq = 1000; offset_s = -1; offset = 500;", 8), "00 01", "-499000000 e \n");
    weft_assert_decodes(TIMED("freq = 3000000000; offset_s = 1700000000;", 64), "00 0500000000000010",
                        "2084307168202282327 e \n");
    weft_assert_decodes(TIMED("offset_s = 9000000000;", 8), "00 07",
                        "7 e \n! metadata: the clock's offset is more than 146 years, and is left out\n");
}

WEFT_TEST(the_highest_compact_id_announces_a_long_header)
{
    weft_assert_decodes(TRACE("le") "stream { event.header := struct {"
                                    "enum : integer { size = 5; } { compact = 0 ... 30, extended } id; variant <id> {"
                                    "struct { integer { size = 27; } timestamp; } compact;"
                                    "struct { integer { size = 32; } id; integer { size = 64; } timestamp; } extended;"
                                    "} v; } align(8); };"
                                    "event { name = a; id = 1; }; event { name = b; id = 40; };",
                        "21000000  1f 28000000 0000000001000000  41000000  1f 28000000 0000000002000000  21000000",
                        "1 a \n4294967296 b \n4294967298 a \n8589934592 b \n8589934593 a \n");
}

#define CPU_STREAM(fields)                                                                                             \
    TRACE("le") "stream { packet.context := struct { " fields " }; event.context := struct { u8 cpu_id; }; };"

WEFT_TEST(the_cpu_comes_from_perf_else_the_packet_else_a_context)
{
    weft_assert_decodes(CPU_STREAM("u8 cpu_id;") EVENT("u8 perf_cpu;"), "00 02 03",
                        "0@3 e perf_cpu=3, context.cpu_id=2\n");
    weft_assert_decodes(CPU_STREAM("u8 cpu_id;") EVENT("u8 cpu_id;"), "01 02 03", "0@1 e cpu_id=3, context.cpu_id=2\n");
    weft_assert_decodes(CPU_STREAM("u8 x;") EVENT("u8 cpu_id;"), "01 02 03",
                        "0@2 e cpu_id=3, context.cpu_id=2, packet.x=1\n");
}

static void
assert_metadata_works(gconstpointer bytes, gsize size)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autoptr(GByteArray) stream = g_byte_array_new();

    WEFT_APPEND_PACKET(stream, ((WeftPacketSketch){1, 9}), 5);
    weft_write_file(folder, "metadata", bytes, size);
    weft_write_file(folder, "stream", stream->data, stream->len);
    weft_assert_trace_text(folder, "5@0 e n=5\n");
}

WEFT_TEST(metadata_reads_the_same_as_any_editor_saves_it)
{
    static const char *const line_ends[] = {"\r\n", "\r", " \t\n\n"};
    gsize size;
    g_autofree char *wide = g_convert(weft_packet_metadata, -1, "UTF-16", "UTF-8", NULL, &size, NULL);

    assert_metadata_works(wide, size);
    for (guint i = 0; i < G_N_ELEMENTS(line_ends); i++) {
        g_autoptr(GString) text = g_string_new(weft_packet_metadata);

        g_string_replace(text, "\n", line_ends[i], 0);
        g_string_prepend(text, "\xef\xbb\xbf");
        assert_metadata_works(text->str, text->len);
    }
}

WEFT_TEST(metadata_may_be_cut_into_packets_anywhere)
{
    g_autoptr(GByteArray) packets = g_byte_array_new();

    for (const char *at = weft_packet_metadata; *at != '\0'; at += strnlen(at, 20)) {
        guint8 packet[64] = {0x75, 0xd1, 0x1d, 0x57, [30] = 2, [35] = 1, 8};
        gsize content_bits = 8 * (37 + strnlen(at, 20));

        packet[26] = (guint8)(content_bits >> 8);
        packet[27] = (guint8)content_bits;
        memcpy(packet + 37, at, strnlen(at, 20));
        g_byte_array_append(packets, packet, sizeof packet);
    }
    assert_metadata_works(packets->data, packets->len);

    g_autoptr(WeftScratch) folder = weft_scratch_new();

    weft_write_file(folder, "metadata", packets->data, 170);
    weft_assert_trace_text(folder, "metadata: byte 170: the file ends inside the packet that starts at byte 128");
}

WEFT_TEST(damaged_metadata_gets_its_line_column_and_cause)
{
    weft_assert_refused("", " the metadata is empty");
    weft_assert_refused(TRACE("le") "event {\r\n  id = 1 }", ":4:10: expected \";\", but found \"}\"");
    weft_assert_refused(TRACE("le") "event { fields := struct { u8", ":3:30: expected a name, but the text ends");
    weft_assert_refused(LITTLE("u7 x;"), ":3:38: the type \"u7\" is not declared");
    weft_assert_refused(LITTLE("u8 x, x;"), ":3:29: this type has two fields named \"x\"");
    weft_assert_refused(LITTLE("integer { size = 8; align = 3; } x;"),
                        "an alignment must be a power of two, up to 1048576");
    weft_assert_refused(LITTLE("") "\n" EVENT(""), ":4:1: two events of a stream have the id 0");
    weft_assert_refused(TRACE("le") "/* open", ":3:1: this comment is never closed");
    weft_assert_refused(TIMED("freq = 0;", 8), "a clock's frequency cannot be 0");
    weft_assert_refused(ALIASES, "no trace block gives the byte order, le or be");
}

WEFT_TEST(a_nul_in_metadata_is_named_even_in_a_comment)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();

    weft_write_file(folder, "metadata", "/* CTF\0 */", 10);
    weft_assert_trace_text(folder, "metadata:1:7: the byte 0x00 does not belong here");
}

WEFT_TEST(a_flawed_event_class_costs_only_its_own_events)
{
    weft_assert_decodes(
        TRACE("le") "stream { event.header := struct { u8 id; }; };" EVENT(
            "u8 x;") "event { name = f; id = 1; fields := struct { u8 a[later]; u8 later; }; };",
        "00 07 01 00",
        "0 e x=7\n! stream: byte 2: in the metadata of the event \"f\", no earlier integer is the length "
        "of \"a\"; the last 2 bytes of the file are not read\n");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bit_fields_follow_the_byte_order),
        cmocka_unit_test(a_wide_integer_may_straddle_nine_bytes),
        cmocka_unit_test(floats_of_any_size_are_read),
        cmocka_unit_test(text_ends_at_its_first_nul),
        cmocka_unit_test(lengths_and_tags_are_found_in_any_earlier_scope),
        cmocka_unit_test(a_length_may_be_in_whichever_option_was_chosen),
        cmocka_unit_test(alignment_counts_from_the_start_of_the_packet),
        cmocka_unit_test(constants_and_strings_are_written_as_in_c),
        cmocka_unit_test(a_short_timestamp_wraps),
        cmocka_unit_test(any_frequency_and_offset_give_exact_nanoseconds),
        cmocka_unit_test(the_highest_compact_id_announces_a_long_header),
        cmocka_unit_test(the_cpu_comes_from_perf_else_the_packet_else_a_context),
        cmocka_unit_test(metadata_reads_the_same_as_any_editor_saves_it),
        cmocka_unit_test(metadata_may_be_cut_into_packets_anywhere),
        cmocka_unit_test(damaged_metadata_gets_its_line_column_and_cause),
        cmocka_unit_test(a_nul_in_metadata_is_named_even_in_a_comment),
        cmocka_unit_test(a_flawed_event_class_costs_only_its_own_events),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
