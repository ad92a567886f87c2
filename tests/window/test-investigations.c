/* Whole investigations, from opening a recording to an answer that its workload planted. */
#include "flames/flame-view.h"
#include "probes.h"
#include "scratch.h"
#include "table-page.h"
#include "timeline-view.h"
#include "units.h"

static const WeftTable *
get_table(const char *page)
{
    assert_non_null(find_widget(NULL, page));
    return weft_table_page_get_table(WEFT_TABLE_PAGE(find_widget(NULL, page)));
}

static WeftTableCell
look_up(const WeftTable *table, guint row, const char *name)
{
    guint n_columns;
    const WeftTableColumn *columns = weft_table_get_columns(table, &n_columns);

    for (guint i = 0; i < n_columns; i++) {
        if (g_str_equal(columns[i].name, name))
            return weft_table_get_cell(table, row, i);
    }
    g_error("there is no column %s", name);
}

static gint64
sum_times(const WeftTable *table, guint row)
{
    return look_up(table, row, "busy_ns").integer + look_up(table, row, "idle_ns").integer +
           look_up(table, row, "unknown_ns").integer;
}

static void
find_thread(const char *name)
{
    send_input("key ctrl+f");
    type_text(name, "Return");
}

/* The text beside a title in Details. */
static GtkWidget *
find_detail(const char *title)
{
    assert_true(details_say(title));
    return gtk_widget_get_next_sibling(find_label(find_widget(NULL, "details"), title));
}

static const char *
get_detail(const char *title)
{
    return gtk_label_get_text(GTK_LABEL(find_detail(title)));
}

/* The lines under "Meanwhile" have no titles, and each begins with a duration. */
static gint64
sum_rivals(void)
{
    gint64 sum_ns = 0;

    for (GtkWidget *text = find_detail("Meanwhile");; text = gtk_widget_get_next_sibling(text)) {
        char *unit;
        double amount = g_ascii_strtod(gtk_label_get_text(GTK_LABEL(text)), &unit);

        sum_ns += llround(amount * (g_str_has_prefix(unit, " ms") ? 1e6 : g_str_has_prefix(unit, " ns") ? 1 : 1e3));
        text = gtk_widget_get_next_sibling(text);
        if (*gtk_label_get_text(GTK_LABEL(text)) != '\0')
            return sum_ns;
    }
}

/* How many pixels across the row of a CPU have @turns. */
static guint
count_turns(const char *cpu, WeftCpuTurns turns)
{
    const WeftTimeline *timeline = weft_row_list_get_timeline(get_rows("resources"));
    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(get_model()->visible, 1000);
    guint8 marks[1000] = {0};
    guint count = 0;

    timeline->class->mark_turns(timeline, weft_timeline_get_row(timeline, find_row("resources", cpu)), grid, turns,
                                marks);
    for (guint x = 0; x < grid->n_pixels; x++)
        count += marks[x];
    return count;
}

/* The tracer's own counters say that it discarded 33,579 kernel events and 14,464 in user space. */
WEFT_TEST(can_this_trace_be_trusted)
{
    open_sample("lossy/discard");
    assert_true(shows_whole_trace());
    click_on(find_label(find_widget(NULL, "banner"), "Show All 2"));
    wait_until(says("summary", "33,579 events, in 5 gaps"));
    wait_until(says("summary", "14,464 events, in 5 gaps"));

    type_filter("state == lost", "Return");
    send_input("key n f");
    assert_true(details_say("Events lost"));

    WeftRange gap = get_model()->visible;

    assert_false(shows_whole_trace());
    open_sample("lossy/discard");
    assert_true(weft_range_equal(get_model()->visible, gap));
}

/* `urgent`, at real-time priority 80, twice kept `fast` from its CPU for 3 ms. `low` wakes `hog`. */
WEFT_TEST(who_had_the_cpu_when_my_thread_was_late)
{
    open_sample("rt-periodic/rt-periodic");
    find_thread("214");
    send_input("key o");

    WeftRange wait = get_model()->subject.interval.range;

    assert_in_range(weft_range_length(wait), 3000 * WEFT_NS_PER_US, 3100 * WEFT_NS_PER_US);
    assert_true(weft_range_length(get_model()->visible) < 2 * weft_range_length(wait));
    assert_non_null(strstr(get_detail("Meanwhile"), "urgent:0 (215), prio 19"));
    assert_in_range(sum_rivals(), weft_range_length(wait) - 1000, weft_range_length(wait) + 1000);

    g_autofree char *cpu = g_strconcat("CPU ", get_detail("CPU"), NULL);

    locate_row("pinned control-flow", "214");
    locate_row("pinned control-flow", "215");
    locate_row("pinned resources", cpu);

    /* The next wait's pins take their place. A wake-up from an interrupt pins the states of its CPU, and no thread. */
    send_input("key Home");
    answer_prompt("ctrl+g", "0.5..2");
    find_thread("215");
    send_input("key o");
    assert_true(details_say("Wake-up latency"));
    assert_true(g_str_has_prefix(get_detail("Woken by"), "a timer"));
    assert_int_equal(weft_row_list_get_length(get_rows("pinned control-flow")), 1);
    assert_in_range(sum_rivals() - weft_range_length(get_model()->subject.interval.range) + 10, 0, 20);
    send_input("key bracketleft");
    assert_string_equal(get_focused_tid(), "215");

    /* A row of wake-up latencies leads to the same. */
    send_input("key Home");
    run_command("wake-up latency statistics");
    type_filter("name == \"hog:0\"", "Escape");
    wait_until(weft_table_get_n_rows(get_table("sched-latency-stats")) == 1);

    gint64 worst_ns = look_up(get_table("sched-latency-stats"), 0, "max_ns").integer;

    click_cell("sched-latency-stats", 0, "Maximum");
    send_input("key Return");
    assert_int_equal(weft_range_length(get_model()->subject.interval.range), worst_ns);
    assert_in_range(sum_rivals(), worst_ns - 2000, worst_ns + 2000);
    locate_row("pinned control-flow", "216");

    send_input("key Escape Escape Home");
    find_thread("210");
    send_input("key o bracketleft");
    assert_string_not_equal(get_focused_tid(), "210");
    send_input("key bracketright");
    assert_string_equal(get_focused_tid(), "210");
}

/* From 1 s to 1.5 s the sample runs little but the three workers of `render`. */
WEFT_TEST(who_is_using_the_cpus)
{
    open_sample("tour/tour");
    run_command("cpu usage");
    drag(find_widget(NULL, "cpu-usage"), 1, 800, 900, 20);
    assert_string_equal(look_up(get_table("processes"), 0, "name").text, "render");
    answer_prompt("ctrl+g", "1..1.5");
    show_page("CPUs");
    assert_int_equal(weft_table_get_n_rows(get_table("cpus")), 4);

    gint64 busy_ns = 0, running_ns = 0;

    for (guint row = 0; row < 4; row++) {
        assert_int_equal(sum_times(get_table("cpus"), row), 500 * WEFT_NS_PER_MS);
        busy_ns += look_up(get_table("cpus"), row, "busy_ns").integer;
    }
    show_page("Processes");
    assert_string_equal(look_up(get_table("processes"), 0, "name").text, "render");
    assert_string_equal(get_cell(get_grid("processes"), 0, "Of One CPU"), "218.9%");
    for (guint row = 0; row < weft_table_get_n_rows(get_table("processes")); row++)
        running_ns += look_up(get_table("processes"), row, "running_ns").integer;
    assert_int_equal(running_ns, busy_ns);

    const WeftCpuTurns *lit = &weft_viewpoint_get_state(get_viewpoint())->lit;

    point_at_cell("processes", 0, "Name");

    guint of_process = count_turns("CPU 0", *lit) + count_turns("CPU 1", *lit) + count_turns("CPU 2", *lit) +
                       count_turns("CPU 3", *lit);

    /* 1,094 ms, and as much again as lies in the margins, at 0.625 ms a pixel. */
    assert_in_range(of_process, 1750, 2400);
    show_page("Threads");
    assert_int_equal(lit->thread, WEFT_NO_THREAD);
    running_ns = 0;
    for (guint row = 0; row < weft_table_get_n_rows(get_table("threads")); row++) {
        assert_int_equal(g_str_has_prefix(look_up(get_table("threads"), row, "name").text, "worker-"), row < 3);
        running_ns += look_up(get_table("threads"), row, "running_ns").integer;
    }
    assert_int_equal(running_ns, busy_ns);

    g_autofree char *busiest = g_strdup(get_cell(get_grid("threads"), 0, "TID"));

    click_cell("threads", 0, "Name");
    assert_string_equal(get_focused_tid(), busiest);
}

/* The kernel recorded three moves of thread 344. `low` is bound to one CPU, so it waits there while others are idle. */
WEFT_TEST(why_is_a_cpu_idle_while_work_queues)
{
    open_sample("tour/tour");
    find_thread("344");
    assert_string_equal(get_detail("Migrations"), "3");

    g_autoptr(WeftPixelGrid) grid = weft_pixel_grid_new(get_model()->extent, 100000);
    g_autoptr(GArray) arrows =
        weft_timeline_dup_arrows(weft_row_list_get_timeline(get_rows("resources")), grid, get_model()->focus, 0);

    assert_int_equal(arrows->len, 3);

    open_sample("rt-periodic/rt-periodic");
    find_thread("217");
    assert_true(g_ascii_strtod(get_detail("Could have run"), NULL) > 24);
    send_input("key o");

    g_autofree char *own = g_strconcat("CPU ", get_detail("CPU"), NULL);
    WeftCpuTurns missed = {get_model()->focus, WEFT_TURNS_MISSED};

    assert_int_equal(count_turns(own, missed), 0);
    assert_in_range(count_turns(g_str_equal(own, "CPU 0") ? "CPU 1" : "CPU 0", missed), 700, 801);

    /* The kernel counted 1.982 s in which the quota of its container throttled this one. No CPU would have had it. */
    open_sample("containers/containers");
    find_thread("303");
    assert_in_range(llround(g_ascii_strtod(get_detail("Held back"), NULL) * 1000), 1700, 1982);
    missed.thread = get_model()->focus;
    assert_in_range(count_turns("CPU 0", missed) + count_turns("CPU 1", missed), 0, 10);
}

/* By their own clocks the three workers waited 478 ms for the mutex. The tracer's daemons slept for longer. */
WEFT_TEST(what_is_my_process_waiting_for)
{
    open_sample("tour/tour");
    run_command("waits");
    wait_until(find_widget(NULL, "waits") != NULL && get_table("waits") != NULL);
    for (guint row = 0; row < 3; row++)
        assert_true(look_up(get_table("waits"), row, "pid").integer > 337);
    find_thread("354");
    assert_true(says("waits", "pid == 350"));
    for (guint row = 0; row < weft_table_get_n_rows(get_table("waits")); row++)
        assert_int_equal(look_up(get_table("waits"), row, "pid").integer, 350);

    /* After the main thread's join. */
    assert_string_equal(look_up(get_table("waits"), 1, "object").text, "0x56256822d140");
    assert_in_range(look_up(get_table("waits"), 1, "total_ns").integer, 440 * WEFT_NS_PER_MS, 478 * WEFT_NS_PER_MS);
    click_cell("waits", 1, "Which");
    wait_until(find_widget(NULL, "lock-contention") != NULL);
    wait_for_load();
    assert_int_equal(get_grid("waits")->current_row, 1);
    click_on(find_label(find_widget(NULL, "waits"), "Show All"));
    assert_int_not_equal(look_up(get_table("waits"), 0, "pid").integer, 350);
}

/* By the kernel's statistics, rounded down to 10 ms, CPU 3 spent 400, 810, 400 and 410 ms above its lowest step. */
WEFT_TEST(was_the_clock_low)
{
    static const gint64 counted_ms[] = {400, 810, 400, 410};
    gint64 total_ns = 0;

    open_sample("cpufreq/cpufreq");
    assert_non_null(find_widget(find_widget(NULL, "WeftSectionStack"), "cpu-frequency"));
    show_page("Frequencies");
    type_filter("cpu == 3", "Return");

    const WeftTable *table =
        weft_table_page_get_table(WEFT_TABLE_PAGE(find_widget(find_widget(NULL, "WeftDrawer"), "cpu-frequency")));

    assert_int_equal(weft_table_get_n_rows(table), 6);
    assert_true(look_up(table, 0, "frequency_khz").is_null);
    for (guint row = 0; row < 6; row++)
        total_ns += sum_times(table, row);
    assert_int_equal(total_ns, weft_range_length(get_model()->extent) - 1);
    for (guint i = 0; i < G_N_ELEMENTS(counted_ms); i++)
        assert_in_range(sum_times(table, i + 2) / WEFT_NS_PER_MS, counted_ms[i], counted_ms[i] + 10);

    /* Process 216 works in short bursts, which the governor is slow to follow. */
    send_input("key Escape");
    find_thread("216");
    assert_string_equal(get_detail("Mean frequency"), "1.178 GHz");
    type_filter("tid == 216 && state == running && dur > 3ms", "Escape n");
    assert_true(g_str_has_suffix(get_detail("Mean frequency"), "Hz"));
    assert_true(g_str_has_prefix(get_detail("Last idle"), "state "));
}

/* `blend` spins for 4 ms a call, but once for 80. */
WEFT_TEST(which_function_is_slow_and_was_it_running)
{
    open_sample("tour/tour");
    run_command("functions table");
    type_filter("function == blend", "Return");
    assert_int_equal(look_up(get_table("functions"), 0, "calls").integer, 120);

    gint64 longest_ns = look_up(get_table("functions"), 0, "max_ns").integer;
    gint64 total_ns = look_up(get_table("functions"), 0, "total_ns").integer;

    assert_in_range(longest_ns, 80 * WEFT_NS_PER_MS, 90 * WEFT_NS_PER_MS);
    click_cell("functions", 0, "Function");
    send_input("key Return");
    wait_until(weft_range_length(get_model()->selection) == longest_ns);

    GtkWidget *stacks = find_widget(NULL, "call-stack");
    WeftBox band;

    assert_true(weft_timeline_view_locate(WEFT_TIMELINE_VIEW(stacks), get_model()->subject.row, &band));
    click_at(stacks, gtk_widget_get_width(stacks) * 0.6, band.y + band.height * 0.5);
    assert_true(details_say("blend"));
    assert_true(details_say("render.c:"));
    assert_true(details_say("On CPU"));
    assert_false(weft_view_model_has_range(get_model()));
    send_input("key c");
    wait_until(find_widget(NULL, "critical-path-summary") != NULL && get_table("critical-path-summary") != NULL);
    assert_in_range(look_up(get_table("critical-path-summary"), 0, "duration_ns").integer, longest_ns * 9 / 10,
                    longest_ns);

    /* The filter serves the flame graph too, and the palette leads on by keyboard. */
    send_input("key Escape");
    run_command("flame graph");

    GtkWidget *flames = find_widget(NULL, "WeftFlameView");

    assert_true(gtk_widget_is_focus(flames));
    assert_int_equal(weft_flame_view_get_graph(WEFT_FLAME_VIEW(flames))->frames[WEFT_FLAME_ROOT].total, total_ns);
    send_input("key Escape");
    run_command("callers");
    assert_true(gtk_widget_is_focus(find_widget(find_widget(NULL, "callers"), "WeftGrid")));
    assert_true(weft_table_get_n_rows(get_table("callers")) > 0);
}

/* No other program is there to drag from, so the window's target is handed the file. */
static void
drop_file(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_auto(GValue) files = G_VALUE_INIT;
    gboolean is_taken = FALSE;

    g_value_take_boxed(g_value_init(&files, GDK_TYPE_FILE_LIST), gdk_file_list_new_from_array(&file, 1));
    for (GtkWidget *widget = find_widget(NULL, "WeftWorkbench"); widget != NULL;
         widget = gtk_widget_get_parent(widget)) {
        g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);

        for (guint i = 0; i < g_list_model_get_n_items(controllers) && !is_taken; i++) {
            g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);

            if (GTK_IS_DROP_TARGET(controller))
                g_signal_emit_by_name(controller, "drop", &files, 0.0, 0.0, &is_taken);
        }
    }
    assert_true(is_taken);
    wait_for_load();
}

/* `sleep 0.15` is process 342. */
WEFT_TEST(my_own_analysis_is_run_marked_and_handed_over)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = g_build_filename(scratch, "naps.xml", NULL);

    assert_true(g_file_set_contents(
        path,
        "<tmfxml><stateProvider id='naps' version='1'><eventHandler eventName='syscall_(entry|exit)_clock_nanosleep'>"
        "<stateChange><stateAttribute type='eventField' value='TID'/><stateValue type='eventName'/></stateChange>"
        "</eventHandler></stateProvider><timeGraphView id='naps'><head><analysis id='naps'/></head>"
        "<entry path='342' displayText='true'><display type='self'/></entry></timeGraphView></tmfxml>",
        -1, NULL));
    open_sample("tour/tour");
    find_thread("342");
    send_input("key f");
    drop_file(path);
    wait_until(find_widget(NULL, "naps") != NULL);
    click_at(find_widget(NULL, "naps"), gtk_widget_get_width(find_widget(NULL, "naps")) * 0.6,
             locate_row("naps", "342"));
    send_input("key r m");
    type_text("nap", "Return");
    assert_in_range(weft_range_length(get_model()->selection), 150 * WEFT_NS_PER_MS, 151 * WEFT_NS_PER_MS);

    WeftRange nap = get_model()->selection;

    send_input("key Escape Escape Home ctrl+period");
    assert_true(weft_range_equal(get_model()->selection, nap));
    click_at(find_widget(NULL, "naps"), gtk_widget_get_width(find_widget(NULL, "naps")) * 0.6,
             locate_row("naps", "342"));
    run_command("copy as command");

    g_autofree char *command = paste_text();

    assert_true(g_str_has_prefix(command, "weft render naps "));
    assert_non_null(strstr(command, " --from "));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(can_this_trace_be_trusted),
        WINDOW_TEST(who_had_the_cpu_when_my_thread_was_late),
        WINDOW_TEST(who_is_using_the_cpus),
        WINDOW_TEST(why_is_a_cpu_idle_while_work_queues),
        WINDOW_TEST(what_is_my_process_waiting_for),
        WINDOW_TEST(was_the_clock_low),
        WINDOW_TEST(which_function_is_slow_and_was_it_running),
        WINDOW_TEST(my_own_analysis_is_run_marked_and_handed_over),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
