#include "ctf-reader.h"
#include "random-trace.h"
#include "reading.h"
#include "referee.h"
#include "samples.h"

static const char *const own_samples[] = {"tour", "containers", "cpufreq", "lossy", "rt-periodic", "startup", NULL};

/* Returns how many events were compared. */
static guint64
compare_all(const char *path)
{
    g_autoptr(GPtrArray) sources = weft_find_sources(path);
    guint64 n_events = 0;

    for (guint i = 0; i < sources->len; i++) {
        if (((const WeftSource *)sources->pdata[i])->reader != &weft_ctf_reader)
            continue;

        g_autoptr(GError) error = NULL;
        g_autoptr(WeftStore) store = weft_read_source(sources->pdata[i], (WeftReadOptions){"ctf"}, &error);

        g_assert_no_error(error);
        assert_null(weft_store_get_warnings(store)[0]);
        weft_assert_agrees_with_babeltrace(sources->pdata[i], store);
        n_events += weft_store_get_n_events(store);
    }
    return n_events;
}

WEFT_TEST(the_bundled_samples_agree_with_babeltrace)
{
    for (const char *const *name = own_samples; *name != NULL; name++) {
        g_autofree char *path = weft_sample_dup_path(*name);

        assert_true(compare_all(path) > 10000);
    }
}

WEFT_TEST(random_layouts_agree_with_babeltrace)
{
    for (guint32 seed = 0; seed < 60; seed++) {
        g_autoptr(WeftScratch) folder = weft_scratch_new();
        guint n_events = weft_write_random_trace(folder, seed);

        assert_int_equal(compare_all(folder), n_events);
    }
}

WEFT_TEST(every_recording_of_the_corpus_agrees_with_babeltrace)
{
    char *folder = weft_corpus_dup_path("recorded/.");

    if (folder == NULL)
        skip();

    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    guint64 n_events = 0;

    g_free(folder);
    for (const char *file; (file = g_dir_read_name(dir)) != NULL;) {
        g_autofree char *name = g_strndup(file, strcspn(file, "."));

        if (!g_str_has_suffix(file, ".tar.zst") || g_strv_contains(own_samples, name))
            continue;

        g_autofree char *relative = g_build_filename("recorded", name, NULL);
        g_autofree char *path = weft_corpus_dup_path(relative);

        n_events += compare_all(path);
    }
    assert_true(n_events > 4000000);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bundled_samples_agree_with_babeltrace),
        cmocka_unit_test(random_layouts_agree_with_babeltrace),
        cmocka_unit_test(every_recording_of_the_corpus_agrees_with_babeltrace),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
