#include "data-reader.h"

#include "input-file.h"
#include "perf-output.h"
#include "perf-script.h"
#include "perf-symbols.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_COMPLAINT_LINES 4
#define MAX_COMPLAINT_SIZE 1024

static WeftPerfFile *
open_file(const char *path, GError **error)
{
    g_autoptr(WeftInputFile) input = weft_input_file_open(path, error);

    return input != NULL ? weft_perf_file_new(input->data, input->size) : NULL;
}

static WeftRating
rate(const WeftFileHead *head)
{
    return weft_perf_file_has_magic(head->bytes, head->size) ? WEFT_RATING_CERTAIN : WEFT_RATING_NO;
}

static void
describe(const WeftFileHead *head, WeftSource *source)
{
    g_autoptr(WeftPerfFile) file = open_file(head->path, &source->error);
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();

    if (file == NULL)
        return;
    source->is_kernel = file->has_tracepoints;
    source->host_id = g_strdup(file->host_name);
    g_strv_builder_addv(files, (const char **)source->files);
    weft_perf_symbols_add_files(file, head->path, files);
    g_strfreev(source->files);
    source->files = g_strv_builder_end(files);
}

/* `perf record --threads` and `--kcore` write a folder, with the header in its file "data". */
static char *
dup_input(const WeftPerfFile *file, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(whole);
    g_autofree char *kcore = g_build_filename(folder, "kcore_dir", NULL);
    gboolean is_folder =
        g_str_has_suffix(whole, "/data") && (file->is_in_folder || g_file_test(kcore, G_FILE_TEST_IS_DIR));

    return g_strconcat("--input=", is_folder ? folder : whole, NULL);
}

static GStrv
dup_command(const WeftPerfFile *file, const char *path, const char *binaries)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *input = dup_input(file, path);
    g_autofree char *kernel = weft_perf_symbols_dup_kernel_option(file, path);

    g_strv_builder_add(words, "perf");
    if (binaries != NULL)
        g_strv_builder_add_many(words, "--buildid-dir", binaries, NULL);
    g_strv_builder_add_many(words, "script", input, "--force", "--header", "--ns", "--show-lost-events",
                            "--max-stack=4096", NULL);
    if (file->has_branch_trace)
        g_strv_builder_add_many(words, "--itrace=cre", "--fields=+pid,+flags,+addr,+ipc", NULL);
    else
        g_strv_builder_add(words, file->has_fault_addresses ? "--fields=+pid,+addr" : "--fields=+pid");
    if (kernel != NULL)
        g_strv_builder_add(words, kernel);
    return g_strv_builder_end(words);
}

/* An import is cancelled by ending its process. */
static void
follow_parent(G_GNUC_UNUSED gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Returns the pipe that it prints to, or -1. */
static int
start_perf(GStrv command, int complaints, GPid *pid, GError **error)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "DEBUGINFOD_URLS", "", TRUE);
    int output = -1;

    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE);
    g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)command, (const char *const *)environment,
                                     G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDIN_FROM_DEV_NULL,
                                     follow_parent, NULL, -1, -1, complaints, NULL, NULL, 0, pid, NULL, &output, NULL,
                                     error);
    return output;
}

/* The first lines that perf wrote to @fd, as one. */
static char *
dup_complaints(int fd)
{
    char text[MAX_COMPLAINT_SIZE + 1] = "";
    GString *joined = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(pread(fd, text, MAX_COMPLAINT_SIZE, 0) > 0 ? text : "", "\n", -1);
    guint count = 0;

    for (GStrv line = lines; *line != NULL && count <= MAX_COMPLAINT_LINES; line++) {
        if (*g_strstrip(*line) == '\0' || g_str_equal(*line, "Warning:"))
            continue;
        g_string_append_printf(joined, "%s%s", count > 0 ? " / " : "", count < MAX_COMPLAINT_LINES ? *line : "…");
        count++;
    }
    return g_string_free(joined, FALSE);
}

static gboolean
judge(const char *path, const WeftPerfFile *file, int status, int complaints, WeftEventSink *sink, GError **error)
{
    g_autofree char *words = dup_complaints(complaints);
    const char *cause = WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : words;
    gboolean has_events = weft_event_sink_get_n_events(sink) > 0;

    if (!has_events && file->is_cut)
        return weft_reader_fail(error, _("%s: it is cut short, or perf was killed while it recorded"), path);
    if (!has_events && status != 0)
        return weft_reader_fail(error, _("%s: perf cannot read it: %s"), path, cause);
    if (status != 0 || file->is_cut)
        weft_event_sink_warn(sink, _("%s: perf could not read it to its end: %s"), path, cause);
    else if (g_str_has_prefix(words, "No kallsyms or vmlinux") && strstr(words, " / ") == NULL)
        weft_event_sink_warn(sink,
                             _("%s: the kernel's functions have no names; put a copy of the recording machine's "
                               "/proc/kallsyms beside it"),
                             path);
    else if (*words != '\0')
        weft_event_sink_warn(sink, _("%s: perf says: %s"), path, words);
    else if (!has_events)
        weft_event_sink_warn(sink, _("%s: it has no samples"), path);
    return TRUE;
}

static gboolean
read_printed(const char *path, const WeftPerfFile *file, GStrv command, WeftEventSink *sink, GError **error)
{
    int complaints = memfd_create("perf", MFD_CLOEXEC), status = 0;
    GPid pid = 0;

    if (complaints < 0)
        return weft_error_set_from_errno(error, errno, path);

    int output = start_perf(command, complaints, &pid, error);
    g_autofree char *name = g_strdup_printf(_("%s, as perf prints it"), path);

    if (output >= 0) {
        weft_perf_script_read(weft_perf_output_open(name, output, pid, file->size), NULL, sink);
        TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    }

    gboolean is_read = output >= 0 && judge(path, file, status, complaints, sink, error);

    close(complaints);
    return is_read;
}

static gboolean
read_source(const WeftSource *source, const WeftReadOptions *options, G_GNUC_UNUSED const char *note,
            WeftBlockWriter *out, GError **error)
{
    const char *path = source->files[0];
    g_autofree char *program = g_find_program_in_path("perf");

    if (program == NULL)
        return weft_reader_fail(error,
                                _("%s: it is read through the program perf, which is not installed. Install it "
                                  "(linux-perf on Debian), or open what this prints where it was recorded: "
                                  "perf script --header --ns -F +pid"),
                                source->path);

    g_autoptr(WeftPerfFile) file = open_file(path, error);

    if (file == NULL)
        return FALSE;
    if (file->lacks_attributes)
        return weft_reader_fail(error, _("%s: it is cut short, or perf was killed while it recorded"), source->path);

    g_autofree char *binaries = weft_perf_symbols_make_folder(file, path, g_get_tmp_dir());
    g_auto(GStrv) command = dup_command(file, path, binaries);
    g_autoptr(WeftEventSink) sink = weft_event_sink_new(options, out);
    gboolean is_read = read_printed(source->path, file, command, sink, error);

    if (binaries != NULL)
        weft_perf_symbols_remove_folder(binaries);
    return is_read && weft_event_sink_finish(sink, "perf-data", error);
}

const WeftReader weft_perf_data_reader = {.name = "perf-data", .read = read_source, .rate = rate, .describe = describe};
