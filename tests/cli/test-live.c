/* Commands on a live session, with a real relay daemon. */
#include "live-address.h"
#include "live-relay.h"
#include "loader.h"
#include "running.h"

#include <signal.h>
#include <unistd.h>

#define XML "--xml \"$WEFT_TEST_DATA/live-count.xml\""

static GSubprocess *
start_viewer(const WeftLiveRelay *relay, const char *words)
{
    GSubprocess *viewer = start("exec $WEFT %s %s", words, relay->url);

    weft_live_relay_await_viewer(relay);
    return viewer;
}

static char *
dup_visit(const Outcome *outcome)
{
    const char *visit = strstr(outcome->err, "net://");

    assert_non_null(visit);
    return g_strndup(visit, strcspn(visit, "\n"));
}

/* The relay daemon also writes the session to disk, where Weft's own decoder reads it. */
WEFT_TEST(a_session_gives_the_same_events_as_its_files)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(WeftLiveRelay) relay = weft_live_relay_new("uid");

    if (relay == NULL) {
        skip();
        return;
    }
    expect_complaint(run("$WEFT info %s", relay->relay), 1, relay->url);

    GSubprocess *viewer = start_viewer(relay, "events --format csv");

    expect_complaint(run("$WEFT info %s", relay->url), 1, "another viewer is following this session");
    weft_live_relay_say(relay, 3000);
    weft_live_relay_tell(relay, "destroy");

    g_autoptr(Outcome) outcome = finish(viewer);
    g_autofree char *visit = dup_visit(outcome);

    assert_int_equal(outcome->status, 0);
    expect_part(outcome->out, "\"\"msg\"\":\"\"2999\"\"");
    expect_output(run("$WEFT events --format csv '%s'/lttng-traces", relay->daemon->home), outcome->out);
    expect_output(run("$WEFT states said '%s' " XML " --format csv | tail -n 1 | cut -d, -f4", visit), "2999\n");
    expect_complaint(run("$WEFT cache clear >/dev/null; $WEFT info '%s'", visit), 1, "the cache does not have this");
}

WEFT_TEST(an_interrupt_gives_what_has_arrived_and_frees_the_session)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(WeftLiveRelay) relay = weft_live_relay_new("uid");

    if (relay == NULL) {
        skip();
        return;
    }

    GSubprocess *viewer = start_viewer(relay, "events --count");

    weft_live_relay_say(relay, 25);
    weft_live_relay_tell(relay, "stop");
    g_subprocess_send_signal(viewer, SIGINT);

    g_autoptr(Outcome) outcome = finish(viewer);

    assert_int_equal(outcome->status, 0);
    assert_string_equal(outcome->out, "25\n");

    viewer = start_viewer(relay, "info");
    weft_live_relay_kill(relay);
    expect_complaint(finish(viewer), 1, relay->url);
    expect_complaint(run("$WEFT info %s", relay->url), 1, "lttng-relayd cannot be reached there");
}

WEFT_TEST(each_receives_all_sessions_at_once_and_carries_on_past_one_that_is_not_there)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(WeftLiveRelay) first = weft_live_relay_new("uid");
    g_autoptr(WeftLiveRelay) second = weft_live_relay_new("uid");

    if (first == NULL || second == NULL) {
        skip();
        return;
    }

    GSubprocess *viewer = start("exec $WEFT sql 'SELECT count(*) AS n FROM events' --format csv --each %s-not %s %s",
                                first->url, first->url, second->url);

    weft_live_relay_await_viewer(first);
    weft_live_relay_await_viewer(second);
    weft_live_relay_say(second, 7);
    weft_live_relay_say(first, 5);
    weft_live_relay_tell(second, "destroy");
    weft_live_relay_tell(first, "destroy");

    g_autoptr(Outcome) outcome = finish(viewer);
    g_autofree char *rows = g_strdup_printf("trace,n\n%s,5\n%s,7\n", first->url, second->url);
    g_autofree char *visit = dup_visit(outcome);

    assert_string_equal(outcome->out, rows);
    expect_part(outcome->err, "traces left out: 1 of 3");
    expect_output(run("$WEFT report '%s' -o report.html && grep -c -m1 '<html' report.html", visit), "1\n");
}

/* The one child of this process that runs the importer. */
static int
find_importer(void)
{
    g_autofree char *pid =
        steal_output(run("grep -sl '(weft-import) . %d ' /proc/[0-9]*/stat | cut -d/ -f3", getpid()));

    return (int)g_ascii_strtoll(pid, NULL, 10);
}

static void
say_until_heard(WeftLiveRelay *relay, WeftLiveSet *live)
{
    guint64 n_events = weft_live_set_get_status(live).n_events;

    weft_live_relay_await_viewer(relay);
    while (weft_live_set_get_status(live).n_events == n_events) {
        assert_true(weft_live_set_get_status(live).is_running);
        weft_live_relay_say(relay, 1);
    }
}

WEFT_TEST(after_a_crash_of_the_import_child_the_session_goes_on_with_a_warning)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autoptr(WeftLiveRelay) relay = weft_live_relay_new("uid");

    if (relay == NULL) {
        skip();
        return;
    }

    g_autoptr(WeftLiveSet) live = weft_live_set_new(NULL, NULL);
    const char *const paths[] = {relay->url, NULL};

    weft_live_set_join(live, paths);
    say_until_heard(relay, live);

    int importer = find_importer();

    assert_true(importer > 1);
    kill(importer, SIGKILL);
    while (kill(importer, 0) == 0)
        g_usleep(G_TIME_SPAN_MILLISECOND);
    say_until_heard(relay, live);
    weft_live_set_stop(live);

    g_autoptr(WeftExperiment) experiment = weft_experiment_load(&(WeftLoadRequest){paths, .live = live}, NULL, NULL);

    assert_int_equal(weft_experiment_get_n_traces(experiment), 2);
    expect_part(weft_experiment_get_warnings(experiment)[0], "the events in between are missing");
}

/* None of these gets as far as a connection. */
WEFT_TEST(an_address_is_taken_apart_or_refused)
{
    static const char *const good[][5] = {
        {"net://a.b:12/host/t/s", "net://a.b:12", "net://a.b:12/host/t/s"},
        {"net4://a/host/t/my s#1//", "net4://a", "net4://a/host/t/my s#1"},
        {"net://a/", "net://a", "net://a"},
        {"net://a/host/t/s#0123456789ab/kernel", "net://a", "net://a/host/t/s", "0123456789ab", "kernel"},
    };
    static const char *const bad[] = {
        "net://",      "net:///host/t/s",      "net://a:/host/t/s", "net://a:65536/host/t/s",
        "net://a:1:2", "net6://[::1]/host/t/s"};
    WeftLiveAddress address;

    for (gsize i = 0; i < G_N_ELEMENTS(good); i++) {
        assert_true(weft_live_address_parse(&address, good[i][0], NULL));
        assert_string_equal(address.relay, good[i][1]);
        assert_string_equal(address.url, good[i][2]);
        assert_int_equal(g_strcmp0(address.visit, good[i][3]), 0);
        assert_int_equal(g_strcmp0(address.trace, good[i][4]), 0);
        weft_live_address_clear(&address);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(weft_live_address_parse(&address, bad[i], NULL));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_gives_the_same_events_as_its_files),
        cmocka_unit_test(an_interrupt_gives_what_has_arrived_and_frees_the_session),
        cmocka_unit_test(each_receives_all_sessions_at_once_and_carries_on_past_one_that_is_not_there),
        cmocka_unit_test(after_a_crash_of_the_import_child_the_session_goes_on_with_a_warning),
        cmocka_unit_test(an_address_is_taken_apart_or_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
