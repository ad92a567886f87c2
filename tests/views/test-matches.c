#include "catalog.h"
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
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pixel_is_marked_exactly_if_it_holds_a_match_at_any_zoom),
        cmocka_unit_test(steps_visit_every_match_once_and_the_same_way_back),
        cmocka_unit_test(hiding_leaves_the_rows_with_a_match_and_their_ancestors),
        cmocka_unit_test(matching_events_sort_by_a_column_and_then_by_time),
        cmocka_unit_test(the_filter_for_any_cell_of_an_event_holds_for_that_event),
        cmocka_unit_test(a_filter_must_fit_the_events_a_timeline_or_a_table),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
