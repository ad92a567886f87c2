#include "archive-file.h"

#include "archive-library.h"
#include "gzip-check.h"
#include "reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIECE_SIZE (256u << 10)
#define PIECES_A_REPORT 32

/* What a file or a folder is taken to cost besides its content, so that millions of empty ones count too. */
#define ENTRY_COST 4096

/* It leaves room for the target within PATH_MAX, so that the tree can be walked and removed. */
#define MAX_NAME_LENGTH 1024

gboolean
weft_path_is_archive(const char *path)
{
    static const char *const magics[] = {"\x1f\x8b\x08", "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18",
                                         "\3757zXZ",     "\x04\x22\x4d\x18", "PK\3\4"};
    char head[263] = "";

    weft_reader_peek(path, head, sizeof head - 1);
    for (guint i = 0; i < G_N_ELEMENTS(magics); i++) {
        if (g_str_has_prefix(head, magics[i]))
            return TRUE;
    }
    return (g_str_has_prefix(head, "BZh") && g_str_has_prefix(head + 4, "1AY&SY")) ||
           (g_str_has_prefix(head + 257, "ustar") && memchr(head, '\0', 257) != NULL);
}

typedef struct {
    WeftArchiveLibrary library;
    struct archive *handle;
    struct archive_entry *entry;
    gboolean is_damaged;
} Archive;

static void
archive_clear(Archive *self)
{
    if (self->handle != NULL)
        self->library.read_free(self->handle);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Archive, archive_clear)

static const char *
get_cause(const Archive *self)
{
    const char *cause = self->library.error_string(self->handle);

    return cause != NULL ? cause : _("it is cut short");
}

/* Only these filters, because for others libarchive would start programs. */
static gboolean
open_archive(Archive *self, const char *path, GError **error)
{
    const WeftArchiveLibrary *library = &self->library;

    if (!weft_archive_library_load(&self->library, error)) {
        g_prefix_error(error, "%s: ", path);
        return FALSE;
    }
    self->handle = library->read_new();
    library->read_support_filter_bzip2(self->handle);
    library->read_support_filter_gzip(self->handle);
    library->read_support_filter_lz4(self->handle);
    library->read_support_filter_xz(self->handle);
    library->read_support_filter_zstd(self->handle);
    library->read_support_format_tar(self->handle);
    library->read_support_format_zip(self->handle);
    library->read_support_format_raw(self->handle);
    return library->read_open_filename(self->handle, path, PIECE_SIZE) >= ARCHIVE_WARN ||
           weft_reader_fail(error, _("%s cannot be unpacked: %s"), path, get_cause(self));
}

static gboolean
next_entry(Archive *self)
{
    int status = self->library.read_next_header(self->handle, &self->entry);

    self->is_damaged = status < ARCHIVE_WARN || status == ARCHIVE_RETRY;
    return status != ARCHIVE_EOF && !self->is_damaged;
}

static gboolean
is_one_file(const Archive *self)
{
    return self->library.format(self->handle) == ARCHIVE_FORMAT_RAW;
}

GBytes *
weft_archive_peek(const char *path, gsize size)
{
    g_auto(Archive) self = {0};

    if (!open_archive(&self, path, NULL) || !next_entry(&self) || !is_one_file(&self))
        return NULL;

    guint8 *bytes = g_malloc(size);
    gssize n_read = self.library.read_data(self.handle, bytes, size);

    return g_bytes_new_take(bytes, (gsize)MAX(n_read, 0));
}

typedef struct {
    WeftExtraction *job;
    Archive *archive;
    struct stat status; /* of the archive */
    guint8 *piece;
    guint n_pieces;
    char *last_folder;
    guint n_refused;
    char *first_refused;
    gboolean has_content;
} Extractor;

static void
extractor_clear(Extractor *self)
{
    g_free(self->piece);
    g_free(self->last_folder);
    g_free(self->first_refused);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Extractor, extractor_clear)

/* Where the member @name goes. NULL if it would climb out; a leading slash is dropped, as tar does. */
static char *
dup_member_path(const Extractor *self, const char *name)
{
    if (name == NULL || strlen(name) > MAX_NAME_LENGTH)
        return NULL;

    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    g_autofree char *path = g_build_filename(self->job->target, name, NULL);

    return !g_strv_contains((const char *const *)parts, "..") ? g_canonicalize_filename(path, NULL) : NULL;
}

static gboolean
spend(Extractor *self, guint64 size, GError **error)
{
    self->job->size += size;
    return self->job->size <= self->job->max_size || weft_error_set_from_errno(error, ENOSPC, self->job->path);
}

static gboolean
make_folder_of(Extractor *self, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (g_strcmp0(folder, self->last_folder) == 0)
        return TRUE;
    for (const char *at = path + strlen(self->job->target); *at != '\0'; at++)
        self->job->size += *at == '/' ? ENTRY_COST : 0;
    g_free(self->last_folder);
    self->last_folder = g_mkdir_with_parents(folder, 0700) == 0 ? g_steal_pointer(&folder) : NULL;
    return self->last_folder != NULL;
}

static gboolean
copy_content(Extractor *self, int fd, const char *path, GError **error)
{
    const WeftArchiveLibrary *library = &self->archive->library;
    gssize size;

    while ((size = library->read_data(self->archive->handle, self->piece, PIECE_SIZE)) > 0) {
        if (!spend(self, (guint64)size, error))
            return FALSE;
        for (gssize done = 0, written; done < size; done += written) {
            written = TEMP_FAILURE_RETRY(write(fd, self->piece + done, (gsize)(size - done)));
            if (written < 0)
                return weft_error_set_from_errno(error, errno, path);
        }
        self->has_content = TRUE;
        if (++self->n_pieces % PIECES_A_REPORT == 0)
            weft_reader_report_progress(self->job->options, (double)library->filter_bytes(self->archive->handle, -1) /
                                                                (double)self->status.st_size);
    }
    self->archive->is_damaged = size < 0;

    /* Logs that give no year are dated by this. */
    struct timespec time = {library->entry_mtime_is_set(self->archive->entry)
                                ? library->entry_mtime(self->archive->entry)
                                : self->status.st_mtime};

    futimens(fd, (struct timespec[]){time, time});
    return TRUE;
}

static gboolean
refuse(Extractor *self, const char *name)
{
    if (self->n_refused++ == 0)
        self->first_refused = g_strndup(name != NULL ? name : "", MAX_NAME_LENGTH);
    return TRUE;
}

static gboolean
extract_entry(Extractor *self, GError **error)
{
    const WeftArchiveLibrary *library = &self->archive->library;
    struct archive_entry *entry = self->archive->entry;
    const char *name =
        library->entry_pathname(entry) != NULL ? library->entry_pathname(entry) : library->entry_pathname_utf8(entry);
    const char *original = library->entry_hardlink(entry);

    if (original == NULL && library->entry_filetype(entry) != AE_IFREG)
        return TRUE;

    g_autofree char *path = is_one_file(self->archive) ? g_strdup(self->job->target) : dup_member_path(self, name);
    g_autofree char *original_path = dup_member_path(self, original);

    if (!spend(self, ENTRY_COST, error))
        return FALSE;
    if (path == NULL || !make_folder_of(self, path))
        return refuse(self, name);

    /* Of two members with one name, the later counts. GNU tar stores one that it is given twice as a link to itself. */
    if (g_strcmp0(original_path, path) == 0)
        return TRUE;
    unlink(path);
    if (original != NULL)
        return (original_path != NULL && link(original_path, path) == 0) || refuse(self, name);

    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd < 0)
        return errno == ENOSPC ? weft_error_set_from_errno(error, errno, path) : refuse(self, name);

    gboolean is_copied = copy_content(self, fd, path, error);

    close(fd);
    return is_copied;
}

gboolean
weft_archive_extract(WeftExtraction *job, GError **error)
{
    g_auto(Archive) archive = {0};
    g_auto(Extractor) self = {job, &archive, .piece = g_malloc(PIECE_SIZE)};

    if (stat(job->path, &self.status) != 0)
        return weft_error_set_from_errno(error, errno, job->path);
    if (!open_archive(&archive, job->path, error))
        return FALSE;

    g_autoptr(WeftGzipCheck) check = weft_gzip_check_start(job->path, job->max_size);

    while (!archive.is_damaged && next_entry(&archive)) {
        if (!extract_entry(&self, error))
            return FALSE;
    }
    if (!self.has_content && (archive.is_damaged || self.n_refused == 0))
        return weft_reader_fail(error, _("%s cannot be unpacked: %s"), job->path,
                                archive.is_damaged ? get_cause(&archive) : _("there is nothing in it"));
    if (archive.is_damaged)
        job->warning = g_strdup_printf(_("%s: byte %s: %s; only what came before is shown"), job->path,
                                       WEFT_DIGITS((guint64)archive.library.filter_bytes(archive.handle, -1)),
                                       get_cause(&archive));
    else if (!weft_gzip_check_wait(check))
        job->warning = g_strdup_printf(_("%s: its checksum is wrong, so anything in it may be damaged"), job->path);
    else if (self.n_refused > 0)
        job->warning =
            g_strdup_printf(ngettext("%s: %u member is left out because of its path: %s",
                                     "%s: %u members are left out because of their paths, such as %s", self.n_refused),
                            job->path, self.n_refused, self.first_refused);
    return self.has_content || weft_reader_fail(error, "%s", job->warning);
}
