#include "tracer-trouble.h"

#include "errors.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#define ROOT_DAEMON_SOCKET "/var/run/lttng/client-lttng-sessiond"
#define MAX_QUOTED_BYTES 400

static gboolean
fail(GError **error, const char *message)
{
    g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, message);
    return FALSE;
}

gboolean
weft_lttng_root_daemon_is_open(void)
{
    return access(ROOT_DAEMON_SOCKET, W_OK) == 0;
}

gboolean
weft_tracer_check_programs(const WeftRecordPlan *plan, WeftTracerRights rights, GError **error)
{
    g_autofree char *pkexec = g_find_program_in_path("pkexec");

    if (plan->setup->len > 0 && !weft_tracer_is_installed(WEFT_TRACER_LTTNG))
        return fail(error, plan->kernel_tracer == WEFT_TRACER_LTTNG
                               ? _("LTTng is not installed. On Debian, install lttng-tools and lttng-modules-dkms, or "
                                   "else trace-cmd.")
                               : _("only LTTng records user space, and it is not installed. On Debian, install "
                                   "lttng-tools and liblttng-ust1."));
    if (plan->wrapper != NULL && !weft_tracer_is_installed(WEFT_TRACER_TRACE_CMD))
        return fail(error, _("trace-cmd is not installed. On Debian, its package has the same name."));
    return !rights.uses_pkexec || pkexec != NULL || fail(error, _("pkexec is not installed; use “sudo weft record”"));
}

/* On one line, without the lines of progress that come before an error. */
static char *
dup_gist(const char *output)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    GString *gist = g_string_new(NULL);
    gboolean has_errors = strstr(output, "Error: ") != NULL;

    for (char **line = lines; *line != NULL && gist->len < MAX_QUOTED_BYTES; line++) {
        if (*g_strstrip(*line) != '\0' && (!has_errors || strstr(*line, "Error: ") != NULL))
            g_string_append_printf(gist, "%s%.*s", gist->len > 0 ? "; " : "", MAX_QUOTED_BYTES,
                                   *line + (g_str_has_prefix(*line, "Error: ") ? strlen("Error: ") : 0));
    }
    return g_string_free(gist, FALSE);
}

static gboolean
mentions(const char *output, const char *one, const char *other)
{
    return strstr(output, one) != NULL || strstr(output, other) != NULL;
}

static char *
dup_lttng_cause(const char *output, gboolean has_kernel)
{
    struct utsname system;

    if (has_kernel && mentions(output, "requires a root lttng-sessiond", "No session daemon"))
        return g_strdup(!weft_lttng_root_daemon_is_open() && errno == EACCES
                            ? _("LTTng records the kernel only for root and the group “tracing”. Use “sudo weft "
                                "record”, or run “sudo adduser $USER tracing” and log in again.")
                            : _("LTTng records the kernel only through root’s session daemon. Use “sudo weft record”, "
                                "or start lttng-sessiond as root and be in the group “tracing”."));
    if (has_kernel && mentions(output, "Kernel tracer not available", "kernel modules") && uname(&system) == 0)
        return g_strdup_printf(_("LTTng’s kernel modules are not loaded. On Debian, install lttng-modules-dkms and "
                                 "linux-headers-%s, and restart lttng-sessiond. Secure Boot loads only signed "
                                 "modules, and a container none."),
                               system.release);
    return NULL;
}

static char *
dup_ftrace_cause(const char *output, gboolean is_root)
{
    if (!is_root && mentions(output, "Permission denied", "Operation not permitted"))
        return g_strdup(_("trace-cmd may not use /sys/kernel/tracing. Use “sudo weft record”, which still runs the "
                          "command as you."));
    if (mentions(output, "Permission denied", "Operation not permitted") ||
        mentions(output, "Read-only file system", "tracing dir") || mentions(output, "debugfs", "create instance"))
        return g_strdup(_("trace-cmd cannot use /sys/kernel/tracing. It needs a kernel with CONFIG_FTRACE that is not "
                          "locked down, and “mount -t tracefs nodev /sys/kernel/tracing”; a container must be "
                          "privileged."));
    return NULL;
}

gboolean
weft_tracer_explain(const WeftTracerShell *shell, const WeftRecordPlan *plan, WeftTracerRights rights, GError **error)
{
    g_autofree char *program = NULL;
    g_autofree char *output = weft_tracer_shell_dup_output(shell, &program);
    g_autofree char *gist = dup_gist(output);
    g_autofree char *cause = NULL;

    if (WIFSIGNALED(shell->status))
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT,
                    _("the shell that ran the tracer was killed; see what it left with “%s”"),
                    plan->teardown != NULL ? "lttng list" : "trace-cmd stat");
    else if (*program == '\0' && rights.uses_pkexec)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED, _("the tracer was not allowed to run as root: %s"),
                    gist);
    if (WIFSIGNALED(shell->status) || (*program == '\0' && rights.uses_pkexec))
        return FALSE;
    if (mentions(output, "Cannot allocate memory", "Not enough memory"))
        cause = g_strdup(_("there is no memory for the buffers; give a smaller --buffer."));
    else if (g_str_has_prefix(program, "lttng"))
        cause = dup_lttng_cause(output, plan->kernel_tracer == WEFT_TRACER_LTTNG);
    else
        cause = dup_ftrace_cause(output, geteuid() == 0 || rights.uses_pkexec);
    if (cause != NULL)
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_UNAVAILABLE, "%s (%s: %s)", cause, program, gist);
    else
        g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("“%s” failed: %s"), program,
                    *gist != '\0' ? gist : _("it did not say why"));
    return FALSE;
}
