/* tracer-shell.h: the process that runs a plan's commands.
 *
 * It is a shell in a session of its own, which records until its input ends and then cleans up. Weft holds the other
 * end of that input, so however Weft ends, by SIGKILL too, the tracers are stopped and the trace is whole. It is also
 * all that needs to be root. */
#pragma once

#include "record-plan.h"

#include <sys/types.h>

typedef struct {
    GPid pid;     /* 0 once it has ended */
    int status;   /* then, from waitpid() */
    int hold_fd;  /* closing it ends the recording */
    int ready_fd; /* gives a byte once the tracers are recording */
    int log_fd;
} WeftTracerShell;

typedef struct {
    gboolean uses_pkexec;
    const char *owner; /* "UID:GID" to give the trace to, or NULL */
} WeftTracerRights;

WeftTracerShell *weft_tracer_shell_new(const WeftRecordPlan *plan, const WeftRecordRequest *request,
                                       WeftTracerRights rights, GError **error);
void weft_tracer_shell_free(WeftTracerShell *self);

/* Does not wait. */
gboolean weft_tracer_shell_has_ended(WeftTracerShell *self);

/* Ends the recording, and waits. Returns whether every command succeeded. */
gboolean weft_tracer_shell_finish(WeftTracerShell *self);

/* What the last of its commands printed, or the one that failed. @program is set to that command's first two words, or
 * to "" if none ran. */
char *weft_tracer_shell_dup_output(const WeftTracerShell *self, char **program);

/* Whether any of its commands printed @text. */
gboolean weft_tracer_shell_has_said(const WeftTracerShell *self, const char *text);

/* For a child before it runs a program: undoes what Weft did to its signals. */
void weft_signals_reset(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftTracerShell, weft_tracer_shell_free)
