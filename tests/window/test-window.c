#include "catalog.h"
#include "event-list.h"
#include "overview-painter.h"
#include "probes.h"
#include "ruler-painter.h"
#include "samples.h"
#include "scratch.h"
#include "table-page.h"
#include "tick-trace.h"
#include "timeline-view.h"
#include "units.h"

#include <sys/stat.h>

WEFT_TEST(the_sample_opens_from_the_welcome_page_and_again_from_its_recents)
{
    guint n_rows = 0;
    WeftBox band;

    click_on(find_widget(NULL, "open-sample"));
    wait_for_load();
    assert_int_equal(weft_experiment_get_n_events(get_scene()->experiment), 48625);
    for (const char *const *view = (const char *[]){"resources", "control-flow", NULL}; *view != NULL; view++) {
        for (guint row = 0; row < weft_row_list_get_timeline(get_rows(*view))->rows->len; row++)
            n_rows += (guint)weft_timeline_view_locate(WEFT_TIMELINE_VIEW(find_widget(NULL, *view)), row, &band);
    }
    assert_int_equal(gtk_widget_get_allocated_height(GTK_WIDGET(get_window())), SCREEN_HEIGHT);
    assert_true(n_rows >= 20);

    send_input("key ctrl+w");
    assert_null(get_viewpoint());
    click_on(find_label(find_widget(NULL, "recents"), "tour"));
    wait_for_load();
    assert_string_equal(gtk_window_get_title(GTK_WINDOW(get_window())), "tour – Weft");
}

WEFT_TEST(wheel_and_keys_zoom_about_the_pointer_down_to_nanoseconds)
{
    open_sample("tour/tour");

    GtkWidget *view = find_widget(NULL, "control-flow");
    WeftStrip strip = get_strip(view);
    gint64 held_ns = weft_strip_get_time(&strip, 700), whole_ns = weft_range_length(get_model()->extent);

    point_at(view, 700, 50);
    send_input("keydown ctrl click --repeat 4 --delay 1 4 keyup ctrl");
    assert_in_range(weft_range_length(get_model()->visible), whole_ns / 5, whole_ns / 2);
    assert_in_range(weft_strip_get_x(&strip, held_ns), 699, 701);
    send_input("keydown w");
    wait_until(weft_range_length(get_model()->visible) < whole_ns / 50);
    send_input("keyup w key --repeat 30 --delay 1 plus");
    assert_int_equal(weft_range_length(get_model()->visible), WEFT_MIN_VISIBLE_NS);
    assert_true(ABS(get_model()->visible.start_ns - held_ns) < 100);

    gint64 start_ns = get_model()->visible.start_ns;

    send_input("key d");
    assert_true(get_model()->visible.start_ns > start_ns);
    send_input("key Home");
    assert_true(shows_whole_trace());
}

WEFT_TEST(drags_zoom_to_a_range_and_pan)
{
    open_sample("tour/tour");

    GtkWidget *view = find_widget(NULL, "cpu-usage"), *overview = find_widget(NULL, "WeftOverview");
    WeftStrip strip = get_strip(view);
    WeftRange wanted = {weft_strip_get_time(&strip, 500), weft_strip_get_time(&strip, 600)};

    drag(view, 3, 500, 600, 20);
    assert_true(weft_range_equal(get_model()->visible, wanted));

    gint64 held_ns = weft_strip_get_time(&strip, 900);

    drag(view, 2, 900, 400, 20);
    assert_in_range(weft_strip_get_x(&strip, held_ns), 399, 401);

    WeftBox window = weft_overview_get_window(&strip);

    drag(overview, 1, window.x + 50, window.x + 350, 10);
    assert_in_range(weft_overview_get_window(&strip).x, window.x + 299, window.x + 301);
    assert_int_equal(weft_range_length(get_model()->visible), weft_range_length(wanted));
    assert_false(get_model()->has_selection);
    point_at(find_widget(NULL, "WeftRuler"), 800, 10);
    send_input("click --repeat 2 --delay 1 1");
    assert_true(shows_whole_trace());
}

WEFT_TEST(a_click_on_a_cpu_moves_the_threads_the_events_and_the_details)
{
    open_sample("tour/tour");
    click_row("resources", "CPU 3", 1935 * WEFT_NS_PER_MS);

    const WeftGridFrame *events = get_grid("events");
    guint64 row = weft_event_list_count_before(get_scene()->experiment, get_model()->selection.start_ns);

    assert_string_equal(get_focused_tid(), "358");
    locate_row("control-flow", "sha256sum");
    assert_true(details_say("sha256sum (358)"));
    assert_non_null(find_label(find_widget(NULL, "WeftStatusBar"), "sha256sum (358)"));
    assert_int_equal(events->current_row, row);
    assert_true(g_str_has_prefix(get_cell(events, row, "Time"), "1.93"));
}

WEFT_TEST(an_event_that_the_scheduler_cannot_place_names_its_own_thread)
{
    open_sample("ftrace-run/trace.dat");
    assert_string_equal(get_cell(get_grid("events"), 0, "Thread"), "bash (137)");
}

WEFT_TEST(choosing_an_event_moves_the_timelines_and_the_details)
{
    open_sample("tour/tour");
    point_at(find_widget(NULL, "WeftRuler"), 300, 10);
    send_input("key --repeat 8 --delay 1 plus");
    click_cell("events", 1, "Event");
    assert_true(details_say(get_cell(get_grid("events"), 1, "Event")));
    send_input("key ctrl+End Up");

    g_autofree char *time = weft_format_offset(get_model()->selection.start_ns - get_model()->extent.start_ns, 1);

    assert_string_equal(get_cell(get_grid("events"), 48623, "Time"), time);
    assert_true(details_say(time));
    assert_false(shows_whole_trace());
    assert_true(weft_range_contains(get_model()->visible, get_model()->selection.start_ns));
}

static gint64
sum_counts(void)
{
    const WeftTable *table = weft_table_page_get_table(WEFT_TABLE_PAGE(find_widget(NULL, "event-counts")));
    gint64 sum = 0;

    for (guint row = 0; row < weft_table_get_n_rows(table); row++)
        sum += weft_table_get_row(table, row)[1].integer;
    return sum;
}

WEFT_TEST(tables_follow_a_dragged_range_and_their_rows_lead_back)
{
    open_sample("tour/tour");
    drag(find_widget(NULL, "cpu-usage"), 1, 1100, 800, 20);

    WeftRange range = get_model()->selection;
    g_autofree char *duration = weft_format_duration(weft_range_length(range));
    guint64 first = weft_event_list_count_before(get_scene()->experiment, range.start_ns);
    guint64 end = weft_event_list_count_before(get_scene()->experiment, range.end_ns);

    assert_in_range(weft_range_length(range), 500 * WEFT_NS_PER_MS, 600 * WEFT_NS_PER_MS);
    assert_true(details_say(duration));
    show_page("Events");
    assert_int_equal(get_grid("events")->first_marked, first);
    show_page("Event Counts");
    assert_int_equal(sum_counts(), end - first);
    click_on(find_label(NULL, "Only the selected"));
    assert_int_equal(sum_counts(), 48625);
    click_on(find_label(NULL, "Only the selected"));

    show_page("Threads");
    assert_true(g_str_has_prefix(get_cell(get_grid("threads"), 0, "Name"), "worker-"));
    click_cell("threads", 0, "Name");
    assert_string_equal(get_focused_tid(), get_cell(get_grid("threads"), 0, "TID"));
    locate_row("control-flow", get_focused_tid());
    click_cell("threads", -1, "TID");
    assert_string_equal(get_cell(get_grid("threads"), 0, "TID"), "1");
    send_input("key f");
    assert_in_range(weft_range_length(get_model()->visible), weft_range_length(range), 2 * weft_range_length(range));
    send_input("key Escape");
    assert_false(get_model()->has_selection);

    show_page("Event Counts");
    click_cell("event-counts", 0, "Event");
    assert_true(details_say(get_cell(get_grid("event-counts"), 0, "Event")));
}

WEFT_TEST(segments_share_a_page_whose_plots_follow_the_selection_and_lead_back)
{
    open_sample("tour/tour");
    weft_document_choose(weft_viewpoint_get_document(get_viewpoint()),
                         weft_catalog_find_table(weft_experiment_get_catalog(get_scene()->experiment), "futex-waits"),
                         TRUE);
    wait_until(find_label(find_widget(NULL, "WeftTabs"), "Futex Waits") != NULL);
    wait_for_load();
    show_page("Futex Waits");
    click_cell("futex-waits", -1, "Duration");

    g_autofree char *longest = g_strdup(get_cell(get_grid("futex-waits"), 0, "Duration"));

    click_on(find_label(find_widget(NULL, "WeftSegmentsPage"), "Histogram"));

    GtkWidget *plot = find_widget(NULL, "futex-waits-histogram");
    int x = gtk_widget_get_width(plot);

    /* The pointer changes over a bin. */
    while (gtk_widget_get_cursor(plot) == NULL && x > 0)
        point_at(plot, x -= 6, 50);
    click_at(plot, x, 50);
    assert_true(get_model()->has_selection && !weft_view_model_has_range(get_model()));
    assert_true(weft_range_length(get_model()->visible) < weft_range_length(get_model()->extent));
    send_input("click --repeat 2 --delay 1 1");

    g_autofree char *selected = weft_format_duration(weft_range_length(get_model()->selection));

    assert_string_equal(selected, longest);

    /* Nothing waits so early. */
    send_input("key Home");
    drag(find_widget(NULL, "cpu-usage"), 1, 300, 400, 10);

    WeftRange early = get_model()->selection;

    click_at(plot, x, 50);
    assert_null(gtk_widget_get_cursor(plot));
    assert_true(weft_range_equal(get_model()->selection, early));
    assert_true(weft_range_equal(get_model()->visible, get_model()->extent));
}

WEFT_TEST(a_thread_is_found_and_its_wakers_walked_by_keyboard)
{
    open_sample("startup/startup");
    send_input("key ctrl+f type startup.sh");
    send_input("key Return");
    assert_string_equal(get_focused_tid(), "240");
    assert_true(shows_whole_trace());
    send_input("key n");
    assert_string_equal(get_focused_tid(), "243");
    send_input("key shift+n");
    click_row("control-flow", "240", 2 * WEFT_NS_PER_S);
    assert_true(details_say("wait4"));
    send_input("key bracketleft bracketleft bracketleft");
    assert_string_equal(get_focused_tid(), "263");
    send_input("key bracketright");
    assert_string_equal(get_focused_tid(), "262");
    click_row("control-flow", "263", WEFT_NS_PER_S);
    assert_true(details_say("2.500 s"));
}

WEFT_TEST(one_wake_up_is_zoomed_to_and_its_latency_read_off)
{
    open_sample("rt-periodic/rt-periodic");
    click_row("control-flow", "fast:0", WEFT_NS_PER_S);
    for (int i = 0; i < 20 && !details_say("Wake-up latency"); i++)
        send_input("key Right");
    send_input("key f");

    const WeftGridFrame *events = get_grid("events");
    gint64 latency_ns = weft_range_length(get_model()->subject.interval.range);
    g_autofree char *latency = weft_format_duration(latency_ns);

    assert_true(details_say(latency) && details_say("Wake-up latency") && details_say("a timer on CPU 1"));
    assert_in_range(weft_range_length(get_model()->visible), latency_ns, 2 * latency_ns);
    assert_string_equal(get_cell(events, events->current_row, "Event"), "sched_waking");

    /* Few threads do anything in so short a time. */
    wait_until(weft_row_list_get_length(get_rows("control-flow")) < 10);
    locate_row("control-flow", "fast:0");
    send_input("key h");
    assert_int_equal(weft_row_list_get_n_idle(get_rows("control-flow")), 0);
    locate_row("control-flow", "fast:0");
}

WEFT_TEST(sections_fold_and_resize_and_the_drawer_hides)
{
    open_sample("tour/tour");

    GtkWidget *threads = find_widget(NULL, "control-flow"), *cpus = find_widget(NULL, "resources");
    int threads_height = gtk_widget_get_height(threads), cpus_height = gtk_widget_get_height(cpus);

    point_at(threads, 600, -10);
    send_input("mousedown 1 mousemove_relative 0 40");
    send_input("mouseup 1");
    assert_int_equal(gtk_widget_get_height(cpus), cpus_height + 40);
    assert_int_equal(gtk_widget_get_height(threads), threads_height - 40);
    click_on(find_label(NULL, "Resources"));
    assert_null(find_widget(NULL, "resources"));
    assert_in_range(gtk_widget_get_height(threads), threads_height + cpus_height, threads_height + cpus_height + 8);
    send_input("key q");
    assert_null(find_widget(NULL, "events"));
    assert_true(gtk_widget_get_height(threads) > threads_height + cpus_height + 100);
    click_at(threads, 12, locate_row("control-flow", "init"));
    assert_false(weft_row_list_shows(get_rows("control-flow"), find_row("control-flow", "tour.sh")));
}

WEFT_TEST(what_cannot_be_opened_gets_a_page_that_says_why)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *missing = g_build_filename(scratch, "<b>gone & lost", NULL);
    g_autofree char *metadata = g_build_filename(scratch, "metadata", NULL);

    open_path(missing);
    assert_non_null(find_label(find_widget(NULL, "notice"), "<b>gone & lost: No such file"));
    open_path(scratch);
    assert_non_null(find_label(find_widget(NULL, "notice"), "no trace"));
    assert_true(g_file_set_contents(metadata, "/* CTF 1.8 */\ntrace { major = ; };\n", -1, NULL));
    click_on(find_label(NULL, "Try Again"));
    wait_for_load();
    assert_non_null(find_label(find_widget(NULL, "notice"), metadata));
    assert_null(get_viewpoint());
}

WEFT_TEST(a_trace_is_explored_while_it_loads_and_kept_when_cancelled)
{
    g_autofree char *path = weft_sample_dup_path("containers/containers");

    g_setenv("WEFT_IMPORTER", STALLING_IMPORTER, TRUE);
    weft_window_open(get_window(), (const char *[]){path, NULL});
    wait_until(find_widget(NULL, "control-flow") != NULL && get_rows("control-flow") != NULL &&
               weft_row_list_get_length(get_rows("control-flow")) > 0);
    send_input("key plus Down");
    assert_false(shows_whole_trace());
    assert_int_not_equal(get_model()->focus, WEFT_NO_THREAD);
    assert_non_null(find_label(find_widget(NULL, "WeftStatusBar"), "Reading: "));

    click_on(find_widget(NULL, "cancel"));
    wait_for_load();
    g_unsetenv("WEFT_IMPORTER");
    assert_non_null(find_label(find_widget(NULL, "banner"), "cancelled"));
    assert_null(find_widget(NULL, "cancel"));
    assert_int_equal(weft_experiment_get_n_traces(get_scene()->experiment), 1);

    /* The banner may be renewed while its button is down. */
    point_at(find_label(NULL, "Read Again"), 5, 5);
    send_input("mousedown 1");
    g_signal_emit_by_name(weft_viewpoint_get_document(get_viewpoint()), "progress");
    send_input("mouseup 1");
    wait_for_load();
    assert_null(find_label(NULL, "cancelled"));
    assert_null(weft_experiment_get_warnings(get_scene()->experiment)[0]);
    assert_int_equal(weft_experiment_get_n_events(get_scene()->experiment), 11226);
}

WEFT_TEST(a_cut_stream_opens_under_a_banner_that_names_it)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *trace = weft_tick_trace_write(&(WeftTickTrace){.step_ns = 10, .n_ticks = 1000}, scratch, "ticks");
    g_autofree char *stream = g_build_filename(trace, "stream", NULL);
    struct stat about;

    assert_int_equal(stat(stream, &about), 0);
    assert_int_equal(truncate(stream, about.st_size / 2 + 3), 0);
    open_path(trace);
    assert_in_range(weft_experiment_get_n_events(get_scene()->experiment), 400, 600);
    assert_non_null(find_label(find_widget(NULL, "banner"), stream));

    /* It has no kernel events, so the views say what they lack and leave their room to the events. */
    assert_non_null(find_label(find_widget(NULL, "WeftSection"), "sched_switch"));
    assert_true(gtk_widget_get_height(find_widget(NULL, "events")) > SCREEN_HEIGHT / 2);
    click_on(find_label(NULL, "Show Summary"));
    assert_non_null(find_widget(NULL, "summary"));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(the_sample_opens_from_the_welcome_page_and_again_from_its_recents),
        WINDOW_TEST(wheel_and_keys_zoom_about_the_pointer_down_to_nanoseconds),
        WINDOW_TEST(drags_zoom_to_a_range_and_pan),
        WINDOW_TEST(a_click_on_a_cpu_moves_the_threads_the_events_and_the_details),
        WINDOW_TEST(an_event_that_the_scheduler_cannot_place_names_its_own_thread),
        WINDOW_TEST(choosing_an_event_moves_the_timelines_and_the_details),
        WINDOW_TEST(tables_follow_a_dragged_range_and_their_rows_lead_back),
        WINDOW_TEST(segments_share_a_page_whose_plots_follow_the_selection_and_lead_back),
        WINDOW_TEST(a_thread_is_found_and_its_wakers_walked_by_keyboard),
        WINDOW_TEST(one_wake_up_is_zoomed_to_and_its_latency_read_off),
        WINDOW_TEST(sections_fold_and_resize_and_the_drawer_hides),
        WINDOW_TEST(what_cannot_be_opened_gets_a_page_that_says_why),
        WINDOW_TEST(a_trace_is_explored_while_it_loads_and_kept_when_cancelled),
        WINDOW_TEST(a_cut_stream_opens_under_a_banner_that_names_it),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
