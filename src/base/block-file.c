#include "block-file.h"

#include "block-format.h"
#include "errors.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* Opening must not cost more with size, so in a larger file than this only the seal vouches for the contents. */
#define MAX_VERIFIED_BYTES (G_GINT64_CONSTANT(32) << 20)

/* A file that grows is mapped this far past its end, so that a live trace does not use up the process's mappings. */
#define MIN_SPARE_BYTES (G_GUINT64_CONSTANT(256) << 10)
#define SPARE_DIVISOR 64

typedef struct {
    guint8 *address;
    gsize length;
    guint64 start; /* in the file */
} Mapping;

struct WeftBlockFile {
    GPtrArray *mappings; /* of Mapping, shared with other views of the file */
    GArray *blocks;      /* of WeftBlock */
    guint64 size;
    gboolean is_sealed;
    gint64 stamp_s;
};

static void
mapping_clear(gpointer data)
{
    const Mapping *mapping = data;

    munmap(mapping->address, mapping->length);
}

static void
mapping_unref(gpointer mapping)
{
    g_atomic_rc_box_release_full(mapping, mapping_clear);
}

static void
block_file_clear(gpointer data)
{
    WeftBlockFile *self = data;

    g_ptr_array_unref(self->mappings);
    g_array_unref(self->blocks);
}

static WeftBlockFile *
block_file_new(const WeftBlockFile *earlier)
{
    WeftBlockFile *self = g_atomic_rc_box_new0(WeftBlockFile);

    if (earlier != NULL)
        *self = *earlier;
    self->mappings = g_ptr_array_new_with_free_func(mapping_unref);
    self->blocks = earlier != NULL ? g_array_copy(earlier->blocks) : g_array_new(FALSE, FALSE, sizeof(WeftBlock));
    for (guint i = 0; earlier != NULL && i < earlier->mappings->len; i++)
        g_ptr_array_add(self->mappings, g_atomic_rc_box_acquire(earlier->mappings->pdata[i]));
    return self;
}

static gboolean
fail_as_damaged(GError **error, guint64 offset)
{
    g_autofree char *place = g_strdup_printf("%" G_GUINT64_FORMAT, offset);

    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("a cache entry is damaged at byte %s"), place);
    return FALSE;
}

/* Lists the blocks from the current size up to @size; @at is where the first of them is mapped. */
static gboolean
list_blocks(WeftBlockFile *self, const guint8 *at, guint64 size, gboolean verifies, GError **error)
{
    while (self->size < size) {
        const WeftBlockHeader *header = (const WeftBlockHeader *)at;
        guint64 left = size - self->size;

        if (self->is_sealed || left < sizeof *header || header->magic != WEFT_BLOCK_MAGIC || header->size > left ||
            sizeof *header + weft_block_padded_size(header->size) > left)
            return fail_as_damaged(error, self->size);

        WeftBlock block = {header->kind, at + sizeof *header, header->size};
        guint64 length = sizeof *header + weft_block_padded_size(header->size);

        if (verifies && XXH3_64bits_withSeed(block.data, block.size, block.kind) != header->checksum)
            return fail_as_damaged(error, self->size);
        if (block.kind == WEFT_BLOCK_KIND_SEAL) {
            memcpy(&self->stamp_s, block.data, sizeof self->stamp_s);
            self->is_sealed = TRUE;
        } else {
            g_array_append_val(self->blocks, block);
        }
        at += length;
        self->size += length;
    }
    return TRUE;
}

static gboolean
map_up_to(WeftBlockFile *self, int fd, guint64 size, guint64 spare, gboolean verifies, GError **error)
{
    if (size <= self->size)
        return TRUE;

    const Mapping *last = self->mappings->len > 0 ? self->mappings->pdata[self->mappings->len - 1] : NULL;

    if (last != NULL && size <= last->start + last->length)
        return list_blocks(self, last->address + (self->size - last->start), size, verifies, error);

    guint64 start = self->size - self->size % (guint64)sysconf(_SC_PAGESIZE);
    gsize length = size + spare - start;
    Mapping mapping = {mmap(NULL, length, PROT_READ, MAP_SHARED, fd, (off_t)start), length, start};

    if (mapping.address == MAP_FAILED)
        return weft_error_set_from_errno(error, errno, _("mapping a cache entry"));
    g_ptr_array_add(self->mappings, g_atomic_rc_box_dup(sizeof mapping, &mapping));
    return list_blocks(self, mapping.address + (self->size - start), size, verifies, error);
}

WeftBlockFile *
weft_block_file_open(int fd, GError **error)
{
    g_autoptr(WeftBlockFile) self = block_file_new(NULL);
    struct stat status;

    if (fstat(fd, &status) != 0) {
        weft_error_set_from_errno(error, errno, _("reading a cache entry"));
        return NULL;
    }
    if (!map_up_to(self, fd, (guint64)status.st_size, 0, status.st_size <= MAX_VERIFIED_BYTES, error))
        return NULL;
    if (!self->is_sealed || self->stamp_s != status.st_mtim.tv_sec) {
        fail_as_damaged(error, self->size);
        return NULL;
    }
    return g_steal_pointer(&self);
}

WeftBlockFile *
weft_block_file_extend(const WeftBlockFile *earlier, int fd, guint64 size, GError **error)
{
    g_autoptr(WeftBlockFile) self = block_file_new(earlier);
    guint64 spare = earlier != NULL ? MAX(size / SPARE_DIVISOR, MIN_SPARE_BYTES) : 0;

    return map_up_to(self, fd, size, spare, FALSE, error) ? g_steal_pointer(&self) : NULL;
}

WeftBlockFile *
weft_block_file_ref(WeftBlockFile *self)
{
    return g_atomic_rc_box_acquire(self);
}

void
weft_block_file_unref(WeftBlockFile *self)
{
    g_atomic_rc_box_release_full(self, block_file_clear);
}

guint
weft_block_file_get_count(const WeftBlockFile *self)
{
    return self->blocks->len;
}

const WeftBlock *
weft_block_file_get(const WeftBlockFile *self, guint index)
{
    return &g_array_index(self->blocks, WeftBlock, index);
}

gboolean
weft_block_file_is_sealed(const WeftBlockFile *self)
{
    return self->is_sealed;
}
