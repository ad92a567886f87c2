/* Each input here is small, and would take hours or all memory if its limit did not hold. */
#include "reading.h"

#define START "typealias integer { size = 8; } := u8; trace { byte_order = le; };"

static GString *
repeat(GString *text, guint count, const char *before, const char *after)
{
    for (guint i = 0; i < count; i++) {
        g_string_append(text, before);
        if (after != NULL)
            g_string_append_printf(text, "%u%s", i, after);
    }
    return text;
}

/* Declares t0, of one field, to t@count, each of two of the one before. */
static GString *
double_up(const char *first, guint count)
{
    GString *text = g_string_new(START);

    g_string_append_printf(text, "typedef %s t0;", first);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, "typedef struct { t%u a, b; } t%u;", i, i + 1);
    return text;
}

static void
assert_refused(GString *metadata, const char *cause)
{
    weft_assert_refused(metadata->str, cause);
    g_string_free(metadata, TRUE);
}

static void
assert_warns(GString *metadata, const char *hex, const char *cause)
{
    g_autoptr(WeftScratch) folder = weft_make_trace(metadata->str, hex);
    g_autoptr(WeftStore) store = weft_read_trace(folder);
    const char *warning = weft_store_get_warnings(store)[0];

    if (warning == NULL || strstr(warning, cause) == NULL)
        fail_msg("no warning says \"%s\"", cause);
    g_string_free(metadata, TRUE);
}

WEFT_TEST(deep_nesting_is_refused)
{
    assert_refused(repeat(g_string_new(START), 100000, "struct {", NULL), "types are nested more than 64 deep");
    assert_refused(repeat(g_string_new(START "typedef u8 t"), 100000, "[1]", NULL),
                   "types are nested more than 64 deep");
    assert_refused(repeat(g_string_new("\x1e"), 100000, "[", NULL), "values are nested more than 256 deep");
}

WEFT_TEST(aliases_cannot_multiply_fields_without_end)
{
    assert_refused(double_up("u8", 60), "a type has more than 65536 fields");
    assert_refused(repeat(double_up("u8", 14), 200, "event { fields := t14; id = ", "; };"),
                   "the trace has more than 4194304 fields");
}

WEFT_TEST(aliases_cannot_multiply_labels_without_end)
{
    g_autoptr(GString) labels = g_string_append(repeat(g_string_new("enum : u8 {"), 1000, "label", ","), "}");

    assert_refused(double_up(labels->str, 14), "the names of fields and labels add up to more than 128 MiB");
}

WEFT_TEST(long_lists_are_refused)
{
    assert_refused(repeat(g_string_new(START "env {"), 5000, "k", " = 1;"),
                   "the environment has more than 4096 entries");
    assert_refused(repeat(g_string_new(START), 65537, "stream { id = ", "; };"),
                   "the trace declares more than 65536 streams");
    assert_refused(repeat(g_string_new("\x1e["), 1 << 20, "0,", NULL), "the JSON has more than 1048576 values");
}

WEFT_TEST(the_search_for_lengths_gives_up)
{
    GString *metadata = repeat(g_string_new(START "event { fields := struct { u8 n;"), 10000, "u8 a", "[n];");

    assert_warns(g_string_append(metadata, "}; };"), "00", "lengths and tags are too hard to find");
}

WEFT_TEST(a_huge_length_is_not_believed)
{
    assert_warns(g_string_new(START "event { fields := struct { integer { size = 64; } n; u8 a[n]; }; };"),
                 "0000000000000020 00", "the file ends inside an event");
    assert_warns(g_string_new(START "event { fields := struct { integer { size = 64; } n; struct { } a[n]; }; };"),
                 "ffffffffffffffff", "the event is too large");
    assert_warns(g_string_new(START "event { fields := struct { }; };"), "00", "the event takes no room");
}

WEFT_TEST(a_small_stream_cannot_stand_for_endless_values)
{
    g_autoptr(GString) hex = repeat(g_string_new(NULL), 10000, "08", NULL);

    assert_warns(g_string_new(START "event { fields := struct { u8 x; struct { } a[60000]; }; };"), hex->str,
                 "the events hold far more values than bits");
    assert_warns(g_string_new(START "stream { packet.context := struct { u8 packet_size; struct { } a[60000]; }; };"),
                 hex->str, "the packets' headers hold far more values than bits");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(aliases_cannot_multiply_fields_without_end),
        cmocka_unit_test(aliases_cannot_multiply_labels_without_end),
        cmocka_unit_test(long_lists_are_refused),
        cmocka_unit_test(the_search_for_lengths_gives_up),
        cmocka_unit_test(a_huge_length_is_not_believed),
        cmocka_unit_test(a_small_stream_cannot_stand_for_endless_values),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
