#include "logs.h"

#include "event-text.h"

#include <glib/gstdio.h>

WeftScratch *
enter_scratch(void)
{
    WeftScratch *scratch = weft_scratch_new_with_cache();

    assert_int_equal(g_chdir(scratch), 0);
    return scratch;
}

void
write_file(const char *path, const char *text)
{
    /* Without flags, GLib 2.74 does not truncate. */
    g_unlink(path);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
}

void
run_shell(const char *format, ...)
{
    va_list arguments;
    int status;

    va_start(arguments, format);

    g_autofree char *command = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    assert_true(g_spawn_sync(NULL, (char **)(const char *[]){"/bin/sh", "-ec", command, NULL}, NULL, G_SPAWN_DEFAULT,
                             NULL, NULL, NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
}

WeftExperiment *
load_paths(const char *const *paths)
{
    g_autoptr(GError) error = NULL;
    WeftExperiment *experiment = weft_experiment_load(&(WeftLoadRequest){paths}, NULL, &error);

    g_assert_no_error(error);
    return experiment;
}

char *
dup_events(const WeftExperiment *experiment, guint trace, gboolean has_times)
{
    const WeftTrace *log = weft_experiment_get_trace(experiment, trace);
    g_autoptr(WeftCursor) cursor = weft_cursor_new(log->store, 0);
    GString *text = g_string_new(NULL);

    for (WeftEvent event; weft_cursor_next(cursor, &event);) {
        if (has_times)
            g_string_append_printf(text, "%" G_GINT64_FORMAT " ", event.time_ns + log->shift_ns);
        g_string_append_printf(text, "%s ", event.class->name);
        weft_event_append_text(&event, text, 0);
        g_string_append_c(text, '\n');
    }
    return g_strdelimit(g_string_free(text, FALSE), "\"", '\'');
}

guint
count_warnings(const WeftExperiment *experiment, const char *text)
{
    guint count = 0;

    for (const char *const *warning = weft_experiment_get_warnings(experiment); *warning != NULL; warning++)
        count += strstr(*warning, text) != NULL;
    return count;
}
