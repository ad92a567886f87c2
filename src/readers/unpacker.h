/* unpacker.h: gives archives and compressed files a twin in the cache, in which readers find plain files. */
#pragma once

#include "cache.h"
#include "source.h"

/* Twins last at least as long as it does. It borrows both; @options is for progress. */
WeftUnpacker *weft_unpacker_new(WeftCache *cache, const WeftReadOptions *options);
void weft_unpacker_free(WeftUnpacker *self);

/* The twin of @path if that is an archive or leads into one, as "run.tar/kernel" does; else a copy of @path. */
char *weft_unpacker_dup_plain_path(WeftUnpacker *self, const char *path, GError **error);

void weft_unpacker_warn(WeftUnpacker *self, const char *warning);

/* Of strings: what could not be unpacked. */
const GPtrArray *weft_unpacker_get_warnings(const WeftUnpacker *self);

/* Also for readers that inflate a file themselves: how many bytes, up to @limit, it may become if they go to @folder.
 */
guint64 weft_unpacking_measure_room(guint64 limit, const char *folder);
gboolean weft_unpacking_fail_for_room(const char *path, guint64 room, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftUnpacker, weft_unpacker_free)
