#include "fixture.h"
#include "history-writer.h"
#include "random-data.h"
#include "testing.h"

#define N_ATTRIBUTES 3
#define N_WRITES 400000

static const WeftSchema no_types = {0};

static void
check_data(const WeftResults *results, const WeftDatum *all, guint count)
{
    const WeftHistory *history = weft_results_get_history(results);
    guint n_read = 0;

    for (WeftAttribute attribute = 1; attribute <= N_ATTRIBUTES; attribute++) {
        WeftIntervalIter iter;
        WeftInterval interval;

        weft_interval_iter_init(&iter, history, attribute, (WeftRange){0, count});
        for (; weft_interval_iter_next(&iter, &interval); n_read++) {
            WeftDatum datum = weft_history_get_datum(history, attribute, interval.value);

            assert_true(weft_datum_equal(datum, all[interval.range.start_ns]));
        }
    }
    assert_int_equal(n_read, count);
}

WEFT_TEST(every_datum_reads_back_to_the_bit_and_equal_neighbours_stay_apart)
{
    g_auto(Fixture) fixture = fixture_make(&no_types);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree WeftDatum *all = g_new(WeftDatum, N_WRITES);
    WeftHistoryWriter *writer = weft_results_writer_get_history(fixture.writer);

    for (guint i = 0; i < N_ATTRIBUTES; i++)
        weft_history_writer_add_data(writer, WEFT_ATTRIBUTE_ROOT, "x");
    for (guint i = 0; i < N_WRITES; i++) {
        all[i] = pick_datum(random);
        weft_history_writer_put(writer, 1 + i % N_ATTRIBUTES, i, pick_datum(random));
        weft_history_writer_put(writer, 1 + i % N_ATTRIBUTES, i, all[i]);
        if (i % 10000 == 0)
            assert_true(weft_results_writer_flush(fixture.writer, NULL));
    }

    g_autoptr(WeftResults) preview = weft_results_writer_preview(fixture.writer, N_WRITES, NULL);

    for (WeftAttribute attribute = 1; attribute <= N_ATTRIBUTES; attribute++)
        weft_history_writer_close(writer, attribute, N_WRITES);

    g_autoptr(WeftResults) results = weft_results_writer_finish(fixture.writer, NULL);

    check_data(preview, all, N_WRITES);
    check_data(results, all, N_WRITES);
}

WEFT_TEST(the_first_values_of_an_attribute_are_summed_as_states)
{
    g_auto(Fixture) fixture = fixture_make(&no_types);
    WeftHistoryWriter *writer = weft_results_writer_get_history(fixture.writer);
    WeftAttribute attribute = weft_history_writer_add_data(writer, WEFT_ATTRIBUTE_ROOT, "x");
    gint64 totals_ns[WEFT_MAX_STATES];

    for (gint64 i = 0; i < 2000; i++)
        weft_history_writer_put(writer, attribute, i, weft_datum_long(100 + i % 20));
    weft_history_writer_close(writer, attribute, 2000);

    g_autoptr(WeftResults) results = weft_results_writer_finish(fixture.writer, NULL);
    const WeftHistory *history = weft_results_get_history(results);

    weft_history_sum(history, attribute, (WeftRange){20, 2000}, totals_ns);
    for (guint slot = 1; slot < WEFT_STATE_OTHER; slot++) {
        assert_int_equal(totals_ns[slot], 99);
        assert_int_equal(weft_history_get_datum(history, attribute, slot).integer, 99 + slot);
    }
    assert_int_equal(totals_ns[WEFT_STATE_OTHER], 6 * 99);
}

WEFT_TEST(a_value_that_needs_a_box_has_one_state)
{
    g_auto(Fixture) fixture = fixture_make(&no_types);
    WeftHistoryWriter *writer = weft_results_writer_get_history(fixture.writer);
    WeftAttribute attribute = weft_history_writer_add_data(writer, WEFT_ATTRIBUTE_ROOT, "x");
    const WeftDatum values[] = {weft_datum_double(0.1), weft_datum_long(G_MININT64 / 2), weft_datum_double(0.2),
                                weft_datum_long(weft_datum_double(0.1).integer)};
    gint64 totals_ns[WEFT_MAX_STATES];

    for (gint64 i = 0; i < 400; i++)
        weft_history_writer_put(writer, attribute, i, values[i % 4]);
    weft_history_writer_close(writer, attribute, 400);

    g_autoptr(WeftResults) results = weft_results_writer_finish(fixture.writer, NULL);
    const WeftHistory *history = weft_results_get_history(results);

    weft_history_sum(history, attribute, (WeftRange){0, 400}, totals_ns);
    for (guint i = 0; i < G_N_ELEMENTS(values); i++) {
        assert_int_equal(totals_ns[i + 1], 100);
        assert_true(weft_datum_equal(weft_history_get_datum(history, attribute, i + 1), values[i]));
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_datum_reads_back_to_the_bit_and_equal_neighbours_stay_apart),
        cmocka_unit_test(the_first_values_of_an_attribute_are_summed_as_states),
        cmocka_unit_test(a_value_that_needs_a_box_has_one_state),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
