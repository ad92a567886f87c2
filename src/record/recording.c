#include "recording.h"

#include "errors.h"
#include "progress-report.h"
#include "tracer-trouble.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* How long a command that was told to end is still recorded. */
#define GRACE_US (2 * G_TIME_SPAN_SECOND)
#define NEVER G_MAXINT64

typedef struct {
    WeftRecordRequest request;
    const WeftRecordOptions *options;
    WeftTracerRights rights;
    WeftRecordPlan *plan;
    WeftTracerShell *shell;
    int signal_fd;
    int stop_signal;           /* 0 until one has come */
    gboolean is_from_keyboard; /* the command then has it too */
    GPid command;              /* 0 unless it is running */
} Recording;

static void G_GNUC_PRINTF(2, 3) warn(const Recording *self, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);

    g_autofree char *message = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    self->options->warn(message);
}

static gboolean
has_command(const Recording *self)
{
    return self->request.command != NULL && self->request.command[0] != NULL;
}

static gboolean
check_command(const Recording *self, GError **error)
{
    g_autofree char *path = has_command(self) ? g_find_program_in_path(self->request.command[0]) : NULL;

    if (has_command(self) && path == NULL)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("%s: there is no such program"),
                    self->request.command[0]);
    return !has_command(self) || path != NULL;
}

/* With the folders above it, which root must not keep either: the next recording there may be the user's own. */
static gboolean
make_folders(const char *path, const WeftInvoker *owner) /* NOLINT(misc-no-recursion) */
{
    g_autofree char *parent = g_path_get_dirname(path);

    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    if (!make_folders(parent, owner))
        return FALSE;
    if (mkdir(path, 0777) != 0)
        return errno == EEXIST;
    return owner == NULL || lchown(path, owner->uid, owner->gid) == 0;
}

static gboolean
make_folder(const Recording *self, gboolean *is_new, GError **error)
{
    const char *folder = self->request.folder;
    g_autoptr(GDir) old = g_dir_open(folder, 0, NULL);

    *is_new = old == NULL;
    if (old != NULL && g_dir_read_name(old) != NULL) {
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("%s is not empty; name a new folder"), folder);
        return FALSE;
    }
    if (*is_new && g_file_test(folder, G_FILE_TEST_EXISTS))
        return weft_error_set_from_errno(error, g_file_test(folder, G_FILE_TEST_IS_DIR) ? EACCES : ENOTDIR, folder);
    if (!make_folders(folder, self->options->invoker) || access(folder, W_OK) != 0)
        return weft_error_set_from_errno(error, errno, folder);
    return TRUE;
}

/* Returns whether @fd, which may be negative, can be read. */
static gboolean
wait_for_news(Recording *self, int fd, gint64 due_us)
{
    struct pollfd sources[] = {{self->signal_fd, POLLIN}, {fd, POLLIN}};
    struct signalfd_siginfo news;
    gint64 left_ms = due_us == NEVER ? -1 : CLAMP((due_us - g_get_monotonic_time() + 999) / 1000, 0, G_MAXINT);

    poll(sources, G_N_ELEMENTS(sources), (int)left_ms);
    while (read(self->signal_fd, &news, sizeof news) == sizeof news) {
        if (news.ssi_signo != SIGCHLD && self->stop_signal == 0) {
            self->stop_signal = (int)news.ssi_signo;
            self->is_from_keyboard = news.ssi_code == SI_KERNEL && news.ssi_signo == SIGINT;
        }
    }
    return sources[1].revents != 0;
}

static gboolean
start_tracers(Recording *self, GError **error)
{
    char byte;

    g_clear_pointer(&self->shell, weft_tracer_shell_free);
    g_clear_pointer(&self->plan, weft_record_plan_free);
    self->plan = weft_record_plan_new(&self->request, error);
    if (self->plan == NULL)
        return FALSE;
    if (self->rights.uses_pkexec && self->plan->kernel_tracer == WEFT_TRACER_ANY)
        self->rights = (WeftTracerRights){FALSE, NULL};
    if (!weft_tracer_check_programs(self->plan, self->rights, error))
        return FALSE;
    self->shell = weft_tracer_shell_new(self->plan, &self->request, self->rights, error);
    if (self->shell == NULL)
        return FALSE;
    while (!wait_for_news(self, self->shell->ready_fd, NEVER) && self->stop_signal == 0 &&
           !weft_tracer_shell_has_ended(self->shell))
        continue;
    if (self->stop_signal != 0) {
        /* pkexec may still be asking for the password. */
        if (self->rights.uses_pkexec && self->shell->pid != 0)
            kill(self->shell->pid, SIGTERM);
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("it was stopped before the recording began"));
        return FALSE;
    }
    if (self->shell->pid != 0 && read(self->shell->ready_fd, &byte, 1) == 1)
        return TRUE;
    weft_tracer_shell_finish(self->shell);
    return weft_tracer_explain(self->shell, self->plan, self->rights, error);
}

static gboolean
start_some_tracer(Recording *self, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (start_tracers(self, &cause))
        return TRUE;
    if (!g_error_matches(cause, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE) || self->request.tracer != WEFT_TRACER_ANY ||
        self->plan->kernel_tracer != WEFT_TRACER_LTTNG || !weft_tracer_is_installed(WEFT_TRACER_TRACE_CMD)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    warn(self, _("%s Trying trace-cmd."), cause->message);
    self->request.tracer = WEFT_TRACER_TRACE_CMD;
    return start_tracers(self, error);
}

static GStrv
dup_environment(const WeftRecordPlan *plan)
{
    GStrv environment = g_environ_unsetenv(g_get_environ(), WEFT_PROGRESS_VARIABLE);

    /* By default a program waits three seconds for the daemon, and then runs unrecorded. */
    if (plan->setup->len > 0)
        environment = g_environ_setenv(environment, "LTTNG_UST_REGISTER_TIMEOUT", "30000", FALSE);
    for (guint i = 0; i < plan->environment->len; i++) {
        g_auto(GStrv) pair = g_strsplit(plan->environment->pdata[i], "=", 2);
        const char *own = g_str_equal(pair[0], "LD_PRELOAD") ? g_getenv(pair[0]) : NULL;
        g_autofree char *value = g_strjoin(":", own != NULL ? own : pair[1], own != NULL ? pair[1] : NULL, NULL);

        environment = g_environ_setenv(environment, pair[0], value, TRUE);
    }
    return environment;
}

static void
prepare_command(G_GNUC_UNUSED gpointer data)
{
    weft_signals_reset();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static gboolean
start_command(Recording *self, GError **error)
{
    g_auto(GStrv) environment = dup_environment(self->plan);

    return !has_command(self) || g_spawn_async(NULL, (char **)self->request.command, environment,
                                               G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH |
                                                   G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                                               prepare_command, NULL, &self->command, error);
}

static gboolean
command_has_ended(Recording *self)
{
    int status;

    if (self->command == 0 || waitpid(self->command, &status, WNOHANG) != self->command)
        return has_command(self) && self->command == 0;
    self->command = 0;
    if (self->stop_signal == 0 && WIFSIGNALED(status))
        warn(self, _("%s was ended by a signal: %s"), self->request.command[0], g_strsignal(WTERMSIG(status)));
    else if (self->stop_signal == 0 && status != 0)
        warn(self, _("%s ended with status %d"), self->request.command[0], WEXITSTATUS(status));
    return TRUE;
}

static void
follow(Recording *self)
{
    gint64 due_us = self->request.duration_ns > 0 ? g_get_monotonic_time() + self->request.duration_ns / 1000 : NEVER;

    while (self->stop_signal == 0 && !command_has_ended(self) && !weft_tracer_shell_has_ended(self->shell) &&
           g_get_monotonic_time() < due_us)
        wait_for_news(self, -1, due_us);
    if (self->command == 0)
        return;
    if (self->stop_signal == 0)
        self->stop_signal = SIGTERM;
    if (!self->is_from_keyboard)
        kill(self->command, self->stop_signal);
    due_us = g_get_monotonic_time() + GRACE_US;
    while (!command_has_ended(self) && g_get_monotonic_time() < due_us)
        wait_for_news(self, -1, due_us);
    if (self->command != 0)
        warn(self, _("%s was told to end, but still runs as process %d"), self->request.command[0], self->command);
}

static gboolean
run(Recording *self, GError **error)
{
    const WeftInvoker *invoker = self->options->invoker;

    if (!start_some_tracer(self, error) || (invoker != NULL && !weft_invoker_become(invoker, error)))
        return FALSE;
    for (guint i = 0; i < self->plan->notes->len; i++)
        self->options->warn(self->plan->notes->pdata[i]);
    self->options->on_started(self->plan);
    if (!start_command(self, error))
        return FALSE;
    follow(self);
    if (!weft_tracer_shell_finish(self->shell))
        return weft_tracer_explain(self->shell, self->plan, self->rights, error);
    if (weft_tracer_shell_has_said(self->shell, "Failed filter"))
        self->options->warn(_("ftrace refused the filter for some events, which may lack its fields, and recorded all "
                              "of those"));
    return TRUE;
}

/* Under nohup, a hang-up is to change nothing. */
static sigset_t
choose_signals(void)
{
    struct sigaction on_hang_up;
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGCHLD);
    if (sigaction(SIGHUP, NULL, &on_hang_up) == 0 && on_hang_up.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    return signals;
}

static gboolean
run_with_signals(Recording *self, GError **error)
{
    sigset_t signals = choose_signals(), before;

    self->signal_fd = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    if (self->signal_fd < 0)
        return weft_error_set_from_errno(error, errno, "signalfd");
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, &before);

    gboolean has_run = run(self, error);

    g_clear_pointer(&self->shell, weft_tracer_shell_free);
    wait_for_news(self, -1, 0);
    close(self->signal_fd);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return has_run;
}

WeftRecordPlan *
weft_record(const WeftRecordRequest *request, const WeftRecordOptions *options, GError **error)
{
    const WeftInvoker *invoker = options->invoker;
    gboolean uses_pkexec = options->uses_pkexec && geteuid() != 0;
    g_autofree char *folder = g_canonicalize_filename(request->folder, NULL);
    g_autofree char *session = g_strdup_printf("weft-%d-%04x", getpid(), g_random_int() & 0xffff);
    g_autofree char *owner =
        g_strdup_printf("%u:%u", invoker != NULL ? invoker->uid : getuid(), invoker != NULL ? invoker->gid : getgid());
    Recording self = {*request, options, {uses_pkexec, invoker != NULL || uses_pkexec ? owner : NULL}};
    gboolean is_new = FALSE;

    self.request.folder = folder;
    self.request.session = session;

    /* The daemon that a user would start cannot record the kernel. */
    self.request.needs_running_daemon = geteuid() != 0 && !uses_pkexec;
    if (check_command(&self, error) && make_folder(&self, &is_new, error) && run_with_signals(&self, error))
        return self.plan;
    g_clear_pointer(&self.plan, weft_record_plan_free);
    if (is_new)
        rmdir(folder);
    return NULL;
}
