#include "block-writer.h"
#include "cache-scratch.h"
#include "cache.h"
#include "errors.h"
#include "testing.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

#define ENTRY_SIZE 10000

static WeftCacheKey
key_of(const char *text)
{
    WeftCacheKey key = {0};

    weft_cache_key_add_text(&key, text);
    return key;
}

static WeftCacheDraft *
write_draft(WeftCache *cache)
{
    static const guint8 bytes[ENTRY_SIZE];
    WeftCacheDraft *draft = weft_cache_new_draft(cache, NULL);
    g_autoptr(WeftBlockWriter) writer = weft_block_writer_new(draft->fd, draft->folder);

    assert_true(weft_block_writer_append(writer, 1, bytes, sizeof bytes, NULL));
    assert_true(weft_block_writer_seal(writer, NULL));
    return draft;
}

static void
add(WeftCache *cache, const char *text)
{
    g_autoptr(WeftCacheDraft) draft = write_draft(cache);
    WeftCacheKey key = key_of(text);

    weft_cache_keep(cache, draft, &key);
}

static gboolean
has(WeftCache *cache, const char *text)
{
    WeftCacheKey key = key_of(text);
    g_autoptr(WeftBlockFile) file = weft_cache_find(cache, &key);

    return file != NULL;
}

static char *
put_in_cache_folder(const char *name)
{
    char *path = g_build_filename(g_getenv("WEFT_CACHE_DIR"), name, NULL);

    assert_true(g_file_set_contents(path, "mine", -1, NULL));
    return path;
}

WEFT_TEST(only_a_kept_draft_leaves_anything_and_that_is_private)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(WeftCache) cache = weft_cache_new(NULL);
    GStatBuf status;

    weft_cache_draft_free(write_draft(cache));
    add(cache, "a");
    add(cache, "a");

    g_autoptr(GPtrArray) files = weft_scratch_list_cache();

    assert_true(has(cache, "a"));
    assert_false(has(cache, "b"));
    assert_null(weft_cache_get_warning(cache));
    assert_int_equal(files->len, 1);
    assert_true(g_stat(files->pdata[0], &status) == 0 && (status.st_mode & 077) == 0);
    assert_true(g_stat(weft_cache_get_folder(cache), &status) == 0 && (status.st_mode & 077) == 0);
}

WEFT_TEST(the_entry_that_was_used_longest_ago_makes_room)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    g_setenv("WEFT_CACHE_LIMIT", "32K", TRUE);

    g_autoptr(WeftCache) cache = weft_cache_new(NULL);

    add(cache, "a");
    add(cache, "b");
    add(cache, "c");
    assert_true(has(cache, "a"));
    add(cache, "d");
    assert_false(has(cache, "b"));
    assert_true(has(cache, "a") && has(cache, "c") && has(cache, "d"));
}

WEFT_TEST(an_entry_larger_than_the_limit_is_not_kept)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();

    g_setenv("WEFT_CACHE_LIMIT", "8 KiB", TRUE);

    g_autoptr(WeftCache) cache = weft_cache_new(NULL);

    add(cache, "a");
    assert_false(has(cache, "a"));
    assert_non_null(strstr(weft_cache_get_warning(cache), "WEFT_CACHE_LIMIT"));
}

WEFT_TEST(a_limit_that_is_no_size_is_refused)
{
    const char *texts[] = {"lots", "-1", "1.5G", "5X", "99999999999T"};

    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;

        g_setenv("WEFT_CACHE_LIMIT", texts[i], TRUE);
        assert_null(weft_cache_new(&error));
        g_assert_error(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE);
    }
}

WEFT_TEST(clearing_spares_other_files_and_drafts_that_are_in_use)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new_with_cache();
    g_autoptr(WeftCache) cache = weft_cache_new(NULL);
    WeftCacheUsage removed;

    add(cache, "a");

    g_autofree char *notes = put_in_cache_folder("notes.weft-entry");
    g_autofree char *abandoned = put_in_cache_folder(".weft-draft-AAAAAA");
    g_autofree char *in_use = put_in_cache_folder(".weft-draft-BBBBBB");
    int fd = g_open(in_use, O_RDWR, 0);

    assert_int_equal(flock(fd, LOCK_EX), 0);
    assert_true(weft_cache_clear(cache, &removed, NULL));
    g_close(fd, NULL);
    assert_int_equal(removed.n_entries, 1);
    assert_false(has(cache, "a"));
    assert_false(g_file_test(abandoned, G_FILE_TEST_EXISTS));
    assert_true(g_file_test(notes, G_FILE_TEST_EXISTS) && g_file_test(in_use, G_FILE_TEST_EXISTS));
}

WEFT_TEST(a_rewritten_file_has_a_new_key_even_with_its_old_size_and_time)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *path = g_build_filename(scratch, "file", NULL);
    const struct timespec times[] = {{.tv_sec = 1000}, {.tv_sec = 1000}};
    WeftCacheKey keys[2] = {0};

    for (int i = 0; i < 2; i++) {
        g_usleep(20 * G_TIME_SPAN_MILLISECOND);
        assert_true(g_file_set_contents_full(path, i == 0 ? "old" : "new", -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
        assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
        assert_int_equal(weft_cache_key_add_file(&keys[i], path), 3);
    }
    assert_false(weft_cache_key_equal(&keys[0], &keys[1]));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_kept_draft_leaves_anything_and_that_is_private),
        cmocka_unit_test(the_entry_that_was_used_longest_ago_makes_room),
        cmocka_unit_test(an_entry_larger_than_the_limit_is_not_kept),
        cmocka_unit_test(a_limit_that_is_no_size_is_refused),
        cmocka_unit_test(clearing_spares_other_files_and_drafts_that_are_in_use),
        cmocka_unit_test(a_rewritten_file_has_a_new_key_even_with_its_old_size_and_time),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
