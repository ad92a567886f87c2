#include "file-sources.h"
#include "line-reader.h"
#include "loose-event.h"
#include "reading.h"

/* "NUMBER:TEXT" for each line, with "…" after one that has no end. */
static void
expect_lines(const char *bytes, gsize size, const char *expected)
{
    g_autoptr(WeftLineReader) reader =
        weft_line_reader_new(weft_text_input_new_for_bytes("a", (const guint8 *)bytes, size), NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    for (WeftLine line; weft_line_reader_next(reader, &line);) {
        assert_int_equal(strlen(line.text), line.length);
        g_string_append_printf(text, "%u:%s%s ", (guint)line.number, line.text, line.is_unended ? "…" : "");
    }
    assert_string_equal(text->str, expected);
}

#define EXPECT_LINES(literal, expected) expect_lines(literal, sizeof(literal) - 1, expected)

WEFT_TEST(lines_end_in_every_way)
{
    EXPECT_LINES("", "");
    EXPECT_LINES("one\n\ntwo\r\nthree\rfour", "1:one 2: 3:two 4:three 5:four… ");
    EXPECT_LINES("\xef\xbb\xbfone\n\xef\xbb\xbftwo\r", "1:one 2:two ");
    EXPECT_LINES("a\0\0,b\0;\"c\0\"\0\nd\n", "1:a,b;\"c\" 1: 2:d ");
    EXPECT_LINES("\x1b[32ma\x1b[0m\nb\x1b[0m\nc\u00a0d\ne f\u00a0g\n", "1:a 2:b\x1b[0m 3:c d 4:e f\u00a0g ");
    EXPECT_LINES("\0\0\0\0one\0\0two\n\0", "1:one 1:two ");
    EXPECT_LINES("\xff\xfe\xe9\0\r\0\n\0\x3d\xd8\x00\xde\x3d\xd8", "1:é 2:😀\ufffd… ");
    EXPECT_LINES("\0o\0k\0\n", "1:ok ");
}

WEFT_TEST(lines_are_whole_wherever_a_piece_ends)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);

    for (guint i = 1; i < 150000; i++) {
        g_string_append_printf(text, "%.*s\r\n", (int)(i % 3) * 4, "😀😀");
        g_string_append_printf(expected, "%u:%.*s ", i, (int)(i % 3) * 4, "😀😀");
    }

    gsize size;
    g_autofree char *wide = g_convert(text->str, -1, "UTF-16", "UTF-8", NULL, &size, NULL);

    expect_lines(text->str, text->len, expected->str);
    expect_lines(wide, size, expected->str);
}

/* A line is a time, a name and values. "{" and "}" enclose a structure, and "@" starts the context. */
static void
read_line(WeftLooseEvent *event, char **words)
{
    for (guint i = 2; words[i] != NULL; i++) {
        WeftSlice name = {&"abcdefghijklmnop"[i - 2], 1};

        if (*words[i] == '{')
            weft_loose_event_open(event, name);
        else if (*words[i] == '}')
            weft_loose_event_close(event);
        else if (*words[i] == '@')
            weft_loose_event_set_scope(event, WEFT_SCOPE_CONTEXT);
        else if (*words[i] == '[')
            weft_loose_event_add_texts(event, name, (WeftSlice[]){name, weft_slice_of(words[i])}, 2);
        else
            weft_loose_event_add_guessed(event, name, weft_slice_of(words[i]));
    }
    weft_loose_event_write(event, weft_slice_of(words[1]), g_ascii_strtoll(words[0], NULL, 10), WEFT_NO_CPU);
}

static gboolean
read_words(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
           WeftBlockWriter *out, GError **error)
{
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);
    g_autoptr(WeftLineReader) lines = weft_line_reader_open(source->path, sink, error);
    g_autoptr(WeftLooseEvent) event = weft_loose_event_new(sink, source->path);

    for (WeftLine line; weft_line_reader_next(lines, &line);) {
        g_auto(GStrv) words = g_strsplit(line.text, " ", -1);

        if (g_strv_length(words) < 2)
            weft_line_reader_reject(lines, line.number, NULL);
        else
            read_line(event, words);
    }
    weft_line_reader_report(lines);
    weft_event_sink_edit_clock(sink)->kind = WEFT_CLOCK_KIND_BOOT;
    weft_trace_clock_relate(weft_event_sink_edit_clock(sink), 10, WEFT_CLOCK_KIND_WALL, 1000);
    return weft_event_sink_finish(sink, "words", error);
}

static WeftRating
rate_words(const WeftFileHead *head)
{
    return g_ascii_isdigit(head->text[0]) ? WEFT_RATING_POSSIBLE : WEFT_RATING_NO;
}

static WeftStore *
read_text(const char *text)
{
    static const WeftReader reader = {"words", .read = read_words, .rate = rate_words};
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autofree char *path = g_build_filename(folder, "a", NULL);
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)weft_source_free);

    weft_write_text(folder, "a", text);
    assert_null(weft_file_source_new(path, NULL, (const WeftReader *[]){&reader, NULL}, WEFT_RATING_CERTAIN));
    g_ptr_array_add(sources,
                    weft_file_source_new(path, NULL, (const WeftReader *[]){&reader, NULL}, WEFT_RATING_GENERIC));
    return weft_read_source(sources->pdata[0], (WeftReadOptions){0}, NULL);
}

WEFT_TEST(events_in_any_order_and_shape_become_a_store)
{
    g_autoptr(WeftStore) store = read_text("5 x 1 -2.5 0x1f 007 1e-3 12e45 18446744073709551615\n?\n3 y { 1 [ } 2\n"
                                           "5 x text @ 7\n?\n-1 z\n");
    g_autofree char *text = weft_dup_store_text(store);
    WeftTraceClock clock = weft_trace_clock_of_store(store);

    assert_string_equal(text, "-1 z \n"
                              "3 y a={b=1, c=[\"c\", \"[\"]}, e=2\n"
                              "5 x a=1, b=-2.5, c=0x1f, d=\"007\", e=0.001, f=\"12e45\", g=18446744073709551615\n"
                              "5 x a=\"text\", context.c=7\n"
                              "! a: lines 2, 5: not understood\n");
    assert_int_equal(clock.kind, WEFT_CLOCK_KIND_BOOT);
    assert_int_equal(clock.offsets_ns[WEFT_CLOCK_KIND_WALL], 990);
}

WEFT_TEST(endless_lines_and_endless_kinds_of_event_are_bounded)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *filling = g_strnfill(WEFT_LINE_MAX_LENGTH + 300000, 'x');

    g_string_append_printf(text, "1%s\r\n", filling);
    for (guint i = 0; i < 17000; i++)
        g_string_append_printf(text, "%u n%u 1.5 [\n%s", i, i, i < 6 ? "?\n" : "");

    g_autoptr(WeftStore) store = read_text(text->str);
    g_autofree char *events = weft_dup_store_text(store);

    assert_int_equal(weft_store_get_n_events(store), 17000);
    assert_non_null(strstr(events, "16999 other name=\"n16999\", fields=\"a=1.5 b=b,[\"\n"));
    assert_non_null(strstr(events, "a: line 1: longer than 16 MiB"));
    assert_non_null(strstr(events, "a: lines 1, 3, 5, 7, 9 and 2 more: not understood"));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_end_in_every_way),
        cmocka_unit_test(lines_are_whole_wherever_a_piece_ends),
        cmocka_unit_test(events_in_any_order_and_shape_become_a_store),
        cmocka_unit_test(endless_lines_and_endless_kinds_of_event_are_bounded),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
