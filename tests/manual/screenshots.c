/* Works the real window into each picture of the manual. The driver saves it under the name of its scene. */
#include "probes.h"
#include "sql/sql-editor.h"

#include <adwaita.h>

static void
open_without_sidebar(const char *sample)
{
    open_sample(sample);
    send_input("key F9");
}

static void
find_thread(const char *name)
{
    send_input("key ctrl+f");
    type_text(name, "Return");
}

static void
show_range(const char *range)
{
    answer_prompt("ctrl+g", range);
    send_input("key f Escape");
}

/* No tooltip is to cover anything. */
static int
finish_scene(void **state)
{
    send_input("mousemove 600 20");
    wait_for_load();
    close_window(state);
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), ADW_COLOR_SCHEME_FORCE_LIGHT);
    return 0;
}

WEFT_TEST(window)
{
    open_sample("tour/tour");
    show_range("1.17..1.48");
    find_thread("354");
    click_row("control-flow", "354", 1320 * WEFT_NS_PER_MS);
    wait_until(details_say("futex"));
}

WEFT_TEST(filter)
{
    open_without_sidebar("rt-periodic/rt-periodic");
    find_thread("214");
    send_input("key p");
    type_filter("tid == 214 && state == preempted && dur > 2ms", "Escape");
    wait_until(find_label(NULL, "2 in Control Flow") != NULL);
}

WEFT_TEST(critical_path)
{
    open_without_sidebar("tour/tour");
    click_on(find_in_section("cpu-frequency", "close-section"));
    find_thread("350");
    send_input("key f c");
    wait_until(find_widget(NULL, "critical-path-summary") != NULL);
}

WEFT_TEST(findings)
{
    open_without_sidebar("startup/startup");
    send_input("key i");
    wait_until(find_label(NULL, "Fixed sleep") != NULL);
    click_on(find_label(NULL, "Fixed sleep"));
}

WEFT_TEST(jobs)
{
    open_without_sidebar("rt-periodic/rt-periodic");
    find_thread("214");
    send_input("key j");
    wait_until(find_label(NULL, "missed the deadline") != NULL);
}

WEFT_TEST(flame_graph)
{
    open_without_sidebar("tour/tour");
    run_command("flame graph");
    wait_until(find_widget(NULL, "WeftFlameView") != NULL);
}

WEFT_TEST(sql)
{
    open_without_sidebar("tour/tour");
    show_range("0.9..1.7");
    send_input("key ctrl+l");
    weft_sql_editor_set_text(GTK_TEXT_VIEW(find_widget(NULL, "sql-editor")),
                             "SELECT start_ns, duration_ns, name,\n       comm AS track, tid\nFROM syscalls\n"
                             "WHERE comm GLOB 'worker*'\nORDER BY duration_ns DESC");
    send_input("key ctrl+Return");
    wait_until(find_label(NULL, "rows in") != NULL);
    click_on(find_widget(NULL, "sql-timeline"));
    wait_until(weft_viewpoint_find_timeline(get_viewpoint(), "sql") != NULL);
}

WEFT_TEST(compare)
{
    open_sample("two-runs/cold");
    find_thread("indexer");
    answer_prompt("ctrl+d", "warm");
    send_input("key b");
    wait_until(find_label(NULL, "Critical Path by Cost") != NULL);
}

/* It comes last, since the file that it saves stays in use. */
WEFT_TEST(editor)
{
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), ADW_COLOR_SCHEME_FORCE_DARK);
    open_without_sidebar("tour/tour");
    gtk_widget_activate_action(GTK_WIDGET(get_window()), "win.new-analysis", "s", "timeline");
    send_input("key ctrl+s");
    wait_until(find_label(NULL, " times") != NULL);
}

#define SCENE(function, name)                                                                                          \
    cmocka_unit_test_prestate_setup_teardown(function, open_window, finish_scene, (char *)(name))

int
main(int argc, char **argv)
{
    const struct CMUnitTest scenes[] = {
        SCENE(window, "window"),   SCENE(filter, "filter"),           SCENE(critical_path, "critical-path"),
        SCENE(jobs, "jobs"),       SCENE(flame_graph, "flame-graph"), SCENE(sql, "sql"),
        SCENE(compare, "compare"), SCENE(findings, "findings"),       SCENE(editor, "editor"),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(scenes, start_application, stop_application);
}
