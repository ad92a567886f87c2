#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* An empty file by which a folder is known to be an export. */
#define MARK_NAME ".weft-export"
#define MAX_OPEN_FOLDERS 16

struct WeftDestination {
    const WeftWriter *writer;
    char *path;   /* as it was given */
    char *target; /* the same with no link at its end */
    gboolean may_replace;
    char *stage; /* the hidden folder; NULL for a device or a pipe, which is written in place */
    pid_t sweeper;
    int leash; /* the sweeper sets to work when this is closed */
};

static int
remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
             G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

/* It keeps standard error open, so that whoever reads that to its end finds the folder gone. */
static gboolean
start_sweeper(WeftDestination *self)
{
    int ends[2];
    char nothing;

    if (pipe2(ends, O_CLOEXEC) != 0)
        return FALSE;
    self->leash = ends[1];
    self->sweeper = fork();
    if (self->sweeper == 0) {
        setsid();
        signal(SIGTERM, SIG_IGN);
        close(ends[1]);
        while (read(ends[0], &nothing, 1) < 0 && errno == EINTR)
            continue;
        nftw(self->stage, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
        _exit(EXIT_SUCCESS);
    }
    close(ends[0]);
    return self->sweeper > 0;
}

static gboolean
is_empty_folder(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

    return folder != NULL && g_dir_read_name(folder) == NULL;
}

static gboolean
refuse(const WeftDestination *self, const char *cause, GError **error)
{
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_EXISTS, "%s: %s", self->path, cause);
    return FALSE;
}

static gboolean
check_place(const WeftDestination *self, GError **error)
{
    g_autofree char *mark = g_build_filename(self->target, MARK_NAME, NULL);
    gboolean writes_folder = self->writer->kind == WEFT_WRITES_FOLDER;
    struct stat status;

    if (lstat(self->target, &status) != 0)
        return errno == ENOENT || weft_error_set_from_errno(error, errno, self->path);
    if (S_ISDIR(status.st_mode)) {
        if (!writes_folder)
            return weft_error_set_from_errno(error, EISDIR, self->path);
        if (is_empty_folder(self->target))
            return TRUE;
        if (!g_file_test(mark, G_FILE_TEST_EXISTS))
            return refuse(self, _("this folder holds other things; name a new one"), error);
    } else if (!S_ISREG(status.st_mode)) {
        return refuse(self, _("this is no ordinary file, which the format needs"), error);
    }
    return self->may_replace || refuse(self, _("it is there already; --force replaces it"), error);
}

static gboolean
is_written_in_place(const char *path)
{
    struct stat status;

    return g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static char *
dup_real_path(const char *path)
{
    char *real = realpath(path, NULL);

    return real != NULL ? real : g_canonicalize_filename(path, NULL);
}

WeftDestination *
weft_destination_new(const char *path, const WeftWriter *writer, gboolean may_replace, GError **error)
{
    g_autoptr(WeftDestination) self = g_new(WeftDestination, 1);

    *self = (WeftDestination){writer, g_strdup(path), dup_real_path(path), may_replace, .leash = -1};
    if (writer->kind == WEFT_WRITES_TEXT && is_written_in_place(path))
        return g_steal_pointer(&self);
    if (!check_place(self, error))
        return NULL;

    g_autofree char *folder = g_path_get_dirname(self->target);

    self->stage = g_strdup_printf("%s/.weft-%08x%08x", folder, g_random_int(), g_random_int());
    if (!start_sweeper(self) || mkdir(self->stage, S_IRWXU) != 0) {
        weft_error_set_from_errno(error, errno, path);
        return NULL;
    }
    return g_steal_pointer(&self);
}

void
weft_destination_free(WeftDestination *self)
{
    if (self->leash >= 0)
        close(self->leash);
    if (self->sweeper > 0)
        waitpid(self->sweeper, NULL, 0);
    g_free(self->path);
    g_free(self->target);
    g_free(self->stage);
    g_free(self);
}

static gboolean
check_traces(const WeftDestination *self, const WeftExperiment *experiment, GError **error)
{
    g_autoptr(GFile) target = g_file_new_for_path(self->target);

    for (guint i = 0; i < weft_experiment_get_n_traces(experiment); i++) {
        g_autofree char *path = dup_real_path(weft_experiment_get_trace(experiment, i)->path);
        g_autoptr(GFile) trace = g_file_new_for_path(path);

        if (g_file_equal(trace, target) || g_file_has_prefix(trace, target))
            return refuse(self, _("it is a trace that is being exported"), error);
        if (g_file_has_prefix(target, trace) && g_file_test(self->target, G_FILE_TEST_EXISTS))
            return refuse(self, _("it is inside a trace that is being exported"), error);
    }
    return TRUE;
}

/* A folder cannot be renamed over anything but an empty one, so what is there first makes way. */
static gboolean
move_into_place(const WeftDestination *self, const char *draft, GError **error)
{
    g_autofree char *old = g_build_filename(self->stage, "old", NULL);
    g_autofree char *mark = g_build_filename(draft, MARK_NAME, NULL);
    gboolean is_folder = self->writer->kind == WEFT_WRITES_FOLDER;

    if (!check_place(self, error) || (is_folder && !g_file_set_contents(mark, "", 0, error)))
        return FALSE;
    if (is_folder)
        rename(self->target, old);
    if (rename(draft, self->target) == 0)
        return TRUE;
    weft_error_set_from_errno(error, errno, self->path);
    rename(old, self->target);
    return FALSE;
}

gboolean
weft_destination_write(WeftDestination *self, WeftExcerpt *excerpt, GError **error)
{
    g_autofree char *draft = self->stage != NULL ? g_build_filename(self->stage, "new", NULL) : g_strdup(self->path);

    if (self->stage != NULL && !check_traces(self, excerpt->experiment, error))
        return FALSE;
    if (!self->writer->write(excerpt, draft, error)) {
        g_prefix_error(error, "%s: ", self->path);
        return FALSE;
    }
    return self->stage == NULL || move_into_place(self, draft, error);
}
