#include "babeltrace-reader.h"

#include "babeltrace-graph.h"
#include "babeltrace-store.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define TRIAL_CPU_SECONDS 10

typedef struct {
    WeftBabeltrace bt;
    const WeftReadOptions *options;
    const char *note;
    WeftBlockWriter *out;
    WeftBabeltraceStore *store; /* NULL until a stream tells of the trace */
    guint64 expected_size;      /* of the store */
    guint64 reported_size;
    GError *error;
} Import;

/* @stream is the first, or NULL if there is none. */
static gboolean
start_store(Import *self, const bt_stream *stream)
{
    self->store = weft_babeltrace_store_new(&self->bt, stream, self->out, &self->error);
    return self->store != NULL &&
           (self->note == NULL || weft_babeltrace_store_warn(self->store, self->note, &self->error));
}

/* Babeltrace does not say how far it is, so this goes by the size of the store. */
static void
report_progress(Import *self)
{
    guint64 size = weft_block_writer_get_size(self->out);

    if (size > self->reported_size)
        weft_reader_report_progress(self->options, MIN((double)size / (double)(self->expected_size + 1), 0.99));
    self->reported_size = size;
}

static gboolean
take_message(const bt_message *message, gpointer user_data)
{
    Import *self = user_data;
    const WeftBabeltrace *bt = &self->bt;

    report_progress(self);
    if (message == NULL)
        return self->error == NULL && self->store != NULL && weft_babeltrace_store_flush(self->store, &self->error);
    if (self->store != NULL)
        return weft_babeltrace_store_add(self->store, message, &self->error);
    return bt->message_get_type(message) != BT_MESSAGE_TYPE_STREAM_BEGINNING ||
           start_store(self, bt->message_stream_beginning_borrow_stream_const(message));
}

/* Stores are about half as large as their traces. */
static guint64
guess_store_size(const WeftSource *source)
{
    guint64 size = 0;
    struct stat status;

    for (GStrv file = source->files; *file != NULL; file++)
        size += stat(*file, &status) == 0 ? (guint64)status.st_size : 0;
    return size / 2;
}

/* What was read before a failure is kept. */
static void
import(Import *self, const WeftSource *source)
{
    g_autoptr(GError) failure = NULL;
    gboolean has_run = weft_babeltrace_run(&self->bt, source, take_message, self, &failure);

    if (self->error != NULL)
        return;
    if (!has_run && self->store != NULL && weft_babeltrace_store_get_n_events(self->store) > 0) {
        g_autofree char *warning = g_strdup_printf(_("%s; the events before that are kept"), failure->message);

        weft_babeltrace_store_warn(self->store, warning, &self->error);
    } else if (!has_run) {
        self->error = g_steal_pointer(&failure);
    } else if (self->store == NULL) {
        start_store(self, NULL);
    }
}

static gboolean
read_trace(const WeftSource *source, const WeftReadOptions *options, const char *note, WeftBlockWriter *out,
           GError **error)
{
    Import self = {.options = options, .note = note, .out = out};

    if (!weft_babeltrace_load(&self.bt, error))
        return FALSE;
    self.expected_size = guess_store_size(source);
    import(&self, source);
    g_clear_pointer(&self.store, weft_babeltrace_store_free);
    if (self.error != NULL) {
        g_propagate_error(error, self.error);
        return FALSE;
    }
    weft_reader_report_progress(options, 1);
    return TRUE;
}

static gboolean
stop_at_once(G_GNUC_UNUSED const bt_message *message, G_GNUC_UNUSED gpointer user_data)
{
    return FALSE;
}

/* The library aborts on some damaged metadata, which must not cost the first reader's message, so it tries in a
 * process of its own. */
static gboolean
can_read(const WeftSource *source)
{
    pid_t child = fork();
    int status = -1;

    if (child == 0) {
        WeftBabeltrace bt;

        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_CPU, &(struct rlimit){TRIAL_CPU_SECONDS, TRIAL_CPU_SECONDS});
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        _exit(weft_babeltrace_load(&bt, NULL) && weft_babeltrace_run(&bt, source, stop_at_once, NULL, NULL)
                  ? EXIT_SUCCESS
                  : EXIT_FAILURE);
    }
    return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}

const WeftReader weft_babeltrace_reader = {"babeltrace", .read = read_trace, .can_read = can_read};
