/* live-receiver.h: the loader's end of an import child that follows a live session. It belongs to one thread. */
#pragma once

#include "cache.h"
#include "live-address.h"
#include "store.h"

typedef struct WeftLiveReceiver WeftLiveReceiver;

/* Of the entry for the @index-th trace of a visit to have events. */
WeftCacheKey weft_live_make_key(const WeftCacheKey *visit, guint index);

WeftLiveReceiver *weft_live_receiver_new(const WeftLiveAddress *address, WeftCache *cache, const WeftCacheKey *visit);
void weft_live_receiver_free(WeftLiveReceiver *self);

/* Takes in one message, waiting a tenth of a second for it. FALSE once all is over: then @error is set if that came
 * before the session's end, and every trace has been sealed and put in the cache, as far as that can be done. */
gboolean weft_live_receiver_step(WeftLiveReceiver *self, gboolean must_stop, GError **error);

gboolean weft_live_receiver_has_attached(const WeftLiveReceiver *self);

/* Why a connection first broke that could be made again, or NULL. What came after that is in other stores. */
const char *weft_live_receiver_get_gap(const WeftLiveReceiver *self);

/* Of WeftStore: the traces that have events. The list never changes; a step that brings news makes another. */
GPtrArray *weft_live_receiver_get_stores(const WeftLiveReceiver *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftLiveReceiver, weft_live_receiver_free)
