/* The tracers are mocks, and the real ones are not on the PATH while Record can be pressed. */
#include "mock-tracers.h"
#include "probes.h"
#include "scratch.h"

static GtkWidget *
find_in_dialog(const char *name)
{
    return find_widget(find_other_window(), name);
}

static void
fill_in(const char *name, const char *text)
{
    gtk_editable_set_text(GTK_EDITABLE(find_in_dialog(name)), text);
}

static gboolean
dialog_says(const char *text)
{
    return find_label(find_other_window(), text) != NULL;
}

static void
record_with_mocks(const char *mocks)
{
    g_autofree char *path = g_strdup(g_getenv("PATH"));

    g_setenv("PATH", mocks, TRUE);
    gtk_widget_activate_action(find_other_window(), "dialog.record", NULL);
    g_setenv("PATH", path, TRUE);
}

WEFT_TEST(the_dialog_explains_a_failure_and_then_records_until_stopped)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *mocks = weft_mock_tracers_install(scratch, "tour/tour");
    g_autofree char *folder = g_build_filename(scratch, "run", NULL);
    g_autofree char *sessions = g_build_filename(scratch, "sessions", NULL);

    click_on(find_widget(NULL, "welcome-record"));
    wait_until(find_other_window() != NULL);
    fill_in("folder", folder);
    fill_in("filter", "tid ==");
    assert_false(gtk_widget_is_sensitive(find_in_dialog("record")));
    fill_in("filter", "comm matches x");
    assert_true(dialog_says("cannot apply “comm matches x”"));
    fill_in("filter", "");
    fill_in("command", "no-such-program");
    record_with_mocks(mocks);
    wait_until(dialog_says("no-such-program: there is no"));

    fill_in("command", "echo '<b>busy'; sleep 600");
    record_with_mocks(mocks);
    wait_until(dialog_says("Recording for 0:") && dialog_says("<b>busy"));
    gtk_widget_activate(find_in_dialog("stop"));
    wait_until(find_other_window() == NULL);
    wait_for_load();
    assert_non_null(find_widget(NULL, "control-flow"));
    assert_int_equal(rmdir(sessions), 0);
}

WEFT_TEST(a_view_that_lacks_its_events_offers_their_commands)
{
    open_sample("programs/report");
    gtk_widget_activate_action(GTK_WIDGET(get_window()), "view.sidebar", NULL);
    wait_until(find_label(NULL, "Not for This Trace") != NULL);
    gtk_widget_activate(gtk_widget_get_ancestor(find_label(NULL, "Not for This Trace"), GTK_TYPE_EXPANDER));
    wait_until(find_label(NULL, "It needs network packets.") != NULL);

    GtkWidget *item = gtk_widget_get_parent(find_label(NULL, "It needs network packets."));

    g_signal_emit_by_name(find_widget(item, "win.copy-recording"), "clicked");

    g_autofree char *text = paste_text();

    assert_true(strstr(text, "net_dev_queue") != NULL && strstr(text, "sched_switch") != NULL);
    assert_null(find_widget(gtk_widget_get_parent(find_label(NULL, "It needs a JVM")), "win.record-for"));
    g_signal_emit_by_name(find_widget(item, "win.record-for"), "clicked");
    wait_until(find_other_window() != NULL);
    assert_true(dialog_says("net_dev_queue"));
    fill_in("filter", "pid = = 3");
    assert_true(dialog_says("Filter, at character 7"));
    assert_true(gtk_widget_has_css_class(find_in_dialog("filter"), "error"));
    gtk_window_close(GTK_WINDOW(find_other_window()));
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(the_dialog_explains_a_failure_and_then_records_until_stopped),
        WINDOW_TEST(a_view_that_lacks_its_events_offers_their_commands),
    };

    g_unsetenv("SUDO_UID");
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, start_application, stop_application);
}
