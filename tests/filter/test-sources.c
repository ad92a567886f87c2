#include "../results/fixture.h"
#include "bitmap-scan.h"
#include "events/recorder.h"
#include "filter-check.h"
#include "filter-completion.h"
#include "filter-scanner.h"
#include "filters/segment-source.h"
#include "segments-writer.h"
#include "selecting.h"
#include "zoo.h"

WEFT_TEST(names_may_leave_out_the_payload_arrays_and_options)
{
    static const char *const pairs[][2] = {
        {"s > 3", "fields.s > 3"},
        {"pairs.key == otter", "pairs[0].key == otter || pairs[1].key == otter"},
        {"pairs[*].n == 1", "pairs.n == 1"},
        {"either == yak", "either.words == yak"},
        {"either[1] == yak", "either.words[1] == yak"},
        {"colour == RED", "colour in -3..1"},
        {"rights == RUN", "rights & 12"},
        {"flag == true", "flag != 0"},
        {"context.s matches ^-", "context.s < 0"},
        {"'Event type' == wren* CPU == 1", "name contains wren && cpu == 1 && trace == zoo"},
    };
    g_autoptr(WeftExperiment) experiment = zoo_new(3, 1, 6000);
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);

    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        assert_in_range(count_events(schema, pairs[i][0]), 1, 5999);
        assert_int_equal(count_events(schema, pairs[i][0]), count_events(schema, pairs[i][1]));
    }
}

WEFT_TEST(checking_names_what_no_event_has)
{
    static const char *const cases[][2] = {
        {"pairs.kye == a", "did you mean “pairs.key”"},
        {"key present", "did you mean “fields.pairs.key”"},
        {"tid == 1", "nothing here is called “tid”"},
        {"colour == GRAY", "did you mean “GREY”"},
        {"real > 2mss", "“2mss” is not a number"},
        {"time > noon", "not a time"},
        {"word & 1", "no bits"},
    };
    g_autoptr(WeftExperiment) experiment = zoo_new(3, 1, 2000);
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);
    g_autoptr(WeftFilter) good = parse_for(schema, "colour == R* u == yak time > +1us name == wern_1 unheard");
    g_autofree char *doubt = weft_filter_dup_doubt(good, weft_event_schema_get_whole(schema));

    assert_true(weft_filter_check(good, weft_event_schema_get_whole(schema), NULL, NULL));
    assert_string_equal(doubt, "name is never “wern_1” here; did you mean “wren_1”?");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftFilter) filter = parse_for(schema, cases[i][0]);
        g_autoptr(GError) error = NULL;

        assert_false(weft_filter_check(filter, weft_event_schema_get_whole(schema), NULL, &error));
        if (strstr(error->message, cases[i][1]) == NULL)
            fail_msg("%s: %s", cases[i][0], error->message);
    }
}

WEFT_TEST(completion_offers_what_may_come_at_the_cursor)
{
    /* Before the cursor, after it, and all with the first choice put in. */
    static const char *const cases[][3] = {
        {"cpu == 1 && !prev_t", "", "cpu == 1 && !prev_tid"},
        {"next_c", "xx == 1", "next_comm == 1"},
        {"context.vt", "", "context.vtid"},
        {"name ", "", "name =="},
        {"name ma", "", "name matches"},
        {"name == switch", " && a", "name == \"sched_switch\" && a"},
        {"name in (a, \"sched_wakin", "", "name in (a, \"sched_waking\""},
        {"comm==gz", "", "comm==\"gzip\""},
        {"tid in (1, 2) ", "", "tid in (1, 2) &&"},
    };
    g_autoptr(WeftExperiment) experiment = load_sample("tour/tour");
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = g_string_append(g_string_new(cases[i][0]), cases[i][1]);
        WeftFilterSpan span;
        g_auto(GStrv) choices =
            weft_filter_complete(text->str, strlen(cases[i][0]), weft_event_schema_get_whole(schema), &span);

        assert_non_null(choices[0]);
        g_string_erase(text, (gssize)span.start, (gssize)(span.end - span.start));
        assert_string_equal(g_string_insert(text, (gssize)span.start, choices[0])->str, cases[i][2]);
    }
}

static guint64
read_context(const WeftEvent *event, const char *name)
{
    const WeftField *field = weft_event_class_find_field(event->class, WEFT_SCOPE_CONTEXT, name);

    return weft_value_get_integer(&(WeftValue){field, event->chunk, event->group, event->row});
}

/* Returns for how many events of @trace the scheduler knows it. */
static guint
compare_with_context(const WeftExperiment *experiment, const WeftTrace *trace, WeftRecorderFact fact, const char *name)
{
    g_autoptr(GArray) kernels = weft_kernel_results_list(experiment);
    g_autofree gboolean *is_switch = g_new(gboolean, weft_store_get_n_classes(trace->store));
    g_autofree guint32 *values = g_new(guint32, WEFT_CHUNK_MAX_EVENTS);
    WeftRecorderSource source = {weft_kernel_results_find(kernels, trace->host), NULL, trace->shift_ns, is_switch};
    g_autoptr(WeftCursor) cursor = weft_cursor_new(trace->store, 0);
    guint n_known = 0;
    WeftEvent event;

    for (guint i = 0; i < weft_store_get_n_classes(trace->store); i++)
        is_switch[i] = g_str_equal(weft_store_get_class(trace->store, i)->name, "sched_switch");
    for (guint64 number = 0; weft_cursor_next(cursor, &event); number++) {
        guint64 position = number - event.chunk->first_event;

        if (position == 0)
            weft_recorder_fill(&source, event.chunk, fact, values);
        if (values[position] != WEFT_RECORDER_UNKNOWN) {
            assert_int_equal(GUINT32_FROM_LE(values[position]), read_context(&event, name));
            n_known++;
        }
    }
    return n_known;
}

WEFT_TEST(the_scheduler_names_the_same_recorder_as_contexts_do)
{
    g_autoptr(WeftExperiment) experiment = load_sample("tour/tour");
    const WeftTrace *user = weft_experiment_get_trace(experiment, 1);

    assert_int_equal(compare_with_context(experiment, user, WEFT_RECORDER_TID, "vtid"),
                     weft_store_get_n_events(user->store));
    assert_int_equal(compare_with_context(experiment, user, WEFT_RECORDER_PID, "vpid"),
                     weft_store_get_n_events(user->store));

    g_autoptr(WeftExperiment) containers = load_sample("containers/containers");
    const WeftTrace *kernel = weft_experiment_get_trace(containers, 0);

    assert_true(compare_with_context(containers, kernel, WEFT_RECORDER_TID, "tid") >
                weft_store_get_n_events(kernel->store) * 99 / 100);
}

WEFT_TEST(a_switch_is_recorded_by_the_thread_that_leaves)
{
    g_autoptr(WeftExperiment) experiment = load_sample("tour/tour");
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);

    assert_int_equal(count_events(schema, "name == sched_switch && tid in (0, 338)"),
                     count_events(schema, "prev_tid in (0, 338)"));
    assert_int_equal(count_events(schema, "name == sched_switch && comm in (gzip, swapper/2)"),
                     count_events(schema, "prev_comm in (gzip, swapper/2)"));
    assert_int_equal(count_events(schema, "name == sched_waking && tid == 338 && fields.tid == 338"), 0);
}

WEFT_TEST(a_namespace_is_not_taken_for_nanoseconds)
{
    g_autoptr(WeftExperiment) experiment = load_sample("containers/containers");
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);

    assert_true(count_events(schema, "trace == ust* && context.pid_ns present") > 0);
    assert_int_equal(count_events(schema, "trace == ust* && context.pid present"), 0);
}

WEFT_TEST(selecting_can_be_cancelled)
{
    g_autoptr(WeftExperiment) experiment = zoo_new(1, 2, 100);
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);
    g_autoptr(WeftFilter) filter = parse_for(schema, "otter");
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;

    g_cancellable_cancel(cancellable);
    assert_null(weft_event_filter_select(filter, schema, NULL, cancellable, &error));
    assert_true(g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}

static WeftResults *
write_segments(WeftResultsWriter *results, guint count)
{
    WeftSegmentsWriter *writer = weft_results_writer_get_segments(results);
    guint32 word = weft_string_pool_add(weft_results_writer_get_strings(results), "read", 4);

    for (guint row = 0; row < count; row++) {
        WeftDatum data[] = {weft_datum_null(), weft_datum_long(-2), weft_datum_double(-0.5), weft_datum_string(word),
                            weft_datum_int(7)};

        weft_segments_writer_add(writer, (WeftRange){row, row + row % 10}, row % 3 == 0 ? word : 0);
        weft_segments_writer_set(writer, weft_segments_writer_add_field(writer, "ret"), data[row % 5]);
    }
    return weft_results_writer_finish(results, NULL);
}

WEFT_TEST(segments_are_scanned_whatever_their_fields_hold)
{
    static const WeftSchema no_types = {0};
    g_auto(Fixture) fixture = fixture_make(&no_types);
    g_autoptr(WeftResults) results = write_segments(fixture.writer, 70000);
    const WeftSegments *segments = weft_results_get_segments(results);
    g_autoptr(WeftSegmentSet) set = weft_segment_set_new();

    weft_segment_set_add(set, results, "");

    g_autoptr(WeftSegmentSource) source = weft_segment_source_new(set, 0, NULL);
    g_autoptr(WeftFilter) filter = weft_filter_new(
        "ret < 0 && dur > 1 || ret == re* && name == read || !ret present && end > +1us", (WeftRange){0}, NULL, NULL);
    g_autoptr(WeftFilterPlan) plan = weft_filter_plan_new(filter, weft_segment_source_get_schema(source));
    g_autoptr(WeftFilterScanner) scanner = weft_filter_scanner_new(filter);
    guint row = 0;

    for (guint i = 0; i < weft_segments_get_n_slices(segments); i++) {
        const WeftSegmentSlice *slice = weft_segments_get_slice(segments, i);
        g_autofree guint64 *bits = g_new(guint64, weft_bitmap_n_words(slice->n_rows));

        assert_true(weft_filter_scanner_scan(scanner, plan, weft_segment_source_load(source, slice), bits, NULL));
        for (guint j = 0; j < slice->n_rows; j++, row++) {
            gboolean by_kind[] = {row + row % 10 > 1000, row % 10 > 1, TRUE, row % 3 == 0, FALSE};

            assert_int_equal(weft_bitmap_get(bits, j), by_kind[row % 5]);
        }
    }
    assert_int_equal(row, 70000);
}

WEFT_TEST(a_foreign_operator_or_a_time_without_its_plus_is_doubted)
{
    static const char *const cases[][2] = {
        {"cpu == 0 OR cpu == 1", "“OR” is no operator, so it is searched for; did you mean “||”?"},
        {"name ~ \"sched*\"", "“~” is no operator, so it is searched for; did you mean “==”?"},
        {"time > 1.5s", "“1.5s” is before the trace; a time after its start has a plus, as in +1.5s"},
        {"\"OR\" time > +1.5s time > 0 cpu < 1.5s OR", ""},
    };
    g_autoptr(WeftExperiment) experiment = load_sample("tour/tour");
    g_autoptr(WeftEventSchema) schema = weft_event_schema_new(experiment);

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftFilter) filter = parse_for(schema, cases[i][0]);
        g_autofree char *doubt = weft_filter_dup_doubt(filter, weft_event_schema_get_whole(schema));

        assert_string_equal(doubt != NULL ? doubt : "", cases[i][1]);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_may_leave_out_the_payload_arrays_and_options),
        cmocka_unit_test(checking_names_what_no_event_has),
        cmocka_unit_test(completion_offers_what_may_come_at_the_cursor),
        cmocka_unit_test(the_scheduler_names_the_same_recorder_as_contexts_do),
        cmocka_unit_test(a_switch_is_recorded_by_the_thread_that_leaves),
        cmocka_unit_test(a_namespace_is_not_taken_for_nanoseconds),
        cmocka_unit_test(selecting_can_be_cancelled),
        cmocka_unit_test(segments_are_scanned_whatever_their_fields_hold),
        cmocka_unit_test(a_foreign_operator_or_a_time_without_its_plus_is_doubted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
