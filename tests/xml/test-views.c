#include "cache-scratch.h"
#include "filters/interval-filter.h"
#include "loader.h"
#include "runner.h"
#include "typed-trace.h"
#include "xml-catalog.h"
#include "xml-needs.h"

#define KERNEL "org.eclipse.tracecompass.analysis.os.linux.kernel"
#define SELF "<display type='self'/>"
#define STEP(type, value) "<stateAttribute type='" type "' value='" value "'/>"
#define SET(path, field) "<stateChange>" path "<stateValue type='eventField' value='" field "'/></stateChange>"
#define ITEM STEP("constant", "T") STEP("eventField", "id")

/* T/ID is 1, with the children nm and up; Load/ID is the load. */
static const char provider[] =
    "<stateProvider id='p' version='1'><eventHandler eventName='t'>"
    "<stateChange>" ITEM "<stateValue type='int' value='1'/></stateChange>" SET(ITEM STEP("constant", "nm"), "nm")
        SET(ITEM STEP("constant", "up"), "up")
            SET(STEP("constant", "Load") STEP("eventField", "id"), "load") "</eventHandler></stateProvider>";

static const char family[] = "10 t id=1 nm=root load=4; 20 t id=2 nm=sh up=root load=6;"
                             "30 t id=2 nm=ed up=root load=9; 40 end";

/* Runs the provider, and what the view "v" in @views needs, on all that is in @folder. */
static WeftExperiment *
load_folder(const char *views, const char *folder)
{
    g_autofree char *text = g_strconcat("<tmfxml>", provider, views, "</tmfxml>", NULL);
    g_autoptr(WeftXmlFile) file = weft_xml_file_new_from_bytes("x.xml", text, strlen(text));
    g_autoptr(GPtrArray) analyses = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GError) error = NULL;

    weft_xml_file_check(file, &error);
    g_assert_no_error(error);

    g_autoptr(WeftCatalog) catalog = weft_xml_catalog_new(&(WeftXmlOffer){file}, 1, NULL);

    weft_output_add_analyses(weft_catalog_find_view(catalog, "v"), analyses);

    WeftLoadRequest request = {(const char *[]){folder, NULL}, (const WeftAnalysis *const *)analyses->pdata,
                               .catalog = catalog};
    WeftExperiment *experiment = weft_experiment_load(&request, NULL, &error);

    g_assert_no_error(error);
    return experiment;
}

static void
add_trace(const char *folder, const char *name, const char *environment, const char *events)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    weft_typed_trace_write(path, environment, events);
}

static const WeftOutput *
get_view(const WeftExperiment *experiment)
{
    return weft_catalog_find_view(weft_experiment_get_catalog(experiment), "v");
}

static WeftTimeline *
build_timeline(const char *analysis, const char *body, const char *folder)
{
    g_autofree char *view =
        g_strdup_printf("<timeGraphView id='v'><head><analysis id='%s'/></head>%s</timeGraphView>", analysis, body);
    g_autoptr(WeftExperiment) experiment = load_folder(view, folder);

    return get_view(experiment)->build_timeline(get_view(experiment), experiment);
}

/* A dot for each level below the trace's row, the name, and the label at the time 35: "a=1 .b=2". Takes @timeline. */
static char *
describe(WeftTimeline *timeline)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < timeline->rows->len; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);
        WeftInterval interval;

        if (row->depth == 0)
            continue;
        g_string_append_printf(text, "%s%.*s%s", text->len > 0 ? " " : "", (int)row->depth - 1, "........", row->name);
        if (row->history != NULL && weft_history_get_at(row->history, row->attribute, 35, &interval)) {
            g_autofree char *label = weft_timeline_dup_label(timeline, row, interval);

            g_string_append_printf(text, "=%s", label);
        }
    }
    weft_timeline_unref(timeline);
    return g_string_free(text, FALSE);
}

static char *
dup_rows(const char *body, const char *events)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(scratch, "t", "", events);
    return describe(build_timeline("p", body, scratch));
}

#define NAMED_FAMILY "<entry path='T/*'>" SELF "<parent type='constant' value='up'/><name type='constant' value='nm'/>"

WEFT_TEST(rows_take_their_first_name_and_hang_under_their_parent)
{
    assert_text(dup_rows(NAMED_FAMILY "<entry path='Load/$1' analysisId='p'>" SELF "</entry></entry>", family),
                "root=1 .sh=1 ..2=0x9 .1=0x4");
}

WEFT_TEST(a_cycle_of_parents_is_broken)
{
    assert_text(dup_rows(NAMED_FAMILY "</entry>", "1 t id=1 nm=a up=b; 2 t id=2 nm=b up=c; 3 t id=3 nm=c up=a;"
                                                  "4 t id=4 nm=d up=d; 40 end"),
                "c=1 .b=1 ..a=1 d=1");
}

WEFT_TEST(each_part_of_a_path_is_an_expression_for_a_whole_name)
{
    static const char events[] = "1 t id=10; 2 t id=9; 3 t id=d; 4 t id=a.b load=1; 5 t id=axb load=2; 40 end";
    static const char *const cases[][2] = {
        {"<entry path='T/*'>" SELF "</entry>", "9=1 10=1 a.b=1 axb=1 d=1"},
        {"<entry path='T/1'>" SELF "</entry>", ""},
        {"<entry path='T/9|d'>" SELF "</entry>", "9=1 d=1"},
        {"<entry path='T/\\\\d+'>" SELF "</entry>", "9=1 10=1"},
        {"<entry path='T/\\d+'>" SELF "</entry>", "d=1"},
        {"<entry path='T/a\\\\.b'>" SELF "</entry>", "a.b=1"},
        {"<entry path='T/a*'><display type='constant' value='absent'/><entry path='*'>" SELF "</entry></entry>", ""},
        {"<entry path='(T)/a(.)b' label='$2 in $1'>" SELF "</entry>", ". in T=1 x in T=1"},
        /* What was matched is put in as a name, not as an expression. */
        {"<entry path='T/(a.b)'><entry path='Load/($1)' analysisId='p'>" SELF "</entry></entry>",
         "a.b .a.b=0x1 axb .axb=0x2"},
        {"<entry path='T/9'>" SELF "<entry path='*' analysisId='absent'>" SELF "</entry></entry>", "9=1"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_text(dup_rows(cases[i][0], events), cases[i][1]);
}

WEFT_TEST(a_view_that_would_try_names_without_end_stops_and_says_so)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(GString) events = g_string_new(NULL);

    for (int i = 0; i < 2400; i++)
        g_string_append_printf(events, "%d t id=%d;", i, i);
    add_trace(scratch, "t", "", events->str);

    g_autoptr(WeftTimeline) timeline =
        build_timeline("p", "<entry path='T/*'><entry path='T/x+' analysisId='p'>" SELF "</entry></entry>", scratch);

    assert_string_equal(weft_timeline_get_row(timeline, timeline->rows->len - 1)->name, "(too many rows)");
}

WEFT_TEST(values_are_labelled_by_their_definition_or_their_unit)
{
    assert_text(dup_rows("<definedValue name='Four' value='4'/><definedValue name='Editor' value='ed'/>"
                         "<entry path='Load/*' unit='kHz'>" SELF "</entry><entry path='T/2/nm'>" SELF "</entry>",
                         family),
                "1=Four 2=9 kHz nm=Editor");
}

WEFT_TEST(a_shade_is_strongest_at_the_highest_number_of_its_entry)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(scratch, "t", "", family);

    g_autoptr(WeftTimeline) timeline =
        build_timeline("p", "<entry path='Load/*' shade='#ff0000'>" SELF "</entry>", scratch);
    const struct {
        guint row;
        gint64 time_ns;
    } rising[] = {{2, 15}, {1, 15}, {2, 25}, {2, 35}};
    WeftSwatch swatches[G_N_ELEMENTS(rising)];

    for (gsize i = 0; i < G_N_ELEMENTS(rising); i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, rising[i].row);
        WeftInterval interval = {0};

        weft_history_get_at(row->history, row->attribute, rising[i].time_ns, &interval);
        swatches[i] = timeline->class->get_swatch(timeline, row, interval);
        assert_true(i == 0 ? swatches[i].opacity == 0 : swatches[i].opacity > swatches[i - 1].opacity);
    }
    assert_int_equal(swatches[3].colour, 0xff0000);
    assert_int_equal(swatches[3].opacity, WEFT_OPAQUE);

    /* A number that is the only one is not the highest. */
    g_autoptr(WeftTimeline) lone =
        build_timeline("p", "<entry path='Load/1' shade='#ff0000'>" SELF "</entry>", scratch);

    assert_int_equal(lone->keys->len, 1);
    assert_in_range(g_array_index(lone->keys, WeftKey, 0).swatch.opacity, swatches[1].opacity, WEFT_OPAQUE / 2);
}

static const char busy_host[] = "1" WEFT_TYPED_SWITCH(0, 2) "30 syscall_entry_read fd=1; 38 syscall_exit_read ret=0;"
                                                            "40 end";

WEFT_TEST(the_kernel_answers_to_its_old_names)
{
    static const char *const ids[] = {KERNEL, "org.eclipse.linuxtools.lttng2.kernel.analysis",
                                      "org.eclipse.tracecompass.lttng2.kernel.analysis", "kernel"};
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(scratch, "t", WEFT_TYPED_KERNEL, busy_host);
    for (gsize i = 0; i < G_N_ELEMENTS(ids); i++)
        assert_text(describe(build_timeline(ids[i],
                                            "<entry path='CPUs/*/Status'>" SELF "</entry><entry path='Threads/*'>"
                                            "<display type='constant' value='Status'/>"
                                            "<name type='constant' value='Exec_name'/>"
                                            "<entry path='System_call'>" SELF "</entry></entry>",
                                            scratch)),
                    "0=4 t2=3 .System_call=read");
    assert_text(describe(build_timeline(KERNEL ".tid", "<entry path='*'>" SELF "</entry>", scratch)), "0=2");
}

WEFT_TEST(a_row_for_a_kernel_thread_is_noted_with_its_name)
{
    static const char *const cases[][2] = {
        {"<entry path='Threads/2'>" SELF "</entry>", "t2"},
        {"<entry path='Threads/(2)' label='thread $1'>" SELF "</entry>", "t2"},
        {"<entry path='Threads/2'>" SELF "<name type='constant' value='Exec_name'/></entry>", "2"},
        {"<entry path='CPUs/0' thread='2'>" SELF "</entry>", "t2"},
        {"<entry path='CPUs/0' thread='77'>" SELF "</entry>", ""},
        {"<entry path='CPUs/0'>" SELF "</entry>", ""},
    };
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(scratch, "t", WEFT_TYPED_KERNEL, busy_host);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WeftTimeline) timeline = build_timeline(KERNEL, cases[i][0], scratch);

        assert_int_equal(timeline->rows->len, 2);
        assert_string_equal(weft_timeline_get_row(timeline, 1)->note, cases[i][1]);
    }
}

WEFT_TEST(a_thread_is_looked_up_only_on_its_own_host)
{
    static const char body[] =
        "<entry path='T/*'><entry path='Threads/$1' label='k' analysisId='" KERNEL "'>" SELF "</entry></entry>";
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(scratch, "a/kernel", WEFT_TYPED_KERNEL " hostname=a", busy_host);
    add_trace(scratch, "a/ust", WEFT_TYPED_USER " hostname=a", "5 t id=2");
    add_trace(scratch, "b/ust", WEFT_TYPED_USER " hostname=b", "5 t id=2");
    assert_text(describe(build_timeline("p", body, scratch)), "2 .k=3 2");
}

/* In the pixels that end at 20, 30 and 40: "name: 1 2 3;" for each series. */
static char *
dup_series(const char *type)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *view = g_strdup_printf("<xyView id='v'><head><analysis id='p'/></head>"
                                            "<entry path='Load/*' displayType='%s'>" SELF "</entry></xyView>",
                                            type);

    add_trace(scratch, "t", "", family);

    g_autoptr(WeftExperiment) experiment = load_folder(view, scratch);
    g_autoptr(WeftChart) chart = get_view(experiment)->build_chart(get_view(experiment), experiment);
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new((WeftRange){10, 40}, 30);
    g_autoptr(GArray) all = weft_chart_dup_series(chart, grid, NULL, 0);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < all->len; i++) {
        const WeftSeries *series = &g_array_index(all, WeftSeries, i);

        g_string_append_printf(text, "%s: %g %g %g;", series->name, series->values[9], series->values[19],
                               series->values[29]);
    }
    return g_string_free(text, FALSE);
}

WEFT_TEST(a_chart_shows_values_or_how_they_change)
{
    assert_text(dup_series("absolute"), "1: 4 4 4;2: 0 6 9;");
    assert_text(dup_series("delta"), "1: 0 0 0;2: 6 3 0;");
}

WEFT_TEST(a_definition_of_digits_names_a_number_and_no_text)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(scratch, "t", "", family);

    g_autoptr(WeftExperiment) experiment = load_folder(
        "<stateProvider id='q' version='1'><eventHandler eventName='t'><stateChange>" STEP(
            "constant",
            "code") "<stateValue type='string' value='404'/></stateChange></eventHandler></stateProvider>"
                    "<timeGraphView id='v'><definedValue name='Missing' value='404'/><entry path='code'>" SELF
                    "</entry></timeGraphView>",
        scratch);

    assert_text(describe(get_view(experiment)->build_timeline(get_view(experiment), experiment)), "code=404");
}

WEFT_TEST(a_kernel_that_is_named_twice_is_shown_once)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(scratch, "t", WEFT_TYPED_KERNEL, busy_host);
    assert_text(
        describe(build_timeline("kernel'/><analysis id='" KERNEL, "<entry path='CPUs/0'>" SELF "</entry>", scratch)),
        "0=4");
}

WEFT_TEST(a_state_in_general_names_no_cpu_and_no_thread)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(scratch, "t", WEFT_TYPED_KERNEL, busy_host);

    g_autoptr(WeftTimeline) timeline = build_timeline(KERNEL,
                                                      "<entry path='Threads/2/Current_cpu_rq'>" SELF
                                                      "</entry><entry path='CPUs/0/Current_thread'>" SELF "</entry>",
                                                      scratch);

    for (guint i = 1; i <= 2; i++) {
        const WeftRow *row = weft_timeline_get_row(timeline, i);
        WeftInterval interval;

        assert_true(weft_history_get_at(row->history, row->attribute, 35, &interval));
        assert_text(weft_timeline_dup_label(timeline, row, interval), i == 1 ? "0" : "2");
        assert_text(weft_timeline_dup_label(timeline, row, (WeftInterval){.value = weft_state_of(interval.value)}), "");
    }
}

WEFT_TEST(a_tracer_is_asked_for_all_that_a_pattern_of_names_may_match)
{
    /* The pattern, then the events of the kernel, the system calls and the events of user space. */
    static const char *const cases[][2] = {
        {"(compat_)?syscall_entry_read|sched_waking", "sched_waking,sched_switch read -"},
        {"sched_wak(?:ing|eup)", "sched_waking,sched_wakeup,sched_switch - -"},
        {"app:(a|b)+|lib:c", "- - app:*,lib:c"},
        {"app[0-9]:begin", "- - app*:*"},
    };
    g_autoptr(WeftCatalog) catalog = weft_xml_catalog_new(NULL, 0, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *body = g_strdup_printf("<on '%s'><set>{a}[null]</set></on>", cases[i][0]);
        g_autoptr(WeftXmlFile) file = make_file(body);
        WeftEventNeeds needs = weft_xml_find_event_needs(get_analysis(file), catalog);

        assert_text(g_strjoin(" ", needs.kernel != NULL ? needs.kernel : "-",
                              needs.syscalls != NULL ? needs.syscalls : "-", needs.user != NULL ? needs.user : "-",
                              NULL),
                    cases[i][1]);
    }
}

WEFT_TEST(rows_of_several_analyses_of_one_trace_have_keys_of_their_own)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(scratch, "t", WEFT_TYPED_KERNEL " hostname=t", "1" WEFT_TYPED_SWITCH(0, 2) "5 t id=2; 40 end");

    g_autoptr(WeftTimeline) timeline = build_timeline("p'/><analysis id='kernel'/><analysis id='" KERNEL ".tid",
                                                      "<entry path='*'>" SELF "</entry>", scratch);
    g_autoptr(GHashTable) keys = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint n_headings = 0;

    for (guint i = 0; i < timeline->rows->len; i++) {
        n_headings += weft_timeline_get_row(timeline, i)->depth == 0;
        assert_true(g_hash_table_add(keys, (gpointer)&weft_timeline_get_row(timeline, i)->key));
    }
    assert_int_equal(n_headings, 3);
}

WEFT_TEST(a_thread_keeps_its_key_as_the_trace_grows)
{
    static const char *const ends[] = {"40 end", "38 irq_softirq_raise vec=1; 40 end"};
    guint64 keys[G_N_ELEMENTS(ends)];

    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
        g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
        g_autofree char *events = g_strconcat("1" WEFT_TYPED_SWITCH(0, 2), ends[i], NULL);

        add_trace(scratch, "t", WEFT_TYPED_KERNEL, events);

        g_autoptr(WeftTimeline) timeline = build_timeline(KERNEL, "<entry path='Threads/2'>" SELF "</entry>", scratch);

        keys[i] = weft_timeline_get_row(timeline, 1)->key;
    }
    assert_int_equal(keys[0], keys[1]);
}

#define FORK(parent, child)                                                                                            \
    " sched_process_fork parent_comm=t parent_tid=" #parent " parent_pid=" #parent " child_comm=t child_tid=" #child   \
    " child_pid=" #child ";"
#define FREE(tid) " sched_process_free comm=t tid=" #tid " prio=20;"

WEFT_TEST(a_child_hangs_under_the_thread_that_had_its_parents_tid_then)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(
        scratch, "t", WEFT_TYPED_KERNEL,
        "1" WEFT_TYPED_SWITCH(0, 2) "2" FORK(2, 3) "3" WEFT_TYPED_SWITCH(2, 1) "4" FREE(2) "6" FORK(1, 2) "40 end");
    assert_text(describe(build_timeline(
                    KERNEL, "<entry path='Threads/*'>" SELF "<parent type='constant' value='PPID'/></entry>", scratch)),
                "1=2 .2=5 2 .3=5");
}

WEFT_TEST(a_filter_tells_the_run_queues_of_one_state_apart)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    add_trace(scratch, "t", WEFT_TYPED_KERNEL,
              "1" WEFT_TYPED_SWITCH(0, 2) "10" WEFT_TYPED_SWITCH(2, 0) "20@1" WEFT_TYPED_SWITCH(0, 2) "40 end");

    g_autoptr(WeftExperiment) experiment = load_folder(
        "<timeGraphView id='v'><entry path='Threads/2/Current_cpu_rq'>" SELF "</entry></timeGraphView>", scratch);
    g_autoptr(WeftTimeline) timeline = get_view(experiment)->build_timeline(get_view(experiment), experiment);
    g_autoptr(WeftFilter) filter = weft_filter_new("state == 1", weft_experiment_get_range(experiment), NULL, NULL);
    g_autoptr(WeftIntervalFilter) intervals = weft_interval_filter_new(filter, timeline, experiment);
    const WeftRow *row = weft_timeline_get_row(timeline, 1);
    WeftInterval stays[2];

    assert_true(weft_history_get_at(row->history, row->attribute, 5, &stays[0]));
    assert_true(weft_history_get_at(row->history, row->attribute, 25, &stays[1]));
    assert_int_equal(stays[0].value, stays[1].value);
    assert_int_equal(weft_interval_filter_pick(intervals, row, stays, 2), 1 << 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_take_their_first_name_and_hang_under_their_parent),
        cmocka_unit_test(a_cycle_of_parents_is_broken),
        cmocka_unit_test(each_part_of_a_path_is_an_expression_for_a_whole_name),
        cmocka_unit_test(a_view_that_would_try_names_without_end_stops_and_says_so),
        cmocka_unit_test(values_are_labelled_by_their_definition_or_their_unit),
        cmocka_unit_test(a_shade_is_strongest_at_the_highest_number_of_its_entry),
        cmocka_unit_test(the_kernel_answers_to_its_old_names),
        cmocka_unit_test(a_row_for_a_kernel_thread_is_noted_with_its_name),
        cmocka_unit_test(a_thread_is_looked_up_only_on_its_own_host),
        cmocka_unit_test(a_chart_shows_values_or_how_they_change),
        cmocka_unit_test(a_definition_of_digits_names_a_number_and_no_text),
        cmocka_unit_test(a_kernel_that_is_named_twice_is_shown_once),
        cmocka_unit_test(a_state_in_general_names_no_cpu_and_no_thread),
        cmocka_unit_test(a_tracer_is_asked_for_all_that_a_pattern_of_names_may_match),
        cmocka_unit_test(rows_of_several_analyses_of_one_trace_have_keys_of_their_own),
        cmocka_unit_test(a_thread_keeps_its_key_as_the_trace_grows),
        cmocka_unit_test(a_child_hangs_under_the_thread_that_had_its_parents_tid_then),
        cmocka_unit_test(a_filter_tells_the_run_queues_of_one_state_apart),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
