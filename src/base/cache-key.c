#include "cache-key.h"

#include "programs.h"

#include <link.h>
#include <sys/stat.h>
#include <xxhash.h>

static void
add_bytes(WeftCacheKey *self, const guint8 *bytes, gsize size)
{
    XXH128_hash_t parts[] = {XXH3_128bits(self->hex, sizeof self->hex), XXH3_128bits(bytes, size)};
    XXH128_hash_t hash = XXH3_128bits(parts, sizeof parts);

    g_snprintf(self->hex, sizeof self->hex, "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64,
               hash.low64);
}

void
weft_cache_key_add_text(WeftCacheKey *self, const char *text)
{
    add_bytes(self, (const guint8 *)text, strlen(text));
}

void
weft_cache_key_add_number(WeftCacheKey *self, guint64 number)
{
    add_bytes(self, (const guint8 *)&number, sizeof number);
}

guint64
weft_cache_key_add_file(WeftCacheKey *self, const char *path)
{
    struct stat status;

    weft_cache_key_add_text(self, path);
    if (stat(path, &status) != 0)
        return 0;

    /* Tools that copy or unpack set the modification time, but nothing can set the change time. */
    gint64 identity[] = {status.st_size,         (gint64)status.st_ino, status.st_mtim.tv_sec,
                         status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};

    add_bytes(self, (const guint8 *)identity, sizeof identity);
    return (guint64)status.st_size;
}

/* Looks only at the first object, which is the program. Returns 1 if it has a build id, else -1. */
static int
add_build_id(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, void *key)
{
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        const guint8 *notes = (const guint8 *)(object->dlpi_addr + segment->p_vaddr);
        gsize mask = MAX(segment->p_align, 4) - 1;

        for (gsize at = 0; segment->p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
            gsize body = (at + sizeof *note + note->n_namesz + mask) & ~mask;

            if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 && memcmp(note + 1, "GNU", 4) == 0) {
                add_bytes(key, notes + body, note->n_descsz);
                return 1;
            }
            at = (body + note->n_descsz + mask) & ~mask;
        }
    }
    return -1;
}

void
weft_cache_key_add_program(WeftCacheKey *self)
{
    /* Unlike the file's identity, the build id outlasts copying the program, or a profiler linking to it. */
    if (dl_iterate_phdr(add_build_id, self) > 0)
        return;

    g_autofree char *path = weft_programs_dup_self();

    weft_cache_key_add_file(self, path);
}

gboolean
weft_cache_key_equal(const WeftCacheKey *a, const WeftCacheKey *b)
{
    return g_str_equal(a->hex, b->hex);
}
