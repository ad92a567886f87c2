/* The layout and workspaces, in the real window. */
#include "cache-scratch.h"
#include "driver.h"
#include "export/exportable.h"
#include "kept-filters.h"
#include "probes.h"
#include "samples.h"
#include "tick-trace.h"
#include "timeline-view.h"
#include "workspace-file.h"
#include "workspace/log-dialog.h"

#include <glib/gstdio.h>

#define EPOCH_NS G_GINT64_CONSTANT(1700000000000000000)

static const WeftWorkspace *
get_workspace(void)
{
    return weft_keeper_get_workspace(weft_document_get_keeper(weft_viewpoint_get_document(get_viewpoint())));
}

static int
get_top(const char *name)
{
    double x, y;

    assert_non_null(find_widget(NULL, name));
    assert_true(gtk_widget_translate_coordinates(find_widget(NULL, name), GTK_WIDGET(get_window()), 0, 0, &x, &y));
    return (int)y;
}

static int
get_height(const char *name)
{
    assert_non_null(find_widget(NULL, name));
    return gtk_widget_get_height(find_widget(NULL, name));
}

static gboolean
file_has(const char *path, const char *text)
{
    g_autofree char *contents = NULL;

    return g_file_get_contents(path, &contents, NULL, NULL) && strstr(contents, text) != NULL;
}

/* As a file chooser does. */
static void
choose(const char *action, const char *path)
{
    assert_true(gtk_widget_activate_action(GTK_WIDGET(get_window()), action, "^aay", (const char *[]){path, NULL}));
    wait_for_load();
}

/* With no window manager, a popover is not where its coordinates say. */
static void
press(const char *label)
{
    assert_non_null(find_label(NULL, label));
    g_signal_emit_by_name(gtk_widget_get_ancestor(find_label(NULL, label), GTK_TYPE_BUTTON), "clicked");
    wait_for_load();
}

static char *
write_host(const char *folder, const char *host)
{
    return weft_tick_trace_write(&(WeftTickTrace){host, .offset_ns = EPOCH_NS, .step_ns = 1000, .n_ticks = 10}, folder,
                                 host);
}

/* An entry that is written again gets another. */
static char *
dup_cache_inodes(void)
{
    g_autoptr(GPtrArray) paths = weft_scratch_list_cache();
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < paths->len; i++) {
        GStatBuf status;

        assert_int_equal(g_stat(paths->pdata[i], &status), 0);
        g_string_append_printf(text, "%" G_GUINT64_FORMAT " ", (guint64)status.st_ino);
    }
    return g_string_free(text, FALSE);
}

/* The tid of the first row of Control Flow that is wholly in sight. */
static char *
dup_top_thread(void)
{
    WeftTimelineView *view = WEFT_TIMELINE_VIEW(find_widget(NULL, "control-flow"));
    const WeftTimeline *timeline = weft_row_list_get_timeline(weft_timeline_view_get_rows(view));
    WeftBox band;
    guint row = 0;

    while (!weft_timeline_view_locate(view, row, &band))
        assert_true(++row < timeline->rows->len);
    return g_strdup(weft_timeline_get_row(timeline, row)->note);
}

/* What "Copy as Command" gives for the events. */
static char *
dup_command(void)
{
    guint current;
    g_autoptr(GPtrArray) recipes =
        weft_widget_dup_recipes(find_widget(NULL, "events"), get_viewpoint(), NULL, &current);
    g_auto(GStrv) words = weft_recipe_dup_arguments(recipes->pdata[0], &(WeftExportStyle){.format = WEFT_EXPORT_CSV});

    return g_strjoinv(" ", words);
}

static guint
count_traces(void)
{
    return weft_experiment_get_n_traces(get_scene()->experiment);
}

WEFT_TEST(sections_are_moved_maximized_and_closed_and_stay_so)
{
    open_sample("tour/tour");

    int events_height = get_height("events");

    point_at(find_widget(NULL, "resources"), 60, -10);
    send_input("mousedown 1 mousemove_relative 0 150");
    send_input("mouseup 1");
    assert_true(get_top("control-flow") < get_top("resources"));
    click_on(find_widget(NULL, "cpu-usage"));
    send_input("key alt+Up");
    assert_in_range(get_top("cpu-usage"), get_top("control-flow"), get_top("resources"));
    click_on(find_in_section("resources", "close-section"));
    click_on(find_in_section("control-flow", "maximize-section"));
    assert_null(find_widget(NULL, "cpu-usage"));
    assert_true(get_height("control-flow") > SCREEN_HEIGHT / 2);
    point_at(find_widget(NULL, "WeftDrawer"), 600, -2);
    send_input("mousedown 1 mousemove_relative 0 -50");
    send_input("mouseup 1");

    int dragged_height = get_height("events");

    assert_in_range(dragged_height, events_height + 48, events_height + 52);
    send_input("key ctrl+w");
    open_sample("tour/tour");
    assert_int_equal(get_height("events"), dragged_height);
    assert_null(find_widget(NULL, "cpu-usage"));
    send_input("key x");
    assert_true(get_top("control-flow") < get_top("cpu-usage"));
    assert_null(find_widget(NULL, "resources"));
    send_input("key shift+q");
    assert_true(get_height("events") > 2 * events_height);
    send_input("key shift+q");
    gtk_widget_activate_action(find_widget(NULL, "events"), "section.reset", NULL);
    wait_for_load();
    assert_true(get_top("resources") < get_top("control-flow"));
    assert_int_equal(get_height("events"), events_height);
}

WEFT_TEST(a_small_screen_folds_the_machine_for_the_program)
{
    open_sample("mpi-imbalance/mpi-imbalance");
    assert_non_null(find_widget(NULL, "mpi-imbalance"));
    assert_non_null(find_widget(NULL, "control-flow"));
    assert_null(find_widget(NULL, "cpu-usage"));
    click_on(find_label(NULL, "CPU Usage"));
    assert_non_null(find_widget(NULL, "cpu-usage"));
}

WEFT_TEST(the_place_and_the_bookmarks_are_on_disk_without_closing_and_come_back)
{
    g_autofree char *path = weft_sample_dup_path("tour/tour");

    open_path(path);
    drag(find_widget(NULL, "cpu-usage"), 1, 500, 600, 20);
    send_input("key f m");
    send_input("type burst");
    send_input("key Tab a s Escape");

    WeftRange marked = get_model()->selection;

    send_input("key ctrl+f type sha256sum");
    send_input("key Return");
    assert_true(gtk_widget_activate_action(find_widget(NULL, "WeftDrawer"), "drawer.show-page", "s", "summary"));

    WeftViewModel before = *get_model();
    g_autofree char *file = weft_workspace_dup_automatic_path(get_workspace());

    wait_until(file_has(file, "\"summary\""));
    assert_true(file_has(file, "\"name\": \"burst\",\n      \"note\": \"as\""));
    assert_true(file_has(file, "sha256sum"));

    restart_with((const char *[]){path, NULL});
    assert_true(weft_range_equal(get_model()->visible, before.visible));
    assert_true(weft_range_equal(get_model()->selection, before.selection));
    assert_true(says("WeftStatusBar", "sha256sum (358)"));
    assert_non_null(find_widget(NULL, "summary"));
    send_input("key Escape Home ctrl+period F9");
    assert_true(weft_range_equal(get_model()->selection, marked));
    assert_true(says("sidebar", "burst"));
    send_input("key m");
    press("Remove");
    assert_false(says("sidebar", "burst"));
}

WEFT_TEST(pins_the_scroll_the_filter_and_the_times_outlast_another_host)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *other =
        weft_tick_trace_write(&(WeftTickTrace){"other", .is_kernel = TRUE, .step_ns = 1, .n_ticks = 1}, scratch, "a");

    open_sample("tour/tour");
    send_input("key ctrl+f type sha256sum");
    send_input("key Return p Escape");
    weft_viewpoint_edit(get_viewpoint())->model.time_format = WEFT_TIMES_ABSOLUTE;
    weft_viewpoint_commit(get_viewpoint());
    weft_viewpoint_set_filter(get_viewpoint(), "tid == 358");
    wait_for_load();

    g_autofree char *top = dup_top_thread();

    assert_string_not_equal(top, "1");
    choose("workspace.add-paths", other);
    assert_int_equal(weft_experiment_get_n_hosts(get_scene()->experiment), 2);
    assert_string_equal(weft_viewpoint_get_filter_text(get_viewpoint()), "tid == 358");
    assert_int_equal(get_model()->time_format, WEFT_TIMES_ABSOLUTE);

    const WeftTimeline *timeline = weft_viewpoint_find_timeline(get_viewpoint(), "control-flow");
    const GArray *pinned = weft_viewpoint_get_row_choices(get_viewpoint(), "control-flow")->pinned;
    g_autofree char *later_top = dup_top_thread();

    assert_int_equal(pinned->len, 1);
    assert_string_equal(
        weft_timeline_get_row(timeline, weft_rows_find_key(timeline, g_array_index(pinned, guint64, 0)))->note, "358");
    assert_string_equal(later_top, top);
}

WEFT_TEST(pins_outlast_the_absence_of_their_trace)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *tour = weft_sample_dup_path("tour/tour"), *other = weft_sample_dup_path("containers/containers");
    g_autofree char *file = g_build_filename(scratch, "both.weft", NULL);

    open_path(tour);
    send_input("key ctrl+f type sha256sum");
    send_input("key Return p Escape");
    choose("workspace.add-paths", other);
    choose("workspace.save-to", file);
    choose("workspace.remove", tour);
    assert_int_equal(weft_viewpoint_get_row_choices(get_viewpoint(), "control-flow")->pinned->len, 0);
    send_input("key ctrl+f type kthreadd");
    send_input("key Return p Escape");
    assert_int_equal(weft_viewpoint_get_row_choices(get_viewpoint(), "control-flow")->pinned->len, 1);
    choose("workspace.add-paths", tour);
    assert_int_equal(weft_viewpoint_get_row_choices(get_viewpoint(), "control-flow")->pinned->len, 2);
}

WEFT_TEST(traces_are_added_shifted_and_removed_without_reading_the_rest)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *folder = g_build_filename(scratch, "a-folder-whose-name-is-longer-than-the-form-is-wide", NULL);
    g_autofree char *web = write_host(folder, "web"), *db = write_host(folder, "db");

    open_path(web);
    choose("workspace.add-paths", db);
    assert_int_equal(count_traces(), 2);

    g_autofree char *entries = dup_cache_inodes();

    send_input("key F9");
    click_on(find_label(find_widget(NULL, "WeftTraceList"), "db"));
    send_input("type 2.5us");
    send_input("key Return");
    wait_until(says("sidebar", "Shifted by +2.5 µs"));
    assert_int_equal(get_model()->extent.end_ns, EPOCH_NS + 9000 + 2500 + 1);

    g_autofree char *later_entries = dup_cache_inodes();

    assert_string_equal(later_entries, entries);

    g_autofree char *command = dup_command(), *shift = g_strdup_printf("--shift %s=+2500ns", db);

    assert_non_null(strstr(command, shift));
    click_on(find_label(find_widget(NULL, "WeftTraceList"), "web"));
    press("Remove From");
    assert_int_equal(count_traces(), 1);
    assert_int_equal(get_model()->extent.start_ns, EPOCH_NS + 2500);
}

WEFT_TEST(a_named_workspace_asks_for_a_trace_that_has_moved)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *trace = write_host(scratch, "web"), *moved = g_build_filename(scratch, "moved", NULL);
    g_autofree char *file = g_build_filename(scratch, "run.weft", NULL), *stem = g_build_filename(scratch, "run", NULL);

    open_path(trace);
    send_input("key m");
    send_input("key Return");
    choose("workspace.save-to", stem);
    assert_string_equal(gtk_window_get_title(GTK_WINDOW(get_window())), "run.weft – Weft");
    assert_true(file_has(file, "\"path\": \"web\""));

    assert_int_equal(g_rename(trace, moved), 0);
    restart_with((const char *[]){file, NULL});
    assert_true(says("notice", "Where Is the Trace?"));
    assert_true(says("notice", trace));
    choose("workspace.relocate", moved);
    assert_int_equal(weft_node_count(weft_workspace_get_bookmarks(get_workspace())), 1);
    wait_until(file_has(file, "\"path\": \"moved\""));
}

WEFT_TEST(version_1_opens_with_its_place_and_layout)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *original = g_build_filename(g_getenv("WEFT_TEST_DATA"), "version-1.weft", NULL);
    g_autofree char *file = g_build_filename(scratch, "w.weft", NULL), *text = NULL;

    for (const char *const *name = (const char *[]){"cluster/web", "cluster/db", "cluster/cache", "caf\xe9", NULL};
         *name != NULL; name++)
        g_free(weft_tick_trace_write(&(WeftTickTrace){.offset_ns = EPOCH_NS, .step_ns = 1000, .n_ticks = 10}, scratch,
                                     *name));
    assert_true(g_file_get_contents(original, &text, NULL, NULL) && g_file_set_contents(file, text, -1, NULL));
    open_path(file);
    assert_int_equal(count_traces(), 3);
    assert_true(weft_range_equal(get_model()->visible, (WeftRange){EPOCH_NS + 100, EPOCH_NS + 4000}));
    assert_true(weft_range_equal(get_model()->selection, (WeftRange){EPOCH_NS + 1001, EPOCH_NS + 3003}));
    assert_int_equal(weft_viewpoint_get_state(get_viewpoint())->row_height, 22);
    assert_true(says("sidebar", "Slow request"));
    assert_non_null(find_widget(NULL, "summary"));

    /* Only looking changes nothing. */
    send_input("key ctrl+w");
    assert_true(file_has(file, text));
}

WEFT_TEST(a_workspace_that_cannot_be_read_is_named_and_left_alone)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *trace = write_host(scratch, "web"), *file = g_build_filename(scratch, "run.weft", NULL);
    const char *newer = "{\"weft_workspace\": 2, \"saved_by\": \"Weft 9\"}";

    open_path(trace);
    choose("workspace.save-to", file);
    assert_true(g_file_set_contents(file, newer, -1, NULL));
    send_input("key plus");
    wait_until(says("banner", "are not being saved"));
    restart_with((const char *[]){file, NULL});
    assert_true(says("notice", "run.weft is a workspace of version 2, saved by Weft 9"));
    assert_true(file_has(file, newer));
}

WEFT_TEST(places_of_symbols_stay_with_their_workspace)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *web = write_host(scratch, "web"), *db = write_host(scratch, "db");

    open_path(web);

    WeftSymbolChoices *choices =
        weft_library_get_symbols(weft_document_get_library(weft_viewpoint_get_document(get_viewpoint())));

    weft_symbol_choices_add(choices, web);
    weft_symbol_choices_set_sysroot(choices, scratch);
    send_input("key ctrl+w");
    open_path(db);
    assert_null(weft_symbol_choices_get_paths(choices)[0]);
    assert_null(weft_symbol_choices_get_sysroot(choices));
    weft_symbol_choices_add(choices, db);
    open_path(web);
    assert_true(g_strv_equal(weft_symbol_choices_get_paths(choices), (const char *[]){web, NULL}));
    assert_string_equal(weft_symbol_choices_get_sysroot(choices), scratch);
}

WEFT_TEST(a_new_name_keeps_analyses_that_are_missing_or_broken)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *file = g_build_filename(scratch, "a.weft", NULL),
                    *copy = g_build_filename(scratch, "b.weft", NULL);
    g_autofree char *broken = g_build_filename(scratch, "broken.xml", NULL);

    g_free(write_host(scratch, "web"));
    assert_true(g_file_set_contents(broken, "<tmfxml>", -1, NULL));
    assert_true(g_file_set_contents(
        file, "{\"weft_workspace\": 1, \"traces\": [{\"path\": \"web\"}], \"xml\": [\"gone.xml\", \"broken.xml\"]}", -1,
        NULL));
    open_path(file);
    choose("workspace.save-to", copy);
    assert_true(file_has(copy, "\"gone.xml\""));
    assert_true(file_has(copy, "\"broken.xml\""));
}

WEFT_TEST(kept_filters_that_are_read_only_are_left_alone)
{
    g_autofree char *file = g_build_filename(g_get_user_config_dir(), "weft", "filters.ini", NULL);

    assert_true(weft_kept_filters_set("old", "cpu == 1", NULL));
    assert_int_equal(g_chmod(file, 0444), 0);
    open_sample("tour/tour");
    weft_viewpoint_set_filter(get_viewpoint(), "cpu == 0");
    assert_true(gtk_widget_activate_action(find_widget(NULL, "events"), "filter.keep", "s", "new"));
    wait_for_load();
    assert_false(file_has(file, "cpu == 0"));
    assert_true(says("WeftRemark", "filters.ini: Permission denied"));
}

WEFT_TEST(a_second_experiment_gets_a_window_of_its_own)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *web = write_host(scratch, "web"), *db = write_host(scratch, "db");
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(get_window()));

    choose("win.open-paths", web);
    choose("win.open-paths", db);
    choose("win.open-paths", db);

    GList *windows = gtk_application_get_windows(application);

    assert_int_equal(g_list_length(windows), 2);

    GtkWindow *other = windows->data != get_window() ? windows->data : windows->next->data;

    assert_string_equal(gtk_window_get_title(GTK_WINDOW(get_window())), "web – Weft");
    assert_string_equal(gtk_window_get_title(other), "db – Weft");
    gtk_widget_activate_action(GTK_WIDGET(other), "win.close-trace", NULL);
    wait_until(g_list_length(gtk_application_get_windows(application)) == 1);
}

static GtkWidget *
find_log_dialog(void)
{
    GListModel *windows = gtk_window_get_toplevels();

    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);

        if (WEFT_IS_LOG_DIALOG(window))
            return window;
    }
    return NULL;
}

static void
apply_pattern(const char *pattern)
{
    gtk_editable_set_text(GTK_EDITABLE(find_widget(find_log_dialog(), "AdwEntryRow")), pattern);
    gtk_widget_activate_action(find_log_dialog(), "log.apply", NULL);
}

WEFT_TEST(a_log_is_given_a_pattern_and_then_the_start_of_a_trace)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *log = g_build_filename(scratch, "app.log", NULL);
    g_autofree char *trace = write_host(scratch, "web");

    assert_true(g_file_set_contents(log, "at 7 go\nat 9 stop\n", -1, NULL));
    open_path(log);
    press("Read as a Log…");
    apply_pattern("(?<time_us>\\d+");
    wait_until(find_label(find_log_dialog(), "missing closing parenthesis") != NULL);
    apply_pattern("(?<time_us>\\d+) (?<name>\\w+)");
    wait_until(find_log_dialog() == NULL);
    wait_for_load();
    assert_int_equal(weft_experiment_get_range(get_scene()->experiment).start_ns, 7000);

    choose("workspace.add-paths", trace);
    wait_until(count_traces() == 2 && says("banner", "does not overlap"));
    press("Align Starts");
    wait_until(weft_range_length(weft_experiment_get_range(get_scene()->experiment)) == 9001);
    assert_false(says("banner", "does not overlap"));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(sections_are_moved_maximized_and_closed_and_stay_so),
        WINDOW_TEST(a_small_screen_folds_the_machine_for_the_program),
        WINDOW_TEST(the_place_and_the_bookmarks_are_on_disk_without_closing_and_come_back),
        WINDOW_TEST(pins_the_scroll_the_filter_and_the_times_outlast_another_host),
        WINDOW_TEST(pins_outlast_the_absence_of_their_trace),
        WINDOW_TEST(a_named_workspace_asks_for_a_trace_that_has_moved),
        WINDOW_TEST(version_1_opens_with_its_place_and_layout),
        WINDOW_TEST(a_workspace_that_cannot_be_read_is_named_and_left_alone),
        WINDOW_TEST(traces_are_added_shifted_and_removed_without_reading_the_rest),
        WINDOW_TEST(a_log_is_given_a_pattern_and_then_the_start_of_a_trace),
        WINDOW_TEST(places_of_symbols_stay_with_their_workspace),
        WINDOW_TEST(a_new_name_keeps_analyses_that_are_missing_or_broken),
        WINDOW_TEST(kept_filters_that_are_read_only_are_left_alone),
        WINDOW_TEST(a_second_experiment_gets_a_window_of_its_own),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
