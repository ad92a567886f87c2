#include "mock-tracers.h"

#include "samples.h"
#include "testing.h"

#include <glib/gstdio.h>
#include <unistd.h>

char *
weft_mock_tracers_install(const char *folder, const char *sample)
{
    static const char *const mocks[] = {"lttng", "trace-cmd", "pkexec"};
    static const char *const tools[] = {"sh", "chown", "id", "sleep"};
    char *bin = g_build_filename(folder, "bin", NULL);
    g_autofree char *sessions = g_build_filename(folder, "sessions", NULL);
    g_autofree char *canned = g_build_filename(folder, "canned", NULL);
    g_autofree char *trace = weft_sample_dup_path(sample);
    g_autofree char *script = NULL;

    assert_true(g_file_get_contents(SOURCE_ROOT "/tests/support/mock-tracer.sh", &script, NULL, NULL));
    assert_true(g_mkdir(bin, 0755) == 0 && g_mkdir(sessions, 0755) == 0 && symlink(trace, canned) == 0);
    for (guint i = 0; i < G_N_ELEMENTS(mocks); i++) {
        g_autofree char *path = g_build_filename(bin, mocks[i], NULL);

        assert_true(g_file_set_contents_full(path, script, -1, G_FILE_SET_CONTENTS_NONE, 0755, NULL));
    }
    for (guint i = 0; i < G_N_ELEMENTS(tools); i++) {
        g_autofree char *path = g_build_filename(bin, tools[i], NULL);
        g_autofree char *tool = g_find_program_in_path(tools[i]);

        assert_int_equal(symlink(tool, path), 0);
    }
    return bin;
}
