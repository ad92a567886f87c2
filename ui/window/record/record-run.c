#include "record-run.h"

#include "programs.h"
#include "progress-report.h"
#include "text.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <sys/prctl.h>

#define PREFIX "weft: "
#define MAX_TEXT_BYTES 4096
#define MAX_FINAL_READS 32

struct _WeftRecordRun {
    GObject parent;
    WeftRecordState state;
    GSubprocess *process;
    GCancellable *cancellable;
    int fd;
    guint source;
    GString *line;
    char *last_word; /* what Weft said last that was no warning: the error, if it then fails */
};

G_DEFINE_FINAL_TYPE(WeftRecordRun, weft_record_run, G_TYPE_OBJECT)

static guint changed_signal;

static void
add_line(GString *text, const char *line)
{
    weft_text_append_printable(g_string_append(text, text->len > 0 ? "\n" : ""), line);
    for (const char *end; text->len > MAX_TEXT_BYTES && (end = strchr(text->str, '\n')) != NULL;)
        g_string_erase(text, 0, end + 1 - text->str);
}

/* The command may have left a line unfinished before one of Weft's. */
static void
take_line(WeftRecordRun *self, const char *line)
{
    g_autofree char *lead = g_strconcat(PREFIX, _("warning: "), NULL);
    const char *warning = strstr(line, lead);
    WeftProgressReport report;

    if (weft_progress_report_parse(line, &report)) {
        if (report.is_writing)
            self->state.start_us = g_get_monotonic_time();
        self->state.phase = MAX(self->state.phase, report.is_writing ? WEFT_RECORD_RECORDING : WEFT_RECORD_FINISHING);
    } else if (warning != NULL) {
        add_line(self->state.messages, warning + strlen(lead));
    } else if (strstr(line, PREFIX) != NULL) {
        g_free(self->last_word);
        self->last_word = g_strdup(strstr(line, PREFIX) + strlen(PREFIX));
    } else {
        g_autofree char *plain = g_strdelimit(g_strdup(line), "\t\r", ' ');

        add_line(self->state.output, plain);
    }
}

static gssize
read_some(WeftRecordRun *self)
{
    char bytes[MAX_TEXT_BYTES];
    gssize size = read(self->fd, bytes, sizeof bytes);

    for (gssize i = 0; i < size; i++) {
        if (bytes[i] != '\n')
            g_string_append_c(self->line, bytes[i]);
        if (bytes[i] == '\n' || self->line->len == MAX_TEXT_BYTES) {
            take_line(self, self->line->str);
            g_string_truncate(self->line, 0);
        }
    }
    return size;
}

static gboolean
on_readable(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    WeftRecordRun *self = data;
    WeftRecordPhase before = self->state.phase;

    if (read_some(self) == 0) {
        self->source = 0;
        return G_SOURCE_REMOVE;
    }
    if (self->state.phase != before)
        g_signal_emit(self, changed_signal, 0);
    return G_SOURCE_CONTINUE;
}

/* The pipe has no end while something that the command started holds it. */
static void
on_ended(GObject *process, GAsyncResult *result, gpointer data)
{
    if (!g_subprocess_wait_finish(G_SUBPROCESS(process), result, NULL))
        return;

    g_autoptr(WeftRecordRun) self = g_object_ref(data);
    gboolean has_succeeded = g_subprocess_get_successful(self->process);

    g_clear_handle_id(&self->source, g_source_remove);
    for (guint i = 0; i < MAX_FINAL_READS && read_some(self) > 0; i++)
        continue;
    if (!has_succeeded)
        add_line(self->state.messages, self->last_word != NULL ? self->last_word : _("the recording was cut short"));
    self->state.phase = has_succeeded ? WEFT_RECORD_DONE : WEFT_RECORD_FAILED;
    g_signal_emit(self, changed_signal, 0);
}

void
weft_record_run_stop(WeftRecordRun *self)
{
    const char *pid = self->process != NULL ? g_subprocess_get_identifier(self->process) : NULL;

    if (pid == NULL || self->state.phase >= WEFT_RECORD_FINISHING)
        return;

    /* The whole group, so that all of a pipeline ends. */
    kill(-(pid_t)g_ascii_strtoll(pid, NULL, 10), SIGTERM);
    self->state.phase = WEFT_RECORD_FINISHING;
}

static void
weft_record_run_finalize(GObject *object)
{
    WeftRecordRun *self = WEFT_RECORD_RUN(object);

    weft_record_run_stop(self);
    g_cancellable_cancel(self->cancellable);
    g_object_unref(self->cancellable);
    g_clear_handle_id(&self->source, g_source_remove);
    g_clear_object(&self->process);
    if (self->fd >= 0)
        close(self->fd);
    g_string_free(self->state.messages, TRUE);
    g_string_free(self->state.output, TRUE);
    g_string_free(self->line, TRUE);
    g_free(self->last_word);
    G_OBJECT_CLASS(weft_record_run_parent_class)->finalize(object);
}

static void
weft_record_run_class_init(WeftRecordRunClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_record_run_finalize;
    changed_signal =
        g_signal_new("changed", WEFT_TYPE_RECORD_RUN, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_record_run_init(WeftRecordRun *self)
{
    self->state = (WeftRecordState){.messages = g_string_new(NULL), .output = g_string_new(NULL)};
    self->cancellable = g_cancellable_new();
    self->line = g_string_new(NULL);
    self->fd = -1;
}

static void
prepare_child(G_GNUC_UNUSED gpointer data)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

WeftRecordRun *
weft_record_run_new(const char *const *arguments, GError **error)
{
    g_autoptr(WeftRecordRun) self = g_object_new(WEFT_TYPE_RECORD_RUN, NULL);
    g_autofree char *program = weft_programs_dup_command(error);
    int ends[2];

    if (program == NULL || !g_unix_open_pipe(ends, FD_CLOEXEC, error))
        return NULL;

    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    self->fd = ends[0];
    g_unix_set_fd_nonblocking(self->fd, TRUE, NULL);
    g_subprocess_launcher_take_stdout_fd(launcher, ends[1]);
    g_subprocess_launcher_setenv(launcher, WEFT_PROGRESS_VARIABLE, "1", TRUE);
    g_subprocess_launcher_set_child_setup(launcher, prepare_child, NULL, NULL);
    g_strv_builder_add_many(builder, program, "record", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);

    g_auto(GStrv) words = g_strv_builder_end(builder);

    self->process = g_subprocess_launcher_spawnv(launcher, (const char *const *)words, error);
    if (self->process == NULL)
        return NULL;
    self->source = g_unix_fd_add_full(G_PRIORITY_DEFAULT_IDLE, self->fd, G_IO_IN | G_IO_HUP, on_readable, self, NULL);
    g_subprocess_wait_async(self->process, self->cancellable, on_ended, self);
    return g_steal_pointer(&self);
}

const WeftRecordState *
weft_record_run_get_state(WeftRecordRun *self)
{
    return &self->state;
}
