#include "running.h"

#include "programs.h"

#include <glib/gstdio.h>
#include <signal.h>

static void
reset_signals(G_GNUC_UNUSED gpointer unused)
{
    signal(SIGINT, SIG_DFL);
    signal(SIGPIPE, SIG_DFL);
}

GSubprocess *
start(const char *format, ...)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autofree char *weft = weft_programs_dup_command(NULL);
    g_autofree char *tour = weft_sample_dup_path("tour/tour");
    g_autoptr(GError) error = NULL;
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_subprocess_launcher_setenv(launcher, "WEFT", weft, TRUE);
    g_subprocess_launcher_setenv(launcher, "TOUR", tour, TRUE);
    g_subprocess_launcher_set_child_setup(launcher, reset_signals, NULL, NULL);

    /* An empty IFS keeps a path with spaces in it one word. */
    g_autofree char *script = g_strconcat("IFS=\n", command, NULL);
    GSubprocess *process = g_subprocess_launcher_spawn(launcher, &error, "sh", "-c", script, NULL);

    g_assert_no_error(error);
    return process;
}

Outcome *
finish(GSubprocess *process)
{
    Outcome *self = g_new0(Outcome, 1);
    g_autoptr(GError) error = NULL;

    g_subprocess_communicate_utf8(process, NULL, NULL, &self->out, &self->err, &error);
    g_assert_no_error(error);
    self->status = g_subprocess_get_if_signaled(process) ? 128 + g_subprocess_get_term_sig(process)
                                                         : g_subprocess_get_exit_status(process);
    g_object_unref(process);
    return self;
}

void
outcome_free(Outcome *self)
{
    g_free(self->out);
    g_free(self->err);
    g_free(self);
}

char *
steal_output(Outcome *outcome)
{
    g_autoptr(Outcome) owned = outcome;

    assert_string_equal(owned->err, "");
    assert_int_equal(owned->status, 0);
    return g_steal_pointer(&owned->out);
}

void
expect_output(Outcome *outcome, const char *expected)
{
    g_autofree char *output = steal_output(outcome);

    assert_string_equal(output, expected);
}

void
expect_complaint(Outcome *outcome, int status, const char *part)
{
    expect_part(outcome->err, part);
    assert_true(g_str_has_prefix(outcome->err, "weft: "));
    assert_int_equal(outcome->status, status);
    if (status != 0)
        assert_string_equal(outcome->out, "");
    outcome_free(outcome);
}

void
expect_part(const char *text, const char *part)
{
    if (strstr(text, part) == NULL)
        fail_msg("\"%s\" is not in:\n%s", part, text);
}

WeftScratch *
enter_scratch(void)
{
    WeftScratch *scratch = weft_scratch_new_with_cache();

    assert_int_equal(g_chdir(scratch), 0);
    return scratch;
}

void
write_ticks(const char *name, WeftTickTrace trace)
{
    g_free(weft_tick_trace_write(&trace, ".", name));
}

void
write_file(const char *path, const char *text)
{
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

void
export_with_loss(const char *name, int cpu, gint64 start_ns, gint64 end_ns, int n_events)
{
    expect_output(run("t=%s; rm -f $t.sqlite && $WEFT export $t -o $t.sqlite && sqlite3 $t.sqlite 'INSERT INTO losses "
                      "SELECT name, %d, %" G_GINT64_FORMAT ", %" G_GINT64_FORMAT ", %d, 0 FROM traces'",
                      name, cpu, start_ns, end_ns, n_events),
                  "");
}
