/* Whatever happens to the cache, the next answer is right. */
#include "running.h"

#include <signal.h>

#define THREADS "$WEFT table threads $TOUR --format csv"
#define LIST_ENTRIES "stat -c '%%n %%i' cache/*"

#define N_KILLS 12
#define N_RIVALS 4

WEFT_TEST(a_second_open_writes_nothing_and_clearing_removes_all)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *table = steal_output(run(THREADS));
    g_autofree char *entries = steal_output(run(LIST_ENTRIES));

    expect_output(run("ln -s $TOUR link && $WEFT table threads link --format csv"), table);
    expect_output(run(LIST_ENTRIES), entries);

    /* Two stores and the kernel analysis. */
    expect_output(run("$WEFT cache info --format csv | cut -d, -f2"), "entries\n3\n");
    expect_output(run("$WEFT cache clear | cut -d' ' -f1-3; ls -A cache"), "Removed 3 entries\n");
}

WEFT_TEST(a_trace_that_grew_or_changed_is_read_again)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    write_ticks("a", (WeftTickTrace){.step_ns = 1, .n_ticks = 10});
    expect_output(run("$WEFT events a --count"), "10\n");
    write_ticks("a", (WeftTickTrace){.step_ns = 1, .n_ticks = 15});
    expect_output(run("$WEFT events a --count"), "15\n");
    expect_output(run("cp a/stream a/another && $WEFT events a --count"), "30\n");
    expect_output(run("cp -p a/metadata old && sed -i s/tick/tock/ a/metadata && touch -r old a/metadata && "
                      "$WEFT table event-counts a --format csv"),
                  "name,count\ntock,30\n");
}

WEFT_TEST(damaged_entries_are_rebuilt_without_a_word)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *table = steal_output(run(THREADS));
    g_autofree char *sizes = steal_output(run("wc -c cache/*"));
    const char *damages[] = {
        ": >$entry",
        "truncate -s -64 $entry",
        "echo more >>$entry",
        "cp -p $entry old; echo damage | dd of=$entry bs=1 seek=20000 conv=notrunc status=none; touch -r old $entry",
    };

    for (gsize i = 0; i < G_N_ELEMENTS(damages); i++) {
        expect_output(run("for entry in cache/*; do %s; done; " THREADS, damages[i]), table);
        expect_output(run("wc -c cache/* && ! grep -l damage cache/*"), sizes);
    }
}

WEFT_TEST(the_trace_that_was_opened_longest_ago_makes_room)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    for (const char *const *name = (const char *[]){"a", "b", "c", NULL}; *name != NULL; name++)
        write_ticks(*name, (WeftTickTrace){.step_ns = 1, .n_ticks = 1000});
    expect_output(
        run("$WEFT info a >/dev/null && a=$(ls cache) && "
            "export WEFT_CACHE_LIMIT=$(($(wc -c <cache/$a) * 5 / 2)) && "
            "for name in b a c; do $WEFT info $name >/dev/null; done && ls cache | wc -l && ls cache | grep -c $a"),
        "2\n1\n");
}

WEFT_TEST(a_folder_that_cannot_be_made_gives_a_temporary_cache)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *table = steal_output(run(THREADS));
    Outcome *outcome =
        run("touch file && mkdir tmp && TMPDIR=$PWD/tmp WEFT_CACHE_DIR=file/cache " THREADS "; ls -A tmp");

    assert_string_equal(outcome->out, table);
    expect_complaint(outcome, 0, "cannot write the cache (file/cache: Not a directory); using a temporary one in");
}

static void
expect_fallback_from_mount(const char *options, const char *cause)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *table = steal_output(run(THREADS));
    Outcome *outcome =
        run("mkdir disk && WEFT_CACHE_DIR=disk unshare -rm sh -c 'IFS=; mount -t tmpfs -o %s none disk && " THREADS "'",
            options);

    assert_string_equal(outcome->out, table);
    expect_part(outcome->err, cause);
    expect_complaint(outcome, 0, "using a temporary one");
}

WEFT_TEST(a_full_or_read_only_disk_gives_a_temporary_cache)
{
    Outcome *probe = run("unshare -rm mount -t tmpfs none /mnt");
    gboolean can_mount = probe->status == 0;

    outcome_free(probe);
    if (!can_mount)
        skip();
    expect_fallback_from_mount("ro", "Read-only file system");

    /* It fills with the first entry, or only with the last. */
    expect_fallback_from_mount("size=64k", "No space left on device");
    expect_fallback_from_mount("size=$(($(cat cache/* | wc -c) - 16384))", "No space left on device");
}

WEFT_TEST(with_no_room_anywhere_the_error_says_what_to_do)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();

    expect_complaint(run("ulimit -f 64; " THREADS), 1, "make room, or set WEFT_CACHE_DIR");
    expect_output(run("ls -A cache"), "");
}

/* Signals come at even steps through the time that a whole run takes. Reading a killed run's pipes to their end also
 * shows that its import child has gone. */
WEFT_TEST(an_import_may_be_killed_or_interrupted_at_any_moment)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *table = steal_output(run(THREADS));
    gint64 start_us = g_get_monotonic_time();
    guint n_ended = 0;

    expect_output(run("rm -r cache; " THREADS), table);

    gint64 whole_us = g_get_monotonic_time() - start_us;

    for (int i = 0; i < N_KILLS; i++) {
        int number = i % 2 == 0 ? SIGKILL : SIGINT;

        weft_scratch_remove(g_getenv("WEFT_CACHE_DIR"));

        GSubprocess *process = start("exec " THREADS);

        g_usleep((gulong)(whole_us * i / N_KILLS));
        g_subprocess_send_signal(process, number);

        g_autoptr(Outcome) outcome = finish(process);

        assert_true(outcome->status == 0 || outcome->status == 128 + number);
        n_ended += outcome->status != 0;
        expect_output(run(THREADS), table);
        expect_output(run("ls -A cache | wc -l"), "3\n");
    }
    assert_true(n_ended > 0);
}

WEFT_TEST(imports_at_once_agree_even_while_the_cache_is_cleared)
{
    g_autoptr(WeftScratch) scratch = enter_scratch();
    g_autofree char *table = steal_output(run(THREADS " && rm -r cache"));
    GSubprocess *rivals[N_RIVALS];

    for (int i = 0; i < N_RIVALS; i++)
        rivals[i] = start(THREADS " --set threads=%d", i + 1);
    expect_output(run("for i in 1 2 3 4; do $WEFT cache clear >/dev/null; done"), "");
    for (int i = 0; i < N_RIVALS; i++)
        expect_output(finish(rivals[i]), table);
    expect_output(run(THREADS), table);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_open_writes_nothing_and_clearing_removes_all),
        cmocka_unit_test(a_trace_that_grew_or_changed_is_read_again),
        cmocka_unit_test(damaged_entries_are_rebuilt_without_a_word),
        cmocka_unit_test(the_trace_that_was_opened_longest_ago_makes_room),
        cmocka_unit_test(a_folder_that_cannot_be_made_gives_a_temporary_cache),
        cmocka_unit_test(a_full_or_read_only_disk_gives_a_temporary_cache),
        cmocka_unit_test(with_no_room_anywhere_the_error_says_what_to_do),
        cmocka_unit_test(an_import_may_be_killed_or_interrupted_at_any_moment),
        cmocka_unit_test(imports_at_once_agree_even_while_the_cache_is_cleared),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
