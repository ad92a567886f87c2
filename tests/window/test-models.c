#include "probes.h"
#include "samples.h"
#include "scratch.h"

static void
wait_for_cell(const char *page, guint64 row, const char *column, const char *text)
{
    wait_until(find_widget(NULL, page) != NULL && get_grid(page)->cells->len > row * get_grid(page)->n_columns &&
               g_str_equal(get_cell(get_grid(page), row, column), text));
    wait_for_load();
}

static void
set(const char *key, const char *value)
{
    click_on(find_widget(find_widget(NULL, "WeftSettingsBar"), key));
    type_text(value, "Return");
}

static void
pass_path(const char *action, const char *path)
{
    gtk_widget_activate_action(find_widget(NULL, "WeftBaselineChooser"), action, "^aay", (const char *[]){path, NULL});
}

WEFT_TEST(a_baseline_is_learned_from_one_trace_and_chosen_for_another)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = g_build_filename(scratch, "batch.baseline", NULL);

    open_sample("startup/order-batch");
    run_command("Anomalies: Evidence");
    wait_until(find_label(NULL, "No baseline") != NULL);
    pass_path("baseline.learn-into", path);
    wait_until(find_label(NULL, "Differences from batch.baseline") != NULL);
    wait_until(find_label(NULL, "Calls whose file or peer was not recorded") != NULL);
    wait_for_load();

    open_sample("startup/order-each");
    run_command("Anomalies: Evidence");
    pass_path("baseline.use", path);
    wait_for_cell("anomalies-evidence", 0, "Act", "run /opt/bin/order-each");
    assert_int_equal(find_row("anomalies", "293"), 0);
    click_cell("anomalies-evidence", 0, "Act");
    assert_string_equal(get_focused_tid(), "293");
}

WEFT_TEST(settings_are_typed_over_their_table)
{
    open_sample("startup/order-each");
    run_command("Call Sequences");
    set("program", "order-each");
    wait_for_cell("syscall-ngrams", 0, "Calls in a Row", "open read close");
    run_command("What If");
    set("cores", "3");
    wait_for_cell("what-if", 2, "Cores", "3");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_baseline_is_learned_from_one_trace_and_chosen_for_another),
        WINDOW_TEST(settings_are_typed_over_their_table),
    };

    return cmocka_run_group_tests(tests, start_application, stop_application);
}
