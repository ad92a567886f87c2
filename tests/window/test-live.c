/* The window on a live session, with a real relay daemon. */
#include "catalog.h"
#include "live-relay.h"
#include "probes.h"

static guint64
count_shown(void)
{
    return get_viewpoint() != NULL ? weft_experiment_get_n_events(get_scene()->experiment) : 0;
}

static WeftLiveStatus
get_status(void)
{
    return weft_live_set_get_status(weft_document_get_live(weft_viewpoint_get_document(get_viewpoint())));
}

/* Whether the XML analysis has read every event that shows. */
static gboolean
has_kept_up(void)
{
    const WeftExperiment *experiment = get_scene()->experiment;
    const WeftResults *results = weft_experiment_get_results(
        experiment, weft_catalog_find_analysis(weft_experiment_get_catalog(experiment), "said"), 0);
    const WeftHistory *history = weft_results_get_history(results);
    WeftAttribute last = weft_history_find_path(history, "last");
    g_autofree char *expected = g_strdup_printf("%" G_GUINT64_FORMAT, count_shown() - 1);
    g_autoptr(GString) value = g_string_new(NULL);
    WeftInterval interval;

    assert_true(weft_history_get_at(history, last, get_model()->extent.end_ns - 1, &interval));
    weft_history_append_value(history, last, interval.value, value);
    return g_str_equal(value->str, expected);
}

static void
say_and_see(WeftLiveRelay *relay, guint count)
{
    weft_live_relay_say(relay, count);
    wait_until(count_shown() == relay->n_said);
}

WEFT_TEST(a_session_is_followed_paused_and_kept_when_the_connection_is_lost)
{
    g_autoptr(WeftLiveRelay) relay = weft_live_relay_new("uid");
    g_autofree char *xml = g_build_filename(g_getenv("WEFT_TEST_DATA"), "live-count.xml", NULL);

    if (relay == NULL) {
        skip();
        return;
    }
    weft_window_open(get_window(), (const char *[]){relay->url, NULL});
    wait_until(find_label(NULL, "waiting for the first event") != NULL);
    say_and_see(relay, 100);

    /* An analysis that is added now reads from the start, over the same connection. */
    weft_window_open(get_window(), (const char *[]){xml, NULL});
    wait_until(find_widget(NULL, "said") != NULL);
    say_and_see(relay, 1);
    assert_true(has_kept_up());
    assert_true(shows_whole_trace());
    show_page("Events");
    wait_until(get_grid("events")->first_row > 80);

    send_input("key plus plus");

    WeftRange visible = get_model()->visible;

    say_and_see(relay, 1);
    assert_true(weft_range_equal(get_model()->visible, visible));
    send_input("key End");
    say_and_see(relay, 1);
    assert_int_equal(get_model()->visible.end_ns, get_model()->extent.end_ns);
    assert_int_equal(weft_range_length(get_model()->visible), weft_range_length(visible));

    click_on(find_widget(NULL, "live.pause"));
    weft_live_relay_say(relay, 7);
    wait_until(find_label(NULL, "Paused, events waiting: 7") != NULL);
    assert_int_equal(count_shown(), 103);

    weft_live_relay_kill(relay);
    wait_until(find_label(NULL, "the connection was lost") != NULL);
    wait_for_load();
    assert_false(get_status().is_running);
    assert_int_equal(count_shown(), 110);
    assert_true(has_kept_up());

    gtk_widget_activate_action(GTK_WIDGET(get_window()), "win.reload", NULL);
    wait_for_load();
    assert_int_equal(count_shown(), 110);

    /* Exports are made by a command, which must find the same events. */
    gtk_widget_activate_action(GTK_WIDGET(get_window()), "export.copy-all", NULL);

    g_autoptr(GdkTexture) picture = NULL;

    wait_until(find_label(NULL, "Copied") != NULL);
    picture = paste_picture();
    assert_non_null(picture);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_session_is_followed_paused_and_kept_when_the_connection_is_lost),
    };

    return cmocka_run_group_tests(tests, start_application, stop_application);
}
