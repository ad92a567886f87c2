#include "catalog.h"
#include "chart-filter.h"
#include "event-listing.h"
#include "event-text.h"

#include "navigation.h"
#include "row-list.h"
#include "sample-scene.h"
#include "stepping.h"
#include "testing.h"
#include "units.h"
#include "vocabulary.h"

static WeftFilter *
parse(const WeftScene *scene, const char *text)
{
    WeftFilter *filter = weft_filter_new(text, weft_experiment_get_range(scene->experiment), NULL, NULL);

    assert_non_null(filter);
    return filter;
}

static WeftSifting *
sift(const WeftScene *scene, const char *text)
{
    g_autoptr(WeftFilter) filter = parse(scene, text);
    g_autoptr(GPtrArray) timelines = weft_scene_dup_timelines(scene);

    return weft_sifting_new(filter, scene->experiment, timelines, &(WeftSearchWatch){0}, NULL);
}

static gboolean
is_long_call(const WeftRow *row, WeftInterval interval)
{
    return g_str_equal(weft_row_get_state(row, interval.value)->id, "syscall") &&
           weft_range_length(interval.range) > 3 * WEFT_NS_PER_US;
}

#define LONG_CALLS "state == syscall && dur > 3us"

/* Returns how many there are in @grid. */
static guint
mark_plainly(const WeftRow *row, const WeftPixelGrid *grid, guint8 *marks)
{
    WeftIntervalIter iter;
    guint count = 0;

    weft_interval_iter_init(&iter, row->history, row->attribute, weft_history_get_extent(row->history, row->attribute));
    for (WeftInterval interval; weft_interval_iter_next(&iter, &interval);) {
        if (!is_long_call(row, interval))
            continue;
        count += (guint)weft_range_overlaps(interval.range, grid->range);
        for (guint x = 0; x < grid->n_pixels; x++)
            marks[x] |= interval.range.start_ns < grid->edges_ns[x + 1] && interval.range.end_ns > grid->edges_ns[x];
    }
    return count;
}

WEFT_TEST(a_pixel_is_marked_exactly_if_it_holds_a_match_at_any_zoom)
{
    g_autoptr(WeftScene) scene = load_sample_scene("tour/tour");
    g_autoptr(WeftSifting) sifting = sift(scene, LONG_CALLS);
    const WeftTimeline *timeline = weft_scene_get_thread_view(scene)->timeline;
    const WeftMatches *matches = weft_sifting_find(sifting, timeline);
    WeftRange range = weft_experiment_get_range(scene->experiment);
    WeftMatchPlace centre = {range.start_ns + weft_range_length(range) / 2};

    assert_true(weft_matches_step(matches, 1, &centre));
    for (int zoom = 0; zoom < 8; zoom++) {
        g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(range, 200);
        guint count = 0;

        for (guint i = 0; i < timeline->rows->len; i++) {
            const WeftRow *row = weft_timeline_get_row(timeline, i);
            guint8 marks[200] = {0}, expected[200] = {0};
            guint in_row = row->history != NULL ? mark_plainly(row, grid, expected) : 0;

            weft_matches_mark_pixels(matches, i, grid, marks);
            assert_memory_equal(marks, expected, sizeof marks);
            assert_int_equal(weft_matches_overlap(matches, i, range), in_row > 0);
            count += in_row;
        }
        assert_true(count > 0);
        assert_true(zoom > 0 || count == weft_matches_get_count(matches));
        range = (WeftRange){centre.start_ns - weft_range_length(range) / 12,
                            centre.start_ns + weft_range_length(range) / 9};
    }
}

static void
assert_same_intervals(const WeftSifting *one, const WeftSifting *other, const WeftTimeline *timeline,
                      const WeftPixelGrid *grid)
{
    guint64 count = weft_sifting_count_intervals(one, timeline);

    assert_int_equal(weft_sifting_count_intervals(other, timeline), count);
    for (guint row = 0; row < timeline->rows->len && count > 0; row++) {
        g_autofree guint8 *marks = g_malloc0((gsize)2 * grid->n_pixels);

        weft_matches_mark_pixels(weft_sifting_find(one, timeline), row, grid, marks);
        weft_matches_mark_pixels(weft_sifting_find(other, timeline), row, grid, marks + grid->n_pixels);
        assert_memory_equal(marks, marks + grid->n_pixels, grid->n_pixels);
    }
}

/* A test of the start that always holds leaves nothing to be decided ahead, or remembered. */
WEFT_TEST(rows_and_states_that_are_decided_at_once_match_as_they_do_one_interval_at_a_time)
{
    static const char *const tests[] = {
        "dur > 5us",           "dur <= 1ms",      "dur in 2us..40us", "dur & 1 == 1",   "tid == 354",    "pid == 350",
        "comm == \"worker*\"", "comm == tour.sh", "cpu == 2",         "state == irq",   "state != user", "row == State",
        "syscall == read",     "softirq == 1",    "irq present",      "name == \"b*\"", "sort",
    };
    g_autoptr(WeftScene) scene = load_sample_scene("tour/tour");
    g_autoptr(GPtrArray) timelines = weft_scene_dup_timelines(scene);
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(weft_experiment_get_range(scene->experiment), 500);
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    guint n_fruitful = 0;

    for (guint i = 0; i < 2 * G_N_ELEMENTS(tests); i++) {
        g_autofree char *text =
            g_strdup_printf("%s(%s) %s (%s)", g_rand_int_range(random, 0, 3) == 0 ? "!" : "", tests[i / 2],
                            i % 2 == 0 ? "&&" : "||", tests[g_rand_int_range(random, 0, G_N_ELEMENTS(tests))]);
        g_autofree char *slow_text = g_strdup_printf("(%s) && start > 0 || start < 0", text);
        g_autoptr(WeftSifting) quick = sift(scene, text);
        g_autoptr(WeftSifting) slow = sift(scene, slow_text);

        for (guint k = 0; k < timelines->len; k++) {
            assert_same_intervals(quick, slow, timelines->pdata[k], grid);
            n_fruitful += weft_sifting_count_intervals(quick, timelines->pdata[k]) > 0;
        }
    }
    assert_true(n_fruitful > 2 * G_N_ELEMENTS(tests));
}

/* From 1 s to 1.5 s the three workers run for 386.007, 358.292 and 350.179 ms. */
WEFT_TEST(a_filter_about_threads_adds_their_sum_to_a_chart_and_one_about_events_does_nothing)
{
    g_autoptr(WeftScene) scene = load_sample_scene("tour/tour");
    const WeftChart *chart = weft_scene_find_view(scene, "cpu-usage")->chart;
    gint64 start_ns = weft_experiment_get_range(scene->experiment).start_ns + WEFT_NS_PER_S;
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new((WeftRange){start_ns, start_ns + 500 * WEFT_NS_PER_MS}, 1);
    g_autoptr(GArray) series = weft_chart_dup_series(chart, grid, NULL, 0);
    g_autoptr(WeftSifting) switches = sift(scene, "name == sched_switch");
    g_autoptr(WeftSifting) workers = sift(scene, "comm == \"worker-*\"");
    g_auto(WeftChartFilter) of_switches = weft_chart_filter_make(switches, TRUE);
    g_auto(WeftChartFilter) of_workers = weft_chart_filter_make(workers, TRUE);

    assert_false(weft_chart_filter_apply(&of_switches, chart, grid, weft_palette_get(FALSE), series));
    assert_true(weft_chart_filter_apply(&of_workers, chart, grid, weft_palette_get(FALSE), series));
    assert_int_equal(series->len, 2);
    assert_string_equal(g_array_index(series, WeftSeries, 1).name, "3 matching threads");
    assert_float_equal(g_array_index(series, WeftSeries, 1).values[0], (386.007 + 358.292 + 350.179) / 5, 0.01);
}

WEFT_TEST(steps_visit_every_match_once_and_the_same_way_back)
{
    g_autoptr(WeftScene) scene = load_sample_scene("tour/tour");

    for (const char *const *text = (const char *[]){"state == syscall && dur > 50us", "state == softirq && cpu == 1",
                                                    "name == sched_process_exec", NULL};
         *text != NULL; text++) {
        g_autoptr(WeftSifting) sifting = sift(scene, *text);
        g_autoptr(GArray) visited = g_array_new(FALSE, FALSE, sizeof(gint64));
        WeftViewModel model;

        weft_view_model_init(&model, weft_experiment_get_range(scene->experiment));
        while (weft_go_by_match(&model, scene, sifting, 1) == WEFT_STEPPED)
            g_array_append_val(visited, model.selection.start_ns);
        assert_true(visited->len > 10);
        assert_int_equal(visited->len,
                         model.subject.kind == WEFT_SUBJECT_EVENT
                             ? weft_event_subset_get_count(sifting->events)
                             : weft_sifting_count_intervals(sifting, scene->views[model.subject.view].timeline));
        for (guint i = visited->len; i-- > 0;) {
            assert_int_equal(weft_go_by_match(&model, scene, sifting, -1),
                             i + 1 == visited->len ? WEFT_STEPPED_ROUND : WEFT_STEPPED);
            assert_int_equal(model.selection.start_ns, g_array_index(visited, gint64, i));
        }
    }
}

/* The workload had `urgent` preempt `fast` in two of its jobs. */
WEFT_TEST(hiding_leaves_the_rows_with_a_match_and_their_ancestors)
{
    g_autoptr(WeftScene) scene = load_sample_scene("rt-periodic/rt-periodic");
    g_autoptr(WeftSifting) sifting = sift(scene, "comm == \"fast*\" && state == preempted && dur > 2ms");
    const WeftTimeline *timeline = weft_scene_get_thread_view(scene)->timeline;
    WeftRowCriteria criteria = {.matches = weft_sifting_find(sifting, timeline), .hides_unmatched = TRUE};
    g_autoptr(GByteArray) wanted = weft_rows_dup_wanted(timeline, &criteria);

    assert_int_equal(weft_sifting_count_intervals(sifting, timeline), 2);
    assert_null(sifting->events);
    for (guint row = weft_timeline_find_thread(timeline, find_thread_row(scene, "214")->thread); row != WEFT_NO_ROW;
         row = weft_timeline_get_row(timeline, row)->parent)
        assert_int_equal(wanted->data[row]--, 1);
    assert_null(memchr(wanted->data, 1, wanted->len));
}

static char *
dup_key(const WeftEventListing *listing, guint64 position, WeftEventsColumn column, gint64 *time_ns)
{
    g_autoptr(WeftEventList) list = weft_event_listing_open(listing, position);
    GString *key = g_string_new(NULL);
    WeftListedEvent listed;

    assert_true(weft_event_list_next(list, &listed));
    *time_ns = listed.time_ns;
    if (column == WEFT_EVENTS_FIELDS)
        weft_event_append_text(&listed.event, key, 200);
    else if (column == WEFT_EVENTS_CPU)
        g_string_append_printf(key, "%d", listed.event.cpu);
    else
        g_string_append(key, column == WEFT_EVENTS_NAME ? listed.event.class->name : listed.trace->name);
    return g_string_free(key, FALSE);
}

WEFT_TEST(matching_events_sort_by_a_column_and_then_by_time)
{
    static const WeftEventsColumn columns[] = {WEFT_EVENTS_TRACE, WEFT_EVENTS_CPU, WEFT_EVENTS_NAME,
                                               WEFT_EVENTS_FIELDS};
    g_autoptr(WeftScene) scene = load_sample_scene("tour/tour");
    g_autoptr(WeftSifting) sifting = sift(scene, "tid == 354");
    gint64 start_ns = weft_experiment_get_range(scene->experiment).start_ns;

    for (guint i = 0; i < G_N_ELEMENTS(columns); i++) {
        g_autoptr(WeftEventListing) listing = weft_event_listing_new(scene->experiment, sifting->events, FALSE);
        int direction = i % 2 == 0 ? 1 : -1;

        weft_event_listing_narrow(listing,
                                  (WeftRange){start_ns + 1000 * WEFT_NS_PER_MS, start_ns + 1100 * WEFT_NS_PER_MS});
        listing->order = weft_event_rows_sort(weft_event_listing_get_rows(listing), listing->first, listing->end,
                                              columns[i], direction < 0, NULL);
        assert_true(weft_event_listing_get_length(listing) > 100);
        for (guint64 position = 1; position < weft_event_listing_get_length(listing); position++) {
            gint64 earlier_ns, later_ns;
            g_autofree char *earlier = dup_key(listing, position - 1, columns[i], &earlier_ns);
            g_autofree char *later = dup_key(listing, position, columns[i], &later_ns);

            assert_true(g_str_equal(earlier, later) ? earlier_ns <= later_ns
                                                    : direction * strverscmp(earlier, later) < 0);
            assert_int_equal(weft_event_listing_locate(listing, weft_event_listing_get_event(listing, position)),
                             position);
        }
        assert_int_equal(weft_event_listing_locate(listing, 0), WEFT_NOT_LISTED);
    }
}

WEFT_TEST(the_filter_for_any_cell_of_an_event_holds_for_that_event)
{
    g_autoptr(WeftScene) scene = load_sample_scene("tour/tour/kernel");
    g_autoptr(GPtrArray) no_timelines = g_ptr_array_new();
    guint n_tests = 0;

    for (guint64 row = 0; row < weft_experiment_get_n_events(scene->experiment); row += 2503) {
        g_autoptr(WeftEventList) list = weft_event_list_new(scene->experiment, row);
        g_autoptr(GPtrArray) tests = g_ptr_array_new_null_terminated(1, g_free, TRUE);
        WeftListedEvent listed;

        assert_true(weft_event_list_next(list, &listed));
        for (WeftEventsColumn column = 0; column < WEFT_N_EVENTS_COLUMNS; column++)
            weft_listed_event_add_tests(&listed, scene->experiment, column, tests);
        n_tests += tests->len;

        g_autofree char *text = g_strjoinv(" && ", (char **)tests->pdata);
        g_autoptr(WeftFilter) filter = parse(scene, text);
        g_autoptr(WeftSifting) sifting =
            weft_sifting_new(filter, scene->experiment, no_timelines, &(WeftSearchWatch){0}, NULL);
        guint64 first = 0;

        assert_true(weft_event_subset_skip(sifting->events, 0, &first));
        assert_int_equal(first, listed.number);
    }
    assert_true(n_tests > 80);
}

WEFT_TEST(a_filter_must_fit_the_events_a_timeline_or_a_table)
{
    static const char *const cases[][2] = {
        {"prev_comm == a", NULL},
        {"state == irq && dur > 1us", NULL},
        {"running > 1ms && comm == a", NULL},
        {"tid == 1 && runing > 1ms", "runing"},
        {"prev_comm == a && dur > 1ms", "dur"},
    };
    g_autoptr(WeftScene) scene = load_sample_scene("tour/tour");
    g_autoptr(GPtrArray) timelines = weft_scene_dup_timelines(scene);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();

    g_ptr_array_add(tables,
                    (gpointer)weft_catalog_find_table(weft_experiment_get_catalog(scene->experiment), "threads"));

    g_autoptr(WeftVocabulary) vocabulary = weft_vocabulary_new(scene->experiment, timelines, tables);

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftFilter) filter = parse(scene, cases[i][0]);
        WeftFilterSpan place;

        assert_int_equal(weft_vocabulary_check(vocabulary, filter, &place, NULL), cases[i][1] == NULL);
        if (cases[i][1] != NULL) {
            assert_int_equal(place.start, strstr(cases[i][0], cases[i][1]) - cases[i][0]);
            assert_int_equal(place.end - place.start, strlen(cases[i][1]));
        }
    }

    g_autoptr(WeftFilter) early = parse(scene, "start < 1.5s");
    g_autofree char *doubt = weft_vocabulary_dup_doubt(vocabulary, early);

    assert_true(doubt != NULL && g_str_has_prefix(doubt, "“1.5s” is before the trace"));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pixel_is_marked_exactly_if_it_holds_a_match_at_any_zoom),
        cmocka_unit_test(rows_and_states_that_are_decided_at_once_match_as_they_do_one_interval_at_a_time),
        cmocka_unit_test(a_filter_about_threads_adds_their_sum_to_a_chart_and_one_about_events_does_nothing),
        cmocka_unit_test(steps_visit_every_match_once_and_the_same_way_back),
        cmocka_unit_test(hiding_leaves_the_rows_with_a_match_and_their_ancestors),
        cmocka_unit_test(matching_events_sort_by_a_column_and_then_by_time),
        cmocka_unit_test(the_filter_for_any_cell_of_an_event_holds_for_that_event),
        cmocka_unit_test(a_filter_must_fit_the_events_a_timeline_or_a_table),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
