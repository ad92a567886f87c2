#include "event.h"
#include "hand-trace.h"
#include "testing.h"

#define N_EVENTS 3000

static gint64
payload_of(const WeftEvent *event)
{
    WeftValue payload = weft_event_get_scope(event, WEFT_SCOPE_PAYLOAD);
    WeftValue first = weft_value_get_child(&payload, 0);

    return (gint64)weft_value_get_integer(&first);
}

WEFT_TEST(searches_and_counts_agree_with_a_plain_list)
{
    static const char *const names[] = {"0", "1", "2"};
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    gint64 times_ns[N_EVENTS];
    int kinds[N_EVENTS];

    for (int i = 0; i < N_EVENTS; i++) {
        times_ns[i] = (i > 0 ? times_ns[i - 1] : -500) + g_rand_int_range(rand, 0, 3);
        kinds[i] = i < 3 ? i : g_rand_int_range(rand, 0, 3);
        weft_hand_trace_add(trace, times_ns[i], i % 4 - 1, names[kinds[i]], "n=%d", i - 1000);
        if (g_rand_int_range(rand, 0, 100) == 0)
            weft_hand_trace_break_chunk(trace);
    }

    g_autoptr(WeftStore) store = weft_hand_trace_finish(trace);

    assert_true(weft_store_get_n_chunks(store) > 10);
    assert_int_equal(weft_store_get_range(store).start_ns, times_ns[0]);
    assert_int_equal(weft_store_get_range(store).end_ns, times_ns[N_EVENTS - 1] + 1);
    for (int round = 0; round < 500; round++) {
        WeftRange range = {g_rand_int_range(rand, -600, 2700), g_rand_int_range(rand, -600, 2700)};
        guint64 counts[3] = {0}, expected[3] = {0};
        int before = 0;

        for (int i = 0; i < N_EVENTS; i++) {
            before += times_ns[i] < range.start_ns;
            expected[kinds[i]] += weft_range_contains(range, times_ns[i]) ? 1 : 0;
        }
        weft_store_count_classes(store, range, counts);
        assert_memory_equal(counts, expected, sizeof counts);
        assert_int_equal(weft_store_count_before(store, range.start_ns), before);

        g_autoptr(WeftCursor) cursor = weft_cursor_new(store, (guint64)before);
        WeftEvent event;

        for (int i = before; i < MIN(before + 150, N_EVENTS); i++) {
            assert_true(weft_cursor_next(cursor, &event));
            assert_int_equal(event.time_ns, times_ns[i]);
            assert_int_equal(weft_store_get_time(store, (guint64)i), times_ns[i]);
            assert_int_equal(event.cpu, i % 4 - 1);
            assert_string_equal(event.class->name, names[kinds[i]]);
            assert_int_equal(payload_of(&event), i - 1000);
        }
        assert_int_equal(weft_cursor_next(cursor, &event), before + 150 < N_EVENTS);
    }
}

WEFT_TEST(a_longer_view_keeps_the_classes_and_chunks_of_a_shorter_one)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("hostname=box kernel_release='6.1 rt'");
    g_autoptr(WeftStore) empty = weft_hand_trace_view(trace);

    weft_hand_trace_add_loss(trace, (WeftLoss){{30, 40}, .n_events = 2});
    weft_hand_trace_add(trace, 10, 0, "first", "a=1");

    WeftStore *shorter = weft_hand_trace_view(trace);
    const WeftEventClass *first = weft_store_get_class(shorter, 0);

    weft_hand_trace_add_loss(trace, (WeftLoss){{15, 18}, .n_events = 1});
    weft_hand_trace_add_warning(trace, "odd");
    weft_hand_trace_add(trace, 20, 0, "second", NULL);

    g_autoptr(WeftStore) whole = weft_hand_trace_finish(trace);
    guint n_losses;

    assert_true(weft_range_is_empty(weft_store_get_range(empty)));
    assert_false(weft_store_is_complete(shorter));
    assert_int_equal(weft_store_get_n_events(shorter), 1);
    assert_null(weft_store_get_warnings(shorter)[0]);
    weft_store_unref(shorter);

    assert_true(weft_store_is_complete(whole));
    assert_ptr_equal(weft_store_get_class(whole, 0), first);
    assert_string_equal(first->name, "first");
    assert_string_equal(weft_store_get_class(whole, 1)->name, "second");
    assert_int_equal(weft_store_get_losses(whole, &n_losses)[0].n_events, 1);
    assert_int_equal(n_losses, 2);
    assert_string_equal(weft_store_get_warnings(whole)[0], "odd");
    assert_string_equal(weft_store_get_info(whole)->host_name, "box");
    assert_string_equal(weft_store_get_environment(whole, "kernel_release"), "6.1 rt");
    assert_null(weft_store_get_environment(whole, "domain"));
    assert_int_equal(g_strv_length((GStrv)weft_store_get_environment_keys(whole)), 2);
}

WEFT_TEST(a_chunk_ends_when_it_has_enough_events_or_enough_text)
{
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");
    g_autofree char *megabyte = g_strnfill(1 << 20, 'x');

    for (int i = 0; i < WEFT_CHUNK_MAX_EVENTS; i++)
        weft_hand_trace_add(trace, i, 0, "small", NULL);
    for (int i = 0; i < 5; i++)
        weft_hand_trace_add(trace, WEFT_CHUNK_MAX_EVENTS, 0, "large", "text=%s", megabyte);

    g_autoptr(WeftStore) store = weft_hand_trace_finish(trace);

    assert_int_equal(weft_store_get_n_chunks(store), 3);
    assert_int_equal(weft_store_get_chunk(store, 0)->n_events, WEFT_CHUNK_MAX_EVENTS);
    assert_int_equal(weft_store_get_chunk(store, 1)->n_events, 4);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_and_counts_agree_with_a_plain_list),
        cmocka_unit_test(a_longer_view_keeps_the_classes_and_chunks_of_a_shorter_one),
        cmocka_unit_test(a_chunk_ends_when_it_has_enough_events_or_enough_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
