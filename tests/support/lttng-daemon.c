#include "lttng-daemon.h"

#include "testing.h"

#include <signal.h>
#include <unistd.h>

#define NOBODY 65534
#define SYSTEM_SOCKET "/var/run/lttng/client-lttng-sessiond"
#define PATIENCE_US (60 * G_TIME_SPAN_SECOND)

/* It ends with the test, even one that fails. */
static GSubprocess *
start_as_user(const WeftLttngDaemon *self, const char *command)
{
    g_autofree char *line = g_strdup_printf("exec %s setpriv --pdeathsig TERM %s", self->as_user, command);
    GSubprocess *process = g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                                            "/bin/sh", "-c", line, NULL);

    assert_non_null(process);
    return process;
}

static gboolean
answers(const WeftLttngDaemon *self)
{
    g_autoptr(GSubprocess) client = start_as_user(self, "lttng --no-sessiond list");

    return g_subprocess_wait_check(client, NULL, NULL);
}

WeftLttngDaemon *
weft_lttng_daemon_new(void)
{
    g_autofree char *program = g_find_program_in_path("lttng-sessiond");
    gboolean is_root = geteuid() == 0;

    /* Only root can leave the group "tracing". */
    if (program == NULL || (!is_root && access(SYSTEM_SOCKET, W_OK) == 0))
        return NULL;

    WeftLttngDaemon *self = g_new0(WeftLttngDaemon, 1);

    self->home = weft_scratch_new();

    g_autofree char *home = g_shell_quote(self->home);
    const char *demotion = "setpriv --clear-groups --reuid " G_STRINGIFY(NOBODY) " --regid " G_STRINGIFY(NOBODY) " ";

    assert_true(!is_root || chown(self->home, NOBODY, NOBODY) == 0);
    self->as_user = g_strdup_printf("%senv HOME=%s LTTNG_HOME=%s", is_root ? demotion : "", home, home);
    self->process = start_as_user(self, "lttng-sessiond --no-kernel");
    for (gint64 due_us = g_get_monotonic_time() + PATIENCE_US; !answers(self); g_usleep(20 * G_TIME_SPAN_MILLISECOND))
        assert_true(g_get_monotonic_time() < due_us && g_subprocess_get_identifier(self->process) != NULL);
    return self;
}

void
weft_lttng_daemon_free(WeftLttngDaemon *self)
{
    g_subprocess_send_signal(self->process, SIGTERM);
    g_subprocess_wait(self->process, NULL, NULL);
    g_object_unref(self->process);
    weft_scratch_free(self->home);
    g_free(self->as_user);
    g_free(self);
}
