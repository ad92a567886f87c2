#include "cache-scratch.h"
#include "call-addresses.h"
#include "description.h"
#include "event-list.h"
#include "event-search.h"
#include "event-text.h"
#include "following.h"
#include "loader.h"
#include "navigation.h"
#include "sample-scene.h"
#include "samples.h"
#include "summary.h"
#include "table-row.h"
#include "testing.h"
#include "typed-trace.h"
#include "units.h"
#include "xml-catalog.h"

static WeftViewModel
make_model(const WeftScene *scene)
{
    WeftViewModel model;

    weft_view_model_init(&model, weft_experiment_get_range(scene->experiment));
    return model;
}

static const char *
get_fact(const WeftDescription *description, const char *title)
{
    for (guint i = 0; i < description->facts->len; i++) {
        if (g_str_equal(g_array_index(description->facts, WeftFact, i).title, title))
            return g_array_index(description->facts, WeftFact, i).text;
    }
    return "(none)";
}

/* The time of the first event from @from_ns on that is called @name and has @field in its text. */
static gint64
find_event(const WeftScene *scene, gint64 from_ns, const char *name, const char *field)
{
    g_autoptr(WeftEventList) list =
        weft_event_list_new(scene->experiment, weft_event_list_count_before(scene->experiment, from_ns));
    g_autoptr(GString) text = g_string_new(NULL);

    for (WeftListedEvent listed; weft_event_list_next(list, &listed);) {
        weft_event_append_text(&listed.event, g_string_truncate(text, 0), 0);
        if (g_str_equal(listed.event.class->name, name) && strstr(text->str, field) != NULL)
            return listed.time_ns;
    }
    g_error("there is no %s with %s", name, field);
}

WEFT_TEST(wakers_lead_from_the_slow_script_to_its_sleep)
{
    static const char *const chain[] = {"260", "262", "263"};
    g_autoptr(WeftScene) scene = load_sample_scene("startup/startup");
    WeftViewModel model = make_model(scene);
    gint64 middle_ns = model.extent.start_ns + 2 * WEFT_NS_PER_S;
    g_autofree char *remark = NULL;

    weft_go_to_thread(&model, scene, find_thread_row(scene, "240")->thread, middle_ns);
    for (guint i = 0; i < G_N_ELEMENTS(chain); i++) {
        assert_true(weft_go_to_waker(&model, scene, &remark));
        assert_int_equal(model.focus, find_thread_row(scene, chain[i])->thread);
    }
    assert_false(weft_go_to_waker(&model, scene, &remark));
    assert_non_null(strstr(remark, "a timer"));
    assert_true(weft_go_to_woken(&model, scene));
    assert_int_equal(model.focus, find_thread_row(scene, "262")->thread);

    weft_go_to_thread(&model, scene, find_thread_row(scene, "263")->thread, middle_ns);

    g_autoptr(WeftDescription) sleep = weft_describe_selection(&model, scene);

    assert_string_equal(sleep->figure, "2.500 s");
    assert_string_equal(get_fact(sleep, "In call"), "clock_nanosleep");
}

WEFT_TEST(a_wait_reads_as_the_time_from_waking_to_the_switch)
{
    g_autoptr(WeftScene) scene = load_sample_scene("rt-periodic/rt-periodic");
    WeftViewModel model = make_model(scene);
    gint64 waking_ns = find_event(scene, model.extent.start_ns + WEFT_NS_PER_S, "sched_waking", "tid=214");
    gint64 switch_ns = find_event(scene, waking_ns, "sched_switch", "next_tid=214");
    g_autofree char *latency = weft_format_duration(switch_ns - waking_ns);

    weft_go_to_thread(&model, scene, find_thread_row(scene, "fast:0")->thread, waking_ns - 1);
    assert_true(weft_go_by_state(&model, scene, 1));
    assert_true(weft_range_equal(model.subject.interval.range, (WeftRange){waking_ns, switch_ns}));

    g_autoptr(WeftDescription) wait = weft_describe_selection(&model, scene);

    assert_string_equal(get_fact(wait, "Wake-up latency"), latency);
    assert_string_equal(get_fact(wait, "Woken by"), "a timer on CPU 1");
    assert_true(weft_go_to_fit(&model, scene));
    assert_in_range(weft_range_length(model.visible), switch_ns - waking_ns, 2 * (switch_ns - waking_ns));
}

WEFT_TEST(stepping_back_retraces_stepping_forward)
{
    g_autoptr(WeftScene) scene = load_sample_scene("startup/startup");
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(gint64));
    WeftViewModel model = make_model(scene);

    model.focus = find_thread_row(scene, "263")->thread;
    while (weft_go_by_state(&model, scene, 1))
        g_array_append_val(starts, model.selection.start_ns);
    assert_true(starts->len > 20);
    for (guint i = starts->len - 1; i-- > 0;) {
        assert_true(weft_go_by_state(&model, scene, -1));
        assert_int_equal(model.selection.start_ns, g_array_index(starts, gint64, i));
    }
    assert_false(weft_go_by_state(&model, scene, -1));
}

WEFT_TEST(a_search_by_name_visits_each_such_event_of_any_trace)
{
    g_autoptr(WeftScene) scene = load_sample_scene("rt-periodic/rt-periodic");
    WeftViewModel model = make_model(scene);
    WeftRange rest = model.extent;
    guint n_jobs = 0;

    for (guint64 row; weft_find_event_named(scene->experiment, "rt:job_begin", rest, &row); n_jobs++) {
        weft_go_to_event(&model, scene, row);
        assert_int_equal(weft_view_model_find_event(&model, scene), row);
        assert_int_equal(model.focus, find_thread_row(scene, "fast:0")->thread);
        rest.start_ns = model.selection.start_ns + 1;
    }
    assert_int_equal(n_jobs, 400);
}

static gboolean
has_line(const GArray *lines, const char *title, const char *part)
{
    for (guint i = 0; i < lines->len; i++) {
        const WeftSummaryLine *line = &g_array_index(lines, WeftSummaryLine, i);

        if (g_str_equal(line->title, title) && strstr(line->text, part) != NULL)
            return TRUE;
    }
    return FALSE;
}

WEFT_TEST(the_summary_tells_what_was_lost_and_what_is_missing)
{
    g_autoptr(WeftScene) both = load_sample_scene("lossy/discard");
    g_autoptr(WeftScene) user = load_sample_scene("lossy/discard/ust");
    g_autoptr(GArray) of_both = weft_summary_dup_lines(both->experiment);
    g_autoptr(GArray) of_user = weft_summary_dup_lines(user->experiment);

    assert_true(has_line(of_both, "Losses", "33,579 events"));
    assert_true(has_line(of_both, "Kernel", "6.1."));
    assert_true(has_line(of_both, "Method", "prev_state"));
    assert_false(has_line(of_both, "Unavailable", "Control Flow"));
    assert_true(has_line(of_user, "Unavailable", "Control Flow"));
    assert_true(has_line(of_user, "Why", "sched_switch"));
    assert_true(has_line(of_both, "Gives", "Flame Graph") || has_line(of_both, "Unavailable", "Flame Graph"));
    assert_false(has_line(of_both, "Gives", "Flame Graph, Flame Graph") ||
                 has_line(of_both, "Unavailable", "Flame Graph, Flame Graph"));
}

WEFT_TEST(following_a_thread_stops_at_each_switch_to_it)
{
    g_autoptr(WeftScene) scene = load_sample_scene("tour/tour");
    g_autoptr(WeftEventList) list = weft_event_list_new(scene->experiment, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    WeftViewModel model = make_model(scene);
    guint cpus = 0;

    model.focus = find_thread_row(scene, "338")->thread;
    for (WeftListedEvent listed; weft_event_list_next(list, &listed);) {
        if (!g_str_equal(listed.event.class->name, "sched_switch"))
            continue;
        weft_event_append_text(&listed.event, g_string_truncate(text, 0), 0);
        if (strstr(text->str, "next_tid=338,") == NULL)
            continue;
        assert_int_equal(weft_follow_thread(&model, scene, 1), WEFT_FOLLOWED);
        assert_int_equal(model.selection.start_ns, listed.time_ns);
        assert_int_equal(weft_view_model_get_scope(&model, scene).number, listed.event.cpu);
        cpus |= 1u << listed.event.cpu;
    }
    assert_int_equal(weft_follow_thread(&model, scene, 1), WEFT_FOLLOWED_TO_END);
    assert_true((cpus & (cpus - 1)) != 0);
}

WEFT_TEST(a_row_leads_to_the_thread_of_its_own_host)
{
    static const WeftTableColumn columns[] = {{"trace", "", WEFT_COLUMN_TEXT}, {"tid", "", WEFT_COLUMN_ID}};
    g_autofree char *path = weft_corpus_dup_path("recorded/three-tier");

    if (path == NULL)
        skip();

    g_autoptr(WeftScene) scene = load_scene(path);
    g_autoptr(WeftTable) table = weft_table_new(columns, G_N_ELEMENTS(columns));
    WeftRange range = weft_experiment_get_range(scene->experiment);
    guint view, row;

    weft_table_append(table, (WeftTableCell[]){weft_table_null(), weft_table_integer(1)});
    assert_false(weft_table_find_timeline_row(table, 0, scene, range, &view, &row));
    for (guint i = 0; i < weft_experiment_get_n_traces(scene->experiment); i++) {
        const WeftTrace *trace = weft_experiment_get_trace(scene->experiment, i);

        weft_table_append(table, (WeftTableCell[]){weft_table_text(trace->name), weft_table_integer(1)});
        assert_true(weft_table_find_timeline_row(table, i + 1, scene, range, &view, &row));
        assert_int_equal(weft_scene_get_row(scene, view, row)->host, trace->host);
    }
}

WEFT_TEST(addresses_of_a_call_read_in_hexadecimal)
{
    static const char *const cases[][4] = {
        {"futex", "args", "uaddr=6295616, op=128, utime=0, val=140737488355327",
         "uaddr=0x601040, op=128, utime=0, val=0x7fffffffffff"},
        {"lseek", "args", "offset=8589934592, addr=-1", "offset=8589934592, addr=-1"},
        {"open", "args", "filename=\"a\\\", buf=16\", buf=16", "filename=\"a\\\", buf=16\", buf=0x10"},
        {"syscall_exit_mmap", "ret", "4096", "0x1000"},
        {"read", "ret", "4096", "4096"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = weft_call_respell_addresses(cases[i][0], cases[i][1], g_strdup(cases[i][2]));

        assert_string_equal(text, cases[i][3]);
    }
}

WEFT_TEST(states_that_a_view_gives_one_value_have_one_share)
{
    static const char text[] =
        "<tmfxml><timeGraphView id='v'><definedValue name='Blocked' value='1'/>"
        "<entry path='Threads/1'><display type='self'/>"
        "<entry path='Current_cpu_rq'><display type='self'/></entry></entry></timeGraphView></tmfxml>";
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autofree char *path = g_build_filename(scratch, "t", NULL);
    g_autoptr(WeftXmlFile) file = weft_xml_file_new_from_bytes("x.xml", text, strlen(text));
    g_autoptr(WeftCatalog) catalog = weft_xml_catalog_new(&(WeftXmlOffer){file}, 1, NULL);
    const WeftOutput *view = weft_catalog_find_view(catalog, "v");

    weft_typed_story_write(path, "10 0>1; 20 1>2; 40 2>1; 50 1#2; 80 2>1; 110 1>0");

    g_autoptr(WeftExperiment) experiment = weft_experiment_load(
        &(WeftLoadRequest){(const char *[]){path, NULL}, view->analyses, .catalog = catalog}, NULL, NULL);
    g_autoptr(WeftTimeline) timeline = view->build_timeline(view, experiment);
    g_autoptr(WeftDescription) status =
        weft_describe_row(timeline, weft_timeline_get_row(timeline, 1), (WeftRange){10, 110});
    g_autoptr(WeftDescription) queue =
        weft_describe_row(timeline, weft_timeline_get_row(timeline, 2), (WeftRange){10, 110});

    assert_string_equal(get_fact(status, "Blocked"), "50 ns (50.0%)");
    assert_int_equal(queue->facts->len, 1);
    assert_string_equal(get_fact(queue, "Other values"), "50 ns (50.0%)");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wakers_lead_from_the_slow_script_to_its_sleep),
        cmocka_unit_test(a_wait_reads_as_the_time_from_waking_to_the_switch),
        cmocka_unit_test(stepping_back_retraces_stepping_forward),
        cmocka_unit_test(following_a_thread_stops_at_each_switch_to_it),
        cmocka_unit_test(a_row_leads_to_the_thread_of_its_own_host),
        cmocka_unit_test(a_search_by_name_visits_each_such_event_of_any_trace),
        cmocka_unit_test(the_summary_tells_what_was_lost_and_what_is_missing),
        cmocka_unit_test(addresses_of_a_call_read_in_hexadecimal),
        cmocka_unit_test(states_that_a_view_gives_one_value_have_one_share),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
