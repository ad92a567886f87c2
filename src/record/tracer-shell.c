#include "tracer-shell.h"

#include "errors.h"
#include "shell-word.h"

#include <errno.h>
#include <pwd.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* In the log, each command's output follows a line with this and its name. */
#define STEP_MARK "\n@weft "
#define END_MARK "\n@end\n"

/* A daemon that `lttng` starts must not hold on to these. */
#define APART " 3>&- 4<&-"
#define HOLD "sh -c 'echo >&3; read line <&4; exit 0'"

/* `lttng create` makes its session the current one, which the user may have had a use for. Only the shell can read
 * root's. */
#define NOTE_CURRENT "IFS== read -r key current 2>/dev/null <\"${LTTNG_HOME:-$HOME}/.lttngrc\"\n"
#define RESTORE_CURRENT "[ \"$key\" != session ] || lttng set-session \"$current\" >/dev/null 2>&1\n"

/* All that the tracers write in the folder. */
#define TRACE_FILES "kernel ust trace.dat"

static void
append_step(GString *script, const char *command, const char *rest)
{
    const char *verb = command + strcspn(command, " ") + 1;

    verb += g_str_has_prefix(verb, "-n ") ? strlen("-n ") : 0;
    g_string_append_printf(script, "echo '" STEP_MARK "%.*s %.*s'\n%s%s\n", (int)strcspn(command, " "), command,
                           (int)strcspn(verb, " "), verb, command, rest);
}

static void
append_cleaning(GString *script, const WeftRecordPlan *plan, const WeftRecordRequest *request, const char *owner)
{
    g_string_append(script, "clean() {\nstatus=$?\ntrap '' HUP INT TERM\n[ $status = 0 ] || echo '" END_MARK "'\n");
    if (plan->teardown != NULL) {
        append_step(script, plan->teardown, " || status=1");
        g_string_append(script, RESTORE_CURRENT);
    }
    if (plan->wrapper != NULL)
        g_string_append_printf(script, "[ -z \"$has_instance\" ] || trace-cmd reset -B %s -d >/dev/null 2>&1\n",
                               request->session);
    if (owner != NULL) {
        weft_shell_word_append(g_string_append(script, "chown -hR "), owner);
        g_string_append(script, " " TRACE_FILES " 2>/dev/null\n");
    }
    g_string_append(script, "exit $status\n}\n");
}

static char *
dup_script(const WeftRecordPlan *plan, const WeftRecordRequest *request, const char *owner)
{
    GString *script = g_string_new("exec 3>&1 4<&0 >&2 </dev/null\nexport LC_ALL=C\nhas_instance= key=\n" NOTE_CURRENT);

    /* The recorded command may make the folder's path lead elsewhere, and root must not give that away. */
    weft_shell_word_append(g_string_append(script, "cd -P "), request->folder);
    g_string_append(script, " || exit\n");
    append_cleaning(script, plan, request, owner);
    g_string_append(script, "trap clean EXIT\ntrap 'exit 1' HUP INT TERM\n");
    for (guint i = 0; i < plan->setup->len; i++)
        append_step(script, plan->setup->pdata[i], APART " || exit");
    if (plan->wrapper != NULL)
        append_step(g_string_append(script, "has_instance=1\n"), plan->wrapper, " " HOLD " || exit\nhas_instance=");
    else
        g_string_append(script, HOLD "\n");
    return g_string_free(script, FALSE);
}

void
weft_signals_reset(void)
{
    sigset_t none;

    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
}

static void
leave_session(G_GNUC_UNUSED gpointer data)
{
    setsid();
    weft_signals_reset();
    signal(SIGINT, SIG_DFL); /* trace-cmd stops its readers with it */
}

WeftTracerShell *
weft_tracer_shell_new(const WeftRecordPlan *plan, const WeftRecordRequest *request, WeftTracerRights rights,
                      GError **error)
{
    g_autoptr(WeftTracerShell) self = g_new(WeftTracerShell, 1);
    const struct passwd *root = rights.owner != NULL ? getpwuid(0) : NULL;
    const char *home = root != NULL ? root->pw_dir : g_get_home_dir();
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "HOME", home, TRUE);
    g_autofree char *script = dup_script(plan, request, rights.owner);
    const char *words[] = {"pkexec", "/bin/sh", "-c", script, NULL};

    /* A pipe would end the commands, once Weft is no longer there to read it. */
    *self = (WeftTracerShell){0, 0, -1, -1, memfd_create("weft-tracer", MFD_CLOEXEC)};
    if (self->log_fd < 0) {
        weft_error_set_from_errno(error, errno, "memfd_create");
        return NULL;
    }
    if (!g_spawn_async_with_pipes_and_fds("/", words + !rights.uses_pkexec, (const char *const *)environment,
                                          G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES,
                                          leave_session, NULL, -1, -1, self->log_fd, NULL, NULL, 0, &self->pid,
                                          &self->hold_fd, &self->ready_fd, NULL, error))
        return NULL;
    return g_steal_pointer(&self);
}

static void
reap(WeftTracerShell *self, int flags)
{
    if (self->pid != 0 && TEMP_FAILURE_RETRY(waitpid(self->pid, &self->status, flags)) != 0)
        self->pid = 0;
}

gboolean
weft_tracer_shell_has_ended(WeftTracerShell *self)
{
    reap(self, WNOHANG);
    return self->pid == 0;
}

static void
close_once(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

gboolean
weft_tracer_shell_finish(WeftTracerShell *self)
{
    close_once(&self->hold_fd);
    reap(self, 0);
    return self->status == 0;
}

void
weft_tracer_shell_free(WeftTracerShell *self)
{
    weft_tracer_shell_finish(self);
    close_once(&self->ready_fd);
    close_once(&self->log_fd);
    g_free(self);
}

char *
weft_tracer_shell_dup_output(const WeftTracerShell *self, char **program)
{
    gsize size = (gsize)MAX(lseek(self->log_fd, 0, SEEK_END), 0);
    g_autofree char *log = g_malloc0(size + 1);
    char *end = pread(self->log_fd, log, size, 0) > 0 ? strstr(log, END_MARK) : NULL;

    if (end != NULL)
        *end = '\0';

    const char *step = g_strrstr(log, STEP_MARK);
    const char *name = step != NULL ? step + strlen(STEP_MARK) : "";

    *program = g_strndup(name, strcspn(name, "\n"));
    return g_strdup(step != NULL ? name + strlen(*program) : log);
}

gboolean
weft_tracer_shell_has_said(const WeftTracerShell *self, const char *text)
{
    g_autoptr(GMappedFile) log = g_mapped_file_new_from_fd(self->log_fd, FALSE, NULL);

    return log != NULL && g_mapped_file_get_length(log) > 0 &&
           memmem(g_mapped_file_get_contents(log), g_mapped_file_get_length(log), text, strlen(text)) != NULL;
}
