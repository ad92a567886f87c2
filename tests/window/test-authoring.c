#include "authoring/editor.h"
#include "authoring/suggestions.h"
#include "driver.h"
#include "probes.h"
#include "samples.h"
#include "scratch.h"
#include "table-page.h"
#include "timeline-view.h"
#include "units.h"

#include <glib/gstdio.h>

#define AUTHORING_TEST(name) cmocka_unit_test_setup_teardown(name, open_window, forget_files)
#define CHANGE_LINE 4

static const char analysis[] = "<tmfxml>\n"
                               "<stateProvider id='mine' version='1'>\n"
                               "<eventHandler eventName='sched_switch'>\n"
                               "<stateChange><stateAttribute type='eventField' value='cpu'/>\n"
                               "<stateValue type='eventField' value='next_comm'/></stateChange>\n"
                               "</eventHandler></stateProvider>\n"
                               "<timeGraphView id='mine'><head><analysis id='mine'/></head>\n"
                               "<entry path='*'><display type='self'/></entry></timeGraphView>\n"
                               "</tmfxml>\n";

static char *
dup_own_path(const char *name)
{
    g_autofree char *folder = weft_xml_registry_dup_user_folder();

    return g_build_filename(folder, name, NULL);
}

static int
forget_files(void **state)
{
    g_autofree char *folder = weft_xml_registry_dup_user_folder();
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

    close_window(state);
    for (const char *name; dir != NULL && (name = g_dir_read_name(dir)) != NULL;) {
        g_autofree char *path = dup_own_path(name);

        g_unlink(path);
    }
    return 0;
}

/* By renaming another file over it, as most editors do. */
static void
save_from_outside(const char *path, const char *old, const char *new)
{
    g_autoptr(GString) text = g_string_new(analysis);

    assert_int_equal(g_string_replace(text, old, new, 1), 1);
    assert_true(g_file_set_contents(path, text->str, -1, NULL));
}

static char *
open_with_analysis(const char *folder)
{
    char *path = g_build_filename(folder, "mine.xml", NULL);
    g_autofree char *trace = weft_sample_dup_path("tour/tour");
    g_autofree char *option = g_strconcat("--xml=", path, NULL);

    assert_true(g_file_set_contents(path, analysis, -1, NULL));
    restart_with((const char *[]){trace, option, NULL});
    return path;
}

static const WeftTimeline *
get_timeline(const char *id)
{
    return weft_viewpoint_find_timeline(get_viewpoint(), id);
}

static void
click_cpu(const char *name, gint64 offset_ns)
{
    GtkWidget *view = find_widget(NULL, "mine");
    WeftStrip strip =
        weft_viewpoint_get_strip(get_viewpoint(), gtk_widget_get_width(view), gtk_widget_get_height(view));
    guint row = 0;
    WeftBox band;

    while (!g_str_equal(weft_timeline_get_row(get_timeline("mine"), row)->name, name))
        row++;
    assert_true(weft_timeline_view_locate(WEFT_TIMELINE_VIEW(view), row, &band));
    click_at(view, weft_strip_get_x(&strip, get_model()->extent.start_ns + offset_ns), band.y + band.height / 2.0);
}

static WeftDraft *
get_draft(void)
{
    return weft_editor_get_draft(WEFT_EDITOR(find_widget(NULL, "editor")));
}

static gboolean
draft_has(const char *part)
{
    g_autofree char *text = weft_draft_dup_text(get_draft());

    return strstr(text, part) != NULL;
}

static gboolean
file_has(const char *path, const char *part)
{
    g_autofree char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) && strstr(text, part) != NULL;
}

static int
get_cursor_line(void)
{
    GtkTextBuffer *buffer = weft_draft_get_buffer(get_draft());
    GtkTextIter cursor;

    gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
    return gtk_text_iter_get_line(&cursor) + 1;
}

static void
edit_section(const char *id)
{
    click_on(find_widget(gtk_widget_get_parent(find_widget(NULL, id)), "edit-section"));
}

/* NULL unless one is open. */
static GtkWidget *
find_dialog(void)
{
    GListModel *windows = gtk_window_get_toplevels();

    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);

        if (gtk_window_get_transient_for(window) != NULL && gtk_widget_get_mapped(GTK_WIDGET(window)))
            return GTK_WIDGET(window);
    }
    return NULL;
}

WEFT_TEST(a_save_from_outside_keeps_the_zoom_and_a_broken_one_the_result)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = open_with_analysis(scratch);

    click_cpu("2", 400 * WEFT_NS_PER_MS);
    send_input("key plus plus");
    assert_true(says("details", "sort"));

    WeftViewModel before = *get_model();

    assert_false(weft_range_equal(before.visible, before.extent));
    save_from_outside(path, "next_comm", "next_prio");
    wait_until(says("details", "20 (long)"));
    assert_true(weft_range_equal(get_model()->visible, before.visible));
    assert_true(weft_range_equal(get_model()->selection, before.selection));

    save_from_outside(path, "<stateValue", "<stateValeu");
    wait_until(says("banner", "mine.xml has errors; its last good version is shown. Line 5"));
    wait_for_load();
    assert_true(says("details", "20 (long)"));
    assert_true(weft_range_equal(get_model()->visible, before.visible));

    save_from_outside(path, "sched_switch", "sched_swich");
    wait_until(find_label(NULL, "did you mean “sched_switch”") != NULL);
    assert_null(find_widget(NULL, "banner"));
    save_from_outside(path, "path='*'", "path='CPUs/*'");
    wait_until(find_label(NULL, "This view is empty") != NULL && find_label(NULL, "Line 8") != NULL);
}

WEFT_TEST(why_lands_on_the_event_and_the_line)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = open_with_analysis(scratch);

    click_cpu("2", 400 * WEFT_NS_PER_MS);

    gint64 start_ns = get_model()->subject.interval.range.start_ns;

    click_on(find_label(find_widget(NULL, "details"), "Why?"));

    const WeftGridFrame *events = get_grid("events");

    assert_int_equal(get_model()->selection.start_ns, start_ns);
    assert_string_equal(get_cell(events, events->current_row, "Event"), "sched_switch");
    assert_string_equal(get_cell(events, events->current_row, "CPU"), "2");
    assert_non_null(strstr(get_cell(events, events->current_row, "Fields"), "next_comm=\"sort\""));
    assert_string_equal(weft_draft_get_state(get_draft())->path, path);
    assert_int_equal(get_cursor_line(), CHANGE_LINE);
    assert_true(says("findings", "fired 1496 times"));
}

WEFT_TEST(unsaved_text_outlasts_an_outside_change_and_closing)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = open_with_analysis(scratch);

    edit_section("mine");
    save_from_outside(path, "next_comm", "next_prio");
    wait_until(draft_has("next_prio"));
    send_input("key ctrl+End type oops");
    wait_until(says("findings", "1 error"));
    save_from_outside(path, "next_comm", "next_tid");
    wait_until(says("editor", "changed elsewhere"));
    send_input("key ctrl+s");
    assert_true(draft_has("oops") && file_has(path, "next_tid"));

    gtk_window_close(GTK_WINDOW(get_window()));
    wait_until(find_dialog() != NULL);
    gtk_window_close(GTK_WINDOW(find_dialog()));
    wait_for_load();
    click_on(find_label(NULL, "Save Mine"));
    assert_true(file_has(path, "oops") && file_has(path, "next_prio"));
    wait_until(says("editor", "last good version"));
    assert_non_null(find_widget(NULL, "mine"));
}

static void
run_template(const char *kind)
{
    gtk_widget_activate_action(GTK_WIDGET(get_window()), "win.new-analysis", "s", kind);
    send_input("key ctrl+s");
    wait_until(says("findings", " times"));
    wait_for_load();
    assert_true(says("findings", "No errors"));
    assert_false(says("findings", "warning"));
}

WEFT_TEST(every_template_shows_something_on_the_sample)
{
    open_sample("tour/tour");
    for (const char *const *kind = (const char *[]){"timeline", "chart", "stack", NULL}; *kind != NULL; kind++) {
        g_autofree char *id = g_strconcat("my-", *kind, NULL);

        run_template(*kind);
        assert_non_null(find_widget(NULL, id));
    }
    run_template("segments");

    const WeftTable *reads = weft_table_page_get_table(
        WEFT_TABLE_PAGE(gtk_widget_get_parent(find_widget(find_widget(NULL, "my-segments"), "WeftGrid"))));

    assert_int_equal(weft_table_get_n_rows(reads), 1995);
    click_at(find_widget(find_widget(NULL, "my-segments"), "WeftGrid"), 20, WEFT_GRID_HEADER_HEIGHT + 5);
    assert_int_equal(get_model()->selection.start_ns, weft_table_get_lead(reads, 0).range.start_ns);
}

WEFT_TEST(a_shipped_file_is_edited_as_a_copy_that_the_manager_switches_off)
{
    g_autofree char *copy = dup_own_path("cpu-frequency.xml");

    open_sample("tour/tour");
    click_on(find_label(NULL, "CPU Frequency"));
    edit_section("cpu-frequency");
    assert_false(g_file_test(copy, G_FILE_TEST_EXISTS));
    send_input("key ctrl+s");
    wait_until(
        g_str_equal(weft_viewpoint_find_verdict(get_viewpoint(), WEFT_OUTPUT_TIMELINE, "cpu-frequency")->file, copy));

    send_input("key ctrl+e");
    wait_until(find_dialog() != NULL);
    gtk_switch_set_active(GTK_SWITCH(find_widget(find_widget(find_dialog(), "cpu-frequency.xml"), "GtkSwitch")), FALSE);
    wait_until(
        !g_str_equal(weft_viewpoint_find_verdict(get_viewpoint(), WEFT_OUTPUT_TIMELINE, "cpu-frequency")->file, copy));
    gtk_window_close(GTK_WINDOW(find_dialog()));
}

WEFT_TEST(an_opened_file_is_remembered_until_it_is_removed)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = g_build_filename(scratch, "mine.xml", NULL);
    g_autofree char *trace = weft_sample_dup_path("tour/tour");

    assert_true(g_file_set_contents(path, analysis, -1, NULL));
    open_path(trace);
    open_path(path);
    assert_non_null(find_widget(NULL, "mine"));
    restart_with((const char *[]){trace, NULL});
    click_cpu("2", 400 * WEFT_NS_PER_MS);
    send_input("key ctrl+e");
    wait_until(find_dialog() != NULL);
    gtk_widget_activate(find_widget(find_dialog(), "manager.remove"));
    wait_until(find_widget(NULL, "mine") == NULL);
    assert_int_equal(get_model()->subject.kind, WEFT_SUBJECT_NONE);
    assert_true(file_has(path, "tmfxml"));
    gtk_window_close(GTK_WINDOW(find_dialog()));
}

WEFT_TEST(a_view_on_request_runs_only_once_it_is_chosen)
{
    open_sample("tour/tour");
    assert_null(get_timeline("kernel-states"));
    click_on(find_in_section("cpu-usage", "close-section"));
    assert_null(find_widget(NULL, "cpu-usage"));

    click_on(find_label(NULL, "Sidebar"));
    wait_until(find_label(NULL, "Not for This Trace") != NULL);
    gtk_widget_activate(gtk_widget_get_ancestor(find_label(NULL, "Not for This Trace"), GTK_TYPE_EXPANDER));
    wait_until(says("WeftViewList", "the trace has no event"));
    gtk_widget_activate(gtk_widget_get_parent(find_label(NULL, "Kernel: All States")));
    gtk_widget_activate(gtk_widget_get_parent(find_label(find_widget(NULL, "WeftViewList"), "CPU Usage")));
    wait_until(find_widget(NULL, "kernel-states") != NULL);
    assert_non_null(find_widget(NULL, "cpu-usage"));
}

/* The names on offer at the "^" in @marked, each between spaces. */
static char *
dup_suggested(const char *marked)
{
    g_autoptr(GString) text = g_string_new(marked);
    gssize offset = strchr(marked, '^') - marked;
    const WeftExperiment *experiment = get_scene()->experiment;
    g_autoptr(WeftSuggestions) suggestions = weft_suggestions_new(g_string_erase(text, offset, 1)->str, (gsize)offset,
                                                                  weft_experiment_get_catalog(experiment), experiment);
    GString *names = g_string_new(" ");

    for (guint i = 0; i < suggestions->items->len; i++)
        g_string_append_printf(names, "%s ", ((const WeftSuggestion *)suggestions->items->pdata[i])->name);
    return g_string_free(names, FALSE);
}

#define HANDLER "<tmfxml><stateProvider id='a'><location id='here'/><eventHandler eventName="

WEFT_TEST(suggestions_follow_the_grammar_the_file_and_the_trace)
{
    static const char *const cases[][3] = {
        {"<tmfxml><!-- <pattern> --><sta^", " stateProvider ", " patternHandler "},
        {"<tmfxml><stateProvider ^ id='a'>", " version ", " id "},
        {HANDLER "'sch^'>", " sched_switch ", " next_tid "},
        {HANDLER "'sched_sw*'><stateChange><stateValue value='^' type='eventField'/>", " next_tid ", " cpu_id "},
        {HANDLER "'x'><stateChange><stateValue type='^\n</stateChange>", " eventField ", " constant "},
        {HANDLER "'x'><stateChange><stateAttribute type='location' value='^'/>", " here ", " cpu "},
        {HANDLER "'x'><stateChange></stateChange></^", " eventHandler ", " stateChange "},
    };

    open_sample("tour/tour");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *names = dup_suggested(cases[i][0]);

        if (strstr(names, cases[i][1]) == NULL || strstr(names, cases[i][2]) != NULL)
            fail_msg("%s gives%s", cases[i][0], names);
    }
}

WEFT_TEST(text_is_saved_in_the_form_that_it_came_in)
{
    static const struct {
        const char *bytes;
        gsize size;
    } files[] = {{"\357\273\277\303\251\r\n", 7}, {"\351\n", 2}, {"\377\376\351\0\n\0", 6}};

    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        WeftTextForm form;
        g_autoptr(GBytes) bytes = g_bytes_new_static(files[i].bytes, files[i].size);
        g_autofree char *text = weft_text_decode(bytes, &form, NULL);
        g_autoptr(GBytes) saved = weft_text_encode(text, form, NULL);

        assert_string_equal(text, "é\n");
        assert_true(g_bytes_equal(saved, bytes));
    }
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        AUTHORING_TEST(a_save_from_outside_keeps_the_zoom_and_a_broken_one_the_result),
        AUTHORING_TEST(why_lands_on_the_event_and_the_line),
        AUTHORING_TEST(unsaved_text_outlasts_an_outside_change_and_closing),
        AUTHORING_TEST(every_template_shows_something_on_the_sample),
        AUTHORING_TEST(a_shipped_file_is_edited_as_a_copy_that_the_manager_switches_off),
        AUTHORING_TEST(an_opened_file_is_remembered_until_it_is_removed),
        AUTHORING_TEST(a_view_on_request_runs_only_once_it_is_chosen),
        AUTHORING_TEST(suggestions_follow_the_grammar_the_file_and_the_trace),
        cmocka_unit_test(text_is_saved_in_the_form_that_it_came_in),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
