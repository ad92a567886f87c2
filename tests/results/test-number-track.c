#include "fixture.h"
#include "history-writer.h"
#include "number-track.h"
#include "testing.h"

#include <math.h>

#define LENGTH 20000
#define N_PIXELS 97

static const WeftSchema no_types = {0};

static double
read_number(const WeftNumberSource *source, WeftInterval interval)
{
    WeftDatum datum = weft_history_get_datum(source->history, source->attribute, interval.value);

    return datum.kind == WEFT_DATUM_NULL ? NAN : (double)datum.integer;
}

static void
check_range(const WeftNumberTrack *track, const int *numbers, WeftRange range)
{
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(range, N_PIXELS);
    WeftExtremes extremes[N_PIXELS];
    double means[N_PIXELS];

    weft_number_track_measure(track, grid, means, extremes);
    for (guint x = 0; x < N_PIXELS; x++) {
        gint64 end_ns = MAX(grid->edges_ns[x + 1], grid->edges_ns[x] + 1);
        WeftExtremes expected = WEFT_NO_EXTREMES;
        double sum = 0;

        for (gint64 time_ns = grid->edges_ns[x]; time_ns < end_ns; time_ns++) {
            double number = time_ns >= 0 && time_ns < LENGTH ? numbers[time_ns] : 0;

            sum += number;
            expected = weft_extremes_unite(expected, (WeftExtremes){number, number});
        }
        assert_true(means[x] == sum / (double)(end_ns - grid->edges_ns[x]));
        assert_true(extremes[x].low == expected.low && extremes[x].high == expected.high);
    }
}

WEFT_TEST(means_and_extremes_of_pixels_equal_brute_force)
{
    g_auto(Fixture) fixture = fixture_make(&no_types);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree int *numbers = g_new(int, LENGTH);
    WeftHistoryWriter *writer = weft_results_writer_get_history(fixture.writer);
    WeftAttribute attribute = weft_history_writer_add_data(writer, WEFT_ATTRIBUTE_ROOT, "x");

    for (int i = 0; i < LENGTH; i++) {
        gboolean changes = i == 0 || g_rand_int(random) % (i / 2000 % 2 == 0 ? 2 : 300) == 0;

        numbers[i] = !changes ? numbers[i - 1] : i % 9 == 0 ? 0 : g_rand_int_range(random, -50, 1000);
        if (changes)
            weft_history_writer_put(writer, attribute, i,
                                    numbers[i] != 0 ? weft_datum_int(numbers[i]) : weft_datum_null());
    }
    weft_history_writer_close(writer, attribute, LENGTH);

    g_autoptr(WeftResults) results = weft_results_writer_finish(fixture.writer, NULL);
    WeftNumberSource source = {weft_results_get_history(results), attribute, read_number};
    g_autoptr(WeftNumberTrack) track = weft_number_track_new(&source);

    for (int i = 0; i < 100; i++) {
        gint64 start_ns = g_rand_int_range(random, -500, LENGTH + 100);

        check_range(track, numbers, (WeftRange){start_ns, start_ns + g_rand_int_range(random, 1, 2 << i % 15)});
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_and_extremes_of_pixels_equal_brute_force),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
