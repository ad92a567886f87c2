#include "cache-key.h"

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

gboolean
weft_cache_key_equal(const WeftCacheKey *a, const WeftCacheKey *b)
{
    return g_str_equal(a->hex, b->hex);
}
