#include "adjustment.h"
#include "loading.h"
#include "workspace-file.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

static char *
dup_contents(const char *path)
{
    char *text = NULL;

    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* Called w.weft, with the one trace "a". */
static WeftWorkspace *
save_new(const char *folder)
{
    WeftWorkspace *workspace = weft_workspace_new();
    g_autofree char *trace = g_build_filename(folder, "a", NULL);

    workspace->path = g_build_filename(folder, "w.weft", NULL);
    weft_workspace_add_trace(workspace, trace);
    assert_true(weft_workspace_save(workspace, NULL, NULL));
    return workspace;
}

static char *
dup_bookmark_starts(const WeftWorkspace *workspace)
{
    const WeftNode *bookmarks = weft_workspace_get_bookmarks(workspace);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < weft_node_count(bookmarks); i++)
        g_string_append_printf(text, "%s ", weft_node_get(weft_node_at(bookmarks, i), "start_ns")->text);
    return g_string_free(text, FALSE);
}

WEFT_TEST(version_1_is_written_as_it_was_read)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *original = g_build_filename(g_getenv("WEFT_TEST_DATA"), "version-1.weft", NULL);
    g_autofree char *path = g_build_filename(scratch, "w.weft", NULL);
    g_autofree char *before = dup_contents(original);

    assert_true(g_file_set_contents(path, before, -1, NULL));

    g_autoptr(WeftWorkspace) workspace = weft_workspace_read(path, NULL);

    assert_int_equal(g_unlink(path), 0);
    assert_true(weft_workspace_save(workspace, NULL, NULL));

    g_autofree char *after = dup_contents(path);

    assert_string_equal(strstr(after, "\"traces\""), strstr(before, "\"traces\""));
}

WEFT_TEST(two_writers_keep_each_others_bookmarks_and_what_they_do_not_know)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autoptr(WeftWorkspace) first = save_new(scratch);

    weft_workspace_add_bookmark(first, (WeftRange){10, 10});
    weft_workspace_add_bookmark(first, (WeftRange){20, 25});

    g_autoptr(WeftWorkspace) one = weft_workspace_copy(first), other = weft_workspace_copy(first);

    weft_workspace_add_bookmark(one, (WeftRange){30, 30});
    weft_node_set_text(one->root, "from_a_later_release", "kept");
    assert_true(weft_workspace_save(one, NULL, NULL));
    weft_workspace_remove_bookmark(other, weft_workspace_find_bookmark(other, (WeftRange){20, 25}));
    weft_workspace_add_bookmark(other, (WeftRange){5, 5});
    assert_true(weft_workspace_save(other, first, NULL));

    g_autoptr(WeftWorkspace) both = weft_workspace_read(first->path, NULL);
    g_autofree char *starts = dup_bookmark_starts(both);

    assert_string_equal(starts, "5 10 30 ");
    assert_string_equal(weft_node_get_text(both->root, "from_a_later_release", ""), "kept");
}

#define N_SAVES 10

/* As a window does: each save has one more bookmark, at a time of its own. */
static gpointer
add_and_save(gpointer data)
{
    WeftWorkspace *workspace = data;

    for (guint i = 0; i < N_SAVES; i++) {
        g_autoptr(WeftWorkspace) earlier = weft_workspace_copy(workspace);
        gint64 time_ns = (gint64)gettid() * N_SAVES + i;

        weft_workspace_add_bookmark(workspace, (WeftRange){time_ns, time_ns});
        weft_workspace_save(workspace, earlier, NULL);
    }
    return NULL;
}

WEFT_TEST(two_windows_that_save_at_once_lose_nothing)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autoptr(WeftWorkspace) one = save_new(scratch), other = weft_workspace_copy(one);
    GThread *thread = g_thread_new("other", add_and_save, other);

    add_and_save(one);
    g_thread_join(thread);

    g_autoptr(WeftWorkspace) both = weft_workspace_read(one->path, NULL);

    assert_int_equal(weft_node_count(weft_workspace_get_bookmarks(both)), 2 * N_SAVES);
}

WEFT_TEST(two_processes_that_save_at_once_lose_nothing)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autoptr(WeftWorkspace) workspace = save_new(scratch);
    pid_t child = fork();

    add_and_save(workspace);
    if (child == 0)
        _exit(0);
    assert_int_equal(waitpid(child, NULL, 0), child);

    g_autoptr(WeftWorkspace) both = weft_workspace_read(workspace->path, NULL);

    assert_int_equal(weft_node_count(weft_workspace_get_bookmarks(both)), 2 * N_SAVES);
}

WEFT_TEST(a_member_that_takes_the_place_of_a_null_is_saved)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autoptr(WeftWorkspace) before = save_new(scratch);

    weft_node_put(weft_workspace_add_bookmark(before, (WeftRange){10, 10}), "name", weft_node_new(WEFT_JSON_NULL));
    assert_true(weft_workspace_save(before, NULL, NULL));

    g_autoptr(WeftWorkspace) after = weft_workspace_copy(before);
    WeftNode *bookmark = weft_workspace_find_bookmark(after, (WeftRange){10, 10});

    weft_node_set_text(bookmark, "name", "");
    weft_node_set_text(bookmark, "note", "the stall");
    assert_true(weft_workspace_save(after, before, NULL));

    g_autoptr(WeftWorkspace) saved = weft_workspace_read(before->path, NULL);

    assert_string_equal(weft_node_get_text(weft_workspace_find_bookmark(saved, (WeftRange){10, 10}), "note", ""),
                        "the stall");
}

WEFT_TEST(a_file_that_cannot_be_read_is_never_replaced)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autoptr(WeftWorkspace) workspace = save_new(scratch);

    for (const char *const *text =
             (const char *[]){"{\"weft_workspace\": 1, \"tr", "{\"weft_workspace\": 2}", "notes", NULL};
         *text != NULL; text++) {
        assert_true(g_file_set_contents(workspace->path, *text, -1, NULL));
        assert_false(weft_workspace_save(workspace, NULL, NULL));
        assert_false(weft_workspace_save(workspace, workspace, NULL));

        g_autofree char *after = dup_contents(workspace->path);

        assert_string_equal(after, *text);
    }
}

WEFT_TEST(traces_that_moved_together_are_found_together)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autoptr(WeftWorkspace) workspace = weft_workspace_new();
    g_autofree char *found = g_build_filename(scratch, "a", NULL);

    write_ticks(scratch, "a", (WeftTickTrace){.step_ns = 1, .n_ticks = 1});
    write_ticks(scratch, "b", (WeftTickTrace){.step_ns = 1, .n_ticks = 1});
    for (const char *const *path = (const char *[]){"/gone/a", "/gone/b", "/gone/c", NULL}; *path != NULL; path++)
        weft_workspace_add_trace(workspace, *path);
    assert_string_equal(weft_workspace_find_missing(workspace), "/gone/a");
    weft_workspace_relocate(workspace, "/gone/a", found);
    assert_string_equal(weft_workspace_find_missing(workspace), "/gone/c");
}

WEFT_TEST(a_bookmark_follows_a_shift_only_if_all_its_traces_move)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(WeftWorkspace) workspace = weft_workspace_new();

    write_ticks(scratch, "run/early", (WeftTickTrace){.start_ns = 100, .step_ns = 10, .n_ticks = 21});
    write_ticks(scratch, "run/late", (WeftTickTrace){.start_ns = 200, .step_ns = 10, .n_ticks = 21});

    g_autofree char *folder = g_build_filename(scratch, "run", NULL);
    g_autoptr(WeftExperiment) experiment = load(folder, NULL);

    weft_workspace_add_trace(workspace, folder);
    for (gint64 time_ns = 150; time_ns <= 350; time_ns += 100)
        weft_workspace_add_bookmark(workspace, (WeftRange){time_ns, time_ns});
    weft_workspace_shift_trace(workspace, get_trace_named(experiment, "late")->path, 7);
    weft_workspace_follow_shifts(workspace, experiment);

    g_autofree char *starts = dup_bookmark_starts(workspace);

    assert_string_equal(starts, "150 250 357 ");
}

WEFT_TEST(a_shift_reads_back_exactly)
{
    const gint64 shifts_ns[] = {0, 1, -999, 1000, -1500000, 1000000001, -WEFT_MAX_TIME_NS + 1};

    for (gsize i = 0; i < G_N_ELEMENTS(shifts_ns); i++) {
        g_autofree char *text = weft_format_shift(shifts_ns[i]);
        gint64 read_ns = 42;

        assert_true(weft_shift_parse(text, &read_ns, NULL));
        assert_int_equal(read_ns, shifts_ns[i]);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_is_written_as_it_was_read),
        cmocka_unit_test(two_writers_keep_each_others_bookmarks_and_what_they_do_not_know),
        cmocka_unit_test(two_windows_that_save_at_once_lose_nothing),
        cmocka_unit_test(two_processes_that_save_at_once_lose_nothing),
        cmocka_unit_test(a_member_that_takes_the_place_of_a_null_is_saved),
        cmocka_unit_test(a_file_that_cannot_be_read_is_never_replaced),
        cmocka_unit_test(traces_that_moved_together_are_found_together),
        cmocka_unit_test(a_bookmark_follows_a_shift_only_if_all_its_traces_move),
        cmocka_unit_test(a_shift_reads_back_exactly),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
