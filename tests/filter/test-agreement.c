#include "bitmap-scan.h"
#include "random-filter.h"
#include "selecting.h"
#include "zoo.h"

static gboolean
is_same(const WeftListedEvent *a, const WeftListedEvent *b)
{
    return a->time_ns == b->time_ns && a->trace == b->trace && a->number == b->number &&
           a->event.group == b->event.group && a->event.row == b->event.row;
}

/* Returns how many match. */
static guint
check_filter(const WeftEventSchema *schema, const GArray *events, const Plain *plain)
{
    g_autofree char *text = plain_dup_text(plain);
    g_autoptr(WeftEventSubset) subset = select_events(schema, text);
    g_autoptr(WeftEventList) list =
        weft_event_list_new_for_rows((WeftEventRows){weft_event_schema_get_experiment(schema), subset}, 0);
    WeftListedEvent listed;
    guint count = 0;

    for (guint i = 0; i < events->len; i++) {
        const WeftListedEvent *event = &g_array_index(events, WeftListedEvent, i);

        if (!plain_accepts(plain, event))
            continue;
        if (!weft_event_list_next(list, &listed) || !is_same(&listed, event))
            fail_msg("%s: wrong at or before row %u", text, i);
        count++;
    }
    if (weft_event_list_next(list, &listed) || weft_event_subset_get_count(subset) != count)
        fail_msg("%s: matches too much", text);
    return count;
}

/* Takes @experiment. */
static void
check_random_filters(WeftExperiment *experiment, guint32 seed, guint n_filters)
{
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);
    g_autoptr(GArray) events = list_events((WeftEventRows){experiment});
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    guint n_telling = 0;

    for (guint i = 0; i < n_filters; i++) {
        g_autoptr(Plain) plain = random_filter_new(random, events, i % 5);

        weft_bitmap_allow_vectors(i % 3 != 0);

        guint count = check_filter(schema, events, plain);

        n_telling += count > 0 && count < events->len;
    }
    weft_bitmap_allow_vectors(TRUE);
    assert_true(n_telling > n_filters / 2);
    weft_experiment_unref(experiment);
}

WEFT_TEST(compiled_filters_equal_a_plain_evaluator_on_every_kind_of_field)
{
    for (guint32 seed = 1; seed <= 4; seed++)
        check_random_filters(zoo_new(seed, 1 + seed % 2, 4000), seed, 400);
}

WEFT_TEST(compiled_filters_equal_a_plain_evaluator_on_recorded_traces)
{
    check_random_filters(load_sample("tour/tour"), 1, 120);
    check_random_filters(load_sample("containers/containers"), 2, 200);
}

static void
check_row(WeftEventRows rows, const GArray *matches, guint row)
{
    const WeftListedEvent *wanted = &g_array_index(matches, WeftListedEvent, row);
    g_autoptr(WeftEventList) list = weft_event_list_new_for_rows(rows, row);
    WeftListedEvent listed;
    guint first = row;

    assert_true(weft_event_list_next(list, &listed) && is_same(&listed, wanted));
    assert_int_equal(weft_event_rows_find(rows, listed.trace_index, listed.number), row);
    while (first > 0 && g_array_index(matches, WeftListedEvent, first - 1).time_ns == wanted->time_ns)
        first--;
    assert_int_equal(weft_event_rows_count_before(rows, wanted->time_ns), first);
}

static void
check_pixels(WeftEventRows rows, const GArray *matches)
{
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(weft_experiment_get_range(rows.experiment), 50);

    for (guint x = 0; x < grid->n_pixels; x++) {
        WeftRange pixel = {grid->edges_ns[x], grid->edges_ns[x + 1]};
        guint count = 0;

        for (guint i = 0; i < matches->len; i++)
            count += weft_range_contains(pixel, g_array_index(matches, WeftListedEvent, i).time_ns) ? 1 : 0;
        assert_int_equal(weft_event_rows_count_before(rows, pixel.end_ns) -
                             weft_event_rows_count_before(rows, pixel.start_ns),
                         count);
    }
}

static void
check_seeking(const WeftEventSchema *schema, const Plain *plain, const GArray *events, guint from)
{
    g_autofree char *text = plain_dup_text(plain);
    g_autoptr(WeftFilter) filter = parse_for(schema, text);
    guint64 forward = from;
    guint64 backward = from;
    guint next = from;
    guint after_previous = from;

    while (next < events->len && !plain_accepts(plain, &g_array_index(events, WeftListedEvent, next)))
        next++;
    while (after_previous > 0 && !plain_accepts(plain, &g_array_index(events, WeftListedEvent, after_previous - 1)))
        after_previous--;
    assert_true(weft_event_filter_seek(filter, schema, WEFT_SEEK_FORWARD, &forward, NULL, NULL));
    assert_true(weft_event_filter_seek(filter, schema, WEFT_SEEK_BACKWARD, &backward, NULL, NULL));
    assert_int_equal(forward, next < events->len ? next : WEFT_NO_MATCH);
    assert_int_equal(backward, after_previous > 0 ? after_previous - 1 : WEFT_NO_MATCH);
}

WEFT_TEST(a_filtered_list_can_be_entered_counted_and_searched_anywhere)
{
    g_autoptr(WeftExperiment) experiment = zoo_new(9, 3, 3000);
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);
    g_autoptr(GArray) events = list_events((WeftEventRows){experiment});
    g_autoptr(GRand) random = g_rand_new_with_seed(9);

    for (guint i = 0; i < 60; i++) {
        g_autoptr(Plain) plain = random_filter_new(random, events, 2);
        g_autofree char *text = plain_dup_text(plain);
        g_autoptr(WeftEventSubset) subset = select_events(schema, text);
        WeftEventRows rows = {experiment, subset};
        g_autoptr(GArray) matches = list_events(rows);

        check_pixels(rows, matches);
        for (guint j = 0; j < 20 && matches->len > 0; j++)
            check_row(rows, matches, (guint)g_rand_int_range(random, 0, (gint32)matches->len));
        for (guint j = 0; j <= 4; j++)
            check_seeking(schema, plain, events, j * events->len / 4 - (j % 4 != 0 ? i : 0));
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compiled_filters_equal_a_plain_evaluator_on_every_kind_of_field),
        cmocka_unit_test(compiled_filters_equal_a_plain_evaluator_on_recorded_traces),
        cmocka_unit_test(a_filtered_list_can_be_entered_counted_and_searched_anywhere),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
