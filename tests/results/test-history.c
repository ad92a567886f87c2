#include "fixture.h"
#include "history-writer.h"
#include "interval-batch.h"
#include "sweep.h"
#include "testing.h"
#include "units.h"

#define N_STATES 5
#define N_ROWS 5

static const WeftState states[N_STATES] = {{"none"}, {"a"}, {"b"}, {"c"}, {"d"}};
static const WeftAttributeType holder_type = {WEFT_VALUE_STATE, WEFT_SUMMARY_HOLDER, states, N_STATES};
static const WeftSchema schema = {&holder_type, 1};

/* Rows from very dense to nearly empty, over several slices, beside plain arrays of the same intervals. */
typedef struct {
    WeftResults *results;
    WeftResults *preview;
    GArray *rows[N_ROWS];
    WeftRange range;
    gint64 preview_end_ns;
} Generated;

static void
change_row(Generated *self, WeftHistoryWriter *history, guint row, gint64 now_ns, GRand *random)
{
    GArray *intervals = self->rows[row];
    WeftInterval *last = intervals->len > 0 ? &g_array_index(intervals, WeftInterval, intervals->len - 1) : NULL;
    WeftInterval next = {{now_ns, now_ns}, 0};

    do {
        next.value = weft_state_value(g_rand_int(random) % N_STATES, g_rand_int(random) % 3 * (guint64)row * 5000);
    } while (last != NULL && next.value == last->value);
    if (last != NULL)
        last->range.end_ns = now_ns;
    g_array_append_val(intervals, next);
    weft_history_writer_set(history, row + 1, now_ns, next.value);
}

static int
generate(void **state)
{
    static const guint one_in[N_ROWS] = {1, 10, 1000, 20000, 200000};
    Generated *self = g_new0(Generated, 1);
    g_auto(Fixture) fixture = fixture_make(&schema);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    WeftHistoryWriter *history = weft_results_writer_get_history(fixture.writer);
    gint64 now_ns = self->range.start_ns = -3 * WEFT_NS_PER_S;

    for (guint row = 0; row < N_ROWS; row++) {
        self->rows[row] = g_array_new(FALSE, FALSE, sizeof(WeftInterval));
        weft_history_writer_add(history, WEFT_ATTRIBUTE_ROOT, "row", 0);
    }
    for (guint step = 0; step < 1000000; step++) {
        for (guint row = 0; row < N_ROWS; row++) {
            if (g_rand_int(random) % one_in[row] == 0)
                change_row(self, history, row, now_ns, random);
        }
        now_ns += g_rand_int(random) % 100000 == 0 ? 2 * WEFT_NS_PER_S : 1 + g_rand_int(random) % 2000;
        assert_true(weft_results_writer_flush(fixture.writer, NULL));
        if (step == 600000)
            self->preview = weft_results_writer_preview(fixture.writer, self->preview_end_ns = now_ns, NULL);
    }
    for (guint row = 0; row < N_ROWS; row++) {
        g_array_index(self->rows[row], WeftInterval, self->rows[row]->len - 1).range.end_ns = now_ns;
        weft_history_writer_close(history, row + 1, now_ns);
    }
    self->range.end_ns = now_ns;
    weft_results_unref(weft_results_writer_finish(fixture.writer, NULL));

    g_autoptr(WeftBlockFile) file = weft_block_file_open(fixture.fd, NULL);

    self->results = weft_results_new(file, &schema, NULL);
    *state = self;
    return 0;
}

static int
free_generated(void **state)
{
    Generated *self = *state;

    for (guint row = 0; row < N_ROWS; row++)
        g_array_unref(self->rows[row]);
    weft_results_unref(self->results);
    weft_results_unref(self->preview);
    g_free(self);
    return 0;
}

/* Around a random interval, so that it is as likely to be dense as empty, and of any size. */
static WeftRange
pick_range(const Generated *self, GRand *random)
{
    gint64 middle_ns =
        g_array_index(self->rows[1], WeftInterval, g_rand_int(random) % self->rows[1]->len).range.start_ns;
    double reach_ns = (double)(G_GINT64_CONSTANT(1) << g_rand_int_range(random, 1, 37));

    return (WeftRange){middle_ns - (gint64)(reach_ns * g_rand_double(random)),
                       middle_ns + (gint64)(reach_ns * g_rand_double(random)) + 1};
}

/* Gives the most that one interval with a detail holds. @next skips intervals that ended before an earlier range. */
static gint64
sum_slowly(const GArray *intervals, guint *next, WeftRange range, gint64 totals_ns[WEFT_MAX_STATES])
{
    const WeftInterval *all = (const WeftInterval *)intervals->data;
    gint64 longest_ns = 0;

    memset(totals_ns, 0, WEFT_MAX_STATES * sizeof *totals_ns);
    while (*next < intervals->len && all[*next].range.end_ns <= range.start_ns)
        ++*next;
    for (guint i = *next; i < intervals->len && all[i].range.start_ns < range.end_ns; i++) {
        gint64 held_ns = weft_range_length(weft_range_intersect(all[i].range, range));

        totals_ns[weft_state_of(all[i].value)] += held_ns;
        if (weft_detail_of(all[i].value) != 0)
            longest_ns = MAX(longest_ns, held_ns);
    }
    return longest_ns;
}

static void
every_interval_comes_back(void **state)
{
    const Generated *self = *state;

    for (guint row = 0; row < N_ROWS; row++) {
        WeftIntervalIter iter;
        WeftInterval interval;
        guint count = 0;

        weft_interval_iter_init(&iter, weft_results_get_history(self->results), row + 1, self->range);
        for (; weft_interval_iter_next(&iter, &interval); count++)
            assert_true(memcmp(&interval, &g_array_index(self->rows[row], WeftInterval, count), sizeof interval) == 0);
        assert_int_equal(count, self->rows[row]->len);
    }
}

static void
batches_hold_the_intervals_of_the_wanted_states(void **state)
{
    const Generated *self = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    WeftInterval batch[100], interval;

    for (guint i = 0; i < 100; i++) {
        guint wanted = g_rand_int(random), room = i % 2 == 0 ? 1 + i % 3 : i;
        WeftIntervalIter iter;

        weft_interval_iter_init(&iter, weft_results_get_history(self->results), i % N_ROWS + 1,
                                pick_range(self, random));

        WeftIntervalIter batches = iter;
        guint count = 0, place = 0;

        while (weft_interval_iter_next(&iter, &interval)) {
            if ((wanted >> weft_state_of(interval.value) & 1) == 0)
                continue;
            if (place == count) {
                count = weft_interval_iter_read(&batches, wanted, batch, room);
                place = 0;
            }
            assert_true(place < count && memcmp(&interval, &batch[place++], sizeof interval) == 0);
        }
        assert_int_equal(place, count);
        assert_int_equal(weft_interval_iter_read(&batches, wanted, batch, room), 0);
    }
}

static void
sums_equal_brute_force_also_in_a_preview(void **state)
{
    const Generated *self = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (guint i = 0; i < 500; i++) {
        gboolean is_preview = i % 2 == 0;
        WeftRange range = pick_range(self, random);
        guint row = i % N_ROWS;
        gint64 quick_ns[WEFT_MAX_STATES], slow_ns[WEFT_MAX_STATES];

        weft_history_sum(weft_results_get_history(is_preview ? self->preview : self->results), row + 1, range,
                         quick_ns);
        if (is_preview)
            range.end_ns = MIN(range.end_ns, self->preview_end_ns);
        sum_slowly(self->rows[row], &(guint){0}, range, slow_ns);
        assert_memory_equal(quick_ns, slow_ns, sizeof slow_ns);
    }
}

static void
check_sweep(const WeftHistory *history, guint row, const GArray *intervals, const WeftPixelGrid *grid)
{
    g_autoptr(WeftSweep) sweep = weft_sweep_new(history, row + 1, grid);
    const WeftCell *cell = weft_sweep_next(sweep);
    guint next = 0;

    for (guint x = 0; x < grid->n_pixels; x++) {
        WeftRange pixel = {grid->edges_ns[x], MAX(grid->edges_ns[x + 1], grid->edges_ns[x] + 1)};
        gint64 quick_ns[WEFT_MAX_STATES] = {0}, slow_ns[WEFT_MAX_STATES];
        gint64 longest_ns = sum_slowly(intervals, &next, pixel, slow_ns);

        if (cell != NULL && x >= cell->x + cell->width)
            cell = weft_sweep_next(sweep);
        if (cell != NULL && x >= cell->x && cell->is_mixed) {
            memcpy(quick_ns, cell->totals_ns, sizeof quick_ns);
            assert_int_equal(weft_range_length(weft_range_intersect(cell->interval.range, pixel)), longest_ns);
        } else if (cell != NULL && x >= cell->x) {
            quick_ns[weft_state_of(cell->interval.value)] = weft_range_length(pixel);
        }
        assert_memory_equal(quick_ns, slow_ns, sizeof slow_ns);
    }
}

static void
pixel_shares_and_holders_equal_brute_force_at_every_zoom(void **state)
{
    const Generated *self = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (guint i = 0; i < 300; i++) {
        g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(pick_range(self, random), 1 + g_rand_int(random) % 2000);

        check_sweep(weft_results_get_history(self->results), i % N_ROWS, self->rows[i % N_ROWS], grid);
    }
}

static void
pixel_edges_move_by_a_quarter_of_a_pixel_at_most(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (guint i = 0; i < 200; i++) {
        WeftRange range = pick_range(*state, random);
        g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(range, 1000);
        gint64 length_ns = weft_range_length(range);

        for (guint x = 0; x <= 1000; x++)
            assert_true(ABS(grid->edges_ns[x] - (range.start_ns + length_ns * x / 1000)) <= length_ns / 4000);
    }
}

WEFT_TEST(the_open_interval_can_be_split_in_the_past_or_changed_whole)
{
    static const WeftInterval expected[] = {{{0, 15}, 1}, {{15, 30}, 3}};
    g_auto(Fixture) fixture = fixture_make(&schema);
    WeftHistoryWriter *writer = weft_results_writer_get_history(fixture.writer);
    WeftAttribute folder = weft_history_writer_add_folder(writer, WEFT_ATTRIBUTE_ROOT, "cpus");
    WeftAttribute attribute = weft_history_writer_add(writer, folder, "0", 0);
    g_autoptr(GString) text = g_string_new("> ");
    WeftInterval interval;

    weft_history_writer_set(writer, attribute, 0, 1);
    weft_history_writer_set(writer, attribute, 10, 2);
    weft_history_writer_set(writer, attribute, 5, 1); /* undoes the change at 10 */
    weft_history_writer_set(writer, attribute, 15, 3);
    weft_history_writer_set(writer, attribute, 30, 4);
    weft_history_writer_close(writer, attribute, 30);

    g_autoptr(WeftResults) results = weft_results_writer_finish(fixture.writer, NULL);
    const WeftHistory *history = weft_results_get_history(results);

    for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
        assert_true(weft_history_get_at(history, attribute, expected[i].range.start_ns, &interval));
        assert_memory_equal(&interval, &expected[i], sizeof interval);
    }
    assert_false(weft_history_get_at(history, attribute, 30, &interval));
    assert_false(weft_history_get_at(history, folder, 0, &interval));
    weft_history_append_path(history, attribute, text);
    assert_string_equal(text->str, "> cpus/0");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_interval_comes_back),
        cmocka_unit_test(batches_hold_the_intervals_of_the_wanted_states),
        cmocka_unit_test(sums_equal_brute_force_also_in_a_preview),
        cmocka_unit_test(pixel_shares_and_holders_equal_brute_force_at_every_zoom),
        cmocka_unit_test(pixel_edges_move_by_a_quarter_of_a_pixel_at_most),
        cmocka_unit_test(the_open_interval_can_be_split_in_the_past_or_changed_whole),
    };

    return cmocka_run_group_tests(tests, generate, free_generated);
}
