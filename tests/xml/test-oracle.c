/* Holds results against what Trace Compass computed from the same files and traces. Two differences are meant:
 *
 * - It clears unfinished scenarios, and their pool slots, shortly before the end. Weft leaves them open, so the last
 *   interval of such an attribute may be longer here, or be here alone.
 * - It has stopped saving stored fields. Weft saves them and adds them to segments. */
#include "runner.h"

#include "oracle.h"
#include "samples.h"
#include "segments.h"

#define SHIPPED "tracecompass-shipped/"
#define TESTS "tracecompass-tests/"

typedef struct {
    const char *name;
    const char *path;
    const char *pool; /* the path under which its scenarios hold slots, or NULL */
} Analysis;

/* The oracle also has `test_valid_pattern`, whose file is not in the corpus. */
static const Analysis analyses[] = {
    {"futex_analysis_lttng", SHIPPED "futex_analysis_lttng.xml"},
    {"irq_analysis_lttng", SHIPPED "irq_analysis_lttng.xml"},
    {"syscallSegments-tid", TESTS "syscallSegments.xml", "Syscalls/"},
    {"test_attributes", TESTS "test_attributes.xml"},
    {"test_conditions", TESTS "test_conditions.xml"},
    {"test_consuming_fsm", TESTS "test_consuming_fsm.xml"},
    {"test_initialState_element2", TESTS "test_initialState_element2.xml"},
    {"test_segment_timestamp", TESTS "test_segment_timestamp.xml"},
    {"test_valid", TESTS "test_valid.xml"},
    {"tidAnalysis", TESTS "tidAnalysis.xml"},
};

static WeftXmlFile *
load(const Analysis *analysis)
{
    g_autofree char *folder = weft_corpus_dup_path("public/xml-analyses");
    g_autofree char *path = g_build_filename(folder, analysis->path, NULL);
    g_autofree char *contents = NULL;

    assert_true(g_file_get_contents(path, &contents, NULL, NULL));

    g_autoptr(GString) text = g_string_new(contents);

    /* The oracle ran this one with its slip mended. */
    if (g_str_has_suffix(analysis->name, "-tid"))
        assert_int_equal(g_string_replace(text, "value=\"thread\"", "value=\"tid\"", 0), 1);
    return weft_xml_file_new_from_bytes(path, text->str, text->len);
}

static gboolean
is_same_value(const WeftResults *results, WeftDatum datum, const WeftOracleInterval *expected)
{
    if ("~ilds"[datum.kind] != expected->type)
        return FALSE;
    if (datum.kind == WEFT_DATUM_STRING)
        return g_str_equal(weft_strings_get(weft_results_get_strings(results), (guint64)datum.integer),
                           expected->value);
    return datum.integer == g_ascii_strtoll(expected->value, NULL, 10);
}

static void
compare_attribute(const WeftResults *results, WeftAttribute attribute, const char *path, const GArray *expected,
                  gboolean may_stay_open)
{
    const WeftHistory *history = weft_results_get_history(results);
    WeftRange extent = weft_history_get_extent(history, attribute);
    guint count = 0, n_expected = expected != NULL ? expected->len : 0;
    WeftIntervalIter iter;
    WeftInterval interval;

    weft_interval_iter_init(&iter, history, attribute, extent);
    while (weft_interval_iter_next(&iter, &interval)) {
        WeftDatum datum = weft_history_get_datum(history, attribute, interval.value);
        gboolean stays_open = may_stay_open && interval.range.end_ns == extent.end_ns;

        if (datum.kind == WEFT_DATUM_NULL || (stays_open && count == n_expected))
            continue;

        const WeftOracleInterval *wanted =
            count < n_expected ? &g_array_index(expected, WeftOracleInterval, count++) : NULL;

        if (wanted == NULL || interval.range.start_ns != wanted->range.start_ns ||
            !is_same_value(results, datum, wanted) || (interval.range.end_ns != wanted->range.end_ns && !stays_open))
            fail_msg("%s differs at %" G_GINT64_FORMAT, path, interval.range.start_ns);
    }
    if (count < n_expected)
        fail_msg("%s has %u intervals, not %u", path, count, n_expected);
}

static void
compare_history(const Analysis *analysis, const WeftResults *results, WeftOracleHistory *oracle)
{
    const WeftHistory *history = weft_results_get_history(results);
    g_autoptr(GString) path = g_string_new(NULL);

    for (WeftAttribute attribute = 1; attribute < weft_history_get_n_attributes(history); attribute++) {
        weft_history_append_path(history, attribute, g_string_truncate(path, 0));
        if (strstr(path->str, "/storedFields/") == NULL)
            compare_attribute(results, attribute, path->str, g_hash_table_lookup(oracle->attributes, path->str),
                              g_str_has_prefix(path->str, "scenarios/") ||
                                  (analysis->pool != NULL && g_str_has_prefix(path->str, analysis->pool)));
        g_hash_table_remove(oracle->attributes, path->str);
    }
    assert_int_equal(g_hash_table_size(oracle->attributes), 0);
}

static char *
dup_segment_field(const WeftResults *results, guint64 row, const char *name)
{
    const WeftSegments *segments = weft_results_get_segments(results);
    const WeftSegmentSlice *slice = weft_segments_find_slice(segments, row);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < weft_segments_get_n_fields(segments); i++) {
        WeftSegmentField field = weft_segment_slice_get_field(slice, i);

        if (g_str_equal(weft_segments_get_field_name(segments, i), name))
            weft_datum_append(weft_segment_field_get(&field, row - slice->first_row), weft_results_get_strings(results),
                              text);
    }
    return g_string_free(text, FALSE);
}

/* From "start, duration, name" to the rows that have those. */
static GHashTable *
index_segments(const WeftResults *results, gint64 origin_ns)
{
    const WeftSegments *segments = weft_results_get_segments(results);
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);

    for (guint row = 0; row < weft_segments_get_count(segments); row++) {
        const WeftSegmentSlice *slice = weft_segments_find_slice(segments, row);
        WeftRange range = weft_segment_slice_get_range(slice, row - slice->first_row);
        guint64 name = weft_column_get(&slice->names, row - slice->first_row);
        g_autofree char *key =
            g_strdup_printf("%" G_GINT64_FORMAT "\t%" G_GINT64_FORMAT "\t%s", range.start_ns - origin_ns,
                            weft_range_length(range), weft_strings_get(weft_results_get_strings(results), name));

        if (!g_hash_table_contains(index, key))
            g_hash_table_insert(index, g_strdup(key), g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(index, key), GUINT_TO_POINTER(row));
    }
    return index;
}

static void
compare_segments(const WeftResults *results, gint64 origin_ns, char *table)
{
    g_autoptr(GHashTable) index = index_segments(results, origin_ns);
    guint64 count = 0;

    for (char *line = table, *end = NULL; *line != '\0'; line = end + 1, count++) {
        *(end = rawmemchr(line, '\n')) = '\0';

        g_auto(GStrv) cells = g_strsplit(line, "\t", -1);
        g_autofree char *key = g_strjoin("\t", cells[0], cells[1], cells[2], NULL);
        GQueue *rows = g_hash_table_lookup(index, key);

        if (rows == NULL || g_queue_is_empty(rows))
            fail_msg("there is no segment %s", line);

        guint row = GPOINTER_TO_UINT(g_queue_pop_head(rows));

        for (char **cell = cells + 3; *cell != NULL; cell++) {
            g_auto(GStrv) pair = g_strsplit(*cell, "=", 2);

            assert_text(dup_segment_field(results, row, pair[0]), pair[1]);
        }
    }
    assert_int_equal(weft_segments_get_count(weft_results_get_segments(results)), count);
}

static gboolean
has_table(const char *folder, const char *name)
{
    g_autofree char *path = g_strdup_printf("%s/%s.tsv.zst", folder, name);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void
compare_trace(const char *name, const char *trace, guint n_analyses)
{
    char *trace_path = weft_corpus_dup_path(trace);

    if (trace_path == NULL)
        skip();

    g_autoptr(WeftStore) store = read_store(trace_path);
    g_autofree char *oracles = weft_corpus_dup_path("oracle/.");
    g_autofree char *folder = g_build_filename(oracles, name, NULL);

    for (const Analysis *analysis = analyses; analysis < analyses + G_N_ELEMENTS(analyses); analysis++) {
        g_autofree char *intervals = g_strdup_printf("xml/%s.intervals", analysis->name);
        g_autofree char *segments = g_strdup_printf("xml/%s.segments", analysis->name);

        if (!has_table(folder, intervals) && !has_table(folder, segments))
            continue;

        g_autoptr(WeftXmlFile) file = load(analysis);
        g_autoptr(WeftResults) results = run_on_store(file, store);
        g_autoptr(WeftOracleHistory) oracle =
            has_table(folder, intervals) ? weft_oracle_history_read(name, intervals) : NULL;
        g_autofree char *file_name = g_strconcat(segments, ".tsv.zst", NULL);
        g_autofree char *rows = has_table(folder, segments) ? weft_oracle_read_rows(folder, file_name) : g_strdup("");

        print_message("%s\n", analysis->name);
        if (oracle != NULL)
            compare_history(analysis, results, oracle);
        compare_segments(results, weft_store_get_range(store).start_ns, rows);
        n_analyses--;
    }
    assert_int_equal(n_analyses, 0);
}

WEFT_TEST(cpufreq_agrees)
{
    compare_trace("cpufreq", "recorded/cpufreq/cpufreq/kernel", 4);
}

WEFT_TEST(disk_io_agrees)
{
    compare_trace("disk-io", "recorded/disk-io/disk-io/kernel", 5);
}

WEFT_TEST(rt_periodic_agrees)
{
    compare_trace("rt-periodic", "recorded/rt-periodic/rt-periodic/kernel", 5);
}

WEFT_TEST(startup_agrees)
{
    compare_trace("startup", "recorded/startup/startup/kernel", 4);
}

WEFT_TEST(tour_agrees)
{
    compare_trace("tour", "recorded/tour/tour/kernel", 4);
}

WEFT_TEST(many_threads_agrees)
{
    compare_trace("many-threads", "public/ctf/tracecompass/many-threads", 4);
}

WEFT_TEST(scp_dest_agrees)
{
    compare_trace("synctraces/scp_dest", "public/ctf/tracecompass/synctraces/scp_dest", 9);
}

WEFT_TEST(scp_src_agrees)
{
    compare_trace("synctraces/scp_src", "public/ctf/tracecompass/synctraces/scp_src", 7);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpufreq_agrees),  cmocka_unit_test(disk_io_agrees), cmocka_unit_test(rt_periodic_agrees),
        cmocka_unit_test(startup_agrees),  cmocka_unit_test(tour_agrees),    cmocka_unit_test(many_threads_agrees),
        cmocka_unit_test(scp_dest_agrees), cmocka_unit_test(scp_src_agrees),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
