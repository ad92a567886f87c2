/* Files that other people wrote for Trace Compass, and recorded traces. */
#include "runner.h"

#include "samples.h"

#include <libxml/parser.h>
#include <libxml/xmlschemas.h>

static char *
dup_public_path(const char *path)
{
    g_autofree char *folder = weft_corpus_dup_path("public/xml-analyses");

    if (folder == NULL)
        skip();
    return g_build_filename(folder, path, NULL);
}

static void
list_files(const char *folder, GPtrArray *paths)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    for (const char *name = NULL; dir != NULL && (name = g_dir_read_name(dir)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (g_str_has_suffix(name, ".xml"))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (!g_str_equal(name, "stub-traces"))
            list_files(path, paths);
    }
}

/* How a file's first diagnostic begins, if it is one that must have any. */
static const char *
find_complaint(const char *path)
{
    static const char *const complaints[][2] = {
        {"callstack_tf_grpc.xml", "169:61: error: there is no action"},
        {"trazer-parser.xml", "2:1: error: this is not an analysis file"},
        {"invalid_condition_operators.xml", "24:17: error: “operator” cannot be"},
        {"invalid_xyview_multipleentry.xml", "28:3: error: <xyView> can hold no more than 1 <entry>"},
        {"test_invalid.xml", "6:5: error: the file holds no analysis"},

        /* Weft takes children in any order, and passes over the elements of extensions. */
        {"invalid/state_provider_placement.xml", "warning: Trace Compass refuses a <definedValue> after the last"},
        {"test_valid_extended.xml", "15:2: warning: unknown element <my>"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(complaints); i++) {
        if (g_str_has_suffix(path, complaints[i][0]))
            return complaints[i][1];
    }
    return NULL;
}

WEFT_TEST(valid_files_load_and_meet_the_schema_and_the_rest_are_located)
{
    g_autofree char *folder = dup_public_path("");
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    xmlSchemaParserCtxt *parser = xmlSchemaNewParserCtxt(SCHEMA_PATH);
    xmlSchema *schema = xmlSchemaParse(parser);
    xmlSchemaValidCtxt *validator = xmlSchemaNewValidCtxt(schema);

    list_files(folder, paths);
    assert_true(paths->len > 55);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i], *complaint = find_complaint(path);
        g_autoptr(WeftXmlFile) file = weft_xml_file_new_from_path(path);

        if (complaint != NULL)
            assert_contains(dup_diagnostics(weft_xml_file_get_diagnostics(file), WEFT_XML_WARNING), complaint);
        else
            assert_int_equal(xmlSchemaValidateFile(validator, path, 0), 0);
        if (complaint == NULL || strstr(complaint, "error") == NULL)
            assert_text(dup_diagnostics(weft_xml_file_get_diagnostics(file), WEFT_XML_ERROR), "");
    }
    xmlSchemaFreeValidCtxt(validator);
    xmlSchemaFree(schema);
    xmlSchemaFreeParserCtxt(parser);
}

static char *
dup_property(const xmlNode *node, const char *name)
{
    xmlChar *value = xmlGetProp(node, (const xmlChar *)name);
    char *copy = g_strdup((const char *)value);

    xmlFree(value);
    return copy;
}

/* A stub trace is a list of <event>, each a list of <field>. One called "cpu" is the event's CPU. */
static void
add_stub_event(WeftHandTrace *trace, xmlNode *event)
{
    g_autofree char *time = dup_property(event, "timestamp");
    g_autofree char *event_name = dup_property(event, "name");
    g_autoptr(GString) fields = g_string_new(NULL);
    int cpu = WEFT_NO_CPU;

    for (xmlNode *field = xmlFirstElementChild(event); field != NULL; field = xmlNextElementSibling(field)) {
        g_autofree char *name = dup_property(field, "name");
        g_autofree char *type = dup_property(field, "type");
        g_autofree char *value = dup_property(field, "value");
        const char *quote = g_str_equal(type, "string") ? "'" : "";

        if (g_str_equal(name, "cpu"))
            cpu = (int)g_ascii_strtoll(value, NULL, 10);
        else
            g_string_append_printf(fields, "%s=%s%s%s ", name, quote, value, quote);
    }
    weft_hand_trace_add(trace, g_ascii_strtoll(time, NULL, 10), cpu, event_name, "%s", g_strchomp(fields->str));
}

static WeftResults *
run_on_stub(const char *analysis, const char *stub)
{
    g_autofree char *folder = dup_public_path("");
    g_autofree char *analysis_path = g_strdup_printf("%s/tracecompass-tests/%s.xml", folder, analysis);
    g_autofree char *stub_path = g_strdup_printf("%s/stub-traces/%s.xml", folder, stub);
    g_autoptr(WeftXmlFile) file = weft_xml_file_new_from_path(analysis_path);
    g_autoptr(WeftHandTrace) trace = weft_hand_trace_new("");
    xmlDoc *document = xmlReadFile(stub_path, NULL, XML_PARSE_NONET);

    for (xmlNode *node = xmlFirstElementChild(xmlDocGetRootElement(document)); node != NULL;
         node = xmlNextElementSibling(node)) {
        if (g_str_equal(node->name, "event"))
            add_stub_event(trace, node);
    }
    xmlFreeDoc(document);

    g_autoptr(WeftStore) store = weft_hand_trace_finish(trace);

    return run_on_store(file, store);
}

#define STUB(number) "tmf.analysis.xml/testTrace" #number

WEFT_TEST(test_providers_run_on_their_stub_traces)
{
    g_autoptr(WeftResults) attributes = run_on_stub("test_attributes", STUB(1));
    g_autoptr(WeftResults) conditions = run_on_stub("test_conditions", STUB(2));
    g_autoptr(WeftResults) doubles = run_on_stub("test_doubles", STUB(3));
    g_autoptr(WeftResults) builtin = run_on_stub("test_builtin", STUB(1));

    assert_states(attributes, "test", "1-4 1, 5-7 2");
    assert_states(attributes, "test1", "1-2 ~, 3-6 1, 7-7 2");
    assert_states(conditions, "test", "1-4 1L, 5-7 0L");
    assert_states(conditions, "test1", "1-2 ~, 3-6 0L, 7-7 1L");
    assert_states(conditions, "checkpoint", "1-4 0L, 5-6 1L, 7-7 0L");
    assert_states(conditions, "and_three_operands", "1-4 1L, 5-6 0L, 7-7 1L");
    assert_states(conditions, "not_operand", "1-4 0L, 5-6 1L, 7-7 0L");
    assert_states(doubles, "testField", "1-2 3.141592D, 3-4 2.71828D, 5-6 1.41421D, 7-7 2.68545D");
    assert_states(builtin, "cpu", "1-7 ~");
}

WEFT_TEST(test_patterns_run_on_their_stub_traces)
{
    g_autoptr(WeftResults) consuming = run_on_stub("test_consuming_fsm", STUB(5));
    g_autoptr(WeftResults) initial = run_on_stub("test_initialState_element1", STUB(4));
    g_autoptr(WeftResults) pools = run_on_stub("test_state_values_pattern", STUB(4));
    g_autoptr(WeftResults) simple = run_on_stub("test_valid_pattern_simple", STUB(4));
    g_autoptr(WeftResults) segments = run_on_stub("test_pattern_segment", STUB(2));
    g_autoptr(WeftResults) times = run_on_stub("test_segment_timestamp", STUB(2));

    assert_states(consuming, "consuming", "1-6 ~, 7-7 1L");
    assert_states(consuming, "non_consuming", "1-6 ~, 7-7 3L");
    assert_segments(consuming, "open 1-1");
    assert_states(initial, "fsm1", "1-2 ~, 3-3 1L, 4-6 2L, 7-19 3L, 20-20 4L");
    assert_states(initial, "fsm2", "1-2 ~, 3-3 1L, 4-6 2L, 7-19 3L, 20-20 4L");
    assert_states(initial, "fsm3", "1-2 ~, 3-3 1L, 4-19 2L, 20-20 3L");
    assert_states(pools, "Operations/0",
                  "1-1 \"op1\", 2-2 \"op2\", 3-4 ~, 5-6 \"op1\", 7-9 ~, 10-13 \"op1\", 14-19 \"op2\", 20-20 ~");
    assert_states(pools, "Operations/1", "1-1 ~, 2-2 \"op1\", 3-3 \"op2\", 4-20 ~");
    assert_states(simple, "CPU/1", "1-9 ~, 10-13 1, 14-19 2, 20-20 ~");
    assert_segments(simple, "null 5-7");
    assert_segments(segments, "test1 1-1, test2 1-3 field1=100L field2=\"test\" field3=1, test1 1-5, "
                              "test2 1-7 field1=200L field2=\"test\" field3=1");
    assert_segments(times, "seg1 1-10, seg1 3-100, seg1 5-20, seg1 7-200");
}

WEFT_TEST(call_stack_gives_the_states_of_its_pattern)
{
    g_autoptr(WeftResults) results = run_on_stub("test_callstack", "analysis.profiling/callstack2");

    assert_states(results, "threads/2/CallStack/1", "1-9 \"op1\", 10-11 ~, 12-19 \"op4\", 20-20 ~");
    assert_states(results, "threads/2/CallStack/3", "1-3 ~, 4-4 \"op3\", 5-20 ~");
}

WEFT_TEST(analysis_for_lttng_runs_on_a_trace_from_perf)
{
    g_autofree char *path = dup_public_path("tracecompass-tests/tidAnalysis.xml");
    g_autoptr(WeftXmlFile) file = weft_xml_file_new_from_path(path);
    g_autoptr(WeftStore) store = read_store(weft_corpus_dup_path("public/ctf/tracecompass/perf-taskset2"));

    /* The count is babeltrace2's. There is no word of a missing `next_tid`, which perf calls `next_pid`. */
    assert_text(dup_report(file, store, WEFT_XML_NOTE), "20:3: note: the handler for “sched_switch” fired 562 times\n");
}

static gint64
get_last_number(const WeftResults *results, const char *path)
{
    const WeftHistory *history = weft_results_get_history(results);
    WeftAttribute attribute = find_attribute(results, path);
    WeftInterval interval;

    if (!weft_history_get_at(history, attribute, weft_history_get_extent(history, attribute).end_ns - 1, &interval))
        return 0;
    return weft_history_get_datum(history, attribute, interval.value).integer;
}

/* The counts are babeltrace2's. */
WEFT_TEST(dotted_names_follow_variants_and_labels_are_text)
{
    char *path = weft_corpus_dup_path("recorded/three-tier/web/kernel");

    if (path == NULL)
        skip();

    g_autoptr(WeftStore) store = read_store(path);
    g_autoptr(WeftXmlFile) file =
        make_file("<on 'net_dev_queue'><set>{port @network_header.ipv4.transport_header.tcp.dest_port}[int 1 "
                  "increment='true']</set>"
                  "<set>{other @network_header.ipv6.payload_len}[int 1]</set>"
                  "<set>{kind @network_header.ipv4.protocol}[int 1 increment='true']</set></on>");
    g_autoptr(WeftResults) results = run_on_store(file, store);

    assert_int_equal(get_last_number(results, "port/5432"), 32);
    assert_int_equal(get_last_number(results, "kind/_tcp"), 86);
    assert_contains(dup_report(file, store, WEFT_XML_WARNING), "was null or absent in 86 of 86 reads");
}

WEFT_TEST(thread_from_switches_is_the_one_that_the_tracer_recorded)
{
    g_autoptr(WeftStore) store = read_store(weft_sample_dup_path("containers/containers/kernel"));
    g_autoptr(WeftXmlFile) file = make_file(
        "<on 'irq_*|timer_*'><set><if><condition><field name='TID'/>[eventField context._tid]</condition></if>"
        "<then>{same}[int 1 increment='true']</then><else>{other}[int 1 increment='true']</else></set></on>");
    g_autoptr(WeftResults) results = run_on_store(file, store);

    assert_true(get_last_number(results, "same") > 1000);
    assert_int_equal(get_last_number(results, "other"), 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_files_load_and_meet_the_schema_and_the_rest_are_located),
        cmocka_unit_test(test_providers_run_on_their_stub_traces),
        cmocka_unit_test(test_patterns_run_on_their_stub_traces),
        cmocka_unit_test(call_stack_gives_the_states_of_its_pattern),
        cmocka_unit_test(analysis_for_lttng_runs_on_a_trace_from_perf),
        cmocka_unit_test(dotted_names_follow_variants_and_labels_are_text),
        cmocka_unit_test(thread_from_switches_is_the_one_that_the_tracer_recorded),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
