#include "fixture.h"
#include "histogram.h"
#include "scatter.h"
#include "segment-tables.h"
#include "segments-writer.h"
#include "testing.h"

#include <math.h>

#define ALL_TIME ((WeftRange){G_MININT64, G_MAXINT64})
#define EPOCH_NS G_GINT64_CONSTANT(1700000000000000000)
#define LENGTH_NS 1000000
#define N_COLUMNS 97
#define N_ROWS 60
#define N_ZERO_ROWS 16
#define SIZE ((WeftScatterSize){N_COLUMNS, N_ROWS, N_ZERO_ROWS})

static const WeftRange times = {EPOCH_NS, EPOCH_NS + LENGTH_NS};
static const WeftRange middle = {EPOCH_NS + LENGTH_NS / 3, EPOCH_NS + LENGTH_NS / 2};

/* Each is named by a letter. */
static void
add_part(WeftSegmentSet *set, const WeftRange *spans, const char *letters, guint count)
{
    static const WeftSchema no_types = {0};
    g_auto(Fixture) fixture = fixture_make(&no_types);

    for (guint i = 0; i < count; i++)
        weft_segments_writer_add(weft_results_writer_get_segments(fixture.writer), spans[i],
                                 weft_string_pool_add(weft_results_writer_get_strings(fixture.writer), &letters[i], 1));

    g_autoptr(WeftResults) results = weft_results_writer_finish(fixture.writer, NULL);

    weft_segment_set_add(set, results, "part");
}

/* In two parts, the first of several slices. Durations are below 2 to the @n_bits, and often 0. */
static WeftSegmentSet *
make_random(guint32 seed, int n_bits)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
    WeftSegmentSet *set = weft_segment_set_new();

    for (guint count = 40000; count >= 400; count /= 100) {
        g_autofree WeftRange *spans = g_new(WeftRange, count);
        g_autofree char *letters = g_malloc(count);

        for (guint i = 0; i < count; i++) {
            spans[i].start_ns = EPOCH_NS + g_rand_int_range(dice, 0, LENGTH_NS);
            spans[i].end_ns = spans[i].start_ns + (gint64)exp2(g_rand_double_range(dice, -1, n_bits));
            letters[i] = (char)('a' + pow(g_rand_double(dice), 2) * 12);
        }
        add_part(set, spans, letters, count);
    }
    return set;
}

static gboolean
touches(WeftRange span, WeftRange range)
{
    return weft_range_overlaps(span, range) || weft_range_contains(range, span.start_ns);
}

static int
compare_durations(gconstpointer a, gconstpointer b)
{
    return (*(const gint64 *)a > *(const gint64 *)b) - (*(const gint64 *)a < *(const gint64 *)b);
}

static GArray *
sort_durations(const WeftSegmentSet *set, WeftRange range)
{
    GArray *durations = g_array_new(FALSE, FALSE, sizeof(gint64));

    for (guint32 row = 0; row < set->n_rows; row++) {
        gint64 duration_ns = weft_range_length(weft_segment_set_get_span(set, row));

        if (touches(weft_segment_set_get_span(set, row), range))
            g_array_append_val(durations, duration_ns);
    }
    g_array_sort(durations, compare_durations);
    return durations;
}

static void
check_histogram(const WeftSegmentSet *set, WeftRange range)
{
    g_autoptr(WeftHistogram) histogram = weft_histogram_new(set, range);
    g_autoptr(GArray) durations = sort_durations(set, range);
    const gint64 *sorted = (const gint64 *)durations->data;
    guint at = 0, count = durations->len;

    for (const WeftBin *bin = histogram->bins; bin < histogram->bins + histogram->n_bins; bin++) {
        guint first = at;

        while (at < count && weft_range_contains(bin->durations, sorted[at]))
            at++;
        assert_int_equal(bin->heap.count, at - first);
        if (at > first)
            assert_int_equal(weft_range_length(weft_segment_set_get_span(set, bin->heap.longest)), sorted[at - 1]);
    }
    assert_int_equal(at, count);
    assert_int_equal(histogram->count, count);
    assert_int_equal(histogram->p50_ns, sorted[(count - 1) / 2]);
    assert_int_equal(histogram->p99_ns, sorted[count - 1 - count / 100]);
    assert_int_equal(histogram->max_ns, sorted[count - 1]);
}

WEFT_TEST(bins_and_percentiles_equal_those_of_a_sort)
{
    for (int n_bits = 1; n_bits <= 61; n_bits += 20) {
        g_autoptr(WeftSegmentSet) set = make_random((guint32)n_bits, n_bits);

        check_histogram(set, ALL_TIME);
        check_histogram(set, middle);
    }
}

WEFT_TEST(zeros_have_a_bin_of_their_own_and_later_gaps_are_kept)
{
    static const gint64 expected[][3] = {{0, 1, 2}, {1000, 1250, 2}, {1250, 1600, 0}, {1600, 2000, 1}};
    g_autoptr(WeftSegmentSet) set = weft_segment_set_new();

    add_part(set, (WeftRange[]){{5, 5}, {0, 1000}, {1, 1250}, {0, 1600}, {7, 7}}, "aaaaa", 5);

    g_autoptr(WeftHistogram) histogram = weft_histogram_new(set, ALL_TIME);
    g_autoptr(WeftHistogram) nothing = weft_histogram_new(set, (WeftRange){1600, 1700});
    g_autoptr(WeftTable) table = weft_histogram_tabulate(histogram, set);

    assert_int_equal(weft_table_get_n_rows(table), G_N_ELEMENTS(expected));
    for (guint cell = 0; cell < 3 * G_N_ELEMENTS(expected); cell++)
        assert_int_equal(weft_table_get_cell(table, cell / 3, cell % 3).integer, expected[cell / 3][cell % 3]);
    assert_int_equal(weft_table_get_lead(table, 1).range.end_ns, 1250);
    assert_int_equal(nothing->n_bins, 0);
}

WEFT_TEST(the_longest_possible_segment_is_plotted)
{
    g_autoptr(WeftSegmentSet) set = weft_segment_set_new();

    add_part(set, (WeftRange[]){{-WEFT_MAX_TIME_NS, WEFT_MAX_TIME_NS}, {0, 1}}, "ab", 2);
    check_histogram(set, ALL_TIME);

    g_autoptr(WeftScatter) scatter = weft_scatter_new(set, ALL_TIME, (WeftRange){0, 1}, SIZE);

    assert_int_equal(scatter->cells[weft_scatter_index(scatter, 0, 0)].count, 1);
    assert_int_equal(scatter->cells[weft_scatter_index(scatter, 0, N_ROWS - 1)].count, 1);
}

static guint
find_row_plainly(const WeftScatter *scatter, gint64 duration_ns)
{
    long double low = scatter->durations.start_ns, high = scatter->durations.end_ns;

    if (duration_ns == 0)
        return 0;
    return N_ZERO_ROWS + (guint)((N_ROWS - N_ZERO_ROWS) * logl(duration_ns / low) / logl(high / low));
}

static void
check_scatter(const WeftSegmentSet *set, WeftRange range)
{
    g_autoptr(WeftScatter) scatter = weft_scatter_new(set, range, range, SIZE);
    g_autofree WeftSegmentHeap *cells = g_new0(WeftSegmentHeap, (gsize)N_COLUMNS * N_ROWS);

    for (guint32 row = 0; row < set->n_rows; row++) {
        WeftRange span = weft_segment_set_get_span(set, row);

        if (!touches(span, range))
            continue;

        gint64 column = MAX(span.start_ns - range.start_ns, 0) * N_COLUMNS / weft_range_length(range);
        WeftSegmentHeap *cell = &cells[column * N_ROWS + find_row_plainly(scatter, weft_range_length(span))];

        if (cell->count++ == 0 || weft_range_length(span) > cell->longest_ns)
            *cell = (WeftSegmentHeap){cell->count, row, weft_range_length(span)};
    }
    assert_memory_equal(scatter->cells, cells, sizeof *cells * N_COLUMNS * N_ROWS);
    for (guint i = 0; i < N_COLUMNS * N_ROWS; i++) {
        const char *name = scatter->keys[scatter->cell_keys[i]].name;

        if (cells[i].count > 0 && name != NULL)
            assert_string_equal(name, weft_segment_place_get_name(weft_segment_set_find(set, cells[i].longest)));
    }
    assert_string_equal(scatter->keys[0].name, "a");
    assert_int_equal(scatter->n_other_names, 12 - WEFT_MAX_SCATTER_NAMES);
}

WEFT_TEST(every_segment_is_counted_in_its_pixel)
{
    g_autoptr(WeftSegmentSet) set = make_random(1, 20);

    check_scatter(set, times);
    check_scatter(set, middle);
}

WEFT_TEST(a_common_name_keeps_its_key_in_every_range)
{
    g_autoptr(WeftSegmentSet) set = weft_segment_set_new();

    add_part(set, (WeftRange[]){{0, 1}, {1, 2}, {2, 3}, {3, 4}}, "baac", 4);

    g_autoptr(WeftScatter) late = weft_scatter_new(set, (WeftRange){3, 4}, (WeftRange){3, 4}, SIZE);

    assert_int_equal(late->count, 1);
    assert_string_equal(late->keys[2].name, "c");
}

static guint
count_picked(const WeftSegmentSet *set, WeftSegmentPick pick)
{
    guint count = 0;

    for (guint32 row = 0; row < set->n_rows; row++) {
        WeftRange span = weft_segment_set_get_span(set, row);

        count += weft_range_contains(pick.starts, span.start_ns) &&
                 weft_range_contains(pick.durations, weft_range_length(span));
    }
    return count;
}

WEFT_TEST(a_pick_keeps_just_the_segments_of_its_bins_or_pixels)
{
    g_autoptr(WeftSegmentSet) set = make_random(2, 20);
    g_autoptr(WeftHistogram) histogram = weft_histogram_new(set, ALL_TIME);
    g_autoptr(WeftScatter) scatter = weft_scatter_new(set, ALL_TIME, times, SIZE);
    guint n_enclosed = 0;

    for (guint column = 10; column <= 30; column++) {
        for (guint row = 25; row <= 40; row++)
            n_enclosed += scatter->cells[weft_scatter_index(scatter, column, row)].count;
    }
    assert_int_equal(count_picked(set, weft_scatter_pick(scatter, 10, 30, 25, 40)), n_enclosed);
    assert_int_equal(count_picked(set, weft_scatter_pick(scatter, 0, N_COLUMNS - 1, 0, N_ROWS - 1)), set->n_rows);
    assert_int_equal(count_picked(set, weft_histogram_pick(histogram, 20, 21)),
                     histogram->bins[20].heap.count + histogram->bins[21].heap.count);
}

WEFT_TEST(a_list_sorts_by_durations_of_any_width)
{
    for (int n_bits = 1; n_bits <= 61; n_bits += 12) {
        g_autoptr(WeftSegmentSet) set = make_random((guint32)n_bits, n_bits);
        g_autoptr(WeftTable) list = weft_segment_set_list(set, ALL_TIME, (WeftTableColumn){"part"});
        g_autoptr(GArray) durations = sort_durations(set, ALL_TIME);

        weft_table_sort(list, 3, FALSE);
        for (guint row = 0; row < set->n_rows; row++)
            assert_int_equal(weft_table_get_cell(list, row, 3).integer, g_array_index(durations, gint64, row));
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bins_and_percentiles_equal_those_of_a_sort),
        cmocka_unit_test(zeros_have_a_bin_of_their_own_and_later_gaps_are_kept),
        cmocka_unit_test(the_longest_possible_segment_is_plotted),
        cmocka_unit_test(every_segment_is_counted_in_its_pixel),
        cmocka_unit_test(a_common_name_keeps_its_key_in_every_range),
        cmocka_unit_test(a_pick_keeps_just_the_segments_of_its_bins_or_pixels),
        cmocka_unit_test(a_list_sorts_by_durations_of_any_width),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
