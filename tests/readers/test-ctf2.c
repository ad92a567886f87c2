#include "reading.h"

#define INTEGER(kind, bits, more)                                                                                      \
    "{'type':'fixed-length-" kind "','length':" #bits ",'byte-order':'little-endian'" more "}"
#define UNSIGNED(bits, more) INTEGER("unsigned-integer", bits, more)
#define MEMBER(name, class) "{'name':'" name "','field-class':" class "}"
#define STRUCT(members) "{'type':'structure','member-classes':[" members "]}"
#define PREAMBLE "|{'type':'preamble','version':2}\n"
#define START PREAMBLE "|{'type':'field-class-alias','name':'u8','field-class':" UNSIGNED(8, ",'alignment':8") "}\n"
#define EVENT(members) "|{'type':'event-record-class','name':'e','payload-field-class':" STRUCT(members) "}\n"
#define TRACE(members) START "|{'type':'data-stream-class'}\n" EVENT(members)
#define BYTE(name) MEMBER(name, "'u8'") ","

static void
assert_decodes(const char *text, const char *hex, const char *expected)
{
    g_autofree char *metadata = weft_dup_json(text);

    weft_assert_decodes(metadata, hex, expected);
}

static void
assert_field(const char *class, const char *hex, const char *expected)
{
    g_autofree char *text = g_strdup_printf(TRACE(MEMBER("x", "%s")), class);

    assert_decodes(text, hex, expected);
}

static void
assert_refused(const char *text, const char *cause)
{
    g_autofree char *metadata = weft_dup_json(text);

    weft_assert_refused(metadata, cause);
}

WEFT_TEST(variable_length_integers_span_all_64_bits)
{
    assert_field("{'type':'variable-length-unsigned-integer','mappings':{'low':[[0,1],[5,5]]}}",
                 "05 e58e26 ffffffffffffffffff01", "0 e x=low (5)\n1 e x=624485\n2 e x=18446744073709551615\n");
    assert_field("{'type':'variable-length-signed-integer'}", "7f c0bb78 8080808080808080807f",
                 "0 e x=-1\n1 e x=-123456\n2 e x=-9223372036854775808\n");
    assert_field("{'type':'variable-length-unsigned-integer'}", "ffffffffffffffffff02",
                 "! stream: byte 0: an integer does not fit in 64 bits; the last 10 bytes of the file are not read\n");
}

WEFT_TEST(bits_may_be_flags_booleans_or_in_reverse)
{
    assert_field(INTEGER("bit-map", 8, ",'flags':{'a':[[0,0]],'b':[[1,2],[7,7]]}"), "01 85 08",
                 "0 e x=a (0x1)\n1 e x=a|b (0x85)\n2 e x=0x8\n");
    assert_field(INTEGER("boolean", 8, ""), "00 40", "0 e x=false\n1 e x=true\n");
    assert_field(INTEGER("bit-array", 16, ",'bit-order':'last-to-first'"), "0300", "0 e x=0xc000\n");
    assert_field(INTEGER("floating-point-number", 16, ""), "00c1", "0 e x=-2.5\n");
    assert_field(UNSIGNED(72, ""), "010203040506070809", "0 e x=[0x1, 0x2, 0x3, 0x4, 0x5, 0x6, 0x7, 0x8, 0x9]\n");
}

WEFT_TEST(strings_of_every_encoding_become_utf8)
{
    assert_field("{'type':'null-terminated-string','encoding':'utf-16le'}", "e900 3dd800de 0001 0000",
                 "0 e x=\"é😀Ā\"\n");
    assert_field("{'type':'null-terminated-string','encoding':'utf-16be'}", "0041 d800 0000", "0 e x=\"A�\"\n");
    assert_field("{'type':'static-length-string','length':12,'encoding':'utf-32be'}", "0001f600 00000000 00000041",
                 "0 e x=\"😀\"\n");
}

WEFT_TEST(locations_start_at_an_origin_or_step_up_from_the_field)
{
    assert_decodes(
        TRACE(BYTE("n") MEMBER(
            "s",
            STRUCT(BYTE("n") MEMBER(
                "a",
                "{'type':'dynamic-length-blob',"
                "'length-field-location':{'path':['n']}}") "," MEMBER("b",
                                                                      "{'type':'dynamic-length-string',"
                                                                      "'length-field-location':{'path':[null,'n']}"
                                                                      "}") "," MEMBER("c", "{'type':'dynamic-length-"
                                                                                           "array',"
                                                                                           "'element-field-class':'u8',"
                                                                                           "'length-field-location':{'"
                                                                                           "origin':'event-record-"
                                                                                           "payload','path':['s','n']}"
                                                                                           "}")))),
        "02 01 ff 'hi' 07", "0 e n=2, s={n=1, a=[0xff], b=\"hi\", c=[7]}\n");
}

#define SELECTED_BY_K "'selector-field-location':{'path':['k']}"

WEFT_TEST(an_optional_is_its_value_or_nothing)
{
    assert_decodes(TRACE(MEMBER("k", INTEGER("boolean", 8, "")) "," MEMBER(
                       "x", "{'type':'optional','field-class':'u8'," SELECTED_BY_K "}")),
                   "00 02 07", "0 e k=false, x={}\n1 e k=true, x=7\n");
    assert_decodes(TRACE(MEMBER("k", INTEGER("signed-integer", 8, "")) "," MEMBER(
                       "x", "{'type':'optional','field-class':'u8',"
                            "'selector-field-ranges':[[-2,1]]," SELECTED_BY_K "}")),
                   "fe 07 02", "0 e k=-2, x=7\n1 e k=2, x={}\n");
}

WEFT_TEST(ranges_choose_the_option_of_a_variant)
{
    assert_decodes(
        TRACE(BYTE("k")
                  MEMBER("x", "{'type':'variant'," SELECTED_BY_K ",'options':["
                              "{'name':'a','selector-field-ranges':[[0,0],[4,5]],'field-class':'u8'},"
                              "{'selector-field-ranges':[[1,1]],'field-class':{'type':'null-terminated-string'}}]}")),
        "05 07 01 'hi' 00 02",
        "0 e k=5, x={a=7}\n1 e k=1, x=\"hi\"\n"
        "! stream: byte 6: a variant's tag chooses none of its options; the last 1 bytes of the file are not read\n");
}

#define ROLE(name, role) MEMBER(name, UNSIGNED(8, ",'roles':['" role "']"))
#define CLOCK "|{'type':'clock-class','id':'c','frequency':1000,'offset-from-origin':{'seconds':2,'cycles':1}}"
#define HEADER                                                                                                         \
    "'event-record-header-field-class':" STRUCT(                                                                       \
        ROLE("a", "default-clock-timestamp") "," ROLE("b", "event-record-class-id"))

WEFT_TEST(roles_give_fields_their_meaning_and_names_do_not)
{
    assert_decodes(START CLOCK "|{'type':'data-stream-class','default-clock-class-id':'c'," HEADER ","
                               "'packet-context-field-class':" STRUCT(BYTE("packet_size") ROLE(
                                   "c", "packet-total-length")) "}" EVENT(MEMBER("_id", "'u8'")),
                   "01 28 09 00 07  02 28 03 00 08",
                   "2010000000 e _id=7, packet.packet_size=1\n2260000000 e _id=8, packet.packet_size=2\n");
}

WEFT_TEST(the_spellings_of_the_release_candidates_are_read)
{
    assert_decodes(START
                   "|{'type':'clock-class','name':'c','frequency':1000000000,'offset':{'seconds':1}}"
                   "|{'type':'data-stream-class','default-clock-class-name':'c'," HEADER
                   "}" EVENT(MEMBER("n", INTEGER("unsigned-enumeration", 8, ",'mappings':{'one':[[1,1]]}")) "," MEMBER(
                       "x", "{'type':'dynamic-length-string','length-field-location':['event-record-payload','n']}")),
                   "05 00 01 'a'", "1000000005 e n=one (1), x=\"a\"\n");
}

WEFT_TEST(an_editor_may_drop_separators_or_add_a_byte_order_mark)
{
    g_autofree char *metadata = weft_dup_json("\xef\xbb\xbf" TRACE(MEMBER("x", "'u8'")));

    weft_assert_decodes(metadata, "07", "0 e x=7\n");
    weft_assert_decodes(g_strdelimit(metadata, "\x1e", '\r'), "07", "0 e x=7\n");
}

WEFT_TEST(damaged_json_metadata_gets_its_line_column_and_cause)
{
    assert_refused(PREAMBLE "|{'type' 1}",
                   ":2:10: this is not valid JSON: object key and value must be separated by a colon (':')");
    assert_refused(PREAMBLE "|{'type':'trace-class'\n" PREAMBLE, ":3:1: the JSON ends before its brackets are closed");
    assert_refused(PREAMBLE "|0", ":2:3: expected an object");
    assert_refused("|{'type':'trace-class'}", ":1:2: the first fragment, and no other, must be a preamble");
    assert_refused("|{'type':'preamble','version':3}", "version 3 of CTF is not supported");
    assert_refused("|{'type':'preamble','version':2,'extensions':{'a':{'b':1}}}",
                   "the trace needs the extension \"b\" of \"a\"");
    assert_refused(TRACE(MEMBER("x", "'u7'")), ":4:131: the type \"u7\" is not declared");
    assert_refused(TRACE(MEMBER("x", "{'type':'int'}")), "CTF 2 has no field class \"int\"");
    assert_refused(TRACE(MEMBER("x", "{'type':'static-length-blob'}")), "this object lacks \"length\"");
    assert_refused(TRACE(MEMBER("x", UNSIGNED(8.5, ""))),
                   "expected an integer of at most 64 bits that is not negative");
    assert_refused(TRACE(ROLE("x", "packet-size")), "CTF 2 has no \"packet-size\" here");
    assert_refused(START "|{'type':'data-stream-class'," HEADER "}",
                   "this stream has timestamps, but no default clock");
    assert_refused(START EVENT(""), ":3:2: no stream has the id 0");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variable_length_integers_span_all_64_bits),
        cmocka_unit_test(bits_may_be_flags_booleans_or_in_reverse),
        cmocka_unit_test(strings_of_every_encoding_become_utf8),
        cmocka_unit_test(locations_start_at_an_origin_or_step_up_from_the_field),
        cmocka_unit_test(an_optional_is_its_value_or_nothing),
        cmocka_unit_test(ranges_choose_the_option_of_a_variant),
        cmocka_unit_test(roles_give_fields_their_meaning_and_names_do_not),
        cmocka_unit_test(the_spellings_of_the_release_candidates_are_read),
        cmocka_unit_test(an_editor_may_drop_separators_or_add_a_byte_order_mark),
        cmocka_unit_test(damaged_json_metadata_gets_its_line_column_and_cause),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
