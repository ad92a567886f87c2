#include "external-sort.h"

#include "byte-buffer.h"
#include "errors.h"
#include "nameless-file.h"
#include "radix-sort.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Pages are given back whenever this much has been read. */
#define RELEASE_SIZE ((gsize)4 << 20)

/* A smaller batch is not worth a thread. */
#define MIN_THREADED_SIZE (64u << 10)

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

typedef struct {
    WeftByteBuffer records;
    gsize count;
    gboolean is_sorted;
    gint64 first_key; /* the least */
    gint64 last_key;
} Batch;

/* Each full batch is sorted and appended to the file, where it goes on with the last run if it can. At the end the
 * file is mapped, and its runs are merged with the last batch. */
struct WeftExternalSort {
    char *folder;
    gsize memory;
    Batch open;

    /* While there is a @spiller, the rest of these are its alone. */
    GThread *spiller;
    Batch full;
    WeftByteBuffer spare;
    int fd;
    int failure; /* an errno value */
    gsize file_size;
    gint64 last_spilled_key;
    GArray *run_ends; /* of gsize */
    guint8 *mapping;
    gsize n_unreleased; /* bytes */

    Run *heap;
    guint n_runs;
};

WeftExternalSort *
weft_external_sort_new(const char *folder, gsize memory)
{
    WeftExternalSort *self = g_new(WeftExternalSort, 1);

    *self = (WeftExternalSort){.folder = g_strdup(folder != NULL ? folder : g_get_tmp_dir()),
                               .memory = MIN(memory, G_MAXINT32),
                               .open = {.is_sorted = TRUE, .first_key = G_MAXINT64, .last_key = G_MININT64},
                               .fd = -1,
                               .run_ends = g_array_new(FALSE, FALSE, sizeof(gsize))};
    return self;
}

static void
await_spiller(WeftExternalSort *self)
{
    if (self->spiller != NULL)
        g_thread_join(g_steal_pointer(&self->spiller));
}

void
weft_external_sort_free(WeftExternalSort *self)
{
    await_spiller(self);
    if (self->mapping != NULL)
        munmap(self->mapping, self->file_size);
    if (self->fd >= 0)
        close(self->fd);
    weft_byte_buffer_clear(&self->open.records);
    weft_byte_buffer_clear(&self->full.records);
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
sort_batch(Batch *self, WeftByteBuffer *spare)
{
    if (self->is_sorted)
        return;

    g_autofree WeftSortItem *items = weft_sort_items_new(self->count);
    WeftByteBuffer unsorted = self->records;

    for (gsize i = 0, offset = 0; i < self->count; i++) {
        const Header *header = header_at(unsorted.bytes + offset);

        items[i] = (WeftSortItem){weft_sort_key_of_signed(header->key), (guint32)offset};
        offset += sizeof *header + header->size;
    }
    weft_radix_sort(items, self->count);
    self->records = *spare;
    weft_byte_buffer_reserve(&self->records, unsorted.size);
    for (gsize i = 0; i < self->count; i++) {
        const guint8 *record = unsorted.bytes + items[i].tag;

        weft_byte_buffer_append(&self->records, record, sizeof(Header) + header_at(record)->size);
    }
    *spare = unsorted;
    spare->size = 0;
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
write_full(WeftExternalSort *self)
{
    if (self->fd < 0)
        self->fd = open_file(self->folder);
    for (gsize done = 0; self->fd >= 0 && done < self->full.records.size;) {
        gssize written =
            TEMP_FAILURE_RETRY(write(self->fd, self->full.records.bytes + done, self->full.records.size - done));

        if (written < 0)
            return FALSE;
        done += (gsize)written;
    }
    return self->fd >= 0;
}

static gpointer
spill(gpointer data)
{
    WeftExternalSort *self = data;

    sort_batch(&self->full, &self->spare);
    if (self->failure == 0 && !write_full(self))
        self->failure = errno;
    if (self->file_size == 0 || self->full.first_key < self->last_spilled_key)
        g_array_set_size(self->run_ends, self->run_ends->len + 1);
    self->file_size += self->full.records.size;
    g_array_index(self->run_ends, gsize, self->run_ends->len - 1) = self->file_size;
    self->last_spilled_key = self->full.last_key;
    return NULL;
}

static void
start_spilling(WeftExternalSort *self)
{
    await_spiller(self);

    Batch empty = {{self->full.records.bytes, 0, self->full.records.capacity}, 0, TRUE, G_MAXINT64, G_MININT64};

    self->full = self->open;
    self->open = empty;
    if (self->full.records.size >= MIN_THREADED_SIZE)
        self->spiller = g_thread_try_new("spill", spill, self, NULL);
    if (self->spiller == NULL)
        spill(self);
}

void
weft_external_sort_add(WeftExternalSort *self, gint64 key, gconstpointer data, gsize size)
{
    Batch *open = &self->open;
    Header header = {key, (guint32)size};

    if (open->count > 0 && open->records.size + sizeof header + size > self->memory)
        start_spilling(self);
    weft_byte_buffer_append(&open->records, &header, sizeof header);
    weft_byte_buffer_append(&open->records, data, size);
    open->count++;
    open->is_sorted &= key >= open->last_key;
    open->first_key = MIN(open->first_key, key);
    open->last_key = MAX(open->last_key, key);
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
        child += child + 1 < self->n_runs && comes_first(&self->heap[child + 1], &self->heap[child]);
        if (comes_first(&self->heap[parent], &self->heap[child]))
            return;

        Run run = self->heap[parent];

        self->heap[parent] = self->heap[child];
        self->heap[child] = run;
    }
}

/* The pages can still be read; they only stop counting as this process's memory. All go, not just those that were
 * passed, since a fault maps the whole of a large folio, and with it pages that had been given back. */
static void
release_pages(WeftExternalSort *self)
{
    if (self->mapping != NULL)
        madvise(self->mapping, self->file_size, MADV_DONTNEED);
    self->n_unreleased = 0;
}

static void
add_run(WeftExternalSort *self, const guint8 *start, const guint8 *end)
{
    self->heap[self->n_runs] = (Run){header_at(start)->key, self->n_runs, start, end};
    self->n_runs++;
    release_pages(self);
}

gboolean
weft_external_sort_finish(WeftExternalSort *self, GError **error)
{
    await_spiller(self);
    if (self->failure != 0)
        return weft_error_set_from_errno(error, self->failure, self->folder);
    if (self->file_size > 0) {
        guint8 *mapping = mmap(NULL, self->file_size, PROT_READ, MAP_SHARED, self->fd, 0);

        if (mapping == MAP_FAILED)
            return weft_error_set_from_errno(error, errno, self->folder);
        self->mapping = mapping;
    }
    sort_batch(&self->open, &self->spare);
    weft_byte_buffer_clear(&self->full.records);
    weft_byte_buffer_clear(&self->spare);
    self->heap = g_new0(Run, self->run_ends->len + 1);
    for (gsize i = 0, start = 0; i < self->run_ends->len; start = g_array_index(self->run_ends, gsize, i++))
        add_run(self, self->mapping + start, self->mapping + g_array_index(self->run_ends, gsize, i));
    if (self->open.count > 0)
        add_run(self, self->open.records.bytes, self->open.records.bytes + self->open.records.size);
    for (guint i = self->n_runs / 2; i-- > 0;)
        sift_down(self, i);
    return TRUE;
}

gboolean
weft_external_sort_next(WeftExternalSort *self, WeftSortRecord *record)
{
    if (self->n_runs == 0)
        return FALSE;

    Run *run = self->heap;

    *record = (WeftSortRecord){run->key, run->at + sizeof(Header), header_at(run->at)->size};
    if ((self->n_unreleased += sizeof(Header) + record->size) > RELEASE_SIZE)
        release_pages(self);
    run->at = record->data + record->size;
    if (run->at < run->end)
        run->key = header_at(run->at)->key;
    else
        *run = self->heap[--self->n_runs];
    sift_down(self, 0);
    return TRUE;
}
