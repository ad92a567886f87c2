/* cache-key.h: the name of a cache entry: a hash of everything that its contents depend on. */
#pragma once

#include <glib.h>

#define WEFT_CACHE_KEY_LENGTH 32

/* Starts as all zeros. Each addition replaces it with a hash of itself and what was added, so order counts. */
typedef struct {
    char hex[WEFT_CACHE_KEY_LENGTH + 1];
} WeftCacheKey;

void weft_cache_key_add_text(WeftCacheKey *self, const char *text);
void weft_cache_key_add_number(WeftCacheKey *self, guint64 number);

/* Adds the identity of a file, which changes whenever it is written or replaced. Returns its size. */
guint64 weft_cache_key_add_file(WeftCacheKey *self, const char *path);

/* Adds the identity of the running program, which changes with any of its code. */
void weft_cache_key_add_program(WeftCacheKey *self);

gboolean weft_cache_key_equal(const WeftCacheKey *a, const WeftCacheKey *b);
