/* cache.h: a folder of finished block files, each named by its key. Any number of processes may share it; a WeftCache
 * belongs to one thread. An entry gets its name only once it is whole, and is never written again. */
#pragma once

#include "block-file.h"
#include "cache-key.h"

typedef struct WeftCache WeftCache;

/* In $WEFT_CACHE_DIR, else $XDG_CACHE_HOME/weft, and up to $WEFT_CACHE_LIMIT in size. Fails if that is no size. */
WeftCache *weft_cache_new(GError **error);
void weft_cache_free(WeftCache *self);

const char *weft_cache_get_folder(const WeftCache *self);
guint64 weft_cache_get_limit(const WeftCache *self);

/* What the user should know about entries that could not be kept, or NULL. */
const char *weft_cache_get_warning(const WeftCache *self);

/* NULL if there is no such entry, or it is damaged. Holds no descriptor. */
WeftBlockFile *weft_cache_find(WeftCache *self, const WeftCacheKey *key);

/* An entry in the making. It leaves nothing behind unless it is kept. */
typedef struct {
    int fd;             /* of an empty file */
    const char *folder; /* to name in errors */
    guint place;
    char *path; /* only where files cannot be made without a name */
} WeftCacheDraft;

/* In a temporary folder if the cache's own cannot be written. @self must outlive it. */
WeftCacheDraft *weft_cache_new_draft(WeftCache *self, GError **error);
void weft_cache_draft_free(WeftCacheDraft *self);

/* Writing @draft failed for @cause: later drafts go elsewhere. Fails if there is nowhere left. */
gboolean weft_cache_fall_back(WeftCache *self, const WeftCacheDraft *draft, const GError *cause, GError **error);

/* Makes the sealed @draft the entry for @key, if it can. The least recently used entries make room. */
void weft_cache_keep(WeftCache *self, WeftCacheDraft *draft, const WeftCacheKey *key);

/* Removes the least recently used entries that are beyond the limit. */
void weft_cache_trim(WeftCache *self);

typedef struct {
    guint n_entries;
    guint64 size;
} WeftCacheUsage;

gboolean weft_cache_measure(const WeftCache *self, WeftCacheUsage *usage, GError **error);

/* Removes every entry, and nothing else that may be in the folder. */
gboolean weft_cache_clear(WeftCache *self, WeftCacheUsage *removed, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCache, weft_cache_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCacheDraft, weft_cache_draft_free)
