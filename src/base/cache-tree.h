/* cache-tree.h: an entry of the cache that is a folder, for what comes out of an archive.
 *
 * Below it the original's absolute path is repeated, so a path in it is that path with something in front. */
#pragma once

#include "cache.h"

#define WEFT_CACHE_TREE_SUFFIX ".weft-tree"

typedef struct WeftCacheTree WeftCacheTree;

/* No process removes the tree while this is held. If it is not whole it is empty, and only the caller may fill it. */
WeftCacheTree *weft_cache_tree_open(const WeftCache *cache, const WeftCacheKey *key, GError **error);

/* Removes it if it is not whole. */
void weft_cache_tree_free(WeftCacheTree *self);

const char *weft_cache_tree_get_path(const WeftCacheTree *self);

/* What it was sealed with; NULL if it is not whole. */
const char *weft_cache_tree_get_note(const WeftCacheTree *self);
gboolean weft_cache_tree_seal(WeftCacheTree *self, guint64 size, const char *note, GError **error);

/* @text with each path in a tree of @cache turned into the path that it stands for. */
char *weft_cache_trees_hide(const WeftCache *cache, const char *text);

/* For the cache itself. The first is FALSE for a tree that is not whole; the second spares one that is held. */
gboolean weft_cache_tree_measure(const char *path, guint64 *size);
gboolean weft_cache_tree_remove(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftCacheTree, weft_cache_tree_free)
