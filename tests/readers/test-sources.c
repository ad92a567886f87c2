#include "errors.h"
#include "packets.h"
#include "reading.h"
#include "samples.h"

#include <sys/stat.h>
#include <unistd.h>

/* One event, just after the packet's start. */
static void
write_stream(const char *folder, const char *name, WeftPacketSketch packet)
{
    g_autoptr(GByteArray) stream = g_byte_array_new();

    WEFT_APPEND_PACKET(stream, packet, packet.start + 1);
    weft_write_file(folder, name, stream->data, stream->len);
}

static WeftScratch *
make_trace(void)
{
    WeftScratch *folder = weft_scratch_new();

    weft_write_text(folder, "metadata", weft_packet_metadata);
    write_stream(folder, "chan_0", (WeftPacketSketch){10, 19});
    return folder;
}

WEFT_TEST(what_is_not_a_trace_is_named_with_the_reason)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autofree char *missing = g_build_filename(folder, "missing", NULL);
    g_autofree char *notes = g_build_filename(folder, "notes", NULL);

    weft_write_text(folder, "notes", "hello\n");
    weft_write_text(folder, "other/metadata", "Name: a Python package\n");
    weft_assert_trace_text(missing, "missing: No such file or directory");
    weft_assert_trace_text(notes, "notes: this file is not a trace, or part of one, in a format that Weft reads; a "
                                  "text log needs a pattern or a parser to be set");

    g_autofree char *text = weft_dup_trace_text(folder);

    assert_non_null(strstr(text, ": no trace is in or below this folder"));
}

WEFT_TEST(stray_files_and_loops_of_links_are_passed_over)
{
    g_autoptr(WeftScratch) folder = make_trace();
    g_autofree char *loop = g_build_filename(folder, "loop", NULL);

    weft_write_text(folder, "metadata.bak", weft_packet_metadata);
    weft_write_text(folder, "NOTES", "recorded on Tuesday\n");
    weft_write_text(folder, ".DS_Store", "\1\2\3");
    weft_write_text(folder, "program.o", "\177ELF\2\1\1");
    weft_write_text(folder, "index/chan_0.idx", "not an index");
    weft_write_text(folder, "chan_1", "");
    assert_int_equal(symlink(".", loop), 0);
    weft_assert_trace_text(folder, "11@0 e n=11\n");
}

WEFT_TEST(a_copied_or_foreign_stream_is_left_out_with_a_warning)
{
    g_autoptr(WeftScratch) folder = make_trace();

    write_stream(folder, "chan_0 (copy)", (WeftPacketSketch){10, 19});
    write_stream(folder, "chan_1", (WeftPacketSketch){10, 19, .cpu = 1, .uuid = 1});
    weft_assert_trace_text(folder, "11@0 e n=11\n! chan_1: not read, because its UUID is another trace's\n"
                                   "! chan_0 (copy): not read, because it is a copy of chan_0\n");
}

WEFT_TEST(a_file_of_a_trace_stands_for_the_trace)
{
    g_autoptr(WeftScratch) folder = make_trace();
    g_autofree char *stream = g_build_filename(folder, "chan_0", NULL);
    g_autoptr(GPtrArray) sources = weft_sources_find((const char *[]){stream, folder, NULL}, NULL);

    weft_assert_trace_text(stream, "11@0 e n=11\n");
    assert_int_equal(sources->len, 1);
}

WEFT_TEST(files_of_one_stream_join_in_order_of_time)
{
    g_autoptr(WeftScratch) folder = make_trace();

    write_stream(folder, "chan_0_a", (WeftPacketSketch){30, 39, 2, 7});
    write_stream(folder, "chan_0_b", (WeftPacketSketch){20, 29, 1, 4});

    g_autoptr(WeftStore) store = weft_read_trace(folder);

    weft_assert_trace_text(folder, "11@0 e n=11\n21@0 e n=21\n31@0 e n=31\n");
    assert_int_equal(weft_sum_losses(store).n_events, 7);
    assert_int_equal(weft_sum_losses(store).n_packets, 0);
}

WEFT_TEST(rotated_chunks_are_one_trace_but_overlapping_snapshots_are_not)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autofree char *fuller = g_strconcat(weft_packet_metadata, "event { name = f; id = 1; };", NULL);

    weft_write_text(folder, "a/metadata", fuller);
    write_stream(folder, "a/chan_0", (WeftPacketSketch){20, 29, 1});
    weft_write_text(folder, "b/metadata", weft_packet_metadata);
    write_stream(folder, "b/chan_0", (WeftPacketSketch){10, 19});
    weft_assert_trace_text(folder, "11@0 e n=11\n21@0 e n=21\n");
    write_stream(folder, "b/chan_0", (WeftPacketSketch){10, 25});

    g_autoptr(GPtrArray) sources = weft_find_sources(folder);

    assert_int_equal(sources->len, 2);
}

WEFT_TEST(a_session_is_its_kernel_and_user_space_traces_on_one_host)
{
    g_autofree char *path = weft_sample_dup_path("tour/tour");
    g_autoptr(GPtrArray) sources = weft_find_sources(path);

    assert_int_equal(sources->len, 2);

    const WeftSource *kernel = sources->pdata[0];
    const WeftSource *user = sources->pdata[1];

    assert_true(kernel->is_kernel && g_str_has_suffix(kernel->path, "/kernel"));
    assert_true(!user->is_kernel && g_str_has_suffix(user->path, "/64-bit"));
    assert_true(g_uuid_string_is_valid(kernel->host_id));
    assert_string_equal(kernel->host_id, user->host_id);
}

WEFT_TEST(babeltrace_takes_what_the_first_reader_declines)
{
    weft_assert_decodes("/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };\n"
                        "event { name = e; fields := struct { integer { size = (8); } x; }; };",
                        "07",
                        "0 e x=7\n! metadata:2:55: expected a value, but found \"(\"; read with babeltrace instead\n");
}

WEFT_TEST(babeltrace_keeps_the_events_before_damage)
{
    g_autoptr(WeftScratch) folder = weft_make_trace("/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };"
                                                    "stream { event.header := struct { integer { size = 8; } id; }; };"
                                                    "event { name = e; id = 0; };",
                                                    "00 00 09");
    g_autoptr(GPtrArray) sources = weft_find_sources(folder);
    g_autoptr(WeftStore) store = weft_read_source(sources->pdata[0], (WeftReadOptions){"babeltrace"}, NULL);

    assert_int_equal(weft_store_get_n_events(store), 2);
    assert_true(g_str_has_suffix(weft_store_get_warnings(store)[0], "the events before that are kept"));
}

WEFT_TEST(forcing_babeltrace_gives_the_same_store)
{
    static const char *const names[] = {"tour/tour", "lossy/discard", "lossy/overwrite", "lossy/rotation"};

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = weft_sample_dup_path(names[i]);
        g_autoptr(GPtrArray) sources = weft_find_sources(path);

        for (guint k = 0; k < sources->len; k++) {
            g_autoptr(WeftStore) own = weft_read_source(sources->pdata[k], (WeftReadOptions){"ctf"}, NULL);
            g_autoptr(WeftStore) second = weft_read_source(sources->pdata[k], (WeftReadOptions){"babeltrace"}, NULL);

            weft_assert_same_events(own, second);
            assert_string_equal(weft_store_get_info(own)->clock_id, weft_store_get_info(second)->clock_id);
            assert_int_equal(weft_store_get_info(own)->clock_offset_ns, weft_store_get_info(second)->clock_offset_ns);
            assert_string_equal(weft_store_get_environment(second, "tracer_major"), "2");
        }
    }
}

WEFT_TEST(an_unknown_reader_is_bad_usage)
{
    g_autoptr(WeftScratch) folder = make_trace();
    g_autoptr(GPtrArray) sources = weft_find_sources(folder);
    g_autoptr(GError) error = NULL;

    assert_null(weft_read_source(sources->pdata[0], (WeftReadOptions){"other"}, &error));
    assert_true(g_error_matches(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE));
}

WEFT_TEST(a_stream_whose_first_packets_are_gone_is_lost_until_it_starts)
{
    g_autoptr(WeftScratch) folder = make_trace();

    write_stream(folder, "chan_1", (WeftPacketSketch){15, 19, .cpu = 1});
    write_stream(folder, "chan_2", (WeftPacketSketch){17, 19, .sequence = 9, .cpu = 2});

    g_autoptr(WeftStore) store = weft_read_trace(folder);
    guint n_losses = 0;
    const WeftLoss *loss = weft_store_get_losses(store, &n_losses);

    assert_int_equal(n_losses, 1);
    assert_true(weft_range_equal(loss->range, (WeftRange){10, 17}));
    assert_int_equal(loss->cpu, 2);
    assert_int_equal(loss->n_events + loss->n_packets, 0);
}

WEFT_TEST(what_may_not_be_read_beside_a_trace_is_not_passed_over_in_silence)
{
    const uid_t nobody = 65534, user = geteuid();
    g_autoptr(WeftScratch) folder = make_trace();
    g_autofree char *kernel = g_build_filename(folder, "kernel", NULL);
    g_autofree char *metadata = g_build_filename(folder, "metadata", NULL);
    g_autofree char *other = g_build_filename(folder, "other", NULL);
    g_autofree char *other_metadata = g_build_filename(other, "metadata", NULL);

    weft_write_text(folder, "other/metadata", weft_packet_metadata);
    assert_false(mkdir(kernel, 0) || chmod(other_metadata, 0));
    assert_false(chmod(folder, 0755) || chmod(other, 0755) || chmod(metadata, 0644));
    assert_false(user == 0 && seteuid(nobody));

    g_autoptr(GPtrArray) sources = weft_sources_find((const char *[]){folder, folder, NULL}, NULL);

    assert_false(seteuid(user) || chmod(kernel, 0700));
    assert_int_equal(sources->len, 3);
    for (guint i = 0; i < sources->len; i++) {
        const GError *error = ((const WeftSource *)sources->pdata[i])->error;

        assert_int_equal(g_error_matches(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED), i > 0);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_not_a_trace_is_named_with_the_reason),
        cmocka_unit_test(stray_files_and_loops_of_links_are_passed_over),
        cmocka_unit_test(a_copied_or_foreign_stream_is_left_out_with_a_warning),
        cmocka_unit_test(a_file_of_a_trace_stands_for_the_trace),
        cmocka_unit_test(files_of_one_stream_join_in_order_of_time),
        cmocka_unit_test(rotated_chunks_are_one_trace_but_overlapping_snapshots_are_not),
        cmocka_unit_test(a_session_is_its_kernel_and_user_space_traces_on_one_host),
        cmocka_unit_test(babeltrace_takes_what_the_first_reader_declines),
        cmocka_unit_test(babeltrace_keeps_the_events_before_damage),
        cmocka_unit_test(forcing_babeltrace_gives_the_same_store),
        cmocka_unit_test(an_unknown_reader_is_bad_usage),
        cmocka_unit_test(a_stream_whose_first_packets_are_gone_is_lost_until_it_starts),
        cmocka_unit_test(what_may_not_be_read_beside_a_trace_is_not_passed_over_in_silence),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
