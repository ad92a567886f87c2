#include "importer.h"

#include "errors.h"
#include "programs.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct WeftImporter {
    pid_t pid; /* 0 once it has been waited for */
    int socket;
    gboolean is_at_work;
};

/* Returns an errno value. */
static int
spawn(const char *program, int socket, pid_t *pid)
{
    const char *argv[] = {program, WEFT_IMPORT_ARGUMENT, NULL};
    posix_spawn_file_actions_t actions;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, WEFT_IMPORT_FD);

    /* Whatever a library prints must not end up among the results. */
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

    int code = posix_spawn(pid, program, &actions, NULL, (char **)argv, environ);

    posix_spawn_file_actions_destroy(&actions);
    return code;
}

WeftImporter *
weft_importer_new(GError **error)
{
    g_autofree char *program = weft_programs_dup_importer(error);
    WeftImporter self = {0};
    int ends[2];

    if (program == NULL)
        return NULL;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        weft_error_set_from_errno(error, errno, program);
        return NULL;
    }

    int code = spawn(program, ends[1], &self.pid);

    close(ends[1]);
    if (code != 0) {
        close(ends[0]);
        weft_error_set_from_errno(error, code, program);
        return NULL;
    }
    self.socket = ends[0];
    return g_memdup2(&self, sizeof self);
}

/* Returns the child's wait status. Killing one that is already dying does not change it. */
static int
end_child(WeftImporter *self)
{
    int status = 0;

    if (self->pid == 0)
        return status;
    if (self->is_at_work)
        kill(self->pid, SIGKILL);
    shutdown(self->socket, SHUT_RDWR);
    TEMP_FAILURE_RETRY(waitpid(self->pid, &status, 0));
    self->pid = 0;
    return status;
}

void
weft_importer_free(WeftImporter *self)
{
    end_child(self);
    close(self->socket);
    g_free(self);
}

void
weft_importer_send(WeftImporter *self, WeftMessageKind kind, GVariant *body, int fd)
{
    self->is_at_work = TRUE;
    if (!weft_message_send(self->socket, kind, body, fd))
        shutdown(self->socket, SHUT_RDWR);
}

gboolean
weft_importer_wait(WeftImporter *self, int timeout_ms, GCancellable *cancellable)
{
    GPollFD watched[2] = {{.fd = self->socket, .events = G_IO_IN}};
    gboolean watches_cancel = timeout_ms != 0 && g_cancellable_make_pollfd(cancellable, &watched[1]);

    g_poll(watched, watches_cancel ? 2 : 1, timeout_ms);
    if (watches_cancel)
        g_cancellable_release_fd(cancellable);
    return watched[0].revents != 0;
}

WeftMessage *
weft_importer_receive(WeftImporter *self, GError **error)
{
    WeftMessage *message = weft_message_receive(self->socket);

    if (message != NULL) {
        self->is_at_work = message->kind != WEFT_MESSAGE_FOUND && message->kind != WEFT_MESSAGE_DONE &&
                           message->kind != WEFT_MESSAGE_FAILED;
        return message;
    }

    int status = end_child(self);

    if (WIFSIGNALED(status))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("the import was ended by signal %d (%s)"),
                    WTERMSIG(status), g_strsignal(WTERMSIG(status)));
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("the import ended early, with status %d"),
                    WEXITSTATUS(status));
    return NULL;
}
