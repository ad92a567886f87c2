#include "external-sort.h"

#include "byte-buffer.h"
#include "errors.h"
#include "nameless-file.h"
#include "radix-sort.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* A run's pages are given back in pieces of this size. */
#define RELEASE_SIZE ((gsize)256 << 10)

typedef struct __attribute__((packed)) {
    gint64 key;
    guint32 size;
} Header;

/* Records in order. Of two runs, the one with the lower number was added first. */
typedef struct {
    gint64 key; /* of the record @at */
    guint number;
    const guint8 *at;
    const guint8 *end;
} Run;

/* Each full buffer is sorted and appended to the file, where it goes on with the last run if it can. At the end the
 * file is mapped, and its runs are merged with what is still in the buffer. */
struct WeftExternalSort {
    char *folder;
    gsize memory;
    WeftByteBuffer buffer;
    WeftByteBuffer spare;
    gsize n_buffered;
    gboolean is_buffer_sorted;
    gint64 last_key; /* the greatest in the buffer */

    int fd;
    int failure; /* an errno value */
    gsize file_size;
    gint64 last_spilled_key;
    GArray *run_ends; /* of gsize */
    guint8 *mapping;

    Run *heap;
    guint n_runs;
};

WeftExternalSort *
weft_external_sort_new(const char *folder, gsize memory)
{
    WeftExternalSort *self = g_new(WeftExternalSort, 1);

    *self = (WeftExternalSort){.folder = g_strdup(folder != NULL ? folder : g_get_tmp_dir()),
                               .memory = MIN(memory, G_MAXINT32),
                               .is_buffer_sorted = TRUE,
                               .last_key = G_MININT64,
                               .fd = -1,
                               .run_ends = g_array_new(FALSE, FALSE, sizeof(gsize))};
    return self;
}

void
weft_external_sort_free(WeftExternalSort *self)
{
    if (self->mapping != NULL)
        munmap(self->mapping, self->file_size);
    if (self->fd >= 0)
        close(self->fd);
    weft_byte_buffer_clear(&self->buffer);
    weft_byte_buffer_clear(&self->spare);
    g_array_unref(self->run_ends);
    g_free(self->heap);
    g_free(self->folder);
    g_free(self);
}

static const Header *
header_at(const guint8 *at)
{
    return (const Header *)at;
}

static void
sort_buffer(WeftExternalSort *self)
{
    if (self->is_buffer_sorted)
        return;

    g_autofree WeftSortItem *items = weft_sort_items_new(self->n_buffered);
    WeftByteBuffer unsorted = self->buffer;

    for (gsize i = 0, offset = 0; i < self->n_buffered; i++) {
        const Header *header = header_at(unsorted.bytes + offset);

        items[i] = (WeftSortItem){weft_sort_key_of_signed(header->key), (guint32)offset};
        offset += sizeof *header + header->size;
    }
    weft_radix_sort(items, self->n_buffered);
    self->buffer = self->spare;
    weft_byte_buffer_reserve(&self->buffer, unsorted.size);
    for (gsize i = 0; i < self->n_buffered; i++) {
        const guint8 *record = unsorted.bytes + items[i].tag;

        weft_byte_buffer_append(&self->buffer, record, sizeof(Header) + header_at(record)->size);
    }
    self->spare = unsorted;
    self->spare.size = 0;
}

static int
open_file(const char *folder)
{
    int fd = weft_nameless_file_open(folder, 0600);

    if (fd >= 0)
        return fd;

    g_autofree char *path = g_build_filename(folder, "sort-XXXXXX", NULL);

    fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        unlink(path);
    return fd;
}

/* Sets errno if it fails. */
static gboolean
write_buffer(WeftExternalSort *self)
{
    if (self->fd < 0)
        self->fd = open_file(self->folder);
    for (gsize done = 0; self->fd >= 0 && done < self->buffer.size;) {
        gssize written = TEMP_FAILURE_RETRY(write(self->fd, self->buffer.bytes + done, self->buffer.size - done));

        if (written < 0)
            return FALSE;
        done += (gsize)written;
    }
    return self->fd >= 0;
}

static void
spill(WeftExternalSort *self)
{
    sort_buffer(self);
    if (self->failure == 0 && !write_buffer(self))
        self->failure = errno;
    if (self->file_size == 0 || header_at(self->buffer.bytes)->key < self->last_spilled_key)
        g_array_set_size(self->run_ends, self->run_ends->len + 1);
    self->file_size += self->buffer.size;
    g_array_index(self->run_ends, gsize, self->run_ends->len - 1) = self->file_size;
    self->last_spilled_key = self->last_key;
    self->last_key = G_MININT64;
    self->is_buffer_sorted = TRUE;
    self->buffer.size = self->n_buffered = 0;
}

void
weft_external_sort_add(WeftExternalSort *self, gint64 key, gconstpointer data, gsize size)
{
    Header header = {key, (guint32)size};

    if (self->n_buffered > 0 && self->buffer.size + sizeof header + size > self->memory)
        spill(self);
    weft_byte_buffer_append(&self->buffer, &header, sizeof header);
    weft_byte_buffer_append(&self->buffer, data, size);
    self->n_buffered++;
    self->is_buffer_sorted &= key >= self->last_key;
    self->last_key = MAX(self->last_key, key);
}

static gboolean
comes_first(const Run *a, const Run *b)
{
    return a->key < b->key || (a->key == b->key && a->number < b->number);
}

static void
sift_down(WeftExternalSort *self, guint parent)
{
    for (guint child; (child = 2 * parent + 1) < self->n_runs; parent = child) {
        Run run = self->heap[parent];

        child += child + 1 < self->n_runs && comes_first(&self->heap[child + 1], &self->heap[child]);
        if (comes_first(&run, &self->heap[child]))
            return;
        self->heap[parent] = self->heap[child];
        self->heap[child] = run;
    }
}

static void
add_run(WeftExternalSort *self, const guint8 *start, const guint8 *end)
{
    self->heap[self->n_runs] = (Run){header_at(start)->key, self->n_runs, start, end};
    self->n_runs++;
}

gboolean
weft_external_sort_finish(WeftExternalSort *self, GError **error)
{
    if (self->failure != 0)
        return weft_error_set_from_errno(error, self->failure, self->folder);
    if (self->file_size > 0) {
        guint8 *mapping = mmap(NULL, self->file_size, PROT_READ, MAP_SHARED, self->fd, 0);

        if (mapping == MAP_FAILED)
            return weft_error_set_from_errno(error, errno, self->folder);
        self->mapping = mapping;
    }
    sort_buffer(self);
    weft_byte_buffer_clear(&self->spare);
    self->heap = g_new(Run, self->run_ends->len + 1);
    for (gsize i = 0, start = 0; i < self->run_ends->len; start = g_array_index(self->run_ends, gsize, i++))
        add_run(self, self->mapping + start, self->mapping + g_array_index(self->run_ends, gsize, i));
    if (self->n_buffered > 0)
        add_run(self, self->buffer.bytes, self->buffer.bytes + self->buffer.size);
    for (guint i = self->n_runs / 2; i-- > 0;)
        sift_down(self, i);
    return TRUE;
}

/* The pages can still be read; they only stop counting as this process's memory. */
static void
release_between(const WeftExternalSort *self, const guint8 *start, const guint8 *end)
{
    gsize first = (gsize)(start - self->mapping) / RELEASE_SIZE;
    gsize last = (gsize)(end - self->mapping) / RELEASE_SIZE;

    if (last > first)
        madvise(self->mapping + first * RELEASE_SIZE, (last - first) * RELEASE_SIZE, MADV_DONTNEED);
}

gboolean
weft_external_sort_next(WeftExternalSort *self, WeftSortRecord *record)
{
    if (self->n_runs == 0)
        return FALSE;

    Run *run = self->heap;

    *record = (WeftSortRecord){run->key, run->at + sizeof(Header), header_at(run->at)->size};
    if (run->number < self->run_ends->len)
        release_between(self, run->at, record->data + record->size);
    run->at = record->data + record->size;
    if (run->at < run->end)
        run->key = header_at(run->at)->key;
    else
        *run = self->heap[--self->n_runs];
    sift_down(self, 0);
    return TRUE;
}
