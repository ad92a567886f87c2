#include "event.h"
#include "packets.h"
#include "reading.h"
#include "samples.h"

#include <unistd.h>

typedef struct {
    guint64 time;
    guint32 cpu;
} Moment;

static int
compare_moments(gconstpointer a, gconstpointer b)
{
    const Moment *left = a;
    const Moment *right = b;

    return left->time != right->time ? (left->time < right->time ? -1 : 1) : (int)left->cpu - (int)right->cpu;
}

/* Streams with ties, bursts and, if @leap is large, gaps of years. Returns their events in order. */
static GArray *
write_streams(const char *folder, guint n_cpus, guint n_packets, guint64 leap)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(n_cpus);
    GArray *moments = g_array_new(FALSE, FALSE, sizeof(Moment));

    weft_write_text(folder, "metadata", weft_packet_metadata);
    for (guint32 cpu = 0; cpu < n_cpus; cpu++) {
        g_autoptr(GByteArray) stream = g_byte_array_new();
        g_autofree char *name = g_strdup_printf("chan_%u", cpu);
        Moment moment = {1, cpu};

        for (guint32 packet = 0; packet < n_packets; packet++) {
            guint64 times[300];
            guint count = (guint)g_rand_int_range(random, 0, G_N_ELEMENTS(times));
            guint64 start = moment.time += leap * (guint64)g_rand_int_range(random, 0, 3);

            for (guint i = 0; i < count; i++) {
                times[i] = moment.time += (guint64)g_rand_int_range(random, 0, 3);
                g_array_append_val(moments, moment);
            }
            weft_append_packet(stream, (WeftPacketSketch){start, moment.time, packet, .cpu = cpu}, times, count);
        }
        weft_write_file(folder, name, stream->data, stream->len);
    }
    g_array_sort(moments, compare_moments);
    return moments;
}

static void
assert_merges(guint n_cpus, guint n_packets, guint64 leap)
{
    g_autoptr(WeftScratch) folder = weft_scratch_new();
    g_autoptr(GArray) moments = write_streams(folder, n_cpus, n_packets, leap);
    g_autoptr(WeftStore) store = weft_read_trace(folder);
    g_autoptr(WeftCursor) cursor = weft_cursor_new(store, 0);
    const Moment *moment = (const Moment *)moments->data;

    assert_int_equal(weft_store_get_n_events(store), moments->len);
    for (WeftEvent event; weft_cursor_next(cursor, &event); moment++) {
        WeftValue payload = weft_event_get_scope(&event, WEFT_SCOPE_PAYLOAD);
        WeftValue number = weft_value_get_child(&payload, 0);

        assert_int_equal(event.time_ns, moment->time);
        assert_int_equal(event.cpu, moment->cpu);
        assert_int_equal(weft_value_get_integer(&number), (guint32)moment->time);
    }
}

WEFT_TEST(streams_merge_by_time_and_then_by_cpu)
{
    assert_merges(1, 300, 100);
    assert_merges(3, 200, 0);
    assert_merges(5, 100, 1000);
    assert_merges(300, 2, 100);
    assert_merges(70, 8, G_GUINT64_CONSTANT(1) << 57);
}

static char *
dup_store_checksum(const WeftSource *source, guint n_threads)
{
    int fd = weft_scratch_open_file();
    g_autoptr(WeftBlockWriter) out = weft_block_writer_new(fd, "store");

    assert_true(weft_source_read(source, &(WeftReadOptions){.n_threads = n_threads}, out, NULL));

    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);

    close(fd);
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, g_mapped_file_get_contents(file),
                                         (gssize)g_mapped_file_get_length(file));
}

static void
assert_same_for_any_threads(const char *path)
{
    g_autoptr(GPtrArray) sources = weft_find_sources(path);
    g_autofree char *alone = dup_store_checksum(sources->pdata[0], 1);

    for (guint n_threads = 2; n_threads <= 8; n_threads += 3) {
        g_autofree char *together = dup_store_checksum(sources->pdata[0], n_threads);

        assert_string_equal(together, alone);
    }
}

WEFT_TEST(the_store_is_the_same_bytes_for_any_number_of_threads)
{
    g_autofree char *tour = weft_sample_dup_path("tour/tour/kernel");
    g_autoptr(WeftScratch) folder = weft_scratch_new();

    g_array_unref(write_streams(folder, 6, 300, 500));
    assert_same_for_any_threads(folder);
    assert_same_for_any_threads(tour);
}

WEFT_TEST(heavy_events_make_small_chunks)
{
    g_autoptr(WeftScratch) folder =
        weft_make_trace("trace { byte_order = le; }; event { name = e; fields := struct { string s; }; };", "");
    const gsize event_size = 1 << 20;
    g_autofree char *stream = g_strnfill(12 * event_size, 'x');

    for (gsize i = 1; i <= 12; i++)
        stream[i * event_size - 1] = '\0';
    stream[0] = '\1';
    weft_write_file(folder, "stream", stream, 12 * event_size);

    g_autoptr(WeftStore) store = weft_read_trace(folder);

    assert_int_equal(weft_store_get_n_events(store), 12);
    assert_int_equal(weft_store_get_n_chunks(store), 3);
}

WEFT_TEST(the_losses_of_real_sessions_are_exact)
{
    static const struct {
        const char *path;
        guint64 n_events, n_lost_events, n_lost_packets;
        guint n_gaps;
    } cases[] = {
        {"lossy/discard/kernel", 10776, 33579, 0, 5},     {"lossy/discard/ust", 5536, 14464, 0, 5},
        {"lossy/overwrite/kernel", 9699, 0, 30, 2},       {"lossy/overwrite/ust", 5060, 0, 36, 4},
        {"lossy/split-files/kernel", 10365, 11177, 0, 2}, {"lossy/split-files/ust", 3620, 0, 0, 0},
    };

    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = weft_sample_dup_path(cases[i].path);
        g_autoptr(WeftStore) store = weft_read_trace(path);
        g_autoptr(GArray) gaps = weft_dup_counted_losses(store);

        assert_int_equal(weft_store_get_n_events(store), cases[i].n_events);
        assert_int_equal(weft_sum_losses(store).n_events, cases[i].n_lost_events);
        assert_int_equal(weft_sum_losses(store).n_packets, cases[i].n_lost_packets);
        assert_int_equal(gaps->len, cases[i].n_gaps);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(streams_merge_by_time_and_then_by_cpu),
        cmocka_unit_test(the_store_is_the_same_bytes_for_any_number_of_threads),
        cmocka_unit_test(heavy_events_make_small_chunks),
        cmocka_unit_test(the_losses_of_real_sessions_are_exact),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
