#include "probes.h"
#include "sql/sql-editor.h"

static void
run_query(const char *text)
{
    weft_sql_editor_set_text(GTK_TEXT_VIEW(find_widget(NULL, "sql-editor")), text);
    send_input("key ctrl+Return");
}

static void
open_console(void)
{
    open_sample("tour/tour");
    send_input("key ctrl+l");
    wait_until(find_label(NULL, "Double-click a table") != NULL);
}

WEFT_TEST(rows_lead_to_their_time_and_become_a_timeline)
{
    open_console();
    assert_string_equal(get_cell(get_grid("sql-rows"), 1, "name"), "states");

    /* Nothing that shows has run this analysis. */
    run_query("SELECT start_ns, duration_ns, name, tid FROM syscalls WHERE tid IN (350, 354) ORDER BY 2 DESC LIMIT 40");
    wait_until(find_label(NULL, "40 rows in") != NULL);
    click_cell("sql-rows", 0, "name");
    assert_string_equal(get_cell(get_grid("sql-rows"), 0, "name"), "futex");
    assert_string_equal(get_focused_tid(), "350");

    click_on(find_widget(NULL, "sql-timeline"));
    wait_until(weft_viewpoint_find_timeline(get_viewpoint(), "sql") != NULL);
    wait_for_load();
    assert_int_equal(find_row("sql", "tid 354"), 1);

    click_cell("sql-rows", 1, "name");
    send_input("key ctrl+shift+c");

    g_autofree char *command = paste_text();

    assert_true(g_str_has_prefix(command, "weft sql 'SELECT start_ns"));
}

WEFT_TEST(a_query_without_an_end_is_stopped_and_a_mistake_is_marked)
{
    open_console();
    weft_sql_editor_set_text(GTK_TEXT_VIEW(find_widget(NULL, "sql-editor")),
                             "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n");
    gtk_widget_activate_action(find_widget(NULL, "sql-page"), "sql.run", NULL);
    wait_until(find_label(NULL, "Running: 1 s") != NULL);
    gtk_widget_activate_action(find_widget(NULL, "sql-page"), "sql.stop", NULL);

    run_query("SELECT 'é', nme FROM threads");
    wait_until(find_label(NULL, "did you mean “name”?") != NULL);
    send_input("key BackSpace BackSpace a m e ctrl+Return");
    wait_until(find_label(NULL, "rows in") != NULL);
    assert_string_equal(get_cell(get_grid("sql-rows"), 0, "'é'"), "é");
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(rows_lead_to_their_time_and_become_a_timeline),
        WINDOW_TEST(a_query_without_an_end_is_stopped_and_a_mistake_is_marked),
    };

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
