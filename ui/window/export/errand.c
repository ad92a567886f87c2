#include "errand.h"

#include "job.h"
#include "programs.h"
#include "progress-report.h"
#include "text.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define PREFIX "weft: "
#define MAX_MESSAGES_SIZE 2000

typedef struct {
    WeftJob base;
    GStrv arguments;
    char *path;
    gboolean wants_picture;
    GCancellable *cancellable;
    int permille, is_writing; /* atomic */
    GString *messages;
    WeftErrandOutcome outcome;
} Run;

struct _WeftErrand {
    GObject parent;
    WeftJobQueue *jobs;
    Run *run; /* the queue's; NULL once it has ended */
    WeftErrandOutcome outcome;
};

G_DEFINE_FINAL_TYPE(WeftErrand, weft_errand, G_TYPE_OBJECT)

static guint ended_signal;

static void
outcome_clear(WeftErrandOutcome *self)
{
    g_clear_pointer(&self->messages, g_free);
    g_clear_pointer(&self->output, g_bytes_unref);
    g_clear_object(&self->picture);
}

static void
add_message(Run *run, const char *line)
{
    if (run->messages->len > MAX_MESSAGES_SIZE)
        return;
    g_string_append(run->messages, run->messages->len > 0 ? "\n" : "");
    weft_text_append_printable(run->messages, line + (g_str_has_prefix(line, PREFIX) ? strlen(PREFIX) : 0));
}

static void
read_reports(Run *run, GInputStream *stream)
{
    g_autoptr(GDataInputStream) lines = g_data_input_stream_new(stream);

    for (char *line; (line = g_data_input_stream_read_line(lines, NULL, run->cancellable, NULL)) != NULL;
         g_free(line)) {
        WeftProgressReport report;

        if (!weft_progress_report_parse(line, &report)) {
            add_message(run, line);
            continue;
        }
        g_atomic_int_set(&run->is_writing, report.is_writing);
        g_atomic_int_set(&run->permille, report.permille);
    }
}

static GSubprocess *
launch(const Run *run, const char *path, GError **error)
{
    g_autofree char *program = weft_programs_dup_command(error);

    if (program == NULL)
        return NULL;

    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)run->arguments);
    g_strv_builder_add_many(builder, "-o", path, NULL);
    g_subprocess_launcher_setenv(launcher, WEFT_PROGRESS_VARIABLE, "1", TRUE);

    g_auto(GStrv) words = g_strv_builder_end(builder);

    return g_subprocess_launcher_spawnv(launcher, (const char *const *)words, error);
}

/* Where the command fails it has said why, and @error is not set. */
static gboolean
run_command(Run *run, const char *path, GError **error)
{
    g_autoptr(GSubprocess) child = launch(run, path, error);

    if (child == NULL)
        return FALSE;
    read_reports(run, g_subprocess_get_stderr_pipe(child));
    if (g_cancellable_is_cancelled(run->cancellable))
        g_subprocess_force_exit(child);
    g_subprocess_wait(child, NULL, NULL);
    if (g_subprocess_get_if_signaled(child))
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, _("The command was ended by a signal: %s"),
                    g_strsignal(g_subprocess_get_term_sig(child)));
    return g_subprocess_get_successful(child);
}

static gboolean
run_into_memory(Run *run, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("weft-XXXXXX", error);

    if (folder == NULL)
        return FALSE;

    g_autoptr(GFile) file = g_file_new_build_filename(folder, "output", NULL);

    if (run_command(run, g_file_peek_path(file), error))
        run->outcome.output = g_file_load_bytes(file, NULL, NULL, error);
    g_file_delete(file, NULL, NULL);
    g_rmdir(folder);
    if (run->outcome.output == NULL || !run->wants_picture)
        return run->outcome.output != NULL;
    run->outcome.picture = gdk_texture_new_from_bytes(run->outcome.output, error);
    return run->outcome.picture != NULL;
}

static void
run_errand(WeftJob *job)
{
    Run *run = (Run *)job;
    g_autoptr(GError) error = NULL;

    run->outcome.has_succeeded = run->path != NULL ? run_command(run, run->path, &error) : run_into_memory(run, &error);
    if (error != NULL)
        add_message(run, error->message);
    run->outcome.messages = g_strdup(run->messages->str);
}

static void
finish_errand(WeftJob *job, GObject *owner)
{
    g_autoptr(WeftErrand) self = g_object_ref(WEFT_ERRAND(owner));
    Run *run = (Run *)job;

    self->run = NULL;
    self->outcome = run->outcome;
    run->outcome = (WeftErrandOutcome){0};
    g_signal_emit(self, ended_signal, 0);
}

static void
clear_errand(WeftJob *job)
{
    Run *run = (Run *)job;

    g_strfreev(run->arguments);
    g_free(run->path);
    g_object_unref(run->cancellable);
    g_string_free(run->messages, TRUE);
    outcome_clear(&run->outcome);
}

static void
weft_errand_finalize(GObject *object)
{
    WeftErrand *self = WEFT_ERRAND(object);

    if (self->run != NULL)
        g_cancellable_cancel(self->run->cancellable);
    weft_job_queue_free(self->jobs);
    outcome_clear(&self->outcome);
    G_OBJECT_CLASS(weft_errand_parent_class)->finalize(object);
}

static void
weft_errand_class_init(WeftErrandClass *class)
{
    G_OBJECT_CLASS(class)->finalize = weft_errand_finalize;
    ended_signal = g_signal_new("ended", WEFT_TYPE_ERRAND, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
weft_errand_init(WeftErrand *self)
{
    self->jobs = weft_job_queue_new(G_OBJECT(self));
}

WeftErrand *
weft_errand_new(const char *const *arguments, const char *path, gboolean wants_picture)
{
    static const WeftJobClass class = {run_errand, finish_errand, clear_errand};
    WeftErrand *self = g_object_new(WEFT_TYPE_ERRAND, NULL);

    self->run = g_new(Run, 1);
    *self->run = (Run){{&class}, g_strdupv((GStrv)arguments),   g_strdup(path), wants_picture, g_cancellable_new(),
                       -1,       .messages = g_string_new(NULL)};
    weft_job_queue_take(self->jobs, &self->run->base);
    return self;
}

double
weft_errand_get_fraction(WeftErrand *self, gboolean *is_writing)
{
    *is_writing = self->run == NULL || g_atomic_int_get(&self->run->is_writing);
    return self->run != NULL ? g_atomic_int_get(&self->run->permille) / 1000.0 : 1;
}

const WeftErrandOutcome *
weft_errand_get_outcome(WeftErrand *self)
{
    return self->run == NULL ? &self->outcome : NULL;
}
